from .expected import ExactPayoffs as ExactPayoffs
from .expected import exact_payoff_matrix as exact_payoff_matrix
from .expected import exact_payoffs as exact_payoffs
from .perfect_payoffs import EquilibriumPayoffs as EquilibriumPayoffs
from .perfect_payoffs import equilibrium_payoffs as equilibrium_payoffs
from .region import FolkRegion as FolkRegion
from .region import folk_region as folk_region
