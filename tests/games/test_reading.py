import csv
import io
import json
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.core import tables

DILEMMA = [[[3, 0], [5, 1]], [[3, 5], [0, 1]]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")

    def read(text, suffix="csv", **options):
        (folder / f"game.{suffix}").write_text(text, encoding="utf-8", newline="")
        return arena.read_game(folder / f"game.{suffix}", **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        ',C,D\nC,"3,3","0,5"\nD,"5,0","1,1"\n',
        '\ufeffMy game\r\n\r\n, C, D,\r\nC, "(3, 3)", "(0, 5)",\r\nD, "(5, 0)", "(1, 1)",\r\n,,,\r\nSource: a book\r\n',
        "C,D\nC,3;3,0;5\nD,5;0,1;1",
        ";C;D\nC;3,3;0,5\nD;5,0;1,1",
        "Table 1, revised\n\tC\tD\nC\t3, 3\t0, 5\nD\t5, 0\t1, 1",
        ",C,D\nC,3,3,0,5\nD,5,0,1,1",
        ",C,,D,\nC,3,3,0,5\nD,5,0,1,1",
        ";C;;D;\nC;3,0;3,0;0,0;5,0\nD;5,0;0,0;1,0;1,0",
        ",C,D\nC,(3, 3),(0, 5)\nD,(5, 0),(1, 1)",
        "    C    D\nC  3,3  0,5\nD  5,0  1,1\n",
        ',,Bob,\n,,C,D\nAnn,C,"3,3","0,5"\n,D,"5,0","1,1"\n',
        '# payoffs, 2024\n,,Ann/Bob,C,D\n,,C,"3,3","0,10/2"\n\n,,D,"5.0,−0","1,1e0"\n',
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read(text) == arena.Game(*DILEMMA, actions=["C", "D"])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (',1,2\n1,"3,3","0,5"\n2,"5,0","1,1"\n', None),
        ('q,1,2\n1,"3,3","0,5"\n2,"5,0","1,1"\n', None),
        ("price,1,2\n1,3,0\n2,5,1", "symmetric"),
        (",1,2\n1,3,0\n2,5,1", "symmetric"),
        (",,Bob,\n,,1,2\nAnn,1,3,0\n,2,5,1", "symmetric"),
    ],
)
def test_labels_that_are_numbers(read, text, kind):
    assert read(text, kind=kind) == arena.Game(*DILEMMA, actions=["1", "2"])


@pytest.mark.parametrize(
    "text", ["3,0\n5,1", "3;0\n5;1", "3 0\n5 1", "3,0;0,0\n5,0;1,0", "Title\n3\t0\n5\t1"]
)
def test_a_single_matrix_needs_its_kind(read, text):
    with pytest.raises(arena.ArenaError, match="--kind symmetric"):
        read(text)
    assert read(text, kind="symmetric").payoffs.tolist() == DILEMMA


@pytest.mark.parametrize("text", ["1,2\n\n3,4\n5,6\n7,8", ",L,R\na,1,2\nb,3,4\n\nc,5,6\nd,7,8"])
def test_a_stray_blank_row_makes_no_second_table(read, text):
    assert read(text, kind="zero-sum").payoffs[0].tolist() == [[1, 2], [3, 4], [5, 6], [7, 8]]


