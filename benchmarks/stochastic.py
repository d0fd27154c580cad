"""Planners and learners against QuantEcon, mdpsolver, OpenSpiel and loops that call scipy's linprog."""

import harness  # isort: skip


import subprocess
import sys

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

import arena
from arena import learners, solvers

ACCURACY = 1e-6
# Of random MDPs: states, actions, successors, discount.
SHAPES = [
    (200, 5, 5, 0.99),
    (2000, 50, 20, 0.95),
    (20_000, 4, 1, 0.9),
    (50_000, 10, 5, 0.99),
    (200_000, 3, 3, 0.95),
]


def slippery_grid(side):
    """Plain arrays with an absorbing goal, so that no solver is told more than another."""
    game = arena.get_game(f"slippery-grid({side})")
    return game.transition_matrix, game.rewards[0]


def random_mdp(states, actions, branches):
    generator = np.random.default_rng(0)
    rows = states * actions
    entries = (
        generator.dirichlet(np.ones(branches), rows).ravel(),
        generator.integers(states, size=rows * branches),
    )
    matrix = sparse.csr_array((*entries, np.arange(rows + 1) * branches), shape=(rows, states))
    matrix.sum_duplicates()
    return matrix, generator.random((states, actions))


def quantecon_problem(matrix, rewards, discount):
    from quantecon.markov import DiscreteDP

    return DiscreteDP(
        rewards.ravel(), sparse.csr_matrix(matrix), discount, *np.indices(rewards.shape).reshape(2, -1)
    )


def quantecon_values(problem):
    return problem.solve("modified_policy_iteration", epsilon=ACCURACY, max_iter=10**5).v


def quantecon_run(matrix, rewards, discount):
    problem = quantecon_problem(matrix, rewards, discount)
    values = quantecon_values(problem)
    return harness.seconds(lambda: quantecon_values(problem), warm_up=False), values


def mdpsolver_run(matrix, rewards, discount):
    import mdpsolver

    def nested(entries):
        rows = [row.tolist() for row in np.split(entries, matrix.indptr[1:-1])]
        return [rows[first : first + rewards.shape[1]] for first in range(0, len(rows), rewards.shape[1])]

    model = mdpsolver.model()
    model.mdp(
        discount=discount,
        rewards=rewards.tolist(),
        tranMatProbs=nested(matrix.data),
        tranMatColumns=nested(matrix.indices),
    )
    started = harness.cpu_time()
    model.solve(algorithm="mpi", tolerance=ACCURACY, parallel=False)
    return harness.cpu_time() - started, np.array(model.getValueVector())


def against_planners(work, matrix, rewards, discount=0.99):
    game = arena.StochasticGame.from_mdp(matrix, rewards)
    ours = harness.seconds(lambda: solvers.solve_mdp(game, discount, tolerance=ACCURACY))
    exact = solvers.solve_mdp(game, discount, tolerance=1e-10).values
    for name, run in [("QuantEcon", quantecon_run), ("mdpsolver", mdpsolver_run)]:
        seconds, values = run(matrix, rewards, discount)
        # mdpsolver stops on the spread of the changes, and leaves a constant in its values.
        assert np.ptp(values - exact) < 10 * ACCURACY
        harness.compare(work, ours, name, seconds, target=2)


def planning():
    against_planners("90,000-state slippery grid, discount 0.99", *slippery_grid(300))
    against_planners("random MDP, 50,000 states, 10 actions, discount 0.99", *random_mdp(50_000, 10, 5))
    against_planners("random MDP, 50 states, 4 actions, discount 0.95", *random_mdp(50, 4, 3), 0.95)


def building_and_planning():
    """Arena copies and checks the arrays. QuantEcon takes them as they are."""
    for *shape, discount in SHAPES:
        matrix, rewards = random_mdp(*shape)

        def ours(matrix=matrix, rewards=rewards, discount=discount):
            game = arena.StochasticGame.from_mdp(matrix, rewards)
            return solvers.solve_mdp(game, discount, tolerance=ACCURACY).values

        def theirs(matrix=matrix, rewards=rewards, discount=discount):
            return quantecon_values(quantecon_problem(matrix, rewards, discount))

        assert np.abs(ours() - theirs()).max() < 2 * ACCURACY
        work = "built and solved: {:,} states, {} actions, {} successors, discount {}".format(
            *shape, discount
        )
        harness.compare(work, harness.seconds(ours), "QuantEcon", harness.seconds(theirs), target=2)


def dense_planning(states=400, actions=8):
    """Arena holds every game as sparse rows, so here it copies, checks and indexes what QuantEcon only points to."""
    from quantecon.markov import DiscreteDP

    generator = np.random.default_rng()
    chances, rewards = (
        generator.dirichlet(np.ones(states), (states, actions)),
        generator.random((states, actions)),
    )

    def build():
        return arena.StochasticGame.from_mdp(chances.reshape(-1, states), rewards)

    def ours(game):
        return solvers.solve_mdp(game, 0.95, tolerance=ACCURACY).values

    def theirs():
        return quantecon_values(DiscreteDP(rewards, chances, 0.95))

    game, peer, work = build(), harness.seconds(theirs), f"dense MDP, {states} states, {actions} actions"
    assert np.abs(ours(game) - theirs()).max() < 2 * ACCURACY
    harness.compare(work, harness.seconds(lambda: ours(game)), "QuantEcon", peer, target=2)
    harness.compare(
        f"{work}, built and solved", harness.seconds(lambda: ours(build())), "QuantEcon", peer, target=2
    )


