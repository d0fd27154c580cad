"""Nowak and May 1992: cooperators and defectors share a lattice for ever."""

import math

import numpy as np

import arena
from arena.reproductions.record import Check, Reproduction
from arena.tournaments import Lattice, Population


def population(side: int) -> Population:
    """Each cell plays its eight neighbours and itself, and then copies the top scorer of the nine."""
    game = arena.Game.symmetric([[1, 0], [1.85, 0]], actions=["Cooperate", "Defect"])
    return Population(
        game, graph=Lattice(side, wrap=False), rule="best-neighbour", self_play=True, total=True
    )


def run() -> Reproduction:
    chaos = population(200).simulate(300, start={"Cooperate": 0.9, "Defect": 0.1}, burn_in=100, seed=1)
    share = float(chaos.average["share"].iloc[0])
    lone_defector = np.zeros((99, 99), dtype=int)
    lone_defector[49, 49] = 1
    kaleidoscope = population(99).simulate(30, layout=lone_defector, seed=1)
    defectors = kaleidoscope.snapshots.sum(axis=(1, 2)).tolist()
    growth = [9, 25, 41, 81, 81]
    return Reproduction(
        source="Nowak and May 1992, Evolutionary games and spatial chaos, Nature 359:826",
        checks=(
            Check.near(
                "the cooperators' share hovers near 12 ln 2 - 8",
                12 * math.log(2) - 8,
                share,
                0.01,
                "recalled",
            ),
            Check.near(
                "their mean share over generations 101 to 300, on 200x200", 0.32, share, 0.01, "computed"
            ),
            Check(
                "defectors after steps 1 to 5, from one on 99x99",
                growth,
                defectors[1:6],
                defectors[1:6] == growth,
                "computed",
            ),
            Check("defectors after step 30", 2437, defectors[30], defectors[30] == 2437, "computed"),
        ),
        draw=lambda ax: arena.plot(kaleidoscope, ax, kind="lattice").set_title("30 steps from one defector"),
    )
