"""A strategy in each of the three forms. Enter them with `arena tournament examples/strategies.py tft`."""

import numpy as np

import arena
from arena.strategies import Machine


@arena.strategy
def two_strikes(view):
    """Cooperates until the opponent has defected twice."""
    if view.turn > 0 and view.theirs[-1] == arena.D:
        view.memory[0] += 1
    return arena.D if view.memory[0] >= 2 else arena.C


def situation(view, state, turn):
    """The first cell of the Q-table's row for a game state and the round before `turn`."""
    last = 0 if turn == 0 else view.mine[turn - 1] * view.their_action_count + view.theirs[turn - 1]
    return (state * view.action_count * view.their_action_count + last) * view.action_count


def learn(view, rate, discount):
    turn = view.turn - 1
    cell = situation(view, view.states[turn], turn) + view.mine[turn]
    row = situation(view, view.state, view.turn)
    future = 0.0 if view.done else view.memory[row : row + view.action_count].max()
    view.memory[cell] += rate * (view.rewards[turn, view.seat] + discount * future - view.memory[cell])


def table_size(game):
    return game.state_count * game.action_count**2 * game.their_action_count


@arena.strategy(memory=table_size, observe=learn)
def q_learner(view, rate=0.1, discount=0.9, exploration=0.1):
    """Q-learning on the game state and the last round."""
    if view.random() < exploration:
        return int(view.random() * view.action_count)
    row = situation(view, view.state, view.turn)
    return np.argmax(view.memory[row : row + view.action_count])


# Calm or cross. A defection makes it cross half the time, and cooperation calms it one time in three.
moody = Machine.hidden_markov(
    play=[[0.95, 0.05], [0.2, 0.8]],
    transitions=[[[[1, 0], [1 / 2, 1 / 2]]], [[[1 / 3, 2 / 3], [0, 1]]]],
    name="moody",
    roles=True,
)


class Accountant:
    """Defects while it is behind."""

    name = "accountant"
    lead = 0

    def act(self, view):
        return arena.D if self.lead < 0 else arena.C

    def observe(self, view):
        self.lead = view.my_score - view.their_score
