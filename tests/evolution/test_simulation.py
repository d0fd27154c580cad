import os
import time
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from support import plain_evolution as plain

import arena
from arena.tournaments.evolution import Lattice, Population

RULES = ["fermi", "moran", "death-birth", "wright-fisher"]
THREE = np.array([[3, 0, 2], [5, 1, 0.5], [1, 2, 2.5]])


def within(found, expected, low, high):
    """Twice a 95% interval, which a right answer leaves about once in 10,000 times."""
    return np.all(np.abs(found - expected) <= high - low)


def uneven_graph():
    graph = nx.DiGraph()
    edges = [
        (0, 1, 3),
        (1, 0, 1),
        (1, 2, 1),
        (2, 3, 2),
        (3, 0, 1),
        (3, 1, 4),
        (0, 4, 1),
        (4, 2, 0.5),
        (4, 4, 1),
    ]
    graph.add_weighted_edges_from((f"n{u}", f"n{v}", weight) for u, v, weight in edges)
    return graph


@pytest.mark.parametrize(
    ("rule", "fitness"), [*((rule, "exponential") for rule in RULES), ("moran", "linear")]
)
def test_long_run_shares_agree_with_the_plain_chain(rule, fitness):
    population = Population(THREE, size=4, rule=rule, selection=0.8, fitness=fitness)
    average = population.simulate(20_000, mutation=0.1, seed=1, repetitions=20, samples=500).average
    expected = plain.long_run_shares(THREE, 4, rule, 0.8, fitness, 0.1)
    assert within(average["share"], expected, average["low"], average["high"])
    assert (average["high"] - average["low"]).max() < 0.03


@pytest.mark.parametrize("rule", ["fermi", "wright-fisher"])
def test_groups_of_three_agree_with_the_plain_chain(rule):
    table = np.array([[[1, 4], [4, 0]], [[3, 0.5], [0.5, 2]]])
    population = Population(arena.Game(*(table.swapaxes(0, seat) for seat in range(3))), size=5, rule=rule)
    average = population.simulate(20_000, mutation=0.1, seed=1, repetitions=20, samples=500).average
    expected = plain.long_run_shares(table, 5, rule, 1, "exponential", 0.1)
    assert within(average["share"], expected, average["low"], average["high"])


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "where",
    [{"size": 12}, {"graph": uneven_graph()}, {"graph": nx.star_graph(4), "total": True, "self_play": True}],
    ids=["mixed", "directed", "star"],
)
def test_simulated_fixation_agrees_with_the_exact(rule, where):
    population = Population([[3, -1], [2.5, 0]], rule=rule, selection=0.4, **where)
    exact, found = (
        population.fixation_times(1, 0),
        population.simulate_fixation(1, 0, repetitions=4000, seed=1),
    )
    assert within(found.probability, exact.probability, found.low, found.high)
    assert abs(found.time - exact.time) < 2 * found.time_margin


def test_birth_death_on_a_graph_when_fitnesses_are_too_far_apart_for_floats():
    table = [[3, -1, 0], [2.5, 0, 0], [5000, 0, 0]]
    population = Population(table, rule="moran", graph=nx.wheel_graph(10))
    found = population.simulate_fixation(1, 0, repetitions=4000, seed=1)
    assert within(found.probability, population.fixation(1, 0), found.low, found.high)


@pytest.mark.parametrize(
    ("selection", "fitness"),
    [
        (0, "exponential"),
        (1, "exponential"),
        (6, "exponential"),
        (20, "exponential"),
        (200, "exponential"),
        (1, "linear"),
    ],
)
def test_parents_on_a_graph_are_drawn_by_fitness(selection, fitness):
    """Every node has a strategy of its own and can replace only the last, which so shows who was drawn."""
    earned = np.r_[0, 0, 5, 5 - np.random.default_rng(1).random(10) * 5 / max(selection, 1)]
    graph = nx.DiGraph()
    graph.add_nodes_from(range(13))
    graph.add_edges_from((parent, 12) for parent in range(12))
    table = np.tile(earned[:, None], 13)
    process = Population(table, graph=graph, rule="moran", selection=selection, fitness=fitness)._process(
        False
    )
    found = np.zeros(13)
    for key in range(8000):
        state = process.place(np.arange(13))
        process.advance(state, key, 0, 1, 0.0)
        found[state["strategies"][12]] += 1
    fit = earned if fitness == "linear" else np.exp(selection * (earned - 5))
    expected = fit / fit.sum() * 8000
    assert (np.abs(found - expected) <= 4.5 * np.sqrt(expected) + (expected > 0)).all()


