"""One match of a tournament, played again with its moves kept."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from arena.core.arguments import whole_number
from arena.core.errors import InputError, StrategyError
from arena.engine.base import Strategy
from arena.engine.match import Match, MatchResult
from arena.tournaments.entrants import enlist
from arena.tournaments.records import Record, record_of
from arena.tournaments.result import TournamentResult


def replay(result: TournamentResult, names: Sequence[str], repetition: int) -> MatchResult:
    if result.method == "exact":
        raise InputError("an exact tournament plays no matches, so there is none to replay")
    if whole_number(repetition, "repetition", least=0) >= result.repetitions:
        raise InputError(f"repetition is {repetition}; the tournament has 0 to {result.repetitions - 1:,}")
    return Match(
        *(_playable(result, entrant) for entrant in _seating(result, names)),
        game=result.game,
        **dataclasses.asdict(result.conditions),
        seed=result.seed,
        repetition=repetition,
        seated=not result.schedule.mirrored,
    ).play()


def _seating(result: TournamentResult, names: Sequence[str]) -> list[int]:
    """The entrants of those labels, if they met so."""
    schedule, seats = result.schedule, result.game.player_count
    if len(names) != seats:
        raise InputError(f"{result.game.name} is for {seats} players; you gave {len(names)}")
    by_seat = schedule.format == "seats"
    seating = [schedule.find(name, seat if by_seat else None) for seat, name in enumerate(names)]
    pairings, wanted = schedule.pairings, np.array(seating)
    if schedule.mirrored:
        pairings, wanted = np.sort(pairings), np.sort(wanted)
    if not (pairings == wanted).all(axis=1).any():
        where = "" if schedule.mirrored else " in those seats"
        raise InputError(f"{' and '.join(names)} did not meet{where}; see the result's pairings")
    return seating


def _playable(result: TournamentResult, entrant: int) -> Strategy:
    """A loaded result holds only records, so the entrant is made again from its source, and must be the same."""
    kept = result.schedule.entrants[entrant]
    if not isinstance(kept, Record):
        return kept
    if not kept.source:
        raise StrategyError(f"{kept.name} has no name or file to enter it by; replay it with arena.Match")
    (strategy, origin), *others = enlist([kept.source], result.game)
    again = strategy.renamed(kept.name)
    if (
        others
        or record_of(again, origin, result.game, result.schedule, entrant).fingerprint != kept.fingerprint
    ):
        raise StrategyError(
            f"{kept.name} has changed since the tournament; restore {kept.source} to replay it"
        )
    return again
