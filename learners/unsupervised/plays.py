"""Recorded play: a long table with a row for each move of each subject."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from arena.core.errors import InputError
from arena.games.labels import find_roles
from arena.games.reading import DEFAULT_GAME, GameLike, as_stochastic_game
from arena.games.stochastic import StochasticGame
from arena.learners.supervised.candidates import read_moves, require_one_state
from arena.learners.unsupervised.play_columns import labelled_columns, plain_name

_TRUTHS = {
    "1": True,
    "true": True,
    "yes": True,
    "y": True,
    "0": False,
    "false": False,
    "no": False,
    "n": False,
}


def read_plays(
    source: Any,
    *,
    game: GameLike = DEFAULT_GAME,
    columns: Mapping[str, str] | None = None,
    codes: Mapping[Any, str] | None = None,
) -> pd.DataFrame:
    """A CSV, TSV or .xlsx file, or a DataFrame, as the columns subject, match, round, move and other.

    Rows come in order of play within each match, and moves as the game's labels. Subjects sit in the first seat.

    Args:
        columns: headings that are not recognised, such as {"move": "x1"}.
        codes: the move that each spelling stands for, where the table does not make it plain, such as
            {1: "cooperate"}. Of two moves, one is enough.
    """
    stage = require_one_state(as_stochastic_game(game))
    if stage.player_count != 2:
        raise InputError(f"recorded play needs a game of 2 players; {stage.name} has {stage.player_count}")
    table, headings = labelled_columns(source, columns or {})
    table = _with_source_of_other(table, headings)
    for kind in table:
        _refuse(
            table, table[kind] == "", f"{headings[str(kind)]!r} is empty; fill it, or remove that whole match"
        )
    scope = [kind for kind in ("treatment", "session") if kind in table and table[kind].nunique() > 1]
    prefix = sum((table[kind] + "/" for kind in scope), pd.Series("", table.index, dtype=object))
    table = table.assign(
        **{kind: prefix + table[kind] for kind in ("subject", "partner", "group") if kind in table}
    )
    table = _in_order(table, headings)
    coded = _completed(codes, table, stage) if codes else None
    table["move"] = _moves(table["move"], stage, 0, coded, headings["move"])
    if "other" in table:
        table["other"] = _moves(table["other"], stage, 1, coded, headings["other"], headings["move"])
    elif stage.actions[0] == stage.actions[1]:
        table["other"] = _partners_moves(table)
    else:
        raise InputError(
            f"the seats of {stage.name} have different actions; give a column of the other's moves"
        )
    return table[["subject", "match", "round", "move", "other"]].reset_index(drop=True)


def _refuse(table: Any, bad: Any, reason: str) -> None:
    if bad.any():
        raise InputError(f"{table.index[np.argmax(bad)]}: {reason}")


def _with_source_of_other(table: pd.DataFrame, headings: dict[str, str]) -> pd.DataFrame:
    """Keeps one of "other", "partner" and "group". A column called "opponent" may hold moves or subjects."""
    if "partner" in table and "other" not in table:
        partners, subjects, moves = (set(table[kind].unique()) for kind in ("partner", "subject", "move"))
        mutual = partners == subjects and (table["partner"] != table["subject"]).all()
        as_moves = partners <= moves or partners.isdisjoint(subjects)
        if as_moves and not mutual and plain_name(headings["partner"]) in ("partner", "opponent", "other"):
            table, headings["other"] = table.rename(columns={"partner": "other"}), headings["partner"]
    return table.drop(columns=[kind for kind in ("other", "partner", "group") if kind in table][1:])


def _in_order(table: pd.DataFrame, headings: Mapping[str, str]) -> pd.DataFrame:
    """Sorted, with whole rounds that neither repeat nor skip. Without a match column, a new partner starts one."""
    if "match" not in table:
        if "partner" in table:
            pairs = np.sort(table[["subject", "partner"]].to_numpy(dtype=object), axis=1)
            table = table.assign(match=pairs[:, 0] + " & " + pairs[:, 1])
        else:
            table = table.assign(match=table.get("group", "1"))
    matches = table.groupby(["subject", "match"], sort=False)
    rounds = pd.to_numeric(table["round"], errors="coerce") if "round" in table else matches.cumcount() + 1
    _refuse(
        table,
        ~(rounds.abs() < 2**53) | (rounds.round() != rounds),
        f"{headings.get('round')!r} is not a whole number",
    )
    numbers = matches.ngroup().to_numpy()
    order = np.lexsort((rounds, numbers))
    table = table.assign(round=rounds.astype(np.int64)).iloc[order]
    opening, step = np.diff(numbers[order], prepend=-1) > 0, np.diff(table["round"], prepend=0)
    _refuse(
        table,
        ~opening & (step == 0),
        "this subject already has this round in this match; if there are several matches or sessions, "
        "name their column with --column match=NAME or session=NAME (columns= in Python)",
    )
    late = opening & (table["round"] > min(table["round"].min(), 1)).to_numpy() & ~_counted_on(table)
    if (gaps := late | (~opening & (step > 1))).any():
        subject, number = table[["subject", "round"]].iloc[int(np.argmax(gaps))]
        _refuse(
            table,
            gaps,
            f"round {number - 1} of subject {subject!r} is missing from this match, and strategies depend on it",
        )
    return table


def _counted_on(table: pd.DataFrame) -> Any:
    """Whether a row follows the round before it in one count that runs through all of the subject's matches."""
    subjects, rounds = pd.factorize(table["subject"])[0], table["round"].to_numpy()
    order = np.lexsort((rounds, subjects))
    steps = np.empty_like(rounds)
    steps[order] = np.where(np.diff(subjects[order], prepend=-1), -1, np.diff(rounds[order], prepend=0))
    return (steps == 1) & ~np.isin(subjects, subjects[steps == 0])


