"""What is not a race between learners: reading files, memory and compiling."""

import copy
import os
import platform
import re
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from engine.parallel import CORES
from tests.benchmarks.entrants import ENTRANTS
from tests.benchmarks.jobs import SCIKIT, US, settings
from tests.benchmarks.page import duration, megabytes, table, times
from tests.benchmarks.problems import generated
from tests.benchmarks.timing import median_seconds, new_process
from tests.support import data_path

MOST_ROWS, WIDTH = 1_000_000, 20
FOREST_TREES, TREES_BY_SCIKIT = 100, 10


def _alone(who, work, *arguments, **environment):
    with new_process(who, **environment) as process:
        return process.submit(work, *arguments).result()


def _peak():
    """The most memory that this process has held, in bytes."""
    if sys.platform == "linux":  # where getrusage counts the parent's memory too
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text("utf-8"))[1])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def _write_files(folder):
    churn = data_path("churn")
    header, body = churn.read_bytes().split(b"\n", 1)
    Path(folder, "mixed.csv").write_bytes(header + b"\n" + body * 100)
    for name, rows, width in (("tall", 100_000, 30), ("wide", 200, 5_000)):
        pd.DataFrame(generated(rows, width).x).add_prefix("x").round(6).to_csv(
            Path(folder, f"{name}.csv"), index=False
        )
    tenth = generated(100_000, 19)
    frame = pd.DataFrame(tenth.x).add_prefix("x").round(4).assign(y=np.where(tenth.y, "yes", "no"))
    header, body = frame.to_csv(index=False).encode().split(b"\n", 1)
    Path(folder, "million.csv").write_bytes(header + b"\n" + body * 10)
    return [
        data_path("spam"),
        *(Path(folder, f"{name}.csv") for name in ("tall", "wide", "mixed", "million")),
    ]


def _cost_of_reading(who, path):
    if who == US:
        from engine.data.reading import read_table as read
    else:
        read = pd.read_csv
    read(data_path("iris"))
    before = _peak()
    read(path)
    added = _peak() - before
    return median_seconds(partial(read, path)), added


def reading():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for path in _write_files(folder):
            ours, theirs = (_alone(who, _cost_of_reading, who, path) for who in (US, "pandas"))
            cells = [f"{duration(seconds)}, {megabytes(added)}" for seconds, added in (ours, theirs)]
            size = megabytes(path.stat().st_size)
            rows.append([f"{path.stem} ({size})", *cells, f"**{times(theirs[0] / ours[0])}**"])
    return table(["File", US, "pandas.read_csv", "Ratio"], rows)


def _cost_of_forest(who):
    data = generated(MOST_ROWS, WIDTH)
    trees = FOREST_TREES if who == US else TREES_BY_SCIKIT
    fit, _ = ENTRANTS[who]("forest", settings("forest", data) | {"trees": trees}, data, data)
    start = time.perf_counter()
    forest = fit(1)
    seconds = time.perf_counter() - start
    if who == SCIKIT:  # growing them all would take many minutes, and no less memory than these copies
        forest.estimators_ += [
            copy.deepcopy(forest.estimators_[i % trees]) for i in range(trees, FOREST_TREES)
        ]
    return [who, megabytes(_peak()), duration(seconds / trees)]


def memory():
    _alone(US, _cost_of_compiling, ("forest",))  # the compiler's memory is not the forest's
    rows = [_alone(who, _cost_of_forest, who) for who in (US, SCIKIT)]
    return table(["Forest", "Peak of the whole process", "Time a tree"], rows)


def _cost_of_compiling(models):
    from engine.data.schema import Task
    from engine.warm_up import warm_up

    seconds = []
    for model in models:
        start = time.perf_counter()
        for task in Task:
            warm_up(model, task)
        seconds.append(time.perf_counter() - start)
    return [*seconds, sum(seconds)]


def compiling():
    models = ("tree", "forest", "boosting", "adaboost", "knn", "logistic", "lda", "bayes")
    with tempfile.TemporaryDirectory() as empty:
        # The cache folder follows XDG_CACHE_HOME on Linux, and HOME on macOS.
        cold, warm = (_alone(US, _cost_of_compiling, models, XDG_CACHE_HOME=empty, HOME=empty) for _ in "12")
    rows = zip((*models, "**All**"), map(duration, cold), map(duration, warm), strict=True)
    return table(["Model", "First start", "Later starts"], rows)


def machine():
    cpu = Path("/proc/cpuinfo")
    named = cpu.exists() and re.search(r"model name\s*: (.*)", cpu.read_text("utf-8"))
    script = 'for (p in c("rpart", "ranger")) cat(", ", p, " ", format(packageVersion(p)), sep = "")'
    in_r = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True).stdout
    libraries = ("numba", "numpy", "pandas", "scikit-learn", "ydf", "lightgbm")
    versions = [f"{name} {version(name)}" for name in libraries]
    versions.append(f"xgboost {version('xgboost' if sys.platform == 'darwin' else 'xgboost-cpu')}")
    size = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"Measured on {CORES} cores of {named[1] if named else platform.machine()} with {size:.0f} GB, under "
        f"{platform.system()} and Python {platform.python_version()}, with {', '.join(versions)}{in_r}."
    )
