"""How time and memory grow with the rows."""

import math
import tracemalloc
from functools import partial

import numpy as np

from engine.progress import Progress
from engine.trees.costs import costs_of
from engine.trees.grower import Grower
from engine.trees.routing import route
from engine.trees.rpart import rpart_rules
from tests.benchmarks.entrants import ENTRANTS
from tests.benchmarks.jobs import US, settings
from tests.benchmarks.page import duration, megabytes, table, times
from tests.benchmarks.problems import problem
from tests.benchmarks.timing import measure, process_of

SIZES = ("fewer", "more")
MODELS = ("tree", "forest", "adaboost", "boosting", "logistic", "lda", "bayes")
CHANGES = {"forest": {"trees": 10}}
DEEP = {"tree": "rpart", "forest": "ranger"}


def _fitting(model, name):
    training, held_out = problem(name)
    fit, _ = ENTRANTS[US](model, settings(model, training) | CHANGES.get(model, {}), training, held_out)
    return partial(fit, 1)


def _seconds(who, model, name):
    return np.median(measure(who, model, name, **CHANGES.get(model, {})).seconds["fit"])


def _peak_memory(model, name):
    fit = _fitting(model, name)
    tracemalloc.start()
    fit()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def _visits(model, name):
    """The rows of all the nodes that one tree splits: what any grower with these splits must search."""
    data = problem(name).training
    if model == "tree":  # as grown, for even cp 0 prunes the splits that change no prediction
        ones = np.ones(len(data))
        tree = Grower(data, ones, costs_of(data, ones, {}), Progress()).grow(ones > 0, rpart_rules({}))
        return tree.size[~tree.is_leaf].sum()
    forest = _fitting(model, name)()
    drawn = (np.flatnonzero(forest.bag(index, data)) for index in range(forest.tree_count))
    return np.mean(
        [tree.depth[route(tree, data.x, rows)].sum() for tree, rows in zip(forest.grove, drawn, strict=True)]
    )


def _ours(work, model):
    return np.array([process_of(US).submit(work, model, name).result() for name in SIZES])


def _change(text, pair):
    return f"{text(pair[0])} → {text(pair[1])} (**{times(pair[1] / pair[0])}**)"


def growth():
    fewer, more = (len(problem(name).training) for name in SIZES)
    n_log_n = more / fewer * math.log(more) / math.log(fewer)
    # Timing comes first, so that memory does not count the loading of code.
    seconds = {model: np.array([_seconds(US, model, name) for name in SIZES]) for model in MODELS}
    costs = [
        [model, _change(duration, seconds[model]), _change(megabytes, _ours(_peak_memory, model))]
        for model in MODELS
    ]
    causes = []
    for model, peer in DEEP.items():
        visits = _ours(_visits, model)
        each, theirs = seconds[model] / visits, [_seconds(peer, model, name) for name in SIZES]
        cells = _change("{:,.0f}".format, visits), times(each[1] / each[0]), _change(duration, theirs)
        causes.append([model, *cells[:2], f"{peer}: {cells[2]}"])
    header = ["Model", f"Time (n log n is {times(n_log_n)})", f"Memory (n is {times(more / fewer)})"]
    why = table(["Model", "Row visits a tree", "Time a visit", "A peer’s time"], causes)
    return f"{table(header, costs)}\n\n{why}"
