"""Growing a tree and its cp table by rpart's rules."""

from dataclasses import replace
from itertools import count

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.errors import UserError
from engine.models.parameters import Params
from engine.parallel import parallel_map
from engine.progress import Progress
from engine.trees.abilities import CpTable
from engine.trees.codes import LEFT, LEVELS, NO_SIDE, RIGHT
from engine.trees.costs import Costs
from engine.trees.grower import Grower, Rules, in_data_units
from engine.trees.pruning import held_out_losses, subtree_table, with_xerror
from engine.trees.tree import OtherSplits, Tree

MOST_EXHAUSTIVE_LEVELS = 12


def rpart_rules(params: Params) -> Rules:
    """From whichever settings are given. As in rpart, each of the two sizes follows the other."""
    minsplit, minbucket = params.get("minsplit"), params.get("minbucket")
    if minsplit is None:
        minsplit = 20 if minbucket is None else 3 * minbucket
    return Rules(
        cart=True,
        information=params.get("criterion") == "information",
        explain=True,
        minsplit=minsplit,
        minbucket=max(round(minsplit / 3), 1) if minbucket is None else minbucket,
        depth=params.get("depth", 30),
        competitors=4,
        surrogates=params.get("surrogates", 5),
        exhaustive=MOST_EXHAUSTIVE_LEVELS,
    )


def usable_rows(data: Dataset) -> Bools:
    """Those with some weight and, as in rpart, some predictor; unless no row has any."""
    weighty = data.row_weights > 0
    if not weighty.any():
        raise UserError("There are no rows to grow a tree from.")
    usable = weighty & np.isfinite(data.x).any(axis=1)
    return usable if usable.any() else weighty


def grow_with_table(
    data: Dataset, used: Bools, costs: Costs, rules: Rules, cp: float, folds: Ints | None, progress: Progress
) -> tuple[Tree, CpTable]:
    """The full tree of the `used` rows, and its table: with xerror if there are `folds` of the real rows."""
    weights = data.row_weights * used
    grower = Grower(data, weights, costs, progress)
    y = data.y if data.schema.classes else data.y / grower.unit
    root_risk = float(grower.grow(used, replace(rules, depth=0)).risk[0])  # type: ignore[index]
    rules = replace(rules, alpha=cp * root_risk)

    held = [] if folds is None else [(folds == k) & used[: data.real_rows] for k in np.unique(folds)]
    held = [rows for rows in held if rows.any()]
    trainings = [data.with_derived(~rows) & used for rows in held] if len(held) > 1 else []
    shares = [weights[rows].sum() / weights.sum() for rows in trainings]
    fold_rules = replace(rules, explain=False, competitors=0)
    jobs = [(used, rules)] + [
        (rows, replace(fold_rules, alpha=rules.alpha * share))
        for rows, share in zip(trainings, shares, strict=True)
    ]
    begun = count()

    def grow_one(job: tuple[Bools, Rules]) -> Tree:
        done = next(begun)
        progress(
            done / len(jobs), f"Growing cp fold {done} of {len(trainings)}" if done else "Growing the tree"
        )
        return grower.grow(*job)

    grown, *fold_trees = parallel_map(grow_one, jobs)
    assert grown.complexity is not None
    tree = replace(grown, complexity=grown.complexity / (root_risk or 1)).keeping(
        grown.complexity > rules.alpha
    )
    tree = replace(tree, neighbours=grower.ranked.neighbours(tree.variable, tree.cut))
    table = subtree_table(tree, cp)
    if fold_trees and len(tree) > 1:
        scoring = _scoring_weights(data, weights)

        def score_fold(k: int) -> Floats:
            progress.check()
            limits = table.typical_cp * root_risk * shares[k]
            return held_out_losses(
                fold_trees[k], data.x, np.flatnonzero(held[k]), y, scoring, costs.matrix, limits
            )

        losses = np.sum([score_fold(k) for k in range(len(fold_trees))], axis=0)
        table = with_xerror(table, losses, scoring.sum(), root_risk)
    return ready_to_predict(in_data_units(tree, grower.unit), data), table


def _scoring_weights(data: Dataset, weights: Floats) -> Floats:
    """Only real rows are scored, so each takes on the weight of the rows that balancing made from it."""
    real, derived = weights[: data.real_rows], weights[data.real_rows :]
    if data.parents is None:
        return real
    return real + np.bincount(data.parents.ravel(), np.repeat(derived / 2, 2), len(real))


def ready_to_predict(tree: Tree, data: Dataset) -> Tree:
    """With the two rules by which rpart's `predict` departs from its fitting.

    A row that nothing can place joins the child with more rows, and stops on a tie. An ordered category's
    level that lies right on a cut goes with the lower levels.
    """
    assert tree.size is not None and tree.surrogates is not None
    lead = tree.size[tree.left] - tree.size[np.minimum(tree.left + 1, len(tree) - 1)]
    missing = np.select([lead > 0, lead < 0], [LEFT, RIGHT], NO_SIDE).astype(np.int8)
    ordered = np.array([column.is_category and column.ordered for column in data.schema.predictors] + [False])

    def cuts(table: Tree | OtherSplits) -> Floats:
        return np.where(
            ordered[table.variable] & (table.test != LEVELS), np.floor(table.cut) + 0.5, table.cut
        )

    others = {
        name: replace(table, cut=cuts(table))
        for name in ("competitors", "surrogates")
        if (table := getattr(tree, name)) is not None
    }
    return replace(tree, missing=missing, cut=cuts(tree), **others)
