"""The entries in Axelrod's second tournament that keep several modes and counters."""

from typing import Any

from arena.engine.perspective import C, D
from arena.strategies.catalogue.first_tournament import far_from_a_coin
from arena.strategies.catalogue.second_tournament import SOURCE, family
from arena.strategies.declaring import cooperate_with, rule, their_last


@family("borufsen", SOURCE, "second-by-borufsen")
@rule(memory=6)
def borufsen(view: Any) -> int:
    """Tit for tat that breaks echoes and deadlocks, and defects for 25 turns against hostile or random play."""
    repaid, hostile, deadlock, echo, pardon, memory = 0, 2, 3, 4, 5, view.memory
    if not view.turn:
        return C
    mine, theirs = view.mine[-1], view.theirs[-1]
    my_earlier, their_earlier = (view.mine[-2], view.theirs[-2]) if view.turn > 1 else (0, 0)
    memory[repaid + my_earlier] += view.turn > 1 and theirs == C
    was_hostile = memory[hostile]
    if view.turn > 1 and view.turn % 25 == 1:
        total = memory[repaid + C] + memory[repaid + D]
        memory[hostile] = total < 3 or (7 < total < 18 and memory[repaid + C] / total < 0.7)
        memory[repaid + C] = memory[repaid + D] = 0
    if was_hostile or memory[hostile]:
        memory[deadlock] = memory[echo] = memory[pardon] = 0
        return D
    memory[deadlock] = (memory[deadlock] + 1) * mine * theirs
    memory[echo] = (memory[echo] + 1) * (mine != theirs and mine == their_earlier and theirs == my_earlier)
    if memory[deadlock] == 3:
        memory[deadlock] = 0
        return C
    if memory[echo] == 3:
        memory[echo], memory[pardon] = 0, 1
    if theirs == D and memory[pardon]:
        memory[pardon] = 0
        return C
    return their_last(view)


@family("weiner", SOURCE, "second-by-weiner")
@rule(memory=4)
def weiner(view: Any) -> int:
    """Tit for tat that now and then pardons a D soon after an odd run of them, but defects after 5 Ds in 12."""
    recent, run, lenient, next_pardon, memory = 0, 1, 2, 3, view.memory
    if not view.turn:
        return C
    theirs = view.theirs[-1]
    pardons = theirs == D and memory[lenient] == 1 and view.turn >= memory[next_pardon]
    memory[next_pardon] += 20 * pardons
    if view.turn > 1:
        memory[recent] += view.theirs[-2] - (view.theirs[-14] if view.turn > 13 else 0)
    if memory[lenient]:
        memory[lenient] = 0
    elif theirs == D:
        memory[run] = 1 - memory[run]
    else:
        memory[lenient], memory[run] = memory[run], 0
    return D if memory[recent] >= 5 or (theirs == D and not pardons) else C


@family("second-by-tideman-and-chieruzzi", SOURCE)
@rule(memory=5)
def tideman_and_chieruzzi(view: Any) -> int:
    """Cooperates while it leads by a margin that grows with each run of defections, and grants fresh starts."""
    lead, margin, growth, restarted, restarting, memory = 0, 1, 2, 3, 4, view.memory
    if not view.turn:
        return C
    mine, theirs = view.mine[-1], view.theirs[-1]
    if memory[restarting]:
        memory[lead] = memory[margin] = memory[growth] = memory[restarting] = 0
        memory[restarted] = view.turn + 1
        return C
    memory[lead] += view.payoffs[mine, theirs] - view.their_payoffs[mine, theirs]
    new_run = theirs == D and (view.turn == 1 or view.theirs[-2] == C)
    if new_run:
        memory[margin] += memory[growth]
        memory[growth] += 5
    if memory[lead] >= memory[margin]:
        return C
    if new_run or view.turn + 1 - memory[restarted] < 10:
        return D
    memory[restarting] = far_from_a_coin(float(view.their_defections), float(view.turn))
    return C if memory[restarting] else D


@family("richard-hufford", SOURCE, "second-by-richard-hufford")
@rule(memory=(2, 0, 2, 21, -9, 2, 2))
def richard_hufford(view: Any) -> int:
    """Cooperates, copies or defects by how faithfully it is echoed, and tries a D after a long run of Cs."""
    echoes, recent_misses, streak, needed, tried, replies, memory = 0, 1, 2, 3, 4, 5, view.memory
    if not view.turn:
        return C
    theirs = view.theirs[-1]
    missed = theirs != (view.mine[-2] if view.turn > 1 else C)
    memory[echoes] += not missed
    memory[recent_misses] += missed
    if view.turn > 4:
        memory[recent_misses] -= view.theirs[-5] != (view.mine[-6] if view.turn > 5 else C)
    if view.turn == memory[tried] + 2:
        memory[replies + theirs] += 1
        memory[needed] = int(20 * memory[replies + D] / memory[replies + C]) + 1
        memory[streak] = 0
        return C
    if view.turn > memory[tried] + 2:
        memory[streak] = (memory[streak] + 1) * (theirs == C)
        if memory[streak] >= memory[needed]:
            memory[tried] = view.turn
            return D
    share = memory[echoes] / (view.turn + 1)
    if share > 0.9 and not memory[recent_misses]:
        return C
    return their_last(view) if share >= 0.625 and memory[recent_misses] <= 2 else D


