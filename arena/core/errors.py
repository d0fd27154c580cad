"""The errors arena raises. A message names the bad value and what would be accepted."""


class ArenaError(Exception):
    """Base of every error that arena raises on purpose."""


class InputError(ArenaError, ValueError):
    """An argument or a file is not acceptable."""


class GameError(InputError):
    """A game is malformed, or is not the kind that the call needs."""


class UnknownNameError(InputError):
    """A name is not in the catalogue."""


class StrategyError(ArenaError):
    """A strategy is malformed, does not fit the game, or failed in play."""


class SolverError(ArenaError):
    """A solver could not reach an answer that it can vouch for."""
