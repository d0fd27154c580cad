"""`nash`: which method suits a game, and what to return when the search is cut short."""

import contextlib
import itertools
import math
from collections.abc import Iterator
from typing import Any, Literal

from arena.core.arguments import Progress
from arena.core.errors import SolverError
from arena.games.matrix import Game
from arena.solvers.matrix.clock import Clock, OutOfBudgetError
from arena.solvers.matrix.complementary import endpoints
from arena.solvers.matrix.elimination import undominated
from arena.solvers.matrix.enumeration import constant_sum_equilibria, count_bases, extreme_equilibria
from arena.solvers.matrix.equilibrium import Equilibria, Equilibrium
from arena.solvers.matrix.payoffs import matrix_game
from arena.solvers.matrix.responses import pure_equilibria, pure_nash
from arena.solvers.matrix.zero_sum import solve_matrix

Budget = float | Literal["auto"] | None

DEFAULT_SECONDS = 60
MOST_EQUILIBRIA = 1_000_000

_HOPELESS = count_bases((25, 25))
_PRUNE_FROM = 100
_BRIEF_SECONDS = 2


def nash(game: Any, *, seconds: Budget = "auto", progress: Progress | None = None) -> Equilibria:
    """All extreme Nash equilibria of a two-player game, as Fractions, however degenerate or badly scaled it is.

    With more players: all pure equilibria and a mixed one if it is found, marked as not complete.

    A search that outlasts `seconds`, or is interrupted, returns what it has, marked as not complete.
    None sets no limit. By default it gets a minute, and is not begun if the game is beyond about 25x25
    once dominated actions are gone. Such a game gets its pure equilibria, or else one by Lemke-Howson.

    >>> print(nash("chicken"))
    There are exactly 3 Nash equilibria (2 pure and 1 mixed).
      1. Row plays Yield; Column plays Dare. Payoffs 2, 7.
      2. Row plays Dare; Column plays Yield. Payoffs 7, 2.
      3. Row plays 2/3 Yield + 1/3 Dare; Column plays 2/3 Yield + 1/3 Dare. Payoffs 14/3, 14/3.
    """
    return find_equilibria(matrix_game(game), seconds, progress, alone=False)


def find_equilibria(game: Game, seconds: Budget, progress: Progress | None, alone: bool) -> Equilibria:
    """`nash`. A search that is `alone` in its process has no others with which to share the cost of compiling."""
    clock = Clock(DEFAULT_SECONDS if seconds == "auto" else seconds, progress, alone)
    method, search, limit = _plan(game, clock, insist=seconds != "auto")
    found, stopped = _gather(search, clock)
    if stopped or limit:
        found = [*pure_equilibria(game), *(each for each in found if not each.pure)]
    if stopped and not found and game.player_count == 2:
        grace = Clock(_BRIEF_SECONDS)
        found, _ = _gather(itertools.islice(endpoints(game, grace), 1), grace)
    if not (found or stopped):
        raise SolverError(
            f"{game.name} has no pure equilibrium, and the search for a mixed one in floating point failed; "
            "correlated finds an exact correlated equilibrium"
        )
    found.sort(key=_order)
    return Equilibria(game, tuple(found), not (stopped or limit), method, stopped or limit)


def _gather(search: Iterator[Equilibrium], clock: Clock) -> tuple[list[Equilibrium], str]:
    """What a search finds, and why it was cut short, if it was."""
    found = []
    try:
        for equilibrium in search:
            found.append(equilibrium)
            clock.check()
            if len(found) >= MOST_EQUILIBRIA:
                return found, f"the search stops at {MOST_EQUILIBRIA:,} equilibria"
    except OutOfBudgetError as error:
        return found, str(error)
    except KeyboardInterrupt:
        return found, "the search was interrupted"
    return found, ""


def _plan(game: Game, clock: Clock, insist: bool) -> tuple[str, Iterator[Equilibrium], str]:
    """The name of a method, its search, and why that will not be complete, if it will not."""
    tables = game.written
    prune = tables[0].size > _PRUNE_FROM or game.player_count > 2
    kept = undominated(tables) if prune else [list(range(count)) for count in game.shape]
    shape = [len(actions) for actions in kept]
    if game.player_count != 2:
        return _plan_for_many(game, kept, clock)
    if min(shape) > 8 and game.constant_sum is not None:
        brief = count_bases(shape) > _HOPELESS and not insist
        return "linear programming", _optimal_pairs(game, clock, brief), ""
    if count_bases(shape) <= _HOPELESS:
        return "vertex enumeration", extreme_equilibria(tables, kept, clock), ""
    if insist:
        return "Lemke-Howson, then vertex enumeration", _paths_then_vertices(game, kept, clock), ""
    one = itertools.islice(endpoints(game, clock), 0 if pure_nash(game) else 1)
    return "best responses, then Lemke-Howson", one, "the game is too large for a full search by default"


def _plan_for_many(game: Game, kept: list[list[int]], clock: Clock) -> tuple[str, Iterator[Equilibrium], str]:
    from arena.solvers.matrix.many_players import mixed_equilibria

    if game.player_count == 1:
        return "best responses", pure_equilibria(game), ""
    if math.prod(map(len, kept)) == 1:
        return "strict dominance", pure_equilibria(game), ""
    reason = "with three or more players every pure equilibrium is listed, but there may be other mixed ones"
    return "best responses, two-player subgames and the logit path", mixed_equilibria(game, clock), reason


def _optimal_pairs(game: Game, clock: Clock, brief: bool) -> Iterator[Equilibrium]:
    saddle = solve_matrix(game.written[0])
    mixes = saddle.row_mix, saddle.column_mix
    # A basic solution is extreme, and it is at hand however soon the budget ends.
    yield Equilibrium(mixes, (saddle.value, game.constant_sum - saddle.value))
    clock = Clock(_BRIEF_SECONDS) if brief else clock
    yield from (
        pair for pair in constant_sum_equilibria(game.written, mixes, clock) if pair.strategies != mixes
    )


def _paths_then_vertices(game: Game, kept: list[list[int]], clock: Clock) -> Iterator[Equilibrium]:
    """Paths find equilibria of a large game far sooner, but only the walk can finish."""
    seen = set()
    with contextlib.suppress(OutOfBudgetError):
        for equilibrium in endpoints(game, Clock(min(clock.seconds / 2, DEFAULT_SECONDS))):
            if equilibrium not in seen:
                seen.add(equilibrium)
                yield equilibrium
    yield from (found for found in extreme_equilibria(game.written, kept, clock) if found not in seen)


def _order(equilibrium: Equilibrium) -> tuple[Any, ...]:
    supports = equilibrium.supports
    return sum(map(len, supports)), supports, equilibrium.strategies
