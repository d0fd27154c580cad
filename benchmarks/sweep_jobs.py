"""The jobs of `sweep.py`: each feature on a small and a large input, whose files are written to the working folder."""

import shlex
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

import arena
from arena.engine.registry import STRATEGIES
from arena.strategies.declaring import BORROWED

rng = np.random.default_rng()

OWN_STRATEGY = """
import arena

@arena.strategy
def wary(view):
    return arena.D if 3 * view.their_defections > view.turn else arena.C
"""
OWN_PLAYER = """
class Wary(axl.Player):
    name = "Wary"
    def strategy(self, opponent):
        return axl.Action.D if 3 * opponent.defections > len(self.history) else axl.Action.C
"""


class Job(NamedTuple):
    """`python` and `peer_python` are some lines of set-up, and then the call."""

    name: str
    command: str
    python: str
    peer: str | None = None
    peer_python: str = ""


def jobs():
    for feature in (tournaments, matches, matrices, repeated_games, planning, learning, evolution, studies):
        yield from feature()


def drawn_field(count):
    """Strategies that arena and Axelrod both have: their names, and Axelrod's list of them."""
    import axelrod

    entries = {kind.__name__: STRATEGIES.find(kind.__name__) for kind in axelrod.short_run_time_strategies}
    shared = [name for name, entry in entries.items() if entry and entry.family != BORROWED]
    names = rng.choice(shared, count, replace=False).tolist()
    return names, f"[{', '.join(f'axl.{name}()' for name in names)}]"


def tournaments():
    Path("own.py").write_text(OWN_STRATEGY)
    settings, options = "turns=150, repetitions=10, noise=0.03", "--turns 150 --repetitions 10 --noise 0.03"
    for count in (5, 30):
        names, players = drawn_field(count)
        yield Job(
            f"tournament of {count} strategies",
            f"tournament {shlex.join(names)} {options}",
            f"arena.Tournament({names}, {settings}).play().ranking",
            "Axelrod",
            f"import axelrod as axl\naxl.Tournament({players}, {settings}).play(progress_bar=False)",
        )
    for count in (5, 100):
        names, players = drawn_field(count)
        edges = [(0, index + 1) for index in range(count)]
        yield Job(
            f"own function against {count}",
            f"tournament own.py {shlex.join(f'--against={name}' for name in names)} {options}",
            f"arena.Tournament(['own.py'], against={names}, {settings}).play().ranking",
            "Axelrod",
            f"import axelrod as axl{OWN_PLAYER}"
            f"axl.Tournament([Wary(), *{players}], edges={edges}, {settings}).play(progress_bar=False)",
        )
    for roster in ("classic", "machines"):
        yield Job(
            f"exact tournament, roster {roster}",
            f"tournament {roster} --exact --noise 0.03",
            f"arena.Tournament(['{roster}'], exact=True, noise=0.03).play().ranking",
        )
    yield Job("vet a function", "vet own.py", "arena.strategies.vet('own.py')")


def matches():
    for turns in (30, 100_000):
        yield Job(
            f"match of {turns:,} turns",
            f"match gtft pavlov --turns {turns} --noise 0.02",
            f"arena.Match('gtft', 'pavlov', turns={turns}, noise=0.02).play()",
            "Axelrod",
            f"import axelrod as axl\naxl.Match((axl.GTFT(), axl.WinStayLoseShift()), {turns}, noise=0.02).play()",
        )


def saved_game(name, size):
    """Writes a file for each player, and gives the command's words and both sides' set-up."""
    for seat in "ab":
        np.savetxt(f"{name}-{seat}.csv", rng.integers(10**6, size=(size, size)), fmt="%d", delimiter=",")
    files = f"{name}-a.csv", f"{name}-b.csv"
    peer = f"import numpy as np\nA, B = (np.loadtxt(file, delimiter=',') for file in {files})\n"
    return " ".join(files), f"game = arena.read_game{files}\n", peer


