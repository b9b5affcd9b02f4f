"""The one plot widget: themed, safe with users' text, and draggable by mouse and keys."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QFontMetrics, QKeyEvent, QMouseEvent, QShowEvent

from gui.theme import faded, theme
from gui.widgets.focus import ring_if_by_keyboard
from gui.widgets.legend import Key
from gui.widgets.plot_frame import PlotFrame

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")

Colour = str | QColor
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine

_KEY_STEPS = {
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
        self.plotItem = PlotFrame()
        self.box, self.legend = self.plotItem.box, self.plotItem.legend
        self.setCentralItem(self.plotItem)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if draggable else Qt.FocusPolicy.NoFocus)
        if draggable:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._labels = {"bottom": x_label, "left": y_label}
        self._restyle()
        theme.changed.connect(self._follow_theme)

    def sizeHint(self) -> QSize:
        return QSize(260, 180)

    def minimumSizeHint(self) -> QSize:
        return QSize(140, 100)

    # Axes and legend

    def getAxis(self, side: str) -> Any:
        self._catch_up()  # before the caller's own styling, which would be undone later
        return self.plotItem.axes[side]

    def hideAxis(self, side: str) -> None:
        self.getAxis(side).hide()

    def set_labels(self, x_label: str, y_label: str) -> None:
        if self._labels != {"bottom": x_label, "left": y_label}:
            self._labels = {"bottom": x_label, "left": y_label}
            self._restyle()

    def set_legend(self, keys: Sequence[Key]) -> None:
        self.legend.set_keys(keys)

    def set_range(self, x: tuple[float, float] | None = None, y: tuple[float, float] | None = None) -> None:
        """An axis with no range follows the data."""
        self.box.enableAutoRange(x=x is None, y=y is None)
        if x or y:
            self.box.setRange(xRange=x, yRange=y, padding=0.03)

    def name_ticks(self, side: str, names: Sequence[str] | None, at: Sequence[float] | None = None) -> None:
        """Names in place of numbers, at 0, 1, 2… unless `at` says where. None brings the numbers back."""
        axis = self.getAxis(side)
        if names is None:
            axis.setTicks(None)
            if side == "left":
                axis.setWidth(None)
            return
        metrics = QFontMetrics(theme.font(11))
        short = [metrics.elidedText(name, Qt.TextElideMode.ElideRight, theme.px(150)) for name in names]
        ticks = list(zip(range(len(short)) if at is None else at, short, strict=True))
        axis.setTicks([ticks])
        if side == "left":
            widest = max(map(metrics.horizontalAdvance, short), default=0)
            axis.setWidth(widest + theme.px(32 if self._labels[side] else 12))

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
        self.plotItem.items.append(item)
        self.box.addItem(item, ignoreBounds)

    def removeItem(self, item: Any) -> None:
        if item in self.plotItem.items:
            self.plotItem.items.remove(item)
            self.box.removeItem(item)

    def clear(self) -> None:
        while self.plotItem.items:
            self.box.removeItem(self.plotItem.items.pop())

    def pixel(self, x: float, y: float) -> QPoint:
        """Where a data point lies in the viewport."""
        return self.mapFromScene(self.box.mapViewToScene(QPointF(x, y)))

    def _follow_theme(self) -> None:
        """Most plots are in views that are not on show. They can wait until they are."""
        self._styled = False
        if self.isVisible():
            self._restyle()

    def _catch_up(self) -> None:
        if not self._styled:
            self._restyle()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()
        super().showEvent(event)

    def _restyle(self) -> None:
        self._styled = True
        colours = theme.colours
        self.setBackground(colours.surface)
        for side, label in self._labels.items():
            axis = self.getAxis(side)
            axis.setPen(theme.pen(colours.control))
            axis.setTickPen(theme.pen(faded(colours.faint, 0.9)))
            axis.setTextPen(colours.muted)
            axis.setStyle(tickFont=theme.font(11), maxTickLevel=1, maxTextLevel=1)
            axis.setTickDensity(0.7)
            axis.setGrid(45)
            axis.setZValue(-1000)
            axis.label.setFont(theme.font(12))
            axis.set_title(label)
        self.getAxis("bottom").setHeight(theme.px(40 if self._labels["bottom"] else 22))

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
        if self._draggable and (step := _KEY_STEPS.get(Qt.Key(event.key()))):
            self.stepped.emit(step)
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        ring_if_by_keyboard(self, event)
        super().focusInEvent(event)
