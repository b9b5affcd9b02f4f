import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.marks import Marks
from gui.widgets.tree_drawing import cards
from gui.widgets.tree_drawing.camera import Detail

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


def opened(app, source, target=None):
    app.open(source, target)
    return app.show("tree")


def node(view, number):
    return view.canvas.chart.tree.numbers.index(number)


def click_node(app, view, number):
    QTest.mouseClick(view.canvas, LEFT, pos=view.canvas.pixel(node(view, number)))
    app.settle()


def leaf_sizes(view):
    canvas = view.canvas
    order = canvas.chart.tree.preorder
    return canvas.chart.size[order[np.isin(order, canvas.camera.layout.ends)]].tolist()


@pytest.fixture
def words(monkeypatch, qtbot):
    """Paints a canvas and returns its texts with where they stand."""
    painted, paint = [], cards.paint_text

    def noting(painter, rect, text, *style):
        painted.append((text, QRectF(rect)))
        paint(painter, rect, text, *style)

    def read(canvas, action=None):
        qtbot.waitUntil(
            lambda: canvas.findChild(QVariantAnimation).state() == QVariantAnimation.State.Stopped
        )
        painted.clear()
        (action or canvas.grab)()
        return list(painted)

    monkeypatch.setattr(cards, "paint_text", noting)
    return read


def test_titanic_opens_fitted_in_the_datas_own_words(app, words):
    view = opened(app, "titanic")
    painted = dict(words(view.canvas))
    assert leaf_sizes(view) == [800, 29, 14, 466]
    assert {"sex", "male", "female", "≥ 9.5", "< 9.5", "3rd", "1st, 2nd", "800 rows · 83%"} <= set(painted)
    assert painted["male"].right() < painted["sex"].center().x() < painted["female"].left()
    assert all(QRectF(view.canvas.rect()).contains(rect) for rect in painted.values())


def test_dragging_folds_the_tree_with_no_refit_and_the_model_follows_on_release(app):
    view = opened(app, "spam")
    app.click("Full tree")
    run, plot = app.workspace.run, view.pruning.plot
    row = run.model.cp_table.row_at(0.004)
    app.drag(plot, (row + 4, 0.5), (row, 0.5), release=False)
    assert len(leaf_sizes(view)) == 16 and view.caption.startswith("16 leaves")
    assert app.workspace.run is run
    QTest.mouseRelease(plot.viewport(), LEFT, pos=plot.pixel(row, 0.5))
    app.settle()
    assert app.workspace.run.model.tree.leaf_count == len(leaf_sizes(view)) == 16
    app.workspace.history.undo()
    app.settle()
    assert len(leaf_sizes(view)) == run.model.full_tree.leaf_count


def test_the_table_the_keys_and_the_buttons_prune(app):
    view = opened(app, "kyphosis")
    table = view.pruning.table
    assert [line[:3] for line in table.texts()[1:]] == [
        ["0.176", "1", "1.000"],
        ["0.0196", "2", "0.824"],
        ["0.01", "5", "0.765"],
    ]
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.cells.index(1, 0)).center())
    assert leaf_sizes(view) == [62, 19]
    app.wait_until(lambda: app.workspace.run.model.tree.leaf_count == 2)
    app.settle()
    QTest.keyClick(view.pruning.plot, Key.Key_Right)
    assert len(leaf_sizes(view)) == 5
    app.click("1-SE")
    assert leaf_sizes(view) == [81] and "Pruning removed every split" in view.root_help.reason.text()
    before = app.workspace.run.model.cp_table.xerror
    app.click("New folds")
    assert (app.workspace.run.model.cp_table.xerror != before).any()
    app.click("Smallest error")
    cps = app.workspace.run.model.cp_table
    assert len(leaf_sizes(view)) == cps.nsplit[np.argmin(cps.xerror)] + 1


def test_a_clicked_node_shows_its_rule_rivals_surrogates_and_rows(app):
    view = opened(app, "kyphosis")
    panel = view.node
    click_node(app, view, 1)
    assert panel.rivals.texts()[1:3] == [["Start ≥ 8.5", "6.762"], ["Number < 5.5", "2.867"]]
    assert panel.surrogates.texts()[1:] == [["Number < 6.5", "0.802", "0.158"]]
    QTest.keyClick(panel.rivals, Key.Key_Down)
    app.settle()
    cuts = panel.plots.cuts
    assert (panel.plot_card.title, cuts.places[cuts.given]) == ("Competitor: Number < 5.5", 5.5)

    click_node(app, view, 3)
    assert panel.rule.text().startswith("If Start < 8.5.")
    data = app.workspace.prepared.data
    assert app.workspace.marks.row_ids.tolist() == np.flatnonzero(data.x[:, 2] < 8.5).tolist()
    assert len(panel.rows.texts()) == 1 + 19
    QTest.keyClick(view.canvas, Key.Key_Escape)
    app.settle()
    assert view.pruning.isVisible() and not len(app.workspace.marks.row_ids)


