"""Simple rules of repeated play whose long-run frequencies approach equilibria."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, Ints, frozen
from arena.core.errors import GameError
from arena.engine.streams import settle_seed
from arena.games.matrix import Game
from arena.jit.kernels import helper, kernel
from arena.solvers.matrix.logit import Mixing
from arena.solvers.matrix.payoffs import Mix, matrix_game, spell_all, spell_mix

_FICTITIOUS, _COARSE, _CONDITIONAL = range(3)
_METHODS = ("fictitious play", "unconditional regret matching", "regret matching")
_GOALS = ("a Nash", "a coarse correlated", "a correlated")
_RECORDS = 200
_BLOCK = 100_000
_MOST_ACTIONS = 5000


@dataclass(frozen=True, repr=False, eq=False)
class AdaptivePlay:
    """The frequencies of play: `distribution` of the outcomes, and `strategies` of each player's actions.

    `regret` is how far they are from the kind of equilibrium that the rule aims at, `goal`: the most
    that a player would gain a turn by deviating. `regrets` is the same after each of `steps`.
    """

    game: Game = field(repr=False)
    strategies: tuple[Mix, ...]
    distribution: Floats
    payoffs: tuple[float, ...]
    steps: Ints = field(repr=False)
    regrets: Floats = field(repr=False)
    method: str
    goal: str
    seed: int | None

    @property
    def regret(self) -> float:
        return float(self.regrets[-1])

    def __repr__(self) -> str:
        facts = zip(self.game.players, self.strategies, self.game.actions, strict=True)
        plays = "; ".join(f"{name} played {spell_mix(mix, labels)}" for name, mix, labels in facts)
        return (
            f"In {self.steps[-1]:,} turns of {self.method}, {plays}. Payoffs {spell_all(self.payoffs)}. "
            f"That is within {self.regret:.2g} of {self.goal} equilibrium."
        )


def fictitious_play(game: Any, *, turns: int = 10_000) -> AdaptivePlay:
    """Everyone best-responds to the others' joint play so far (Brown 1951). Ties go to the first action.

    Frequencies approach a Nash equilibrium in zero-sum games, but need not in others: see `.regret`.

    >>> fictitious_play("matching-pennies").regret < 0.02
    True
    """
    return _run(matrix_game(game), _FICTITIOUS, turns, None)


def regret_matching(
    game: Any, *, turns: int = 1_000_000, coarse: bool = False, seed: int | None = None
) -> AdaptivePlay:
    """Players switch in proportion to their regret for not having done so before (Hart and Mas-Colell 2000).

    The frequencies of outcomes approach the set of correlated equilibria, slowly where play cycles.
    With `coarse`, regrets do not depend on the action last played; that is faster, and approaches
    the coarse equilibria.
    """
    return _run(matrix_game(game), _COARSE if coarse else _CONDITIONAL, turns, settle_seed(seed))


def _run(game: Game, rule: int, turns: int, seed: int | None) -> AdaptivePlay:
    turns, players, widest = whole_number(turns, "turns", most=10**11), game.player_count, max(game.shape)
    if rule == _CONDITIONAL and widest > _MOST_ACTIONS:
        raise GameError(f"a player has {widest:,} actions; the limit is {_MOST_ACTIONS:,} unless coarse=True")
    tables = [(table - table.min()).astype(np.float64) for table in game.written]
    payoffs, shape, generator = (
        np.reshape(tables, (players, -1)),
        np.array(game.shape),
        np.random.default_rng(seed),
    )
    inertia = payoffs.max(axis=1) * shape
    regrets = np.zeros((players, widest if rule == _CONDITIONAL else 1, widest))
    counts, actions = np.zeros(payoffs.shape[1]), np.zeros(players, np.int64)
    steps = np.unique(np.append(np.geomspace(1, turns, _RECORDS)[:-1].astype(np.int64), turns))
    done, history = 0, []
    for step in steps.tolist():
        while done < step:
            draws = generator.random((min(step - done, _BLOCK), 0 if rule == _FICTITIOUS else players))
            _play(payoffs, shape, rule, inertia, done, draws, regrets, counts, actions)
            done += len(draws)
        frequencies = counts.reshape(game.shape) / done
        history.append(_nash_regret(tables, frequencies) if rule == _FICTITIOUS else regrets.max() / done)
    return AdaptivePlay(
        game,
        strategies=tuple(tuple(mix.tolist()) for mix in _marginals(frequencies)),
        distribution=frozen(frequencies),
        payoffs=tuple(float(np.vdot(table, frequencies)) for table in game.payoffs),
        steps=frozen(steps),
        regrets=frozen(np.maximum(history, 0)),
        method=_METHODS[rule],
        goal=_GOALS[rule],
        seed=seed,
    )


def _marginals(frequencies: Floats) -> list[Floats]:
    axes = set(range(frequencies.ndim))
    return [frequencies.sum(axis=tuple(axes - {player})) for player in range(frequencies.ndim)]


def _nash_regret(tables: list[Floats], frequencies: Floats) -> float:
    mixing, chances = Mixing(tables), np.concatenate(_marginals(frequencies))
    earned = mixing.earnings(chances)
    return max(float(earned[part].max() - earned[part] @ chances[part]) for part in mixing.parts)


@kernel
def _play(
    payoffs: Floats,
    shape: Ints,
    rule: int,
    inertia: Floats,
    done: int,
    draws: Floats,
    regrets: Floats,
    counts: Floats,
    actions: Ints,
) -> None:
    """`regrets[player, played, other]` sums what `other` would have gained; only one rule tells `played` apart."""
    players = len(shape)
    for turn in range(len(draws)):
        cell = 0
        for p in range(players):
            if rule == _FICTITIOUS:
                actions[p] = _largest(regrets, p, shape[p])
            else:
                scale = inertia[p] * (done + turn) if rule == _CONDITIONAL else 0.0
                actions[p] = _switch(regrets, p, shape[p], actions[p], scale, draws[turn, p])
            cell = cell * shape[p] + actions[p]
        counts[cell] += 1
        stride = 1
        for p in range(players - 1, -1, -1):
            played, first = actions[p] if rule == _CONDITIONAL else 0, cell - actions[p] * stride
            for other in range(shape[p]):
                regrets[p, played, other] += payoffs[p, first + other * stride] - payoffs[p, cell]
            stride *= shape[p]


@helper
def _largest(regrets: Floats, player: int, count: int) -> int:
    best = 0
    for action in range(count):
        if regrets[player, 0, action] > regrets[player, 0, best]:
            best = action
    return best


@helper
def _switch(regrets: Floats, player: int, count: int, last: int, scale: float, draw: float) -> int:
    """Switch with chances regret / `scale`, or with no scale in proportion to regret, or else uniformly."""
    row = last if scale > 0 else 0
    if scale == 0:
        for action in range(count):
            scale += max(regrets[player, 0, action], 0.0)
        if scale == 0:
            return int(draw * count)
    left = draw * scale
    for action in range(count):
        left -= max(regrets[player, row, action], 0.0)
        if left < 0:
            return action
    return last
