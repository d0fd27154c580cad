import math
from decimal import Decimal, localcontext

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support import plain_evolution as plain

import arena
from arena.tournaments.evolution import Lattice, Population, chains

RULES = ["fermi", "moran", "death-birth", "wright-fisher"]
SMALL = st.integers(-8, 8).map(lambda n: n / 4)


def textbook(table, size):
    return Population(table, size=size, rule="moran", fitness="linear")


@pytest.mark.parametrize(
    ("table", "size", "expected"),
    [  # Nowak 2006, equation 6.4, worked out separately; the mutant is first.
        ([[2, 2], [1, 1]], 10, 0.500489),
        ([[1.1, 1.1], [1, 1]], 100, 0.090916),
        ([[1, 5], [0, 3]], 10, 0.490961),
        ([[30, 9], [14, 10]], 10, 0.169524),
        ([[30, 9], [14, 10]], 100, 0.041845),
        ([[10, 14], [9, 30]], 10, 0.007277),
    ],
)
def test_moran_process_of_the_textbook(table, size, expected):
    assert textbook(table, size).fixation(0, 1) == pytest.approx(expected, abs=1e-6)


def test_players_carry_over_to_the_textbook_case():
    population = Population(["tft", "always-defect"], turns=10, size=10, fitness="linear")
    assert population.fixation("TFT", "alld") == pytest.approx(0.169524, abs=1e-6)


def test_a_mutant_without_fitness_never_takes_over():
    population = textbook([[3, 0], [5, 1]], 10)
    assert population.fixation(0, 1) == 0
    assert population.invasions().stationary.tolist() == [0, 1]


@pytest.mark.parametrize("rule", RULES)
@given(table=arrays(float, (2, 2), elements=SMALL), size=st.integers(2, 5))
def test_chances_and_times_agree_with_the_plain_chain(rule, table, size):
    population = Population(table, size=size, rule=rule, selection=0.7)
    found, expected = population.fixation_times(1, 0), plain.fate(table, size, rule, 0.7)
    assert (found.probability, found.time, found.absorption_time) == pytest.approx(expected, rel=1e-9)
    assert population.fixation(1, 0) == pytest.approx(expected[0], rel=1e-9)
    both = population.invasions().fixation.to_numpy()
    assert (both[1, 0], both[0, 1]) == pytest.approx((expected[0], population.fixation(0, 1)), rel=1e-9)


@pytest.mark.parametrize("rule", RULES[1:])
def test_linear_fitness_agrees_with_the_plain_chain(rule):
    found = Population([[3, -1], [5, 1]], size=5, rule=rule, selection=0.4, fitness="linear").fixation_times(
        1, 0
    )
    expected = plain.fate([[3, -1], [5, 1]], 5, rule, 0.4, "linear")
    assert (found.probability, found.time, found.absorption_time) == pytest.approx(expected)


@pytest.mark.parametrize("rule", RULES)
def test_groups_of_three_agree_with_the_plain_chain(rule):
    table = np.array([[[1, 4], [4, 0]], [[3, 0.5], [0.5, 2]]])
    game = arena.Game(*(table.swapaxes(0, seat) for seat in range(3)))
    found = Population(game, size=5, rule=rule).fixation(1, 0)
    assert found == pytest.approx(plain.fate(table, 5, rule, 1)[0])


@pytest.mark.parametrize(("size", "selection"), [(100, 1000), (3000, 50), (40_000, 0.01)])
@pytest.mark.parametrize(
    "table", [[[3, 0], [5, 1]], [[4, 0], [3, 3]], [[0, 3], [1, 2]]], ids=["pd", "stag", "hawk"]
)
def test_strong_selection_agrees_with_long_decimals(table, size, selection):
    (a, b), (c, d) = table
    with localcontext(prec=30, Emax=10**9, Emin=-(10**9)):
        gaps = [(c * i + d * (size - i - 1)) - (a * (i - 1) + b * (size - i)) for i in range(1, size)]
        unit = (Decimal(selection) / (size - 1)).exp()
        expected = -float((1 + sum(unit ** int(total) for total in np.cumsum(gaps))).ln())
    population = Population(table, size=size, selection=selection)
    assert population.fixation_times(0, 1).log_probability == pytest.approx(expected, rel=1e-9, abs=1e-12)
    assert population.fixation(0, 1) == pytest.approx(math.exp(expected), rel=1e-8, abs=0)