@family("rowsam", SOURCE, "second-by-rowsam")
@rule(memory=2)
def rowsam(view: Any) -> int:
    """Cooperates, but answers a poor score on every sixth turn with D, C, D, and too many with D for ever."""
    distrust, warned, memory, turn = 0, 1, view.memory, view.turn + 1
    if memory[distrust] > 6:
        return D
    if turn % 6:
        return D if memory[warned] and turn == memory[warned] + 2 else C
    if turn % 18 == 0 and memory[distrust] >= 3:
        memory[distrust] -= 1
    mean = view.my_score / turn
    if mean >= 2.5:
        return C
    memory[distrust] += 5 if mean < 1 else 3 if mean < 1.5 else 2 if mean < 2 else 1
    memory[warned] = turn
    return D


@family("tranquilizer", SOURCE, "second-by-tranquilizer")
@rule(memory=(0, 0, 5, 0, 1, 1, 0))
def tranquilizer(view: Any) -> int:
    """While it scores well, slips in a D and two Cs, more often if that has paid; when it scores badly, tit for tat."""
    since, run, worth, samples, score, memory = 0, 1, 2, 4, 6, view.memory
    if not view.turn:
        return C
    mine, theirs, turn = view.mine[-1], view.theirs[-1], view.turn + 1
    memory[run] = (memory[run] + 1) * theirs
    # It reckons with the payoffs 3, 0, 5, 1 in any game.
    points = 3 - 3 * theirs + 2 * mine - mine * theirs
    memory[score] += points
    if memory[since]:
        lag = int(memory[since]) - 1
        memory[worth + lag] = (memory[worth + lag] * memory[samples + lag] + points) / (
            memory[samples + lag] + 1
        )
        memory[samples + lag] += 1
        memory[since] = 0 if lag else 2
        if not lag:
            return C
    if memory[score] / turn >= 2.25:
        gain = (memory[worth] + memory[worth + 1] - 5) / 15
        move = cooperate_with(view, 0.95 - gain + 1 / (turn * turn) - theirs / 4)
        memory[since] = move
        return move
    if memory[score] / turn >= 1.75:
        kindness = (view.turn - view.their_defections + 5) / turn
        return cooperate_with(
            view, 0.25 + kindness - memory[run] / 4 + (view.my_defections - view.their_defections) / 20
        )
    return their_last(view)


# Harrington's memory starts with a table of the opponent's moves after each of the four rounds.
_MODE, _WAS_HOSTILE, _PATIENCE, _OWED, _SINCE_TRY, _BURNED, _TRIES, _RUN, _SIDE, _ECHO, _ECHOES = (
    *range(8, 18),
    19,
)
_USUAL, _FAIR_WEATHER, _HOSTILE = 0, 1, 2


def _replies_look_random(view: Any) -> bool:
    table, count = view.memory, view.turn - 1
    defections = table[1] + table[3] + table[5] + table[7]
    if table[0] / count >= 0.8 or not 0.25 <= defections / count <= 0.75:
        return False
    statistic = 0.0
    for cell in range(8):
        expected = (table[cell] + table[cell ^ 1]) * (defections if cell & 1 else count - defections) / count
        if expected > 1:
            statistic += (expected - table[cell]) ** 2 / expected
    return bool(statistic <= 3)


def _harrington_cooperates(view: Any) -> int:
    view.memory[_OWED] -= 1
    view.memory[_SINCE_TRY] += view.memory[_SINCE_TRY] > 0
    return C


def _harrington_as_usual(view: Any, theirs: int) -> int:
    memory, turn = view.memory, view.turn + 1
    memory[_RUN] = (memory[_RUN] + 1) * theirs
    if memory[_RUN] < 20:
        memory[_SIDE] = 1 - memory[_SIDE]
        echo = _ECHO + int(memory[_SIDE])
        memory[echo] = (memory[echo] + 1) * theirs
        if memory[echo] >= (5 if memory[_ECHOES] < 8 else 3):
            memory[echo] = 0
            memory[_ECHOES] += 1
            return _harrington_cooperates(view)
        if memory[_OWED] > 0:
            return _harrington_cooperates(view)
        if turn == 37 or (turn > 37 and not memory[_BURNED] and view.random() < 0.25 + 0.05 * memory[_TRIES]):
            memory[_TRIES] += turn > 37
            memory[_OWED], memory[_SINCE_TRY] = 2, 1
            return D
    if theirs == C:
        return _harrington_cooperates(view)
    memory[_ECHO + int(memory[_SIDE])] += 1
    return D


@family("harrington", SOURCE, "second-by-harrington")
@rule(memory=_ECHOES + 1)
def harrington(view: Any) -> int:
    """Tit for tat that breaks echoes, defects against random play, and from turn 37 tries D, C, C until punished."""
    if not view.turn:
        return C
    memory, theirs, turn = view.memory, view.theirs[-1], view.turn + 1
    if memory[_MODE] == _HOSTILE:
        memory[_PATIENCE] += 4 * theirs - 3
        if memory[_PATIENCE] < 11:
            return D
        memory[_MODE], memory[_WAS_HOSTILE], memory[_OWED] = _USUAL, 1, 2
        return C
    if turn > 2:
        memory[4 * view.mine[-2] + 2 * view.theirs[-2] + theirs] += 1
    if turn % 15 == 0 and turn > 15 and not memory[_WAS_HOSTILE] and _replies_look_random(view):
        memory[_MODE] = _HOSTILE
        return D
    memory[_BURNED] += memory[_SINCE_TRY] == 2 and theirs == D
    if turn == 38 and theirs == D and view.their_defections == 1:
        memory[_MODE] = _FAIR_WEATHER
        return C
    if memory[_MODE] == _FAIR_WEATHER and theirs == C:
        return _harrington_cooperates(view)
    memory[_MODE] = _USUAL
    return _harrington_as_usual(view, theirs)
