import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.choices import with_predictors
from engine.models import cart
from engine.run import Partition, Spec
from gui.fits import STOPPED
from tests.gui.dialogs import enter_a_cost
from tests.support import data_path


def leaf_sizes(run):
    return sorted(node["n"] for node in run.model.summary(run.data.schema)["nodes"] if node["leaf"])


def start_long_fit(app):
    app.open("spam")
    app.workspace.add_model(Spec("forest", {"trees": 5000}))
    app.wait_until(lambda: app.workspace.fits.worker.current.done > 0)


def set_field(app, name, text):
    before = app.workspace.analysis
    app.type(app.sidebar.settings.form.fields[name], text)
    app.wait_until(lambda: app.workspace.analysis is not before)
    app.settle()


def test_one_click_on_a_sample_shows_a_fitted_tree(app):
    app.click(app.window.start_page.tiles["titanic"])
    assert app.workspace.view == "tree"
    assert app.host.live
    assert leaf_sizes(app.workspace.run) == [14, 29, 466, 800]
    assert app.sidebar.question.positive.currentText() == "yes"


def test_a_dropped_file_opens(app):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(data_path("iris")))])
    buttons, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, content, buttons, keys))
    app.settle()
    assert leaf_sizes(app.workspace.run) == [46, 50, 54]


def test_a_typed_setting_refits_and_can_be_undone(app):
    app.open("iris")
    set_field(app, "depth", "1")
    assert leaf_sizes(app.workspace.run) == [50, 100]
    app.workspace.history.undo()
    app.settle()
    assert leaf_sizes(app.workspace.run) == [46, 50, 54]
    assert app.sidebar.settings.form.fields["depth"].text() == "30"
    set_field(app, "cp", "0,45")
    assert app.workspace.run.spec.params == {"cp": 0.45}


def test_a_bad_setting_is_explained_and_changes_nothing(app):
    app.open("iris")
    run = app.workspace.run
    app.type(app.sidebar.settings.form.fields["depth"], "deep")
    assert "whole number" in app.sidebar.settings.form.problem.text()
    assert app.workspace.run is run


def test_costs_set_in_their_grid_move_the_default_threshold(app):
    enter_a_cost(app, "4")
    app.wait_until(lambda: app.workspace.run.loss is not None)
    assert app.workspace.threshold == pytest.approx(0.2)


def test_an_unusable_target_gets_a_message_and_the_work_stays(app, tmp_path):
    path = tmp_path / "same.csv"
    path.write_text("site,x,y\n" + "".join(f"here,{i % 7},{'ab'[i % 2]}\n" for i in range(30)))
    app.open(path)
    run = app.workspace.run
    app.pick(app.sidebar.question.target, "site")
    assert "site" in app.window.banner.message.text()
    assert app.sidebar.question.target.currentText() == "y"
    assert app.workspace.run is run


def test_changing_the_target_can_be_undone(app):
    app.open("iris")
    app.pick(app.sidebar.question.target, "Sepal.Length")
    assert app.workspace.run.on().scores.ndim == 1
    assert not app.sidebar.question.positive.isVisible()
    app.workspace.history.undo()
    app.settle()
    assert leaf_sizes(app.workspace.run) == [46, 50, 54]


def test_all_models_share_their_folds_and_follow_the_plan(app):
    app.open("titanic")
    app.add("forest", trees=10)
    (_, tree), (_, forest) = app.workspace.runs
    assert (tree.on().folds == forest.on().folds).all()
    app.pick(app.sidebar.question.plan, "Holding out 30%")
    (_, tree), (_, forest) = app.workspace.runs
    assert tree.on().partition == Partition.HELD_OUT
    assert len(tree.on().rows) == 393
    assert (tree.on().rows == forest.on().rows).all()


def test_fitting_is_off_the_ui_thread_and_the_model_shows_before_its_validation(app, monkeypatch):
    app.open("iris")
    threads, validated = set(), threading.Event()

    def held_up(*arguments):
        threads.add(threading.current_thread())
        validated.wait(60)
        return cart.TREE.fit(*arguments)

    monkeypatch.setattr(cart, "TREE", replace(cart.TREE, lean_fit=held_up))
    app.workspace.set_params("Shallower", depth=1)
    app.wait_until(lambda: not app.workspace.fit.outdated)
    assert leaf_sizes(app.workspace.run) == [50, 100]
    assert not app.workspace.run.complete
    validated.set()
    app.settle()
    assert app.workspace.run.on().partition == Partition.OUT_OF_FOLD
    assert threads and threading.main_thread() not in threads


def test_cancel_stops_a_fit_and_keeps_the_other_models(app):
    start_long_fit(app)
    app.wait_until(app.window.status.cancel.isVisible)
    app.click(app.window.status.cancel)
    assert app.workspace.fit.problem == STOPPED
    assert app.host.empty.action.text() == "Fit again"
    assert [entry.name for entry, _ in app.workspace.runs] == ["Tree"]


def test_new_settings_during_a_fit_replace_it(app):
    start_long_fit(app)
    app.workspace.set_params("Fewer trees", trees=3)
    app.settle()
    assert app.workspace.run.model.stages == 3


