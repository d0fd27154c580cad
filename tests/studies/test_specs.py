import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.studies import assert_same

import arena
from arena import Tournament
from arena.core.errors import ArenaError
from arena.tournaments import read_spec, spec_text

SAMPLES = sorted((Path(__file__).parents[2] / "examples" / "studies").glob("*.toml"))
CLEAN = 'players = ["tft", "random"]\nnoise = 0.05\nturns = 10\nself_play = false\nseed = 1\n'


def written(folder, text, encoding="utf-8"):
    (folder / "study.toml").write_bytes(text.encode(encoding))
    return folder / "study.toml"


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_samples_run(cli, sample):
    printed = cli("tournament", sample, "--repetitions", 2, "--json").json
    assert len(printed.get("ranking") or printed["table"]) > 2


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("0.05", '"1/20"').replace("_", "-").replace("10", "1e1"),
    ],
    ids=["clean", "notepad", "spellings"],
)
def test_a_spec_is_the_call(tmp_path, text):
    call = Tournament(["tft", "random"], noise=0.05, turns=10, self_play=False, seed=1)
    assert_same(read_spec(written(tmp_path, text)).play(), call.play())


def test_files_are_found_beside_the_spec_and_options_win(cli, examples, tmp_path):
    shutil.copytree(examples, tmp_path / "é")
    text = 'players = "strategies.py:moody"\ngame = "pd.csv"\nturns = 5\nnoise = 0.2\nout = "run"'
    printed = cli(
        "tournament", written(tmp_path / "é", text), "tft", "--continuation", 0.5, "--noise", 0, "--json"
    ).json
    assert (printed["turns"], printed["continuation"], printed["noise"]) == (None, 0.5, 0)
    assert list(arena.load(tmp_path / "é" / "run").payoff_matrix) == ["moody", "tft"]


@given(
    st.lists(st.fractions(-9, 9, max_denominator=99) | st.just(Fraction(10**20)), min_size=8, max_size=8),
    st.lists(
        st.text(max_size=5).map(lambda text: "a" + text.encode("ascii", "replace").decode()),
        min_size=2,
        max_size=2,
        unique=True,
    ),
    st.floats(0, 1),
)
def test_any_matrix_and_noise_survive_the_file(tmp_path_factory, cells, actions, noise):
    game = arena.Game([cells[0:2], cells[2:4]], [cells[4:6], cells[6:8]], actions=actions, cooperation=1)
    spec = Tournament(["tft"], game, noise=noise, turns=1, repetitions=1).play().spec
    again = read_spec(written(tmp_path_factory.mktemp("spec"), spec_text(spec)))
    assert (again.matrix_game, again.conditions.noise) == (game, noise)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repetitons = 5", "'repetitons' is unknown; did you mean repetitions"),
        ("Noise = 0.1", "did you mean noise"),
        ("[graph]\nedge = []", "did you mean edges"),
        ("[game]\npayofs = [[1]]", "payoffs"),
        ("[sweep]\nnoise = [0]\nturns = 5", "above the .sweep. line"),
        ("[sweep]\nnose = [0]", "did you mean noise"),
        ("noise = 0,05", "decimal point"),
        ("noise = 1/20", "in quotes"),
        ("noise = nan", "finite"),
        ("noise = true", "noise is True"),
        ("players = [tft]", "in quotes"),
        ("players = [“tft”]", "straight quotes"),
        ('game = "C:\\games\\pd.csv"', "single quotes"),
        ('self_play = "no"', "self_play = true"),
        ("self_play = true\nself-play = false", "twice"),
        ("players = [1]", "players is"),
        ("players = [\"gtft(p=__import__('os'))\"]", "cannot read the parameters"),
        ('players = "classic(exclude=3)"', "a roster takes only"),
        ("graph = \"grid(columns='3.0')\"", "divides the 10"),
        ("seed = " + "9" * 5000, "not valid TOML"),
        ("game = " + "[" * 100_000, "nests deeper"),
        ("groups = " + "[" * 40 + "]" * 40, "nests deeper"),
        ("a." * 100_000 + "b = 1", "nests deeper"),
        ("game = {" + "a." * 100_000 + "b = 1}", "nests deeper"),
        ("#" * 10_000_001, "limit"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_spec_names_the_cause(tmp_path, text, message):
    with pytest.raises(ArenaError, match=message):
        read_spec(written(tmp_path, text))


def test_another_encoding_is_named(cli, tmp_path):
    run = cli("tournament", written(tmp_path, CLEAN, "utf-16"))
    assert (run.code, "UTF-8" in run.err) == (2, True)
