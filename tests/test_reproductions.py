import pytest

from arena.plots.dispatch import save_plot
from arena.reproductions.index import descriptions, reproduce


@pytest.mark.slow
@pytest.mark.parametrize("name", descriptions())
def test_every_reproduction_holds_and_draws(name, tmp_path):
    result = reproduce(name)
    assert result.checks
    assert [check for check in result.checks if not check.ok] == []
    save_plot(result, tmp_path / "figure.png")
