"""A plot along the trees of an ensemble, with a handle that scrubs through them."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt, Signal

from engine.arrays import Floats
from gui.theme import theme
from gui.widgets.canvas import keep_as_picture
from gui.widgets.plot import SOLID, Colour, Plot

_LADDER = [digit * 10**power for power in range(5) for digit in (1, 2, 5)]
_MOST_POINTS = 600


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
        self._marker: tuple[Any, Any, float] | None = None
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
        rungs = [rung for rung in _LADDER if rung <= stages] if log else range(1, stages + 1)
        if log or stages < 10:
            self.name_ticks("bottom", [f"{rung:,}" for rung in rungs], [self.place(rung) for rung in rungs])
        else:
            self.name_ticks("bottom", None)
        self._marker = self.guide(0, theme.colours.ink, upright=True, dash=SOLID), self.handle(0, high), high
        self._place_marker()

    def place(self, stage: float) -> float:
        return math.log10(stage) if self._log else stage

    def curve(self, values: ArrayLike, colour: Colour, width: float = 2, dash: Qt.PenStyle = SOLID) -> Any:
        """One value a stage."""
        return self.line(*self._thinned(values), colour, width, dash)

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
        self._place_marker()

    def _hold(self, held: bool) -> None:
        for item in self.plotItem.items:
            if isinstance(item, pg.PlotCurveItem):
                keep_as_picture(item, held)
        self.held.emit(held)

    def _place_marker(self) -> None:
        if self._marker:
            line, knob, top = self._marker
            line.setValue(self.place(self.stage))
            knob.setPos(self.place(self.stage), top)

    def _move_to(self, stage: int) -> None:
        before = self.stage
        self.show_stage(stage)
        if self.stage != before:
            self.moved.emit()

    def _step(self, steps: int) -> None:
        self._move_to(self.stage + steps)
        self.settled.emit()
