"""Pick the split, Follow a case and Rules."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from engine.folds import Method, Validation
from engine.models.manual import OPTIMISTIC


def readings(meter):
    return [(each.label, each.figure) for each in meter.readings]


def test_a_dragged_cut_lowers_the_impurity_and_is_then_held_against_carts(app):
    app.open("iris")
    view = app.show("pick_split")
    app.drag(view.plots.spread, (6.5, 5), (5.45, 5))
    assert readings(view.sides) == [
        ("Sepal.Length < 5.45", "52 rows, 87% setosa"),
        ("Sepal.Length ≥ 5.45", "98 rows, 50% virginica"),
    ]
    assert [figure for _, figure in readings(view.impurity)] == ["0.667", "0.439", "?"]
    assert "improvement of 34.16" in view.caption and "Petal" not in view.caption
    app.click("Show CART’s choice")
    assert readings(view.impurity)[2] == ("After CART’s: Petal.Length < 2.45", "0.333")
    assert "you have 68%" in view.caption
    QTest.keyClick(view.plots.gain, Qt.Key.Key_Right)
    assert view.caption.startswith("The split Sepal.Length < 5.55")


def test_held_out_rows_are_hidden_while_splits_are_picked(app):
    app.open("iris")
    app.workspace.change("Test", validation=Validation(Method.HOLDOUT))
    view = app.show("pick_split")
    for step in ("Show CART’s choice", "Go to CART’s split", "Keep this split"):
        app.click(step)
    assert view.canvas.chart.tree.size.tolist() == app.workspace.run.model.tree.size.tolist() == [105, 35, 70]
    assert sum(int(figure.split()[0]) for _, figure in readings(view.sides)) == 70


def test_kept_splits_grow_a_model_that_says_it_is_optimistic(app):
    app.open("iris")
    view = app.show("pick_split")
    for _ in range(2):
        for step in ("Show CART’s choice", "Go to CART’s split", "Keep this split"):
            app.click(step)
    workspace = app.workspace
    tree = workspace.run.model.tree
    assert [entry.name for entry in workspace.models] == ["Tree", "Tree by hand"]
    assert tree.size[tree.is_leaf].tolist() == [50, 54, 46]
    assert view.warning == OPTIMISTIC and OPTIMISTIC in workspace.run.notes

    QTest.mouseClick(view.canvas, Qt.MouseButton.LeftButton, pos=view.canvas.pixel(2))
    app.settle()
    app.click("Remove this node’s split")
    assert workspace.run.model.tree.leaf_count == 2
    workspace.history.undo()
    app.settle()
    assert view.canvas.chart.tree.leaf_count == 3


def test_a_variable_that_does_not_vary_offers_no_split(app):
    app.open("titanic")
    view = app.show("pick_split")
    app.click("Keep this split")
    assert view.caption.startswith("sex does not vary") and not view.keep.isEnabled()


def test_blanking_a_value_sends_the_case_by_the_surrogate(app):
    app.open("kyphosis")
    view = app.show("follow_case")
    assert view.caption.startswith(
        "Row 1 ends in node 3 (ringed), which predicts present. In truth, Kyphosis = absent"
    )
    app.click("Blank Start")
    assert "Number is 3, under 6.5: go left." in view.steps.toPlainText()
    assert view.canvas.emphasis.notes[1] == "by Number"
    number = view.editor.fields[1].input
    app.type(number, "9")
    assert view.caption.startswith("Row 1, as you changed it, ends in node 3")
    app.type(number, "nine")
    assert "Number must be a number" in view.editor.problem.text() and view.editor.values[1] == 9

    app.type(view.editor.picker.number, "2")
    assert view.editor.values.tolist() == [158, 3, 14] and "Row 2 ends in node 22" in view.caption


def test_a_wide_tables_variables_are_found_by_name(app):
    app.open("spam")
    view = app.show("follow_case")
    QTest.keyClicks(view.editor.search, "receiv")
    assert [field.name.text() for field in view.editor.fields.values() if field.isVisible()] == ["receive"]
    app.click("Only the path")
    layout = view.canvas.camera.layout
    assert len(layout.ends) == layout.height + 1 == 5


def test_rules_and_rparts_text_are_copied(app):
    app.open("iris")
    app.show("rules")
    app.click("Copy rules")
    assert QGuiApplication.clipboard().text().split("\n\n")[1] == (
        "If Petal.Length ≥ 2.45\nand Petal.Width < 1.75\nthen Species = versicolor  (node 6: 54 rows, 91%)"
    )
    app.click("Copy text")
    assert "2) Petal.Length < 2.45 50 0 setosa" in QGuiApplication.clipboard().text()


def test_labels_can_be_grouped_in_ways_that_cart_never_tries(app):
    app.open("titanic")
    view = app.show("pick_split")
    assert not view.mover.isVisible()  # two labels have one grouping
    app.pick(view.variable, "passengerClass")
    app.drag(view.plots.spread, (0.5, 5))
    app.pick(view.mover, "3rd")
    assert "alone on its side" in view.warning
    app.pick(view.mover, "1st")
    assert readings(view.sides) == [
        ("passengerClass = 1st, 3rd", "1,032 rows, 63% no"),
        ("passengerClass = 2nd", "277 rows, 57% no"),
    ]
    gini = [2 * yes * (rows - yes) / rows for yes, rows in ((500, 1309), (381, 1032), (119, 277))]
    assert f"improvement of {gini[0] - gini[1] - gini[2]:.4g} " in view.caption
    app.click("Keep this split")
    tree = app.workspace.run.model.tree
    assert sorted(tree.size[tree.is_leaf]) == [277, 1032]
