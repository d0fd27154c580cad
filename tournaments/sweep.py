"""One tournament for each combination of some settings."""

import contextlib
import difflib
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from arena.core.arguments import Progress
from arena.core.calls import parse_call, spell_call
from arena.core.errors import InputError, StrategyError
from arena.core.exact import exact, is_number
from arena.core.folders import FolderLike, stored_seed
from arena.core.signatures import signature_of
from arena.engine.streams import settle_seed
from arena.games.reading import DEFAULT_GAME, GameLike, get_game
from arena.games.registry import GAMES
from arena.tournaments.result import TournamentResult
from arena.tournaments.running.loading import loading_each_file_once
from arena.tournaments.sweep_result import SweepResult
from arena.tournaments.tournament import Tournament

SETTINGS = ("noise", "turns", "continuation", "discount", "game")
MAX_POINTS = 10_000


class Sweep:
    """Plays a tournament at every point of a grid, all with the same seed.

    Args:
        over: the values of each axis: `noise`, `turns`, `continuation`, `discount`, `game`, or a
            parameter of a named game, such as the dilemma's `temptation`.
        out: a folder that keeps the work. Values, entrants and repetitions can be added later.
        settings: as for `Tournament`.

    >>> sweep = Sweep(["tft", "always-defect"], over={"turns": [1, 10]}, self_play=False)
    >>> sweep.play().table[["turns", "name", "score"]]
       turns           name  score
    0      1  always-defect    5.0
    1      1            tft    0.0
    2     10  always-defect    1.4
    3     10            tft    0.9
    """

    def __init__(
        self,
        players: Any = None,
        game: GameLike | None = None,
        *,
        over: Mapping[str, Iterable[Any]],
        seed: int | None = None,
        out: FolderLike | None = None,
        **settings: Any,
    ) -> None:
        axes = {axis: _values(axis, values) for axis, values in over.items()}
        count = math.prod(map(len, axes.values()))
        if not axes or count > MAX_POINTS:
            raise InputError(f"the sweep has {count * bool(axes):,} points; give from 1 to {MAX_POINTS:,}")
        if twice := [axis for axis in axes if (settings | {"game": game}).get(axis) is not None]:
            raise InputError(f"{twice[0]} is both fixed and swept; give it once")
        self.seed, self.out = settle_seed(stored_seed(out, seed)), out
        fixed = {"players": players, "game": DEFAULT_GAME if game is None else game, **settings}
        fixed = {key: list(value) if isinstance(value, Iterator) else value for key, value in fixed.items()}
        self.points = [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]
        # All are made now, so that a bad value, or an edit to a file, cannot fall in the middle of the run.
        values = ({axis: axes[axis][label] for axis, label in point.items()} for point in self.points)
        with loading_each_file_once():
            self.tournaments = [Tournament(**_at(fixed, each), seed=self.seed) for each in values]

    def compile(self, progress: Progress | None = None) -> None:
        """As for `Tournament`. The points share their entrants' code."""
        self.tournaments[0].compile(progress)

    def play(self, progress: Progress | None = None) -> SweepResult:
        """`progress`, if given, is called now and then with the share of the work that is done."""
        started = itertools.count()

        def play_point(at: int, out: Path | None = None) -> TournamentResult:
            done, tournament = next(started), self.tournaments[at]
            tournament.out = out
            with _naming(self.points[at]):
                return tournament.play(
                    progress and (lambda share: progress((done + share) / len(self.points)))
                )

        if self.out is None:
            return SweepResult(self.points, [play_point(at) for at in range(len(self.points))])
        from arena.tournaments.storage.sweeps import store_sweep

        return store_sweep(self.out, self.points, self.seed, play_point)

    def __repr__(self) -> str:
        return f"<Sweep of {len(self.points):,} tournaments: call play() for the result>"


@contextlib.contextmanager
def _naming(point: Mapping[str, Any]) -> Iterator[None]:
    try:
        yield
    except StrategyError as error:
        error.args = (f"with {', '.join(f'{axis} {value}' for axis, value in point.items())}, {error}",)
        raise


def _values(axis: str, values: Iterable[Any]) -> dict[Any, Any]:
    """An axis's values by their labels, which are plain numbers or text."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise InputError(f"the sweep over {axis} is {values!r}; give a list of values")
    listed = list(itertools.islice(values, MAX_POINTS + 1))
    labels: list[Any]
    if axis == "game":
        labels = _numbered([get_game(each).name for each in listed])
    else:
        listed = [_tidy(each, axis) for each in listed]
        labels = [float(each) if isinstance(each, Fraction) else each for each in listed]
    if not labels or len(set(labels)) < len(labels):
        raise InputError(
            f"the sweep over {axis} has the values {labels!r:.80}; give some, and each only once"
        )
    return dict(zip(labels, listed, strict=True))


def _tidy(value: Any, axis: str) -> int | float | Fraction | str:
    """One spelling for each number, the plainest that is exact."""
    if isinstance(value, str) and not is_number(value):
        return value
    number = exact(value, axis)
    if number.denominator == 1:
        return int(number)
    return float(number) if exact(float(number)) == number else number


def _numbered(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    labels = []
    for name in names:
        seen[name] += 1
        labels.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return labels


def _at(fixed: Mapping[str, Any], point: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of one tournament."""
    arguments = dict(fixed) | {axis: value for axis, value in point.items() if axis in SETTINGS}
    if parameters := {axis: value for axis, value in point.items() if axis not in SETTINGS}:
        arguments["game"] = _with_parameters(arguments["game"], parameters)
    return arguments


def _with_parameters(game: object, parameters: dict[str, Any]) -> str:
    entry = GAMES.find(game.partition("(")[0]) if isinstance(game, str) else None
    known = list(signature_of(entry.factory).parameters) if entry else []
    for axis in parameters:
        if entry is None or axis not in known:
            near = difflib.get_close_matches(axis, [*SETTINGS, *known], n=1)
            cure = (
                f"did you mean {near[0]}?"
                if near
                else (
                    f"give one of {', '.join([*SETTINGS, *known])}. To vary a strategy, enter it once for each "
                    f'value, as in "mine.py:name({axis}=1)" "mine.py:name({axis}=2)" --against classic'
                )
            )
            raise InputError(
                f"cannot sweep over {axis!r}, which is no setting and no parameter of a named game; {cure}"
            )
    name, values, named = parse_call(str(game))
    if len(values) > len(known):
        get_game(game)  # raises, and says how to write it
    return spell_call(name, dict(zip(known, values, strict=False)) | named | parameters)
