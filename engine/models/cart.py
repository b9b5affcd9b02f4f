"""A classification or regression tree (CART), as R's rpart grows and prunes it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Schema, Task
from engine.folds import assign_folds
from engine.models.learner import BOTH_TASKS, Learner
from engine.models.parameters import Choice, ClassMatrix, Integer, Number, Params, PerClass
from engine.progress import Progress
from engine.stored import Stored
from engine.trees import printing
from engine.trees.abilities import CpTable
from engine.trees.costs import costs_of
from engine.trees.lone_tree import LoneTree
from engine.trees.rpart import MOST_EXHAUSTIVE_LEVELS, grow_with_table, rpart_rules, usable_rows
from engine.trees.tree import Tree
from engine.wording import counted, quoted_list

_RULES_BY_XERROR = ("min", "1se")


@dataclass(frozen=True, eq=False)
class CartModel(LoneTree, Stored):
    full_tree: Tree
    cp_table: CpTable
    chosen_cp: float
    predictors: int
    loss: Floats | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def tree(self) -> Tree:
        """The tree that predicts."""
        return self.full_tree.pruned(self.chosen_cp)

    def pruned(self, rule: str | float) -> "CartModel":
        table = self.cp_table
        if not isinstance(rule, str):
            return replace(self, chosen_cp=max(float(rule), float(table.cp[-1])))
        row = {"none": len(table) - 1, "min": table.best_row, "1se": table.one_se_row}[rule]
        return replace(self, chosen_cp=float(table.cp[row]))

    def summary(self, schema: Schema) -> dict[str, Any]:
        pruning = {"cp_table": printing.cp_records(self.cp_table), "chosen_cp": self.chosen_cp}
        return pruning | super().summary(schema)

    def summary_text(self, schema: Schema) -> str:
        parts = (
            printing.tree_text(self.tree, schema),
            printing.cp_text(self.cp_table, self.cp_table.row_at(self.chosen_cp)),
            printing.importance_text(self.importance, schema),
        )
        return "\n\n".join(parts)


def cp_folds(data: Dataset, params: Params, seed: int) -> Ints:
    """The folds behind the cp table. A fresh draw sets aside any that came with the data."""
    source = replace(data, folds=None) if params["fold_draw"] else data
    return assign_folds(source, params["cp_folds"], seed + 1_000_003 * params["fold_draw"])


def fit(data: Dataset, params: Params, seed: int, progress: Progress, lean: bool = False) -> CartModel:
    used = usable_rows(data)
    costs = costs_of(data, data.row_weights * used, params)
    rules, prune = rpart_rules(params), params["prune"]
    folds = None
    if params["cp_folds"] > 1 and (prune in _RULES_BY_XERROR or not lean):
        folds = cp_folds(data, params, seed)
    if lean:
        rules = replace(rules, competitors=0)
    tree, table = grow_with_table(data, used, costs, rules, params["cp"], folds, progress)
    model = CartModel(tree, table, params["cp"], len(data.schema.predictors), costs.loss)
    left_out = int(np.sum(~used & (data.row_weights > 0)))
    return replace(model, notes=_notes(model, data.schema, params, left_out)).pruned(prune)


def lean_fit(data: Dataset, params: Params, seed: int, progress: Progress) -> CartModel:
    return fit(data, params, seed, progress, lean=True)


def _notes(model: CartModel, schema: Schema, params: Params, left_out: int) -> tuple[str, ...]:
    notes = []
    if left_out:
        notes.append(
            f"{counted(left_out, 'row')} with no value for any predictor took no part in growing the tree."
        )
    if isinstance(params["prune"], float) and params["prune"] < params["cp"]:
        notes.append(
            f"Pruning at {params['prune']:g} changes nothing: the tree was only grown to cp {params['cp']:g}."
        )
    if params["prune"] in _RULES_BY_XERROR and len(model.cp_table) > 1 and not model.cp_table.validated:
        notes.append("The tree is not pruned: that rule needs at least two cp folds.")
    wide = [c.name for c in schema.predictors if len(c.levels) > MOST_EXHAUSTIVE_LEVELS and not c.ordered]
    if wide and len(schema.classes) > 2:
        notes.append(
            f"Where over {MOST_EXHAUSTIVE_LEVELS} levels of {quoted_list(wide)} meet in a node, they are put "
            "in order and cut like a number. rpart tries every subset, so its tree may differ."
        )
    return tuple(notes)


TREE = Learner(
    key="tree",
    title="Tree",
    summary="One decision tree (CART): a flow chart of yes-or-no questions.",
    fit=fit,
    lean_fit=lean_fit,
    tasks=BOTH_TASKS,
    parameters=(
        Number(
            name="cp",
            label="Complexity (cp)",
            help="A split must cut the error by this share of the root’s error. 0 grows the full tree.",
            default=0.01,
            higher_is_simpler=True,
            low=0,
            high=1,
            log=True,
            tuning=(0.0001, 0.3),
        ),
        Choice(
            name="prune",
            label="Prune",
            help="Cut the grown tree back: by its cross-validated error, or at a cp.",
            default="none",
            options={"none": "No", "min": "Smallest error", "1se": "One standard error"},
            or_number=Number(
                name="prune", label="At cp", help="The cp to prune at.", low=0, high=1, log=True
            ),
        ),
        Integer(
            name="depth",
            label="Depth",
            help="The most questions on the way from the root to a leaf (maxdepth).",
            default=30,
            low=1,
            high=30,
            tuning=(1, 12),
        ),
        Integer(
            name="minsplit",
            label="Rows to split",
            help="A node with fewer rows is not split (minsplit). Automatic is 20, or 3 times the leaf size.",
            usual=lambda _, params: rpart_rules(params).minsplit,
            higher_is_simpler=True,
            low=1,
            high=1_000_000,
            log=True,
            tuning=(2, 200),
        ),
        Integer(
            name="minbucket",
            label="Rows in a leaf",
            help="The fewest rows in a leaf (minbucket). Automatic is a third of the rows to split.",
            usual=lambda _, params: rpart_rules(params).minbucket,
            higher_is_simpler=True,
            low=1,
            high=1_000_000,
            log=True,
            tuning=(1, 100),
            advanced=True,
        ),
        Choice(
            name="criterion",
            label="Impurity",
            help="How the mix of classes in a node is measured when splits are compared.",
            default="gini",
            options={"gini": "Gini", "information": "Information (entropy)"},
            only_for=Task.CLASSIFICATION,
            advanced=True,
        ),
        PerClass(
            name="priors",
            label="Priors",
            help="How common each class is taken to be. They add up to 1.",
            automatic="as in the data",
            only_for=Task.CLASSIFICATION,
            advanced=True,
        ),
        ClassMatrix(
            name="loss",
            label="Costs (loss)",
            help="What each mistake costs: a row for each true class, a column for each predicted class.",
            automatic="all mistakes equal",
            only_for=Task.CLASSIFICATION,
            advanced=True,
        ),
        Integer(
            name="surrogates",
            label="Surrogates",
            help="The most stand-in splits kept at a node, for rows that miss its variable (maxsurrogate).",
            default=5,
            tunable=False,
            low=0,
            high=20,
            advanced=True,
        ),
        Integer(
            name="cp_folds",
            label="Folds for cp",
            help="The folds behind the cp table’s cross-validated error (xval). 0 skips it.",
            default=10,
            tunable=False,
            low=0,
            high=100,
            advanced=True,
        ),
        Integer(
            name="fold_draw",
            label="Fold draw",
            help="Each number deals the rows into different cp folds.",
            default=0,
            tunable=False,
            low=0,
            high=1_000_000,
            advanced=True,
        ),
    ),
)
