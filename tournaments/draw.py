"""The draw: from the players and the format that a user gave, to a schedule."""

from collections.abc import Mapping
from typing import Any

from arena.core.errors import InputError
from arena.engine.base import Strategy
from arena.engine.registry import uniquely_labelled
from arena.games.stochastic import StochasticGame
from arena.strategies.rosters import CLASSIC
from arena.tournaments import formats, graphs
from arena.tournaments.entrants import Origin, enlist
from arena.tournaments.schedule import Schedule, round_robin, seat_against_seat


def make_draw(
    players: Any,
    layout: Mapping[str, Any],
    game: StochasticGame,
    self_play: bool,
    seed: int,
    timeout: float | None,
) -> tuple[Schedule, tuple[Origin, ...]]:
    """The schedule, and where each of its entrants came from. `layout` holds the format's one argument."""
    if len(layout) > 1:
        raise InputError(f"there are both {' and '.join(layout)}; give only one of them")
    origins: list[Origin] = []

    def labelled(entries: list[tuple[Strategy, Origin]]) -> list[Strategy]:
        origins.extend(origin for _, origin in entries)
        return uniquely_labelled([strategy for strategy, _ in entries])

    nodes = None
    if "graph" in layout:
        players, nodes = graphs.residents(layout["graph"], players)
    if "seats" in layout:
        if players is not None:
            raise InputError(
                "there are both players and seats; give one roster for all, or one for each seat"
            )
        schedule = seat_against_seat(
            [labelled(enlist(roster, game, timeout)) for roster in layout["seats"]], game
        )
    elif "against" in layout:
        own = enlist(() if players is None else players, game, timeout)
        everyone = labelled(own + enlist(layout["against"], game, timeout))
        schedule = formats.against_field(everyone[: len(own)], everyone[len(own) :], game)
    else:
        roster = labelled(enlist(CLASSIC if players is None else players, game, timeout))
        if "graph" in layout:
            network = graphs.network_of(layout["graph"], [player.name for player in roster], nodes)
            schedule = formats.on_graph(roster, network.edges, network.nodes, game, directed=network.directed)
        elif "groups" in layout:
            schedule = formats.in_groups(roster, layout["groups"], game, seed)
        else:
            schedule = round_robin(roster, game, self_play)
    listed = [entrant for roster in schedule.rosters for entrant in roster.tolist()]
    return schedule, tuple(origins[at] for at in sorted(range(len(listed)), key=listed.__getitem__))