@pytest.mark.parametrize(("selection", "fitness"), [(2, "exponential"), (1, "linear")])
def test_every_node_stays_in_the_band_of_its_fitness(selection, fitness):
    population = Population(THREE, graph=Lattice(15), rule="moran", selection=selection, fitness=fitness)
    process = population._process(False)
    kept = process.begin(np.array([75, 75, 75]), 1)
    process.advance(kept, 1, 0, 5000, 0.3)
    anew = dict(kept)
    process.weigh(anew)
    assert np.array_equal(kept["members"][kept["places"]], np.arange(225))
    assert np.array_equal(*(state["starts"].searchsorted(state["places"], "right") for state in (kept, anew)))
    assert np.array_equal(kept["sums"], anew["sums"])


def test_nodes_without_any_linear_fitness_count_as_equal():
    population = Population([[0, 0, 0], [0, 0, 0], [1, 1, 1]], graph=nx.cycle_graph(5), fitness="linear")
    found = population.simulate_fixation(1, 0, repetitions=2000, seed=1)
    assert within(found.probability, 1 / 5, found.low, found.high)


@pytest.mark.parametrize("rule", ["fermi", "moran"])
def test_thinning_changes_no_step_on_a_large_graph(rule):
    population = Population(THREE, graph=Lattice(200, neighbours=4), rule=rule)
    often, once = (population.simulate(50_000, mutation=0.01, seed=1, samples=n) for n in (997, 1))
    assert np.array_equal(often.snapshots[-1], once.snapshots[-1])
    assert np.bincount(once.snapshots[-1].ravel()) / 200**2 == pytest.approx(once.final.to_numpy())


def test_a_huge_wright_fisher_generation_is_binomial():
    size = 10**8
    run = Population([[1, 1], [0, 0]], size=size, rule="wright-fisher").simulate(1, seed=1, repetitions=2000)
    chance = 1 / (1 + np.exp(-1))
    scores = (run.runs[:, 1, 0] - chance) / np.sqrt(chance * (1 - chance) / size)
    assert abs(scores.mean()) < 0.09
    assert scores.std() == pytest.approx(1, abs=0.065)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "where", [{"size": 30}, {"graph": nx.barabasi_albert_graph(30, 2, seed=1)}], ids=["mixed", "graph"]
)
def test_a_constant_changes_nothing(rule, where):
    usual, shifted = (Population(THREE + constant, rule=rule, **where) for constant in (0, -1e6))
    assert usual.simulate(300, mutation=0.05, seed=1).shares.equals(
        shifted.simulate(300, mutation=0.05, seed=1).shares
    )
    if "size" in where:
        assert usual.invasions().fixation.equals(shifted.invasions().fixation)
        assert usual.ecological(20).shares.equals(shifted.ecological(20).shares)
        assert usual.replicator(5, mutation=0.1).shares.equals(shifted.replicator(5, mutation=0.1).shares)


def test_only_the_seed_decides_a_run():
    def run(workers, **options):
        return Population(THREE, workers=workers).simulate(50_000, mutation=0.01, **options)

    first = run(1, seed=1, repetitions=5)
    assert np.array_equal(first.runs, run(2, seed=1, repetitions=5).runs)
    assert np.array_equal(first.runs[:1, ::100], run(1, seed=1, samples=10).runs)
    assert not np.array_equal(first.runs[:1], run(1, seed=2).runs)
    drawn = run(1)
    assert drawn.shares.equals(run(1, seed=drawn.seed).shares)
    assert drawn.average["low"].isna().all()


def test_memory_does_not_grow_with_steps():
    population, peaks = Population(THREE), []
    for steps in (10**3, 10**4, 3 * 10**6):
        tracemalloc.start()
        assert len(population.simulate(steps, mutation=0.01, seed=1).shares) == 1001
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_a_strategy_is_not_rounded_out_of_the_start():
    with pytest.raises(arena.ArenaError, match="less than one of 100 individuals"):
        Population(THREE).simulate(10, start=[0.5, 0.499, 0.001])
    with pytest.raises(arena.ArenaError, match="less than one of 2 individuals"):
        Population(THREE, size=2).simulate(10)
    assert Population(THREE, size=2).simulate(1000, mutation=0.5, seed=1).shares.any().all()


def test_a_settled_population_stops_at_once():
    assert Population([[3, 0], [5, 1]]).simulate(10**15, seed=1).final.tolist() == [0, 1]


