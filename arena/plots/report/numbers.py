"""The numbers behind the heat map and the head-to-head view, rounded as shown to keep the page small."""

from typing import Any

import numpy as np
from matplotlib import colormaps

from arena.core.arrays import Floats, Ints
from arena.core.display import decimals_for
from arena.plots.style import STYLE
from arena.tournaments.estimates import pairing_scores
from arena.tournaments.frames import MAX_CELLS
from arena.tournaments.result import TournamentResult

_MOST_SEATS_TAKEN = 500_000
_MOST_OUTCOMES = 1_000_000
_MOST_ACTIONS = 12


def ranked_entrants(result: TournamentResult) -> list[Ints]:
    """The entrants' numbers roster by roster, best first. Two rosters may hold the same name."""
    names, ranked = result.schedule.names, iter(result.ranked_names)
    numbers = [{names[entrant]: entrant for entrant in roster} for roster in result.schedule.rosters]
    return [np.array([own[next(ranked)] for _ in own]) for own in numbers]


def heat_maps(result: TournamentResult, rosters: list[Ints]) -> dict[str, Any] | None:
    """Each matrix, with the first of `rosters` down the side and the second, if there is one, across."""
    schedule, game = result.schedule, result.game
    across = min(1, len(rosters) - 1)
    if game.player_count < 2 or len(schedule.rosters[0]) * len(schedule.rosters[across]) > MAX_CELLS:
        return None
    payoffs = {"Row's mean payoff a turn": result.payoff_matrix}
    if schedule.format == "seats":
        payoffs["Column's mean payoff a turn"] = result.payoffs_of(1).T
    elif not schedule.mirrored and game.player_count == 2:
        for seat, player in enumerate(game.players):
            payoffs[f"Row's mean payoff a turn as {player}"] = result.payoffs_of(seat)
    shares = {"Row's rate of cooperation": result.cooperation, "Row's share of matches won": result.wins}
    rows, columns = ([schedule.names[entrant] for entrant in rosters[side]] for side in (0, across))
    layers = []
    for title, table in (payoffs | shares).items():
        values = table.loc[rows, columns].to_numpy()
        if np.isfinite(values).any():
            decimals = 3 if title in shares else decimals_for(np.nanmax(np.abs(values)))
            cells = _rounded(values, decimals)
            layers.append({"title": title, "share": title in shares, "decimals": decimals, "cells": cells})
    colours = colormaps[STYLE["image.cmap"]](np.linspace(0, 1, 64), bytes=True)[:, :3]
    return {"across": across, "layers": layers, "colours": colours.tolist()} if layers else None


def meetings(result: TournamentResult, rosters: list[Ints]) -> dict[str, Any]:
    """The pairings of those in `rosters`, as flat lists. If there are too many, the best entrants' are kept."""
    game, tallies, pairings = result.game, result.tallies, result.schedule.pairings
    places = np.full(len(result.schedule.names), np.inf)
    for roster in rosters:
        places[roster] = np.arange(len(roster))
    worst = places[pairings].max(axis=1)
    kept = np.argsort(worst, kind="stable")[: _MOST_SEATS_TAKEN // game.player_count]
    kept = kept[np.isfinite(worst[kept])]
    scores, counts = pairing_scores(tallies)[kept], tallies.outcomes[kept]
    decimals = decimals_for(np.abs(scores).max(initial=0))
    small = game.player_count == 2 and max(game.shape) <= _MOST_ACTIONS and counts.size <= _MOST_OUTCOMES
    return {
        "players": game.players,
        "actions": game.actions if small else None,
        "mirrored": result.schedule.mirrored,
        "complete": len(kept) == len(pairings),
        "decimals": decimals,
        "entrants": pairings[kept].ravel().tolist(),
        "scores": _rounded(scores, decimals),
        "wins": _rounded(tallies.wins[kept] / tallies.counts[kept, None], 3),
        "outcomes": _rounded(counts / counts.sum(axis=1, keepdims=True), 3) if small else None,
    }


def _rounded(values: Floats, decimals: int) -> list[float | None]:
    cells: list[float | None] = (
        np.where(np.isfinite(values), values.round(decimals), np.array(None)).ravel().tolist()
    )
    return cells
