"""What the kinds of game have in common."""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

from arena.games.labels import Action, action_labels, find_roles, player_labels


class Named:
    name: str

    def renamed(self, name: str) -> Self:
        twin = copy.copy(self)
        twin.name = name
        return twin


class SimultaneousGame(Named):
    """Players who choose at the same time among labelled actions.

    Attributes:
        shape: the number of actions of each player.
        players: their names.
        actions: `actions[player][action]` is a label.
        cooperation, punishment: an action for each player, or None if the game has no such roles.
    """

    def __init__(
        self,
        shape: tuple[int, ...],
        *,
        name: str = "game",
        players: Sequence[str] | None = None,
        actions: Sequence[Any] | None = None,
        cooperation: Action | Sequence[Action] | None = None,
        punishment: Action | Sequence[Action] | None = None,
    ) -> None:
        self.shape = shape
        self.name = str(name)
        self.players = player_labels(players, len(shape))
        self.actions = action_labels(actions, shape)
        self.cooperation, self.punishment = find_roles(self.actions, cooperation, punishment)

    @property
    def player_count(self) -> int:
        return len(self.shape)

    @property
    def labelling(self) -> dict[str, Any]:
        """The keyword arguments that give another game this one's names and roles."""
        return {
            key: getattr(self, key) for key in ("name", "players", "actions", "cooperation", "punishment")
        }

    @cached_property
    def is_symmetric(self) -> bool:
        """Whether the seat makes no difference to a player."""
        alike = all(len(set(facts or ())) <= 1 for facts in (self.shape, self.cooperation, self.punishment))
        return alike and all(self._survives_swap(seat) for seat in range(1, self.player_count))

    def _survives_swap(self, seat: int) -> bool:
        """Whether the game is the same after players 0 and `seat` change places."""
        return False

    def _swapped_seats(self, seat: int) -> list[int]:
        order = list(range(self.player_count))
        order[0], order[seat] = seat, 0
        return order

    def with_roles(
        self, cooperation: Action | Sequence[Action] | None, punishment: Action | Sequence[Action] | None
    ) -> Self:
        """The same game, with other actions as cooperation and punishment."""
        twin = copy.copy(self)
        twin.cooperation, twin.punishment = find_roles(self.actions, cooperation, punishment)
        vars(twin).pop("is_symmetric", None)
        return twin
