import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from gui.text import tooltip
from gui.widgets.legend import Key
from gui.widgets.plot import Plot


@pytest.fixture
def plot(application):
    made = Plot("x", "y")
    made.resize(500, 300)
    made.show()
    yield made
    made.hide()


def labels(plot, side):
    plot.frame.settle()
    return [text for _, text in plot.frame.rulers[side].ticks]


def test_each_label_stands_where_its_value_is_drawn(plot):
    plot.set_range((0, 0.5), (0, 0.06))
    plot.set_axis("left", scale=100)
    assert labels(plot, "bottom") == ["0", "0.1", "0.2", "0.3", "0.4", "0.5"]
    assert labels(plot, "left") == ["0", "1", "2", "3", "4", "5", "6"]
    area = plot.box.geometry()
    for at, text in plot.frame.rulers["bottom"].ticks:
        assert area.left() + at == pytest.approx(plot.pixel(float(text), 0).x(), abs=1)
    for at, text in plot.frame.rulers["left"].ticks:
        assert area.bottom() - at == pytest.approx(plot.pixel(0, float(text) / 100).y(), abs=1)


def test_names_follow_an_axis_that_runs_downwards(plot):
    plot.box.invertY()
    plot.set_range((0, 1), (0, 2))
    plot.name_ticks("left", ["top", "middle", "bottom"])
    assert labels(plot, "left") == ["top", "middle", "bottom"]
    heights = [plot.box.geometry().bottom() - at for at, _ in plot.frame.rulers["left"].ticks]
    assert heights == pytest.approx([plot.pixel(0, y).y() for y in range(3)], abs=1)


def test_long_names_are_cut_before_any_is_left_out_but_numbers_never_are(plot):
    plot.set_range((-0.5, 2.5), (0, 1))
    plot.name_ticks("bottom", [f"{letter} is a name far too long for a third of it" for letter in "ABC"])
    assert [text[0] + text[-1] for text in labels(plot, "bottom")] == ["A…", "B…", "C…"]
    numbers = [f"{k},000,000,000" for k in range(20)]
    plot.set_range((-0.5, 19.5), (0, 1))
    plot.name_ticks("bottom", numbers)
    assert 1 < len(labels(plot, "bottom")) < 8
    assert set(labels(plot, "bottom")) <= set(numbers)


def test_an_axis_is_redrawn_when_its_range_changes(plot):
    plot.set_range((0, 1), (0, 1))
    before = plot.grab().toImage()
    plot.set_range((0, 50), (0, 1))
    assert plot.grab().toImage() != before


def test_a_name_that_was_cut_short_shows_in_full_as_a_tooltip(plot):
    names = [f"<b>{letter}</b> is a name far too long for a third of the plot" for letter in "ABC"]
    plot.set_range((0, 1), (-0.5, 2.5))
    plot.name_ticks("left", names)
    at = QPoint(40, plot.pixel(0, 2).y())
    QApplication.sendEvent(plot.viewport(), QHelpEvent(QEvent.Type.ToolTip, at, plot.mapToGlobal(at)))
    assert QToolTip.text() == tooltip(names[2])
    QToolTip.hideText()


def test_names_and_keys_wrap_before_they_are_cut(plot):
    names = [f"{letter} 😀 is a name too long for a third of it" for letter in "ABC"]
    plot.set_range((0, 1), (-0.5, 2.5))
    plot.name_ticks("left", names)
    plot.set_legend([Key(name * 2, "red") for name in names[:2]])
    shown = labels(plot, "left")
    assert all("\n" in text for text in shown) and [text.replace("\n", " ") for text in shown] == names
    assert not any(plot.legend.label_at(QPointF(40, y)) for y in range(40))  # none needs a tooltip
    plot.set_legend([Key(name * 2, "red") for name in names * 2])
    plot.frame.settle()
    assert plot.legend.label_at(QPointF(40, 8)) == names[0] * 2


def test_a_guide_stands_at_a_tiny_value(plot):
    assert plot.guide(3e-14, "red").y() == 3e-14
