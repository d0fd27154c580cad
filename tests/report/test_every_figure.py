import io

import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text
from support.specimens import MARK, specimen, specimens

import arena
from arena.plots.dispatch import save_plot

DRAWN = [name for name in specimens(True) if name not in ("game", "dominance", "stackelberg")]


@pytest.mark.slow
@pytest.mark.filterwarnings("error:constrained_layout not applied")
@pytest.mark.parametrize("name", DRAWN)
def test_each_figure_fits_and_can_be_saved_later(name):
    result, options = specimen(name, awkward=True)
    ax = arena.plot(result, **options)
    pyplot.close(ax.figure)
    ax.figure.savefig(io.BytesIO(), format="png", dpi=ax.figure.dpi)
    for text in (ax.title, ax.xaxis.label, ax.yaxis.label) if ax.axison else (ax.title,):
        corners = text.get_window_extent().corners() if text.get_text() else []
        assert all(ax.figure.bbox.padded(2).contains(*corner) for corner in corners), text


@pytest.mark.parametrize("name", ["hull", "marked table", "probing"])
def test_names_stay_literal_on_axes_made_elsewhere(name):
    figure = Figure((14, 8))
    arena.plot(specimen(name, awkward=True)[0], figure.add_subplot())
    figure.savefig(io.BytesIO(), format="svg")
    named = [text for text in figure.findobj(Text) if MARK in text.get_text()]
    assert named and not any(text.get_parse_math() for text in named)


@pytest.mark.parametrize(("suffix", "opening"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_each_format(tmp_path, suffix, opening):
    save_plot(specimen("minimax", awkward=True)[0], tmp_path / f"figure.{suffix}")
    assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(opening)
