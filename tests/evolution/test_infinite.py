import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.integrate import solve_ivp

import arena
from arena.jit import small_jobs
from arena.tournaments.evolution import Population

RPS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
THREE = np.array([[3, 0, 2], [5, 1, 0.5], [1, 2, 2.5]])
CHANGES = np.array([[0.8, 0.2, 0], [0.1, 0.8, 0.1], [0, 0.3, 0.7]])


def one_shot(name, **options):
    return Population(arena.get_game(name), **options)


def test_a_constant_lead_gives_the_logistic_curve():
    shares = one_shot("donation", selection=2).replicator(10, start=[9, 1]).shares
    assert shares["Cooperate"].to_numpy() == pytest.approx(1 / (1 + np.exp(2 * shares.index) / 9), rel=1e-7)


def test_cycles_keep_their_constants_of_motion():
    shares = Population(RPS).replicator(300, start=[6, 3, 1]).shares
    assert shares.prod(axis=1).to_numpy() == pytest.approx(0.018, rel=1e-6)
    shares = one_shot("matching-pennies").replicator(100, start=([7, 3], [1, 1])).shares
    assert shares.prod(axis=1).to_numpy() == pytest.approx(0.21 * 0.25, rel=1e-6)
    assert np.ptp(shares["Column"].to_numpy()) > 0.39


@pytest.mark.parametrize("mutation", [0, 0.01])
def test_a_long_stay_at_a_rest_point(mutation):
    """It is stiff, so another method takes over midway."""
    population = Population([[-1, 2], [0, 1]])
    shares = population.replicator(2000, start=[1, 9], mutation=mutation, samples=2000).shares["0"]
    expected = solve_ivp(
        lambda _, x: (x * (1 - x) + mutation) * (1 - 2 * x),
        (0, 2000),
        [0.1],
        "Radau",
        shares.index,
        rtol=1e-10,
        atol=1e-12,
    )
    assert shares.to_numpy() == pytest.approx(expected.y[0], abs=1e-8)
    assert population.replicator(1e9, start=[1, 9], mutation=mutation).final.tolist() == pytest.approx(
        [0.5] * 2
    )
    with pytest.raises(arena.ArenaError, match="lower the time"):
        population.replicator(1e15, mutation=mutation)


def test_a_chance_of_mutation_is_its_matrix():
    game = arena.Game(THREE[:2], THREE[1:])
    matrices = [[0.9, 0.1], [0.1, 0.9]], np.where(np.eye(3), 0.8, 0.1)
    for follow in (Population(game).replicator, Population(game).ecological):
        found = follow(5, mutation=(0.1, 0.2)).shares.to_numpy()
        assert found == pytest.approx(follow(5, mutation=matrices).shares.to_numpy())
        assert found == pytest.approx(follow(5, mutation=(0.1, matrices[1])).shares.to_numpy())


def test_small_jobs_are_the_same_interpreted_and_compiled(monkeypatch):
    population, found = Population(THREE), []
    for form in (small_jobs.interpreted, lambda kernel: kernel):
        monkeypatch.setattr(
            small_jobs, "run", lambda kernel, *given, seconds, form=form: form(kernel)(*given)
        )
        with np.errstate(all="ignore"):
            paths = population.replicator(5, samples=9), population.ecological(9, mutation=0.1)
            found.append(np.vstack([population.invasions().stationary, *(path.shares for path in paths)]))
    assert found[0] == pytest.approx(found[1], rel=1e-12)


def test_the_absent_stay_absent_and_the_tiny_come_back():
    assert Population(THREE).replicator(start={"0": 1, "2": 1}).shares["1"].max() == 0
    leaders = Population(RPS).replicator(3000, start=[1, 1e-100, 1e-100]).shares.idxmax(axis=1)
    assert [name for name, _ in itertools.groupby(leaders)][:5] == ["0", "1", "2", "0", "1"]


@pytest.mark.parametrize(
    ("fitness", "equation"),
    [
        ("linear", lambda x: (x * (THREE @ x)) @ CHANGES - x * (x @ THREE @ x)),
        ("exponential", lambda x: x * (THREE @ x - x @ THREE @ x) + x @ CHANGES - x),
    ],
)
def test_replicator_mutator_equations(fitness, equation):
    expected = solve_ivp(lambda _, x: equation(x), (0, 4), [0, 1, 0], rtol=1e-11, atol=1e-13).y[:, -1]
    found = Population(THREE, fitness=fitness).replicator(4, start=1, mutation=CHANGES).final
    assert found.to_numpy() == pytest.approx(expected, abs=1e-8)


def test_mutation_alone_evens_out_each_of_two_populations():
    game = arena.Game(np.zeros((2, 3)), np.zeros((2, 3)))
    assert Population(game).replicator(300, start=(0, 0), mutation=0.1).final.tolist() == pytest.approx(
        [1 / 2] * 2 + [1 / 3] * 3
    )


