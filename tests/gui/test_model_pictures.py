"""Each classifier's own view."""

import numpy as np
import pandas as pd
import pyqtgraph as pg
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.folds import Method, Validation
from engine.pictures.wiring import wiring
from gui.views.coefficients import _ratio
from tests.learning import R
from tests.support import data_path

VIEWS = {
    "logistic": "coefficients",
    "lda": "densities",
    "qda": "densities",
    "bayes": "densities",
    "knn": "neighbours",
    "svm": "support_vectors",
    "neural": "loss_curve",
    "baseline": "baseline",
}


def picture(app, source, key, target=None, **params):
    app.open(source, target)
    app.workspace.change("No test", validation=Validation(Method.NONE))
    app.add(key, **params)
    return app.show(VIEWS[key])


def drawn(plot, kind):
    return [item for item in plot.drawn if isinstance(item, kind)]


def curves(plot):
    return [item.getData() for item in drawn(plot, pg.PlotCurveItem)]


def saved(tmp_path, frame):
    frame.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


def test_the_table_is_rs_and_a_click_draws_that_term(app):
    view = picture(app, "titanic", "logistic")
    rows = view.table.texts()[1:]
    assert [row[0].replace(" = ", "") for row in rows] == R["glm"]["titanic"]["terms"]
    assert rows[1][0] == "sex = male"
    assert rows[2] == ["age", "-0.03244", "0.006089", "-5.327", "9.97e-08", "0.9681", "0.9566 to 0.9797"]
    assert "AIC 1,237.46" in view.footnote.text()

    cell = view.table.visualRect(view.table.model().index(2, 0)).center()
    QTest.mouseClick(view.table.viewport(), Qt.MouseButton.LeftButton, pos=cell)
    app.settle()
    intercept, male, age, _, third = (row[0] for row in R["glm"]["titanic"]["table"])
    ages, log_odds = curves(view.logit)[0]
    assert_allclose(log_odds, intercept + male + third + age * ages)
    assert_allclose(curves(view.probability)[0][1], 1 / (1 + np.exp(-log_odds)))

    app.workspace.set_threshold(0.8)
    assert drawn(view.logit, pg.InfiniteLine)[0].value() == pytest.approx(np.log(4))


def test_a_category_shows_the_observed_share_at_each_level(app):
    view = picture(app, "titanic", "logistic")
    app.pick(view.along, "sex")
    assert_allclose(drawn(view.probability, pg.ScatterPlotItem)[1].getData()[1], [339 / 466, 161 / 843])


def test_separation_is_named_and_its_p_values_withheld(app):
    view = picture(app, "iris", "logistic")
    assert "Petal.Length" in view.warning and "setosa" in view.warning
    assert {row[5] for row in view.table.texts()[1:]} == {"–"}


def test_densities_peak_at_the_class_means_and_ellipses_surround_them(app):
    view = picture(app, "iris", "lda")
    app.pick(view.predictor, "Sepal.Length")
    assert_allclose([x[y.argmax()] for x, y in curves(view.single)], [5.006, 5.936, 6.588])
    app.pick(view.pair.pickers[0], "Sepal.Width")
    assert_allclose([(x.min() + x.max()) / 2 for x, _ in curves(view.pair)], [3.428, 2.77, 2.974])

    app.click("LDA’s axes")
    assert view.pair.scatter.plane.x.column.name == "LD1 (99.1% of the separation)"
    assert_allclose([np.ptp(x) / 2 for x, _ in curves(view.pair)], 2.4477, rtol=1e-4)


def test_picking_the_other_axis_swaps_the_two(app):
    view = picture(app, "iris", "qda")
    across, up = view.pair.scatter.plane.predictors
    app.pick(view.pair.pickers[0], up)
    assert view.pair.scatter.plane.predictors == (up, across)


def test_bayes_shows_a_categorys_shares(app):
    view = picture(app, "titanic", "bayes")
    app.pick(view.predictor, "sex")
    widths = [bars.opts["width"] for bars in drawn(view.single, pg.BarGraphItem)]
    assert_allclose(widths, [[127 / 809, 682 / 809], [339 / 500, 161 / 500]])


