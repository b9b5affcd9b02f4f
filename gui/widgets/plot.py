"""The one plot widget: themed, safe with users' text, and draggable by mouse and keys."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent

from gui.theme import theme
from gui.widgets.focus import ring_if_by_keyboard
from gui.widgets.legend import Key
from gui.widgets.plot_frame import PlotFrame

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")

Colour = str | QColor
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine

KEY_STEPS = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1,
    Qt.Key.Key_PageDown: -10,
    Qt.Key.Key_PageUp: 10,
}


class Plot(pg.GraphicsView):
    """A `draggable` plot reports the left button in data coordinates, wherever it is pressed."""

    pressed = Signal(float, float)
    dragged = Signal(float, float)  # also on the press
    released = Signal(float, float)
    stepped = Signal(int)  # arrow keys give ±1, page keys ±10
    hovered = Signal(float, float)

    def __init__(self, x_label: str = "", y_label: str = "", draggable: bool = False) -> None:
        super().__init__()
        self._draggable = draggable
        self._dragging = False
        self.drawn: list[Any] = []
        self.frame = PlotFrame(x_label, y_label)
        self.box, self.legend = self.frame.box, self.frame.legend
        self.setCentralItem(self.frame)
        self.scene().sigPrepareForPaint.connect(self.frame.settle)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if draggable else Qt.FocusPolicy.NoFocus)
        if draggable:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._follow_theme()
        theme.changed.connect(self._follow_theme)

    def sizeHint(self) -> QSize:
        return QSize(260, 180)

    def minimumSizeHint(self) -> QSize:
        return QSize(140, 100)

    # Axes and legend

    def set_axis(self, side: str, **fields: Any) -> None:
        """Sets fields of the Axis at the left or at the bottom."""
        self.frame.axes[side] = replace(self.frame.axes[side], **fields)
        self.frame.update()

    def set_labels(self, x_label: str, y_label: str) -> None:
        self.set_axis("bottom", title=x_label)
        self.set_axis("left", title=y_label)

    def set_legend(self, keys: Sequence[Key]) -> None:
        self.legend.keys = list(keys)
        self.frame.update()

    def set_range(self, x: tuple[float, float] | None = None, y: tuple[float, float] | None = None) -> None:
        """An axis with no range follows the data."""
        self.box.enableAutoRange(x=x is None, y=y is None)
        if x or y:
            self.box.setRange(xRange=x, yRange=y, padding=0.03)

    def name_ticks(self, side: str, names: Sequence[str] | None, at: Sequence[float] | None = None) -> None:
        """Names in place of numbers, at 0, 1, 2… unless `at` says where. None brings the numbers back."""
        places = range(len(names or ())) if at is None else at
        self.set_axis(side, names=None if names is None else tuple(zip(places, names, strict=True)))

    # Drawing. Each returns its item, for moving later.

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: Colour, width: float = 2, dash: Qt.PenStyle = SOLID
    ) -> Any:
        pen = theme.pen(colour, width, dash)
        return self.add(
            pg.PlotCurveItem(np.asarray(x, float), np.asarray(y, float), pen=pen, connect="finite")
        )

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: Colour,
        symbol: str = "o",
        size: ArrayLike = 7,
        hollow: bool = False,
    ) -> Any:
        sizes = np.asarray(size) * theme.px(100) / 100
        return self.add(
            pg.ScatterPlotItem(
                np.asarray(x, float),
                np.asarray(y, float),
                symbol=symbol,
                size=sizes if sizes.ndim else float(sizes),
                pen=theme.pen(colour, 1.4) if hollow else None,
                brush=None if hollow else pg.mkBrush(colour),
            )
        )

    def bars(self, colour: Colour, **geometry: Any) -> Any:
        """`geometry` as for pyqtgraph's BarGraphItem: x, width and height, or x0, x1, y0 and y1."""
        return self.add(pg.BarGraphItem(brush=pg.mkBrush(colour), pen=pg.mkPen(None), **geometry))

    def error_bars(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: Colour) -> Any:
        ends = np.column_stack([low, high]).ravel().astype(float)
        return self.add(
            pg.PlotCurveItem(np.repeat(np.asarray(x, float), 2), ends, pen=theme.pen(colour), connect="pairs")
        )

    def guide(
        self, at: float, colour: Colour, upright: bool = False, width: float = 1, dash: Qt.PenStyle = DASHED
    ) -> Any:
        """A line right across the plot; move it with `setValue`."""
        return self.add(pg.InfiniteLine(at, angle=90 if upright else 0, pen=theme.pen(colour, width, dash)))

    def handle(self, x: float, y: float) -> Any:
        """The knob that says "drag me"; move it with `setPos`."""
        ring = theme.pen(theme.colours.ink, 2.5)
        knob = pg.ScatterPlotItem(
            [0], [0], size=theme.px(14), pen=ring, brush=pg.mkBrush(theme.colours.surface)
        )
        knob.setPos(x, y)
        knob.setZValue(100)
        self.addItem(knob, ignoreBounds=True)
        return knob

    def text(
        self, x: float, y: float, text: str, colour: Colour = "", anchor: tuple[float, float] = (0, 0.5)
    ) -> Any:
        item = pg.TextItem(text, colour or theme.colours.muted, anchor=anchor)
        item.setFont(theme.font(12))
        item.setPos(x, y)
        self.addItem(item, ignoreBounds=True)
        return item

    def add(self, item: Any) -> Any:
        self.addItem(item)
        return item

    def addItem(self, item: Any, ignoreBounds: bool = False) -> None:
        self.drawn.append(item)
        self.box.addItem(item, ignoreBounds)

    def removeItem(self, item: Any) -> None:
        if item in self.drawn:
            self.drawn.remove(item)
            self.box.removeItem(item)

    def clear(self) -> None:
        while self.drawn:
            self.box.removeItem(self.drawn.pop())

    def pixel(self, x: float, y: float) -> QPoint:
        """Where a data point lies in the viewport."""
        self.frame.settle()
        return self.mapFromScene(self.box.mapViewToScene(QPointF(x, y)))

    def _follow_theme(self) -> None:
        self.setBackground(theme.colours.surface)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:
            self.frame.settle()

    # Input

    def _at(self, event: QMouseEvent) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        return point.x(), point.y()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._draggable and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = True
            self.pressed.emit(*self._at(event))
            self.dragged.emit(*self._at(event))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.dragged.emit(*self._at(event))
        else:
            self.hovered.emit(*self._at(event))
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._dragging = False
            self.released.emit(*self._at(event))
        else:
            super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._draggable and (step := KEY_STEPS.get(Qt.Key(event.key()))):
            self.stepped.emit(step)
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        ring_if_by_keyboard(self, event)
        super().focusInEvent(event)
