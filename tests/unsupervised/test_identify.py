import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from support.laboratory import RULES, SHARES, experiment

import arena
from arena.learners import identify, read_plays

LAB = experiment(8, 0, matches=2, rounds=3)[0]
PLAIN = LAB.drop(columns=["partner", "group"])
MOVES = ["move", "other_move"]


def test_planted_shares_and_types_are_recovered():
    table, types = experiment(300, 1)
    result = identify(table, confidence=0.999)
    for name, row in result.shares.iterrows():
        assert row.low <= SHARES.get(name, 0) <= row.high < row.low + 0.3
    assert result.error_interval[0] < 0.08 < result.error_interval[1] < 0.1
    assert (result.posteriors.idxmax(axis=1).to_numpy() == types).mean() > 0.9


@pytest.mark.slow
def test_intervals_cover_at_their_stated_rate():
    covered = []
    for seed in range(80):
        result = identify(experiment(60, seed, matches=4)[0], list(SHARES))
        truth = pd.Series(SHARES)
        low, high = result.error_interval
        covered += [*truth.between(result.shares.low, result.shares.high), low <= 0.08 <= high]
    assert 0.91 <= np.mean(covered) <= 0.985


def test_estimates_and_intervals_match_a_direct_maximisation():
    table, names = experiment(30, 2)[0], ["tft", "always-defect"]
    slips = np.zeros((30, 2))
    for (subject, _), rows in table.groupby(["subject", "match"]):
        own, other = "".join(rows.move), "".join(rows.other_move)
        slips[subject - 1] += [sum(RULES[n](own[:t], other[:t]) != own[t] for t in range(6)) for n in names]

    def loss(share, error):
        return -np.log((error**slips * (1 - error) ** (36 - slips)) @ [share, 1 - share]).sum()

    direct = optimize.minimize(lambda x: loss(*x), [0.5, 0.1], bounds=[(0.01, 0.99), (0.01, 0.5)], tol=1e-12)
    result = identify(table, names)
    assert [result.shares.share["tft"], result.error] == pytest.approx(direct.x, abs=1e-4)
    assert result.log_likelihood == pytest.approx(-direct.fun)
    for edge in result.shares.loc["tft", ["low", "high"]]:
        held = optimize.minimize_scalar(lambda error, edge=edge: loss(edge, error), bounds=(0.01, 0.5))
        assert 2 * (held.fun - direct.fun) == pytest.approx(stats.chi2.ppf(0.95, 1), abs=0.01)


def test_candidates_that_the_plays_cannot_separate():
    result = identify(experiment(10, 0, shares={"tft": 1}, error=0)[0], ["tft", "grim", "always-defect"])
    assert result.alike == (("tft", "grim"),)
    assert result.shares.loc["tft"].tolist() == pytest.approx([0.5, 0, 1])
    assert result.error == pytest.approx(0, abs=1e-6)


def test_a_random_candidate_in_a_three_action_game():
    stubborn = arena.strategies.Machine([[1, 0, 0]], [[[0]]], "rock")
    rows = []
    for subject, player in enumerate([stubborn] * 15 + ["random"] * 5):
        match = arena.Match(
            player, "random", game="rock-paper-scissors", turns=60, noise=0.1, seed=subject
        ).play()
        rows += [(subject, "RPS"[own], "RPS"[other]) for own, other in match.actions]
    result = identify(
        pd.DataFrame(rows, columns=["id", "action", "opponent"]),
        [stubborn, "random"],
        game="rock-paper-scissors",
    )
    assert result.shares.share.tolist() == pytest.approx([0.75, 0.25], abs=1e-3)
    assert result.error == pytest.approx(0.1, abs=0.03)


def spelt(cooperation, defection):
    return PLAIN.assign(**{name: PLAIN[name].map({"C": cooperation, "D": defection}) for name in MOVES})


FORMS = {
    "partner": LAB.drop(columns=["other_move", "group"]).to_csv(index=False),
    "floats": LAB.drop(columns="other_move").astype({"partner": float}).to_csv(index=False),
    "group": LAB.drop(columns=["other_move", "partner"]).to_csv(index=False),
    "reordered": LAB.iloc[::-1, ::-1].to_csv(),
    "titled": "Pilot study\nexported, by, the, lab\n\n"
    + PLAIN.to_csv(index=False, sep=";")
    + "\nSource: lab\n",
    "words": spelt(" cooperated", "DEFECT").to_csv(index=False, sep="\t"),
    "prison": spelt("Stay silent", "Confess").to_csv(index=False),
    "coop": spelt(1, 0).set_axis(["id", "supergame", "period", "coop", "ocoop"], axis=1).to_csv(index=False),
    "defect": spelt(False, True)
    .set_axis(["Subject ID", "Game", "Turn", "Defect", "Partner's choice"], axis=1)
    .to_csv(),
    "opponent": PLAIN.rename(columns={"other_move": "opponent"}).to_csv(index=False),
    "counted-on": PLAIN.assign(round=PLAIN["round"] + 3 * (PLAIN["match"] - 1)).to_csv(index=False),
    "no-rounds": PLAIN.drop(columns="round").to_csv(index=False),
    "two-files": PLAIN[:24].to_csv(index=False) + PLAIN[24:].to_csv(index=False),
}