def test_one_defector_makes_the_kaleidoscope_of_nowak_and_may():
    layout = np.zeros((99, 99), int)
    layout[49, 49] = 1
    population = Population(
        [[1, 0], [1.85, 0]], graph=Lattice(99, wrap=False), rule="best-neighbour", self_play=True, total=True
    )
    frames = population.simulate(30, layout=layout).snapshots
    assert frames.sum(axis=(1, 2))[[1, 2, 3, 4, 5, 30]].tolist() == [9, 25, 41, 81, 81, 2437]
    assert np.array_equal(frames[30], np.rot90(frames[30]))


@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("shape", [(4, 5), (2, 3), (1, 4)])
def test_lattices_are_those_of_networkx(shape, wrap):
    lines = [nx.cycle_graph(n) if wrap and n > 2 else nx.path_graph(n) for n in shape]
    for neighbours, product in ((4, nx.cartesian_product), (8, nx.strong_product)):
        graph = product(*lines)
        found = Lattice(*shape, neighbours=neighbours, wrap=wrap).adjacency().toarray()
        assert np.array_equal(found, nx.to_numpy_array(graph, sorted(graph)))


def test_a_layout_by_node_and_a_node_that_nobody_can_replace():
    graph = nx.DiGraph([("a", "b"), ("b", "c")])
    graph.add_node("alone")
    layout = {"a": "Cooperate", "b": "Defect", "c": "Defect", "alone": "Defect"}
    for rule in RULES:
        population = Population(arena.get_game("pd"), graph=graph, rule=rule, selection=0.1)
        assert population.simulate(2000, layout=layout, seed=1).snapshots[-1].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("rule", ["fermi", "moran", "wright-fisher"])
def test_sampled_payoffs_let_luck_decide(rule):
    """In one turn, random ties with always-defect half the time, and otherwise loses by 5."""
    population = Population(["random", "always-defect"], turns=1, size=2, rule=rule, selection=20)
    assert population.fixation("random", "always-defect") < 1e-20
    found = population.simulate_fixation("random", "always-defect", sampled=True, repetitions=700, seed=1)
    assert within(found.probability, 1 / 6 if rule == "wright-fisher" else 1 / 4, found.low, found.high)


@pytest.mark.parametrize("rule", RULES)
def test_sampled_payoffs_are_the_means_when_nothing_is_left_to_chance(rule):
    population = Population(["tft", "always-defect", "alternator"], turns=6, graph=Lattice(4), rule=rule)
    mean, sampled = (population.simulate(100, mutation=0.1, seed=1, sampled=kind) for kind in (False, True))
    assert np.array_equal(mean.runs, sampled.runs)


def test_a_stored_tournament_cannot_be_sampled(tmp_path):
    arena.Tournament(["tft", "random"], turns=3, out=tmp_path / "run").play()
    with pytest.raises(arena.ArenaError, match="give the players themselves"):
        Population(arena.load(tmp_path / "run")).simulate(5, sampled=True)


class Fickle:
    """It behaves until `sign` exists, so that the mean payoffs can be measured first."""

    def __init__(self, sign, deed):
        self.sign, self.deed = sign, deed

    def act(self, view):
        if self.sign.exists():
            os._exit(3) if self.deed == "killed" else time.sleep(60)
        return int(view.random() < 0.5)


@pytest.mark.parametrize("deed", ["hung", "killed"])
def test_sampled_payoffs_guard_a_users_code(deed, tmp_path):
    sign = tmp_path / "sign"
    options = {"turns": 3, "matches": 5, "size": 6, "rule": "moran"}
    guarded, plain = (Population([Fickle(sign, deed), "tft"], timeout=t, **options) for t in (1, None))
    first, second = (each.simulate(30, mutation=0.2, seed=1, sampled=True) for each in (guarded, plain))
    assert np.array_equal(first.runs, second.runs)
    sign.touch()
    with pytest.raises(arena.ArenaError, match=f"(?i)fickle.* {deed}"):
        guarded.simulate(30, seed=1, sampled=True)
    if deed == "killed":
        with pytest.raises(arena.ArenaError, match=deed):
            guarded.simulate_fixation(0, 1, seed=1, sampled=True)


@pytest.mark.parametrize("game", ["pd", "3,1 0,4; 5,0 1,2"])
def test_fresh_matches_are_independent_and_unbiased(game):
    from arena.tournaments.evolution.fresh import Matches

    result = Population(["tft", "random"], game, continuation=0.7, noise=0.1)._table.tournament
    luck = Matches(result, None).luck(np.tile([0, 1], (20_000, 1)), 5)
    assert (np.abs(luck.mean(axis=0)) < 4 * luck.std(axis=0) / len(luck) ** 0.5).all()
    assert abs(np.corrcoef(luck[1:, 0], luck[:-1, 0])[0, 1]) < 0.03
