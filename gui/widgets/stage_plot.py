"""A plot along the trees of an ensemble, with a handle that scrubs through them."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from gui.theme import theme
from gui.widgets.canvas import Canvas, keep_as_picture
from gui.widgets.plot import GRIP, GRIP_LINE, GRIP_SIZE, SOLID, Colour, Plot

_LADDER = [digit * 10**power for power in range(5) for digit in (1, 2, 5)]
_MOST_POINTS = 600


class Dot(NamedTuple):
    stage: int
    height: float
    colour: Colour
    symbol: str = "o"


class StagePlot(Plot):
    """Stages count from 1. Until the user moves it, the handle stays at the last."""

    moved = Signal()
    settled = Signal()
    held = Signal(bool)  # by the mouse

    def __init__(self, x_label: str = "", y_label: str = "") -> None:
        super().__init__(x_label, y_label, draggable=True)
        self.stages = 1
        self.chosen: int | None = None
        self._log = False
        self._knob_height = 0.0
        self._dots: Sequence[Dot] = ()
        self._marker = Canvas(self, self._paint_marker)
        self.dragged.connect(lambda x, _y: self._move_to(round(10 ** min(x, 6) if self._log else x)))
        self.released.connect(lambda _x, _y: self.settled.emit())
        self.pressed.connect(lambda _x, _y: self._hold(True))
        self.released.connect(lambda _x, _y: self._hold(False))
        self.stepped.connect(self._step)

    @property
    def stage(self) -> int:
        return min(self.chosen or self.stages, self.stages)

    def begin(self, stages: int, y_range: tuple[float, float], log: bool = False) -> None:
        """Clear the plot for a new drawing."""
        self.clear()
        self.stages, self._log = stages, log
        low, high = y_range if y_range[0] < y_range[1] else (y_range[0] - 0.5, y_range[0] + 0.5)
        high += 0.07 * (high - low)  # the knob rides above the curves
        self.set_range((self.place(1), self.place(max(stages, 2))), (low, high + 0.05 * (high - low)))
        rungs = tuple((self.place(rung), f"{rung:,}") for rung in _LADDER if rung <= stages)
        self.set_axis("bottom", names=rungs if log else None, whole=True)
        self._knob_height, self._dots = high, ()
        self._marker.update()

    def place(self, stage: float) -> float:
        return math.log10(stage) if self._log else stage

    def curve(self, values: ArrayLike, colour: Colour, width: float = 2, dash: Qt.PenStyle = SOLID) -> Any:
        """One value a stage."""
        item = self.line(*self._thinned(values), colour, width, dash)
        if dash == SOLID:
            item.setSegmentedLineMode("on")  # several times quicker to paint, but it would break up dashes
        return item

    def extend(self, curve: Any, values: ArrayLike) -> None:
        curve.setData(*self._thinned(values), connect="finite")

    def _thinned(self, values: ArrayLike) -> tuple[Floats, Floats]:
        heights = np.asarray(values, float)
        stages = np.arange(1, len(heights) + 1)
        if len(stages) > _MOST_POINTS:
            early = np.geomspace(1, len(stages), _MOST_POINTS // 3)
            stages = np.union1d(early.round(), np.linspace(1, len(stages), _MOST_POINTS).round()).astype(int)
        return np.log10(stages) if self._log else stages.astype(float), heights[stages - 1]

    def show_stage(self, stage: int) -> None:
        """Move the handle without signalling it."""
        stage = min(max(stage, 1), self.stages)
        self.chosen = None if stage == self.stages else stage
        self._marker.update()

    def show_dots(self, dots: Sequence[Dot]) -> None:
        """The readings at the handle."""
        self._dots = [dot for dot in dots if math.isfinite(dot.height)]
        self._marker.update()

    def _hold(self, held: bool) -> None:
        for item in self.drawn:
            if isinstance(item, pg.PlotCurveItem):
                keep_as_picture(item, held)
        self.held.emit(held)

    def _paint_marker(self, painter: QPainter) -> None:
        colours, knob = theme.colours, self._marker.at(self.place(self.stage), self._knob_height)
        painter.setPen(theme.pen(colours.ink))
        painter.drawLine(knob, QPointF(knob.x(), self.box.height()))
        for dot in self._dots:
            painter.save()
            painter.translate(self._marker.at(self.place(dot.stage), dot.height))
            drawSymbol(painter, dot.symbol, theme.px(11), theme.pen(colours.surface), pg.mkBrush(dot.colour))
            painter.restore()
        edge = theme.px(GRIP_SIZE / 2 + 1)  # in a small plot it would be cut in half
        painter.translate(min(max(knob.x(), edge), self.box.width() - edge), max(knob.y(), edge * 0.7))
        drawSymbol(
            painter, GRIP, theme.px(GRIP_SIZE), theme.pen(colours.ink, GRIP_LINE), pg.mkBrush(colours.surface)
        )

    def _move_to(self, stage: int) -> None:
        before = self.stage
        self.show_stage(stage)
        if self.stage != before:
            self.moved.emit()

    def _step(self, steps: int) -> None:
        self._move_to(self.stage + steps)
        self.settled.emit()
