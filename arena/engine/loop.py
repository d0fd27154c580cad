"""The rules of a match. Every form of player, compiled or interpreted, goes through this loop."""

import math
from typing import Any

from arena.engine.layout import NO_CHOICE, SEAT_BYTES, player_at, seat_of
from arena.engine.streams import BRANCHES, GAME, LENGTH, MOVES, OWN, PURPOSES, draw, half, pick, uniform
from arena.jit.kernels import helper
from arena.jit.pointers import bytes_at, call, floats_at, ints_at


@helper
def play_match(table: Any) -> bool:
    """Play the match `table.key`, adding its joint actions to the counts. False if it was cut short."""
    game_stream = draw(table.key, GAME)
    length = table.turns
    if length == 0:
        length = 1 + int(math.log(1 - uniform(draw(table.key, LENGTH), 0)) / table.log_continuation)
    table.turn = table.done = 0
    table.weight = 0.0
    table.state = state = pick(ints_at(table.start_at), 0, table.state_count, half(draw(game_stream, -1), 0))
    for index in range(table.player_count):
        _sit_down(seat_of(table, index), table.key)
    weight = 1.0
    for turn in range(length):
        joint = _choose_moves(table, turn, state)
        if joint < 0 or ints_at(table.stop_at)[0]:
            return False
        ints_at(table.counts_at)[joint] += 1
        entry, arrival, bits = joint, 0, 0
        if table.state_count > 1:
            bits = draw(game_stream, turn)
            offsets, row = ints_at(table.offsets_at), state * table.joint_count + joint
            entry = offsets[row]
            entry += pick(ints_at(table.branches_at), entry, offsets[row + 1] - entry, half(bits, 0))
            arrival = ints_at(table.targets_at)[entry]
            table.done = bytes_at(table.terminal_at)[arrival]
        if table.recording:
            ints_at(table.states_at)[turn] = state
        table.turn, table.state = turn + 1, arrival
        state = arrival
        if table.done and table.restart:
            state = pick(ints_at(table.start_at), 0, table.state_count, half(bits, 32))
        if not _settle_turn(table, turn, joint, entry, state, weight):
            return False
        table.weight += weight
        # Subnormal weights would be slow, and add nothing.
        weight = weight * table.discount if weight > 1e-200 else 0.0
        if table.done:
            if not table.restart:
                break
            table.state, table.done = state, 0
    return True


@helper
def move_stream(key: int, slot: int) -> Any:
    return draw(key, MOVES + PURPOSES * (slot >> 1))


@helper
def first_mode(player: Any, key: int, slot: int) -> int:
    bits = half(draw(draw(key, BRANCHES + PURPOSES * slot), -1), 0)
    return pick(ints_at(player.start_at), 0, player.mode_count, bits)


@helper
def _sit_down(seat: Any, key: int) -> None:
    player = player_at(seat.player_at)
    seat.move_stream = move_stream(key, seat.slot)
    seat.branch_stream = draw(key, BRANCHES + PURPOSES * seat.slot)
    seat.own_stream = draw(key, OWN + PURPOSES * seat.slot)
    seat.mode = first_mode(player, key, seat.slot)
    seat.own_draws = seat.my_defections = seat.their_defections = 0
    seat.score = seat.total = seat.total_error = 0.0
    memory, first = floats_at(seat.memory_at), floats_at(player.first_memory_at)
    for cell in range(player.memory_size):
        memory[cell] = first[cell]


@helper
def _ask(table: Any, index: int, function_at: int) -> Any:
    """Call a program. It reports success by leaving a choice, since an exception cannot cross C."""
    seat = seat_of(table, index)
    seat.choice = NO_CHOICE
    call(function_at, table.seats_at + index * SEAT_BYTES)
    return seat.choice


@helper
def _choose_moves(table: Any, turn: int, state: int) -> int:
    """The executed joint action, or -1 if a player failed to choose."""
    joint = 0
    for index in range(table.player_count):
        seat = seat_of(table, index)
        player = player_at(seat.player_at)
        if player.act_at:
            choice, count = _ask(table, index, player.act_at), player.action_count
            if choice < 0 or choice >= count or not bytes_at(player.legal_at)[state * count + choice]:
                table.failed_seat = index
                return -1
            seat.mode = choice
        # Noise is folded into the thresholds, so one draw settles both the intention and the slip.
        row = seat.mode * player.mode_stride + state * player.state_stride
        bits = half(draw(seat.move_stream, turn), seat.shift)
        seat.action = action = pick(ints_at(player.play_at), row, player.width, bits)
        joint = joint * player.width + action
    return joint


@helper
def _settle_turn(table: Any, turn: int, joint: int, entry: int, state: int, weight: float) -> bool:
    """Pay everyone, move the machines on, and show the programs what happened."""
    observers = 0
    for index in range(table.player_count):
        seat = seat_of(table, index)
        player = player_at(seat.player_at)
        reward = floats_at(table.rewards_at)[index * table.entry_count + entry]
        # Kahan's sum, so that equal totals reached in a different order are still a draw.
        term = weight * reward - seat.total_error
        total = seat.total + term
        seat.total_error, seat.total = (total - seat.total) - term, total
        if table.recording:
            seat.score += reward
            ints_at(table.moves_at)[turn * table.player_count + index] = seat.action
            floats_at(table.history_rewards_at)[turn * table.player_count + index] = reward
        if player.act_at:
            mine, theirs = ints_at(player.seen_at)[2 * joint], ints_at(player.seen_at)[2 * joint + 1]
            ints_at(seat.mine_at)[turn] = mine
            ints_at(seat.theirs_at)[turn] = theirs
            ints_at(seat.intended_at)[turn] = seat.mode
            seat.my_defections += mine != 0
            seat.their_defections += theirs != 0
            observers |= player.observe_at
        else:
            row = seat.mode * table.joint_count + joint
            if player.next_state_count > 1:
                row = row * player.next_state_count + state
            if player.branch_count > 1:
                row *= player.branch_count
                bits = half(draw(seat.branch_stream, turn), 0)
                row += pick(ints_at(player.branches_at), row, player.branch_count, bits)
            seat.mode = ints_at(player.targets_at)[row]
    for index in range(table.player_count if observers else 0):
        observe_at = player_at(seat_of(table, index).player_at).observe_at
        if observe_at and _ask(table, index, observe_at) == NO_CHOICE:
            table.failed_seat, table.turn = index, turn
            return False
    return True
