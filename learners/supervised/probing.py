"""How many turns until I know this opponent? For candidates that leave nothing to chance."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.core.arguments import whole_number
from arena.core.arrays import Ints
from arena.core.errors import InputError, SolverError, StrategyError
from arena.engine.registry import PlayerLike
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.learners.supervised.bounds import haussler_bound, vc_bound, vc_dimension
from arena.learners.supervised.candidates import USUAL_CANDIDATES, Candidates, require_one_state
from arena.learners.unsupervised.information import bits

MAX_SEQUENCES = 100_000
_LOOKAHEAD = 256


@dataclass(frozen=True, repr=False)
class Probing:
    """What it takes to know which candidate one faces.

    Attributes:
        plan: a row for each candidate: the `probes` played against it, its `replies`, the `turns`
            that took, and the candidates still left `alike` with it, which no further play can separate.
        turns: the most that the plan takes. The plan is greedy, so a shorter one may exist.
        mistake_bound: the most wrong predictions that the halving algorithm makes in any play.
        vc_dimension: of the replies to all sequences of my moves. None with more than two actions, or
            where the class is too large to search.
        haussler_bound, vc_bound: the independent random probes that suffice for `error` and `failure`.
    """

    plan: pd.DataFrame
    turns: int
    mistake_bound: int
    vc_dimension: int | None
    haussler_bound: int
    vc_bound: int | None

    def __repr__(self) -> str:
        vc = "" if self.vc_bound is None else f", {self.vc_bound} by VC dimension {self.vc_dimension}"
        return (
            f"{self.plan.to_string()}\nChosen probes: at most {self.turns} turns. "
            f"Halving: at most {self.mistake_bound} mistakes.\nRandom probes: {self.haussler_bound} by Haussler{vc}."
        )


class _Replies:
    """Deterministic candidates: `move[mode]` is theirs, and `after[mode, mine]` their next mode."""

    def __init__(self, candidates: Iterable[PlayerLike], game: GameLike, seat: int) -> None:
        stage = require_one_state(as_stochastic_game(game))
        self.pack = pack = Candidates.of(candidates, stage, seat)
        self.move: Ints = pack.play[:, 0].argmax(axis=1)
        self.after: Ints = pack.following[np.arange(len(self.move)), :, self.move, 0]
        self._labels = stage.actions[1 - seat], pack.their_labels
        for name, mode in zip(pack.names, pack.first, strict=True):
            reached = np.array([mode])
            while len(wider := np.union1d(reached, self.after[reached])) > len(reached):
                reached = wider
            if pack.play[reached, 0].max(axis=1).min() < 1:
                raise StrategyError(
                    f"{name} plays at random, so no probe can rule it out; use infer_strategy"
                )

    def spell(self, moves: Iterable[int], side: int) -> str:
        labels = self._labels[side]
        if len({label[:1] for label in labels}) == len(labels):
            return "".join(labels[move][:1] for move in moves)
        return " ".join(labels[move] for move in moves)

    def levels(self, modes: Ints) -> Iterator[list[tuple[tuple[int, ...], Ints]]]:
        """By length, the first sequence of my moves to reach each new combination of modes."""
        level: list[tuple[tuple[int, ...], Ints]] = [((), modes)]
        seen = {modes.tobytes()}
        while level:
            yield level
            steps = [
                ((*moves, mine), self.after[now, mine])
                for moves, now in level
                for mine in range(self.after.shape[1])
            ]
            level = []
            for moves, now in steps:
                if now.tobytes() not in seen:
                    seen.add(now.tobytes())
                    level.append((moves, now))
            if len(seen) > MAX_SEQUENCES:
                raise SolverError(
                    f"{MAX_SEQUENCES:,} sequences neither split some candidates nor show them alike"
                )

    def next_probes(self, modes: Ints) -> tuple[int, ...]:
        """My moves up to the next reply that splits the candidates, or none if nothing ever will."""
        for level in self.levels(modes):
            splitting = [(moves, now) for moves, now in level if np.ptp(self.move[now])]
            if splitting:
                options = [
                    (moves, now, mine) for moves, now in splitting for mine in range(self.after.shape[1])
                ]
                moves, _, mine = max(options, key=lambda option: self._promise(*option[1:]))
                return (*moves, mine)
        return ()

    def _promise(self, modes: Ints, mine: int) -> list[float]:
        """The most bits that this reply and the next few can give, if I now play `mine`."""
        paths = [(self.move[modes], self.after[modes, mine])]
        promise: list[float] = []
        while len(paths) <= _LOOKAHEAD and len(promise) < 4:
            width = self.pack.play.shape[2]
            paths = [
                (np.unique(told * width + self.move[now], return_inverse=True)[1], now) for told, now in paths
            ]
            promise.append(max(round(float(bits(np.bincount(told))), 9) for told, _ in paths))
            paths = [(told, following) for told, now in paths for following in self.after[now].T]
        return promise[::-1]

    def table(self, turns: int) -> pd.DataFrame:
        actions = self.after.shape[1]
        if actions ** (turns - 1) > MAX_SEQUENCES:
            raise InputError(
                f"{turns} turns make more than the limit of {MAX_SEQUENCES:,} sequences; give fewer"
            )
        levels = [self.pack.first[:, None]]
        for _ in range(turns - 1):
            levels.append(self.after[levels[-1]].reshape(len(self.pack.first), -1))
        sequences = [moves for n in range(turns) for moves in itertools.product(range(actions), repeat=n)]
        letters = np.array([self.spell([move], 1) for move in range(self.pack.play.shape[2])])
        columns = [self.spell(moves, 0) for moves in sequences]
        return pd.DataFrame(
            letters[self.move[np.hstack(levels)]], list(self.pack.names), columns, dtype=object
        )


def reply_table(
    candidates: Iterable[PlayerLike] = USUAL_CANDIDATES,
    *,
    game: GameLike = DEFAULT_GAME,
    seat: int = 1,
    turns: int = 4,
) -> pd.DataFrame:
    """[candidate, my moves so far]: its next move, in each of the first `turns` turns.

    >>> reply_table(["tft", "grim"]).loc[:, "DC"].tolist()
    ['C', 'D']
    """
    return _Replies(candidates, game, seat).table(whole_number(turns, "turns", most=64))


def turns_to_know(
    candidates: Iterable[PlayerLike] = USUAL_CANDIDATES,
    *,
    game: GameLike = DEFAULT_GAME,
    seat: int = 1,
    error: float = 0.1,
    failure: float = 0.05,
) -> Probing:
    """Probe each candidate in `seat`, always with the quickest split of those left, until it is known.

    >>> turns_to_know(["tft", "grim", "always-cooperate"]).turns
    3
    """
    replies = _Replies(candidates, game, seat)
    names, rows = np.array(replies.pack.names), {}
    # Each entry: the candidates that have answered alike, their modes, my moves and their answers.
    waiting: list[tuple[Ints, Ints, list[int], list[int]]] = [
        (np.arange(len(names)), replies.pack.first, [], [])
    ]
    while waiting:
        group, modes, mine, theirs = waiting.pop()
        if not (probes := replies.next_probes(modes)):
            for name in names[group]:
                alike = ", ".join(other for other in names[group] if other != name)
                rows[name] = replies.spell(mine, 0), replies.spell(theirs, 1), len(mine), alike
            continue
        for move in probes:
            answers, modes = replies.move[modes], replies.after[modes, move]
            mine, theirs = [*mine, move], [*theirs, int(answers[0])]
        for answer in np.unique(answers):
            waiting.append((group[answers == answer], modes[answers == answer], mine, [*theirs[:-1], answer]))
    plan = pd.DataFrame([rows[name] for name in names], names, ["probes", "replies", "turns", "alike"])
    dimension = _dimension(replies) if replies.pack.play.shape[2] == 2 else None
    return Probing(
        plan=plan,
        turns=int(plan["turns"].max()),
        mistake_bound=len(names).bit_length() - 1,
        vc_dimension=dimension,
        haussler_bound=haussler_bound(len(names), error=error, failure=failure),
        vc_bound=None if dimension is None else vc_bound(dimension, error=error, failure=failure),
    )


def _dimension(replies: _Replies) -> int | None:
    """Over all sequences of my moves, however long, which reach only finitely many combinations of modes."""
    try:
        columns = [replies.move[modes] for level in replies.levels(replies.pack.first) for _, modes in level]
        return vc_dimension(np.array(columns).T)
    except SolverError:
        return None
