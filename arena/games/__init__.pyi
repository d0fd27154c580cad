from .inline import parse_game as parse_game
from .matrix import Game as Game
from .reading import get_game as get_game
from .reading import read_game as read_game
from .stochastic import StochasticGame as StochasticGame
