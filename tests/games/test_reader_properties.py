"""Whatever is written in the smaller formats reads back."""

import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.core.calls import parse_call, spell_call
from arena.learners.unsupervised.plays import read_plays
from arena.tournaments.evolution.edge_lists import read_edges

NUMBERS = st.fractions(-1000, 1000, max_denominator=50)
SAVED_AS = st.tuples(
    st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff", "A title\n\n"])
)


def grids(cells):
    return st.integers(1, 4).flatmap(
        lambda width: st.lists(st.lists(cells, min_size=width, max_size=width), min_size=1, max_size=4)
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def saved(folder, rows, delimiter, ending, top):
    with (file := folder / "table.csv").open("w", encoding="utf-8", newline="") as stream:
        stream.write(top)
        csv.writer(stream, delimiter=delimiter, lineterminator=ending).writerows(rows)
    return file


@given(
    st.dictionaries(
        st.sampled_from("pqr"),
        st.recursive(
            NUMBERS | st.floats(-1e300, 1e300) | st.text() | st.booleans() | st.none(),
            lambda inner: st.tuples(inner, inner),
            max_leaves=4,
        ),
    )
)
def test_names_with_parameters(parameters):
    assert parse_call(spell_call("some-name", parameters)) == ("some-name", [], parameters)


@given(grids(st.tuples(NUMBERS, NUMBERS)), st.sampled_from(["{},{}", "({}, {})"]))
def test_inline_games(cells, form):
    game = arena.get_game("; ".join(" ".join(form.format(*cell) for cell in row) for row in cells))
    assert np.array_equal(np.moveaxis(game.exact, 0, -1), cells)


@given(grids(st.sampled_from([".", "#"]) | st.integers(-9, 9)))
def test_maps(folder, cells):
    rows = [["S", *row] for row in cells]
    (file := folder / "world.map").write_text("\n".join(" ".join(map(str, row)) for row in rows))
    game = arena.read_game(file)
    expected = {
        f"{y},{x}": 0 if isinstance(cell, str) else cell
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell != "#"
    }
    assert dict(zip(game.states, game.rewards[0, :, 0], strict=True)) == expected | {"end": 0}


@given(grids(st.integers(-9, 9)))
def test_listed_moves(folder, rewards):
    lines = [f"actions = {json.dumps(list('abcd')[: len(rewards[0])])}", 'start = "0"']
    for state, row in enumerate(rewards):
        for action, reward in zip("abcd", row, strict=False):
            lines += ["[[move]]", f'state = "{state}"', f'actions = "{action}"', f"rewards = {reward}"]
            lines.append(f'next = "{(state + 1) % len(rewards)}"')
    (file := folder / "ring.toml").write_text("\n".join(lines))
    assert arena.read_game(file).rewards[0].tolist() == rewards


@given(grids(st.tuples(*[st.sampled_from(["Cooperate", "Defect"])] * 2)), SAVED_AS, st.randoms())
def test_recorded_play(folder, moves, form, chance):
    rows = [
        [f"é {subject}", "1", turn, *pair]
        for subject, own in enumerate(moves)
        for turn, pair in enumerate(own, 1)
    ]
    table = [["Subject", "Match", "Round", "Move", "Other move"], *chance.sample(rows, len(rows))]
    assert sorted(read_plays(saved(folder, table, *form)).to_numpy().tolist()) == rows


@given(
    st.dictionaries(st.tuples(*[st.sampled_from(["a", "é b", "1"])] * 2), st.integers(1, 99), min_size=1),
    SAVED_AS,
)
def test_edges(folder, weights, form):
    mark = "." if form[0] == "," else ","
    rows = [
        ["source", "target", "weight"],
        *([*edge, f"{weight}{mark}5"] for edge, weight in weights.items()),
    ]
    graph = read_edges(saved(folder, rows, *form), directed=True)
    assert {(a, b): weight - 0.5 for a, b, weight in graph.edges(data="weight")} == weights