def test_a_click_shows_that_rows_neighbours_but_not_itself(app, tmp_path):
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5, 4.7, 9.5, 9.9], "y": list("aabbbb")})
    view = picture(app, saved(tmp_path, frame), "knn", "y", k=3)
    app.drag(view.plot, (view.plot.scatter.x[2], view.plot.scatter.y[2]))
    lines = [(row[0], row[2]) for row in view.table.texts()[1:]]
    assert [number for number, _ in lines] == ["3", "2", "1", "4"] and lines[0][1] == "the case"
    assert view.votes.texts()[1:] == [["a", "2", "67%"], ["b", "1", "33%"]]
    QTest.keyClick(view.plot, Qt.Key.Key_Right)
    app.settle()
    assert view.table.texts()[1][0] == "4"


def test_support_vectors_are_ringed_and_can_be_marked(app):
    view = picture(app, "iris", "svm")
    expected = sorted(R["svm"]["radial"]["support"])
    assert len(view.rows.rings.data) == len(expected) and view.caption.startswith("51 of the 150")
    app.click("Mark support vectors")
    assert app.workspace.marks.row_ids.tolist() == expected


def test_the_loss_falls_below_the_baselines(app):
    view = picture(app, "iris", "neural")
    assert drawn(view.curve, pg.InfiniteLine)[0].value() == pytest.approx(np.log(3))
    assert curves(view.curve)[0][1][-1] < 0.2


def test_the_baseline_states_the_score_to_beat(app):
    assert "“no” is right for 61.8%" in picture(app, "titanic", "baseline").caption
    assert "always answers 35.82" in picture(app, "concrete", "baseline").caption


def awkward_tables():
    iris = pd.read_csv(data_path("iris"))[45:105]
    label = np.where(iris.Species == "versicolor", "<=50K", "<b>x</b>")
    return {
        "two numbers": pd.DataFrame({"a&b": iris["Sepal.Length"], "=1+1": iris["Sepal.Width"], "y": label}),
        "one category": pd.DataFrame(
            {"size": np.where(iris["Sepal.Length"] > 6, "big", "small"), "y": label}
        ),
        "gaps and extremes": pd.DataFrame(
            {
                "huge": iris["Sepal.Length"] * 1e90,
                "half": iris["Petal.Width"].where(label == "<=50K"),
                "y": iris.Species,
            }
        ),
    }


@pytest.mark.parametrize("name", awkward_tables())
def test_every_picture_draws_an_awkward_table(app, tmp_path, name):
    picture(app, saved(tmp_path, awkward_tables()[name]), "baseline", "y")
    for key, page in VIEWS.items():
        app.add(key, balance="smote")
        view = app.show(page)
        assert app.host.live and not view.background.problem and "training row" in view.caption, key


def test_a_networks_one_output_is_the_positive_class(app):
    picture(app, "kyphosis", "neural")
    model, rows = app.workspace.run.model, app.workspace.run.training
    absent, present = (wiring(model, rows, positive) for positive in (0, 1))
    assert (absent.outputs.tolist(), present.outputs.tolist()) == ([0], [1])
    assert_allclose(np.sign(present.strengths[-1]), np.sign(model.layers[-1]))
    assert_allclose(absent.strengths[-1], -present.strengths[-1])


def test_the_coefficients_follow_the_positive_class(app):
    view = picture(app, "penguins", "logistic")
    classes = app.workspace.run.data.schema.classes
    app.pick(app.sidebar.question.positive, classes[2])
    assert view.table.texts()[1 + view.table.rowAt(2)][:2] == [classes[2], "(Intercept)"]
    view = picture(app, "titanic", "logistic")
    assert "reverse" not in view.caption
    app.pick(app.sidebar.question.positive, "no")
    assert view.caption.endswith("for “no”, reverse each sign.")


def test_a_huge_odds_ratio_has_an_exponent():
    assert [_ratio(each) for each in (97_627_732_770, np.inf, 8119)] == ["9.763e+10", "∞", "8119"]
