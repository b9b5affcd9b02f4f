"""The one plot widget: its axes, and what is drawn in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainterPath, QResizeEvent
from PySide6.QtWidgets import QToolTip

from gui.text import tooltip
from gui.theme import theme
from gui.widgets.legend import Key
from gui.widgets.plot_frame import PlotFrame
from gui.widgets.plot_input import PlotInput

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")

Colour = str | QColor
SOLID, DASHED, DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


def _grip() -> QPainterPath:
    """A tab with an arrowhead to each side."""
    path = QPainterPath()
    path.addRoundedRect(-0.5, -0.31, 1, 0.62, 0.31, 0.31)
    for side in (-1, 1):
        for y in (-0.13, 0.13):
            path.moveTo(0.28 * side, 0)
            path.lineTo(0.14 * side, y)
    return path


GRIP, GRIP_SIZE, GRIP_LINE = _grip(), 24, 1.4


class _Guide(pg.InfiniteLine):
    def setPos(self, place: float) -> None:
        """Qt ignores a move of under 1e-12 to or from 0, as a squared error in small units may be."""
        if abs(place) < 1e-11:
            super().setPos(1.0)
        super().setPos(place)


class Plot(PlotInput):
    def __init__(self, x_label: str = "", y_label: str = "", draggable: bool = False) -> None:
        super().__init__(draggable)
        self.drawn: list[Any] = []
        self.frame = PlotFrame(x_label, y_label)
        self.box, self.legend = self.frame.box, self.frame.legend
        self.setCentralItem(self.frame)
        self.scene().sigPrepareForPaint.connect(self.frame.settle)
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
        return self.add(_Guide(at, angle=90 if upright else 0, pen=theme.pen(colour, width, dash)))

    def handle(self, x: float, y: float) -> Any:
        """The knob that says "drag me", on a value; move it with `setPos`."""
        return self._add_knob(x, y, "o", 14, 2.5)

    def grip(self, x: float, y: float) -> Any:
        """The knob of a line that slides sideways. Its height means nothing, so it is not round."""
        return self._add_knob(x, y, GRIP, GRIP_SIZE, GRIP_LINE)

    def _add_knob(self, x: float, y: float, symbol: str | QPainterPath, size: float, width: float) -> Any:
        ring, fill = theme.pen(theme.colours.ink, width), pg.mkBrush(theme.colours.surface)
        knob = pg.ScatterPlotItem([0], [0], symbol=symbol, size=theme.px(size), pen=ring, brush=fill)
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

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (name := self.frame.name_at(QPointF(event.pos()))):
            QToolTip.showText(event.globalPos(), tooltip(name), self)
            return True
        return bool(super().viewportEvent(event))
