"""Painting straight onto a plot, for pictures that change at every step of a drag."""

from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem

from gui.widgets.plot import Plot


def keep_as_picture(item: QGraphicsItem, kept: bool) -> None:
    """For what stands still during a drag. Let go afterwards, or it would be exported as pixels."""
    modes = QGraphicsItem.CacheMode
    item.setCacheMode(modes.DeviceCoordinateCache if kept else modes.NoCache)


class Canvas(pg.GraphicsWidget):
    """Covers the plot's data area and paints in pixels. pyqtgraph's own items are slow to remake."""

    def __init__(self, plot: Plot, draw: Callable[[QPainter], None]) -> None:
        super().__init__(plot.box)
        self._box, self._draw = plot.box, draw
        plot.box.sigResized.connect(self._fit)
        self._fit()

    def at(self, x: float, y: float) -> QPointF:
        return self._box.mapFromView(QPointF(x, y))

    def span(self, x0: float, y0: float, x1: float, y1: float) -> QRectF:
        return QRectF(self.at(x0, y0), self.at(x1, y1)).normalized()

    def _fit(self) -> None:
        self.setGeometry(self._box.rect())

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter)
        painter.restore()