def _completed(codes: Mapping[Any, str], table: pd.DataFrame, game: StochasticGame) -> list[dict[str, int]]:
    """For each seat, the action of each spelling. Of two moves, one without a code is the commonest left."""
    cells = pd.concat([table[kind] for kind in ("move", "other") if kind in table]).value_counts()
    found = list(dict.fromkeys(map(_spelling, cells.index)))
    meanings: list[dict[str, int]] = [{}, {}]
    for code, move in codes.items():
        actions = [_action(_spelling(move), game, seat, ()) for seat in (0, 1)]
        if actions == [None, None]:
            raise InputError(f"{move!r} is no move of {game.name}; give {' or '.join(game.actions[0][:10])}")
        for own, action in zip(meanings, actions, strict=True):
            own |= {} if action is None else {_spelling(code): action}
    left = [word for word in found if word not in map(_spelling, codes)]
    if len(left) == len(found) > 1:
        raise InputError(
            f"no move is spelt {next(iter(codes))!r}; give one of {', '.join(sorted(found)[:10])}"
        )
    for own, count in zip(meanings, game.shape, strict=True):
        if left and count == 2 and len(taken := set(own.values())) == 1:
            own[left[0]] = 1 - taken.pop()
    return meanings


def _moves(
    cells: pd.Series[Any],
    game: StochasticGame,
    seat: int,
    coded: list[dict[str, int]] | None,
    *headings: str,
) -> Any:
    words = {cell: _spelling(cell) for cell in cells.unique()}
    actions = cells.map(
        {
            cell: coded[seat].get(word) if coded else _action(word, game, seat, headings)
            for cell, word in words.items()
        }
    )
    if (unknown := actions.isna()).any():
        cell, labels = cells[unknown].iloc[0], game.actions[seat]
        _refuse(
            cells,
            unknown,
            f"cannot tell which move {cell!r} in {headings[0]!r} is; write {' or '.join(labels[:10])}, "
            f"or say what it means with --code {cell}=MOVE (codes= in Python)",
        )
    return np.array(game.actions[seat], dtype=object)[actions.to_numpy(dtype=np.int64)]


def _spelling(cell: object) -> str:
    return str(cell).strip().casefold().removesuffix(".0")


def _action(word: str, game: StochasticGame, seat: int, headings: tuple[str, ...]) -> int | None:
    """Digits and truth values mean something only under a heading such as "coop": habits differ on which is 1."""
    roles = (game.cooperation[seat], game.punishment[seat]) if game.cooperation and game.punishment else None
    if roles and word in _TRUTHS:
        for name in map(plain_name, headings):
            if "coop" in name or "defect" in name:
                return roles[_TRUTHS[word] != ("coop" in name)]
        if game.actions[seat] == ("0", "1"):
            return None
    with contextlib.suppress(InputError):
        return int(read_moves([word], game.actions[seat])[0])
    # A word is known for a role if a game labelled with it would get that role.
    if roles and (word == "c" or find_roles(((word, "defect", ""),), None, None)[0] == (0,)):
        return roles[0]
    if roles and (word == "d" or find_roles((("cooperate", word, ""),), None, None)[1] == (1,)):
        return roles[1]
    return None


def _partners_moves(table: pd.DataFrame) -> Any:
    if "partner" in table:
        rows = pd.MultiIndex.from_frame(table[["subject", "match", "round"]])
        places = rows.get_indexer(pd.MultiIndex.from_frame(table[["partner", "match", "round"]]))
        bad = (places < 0) | (places[places] != np.arange(len(table))) | (places == np.arange(len(table)))
        _refuse(
            table, bad, "the partner has no row in this match and round that names this subject in return"
        )
    else:
        pairs = table.assign(place=np.arange(len(table))).groupby(["group", "match", "round"])["place"]
        _refuse(
            table, pairs.transform("size") != 2, "this group does not have two rows in this match and round"
        )
        places = pairs.transform("sum").to_numpy() - np.arange(len(table))
    return table["move"].to_numpy()[places]
