"""Predictions and tables made by hand."""

import numpy as np
import pandas as pd

from engine.data.schema import Column, Kind, Schema
from engine.run import Partition, Predictions
from tests.support import from_frame


def schema(classes):
    return Schema((), Column("y", Kind.CATEGORY, tuple("abcdefgh"[:classes])))


def predictions(scores, truth, partition=Partition.HELD_OUT):
    """One score a row stands for the second of two classes, unless the truth is a float."""
    scores, truth = np.asarray(scores, float), np.asarray(truth)
    if scores.ndim == 1 and truth.dtype != float:
        scores = np.column_stack([1 - scores, scores])
    return Predictions(partition, np.arange(len(truth)), truth, scores)


def noise(rows, share, seed, signal=0.0):
    """Four numbers and a category. Only `signal` ties the first number to the class."""
    random = np.random.default_rng(seed)
    is_yes = random.permutation(rows) < share * rows
    frame = pd.DataFrame(random.normal(size=(rows, 4)), columns=list("abcd"))
    frame["a"] += signal * is_yes
    frame["kind"] = random.choice(list("pqr"), rows)
    return from_frame(frame.assign(y=np.where(is_yes, "yes", "no")), "y")
