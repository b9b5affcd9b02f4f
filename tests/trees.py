"""Small tables and fits for the tests of trees."""

import numpy as np
import pandas as pd

from tests.support import from_frame


def table(y, **columns):
    return from_frame(pd.DataFrame({**columns, "y": y}), "y")


def messy_table(seed, rows=120, classes=2, gaps=0.1):
    """Smooth, coarse, sparse and constant numbers and two categories. No classes means regression."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "smooth": random.normal(size=rows),
            "coarse": random.integers(6, size=rows).astype(float),
            "sparse": random.exponential(size=rows) * (random.random(rows) < 0.3),
            "constant": 1.0,
            "few": random.choice(list("abcd"), rows),
            "many": random.choice(list("abcdefghijklmnop"), rows),
        }
    )
    signal = frame.smooth + frame.coarse / 3 + frame["sparse"] + (frame.few < "c") + random.normal(size=rows)
    frame = frame.mask(random.random(frame.shape) < gaps)
    ranks = signal.rank(method="first").astype(int) - 1
    frame["y"] = (ranks * classes // rows).map("class {}".format) if classes else signal
    return from_frame(frame, "y")
