"""A curve from some score to a probability, with the rows above and below it."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.pictures.rug import jitter
from gui.theme import faded, theme
from gui.widgets.plot import Plot


class ChancePlot(Plot):
    def show_scale(self) -> None:
        self.name_ticks("left", ["0", "0.25", "0.5", "0.75", "1"], [0, 0.25, 0.5, 0.75, 1])
        self.set_range(y=(-0.12, 1.12))

    def show_rows(
        self, rows: Ints, places: Floats, classes: Ints, positive: int, opacity: float, spread: float = 0.045
    ) -> None:
        """The positive class lies just above 1, and the rest just below 0."""
        heights = np.where(classes == positive, 1.075, -0.075) + spread * jitter(rows)
        for k in np.unique(classes).tolist():
            own = (classes == k) & np.isfinite(places)
            self.points(
                places[own], heights[own], faded(theme.class_colour(k), opacity), theme.class_symbol(k), 5.5
            )
