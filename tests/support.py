"""Data that many tests need."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.data.samples import samples
from engine.data.schema import Column, Kind, Schema
from engine.models.registry import learner
from engine.progress import Progress

TESTS = Path(__file__).parent
TARGETS = {"kyphosis": "Kyphosis", "letter": "lettr"} | {key: s.target for key, s in samples().items()}


def data_path(name):
    return samples()[name].path if name in samples() else TESTS / "data" / f"{name}.csv"


def from_frame(frame, target):
    """A Dataset made without our file reader: text columns are categories in sorted order."""
    columns, values = {}, {}
    for name, series in frame[frame[target].notna()].items():
        if pd.api.types.is_numeric_dtype(series):
            columns[name], values[name] = Column(name), series.to_numpy(float)
        else:
            coded = pd.Categorical(series)
            columns[name] = Column(
                name, Kind.CATEGORY, tuple(map(str, coded.categories)), bool(coded.ordered)
            )
            values[name] = np.where(coded.codes < 0, np.nan, coded.codes)
    outcome, y = columns.pop(target), values.pop(target)
    x = np.ascontiguousarray(np.column_stack(list(values.values())), float)
    y = y.astype(np.int64) if outcome.is_category else y.copy()
    return Dataset(Schema(tuple(columns.values()), outcome), x, y, np.arange(len(y)))


@cache
def dataset(name):
    return from_frame(pd.read_csv(data_path(name)), TARGETS[name])


def fit(key, data, seed=1, progress=None, **params):
    method = learner(key)
    return method.fit(data, method.complete(params), seed, progress or Progress())
