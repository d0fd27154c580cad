"""Logit quantal response equilibria (McKelvey and Palfrey 1995), by path following (Turocy 2005)."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.core.arrays import Floats, frozen
from arena.core.errors import InputError, SolverError
from arena.core.exact import exact
from arena.games.matrix import Game
from arena.solvers.matrix.clock import Clock
from arena.solvers.matrix.payoffs import Mix, matrix_game, spell_all, spell_mix, unit_scaled
from arena.solvers.matrix.responses import average

MOST_SHARPNESS = 1e8
_MOST_STEPS = 5000


@dataclass(frozen=True, repr=False, eq=False)
class QuantalResponse:
    """Each action is played in proportion to exp(rationality x its payoff), to within `residual`.

    The way there from uniform play is `path`, for each player [point, action], at `rationalities` [point].
    """

    game: Game = field(repr=False)
    rationality: float
    strategies: tuple[Mix, ...]
    payoffs: tuple[float, ...]
    residual: float
    rationalities: Floats = field(repr=False)
    path: tuple[Floats, ...] = field(repr=False)
    method: str = "path following from uniform play"

    def __repr__(self) -> str:
        facts = zip(self.game.players, self.strategies, self.game.actions, strict=True)
        plays = "; ".join(f"{name} plays {spell_mix(mix, labels)}" for name, mix, labels in facts)
        return f"At rationality {self.rationality:g}: {plays}. Payoffs {spell_all(self.payoffs)}."


class Mixing:
    """What actions earn against mixed strategies, in floats. All players' actions lie end to end in one vector."""

    def __init__(self, tables: Sequence[Floats]) -> None:
        self._tables = tables
        ends = list(itertools.accumulate(tables[0].shape, initial=0))
        self.parts = [slice(*pair) for pair in itertools.pairwise(ends)]
        self.size = ends[-1]

    def earnings(self, chances: Floats) -> Floats:
        return np.concatenate([self._against(chances, player, player) for player in range(len(self.parts))])

    def slopes(self, chances: Floats) -> Floats:
        """The derivative of `earnings`."""
        slopes = np.zeros((self.size, self.size))
        for player, other in itertools.permutations(range(len(self.parts)), 2):
            block = self._against(chances, player, other)
            slopes[self.parts[player], self.parts[other]] = block if player < other else block.T
        return slopes

    def softmax(self, logits: Floats) -> Floats:
        weights = [np.exp(logits[part] - logits[part].max()) for part in self.parts]
        return np.concatenate([own / own.sum() for own in weights])

    def _against(self, chances: Floats, player: int, other: int) -> Floats:
        table = self._tables[player]
        for seat in reversed(range(len(self.parts))):
            if seat not in (player, other):
                table = average(table, seat, chances[self.parts[seat]])
        return table


def quantal_response(game: Any, *, rationality: float = 1) -> QuantalResponse:
    """The logit equilibrium that is first reached as rationality grows from 0, where play is uniform.

    >>> round(quantal_response("prisoners-dilemma(reward=3, temptation=4)").strategies[0][1], 6)
    0.731059
    """
    game = matrix_game(game)
    level = float(exact(rationality, "rationality"))
    spans = [float(table.max() - table.min()) for table in game.written]
    span = max(spans) or 1.0
    if not 0 <= level * span <= MOST_SHARPNESS:
        raise InputError(
            f"rationality is {rationality}; give a number from 0 to {MOST_SHARPNESS / span:.3g} for these payoffs"
        )
    mixing = Mixing(
        [unit_scaled(table) * (own / span) for table, own in zip(game.written, spans, strict=True)]
    )
    sharpness, chances = map(np.array, zip(*follow_logit(mixing, level * span, Clock()), strict=True))
    last, earned = chances[-1], Mixing(list(game.payoffs)).earnings(chances[-1])
    return QuantalResponse(
        game,
        level,
        strategies=tuple(tuple(last[part].tolist()) for part in mixing.parts),
        payoffs=tuple(float(earned[part] @ last[part]) for part in mixing.parts),
        residual=float(np.abs(mixing.softmax(level * span * mixing.earnings(last)) - last).max()),
        rationalities=frozen(sharpness / span),
        path=tuple(frozen(chances[:, part]) for part in mixing.parts),
    )


