"""Games and seated players, as the records that the kernels read."""

import math
from typing import Any

import numpy as np

from arena.core.arrays import Array, Floats
from arena.engine.automaton import Automaton, with_noise
from arena.engine.conditions import Conditions
from arena.engine.layout import TABLE
from arena.engine.program import Native, Program
from arena.engine.streams import CERTAIN, label_key, thresholds
from arena.games.stochastic import StochasticGame
from arena.jit.pointers import address_of


class Packer:
    """Fills records, and owns every array whose address it writes into one."""

    def __init__(self, game: StochasticGame, conditions: Conditions) -> None:
        self._game, self._conditions = game, conditions
        self._owned: list[object] = []

    def table(self, seed: int, shortcuts: bool) -> np.void:
        game, conditions, moves = self._game, self._conditions, self._game.transitions
        widths = np.rint(moves.chances * CERTAIN).astype(np.int64)
        running = np.cumsum(widths)
        branches = running - (running - widths)[moves.offsets[:-1]][moves.rows]
        start = thresholds(game.start)
        largest, whole = float(np.abs(game.transition_rewards).max()), not (game.transition_rewards % 1).any()
        record: np.void = np.zeros(1, dtype=TABLE)[0]
        self._fill(
            record,
            player_count=game.player_count,
            state_count=game.state_count,
            joint_count=game.joint_count,
            entry_count=len(moves.targets),
            certain=conditions.turns is not None and _is_certain(start) and _is_certain(branches),
            start_at=start,
            terminal_at=game.terminal,
            offsets_at=moves.offsets,
            targets_at=moves.targets,
            branches_at=branches,
            rewards_at=game.transition_rewards,
            largest_reward=largest,
            sums_round=conditions.discount < 1 or not whole or largest * conditions.longest > 2**53,
            turns=conditions.turns or 0,
            log_continuation=math.log(conditions.continuation) if conditions.continuation else -math.inf,
            discount=conditions.discount,
            restart=conditions.restart,
            shortcuts=shortcuts,
            seed_key=label_key(seed),
        )
        return record

    def player(self, record: np.void, label: str, form: Automaton | Program, seat: int) -> None:
        self._fill(record, label_key=label_key(label), width=self._game.shape[seat], certain=True)
        if isinstance(form, Automaton):
            self._automaton(record, form)
            self._play(record, form.play, seat)
        else:
            self._program(record, form)
            self._play(record, np.eye(self._game.shape[seat])[form.perspective.played, None], seat)

    def _play(self, record: np.void, play: Floats, seat: int) -> None:
        table = thresholds(with_noise(play, self._game.legal[seat], self._conditions.noise))
        _, states, width = table.shape
        certain = record["certain"] and _is_certain(table)
        self._fill(
            record,
            play_at=table,
            mode_stride=states * width,
            state_stride=width * (states > 1),
            certain=certain,
        )

    def _automaton(self, record: np.void, automaton: Automaton) -> None:
        start, branches = thresholds(automaton.start), thresholds(automaton.chances)
        self._fill(
            record,
            certain=_is_certain(start) and _is_certain(branches),
            start_at=start,
            mode_count=automaton.state_count,
            targets_at=automaton.targets,
            branches_at=branches,
            next_state_count=automaton.targets.shape[2],
            branch_count=automaton.targets.shape[3],
        )

    def _program(self, record: np.void, program: Program) -> None:
        view = program.perspective
        self._fill(
            record,
            first_memory_at=program.memory,
            memory_size=len(program.memory),
            action_count=view.action_count,
            their_action_count=view.their_action_count,
            seen_at=view.seen,
            legal_at=view.legal,
            payoffs_at=view.payoffs,
            their_payoffs_at=view.their_payoffs,
        )
        if isinstance(program.native, Native):
            native = program.native
            self._fill(record, act_at=native.act, observe_at=native.observe, parameters_at=native.parameters)
            self._fill(record, reads_record=native.reads_record)

    def _fill(self, record: np.void, **fields: Any) -> None:
        for name, value in fields.items():
            if isinstance(value, np.ndarray):
                array = np.ascontiguousarray(value)
                self._owned.append(array)
                value = address_of(array)
            record[name] = value


def _is_certain(table: Array) -> bool:
    return not (table % CERTAIN).any()
