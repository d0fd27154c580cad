import io
import itertools

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image
from support.specimens import MARK, specimen, specimens

import arena
from arena import solvers, strategies
from arena.plots.diagram import RADIUS, along, lay_out
from arena.plots.dispatch import save_plot


def fits(part):
    return all(part.figure.bbox.padded(2).contains(*corner) for corner in part.get_window_extent().corners())


def drawn(result, **options):
    ax = arena.plot(result, **options)
    pyplot.close(ax.figure)
    ax.figure.savefig(io.BytesIO(), format="png", dpi=ax.figure.dpi)
    return ax


@pytest.mark.slow
@pytest.mark.filterwarnings("error:constrained_layout not applied")
@pytest.mark.parametrize("name", specimens(True))
def test_each_figure_fits_and_can_be_saved_later(name):
    result, options = specimen(name, awkward=True)
    ax = drawn(result, **options)
    titles = [ax.title, *[ax.xaxis.label, ax.yaxis.label] * ax.axison]
    assert all(
        fits(part) for part in [*(text for text in titles if text.get_text()), ax.get_legend()] if part
    )
    upright = [
        label
        for axis in (ax.xaxis, ax.yaxis)
        for at, label in zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
        if min(axis.get_view_interval()) <= at <= max(axis.get_view_interval()) and not label.get_rotation()
    ]
    texts = [text for text in [ax.title, *ax.texts, *upright * ax.axison] if text.get_text()]
    boxes = {text: text.get_window_extent().padded(-1) for text in texts}
    assert [
        pair for pair in itertools.combinations(boxes, 2) if boxes[pair[0]].overlaps(boxes[pair[1]])
    ] == []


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


def test_what_a_notebook_sets_up_for_its_first_figure_stays(monkeypatch):
    # Jupyter's backend turns `interactive` on as it loads, and shows no later figure without it.
    def first_figure():
        mpl.interactive(True)
        return Figure()

    monkeypatch.setattr(pyplot, "figure", first_figure)
    with mpl.rc_context({"interactive": False}):
        arena.plot(strategies.get("tft"))
        assert mpl.is_interactive()


def test_bad_options_and_files_are_refused(tmp_path):
    machine, before = strategies.get("tft"), pyplot.get_fignums()
    with pytest.raises(arena.ArenaError, match="no option kind; it takes game, seat"):
        arena.plot(machine, kind="table")
    with pytest.raises(arena.ArenaError, match=r"no option discount; it takes .*discounts"):
        arena.plot(solvers.folk_region("chicken"), discount=0.5)
    with pytest.raises(arena.ArenaError, match="up to 15 actions"):
        arena.plot(arena.Game.zero_sum(np.eye(16)))
    with pytest.raises(arena.ArenaError, match=r"ends in \.png or \.svg or \.pdf"):
        save_plot(machine, tmp_path / "tft.doc")
    assert pyplot.get_fignums() == before


@pytest.mark.slow
def test_long_actions_are_named_clear_of_the_hull():
    actions = ["Keep to the agreed production quota", "Flood the market with cheap oil"]
    ax = drawn(solvers.folk_region(arena.Game.symmetric([[3, 0], [5, 1]], actions=actions)))
    feasible = ax.patches[0].get_transform().transform_path(ax.patches[0].get_path())
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert len(boxes) == 4
    assert not any(feasible.intersects_bbox(box) for box in boxes)


@pytest.mark.slow
@pytest.mark.parametrize("payoff", [300, 1003, 1187, 1400, 3001])
def test_the_ticks_of_a_mixed_equilibrium_keep_clear_of_the_ends(payoff):
    ax = drawn(solvers.nash(f"8713,8713 0,0; 0,0 {payoff},{payoff}"))
    for axis in (ax.xaxis, ax.yaxis):
        boxes = [label.get_window_extent().padded(2) for label in axis.get_ticklabels()]
        assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
        assert payoff / (8713 + payoff) in axis.get_ticklocs()


def test_a_long_ranking_says_that_it_is_cut():
    result = arena.Tournament(["tft", "grim", "always-defect"], turns=10, repetitions=1, workers=1).play()
    ax = drawn(result, top=2)
    assert [label.get_text() for label in ax.get_yticklabels()] == result.ranked_names[:2]
    assert "the top 2 of 3" in ax.get_xlabel()


@pytest.mark.slow
def test_a_learner_is_drawn_for_each_history_that_it_remembers():
    game = arena.Game.symmetric([[3, 0], [5, 1]], actions=["C", "D"])
    learner = arena.learners.Learner(depth=2, discount=0.1)
    ax = drawn(arena.learners.train(learner, game, "tft", steps=20_000, seed=1).learner)
    values = dict(
        zip((label.get_text() for label in ax.get_yticklabels()), ax.lines[0].get_xdata(), strict=True)
    )
    # Tit for tat copies my last move, so 5 is there to take after my C, and only 1 after my D.
    assert values["D/C, then C/D"] > 4 > 2 > values["C/C, then D/C"]


@pytest.mark.parametrize("count", [8, 16, 32])
def test_no_arrow_of_a_diagram_runs_through_a_state(count):
    rng = np.random.default_rng(count)
    targets = rng.integers(count, size=(count, 1, 2)).repeat(2, axis=1)
    machine = strategies.Machine(np.eye(2)[rng.integers(2, size=count)], targets)
    diagram = lay_out(solvers.state_graph(machine))
    points = np.concatenate([along(arrow.controls, np.linspace(0, 1, 50)) for arrow in diagram.arrows])
    centres = np.array([state.centre for state in diagram.states])
    assert np.linalg.norm(points[:, None] - centres, axis=2).min() > 0.99 * RADIUS


@pytest.mark.slow
def test_the_legend_of_a_film_is_whole(tmp_path):
    arena.animate(specimen("lattice", awkward=True)[0], tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as film:
        assert np.asarray(film.convert("L"))[:, -2:].min() > 250
