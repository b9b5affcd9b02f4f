"""On large data a job takes a while, and the user carries on. Here a worker is held up instead."""

import threading
from contextlib import contextmanager
from random import Random

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu
from shiboken6 import isValid

from engine import running
from engine.data.choices import with_target
from engine.folds import Validation
from engine.run import Spec
from gui import file_dialogs
from gui.export.actions import show_code
from gui.turns import steps_waiting
from gui.widgets.card import Card
from gui.widgets.generator_bar import start_generated
from gui.worker import Job
from tests.gui.dialogs import choose
from tests.gui.driver import LEFT
from tests.stress import gestures
from tests.stress.freshness import Freshness
from tests.stress.leaks import empty_the_bins
from tests.stress.monkey import Monkey
from tests.stress.screen import controls, name_of, painted_text, shown, turn
from tests.stress.tables import DEGENERATE, mixed, written
from tests.stress.tour import THOROUGH, add_every_model, tour


@contextmanager
def held_up(worker):
    """Gives a function that lets the jobs through that are waiting, but not those that follow from them."""
    gates = []

    def hold():
        gates.append(gate := threading.Event())
        return worker.submit(Job("Waiting", lambda _: gate.wait(), cancellable=False))

    def let_through(app):
        next_hold = hold()
        gates[-2].set()
        app.wait_until(lambda: worker.current is next_hold and not steps_waiting())

    hold()
    try:
        yield let_through
    finally:
        gates[-1].set()


def change_target(app, name):
    workspace = app.workspace
    workspace.change_data("Change target", with_target(workspace.analysis.table, workspace.choices, name))


@pytest.mark.parametrize(
    "then", [lambda app: change_target(app, "x1"), lambda app: app.window.documents.open_sample("iris")]
)
def test_cancelling_what_followed_an_undo_leaves_the_undone_work_on_show(app, tmp_path, then):
    app.open(written(mixed(2), tmp_path / "table.csv"))
    change_target(app, "group")
    app.settle()
    with held_up(app.workspace.file_worker):
        app.workspace.history.undo()
        then(app)
        app.workspace.cancel()
    app.settle()
    assert app.workspace.snapshot().prepared.data.schema.target.name == "y"


def test_a_fitted_model_gets_its_score_in_the_list_even_after_cancel(app, tmp_path):
    app.open(written(mixed(2), tmp_path / "table.csv"))
    with held_up(app.workspace.score_worker):
        app.workspace.change("Change validation", validation=Validation(folds=3))
        app.wait_until(lambda: not app.workspace.fit.pending)
        app.workspace.cancel()
    app.settle()
    assert 0.5 < float(app.sidebar.models.list.topLevelItem(0).text(1)) <= 1


def test_a_threshold_found_for_one_model_is_not_set_for_other_work(app, tmp_path):
    app.open("titanic")
    other = app.workspace.snapshot()
    app.open(written(mixed(2), tmp_path / "table.csv"))
    app.add("logistic")
    goal = app.show("threshold").bar.goal
    with held_up(app.workspace.view_worker):
        goal.setCurrentIndex(next(i for i in range(goal.count()) if "Youden" in goal.itemText(i)))
        goal.activated.emit(goal.currentIndex())
        app.workspace.restore(other)
        empty_the_bins(app)
    app.settle()
    assert app.workspace.threshold == 0.5


def test_a_map_drawn_before_the_folds_are_fitted_is_the_map_drawn_after(app, faults, tmp_path, monkeypatch):
    go_on, validate = threading.Event(), running.cross_validate
    freshness = Freshness(app, faults, monkeypatch, ())
    app.open(written(mixed(2), tmp_path / "table.csv"))
    view = app.show("map")
    monkeypatch.setattr(running, "cross_validate", lambda *given: go_on.wait() and validate(*given))
    try:
        app.workspace.add_model(Spec("lda"))
        app.wait_until(lambda: (drawn := view.panels[0].picture) and not drawn.run.complete)
    finally:
        go_on.set()
    freshness.check()
    assert app.workspace.run.complete and not view.panels[0].picture.run.complete
    faults.assert_none()


def test_a_view_that_cannot_draw_a_table_does_not_show_the_one_before(app, tmp_path):
    app.open(written(DEGENERATE["huge values"], tmp_path / "huge.csv"))
    app.add("knn")
    app.show("neighbours")
    huge = app.workspace.snapshot()
    app.open(written(mixed(2, tag="earlier "), tmp_path / "table.csv"))
    app.add("knn")
    app.show("neighbours")
    app.workspace.restore(huge)
    app.settle()
    text = " ".join(painted_text(app.host))
    assert "too large to draw" in text and "earlier" not in text


def test_a_root_offers_no_remedy_before_its_reason_is_known(app, tmp_path):
    with held_up(app.workspace.view_worker) as let_results_through:
        app.window.documents.open(
            written(DEGENERATE["a nearly constant number"], tmp_path / "table.csv"), "y"
        )
        app.wait_until(lambda: app.workspace.run and app.host.view.background.waiting)
        let_results_through(app)
        offer = app.host.view.root_help
        assert app.host.view.background.waiting and offer.isVisible() and not controls(offer)
    app.settle()
    assert [name_of(each) for each in controls(offer)] == [
        "Use equal priors",
        "Set costs…",
        "Grow the full tree",
    ]


