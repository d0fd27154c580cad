"""Mixed equilibria of games with three or more players, which may be irrational."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats
from arena.core.errors import SolverError
from arena.games.matrix import Game
from arena.solvers.matrix.clock import Clock, OutOfBudgetError
from arena.solvers.matrix.enumeration import extreme_equilibria
from arena.solvers.matrix.equilibrium import Equilibrium
from arena.solvers.matrix.logit import Mixing, follow_logit
from arena.solvers.matrix.payoffs import pure_mix, unit_scaled
from arena.solvers.matrix.responses import pure_nash, regret

_ACCURACY = 1e-12
_RESTARTS = 200
_SMALL = 20_000
_FEW_ACTIONS = 6
_CUTS = (100, 1e5, 1e10, np.inf)
_SHARPNESS = 1e6


def mixed_equilibria(game: Game, clock: Clock) -> Iterator[Equilibrium]:
    """At most one equilibrium that is not pure. Without a pure one to fall back on, exact means come first."""
    has_pure = bool(pure_nash(game))
    if not has_pure and (exact := next(_with_two_mixing(game, clock), None)):
        yield exact
        return
    rough = []
    for found in _in_floats(game, clock, _CUTS[:1] if has_pure else _CUTS):
        if found.exact or _is_sharp(game, found):
            yield found
            return
        rough.append(found)
    # Where payoffs differ by less than floats resolve, the least regret is the best there is.
    if rough and not has_pure:
        yield min(rough, key=lambda found: found.regret)


def _with_two_mixing(game: Game, clock: Clock) -> Iterator[Equilibrium]:
    """Hold all but two players to one action each, solve the game of those two, and see if the rest stay."""
    seats, tables = range(game.player_count), game.written
    if max(game.shape) > _FEW_ACTIONS or game.payoffs.size > _SMALL // 10:
        return
    for pair in itertools.combinations(seats, 2):
        choices: list[Any] = [[slice(None)] if seat in pair else range(game.shape[seat]) for seat in seats]
        kept = [list(range(game.shape[seat])) for seat in pair]
        for held in itertools.product(*choices):
            for found in extreme_equilibria([tables[seat][held] for seat in pair], kept, clock):
                mixes = dict(zip(pair, found.strategies, strict=True))
                profile = tuple(mixes.get(seat) or pure_mix(held[seat], game.shape[seat]) for seat in seats)
                if (verdict := regret(game, profile)).nash:
                    yield Equilibrium(profile, verdict.payoffs)


def _in_floats(game: Game, clock: Clock, cuts: Sequence[float]) -> Iterator[Equilibrium]:
    """Equilibria that are not pure, perhaps the same one many times.

    The end of the logit path is polished by Newton's method. Where that end is pure, or the path is
    lost, Newton's method starts from uniform play and then from a fixed sequence of scattered points.
    Huge payoffs would hide the rest from that search, so until the last polish they are cut down to
    each of `cuts` in turn.
    """
    true = [_centred(table) for table in game.written]
    for cut in cuts:
        mixing = Mixing([unit_scaled(np.clip(table, -cut, cut)) for table in true])
        tamed = any(np.abs(table).max() > cut for table in true)
        for start in _starts(mixing, game, clock):
            clock.check()
            chances = _polish(mixing, start, least=1e-11)
            if tamed and chances is not None:
                chances = _polish(Mixing(true), chances, least=0)
            if chances is not None and np.count_nonzero(chances) > game.player_count:
                yield _as_equilibrium(game, [chances[part] for part in mixing.parts])
        if not tamed:
            return


def _centred(table: Array) -> Floats:
    """Payoffs about their median, in units of a typical distance from it."""
    moved = (table / 2 - np.sort(table, axis=None)[table.size // 2] / 2).astype(np.float64)
    centred: Floats = moved / (np.median(np.abs(moved[moved != 0])) if moved.any() else 1)
    return centred


def _starts(mixing: Mixing, game: Game, clock: Clock) -> Iterator[Floats]:
    has_pure = bool(pure_nash(game))
    if has_pure and game.payoffs.size > _SMALL:
        yield from _scattered(mixing, 1)
    else:
        yield from _along_logit(mixing, clock)
        yield from _scattered(mixing, _RESTARTS // 10 if has_pure else _RESTARTS)


def _along_logit(mixing: Mixing, clock: Clock) -> Iterator[Floats]:
    checkpoint = 30.0
    try:
        for sharpness, chances in follow_logit(mixing, _SHARPNESS, clock):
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


def _polish(mixing: Mixing, start: Floats, least: float) -> Floats | None:
    """Make each player indifferent among the actions that they use, dropping any that turn negative."""
    chances = start.copy()
    owners = np.zeros((mixing.size, len(mixing.parts)))
    for player, part in enumerate(mixing.parts):
        owners[part, player] = 1
    with contextlib.suppress(np.linalg.LinAlgError):
        for _ in range(30):
            chances[chances <= least] = 0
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
            units = np.append(np.ones(len(used)) if least else chances[used], np.ones(len(totals)))
            change = units * np.linalg.lstsq(jacobian * units, np.append(gains[used], corner[0]))[0]
            chances[used] -= change[: len(used)]
        settled = chances.min() >= 0 and max(gains.max(), np.abs(gains[used]).max()) <= _ACCURACY
        return chances if settled else None
    return None


def _as_equilibrium(game: Game, mixes: list[Floats]) -> Equilibrium:
    """In Fractions if simple ones nearby are an exact equilibrium."""
    for most in (12, 1000, 10**6):
        simple = [tuple(Fraction(chance).limit_denominator(most) for chance in mix.tolist()) for mix in mixes]
        mixed = any(0 < chance < 1 for mix in simple for chance in mix)
        if mixed and all(sum(mix) == 1 for mix in simple) and (verdict := regret(game, simple)).nash:
            return Equilibrium(tuple(simple), verdict.payoffs)
    verdict = regret(game, mixes)
    strategies = tuple(tuple(mix.tolist()) for mix in mixes)
    return Equilibrium(strategies, tuple(map(float, verdict.payoffs)), float(verdict.largest))


def _is_sharp(game: Game, found: Equilibrium) -> bool:
    """Whether each player's regret is far below the usual step between their payoffs."""
    return all(
        gain <= 1e-6 * np.median(np.diff(np.unique(table)) if table.min() < table.max() else 0)
        for gain, table in zip(regret(game, found.strategies).gains, game.written, strict=True)
    )
