import json
import random
import subprocess
import sys
import time

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import arena
from arena.core import jobs
from arena.plots.dispatch import save_plot
from arena.tournaments.evolution import Lattice, Population, evolve_memory_one, on_graph

TRIO = ["tft", "always-cooperate", "always-defect"]


def test_a_tournaments_settings_carry_over_exactly():
    settings = {"game": "lecture-dilemma", "turns": 20, "noise": 0.05}
    played = arena.Tournament([*TRIO, "random"], **settings, repetitions=3000, seed=1).play()
    solved = Population([*TRIO, "random"], **settings)
    assert "exact" in solved.source
    assert solved.payoff_matrix.to_numpy() == pytest.approx(played.payoff_matrix.to_numpy(), abs=0.15)
    assert Population(played).payoff_matrix.to_numpy() == pytest.approx(played.payoff_matrix.to_numpy())


def test_only_pairings_with_a_function_are_simulated():
    def coin(view):
        return int(view.random() < 0.5)

    table = Population(["random", "always-defect", coin], turns=10).payoff_matrix
    assert table.loc["random"].tolist()[:2] == pytest.approx([2.25, 0.5], abs=1e-12)
    assert table.loc["coin", "always-defect"] == pytest.approx(0.5, abs=0.07)


def test_a_stored_tournament_keeps_its_copies_alike_and_its_namesakes_apart(tmp_path, cli):
    namesakes = [arena.strategies.memory_one(*[chance] * 4, name="m") for chance in (0.2, 0.8)]
    arena.Tournament(["random", "random", *namesakes], turns=20, repetitions=3, seed=1, out=tmp_path).play()
    table = Population(arena.load(tmp_path)).payoff_matrix
    assert table.loc["random"].equals(table.loc["random#2"])
    assert table.loc["m", "random"] > table.loc["m#2", "random"]
    assert "give --run" in cli("evolve", tmp_path).err
    assert cli("evolve", "--run", tmp_path, "--steps", 10, "--json").json["strategies"] == list(table)


def test_an_asymmetric_game_with_one_roster_or_two():
    game, roster = "3,1 0,4; 5,0 1,2", ["always-cooperate", "always-defect"]
    assert Population(roster, game).payoff_matrix.to_numpy().tolist() == [[2, 0], [4.5, 1.5]]
    two = Population(game=game, seats=[roster, roster[::-1]]).as_game()
    assert two.payoffs.tolist() == [[[0, 3], [1, 5]], [[4, 1], [2, 0]]]


