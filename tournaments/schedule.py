"""Who meets whom, in which seats."""

import difflib
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arena.core.arrays import Bools, Floats, Ints
from arena.core.errors import InputError, UnknownNameError
from arena.engine.base import Strategy
from arena.games.stochastic import StochasticGame

# A pairing's tally holds about 20 numbers, and one more for each joint action.
MAX_TALLY_NUMBERS = 1_000_000_000
MAX_ENTRANTS = 20_000


@dataclass(frozen=True)
class Schedule:
    """Entrants are numbered in the order of their labels, so the order of a roster never matters.

    Attributes:
        rosters: the entrants' numbers as they were listed: one roster for all seats, or one for each.
        pairings: [pairing, seat], an entrant.
        mirrored: whether one seating stands for all others, as it does in a symmetric game.
        format: "round-robin", "seats", "field", "graph" or "groups".
        sides: with several rosters, what each is called.
        nodes: on a graph, each entrant's node.
    """

    entrants: tuple[Strategy, ...]
    rosters: tuple[Ints, ...]
    pairings: Ints
    mirrored: bool
    format: str = "round-robin"
    sides: tuple[str, ...] = ()
    nodes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.entrants) > MAX_ENTRANTS:
            raise InputError(f"there are {len(self.entrants):,} entrants; the limit is {MAX_ENTRANTS:,}")

    @cached_property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    def find(self, name: str, side: int | None = None) -> int:
        """The entrant with that label, in one roster or in any."""
        among = np.concatenate(self.rosters) if side is None else self.rosters[side]
        labels = self.labels(among)
        if name not in labels:
            near = difflib.get_close_matches(str(name), labels) or labels[:5]
            raise UnknownNameError(f"no entrant is called {name!r}; give a label such as {', '.join(near)}")
        return int(among[labels.index(name)])

    def labels(self, entrants: Ints) -> list[str]:
        return [self.names[entrant] for entrant in entrants.tolist()]

    @cached_property
    def seats(self) -> Bools:
        """[entrant, seat]: whether the entrant ever sits there."""
        taken = np.zeros((len(self.entrants), self.pairings.shape[1]), dtype=bool)
        taken[self.pairings, np.arange(taken.shape[1])] = True
        return taken

    @cached_property
    def side_of(self) -> Ints:
        """[entrant]: the number of its roster."""
        sides = np.zeros(len(self.entrants), dtype=np.int64)
        for side, roster in enumerate(self.rosters):
            sides[roster] = side
        return sides

    @cached_property
    def same_entrant(self) -> Bools:
        """[pairing, seat, seat]."""
        same: Bools = self.pairings[:, :, None] == self.pairings[:, None, :]
        return same

    @cached_property
    def weights(self) -> Floats:
        """[pairing, seat]: its part in that entrant's score, such that every opponent counts the same."""
        shares = 1 / self.same_entrant.sum(axis=2) if self.mirrored else np.ones(self.pairings.shape)
        weights: Floats = shares / np.bincount(self.pairings.ravel(), shares.ravel())[self.pairings]
        return weights


def round_robin(roster: Sequence[Strategy], game: StochasticGame, self_play: bool) -> Schedule:
    """Everyone meets everyone: once in a symmetric game, and in every seating otherwise."""
    count, seats = len(roster), game.player_count
    if count < (1 if self_play else seats):
        raise InputError(
            f"the roster has {count} player{'s' * (count != 1)}; give at least {1 if self_play else seats}"
        )
    if game.is_symmetric:
        size = math.comb(count + seats - 1 if self_play else count, seats)
        choose = itertools.combinations_with_replacement if self_play else itertools.combinations
        groups = iter(choose(range(count), seats))
    else:
        size = count**seats if self_play else math.perm(count, seats)
        groups = iter(
            itertools.product(range(count), repeat=seats)
            if self_play
            else itertools.permutations(range(count), seats)
        )
    check_size(size, game)
    pairings = np.fromiter(itertools.chain.from_iterable(groups), np.int64, size * seats).reshape(size, seats)
    entrants, listed = by_label(roster)
    return Schedule(tuple(entrants), (listed,), pairings, game.is_symmetric)


def seat_against_seat(rosters: Sequence[Sequence[Strategy]], game: StochasticGame) -> Schedule:
    """Each seat has its own roster, and every combination meets."""
    sizes = [len(roster) for roster in rosters]
    if len(sizes) != game.player_count or 0 in sizes:
        raise InputError(
            f"the rosters have {sizes} players; give some for each of the {game.player_count} seats"
        )
    check_size(math.prod(sizes), game)
    firsts = np.cumsum([0, *sizes[:-1]])
    ordered = [by_label(roster) for roster in rosters]
    return Schedule(
        entrants=tuple(entrant for entrants, _ in ordered for entrant in entrants),
        rosters=tuple(first + listed for first, (_, listed) in zip(firsts, ordered, strict=True)),
        pairings=np.ascontiguousarray(np.indices(sizes).reshape(len(sizes), -1).T + firsts),
        mirrored=False,
        format="seats",
        sides=game.players,
    )


def by_label(roster: Sequence[Strategy]) -> tuple[list[Strategy], Ints]:
    """The roster sorted by label, and the place in it of each player as listed."""
    order = sorted(range(len(roster)), key=lambda index: roster[index].name)
    return [roster[index] for index in order], np.argsort(order)


def check_size(pairings: int, game: StochasticGame) -> None:
    most = MAX_TALLY_NUMBERS // (game.joint_count + (game.player_count + 3) ** 2)
    if pairings > most:
        raise InputError(
            f"that makes {pairings:,} pairings, and the limit in this game is {most:,}; enter fewer"
        )
