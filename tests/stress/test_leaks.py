"""Work that has gone takes its memory with it."""

import gc
from weakref import ref

import pytest
from PySide6.QtWidgets import QApplication

from engine.folds import Validation
from gui import view_pages
from tests.stress.leaks import empty_the_bins
from tests.stress.tables import mixed, written
from tests.stress.test_slow_jobs import change_target
from tests.stress.tour import add_every_model, tour


@pytest.mark.parametrize("then", ["open another", "close"])
def test_no_view_keeps_a_replaced_table(app, faults, tmp_path, then):
    """With no help from the collector, which may have frozen the views."""
    app.open(written(mixed(2 if then == "close" else 0), tmp_path / "first.csv"))
    app.workspace.change("Change validation", validation=Validation(folds=3))
    add_every_model(app)
    gc.freeze()
    try:
        for _ in tour(app, faults):
            gc.freeze()
        old = [ref(each) for each in (app.workspace.analysis.table, app.workspace.prepared.data)]
        app.workspace.restore(None) if then == "close" else app.open("iris")
        empty_the_bins(app)
    finally:
        gc.unfreeze()
    assert [each() is None for each in old] == [True, True]
    faults.assert_none()


@pytest.mark.parametrize(("large", "kept"), [(0, False), (10**6, True)])
def test_a_hidden_view_lets_go_of_earlier_rows_only_if_they_are_large(
    app, tmp_path, monkeypatch, large, kept
):
    monkeypatch.setattr(view_pages, "_LARGE_BYTES", large)
    app.open(written(mixed(2), tmp_path / "table.csv"))
    app.show("map").mistakes.click()
    app.show("data")
    change_target(app, "group")
    app.settle()
    assert app.show("map").mistakes.isChecked() != kept


@pytest.mark.parametrize("built_first", [True, False])
def test_a_view_that_is_forgotten_while_it_opens_is_deleted(app, monkeypatch, built_first):
    app.open("iris")
    steps = []
    monkeypatch.setattr(view_pages, "in_turn", lambda _, step: steps.append(step))
    app.workspace.show_view("map")
    first, second = (steps[0], app.host.forget_views)[:: 1 if built_first else -1]
    first()
    second()
    empty_the_bins(app)
    assert "map" not in [each.objectName() for each in QApplication.topLevelWidgets()]
