"""Zero-determinant players, who force a line on the two long-run payoffs (Press and Dyson 2012)."""

import contextlib

import numpy as np

from arena.core.arguments import probability
from arena.core.arrays import Floats
from arena.core.calls import spell_call
from arena.core.errors import InputError
from arena.core.exact import Number, exact
from arena.engine.base import Tailored
from arena.engine.machine import Machine
from arena.games.stochastic import StochasticGame
from arena.strategies.constructors import dilemma_payoffs, memory_n

_REPEAT_MY_MOVE = np.array([1.0, 1.0, 0.0, 0.0])
_ROUNDING = 1e-12


def zero_determinant(
    chi: Number = 2,
    baseline: Number | None = None,
    phi: Number | None = None,
    first: Number = 1,
    name: str | None = None,
) -> Tailored:
    """Forces mine - baseline = chi * (theirs - baseline), with chances worked out from the game.

    The baseline is the payoff of mutual punishment by default, which extorts; that of mutual
    cooperation is generous. `phi` scales the response, and is half its largest value by default.
    """
    factor = float(exact(chi, "chi"))
    level = None if baseline is None else float(exact(baseline, "baseline"))

    def build(game: StochasticGame, seat: int) -> Machine:
        mine, theirs = _stage_payoffs(game, seat)
        floor = (mine[3], theirs[3]) if level is None else (level, level)
        return _enforcing((mine - floor[0]) - factor * (theirs - floor[1]), phi, first)

    given = {"chi": chi, "baseline": baseline, "phi": phi}
    return Tailored(
        build, name or spell_call("zero-determinant", {k: v for k, v in given.items() if v is not None})
    )


def equaliser(
    payoff: Number = 2, phi: Number | None = None, first: Number = 1, name: str | None = None
) -> Tailored:
    """Holds the opponent to `payoff` a turn in the long run, whatever they do."""
    level = float(exact(payoff, "payoff"))
    return Tailored(
        lambda game, seat: _enforcing(level - _stage_payoffs(game, seat)[1], phi, first),
        name or spell_call("equaliser", {"payoff": payoff}),
    )


def linear_relation(slope: float, level: float, phi: float, relative: bool = False) -> Tailored:
    """Forces theirs - level = slope * (mine - level), in the terms of Hilbe, Nowak and Traulsen (2013).

    `level` and `phi` are for the payoffs 3, 0, 5, 1. Where they are impossible, and always if `relative`,
    the level keeps its place between P and R; an impossible `phi` becomes half its largest value.
    """

    def build(game: StochasticGame, seat: int) -> Machine:
        mine, theirs = _stage_payoffs(game, seat)
        share = (level - 1) / 2
        own, other = (side - (side[3] * (1 - share) + side[0] * share) for side in (mine, theirs))
        line = slope * own - other
        with contextlib.suppress(InputError):
            return _enforcing(line if relative else slope * (mine - level) - (theirs - level), phi, 1)
        return _enforcing(line, None, 1)

    return Tailored(build)


def _stage_payoffs(game: StochasticGame, seat: int) -> tuple[Floats, Floats]:
    if game.shape != (2, 2) or game.state_count != 1:
        raise InputError("it can force a line only in a repeated game of two players with two actions each")
    return dilemma_payoffs(game, seat)


def _enforcing(line: Floats, phi: Number | None, first: Number) -> Machine:
    """The memory-one player under whom `line`, a value for each outcome, has mean zero."""
    # The chance of C must fall from 1 after my C, and rise from 0 after my D.
    room = line * [-1, -1, 1, 1]
    if room.max() <= 0:
        line, room = -line, -room
    if room.max() <= 0 or room.min() < -_ROUNDING * room.max():
        raise InputError("no memory-one player can force that line with these payoffs; change its parameters")
    largest = 1 / room.max()
    scale = largest / 2 if phi is None else float(exact(phi, "phi"))
    if not 0 < scale <= largest * (1 + _ROUNDING):
        raise InputError(f"phi is {phi}; give a number above 0 and up to {largest:.6g}")
    return memory_n(np.clip(_REPEAT_MY_MOVE + scale * line, 0, 1), probability(first, "first"))
