"""Names of players and actions, and which action is cooperation and which punishment."""

import functools
import numbers
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from arena.core.errors import GameError

Action = int | str
Labels = tuple[tuple[str, ...], ...]
Roles = tuple[int, ...] | None

_COOPERATIVE = re.compile(
    r"co-?op\w*|collu\w+|contribute|stag|dove|swerve|yield|(stay |remain |keep )?(silent|quiet)|deny|mum"
    r"|(not|don'?t|do not) (confess|defect)"
)
_PUNISHING = re.compile(
    r"defect\w*|punish\w*|betray|confess|fink|cheat|free.?ride|hare|hawk|dare|straight|(not|don'?t|do not) co-?op\w*"
)


def unique_labels(labels: Sequence[object] | None, count: int, what: str) -> tuple[str, ...]:
    """`count` distinct labels; without any, "0", "1", ..."""
    if labels is None:
        return _numbered(count)
    if isinstance(labels, str | numbers.Number | dict):
        raise GameError(f"the labels of the {what} are {labels!r}; give a list")
    texts = tuple(map(str, labels))
    if len(texts) != count:
        raise GameError(f"there are {count} {what} but {len(texts)} labels; give one label for each")
    if len(set(texts)) < count:
        repeated = Counter(texts).most_common(1)[0][0]
        raise GameError(f"two {what} are called {repeated!r}; give each its own label")
    return texts


@functools.lru_cache(maxsize=8)
def _numbered(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def player_labels(labels: Sequence[str] | None, count: int) -> tuple[str, ...]:
    if labels is None:
        return ("Row", "Column") if count == 2 else tuple(f"Player {seat + 1}" for seat in range(count))
    return unique_labels(labels, count, "players")


def action_labels(labels: Sequence[Any] | None, shape: tuple[int, ...]) -> Labels:
    """A tuple of labels for each player, from one list for all or a list for each."""
    if (
        labels is None
        or isinstance(labels, str | numbers.Number | dict)
        or all(isinstance(label, str | numbers.Number) for label in labels)
    ):
        labels = [labels] * len(shape)
    if len(labels) != len(shape):
        raise GameError(f"actions has {len(labels)} lists for {len(shape)} players; give one for each")
    return tuple(unique_labels(own, count, "actions") for own, count in zip(labels, shape, strict=True))


def action_index(action: object, labels: Sequence[str], what: str = "the action") -> int:
    """The index of an action given by label, in any case, or by index."""
    if isinstance(action, str):
        for spellings, wanted in (
            (labels, action),
            ([text.casefold() for text in labels], action.casefold()),
        ):
            if wanted in spellings:
                return spellings.index(wanted)
    elif isinstance(action, numbers.Integral) and 0 <= int(action) < len(labels):
        return int(action)
    raise GameError(f"{what} is {action!r}; give one of {', '.join(labels[:20])}, or an index from 0")


def find_roles(
    actions: Labels,
    cooperation: Action | Sequence[Action] | None,
    punishment: Action | Sequence[Action] | None,
) -> tuple[Roles, Roles]:
    """Each player's cooperation and punishment, as stated, as labelled, or by the two-action default."""
    stated = [_stated(cooperation, actions, "cooperation"), _stated(punishment, actions, "punishment")]
    pairs = [_roles_of(*facts) for facts in zip(actions, *stated, strict=True)]
    known = [pair for pair in pairs if pair is not None]
    if len(known) == len(actions):
        return tuple(pair[0] for pair in known), tuple(pair[1] for pair in known)
    if cooperation is not None or punishment is not None:
        raise GameError("with more than two actions, give both cooperation and punishment")
    return None, None


def _stated(role: Action | Sequence[Action] | None, actions: Labels, what: str) -> list[int | None]:
    each = role if isinstance(role, list | tuple) else [role] * len(actions)
    if len(each) != len(actions):
        raise GameError(f"{what} is {role}; give one action, or one for each of the {len(actions)} players")
    return [
        None if own is None else action_index(own, labels, what)
        for own, labels in zip(each, actions, strict=True)
    ]


def _roles_of(
    labels: Sequence[str], cooperation: int | None, punishment: int | None
) -> tuple[int, int] | None:
    if cooperation is None and punishment is None and labels != _numbered(len(labels)):
        words = [label.strip().casefold() for label in labels]
        if words == ["d", "c"]:
            return 1, 0
        cooperation, punishment = _only_match(_COOPERATIVE, words), _only_match(_PUNISHING, words)
    if cooperation is not None and punishment is not None:
        if cooperation == punishment:
            raise GameError(f"{labels[cooperation]!r} is both cooperation and punishment; give two actions")
        return cooperation, punishment
    if len(labels) != 2:
        return None
    return (1, 0) if cooperation == 1 or punishment == 0 else (0, 1)


def _only_match(pattern: re.Pattern[str], words: Sequence[str]) -> int | None:
    matches = [index for index, word in enumerate(words) if pattern.fullmatch(word)]
    return matches[0] if len(matches) == 1 else None
