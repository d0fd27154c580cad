from .expected import ExactPayoffs as ExactPayoffs
from .expected import exact_payoff_matrix as exact_payoff_matrix
from .expected import exact_payoffs as exact_payoffs
