"""Axelrod's players that are defined by numbers, which are read from the live player."""

from itertools import product
from typing import Any

import numpy as np

from arena.core.errors import InputError
from arena.engine.base import Strategy, Tailored
from arena.engine.machine import Machine
from arena.engine.perspective import C, D
from arena.games.stochastic import StochasticGame
from arena.strategies.automata import Choice, State, from_steps, from_window, last
from arena.strategies.axelrod_adapters.library import axelrod, their_game
from arena.strategies.catalogue.adaptive import trusting
from arena.strategies.constructors import cycle, dilemma_payoffs
from arena.strategies.declaring import cooperate_with, rule

_UNSET = np.zeros(0)


def _word(actions: Any) -> str:
    return "".join(map(str, actions))


def _choice(entry: Any) -> Choice:
    return str(entry) if isinstance(entry, axelrod().Action) else float(entry)


def finite_state(player: Any) -> Machine:
    moves = {
        (state, str(seen)): (str(move), to)
        for (state, seen), (to, move) in player.fsm.state_transitions.items()
    }
    return from_steps(
        (str(player.initial_action), player.initial_state), lambda mine, theirs, at: moves[at, theirs]
    )


def hidden_markov(player: Any) -> Machine:
    model = player.hmm

    def step(mine: str, theirs: str, state: int) -> list[tuple[float, State]]:
        row = np.array((model.transitions_C if theirs == "C" else model.transitions_D)[state], dtype=float)
        return [
            (chance, (float(model.emission_probabilities[to]), to))
            for to, chance in enumerate(row / row.sum())
        ]

    return from_steps((str(player.initial_action), player.initial_state), step)


def look_up(player: Any) -> Machine:
    table = {tuple(map(_word, key)): _choice(entry) for key, entry in player.lookup_dict.items()}
    own, other, early = map(len, next(iter(table)))
    depth = max(own, other, early)

    def step(mine: str, theirs: str, my_past: str, their_past: str, opened: str) -> State:
        key = last(my_past + mine, own), last(their_past + theirs, other), (opened + theirs)[:early]
        return table.get(key, "C"), *key

    blank = "", "", ""
    return from_steps(
        (table.get(blank, "C"), *blank), step, _word(player.initial_actions).ljust(depth, "C")[:depth]
    )


def memory_one(player: Any) -> Strategy:
    def read(informed: Any) -> Machine:
        table = {_word(key): float(chance) for key, chance in informed._four_vector.items()}
        return from_window(1, 1, lambda mine, theirs: table[mine + theirs], str(informed._initial))

    def build(game: StochasticGame, seat: int) -> Machine:
        informed = player.clone()
        try:
            informed.set_match_attributes(game=their_game(*dilemma_payoffs(game, seat)))
        except ValueError as error:
            raise InputError(f"its parameters are impossible with these payoffs {error}".strip()) from None
        return read(informed)

    return (
        read(player)
        if type(player).receive_match_attributes is axelrod().Player.receive_match_attributes
        else Tailored(build)
    )


def memory_two(player: Any) -> Machine:
    table = {tuple(map(_word, key)): float(chance) for key, chance in player._sixteen_vector.items()}
    return from_window(2, 2, lambda mine, theirs: table.get((mine, theirs), "C"), _word(player._initial))


def cycler(player: Any) -> Machine:
    return cycle(player.cycle)


@rule()
def _network(view: Any, by_moves: Any = _UNSET, by_counts: Any = _UNSET) -> int:
    """A hidden unit's input is a row of `by_moves`, for the first and last two rounds, plus its counts."""
    turn, mine, theirs, row = view.turn, view.mine, view.theirs, 0
    if turn > 1:
        row = 5 + 32 * theirs[0] + 16 * theirs[1] + 8 * mine[-1] + 4 * mine[-2] + 2 * theirs[-1] + theirs[-2]
    elif turn:
        row = 1 + 2 * mine[0] + theirs[0]
    own, other, output, whole = view.my_defections, view.their_defections, 0.0, False
    for unit in range(len(by_counts)):
        counted = turn * by_counts[unit, 0] + other * by_counts[unit, 1] + own * by_counts[unit, 2]
        signal = by_moves[row, unit] + counted
        # Seen in Axelrod 4.14: when the first unit is silent, the others are cut to whole numbers.
        whole = signal < 0 if unit == 0 else whole
        signal = max(signal, 0.0)
        output += (np.floor(signal) if whole else signal) * by_counts[unit, 3]
    return C if output > 0 else D


def network(player: Any) -> Strategy:
    """Its inputs are six moves, each as a pair of flags; their Cs and Ds; my Cs and Ds; and the turn."""
    weights, absent = player.input_to_hidden_layer_weights.T, 2
    second_turn = [
        (theirs, absent, mine, absent, theirs, absent) for mine, theirs in product((0, 1), repeat=2)
    ]
    flags = np.eye(3, 2)[np.array([(absent,) * 6, *second_turn, *product((0, 1), repeat=6)])].reshape(-1, 12)
    their_c, their_d, my_c, my_d, turn = weights[12:]
    by_counts = [turn + their_c + my_c, their_d - their_c, my_d - my_c, player.hidden_to_output_layer_weights]
    return _network(flags @ weights[:12] + player.bias_weights, np.transpose(by_counts))


@rule(memory=1)
def _adaptor(view: Any, steps: Any = _UNSET, error: float = 0.0) -> int:
    if view.turn:
        view.memory[0] += steps[view.mine[-1], view.theirs[-1]]
    return cooperate_with(view, 1 - error if -1 <= view.memory[0] < 1 else error)


def adaptor(player: Any) -> Strategy:
    steps = {_word(key): step for key, step in player.delta.items()}
    return _adaptor(
        np.array([[steps[mine + theirs] for theirs in "CD"] for mine in "CD"], dtype=float), player.perr
    )


def momentum(player: Any) -> Strategy:
    return trusting(rate=1 - player.alpha, threshold=player.threshold, first=1.0)
