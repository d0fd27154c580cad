"""Strategies that look back one, two or three rounds."""

from functools import partial

from arena.engine.machine import Machine
from arena.strategies.automata import State, defect_if, from_graph, from_steps, from_window, last
from arena.strategies.constructors import memory_one
from arena.strategies.declaring import AXELROD_LIBRARY, PRISON, Chance, Family

one, few, automaton = Family("memory-one"), Family("memory-n"), Family("automaton")

_BERG = "van den Berg and Weissing 2015"

# The chances of C after CC, CD, DC and DD, and on the first turn.
one.add(
    "anti-tft",
    "Hilbe, Nowak and Traulsen 2013",
    "Cooperates, then does the opposite of the opponent's last move.",
    partial(memory_one, 0, 1, 0, 1, 1),
    "anti-tit-for-tat",
    "psycho",
)
one.add(
    "bully",
    "Nachbar 1992",
    "Defects, then does the opposite of the opponent's last move.",
    partial(memory_one, 0, 1, 0, 1, 0),
    "reverse-tit-for-tat",
)
one.add(
    "negation",
    AXELROD_LIBRARY,
    "Tosses a coin, then does the opposite of the opponent's last move.",
    partial(memory_one, 0, 1, 0, 1, 0.5),
)
one.add(
    "allc-or-alld",
    "Akin 2015",
    "Cooperates at first with chance 0.6, then repeats its own last move.",
    partial(memory_one, 1, 1, 0, 0, 0.6),
    "repeat",
)
one.add(
    "desperate",
    _BERG,
    "Tosses a coin, then cooperates only after mutual defection.",
    partial(memory_one, 0, 0, 0, 1, 0.5),
)
one.add(
    "hopeless",
    _BERG,
    "Tosses a coin, then defects only after mutual cooperation.",
    partial(memory_one, 0, 1, 1, 1, 0.5),
)
one.add(
    "willing",
    _BERG,
    "Tosses a coin, then defects only after mutual defection.",
    partial(memory_one, 1, 1, 1, 0, 0.5),
)
one.add(
    "firm-but-fair",
    "Frean 1994",
    "Tit for tat that ends mutual defection two times in three.",
    partial(memory_one, 1, 0, 1, 2 / 3, 1),
)
one.add(
    "stochastic-cooperator",
    "Adami and Hintze 2013",
    "Cooperates with chances 0.935, 0.229, 0.266 and 0.42 after CC, CD, DC and DD.",
    partial(memory_one, 0.935, 0.229, 0.266, 0.42, 1),
)
one.add(
    "win-shift-lose-stay",
    "Li, Hingston and Kendall 2011",
    "Defects, then cooperates whenever the last two moves differed.",
    partial(memory_one, 0, 1, 1, 0, 0),
    "reverse-pavlov",
)
one.add(
    "generous-pavlov",
    "Wu and Axelrod 1995",
    "Pavlov that cooperates one time in ten when it would defect.",
    partial(memory_one, 1, 0.1, 0.1, 1, 1),
)


@one("stochastic-wsls", AXELROD_LIBRARY)
def stochastic_wsls(ep: Chance = 0.05) -> Machine:
    """Pavlov that makes the other move with chance ep."""
    return memory_one(1 - ep, ep, ep, 1 - ep)


@one("soft-joss", PRISON)
def soft_joss(q: Chance = 0.9) -> Machine:
    """Tit for tat that answers a defection only with chance q."""
    return memory_one(1, 1 - q, 1, 1 - q)


@few("aon2", "Hilbe et al. 2017", "all-or-none-2")
def all_or_none() -> Machine:
    """Cooperates twice, then only if both players moved alike in each of the last two rounds."""
    return from_window(2, 2, lambda mine, theirs: defect_if(mine != theirs), "CC")


@few("delayed-aon1", "Hilbe et al. 2017")
def delayed_all_or_none() -> Machine:
    """Cooperates twice, then only after two rounds of like moves or straight after mutual defection."""
    return from_window(
        2, 2, lambda mine, theirs: defect_if(mine != theirs and mine[-1] + theirs[-1] != "DD"), "CC"
    )


