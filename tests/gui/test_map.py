import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from engine.folds import Method, Validation
from engine.maps.generated import GeneratedTable
from engine.models.registry import learners
from engine.run import Spec
from gui.marks import Marks
from gui.widgets.generator_bar import start_generated

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def moons(app):
    start_generated(app.window.documents)
    app.settle()
    return app.host.view


def rows(app):
    return np.transpose(app.workspace.analysis.table.values)


def test_rectangles_nodes_and_marked_rows_are_linked(app):
    app.open("iris")
    view = app.show("map")
    panel = view.panels[0]
    assert len(panel.plot.shading.rectangles) == 3 and len(panel.plot.rings.data) == 6
    app.drag(panel.plot, (6, 0.5))
    assert "Node 6 (Petal.Length ≥ 2.45; Petal.Width < 1.75) holds 54 training rows" in view.caption
    x = view.data.x
    assert (
        app.workspace.marks.row_ids.tolist() == np.flatnonzero((x[:, 2] > 2.45) & (x[:, 3] < 1.75)).tolist()
    )
    assert view.tree.chart.tree.numbers[view.tree.emphasis.selected] == 6

    QTest.mouseClick(view.tree, LEFT, pos=view.tree.pixel(1))
    assert app.workspace.marks.row_ids.tolist() == list(range(50))
    assert panel.plot.chosen.segments[..., 0].max() == 2.45

    app.workspace.mark(Marks(np.array([3, 77]), "two rows"))
    assert view.tree.emphasis.selected is None and "2 rows marked: two rows" in view.caption
    app.drag(panel.plot, (0.9, 0.05), (2, 0.4), (2.2, 0.8))
    assert len(app.workspace.marks.row_ids) == 50


def test_the_boundary_follows_the_threshold(app, moons):
    app.add("logistic")
    panel, run = moons.panels[0], app.workspace.run
    for _ in range(3):
        QTest.keyClick(moons.threshold.slider, Qt.Key.Key_PageUp)
    assert app.workspace.threshold == 0.8 and "“B” passes 0.8" in moons.caption
    assert run.predict(panel.plot.boundary.segments[:, 0])[:, 1] == pytest.approx(0.8, abs=0.001)
    wrong = np.sum((run.predict(run.data.x)[:, 1] > 0.8) != run.data.y)
    assert len(panel.plot.rings.data) == wrong and panel.note.text().startswith(f"Wrong on {wrong} of 200")


def test_it_says_whether_it_shows_a_slice_or_a_refit(app):
    app.open("titanic")
    view = app.show("map")
    app.pick(view.bar.across, "age")
    app.pick(view.bar.up, "passengerClass")
    panel = view.panels[0]
    assert (
        view.caption.startswith("A slice of the real model at sex = male") and panel.title == "Tree (a slice)"
    )
    assert (
        len(panel.plot.dots.data) == 1309
        and np.sum(panel.plot.dots.data[:, 0] < panel.plot.scatter.plane.x.low) == 263
    )
    assert panel.describe(75, 0.48).endswith("no 83.0%, yes 17.0%")
    app.pick(view.bar.others, "Slice through a row")
    assert "sex = female (as in row 1)" in view.caption and panel.describe(75, 0.48).endswith(
        "yes 72.7%, no 27.3%"
    )
    app.pick(view.bar.others, "Refit on the axes alone")
    assert "not the real model" in view.caption and panel.picture.run.data.schema.names == (
        "age",
        "passengerClass",
    )
    app.pick(view.bar.up, "age")
    assert (view.bar.across.value, view.bar.up.value) == ("passengerClass", "age")


def test_every_model_can_be_shown_side_by_side_on_the_same_axes(app, moons):
    specs = [Spec(m.key, {"column": "x1"} if m.key == "column" else {}) for m in learners()]
    few = [
        Spec(s.learner, {"trees": 5}) if s.learner in ("forest", "bagging", "adaboost", "boosting") else s
        for s in specs
    ]
    app.workspace.change("Untested", validation=Validation(Method.NONE))
    app.workspace.add_models("Add", [("", spec) for spec in reversed(few)], reuse=True)
    app.click("Side by side")
    assert len(moons.panels) == 12 and f"Not shown: {len(few) - 12} models" in moons.caption
    assert len({panel.picture.surface.plane for panel in moons.panels}) == 1


