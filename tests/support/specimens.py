"""A result of every kind, from ordinary names or from awkward ones, for tests of printing and of figures."""

from functools import cache
from pathlib import Path

import numpy as np

import arena
from arena import learners, solvers, strategies, tournaments

# Matplotlib cannot draw this as mathematics, and a browser would make it bold.
MARK = r"$\nope$<b>"


@cache
def specimens(awkward):
    """{name: a function that gives the result, or the result and the options of its figure}."""

    def named(*labels):
        return [f"{label} {MARK} at some length" if awkward else label for label in labels]

    def relabelled(name):
        plain = arena.get_game(name)
        labels = {"players": named(*plain.players), "actions": [named(*own) for own in plain.actions]}
        return arena.Game(*plain.exact, name=named(name)[0], **labels)

    def chain():
        moves = np.array([[[1, 0], [0.2, 0.8]], [[0.9, 0.1], [0, 1]]])
        labels = {"states": named("low", "high"), "actions": named("rest", "work")}
        return arena.StochasticGame(moves, [[[1, 0], [3, 2]]], name=named("chain")[0], **labels)

    def tree():
        entrant, incumbent, out, enter, fight, share = named(
            "Entrant", "Incumbent", "Out", "In", "Fight", "Share"
        )
        reply = arena.Decision(incumbent, {fight: (-1, -1), share: (1, 1)})
        root = arena.Decision(entrant, {out: (0, 2), enter: reply})
        return arena.GameTree(root, players=[entrant, incumbent], name=named("entry")[0])

    def network():
        rain, wet = named("rain", "wet")
        return learners.BayesNet().add(rain, 0.2).add(wet, [0.1, 0.9], parents=[rain])

    dilemma, chicken, rps = map(relabelled, ["prisoners-dilemma", "chicken", "rock-paper-scissors"])
    names = ["tft", "always-defect", "always-cooperate", "grim", "pavlov"]
    few = [strategies.get(name).renamed(label) for name, label in zip(names, named(*names), strict=True)]
    chances = np.random.default_rng(1).random((25 * awkward, 4))
    many = few + [strategies.memory_one(*row, name=named(f"m{at}")[0]) for at, row in enumerate(chances)]
    tft, defector = few[:2]
    settings = {"turns": 20, "repetitions": 5, "seed": 1, "workers": 1}
    played = cache(lambda: arena.Tournament(many, dilemma, noise=0.05, **settings).play())
    crowd = cache(lambda: tournaments.Population(many, game=dilemma, turns=20, size=20))
    trio = cache(lambda: tournaments.Population(few[:3], game=dilemma, turns=20, size=20))
    prints = cache(lambda: learners.fingerprint(many))
    return {
        "game": lambda: rps,
        "curves": lambda: solvers.nash(chicken),
        "marked table": lambda: solvers.nash(rps),
        "minimax": lambda: solvers.minimax(chicken),
        "dominance": lambda: solvers.dominance(dilemma),
        "stackelberg": lambda: solvers.stackelberg(chicken),
        "correlated": lambda: solvers.correlated(chicken),
        "polygon": lambda: solvers.correlated_polygon(chicken),
        "adaptive": lambda: solvers.fictitious_play(rps),
        "logit": lambda: solvers.quantal_response(chicken, rationality=3),
        "levels": lambda: solvers.level_k(chicken),
        "tree": tree,
        "induction": lambda: solvers.backward_induction(tree()),
        "hull": lambda: solvers.folk_region(dilemma),
        "perfect": lambda: solvers.equilibrium_payoffs(dilemma, 0.6),
        "exact payoffs": lambda: solvers.exact_payoffs(dilemma, tft, defector, noise=0.05),
        "folk machines": lambda: solvers.folk_machines(dilemma, (3, 3)),
        "reply": lambda: solvers.best_response(dilemma, tft, discount=0.9),
        "verdict": lambda: solvers.check(dilemma, few[3], tft, discount=0.9),
        "machine": lambda: (few[4], {"game": dilemma}),
        "match": lambda: arena.Match(tft, few[4], game=dilemma, turns=30, noise=0.1, seed=1).play(),
        "ranking": played,
        "matrix": lambda: (played(), {"kind": "matrix"}),
        "sweep": lambda: tournaments.Sweep(
            many, game=dilemma, over={"noise": [0, 0.1, 0.2]}, **settings
        ).play(),
        "invasions": lambda: crowd().invasions(),
        "alpha rank": lambda: crowd().alpha_rank(),
        "nash average": lambda: crowd().nash_average(),
        "replicator": lambda: crowd().replicator(),
        "simulation": lambda: crowd().simulate(2000, mutation=0.01, seed=1),
        "lattice": lambda: (
            tournaments.Population(few, game=dilemma, turns=20, graph=tournaments.Lattice(8)).simulate(
                4, seed=1
            ),
            {"kind": "lattice"},
        ),
        "rest points": lambda: trio().rest_points(),
        "mdp": lambda: solvers.solve_mdp(chain(), discount=0.9),
        "grid": lambda: solvers.solve_mdp("grid-world", discount=0.9),
        "horizon": lambda: solvers.solve_finite_horizon(chain(), 5),
        "rewards": lambda: solvers.infer_rewards(chain(), [0, 1, 1, 0], [1, 1, 0, 1], 0.9),
        "zero sum": lambda: solvers.solve_zero_sum(rps, discount=0.9),
        "values": lambda: solvers.friend_values(chicken, discount=0.9),
        "pomdp": lambda: solvers.solve_pomdp("tiger", discount=0.75),
        "training": lambda: learners.train("q-learning", dilemma, tft, steps=5000, seed=1),
        "learner": lambda: specimen("training", awkward)[0].learner,
        "learning curves": lambda: learners.learning_curves(
            ["q-learning", "sarsa"],
            dilemma,
            tft,
            steps=5000,
            repetitions=2,
            seed=1,
        ),
        "replay": lambda: arena.Match(
            "random", "random", game="greenwald-hall-soccer", turns=6, seed=1
        ).play(),
        "open-ended": lambda: tournaments.evolve_memory_one(dilemma, 2000, seed=1, workers=1),
        "identification": lambda: learners.identify(Path(__file__).parents[2] / "examples" / "plays.csv"),
        "search": lambda: learners.maximise(lambda bits: bits.sum(axis=1), learners.Space.bits(8), seed=1),
        "network": network,
        "posterior": lambda: learners.infer_strategy("CCDCC", "CDCCC", many),
        "probing": lambda: learners.turns_to_know(few),
        "fingerprints": prints,
        "clusters": lambda: learners.cluster(prints(), "single-linkage"),
        "projection": lambda: learners.project(prints()),
        "reproduction": lambda: arena.reproduce("lecture-dilemma"),
    }


def specimen(name, awkward):
    made = specimens(awkward)[name]()
    return made if isinstance(made, tuple) else (made, {})
