"""Game trees: players move in turn, with chance and hidden information."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from arena.core.errors import GameError, InputError
from arena.core.exact import Number, exact, spell
from arena.games.base import Named
from arena.games.labels import action_index, unique_labels

MAX_NODES = 1_000_000
MAX_DEPTH = 1000
MAX_PLAYERS = 30

# Chances written to six decimals, such as three of 0.333333, are scaled to sum to one.
_ROUNDING = Fraction(1, 10**6)


@dataclass(frozen=True)
class Decision:
    """The player in `seat`, an index from 0 or a name, picks one of `moves`, each of which leads to a subtree.

    A player cannot tell apart their decisions that have the same `information`.
    """

    seat: int | str
    moves: Mapping[str, Any]
    information: Hashable | None = None


@dataclass(frozen=True)
class Chance:
    """Each of `moves` has its chance and its subtree."""

    moves: Mapping[str, tuple[Number, Any]]


@dataclass(frozen=True)
class Node:
    """One with `moves` has either an `information_set` or their `chances`. One without has `payoffs`."""

    parent: int
    moves: tuple[str, ...] = ()
    information_set: int | None = None
    chances: tuple[Fraction, ...] = ()
    payoffs: tuple[Fraction, ...] = ()


@dataclass(frozen=True)
class InformationSet:
    seat: int
    name: str
    moves: tuple[str, ...]
    nodes: tuple[int, ...]


class GameTree(Named):
    """A game in extensive form. A subtree is a `Decision`, a `Chance`, or a payoff for each player.

    Attributes:
        nodes: all of them, each before its subtrees. The root is first, and has parent -1.
        children: for each node, the node that each of its moves leads to.
        information_sets: in order of first appearance. One that was given no name is named by its history.

    >>> entry = GameTree(Decision(0, {"Out": (0, 2), "In": Decision(1, {"Fight": (-1, -1), "Share": (1, 1)})}))
    >>> [(place.name, place.moves) for place in entry.information_sets]
    [('start', ('Out', 'In')), ('after In', ('Fight', 'Share'))]
    """

    def __init__(self, root: Any, *, players: Sequence[str] | None = None, name: str = "tree") -> None:
        self.name = name
        count = len(players) if players is not None else _count_players(root)
        if not 1 <= count <= MAX_PLAYERS:
            raise GameError(f"{name} has {count} players; give from 1 to {MAX_PLAYERS}")
        self.players = unique_labels(
            players or [f"Player {seat + 1}" for seat in range(count)], count, "players"
        )
        self.nodes: list[Node] = []
        self.children: list[list[int]] = []
        self._sets: dict[tuple[int, Hashable], tuple[int, list[int]]] = {}
        waiting = [(root, -1, 0)]
        while waiting:
            subtree, parent, depth = waiting.pop()
            check_limits(len(self.nodes) + 1, depth, name)
            waiting += [(child, len(self.nodes) - 1, depth + 1) for child in self._add(subtree, parent)[::-1]]
        self.information_sets = self._named_sets()

    @property
    def player_count(self) -> int:
        return len(self.players)

    @cached_property
    def constant_sum(self) -> Fraction | None:
        """The total of the players' payoffs if it is the same at every end, else None."""
        totals = {sum(node.payoffs, Fraction(0)) for node in self.nodes if not node.moves}
        return totals.pop() if len(totals) == 1 else None

    @property
    def perfect_information(self) -> bool:
        """Whether whoever has a choice to make knows where in the tree they are."""
        return all(len(place.nodes) == 1 or len(place.moves) == 1 for place in self.information_sets)

    @cached_property
    def perfect_recall(self) -> bool:
        """Whether no player forgets what they knew or did."""
        return all(len({self.last_moves[n][p.seat] for n in p.nodes}) == 1 for p in self.information_sets)

    @cached_property
    def last_moves(self) -> list[tuple[tuple[int, int] | None, ...]]:
        """[node][player]: the player's latest (information set, move) on the way there, if any."""
        latest: list[tuple[tuple[int, int] | None, ...]] = [(None,) * self.player_count] * len(self.nodes)
        for node, children, before in zip(self.nodes, self.children, latest, strict=True):
            for move, child in enumerate(children):
                latest[child] = before
                if node.information_set is not None:
                    seat = self.information_sets[node.information_set].seat
                    latest[child] = (*before[:seat], (node.information_set, move), *before[seat + 1 :])
        return latest

    @cached_property
    def chance_reach(self) -> list[Fraction]:
        """For each node, the product of the chances on the way there."""
        reach = [Fraction(1)] * len(self.nodes)
        for node, children, before in zip(self.nodes, self.children, reach, strict=True):
            for move, child in enumerate(children):
                reach[child] = before * node.chances[move] if node.chances else before
        return reach

    def __eq__(self, other: object) -> bool:
        """Trees are equal if their moves, chances, payoffs and information are."""
        return (
            isinstance(other, GameTree)
            and self.nodes == other.nodes
            and [p.seat for p in self.information_sets] == [p.seat for p in other.information_sets]
        )

    def __hash__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        return f"<GameTree {self.name}: {self.player_count} players, {len(self.nodes):,} nodes>"

    def _add(self, subtree: Any, parent: int) -> list[Any]:
        """Append a node, and return its subtrees."""
        self.children.append([])
        if parent >= 0:
            self.children[parent].append(len(self.nodes))
        try:
            node, subtrees = self._read(subtree, parent)
        except InputError as error:
            raise GameError(f"{self.name}, {self._history(parent, len(self.nodes))}: {error}") from None
        self.nodes.append(node)
        return subtrees

    def _read(self, subtree: Any, parent: int) -> tuple[Node, list[Any]]:
        if not isinstance(subtree, Decision | Chance):
            if (
                isinstance(subtree, str | Mapping)
                or not hasattr(subtree, "__len__")
                or len(subtree) != len(self.players)
            ):
                raise GameError(
                    f"give a Decision, a Chance or {len(self.players)} payoffs, not {subtree!r:.60}"
                )
            return Node(parent, payoffs=tuple(exact(payoff, "a payoff") for payoff in subtree)), []
        if not isinstance(subtree.moves, Mapping) or not subtree.moves:
            raise GameError("there are no moves; give at least one, in a dict from label to what follows")
        moves = unique_labels(list(subtree.moves), len(subtree.moves), "moves")
        following = list(subtree.moves.values())
        if isinstance(subtree, Chance):
            if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in following):
                raise GameError("give each move of chance as label: (chance, what follows)")
            return Node(parent, moves, chances=_chances(pair[0] for pair in following)), [
                p[1] for p in following
            ]
        key = object() if subtree.information is None else subtree.information
        seat = action_index(subtree.seat, self.players, "the player")
        number, members = self._sets.setdefault((seat, key), (len(self._sets), []))
        if members and set(moves) != set(first := self.nodes[members[0]].moves):
            raise GameError(
                f"the moves are {moves}, but {first} elsewhere with the same information; give the same"
            )
        if members:
            by_label = dict(zip(moves, following, strict=True))
            moves, following = first, [by_label[move] for move in first]
        members.append(len(self.nodes))
        return Node(parent, moves, number), following

    def _history(self, parent: int, node: int) -> str:
        moves: list[str] = []
        while parent >= 0 and len(moves) < 4:
            moves.insert(0, self.nodes[parent].moves[self.children[parent].index(node)])
            parent, node = self.nodes[parent].parent, parent
        return f"after {'..., ' * (parent >= 0)}{', '.join(moves)}" if moves else "start"

    def _named_sets(self) -> tuple[InformationSet, ...]:
        sets, names = [], [Distinct() for _ in self.players]
        for (seat, key), (_, members) in self._sets.items():
            first = self.nodes[members[0]]
            name = key if isinstance(key, str) else self._history(first.parent, members[0])
            alike = " or alike" * (len(members) > 1 and not isinstance(key, str))
            sets.append(InformationSet(seat, names[seat](name + alike), first.moves, tuple(members)))
        return tuple(sets)


