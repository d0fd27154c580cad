"""Strategies that classify the opponent, or learn from their own payoffs."""

from functools import partial
from typing import Any

from arena.engine.machine import Machine
from arena.engine.perspective import C, D
from arena.engine.rule import Rule
from arena.strategies.automata import State, defect_if, from_steps
from arena.strategies.declaring import (
    AXELROD_LIBRARY,
    Chance,
    Count,
    Family,
    Real,
    cooperate_with,
    in_last_turns,
    rule,
    their_last,
    variant,
)

family = Family("adaptive")


@family("adaptive", "Li, Hingston and Kendall 2011")
@rule(memory=2)
def adaptive(view: Any) -> int:
    """Opens with six Cs and five Ds, then plays the move that has earned it more in all."""
    if view.turn:
        view.memory[view.mine[-1]] += view.payoffs[view.mine[-1], view.theirs[-1]]
    if view.turn < 11:
        return C if view.turn < 6 else D
    return C if view.memory[C] > view.memory[D] else D


@rule(memory=1)
def trusting(view: Any, rate: float = 0.5, threshold: float = 0.5, first: float = 0.5) -> int:
    """Cooperates at first, and then while a moving average of their cooperation is at least the threshold."""
    trust = view.memory[0]
    view.memory[0] = trust + rate * (1 - view.theirs[-1] - trust) if view.turn else first
    return C if not view.turn or view.memory[0] >= threshold else D


@family("adaptive-tft", "Tzafestas 2000", "adaptive-tit-for-tat")
def adaptive_tit_for_tat(rate: Chance = 0.5) -> Rule:
    """Cooperates while a moving average of the opponent's cooperation, which starts at the rate, is at least 1/2."""
    return trusting(rate, first=rate)


@variant("adaptive-tft-paper", "Tzafestas 2000")
def adaptive_as_published(rate: Chance = 0.5) -> Rule:
    """Adaptive-tft whose average starts at 1/2, whatever the rate."""
    return trusting(rate)


@family("adaptive-pavlov-2006", "Li 2007", "apavlov2006")
def adaptive_pavlov_2006() -> Machine:
    """Tit for tat for six turns; then every six it types the opponent by their moves and answers that type."""
    types = {"CCCCCC": "kind", "DDDDDD": "hostile", "DCDCDC": "suspicious", "DDCDDC": "pavlov"}

    def step(mine: str, theirs: str, block: str, kind: str) -> State:
        block += theirs
        if len(block) == 6:
            block, kind = "", types.get(block, kind or "hostile")
        answers = {
            "hostile": "D",
            "suspicious": "C" if len(block) < 2 else theirs,
            "pavlov": defect_if(not block),
        }
        return answers.get(kind, theirs), block, kind

    return from_steps(("C", "", ""), step)


@family("adaptive-pavlov-2011", "Li, Hingston and Kendall 2011", "apavlov2011")
def adaptive_pavlov_2011() -> Machine:
    """Every six turns picks tit for tat (after no Ds), tit for two tats (three) or defection (more)."""

    def step(mine: str, theirs: str, before: str, seen: int, defections: int, kind: str) -> State:
        seen, defections = seen + 1, defections + (theirs == "D")
        if seen == 6:
            kind = (
                "hostile"
                if defections > 3
                else {0: "kind", 3: "suspicious"}.get(defections, kind or "hostile")
            )
            seen = defections = 0
        answers = {"hostile": "D", "suspicious": defect_if(before + theirs == "DD")}
        return answers.get(kind, theirs), theirs, seen, defections, kind

    return from_steps(("C", "C", 0, 0, ""), step)


