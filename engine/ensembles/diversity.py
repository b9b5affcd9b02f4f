"""How alike a forest's trees are, and how that moves with m, the predictors that a split may try."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.ensembles.members import misses, out_of_bag
from engine.folds import Validation, assign_folds, held_out
from engine.models.abilities import OutOfBag
from engine.models.forest import usual_tried
from engine.models.registry import learner
from engine.progress import Progress
from engine.selecting import at_most, largest
from engine.trees.abilities import Bagged
from engine.trees.routing import route_grove

TREES = 100
_MOST_ROWS = 3_000
_MOST_VALUES = 9
_TREES_A_THIRD = 25
_MOST_CUTS = 10  # small tables are cut into thirds again and again


@dataclass(frozen=True, eq=False)
class Diversity:
    tried: int
    roots: Ints  # for each predictor, the trees whose first split is on it
    correlation: float  # see tree_correlation
    tree_error: float  # of one tree out of bag, on average
    forest_error: float


@dataclass(frozen=True, eq=False)
class Sweep:
    forests: dict[int, Diversity]  # by m; bagging is the largest
    rows: int


def commonest_roots(forests: list[Diversity], schema: Schema, most: int) -> tuple[list[str], Ints]:
    """The predictors that most often take the root, the rest as one, and each forest's count of them."""
    roots = np.array([forest.roots for forest in forests])
    order = largest(roots.sum(axis=0), int(roots.any(axis=0).sum()))
    if len(order) <= most:
        return [schema.names[j] for j in order], roots[:, order]
    top, rest = np.split(order, [most - 1])
    names = [*(schema.names[j] for j in top), f"{len(rest):,} others"]
    return names, np.column_stack([roots[:, top], roots[:, rest].sum(axis=1)])


def usual_values(width: int) -> dict[str, int]:
    """The textbook's three values of m, falling. Of two that are equal, p/2 gives way, and then √p."""
    names = {max(width // 2, 1): "p/2", int(np.sqrt(width)): "√p", width: "p"}
    return {names[tried]: tried for tried in sorted(names, reverse=True)}


def values_to_try(width: int) -> list[int]:
    if width <= _MOST_VALUES:
        return list(range(1, width + 1))
    spread = np.geomspace(1, width, 5).round().astype(np.int64)[[0, 1, 3]]
    return sorted({*spread.tolist(), max(width // 3, 1), *usual_values(width).values()})


def _grown(data: Dataset, tried: int, trees: int, seed: int, progress: Progress) -> Bagged:
    forest = learner("forest")
    model = forest.fit(data, forest.complete({"trees": trees, "m": tried}), seed, progress.quiet())
    assert isinstance(model, Bagged)
    return model


def _mean_and_variance(model: Bagged, data: Dataset) -> tuple[Floats, float]:
    """The trees' mean prediction for each row, and their variance about it. A vote is a 1 for its class."""
    ends, trees = route_grove(model.grove, data.x), model.tree_count
    if not data.schema.classes:
        said = model.grove.nodes.value[ends]
        return said.mean(axis=0)[:, None], float(said.var(axis=0, ddof=1).mean())
    labels = model.grove.nodes.label[ends]
    shares = np.column_stack([(labels == k).mean(axis=0) for k in range(len(data.schema.classes))])
    return shares, float((shares * (1 - shares)).sum(axis=1).mean()) * trees / (trees - 1)


def tree_correlation(data: Dataset, tried: int, seed: int, progress: Progress) -> float:
    """The ρ in a forest's variance, ρσ² + (1 − ρ)σ²/B: the share of a tree's variance that averaging leaves.

    It is a correlation over training samples, so one forest cannot show it. Forests grown on two separate
    thirds of the rows are compared on the last third: what they disagree on comes from their samples.
    """
    if len(data) < 6:
        return np.nan
    between = within = 0.0
    for cut in range(int(np.clip(2 * _MOST_ROWS // len(data), 2, _MOST_CUTS))):
        third = assign_folds(replace(data, folds=None), 3, seed + cut)
        parts = [data.take(third == k) for k in range(3)]
        forests = [
            _grown(part, tried, _TREES_A_THIRD, seed + 3 * cut + k, progress) for k, part in enumerate(parts)
        ]
        for k, part in enumerate(parts):
            (first, spread), (second, other) = (_mean_and_variance(forests[k - j], part) for j in (1, 2))
            within += (spread + other) / 2
            between += ((first - second) ** 2).sum(axis=1).mean() / 2
    between = max(between - within / _TREES_A_THIRD, 0)
    return float(between / (between + within)) if between + within > 0 else np.nan


def diversity(data: Dataset, tried: int, seed: int, progress: Progress) -> Diversity:
    model = _grown(data, tried, TREES, seed, progress)
    assert isinstance(model, OutOfBag)
    errors = np.concatenate(
        [misses(tree, data.take(out_of_bag(model, k, data))) for k, tree in enumerate(model.grove)]
    )
    tree_error = float(np.mean(errors**2)) if len(errors) else np.nan
    first = model.grove.nodes.variable[model.grove.roots]
    roots = np.bincount(first[first >= 0], minlength=data.x.shape[1])
    correlation = tree_correlation(data, tried, seed, progress)
    return Diversity(tried, roots, correlation, tree_error, float(model.oob_errors[-1]))


def sweep(data: Dataset, validation: Validation, progress: Progress) -> Sweep:
    """A small forest for each m, previewed in turn. This helps to choose m, so held-out rows stay unseen."""
    seed, width = validation.seed, data.x.shape[1]
    rows = np.flatnonzero(~held_out(data, validation))
    if data.groups is not None:  # one row of each, or out-of-bag rows would not be new to a tree
        rows = np.random.default_rng(seed).permutation(rows)
        rows = np.sort(rows[np.unique(data.groups[rows], return_index=True)[1]])
    training = data.take(at_most(rows, _MOST_ROWS, seed))
    forests: dict[int, Diversity] = {}
    order = list(dict.fromkeys([usual_tried(data.schema), width, *values_to_try(width)]))
    for done, tried in enumerate(order):
        progress(done / len(order), f"Growing forests with m = {tried}")
        forests[tried] = diversity(training, tried, seed, progress)
        found = Sweep(dict(sorted(forests.items())), len(training))
        progress.preview(found)
    return found
