"""Plots along the score axis, with the threshold as an upright line."""

from collections.abc import Iterable

import numpy as np

from engine.arrays import Floats
from engine.evaluation.metrics import METRICS, Counts
from engine.evaluation.sketch import CurvePicture, metric_lines
from engine.selecting import evenly
from gui.judging.curve_plots import UNIT, ThresholdPlot
from gui.judging.sides import Sides
from gui.text import tooltip
from gui.theme import faded, theme
from gui.widgets.legend import Key
from gui.widgets.plot import SOLID, Plot

_MOST_MARKS = 500
_NAME_WIDTH = 36  # with half the grip
# One tall bar would flatten many others, as a forest's at 0 does, or hide a tree's small leaves.
_FEW_BARS, _SPIKE, _SLIVER = 10, 0.25, 0.04
_NAME_HEIGHT, _HALF_A_GRIP = 14, 9
_COMPRESSED = "A bar’s height is the square root of its share of the class, so that short bars still show."


def draw_metric_lines(plot: Plot, x: Floats, counts: Counts, keys: Iterable[str]) -> list[Key]:
    """Each metric keeps one colour and dash."""
    legend = []
    for key in keys:
        position = list(METRICS).index(key)
        colour, dash = theme.spare_colour(position), theme.model_dash(position)
        plot.line(x, METRICS[key].along(counts), colour, 2, dash)
        legend.append(Key(METRICS[key].short_title, colour, dash=dash))
    return legend


class _AxisPlot(ThresholdPlot):
    def _add_marker(self, picture: CurvePicture, height: float) -> None:
        self.picture = picture
        self._line = self.guide(0, theme.colours.ink, upright=True, width=1.5, dash=SOLID)
        self.knob = self.grip(0, height)

    def threshold_at(self, picture: CurvePicture, x: float, y: float) -> float:
        return picture.rounded(x)

    def follow(self, threshold: float, counts: Counts) -> None:
        assert self.picture
        self.threshold = threshold
        x = float(np.clip(threshold, *self.picture.span))
        self._line.setValue(x)
        self.knob.setX(x)


class ScoresPlot(_AxisPlot):
    """Negative rows above the axis and positive below: the four parts then lie as in the matrix."""

    def __init__(self) -> None:
        super().__init__("Score", "Share")
        self.name_ticks("left", [])
        self._marks = None
        self._tallest = 1.0
        self.box.sigResized.connect(self._make_room)

    def draw(self, picture: CurvePicture, sides: Sides) -> None:
        bars, curve, (low, high) = picture.bars, picture.curve, picture.span
        shares = np.array([bars.negatives / curve.negatives, bars.positives / curve.positives])
        has_sliver = shares[shares > 0].min() < _SLIVER * shares.max()
        has_spike = shares.max() > _SPIKE and (len(bars.centres) > _FEW_BARS or has_sliver)
        heights = np.sqrt(shares) if has_spike else shares
        self._tallest = float(heights.max())
        self.clear()
        self.set_range(picture.span, (-1, 1))
        self.guide(0, theme.colours.control, dash=SOLID).setZValue(-1)
        for height, colour, sign in zip(heights, sides.colours, (1, -1), strict=True):
            self.bars(faded(colour, 0.9), x=bars.centres, width=bars.width * 0.88, height=sign * height)
        # The anchor takes off the margin that Qt leaves around text.
        self.parts = {
            name: self.text(
                high if right else low, sign * self._tallest, name, anchor=(right, 0.5 + 0.3 * sign)
            )
            for name, right, sign in (("TN", 0, 1), ("FP", 1, 1), ("FN", 0, -1), ("TP", 1, -1))
        }
        self._add_marker(picture, 0)
        self._make_room()
        self.set_labels(sides.score_label, "√ share" if has_spike else "Share of class")
        self.setToolTip(tooltip(_COMPRESSED if has_spike else ""))
        self.set_legend(
            [Key(f"Truly {name}", colour) for name, colour in zip(sides.names, sides.colours, strict=True)]
        )

    def _make_room(self) -> None:
        """The names of the four parts stand beyond the tallest bar, however low the plot is."""
        half = max(self.box.height() / 2, 1)
        reach = self._tallest / max(1 - theme.px(_NAME_HEIGHT) / half, 0.3)
        self.box.setYRange(-reach, reach, padding=0)
        if self.picture:
            self.knob.setY(reach * (1 - theme.px(_HALF_A_GRIP) / half))  # at the top, where it hides no bar
            self._name_parts(self.picture)

    def follow(self, threshold: float, counts: Counts) -> None:
        super().follow(threshold, counts)
        assert self.picture
        self._name_parts(self.picture)

    def _name_parts(self, picture: CurvePicture) -> None:
        """A part's name goes before the line would pass it."""
        low, high = picture.span
        near = (high - low) * theme.px(_NAME_WIDTH) / max(self.box.width(), 1)
        for name, text in self.parts.items():
            room = self.knob.x() - text.x()
            text.setVisible((room if name.endswith("N") else -room) > near)

    def mark(self, negatives: Floats, positives: Floats) -> None:
        """Ticks at the scores of the marked rows."""
        self.removeItem(self._marks)
        above, below = evenly(negatives, _MOST_MARKS), evenly(positives, _MOST_MARKS)
        heights = np.repeat([1, -1], [len(above), len(below)]) * self._tallest / 5
        self._marks = self.error_bars(np.append(above, below), 0 * heights, heights, theme.colours.ink)


class MetricsPlot(_AxisPlot):
    def __init__(self) -> None:
        super().__init__("Threshold", "")

    def draw(self, picture: CurvePicture, keys: list[str]) -> None:
        thresholds, counts = metric_lines(picture.curve, *picture.span)
        lowest = min((np.nanmin(METRICS[key].along(counts), initial=0) for key in keys), default=0)
        self.clear()
        self.set_range(picture.span, (float(lowest), UNIT[1]))
        self.set_legend(draw_metric_lines(self, thresholds, counts, keys))
        self._add_marker(picture, 0.04)
