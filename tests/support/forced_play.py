"""Histories that are forced on a strategy, whatever it intends, and the moves that it intends in them."""

import math

import numpy as np

from arena.games.reading import as_stochastic_game
from arena.strategies.parts import Part
from arena.strategies.stepping import Stepper

DILEMMA = as_stochastic_game("prisoners-dilemma")


class Scene:
    """A random opponent, and the turns on which either player's move is flipped."""

    def __init__(self, number, turns=200):
        rng = np.random.default_rng(number)
        self.turns = turns if number % 5 else int(rng.integers(5, turns))
        self.horizon = -1 if number % 7 == 3 else self.turns
        noise = [0, 0, 0.01, 0.05, 0.3][rng.integers(5)]
        self.flips = (rng.random((self.turns, 2)) < noise).astype(int).tolist()
        self._draws = rng.random(self.turns).tolist()
        self._kinds = [self._kind(rng), self._kind(rng)]
        self._switch = int(rng.integers(2 * self.turns) if rng.random() < 0.7 else rng.integers(12))

    @staticmethod
    def _kind(rng):
        """Chances of C by the phase of a cycle and the last round."""
        style = rng.integers(6)
        if style == 0:
            return np.full((1, 4), rng.choice([0, 0.1, 0.5, 0.5, 0.8, 0.95, 1, 1])).tolist()
        if style == 1:
            return np.repeat(rng.integers(2, size=(rng.integers(2, 9), 1)), 4, axis=1).tolist()
        if style == 2:
            kind, cross = rng.choice([1, 1, 0.9]), rng.choice([0, 0, 0.3])
            return [[kind, kind, cross, cross]]
        return [(rng.random(4) if style == 3 else rng.choice([0, 0.05, 0.95, 1], 4)).tolist()]

    def play(self, choose, record):
        """The intended moves."""
        intended, last = [], 0
        for turn, (my_flip, their_flip) in enumerate(self.flips):
            chances = self._kinds[turn >= self._switch]
            intended.append(choose())
            mine = intended[-1] ^ my_flip
            theirs = int(self._draws[turn] >= chances[turn % len(chances)][last]) ^ their_flip
            record(mine, theirs)
            last = 2 * mine + theirs
        return intended


def seated(strategy, game=DILEMMA):
    return Part.of(strategy, game, 0)


def arena_moves(part, scene, uniform=None):
    stepper = Stepper(part, scene.horizon, uniform)
    return scene.play(stepper.choose, stepper.record)


def axelrod_moves(player, scene, seed=1, game=None, draws=None):
    """With `draws`, every random number that the player asks for on a turn is that turn's."""
    import axelrod

    actions = [axelrod.Action.C, axelrod.Action.D]
    player, opponent = player.clone(), axelrod.Player()
    player.set_match_attributes(length=scene.horizon if scene.horizon > 0 else math.inf, game=game)
    player.set_seed(seed)
    if draws is not None:
        player._random.random = lambda: draws[len(player.history)]
        player._random.randint = lambda low, high: low + int((high - low) * draws[len(player.history)])

    def record(mine, theirs):
        player.update_history(actions[mine], actions[theirs])
        opponent.update_history(actions[theirs], actions[mine])

    return scene.play(lambda: actions.index(player.strategy(opponent)), record)
