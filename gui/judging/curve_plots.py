"""ROC and precision-recall plots whose handle sets the threshold."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Signal
from PySide6.QtWidgets import QGraphicsRectItem

from engine.evaluation.intervals import Interval
from engine.evaluation.metrics import METRICS, Counts
from engine.evaluation.sketch import CurvePicture, Line
from engine.evaluation.text import interval_text
from engine.wording import fixed
from gui.theme import faded, theme
from gui.widgets.canvas import keep_as_picture
from gui.widgets.glossary import explained_by
from gui.widgets.legend import Key
from gui.widgets.plot import DASHED, SOLID, Plot
from gui.widgets.plot_frame import PlotFrame

ROC_LABELS = ("False positive rate (1 − specificity)", "True positive rate (sensitivity)")
PRECISION_LABELS = ("Recall (sensitivity)", "Precision (PPV)")
UNIT = (0.0, 1.0)

_MOST_DOTS = 40
_STILL = (pg.PlotCurveItem, pg.BarGraphItem, PlotFrame)


def start_unit_square(plot: Plot, diagonal: bool = True) -> None:
    plot.clear()
    plot.set_range(UNIT, UNIT)
    if diagonal:
        plot.line(UNIT, UNIT, theme.colours.faint, 1, DASHED)


class ThresholdPlot(Plot):
    """A plot on which the mouse and the arrow keys choose a threshold."""

    moved = Signal(float)
    settled = Signal()

    def __init__(self, x_label: str, y_label: str) -> None:
        super().__init__(x_label, y_label, draggable=True)
        self.picture: CurvePicture | None = None
        self.threshold = 0.5
        self._held = False
        self.dragged.connect(self._dragged)
        self.released.connect(self.settled)
        self.stepped.connect(self._stepped)

    def hold_still(self, held: bool) -> None:
        """During a drag, curves and axes are painted from pixmaps. At rest they must export as vectors."""
        if held != self._held:
            self._held = held
            for item in self.scene().items():
                if isinstance(item, _STILL):
                    keep_as_picture(item, held)

    def threshold_at(self, picture: CurvePicture, x: float, y: float) -> float:
        raise NotImplementedError

    def follow(self, threshold: float, counts: Counts) -> None:
        raise NotImplementedError

    def threshold_after(self, picture: CurvePicture, steps: int) -> float:
        return picture.nudged(self.threshold, steps)

    def _dragged(self, x: float, y: float) -> None:
        if self.picture:
            self.moved.emit(self.threshold_at(self.picture, x, y))

    def _stepped(self, steps: int) -> None:
        if self.picture:
            self.moved.emit(self.threshold_after(self.picture, steps))
            self.settled.emit()


class _CurvePlot(ThresholdPlot):
    """The handle sits on a curve, and goes to the point nearest the pointer."""

    def _add_points(self, picture: CurvePicture, points: Line, colour: str) -> None:
        self.picture, self._points = picture, points
        if len(points[0]) <= _MOST_DOTS:
            known = np.isfinite(points[1])
            self.points(points[0][known], points[1][known], colour, size=6)
        self.knob = self.handle(0, 0)

    def threshold_at(self, picture: CurvePicture, x: float, y: float) -> float:
        across, up = (self._points[0] - x) * self.box.width(), (self._points[1] - y) * self.box.height()
        step = int(picture.sketch.steps[np.nan_to_num(np.hypot(across, up), nan=np.inf).argmin()])
        return self.threshold if step == picture.curve.step(self.threshold) else picture.curve.threshold(step)

    def threshold_after(self, picture: CurvePicture, steps: int) -> float:
        """Right and up move the handle right and up, which lowers the threshold."""
        return picture.stepped(self.threshold, -steps)


class RocPlot(_CurvePlot):
    def __init__(self) -> None:
        super().__init__(*ROC_LABELS)
        explained_by(self, "roc")

    def draw(self, picture: CurvePicture, colour: str, level: float = 0.95) -> None:
        start_unit_square(self)
        self.line(*picture.sketch.roc, colour)
        self.rectangle = QGraphicsRectItem()
        self.rectangle.setPen(theme.pen(theme.colours.muted))
        self.rectangle.setBrush(faded(theme.colours.muted, 0.16))
        self.addItem(self.rectangle, ignoreBounds=True)
        self._add_points(picture, picture.sketch.roc, colour)
        self.knob.setSize(theme.px(11))  # small enough to leave the rectangle in sight
        interval = picture.auc_intervals[level]
        label = f"AUC {fixed(picture.curve.auc)}" + (f" ({interval_text(interval)})" if interval else "")
        self.set_legend([Key(label, colour, dash=SOLID), Key("Chance", theme.colours.faint, dash=DASHED)])

    def follow(self, threshold: float, counts: Counts) -> None:
        self.threshold = threshold
        self.knob.setPos(counts.fp / counts.negatives, counts.tp / counts.positives)

    def show_rectangle(self, sensitivity: Interval, specificity: Interval) -> None:
        (bottom, top), (low, high) = sensitivity, specificity
        self.rectangle.setRect(QRectF(1 - high, bottom, high - low, top - bottom))


class PrecisionPlot(_CurvePlot):
    def __init__(self) -> None:
        super().__init__(*PRECISION_LABELS)

    def draw(self, picture: CurvePicture, colour: str) -> None:
        start_unit_square(self, diagonal=False)
        self.guide(picture.curve.prevalence, theme.colours.faint)
        self.line(*picture.sketch.precision_steps, colour)
        self._add_points(picture, picture.sketch.precision_recall, colour)
        self.set_legend(
            [
                Key(f"Average precision {fixed(picture.average_precision)}", colour, dash=SOLID),
                Key(f"Chance {fixed(picture.curve.prevalence)}", theme.colours.faint, dash=DASHED),
            ]
        )

    def follow(self, threshold: float, counts: Counts) -> None:
        self.threshold = threshold
        precision = METRICS["ppv"].of(counts)
        self.knob.setVisible(precision is not None)
        self.knob.setPos(counts.tp / counts.positives, precision or 0)
