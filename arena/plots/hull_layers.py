"""What can be laid over a payoff hull. It imports no plotting, so the command can print the same numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.core.errors import InputError
from arena.core.exact import Number


@dataclass(frozen=True)
class Layers:
    """Outlines and marks, each under its entry in the legend."""

    sets: dict[str, Any]
    points: dict[str, Any]


def hull_layers(
    game: Any,
    *,
    discounts: Iterable[Number] | Number = (),
    stage: bool = False,
    correlated: bool = False,
    pairs: Iterable[Sequence[Any]] = (),
    noise: Number = 0,
    tournament: Any = None,
) -> Layers:
    """The layers for `game`.

    Args:
        discounts: outline the subgame-perfect payoffs at each.
        stage: mark the Nash equilibria of the one-shot game.
        correlated: outline the payoffs of its correlated equilibria.
        pairs: mark the long-run payoffs of each pair of machines, under `noise`.
        tournament: mark where each pairing of this result landed.
    """
    from arena import solvers

    layers = Layers({}, {})
    for discount in [discounts] if isinstance(discounts, Number) else discounts:
        found = solvers.equilibrium_payoffs(game, discount)
        layers.sets[f"Subgame perfect {found.horizon}"] = found.vertices
    if correlated:
        layers.sets["Correlated equilibria"] = solvers.correlated_polygon(game).vertices
    if stage:
        equilibria = solvers.nash(game)
        legend = "Stage equilibria" + " (those found)" * (not equilibria.complete)
        layers.points[legend] = [equilibrium.payoffs for equilibrium in equilibria.equilibria]
    for pair in pairs:
        if isinstance(pair, str):
            raise InputError(f'pairs holds {pair!r}; give a list of pairs, as in [("tft", "grim")]')
        played = solvers.exact_payoffs(game, *pair, noise=noise)
        layers.points.setdefault("Long-run payoffs", {})[" v ".join(played.names)] = played.payoffs
    if tournament is not None:
        rewards = game.rewards if hasattr(game, "rewards") else game.payoffs[:, None]
        if not np.array_equal(tournament.game.rewards, rewards):
            raise InputError(
                f"the tournament played {tournament.game.name}, whose payoffs are not this hull's"
            )
        table = tournament.pairings
        layers.points["Tournament matches"] = dict(
            zip(map(" v ".join, table.index), table.to_numpy().tolist(), strict=True)
        )
    return layers
