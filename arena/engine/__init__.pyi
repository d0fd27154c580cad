from .match import Match as Match
from .match import MatchResult as MatchResult
from .perspective import Perspective as Perspective
from .view import View as View
