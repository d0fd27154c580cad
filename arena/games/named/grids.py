"""Grid worlds and grid games from textbooks and papers."""

import numpy as np

from arena.core.arguments import whole_number
from arena.core.exact import Number
from arena.games.board import Cell
from arena.games.maps import from_map
from arena.games.reachable import from_step
from arena.games.registry import GAMES
from arena.games.stochastic import StochasticGame

_HU_WELLMAN = "Hu and Wellman 2003"
_COCO = "Sodomka, Hilliard, Littman and Greenwald 2013"


@GAMES.register("grid-world", aliases=["4x3"], family="mdp", source="Russell and Norvig 2010, chapter 17")
def grid_world(step_reward: Number = -0.04, slip: Number = 0.2) -> StochasticGame:
    """The 4x3 world, with a wall, a good exit and a bad one."""
    return from_map(". . . +1 \n . # . -1 \n S . . .", step_reward=step_reward, slip=slip)


@GAMES.register("slippery-grid", family="mdp")
def slippery_grid(side: int = 10, slip: Number = 0.2) -> StochasticGame:
    """An open square in which every step costs 1, from one corner to an exit in the opposite one."""
    cells = np.full([whole_number(side, "side", least=2, most=2000)] * 2, ".")
    cells[0, 0], cells[-1, -1] = "S", "0"
    return from_map("\n".join(map("".join, cells.tolist())), step_reward=-1, slip=slip)


@GAMES.register("random-walk", family="mdp", source="Sutton 1988")
def random_walk(length: int = 5) -> StochasticGame:
    """A walk from the middle of a line, with no choices, that pays 1 if it leaves on the right."""
    last = whole_number(length, "length", most=1000) + 1
    return from_step(
        lambda place, _: [(0.5, place - 1, 0), (0.5, place + 1, int(place + 1 == last))],
        {place: int(place == last // 2) for place in range(last + 1)},
        [["walk"]],
        terminal=lambda place: place in (0, last),
    )


def _hu_wellman(text: str, barriers: list[tuple[Cell, Cell]]) -> StochasticGame:
    return from_map(text, collisions="bounce", step_cost=0, collision_cost=1, barriers=barriers)


@GAMES.register("hu-wellman-1", family="stochastic", source=_HU_WELLMAN)
def hu_wellman_1() -> StochasticGame:
    """Two players cross a 3x3 grid to opposite corners without colliding."""
    return _hu_wellman("b.a \n ... \n A.B", [])


@GAMES.register("hu-wellman-2", family="stochastic", source=_HU_WELLMAN)
def hu_wellman_2() -> StochasticGame:
    """Two players race to one goal, by a safe middle path that fits one, or over risky barriers."""
    return _hu_wellman(".*. \n ... \n A.B", [((2, 0), (1, 0)), ((2, 2), (1, 2))])


@GAMES.register("coco-prisoner", family="stochastic", source=_COCO)
def coco_prisoner() -> StochasticGame:
    """A corridor with a near goal that only one can take, and a far goal for each."""
    return from_map("a..A*B..b")


@GAMES.register("coco-coordination", family="stochastic", source=_COCO)
def coco_coordination() -> StochasticGame:
    """Two players whose paths to their goals cross."""
    return from_map("b.a \n ... \n A.B")


@GAMES.register("coco-turkey", family="stochastic", source=_COCO)
def coco_turkey() -> StochasticGame:
    """A game of chicken for the middle path, with barriers on the outer ones."""
    upward = [((3, 0), (2, 0)), ((3, 2), (2, 2))]
    return from_map("a.b \n .*. \n ... \n A.B", barriers=upward + [pair[::-1] for pair in upward])


@GAMES.register("coco-friend-or-foe", family="stochastic", source=_COCO)
def coco_friend_or_foe() -> StochasticGame:
    """A can take the shared goal at once, or leave it to B and walk to its own."""
    return from_map("a..A*.B.")


@GAMES.register("coco-incredible", family="stochastic", source=_COCO)
def coco_incredible() -> StochasticGame:
    """B can reach its goal only if A moves on towards its own."""
    return from_map("abAB")
