"""A game with one player's machine built in, which leaves the other a decision problem."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, Ints
from arena.core.errors import StrategyError
from arena.engine.automaton import Automaton
from arena.engine.perspective import Perspective
from arena.games.reading import GameLike
from arena.games.stochastic import StochasticGame
from arena.games.transitions import Transitions
from arena.solvers.stochastic.model import game_of
from arena.solvers.stochastic.policies import automaton_of

MAX_OUTCOMES = 50_000_000


@dataclass(frozen=True)
class Encounter:
    """The player in `seat` against `machine`. A node is `machine's state * game states + game state`.

    Attributes:
        moves: a row for each node and action of the player.
        sights: [entry of `moves`], what the player sees: `their action * game states + next game state`.
        rewards: [player, node, action].
    """

    game: StochasticGame
    seat: int
    machine: Automaton
    moves: Transitions
    sights: Ints
    rewards: Floats

    @classmethod
    def of(cls, game: StochasticGame, seat: int, opponent: Any) -> Self:
        machine, outcomes, states = automaton_of(opponent, game, 1 - seat), game.transitions, game.state_count
        if (size := machine.state_count * len(outcomes.targets) * machine.targets.shape[3]) > MAX_OUTCOMES:
            raise StrategyError(
                f"the game and the machine have {size:,} outcomes; the limit is {MAX_OUTCOMES:,}"
            )
        state, joint = np.divmod(outcomes.rows, game.joint_count)
        mine, theirs = Perspective(game, seat).seen[joint].T
        play = np.broadcast_to(machine.play, (machine.state_count, states, game.shape[1 - seat]))
        seen = outcomes.targets % machine.targets.shape[2]
        chances = (play[:, state, theirs] * outcomes.chances)[..., None] * machine.chances[:, joint, seen]
        mode, entry, branch = np.nonzero(chances)
        rows = (mode * states + state[entry]) * game.shape[seat] + mine[entry]
        order = np.argsort(rows, kind="stable")
        mode, entry, branch = mode[order], entry[order], branch[order]
        moves = Transitions(
            np.searchsorted(rows[order], np.arange(machine.state_count * states * game.shape[seat] + 1)),
            machine.targets[mode, joint[entry], seen[entry], branch] * states + outcomes.targets[entry],
            chances[mode, entry, branch],
        )
        rewards = moves.totals(game.transition_rewards[:, entry] * moves.chances).reshape(
            2, -1, game.shape[seat]
        )
        return cls(game, seat, machine, moves, theirs[entry] * states + outcomes.targets[entry], rewards)

    @property
    def start(self) -> Floats:
        return np.outer(self.machine.start, self.game.start).ravel()

    def mdp(self, rewards: Floats) -> StochasticGame:
        """For `rewards[node, action]`. The machine's state must follow from the moves."""
        game, modes = self.game, self.machine.state_count
        if self.machine.start.max() < 1 or self.machine.chances.max(axis=3).min() < 1:
            raise StrategyError(
                "that machine's state is hidden, so this is no MDP; use best_response_to_unknown"
            )
        return StochasticGame.from_mdp(
            self.moves,
            rewards,
            start=self.start,
            terminal=np.tile(game.terminal, modes),
            legal=np.tile(game.legal[self.seat], (modes, 1)),
            states=[f"{state} / {mode}" for mode in range(modes) for state in game.states]
            if modes > 1
            else game.states,
            actions=[game.actions[self.seat]],
            players=[game.players[self.seat]],
            name=game.name,
        )


def induced_mdp(game: GameLike, opponent: Any, *, seat: int = 0) -> StochasticGame:
    """The MDP that the player in `seat` faces. Its solution is the best response, with a value for every state.

    `opponent` is a machine, its name, or chances [state, action]. If it has states of its own, the
    MDP's are `its state * game states + game state`.
    """
    encounter = Encounter.of(game_of(game, 2), whole_number(seat, "seat", least=0, most=1), opponent)
    return encounter.mdp(encounter.rewards[encounter.seat])
