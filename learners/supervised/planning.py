"""Looking ahead against a model of the opponent. A one-step best reply would always defect."""

import numpy as np
from scipy.sparse import csr_array

from arena.core.arrays import Floats, Ints
from arena.engine.perspective import Perspective
from arena.games.stochastic import StochasticGame
from arena.solvers.stochastic.mdp import solve_mdp


def action_values(
    perspective: Perspective, play: Floats, following: Ints, discount: float, bonus: Floats | float = 0.0
) -> Floats:
    """[mode, game state, my action]: the discounted sum from that action and best play after it.

    Args:
        play: [mode, game state, their action], the opponent's chances in each of its modes.
        following: [mode, mine, theirs, next game state or 1], its next mode.
        bonus: [mode, game state, 1], paid on top of the payoff.
    """
    game, moves = perspective.game, perspective.game.transitions
    modes, states, actions = len(play), game.state_count, perspective.action_count
    state, joint = np.divmod(moves.rows, game.joint_count)
    mine, theirs = perspective.seen[joint].T
    rows = (np.arange(modes)[:, None] * states + state) * actions + mine
    targets = following[:, mine, theirs, moves.targets % following.shape[3]] * states + moves.targets
    transitions = csr_array(
        ((play[:, state, theirs] * moves.chances).ravel(), (rows.ravel(), targets.ravel())),
        shape=(modes * states * actions, modes * states),
    )
    rewards = (np.einsum("sab,msb->msa", perspective.payoffs, play) + bonus) * ~game.terminal[:, None]
    mdp = StochasticGame.from_mdp(
        transitions, rewards.reshape(-1, actions), legal=np.tile(perspective.legal, (modes, 1))
    )
    # Callers average these over hypotheses, so illegal actions keep finite values.
    values: Floats = rewards + solve_mdp(mdp, discount).continuation_values.reshape(rewards.shape)
    return values
