"""A variable's rows within a node, above the improvement that each cut of it brings."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QWidget

from engine.arrays import Bools
from engine.trees.cuts import Cuts
from engine.wording import number
from gui.theme import faded, theme
from gui.widgets.controls import column
from gui.widgets.legend import class_keys
from gui.widgets.plot import SOLID, Plot

_MOST_DOTS = 40
_MOST_KEYS = 8  # the tree's own legend names the classes too


class CutPlots(QWidget):
    def __init__(self, draggable: bool = False) -> None:
        super().__init__()
        self.cuts: Cuts | None = None
        self.spread = Plot(draggable=draggable)
        self.gain = Plot(y_label="Improvement", draggable=draggable)
        self.spread.setAccessibleName("The rows by the variable")
        self.gain.setAccessibleName("The improvement at each cut")
        for plot in (self.spread, self.gain):
            plot.setMinimumHeight(70)
        self._draggable = draggable
        self.spread.set_axis("bottom", labelled=draggable)
        self.setLayout(column(self.spread, self.gain, stretch=(1, 1) if draggable else (3, 5), spacing=0))

    def show_cuts(self, cuts: Cuts | None, known: Bools | None = None, legend: bool = True) -> None:
        """Given `known`, the improvement shows only at the cuts under that mask."""
        self.cuts = cuts
        self.spread.clear()
        self.gain.clear()
        self.spread.set_legend([])
        if cuts is None:
            self.gain.set_labels("No row here has a value for this variable.", "Improvement")
            return
        schema, colours = cuts.schema, theme.colours
        if legend and len(schema.classes) <= _MOST_KEYS:
            self.spread.set_legend(class_keys(schema.classes, symbols=False))
        self.spread.set_labels("", "Rows" if schema.classes else self._target_label(schema.target.name))
        self.gain.set_labels(cuts.column.name + " (uneven scale)" * cuts.axis.uneven, "Improvement")
        self._draw_rows(cuts)
        for plot in (self.spread, self.gain):
            plot.set_axis("bottom", names=tuple(cuts.axis.ticks) if cuts.axis.ticks else None)
        self._barred = self.gain.line([], [], colours.faint, 1)
        self._curve = self.gain.line([], [], colours.accent, 2 if len(cuts) < 300 else 1)
        self._dots = self.gain.points([], [], colours.accent, size=6)
        self.reveal(known)
        self._lines = [plot.guide(0, colours.ink, True, 1.5, SOLID) for plot in (self.spread, self.gain)]
        self._knob = (
            self.gain.handle(0, 0) if self._draggable else self.gain.points([0], [0], colours.ink, size=9)
        )
        self.move_cut(cuts.given)

    def reveal(self, known: Bools | None = None, ceiling: float = 0) -> None:
        """`ceiling` is the least height of the improvement axis."""
        assert self.cuts is not None
        cuts, places = self.cuts, self.cuts.places
        known = np.ones(len(cuts), bool) if known is None else known
        gains = cuts.improvements
        self._curve.setData(places[known], np.where(cuts.allowed, gains, np.nan)[known], connect="finite")
        self._barred.setData(places[known], gains[known])
        dotted = known & cuts.allowed & (len(cuts) <= _MOST_DOTS)
        self._dots.setData(places[dotted], gains[dotted])
        self.gain.set_range(cuts.axis.limits, (0, 1.1 * max(gains.max(initial=0), ceiling) or 1))
        self._line_up()

    def move_cut(self, index: int | None) -> None:
        assert self.cuts is not None
        for item in (*self._lines, self._knob):
            item.setVisible(index is not None)
        if index is not None:
            place = float(self.cuts.places[index])
            self._knob.setPos(place, self.cuts.improvements[index])
            for line in self._lines:
                line.setValue(place)

    def _target_label(self, name: str) -> str:
        room = theme.px(150 if self._draggable else 70)
        return QFontMetrics(theme.font(12)).elidedText(name, Qt.TextElideMode.ElideRight, room)

    def _draw_rows(self, cuts: Cuts) -> None:
        if cuts.points is not None:
            self.spread.points(*cuts.points, faded(theme.colours.muted, 0.45), size=4)
            self.spread.set_range(cuts.axis.limits, None)
            return
        bars = cuts.bars
        assert bars
        tops = np.cumsum(bars.heights, axis=1)
        for k in np.flatnonzero(bars.heights.any(axis=0)).tolist():
            shown = bars.heights[:, k] > 0
            self.spread.bars(
                theme.class_colour(k),
                x0=bars.starts[shown],
                x1=bars.ends[shown],
                y1=tops[shown, k],
                height=bars.heights[shown, k],
            )
        self.spread.set_range(cuts.axis.limits, (0, tops.max()))
        if bars.spike:
            place, height = bars.spike
            on_the_right = place > sum(cuts.axis.limits) / 2
            note = f"tallest bar cut short: {number(height)}"
            self.spread.text(
                cuts.axis.limits[not on_the_right], tops.max(), note, anchor=(not on_the_right, 0.3)
            )

    def resizeEvent(self, event: object) -> None:
        self._line_up()

    def _line_up(self) -> None:
        """Both plots give their upright axes the same room."""
        plots = (self.spread, self.gain)
        for plot in plots:
            plot.set_axis("left", least_room=0)
            plot.frame.settle()
        room = max(plot.frame.rulers["left"].room for plot in plots)
        for plot in plots:
            plot.set_axis("left", least_room=room)