def test_another_file_during_a_fit_replaces_it(app):
    start_long_fit(app)
    app.open("iris")
    assert [leaf_sizes(run) for _, run in app.workspace.runs] == [[46, 50, 54]]


def test_closing_during_a_fit_stops_the_worker(app):
    start_long_fit(app)
    app.workspace.history.setClean()
    app.window.close()
    assert app.workspace.fits.worker.isFinished()


def test_an_engine_fault_becomes_a_message(app, monkeypatch, caplog):
    app.open("iris")
    monkeypatch.setattr(cart, "TREE", replace(cart.TREE, fit=lambda *_: 1 / 0))
    app.add("tree", depth=2)
    assert "unexpected problem" in app.host.empty.message.text()
    assert len(app.workspace.runs) == 1
    caplog.clear()


def test_a_threshold_stays_with_its_scale_and_its_positive_class(app):
    app.open("titanic")
    app.workspace.set_threshold(0.3)
    app.add("column", column="age", points_to="yes")
    assert app.workspace.threshold == 28
    app.workspace.set_threshold(40)
    app.workspace.select(0)
    assert app.workspace.threshold == 0.3
    app.pick(app.sidebar.question.positive, "no")
    assert app.workspace.threshold == 0.5


def test_undoing_a_change_of_predictors_keeps_the_threshold(app):
    app.open("titanic")
    workspace = app.workspace
    workspace.set_threshold(0.3)
    workspace.change_data("Leave out", with_predictors(workspace.analysis.table, workspace.choices, ["sex"]))
    app.settle()
    workspace.history.undo()
    app.settle()
    assert len(workspace.run.data.schema.names) > 1 and workspace.threshold == 0.3


def test_a_name_being_typed_outlasts_other_news_and_a_click_elsewhere(app):
    app.open("iris")
    app.add("baseline")
    models = app.sidebar.models
    models.rename()
    editor = models.list.focusWidget()
    QTest.keyClicks(editor, "Floor")
    app.workspace.changed.emit()
    assert editor.text() == "Floor"
    first = models.list.visualItemRect(models.list.topLevelItem(0)).center()
    QTest.mouseClick(models.list.viewport(), Qt.MouseButton.LeftButton, pos=first)
    app.settle()
    assert [entry.name for entry in app.workspace.models] == ["Tree", "Floor"]
    assert app.workspace.entry.name == "Tree"


def test_a_model_is_renamed_and_removed_from_the_list(app):
    app.open("iris")
    app.sidebar.models.rename()
    editor = app.sidebar.models.list.focusWidget() or QApplication.focusWidget()
    app.type(editor, "<b>a&b</b>")
    assert app.workspace.entry.name == "<b>a&b</b>"
    QTest.mouseClick(app.sidebar.settings.remove, Qt.MouseButton.LeftButton)
    assert app.workspace.models == ()
    assert app.host.empty.action.text() == "Add a model: Tree"


def test_one_models_picture_takes_no_clicks_once_another_is_selected(app):
    app.open("iris")
    app.add("forest", trees=3)
    app.workspace.select(0)
    assert app.host.view.background.waiting
    assert not app.host.view.isEnabled()
    app.settle()
    assert app.host.view.isEnabled()


def test_a_picture_of_the_last_table_takes_no_clicks(app):
    app.open("iris")
    app.show("map")
    earlier = app.workspace.snapshot()
    app.open("titanic")
    last = app.show("map")
    app.workspace.restore(earlier)
    assert not last.isVisible()
    app.settle()
    assert app.host.view.isVisible()
    assert app.host.view.isEnabled()


def test_costs_do_not_pass_to_a_target_chosen_straight_after_an_undo(app):
    app.open("titanic")
    workspace = app.workspace
    workspace.set_params("Costs", loss=((0, 1), (4, 0)))
    app.pick(app.sidebar.question.target, "sex")
    by_sex = workspace.choices
    workspace.history.undo()
    assert workspace.prepared is None and workspace.entry.spec.params
    workspace.change_data("Change target", by_sex)
    app.settle()
    assert workspace.run.spec.params == {}


def test_a_drag_ends_when_its_view_loses_the_model(app):
    app.open("titanic")
    view = app.show("prevalence")
    app.drag(view.plot, (0.3, 0.5), release=False)
    chosen = view.prevalence
    app.workspace.remove_model()
    QTest.mouseMove(view.plot.viewport(), view.plot.pixel(0.8, 0.5))
    QTest.mouseRelease(view.plot.viewport(), Qt.MouseButton.LeftButton)
    app.workspace.history.undo()
    app.settle()
    QTest.mouseMove(view.plot.viewport(), view.plot.pixel(0.6, 0.5))
    assert view.isEnabled() and view.prevalence == chosen


def test_rename_does_nothing_twice_or_with_no_model(app, qtlog):
    app.open("titanic")
    app.sidebar.models.rename()
    app.sidebar.models.rename()
    app.workspace.remove_model()
    app.sidebar.models.rename()
    assert not [record for record in qtlog.records if "edit" in record.message]
