"""A faster way through the commonest case: two machines, fixed length, one game state.

It makes the moves that `loop.play_match` would, from the same draws, and only counts outcomes.
"""

from typing import Any

from arena.engine.layout import player_at, seat_of
from arena.engine.loop import first_mode, move_stream
from arena.engine.streams import draw, half, pick
from arena.jit.kernels import helper
from arena.jit.pointers import floats_at, ints_at

# Repetitions that advance together, so the processor works on one while another waits for a load.
LANES = 32
LANE_WORDS = 2
MAX_JOINT_ACTIONS = 1024
_TURNS_BETWEEN_STOP_CHECKS = 2**16


@helper
def applies(table: Any) -> bool:
    fits = table.player_count == 2 and table.state_count == 1 and table.joint_count <= MAX_JOINT_ACTIONS
    if not fits or table.turns == 0 or table.discount != 1 or table.recording:
        return False
    # A program has no branches.
    return bool(_player(table, 0).branch_count == 1 and _player(table, 1).branch_count == 1)


@helper
def _player(table: Any, index: int) -> Any:
    return player_at(seat_of(table, index).player_at)


@helper
def _arrays(table: Any) -> Any:
    first, second = _player(table, 0), _player(table, 1)
    return (
        ints_at(first.play_at),
        ints_at(second.play_at),
        ints_at(first.targets_at),
        ints_at(second.targets_at),
    )


@helper
def _step(arrays: Any, rows: int, columns: int, mine: int, theirs: int, bits: int) -> tuple[int, int, int]:
    """The joint action from a pair of states, and the next pair."""
    row = pick(arrays[0], mine * rows, rows, half(bits, 0))
    joint = row * columns + pick(arrays[1], theirs * columns, columns, half(bits, 32))
    return joint, arrays[2][mine * rows * columns + joint], arrays[3][theirs * rows * columns + joint]


@helper
def _lane(table: Any, lane: int, joints: int) -> Any:
    """A lane holds the two states, and then a count for each joint action."""
    return ints_at(table.lanes_at + 8 * lane * (LANE_WORDS + joints))


@helper
def _advance(table: Any, lane_count: int, begin: int, end: int, rows: int, columns: int) -> None:
    arrays, lanes, bits = _arrays(table), ints_at(table.lanes_at), ints_at(table.draws_at)
    width, chancy = LANE_WORDS + rows * columns, table.chancy
    for turn in range(begin, end):
        # Drawing for all lanes in a loop of its own lets the compiler use vector instructions.
        for lane in range(lane_count if chancy else 0):
            bits[LANES + lane] = draw(bits[lane], turn)
        for lane in range(lane_count):
            at = lane * width
            joint, lanes[at], lanes[at + 1] = _step(
                arrays, rows, columns, lanes[at], lanes[at + 1], bits[LANES + lane]
            )
            lanes[at + LANE_WORDS + joint] += 1


@helper
def start_lane(table: Any, lane: int, key: int) -> None:
    words = _lane(table, lane, table.joint_count)
    ints_at(table.draws_at)[lane] = move_stream(key, 0)
    words[0], words[1] = first_mode(_player(table, 0), key, 0), first_mode(_player(table, 1), key, 1)
    for joint in range(table.joint_count):
        words[LANE_WORDS + joint] = 0


@helper
def play_lanes(table: Any, lane_count: int) -> None:
    rows, columns = _player(table, 0).width, _player(table, 1).width
    begin = 0
    while begin < table.turns and not ints_at(table.stop_at)[0]:
        end = min(begin + _TURNS_BETWEEN_STOP_CHECKS, table.turns)
        if rows == 2 and columns == 2:
            _advance(table, lane_count, begin, end, 2, 2)  # the constants unroll the search
        else:
            _advance(table, lane_count, begin, end, rows, columns)
        begin = end


@helper
def play_cycle(table: Any) -> None:
    """Play lane 0 of a pair that leaves nothing to chance, skipping whole cycles (Brent 1980)."""
    arrays, lane = _arrays(table), ints_at(table.lanes_at)
    rows, columns = _player(table, 0).width, _player(table, 1).width
    mine, theirs = lane[0], lane[1]
    mark, since, span = (mine, theirs), 0, 1
    left, laps, lap_left = table.turns, 1, 0
    while left > 0 and not ints_at(table.stop_at)[0]:
        joint, mine, theirs = _step(arrays, rows, columns, mine, theirs, 0)
        times = laps if lap_left > 0 else 1
        lane[LANE_WORDS + joint] += times
        left, lap_left, since = left - times, lap_left - 1, since + 1
        if lap_left < 0 and (mine, theirs) == mark and left >= since:
            laps, lap_left = left // since, since
        elif since == span:
            mark, since, span = (mine, theirs), 0, 2 * span


@helper
def finish_lane(table: Any, lane: int) -> None:
    """Leave in the seats and the counts what `play_match` would have."""
    counts = ints_at(table.lanes_at + 8 * (lane * (LANE_WORDS + table.joint_count) + LANE_WORDS))
    rewards, joints = floats_at(table.rewards_at), table.joint_count
    first = second = 0.0
    for joint in range(joints):
        first += counts[joint] * rewards[joint]
        second += counts[joint] * rewards[joints + joint]
        ints_at(table.counts_at)[joint] += counts[joint]
    seat_of(table, 0).total, seat_of(table, 1).total, table.weight = first, second, table.turns
