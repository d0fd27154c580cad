"""The payoff hull with a tournament's matches on it, as an image for the page."""

import base64
import io
from dataclasses import dataclass

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from arena.plots import folk_region as hull_figure
from arena.plots.style import GREEN, STYLE
from arena.solvers.repeated.region import MAX_PLAYERS, FolkRegion, folk_region
from arena.tournaments.result import TournamentResult

_MOST_OUTCOMES = {True: 40_000, False: 256}  # by whether there are two players
_MOST_MOVES, _MOST_PATIENT = 20_000, 0.999  # for a stochastic game
_GRID = 1000


@dataclass(frozen=True)
class Hull:
    """`placing` is (a, b, c, d): payoffs (x, y) lie a x + b across the image and c y + d down it, of 1.

    `discount` is that of a stochastic game's region.
    """

    address: str
    placing: list[float]
    has_region: bool
    discount: float | None


def hull_of(result: TournamentResult) -> Hull | None:
    """Without a game that can be solved quickly, the matches are drawn alone. One player has no picture."""
    game = result.game
    if game.player_count < 2:
        return None
    region, discount = region_of(result)
    matches = result.pairings.to_numpy()
    # Matches that would fall on the same pixel are drawn once.
    cells = np.round((matches[:, :2] - matches[:, :2].min()) / (np.ptp(matches[:, :2]) or 1) * _GRID)
    matches = matches[np.unique(cells @ [1, _GRID + 1], return_index=True)[1]]
    with mpl.rc_context(STYLE | {"svg.fonttype": "none", "svg.hashsalt": "arena"}):
        figure = Figure((8.4, 5.6), layout="constrained")
        ax = figure.add_subplot()
        if region is None:
            hull_figure.mark_points(ax, matches[:, :2], "Matches", "s", GREEN)
            hull_figure.label_axes(ax, game, (0, 1))
        else:
            hull_figure.draw(region, ax, points={"Matches": matches.tolist()})
        figure.draw_without_rendering()
        figure.set_layout_engine(None)
        (a, _, b), (_, c, d), _ = (ax.transData - figure.transFigure).get_matrix().tolist()
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    address = f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
    return Hull(address, [a, b, -c, 1 - d], region is not None, discount)


def region_of(result: TournamentResult) -> tuple[FolkRegion | None, float | None]:
    """The region, if it is quick to find, and for a stochastic game its discount."""
    game, matrix, conditions = result.game, result.matrix_game, result.conditions
    if matrix is not None:
        small = (
            game.player_count <= MAX_PLAYERS and game.joint_count <= _MOST_OUTCOMES[game.player_count == 2]
        )
        return folk_region(matrix) if small else None, None
    # Where play can end, a score is a mean over the turns played, which no discounted sum bounds.
    if game.player_count > 2 or game.terminal.any() or game.state_count * game.joint_count > _MOST_MOVES:
        return None, None
    from arena.solvers.stochastic.payoff_region import stochastic_region

    discount = conditions.discount * (1 if conditions.continuation is None else conditions.continuation)
    if conditions.turns and not result.long_run:
        # The discount that gives turns the same total weight.
        weight = conditions.turns if discount == 1 else (1 - discount**conditions.turns) / (1 - discount)
        discount = 1 - 1 / weight
    discount = min(discount, _MOST_PATIENT)
    return stochastic_region(game, discount), discount