def test_a_roster_in_a_game_of_many_players():
    game = arena.get_game("public-goods")
    found = Population(["always-defect", "always-cooperate"], game).as_game()
    assert found.payoffs[0] == pytest.approx(np.flip(game.payoffs[0]))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Population(TRIO, "lecture-dilemma", fitness="linear"), "negative linear fitness"),
        (
            lambda: Population(
                [[0, -0.4], [0, 0]], graph=Lattice(3), total=True, fitness="linear", selection=0.5
            ),
            "payoff of -3.2",
        ),
        (lambda: Population(TRIO, rule="fermi", fitness="linear"), "no linear fitness"),
        (lambda: Population(TRIO, rule="darwin"), "give one of moran"),
        (lambda: Population(TRIO, size=1), "size is 1"),
        (lambda: Population(TRIO, selection=-1), "selection is -1"),
        (lambda: Population(TRIO, size=5, graph=Lattice(3)), "9 nodes"),
        (lambda: Population(TRIO, graph=nx.Graph([(0, 1, {"weight": -1})])), "weight -1"),
        (lambda: Population([[1, 2], [3, 4]], noise=0.1), "noise cannot apply"),
        (lambda: Population([[1, 2, 3], [3, 4, 5]]), "square"),
        (lambda: Population(TRIO).fixation("grim", "tft"), "the mutant is 'grim'"),
        (lambda: Population(TRIO).simulate(start=[1, 2]), "each of 3"),
        (lambda: Population(TRIO).simulate(10**9, samples=10**9), "fewer samples"),
        (lambda: Population(TRIO, graph=Lattice(4)).fixation(0, 1), "simulate_fixation"),
        (lambda: Population(TRIO, graph=nx.empty_graph(3)).fixation(0, 1), "out of reach"),
        (lambda: Population(arena.get_game("bos")).simulate(), "needs one population"),
        (lambda: Population([[0, 9], [9, 0]]).simulate_fixation(0, 1, steps=1000), "may coexist"),
        (lambda: Population(arena.Tournament(TRIO, graph="path").play()), "not everyone met"),
        (lambda: evolve_memory_one("bos"), "not symmetric"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(arena.ArenaError, match=message):
        attempt()


def test_memory_one_evolution_keeps_its_books():
    result = evolve_memory_one("lecture-dilemma", 3000, mutation=0.2, seed=1, samples=10, repetitions=10)
    assert result.final["strategies"].max() > 2
    for repetition, left in result.survivors.groupby("repetition"):
        assert len(left) == result.final["strategies"][repetition]
        assert left["share"].sum() == pytest.approx(1)
        players = [arena.strategies.memory_one(*row[:4]) for row in left.to_numpy()]
        table = arena.solvers.exact_payoff_matrix("lecture-dilemma", players)[0]
        assert result.final["payoff"][repetition] == pytest.approx(left["share"] @ table @ left["share"])
    assert result.history["payoff"].iloc[0] == pytest.approx(-4)


class Interruption(Exception):
    pass


@pytest.mark.parametrize(
    "study",
    [
        lambda **more: Population(TRIO, workers=1).simulate(2 * 10**6, mutation=0.01, **more),
        lambda **more: Population(TRIO, graph=Lattice(20), rule="moran", workers=2).simulate(
            10**5, mutation=0.01, samples=3000, **more
        ),
        lambda **more: evolve_memory_one(generations=10**6, workers=1, **more),
    ],
    ids=["mixed", "lattice", "memory-one"],
)
def test_a_study_resumes_after_every_stride_and_extends(study, tmp_path, monkeypatch):
    def interrupt(share):
        if share < 1:
            raise Interruption

    monkeypatch.setattr(jobs, "ROUND_SECONDS", 0)
    monkeypatch.setattr(jobs, "SAVE_SECONDS", 0)
    monkeypatch.setattr(on_graph, "_EDGES_EACH_CALL", 300_000)
    stops = 0
    while True:
        try:
            study(repetitions=2, out=tmp_path, progress=interrupt)
            break
        except Interruption:
            stops += 1
    assert stops > 0
    next(tmp_path.glob("pieces/done-*")).write_bytes(b"damaged")
    extended = study(repetitions=3, out=tmp_path)
    unbroken = study(repetitions=3, seed=extended.seed)
    for result in (extended, arena.load(tmp_path)):
        for name, expected in vars(unbroken).items():
            assert np.array_equal(getattr(result, name), expected), name
    with pytest.raises(arena.ArenaError, match="different study"):
        study(repetitions=3, seed=extended.seed + 1, out=tmp_path)


@pytest.mark.slow
def test_the_command_resumes_after_being_killed(tmp_path):
    script = "from arena.core import jobs; jobs.SAVE_SECONDS = 0\n"
    script += "from arena.cli.main import main; main()"
    command = [
        sys.executable,
        "-c",
        script,
        "evolve",
        "--mutation",
        "0.01",
        "--steps",
        "15000000",
        "--repetitions",
        "3",
        "--json",
    ]
    piece, moments = tmp_path / "pieces" / "running.npz", random.Random(1)
    for _ in range(2):
        before = piece.exists() and piece.stat().st_mtime_ns
        with subprocess.Popen([*command, "--out", tmp_path], stdout=subprocess.DEVNULL) as run:
            while run.poll() is None and (piece.exists() and piece.stat().st_mtime_ns) == before:
                time.sleep(0.01)
            time.sleep(moments.uniform(0, 0.2))
            run.kill()
    resumed = json.loads(subprocess.check_output([*command, "--out", tmp_path]))
    assert resumed == json.loads(subprocess.check_output([*command, "--seed", str(resumed["seed"])]))


def test_the_first_stored_format_opens(examples):
    folder = examples.parent / "tests" / "evolution" / "stored"
    lattice, memory_one = arena.load(folder / "lattice-1"), arena.load(folder / "memory-one-1")
    assert lattice.shares.iloc[0].tolist() == [0.5, 0.5]
    assert lattice.snapshots.shape == (3, 2, 4)
    assert lattice.runs[0, :, 1].tolist() == lattice.snapshots.mean(axis=(1, 2)).tolist()
    assert pd.read_parquet(folder / "lattice-1" / "average.parquet").equals(lattice.average)
    assert memory_one.history["payoff"].iloc[0] == 2.25


@pytest.mark.parametrize(
    ("words", "key", "expected"),
    [
        (
            "--method fixation --turns 10 --size 10 --fitness linear tft alld",
            "probability",
            pytest.approx(0.169524, abs=1e-6),
        ),
        (
            "--method fixation --one-shot --resident Cooperate --repetitions 50 --selection 99",
            "probability",
            1,
        ),
        (
            "--one-shot --start Cooperate=3 --start Defect --steps 9000 --samples 1",
            "shares",
            [[0.75, 0.25], [0, 1]],
        ),
        ("--method stable --one-shot --game stag-hunt", "stable", [[1, 0], [0, 1]]),
        ("--method nash tft alld --turns 1", "equilibria", None),
        (
            "--method ecological --one-shot --fitness linear --generations 1",
            "shares",
            [[0.5, 0.5], pytest.approx([1 / 3, 2 / 3])],
        ),
        (
            "--method replicator --one-shot --game bos --start Row:Bach --start Column:Bach --samples 1",
            "shares",
            [[1, 0, 1, 0]] * 2,
        ),
        ("--method replicator tft --column alld --column allc", "final", None),
        ("--method rest-points --one-shot --game rps", "rest_points", None),
        ("--method invasions --noise 0.01", "stationary", None),
        ("--method nash-average", "ranking", None),
        ("--method alpha-rank --one-shot --game bos", "ranking", None),
        ("--method memory-one --generations 1000", "final", None),
    ],
)
def test_every_method_prints_words_and_json(cli, words, key, expected):
    found = cli("evolve", *words.split(), "--seed", 1, "--json").json[key]
    assert len(found) > 0 if expected is None else found == expected
    assert cli("evolve", *words.split()).out.count("\n") >= 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--method replicator --size 5", "--size has no part"),
        ("--film a.gif", "needs --lattice"),
        ("--lattice big", "give a side"),
        ("--one-shot tft", "no part for a list of players"),
        ("--method fixation", "name a --mutant"),
        ("--graph missing.csv", "cannot read"),
        ("--mutation 5", "for 5.0% write"),
    ],
)
def test_bad_options_are_refused(cli, words, message):
    run = cli("evolve", *words.split())
    assert run.code == 2
    assert message in run.err