class Distinct:
    """Makes labels distinct as they come: a second "a" becomes "a#2"."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def __call__(self, label: str) -> str:
        self._uses[label] += 1
        return label if self._uses[label] == 1 else self(f"{label}#{self._uses[label]}")


def check_limits(nodes: int, depth: int, name: str) -> None:
    if nodes > MAX_NODES or depth > MAX_DEPTH:
        raise GameError(
            f"{name} is beyond the limits of a tree: {MAX_NODES:,} nodes, and {MAX_DEPTH:,} moves deep"
        )


def _count_players(subtree: Any) -> int:
    for _ in range(MAX_DEPTH + 1):
        if not isinstance(subtree, Decision | Chance):
            return len(subtree) if isinstance(subtree, Sequence) else 2
        if not isinstance(subtree.moves, Mapping) or not subtree.moves:
            break
        following = next(iter(subtree.moves.values()))
        subtree = (
            following[-1]
            if isinstance(subtree, Chance) and isinstance(following, tuple | list)
            else following
        )
    return 2


def _chances(values: Iterable[Number]) -> tuple[Fraction, ...]:
    chances = [exact(value, "a chance") for value in values]
    total = sum(chances, Fraction(0))
    if min(chances) < 0 or abs(total - 1) > _ROUNDING * min(len(chances), 100):
        listed = ", ".join(map(spell, chances[:10]))
        raise GameError(
            f"the chances are {listed}; they must be non-negative and sum to 1 (write a third as 1/3)"
        )
    return tuple(chance / total for chance in chances)
