"""The records that Python and the kernels share. Fields that end in `_at` hold addresses."""

from typing import Any

import numpy as np

from arena.jit.kernels import helper
from arena.jit.pointers import caster


def _record(whole: str, real: str) -> np.dtype[np.void]:
    fields = [(name, np.int64) for name in whole.split()] + [(name, np.float64) for name in real.split()]
    return np.dtype(fields, align=True)


# One entrant in one seat. A program's `mode` is the action that it intends; a machine's is its state.
PLAYER = _record(
    """
    label_key certain width
    play_at mode_stride state_stride
    start_at mode_count targets_at branches_at next_state_count branch_count
    act_at observe_at reads_record interpreted parameters_at first_memory_at memory_size
    action_count their_action_count seen_at legal_at payoffs_at their_payoffs_at
    """,
    "",
)

# What one seat holds during a match.
SEAT = _record(
    """
    index slot table_at player_at entrant
    mode choice action shift move_stream branch_stream own_stream own_draws my_defections their_defections
    memory_at mine_at theirs_at intended_at
    """,
    "score total total_error",
)

# The game, the conditions, the work to do, and the state of the match in hand.
TABLE = _record(
    """
    player_count state_count joint_count entry_count certain
    start_at terminal_at offsets_at targets_at branches_at rewards_at
    turns restart shortcuts recording sums_round seed_key
    players_at seats_at pairings_at pairing_count first last tallies_at stop_at
    counts_at lanes_at draws_at moves_at history_rewards_at states_at
    pairing repetition key game_stream observers turn state done chancy failed_seat
    """,
    "log_continuation discount largest_reward weight",
)

PLAYER_BYTES, SEAT_BYTES = PLAYER.itemsize, SEAT.itemsize
NO_CHOICE = -1

player_at, seat_at, table_at = caster(PLAYER), caster(SEAT), caster(TABLE)


@helper
def seat_of(table: Any, index: int) -> Any:
    return seat_at(table.seats_at + index * SEAT_BYTES)
