"""Training: a series of matches, with what is learned carried from each to the next."""

import contextlib
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from arena.core.arguments import one_of, whole_number
from arena.core.arrays import Floats, frozen
from arena.core.errors import InputError
from arena.core.folders import Folder, FolderLike, claim, different_study, stored_seed
from arena.engine.base import Strategy
from arena.engine.conditions import Conditions
from arena.engine.lineup import Lineup
from arena.engine.program import Program
from arena.engine.registry import PlayerLike, digest, get
from arena.engine.streams import settle_seed
from arena.games.arrays import game_arrays
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.learners.reinforcement import storage
from arena.learners.reinforcement.layout import LAST_CHANGE, TURNS
from arena.learners.reinforcement.learner import Learner
from arena.learners.reinforcement.measures import Measures, Meter, meters
from arena.learners.reinforcement.settings import METHODS

if TYPE_CHECKING:
    import pandas as pd

_MATCHES, _SHORTEST, _LONGEST = 50, 1000, 1_000_000
MAX_MATCHES = 1_000_000
SECONDS_BETWEEN_SAVES = 1.0


@dataclass(frozen=True, repr=False)
class Training:
    """What training gave.

    Attributes:
        learner: a player that starts every match from what it learned, and goes on learning.
        opponent: likewise, if the opponent was another learner.
        columns: after each match, the `step` reached, the mean `reward` a turn in that match, and
            each measure. They are of the first seat that was trained.
        stable: whether it stopped because of `until_stable`.
    """

    learner: Learner
    opponent: Learner | None
    columns: Mapping[str, Floats]
    stable: bool
    seed: int

    @property
    def steps(self) -> int:
        return int(self.columns["step"][-1])

    @cached_property
    def curve(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(dict(self.columns)).astype({"step": "int64"})

    def frozen(self) -> Strategy:
        return self.learner.frozen()

    def __repr__(self) -> str:
        last = ", ".join(
            f"{name} {values[-1]:.4g}" for name, values in self.columns.items() if name != "step"
        )
        what = f"{self.learner.name} on {self.learner.learned_game.name}"
        return f"<Training of {what}, {self.steps:,} steps, seed {self.seed}: {last}>"


def train(
    learner: PlayerLike,
    game: GameLike = DEFAULT_GAME,
    opponent: PlayerLike = None,
    *,
    steps: int = 100_000,
    turns: int | None = None,
    seat: int | None = None,
    noise: float = 0.0,
    seed: int | None = None,
    measures: Measures = (),
    until_stable: int | None = None,
    out: FolderLike | None = None,
    progress: Callable[[float], None] | None = None,
) -> Training:
    """Train a reinforcement learner for `steps` turns, rounded up to whole matches.

    Args:
        opponent: any player. By default the learner takes every seat, with separate tables.
        turns: the length of a match; by default a fiftieth of the steps, but at least 1,000. Each
            starts the game and a fixed opponent afresh. A terminal state starts a new episode.
        seat: against an opponent, the one seat to learn. By default each in turn, unless the game is symmetric.
        measures: "distance" from the exact values and "exploitability"; or {name: function of the learner}.
        until_stable: stop once no learner's policy has changed for this many turns.
        out: a folder that keeps the result. The same call resumes it after any interruption, and
            one with more `steps` and the same `turns` extends it.

    >>> train("q-learning", "prisoners-dilemma", "tft", steps=5000, seed=1).learner.policy()[0]
    array([1., 0.])
    """
    steps, found = whole_number(steps, "steps", most=10**13), as_stochastic_game(game)
    if turns is None:
        turns = min(math.ceil(steps / min(max(steps // _SHORTEST, 1), _MATCHES)), _LONGEST)
    conditions = Conditions(turns, noise=noise, restart=True)
    matches = whole_number(math.ceil(steps / conditions.longest), "the number of matches", most=MAX_MATCHES)
    patience = None if until_stable is None else whole_number(until_stable, "until_stable")
    rival = None if opponent is None else get(opponent)
    run = _Run(as_learner(learner), found, rival, seat, conditions, settle_seed(stored_seed(out, seed)))
    gauges = meters(measures, run.learner, found, rival, run.seats[0])
    with contextlib.ExitStack() as stack:
        folder = None
        if out is not None:
            spec = run.spec() | {"steps": steps, "measures": list(gauges), "until_stable": patience}
            folder = stack.enter_context(claim(out, "training", spec, may_differ=["steps"]))
            run.resume(folder, spec, matches)
        saved = time.monotonic()
        while len(run.rows) < matches and not run.is_stable(patience):
            run.play(gauges)
            if folder is not None and time.monotonic() - saved > SECONDS_BETWEEN_SAVES:
                run.save(folder)
                saved = time.monotonic()
            if progress is not None:
                progress(len(run.rows) / matches)
        columns = dict(zip(["step", "reward", *gauges], frozen(np.array(run.rows).T), strict=True))
        result = Training(run.taught(0), run.taught_opponent(), columns, run.is_stable(patience), run.seed)
        if folder is not None:
            run.save(folder)
            _store(result, folder)
    return result


def as_learner(player: PlayerLike) -> Learner:
    found = get(player)
    if not isinstance(found, Learner):
        raise InputError(f"{found.name} is not a reinforcement learner; give one of {', '.join(METHODS)}")
    return found


def _store(result: Training, folder: Folder) -> None:
    storage.write_learner(folder, result.learner)
    if result.opponent is not None:
        storage.write_learner(folder, result.opponent, "opponent")
    folder.finish({"curve": result.curve}, stable=result.stable, has_opponent=result.opponent is not None)


def read_training(folder: Folder) -> Training:
    facts, curve = folder.result, folder.read_table("curve")
    opponent = storage.read_learner(folder, "opponent") if facts["has_opponent"] else None
    columns = {str(name): curve[name].to_numpy(np.float64) for name in curve}
    return Training(storage.read_learner(folder), opponent, columns, facts["stable"], facts["spec"]["seed"])


class _Run:
    """Entrant 0 is the learner and entrant 1 its opponent. The lineup's first memories are what they know."""

    def __init__(
        self,
        learner: Learner,
        game: StochasticGame,
        opponent: Strategy | None,
        seat: int | None,
        conditions: Conditions,
        seed: int,
    ) -> None:
        self.learner, self.game, self.opponent, self.conditions, self.seed = (
            learner,
            game,
            opponent,
            conditions,
            seed,
        )
        everywhere = range(game.player_count)
        if opponent is not None and game.player_count == 1:
            raise InputError(f"{game.name} is for one player; leave out the opponent")
        if opponent is None and seat is not None:
            raise InputError("without an opponent the learner takes every seat; leave out the seat")
        alike = opponent is not None and game.is_symmetric and game.player_count == 2
        self.seats = (
            [0]
            if alike and seat is None
            else list(everywhere)
            if seat is None
            else [one_of(seat, "seat", everywhere)]
        )
        self._pairings = (
            [[0] * len(everywhere)]
            if opponent is None
            else [[int(place != own) for place in everywhere] for own in self.seats]
        )
        entrants = [learner] if opponent is None else [learner, opponent]
        taken = np.array([np.equal(self._pairings, entrant).any(axis=0) for entrant in range(len(entrants))])
        self._lineup = Lineup(entrants, game, conditions, seed, seats=taken)
        self._memories = {
            place: form.memory
            for place, form in self._lineup.forms.items()
            if isinstance(entrants[place[0]], Learner) and isinstance(form, Program)
        }
        self.rows: list[list[float]] = []

    def play(self, gauges: Mapping[str, Meter]) -> None:
        """One more match in each seat."""
        rewards = []
        for number, pairing in enumerate(self._pairings):
            repetition = len(self.rows) * len(self._pairings) + number
            buffers, _ = self._lineup.record(pairing, repetition, list(range(len(pairing))))
            rewards.append(buffers.seats["score"][self.seats[0]] / self.conditions.longest)
            for seat, entrant in enumerate(pairing):
                if (memory := self._memories.get((entrant, seat))) is not None:
                    memory[:] = buffers.memory[seat, : len(memory)]
        now = self.taught(0) if gauges else self.learner
        step = (len(self.rows) + 1) * self.conditions.longest
        self.rows.append([step, rewards[0], *(gauge(now) for gauge in gauges.values())])

    def is_stable(self, patience: int | None) -> bool:
        quiet = min(memory[TURNS] - memory[LAST_CHANGE] for memory in self._memories.values())
        return bool(self.rows) and patience is not None and bool(quiet >= patience)

    def taught(self, entrant: int) -> Learner:
        learner = as_learner(self._lineup.entrants[entrant])
        learned = {seat: memory for (who, seat), memory in self._memories.items() if who == entrant}
        return learner.taught(self.game, learned)

    def taught_opponent(self) -> Learner | None:
        return self.taught(1) if isinstance(self.opponent, Learner) else None

    def spec(self) -> dict[str, Any]:
        """All that decides the course of training."""
        rival: Any = self.opponent
        if rival is not None:
            rival = storage.description(rival) if isinstance(rival, Learner) else [rival.name, digest(rival)]
        return {
            "learner": storage.description(self.learner),
            "game": [self.game.name, storage.digest(game_arrays(self.game))],
            "opponent": rival,
            "seats": self.seats,
            "turns": self.conditions.turns,
            "noise": self.conditions.noise,
            "seed": self.seed,
        }

    def save(self, folder: Folder) -> None:
        folder.write_piece(
            "progress",
            {"rows": np.array(self.rows)} | {str(place): memory for place, memory in self._memories.items()},
        )

    def resume(self, folder: Folder, spec: Mapping[str, Any], matches: int) -> None:
        if (saved := folder.read_piece("progress")) is not None:
            if len(saved["rows"]) > matches:
                raise different_study(folder, f"it has already trained for {saved['rows'][-1, 0]:,.0f} steps")
            self.rows = saved["rows"].tolist()
            for place, memory in self._memories.items():
                memory[:] = saved[str(place)]
        folder.note(spec=spec)
