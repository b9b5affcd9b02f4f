"""Loading a learner's compiled code, or compiling it on a first start, before it is needed."""

from contextlib import suppress
from functools import cache

import numpy as np

from engine.data.dataset import Dataset
from engine.data.schema import Column, Kind, Schema, Task
from engine.errors import UserError
from engine.folds import Method, Validation
from engine.models.registry import learner, learners
from engine.progress import Progress
from engine.run import Spec
from engine.running import run_spec

_ROWS = 40
_COMPILED = ("tree", "forest", "boosting", "adaboost", "knn")


def _tiny_data(task: Task) -> Dataset:
    """With a category and a gap, so that every kind of split is tried."""
    rows = np.arange(_ROWS)
    x = np.column_stack([rows, rows * 7 % 11, rows % 3]).astype(float)
    x[0, 0] = np.nan
    predictors = (Column("a"), Column("b"), Column("c", Kind.CATEGORY, ("x", "y", "z")))
    if task == Task.REGRESSION:
        return Dataset(Schema(predictors, Column("y")), x, rows * 0.5, rows)
    y = ((rows >= _ROWS // 2) ^ (rows % 7 == 0)).astype(np.int64)
    return Dataset(Schema(predictors, Column("y", Kind.CATEGORY, ("no", "yes"))), x, y, rows)


@cache
def warm_up(key: str, task: Task) -> None:
    """After this, the time of a fit is the fit's alone."""
    method = learner(key)
    if task in method.tasks:
        small = {"trees": 2, "cp_folds": 2, "column": "a"}
        params = {p.name: small[p.name] for p in method.parameters if p.name in small}
        with suppress(UserError):  # a learner may refuse these few rows, and still suit the user's
            run_spec(_tiny_data(task), Spec(key, params), Validation(Method.NONE), Progress())


def warm_up_all(progress: Progress) -> None:
    for key in _COMPILED:
        for task in Task:
            progress.check()
            warm_up(key, task)
    learners()
