"""A plot's data area, with its two axes and its legend."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsWidget

from gui.theme import theme
from gui.widgets.axis import Axis, Ruler
from gui.widgets.legend import Legend

_LEGEND_SHARE, _LEGEND_SHARE_ON_PAPER = 0.26, 0.45  # of the height, at most
_NAMES_SHARE = 0.33  # of the width, at most
_LEFT, _TOP, _RIGHT, _BOTTOM = 4, 5, 12, 4


class PlotFrame(QGraphicsWidget):
    """In place of pyqtgraph's PlotItem, which spends its time building forms that are never shown."""

    def __init__(self, x_label: str, y_label: str) -> None:
        super().__init__()
        self.axes = {"bottom": Axis(x_label), "left": Axis(y_label)}
        self.rulers: dict[str, Ruler] = {}
        self.legend = Legend()
        self.shares_legend = False  # on screen, a LegendStrip stands in for its own
        self._on_paper = False
        self._arranged_for: object = None
        self.box = pg.ViewBox(self, enableMouse=False, enableMenu=False)

    @property
    def _shows_legend(self) -> bool:
        return self._on_paper or not self.shares_legend

    @contextmanager
    def on_paper(self) -> Iterator[None]:
        """There a plot stands alone, and no tooltip can add to its legend."""
        self._on_paper = True
        self.settle()
        try:
            yield
        finally:
            self._on_paper = False
            self.settle()

    def arrange(self) -> None:
        """Gives the data the room that the axes and the legend leave."""
        across, up = ((float(low), float(high)) for low, high in self.box.viewRange())
        up = (up[1], up[0]) if self.box.yInverted() else up
        basis = (self.size(), across, up, dict(self.axes), self.legend.keys, theme.look, self._on_paper)
        if basis == self._arranged_for:
            return
        self._arranged_for = basis
        area = self.rect().adjusted(_LEFT, _TOP, -_RIGHT, -_BOTTOM)
        share = _LEGEND_SHARE_ON_PAPER if self._on_paper else _LEGEND_SHARE
        self.legend.fit(area.width(), share * self.size().height())
        area.adjust(
            0, self.legend.height * self._shows_legend, 0, -Ruler(self.axes["bottom"], False, (0, 0), 0).room
        )
        left = Ruler(self.axes["left"], True, up, area.height(), _NAMES_SHARE * area.width())
        area.adjust(left.room, 0, 0, 0)
        self.rulers = {"left": left, "bottom": Ruler(self.axes["bottom"], False, across, area.width())}
        self.update()
        self.box.setGeometry(QRectF(area.topLeft(), area.size().expandedTo(QRectF(0, 0, 1, 1).size())))

    def settle(self) -> None:
        """The axes follow the data, the data area follows the axes, and its padding follows its size."""
        for _ in range(3):
            self.box.prepareForPaint()
            self.arrange()
        self.box.prepareForPaint()

    def name_at(self, point: QPointF) -> str:
        """What an axis or the legend may have had to cut short here."""
        data = self.box.geometry()
        if point.y() < data.top():
            return self.legend.label_at(point - QPointF(_LEFT, _TOP))
        if point.y() > data.bottom():
            return self.rulers["bottom"].name_at(point.x() - data.left())
        return self.rulers["left"].name_at(data.bottom() - point.y()) if point.x() < data.left() else ""

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for ruler in self.rulers.values():
            ruler.paint(painter, self.box.geometry(), self.rect())
        painter.translate(QPointF(_LEFT, _TOP))
        if self._shows_legend:
            self.legend.paint(painter)
        painter.restore()
