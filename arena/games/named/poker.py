"""Small poker games, as trees."""

import itertools
from fractions import Fraction

from arena.core.arguments import whole_number
from arena.games.registry import GAMES
from arena.games.tree import Chance, Decision, GameTree


@GAMES.register("mini-poker", family="tree", source="Isbell and Littman, CS7641 lectures")
def mini_poker() -> GameTree:
    """A sees a card and may resign on red, the bad one; if A holds, B resigns or pays to see it."""

    def held(shown: int) -> Decision:
        return Decision("B", {"Resign": (10, -10), "See": (shown, -shown)}, "A holds")

    red = Decision("A", {"Resign": (-20, 20), "Hold": held(-40)}, "red")
    black = Decision("A", {"Hold": held(30)}, "black")
    return GameTree(Chance({"Red": ("1/2", red), "Black": ("1/2", black)}), players=["A", "B"])


@GAMES.register("kuhn-poker", aliases=["kuhn"], family="tree", source="Kuhn 1950")
def kuhn_poker(cards: int = 3) -> GameTree:
    """Each antes 1 and is dealt a card; one bet of 1 is allowed, and the higher card wins a showdown."""
    cards = whole_number(cards, "cards", least=2, most=300)
    names = "JQK" if cards == 3 else [str(rank + 1) for rank in range(cards)]

    def hand(first: int, second: int) -> Decision:
        win = 1 if first > second else -1
        called, mine, theirs = (2 * win, -2 * win), names[first], names[second]
        reply = Decision(0, {"Fold": (-1, 1), "Call": called}, f"{mine}, facing a bet")
        checked = Decision(1, {"Check": (win, -win), "Bet": reply}, f"{theirs}, after a check")
        raised = Decision(1, {"Fold": (1, -1), "Call": called}, f"{theirs}, facing a bet")
        return Decision(0, {"Check": checked, "Bet": raised}, mine)

    chance, deals = Fraction(1, cards * (cards - 1)), itertools.permutations(range(cards), 2)
    return GameTree(Chance({f"{names[a]} v {names[b]}": (chance, hand(a, b)) for a, b in deals}))
