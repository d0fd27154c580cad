"""The folk theorem's picture: which payoffs are feasible, and which threats can enforce."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from arena.core.errors import GameError
from arena.games.matrix import Game
from arena.games.reading import GameLike, as_matrix_game
from arena.solvers.matrix.payoffs import as_number, spell_all, spell_outcome
from arena.solvers.matrix.security import minimax
from arena.solvers.repeated.bargains import bargaining_point, egalitarian_point
from arena.solvers.repeated.polytopes import Point, Vertices, hull_and_part_above, near_the_boundary

MAX_PLAYERS = 5
_FEW_OUTCOMES = 400
_MOST_SPELLED = 60


@dataclass(frozen=True, repr=False, eq=False)
class FolkRegion:
    """Payoffs a turn. A region is its vertices (anticlockwise for two players), and may be flat or empty.

    Attributes:
        feasible: what some way of playing pays on average.
        enforceable: the feasible payoffs at or above `minmax`.
        minmax: what the others can hold each player to.
        punishment: how they do it: "mixed", "pure", or "correlated" if several share their dice.
        outcomes: payoffs worth marking, by label; for a matrix game, those of its joint actions.
        exact: whether the numbers are Fractions.
    """

    game: Any
    feasible: Vertices
    enforceable: Vertices
    minmax: Point
    punishment: str = "mixed"
    outcomes: Mapping[str, Point] = field(default_factory=dict)
    exact: bool = True
    method: str = "convex hull and linear programming"

    @cached_property
    def bargaining(self) -> Point | None:
        """Nash's bargaining point from `minmax`, if anything is enforceable; floats beyond two players."""
        return bargaining_point(self.enforceable, self.minmax) if self.enforceable else None

    @cached_property
    def egalitarian(self) -> Point | None:
        """The enforceable point that does most for whoever gains least over `minmax`."""
        return egalitarian_point(self.feasible, self.minmax) if self.enforceable else None

    def __repr__(self) -> str:
        lines = [
            f"Payoffs a turn to {', '.join(self.game.players)} in {self.game.name}"
            + ("" if self.exact else ", in floating point"),
            f"Feasible: {spell_region(self.feasible)}",
            f"Minmax point, by {self.punishment} punishment: ({spell_all(self.minmax)})",
            f"Enforceable: {spell_region(self.enforceable)}",
        ]
        if self.enforceable:
            lines.append(f"Nash bargaining point: ({spell_all(self.bargaining)})")
            lines.append(f"Egalitarian point: ({spell_all(self.egalitarian)})")
        return "\n".join(lines)


def folk_region(game: GameLike, *, pure: bool = False) -> FolkRegion:
    """The feasible and enforceable payoffs of a repeated matrix game.

    Punishers may mix their actions, unless `pure`. With three or more players, mixed punishers are taken to
    correlate their choices, and the result says so. Two-player games of over 2,500 outcomes are
    solved in floats, all others in Fractions.

    >>> folk_region("prisoners-dilemma")
    Payoffs a turn to Row, Column in prisoners-dilemma
    Feasible: the hull of (0, 5), (1, 1), (5, 0), (3, 3)
    Minmax point, by mixed punishment: (1, 1)
    Enforceable: the hull of (1, 1), (13/3, 1), (3, 3), (1, 13/3)
    Nash bargaining point: (3, 3)
    Egalitarian point: (3, 3)
    """
    stage = as_matrix_game(game)
    if not 2 <= stage.player_count <= MAX_PLAYERS:
        raise GameError(
            f"{stage.name} has {stage.player_count} players; a payoff hull needs 2 to {MAX_PLAYERS}"
        )
    levels = minimax(stage, exact=True if stage.player_count > 2 else None)
    minmax = levels.pure_minmax if pure else levels.minmax
    outcomes = outcome_payoffs(stage, levels.exact)
    feasible, enforceable = hull_and_part_above(outcomes.values(), minmax)
    kind = "pure" if pure else "correlated" if levels.correlated_punishment else "mixed"
    labelled = {spell_outcome(stage, cell): point for cell, point in outcomes.items()}
    return FolkRegion(stage, feasible, enforceable, minmax, kind, labelled, levels.exact)


def outcome_payoffs(game: Game, exact: bool) -> dict[tuple[int, ...], Point]:
    """The payoffs of each joint action. A large game keeps only those near the edge of the hull."""
    rounded = game.payoffs.reshape(game.player_count, -1).T
    joints = np.arange(len(rounded)) if len(rounded) <= _FEW_OUTCOMES else near_the_boundary(rounded)
    cells = np.unravel_index(joints, game.shape)
    columns = [[as_number(value, exact) for value in table[cells].tolist()] for table in game.written]
    return dict(zip(map(tuple, np.transpose(cells).tolist()), zip(*columns, strict=True), strict=True))


def spell_region(vertices: Vertices) -> str:
    if len(vertices) > _MOST_SPELLED:
        return f"the hull of {len(vertices):,} vertices"
    points = [f"({spell_all(vertex)})" for vertex in vertices]
    if len(points) > 2:
        return f"the hull of {', '.join(points)}"
    return ["nothing", "only {}", "the segment from {} to {}"][len(points)].format(*points)