def test_free_riders_in_groups_gain_at_a_constant_rate():
    game = arena.get_game("public-goods")
    lead = game.payoffs[0][(1,) * game.player_count] - game.payoffs[0][(0,) + (1,) * (game.player_count - 1)]
    assert Population(game).replicator(2).final.iloc[1] == pytest.approx(1 / (1 + np.exp(-2 * lead)))


@pytest.mark.parametrize("mutation", [0, CHANGES])
def test_ecological_tournament_follows_axelrods_rule(mutation):
    shares = np.ones(3) / 3
    for _ in range(25):
        shares = (
            shares
            * (THREE @ shares)
            / (shares @ THREE @ shares)
            @ (CHANGES if np.ndim(mutation) else np.eye(3))
        )
    found = Population(THREE, fitness="linear").ecological(25, mutation=mutation, samples=4).final
    assert found.to_numpy() == pytest.approx(shares)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        ("pd", {"Cooperate": "unstable", "Defect": "stable"}),
        ("chicken", {"Yield": "unstable", "Dare": "unstable", "0.6667 Yield + 0.3333 Dare": "stable"}),
        ("stag-hunt", {"Stag": "stable", "Hare": "stable", "0.75 Stag + 0.25 Hare": "unstable"}),
    ],
)
def test_rest_points_of_textbook_games(game, expected):
    table = one_shot(game).rest_points().table
    assert dict(zip(table["mix"], table["stability"], strict=True)) == expected
    assert table["evolutionarily_stable"].equals(table["stability"] == "stable")


@pytest.mark.parametrize(
    ("win", "centre", "stable"), [(2, "stable", 1), (1, "neutral", 0), (0.5, "unstable", 0)]
)
def test_rock_paper_scissors_by_the_worth_of_a_win(win, centre, stable):
    population = Population(np.where(RPS > 0, win, RPS))
    points = population.rest_points()
    assert [point.stability for point in points] == ["saddle"] * 3 + [centre]
    assert np.real(points.points[-1].eigenvalues) == pytest.approx([(1 - win) / 6] * 2, abs=1e-12)
    assert len(population.stable_strategies()) == stable


def test_zeemans_attractor_is_not_evolutionarily_stable():
    """Hofbauer and Sigmund 1998, equation 7.9."""
    population = Population([[0, 6, -4], [-3, 0, 5], [-1, 3, 0]])
    centre = population.rest_points().points[-1]
    assert (centre.shares, centre.stability) == (pytest.approx([1 / 3] * 3), "stable")
    assert population.stable_strategies().shares.to_numpy().tolist() == [[1, 0, 0]]


def test_two_populations_rest_at_strict_equilibria():
    population = one_shot("bach-or-stravinsky")
    assert population.stable_strategies().shares.to_numpy().tolist() == [[1, 0, 1, 0], [0, 1, 0, 1]]
    points = population.rest_points()
    assert [point.stability for point in points] == ["stable", "unstable", "unstable", "stable", "saddle"]
    assert points.points[-1].shares == pytest.approx([1 / 3, 2 / 3, 2 / 3, 1 / 3])


def test_neutral_drift_is_a_continuum_and_spoils_stability():
    population = Population(["tft", "always-cooperate", "always-defect"], turns=10)
    assert population.rest_points().table.query("continuum")["mix"].tolist() == [
        "0.5 tft + 0.5 always-cooperate"
    ]
    assert population.stable_strategies().shares.to_numpy().tolist() == [[0, 0, 1]]


def test_a_continuum_far_from_the_centre_is_found():
    table = np.array([[0, 0, 0], [0, 0, 0], [1, -20, -20]])
    inside = Population(table).rest_points().points[-1]
    assert inside.continuum
    assert min(inside.shares) > 0
    assert table @ inside.shares == pytest.approx(0)


@given(arrays(int, (3, 3), elements=st.integers(-2, 2), fill=st.nothing()))
def test_stable_strategies_meet_the_definition(table):
    """An ESS earns more than any nearby mix does against that mix."""
    population = Population(table)
    stable = population.stable_strategies().shares.to_numpy()
    grid = np.array([(a, b, 60 - a - b) for a in range(61) for b in range(61 - a)]) / 60
    for point in population.rest_points():
        mix = np.array(point.shares)
        assert mix * (table @ mix - mix @ table @ mix) == pytest.approx(0, abs=1e-12)
        steps = grid[np.abs(grid - mix).max(axis=1) > 1e-9] - mix
        superior = bool((np.einsum("mi,ij,mj->m", -steps, table, mix + 1e-3 * steps) > 1e-13).all())
        assert point.evolutionarily_stable == (superior and not point.continuum)
        assert point.evolutionarily_stable == any(np.allclose(mix, each) for each in stable)