@pytest.mark.parametrize("form", FORMS)
def test_tables_as_people_save_them(form, tmp_path):
    (tmp_path / "plays.csv").write_text(FORMS[form])
    table = read_plays(tmp_path / "plays.csv").sort_values(["subject", "match", "round"])
    assert (
        table[["move", "other"]].map(lambda label: label[0]).to_numpy().tolist()
        == PLAIN[MOVES].to_numpy().tolist()
    )


def test_a_workbook_and_named_columns(tmp_path):
    spelt(2, 1).rename(columns={"move": "x"}).to_excel(tmp_path / "plays.xlsx", startrow=2, index=False)
    assert read_plays(tmp_path / "plays.xlsx", columns={"move": "x"}, codes={2: "C"}).equals(
        read_plays(PLAIN)
    )


def test_codes_for_each_of_three_moves(cli, tmp_path):
    table = pd.DataFrame({"subject": 1, "move": [3, 1, 2], "other": [1, 1, 3]})
    plays = read_plays(table, game="rps", codes={1: "rock", 2: "P", 3: "Scissors"})
    assert [move[0] for move in (*plays["move"], *plays["other"])] == list("SRPRRS")
    table.to_csv(tmp_path / "plays.csv")
    for code, message in (("1=rock", "--code 3=MOVE"), ("7=rock", "no move is spelt"), ("1=x", "no move of")):
        assert (
            message in cli("identify", tmp_path / "plays.csv", "random", "--game", "rps", "--code", code).err
        )


def test_digits_are_not_taken_for_an_unlabelled_games_actions():
    with pytest.raises(arena.ArenaError, match="--code"):
        read_plays(spelt(1, 0), game="3,3 0,5; 5,0 1,1")


def test_subjects_are_numbered_within_sessions():
    both = pd.concat([LAB.assign(session=name) for name in "ab"]).drop(columns="other_move")
    assert read_plays(both).subject.nunique() == 16


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (spelt(0, 1), "--code"),
        (PLAIN.drop(index=1), "line 3: round 2 of subject '1' is missing"),
        (PLAIN.drop(index=3), "line 5: round 1 of subject '1' is missing"),
        (PLAIN.drop(columns="match"), "already has this round"),
        (PLAIN.drop(columns="other_move"), "no column for the other player's move"),
        (PLAIN.assign(move=PLAIN.move.mask(PLAIN.index == 4)), "line 6: 'move' is empty"),
        (PLAIN.assign(move=PLAIN.move.mask(PLAIN.index == 4, "X")), "line 6: cannot tell which move 'X'"),
        (PLAIN.assign(round=PLAIN["round"] / 2), "not a whole number"),
        (LAB.drop(columns="other_move")[6:], "the partner has no row"),
        (PLAIN[:0], "no plays"),
    ],
)
def test_bad_tables(cli, tmp_path, table, message):
    table.to_csv(tmp_path / "plays.csv", index=False)
    run = cli("identify", tmp_path / "plays.csv")
    assert run.code == 2 and message in run.err


def test_the_command(cli, examples, tmp_path):
    answer = cli(
        "identify", examples / "plays.csv", "tft", "alld", "--json", "--plot", tmp_path / "shares.svg"
    ).json
    result = identify(examples / "plays.csv", ["tft", "alld"])
    assert answer["shares"] == result.shares.reset_index().to_dict(orient="records")
    assert answer["subjects"][0] == {"subject": "1", "posterior": result.posteriors.loc["1"].to_dict()}
    assert "always-defect" in (tmp_path / "shares.svg").read_text()
    assert "95% interval" in cli("identify", examples / "plays.csv", "--subjects").out


def test_an_export_from_otree(tmp_path):
    (tmp_path / "export.csv").write_text(
        "participant.id_in_session,participant.code,player.id_in_group,player.cooperate,"
        "group.id_in_subsession,subsession.round_number,session.code\n"
        "1,ab,1,0,1,2,s\n2,cd,2,0,1,2,s\n1,ab,1,1,1,1,s\n2,cd,2,0,1,1,s\n"
    )
    plays = read_plays(tmp_path / "export.csv").query("subject == 'ab'")
    assert plays[["round", "move", "other"]].to_numpy().tolist() == [
        [1, "Cooperate", "Defect"],
        [2, "Defect", "Defect"],
    ]
