"""A function or an object in one seat of one game: what the match loop calls each turn."""

from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from arena.core.arrays import Floats, Ints
from arena.engine.leaks import Watch, own_code
from arena.engine.perspective import C, D, Move, Perspective
from arena.engine.slips import refuse_slips
from arena.games.stochastic import StochasticGame
from arena.jit.fingerprint import captured_by, codes_in, reachable

Act = Callable[[Any], Any]
Observe = Callable[[Any], Any] | None


@dataclass(frozen=True)
class Native:
    """Compiled entry points, and the parameters that they read. `owned` keeps all of it alive.

    Unless a player `reads_record`, nobody's `view.moves`, `view.rewards` and `view.states` are written.
    """

    act: int
    observe: int
    parameters: Ints
    reads_record: bool
    owned: object


@dataclass(frozen=True)
class Program:
    """Code that plays.

    Attributes:
        memory: what `view.memory` holds when a match starts.
        begin: gives the `act` and `observe` of a fresh player, for one interpreted match.
        native: the compiled twin of those, or the reason why there is none.
        watch: finds state that outlives an interpreted match. Compiled code cannot keep any.
    """

    perspective: Perspective
    memory: Floats
    begin: Callable[[], tuple[Act, Observe]]
    native: Native | str
    watch: Watch = field(default_factory=lambda: Watch(""))


def perspective_of(
    name: str, code: object, roles: bool | None, game: StochasticGame, seat: int
) -> Perspective:
    """Unless told, code that speaks of C, D or defections thinks in roles wherever the game has them."""
    roots = code if isinstance(code, tuple) else (code,)
    own = [each for each in own_code(roots) if isinstance(each, FunctionType)]
    refuse_slips(name, own)
    if roles is None:
        plain = game.player_count <= 2 and set(game.shape) == {2} and set(game.cooperation or ()) == {C}
        roles = (
            not plain
            and game.cooperation is not None
            and (any(map(_speaks_of_roles, own)) or any(type(item) is Move for item in reachable(code)))
        )
    return Perspective.of(name, game, seat, roles)


def _speaks_of_roles(function: FunctionType) -> bool:
    """Whether it counts defections, or has its own `C, D = 0, 1`."""
    names = {name for code in codes_in(function.__code__) for name in code.co_names}
    whole = {(name, value) for name, value in captured_by(function) if type(value) is int}
    return bool(names & {"my_defections", "their_defections"} or whole & {("C", C), ("D", D)})