def matrices():
    quantecon = "import quantecon.game_theory as gt\ngame = gt.NormalFormGame(np.dstack([A, B]))\n"
    for size, name, call in [
        (3, "Nashpy", "import nashpy\nlist(nashpy.Game(A, B).support_enumeration())"),
        (3, "QuantEcon", f"{quantecon}gt.vertex_enumeration(game)"),
        (15, "QuantEcon", f"{quantecon}gt.vertex_enumeration(game)"),
    ]:
        files, ours, peer = saved_game("game", size)
        solve = f"{ours}arena.solvers.nash(game)"
        yield Job(f"all equilibria, {size}x{size}", f"solve {files}", solve, name, peer + call)
    for size in (4, 250):
        _, _, peer = saved_game("zero", size)
        yield Job(
            f"zero-sum game, {size}x{size}",
            "solve zero-a.csv --kind zero-sum",
            "game = arena.read_game('zero-a.csv', kind='zero-sum')\narena.solvers.minimax(game)",
            "QuantEcon",
            f"{peer}from quantecon.optimize import minmax\nminmax(A)",
        )
    for cards in (3, 30):
        game = f"kuhn-poker({cards})"
        yield Job(f"poker tree, {cards} cards", f"solve '{game}'", f"arena.solvers.sequence_form('{game}')")
    for size in (3, 25):
        files, ours, peer = saved_game("stage", size)
        yield Job(
            f"hull with an equilibrium set, {size}x{size}",
            f"hull {files} --discount 0.85",
            f"{ours}arena.solvers.equilibrium_payoffs(game, discount=0.85)",
            "QuantEcon",
            f"{peer}{quantecon}gt.RepeatedGame(game, 0.85).equilibrium_payoffs()",
        )


def repeated_games():
    for states in (2, 60):
        play = np.eye(2)[rng.integers(2, size=states)]
        machine = arena.strategies.Machine(play, rng.integers(states, size=(states, 2, 2)))
        arena.write_machine(machine, "drawn.machine")
        yield Job(
            f"check two machines of {states} states",
            "check drawn.machine --discount 0.93",
            "one = arena.read_machine('drawn.machine')\narena.solvers.check('pd', one, one, discount=0.93)",
        )


def planning():
    for side in (5, 250):
        cells = rng.choice(list(".#H"), p=[0.9, 0.09, 0.01], size=(side, side))
        cells[0, 0], cells[-1, -1] = "S", "G"
        Path("maze.map").write_text("\n".join(map("".join, cells)))
        maze = arena.read_game("maze.map")
        moves, rows = maze.transitions, maze.state_count * maze.joint_count
        matrix = sparse.csr_matrix((moves.chances, moves.targets, moves.offsets), (rows, maze.state_count))
        sparse.save_npz("maze.npz", matrix, compressed=False)
        np.save("rewards.npy", maze.rewards[0])
        yield Job(
            f"MDP of a {side}x{side} maze",
            "solve maze.map --discount 0.98",
            "game = arena.read_game('maze.map')\narena.solvers.solve_mdp(game, 0.98)",
            "QuantEcon",
            "import numpy as np, quantecon, scipy.sparse\nR = np.load('rewards.npy')\n"
            "P, pairs = scipy.sparse.load_npz('maze.npz'), np.indices(R.shape).reshape(2, -1)\n"
            "mdp = quantecon.markov.DiscreteDP(R.ravel(), P, 0.98, *pairs)\n"
            "mdp.solve('modified_policy_iteration', epsilon=1e-8, max_iter=10**5)",
        )
    for game in ("greenwald-hall-soccer", "soccer"):
        yield Job(
            f"solve {game}", f"solve {game} --discount 0.8", f"arena.solvers.solve_zero_sum('{game}', 0.8)"
        )


