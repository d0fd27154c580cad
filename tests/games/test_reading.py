import pytest

import arena

DILEMMA = [[[3, 0], [5, 1]], [[3, 5], [0, 1]]]


def read(tmp_path, text, **options):
    (tmp_path / "game.csv").write_text(text, encoding="utf-8", newline="")
    return arena.read_game(tmp_path / "game.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        ',C,D\nC,"3,3","0,5"\nD,"5,0","1,1"\n',
        '\ufeffMy game\r\n\r\n, C, D,\r\nC, "(3, 3)", "(0, 5)",\r\nD, "(5, 0)", "(1, 1)",\r\n,,,\r\n',
        "C,D\nC,3;3,0;5\nD,5;0,1;1",
        '"3,3","0,5"\n"5,0","1,1"\n',
        ',1,2\n1,"3,3","0,5"\n2,"5,0","1,1"\n',
    ],
)
def test_csv(tmp_path, text):
    assert read(tmp_path, text).payoffs.tolist() == DILEMMA


def test_a_single_matrix_needs_its_kind(tmp_path):
    with pytest.raises(arena.ArenaError, match="--kind symmetric"):
        read(tmp_path, "3,0\n5,1")
    assert read(tmp_path, "3,0\n5,1", kind="symmetric").payoffs.tolist() == DILEMMA


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('"3,3","0,5"\n"5,0"', "line 2 has 1 cells"),
        ('"3,3","0,NaN"\n"5,0","1,1"', "line 1.*NaN"),
        (",C,D\nC,3,3,0,5\nD,5,0,1,1", "quotes"),
        ("", "no payoffs"),
    ],
)
def test_bad_files(tmp_path, text, message):
    with pytest.raises(arena.ArenaError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "text", ["3,3 0,5; 5,0 1,1", "(3, 3), (0, 5); (5, 0), (1, 1);", "3,3 0,10/2\n5,0 1,1.0"]
)
def test_inline(text):
    assert arena.get_game(text).payoffs.tolist() == DILEMMA


def test_a_missing_file_is_named():
    with pytest.raises(arena.ArenaError, match="nowhere.csv: No such file"):
        arena.get_game("nowhere.csv")
