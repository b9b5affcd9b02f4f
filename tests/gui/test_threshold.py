import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from pytest import approx
from sklearn.metrics import confusion_matrix, f1_score

from engine.run import Partition
from gui.judging.matrix import CELLS
from tests.gui.driver import LEFT
from tests.support import data_path


def cells(view):
    return [line[1:3] for line in view.matrix.texts()[1:3]]


def metric(view, title):
    return next(line[2:] for line in view.metrics.texts() if line[0].startswith(title))


def click_cell(app, matrix, place):
    QTest.mouseClick(matrix, LEFT, pos=matrix.cell_rect(place).center().toPoint())
    app.settle()


@pytest.fixture
def lecture(app):
    app.open("threshold_example")
    app.add("column", column="score", points_to="yes")
    return app.show("threshold")


@pytest.fixture
def lab(app, tmp_path):
    """A score that is no probability, and classes that look like markup."""
    path = tmp_path / "lab.csv"
    pd.DataFrame(
        {"lab": np.arange(100, 140), "y": ["<=50K"] * 22 + ["<b>", "<=50K"] * 3 + ["<b>"] * 12}
    ).to_csv(path, index=False)
    app.open(path, "y")
    app.add("column", column="lab", points_to="<b>")
    return app.show("threshold")


def test_open_a_csv_fit_both_models_and_drag_the_handle(app):
    app.open(data_path("titanic"), "survived")
    tree, forest = app.workspace.selected, app.add("forest", trees=30)
    view = app.show("threshold")
    for model in (tree, forest):
        app.workspace.select(model)
        app.workspace.set_threshold(None)
        app.settle()
        before, knob = cells(view), view.roc.knob.pos()
        app.drag(view.roc, (knob.x(), knob.y()), (0.3, 0.75), (0.45, 0.9), release=False)
        scored, threshold = app.workspace.predictions, app.workspace.threshold
        counts = confusion_matrix(scored.truth, scored.scores[:, 1] > threshold)
        assert (scored.partition, counts.sum()) == (Partition.OUT_OF_FOLD, 1309)
        assert before != cells(view) == counts.astype(str).tolist()
        assert view.roc.knob.pos().toTuple() == approx(counts[:, 1] / counts.sum(axis=1))
        assert threshold < 0.5 and view.scores.knob.x() == threshold
        QTest.mouseRelease(view.roc.viewport(), LEFT)


def test_the_lectures_figures_and_formulas(lecture):
    assert lecture.matrix.texts() == [
        ["Truth \\ Predicted", "no", "yes", "Total"],
        ["no", "134", "19", "153"],
        ["yes", "40", "75", "115"],
        ["Total", "174", "94", "268"],
    ]
    assert metric(lecture, "Sensitivity") == ["75 / (75 + 40)", "0.652"]
    assert metric(lecture, "NPV") == ["134 / (134 + 40)", "0.770"]
    # binom.test(75, 115, conf.level = sqrt(0.95)), and 19 of 153
    assert lecture.roc.rectangle.rect().getCoords() == approx((0.071, 0.545, 0.196, 0.749), abs=1e-3)
    assert "all 268 rows" in lecture.caption and not lecture.warning


def test_every_control_moves_the_one_threshold(app, lecture):
    workspace, bar = app.workspace, lecture.bar
    app.type(bar.field, "0,6")
    assert (metric(lecture, "Sensitivity")[1], metric(lecture, "Specificity")[1]) == ("0.478", "0.961")
    assert bar.slider.value() == 600
    for widget in (lecture.scores, bar.slider, bar.field, lecture):
        QTest.keyClick(widget, Qt.Key.Key_Up)
    assert workspace.threshold == 0.64
    app.drag(lecture.scores, (0.6, 0), (0.4, 0))
    assert workspace.threshold == approx(0.4, abs=0.01) and cells(lecture) == [["134", "19"], ["40", "75"]]
    QTest.keyClick(lecture.roc, Qt.Key.Key_Left)
    assert metric(lecture, "Sensitivity")[1] == "0.478"

    middle = bar.slider.height() // 2
    QTest.mousePress(bar.slider, LEFT, pos=QPoint(round(bar.slider.width() * workspace.threshold), middle))
    QTest.mouseMove(bar.slider, QPoint(bar.slider.width(), middle))
    assert (bar.field.text(), cells(lecture)) == ("1", [["153", "0"], ["115", "0"]])
    QTest.mouseRelease(bar.slider, LEFT)
    ppv, accuracy = lecture.metrics.metrics[2:5:2]
    assert metric(lecture, "PPV")[1] == "undefined"
    assert lecture.metrics.remark(ppv) == "No row is predicted positive"
    assert lecture.metrics.remark(accuracy) == "No better than always guessing “no”"


