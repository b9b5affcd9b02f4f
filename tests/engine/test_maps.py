from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import AdaBoostClassifier

from engine.errors import Cancelled
from engine.folds import Method, Validation
from engine.maps import outlines, pictures
from engine.maps.generated import Recipe
from engine.maps.pictures import pictures_of
from engine.maps.plane import plane_of, telling_pair
from engine.maps.rounds import film_of, frame_of
from engine.maps.scatter import MOST_DRAWN, scatter_of
from engine.maps.surface import COARSE, SHARP, Rule
from engine.progress import Progress
from engine.run import Spec
from engine.running import run_spec
from engine.trees.routing import route
from tests.support import dataset, from_frame

UNTESTED = Validation(Method.NONE)


def fitted(data, key, **params):
    return run_spec(data, Spec(key, params), UNTESTED, Progress())


def picture(data, source, x, y, progress=Progress(), **options):
    return pictures_of([source], scatter_of(data, plane_of(data, x, y)), UNTESTED, 1, progress, **options)[0]


def test_the_iris_tree_has_the_three_rectangles_of_rpart():
    data = dataset("iris")
    assert telling_pair(data) == ("Petal.Length", "Petal.Width")
    found = picture(data, fitted(data, "tree"), *telling_pair(data))
    surface = found.surface
    assert surface.x_edges[1:-1].tolist().count(2.45) == 1 and 1.75 in surface.y_edges
    assert len(surface.rectangles) == 3
    left, top = surface.plane.x, surface.plane.y
    assert sorted(surface.regions(Rule()).boundary.tolist()) == [
        [[2.45, top.low], [2.45, top.high]],
        [[2.45, 1.75], [left.high, 1.75]],
    ]
    node = surface.nodes[surface.cell_at(5, 1)]
    assert found.links.sentence(node) == (
        "Node 6 (Petal.Length ≥ 2.45; Petal.Width < 1.75) holds 54 training rows: 91% versicolor."
    )
    assert found.links.node_of(found.links.rows_of(node)) == node
    assert found.links.node_of(found.links.rows_of(node)[1:]) is None


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("axes", [("a", "b"), ("c", "a")])
def test_every_row_lies_in_the_rectangle_of_its_own_leaf(seed, axes):
    """With categories, and with gaps that surrogates must place."""
    random = np.random.default_rng(seed)
    a = random.normal(size=300)
    frame = pd.DataFrame(
        {"a": a, "b": a + random.normal(size=300) / 2, "c": np.array(list("pqrst"))[(a * 2).astype(int) % 5]}
    )
    frame = frame[list(axes)].mask(random.random((300, 2)) < 0.15)
    data = from_frame(frame.assign(y=np.where(np.sin(3 * a) + random.normal(size=300) > 0, "u", "v")), "y")
    run = fitted(data, "tree", cp=0, minsplit=6)
    found = picture(data, run, *axes)
    cells = [found.surface.cell_at(x, y) for x, y in zip(found.scatter.x, found.scatter.y, strict=True)]
    assert [found.surface.nodes[cell] for cell in cells] == route(run.model.tree, data.x).tolist()


@pytest.mark.parametrize("seed", range(5))
def test_rectangles_tile_the_grid_and_borders_have_its_length(seed):
    cells = np.random.default_rng(seed).integers(3, size=(4, 3)).repeat(2, 0).repeat(3, 1)[: 1 + 2 * seed]
    covered = np.zeros_like(cells)
    for left, right, low, high in outlines.rectangles(cells):
        assert np.ptp(cells[low:high, left:right]) == 0
        covered[low:high, left:right] += 1
    assert (covered == 1).all()
    lines = outlines.borders(cells, np.arange(10.0), np.arange(len(cells) + 1.0))
    assert np.abs(np.diff(lines, axis=1)).sum() == sum(
        np.count_nonzero(np.diff(cells, axis=k)) for k in (0, 1)
    )


@pytest.mark.parametrize(("positive", "threshold"), [(1, 0.5), (1, 0.9), (0, 0.3)])
def test_the_boundary_lies_where_scikit_learn_puts_the_threshold(positive, threshold):
    data = Recipe("blobs", rows=2_000).draw()
    boundary = picture(data, Spec("lda"), "x1", "x2").surface.regions(Rule(positive, threshold)).boundary
    theirs = LinearDiscriminantAnalysis().fit(data.x, data.y).predict_proba(boundary.reshape(-1, 2))
    assert len(boundary) > 100 and theirs[:, positive] == pytest.approx(threshold, abs=0.002)


