"""Schedules other than the round-robin: against a field, on a graph, and in groups."""

import dataclasses
import itertools
import math
import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Ints
from arena.core.errors import InputError
from arena.engine.base import Strategy
from arena.engine.streams import label_key
from arena.games.stochastic import StochasticGame
from arena.tournaments.schedule import Schedule, by_label, check_size


def against_field(entrants: Sequence[Strategy], field: Sequence[Strategy], game: StochasticGame) -> Schedule:
    """Each entrant meets every member of the field, or every group of them that fills the other seats."""
    others = game.player_count - 1
    if not entrants or not 0 < others <= len(field):
        raise InputError(
            f"there are {len(entrants)} players against a field of {len(field)}, in a game of {others + 1} seats; "
            "give at least one player, and enough of a field to fill the other seats"
        )
    check_size(len(entrants) * math.comb(len(field), others), game)
    rivals = itertools.combinations(range(len(entrants), len(entrants) + len(field)), others)
    groups = np.array([(own, *rest) for rest in rivals for own in range(len(entrants))])
    schedule = _of_groups([*entrants, *field], groups, game, "field")
    rosters = tuple(np.split(schedule.rosters[0], [len(entrants)]))
    return dataclasses.replace(schedule, rosters=rosters, sides=("entrant", "field"))


def on_graph(
    roster: Sequence[Strategy], edges: Ints, nodes: Sequence[str], game: StochasticGame, *, directed: bool
) -> Schedule:
    """Neighbours meet. `edges` holds places in the roster; a directed edge seats its source first."""
    if game.player_count != 2:
        raise InputError(f"an edge joins two players, and {game.name} has {game.player_count}; use groups")
    schedule = _of_groups(roster, edges, game, "graph", seated=directed)
    return dataclasses.replace(schedule, nodes=tuple(nodes[at] for at in np.argsort(schedule.rosters[0])))


def in_groups(roster: Sequence[Strategy], groups: Any, game: StochasticGame, seed: int) -> Schedule:
    """`groups` lists who plays together, by label or place; or it is how often to deal everyone into groups."""
    seats, names = game.player_count, [player.name for player in roster]
    if not isinstance(groups, list | tuple | np.ndarray):
        return _of_groups(roster, _dealt(names, whole_number(groups, "groups"), game, seed), game, "groups")
    for group in groups:
        if not isinstance(group, list | tuple | np.ndarray) or len(group) != seats:
            raise InputError(f"a group is {group!r}; give a list of {seats} players, one for each seat")
    return _of_groups(roster, places_of(groups, names, seats), game, "groups", seated=True)


def places_of(groups: Any, names: Sequence[str], size: int) -> Ints:
    """[group, member]: places in the roster, from labels or from places."""
    place: dict[object, int] = {name: index for index, name in enumerate(names)}

    def find(member: object) -> int:
        if isinstance(member, numbers.Integral) and 0 <= int(member) < len(names):
            return int(member)
        if not isinstance(member, str) or member not in place:
            raise InputError(
                f"{member!r} is not one of the players; give a place from 0 to {len(names) - 1}, "
                f"or a label such as {', '.join(names[:5])}"
            )
        return place[member]

    return np.array([[find(member) for member in group] for group in groups], np.int64).reshape(-1, size)


def _dealt(names: list[str], deals: int, game: StochasticGame, seed: int) -> Ints:
    """In each deal, a shuffle cut into groups. A short last group is filled from the first."""
    seats = game.player_count
    if len(names) < seats:
        raise InputError(f"the roster has {len(names)} players; give at least {seats}")
    each_deal = math.ceil(len(names) / seats)
    check_size(deals * each_deal, game)
    # Hashes, since numpy does not promise the same shuffle in its next version.
    shuffles = (
        sorted(range(len(names)), key=lambda at: label_key((seed, deal, names[at]))) for deal in range(deals)
    )
    return np.array([np.resize(order, each_deal * seats) for order in shuffles]).reshape(-1, seats)


def _of_groups(
    roster: Sequence[Strategy], groups: Ints, game: StochasticGame, format: str, *, seated: bool = False
) -> Schedule:
    """Each group meets once if seats make no difference; else in every seating, unless it is `seated`."""
    entrants, listed = by_label(roster)
    idle = np.setdiff1d(np.arange(len(roster)), groups)
    if not roster:
        raise InputError("there are no players; give some")
    if len(idle):
        raise InputError(f"{roster[idle[0]].name} meets nobody; give it an opponent or leave it out")
    pairings, seats = listed[groups], game.player_count
    if game.is_symmetric:
        pairings = np.sort(pairings, axis=1)
    elif not seated:
        check_size(len(pairings) * math.factorial(seats), game)
        pairings = pairings[:, list(itertools.permutations(range(seats)))].reshape(-1, seats)
    check_size(len(pairings), game)
    # A repeated group would repeat the same random draws, and pass them off as new evidence.
    return Schedule(tuple(entrants), (listed,), np.unique(pairings, axis=0), game.is_symmetric, format)
