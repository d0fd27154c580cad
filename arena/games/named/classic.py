"""Textbook matrix games."""

from fractions import Fraction

import numpy as np

from arena.core.arguments import whole_number
from arena.core.exact import Number, exact, spell
from arena.games.matrix import Game, check_size
from arena.games.registry import GAMES

_DILEMMA = ("Cooperate", "Defect")


@GAMES.register("prisoners-dilemma", aliases=["pd", "ipd"], family="matrix", source="Axelrod 1980")
def prisoners_dilemma(
    reward: Number = 3, sucker: Number = 0, temptation: Number = 5, punishment: Number = 1
) -> Game:
    """Each gains by defecting, and both lose when both do."""
    return Game.symmetric([[reward, sucker], [temptation, punishment]], actions=_DILEMMA)


@GAMES.register(
    "lecture-dilemma", aliases=["lecture-pd"], family="matrix", source="Isbell and Littman, CS7641 lectures"
)
def lecture_dilemma() -> Game:
    """The prisoner's dilemma in months of jail: -1 each if both keep quiet, -6 if both talk, else 0 and -9."""
    return prisoners_dilemma(-1, -9, 0, -6)


@GAMES.register("donation", aliases=["donation-game"], family="matrix")
def donation(benefit: Number = 3, cost: Number = 1) -> Game:
    """A cooperator pays a cost to give the other a benefit."""
    gain, loss = exact(benefit, "benefit"), exact(cost, "cost")
    return prisoners_dilemma(gain - loss, -loss, gain, 0)


@GAMES.register("stag-hunt", family="matrix")
def stag_hunt(stag: Number = 4, hare: Number = 3, alone: Number = 0) -> Game:
    """The stag takes two hunters; a hare is safe."""
    return Game.symmetric([[stag, alone], [hare, hare]], actions=["Stag", "Hare"])


@GAMES.register("chicken", family="matrix")
def chicken(tie: Number = 6, lose: Number = 2, win: Number = 7, crash: Number = 0) -> Game:
    """Daring beats yielding, but two who dare crash."""
    return Game.symmetric([[tie, lose], [win, crash]], actions=["Yield", "Dare"])


@GAMES.register("bach-or-stravinsky", aliases=["bos", "battle-of-the-sexes"], family="matrix")
def bach_or_stravinsky(favourite: Number = 2, other: Number = 1) -> Game:
    """Both want the same concert; the row player prefers Stravinsky and the column player Bach."""
    return Game([[other, 0], [0, favourite]], [[favourite, 0], [0, other]], actions=["Bach", "Stravinsky"])


@GAMES.register("matching-pennies", family="matrix")
def matching_pennies(stake: Number = 1) -> Game:
    """The row player wins the stake if the coins match, and loses it if not."""
    win = exact(stake, "stake")
    return Game.zero_sum([[win, -win], [-win, win]], actions=["Heads", "Tails"])


@GAMES.register("rock-paper-scissors", aliases=["rps"], family="matrix")
def rock_paper_scissors(win: Number = 1, lose: Number = -1, tie: Number = 0) -> Game:
    """Paper beats rock, scissors beat paper, and rock beats scissors."""
    payoffs = [[tie, lose, win], [win, tie, lose], [lose, win, tie]]
    return Game.symmetric(payoffs, actions=["Rock", "Paper", "Scissors"])


@GAMES.register("cournot", family="matrix")
def cournot(levels: int = 15, demand: Number = 6, cost: Number = 0.6, firms: int = 2) -> Game:
    """Firms choose among evenly spaced quantities up to `demand`; the price is `demand` less their total.

    Cooperation is the common quantity with the most profit, and punishment the least common
    quantity above it from which no firm gains by producing more.
    """
    levels, firms = whole_number(levels, "levels", least=2), whole_number(firms, "firms", least=2, most=26)
    check_size((levels,) * firms)
    top, unit_cost = exact(demand, "demand"), exact(cost, "cost")
    quantities = np.array([top * Fraction(level, levels - 1) for level in range(levels)])
    chosen = np.meshgrid(*[quantities] * firms, indexing="ij")
    margin = np.maximum(np.asarray(top) - np.sum(chosen, axis=0), 0) - unit_cost
    profits = [quantity * margin for quantity in chosen]
    replies = [profits[0][(slice(None), *[level] * (firms - 1))] for level in range(levels)]
    cartel = max(range(levels - 1), key=lambda level: replies[level][level])
    nash = next(
        level for level in range(cartel + 1, levels) if replies[level][level] == max(replies[level][level:])
    )
    return Game(*profits, actions=[spell(q) for q in quantities], cooperation=cartel, punishment=nash)


@GAMES.register("public-goods", family="matrix")
def public_goods(players: int = 3, multiplier: Number = 2, cost: Number = 1) -> Game:
    """Contributions are multiplied and shared among all players, free riders included."""
    players = whole_number(players, "players", least=2, most=16)
    stake = exact(cost, "cost")
    contributes = 1 - np.indices((2,) * players).astype(object)
    share = contributes.sum(axis=0) * (stake * exact(multiplier, "multiplier") / players)
    return Game(*(share - own * stake for own in contributes), actions=["Contribute", "Free ride"])
