"""The views of calibration, comparison and regression."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from pytest import approx
from sklearn import metrics as sk

from engine.folds import Method, Validation
from gui import fits
from tests.gui.driver import LEFT


def column_of(table, header):
    headers, *lines = table.texts()
    return {line[0]: line[headers.index(header)] for line in lines}


def test_calibration_before_and_after(app):
    app.open("titanic")
    app.add("logistic", balance="weights")
    view = app.show("calibration")
    scored = app.workspace.predictions
    plain = column_of(view.figures, "Value")
    assert plain["Brier score"] == f"{sk.brier_score_loss(scored.truth, scored.scores[:, 1]):.4f}"
    assert plain["Log loss"] == f"{sk.log_loss(scored.truth, scored.scores):.4f}"
    app.click("Platt scaling", view)
    before, after = column_of(view.figures, "Before"), column_of(view.figures, "After")
    assert before == plain
    assert float(after["= calibration"]) < float(before["= calibration"])
    brier, calibration, refinement = map(float, list(after.values())[:3])
    assert calibration + refinement == approx(brier, abs=1.1e-4)


def test_the_table_has_every_model_and_the_baseline_and_sorts(app):
    app.open("titanic")
    tree = app.workspace.selected
    app.add("logistic", "<b>Line</b>")
    view = app.show("compare")
    expected = {
        e.name: f"{sk.roc_auc_score(r.on().truth, r.on().scores[:, 1]):.3f}" for e, r in app.workspace.runs
    }
    assert column_of(view.table, "AUC") == expected | {"Always “no”": "0.500"}
    assert column_of(view.table, "Accuracy")["Always “no”"] == f"{809 / 1309:.3f}"
    assert [key.label for key in view.roc.legend.keys] == ["Tree", "<b>Line</b>"]
    assert view.legend.legend.keys == view.roc.legend.keys
    on_screen = view.roc.box.height()
    with view.roc.frame.on_paper():
        assert view.roc.box.height() == approx(on_screen - view.roc.legend.height) != on_screen
    header = view.table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(1) + 20, 8))
    assert list(column_of(view.table, "AUC")) == ["Always “no”", "Tree", "<b>Line</b>"]
    QTest.mouseClick(view.table.viewport(), LEFT, pos=QPoint(30, view.table.rowViewportPosition(1) + 8))
    assert app.workspace.selected == tree


def test_the_selected_model_stays_chosen_when_the_view_is_reached_with_ctrl_down(app):
    app.open("kyphosis")
    view = app.show("compare")
    app.show("data")
    QTest.keyPress(app.window.windowHandle(), Qt.Key.Key_Shift, Qt.KeyboardModifier.ControlModifier)
    app.show("compare")
    QTest.keyRelease(app.window.windowHandle(), Qt.Key.Key_Shift)
    assert [line.row() for line in view.table.selectionModel().selectedRows()] == [0]


def test_with_no_model_one_click_gives_two_to_test(app):
    app.open("kyphosis")
    app.workspace.remove_model()
    view = app.show("two_models")
    app.click("Add a tree and a forest")
    assert app.host.live and (view.first.currentText(), view.second.currentText()) == (
        "Tree",
        "Random forest",
    )


def test_two_models_are_tested_three_ways(app):
    app.open("titanic")
    view = app.show("two_models")
    assert not app.host.live
    app.add("baseline")
    results = column_of(view.findings, "Result")
    assert [text.split(",")[0] for text in results.values()] == ["p < 0.0001", "p = 0.0005", "p < 0.0001"]
    assert "approximate" in view.warning
    app.add("tree", "Twin")
    app.pick(view.second, "Twin")
    assert all(text.startswith("p = 1.0000") for text in column_of(view.findings, "Result").values())


def test_the_remedies_are_compared_and_a_click_applies_one(app):
    app.open("kyphosis")
    app.add("logistic", calibrate="platt")
    view = app.show("imbalance")
    assert list(column_of(view.table, "Threshold").values()) == ["0.5", "0.21", "0.5", "0.5", "0.5", "0.5"]
    promised = column_of(view.table, "Sensitivity")
    for line, name in ((1, "Move the threshold"), (5, "SMOTE")):
        QTest.mouseClick(
            view.table.viewport(), LEFT, pos=QPoint(30, view.table.rowViewportPosition(line) + 8)
        )
        app.click("Use the chosen remedy")
        scored, positive = app.workspace.predictions, app.workspace.positive
        flagged = scored.scores[:, positive] > app.workspace.threshold
        assert f"{sk.recall_score(scored.truth == positive, flagged):.3f}" == promised[name]


def test_regression_gets_residuals_and_a_comparison(app):
    app.open("concrete")
    view = app.show("residuals")
    scored = app.workspace.predictions
    rmse = sk.root_mean_squared_error(scored.truth, scored.scores)
    assert view.values["rmse"].text() == f"{rmse:.4g}"
    assert view.values["r2"].text() == f"{sk.r2_score(scored.truth, scored.scores):.3f}"
    worst = np.abs(scored.truth - scored.scores).argmax()
    app.drag(view.fitted, (scored.truth[worst], scored.scores[worst]))
    assert worst in app.workspace.marks.row_ids
    app.click("Show the largest errors")
    assert view.drawer.table.texts()[1][0] == str(worst + 1)
    table = app.show("compare").table
    assert column_of(table, "RMSE") == {
        "Tree": f"{rmse:#.4g}",
        "Always the mean": f"{scored.truth.std():#.4g}",
    }
    app.add("baseline")
    assert "Tree is closer to the truth" in app.show("two_models").findings.texts()[1][2]


AWKWARD = {
    "two rows": "x,y\n1,a\n2,b\n",
    "constant score": "x,z,y\n" + "5,1,a\n5,2,b\n" * 6,
    "one positive, huge values": "x,y\n" + "".join(f"{k}e300,a\n" for k in range(-6, 6)) + "2.5e300,b\n",
    "tiny values, three classes": "x,y\n" + "".join(f"{k - 4}e-200,{'abbc'[k // 3]}\n" for k in range(10)),
}


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_awkward_tables_draw_or_say_what_to_do(app, tmp_path, text):
    path = tmp_path / "awkward.csv"
    path.write_text(text, encoding="utf-8")
    app.open(path, "y")
    app.add("column", column="x")
    assert app.workspace.run, app.workspace.fit.problem
    for key in (
        "threshold",
        "precision_recall",
        "prevalence",
        "classes",
        "calibration",
        "compare",
        "two_models",
    ):
        view = app.show(key)
        assert not view.background.problem
        assert (app.host.live and "nan" not in view.caption.split()) or view.missing()
        app.window.grab()


def test_with_three_classes_no_threshold_can_be_taken_as_the_remedy(app):
    app.open("iris")
    view = app.show("imbalance")
    QTest.mouseClick(view.table.viewport(), LEFT, pos=QPoint(30, view.table.rowViewportPosition(1) + 8))
    view.redraw()
    assert not view.use.isEnabled()
    assert list(column_of(view.table, "AUC"))[1] == "Costs by rarity" and "threshold" not in view.caption


def test_the_sidebar_names_every_kind_of_row_that_its_scores_come_from(app):
    app.open("iris")
    app.pick(app.sidebar.question.plan, Validation(Method.NONE).title)
    app.add("forest", trees=20)
    assert app.sidebar.models.measure.text() == "All-class AUC on training or out-of-bag rows"


def test_figures_of_earlier_settings_are_dimmed_and_cannot_be_saved(app, monkeypatch):
    app.open("iris")
    app.add("baseline")
    app.workspace.select(0)
    released, run_model = threading.Event(), fits.run_model
    monkeypatch.setattr(fits, "run_model", lambda *given: released.wait(60) and run_model(*given))
    app.workspace.set_params("A stump", depth=1)
    try:
        for key in ("compare", "two_models", "predict"):
            app.workspace.show_view(key)
            app.wait_until(lambda: app.host.live and app.host.view.caption)
            assert app.host.view.outdated
        assert not app.host.view.scores.isEnabled()
    finally:
        released.set()
    app.settle()
    assert app.host.view.scores.isEnabled() and not app.show("compare").outdated


def test_shuffling_finds_the_predictor_of_a_class_too_rare_ever_to_be_predicted(app, tmp_path):
    rows = (f"{n % 7},{n % 2 + n % 3 / 9},{'yes' if n % 10 == 1 else 'no'}\n" for n in range(400))
    (tmp_path / "rare.csv").write_text("noise,risk,y\n" + "".join(rows), encoding="utf-8")
    app.open(tmp_path / "rare.csv")
    app.add("bayes")
    view = app.show("importance")
    assert view.caption.startswith("Shuffling “risk” hurts most: the Brier score")
