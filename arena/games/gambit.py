"""What Gambit's two file formats share: their words, and their opening."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NoReturn

from arena.core.errors import GameError, InputError
from arena.core.exact import exact
from arena.core.tables import read_text
from arena.games.tree import MAX_PLAYERS, Distinct

MAX_BYTES = 50_000_000

_WORD = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,{}"]+|[{}"]', re.DOTALL)
_INTEGER = re.compile(r"-?[0-9]{1,15}")


class Words:
    """A file as a stream of quoted texts, braces and bare words. Commas count as spaces.

    Attributes:
        next: the word about to be taken, or "" at the end.
        title, players: from the opening, which is read at once.
    """

    def __init__(self, path: Path, form: str, version: str) -> None:
        self._name, self._text = path.name, read_text(path, MAX_BYTES)
        self._matches, self._place, self.next = _WORD.finditer(self._text), 0, ""
        self.take()
        self.expect(form)
        self.expect(version)
        self.expect("R", "D")
        self.title = self.text("the title") or path.name
        self.players = self.labels("a player's name", "Player {}")
        if len(self.players) > MAX_PLAYERS:
            self.fail(f"there are {len(self.players):,} players; the limit is {MAX_PLAYERS}")

    def take(self) -> str:
        word, match = self.next, next(self._matches, None)
        self.next, self._place = (match[0], match.start()) if match else ("", self._place)
        return word

    def fail(self, problem: str) -> NoReturn:
        line = self._text.count("\n", 0, self._place) + 1
        raise GameError(f"{self._name}, line {line}: {problem}") from None

    def missing(self, what: str) -> NoReturn:
        found = {"": "the end of the file", '"': "a quote that is never closed"}.get(
            self.next, repr(self.next[:40])
        )
        self.fail(f"expected {what} but found {found}")

    def expect(self, *choices: str) -> str:
        if self.next.casefold() not in [choice.casefold() for choice in choices]:
            self.missing(" or ".join(choices))
        return self.take().casefold()

    def skip(self, word: str) -> bool:
        """Take the next word if it is `word`."""
        return self.next == word and bool(self.take())

    def finish(self, after: str) -> None:
        if self.next:
            self.missing(f"the end of the file after {after}")

    @property
    def at_text(self) -> bool:
        return len(self.next) > 1 and self.next[0] == '"'

    def text(self, what: str) -> str:
        if not self.at_text:
            self.missing(f"{what} in straight double quotes")
        return re.sub(r'\\(["\\])', r"\1", self.take()[1:-1])

    def skip_comment(self) -> None:
        if self.at_text:
            self.take()

    def labels(self, what: str, default: str = "{}") -> list[str]:
        """At least one text, between braces."""
        self.expect("{")
        texts = [self.text(what)]
        while not self.skip("}"):
            texts.append(self.text(f"}} or {what}"))
        return usable_labels(texts, default)

    def integer(self, what: str, least: int = 0, most: int | None = None) -> int:
        number = int(self.next) if _INTEGER.fullmatch(self.next) else least - 1
        if number < least or (most is not None and number > most):
            self.missing(f"{what} (a whole number from {least}{'' if most is None else f' to {most}'})")
        self.take()
        return number

    def number(self, what: str) -> int | Fraction:
        if self.next in ("", "{", "}"):
            self.missing(what)
        try:
            number = int(self.next) if _INTEGER.fullmatch(self.next) else exact(self.next, what)
        except InputError as error:
            self.fail(str(error))
        self.take()
        return number

    def payoffs(self) -> tuple[int | Fraction, ...]:
        """One for each player, and the closing brace."""
        payoffs = tuple(self.number(f"the payoff of {name}") for name in self.players)
        if not self.skip("}"):
            self.missing(f"}} after {len(payoffs)} payoffs")
        return payoffs


def usable_labels(texts: Iterable[str], default: str = "{}") -> list[str]:
    """Gambit allows labels that are empty or repeated; those are numbered."""
    distinct = Distinct()
    return [distinct(text or default.format(number)) for number, text in enumerate(texts, 1)]


def quoted(text: str) -> str:
    return '"' + re.sub(r'("|\\(?=["\\]|\Z))', r"\\\1", text) + '"'


def braced(words: Iterable[object]) -> str:
    return " ".join(["{", *map(str, words), "}"])


def opening(form: str, title: str, players: Sequence[str]) -> str:
    return f"{form} R {quoted(title)} {braced(map(quoted, players))}"
