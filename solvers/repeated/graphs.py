"""A machine as a networkx graph, with its states and transitions in words."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from arena.core.arrays import Floats
from arena.core.exact import spell
from arena.engine.machine import Machine
from arena.engine.registry import PlayerLike
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.solvers.repeated.handling import as_machine
from arena.solvers.repeated.horizon import simple_fraction

if TYPE_CHECKING:
    import networkx as nx

_LONGEST_LABEL = 8


def state_graph(player: PlayerLike, game: GameLike | None = None, seat: int = 0) -> nx.DiGraph:
    """Nodes are states, with `label` (the play), `play` and `start` (chances). Edges have `cases` and a `label`.

    A case is (my move, their move, next game state, chance), with None where it makes no difference.
    A label such as "*/D" reads "whatever I played, they played D". `game` supplies the actions' names,
    and the graph's `key` spells out those that were shortened.

    >>> state_graph("grim").edges[0, 1]["label"]
    '*/D'
    """
    import networkx as nx

    machine = as_machine(player, DEFAULT_GAME if game is None else game, seat)
    names = _names(machine, game, seat)
    graph = nx.DiGraph(name=machine.name, key=_key(machine, game))
    targets, chances = machine.branches
    for state, play in enumerate(machine.play):
        label = "\n".join(
            dict.fromkeys(_spell_play(row, names[0]) for row in play.reshape(-1, play.shape[-1]))
        )
        graph.add_node(state, label=label, play=play.tolist(), start=float(machine.start[state]))
    for state in range(machine.state_count):
        for target in np.unique(targets[state][chances[state] > 0]).tolist():
            cases = _cases((chances[state] * (targets[state] == target)).sum(axis=-1))
            words = [_spell_case(case, names) for case in cases]
            graph.add_edge(
                state,
                target,
                cases=cases,
                label=", ".join(words) if len(words) <= 4 else f"{len(words)} cases",
            )
    return graph


def spell_chance(chance: float) -> str:
    simple = simple_fraction(chance)
    return spell(simple) if simple is not None and simple.denominator <= 100 else f"{chance:.3g}"


def _names(machine: Machine, game: GameLike | None, seat: int) -> list[Sequence[str]]:
    """For my moves, theirs and the states of the game."""
    sizes = machine.play.shape[-1], *machine.branches[0].shape[2:4]
    names: list[Sequence[str]] = [list(map(str, range(size))) for size in sizes]
    if machine.roles:
        names[:2] = "CD", "CD"
    if game is not None:
        played = as_stochastic_game(game)
        machine.seated(played, seat)
        names[2] = played.states
        if not machine.roles:
            others = list(map(_shortened, played.actions))
            names[0] = others.pop(seat)
            if sizes[1] > 1:
                names[1] = ["+".join(joint) for joint in itertools.product(*others)]
    return names


def _shortened(labels: Sequence[str]) -> Sequence[str]:
    """Initials if they tell the actions apart; else the labels, or their numbers if they are long."""
    initials = [label[:1] for label in labels]
    if len(set(initials)) == len(labels) and "".join(initials).isalpha():
        return initials
    return labels if max(map(len, labels)) <= _LONGEST_LABEL else list(map(str, range(len(labels))))


def _key(machine: Machine, game: GameLike | None) -> list[str]:
    actions = () if game is None or machine.roles else as_stochastic_game(game).actions
    pairs = (pair for labels in actions for pair in zip(_shortened(labels), labels, strict=True))
    return list(dict.fromkeys(f"{short}: {label}" for short, label in pairs if short != label))


def _spell_play(play: Floats, names: Sequence[str]) -> str:
    used = np.flatnonzero(play).tolist()
    if len(used) == 1:
        return names[used[0]]
    return (
        "mixed" if len(used) > 3 else "\n".join(f"{names[a]}: {spell_chance(float(play[a]))}" for a in used)
    )


_Case = tuple[int | None, int | None, int | None, float]


def _cases(chances: Floats) -> list[_Case]:
    """The cells of `chances` [mine, theirs, game state], with whole rows of equal ones merged."""
    cells: dict[tuple[int | None, ...], float] = {
        tuple(at): float(chances[tuple(at)]) for at in np.argwhere(chances).tolist()
    }
    for axis in (2, 0, 1):
        rows = defaultdict(list)
        for at, chance in cells.items():
            rows[(*at[:axis], None, *at[axis + 1 :]), chance].append(at)
        for (merged, chance), members in rows.items():
            if len(members) == chances.shape[axis]:
                cells = {at: each for at, each in cells.items() if at not in members} | {merged: chance}
    return [(at[0], at[1], at[2], chance) for at, chance in cells.items()]


def _spell_case(case: _Case, names: Sequence[Sequence[str]]) -> str:
    mine, theirs, state = ("*" if at is None else names[axis][at] for axis, at in enumerate(case[:3]))
    return (
        f"{mine}/{theirs}"
        + f" in {state}" * (case[2] is not None)
        + f" ({spell_chance(case[3])})" * (case[3] < 1 - 1e-12)
    )
