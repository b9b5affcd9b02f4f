"""Two models on the same rows."""

import numpy as np

from engine.run import Predictions


def on_shared_rows(a: Predictions, b: Predictions) -> tuple[Predictions, Predictions]:
    """Both, cut down to the rows that both scored."""
    if np.array_equal(a.rows, b.rows):
        return a, b
    return a.take(np.isin(a.rows, b.rows)), b.take(np.isin(b.rows, a.rows))
