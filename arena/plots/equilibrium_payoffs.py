"""A set of subgame-perfect payoffs, on its game's hull."""

from typing import Any

from matplotlib.axes import Axes

from arena.plots import folk_region as hull
from arena.solvers.repeated.perfect_payoffs import EquilibriumPayoffs
from arena.solvers.repeated.region import folk_region

size = hull.size


def draw(result: EquilibriumPayoffs, ax: Axes, **options: Any) -> None:
    """Punishment is pure here, as it is in the equilibria."""
    sets = {f"Subgame perfect {result.horizon}": result.vertices, **options.pop("sets", {})}
    hull.draw(folk_region(result.game, pure=True), ax, sets=sets, **options)
