"""One match, with every move kept."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from arena.core.arguments import whole_number
from arena.core.arrays import Floats, Ints, frozen
from arena.core.display import as_html
from arena.core.errors import InputError
from arena.engine.conditions import Conditions
from arena.engine.lineup import Lineup
from arena.engine.program import Program
from arena.engine.registry import PlayerLike, built_in_player, get
from arena.engine.streams import settle_seed
from arena.games.reading import DEFAULT_GAME, GameLike, both_forms
from arena.games.registry import GAMES
from arena.games.stochastic import StochasticGame

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class MatchResult:
    """What happened in a match.

    Attributes:
        actions: [turn, player], as executed.
        payoffs: [turn, player], undiscounted.
        states: [turn], the state in which each turn was played.
        scores: [player], the mean payoff a turn, weighted by the discount.
        memories: each function's memory at the end, for `Rule.with_memory`; None for a machine.
        interpreted: for each player that ran in the interpreter, the reason.
    """

    names: tuple[str, ...]
    actions: Ints
    payoffs: Floats
    states: Ints
    scores: Floats
    memories: tuple[Floats | None, ...]
    interpreted: dict[str, str]
    game: StochasticGame
    conditions: Conditions
    seed: int

    @property
    def table(self) -> pd.DataFrame:
        """A row for each turn, with each player's action by label and payoff."""
        import pandas as pd

        columns = {"state": np.array(self.game.states)[self.states]} if self.game.state_count > 1 else {}
        for seat, player in enumerate(self.game.players):
            columns[f"{player} action"] = np.array(self.game.actions[seat])[self.actions[:, seat]]
            columns[f"{player} payoff"] = self.payoffs[:, seat]
        return pd.DataFrame(columns).rename_axis("turn")

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {score:.4g}" for name, score in zip(self.names, self.scores, strict=True))
        return f"<MatchResult of {len(self.actions):,} turns, seed {self.seed}: {scores}>"

    def _repr_html_(self) -> str:
        return as_html(repr(self)[1:-1], self.table)


class Match:
    """A match between as many players as the game has, in seat order. See `Conditions` for the settings.

    With a tournament's seed and settings, and the same labels, it replays that `repetition` of it.
    Give `seated=True` if that tournament had a roster for each seat.

    >>> Match("tft", "alternator", turns=4).play().actions.tolist()
    [[0, 0], [0, 1], [1, 0], [0, 1]]
    """

    def __init__(
        self,
        *players: PlayerLike,
        game: GameLike = DEFAULT_GAME,
        turns: int | None = None,
        continuation: float | None = None,
        noise: float = 0.0,
        discount: float = 1.0,
        restart: bool = False,
        seed: int | None = None,
        repetition: int = 0,
        seated: bool = False,
    ) -> None:
        self.game = both_forms(game)[0]
        kept = [built_in_player(player) for player in players]
        self.players = [own or get(player) for own, player in zip(kept, players, strict=True)]
        self._reused = [seat for seat, own in enumerate(kept) if own and GAMES.built_in(game)]
        if len(players) != self.game.player_count:
            raise InputError(
                f"{self.game.name} is for {self.game.player_count} players; you gave {len(players)}"
            )
        self.conditions = Conditions(turns, continuation, noise, discount, restart)
        self.seed = settle_seed(seed)
        self.repetition = whole_number(repetition, "repetition", least=0, most=2**62)
        self.seated = seated

    def play(self) -> MatchResult:
        names = tuple(player.name for player in self.players)
        seats = list(range(len(names)))
        own_seats = np.eye(len(names), dtype=bool)
        lineup = Lineup(
            self.players, self.game, self.conditions, self.seed, seats=own_seats, reused=self._reused
        )
        # A tournament seats a symmetric game in the order of the labels; the streams follow the players.
        order = sorted(seats, key=names.__getitem__) if self.game.is_symmetric and not self.seated else seats
        buffers, tallies = lineup.record(seats, self.repetition, [order.index(seat) for seat in seats])
        length, totals = int(buffers.table["turn"]), tallies.origin[0]
        forms = [lineup.forms[seat, seat] for seat in seats]
        return MatchResult(
            names=names,
            actions=frozen(buffers.moves[:length].copy()),
            payoffs=frozen(buffers.rewards[:length].copy()),
            states=frozen(buffers.states[:length].copy()),
            scores=frozen(totals[:-1] / totals[-1]),
            memories=tuple(
                memory[: len(form.memory)].copy() if isinstance(form, Program) else None
                for form, memory in zip(forms, buffers.memory, strict=True)
            ),
            interpreted=lineup.interpreted,
            game=self.game,
            conditions=self.conditions,
            seed=self.seed,
        )
