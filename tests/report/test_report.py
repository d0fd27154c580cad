import html
import json
import re
import tomllib

import numpy as np
import pytest
from support.reported import AWKWARD, FEW, KINDS, TRADE, stored

import arena
from arena import strategies
from arena.plots.report import hull, page
from arena.plots.report.cards import cards_of


def text_of(folder):
    return arena.report(folder).read_text(encoding="utf-8")


def data_of(text):
    return json.loads(re.search(r'id="data">(.*?)</script>', text)[1])


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_its_ranking_heat_map_and_spec(tmp_path, kind):
    result = stored(tmp_path, kind)
    text = text_of(tmp_path)
    listed = re.findall(r'<a href="#entrant-\d+">(.*?)</a>', text)
    assert list(map(html.unescape, listed)) == result.ranked_names
    assert tomllib.loads(html.unescape(re.search(r"<pre>(.*)</pre>", text, re.S)[1])) == result.spec
    assert not re.search(r">[^<]*\b(nan|None)\b", text.partition("<script")[0])
    assert not re.search(r'(src|href)="(?!#|data:)', text)
    data = data_of(text)
    if kind != "one player":
        rows, columns = ([data["names"][at] for at in data["rosters"][side]] for side in (0, -1))
        cells = np.array(data["heat"]["layers"][0]["cells"], dtype=float)
        assert cells == pytest.approx(
            result.payoff_matrix.loc[rows, columns].to_numpy().ravel(), abs=5.1e-4, nan_ok=True
        )


def test_the_matches_of_a_stochastic_game_lie_in_its_hull(tmp_path):
    pure = ["always-cooperate", "always-defect"]
    result = stored(tmp_path, "stochastic", players=pure, turns=None, continuation=0.8, noise=0, exact=True)
    region, discount = hull.region_of(result)
    # These four pairings are the hull's corners.
    assert discount == 0.8
    assert np.sort(region.feasible, axis=0) == pytest.approx(np.sort(result.pairings.to_numpy(), axis=0))
    assert "at discount 0.8," in text_of(tmp_path)


def test_names_stay_text(tmp_path):
    stored(tmp_path, "awkward")
    text = text_of(tmp_path)
    assert text.count("<script") == text.count("</script") == 2
    assert sorted(data_of(text)["names"]) == sorted(AWKWARD)


def test_a_diagram_in_the_second_seat_is_from_its_own_side(tmp_path):
    stored(tmp_path, players=None, seats=[["grim"], ["tft"]], game=TRADE)
    (card,) = cards_of(arena.load(tmp_path), np.array([1]))
    assert [state.label for state in card.diagram.states] == ["D", "K"]
    assert [arrow.label for arrow in card.diagram.arrows] == ["start", "*/P", "*/W", "*/P", "*/W"]


def test_a_machine_too_large_to_draw_is_described(tmp_path):
    stored(tmp_path, players=["tft", strategies.cycle("C" * 60 + "D")])
    assert "A machine of 61 states, too large to draw." in text_of(tmp_path)


def test_past_the_limit_only_the_best_are_in_detail(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MOST_IN_DETAIL", 2)
    result = stored(tmp_path)
    text = text_of(tmp_path)
    data = data_of(text)
    assert {data["names"][at] for at in data["meetings"]["entrants"]} == set(result.ranked_names[:2])
    assert text.count('href="#entrant') == len(FEW)
    assert "the best 2 of each roster" in text


def test_a_result_and_its_folder_give_the_same_page(tmp_path):
    result = stored(tmp_path / "run")
    assert (
        arena.report(result, tmp_path / "a.html").read_bytes() == arena.report(tmp_path / "run").read_bytes()
    )


def test_the_command_runs_no_code_of_the_entrants(cli, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text('import arena\n@arena.strategy\ndef kind(view):\n    "Never <b>defects."\n    return 0\n')
    assert cli("tournament", "tft", file, "--workers", 1, "--timeout", 0, "--out", tmp_path / "run").code == 0
    file.write_text("raise SystemExit(7)")
    written = tmp_path / "run" / "report.html"
    assert cli("report", tmp_path / "run", "--json").json == {
        "report": str(written),
        "bytes": written.stat().st_size,
    }
    assert "Never &lt;b&gt;defects." in written.read_text(encoding="utf-8")


def test_other_folders_are_refused_with_the_reason(cli, tmp_path):
    cli("tournament", "tft", "grim", "--sweep", "noise=0,0.1", "--workers", 1, "--out", tmp_path / "sweep")
    refused = cli("report", tmp_path / "sweep")
    assert refused.code == 2
    assert "of the kind 'sweep'" in refused.err
    point = refused.err.split("such as ")[1].strip()
    assert cli("report", point).code == 0
    assert "holds no study" in cli("report", tmp_path / "missing").err
    assert "ends in .html" in cli("report", point, "--path", f"{point}/manifest.json").err
    with pytest.raises(arena.ArenaError, match="no report for a Game"):
        arena.report(TRADE)
