"""Metrics, each with its formula and the counts filled in."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from engine.evaluation.metrics import METRICS, Counts, Metric
from engine.evaluation.text import metric_text
from engine.wording import fixed, quoted
from gui.text import tooltip
from gui.theme import theme
from gui.widgets.card import Card
from gui.widgets.controls import scrolling
from gui.widgets.glossary import explained_by, look_up

Align = Qt.AlignmentFlag

_GUESSING = "no better than baseline"
_KEPT_FORMULAS = 5
_LONG_FORMULAS = ("mcc", "kappa")
_TWO_FORMULA_LINES, _NO_FORMULA = 49, 20  # their heights


class MetricList(QWidget):
    """Painted in one go, which is much quicker during a drag than thirty labels."""

    pointed = Signal(frozenset)  # the cells that the metric under the pointer, or the keyboard, uses

    def __init__(self, keys: Iterable[str] = METRICS) -> None:
        super().__init__()
        self.metrics = [METRICS[key] for key in keys]
        self._counts: Counts | None = None
        self._guess = ""
        self._current: int | None = None
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.WhatsThisCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def set_counts(self, counts: Counts, names: tuple[str, str]) -> None:
        """`names` are of the negative and the positive class."""
        self._counts, self._guess = counts, names[counts.positives > counts.negatives]
        self.update()

    def in_card(self) -> Card:
        card = Card("Metrics", self)
        card.body.removeWidget(self)
        area = scrolling(self)
        area.setMinimumWidth(theme.px(215))
        card.setMaximumWidth(theme.px(345))  # the plots have more use for a wide screen
        card.body.addWidget(area, 1)
        return card

    def texts(self) -> list[list[str]]:
        lines = [
            [m.title, m.formula, m.filled_in(c), metric_text(m.key, m.of(c))]
            for m in self.metrics
            if (c := self._counts)
        ]
        return [["Metric", "Formula", "With the counts", "Value"], *lines]

    def remark(self, metric: Metric) -> str:
        """A warning about the value, if it needs one."""
        assert self._counts
        if metric.of(self._counts) is None:
            return metric.undefined_when.capitalize()
        if metric.key == "accuracy" and not self._counts.beats_guessing:
            return f"No better than always guessing {quoted(self._guess)}"
        return ""

    def row_rect(self, index: int) -> QRectF:
        heights = self._heights()
        spare = min(max(self.height() - sum(heights), 0) / len(heights), theme.px(16))
        return QRectF(0, sum(heights[:index]) + index * spare, self.width(), heights[index] + spare)

    def _heights(self) -> list[int]:
        """Where height is short, the longest formulas are left to the tooltip, and then all but the first."""
        ways = self._heights_with(_TWO_FORMULA_LINES), self._heights_with(_NO_FORMULA)
        return next((way for way in ways if sum(way) <= self.height()), self._least_heights())

    def _least_heights(self) -> list[int]:
        heights = self._heights_with(_NO_FORMULA)
        return heights[:_KEPT_FORMULAS] + [theme.px(_NO_FORMULA)] * len(heights[_KEPT_FORMULAS:])

    def _heights_with(self, long: int) -> list[int]:
        return [theme.px(long if metric.key in _LONG_FORMULAS else 34) for metric in self.metrics]

    def sizeHint(self) -> QSize:
        return QSize(theme.px(270), sum(self._heights_with(_TWO_FORMULA_LINES)))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(150), sum(self._least_heights()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._counts is not None:
            with QPainter(self) as painter:
                self._paint(painter, self._counts)

    def _paint(self, painter: QPainter, counts: Counts) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        boxes = [self.row_rect(index) for index in range(len(self.metrics))]
        if self._current is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours.selection))
            painter.drawRoundedRect(boxes[self._current], 5, 5)
        fonts = theme.font(), theme.font(14, bold=True, figures=True), theme.font(11)
        for metric, box, height in zip(self.metrics, boxes, self._heights(), strict=True):
            spare = (box.height() - height) / 2
            self._paint_metric(painter, metric, counts, box.adjusted(6, spare + 2, -6, -spare), fonts)

    def _paint_metric(
        self, painter: QPainter, metric: Metric, counts: Counts, box: QRectF, fonts: tuple[QFont, ...]
    ) -> None:
        plain, bold, small = fonts
        colours, value, remark = theme.colours, metric.of(counts), self.remark(metric)
        painter.setPen(QColor(colours.ink))
        painter.setFont(plain)
        title = painter.drawText(box, Align.AlignLeft, metric.title)
        painter.setPen(QColor(colours.warning if remark else colours.ink))
        painter.setFont(bold)
        figure = painter.drawText(box, Align.AlignRight, metric_text(metric.key, value))
        painter.setFont(small)
        below = box.adjusted(0, theme.px(17), 0, 0)
        if below.height() < small.pixelSize():
            return
        if remark:
            between = QRectF(title.topRight(), figure.bottomLeft())
            if value is None or painter.fontMetrics().horizontalAdvance(_GUESSING) + 8 > between.width():
                painter.drawText(below, Qt.TextFlag.TextWordWrap, remark if value is None else _GUESSING)
                return
            painter.drawText(between, Align.AlignCenter, _GUESSING)
        painter.setPen(QColor(colours.muted))
        painter.drawText(below, Qt.TextFlag.TextWordWrap, _formula(metric, counts, small, below))

    def _point_at(self, index: int | None) -> None:
        if index == self._current:
            return
        self._current = index
        QToolTip.hideText()
        metric = None if index is None else self.metrics[index]
        self.pointed.emit(metric.cells if metric else frozenset())
        explained_by(self, metric.key if metric else "")
        if metric and self._counts:
            worked = (
                f"{metric.formula}\n= {metric.filled_in(self._counts)}\n= {fixed(metric.of(self._counts), 6)}"
            )
            self.setAccessibleDescription(f"{metric.title}. {worked}")
            self.setToolTip(tooltip(f"{metric.meaning}\n\n{worked}\n\n{self.remark(metric)}".strip()))
        else:
            self.setToolTip("")
        self.update()

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip:
            return super().event(event)
        # Up and to the left: at the pointer it would cover the cells that have just lit up.
        QToolTip.showText(self.mapToGlobal(QPoint(-theme.px(330), 0)), self.toolTip(), self)
        return True

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = (i for i in range(len(self.metrics)) if self.row_rect(i).contains(event.position()))
        self._point_at(next(under, None))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._current is not None:
            look_up(self.metrics[self._current].key, self)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._point_at(0)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step:
            self._point_at(((self._current or 0) + step) % len(self.metrics))
        else:
            event.ignore()


def _formula(metric: Metric, counts: Counts, font: QFont, box: QRectF) -> str:
    """With its letters too if there is room; with its letters alone if the counts are too long."""
    filled, size = metric.filled_in(counts), font.pixelSize()
    # Judged on the widest counts possible, so that the letters do not come and go during a drag.
    widest = metric.filled_in(Counts(counts.positives, counts.negatives, counts.positives, counts.negatives))
    if _width(f"{metric.formula} = {widest}", size) <= box.width():
        return f"{metric.formula} = {filled}"
    room = int(box.width() * (1.8 if box.height() >= 2.4 * size else 1))
    if _width(widest, size) <= room:
        return filled
    return QFontMetrics(font).elidedText(metric.formula, Qt.TextElideMode.ElideRight, room)


@lru_cache(maxsize=64)
def _width(text: str, pixel_size: int) -> int:
    font = theme.font()
    font.setPixelSize(pixel_size)
    return QFontMetrics(font).horizontalAdvance(text)
