"""The optional package, and its games."""

from typing import Any

import numpy as np

from arena.core.errors import StrategyError


def axelrod() -> Any:
    try:
        import axelrod
    except ImportError as error:
        raise StrategyError(
            f"this needs the Axelrod library ({error}); install it with `pip install axelrod`"
        ) from None
    return axelrod


def their_game(mine: Any, theirs: Any) -> Any:
    """Axelrod's game for two tables [my move, their move]."""
    library = axelrod()
    tables = np.array([mine, theirs], dtype=float).reshape(2, 2, 2)
    game = library.Game()
    # Only a Game has RPST, which players ask for, and only its base class takes both tables.
    library.AsymmetricGame.__init__(game, *(tables if (tables % 1).any() else tables.astype(int)))
    return game
