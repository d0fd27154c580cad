import runpy

import numpy as np
import pytest
from matplotlib import pyplot
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

import arena
from arena import learners, strategies

KINDS = [(1, 0, 1, 0), (1, 0, 0, 1), (0, 0, 0, 0), (1, 1, 1, 1)]


def relatives():
    generator = np.random.default_rng(0)
    return [
        strategies.memory_one(
            *np.abs(np.array(kind) - generator.uniform(0.02, 0.06, 4)), name=f"{number}-{copy}"
        )
        for number, kind in enumerate(KINDS)
        for copy in range(5)
    ]


def test_probe_responses_by_hand():
    row = learners.fingerprint(["tft"], turns=10).table.loc["tft"]
    assert row.filter(like="always-defect").tolist() == [0, 0.1, 0, 0.9]
    assert row.filter(like="one-defection").tolist() == [0.8, 0.1, 0.1, 0]


def test_tf_idf_by_hand():
    table = learners.fingerprint(["tft", "allc"], "tf-idf", probes=["alld"], turns=3, length=2).table
    rare = 1 + np.log(3 / 2)
    expected = {"CD": 1, "DD": 2 * rare, "CD CD": 0, "CD DD": rare, "DD DD": rare}
    assert list(table) == list(expected)
    assert table.loc["tft"].to_numpy() == pytest.approx(
        list(expected.values()) / np.linalg.norm(list(expected.values()))
    )


@pytest.mark.parametrize("method", ["probes", "tf-idf"])
def test_behaviour_counts_and_form_does_not(method):
    class Copycat:
        def act(self, view):
            return view.theirs[-1] if view.turn else 0

    nearest = learners.fingerprint(["grim", Copycat, "tft"], method, repetitions=2).nearest("tft")
    assert nearest["Copycat"] == pytest.approx(0, abs=1e-12) and nearest["grim"] > 0.1


@pytest.mark.parametrize("game", ["rock-paper-scissors", "commons"])
def test_other_games(game):
    table = learners.fingerprint(["random"], game=game, repetitions=100).table
    scripted = table.filter(like="script-1").to_numpy()
    actions = round(scripted.size**0.5)
    assert scripted.reshape(actions, -1).sum(axis=1) == pytest.approx(1 / actions, abs=0.03)


@pytest.mark.parametrize("features", ["probes", "tf-idf"])
@pytest.mark.parametrize("method", ["k-means", "single-linkage", "em"])
def test_planted_families_are_found(features, method):
    found = learners.cluster(learners.fingerprint(relatives(), features, repetitions=10), method, clusters=4)
    assert adjusted_rand_score(found.labels, np.repeat(range(4), 5)) == 1
    assert found.memberships.sum(axis=1).to_numpy() == pytest.approx(1)


@pytest.mark.parametrize("method", ["k-means", "single-linkage", "em"])
def test_the_number_of_clusters_is_chosen(method):
    found = learners.cluster([0, 1, 2, 50, 51, 52, 90, 91, 92], method)
    assert found.centres[0].tolist() == pytest.approx([1, 51, 91])


def test_tied_distances_still_leave_the_clusters_asked_for():
    assert len(learners.cluster(range(6), "single-linkage", clusters=3).groups) == 3


def test_each_stopping_rule_gives_up_one_axiom(examples):
    groups = runpy.run_path(str(examples / "stopping_rules.py"))["groups"]
    assert groups([0, 1, 5, 6], distance=2) != groups([0, 10, 50, 60], distance=2)
    assert groups([0, 1, 5, 6, 10], share=0.3) == groups([0, 10, 50, 60, 100], share=0.3)
    assert groups([0, 1, 5, 6, 10], share=0.3) != groups([0, 1, 5, 6, 100], share=0.3)


def test_each_projection_finds_what_it_is_for():
    generator = np.random.default_rng(0)
    side = np.arange(400) % 2
    points = np.column_stack([generator.uniform(-10, 10, 400), 4 * side + generator.normal(0, 0.3, 400)])

    def agreement(method, data, truth, **options):
        coordinates = learners.project(data, method, **options).coordinates
        return max(abs(np.corrcoef(coordinates[axis], truth)[0, 1]) for axis in coordinates)

    assert agreement("pca", points, points[:, 0], dimensions=1) > 0.99
    assert agreement("lda", points, side, labels=side) > 0.95
    assert agreement("ica", points @ [[1, 0.5], [2, -3]], side) > 0.95
    variances = np.linalg.eigvalsh(np.cov(points.T))
    assert learners.project(points, dimensions=1).explained == pytest.approx(variances[1] / variances.sum())
    wide = generator.normal(size=(120, 400))
    kept = pdist(learners.project(wide, "random", dimensions=100).coordinates) / pdist(wide)
    assert np.quantile(kept, [0.01, 0.99]) == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: learners.cluster([1, 1, 2], clusters=3), "only 2 points differ"),
        (lambda: learners.cluster([1, 2, 3], distance=1), "single-linkage"),
        (lambda: learners.cluster([1, np.nan]), "finite"),
        (lambda: learners.project([[1, 2], [3, 4]], "lda"), "needs labels"),
        (lambda: learners.project([[1, 2], [1, 2]]), "the same"),
        (lambda: learners.fingerprint(["tft"], game="public-goods"), "2 players"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(arena.ArenaError, match=message):
        call()


def test_figures_name_the_strategies():
    names = ["tft", "grim", "always-defect", "always-cooperate", "pavlov"]
    prints = learners.fingerprint(names)
    ticked = [
        prints,
        learners.cluster(prints, "single-linkage"),
        learners.turns_to_know(names),
        learners.infer_strategy("C", "C", names),
    ]
    for result in ticked:
        assert {label.get_text() for label in arena.plot(result).get_yticklabels()} == set(names)
    net = learners.BayesNet()
    for index, name in enumerate(names):
        net.add(name, np.full([2] * index, 0.5), parents=names[:index])
    for result in (learners.cluster(prints, clusters=2), learners.project(prints, "ica"), net):
        assert {text.get_text() for text in arena.plot(result).texts} == set(names)
    pyplot.close("all")


def test_discriminants_do_not_depend_on_units():
    groups = np.arange(40) % 2
    points = np.random.default_rng(1).normal(size=(40, 3)) * [1, 1, 0] + np.outer(groups, [0, 20, 0])
    plain, rescaled = (
        learners.project(points * units, "lda", labels=groups).coordinates["lda 1"]
        for units in (1, [1e6, 1, 1])
    )
    assert abs(np.corrcoef(rescaled, groups)[0, 1]) > 0.95
    assert rescaled.abs().to_numpy() == pytest.approx(plain.abs().to_numpy())


def test_a_roster_has_fingerprints():
    names = [each.name for each in strategies.roster("classic")]
    assert learners.fingerprint("classic", repetitions=1).table.index.tolist() == names
