"""From settings, as a spec file or the command line gives them, to a study."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from arena.core.errors import GameError, InputError
from arena.games.reading import DEFAULT_GAME, get_game
from arena.tournaments.tournament import Tournament

if TYPE_CHECKING:
    from arena.tournaments.sweep import Sweep


def build_study(settings: Mapping[str, Any]) -> Tournament | Sweep:
    arguments = dict(settings)
    over = dict(arguments.pop("sweep", None) or {})
    reading = [arguments.pop(key, None) for key in ("kind", "cooperation", "punishment")]
    if "game" in over:
        over["game"] = [_game(each, *reading) for each in over["game"]]
    if "game" in arguments or "game" not in over:
        arguments["game"] = _game(arguments.get("game", DEFAULT_GAME), *reading)
    if not over:
        return Tournament(**arguments)
    from arena.tournaments.sweep import Sweep

    return Sweep(over=over, **arguments)


def _game(entry: Any, kind: Any, cooperation: Any, punishment: Any) -> Any:
    """Text that needs no options stays text, so that a result can name its file and a sweep its parameters."""
    if isinstance(entry, dict):
        from arena.games.formats.json import from_document

        try:
            entry = from_document(entry, "game", kind)
        except (InputError, TypeError, ValueError) as error:
            raise GameError(f"in [game], {error}") from None
    elif not isinstance(entry, str) and not hasattr(entry, "players") and not hasattr(entry, "__fspath__"):
        raise GameError(f"game is {entry!r:.80}; give a name, a file or payoffs")
    elif kind is not None:
        entry = get_game(entry, kind=kind)
    if cooperation is None and punishment is None:
        return entry
    return get_game(entry).with_roles(cooperation, punishment)
