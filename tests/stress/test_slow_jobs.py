"""On large data a job takes a while, and the user carries on. Here a worker is held up instead."""

import threading
from contextlib import contextmanager
from random import Random

import pytest
from PySide6.QtWidgets import QMenu
from shiboken6 import isValid

from engine.data.choices import with_target
from engine.folds import Validation
from gui import file_dialogs
from gui.widgets.card import Card
from gui.worker import Job
from tests.gui.dialogs import choose
from tests.stress import gestures
from tests.stress.monkey import Monkey
from tests.stress.screen import controls, name_of, painted_text, shown, turn
from tests.stress.tables import mixed, written
from tests.stress.tour import THOROUGH, add_every_model, tour


@contextmanager
def held_up(worker):
    go_on = threading.Event()
    worker.submit(Job("Waiting", lambda _: go_on.wait(), cancellable=False))
    try:
        yield
    finally:
        go_on.set()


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


def test_a_view_takes_no_clicks_before_its_first_result(app, tmp_path):
    app.open(written(mixed(2), tmp_path / "table.csv"))
    with held_up(app.workspace.view_worker):
        app.workspace.show_view("follow_case")
        turn()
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
@pytest.mark.parametrize(("before", "after"), [(2, 2), (5, 2), (2, 0), (0, 3)])
def test_the_old_picture_can_be_used_while_the_new_one_is_awaited(
    app, faults, tmp_path, monkeypatch, before, after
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
        with held_up(workspace.view_worker):
            if before == after:  # with no old picture at all
                app.host.forget_views()
            workspace.restore(projects[0])
            workspace.select(next((m.id for m in workspace.models if m.spec.learner == learner), 0))
            workspace.show_view(key)
            turn()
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