def test_rows_marked_elsewhere_are_counted_in_their_leaves(app, words):
    view = opened(app, "iris")
    app.workspace.mark(Marks(np.arange(7), "some rows"))
    app.settle()
    badge = dict(words(view.canvas))["7"]
    assert badge.center().x() == pytest.approx(view.canvas.pixel(node(view, 2)).x(), abs=2)


def test_keys_walk_and_fold_the_tree(app):
    view = opened(app, "titanic")
    for key, number in ((Key.Key_Down, 1), (Key.Key_Down, 2), (Key.Key_Right, 3), (Key.Key_Left, 2)):
        QTest.keyClick(view.canvas, key)
        app.settle()
        assert view.node.head.title.startswith(f"Node {number}:")
    QTest.keyClick(view.canvas, Key.Key_Space)
    assert leaf_sizes(view) == [843, 466]
    badge, text = cards.fold_badge(view.canvas.scene(), node(view, 2))
    assert text == "+3 leaves"
    QTest.mouseClick(view.canvas, LEFT, pos=badge.center().toPoint())
    assert leaf_sizes(view) == [800, 29, 14, 466]
    app.pick(view.depths, "To depth 2")
    assert leaf_sizes(view) == [800, 43, 466]
    assert app.workspace.run.model.tree.leaf_count == 4


def test_a_large_tree_opens_as_an_overview_and_zooms_in_on_the_pointer(app, words):
    view = opened(app, "spam")
    app.click("Full tree")
    canvas = view.canvas
    names = words(canvas)
    assert canvas.scene().detail == Detail.OVERVIEW
    assert {"charDollar < 0.0555?", "remove < 0.055?", "hp ≥ 0.4?"} <= set(dict(names))
    assert not any(a.intersects(b) for i, (_, a) in enumerate(names) for _, b in names[:i])

    target = node(view, 9)
    at = QPointF(canvas.pixel(target))
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 1200),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(canvas, wheel)
    assert canvas.scene().detail == Detail.FULL
    assert (canvas.pixel(target) - at.toPoint()).manhattanLength() <= 8
    before = canvas.pixel(target)
    QTest.mousePress(canvas, LEFT, pos=before)
    QTest.mouseMove(canvas, before + QPoint(-40, -30))
    QTest.mouseRelease(canvas, LEFT, pos=before + QPoint(-40, -30))
    assert canvas.pixel(target) - before == QPoint(-40, -30) and canvas.emphasis.selected is None

    page = QImage(canvas.whole_size().toSize(), QImage.Format.Format_RGB32)
    with QPainter(page) as painter:
        exported = words(canvas, lambda: canvas.paint_whole(painter))
    assert sum(text in ("spam", "nonspam") for text, _ in exported) == canvas.chart.tree.leaf_count
    assert all(QRectF(page.rect()).contains(rect) for _, rect in exported)
    app.click("Fit to the view")
    assert canvas.pixel(target) == at.toPoint()


def test_a_root_only_tree_explains_itself_and_equal_priors_split_it(app, tmp_path):
    x = np.arange(400)
    pd.DataFrame({"x": x % 20, "y": np.where((x % 20 > 9) & (x % 7 == 0), "yes", "no")}).to_csv(
        tmp_path / "rare.csv", index=False
    )
    view = opened(app, tmp_path / "rare.csv", "y")
    assert "After the best, x < 9.5, both sides would still predict no" in view.root_help.reason.text()
    app.click("Use equal priors")
    assert leaf_sizes(view) == [200, 200] and not view.root_help.isVisible()


def test_any_member_of_an_ensemble_can_be_shown(app):
    view = opened(app, "iris")
    app.add("forest", trees=5)
    app.type(view.member, "4")
    run = app.workspace.run
    assert app.workspace.member == 3 and view.card.title.startswith("Tree 4 of 5 (")
    assert view.canvas.chart.size.tolist() == run.model.member(3, run.training).size.tolist()
    app.add("boosting", trees=2)
    assert "the residual for setosa" in view.caption