def test_the_noise_of_formulas_breaks_no_tie(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([0.7999999999999999, 0.8, -1234.500000000001])
    book.save(tmp_path / "book.xlsx")
    assert arena.read_game(tmp_path / "book.xlsx", kind="zero-sum").payoffs[0].tolist() == [
        [0.8, 0.8, -1234.5]
    ]


def test_an_old_workbook_is_not_taken_for_text():
    with pytest.raises(arena.ArenaError, match="save it as .xlsx"):
        arena.read_game("book.xls")


def test_a_symmetric_matrix_may_list_its_columns_in_another_order(read):
    assert read(",D,C\nC,0,3\nD,1,5", kind="symmetric") == arena.Game(*DILEMMA, actions=["C", "D"])


def test_two_payoffs_or_one_decimal(read):
    text = "3,5;0,25\n5,5;1,5"
    with pytest.raises(
        arena.ArenaError, match="'3,5' could be two payoffs or one with a decimal comma.*--kind pairs"
    ):
        read(text)
    assert read(text, kind="pairs").payoffs[1].tolist() == [[5, 25], [5, 5]]
    assert read(text, kind="zero-sum").payoffs[0].tolist() == [[3.5, 0.25], [5.5, 1.5]]
    assert read('"3,5;1";"(0,25; −2)"').payoffs.tolist() == [[[3.5, 0.25]], [[1, -2]]]


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ('"3,3","0,5"\n"5,0"', None, "line 2 has 1 cells"),
        ('"3,3","0,NaN"\n"5,0","1,1"', None, "line 1.*NaN"),
        (',C,D\nC,"3,3","0,5"\nD,"5,0","1,x"', None, "line 3.*'x'"),
        (',C,D\nC,"3,3","0,5"\nD,"5,0",1', None, "line 3.*'1' does not hold two"),
        (',C,D\nC,"3,3","0,5"\n\nD,,', None, "line 4 has 0 cells"),
        (",C,D\nC,,0\nD,5,1", "zero-sum", "line 2: a cell is empty"),
        (',C,D\nC,"3,3","0,5"\nC,"5,0","1,1"', None, "two actions are called 'C'"),
        ('"1,000",2\n3,4', "zero-sum", "thousands"),
        ("1.000;2,5\n3;4", "zero-sum", "thousands"),
        ("(3),2\n3,4", "zero-sum", r"'\(3\)'"),
        ("1" * 2000 + ",1", "zero-sum", "limit is 1,000"),
        (",L,R\nU,1,2\nD,3,4\nTotal,4,6", "zero-sum", "ends with 'Total'"),
        ("", None, "no payoffs"),
        (",H,L\nH,$3,$0\nL,$5,$1", "symmetric", r"without \$"),
        ("3,0\n5,1\n,\n3,5\n0,1", "zero-sum", "second table at line 4"),
        ("3,0\n\n5,1\n\n\n\n3,5\n\n0,1", "zero-sum", "second table at line 7"),
        ("Ann\n3,0\n5,1\n\nBob\n3,5\n0,1\n2,2", "zero-sum", "second table at line 6"),
        ("Ann,H,L\nH,3,0\nL,5,1\n,,\nBob,H,L\nH,3,5\nL,0,1", None, "second table at line 5"),
        ("3,0,,3,5\n5,1,,0,1", "zero-sum", "between two tables"),
        (";H;L\nH;1.000;2.500\nL;750;1.200", "zero-sum", "thousands"),
        (',H,L\nH,"1,200","2,500"\nL,"3,750","1,200"', None, "thousands; give --kind pairs"),
        (";H;L\nH;1 200;2 500\nL;3 750;1 200", None, "thousands; give --kind pairs"),
        ('"1,200, 300","2,500, 100"', None, "thousands"),
        (",H,L\nH,03-Mar,01-Feb\nL,1,4\nM,2,3", "zero-sum", "line 2: a payoff is '03-Mar'"),
        ("#DIV/0!,1,2\n3,4,5\n6,7,8", "zero-sum", "line 1: a payoff is '#DIV/0!'"),
        (",-3,0\n2,45,-1\n7,0,12\n1,2,3", "zero-sum", "give the corner its payoff"),
        ("Firm A,H,L\n10,3,0\n20,5,1", "zero-sum", "under 'Firm A' could be labels"),
        (",H,L,Min\nH,3,0,0\nL,5,1,1", "zero-sum", "ends with 'Min'"),
    ],
)
def test_bad_tables(read, text, kind, message):
    with pytest.raises(arena.ArenaError, match=message):
        read(text, kind=kind)


def test_other_encodings_and_huge_files_are_refused(tmp_path):
    (tmp_path / "game.csv").write_bytes("Coopérer,1".encode("cp1252"))
    with pytest.raises(arena.ArenaError, match="UTF-8"):
        arena.read_game(tmp_path / "game.csv")
    with (tmp_path / "game.csv").open("wb") as file:
        file.truncate(tables.MAX_FILE_BYTES + 1)
    with pytest.raises(arena.ArenaError, match="limit"):
        arena.read_game(tmp_path / "game.csv")


@pytest.mark.parametrize(
    "text", ["3,3 0,5; 5,0 1,1", "(3, 3), (0, 5); (5, 0), (1, 1);", "3,3 0,10 / 2\n5,0 1,1.0"]
)
def test_inline(text):
    assert arena.get_game(text).payoffs.tolist() == DILEMMA


def test_a_kind_that_would_be_ignored_is_refused():
    with pytest.raises(arena.ArenaError, match="chicken needs no kind"):
        arena.get_game("chicken", kind="zero-sum")


def test_long_decimals_stay_as_written(read):
    texts = ["0.1", "0.30000000000000004", "0.10000000000000001", "1e22", "9007199254740993", "1.5e-30"]
    assert read(",".join(texts), kind="zero-sum").exact[0, 0].tolist() == list(map(Fraction, texts))


