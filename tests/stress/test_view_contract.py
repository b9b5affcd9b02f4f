"""What every view in the registry must do."""

from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from engine.folds import Validation
from gui.view_registry import VIEWS
from gui.widgets.plot import Plot
from tests.gui.driver import LEFT
from tests.stress.screen import controls, name_of, painted_text, shown
from tests.stress.tables import mixed, written
from tests.stress.tour import add_every_model, tour

TAGS = {2: "Ω", 12: "Ж", 0: "Þ"}


def open_table(app, tmp_path, classes):
    app.open(written(mixed(classes, tag=TAGS[classes]), tmp_path / f"{classes}.csv"))
    app.workspace.change("Fewer folds", validation=replace(Validation(), folds=3))


def check_view(app, faults, key, classes):
    host = app.host
    faults.expect(host.caption.text() if host.live else host.empty.message.text(), f"{key} says nothing")
    for control in controls(app.window):
        faults.expect(name_of(control), f"a {type(control).__name__} of {key} has no accessible name")
    text = " ".join(painted_text(app.window))
    for tag in set(TAGS.values()) - {TAGS[classes]}:
        faults.expect(tag not in text, f"{key} still shows an earlier table", text)


def test_every_view_draws_every_kind_of_table_in_turn(app, faults, tmp_path):
    drawn = set()
    for classes in TAGS:
        open_table(app, tmp_path, classes)
        add_every_model(app)
        for key in tour(app, faults):
            check_view(app, faults, key, classes)
            if app.host.live:
                faults.expect(not app.host.view.background.problem, f"{key} failed", app.host.warning.text())
                drawn.add(key)
    faults.assert_none()
    assert drawn == set(VIEWS)


@pytest.mark.parametrize("classes", [2, 0])
def test_with_no_model_every_view_draws_or_offers_a_way_on(app, faults, tmp_path, classes):
    open_table(app, tmp_path, classes)
    app.workspace.remove_model()
    for key in tour(app, faults):
        check_view(app, faults, key, classes)
        faults.expect(app.host.live or app.host.empty.action.isVisible(), f"{key} is a dead end")
    faults.assert_none()


def test_a_classifier_left_with_a_number_to_predict_offers_no_setting_by_class(app, tmp_path):
    open_table(app, tmp_path, 0)
    app.add("lda")
    assert "priors" not in [parameter.name for parameter in app.sidebar.settings.form.parameters]


@pytest.mark.parametrize(("classes", "key"), [(0, "residuals"), (2, "neighbours"), (2, "map")])
def test_a_plot_squeezed_to_nothing_takes_a_click(app, faults, tmp_path, classes, key):
    open_table(app, tmp_path, classes)
    app.add("knn")
    plots = shown(app.show(key), Plot)
    for plot in plots:
        plot.setFixedSize(0, 0)
        app.settle()
        QTest.mouseClick(plot.viewport(), LEFT)
    app.settle()
    assert plots and app.host.live
    faults.assert_none()
