"""The Markov chain that machines make together, built and solved for many seatings in one call.

A node is a state of the game and a state of each machine. Only nodes that play can reach are made.
"""

import math
from typing import NamedTuple

import numpy as np

from arena.core.arrays import Bools, Floats, Ints
from arena.jit.kernels import helper, kernel
from arena.solvers.repeated.occupancy import settle, sum_by_doubling, sum_by_steps

DONE, OUT_OF_ROOM, TOO_LARGE = 0, 1, 2
STATES, PLAY_AT, PLAY_STATES, BRANCHES_AT, NEXT_STATES, BRANCHES, START_AT, STARTS = range(8)
DENSE_NODES = 1024
MAX_STEPS = 2e10
# exp(-40) is below the rounding of a float.
_NEGLIGIBLE = 40.0


class Machines(NamedTuple):
    """Automata end to end. `forms[form]` says where each one's parts are, by the names above."""

    forms: Ints
    play: Floats
    targets: Ints
    chances: Floats


class Rules(NamedTuple):
    """A game. The row after the last of its transitions is the start distribution."""

    shape: Ints
    actions: Ints  # [joint action, seat]
    rewards: Floats  # [seat, state, joint action]
    terminal: Bools
    offsets: Ints
    targets: Ints
    chances: Floats


class Chain(NamedTuple):
    """Room for one chain: its sparse rows, and a hash table from the keys of nodes to their numbers."""

    offsets: Ints
    heads: Ints
    chances: Floats
    modes: Ints  # [node, seat], and then the state of the game
    keys: Ints
    slots: Ints
    table: Ints
    visits: Floats

    @classmethod
    def with_room(cls, nodes: int, edges: int, players: int) -> Chain:
        """`nodes` is a power of two."""
        offsets, heads, keys, slots = (np.zeros(size, np.int64) for size in (nodes + 1, edges, nodes, nodes))
        modes, table = np.zeros((nodes, players + 1), np.int64), np.zeros(2 * nodes, np.int64)
        return cls(offsets, heads, np.zeros(edges), modes, keys, slots, table, np.zeros(nodes))


@helper
def _joint_chance(
    machines: Machines, rules: Rules, chain: Chain, seated: Ints, node: int, joint: int
) -> float:
    players, chance = len(seated), 1.0
    for seat in range(players):
        form, row = seated[seat], chain.modes[node, seat]
        if machines.forms[form, PLAY_STATES] > 1:
            row = row * machines.forms[form, PLAY_STATES] + chain.modes[node, players]
        at = machines.forms[form, PLAY_AT] + row * rules.shape[seat]
        chance *= machines.play[at + rules.actions[joint, seat]]
    return chance


@helper
def _build(machines: Machines, rules: Rules, chain: Chain, seated: Ints) -> int:
    """The number of nodes, or 0 if there is no room. A terminal node stays where it is."""
    forms, modes, table = machines.forms, chain.modes, chain.table
    players, joints, states = len(seated), len(rules.actions), len(rules.terminal)
    size, edges, node = 1, 0, 0
    while node < size:
        if edges == len(chain.heads):
            return 0
        ended = node > 0 and rules.terminal[modes[node, players]]
        if ended:
            chain.heads[edges], chain.chances[edges], edges = node, 1.0, edges + 1
        combinations = 1
        for seat in range(players):
            combinations *= forms[seated[seat], BRANCHES if node else STARTS]
        for joint in range(0 if ended else joints if node else 1):
            played = _joint_chance(machines, rules, chain, seated, node, joint) if node else 1.0
            row = modes[node, players] * joints + joint if node else states * joints
            for entry in range(rules.offsets[row], rules.offsets[row + 1] if played > 0 else 0):
                for combination in range(combinations):
                    if size == len(modes) or edges == len(chain.heads):
                        return 0
                    key = modes[size, players] = rules.targets[entry]
                    chance, rest = played * rules.chances[entry], combination
                    for seat in range(players):
                        form = seated[seat]
                        at, count = forms[form, START_AT], forms[form, STARTS]
                        if node:
                            at, count = modes[node, seat] * joints + joint, forms[form, BRANCHES]
                            if forms[form, NEXT_STATES] > 1:
                                at = at * states + rules.targets[entry]
                            at = forms[form, BRANCHES_AT] + at * count
                        if count > 1:
                            at, rest = at + rest % count, rest // count
                            chance *= machines.chances[at]
                        modes[size, seat] = machines.targets[at]
                        key = key * forms[form, STATES] + machines.targets[at]
                    if chance > 0:
                        slot = (key * 0x1E3779B97F4A7C15 >> 32) & (len(table) - 1)
                        while table[slot] and chain.keys[table[slot]] != key:
                            slot = (slot + 1) & (len(table) - 1)
                        if not table[slot]:
                            table[slot], chain.keys[size], chain.slots[size] = size, key, slot
                            size += 1
                        chain.heads[edges], chain.chances[edges], edges = table[slot], chance, edges + 1
        node += 1
        chain.offsets[node] = edges
    for node in range(1, size):
        table[chain.slots[node]] = 0
    return size