def test_a_missing_file_is_named():
    with pytest.raises(arena.ArenaError, match="nowhere.csv: No such file"):
        arena.get_game("nowhere.csv")


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    for row in [["My game"], [], [None, "C", "D"], ["C", "3,3", "0,5"], ["D", "5,0", "1,1"]]:
        book.active.append([None, *row])
    book.create_sheet("Empty")
    book.create_sheet("Read me").append(["Payoffs of 2 firms"])
    book.save(tmp_path / "book.xlsx")
    assert arena.read_game(tmp_path / "book.xlsx") == arena.Game(*DILEMMA, actions=["C", "D"])
    book["Empty"].append([0.1, 2])
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(arena.ArenaError, match="several sheets.*book.xlsx:Sheet"):
        arena.read_game(tmp_path / "book.xlsx")
    assert arena.get_game(f"{tmp_path}/book.xlsx:Empty", kind="zero-sum").exact[0, 0, 0] == Fraction(1, 10)
    (tmp_path / "book.xlsx").write_text("not a workbook")
    with pytest.raises(arena.ArenaError, match="not a readable workbook"):
        arena.read_game(tmp_path / "book.xlsx")


@pytest.mark.parametrize(
    "second", [",L,R\nU,5,6\nD,7,8", "5;6\n7;8", ",R,L\nD,8,7\nU,6,5", ",U,D\nL,5,7\nR,6,8"]
)
def test_a_file_for_each_player(tmp_path, second):
    (tmp_path / "a.csv").write_text(",L,R\nU,1,2\nD,3,4")
    (tmp_path / "b.csv").write_text(second)
    expected = arena.Game([[1, 2], [3, 4]], [[5, 6], [7, 8]], actions=[["U", "D"], ["L", "R"]])
    assert arena.read_game(tmp_path / "a.csv", tmp_path / "b.csv") == expected
    assert arena.get_game(f"{tmp_path}/a.csv,{tmp_path}/b.csv") == expected


@pytest.mark.parametrize(
    "document",
    [
        {"payoffs": DILEMMA},
        {"A": DILEMMA[0], "B": DILEMMA[1]},
        {"A": DILEMMA[0], "kind": "symmetric"},
        {"cells": [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]},
        [["3,3", "0,5"], ["5,0", "1,1"]],
    ],
)
def test_json(read, document):
    assert read(json.dumps(document), "json").payoffs.tolist() == DILEMMA


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(DILEMMA), "matrix for each player or a grid of cells"),
        ('{"payofs": []}', "use payoffs"),
        ('{"A": [[1]], "A": [[2]]}', "'A' appears 2 times"),
        ('{"A": [[NaN]], "B": [[1]]}', "NaN"),
        pytest.param("[" * 100_000, "deeper", id="deep"),
        pytest.param("[" * 40 + "]" * 40, "deeper", id="fairly deep"),
    ],
)
def test_bad_json(read, text, message):
    with pytest.raises(arena.ArenaError, match=message):
        read(text, "json")


LABELS = st.text("abcéß $=[]'\",;", min_size=1, max_size=5).map(lambda text: f"x{text}".strip())
PAYOFFS = st.integers(-(10**20), 10**20) | st.fractions(-9, 9, max_denominator=50)


@st.composite
def games(draw):
    actions = [draw(st.lists(LABELS, min_size=2, max_size=4, unique=True)) for _ in range(2)]
    return arena.Game(
        *([[draw(PAYOFFS) for _ in actions[1]] for _ in actions[0]] for _ in range(2)), actions=actions
    )


@settings(max_examples=150)
@given(
    games(),
    st.sampled_from(",;\t"),
    st.sampled_from(["({}, {})", "{};{}", "{}, {}", "{} {}"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.sampled_from(["", "\ufeff", "A title\n"]),
)
def test_any_game_saved_in_any_way_reads_back(read, game, delimiter, cell, ending, top):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending)
    writer.writerow(["", *game.actions[1]])
    writer.writerows(
        [label, *map(cell.format, a, b, strict=True)]
        for label, a, b in zip(game.actions[0], *game.exact, strict=True)
    )
    assert read(top + text.getvalue()) == game


@given(game=games())
def test_json_round_trip(tmp_path_factory, game):
    path = tmp_path_factory.getbasetemp() / "round-trip.json"
    arena.write_game(game, path)
    assert arena.read_game(path) == game
