"""The Ensemble views, importance and partial dependence, by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.ensembles.diversity import Diversity, commonest_roots
from engine.folds import Method, Validation
from engine.run import Partition, Spec
from engine.wording import percent
from gui.widgets.card import Card
from tests.support import dataset


def curves(plot):
    return [item.getData()[1] for item in plot.drawn if type(item).__name__ == "PlotCurveItem"]


def middle_of(grid, tile):
    return tile % grid.columns + 0.5, tile // grid.columns + 0.5


def open_with_few_folds(app, name):
    app.open(name)
    app.workspace.change("Folds", validation=Validation(Method.CV, 2))
    app.settle()


@pytest.mark.parametrize(
    ("name", "learners"),
    [
        ("iris", ["tree", "forest", "bagging", "adaboost", "boosting"]),
        ("concrete", ["tree", "forest", "bagging", "boosting"]),
    ],
)
def test_one_click_compares_the_ensembles_and_a_second_adds_nothing(app, name, learners):
    app.open(name)
    app.workspace.change("Test", validation=Validation(Method.HOLDOUT, holdout_share=0.7))
    view = app.show("growth")
    for _ in range(2):
        app.click("Compare ensembles")
        assert [entry.spec.learner for entry in app.workspace.models] == learners
    assert len(curves(view.plot)) == len(learners) - 1
    assert len(view.table.texts()) == 1 + len(learners)
    assert "for Tree, a single tree" in view.caption


def test_scrubbing_reads_off_the_errors_and_can_keep_that_many_trees(app):
    open_with_few_folds(app, "titanic")
    tree = app.workspace.run.on(Partition.OUT_OF_FOLD)
    app.add("forest", trees=40)
    run, view = app.workspace.run, app.show("growth")
    app.drag(view.plot, (30, 0.22), (11, 0.22))
    QTest.keyClick(view.plot, Qt.Key.Key_Right)
    _, tree_line, forest_line = view.table.texts()
    assert forest_line[1:5] == ["12", *(percent(each.staged_errors[11]) for each in run.predictions)]
    assert forest_line[4] == percent(
        np.mean(run.model.predict_first(run.data.x, 12).argmax(axis=1) != run.data.y)
    )
    assert tree_line[2] == percent(np.mean(tree.scores.argmax(axis=1) != tree.truth))
    assert len(curves(view.plot)) == 3
    app.click("Training")
    assert len(curves(view.plot)) == 2
    app.click("Keep 12 trees")
    assert app.workspace.run.model.stages == 12


def test_the_curve_is_drawn_while_trees_grow_and_goes_on_cancel(app):
    open_with_few_folds(app, "titanic")
    view = app.show("growth")
    app.workspace.add_model(Spec("boosting", {"trees": 10_000, "depth": 8}))
    app.wait_until(lambda: app.host.live and curves(view.plot))
    assert view.plot.stages == 10_000
    first = len(app.workspace.fit.growing.errors)
    app.wait_until(lambda: len(app.workspace.fit.growing.errors) > first)
    assert curves(view.plot)[0][-1] == app.workspace.fit.growing.errors[-1]
    app.workspace.cancel()
    app.settle()
    assert not app.host.live or not curves(view.plot)


def test_the_bootstrap_shows_marks_and_opens_any_member(app):
    open_with_few_folds(app, "iris")
    app.add("bagging", trees=20)
    run, view = app.workspace.run, app.show("bootstrap")
    app.drag(view.shares, (3, 0.63), (7, 0.63))
    draws = run.model.bag(6, run.training)
    assert (app.workspace.member, view.grid.kinds.tolist()) == (6, draws.tolist())
    assert percent(np.mean(draws > 0)) in view.caption
    twice = int(np.flatnonzero(draws == 2)[-1])
    app.drag(view.grid, middle_of(view.grid, twice))
    assert f"Row {twice + 1} (ringed) was drawn twice" in view.caption
    app.click("Mark the out-of-bag rows")
    assert app.workspace.marks.row_ids.tolist() == np.flatnonzero(draws == 0).tolist()
    app.type(view.number, "12")
    app.click("Open in the tree view")
    assert (app.workspace.view, app.workspace.member) == ("tree", 11)


def test_votes_pile_up_for_a_close_call(app):
    open_with_few_folds(app, "iris")
    app.add("forest", trees=50)
    run, view = app.workspace.run, app.show("votes")
    app.click("A close call")
    case = app.workspace.case
    app.drag(view.plot, (20, 0.5))
    shares = run.model.predict_first(run.data.x[[case]], 20)[0]
    assert view.tally.series[0].texts == [str(round(20 * share)) for share in shares]
    app.drag(view.grid, middle_of(view.grid, 49))
    app.click("Only trees that never saw it")
    assert view.tally.series[0].values == pytest.approx(run.model.oob_scores[case])
    assert run.model.oob_scores[case].max() < 0.7
    assert not view.warning


def test_a_boosters_votes_end_at_its_prediction_and_open_its_round(app):
    open_with_few_folds(app, "iris")
    app.add("boosting", trees=10)
    view = app.show("votes")
    assert view.tally.series[0].values == pytest.approx(app.workspace.run.predict(view.data.x[:1])[0])
    app.click("Open round 10")
    assert app.workspace.member == 27


def test_m_moves_the_roots_and_one_click_compares_forests(app):
    open_with_few_folds(app, "titanic")
    view = app.show("decorrelation")
    app.drag(view.correlation, (np.log(3), 0.1))
    assert (view.roots.names, view.roots.series[1].values.tolist()) == (["sex"], [100])
    QTest.keyClick(view.correlation, Qt.Key.Key_PageDown)
    assert len(view.roots.names) == 3
    assert view.caption.startswith("With m = 1 ")
    app.click("Compare m = p and √p")
    assert [run.model.tried for _, run in app.workspace.runs[1:]] == [3, 1]
    assert app.workspace.view == "growth"


def test_importance_serves_a_single_tree_and_a_model_without_splits(app):
    open_with_few_folds(app, "titanic")
    view = app.show("importance")
    importance = app.workspace.run.model.importance
    assert view.impurity.series[0].values == pytest.approx(100 * np.sort(importance)[::-1] / importance.sum())
    assert view.permutation.names[0] == "sex"
    assert "1,309 out-of-fold rows" in view.caption
    app.add("logistic")
    app.pick(view.measure, "Brier score")
    assert [card.title for card in view.findChildren(Card) if card.isVisible()] == [
        "By shuffling (permutation)"
    ]
    assert "Shuffling “sex” hurts most: the Brier score" in view.caption


def test_partial_dependence_follows_the_predictor_and_the_positive_class(app):
    open_with_few_folds(app, "penguins")
    run, view = app.workspace.run, app.show("dependence")
    app.pick(view.predictor, "bill_length_mm")
    assert len(curves(view.plot)) == 3 + 1  # and the deciles
    app.pick(view.outcome, "Gentoo")
    x = run.data.x.copy()
    x[:, run.data.schema.names.index("bill_length_mm")] = 60
    assert curves(view.plot)[0][-1] == pytest.approx(run.predict(x)[:, 2].mean())
    app.click("Show single rows")
    assert len(curves(view.plot)) == 30 + 2
    open_with_few_folds(app, "titanic")
    view = app.show("dependence")
    assert "probability of “yes”" in view.caption
    assert "at “female”" in view.caption


def test_the_rarer_roots_are_counted_together():
    forests = [Diversity(1, np.array(roots), 0, 0, 0) for roots in ([1, 6, 3, 0], [2, 5, 1, 2])]
    names, counts = commonest_roots(forests, dataset("iris").schema, 3)
    assert (names, counts.tolist()) == (["Sepal.Width", "Petal.Length", "2 others"], [[6, 3, 1], [5, 1, 4]])


def test_a_curve_of_earlier_settings_goes_at_once(app):
    open_with_few_folds(app, "iris")
    app.add("bagging", trees=5)
    view = app.show("growth")
    app.workspace.set_params("Stumps", depth=1)
    assert [line[0] for line in view.table.texts()[1:]] == ["Tree"]