def test_the_matrix_turns_round_and_shows_shares(app, lecture):
    app.pick(lecture.matrix_card.shown_as, "Row %")
    assert cells(lecture) == [["87.6%", "12.4%"], ["34.8%", "65.2%"]]
    app.pick(lecture.matrix_card.shown_as, "Column %")
    assert cells(lecture) == [["77.0%", "20.2%"], ["23.0%", "79.8%"]]
    app.pick(lecture.matrix_card.shown_as, "Counts")
    top_right = lecture.matrix.cell_rect(CELLS["fp"])
    app.click("Swap rows and columns")
    assert cells(lecture) == [["134", "40"], ["19", "75"]]
    assert lecture.matrix.cell_rect(CELLS["fn"]) == top_right
    assert app.show("classes").matrix.texts()[0][0] == "Predicted \\ Truth"


def test_pointing_at_a_metric_lights_its_cells(lecture):
    QTest.mouseMove(lecture.metrics, lecture.metrics.row_rect(2).center().toPoint())
    assert lecture.matrix.lit == {CELLS["tp"], CELLS["fp"]}
    QTest.keyClick(lecture.metrics, Qt.Key.Key_Down)
    assert lecture.matrix.lit == {CELLS["tn"], CELLS["fn"]}


def test_a_cell_shows_its_rows_which_refresh_on_release(app, lecture):
    click_cell(app, lecture.matrix, CELLS["fp"])
    frame = pd.read_csv(data_path("threshold_example"))
    expected = frame.index[(frame.survived == "no") & (frame.score > 0.5)]
    assert [int(line[0]) - 1 for line in lecture.drawer.table.texts()[1:]] == list(expected)
    assert list(app.workspace.marks.row_ids) == list(expected)
    assert lecture.height() == lecture.height_in_sight and lecture.scores.box.height() > 80
    app.drag(lecture.scores, (0.5, 0), (0.62, 0), release=False)
    assert lecture.drawer.title.startswith("False positives: 19 rows")
    QTest.mouseRelease(lecture.scores.viewport(), LEFT)
    assert lecture.drawer.title == "False positives: 6 rows (truly no, predicted yes)"
    app.click("Close the rows")
    assert not lecture.drawer.isVisible() and not len(app.workspace.marks.row_ids)
    assert lecture.roc.isVisible()


def test_jumps(app, lab):
    assert app.workspace.threshold == 119.5
    assert [key.label for key in lab.scores.legend.keys] == ["Truly <=50K", "Truly <b>"]
    truth = app.workspace.predictions.truth == app.workspace.positive
    app.pick(lab.bar.goal, "Best F1")
    assert metric(lab, "F1")[1] == f"{max(f1_score(truth, np.arange(40) > cut) for cut in range(39)):.3f}"
    assert "optimistic" in lab.warning
    app.pick(lab.bar.goal, "Lowest cost")
    assert app.workspace.threshold == 121.5
    app.type(lab.bar.fields["FP"], "20")
    assert app.workspace.threshold == 127.5
    app.pick(lab.bar.goal, "Wanted specificity")
    assert metric(lab, "Specificity")[1] == "0.920"
    app.pick(lab.bar.goal, "The default")
    assert (app.workspace.threshold, lab.warning) == (119.5, "")


def test_a_lab_threshold_does_not_carry_over_to_probabilities(app, lab):
    app.type(lab.bar.field, "125")
    table = app.show("compare").table.texts()
    sensitivity = table[0].index("Sensitivity")
    assert table[2][sensitivity] == f"{13 / 15:.3f}" and float(table[1][sensitivity]) > 0.5


