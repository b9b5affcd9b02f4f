"""Keeping an explanation quick on a large table."""

import numpy as np

from engine.arrays import Ints


def at_most(rows: Ints, count: int, seed: int) -> Ints:
    """All the rows, or so many at random, in order."""
    return (
        rows
        if len(rows) <= count
        else np.sort(np.random.default_rng(seed).choice(rows, count, replace=False))
    )