def test_a_slice_holds_the_others_at_their_medians_or_at_a_row_and_a_refit_drops_them():
    data, axes = dataset("iris"), ("Sepal.Length", "Sepal.Width")
    run = fitted(data, "lda")
    for case, held in ((None, np.median(data.x, axis=0)), (120, data.x[120])):
        surface = picture(data, run, *axes, case=case).surface
        point = [outlines.centres(surface.x_edges)[70], outlines.centres(surface.y_edges)[30], *held[2:]]
        assert surface.scores[30, 70] == pytest.approx(run.predict(np.array([point]))[0])
    assert picture(data, run, *axes).verdict(Rule()).startswith("wrong on 3 of 150")
    assert picture(data, run.spec, *axes).verdict(Rule()).startswith("wrong on 30 of 150")


def test_a_slow_map_is_offered_coarse_first_and_can_be_cancelled(monkeypatch):
    monkeypatch.setattr(pictures, "_UNNOTICED_SECONDS", 0)
    data, previews = Recipe().draw(), []
    found = picture(data, Spec("lda"), "x1", "x2", Progress(on_preview=previews.append))
    assert (len(previews[0][0].surface.scores), len(found.surface.scores)) == (COARSE, SHARP)
    progress = Progress(on_preview=lambda _: progress.cancel())
    with pytest.raises(Cancelled):
        picture(data, Spec("lda"), "x1", "x2", progress)


def test_a_model_that_cannot_be_fitted_gives_its_reason():
    assert "regression" in picture(Recipe("curve").draw(), Spec("lda"), "x", "y")


def test_thinning_keeps_a_rare_class_and_marked_rows():
    data = Recipe("blobs", rows=20_000, share=0.001).draw()
    scatter = scatter_of(data, plane_of(data, "x1", "x2"))
    assert len(scatter.rows) <= MOST_DRAWN + 20 and scatter.outcomes.sum() == 20
    assert "extra of any rare class" in scatter.note
    missed = np.setdiff1d(data.row_ids, scatter.rows)[:7]
    assert scatter.including(missed).among(missed).sum() == 7


@pytest.mark.parametrize(
    "values", [[5.0] * 6, [np.nan] * 6, [1e18] * 6, [1e-99, 2e-99] * 3, [-1e99, 1e99] * 3]
)
@pytest.mark.parametrize("key", ["tree", "bayes"])
def test_degenerate_columns_still_give_a_map(values, key):
    data = from_frame(pd.DataFrame({"a": values, "b": np.arange(6.0), "y": list("uuuvvv")}), "y")
    found = picture(data, Spec(key), "a", "b", sizes=(COARSE,))
    assert len(found.scatter.rows) == 6 and (np.diff(found.surface.x_edges) > 0).all()
    assert np.isfinite(found.surface.regions(Rule()).boundary).all()


def test_far_rows_are_cropped_and_counted():
    data = Recipe("blobs", rows=500).draw()
    data = replace(data, x=np.vstack([data.x[1:], [[1e6, 0]]]))
    assert scatter_of(data, plane_of(data, "x1", "x2")).note.startswith("499 of 500 rows are drawn")
    assert scatter_of(data, plane_of(data, "x1", "x2", crop=False)).note == ""


def test_the_players_rounds_are_those_of_scikit_learn():
    data = Recipe().draw()
    theirs = AdaBoostClassifier(n_estimators=4).fit(data.x, data.y)
    film = film_of(fitted(data, "adaboost", trees=10), plane_of(data, "x1", "x2"), False, Progress())
    weights = np.ones(len(data))
    for index, combined in enumerate(theirs.staged_predict(data.x)):
        frame = frame_of(film, index + 1, 1, Progress())
        wrong = theirs.estimators_[index].predict(data.x) != data.y
        assert frame.step.round.say == pytest.approx(theirs.estimator_weights_[index])
        assert frame.step.sizes**2 == pytest.approx(weights / weights.mean())
        assert (frame.step.wrong == wrong).all() and (frame.mistakes(Rule()) == (combined != data.y)).all()
        weights *= np.exp(theirs.estimator_weights_[index] * wrong)


def test_a_gradient_round_draws_the_residuals_and_the_tree_of_their_means():
    data = Recipe("curve").draw()
    run = fitted(data, "boosting", trees=5, depth=1)
    step = frame_of(film_of(run, plane_of(data, "x", "y"), False, Progress()), 3, 0, Progress()).step
    assert step.scatter.y == pytest.approx(data.y - run.model.predict_first(data.x, 2))
    below = data.x[:, 0] < step.surface.x_edges[1]
    assert step.surface.scores[0] == pytest.approx(
        [step.scatter.y[below].mean(), step.scatter.y[~below].mean()]
    )
