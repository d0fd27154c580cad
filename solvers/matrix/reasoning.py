"""Players who think only so many steps ahead."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from arena.core.arguments import whole_number
from arena.core.errors import InputError
from arena.core.exact import Number, exact
from arena.games.matrix import Game
from arena.solvers.matrix.payoffs import Mix, matrix_game, spell_mix
from arena.solvers.matrix.responses import action_payoffs, as_profile, best_of
from arena.solvers.matrix.supports import spread

MOST_LEVELS = 200

_Profile = tuple[Mix, ...]


@dataclass(frozen=True, repr=False)
class Hierarchy:
    """The play of each level, `levels[level][player]`, and each level's share of the population. Exact."""

    game: Game = field(repr=False)
    levels: tuple[_Profile, ...]
    shares: tuple[Fraction, ...]
    method: str

    @property
    def strategies(self) -> _Profile:
        """The play of the whole population."""
        return _blend(self.levels, self.shares)

    def __repr__(self) -> str:
        titles = [f"Level {level}" for level in range(len(self.levels))]
        shown = zip([*titles, "Prediction"], [*self.levels, self.strategies], strict=True)
        return "\n".join(
            f"{title}: {'; '.join(map(spell_mix, play, self.game.actions, strict=True))}"
            for title, play in shown
        )


def level_k(game: Any, *, k: int = 3, anchor: Sequence[Any] | None = None) -> Hierarchy:
    """Each level best-responds to the one below, and the prediction is level `k`.

    Level 0 plays uniformly, or else the profile `anchor`. Ties are split evenly.

    >>> [profile[0].index(1) for profile in level_k("rock-paper-scissors", anchor=["Rock", "Rock"]).levels]
    [0, 1, 2, 0]
    """
    game, top = matrix_game(game), whole_number(k, "k", least=0, most=MOST_LEVELS)
    levels = [_level_zero(game, anchor)]
    for _ in range(top):
        levels.append(_respond(game, levels[-1]))
    return Hierarchy(game, tuple(levels), (Fraction(0),) * top + (Fraction(1),), "level-k")


def cognitive_hierarchy(
    game: Any, *, mean: Number = 1.5, k: int | None = None, anchor: Sequence[Any] | None = None
) -> Hierarchy:
    """Levels are Poisson with this `mean`, and each best-responds to all below it (Camerer, Ho and Chong 2004).

    They stop at `k`, by default where the next would be under a millionth of the population.
    `anchor` and ties are as in `level_k`.
    """
    game, rate = matrix_game(game), exact(mean, "mean")
    if not 0 <= rate <= 100:
        raise InputError(f"mean is {mean}; give a number from 0 to 100")
    top = MOST_LEVELS if k is None else whole_number(k, "k", least=0, most=MOST_LEVELS)
    levels, weights = [_level_zero(game, anchor)], [Fraction(1)]
    for level in range(1, top + 1):
        weight = weights[-1] * rate / level
        if k is None and weight * 10**6 < sum(weights):
            break
        levels.append(_respond(game, _blend(levels, weights)))
        weights.append(weight)
    total = sum(weights)
    return Hierarchy(game, tuple(levels), tuple(weight / total for weight in weights), "cognitive hierarchy")


def _level_zero(game: Game, anchor: Sequence[Any] | None) -> _Profile:
    if anchor is None:
        return tuple(_evenly(range(count), count) for count in game.shape)
    return tuple(as_profile(game, anchor))


def _evenly(actions: Sequence[int], count: int) -> Mix:
    return spread([1] * len(actions), actions, count)


def _respond(game: Game, belief: _Profile) -> _Profile:
    return tuple(
        _evenly(best_of(action_payoffs(game, p, belief)), count) for p, count in enumerate(game.shape)
    )


def _blend(levels: Sequence[_Profile], weights: Sequence[Fraction]) -> _Profile:
    total = sum(weights)
    return tuple(
        tuple(
            sum(map(Fraction.__mul__, weights, chances, strict=True)) / total
            for chances in zip(*mixes, strict=True)
        )
        for mixes in zip(*levels, strict=True)
    )