def minimax_by_linprog(table):
    rows, columns = table.shape
    constraints = np.column_stack([-table.T, np.ones(columns)])
    bounds = [(0, None)] * rows + [(None, None)]
    return -linprog([0] * rows + [-1], constraints, np.zeros(columns), [[1] * rows + [0]], [1], bounds).fun


def correlated_by_linprog(q):
    size = q.shape[1]
    gains = np.zeros((2, size, size, size, size))
    for told in range(size):
        gains[0, told, :, told, :] = q[0] - q[0, told]
        gains[1, told, :, :, told] = q[1].T - q[1, :, told]
    constraints = gains[:, ~np.eye(size, dtype=bool)].reshape(-1, size * size)
    best = linprog(
        -q.sum(axis=0).ravel(), constraints, np.zeros(len(constraints)), np.ones((1, size * size)), [1]
    )
    return q.reshape(2, -1) @ best.x


def learning_with_linear_programs(steps=10**6, timed=500):
    """One learner against random play. The loop is timed on a slice, from the Q-values that arena learned."""
    game = arena.get_game("greenwald-hall-soccer")
    play = arena.Match("random", "random", game=game, turns=timed + 1, restart=True, seed=1).play()
    backups = {
        "minimax-q": lambda q: minimax_by_linprog(q[0]) * np.array([1, -1]),
        "ce-q": correlated_by_linprog,
    }
    for (method, backup), target in zip(backups.items(), (300, 100), strict=True):

        def train(steps, method=method):
            return learners.train(
                f"{method}(exploration=1)", game, "random", seat=0, steps=steps, seed=1
            ).learner

        train(10)
        started = harness.cpu_time()
        learner = train(steps)
        ours = harness.cpu_time() - started
        q = np.stack([learner.q_values(), -learner.q_values()], axis=1)
        assert abs(backup(q[0])[0] - learner.values()[0]) < 1e-4
        started = harness.cpu_time()
        for state, (a, b), rewards, arrival in zip(
            play.states, play.actions, play.payoffs, play.states[1:], strict=False
        ):
            q[state, :, a, b] += 0.01 * (
                rewards + 0.9 * backup(q[arrival]) * (not rewards.any()) - q[state, :, a, b]
            )
        loop = (harness.cpu_time() - started) * steps / timed
        harness.compare(
            f"a million steps of {method} on soccer", ours, "linprog each step", loop, target=target
        )


def solving_soccer():
    game = arena.get_game("soccer")
    ours, solved = (
        harness.seconds(lambda: solvers.solve_zero_sum(game, 0.9)),
        solvers.solve_zero_sum(game, 0.9),
    )
    started = harness.cpu_time()
    values = [minimax_by_linprog(table) for table in solved.q_values]
    loop = (harness.cpu_time() - started) * solved.iterations
    assert np.allclose(values, solved.values, atol=1e-6)
    harness.compare(
        f"Littman's soccer solved, {solved.iterations} sweeps", ours, "linprog each state", loop, target=100
    )


def q_learning(timed=20_000, steps=10**6):
    """Two learners in the repeated dilemma's stage game, with the same rates."""
    import pyspiel
    from open_spiel.python import rl_environment
    from open_spiel.python.algorithms import tabular_qlearner

    environment = rl_environment.Environment(pyspiel.load_game("matrix_pd"))
    agents = [tabular_qlearner.QLearner(seat, 2, step_size=0.1) for seat in (0, 1)]
    started = harness.cpu_time()
    for _ in range(timed):
        step = environment.reset()
        step = environment.step([agent.step(step).action for agent in agents])
        for agent in agents:
            agent.step(step)
    theirs = (harness.cpu_time() - started) * steps / timed
    game = arena.StochasticGame(
        np.tile([0, 1], (2, 2, 2, 1)),
        np.repeat(arena.Game.symmetric([[5, 0], [10, 1]]).payoffs[:, None], 2, axis=1),
        terminal=[1],
    )
    learner = learners.Learner(rate=0.1, exploration=0.2, depth=0, discount=1)
    ours = harness.seconds(lambda: learners.train(learner, game, steps=steps, seed=1))
    assert (
        learners.train(learner, game, seed=1).learner.policy()[0, 1]
        == agents[0].step(environment.reset(), is_evaluation=True).action
        == 1
    )
    harness.compare("a million steps of two Q-learners", ours, "OpenSpiel", theirs, target=100)


def memory():
    script = (
        "import arena, resource; arena.solvers.solve_mdp('slippery-grid(1000)', 0.99); "
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    started = harness.cpu_time()
    gigabytes = int(subprocess.check_output([sys.executable, "-c", script])) / 2**20
    took = harness.duration(harness.cpu_time() - started)
    harness.row(
        "a million-state grid, built and solved", took, "", f"{gigabytes:.2f} GB", "2 GB", gigabytes <= 2
    )


if __name__ == "__main__":
    harness.run(
        memory,
        planning,
        building_and_planning,
        dense_planning,
        learning_with_linear_programs,
        solving_soccer,
        q_learning,
    )