def test_the_help_has_sections(cli):
    run = cli("evolve", "--help")
    assert run.code == 0
    assert run.out.index("Lattices and graphs:") < run.out.index("--no-wrap") < run.out.index("The runs:")


@pytest.mark.parametrize(
    ("where", "steps"),
    [({}, 100_000), ({"size": 5000}, 500_000), ({"graph": Lattice(40), "rule": "best-neighbour"}, 100)],
)
def test_a_run_lasts_at_least_a_hundred_generations_by_default(where, steps):
    assert Population([[3, 0], [5, 1]], **where).simulate(seed=1, samples=1).steps[-1] == steps


@pytest.mark.parametrize(
    "text",
    [
        "source,target,weight\na,b,1.5\nb,c,1\nc,a,2\n",
        "\ufeffFriends;;\r\n\r\nSource;Target;Weight\r\na; b;1,5\r\nb;c;1\r\nc;a;2\r\n",
    ],
)
def test_a_graph_from_a_file(cli, tmp_path, text):
    (tmp_path / "graph.csv").write_bytes(text.encode())
    graph = nx.Graph([("a", "b", {"weight": 1.5}), ("b", "c"), ("c", "a", {"weight": 2})])
    found = cli(
        "evolve", "--method", "fixation", "--one-shot", "--graph", tmp_path / "graph.csv", "--json"
    ).json
    assert found["probability"] == Population(arena.get_game("pd"), graph=graph).fixation(0, 1)


def test_the_film_has_a_picture_for_each_frame(cli, tmp_path):
    run = cli(
        "evolve",
        "--one-shot",
        "--lattice",
        "8x12",
        "--steps",
        300,
        "--samples",
        3,
        "--film",
        tmp_path / "a.gif",
    )
    assert run.code == 0, run.err
    with Image.open(tmp_path / "a.gif") as film:
        assert film.n_frames == 4


@pytest.mark.parametrize(
    ("result", "options", "label"),
    [
        (lambda: Population().simulate(2000, repetitions=2, seed=1), {}, "3 others"),
        (lambda: Population(TRIO, turns=10).rest_points(), {}, "all at rest"),
        (lambda: Population(arena.get_game("bos")).replicator(1), {"kind": "simplex"}, "Row: share of Bach"),
        (lambda: Population(TRIO).invasions(), {}, "neutral drift"),
        (lambda: Population(TRIO).invasions(), {"kind": "fixation"}, "Resident"),
        (lambda: Population(TRIO).nash_average(), {}, "always-defect (100%)"),
        (lambda: Population(TRIO).alpha_rank(), {}, "Mass"),
    ],
)
def test_figures(result, options, label, tmp_path):
    save_plot(result(), tmp_path / "figure.svg", **options)
    assert label in (tmp_path / "figure.svg").read_text()


def test_fixation_says_who_invades_whom(cli):
    words = ["evolve", "tft", "always-defect", "--method", "fixation", "--resident", "tft", "--size", 10]
    assert (
        "10 individuals, fermi rule, selection 1\nOne mutant, always-defect, appears among tft"
        in cli(*words).out
    )
    assert cli(*words, "--json").json["mutant"] == "always-defect"
