import pytest
from numba.core import event

import arena
from arena import Tournament
from arena.tournaments.running import compiling


def cycles(periods):
    """Functions whose code differs only in a constant, and which have one name."""

    def of_period(period):
        return arena.strategy(lambda view: int(view.turn % period == 0), name=f"every-{period}")

    return [of_period(period) for period in periods]


@pytest.mark.slow
def test_workers_compile_for_the_tournament(tmp_path, monkeypatch, caplog):
    Tournament(["tft"]).play()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(compiling, "_LEAST_FUNCTIONS", 4)
    periods, shares = [2, 3, 4, 5, 6], []
    tournament = Tournament(cycles(periods), turns=60, seed=1, workers=2)
    tournament.compile(shares.append)
    assert "up to 5 functions to compile" in caplog.text
    assert shares == sorted(shares)
    assert shares[-1] == 1
    caplog.clear()
    with event.install_recorder("numba:run_pass") as compiled:
        result = tournament.play()
    assert not compiled.buffer
    assert not caplog.text
    assert result.cooperation.iloc[:, 0].tolist() == pytest.approx([1 - 1 / period for period in periods])
