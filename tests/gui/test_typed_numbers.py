"""A number that is typed means the same in every field, or is refused."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.models.parameters import Integer, Number
from gui.widgets.number_field import NumberField
from tests.gui.dialogs import enter_a_cost
from tests.gui.test_data import click_column, dialog


@pytest.mark.parametrize(
    ("kind", "text", "outcome"),
    [
        (Number, "0,125", 0.125),
        (Number, "1.250", 1.25),
        (Number, "1,250.5", 1250.5),
        (Number, "1,250,000", 1_250_000),
        (Number, "1e-3", 0.001),
        (Number, "50,000", "“50,000” could be 50000 or 50. Type one of those."),
        (Number, "30%", "Size must be a number from 0 to 1e+07, not “30%”."),
        (Integer, "1,000", 1000),
        (Integer, "1.000", 1000),
        (Integer, "3.0", 3),
        (Integer, "2,5", "Size must be a whole number from 0 to 10,000,000, not “2,5”."),
    ],
)
def test_a_field_reads_either_decimal_mark_and_guesses_nothing(application, kind, text, outcome):
    field, heard = NumberField(kind(name="size", label="Size", help="", low=0, high=1e7)), []
    field.edited.connect(heard.append)
    field.rejected.connect(heard.append)
    QTest.keyClicks(field, text + "\r")
    assert heard == [outcome]


def test_a_filter_takes_the_point_that_the_window_shows_whatever_the_file_had(app, tmp_path):
    (tmp_path / "a.csv").write_text("x;y\n1,125;a\n1,2;b\n1,5;a\n2,75;b\n", encoding="utf-8")
    app.open(tmp_path / "a.csv", "x")
    click_column(app, app.show("data"), "x")
    app.click("Filter…")
    app.type(dialog(app).value, "1.375")
    assert [each.number for each in app.workspace.choices.filters] == [1.375]


def test_a_cost_of_a_thousand_is_not_taken_for_one(app):
    grid = enter_a_cost(app, "1,000")
    assert "could be 1000 or 1." in grid.problem.text()
    grid.reject()


def test_an_empty_field_steps_from_what_it_stands_for(app):
    app.open("titanic")
    app.click("More settings")
    rows = app.sidebar.settings.form.fields["minbucket"]
    QTest.keyClick(rows, Qt.Key.Key_Up)
    assert 7 < rows.value <= 10
    editor = app.show("predict").editor
    app.click("Blank age")
    QTest.keyClick(editor.fields[1].input, Qt.Key.Key_Up)
    assert editor.values[1] == 1


def test_a_penalty_steps_from_zero_to_a_size_that_matters(app):
    app.open("iris")
    app.add("logistic")
    ridge = app.sidebar.settings.form.fields["ridge"]
    QTest.keyClick(ridge, Qt.Key.Key_Up)
    assert ridge.value == 0.01


def test_a_half_typed_threshold_outlasts_the_arrival_of_another_model(app):
    app.open("titanic")
    field = app.show("threshold").bar.field
    field.selectAll()
    QTest.keyClicks(field, "0.2")
    app.workspace.changed.emit()
    QTest.keyClicks(field, "5\r")
    assert app.workspace.threshold == 0.25