@few("capri", "Murase and Baek 2020")
def capri() -> Machine:
    """Punishes a slip once, accepts one punishment for its own, and takes any way out of mutual defection."""
    accepting = [("CCD", "CCC"), ("CDC", "CCD"), ("DCC", "CDC"), ("CCC", "DCC")]
    having_punished = [("CCD", "CDC"), ("CDC", "DCC"), ("DCC", "CCC")]
    recovering = [("DDD", "DDC"), ("DDC", "DCC"), ("DDC", "DDC"), ("DCC", "DCC")]
    kind = {("CCC", "CCC"), *accepting, *having_punished, *recovering, *(pair[::-1] for pair in recovering)}
    return from_window(
        3, 3, lambda mine, theirs: defect_if((mine.rjust(3, "C"), theirs.rjust(3, "C")) not in kind)
    )


@few("winner12", "Mathieu and Delahaye 2015")
def winner12() -> Machine:
    """Cooperates twice, then plays tit for tat, except after its own D, when it cooperates only on C then D."""
    return from_window(
        1, 2, lambda mine, theirs: theirs[-1] if mine == "C" else defect_if(theirs != "CD"), "CC"
    )


@few("winner21", "Mathieu and Delahaye 2015")
def winner21() -> Machine:
    """Opens D, C, then plays tit for tat, except after its own D, when it needs two cooperations running."""
    return from_window(
        1, 2, lambda mine, theirs: theirs[-1] if mine == "C" else defect_if("D" in theirs), "DC"
    )


@few("mem2", "Li and Kendall 2014")
def mem2() -> Machine:
    """Every two rounds picks tit for tat, tit for two tats or defection; twice defection, and it stays so."""

    def step(mine: str, theirs: str, earlier: str, mode: str, strikes: int, due: bool) -> State:
        rounds = {earlier, mine + theirs}
        if due and strikes < 2:
            mode = "copy" if rounds == {"CC"} else "patient" if rounds == {"CD", "DC"} else "defect"
            strikes += mode == "defect"
        move = {"copy": theirs, "patient": defect_if(last(earlier, 1) + theirs == "DD"), "defect": "D"}[mode]
        return move, mine + theirs, mode, strikes, not due

    return from_steps(("C", "", "copy", 0, False), step)


def _fortress(password: int) -> Machine:
    def step(mine: str, theirs: str, heard: int) -> State:
        heard = (heard if theirs == "C" else 0) if heard == password else (heard + 1 if theirs == "D" else 0)
        return defect_if(heard < password), heard

    return from_steps(("D", 0), step)


for _size, _word in (3, "two"), (4, "three"):
    automaton.add(
        f"fortress{_size}",
        "Ashlock and Ashlock 2006",
        f"Defects until the opponent defects {_word} times running, then cooperates as long as they do.",
        partial(_fortress, _size - 1),
    )


@automaton("ripoff", "Ashlock and Kim 2008")
def ripoff() -> Machine:
    """Alternates D and C until the opponent defects, then cooperates once and plays tit for tat."""
    return from_graph(
        "take",
        take=("D", "give", "calm"),
        give=("C", "take", "calm"),
        calm=("C", "calm", "cross"),
        cross=("D", "calm", "cross"),
    )


@automaton("pun1", "Ashlock, Kim and Leahy 2006")
def pun1() -> Machine:
    """Defects first, cooperates on every even turn, and plays tit for tat on the other odd ones."""
    return from_graph(
        "cross", cross=("D", "even", "even"), even=("C", "calm", "cross"), calm=("C", "even", "even")
    )


@automaton("usually-cooperates", "Ashlock, Kim and Ashlock 2009")
def usually_cooperates() -> Machine:
    """Cooperates, except just after the opponent ends an odd number of defections running."""
    return from_graph(
        "calm", calm=("C", "calm", "wary"), wary=("C", "cross", "calm"), cross=("D", "calm", "wary")
    )


@automaton("usually-defects", "Ashlock, Kim and Ashlock 2009")
def usually_defects() -> Machine:
    """Defects, except just after the opponent ends an odd number of cooperations running."""
    return from_graph(
        "cross", cross=("D", "wary", "cross"), wary=("D", "cross", "calm"), calm=("C", "wary", "cross")
    )
