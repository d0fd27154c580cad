"""Mixed equilibria of games with three or more players, which may be irrational."""

import contextlib
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from arena.core.arrays import Floats
from arena.core.errors import SolverError
from arena.games.matrix import Game
from arena.solvers.matrix.clock import Clock, OutOfBudgetError
from arena.solvers.matrix.equilibrium import Equilibrium
from arena.solvers.matrix.logit import MOST_SHARPNESS, Mixing, follow_logit
from arena.solvers.matrix.payoffs import unit_scaled, written
from arena.solvers.matrix.responses import pure_nash, regret

_ACCURACY = 1e-12
_RESTARTS = 200
_SMALL = 20_000


def mixed_equilibria(game: Game, clock: Clock) -> Iterator[Equilibrium]:
    """At most one equilibrium that is not pure.

    The end of the logit path is polished by Newton's method. Where that end is pure, or the path is
    lost, Newton's method starts from uniform play and then from a fixed sequence of scattered points.
    """
    mixing = Mixing([unit_scaled(table) for table in written(game)])
    has_pure = bool(pure_nash(game))
    tries = _RESTARTS // 10 if has_pure else _RESTARTS
    if has_pure and game.payoffs.size > _SMALL:
        starts = _scattered(mixing, 1)
    else:
        starts = (
            start for source in (_along_logit(mixing, clock), _scattered(mixing, tries)) for start in source
        )
    for start in starts:
        clock.check()
        chances = _polish(mixing, start)
        if chances is not None and np.count_nonzero(chances) > game.player_count:
            found = _as_equilibrium(game, [chances[part] for part in mixing.parts])
            if found is not None:
                yield found
                return


def _along_logit(mixing: Mixing, clock: Clock) -> Iterator[Floats]:
    checkpoint = 30.0
    try:
        for sharpness, chances in follow_logit(mixing, MOST_SHARPNESS, clock):
            if sharpness >= checkpoint:
                checkpoint = 3 * sharpness
                if np.count_nonzero(chances > 1e-9) == len(mixing.parts):
                    return
                yield np.where(chances > 1e-4, chances, 0)
    except OutOfBudgetError:
        raise
    except SolverError:
        return


def _scattered(mixing: Mixing, count: int) -> Iterator[Floats]:
    generator = np.random.default_rng(0)
    for index in range(count):
        yield mixing.softmax(generator.normal(size=mixing.size) * min(index, 1))


def _polish(mixing: Mixing, start: Floats) -> Floats | None:
    """Make each player indifferent among the actions that they use, dropping any that turn negative."""
    chances = start.copy()
    owners = np.zeros((mixing.size, len(mixing.parts)))
    for player, part in enumerate(mixing.parts):
        owners[part, player] = 1
    with contextlib.suppress(np.linalg.LinAlgError):
        for _ in range(30):
            chances[chances < 1e-11] = 0
            totals = owners.T @ chances
            if not (totals > 0).all():
                return None
            chances /= owners @ totals
            earned, used = mixing.earnings(chances), np.flatnonzero(chances)
            gains = earned - owners @ (owners.T @ (chances * earned))
            if np.abs(gains[used]).max() < 1e-15:
                break
            corner = np.zeros((len(totals), len(totals)))
            jacobian = np.block(
                [[mixing.slopes(chances)[np.ix_(used, used)], owners[used]], [owners[used].T, corner]]
            )
            chances[used] -= np.linalg.lstsq(jacobian, np.append(gains[used], corner[0]))[0][: len(used)]
        settled = chances.min() >= 0 and max(gains.max(), np.abs(gains[used]).max()) <= _ACCURACY
        return chances if settled else None
    return None


def _as_equilibrium(game: Game, mixes: list[Floats]) -> Equilibrium | None:
    """In Fractions if simple ones nearby are an exact equilibrium. None if it passed only through rounding."""
    for most in (12, 1000, 10**6):
        simple = [tuple(Fraction(chance).limit_denominator(most) for chance in mix.tolist()) for mix in mixes]
        mixed = any(0 < chance < 1 for mix in simple for chance in mix)
        if mixed and all(sum(mix) == 1 for mix in simple) and (verdict := regret(game, simple)).nash:
            return Equilibrium(tuple(simple), verdict.payoffs)
    verdict = regret(game, mixes)
    for gain, table in zip(verdict.gains, written(game), strict=True):
        if gain > 1e-6 * np.median(np.diff(np.unique(table)) if table.min() < table.max() else 0):
            return None
    strategies = tuple(tuple(mix.tolist()) for mix in mixes)
    return Equilibrium(strategies, tuple(map(float, verdict.payoffs)), float(verdict.largest))
