"""The solution of a game tree."""

from dataclasses import dataclass, field
from typing import Any

from arena.core.errors import GameError
from arena.games.reading import get_game
from arena.games.tree import GameTree
from arena.solvers.matrix.payoffs import Mix, spell_all, spell_mix


@dataclass(frozen=True, repr=False)
class TreeSolution:
    """One equilibrium in behaviour strategies: the chances of the moves at each of `tree.information_sets`.

    The numbers are Fractions if `exact`. If not, `gap` bounds the error of the payoffs.
    """

    tree: GameTree = field(repr=False)
    behaviour: tuple[Mix, ...]
    payoffs: tuple[Any, ...]
    method: str
    remark: str
    exact: bool = True
    gap: float = 0.0

    @property
    def value(self) -> Any:
        """The first player's value if the game has two players and a constant sum, else None."""
        return self.payoffs[0] if self.tree.player_count == 2 and self.tree.constant_sum is not None else None

    @property
    def strategies(self) -> tuple[dict[str, dict[str, Any]], ...]:
        """[player][information set's name][move]: its chance."""
        strategies: tuple[dict[str, dict[str, Any]], ...] = tuple({} for _ in self.tree.players)
        for place, mix in zip(self.tree.information_sets, self.behaviour, strict=True):
            strategies[place.seat][place.name] = dict(zip(place.moves, mix, strict=True))
        return strategies

    def describe(self, most: int | None = 40) -> str:
        """In words, for at most `most` information sets."""
        choices = sorted(
            (
                pair
                for pair in zip(self.tree.information_sets, self.behaviour, strict=True)
                if len(pair[1]) > 1
            ),
            key=lambda pair: pair[0].seat,
        )
        error = "" if self.exact else f" (in floating point, within {self.gap:.1g})"
        lines = [f"By {self.method}, the payoffs are {spell_all(self.payoffs)}{error}. {self.remark}"]
        lines += [
            f"  {self.tree.players[p.seat]}, {p.name}: {spell_mix(mix, p.moves)}" for p, mix in choices[:most]
        ]
        if len(lines) <= len(choices):
            lines.append(f"  ... and {len(choices) - len(lines) + 1:,} more.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.describe()


def as_tree(game: Any) -> GameTree:
    found = get_game(game)
    if not isinstance(found, GameTree):
        raise GameError(
            f"this needs a game tree, not {found!r:.60}; give a name, a .efg file or an arena.GameTree"
        )
    return found
