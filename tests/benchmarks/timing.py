"""Timing one contender on one problem, in a process that it shares with no other."""

import os
import subprocess
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from unittest import mock

import numpy as np

from engine.parallel import CORES
from tests.benchmarks.entrants import ENTRANTS, roc
from tests.benchmarks.jobs import US, settings
from tests.benchmarks.problems import cp_folds, problem, quality

# Runs are repeated for ENOUGH seconds and FEWEST times, but stop at MOST times or after LONGEST seconds.
ENOUGH, LONGEST, FEWEST, MOST = 0.5, 2.0, 3, 25
IN_R = ("rpart", "ranger")
_SETTLING = 0.1  # seconds for the last contender's threads to stop spinning


@dataclass
class Result:
    seconds: dict  # for "fit" and "predict", the time of each run
    qualities: list  # on the held-out rows, one for each seed
    tree: list = field(default_factory=list)  # the cp table's columns, then the held-out predictions


def new_process(who, **environment):
    """Ours has one BLAS thread, as in the app, where the engine spreads the work. A peer keeps its own."""
    if who == US:
        environment |= {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}
    process = ProcessPoolExecutor(1, get_context("spawn"))
    with mock.patch.dict(os.environ, environment):
        process.submit(warnings.simplefilter, "ignore").result()
    return process


process_of = cache(new_process)


def runs(work, most=MOST):
    """Yields the seconds and the answer of `work(seed)`, for one seed after another."""
    spent = 0.0
    for seed in range(1, most + 1):
        start = time.perf_counter()
        answer = work(seed)
        seconds = time.perf_counter() - start
        yield seconds, answer
        spent += seconds
        if spent > (ENOUGH if seed >= FEWEST else LONGEST):
            return


def median_seconds(work):
    return float(np.median([seconds for seconds, _ in runs(lambda _: work())]))


@cache
def measure(who, model, name, split=0, most=MOST, **changes):
    """In `most` runs or fewer, with any `changes` to the usual settings."""
    task = who, model, name, split, most, changes
    time.sleep(_SETTLING)
    if who in IN_R:
        return _in_r(*task)
    return process_of(who).submit(_in_python, *task).result()


def _in_python(who, model, name, split, most, changes):
    training, held_out = problem(name, split)
    if model == "roc":
        work = roc(who, training)
        area = work()[-1]
        return Result({"fit": [median_seconds(work)]}, [area])
    given = settings(model, training) | changes
    # A small fit first, so that nobody is timed while importing or loading compiled code.
    few = training.take(np.arange(min(len(training), 2_000)))
    fit, predict = ENTRANTS[who](model, given | ({"trees": 2} if "trees" in given else {}), few, few)
    predict(fit(0))

    fit, predict = ENTRANTS[who](model, given, training, held_out)
    result = Result({"fit": [], "predict": []}, [])

    def fit_and_predict(seed):
        start = time.perf_counter()
        fitted = fit(seed)
        between = time.perf_counter()
        scores = predict(fitted)
        result.seconds["fit"].append(between - start)
        result.seconds["predict"].append(time.perf_counter() - between)
        return fitted, scores

    for _, (fitted, scores) in runs(fit_and_predict, most):
        result.qualities.append(quality(scores, held_out))
        if model == "tree":
            table = fitted.cp_table
            result.tree = [table.cp, table.nsplit, table.rel_error, table.xerror, scores.ravel()]
    return result


def _in_r(who, model, name, split, most, changes):
    training, held_out = problem(name, split)
    columns = (*training.schema.predictors, training.schema.target)
    numbers = settings(model, training) | changes | {"rows": len(training), "threads": CORES}
    numbers |= {"enough": ENOUGH, "longest": LONGEST, "fewest": FEWEST, "most": most}
    with tempfile.TemporaryDirectory() as folder:

        def give(file, values):
            np.asarray(values, np.float64).tofile(Path(folder, file))

        def take(file):
            return np.fromfile(Path(folder, file))

        give("cells", np.concatenate([np.column_stack([data.x, data.y]) for data in (training, held_out)]))
        give("levels", [len(column.levels) for column in columns])
        give("folds", cp_folds(training) + 1)
        arguments = [f"{key}={value}" for key, value in numbers.items()]
        subprocess.run(
            ["Rscript", Path(__file__).with_name("peers.R"), who, *arguments], cwd=folder, check=True
        )
        seconds = take("seconds").tolist()
        shape = (len(held_out), -1) if training.schema.classes else (len(held_out),)
        scores = take("scores").reshape(len(seconds), *shape)
        tree = [*take("cp_table").reshape(5, -1)[:4], scores[0].ravel()] if model == "tree" else []
    return Result({"fit": seconds}, [quality(each, held_out) for each in scores], tree)