def learning():
    for steps in (1000, 50_000):
        yield Job(
            f"Q-learning, {steps:,} steps",
            f"train q-learning --steps {steps}",
            f"arena.learners.train('q-learning', steps={steps})",
            "OpenSpiel",
            "from open_spiel.python import rl_environment\n"
            "from open_spiel.python.algorithms.tabular_qlearner import QLearner\n"
            "game, agents = rl_environment.Environment('matrix_pd'), [QLearner(0, 2), QLearner(1, 2)]\n"
            "def play(step):\n"
            "    step = game.step([agent.step(step).action for agent in agents])\n"
            "    return [agent.step(step) for agent in agents]\n"
            f"for _ in range({steps}): play(game.reset())",
        )
    yield Job(
        "minimax-Q on soccer, 500,000 steps",
        "train minimax-q --game soccer --steps 500000",
        "arena.learners.train('minimax-q', 'soccer', steps=500_000)",
    )
    for turns in (100, 5000):
        yield Job(
            f"decision-tree agent, {turns:,} turns",
            f"match decision-tree gtft --turns {turns}",
            f"arena.Match('decision-tree', 'gtft', turns={turns}).play()",
        )
    for generations in (5, 150):
        yield Job(
            f"breed a machine, {generations} generations",
            f"train genetic --generations {generations}",
            f"arena.learners.breed(generations={generations})",
        )
    for subjects in (10, 1000):
        pairs = [rng.choice(["tft", "grim", "always-defect"], 2) for _ in range(subjects)]
        moves = np.concatenate(
            [arena.Match(*map(str, pair), turns=60, noise=0.05).play().actions for pair in pairs]
        )
        table = pd.DataFrame(np.array(["C", "D"])[moves], columns=["move", "other_move"])
        table["subject"], table["round"] = np.divmod(table.index, 60)
        table.to_csv("plays.csv", index=False)
        yield Job(
            f"identify {subjects:,} subjects", "identify plays.csv", "arena.learners.identify('plays.csv')"
        )


def evolution():
    for count, steps in [(3, 10_000), (20, 3_000_000)]:
        np.savetxt("payoffs.csv", rng.integers(10, size=(count, count)), fmt="%d", delimiter=",")
        command = "evolve --game payoffs.csv --kind symmetric --one-shot"
        table = "import numpy as np\nA = np.loadtxt('payoffs.csv', delimiter=',')\n"
        yield Job(
            f"imitation, {count} strategies, {steps:,} steps",
            f"{command} --size 60 --steps {steps} --mutation 0.02 --repetitions 1",
            f"{table}arena.tournaments.Population(A, size=60).simulate({steps}, mutation=0.02, repetitions=1)",
            "EGTtools",
            f"{table}import egttools as egt\ngame = egt.games.Matrix2PlayerGameHolder({count}, A)\n"
            f"start = np.full({count}, 60 // {count})\n"
            f"egt.numerical.PairwiseComparisonNumerical(60, game, 10**6).run_with_mutation({steps}, 1.0, 0.02, start)",
        )
        yield Job(
            f"replicator path, {count} strategies",
            f"{command} --method replicator",
            f"{table}arena.tournaments.Population(A).replicator(100)",
            "Nashpy",
            f"{table}import nashpy\nnashpy.Game(A).replicator_dynamics(timepoints=np.linspace(0, 100, 1001))",
        )
    for side in (10, 300):
        yield Job(
            f"lattice of {side}x{side}, 100 generations",
            f"evolve tft alld allc --lattice {side} --rule best-neighbour --steps 100 --repetitions 1",
            f"from arena.tournaments import Lattice, Population\nPopulation(['tft', 'alld', 'allc'], "
            f"graph=Lattice({side}), rule='best-neighbour').simulate(100, repetitions=1)",
        )


def studies():
    for roster in ("classic", "all"):
        arena.Tournament([roster], noise=0.01, repetitions=5, out=roster).play()
        yield Job(f"report, roster {roster}", f"report {roster}", f"arena.report('{roster}')")
    yield Job("hull as a figure", "hull --plot hull.png", FIGURE)
    for name in ("lecture-dilemma", "axelrod-1980"):
        yield Job(f"reproduce {name}", f"reproduce {name}", f"arena.reproduce('{name}')")


FIGURE = "arena.plot(arena.solvers.folk_region('pd')).figure.savefig('hull.png')"
