"""One legend above several plots that show the same things."""

import math
from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gui.theme import theme
from gui.widgets.legend import Key, Legend
from gui.widgets.plot import Plot

_INSET, _TALLEST = 12, 56


class LegendStrip(QWidget):
    """The plots keep their own legends for paper."""

    def __init__(self, *plots: Plot) -> None:
        super().__init__()
        self.legend = Legend()
        for plot in plots:
            plot.frame.shares_legend = True

    def set_keys(self, keys: Sequence[Key]) -> None:
        self.legend.keys = list(keys)
        self._fit()

    def _fit(self) -> None:
        self.legend.fit(self.width() - 2 * _INSET, theme.px(_TALLEST))
        self.setFixedHeight(max(math.ceil(self.legend.height) - Legend.GAP_BELOW, 0))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.translate(_INSET, 0)
            self.legend.paint(painter)