def test_a_stroke_refits_as_it_goes_and_is_one_undo_step(app, moons):
    app.add("knn", k=1)
    models, before, panel = app.workspace.models, rows(app), moons.panels[0]
    assert panel.describe(-2.5, 3).endswith("A 100.0%, B 0.0%")
    app.click("Add B")
    app.drag(panel.plot, (-3, 3), (-2.5, 3), (-2, 3), release=False)
    assert len(rows(app)) == 200 and panel.describe(-2.5, 3).endswith("B 100.0%, A 0.0%")
    QTest.mouseRelease(panel.plot.viewport(), LEFT, pos=panel.plot.pixel(-2, 3))
    app.settle()
    assert rows(app)[200:] == pytest.approx(np.array([[-3, 3, 1], [-2.5, 3, 1], [-2, 3, 1]]), abs=0.03)
    assert app.workspace.models == models and len(app.workspace.run.data) == 203
    assert app.workspace.positive == 1 and not moons.truth.isEnabled()

    app.click("Move")
    app.drag(panel.plot, (-2, 3), (0, 0), (2, -3))
    assert rows(app)[-1] == pytest.approx([2, -3, 1], abs=0.03)
    app.click("Erase")
    app.drag(panel.plot, (-3, 3), (-2.5, 3))
    assert len(rows(app)) == len(panel.plot.dots.data) == 201
    for _ in range(3):
        app.workspace.history.undo()
    app.settle()
    assert np.array_equal(rows(app), before) and len(panel.plot.dots.data) == 200


def test_the_generator_keeps_the_models_and_can_be_undone(app, moons):
    app.add("lda")
    generator = moons.bar.generator
    app.type(generator.fields["rows"], "20000")
    app.type(generator.fields["share"], "0.001")
    assert np.bincount(app.workspace.run.data.y).tolist() == [19_980, 20] and not moons.brush.isEnabled()
    for _ in range(2):
        app.workspace.history.undo()
    app.settle()
    app.pick(generator.shape, "Curve (regression)")
    assert len(app.workspace.models) == 2 and "regression" in moons.warning
    app.workspace.select(0)
    app.click("Truth")
    x, y = moons.panels[0].plot.truth.segments[:, 0].T
    assert y == pytest.approx(1.5 * np.sin(1.6 * x) + 0.2 * x)


def test_the_users_own_data_is_never_painted_or_replaced_unasked(app, monkeypatch):
    app.open("iris")
    view, table = app.show("map"), app.workspace.analysis.table
    assert not view.brush.isVisible()
    monkeypatch.setattr(app.window.documents, "may_discard", lambda: False)
    app.click("Generate data")
    assert app.workspace.analysis.table is table
    monkeypatch.setattr(app.window.documents, "may_discard", lambda: True)
    app.click("Generate data")
    assert isinstance(app.workspace.analysis.table, GeneratedTable) and app.host.view.brush.isVisible()


@pytest.mark.parametrize(
    "text",
    [
        "a,b,y\n1.5,3.1,u\n2.5,1.1,v",
        "a,y\n" + "p,1.5\nq,2.25\nr,0.5\n" * 3,
        "a,b,y\n1e99,,u\n-1e99,1e-99,v\n0.5,3e-99,v\n0.5,,w",
    ],
    ids=["two rows", "one category", "gaps and extremes"],
)
def test_the_four_views_draw_an_awkward_table(app, tmp_path, text):
    (path := tmp_path / "awkward.csv").write_text(text, encoding="utf-8")
    app.open(path, "y")
    app.add("boosting", trees=2)
    assert len(app.show("map").panels[0].plot.dots.data) == len(app.workspace.run.data)
    for key in ("player", "bias_variance"):
        assert app.show(key).caption and app.host.live and not app.host.warning.text()
    app.workspace.select(0)
    assert app.show("tuning").curve.complete


def test_painting_by_keyboard(app, moons):
    plot, before = moons.panels[0].plot, rows(app)
    app.click(moons.brush.buttons[1])
    assert "Space paints" in moons.caption
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Space):
        QTest.keyClick(plot, key)
    app.settle()
    assert len(rows(app)) == len(before) + 1 and app.workspace.threshold == 0.5
    x, y = plot.box.viewRect().center().toTuple()
    assert rows(app)[-1] == pytest.approx([x + plot.reach(20)[0], y + plot.reach(10)[1], 1], abs=0.01)
    app.click(moons.brush.buttons["Move"])
    QTest.keyClick(plot, Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    app.settle()
    assert rows(app)[-1, 1] == pytest.approx(y + plot.reach(20)[1], abs=0.01)
