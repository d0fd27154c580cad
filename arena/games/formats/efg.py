"""Gambit's extensive-form files: a list of nodes, each before its subtrees.

An information set or outcome is described where its number first appears, and may be described
again in the same words. Outcomes on the way to an end add to its payoffs.
"""

from collections import Counter
from collections.abc import Hashable
from pathlib import Path
from typing import Any

from arena.games.gambit import Words, braced, opening, quoted, usable_labels
from arena.games.tree import Chance, Decision, Distinct, GameTree, check_limits

_Payoffs = tuple[Any, ...]


def read(path: Path) -> GameTree:
    words = Words(path, "EFG", "2")
    words.skip_comment()
    reader = _Reader(words)
    top: dict[str, Any] = {}
    # Each entry is a place for a subtree: the moves it joins, its label and chance, and the payoffs so far.
    waiting: list[tuple[dict[str, Any], str, Any, _Payoffs, int]] = [
        (top, "", None, (0,) * len(words.players), 0)
    ]
    count = 1
    while waiting:
        siblings, label, chance, earned, depth = waiting.pop()
        moves: dict[str, Any] = {}
        node, branches = reader.node(moves)
        earned = reader.add_outcome(earned)
        subtree = node or earned
        siblings[label] = subtree if chance is None else (chance, subtree)
        waiting += [(moves, move, share, earned, depth + 1) for move, share in reversed(branches)]
        count += len(branches)
        check_limits(count, depth, path.name)
    words.finish("the last node of the tree")
    return GameTree(top[""], players=words.players, name=words.title)


def text(tree: GameTree) -> str:
    lines = [opening("EFG 2", tree.name, tree.players), '""', ""]
    counts: Counter[Hashable] = Counter()
    numbers = []
    for place in tree.information_sets:
        counts[place.seat] += 1
        numbers.append(counts[place.seat])
    outcomes: dict[_Payoffs, int] = {}
    for node in tree.nodes:
        if node.information_set is not None:
            place, number = tree.information_sets[node.information_set], numbers[node.information_set]
            lines.append(
                f'p "" {place.seat + 1} {number} {quoted(place.name)} {braced(map(quoted, node.moves))} 0'
            )
        elif node.moves:
            counts["chance"] += 1
            moves = (
                f"{quoted(move)} {chance}" for move, chance in zip(node.moves, node.chances, strict=True)
            )
            lines.append(f'c "" {counts["chance"]} "" {braced(moves)} 0')
        else:
            number = outcomes.setdefault(node.payoffs, len(outcomes) + 1)
            lines.append(f't "" {number} "" {braced([", ".join(map(str, node.payoffs))])}')
    return "\n".join(lines) + "\n"


class _Reader:
    def __init__(self, words: Words) -> None:
        self._words = words
        self._described: dict[tuple[str, int], Any] = {}
        self._information: dict[tuple[int, int], Hashable] = {}
        self._names = [Distinct() for _ in words.players]

    def node(self, moves: dict[str, Any]) -> tuple[Decision | Chance | None, list[tuple[str, Any]]]:
        """The next node, which is to hold `moves`, and the label and chance of each. None for an end."""
        words = self._words
        if not words.next:
            words.fail("the file ends before every move of the tree leads to a node")
        letter = words.expect("p", "c", "t")
        words.text("the node's name")
        if letter == "t":
            return None, []
        seat = words.integer("a player", 1, len(words.players)) - 1 if letter == "p" else None
        number = words.integer("the number of an information set")
        name = words.text("the information set's name") if words.at_text else ""
        owner = "chance" if seat is None else f"player {seat + 1}"
        listed = self._branches(seat is None) if words.next == "{" else None
        branches = self._recall(f"{owner}'s information set", number, listed)
        if seat is None:
            return Chance(moves), branches
        if (seat, number) not in self._information:
            self._information[seat, number] = self._names[seat](name) if name else number
        return Decision(seat, moves, self._information[seat, number]), branches

    def add_outcome(self, earned: _Payoffs) -> _Payoffs:
        words = self._words
        number = words.integer("the number of an outcome")
        if number == 0:
            return earned
        words.skip_comment()
        payoffs = self._recall("outcome", number, words.payoffs() if words.skip("{") else None)
        return tuple(before + more for before, more in zip(earned, payoffs, strict=True))

    def _branches(self, by_chance: bool) -> list[tuple[str, Any]]:
        words = self._words
        words.expect("{")
        labels: list[str] = []
        chances = []
        while not labels or not words.skip("}"):
            labels.append(words.text("a move's name"))
            chances.append(words.number("the move's chance") if by_chance else None)
        return list(zip(usable_labels(labels), chances, strict=True))

    def _recall(self, what: str, number: int, description: Any) -> Any:
        known = self._described.setdefault((what, number), description)
        if known is None:
            self._words.fail(f"{what} {number} has not been described; do that where it first appears")
        if description not in (None, known):
            self._words.fail(f"{what} {number} differs from its first description; give each its own number")
        return known
