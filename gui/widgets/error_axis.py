"""The axis of an ensemble's error."""

from engine.data.schema import Schema
from gui.widgets.plot import Plot


def set_error_axis(plot: Plot, schema: Schema, brief: bool = False) -> None:
    """Error rates are drawn as shares, and read as percentages."""
    titles = ("Error rate, %", "Error, %") if schema.classes else ("Mean squared error", "MSE")
    plot.set_axis("left", title=titles[brief], scale=100 if schema.classes else 1)
