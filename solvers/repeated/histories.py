"""Play in words. Actions that are only numbered are called actions, lest they pass for payoffs."""

import itertools
from collections.abc import Iterable

from arena.engine.machine import Machine
from arena.games.matrix import Game
from arena.solvers.matrix.payoffs import numbered, spell_action, spell_outcome
from arena.solvers.repeated.seating import Model

_RUNS_SHOWN = 12


def spell_history(game: Game, history: Iterable[tuple[int, ...]]) -> str:
    """Runs of one joint action are counted, and of many runs only the last are named."""
    runs = [(moves, len(list(run))) for moves, run in itertools.groupby(history)]
    shown = runs if len(runs) <= _RUNS_SHOWN else runs[-4:]
    skipped = sum(times for _, times in runs[: len(runs) - len(shown)])
    parts = [spell_outcome(game, moves) + f" {times:,} times" * (times > 1) for moves, times in shown]
    return f"{skipped:,} turns, then " * (skipped > 0) + "actions " * numbered(game) + ", then ".join(parts)


def spell_play(game: Game, seat: int, reply: Machine, opponent: Model | None, turns: int | None) -> str:
    """What a `reply` that leaves nothing to chance brings about, until the opponent's move is left to it."""
    mine, theirs = int(reply.start.argmax()), 0 if opponent is None else opponent.first
    history: list[tuple[int, ...]] = []
    met: dict[tuple[int, int], int] = {}
    while len(history) != turns:
        if turns is None and met.setdefault((mine, theirs), len(history)) < len(history):
            return _spell_cycle(game, history[: met[mine, theirs]], history[met[mine, theirs] :])
        action = int(reply.play[mine].argmax())
        if opponent is None or opponent.play[theirs].max() < 1:
            before = f"{spell_history(game, history)}, then " if history else ""
            return f"{before}{spell_action(game.actions[seat][action])} against a move that is left to chance"
        answer = int(opponent.play[theirs].argmax())
        history.append((answer, action) if seat else (action, answer))
        mine, theirs = (
            int(reply.next_state[mine, action, answer]),
            int(opponent.next_state[theirs, answer, action]),
        )
    return spell_history(game, history)


def _spell_cycle(game: Game, before: list[tuple[int, ...]], cycle: list[tuple[int, ...]]) -> str:
    while before and before[-1] == cycle[-1]:
        cycle = [before.pop(), *cycle[:-1]]
    repeated = f"{spell_history(game, cycle[:1])} for ever"
    if len(set(cycle)) > 1:
        repeated = f"a cycle of {spell_history(game, cycle)}"
    return f"{spell_history(game, before)}, then {repeated}" if before else repeated