@family("bush-mosteller", "Izquierdo and Izquierdo 2008")
@rule(memory=(0.5, 0.5))
def bush_mosteller(view: Any, learning_rate: Chance = 0.5, aspiration: Real = 5 / 3) -> int:
    """Grows fonder of a move that paid more than the aspiration, and less fond of one that paid less."""
    urges, payoffs = view.memory, view.payoffs
    best = max(payoffs[C, C], payoffs[C, D], payoffs[D, C], payoffs[D, D])
    if view.turn and best != aspiration:
        mine = view.mine[-1]
        stimulus = max((payoffs[mine, view.theirs[-1]] - aspiration) / abs(best - aspiration), -1.0)
        urges[mine] += learning_rate * stimulus * (1 - urges[mine] if stimulus >= 0 else urges[mine])
    total = urges[C] + urges[D]
    return cooperate_with(view, urges[C] / total if total else 0.5)


@family("risky-q-learner", AXELROD_LIBRARY)
@rule(memory=4)
def risky_q_learner(view: Any, learning_rate: Chance = 0.9, discount: Chance = 0.9) -> int:
    """Q-learning on a state so fine that it recurs only after 12 defections running; until then, 95% C."""
    run, chosen, memory = 2, 3, view.memory
    memory[run] = (memory[run] + 1) * their_last(view)
    if memory[run] > 12:
        mine = int(memory[chosen])
        target = view.payoffs[mine, D] + discount * max(memory[C], memory[D])
        memory[mine] = (1 - learning_rate) * memory[mine] + learning_rate * target
    else:
        memory[C] = memory[D] = 0
    move = cooperate_with(view, 0.95 if memory[C] >= memory[D] else 0.05)
    memory[chosen] = move
    return move


for _name, _rate, _discount in ("arrogant", 0.9, 0.1), ("hesitant", 0.1, 0.9), ("cautious", 0.1, 0.1):
    variant.add(
        f"{_name}-q-learner",
        AXELROD_LIBRARY,
        f"Risky-q-learner with learning rate {_rate} and discount {_discount}, which matter only if S is not 0.",
        partial(risky_q_learner, _rate, _discount),
    )


@family("frequency-analyzer", AXELROD_LIBRARY)
@rule(memory=32)
def frequency_analyzer(view: Any) -> int:
    """Tit for tat, but from turn 31 meets two familiar rounds with C only if they led to C on a quarter of turns."""
    if view.turn < 6:
        return their_last(view)
    mine, theirs, counts = view.mine, view.theirs, view.memory
    middle = 2 * theirs[-2] + mine[-2]
    counts[16 * theirs[-3] + 8 * mine[-3] + 2 * middle + theirs[-1]] += 1
    now = 8 * middle + 4 * theirs[-1] + 2 * mine[-1]
    if view.turn < 30 or not counts[now + C] + counts[now + D]:
        return their_last(view)
    return C if 4 * counts[now + C] > view.turn else D


@family("stalker", "Andre, Honovan, Felipe and Frederico 2013")
@rule()
def stalker(view: Any) -> int:
    """By its mean payoff: D above R, C down to 2 or midway to P, D down to 1, then a coin. It defects last."""
    if in_last_turns(view, 1):
        return D
    if not view.turn:
        return C
    mean, reward = view.my_score / view.turn, view.payoffs[C, C]
    if mean > reward:
        return D
    if mean > 2 or (reward + view.payoffs[D, D]) / 2 < mean < reward:
        return C
    return D if 1 < mean < 2 else cooperate_with(view, 0.5)


@family("memory-decay", AXELROD_LIBRARY)
@rule(memory=2)
def memory_decay(
    view: Any, p_memory_delete: Chance = 0.1, p_memory_alter: Chance = 0.03, opening: Count = 15
) -> int:
    """Tit for tat at first; then it needs two remembered Cs for each D, while its memories flip and fade."""
    recalled = view.memory
    if view.turn:
        recalled[view.theirs[-1]] += 1
    if view.turn < max(opening, 1):
        return their_last(view)
    if view.random() < p_memory_alter:
        altered = cooperate_with(view, recalled[C] / (recalled[C] + recalled[D]))
        recalled[altered] -= 1
        recalled[1 - altered] += 1
    if view.random() < p_memory_delete:
        recalled[cooperate_with(view, recalled[C] / (recalled[C] + recalled[D]))] -= 1
    return D if recalled[C] < 2 * recalled[D] else C
