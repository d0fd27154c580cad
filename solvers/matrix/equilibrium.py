"""Nash equilibria as results: one, a list, and the connected sets that a list spans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from arena.games.matrix import Game
from arena.solvers.matrix.payoffs import Mix, spell_all, spell_mix
from arena.solvers.rational import ZERO

SHOWN = 20


@dataclass(frozen=True)
class Equilibrium:
    """A mixed strategy and a payoff for each player.

    They are Fractions and `regret` is 0, unless the equilibrium is only approximate. Then they are
    floats, and `regret` is the most that any player would gain by deviating.
    """

    strategies: tuple[Mix, ...]
    payoffs: tuple[Any, ...]
    regret: float = 0

    @cached_property
    def supports(self) -> tuple[tuple[int, ...], ...]:
        # Testing a Fraction is slow, and nearly every zero is the same object.
        return tuple(
            tuple([action for action, chance in enumerate(mix) if chance is not ZERO and chance])
            for mix in self.strategies
        )

    @property
    def pure(self) -> bool:
        return all(len(support) == 1 for support in self.supports)

    @property
    def exact(self) -> bool:
        return isinstance(self.payoffs[0], Fraction)

    def describe(self, game: Game | None = None) -> str:
        """In words, with the labels of `game`."""
        labels = game.actions if game else [list(map(str, range(len(mix)))) for mix in self.strategies]
        names = game.players if game else [f"Player {seat + 1}" for seat in range(len(labels))]
        plays = [
            f"{n} plays {spell_mix(*pair)}" for n, *pair in zip(names, self.strategies, labels, strict=True)
        ]
        error = "" if self.exact else f" (approximate: regret {self.regret:.1g})"
        return f"{'; '.join(plays)}. Payoffs {spell_all(self.payoffs)}{error}."

    __str__ = describe


@dataclass(frozen=True)
class Component:
    """A connected set of equilibria, by the positions of its extreme ones in the list.

    It is the union of its `convex_sets`. Within one of those, any mix of the row player's strategies
    is an equilibrium with any mix of the column player's.
    """

    members: tuple[int, ...]
    _links: tuple[tuple[int, int], ...] = field(repr=False)

    @cached_property
    def convex_sets(self) -> tuple[tuple[int, ...], ...]:
        """The maximal complete bipartite subgraphs, whose column sets are intersections of the rows' partners."""
        partners: dict[int, int] = {}
        for row, column in self._links:
            partners[row] = partners.get(row, 0) | 1 << column
        shared: set[int] = set()
        for columns in set(partners.values()):
            shared |= {columns} | {columns & other for other in shared}
        sets = (
            tuple(
                member
                for member, (row, column) in zip(self.members, self._links, strict=True)
                if columns >> column & 1 and partners[row] & columns == columns
            )
            for columns in shared - {0}
        )
        return tuple(sorted(sets))


@dataclass(frozen=True, repr=False)
class Equilibria:
    """The Nash equilibria that were found, those with the smallest supports first.

    If `complete`, they are all the extreme equilibria, and every other equilibrium is a mix of those
    in one of the `components`. If not, `reason` says why.
    """

    game: Game = field(repr=False)
    equilibria: tuple[Equilibrium, ...]
    complete: bool
    method: str
    reason: str = ""

    @cached_property
    def components(self) -> tuple[Component, ...]:
        """The connected sets. With three or more players, each equilibrium is listed alone."""
        if self.game.player_count > 2:
            return tuple(Component((index,), ((0, 0),)) for index in range(len(self.equilibria)))
        names: dict[tuple[Any, ...], int] = {}

        def name(found: Equilibrium, seat: int) -> int:
            support = found.supports[seat] if seat < len(found.strategies) else ()
            chances = [found.strategies[seat][action].as_integer_ratio() for action in support]
            return names.setdefault((seat, support, *chances), len(names))

        links = [(name(found, 0), name(found, 1)) for found in self.equilibria]
        return tuple(
            Component(tuple(group), tuple(links[i] for i in group)) for group in _connected(links, len(names))
        )

    def __iter__(self) -> Iterator[Equilibrium]:
        return iter(self.equilibria)

    def __len__(self) -> int:
        return len(self.equilibria)

    def __getitem__(self, index: int) -> Equilibrium:
        return self.equilibria[index]

    def describe(self, most: int | None = SHOWN) -> str:
        """In words, listing at most `most` equilibria."""
        shown = self.equilibria[:most]
        lines = [
            self._headline(),
            *(f"  {n}. {found.describe(self.game)}" for n, found in enumerate(shown, 1)),
        ]
        if len(shown) < len(self):
            lines.append(f"  ... and {len(self) - len(shown):,} more.")
        else:
            for group in (
                convex for part in self.components for convex in part.convex_sets if len(convex) > 1
            ):
                numbers = ", ".join(str(member + 1) for member in group)
                lines.append(f"  Any mix of the strategies of numbers {numbers} is an equilibrium too.")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.describe()

    def _headline(self) -> str:
        count, pure = len(self), sum(found.pure for found in self)
        noun = "Nash equilibrium" if count == 1 else "Nash equilibria"
        kinds = (
            ("pure" if pure else "mixed")
            if pure in (0, count)
            else f"{pure:,} pure and {count - pure:,} mixed"
        )
        if not count:
            return f"No Nash equilibrium was found, though there is one: {self.reason}."
        if not self.complete:
            return f"Found {count:,} {noun} ({kinds}). This is not a complete list: {self.reason}."
        parts = len(self.components)
        if parts == count:
            return f"There {'is' if count == 1 else 'are'} exactly {count:,} {noun} ({kinds})."
        return (
            f"There are infinitely many Nash equilibria, in {parts:,} connected set{'s' * (parts > 1)} "
            f"spanned by {count:,} extreme ones ({kinds})."
        )


def _connected(links: Sequence[tuple[int, int]], count: int) -> list[list[int]]:
    """The positions of the links in each connected part of a graph, by union-find: sooner than scipy can load."""
    parent = list(range(count))

    def root(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for row, column in links:
        parent[root(row)] = root(column)
    groups: dict[int, list[int]] = {}
    for index, (row, _) in enumerate(links):
        groups.setdefault(root(row), []).append(index)
    return list(groups.values())
