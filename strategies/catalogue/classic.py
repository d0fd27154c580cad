"""The strategies that every account of the repeated dilemma starts from."""

import numpy as np

from arena.core.arguments import probability
from arena.core.errors import InputError
from arena.core.exact import Number
from arena.engine.base import Strategy, Tailored
from arena.engine.machine import Machine
from arena.engine.registry import register
from arena.games.stochastic import StochasticGame
from arena.strategies import constructors, zero_determinant_players
from arena.strategies.constructors import cycle, dilemma_payoffs, role_machine

_COPY = [[[0, 1]], [[0, 1]]]


@register("tft", aliases=["tit-for-tat"], family="classic", source="Rapoport, in Axelrod 1980")
def tit_for_tat() -> Machine:
    """Cooperates, then copies the opponent's last move."""
    return role_machine([1, 0], _COPY)


@register(
    "grim",
    aliases=["grim-trigger", "grudger", "grim-opp", "friedman", "spiteful"],
    family="classic",
    source="Friedman 1971",
)
def grim() -> Machine:
    """Cooperates until the opponent defects, then punishes for ever."""
    return role_machine([1, 0], [[[0, 1]], [[1, 1]]])


@register("grim-any", family="classic", source="Friedman 1971")
def grim_any() -> Machine:
    """Cooperates until anyone defects, itself included, then punishes for ever."""
    return role_machine([1, 0], [[[0, 1], [1, 1]], [[1, 1], [1, 1]]])


@register(
    "pavlov",
    aliases=["win-stay-lose-shift", "wsls", "appeaser"],
    family="classic",
    source="Nowak and Sigmund 1993",
)
def pavlov() -> Machine:
    """Cooperates at first, and whenever the last two moves, as executed, agreed."""
    return role_machine([1, 0], [[[0, 1], [1, 0]]] * 2)


@register("pavlov-machine", family="classic", source="Isbell and Littman, CS7641 lectures")
def pavlov_machine() -> Machine:
    """Switches its intention whenever the opponent defects, and ignores its own slips."""
    return role_machine([1, 0], [[[0, 1]], [[1, 0]]])


@register("always-cooperate", aliases=["allc", "cooperator"], family="classic", source="Axelrod 1984")
def always_cooperate() -> Machine:
    """Cooperates on every turn."""
    return cycle("C")


@register("always-defect", aliases=["alld", "defector"], family="classic", source="Axelrod 1984")
def always_defect() -> Machine:
    """Defects on every turn."""
    return cycle("D")


@register("alternator", family="classic", source="Axelrod 1984")
def alternator() -> Machine:
    """Cooperates, then plays the opposite of its own last move, as executed."""
    return role_machine([1, 0], [[[1], [0]]] * 2)


@register(
    "suspicious-tft",
    aliases=["suspicious-tit-for-tat", "stft", "mistrust"],
    family="classic",
    source="Boyd and Lorberbaum 1987",
)
def suspicious_tit_for_tat() -> Machine:
    """Defects, then copies the opponent's last move."""
    return role_machine([1, 0], _COPY, start=1)


@register("tit-for-two-tats", aliases=["tf2t", "tit-for-2-tats"], family="classic", source="Axelrod 1980")
def tit_for_two_tats() -> Machine:
    """Defects only after two defections running."""
    return role_machine([1, 1, 0], [[[0, 1]], [[0, 2]], [[0, 2]]])


@register(
    "gtft",
    aliases=["generous-tft", "generous-tit-for-tat"],
    family="classic",
    source="Nowak and Sigmund 1992",
)
def generous_tit_for_tat(p: Number | None = None) -> Strategy:
    """Tit for tat that forgives a defection with chance p; by default, the most that the payoffs allow."""
    if p is not None:
        return role_machine([1, probability(p, "p")], _COPY)

    def build(game: StochasticGame, seat: int) -> Machine:
        reward, sucker, temptation, punishment = dilemma_payoffs(game, seat)[0]
        if reward <= sucker or temptation <= punishment:
            raise InputError("its default generosity needs R > S and T > P; give one, as in gtft(p=0.2)")
        most = min(
            1 - (temptation - reward) / (reward - sucker), (reward - punishment) / (temptation - punishment)
        )
        return role_machine([1, np.clip(most, 0, 1)], _COPY)

    return Tailored(build)


@register("random", family="classic", source="Axelrod 1980")
def random(p: Number | None = None) -> Strategy:
    """Picks uniformly among the legal actions of any game; or, given p, cooperates with that chance."""
    if p is not None:
        return role_machine([probability(p, "p")], [[[0]]])

    def build(game: StochasticGame, seat: int) -> Machine:
        legal = game.legal[seat][: 1 if game.legal[seat].all() else None]
        return Machine([legal / legal.sum(axis=1, keepdims=True)], [[[0]]])

    return Tailored(build)


register("memory-one", family="constructor")(constructors.memory_one)
register("memory-n", family="constructor")(constructors.memory_n)
register("cycle", family="constructor")(cycle)
register("zero-determinant", aliases=["zd"], family="constructor", source="Press and Dyson 2012")(
    zero_determinant_players.zero_determinant
)
register("equaliser", aliases=["equalizer"], family="constructor", source="Press and Dyson 2012")(
    zero_determinant_players.equaliser
)
