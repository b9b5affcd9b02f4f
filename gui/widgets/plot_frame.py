"""A plot's data area, with its two axes and its legend."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QGraphicsGridLayout

from gui.text import escaped
from gui.theme import theme
from gui.widgets.legend import Legend

_LEGEND_SHARE = 0.26  # of the height, at most


class _Axis(pg.AxisItem):
    _label_html = _title = _shown_title = ""

    def set_title(self, title: str) -> None:
        self._title, self._shown_title = title, ""
        self.resizeEvent()
        self.showLabel(bool(title))

    def resizeEvent(self, event: Any = None) -> None:
        """The title is cut short where it would run off the plot."""
        room = self.height() + theme.px(12) if self.orientation == "left" else self.width() + theme.px(24)
        shown = QFontMetrics(theme.font(12)).elidedText(self._title, Qt.TextElideMode.ElideRight, int(room))
        if shown != self._shown_title:
            self._shown_title = shown
            self.setLabel(escaped(shown), color=theme.colours.muted)
        super().resizeEvent(event)

    def updateAutoSIPrefix(self) -> None:
        """pyqtgraph would show a labelled axis from 0 to 0.5 as 0 to 500. Only redraw."""
        self.picture = None
        self.update()

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Leaves out each label that would run into the one before it."""
        specs = super().generateDrawSpecs(painter)
        if specs is None:
            return None
        along = QRectF.left if self.orientation == "bottom" else QRectF.top
        kept: list[tuple[QRectF, Any, str]] = []
        for label in sorted(specs[2], key=lambda label: along(label[0])):
            if not kept or not kept[-1][0].adjusted(0, 0, theme.px(5), -2).intersects(label[0]):
                kept.append(label)
        return *specs[:2], kept

    def boundingRect(self) -> QRectF:
        # With a grid, pyqtgraph drops the labels at both ends for want of room.
        room = theme.px(12)
        across, down = (0, room) if self.orientation == "left" else (room, 0)
        return super().boundingRect().adjusted(-across, -down, across, down)

    def _updateLabel(self) -> None:
        """pyqtgraph lays the label out anew at every change of pen or scale."""
        if self._label_html != (html := self.labelString()):
            self._label_html = html
            self.label.setHtml(html)
        self._adjustSize()
        self.updateAutoSIPrefix()


class PlotFrame(pg.GraphicsWidget):
    """In place of pyqtgraph's PlotItem, which spends its time building forms that are never shown."""

    def __init__(self) -> None:
        super().__init__()
        self.items: list[Any] = []
        self.box = pg.ViewBox(self, enableMouse=False, enableMenu=False)
        self.legend = Legend()
        self.axes = {side: _Axis(side, parent=self, linkView=self.box) for side in ("left", "bottom")}
        grid = QGraphicsGridLayout(self)
        grid.setContentsMargins(4, 5, 12, 2)
        grid.setSpacing(0)
        grid.addItem(self.legend, 0, 0, 1, 2)
        grid.addItem(self.axes["left"], 1, 0)
        grid.addItem(self.box, 1, 1)
        grid.addItem(self.axes["bottom"], 2, 1)
        grid.setRowStretchFactor(1, 100)
        grid.setColumnStretchFactor(1, 100)

    def resizeEvent(self, event: Any) -> None:
        self.legend.keep_within(_LEGEND_SHARE * self.height())
