"""The Data view and the import panel."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel

from gui.import_panel import ImportPanel
from tests.gui.driver import LEFT
from tests.tables import xlsx


@pytest.fixture
def view(app):
    app.open("titanic")
    return app.show("data")


def click_column(app, view, name, x=90):
    table = view.columns.table
    row = [line[0] for line in table.texts()[1:]].index(name)
    table.scrollTo(table.model().index(row, 0))
    QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(x, table.rowViewportPosition(row) + 10))
    app.settle()


def dialog(app):
    app.settle()
    return next(each for each in app.window.findChildren(QDialog) if each.isVisible())


def notes(view):
    return " ".join(label.text() for label in view.notes.findChildren(QLabel) if label.isVisible())


def schema(app):
    return app.workspace.run.data.schema


def test_columns_and_rows_are_shown(app, view):
    assert view.columns.table.texts()[1:] == [
        ["survived", "Category", "Target", "0"],
        ["sex", "Category", "Predictor", "0"],
        ["age", "Number", "Predictor", "263"],
        ["passengerClass", "Category", "Predictor", "0"],
    ]
    assert view.rows.table.texts([0, 15])[1:] == [
        ["1", "yes", "female", "29", "1st"],
        ["16", "no", "male", "missing", "1st"],
    ]
    assert view.detail.plot.spread.counts.tolist() == [[127, 682], [339, 161]]
    assert "1,309 rows read, 0 left out, 1,309 used." in notes(view)


def test_predictors_are_ticked_by_mouse_and_keys(app, view):
    click_column(app, view, "age", x=12)
    assert schema(app).names == ("sex", "passengerClass")
    click_column(app, view, "age")
    QTest.keyClick(view.columns.table, Qt.Key.Key_Space)
    app.settle()
    assert schema(app).names == ("sex", "age", "passengerClass")
    view.columns.menu.actions()[2].trigger()
    app.settle()
    assert schema(app).names == ("age",)
    click_column(app, view, "age", x=12)
    assert schema(app).names == ("age",) and view.columns.table.ticked(2)


def test_finding_a_column(app, view):
    app.type(view.columns.search, "CLASS")
    click_column(app, view, "passengerClass", x=12)
    assert len(view.columns.table.texts()) == 2
    assert schema(app).names == ("sex", "age")


def test_a_bar_marks_its_rows(app, view):
    app.drag(view.detail.plot, (200, 0))
    assert view.rows.title == "466 rows: sex is female"
    assert {line[2] for line in view.rows.table.texts()[1:]} == {"female"}
    app.click("All", view.rows)
    assert [line[0] for line in view.rows.table.texts([0, 1])[1:]] == ["● 1", "2"]


def test_a_header_sorts_the_rows(app, view):
    header = view.rows.table.horizontalHeader()
    for first in ("0.166700006", "80"):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(3) + 20, 10))
        app.settle()
        assert view.rows.table.texts([0])[1][3] == first
    assert view.detail.title == "age, by survived"


def test_kind_and_role(app, view):
    app.pick(view.detail.kind, "Number")
    assert view.detail.kind.currentText() == "Category"  # refused, as no label is a number
    click_column(app, view, "age")
    app.pick(view.detail.kind, "Category")
    assert schema(app).predictors[1].is_category
    click_column(app, view, "passengerClass")
    app.pick(view.detail.use, "Fold numbers")
    assert app.workspace.run.data.folds.max() == 2


def test_ordering_labels(app, view):
    click_column(app, view, "passengerClass")
    app.click("Order…")
    app.click("Move down", dialog(app))
    app.click("Use this order", dialog(app))
    assert (schema(app).predictors[2].levels, schema(app).predictors[2].ordered) == (
        ("2nd", "1st", "3rd"),
        True,
    )
    assert view.detail.plot.spread.bars == ("2nd", "1st", "3rd")


def test_two_classes_from_a_number(app):
    app.open("concrete")
    view = app.show("data")
    click_column(app, view, "compressive_strength")
    app.click("Two classes…")
    asked = dialog(app)
    app.type(asked.cut, "much")
    assert "Type a number" in asked.problem.text()
    app.type(asked.cut, "40,5")
    assert schema(app).classes == ("≤ 40.5", "> 40.5") and app.workspace.positive == 1
    app.pick(view.detail.task, "A number")
    assert schema(app).classes == ()


def test_one_class_against_the_rest(app):
    app.open("iris")
    view = app.show("data")
    click_column(app, view, "Species")
    app.click("Two classes…")
    app.pick(dialog(app).label, "versicolor")
    app.click("Make two classes", dialog(app))
    assert schema(app).classes == ("not versicolor", "versicolor")


def test_filtering_rows(app, view):
    app.click("Filter…")
    asked = dialog(app)
    app.pick(asked.column, "age")
    app.type(asked.value, "18")
    assert "1,155 left out, 154 used" in notes(view)
    app.click("Left out", view.rows)
    assert view.rows.title == "1,155 rows"
    app.click("Remove the filter age < 18")
    assert len(app.workspace.run.data) == 1309


def test_reading_again_keeps_the_work_and_can_be_undone(app, tmp_path):
    path = tmp_path / "regions.csv"
    path.write_text("region,x,k\nNA,4,a\nEU,2,b\nEU,9,a\n", encoding="utf-8")
    app.open(path)
    view = app.show("data")
    click_column(app, view, "x", x=12)
    app.click("Import…")
    panel = dialog(app)
    assert panel.table.texts()[2] == ["missing", "4", "a"]
    app.click(panel.switches["na_is_missing"])
    assert panel.table.texts()[2] == ["NA", "4", "a"]
    app.click("Read again", panel)
    assert [(column.name, column.levels) for column in schema(app).predictors] == [("region", ("EU", "NA"))]
    app.workspace.history.undo()
    app.settle()
    assert schema(app).predictors[0].levels == ("EU",)


def test_the_panel_rescues_a_file_that_failed_to_read(app, view, tmp_path):
    path = tmp_path / "short.csv"
    path.write_text("k,x,y\na,1,2\nb,3\na,5,6\n", encoding="utf-8")
    app.open(path)
    assert app.workspace.analysis.table.name == "titanic.csv"
    app.click("Import settings…")
    panel = dialog(app)
    assert "Line 3" in panel.problem.text() and not panel.ok.isEnabled()
    assert "b,3" in panel.lines.toPlainText()
    app.click(panel.switches["fill_short_rows"])
    app.click("Open", panel)
    assert (app.workspace.analysis.table.name, len(app.workspace.analysis.table)) == ("short.csv", 3)


def test_choosing_a_sheet(app, tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(xlsx({"One": [["a", "b"], [1, "x"], [2, "y"]], "<Two>": [["c", "d"], [3, "z"]]}))
    panel = ImportPanel(app.workspace, app.window, path)
    panel.open()
    app.settle()
    assert panel.pickers["sheet"].currentText() == "Automatic: One"
    app.pick(panel.pickers["sheet"], "<Two>")
    assert panel.table.texts() == [["c", "d"], ["number", "category"], ["3", "z"]]
    panel.reject()


def test_costs_and_priors_stay_with_their_classes_or_go_with_a_word(app, view):
    workspace = app.workspace
    workspace.set_params("Costs", loss=((0, 1), (4, 0)), priors=(0.75, 0.25))
    click_column(app, view, "survived")
    app.click("Order…")
    app.click("Move down", dialog(app))
    app.click("Use this order", dialog(app))
    assert schema(app).classes == ("yes", "no") and workspace.threshold == pytest.approx(0.2)
    assert workspace.run.spec.params == {"loss": ((0, 4), (1, 0)), "priors": (0.25, 0.75)}
    app.pick(app.sidebar.question.target, "sex")
    assert (workspace.run.spec.params, workspace.threshold) == ({}, 0.5)
    assert app.window.banner.isVisible() and "priors of Tree are back" in app.window.banner.message.text()
    workspace.history.undo()
    app.settle()
    assert workspace.threshold == pytest.approx(0.2)
