"""Inputs that once gave a traceback, a long wait or a silent misread."""

import contextlib
import json
import re

import pytest

import arena
from arena.learners.unsupervised.plays import read_plays
from arena.tournaments.evolution.edge_lists import read_edges

READERS = {"machine": arena.read_machine, "plays": read_plays, "edges": read_edges}
ODD_VALUES = (
    'true -1 1.5 1e999 "" "x" [] [[]] [true] [1,[2]] [[1],[2,3]] [[1],true] [[[1]],[[true]]] {} [{}] [[{}]]'
)
STATES = "".join(f'[states.{state}]\nplay=0\n"* *"=0\n' for state in range(600))


@pytest.fixture
def read(tmp_path):
    def read(suffix, text, **options):
        (file := tmp_path / f"input.{suffix}").write_text(text, "utf-8")
        return READERS.get(suffix, arena.read_game)(file, **options)

    return read


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("csv", '"3*,3*","0,5*"\n"5,0","1,1"', "label or a payoff"),
        ("csv", '"3*,3","0,5"\n"5*,0","1,1"', "label or a payoff"),
        ("csv", '"3*,3*","0,5*"\n"5*,0","1,1"', "label or a payoff"),
        ("csv", "$3,$0\n5,1\n2,2", "label or a payoff"),
        ("csv", "½,0\n¼,1", "label or a payoff"),
        ("csv", "1 000;2 000\n3 000;4 500", "thousands"),
        ("toml", "x=" + "[" * 2000, "nests"),
        ("toml", "version=" + "9" * 5000, "digits"),
        ("toml", 'actions=["x"]\nstrat="a"\n[[move]]', "did you mean start"),
        ("toml", 'actions=["x"]\nstart="a"\n[[move]]\nreward=1', "did you mean rewards"),
        ("toml", f'players={list(range(30))}\nactions=[1,2]\nstart="a"\n[[move]]', "limit"),
        ("map", "A*B" + "." * 2000, "limit"),
        ("map", "S " + "1" * 900, "limit"),
        ("machine", "version=1\nactions=100000\n" + STATES, "limit"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_it_is_refused_by_cause(read, suffix, text, message):
    with pytest.raises(arena.ArenaError, match=message):
        read(suffix, text)


@pytest.mark.parametrize("minus", "−–—‐‑‒﹣－")
def test_every_dash_is_a_minus_and_makes_no_label(read, minus):
    assert read("csv", f"{minus}3,0\n{minus}5,1", kind="zero-sum") == arena.Game.zero_sum([[-3, 0], [-5, 1]])


def test_prices_may_label_a_table(read):
    assert read("csv", ",$1,$2\n$1,3,0\n$2,5,1", kind="symmetric").actions[0] == ("$1", "$2")


@pytest.mark.parametrize("suffix", ["csv", "json", "nfg", "efg", "toml", "map", *READERS])
def test_a_huge_file_is_refused_unread(tmp_path, suffix):
    with (file := tmp_path / f"huge.{suffix}").open("wb") as stream:
        stream.truncate(300_000_000)
    with pytest.raises(arena.ArenaError, match="300,000,000 bytes; the limit"):
        READERS.get(suffix, arena.read_game)(file)


@pytest.mark.parametrize("odd", [*ODD_VALUES.split(), f"[{10**400}, 0]"], ids=lambda odd: odd[:20])
def test_a_value_of_the_wrong_type_gives_no_traceback(read, examples, odd):
    cases = []
    for document in ({"A": [[3, 0], [5, 1]], "kind": "symmetric"}, {"A": [[3, 0]], "B": [[5, 1]]}, {}):
        for key in ("payoffs", "cells", "A", "B", "kind", "name", "players", "actions", "cooperation"):
            cases.append(("json", json.dumps(document | {key: "?"}).replace('"?"', odd)))
    for suffix, text in [
        ("machine", (examples / "forgiving.machine").read_text()),
        ("toml", (examples / "fishery.toml").read_text()),
        ("toml", 'map = "S.G"\n[rules]\nslip = 0\nstep_reward = 0'),
        ("toml", 'map = "A*B"\n[rules]\ncollisions = "coin"\nstep_cost = 0\nbarriers = []'),
    ]:
        for value in re.finditer(r"(?<= = ).*", text):
            cases.append((suffix, text[: value.start()] + odd + text[value.end() :]))
    for suffix, text in cases:
        with contextlib.suppress(arena.ArenaError):
            read(suffix, text)
