"""The engine's one entry point: play a range of repetitions of many pairings, and tally them."""

from typing import Any

import numpy as np

from arena.engine import machine_pairs
from arena.engine.layout import PLAYER_BYTES, player_at, seat_of, table_at
from arena.engine.loop import play_match
from arena.engine.streams import draw
from arena.engine.tally import CHANCY, add_match, offsets
from arena.jit.kernels import helper, kernel
from arena.jit.pointers import floats_at, ints_at, return_gil, take_gil


@kernel
def play_batch(address: int, keep_moves: bool) -> bool:
    """Play on from `table.pairing`. False if a player failed or a stop was asked; the table says where."""
    table = table_at(address)
    _, _, _, outcomes, row_length = offsets(table.player_count, table.joint_count)
    counts = ints_at(table.counts_at)
    while table.pairing < table.pairing_count:
        row = floats_at(table.tallies_at + 8 * row_length * table.pairing)
        key = _seat_pairing(table, keep_moves)
        in_lanes = machine_pairs.applies(table)
        table.repetition, times = table.first, 1
        while table.repetition < table.last:
            matches = _play_in_lanes(table, key) if in_lanes else _play_alone(table, key)
            if matches == 0 or ints_at(table.stop_at)[0]:
                return False
            # A match that drew on no chance is the same in every repetition.
            times = table.last - table.first if table.shortcuts and not table.chancy else 1
            for lane in range(matches):
                if in_lanes:
                    machine_pairs.finish_lane(table, lane)
                add_match(table, row, times)
            table.repetition += matches * times
        for joint in range(table.joint_count):
            row[outcomes + joint] += counts[joint] * float(times)
            counts[joint] = 0
        row[CHANCY] = table.chancy
        table.pairing += 1
    return True


@helper
def _seat_pairing(table: Any, keep_moves: bool) -> Any:
    """Put the pairing's players in their seats, and return its key."""
    players = table.player_count
    table.chancy, table.recording = not table.certain, keep_moves
    for index in range(players):
        seat = seat_of(table, index)
        seat.entrant = ints_at(table.pairings_at)[table.pairing * players + index]
        seat.player_at = table.players_at + (seat.entrant * players + index) * PLAYER_BYTES
        player = player_at(seat.player_at)
        table.chancy |= not player.certain
        table.recording |= player.reads_record | player.interpreted
    key = table.seed_key
    for slot in range(players):
        for index in range(players):
            if seat_of(table, index).slot == slot:
                key = draw(key ^ player_at(seat_of(table, index).player_at).label_key, slot)
    return key


@helper
def _play_alone(table: Any, key: int) -> int:
    table.key = draw(key, table.repetition)
    # Taking the GIL for each call would cost a sixth of a simple player. Compiled code may hang, so it never has it.
    interpreted = compiled = False
    for index in range(table.player_count):
        player = player_at(seat_of(table, index).player_at)
        interpreted |= player.interpreted != 0
        compiled |= player.act_at != 0 and not player.interpreted
    holding = interpreted and not compiled
    before = take_gil() if holding else np.intc(0)
    finished = play_match(table)
    if holding:
        return_gil(before)
    return 1 if finished else 0


@helper
def _play_in_lanes(table: Any, key: int) -> int:
    only_cycle = table.shortcuts and not table.chancy
    left = table.last - table.repetition
    # Leave eight for the last batch: on Zen 3, one of three or four halves the speed of all the others too.
    lanes: int = left if left <= machine_pairs.LANES else min(machine_pairs.LANES, left - 8)
    lanes = 1 if only_cycle else lanes
    for lane in range(lanes):
        machine_pairs.start_lane(table, lane, draw(key, table.repetition + lane))
    if only_cycle:
        machine_pairs.play_cycle(table)
    else:
        machine_pairs.play_lanes(table, lanes)
    return lanes