@helper
def _fill(chain: Chain, size: int, factor: float, matrix: Floats) -> None:
    """The dense chain in which play starts afresh with chance 1 - factor."""
    for cell in range(size * size):
        matrix[cell] = 0.0
    for node in range(size):
        matrix[node * size] = 1 - factor
        for edge in range(chain.offsets[node], chain.offsets[node + 1]):
            matrix[node * size + chain.heads[edge]] += chain.chances[edge] * (factor if node else 1.0)


@kernel
def solve_seatings(
    machines: Machines,
    rules: Rules,
    chain: Chain,
    seatings: Ints,
    turns: int,
    factor: float,
    visits_given: bool,
    totals: Floats,
    outcomes: Floats,
) -> tuple[int, int, int]:
    """Add each seating's payoffs and weight to `totals`, and the weight of each joint action to `outcomes`.

    Turn t has weight factor**t. With `turns` 0 play never stops, and the weights sum to one.
    Returns a status, the number of seatings done and the size of the last chain. After TOO_LARGE
    the caller may fill `chain.visits` for that seating and resume with `visits_given`.
    """
    dense = min(len(chain.modes), DENSE_NODES)
    matrix, spare, homes = np.empty(dense * dense), np.empty(2 * dense * dense), np.empty(2 * dense, np.int64)
    work, holding, visits = np.empty(2 * len(chain.modes)), np.empty(dense), chain.visits
    for node in range(dense):
        holding[node] = node > 0
    players = seatings.shape[1]
    steps = 1 + _NEGLIGIBLE / -np.log(factor) if factor < 1 else np.inf
    steps = min(steps, turns) if turns else steps
    cost_of_dense = math.log2(turns + 1.0) / 4 if turns else 0.1
    for index in range(len(seatings)):
        seated = seatings[index]
        size = _build(machines, rules, chain, seated)
        if size == 0:
            return OUT_OF_ROOM, index, size
        cost_of_steps = steps * (chain.offsets[size] + size)
        if visits_given and index == 0:
            pass
        elif cost_of_steps < (cost_of_dense * size * size * size if size <= dense else MAX_STEPS):
            sum_by_steps(chain.offsets, chain.heads, chain.chances, size, int(steps), factor, visits, work)
            for node in range(0 if turns else size):
                visits[node] *= 1 - factor
        elif size > dense:
            return TOO_LARGE, index, size
        else:
            _fill(chain, size, 1.0 if turns else factor, matrix)
            if turns:
                sum_by_doubling(matrix, size, turns, factor, visits, spare, work)
            else:
                settle(matrix, size, holding, visits, homes, work)
        for node in range(1, size):
            state = chain.modes[node, players]
            for joint in range(0 if rules.terminal[state] else len(rules.actions)):
                weight = visits[node] * _joint_chance(machines, rules, chain, seated, node, joint)
                outcomes[index, joint] += weight
                totals[index, players] += weight
                for seat in range(players):
                    totals[index, seat] += weight * rules.rewards[seat, state, joint]
    return DONE, len(seatings), 0
