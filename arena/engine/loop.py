"""The rules of a match. Every form of player, compiled or interpreted, goes through this loop.

`plain` says that the game is a repeated one of two players with two actions each, and `lean` that moreover
nothing is recorded, observed, discounted or rounded. They are constants where the loop is inlined, so the
compiler makes faster copies from the same source.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from arena.engine.layout import NO_CHOICE, SEAT_BYTES, player_at, seat_at, seat_of
from arena.engine.streams import BRANCHES, GAME, LENGTH, MOVES, OWN, PURPOSES, draw, half, pick, uniform
from arena.jit.kernels import helper
from arena.jit.pointers import bytes_at, call, floats_at, ints_at


class _Place(NamedTuple):
    """What every turn reads of a seat and its player. After a call to a program, a record must be read anew."""

    address: int
    act_at: int
    play_at: int
    shift: int
    legal_at: int
    seen_at: int
    targets_at: int
    branch_count: int
    mine_at: int
    theirs_at: int
    intended_at: int


@helper
def _place(table: Any, index: int) -> _Place:
    seat = seat_of(table, index)
    player = player_at(seat.player_at)
    return _Place(
        table.seats_at + index * SEAT_BYTES, player.act_at, player.play_at, seat.shift, player.legal_at,
        player.seen_at, player.targets_at, player.branch_count, seat.mine_at, seat.theirs_at, seat.intended_at,
    )  # fmt: skip


@helper
def play_match(table: Any) -> bool:
    """Play the match `table.key`, adding its joint actions to the counts. False if it was cut short."""
    length = table.turns
    if length == 0:
        length = 1 + int(math.log(1 - uniform(draw(table.key, LENGTH), 0)) / table.log_continuation)
    table.turn = table.done = table.observers = 0
    table.game_stream = draw(table.key, GAME)
    table.state = pick(ints_at(table.start_at), 0, table.state_count, half(draw(table.game_stream, -1), 0))
    for index in range(table.player_count):
        _sit_down(table, seat_of(table, index))
    two_by_two = table.player_count == 2 and table.joint_count == 4
    plain = two_by_two and table.state_count == 1 and player_at(seat_of(table, 0).player_at).width == 2
    # Bare literals would be two types to numba, which would then compile every helper twice.
    yes, no = np.bool_(True), np.bool_(False)
    if not plain:
        finished = _play_turns(table, length, no, no)
    elif table.recording or table.observers or table.sums_round or table.discount < 1:
        finished = _play_turns(table, length, yes, no)
    else:
        finished = _play_turns(table, length, yes, yes)
    for index in range(0 if table.sums_round else table.player_count):
        seat_of(table, index).total = seat_of(table, index).score
    return finished


@helper
def move_stream(key: int, slot: int) -> Any:
    return draw(key, MOVES + PURPOSES * (slot >> 1))


@helper
def first_mode(player: Any, key: int, slot: int) -> int:
    bits = half(draw(draw(key, BRANCHES + PURPOSES * slot), -1), 0)
    return pick(ints_at(player.start_at), 0, player.mode_count, bits)


@helper
def _sit_down(table: Any, seat: Any) -> None:
    player, key = player_at(seat.player_at), table.key
    table.observers |= player.observe_at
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
def _play_turns(table: Any, length: int, plain: Any, lean: Any) -> bool:
    players, first, last = table.player_count, _place(table, 0), _place(table, table.player_count - 1)
    state, weight, weights = 0 if plain else table.state, 1.0, 0.0
    for turn in range(length):
        if plain:
            bits = draw(seat_at(first.address).move_stream, turn)
            joint = _move(table, first, 0, bits, plain)
            if joint >= 0:
                second = _move(table, last, 0, bits, plain)
                joint = second if second < 0 else 2 * joint + second
        else:
            joint = _joint_move(table, turn, state, plain)
        if joint < 0 or ints_at(table.stop_at)[0]:
            return False
        ints_at(table.counts_at)[joint] += 1
        if not lean and table.recording:
            ints_at(table.states_at)[turn] = state
        entry, table.turn = joint, turn + 1
        if not plain and table.state_count > 1:
            entry, state = _change_state(table, turn, state, joint)
        if plain:
            _settle(table, first, 0, turn, joint, entry, state, weight, plain, lean)
            _settle(table, last, 1, turn, joint, entry, state, weight, plain, lean)
        else:
            for index in range(players):
                _settle(table, _place(table, index), index, turn, joint, entry, state, weight, plain, lean)
        if not lean and table.observers and not _show_observers(table):
            return False
        weights += weight
        # Subnormal weights would be slow, and add nothing.
        if not lean and table.discount < 1:
            weight = weight * table.discount if weight > 1e-200 else 0.0
        if not plain and table.done:
            if not table.restart:
                break
            table.state, table.done = state, 0
    table.weight = weights
    return True


@helper
def _ask(address: int, function_at: int) -> Any:
    """Call a program. It reports success by leaving a choice, since an exception cannot cross C."""
    seat_at(address).choice = NO_CHOICE
    call(function_at, address)
    return seat_at(address).choice


@helper
def _joint_move(table: Any, turn: int, state: int, plain: bool) -> int:
    joint = 0
    for index in range(table.player_count):
        seat = seat_of(table, index)
        action = _move(table, _place(table, index), state, draw(seat.move_stream, turn), plain)
        if action < 0:
            return action
        joint = joint * player_at(seat.player_at).width + action
    return joint


@helper
def _move(table: Any, place: _Place, state: int, bits: int, plain: bool) -> int:
    """The action that a seat executes, or -1 if its player failed to choose."""
    seat = seat_at(place.address)
    player = player_at(seat.player_at)
    if place.act_at:
        choice, count = _ask(place.address, place.act_at), 2 if plain else player.action_count
        if not 0 <= choice < count or not bytes_at(place.legal_at)[state * count + choice]:
            table.failed_seat = seat.index
            return -1
        seat.mode = choice
    # Noise is folded into the thresholds, so one draw settles both the intention and the slip.
    row = 2 * seat.mode if plain else seat.mode * player.mode_stride + state * player.state_stride
    seat.action = action = pick(
        ints_at(place.play_at), row, 2 if plain else player.width, half(bits, place.shift)
    )
    return action


@helper
def _change_state(table: Any, turn: int, state: int, joint: int) -> tuple[int, int]:
    """The transition taken, and the state of the next turn. Observers see where it led, before any restart."""
    bits = draw(table.game_stream, turn)
    offsets, row = ints_at(table.offsets_at), state * table.joint_count + joint
    entry = offsets[row]
    entry += pick(ints_at(table.branches_at), entry, offsets[row + 1] - entry, half(bits, 0))
    table.state = state = ints_at(table.targets_at)[entry]
    table.done = bytes_at(table.terminal_at)[state]
    if table.done and table.restart:
        state = pick(ints_at(table.start_at), 0, table.state_count, half(bits, 32))
    return entry, state


@helper
def _settle(
    table: Any,
    place: _Place,
    index: int,
    turn: int,
    joint: int,
    entry: int,
    state: int,
    weight: float,
    plain: bool,
    lean: bool,
) -> None:
    """Pay a seat, and move its machine on or write its program's history."""
    seat = seat_at(place.address)
    player = player_at(seat.player_at)
    reward = floats_at(table.rewards_at)[index * (4 if plain else table.entry_count) + entry]
    seat.score += reward
    if not lean and table.sums_round:
        # Kahan's sum, so that equal totals reached in a different order are still a draw.
        term = weight * reward - seat.total_error
        total = seat.total + term
        seat.total_error, seat.total = (total - seat.total) - term, total
    if not lean and table.recording:
        cell = turn * (2 if plain else table.player_count) + index
        ints_at(table.moves_at)[cell], floats_at(table.history_rewards_at)[cell] = seat.action, reward
    if place.act_at:
        mine, theirs = ints_at(place.seen_at)[2 * joint], ints_at(place.seen_at)[2 * joint + 1]
        ints_at(place.mine_at)[turn] = mine
        ints_at(place.theirs_at)[turn] = theirs
        ints_at(place.intended_at)[turn] = seat.mode
        seat.my_defections += mine if plain else mine != 0
        seat.their_defections += theirs if plain else theirs != 0
    else:
        row = seat.mode * (4 if plain else table.joint_count) + joint
        if not plain and player.next_state_count > 1:
            row = row * player.next_state_count + state
        if place.branch_count > 1:
            row *= place.branch_count
            bits = half(draw(seat.branch_stream, turn), 0)
            row += pick(ints_at(player.branches_at), row, place.branch_count, bits)
        seat.mode = ints_at(place.targets_at)[row]


@helper
def _show_observers(table: Any) -> bool:
    for index in range(table.player_count):
        observe_at = player_at(seat_of(table, index).player_at).observe_at
        if observe_at and _ask(table.seats_at + index * SEAT_BYTES, observe_at) == NO_CHOICE:
            table.failed_seat, table.turn = index, table.turn - 1
            return False
    return True
