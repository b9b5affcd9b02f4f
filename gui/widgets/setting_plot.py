"""A plot along the values of one setting."""

import numpy as np
from PySide6.QtCore import Qt

from engine.arrays import Floats
from engine.models.parameters import Number
from engine.tuning.values import places
from gui.widgets.plot import SOLID, Colour, Plot


def value_text(value: float) -> str:
    return f"{value:,.10g}"


class SettingPlot(Plot):
    def __init__(self, draggable: bool = False) -> None:
        super().__init__(draggable=draggable)
        self.places: Floats = np.zeros(0)

    def begin(
        self,
        parameter: Number,
        values: tuple[float, ...],
        y_label: str,
        y_range: tuple[float, float] | None = None,
    ) -> None:
        """Clear the plot for a new drawing."""
        self.clear()
        self.places = places(parameter, values)
        direction = "higher" if parameter.higher_is_simpler else "lower"
        self.set_labels(f"{parameter.label}: {direction} is simpler", y_label)
        margin = 0 if len(values) > 1 else 1
        self.set_range((self.places[0] - margin, self.places[-1] + margin), y_range)
        self.name_ticks("bottom", [value_text(value) for value in values], self.places.tolist())

    def trace(self, heights: Floats, colour: Colour, symbol: str = "o", dash: Qt.PenStyle = SOLID) -> None:
        """One height a value, NaN where it is not known yet."""
        if (known := ~np.isnan(heights)).any():
            self.line(self.places, heights, colour, dash=dash)
            self.points(self.places[known], heights[known], colour, symbol, 6)
