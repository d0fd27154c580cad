"""A strategy's behaviour as a row of numbers, from its play against fixed probes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.core.arguments import one_of, whole_number
from arena.core.arrays import Bools, Floats, Ints
from arena.core.errors import GameError, InputError
from arena.engine.base import Strategy
from arena.engine.conditions import Conditions
from arena.engine.lineup import Lineup
from arena.engine.machine import Machine
from arena.engine.registry import PlayerLike, get_all, uniquely_labelled
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.strategies.constructors import role_machine
from arena.tournaments.entrants import enlist

METHODS = ("probes", "tf-idf")
MAX_CELLS = 50_000_000
_CLASSIC_PROBES = (
    "always-cooperate",
    "always-defect",
    "tft",
    "suspicious-tft",
    "grim",
    "pavlov",
    "alternator",
)
_SCRIPT_LENGTH = 61


@dataclass(frozen=True, repr=False)
class Fingerprints:
    """`table` has a row for each strategy. Those that leave nothing to chance have exact rows."""

    table: pd.DataFrame
    method: str

    def nearest(self, name: str, count: int = 5) -> pd.Series[float]:
        """The strategies that behave most like `name`, with their Euclidean distances."""
        one_of(name, "the strategy", self.table.index)
        gaps = self.table.drop(index=name) - self.table.loc[name]
        distances = pd.Series(np.linalg.norm(gaps, axis=1), gaps.index, name="distance")
        return distances.nsmallest(whole_number(count, "count"))

    def __repr__(self) -> str:
        return (
            f"<Fingerprints of {len(self.table)} strategies: {self.table.shape[1]} features by {self.method}>"
        )


def fingerprint(
    players: Iterable[PlayerLike],
    method: str = "probes",
    *,
    game: GameLike = DEFAULT_GAME,
    probes: Iterable[PlayerLike] | None = None,
    turns: int = 50,
    repetitions: int = 20,
    noise: float = 0.0,
    length: int = 3,
    seed: int = 0,
) -> Fingerprints:
    """Play each of `players` (strategies, files or rosters), in the first seat, against each probe.

    With "probes", a feature is the share of turns against one probe that had one pair of moves. With
    "tf-idf", a player's matches are a document whose words are runs of up to `length` turns: a
    feature is a word's frequency, weighted up if few players show it, and rows have length 1.

    >>> fingerprint(["tft", "grim", "always-defect", "tit-for-two-tats"]).nearest("grim", 1).index[0]
    'tft'
    """
    one_of(method, "method", METHODS)
    stage = as_stochastic_game(game)
    if stage.player_count != 2:
        raise GameError(f"fingerprints need a game of 2 players; {stage.name} has {stage.player_count}")
    entrants = uniquely_labelled([strategy for strategy, _ in enlist(players, stage)])
    testers = get_all(_default_probes(stage) if probes is None else probes)
    if not entrants or not testers:
        raise InputError("give at least one player and one probe")
    seats = np.repeat(np.eye(2, dtype=bool), [len(entrants), len(testers)], axis=0)
    conditions = Conditions(turns, noise=noise, restart=True)
    lineup = Lineup(
        [*entrants, *testers], stage, conditions, whole_number(seed, "seed", least=0), seats=seats
    )
    pairings = np.indices((len(entrants), len(testers))).reshape(2, -1).T + np.array([0, len(entrants)])
    runs, outcomes = range(whole_number(repetitions, "repetitions")), _outcome_labels(stage)
    if method == "probes":
        counts = lineup.play(pairings, runs).outcomes
        features = (counts / counts.sum(axis=1, keepdims=True)).reshape(len(entrants), -1)
        columns = [f"{probe.name}: {each}" for probe in testers for each in outcomes]
    else:
        features, columns = _tf_idf(
            lineup, pairings, len(entrants), runs, outcomes, whole_number(length, "length", most=12)
        )
    return Fingerprints(pd.DataFrame(features, [each.name for each in entrants], columns), method)


def _default_probes(game: StochasticGame) -> Iterator[PlayerLike]:
    """None of them draws on chance, so strategies that behave alike get the same fingerprint."""
    actions, legal = game.shape[1], game.legal[1]
    scripts = {}
    if game.cooperation is not None and legal.all():
        yield from _CLASSIC_PROBES
        for slips in (1, 2):
            moves = [1] * 4 + [0] * slips + [1]
            following = np.minimum(np.arange(len(moves)) + 1, len(moves) - 1).reshape(-1, 1, 1)
            yield role_machine(moves, following, ["one-defection", "two-defections"][slips - 1])
    if game.cooperation is None or actions > 2 or not legal.all():
        scripts = {f"always-{label}": np.array([action]) for action, label in enumerate(game.actions[1])}
    generator = np.random.default_rng(0)
    scripts |= {f"script-{number}": generator.integers(actions, size=_SCRIPT_LENGTH) for number in (1, 2)}
    for name, script in scripts.items():
        yield _scripted(script, legal[:1] if legal.all() else legal, name)


def _scripted(script: Ints, legal: Bools, name: str) -> Strategy:
    """Repeats `script`, with the first legal action in place of an illegal one."""
    moves = np.where(legal.T[script], script[:, None], legal.argmax(axis=1))
    following = (np.arange(len(script)) + 1) % len(script)
    return Machine(np.eye(legal.shape[1])[moves], following.reshape(-1, 1, 1), name)


def _outcome_labels(game: StochasticGame) -> list[str]:
    initials = [mine[:1] + theirs[:1] for mine in game.actions[0] for theirs in game.actions[1]]
    if len(set(initials)) == len(initials):
        return initials
    return [f"{mine}/{theirs}" for mine in game.actions[0] for theirs in game.actions[1]]


def _tf_idf(
    lineup: Lineup, pairings: Ints, players: int, runs: range, outcomes: list[str], length: int
) -> tuple[Floats, list[str]]:
    from sklearn.feature_extraction.text import TfidfTransformer

    sizes = [len(outcomes) ** n for n in range(1, length + 1)]
    if players * sum(sizes) > MAX_CELLS:
        raise InputError(f"length {length} makes {sum(sizes):,} words for each player; give a shorter one")
    counts = [np.zeros((players, size)) for size in sizes]
    for pairing in pairings.tolist():
        matches = []
        for repetition in runs:
            buffers, tallies = lineup.record(pairing, repetition, [0, 1])
            matches.append(buffers.moves[: int(buffers.table["turn"])] @ np.array([lineup.game.shape[1], 1]))
            if not tallies.chancy[0]:
                break
        words = joint = np.array(matches)
        for n, own in enumerate(counts, 1):
            np.add.at(own[pairing[0]], words.ravel(), 1 / len(matches))
            words = words[:, :-1] * len(outcomes) + joint[:, n:]
    used = [np.flatnonzero(own.any(axis=0)) for own in counts]
    columns = [
        " ".join(outcomes[digit] for digit in np.unravel_index(word, [len(outcomes)] * n))
        for n, own in enumerate(used, 1)
        for word in own
    ]
    frequencies = np.hstack([own[:, words] for own, words in zip(counts, used, strict=True)])
    return TfidfTransformer().fit_transform(frequencies).toarray(), columns