def test_a_dialog_goes_with_the_work_that_it_was_about(app, tmp_path):
    app.open("iris")
    other = app.workspace.snapshot()
    app.open(written(DEGENERATE["only constants"], tmp_path / "table.csv"), "y")
    app.click("Set costs…")
    assert QApplication.activeModalWidget()
    app.workspace.restore(other)
    assert not QApplication.activeModalWidget()


def test_another_models_picture_takes_no_clicks_after_cancel(app, tmp_path):
    app.open(written(mixed(2), tmp_path / "table.csv"))
    app.add("tree", depth=1)
    view = app.show("rules")
    with held_up(app.workspace.view_worker):
        app.workspace.select(app.workspace.models[0].id)
        app.workspace.cancel()
    app.settle()
    assert not view.isEnabled()
    app.click("Try again")
    assert view.isEnabled()


def test_a_view_takes_no_clicks_before_its_first_result(app, tmp_path):
    app.open(written(mixed(2), tmp_path / "table.csv"))
    with held_up(app.workspace.view_worker):
        app.workspace.show_view("follow_case")
        app.wait_until(lambda: app.host.live)
        assert [name_of(control) for control in controls(app.host) if control.isEnabled()] == []
    app.settle()
    assert app.host.view.isEnabled()


def test_a_figure_is_saved_as_it_was_though_its_view_goes_meanwhile(app, tmp_path, monkeypatch):
    def choose_slowly(dialog):
        app.workspace.remove_model()
        turn()
        return tmp_path / "tree.svg"

    app.open(written(mixed(2, tag="my "), tmp_path / "table.csv"))
    monkeypatch.setattr(file_dialogs, "_chosen", choose_slowly)
    choose(app.host.view.card.export_menu, "Save as SVG")
    app.settle()
    assert "my c1" in (tmp_path / "tree.svg").read_text(encoding="utf-8")


def test_scores_chosen_from_a_menu_that_outlived_its_model_are_not_saved(app, tmp_path, monkeypatch):
    app.open(written(mixed(2), tmp_path / "table.csv"))
    (menu,) = [
        each
        for each in app.show("predict").findChildren(QMenu)
        if each.parent().accessibleName() != "Copy or save"
    ]
    menu.aboutToShow.emit()
    monkeypatch.setattr(file_dialogs, "_chosen", lambda dialog: tmp_path / "scores.csv")
    app.workspace.remove_model()
    menu.actions()[0].trigger()
    app.settle()
    assert not (tmp_path / "scores.csv").exists()


@pytest.mark.skipif(not THOROUGH, reason="the random user meets a sample of these")
@pytest.mark.parametrize(
    ("before", "after", "results"),
    [(2, 2, 0), (2, 2, 1), (2, 2, 2), (0, 0, 1), (5, 2, 1), (2, 0, 0), (0, 3, 0)],
)
def test_the_old_picture_can_be_used_while_the_new_one_is_awaited(
    app, faults, tmp_path, monkeypatch, before, after, results
):
    workspace, random, projects = app.workspace, Random(1), []
    for classes in (after, before):
        app.open(
            written(
                mixed(classes, rows=90 if classes == before else 30, tag=f"t{classes}"), tmp_path / "t.csv"
            )
        )
        workspace.change("Change validation", validation=Validation(folds=3))
        add_every_model(app)
        projects.append(workspace.snapshot())
    monkey = Monkey(app, faults, tmp_path, 1)  # answers any question
    monkeypatch.setattr(file_dialogs, "_chosen", lambda dialog: None)
    for key in tour(app, faults):
        learner = workspace.entry.spec.learner
        with held_up(workspace.view_worker) as let_results_through:
            if before == after:  # with no old picture at all
                app.host.forget_views()
            workspace.restore(projects[0])
            workspace.select(next((m.id for m in workspace.models if m.spec.learner == learner), 0))
            workspace.show_view(key)
            app.wait_until(lambda: not steps_waiting())
            for _ in range(results):
                let_results_through(app)
            with faults.during(f"{key}: drawing"):
                painted_text(app.host)
                workspace.set_threshold(0.3)
                workspace.set_case(3)
            for widget in 2 * (controls(app.host) + [card.content for card in shown(app.host, Card)]):
                if isValid(widget) and widget.isVisible() and name_of(widget) != "Copy or save":
                    with faults.during(f"{key}: {name_of(widget)}"):
                        gestures.use(widget, random, turn)
                        turn()
                        monkey.close_dialogs()
            workspace.restore(projects[1])
    monkey.stop()
    faults.assert_none()


def test_the_picture_of_another_shape_takes_no_paint(app):
    start_generated(app.window.documents)
    app.settle()
    view = app.host.view
    app.click("Add A")
    plot = view.panels[0].plot
    with held_up(app.workspace.view_worker):
        view.bar.generator.shape.set_value("curve")
        view.bar.generator.shape.activated.emit(0)
        app.wait_until(lambda: app.workspace.prepared.table.recipe.shape == "curve")
        QTest.mouseClick(plot.viewport(), LEFT, pos=plot.pixel(0, 0))
    app.settle()
    assert not app.workspace.prepared.table.painted


def test_the_check_for_stale_results_outlasts_a_dialog_that_arrives_late(app, faults, monkeypatch):
    app.open("kyphosis")
    freshness = Freshness(app, faults, monkeypatch, ())
    with held_up(app.workspace.file_worker):
        show_code(app.window)
    app.wait_until(QApplication.activeModalWidget)
    app.workspace.add_model(Spec("knn"))  # the old settings form waits for the dialog to close
    freshness.check()
    assert QApplication.activeModalWidget() is None
