import html

import pytest
from support.specimens import MARK, specimen

import arena


@pytest.mark.parametrize("name", ["game", "match", "ranking", "sweep", "rest points", "mdp", "posterior"])
def test_tables_in_a_notebook_keep_names_as_text(name):
    shown = specimen(name, awkward=True)[0]._repr_html_()
    assert "<table" in shown and "mathjax_ignore" in shown
    assert html.escape(MARK) in shown and MARK not in shown


@pytest.mark.parametrize("name", ["curves", "minimax", "dominance", "stackelberg", "levels", "induction"])
def test_a_solution_at_the_prompt_is_in_words(name):
    result = specimen(name, awkward=True)[0]
    assert repr(result) == str(result) and MARK in repr(result)


def test_a_game_of_three_prints_as_a_table():
    game = arena.Game(
        *[[[[player, 1], [2, 3]], [[4, 5], [6, 7]]] for player in (7, 8, 9)], actions=["a", "b"]
    )
    assert str(game).splitlines()[:3] == ["          a      b", "a, a  7,8,9  1,1,1", "a, b  2,2,2  3,3,3"]


def test_a_large_game_prints_only_its_size():
    game = arena.Game.zero_sum([[0] * 30] * 30)
    assert str(game) == "<Game game: 30x30>" and game._repr_html_() is None