def follow_logit(mixing: Mixing, target: float, clock: Clock) -> Iterator[tuple[float, Floats]]:
    """Points (rationality, chances) of the principal branch, ending at `target`. It may turn back on the way.

    A point is the logits followed by the rationality. Each step goes along the tangent and returns
    to the curve at right angles; it is halved if that proves hard or the curve bends sharply.
    """
    point, upwards = np.zeros(mixing.size + 1), np.eye(mixing.size + 1)[-1]
    yield 0.0, mixing.softmax(point)
    tangent, step = _tangent(mixing, point, upwards), 0.1
    for _ in range(_MOST_STEPS):
        clock.check()
        if point[-1] >= target:
            return
        if point[-1] < 0:  # it has jumped to another branch
            break
        final = point[-1] + step * tangent[-1] >= target
        length = (target - point[-1]) / tangent[-1] if final else step
        reached = _correct(mixing, point + length * tangent, upwards if final else tangent)
        onward = None if reached is None else _tangent(mixing, reached, tangent)
        if (
            reached is None
            or onward is None
            or onward @ tangent < 0.99
            or (not final and reached[-1] >= target)
        ):
            step = length / 2
            if step < 1e-11 * (1 + point[-1]):
                break
            continue
        point, tangent, step = reached, onward, min(1.5 * step, 0.2 * (1 + abs(reached[-1])))
        point[-1] = target if final else point[-1]
        yield float(point[-1]), mixing.softmax(point)
    raise SolverError("the path of logit equilibria was lost; try a lower rationality")


def _linearise(mixing: Mixing, point: Floats, normal: Floats) -> tuple[Floats, Floats]:
    """The Jacobian and the value of `logits - rationality * earnings`, with `normal` as a last equation."""
    chances = mixing.softmax(point)
    earned, slopes = mixing.earnings(chances), mixing.slopes(chances)
    for part in mixing.parts:
        slopes[:, part] = (slopes[:, part] - (slopes[:, part] @ chances[part])[:, None]) * chances[part]
    for part in mixing.parts:
        earned[part] -= earned[part].mean()
        slopes[part] -= slopes[part].mean(axis=0)
    jacobian = np.vstack([np.column_stack([np.eye(mixing.size) - point[-1] * slopes, -earned]), normal])
    return jacobian, np.append(point[:-1] - point[-1] * earned, 0)


def _solve(matrix: Floats, target: Floats) -> Floats:
    try:
        return np.linalg.solve(matrix, target).astype(np.float64)
    except np.linalg.LinAlgError:  # exactly at a fork of the path
        return np.linalg.lstsq(matrix, target)[0].astype(np.float64)


def _tangent(mixing: Mixing, point: Floats, previous: Floats) -> Floats:
    direction = _solve(_linearise(mixing, point, previous)[0], np.eye(len(point))[-1])
    unit: Floats = direction / np.linalg.norm(direction)
    return unit


def _correct(mixing: Mixing, guess: Floats, normal: Floats) -> Floats | None:
    """Newton's method, for as long as it converges quickly and stays close."""
    point, limit = guess, 0.1
    for _ in range(10):
        jacobian, error = _linearise(mixing, point, normal)
        if np.abs(error).max() <= 1e-13:
            return point
        change = _solve(jacobian, error)
        moved = np.abs(mixing.softmax(point - change) - mixing.softmax(point)).max()
        size = max(moved, np.abs(change).max() / (1 + abs(point[-1])))
        # Logits grow with the rationality, and so does their rounding.
        if size <= 1e-11 + 1e-14 * abs(point[-1]):
            return point - change
        if not size <= limit:
            return None
        point, limit = point - change, size / 2
    return None