def test_training_rows_are_called_optimistic(app):
    app.open("iris")
    app.workspace.set_partition(Partition.TRAINING)
    view = app.show("threshold")
    assert "optimistic" in view.warning
    assert view.matrix.texts()[0][1].startswith("not ")


def test_precision_and_recall_are_draggable(app, lecture):
    view = app.show("precision_recall")
    app.drag(view.curve, (0.65, 0.8), (0.48, 0.9))
    assert metric(view, "PPV") == ["55 / (55 + 6)", "0.902"]
    app.drag(view.lines, (0.6, 0.5), (0.4, 0.5))
    assert view.curve.knob.pos().toTuple() == approx((75 / 115, 75 / 94))


def test_prevalence_moves_ppv_and_leaves_the_roc_handle(app, lecture):
    view = app.show("prevalence")
    knob = view.roc.knob.pos()
    assert metric(view, "PPV")[1] == "0.798"
    app.type(view.field, "1")
    assert metric(view, "PPV")[1] == f"{0.01 * 75 / 115 / (0.01 * 75 / 115 + 0.99 * 19 / 153):.3f}"
    assert "always guessing “no”" in view.metrics.remark(view.metrics.metrics[2])
    app.drag(view.plot, (0.1, 0.5), (0.5, 0.5))
    assert float(metric(view, "Accuracy")[1]) == approx(0.764, abs=0.002)
    assert (metric(view, "Sensitivity")[1], view.roc.knob.pos()) == ("0.652", knob)
    app.click("As in the data")
    assert metric(view, "PPV")[1] == "0.798"


def test_all_classes(app):
    app.open("iris")
    app.workspace.set_partition(Partition.TRAINING)
    view = app.show("classes")
    assert [line[1:4] for line in view.matrix.texts()[1:4]] == [
        ["50", "0", "0"],
        ["0", "49", "1"],
        ["0", "5", "45"],
    ]
    assert view.table.texts()[-1][:4] == ["virginica", "0.900", "0.990", "0.978"]
    assert "Hand-Till" in view.caption
    click_cell(app, view.matrix, (2, 1))
    assert [line[0] for line in view.drawer.table.texts()[1:]] == ["107", "120", "130", "134", "135"]


def test_calibration_offers_to_turn_a_lab_value_into_a_probability(app, lab):
    view = app.show("calibration")
    app.click("Calibrate by Platt scaling")
    assert view.figures.texts()[0] == ["Measure", "After"]
    assert sum(int(line[3]) for line in view.bins.texts()[1:]) == 40


@pytest.mark.parametrize("key", ["threshold", "classes"])
def test_a_cells_rows_do_not_outlast_a_threshold_moved_in_another_view(app, lecture, key):
    view = app.show(key)
    click_cell(app, view.matrix, CELLS["fp"])
    assert ": 19 rows" in view.drawer.title
    app.type(app.show("precision_recall").bar.field, "0.62")
    assert cells(app.show(key))[0][1] == "6" and not view.drawer.isVisible()


def test_with_many_classes_the_tab_opens_on_all_of_them(app):
    tabs = app.window.workbench.views.tabs
    for name, page in (("titanic", "threshold"), ("iris", "classes")):
        app.open(name)
        index = next(k for k in range(tabs.count()) if tabs.tabText(k) == "Threshold")
        QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(index).center())
        assert app.workspace.view == page


def test_judge_on_is_offered_only_with_a_model(app):
    app.open("titanic")
    app.show("threshold")
    picker = app.window.workbench.views.partition
    assert picker.isVisible()
    app.workspace.remove_model()
    assert not picker.isVisible()


def test_no_part_is_named_on_the_wrong_side_of_the_threshold(app):
    app.open("titanic")
    view = app.show("threshold")
    for threshold, named in ((0.01, {"FP", "TP"}), (0.5, {"TN", "FN", "FP", "TP"}), (0.99, {"TN", "FN"})):
        app.drag(view.scores, (threshold, 0))
        assert {name for name, text in view.scores.parts.items() if text.isVisible()} == named
