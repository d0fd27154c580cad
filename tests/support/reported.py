"""Tournaments of every kind for the report, and names that must stay text."""

import numpy as np

import arena
from arena import strategies

AWKWARD = [
    "<script>alert(1)</script>",
    "</script><b>x",
    r"$\pi$ $\nope$",
    "=1+1",
    "[red]",
    "a \"b\" & 'c' {{ 7*7 }}",
]
FEW = ["tft", "grim", "pavlov", "always-defect", "random"]
TRADE = arena.Game(
    [[2, -1], [3, 0]],
    [[7, 9], [4, 5]],
    name="trade",
    players=["Buyer", "Seller"],
    actions=[["Pay", "Withhold"], ["Deliver", "Keep"]],
)


def awkward():
    game = arena.Game.symmetric([[3, 0], [5, 1]], name=AWKWARD[1], actions=AWKWARD[:2], players=AWKWARD[2:4])
    players = [strategies.get(each).renamed(name) for each, name in zip([*FEW, "gtft"], AWKWARD, strict=True)]
    return {"players": players, "game": game}


def two_rooms():
    dilemma = arena.get_game("prisoners-dilemma").payoffs
    return arena.StochasticGame(np.full((2, 2, 2, 2), 0.5), np.stack([dilemma, dilemma / 2], axis=1))


def alone():
    game = arena.StochasticGame(np.ones((1, 2, 1)), [[[1.0, 0.0]]])
    return {"players": [strategies.Machine([[p, 1 - p]], [[[0]]], f"p={p}") for p in (1, 0.5)], "game": game}


KINDS = {
    "round-robin": dict,
    "asymmetric": lambda: {"game": TRADE},
    "seats": lambda: {"players": None, "seats": [["tft", "always-cooperate"], FEW], "game": TRADE},
    "field": lambda: {"players": ["gtft", "tft"], "against": FEW},
    "graph": lambda: {"players": FEW * 2, "graph": "cycle"},
    "groups": lambda: {"game": "public-goods(players=3)", "players": [*FEW, "gtft"], "groups": 4},
    "stochastic": lambda: {"game": two_rooms()},
    "exact": lambda: {"exact": True},
    "one repetition": lambda: {"repetitions": 1},
    "one entrant": lambda: {"players": ["tft"]},
    "one player": alone,
    "awkward": awkward,
}


def stored(folder, kind="round-robin", **changes):
    settings = {"players": FEW, "turns": 20, "repetitions": 5, "noise": 0.05, "seed": 1, "workers": 1}
    return arena.Tournament(**settings | KINDS[kind]() | changes, out=folder).play()
