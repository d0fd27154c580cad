from .result import TournamentResult as TournamentResult
from .tournament import Tournament as Tournament