def test_a_million_individuals():
    constant = Population([[1.001, 1.001], [1, 1]], size=10**6)
    assert constant.fixation(0, 1) == pytest.approx(-math.expm1(-0.001), rel=1e-9)
    neutral = Population([[1, 1], [1, 1]], size=10**6, rule="moran", selection=1e6).fixation_times(0, 1)
    assert (neutral.probability, neutral.time) == pytest.approx((1e-6, 10**6 * (10**6 - 1)), rel=1e-6)


def test_wright_fisher_meets_kimura_and_survives_coexistence():
    weak = Population([[0.01, 0.01], [0, 0]], size=400, rule="wright-fisher").fixation(0, 1)
    assert weak == pytest.approx(math.expm1(-0.02) / math.expm1(-8), rel=0.01)
    # The two are mirror images, and a mutant reaches the middle almost surely, to stay there for ages.
    stuck = Population([[0, 1], [1, 0]], size=400, rule="wright-fisher", selection=1.5).fixation_times(0, 1)
    assert 0.48 < stuck.probability < 0.5
    assert stuck.time > 1e30


@given(
    heights=arrays(float, 6, elements=st.integers(-3000, 3000)),
    links=arrays(float, (6, 6), elements=st.integers(-900, 0)),
)
def test_stationary_distribution_of_a_reversible_chain_of_any_range(heights, links):
    heights[1] = heights.max() - 2
    expected = np.exp(heights - heights.max())
    found = chains.stationary(links + links.T - heights[:, None])
    assert found == pytest.approx(expected / expected.sum(), rel=1e-9, abs=1e-300)


def test_strong_selection_ends_in_the_risk_dominant_strategy():
    invasions = Population(arena.games.get_game("stag-hunt"), size=1000, selection=100).invasions()
    assert invasions.fixation.loc["Hare", "Stag"] == invasions.fixation.loc["Stag", "Hare"] == 0
    assert invasions.stationary.to_dict() == {"Stag": 0, "Hare": 1}


def test_invasion_graph_has_the_classic_cycle():
    graph = Population(["tft", "always-cooperate", "always-defect"]).invasions().graph
    assert {(*ends, edge["neutral"]) for *ends, edge in graph.edges(data=True)} == {
        ("tft", "always-cooperate", True),
        ("always-cooperate", "tft", True),
        ("always-cooperate", "always-defect", False),
        ("always-defect", "tft", False),
    }


@pytest.mark.parametrize("rule", RULES)
def test_the_complete_graph_is_well_mixed(rule):
    table = [[3, -1], [4, 1]]
    on_graph = Population(table, graph=nx.complete_graph(6), rule=rule).fixation(1, 0)
    assert on_graph == pytest.approx(Population(table, size=6, rule=rule).fixation(1, 0))


def test_isothermal_theorem_and_the_star():
    """Lieberman, Hauert and Nowak 2005; the star's formula is that of Broom and Rychtar 2008."""
    r, n = 1.5, 6
    chance = lambda graph: Population([[r, r], [1, 1]], graph=graph, fitness="linear").fixation(0, 1)  # noqa: E731
    assert chance(Lattice(3, neighbours=4)) == pytest.approx((1 - 1 / r) / (1 - r**-9))
    assert chance(nx.path_graph(5, nx.DiGraph)) == pytest.approx(1 / 5)
    x = (n + r) / (r * (n * r + 1))
    star = (n * n * r / (n * r + 1) + r / (r + n)) / (
        (n + 1) * (1 + n / (n + r) * sum(x**j for j in range(1, n)))
    )
    assert chance(nx.star_graph(n)) == pytest.approx(star)


def test_cooperation_on_a_cycle_needs_benefit_over_cost_above_the_threshold():
    """Death-birth, weak selection: b/c > (N - 2) / (N / 2 - 2), which is 3 for 8 (Ohtsuki and Nowak 2006)."""
    for benefit, favoured in ((2.9, False), (3.1, True)):
        game = arena.get_game(f"donation(benefit={benefit})")
        population = Population(game, graph=nx.cycle_graph(8), rule="death-birth", selection=1e-4)
        assert (population.fixation("Cooperate", "Defect") > 1 / 8) == favoured
