"""What machines earn against each other, from their Markov chain and with no sampling error."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.core.arguments import probability
from arena.core.arrays import Floats, Ints, frozen
from arena.core.errors import GameError, InputError
from arena.core.exact import Number
from arena.engine.base import Strategy
from arena.engine.conditions import Conditions
from arena.engine.registry import PlayerLike, get, get_all
from arena.games.reading import GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.solvers.repeated.horizon import spell_horizon
from arena.solvers.repeated.pairings import Pairings


@dataclass(frozen=True, repr=False, eq=False)
class ExactPayoffs:
    """Expected play, in floats whose only error is rounding.

    Attributes:
        payoffs: each player's mean payoff a turn.
        outcomes: [action 1, ..., action n], the share of play, with turns weighted as for `payoffs`.
    """

    names: tuple[str, ...]
    payoffs: tuple[float, ...]
    outcomes: Floats
    horizon: str
    game: StochasticGame = field(repr=False)
    method: str = "Markov chain"

    def __repr__(self) -> str:
        earned = ", ".join(
            f"{name} {value:.6g}" for name, value in zip(self.names, self.payoffs, strict=True)
        )
        return f"<ExactPayoffs {self.horizon}: {earned}>"


def exact_payoffs(
    game: GameLike,
    *players: PlayerLike,
    turns: int | None = None,
    continuation: float | None = None,
    discount: Number = 1,
    noise: Number = 0,
    restart: bool = False,
) -> ExactPayoffs:
    """The expected payoff a turn of one machine in each seat.

    The settings are those of a match, except that without `turns` or `continuation` play goes on
    for ever: discounted if `discount` is below 1, and otherwise averaged over the long run.

    >>> exact_payoffs("prisoners-dilemma", "pavlov", "always-defect", noise=0.01)
    <ExactPayoffs in the long run, noise 0.01: pavlov 0.535, always-defect 2.985>
    """
    played, entrants = as_stochastic_game(game), [get(player) for player in players]
    if len(entrants) != played.player_count:
        raise InputError(f"{played.name} has {played.player_count} seats; give a player for each")
    seats = np.arange(len(entrants))[None]
    scores, outcomes, horizon = _solve(entrants, seats, played, turns, continuation, discount, noise, restart)
    shares = (outcomes[0] / outcomes[0].sum()).reshape(played.shape)
    names = tuple(entrant.name for entrant in entrants)
    return ExactPayoffs(names, tuple(scores[0].tolist()), frozen(shares), horizon, played)


def exact_payoff_matrix(
    game: GameLike,
    players: Iterable[PlayerLike],
    columns: Iterable[PlayerLike] | None = None,
    *,
    turns: int | None = None,
    continuation: float | None = None,
    discount: Number = 1,
    noise: Number = 0,
    restart: bool = False,
) -> Floats:
    """`exact_payoffs` for every pair in one compiled call, as [seat, row player, column player].

    The second seat is taken by `columns`, or by `players` again.

    >>> exact_payoff_matrix("prisoners-dilemma", ["tft", "always-defect"], turns=10)[0].round(9).tolist()
    [[3.0, 0.9], [1.4, 1.0]]
    """
    played, rows = as_stochastic_game(game), get_all(players)
    if played.player_count != 2:
        raise GameError(f"a payoff matrix needs a game of 2 players; {played.name} has {played.player_count}")
    others = rows if columns is None else get_all(columns)
    if not rows or not others:
        raise InputError("there are no players; give at least one for each seat")
    mirrored = columns is None and played.is_symmetric
    i, j = np.triu_indices(len(rows)) if mirrored else np.indices((len(rows), len(others))).reshape(2, -1)
    pairings = np.stack([i, len(rows) + j], axis=1)
    scores = _solve(rows + others, pairings, played, turns, continuation, discount, noise, restart)[0]
    matrix = np.empty((2, len(rows), len(others)))
    if mirrored:
        matrix[::-1, j, i] = scores.T
    matrix[:, i, j] = scores.T
    return matrix


def _solve(
    entrants: Sequence[Strategy],
    pairings: Ints,
    game: StochasticGame,
    turns: int | None,
    continuation: float | None,
    discount: Number,
    noise: Number,
    restart: bool,
) -> tuple[Floats, Floats, str]:
    checked = Conditions(turns, continuation, probability(noise, "noise"), probability(discount, "discount"))
    length = None if turns is None else checked.turns
    factor = checked.discount * (1 if checked.continuation is None else checked.continuation)
    totals, outcomes = Pairings(entrants, pairings, game, checked.noise, restart).expected(length, factor)
    return totals[:, :-1] / totals[:, -1:], outcomes, spell_horizon(length, factor, checked.noise)
