"""Named rosters, and filters over the catalogue."""

import difflib
from collections.abc import Iterable
from functools import partial

from arena.core.arguments import whole_number
from arena.core.catalogue import Entry
from arena.core.errors import StrategyError, UnknownNameError
from arena.engine.automaton import Automaton
from arena.engine.base import Strategy
from arena.engine.registry import STRATEGIES, PlayerLike, get, get_all
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.strategies.declaring import BORROWED
from arena.strategies.parts import Part

CLASSIC = (
    "tft", "grim", "pavlov", "always-cooperate", "always-defect", "random", "gtft", "tit-for-two-tats",
    "suspicious-tft", "alternator",
)  # fmt: skip

# Both in the published order of their scores.
_AXELROD_1980 = (
    "tft", "tideman-and-chieruzzi", "nydegger", "grofman", "shubik", "stein-and-rapoport", "grim", "davis",
    "graaskamp", "downing", "feld", "joss", "tullock", "anonymous", "random",
)  # fmt: skip
_STEWART_PLOTKIN = (
    "zd-gtft-2", "gtft", "tit-for-two-tats", "tft", "hard-prober", "hard-tf2t", "pavlov", "random", "prober-2",
    "grim", "always-cooperate", "hard-tft", "hard-majority", "calculator", "prober", "joss", "prober-3", "extort-2",
    "always-defect",
)  # fmt: skip

LISTED = {"classic": CLASSIC, "axelrod-1980": _AXELROD_1980, "stewart-plotkin": _STEWART_PLOTKIN}
FROM_AXELROD = {"axelrod": "short_run_time_strategies", "axelrod-all": "all_strategies"}

ROSTERS = {
    "classic": "The ten that every account starts from.",
    "axelrod-1980": "The 15 of Axelrod's first tournament.",
    "stewart-plotkin": "The 19 of Stewart and Plotkin (2012).",
    "all": "Every distinct built-in strategy of C and D; not the any-game family or the learning agents.",
    "machines": "Those of all that are machines, and so can be solved exactly.",
    "deterministic": "Those of all that leave nothing to chance.",
    "axelrod": "The Axelrod package's short-running strategies, 224 in version 4.14. Needs that package.",
    "axelrod-all": "All of the Axelrod package's strategies; the slow ones are interpreted. Needs that package.",
}
_NOT_IN_ALL = ("constructor", "variant", "any-game", "soccer", BORROWED)


def roster(
    name: str = "all",
    *,
    game: GameLike | None = None,
    machine: bool | None = None,
    deterministic: bool | None = None,
    max_states: int | None = None,
    exclude: Iterable[str] = (),
) -> list[Strategy]:
    """The strategies of a roster in `ROSTERS`, or of a family of the catalogue, that pass `filtered`.

    >>> [player.name for player in roster("classic", deterministic=False)]
    ['random', 'gtft']
    """
    key = roster_key(name)
    if key == "machines" and machine is None:
        machine = True
    if key == "deterministic" and deterministic is None:
        deterministic = True
    return filtered(
        _members(key),
        game=game,
        machine=machine,
        deterministic=deterministic,
        max_states=max_states,
        exclude=exclude,
    )


def roster_key(name: object) -> str:
    """A roster's name as `roster_names` spells it."""
    return "-".join(str(name).casefold().replace("_", " ").split())


def roster_names() -> list[str]:
    """Every name that `roster` takes: the named rosters, then the families."""
    families = sorted({entry.family for entry in STRATEGIES.entries()} - {"", "constructor"})
    return list(dict.fromkeys([*ROSTERS, *families]))


def roster_entries() -> list[Entry]:
    """The named rosters, described as the catalogue describes strategies."""
    entries = []
    for name, summary in ROSTERS.items():
        factory = partial(lambda key: roster(key), name)
        factory.__doc__ = summary
        entries.append(Entry(name, factory, family="roster"))
    return entries


def filtered(
    players: Iterable[PlayerLike],
    *,
    game: GameLike | None = None,
    machine: bool | None = None,
    deterministic: bool | None = None,
    max_states: int | None = None,
    exclude: Iterable[str] = (),
) -> list[Strategy]:
    """Those of `players` that pass every filter given. Nothing is compiled.

    Args:
        game: they can take every seat of it. The other filters look at this game, or else at the dilemma.
        machine: whether they are machines.
        deterministic: whether they surely leave nothing to chance, by a machine's arrays or a function's code.
        max_states: they are machines of at most this many states.
        exclude: names to leave out.
    """
    chosen = get_all(players)
    labels = {player.name for player in chosen}
    unwanted = {
        name if name in labels else get(name).name
        for name in ([exclude] if isinstance(exclude, str) else exclude)
    }
    chosen = [player for player in chosen if player.name not in unwanted]
    if missing := unwanted - labels:
        chosen = [player for player in chosen if _entry_name(player) not in missing]
    if game is None and machine is None and deterministic is None and max_states is None:
        return chosen
    played = as_stochastic_game(DEFAULT_GAME if game is None else game)
    most = None if max_states is None else whole_number(max_states, "max_states")

    def passes(part: Part) -> bool:
        states = part.form.state_count if isinstance(part.form, Automaton) else None
        return (
            machine in (None, states is not None)
            and (most is None or (states is not None and states <= most))
            and (deterministic is None or deterministic != part.may_draw)
        )

    return [
        player for player in chosen if (parts := _in_each_seat(player, played)) and all(map(passes, parts))
    ]


def _entry_name(player: Strategy) -> str | None:
    """The catalogue's name for a player that has Axelrod's printed one, such as "GTFT: 0.33"."""
    entry = STRATEGIES.find(player.name.partition(":")[0])
    return entry.name if entry else None


def _in_each_seat(player: Strategy, game: StochasticGame) -> list[Part]:
    try:
        return [Part.of(player, game, seat) for seat in range(1 if game.is_symmetric else game.player_count)]
    except StrategyError:
        return []


def _members(key: str) -> Iterable[PlayerLike]:
    if key in LISTED:
        return LISTED[key]
    if key in FROM_AXELROD:
        from arena.strategies.axelrod_adapters.importing import from_axelrod
        from arena.strategies.axelrod_adapters.library import axelrod

        return list(map(from_axelrod, getattr(axelrod(), FROM_AXELROD[key])))
    if key in ROSTERS:
        return [entry.name for entry in built_in() if entry.family not in _NOT_IN_ALL]
    if key not in roster_names():
        near = difflib.get_close_matches(key, roster_names()) or roster_names()
        raise UnknownNameError(f"no roster is called {key!r}; try {', '.join(near)}")
    return [
        entry.name for entry in STRATEGIES.entries() if entry.family == key and not entry.needs_parameters
    ]


def built_in() -> list[Entry]:
    """The entries of arena's own catalogue, without learning agents and plug-ins."""
    return [
        entry
        for entry in STRATEGIES.entries()
        if str(entry.factory.__module__).startswith("arena.strategies.")
    ]
