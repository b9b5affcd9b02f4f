"""Loading a learner's compiled code, or compiling it on a first start, before it is needed."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache, partial
from importlib import import_module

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
def warm_up(key: str, task: Task = Task.CLASSIFICATION) -> None:
    """After this, the time of a fit is the fit's alone."""
    method = learner(key)
    if task in method.tasks:
        small = {"trees": 2, "column": "a"}
        params = {p.name: small[p.name] for p in method.parameters if p.name in small}
        with suppress(UserError):  # a learner may refuse these few rows, and still suit the user's
            run_spec(_tiny_data(task), Spec(key, params), Validation(Method.NONE), Progress())


def warm_up_all(progress: Progress) -> None:
    """What a first click needs comes first. There is a message only while something really compiles."""
    import_module("engine.data.reading")
    import_module("engine.project.opening")
    for index, key in enumerate(_COMPILED):
        message = f"First start: compiling the code for {learner(key).title.lower()}. This happens only once."
        with on_compiling(partial(progress.on_step, index / len(_COMPILED), message)):
            warm_up(key)
        progress.preview(key)
    learners()


def on_compiling(notice: Callable[[], None]) -> AbstractContextManager[object]:
    """Within this block, `notice` is called whenever numba compiles, and not when it loads from its cache."""
    import_module("numba")  # whole: starting from a part could deadlock with another thread's import
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            notice()

        def on_end(self, _: object) -> None:
            pass

    return event.install_listener("numba:compile", Listener())