@given(arrays(int, (7, 7), elements=st.integers(-3, 3), fill=st.nothing()), st.integers(0, 6))
def test_pruning_loses_no_stable_strategy(table, crowding):
    from arena.tournaments.evolution import stability

    table = (table - crowding * np.eye(7)) / 12
    expected = []
    for size in range(1, 8):
        supports = np.array(list(itertools.combinations(range(7), size)))
        concave = (np.linalg.eigvalsh(stability._along(table + table.T, supports)) < -1e-9).all(axis=1)
        mixes = stability._equilibria(table, supports[concave])
        expected += [mix for mix in mixes if stability._resists_ties(table, mix)]
    assert Population(table).stable_strategies().shares.to_numpy() == pytest.approx(
        np.reshape(expected, (-1, 7))
    )


def test_a_crowding_game_of_many_strategies_has_its_one_stable_mix():
    """Each earns its worth less its own share, so shares fill up to a common level."""
    worth = np.random.default_rng(1).permutation(100) / 1000
    (mix,) = Population(worth[:, None] - np.eye(100)).stable_strategies().shares.to_numpy()
    assert 40 < np.count_nonzero(mix) < 50
    assert mix == pytest.approx(np.maximum(worth - (worth - mix) @ mix, 0))


def test_a_hopeless_search_is_refused_before_it_starts(monkeypatch):
    from arena.tournaments.evolution import stability

    monkeypatch.delattr(stability, "_equilibria")
    with pytest.raises(arena.ArenaError, match="300 strategies could mix stably"):
        Population(np.random.default_rng(1).random((300, 300))).stable_strategies()


@pytest.mark.parametrize(("between", "stable"), [(-3, True), (0.5, True), (1, False), (3, False)])
def test_two_tied_mutants_may_invade_only_together(between, stable):
    table = [[0, 0, 0], [0, -1, between], [0, between, -1]]
    assert ([1, 0, 0] in Population(table).stable_strategies().shares.to_numpy().tolist()) == stable


def test_nash_equilibria_of_the_tournament():
    found = Population(["tft", "always-defect"], turns=10).nash().equilibria
    assert sorted(str(each.strategies[0][0]) for each in found) == ["0", "1", "1/17"]


def test_nash_averaging_of_the_papers_example():
    """Balduzzi and others 2018, example 1: a copy of one side of a cycle shares its weight."""
    result = Population(4.6 * RPS[np.ix_([0, 1, 2, 2], [0, 1, 2, 2])]).nash_average()
    assert result.weights.tolist() == pytest.approx([1 / 3, 1 / 3, 1 / 6, 1 / 6])
    assert result.ratings.tolist() == [0] * 4


def test_nash_averaging_takes_the_equilibrium_of_greatest_entropy():
    # The first two tie, and the third is held off only if the first has at least 3/4.
    result = Population([[0, 0, 1, 2], [0, 0, 0, 1], [0, 3, 0, 0], [0, 0, 0, 0]]).nash_average()
    assert result.weights.tolist() == pytest.approx([0.75, 0.25, 0, 0])
    assert result.ratings.tolist() == pytest.approx([0, 0, 0, -1.75])


@given(arrays(int, (5, 5), elements=st.integers(0, 2), fill=st.nothing()), st.integers(0, 4))
def test_copies_do_not_move_nash_averaging(table, copied):
    places = [*range(5), *[copied] * 10]
    alone, crowded = (
        Population(table).nash_average(),
        Population(table[np.ix_(places, places)]).nash_average(),
    )
    assert crowded.ratings.to_numpy() == pytest.approx(alone.ratings.to_numpy()[places], abs=1e-8)
    assert ((table - table.T) @ alone.weights).max() < 1e-8


def test_ten_copies_of_a_simulated_player_move_alpha_rank_but_not_nash_averaging():
    class Moody:
        def act(self, view):
            return int(view.random() < 0.4)

    roster = ["tft", "pavlov", "grim", Moody()]
    alone, crowded = (
        Population(players, turns=5, matches=3) for players in (roster, roster + roster[-1:] * 10)
    )
    assert crowded.nash_average().ratings[:4].equals(alone.nash_average().ratings)
    assert abs(crowded.alpha_rank(0.1).masses[:3].sum() - alone.alpha_rank(0.1).masses[:3].sum()) > 0.05


def test_alpha_rank_in_closed_form():
    assert Population(RPS).alpha_rank().masses.tolist() == pytest.approx([1 / 3] * 3)
    masses = one_shot("pd").alpha_rank(0.01, size=20).masses
    assert masses["Defect"] / masses["Cooperate"] == pytest.approx(np.exp(0.01 * 5 * 19))
    # The two equilibria are mirror images, however hard it is to leave either.
    assert one_shot("bos").alpha_rank(1000).masses.tolist() == pytest.approx([0.5, 0, 0, 0.5])
