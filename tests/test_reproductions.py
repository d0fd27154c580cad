import pytest

from arena.plots.dispatch import save_plot
from arena.reproductions.index import descriptions, reproduce
from arena.reproductions.record import Check, Reproduction


@pytest.mark.slow
@pytest.mark.parametrize("name", descriptions())
def test_every_reproduction_holds_and_draws(name, tmp_path):
    result = reproduce(name)
    assert result.checks
    assert [check for check in result.checks if not check.ok] == []
    save_plot(result, tmp_path / "figure.png")


@pytest.mark.parametrize(
    ("measured", "failures", "verdict"),
    [
        (1.05, (), "replicates:"),
        (1.05, ("the order.",), "replicates in part:"),
        (1.2, (), "does not replicate:"),
    ],
)
def test_the_verdict_says_what_fails(measured, failures, verdict):
    check = Check.near("the value", 1, measured, 0.1, "recalled")
    result = Reproduction("A paper", (check,), print, failures, ("Fewer runs.",))
    assert result.verdict.startswith(verdict)
    assert ("Not replicated: the order." in str(result)) == bool(failures)
    assert "not checked against its text" in str(result)


def test_the_command_lists_runs_and_suggests(cli):
    assert len(cli("reproduce", "--json").json) == 12
    assert cli("reproduce", "lecture", "--json").json["checks"][2]["measured"] == "1/6"
    refused = cli("reproduce", "nowak")
    assert refused.code == 2 and "nowak-may, nowak-sigmund" in refused.err
