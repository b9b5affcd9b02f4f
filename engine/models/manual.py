"""A tree whose splits a person chose."""

import json
import math
from dataclasses import dataclass
from typing import Any

from engine.data.dataset import Dataset
from engine.data.schema import Schema
from engine.errors import UserError
from engine.models.cart import TREE
from engine.models.learner import BOTH_TASKS, Learner
from engine.models.parameters import Hidden, Params
from engine.progress import Progress
from engine.stored import Stored
from engine.trees import printing
from engine.trees.assembling import tree_from_splits
from engine.trees.codes import LEFT, RIGHT
from engine.trees.lone_tree import LoneTree
from engine.trees.probing import Probe
from engine.trees.tree import Split, Tree
from engine.trees.wording import side_levels
from engine.wording import counted

OPTIMISTIC = (
    "Scores are optimistic on rows that were in sight when these splits were chosen. "
    "For a fair test, hold rows out before you pick."
)
_FORM = '{"1": {"column": "age", "cut": 9.5}, "2": {"column": "sex", "left": ["male"], "right": ["female"]}}'


@dataclass(frozen=True, eq=False)
class HandTree(LoneTree, Stored):
    tree: Tree
    predictors: int
    notes: tuple[str, ...] = ()

    def summary_text(self, schema: Schema) -> str:
        return (
            f"{printing.tree_text(self.tree, schema)}\n\n{printing.importance_text(self.importance, schema)}"
        )


def with_split(text: str, number: int, split: Split | None, schema: Schema) -> str:
    """The `splits` setting with this node split anew, or made a leaf. All splits below it go."""
    entries = {key: entry for key, entry in _entries(text).items() if not _is_within(key, number)}
    if split is not None:
        column = schema.predictors[split.variable]
        entries[number] = {"column": column.name} | (
            {"left": side_levels(split, LEFT, column), "right": side_levels(split, RIGHT, column)}
            if column.is_category
            else {"cut": split.cut, "below": "left" if split.below_left else "right"}
        )
    return json.dumps(dict(sorted(entries.items())), ensure_ascii=False) if entries else ""


def _is_within(number: int, top: int) -> bool:
    return number >> max(number.bit_length() - top.bit_length(), 0) == top


def _entries(text: str) -> dict[int, dict[str, Any]]:
    try:
        entries = {int(number): entry for number, entry in json.loads(text or "{}").items()}
        if all(number > 0 and _is_well_formed(entry) for number, entry in entries.items()):
            return entries
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        pass
    raise UserError(f"splits must give a split for each node number, such as {_FORM}.")


def _is_well_formed(entry: dict[str, Any]) -> bool:
    if "cut" in entry:
        return (
            "column" in entry
            and math.isfinite(entry["cut"])
            and entry.get("below", "left") in ("left", "right")
        )
    left, right = entry["left"], entry["right"]
    return "column" in entry and isinstance(left, list) and isinstance(right, list) and not {*left} & {*right}


def _split(entry: dict[str, Any], schema: Schema) -> Split | None:
    """None if the data has no such predictor, or has it as another kind."""
    if entry["column"] not in schema.names:
        return None
    variable = schema.names.index(entry["column"])
    column = schema.predictors[variable]
    if "cut" in entry:
        below_left = entry.get("below", "left") == "left"
        return None if column.is_category else Split(variable, float(entry["cut"]), below_left)
    left, right = (
        tuple(k for k, label in enumerate(column.levels) if label in entry[side])
        for side in ("left", "right")
    )
    return Split(variable, left_levels=left, right_levels=right) if left and right else None


def fit(data: Dataset, params: Params, seed: int, progress: Progress) -> HandTree:
    entries = _entries(params["splits"])
    splits = {number: split for number, entry in entries.items() if (split := _split(entry, data.schema))}
    tree = tree_from_splits(Probe(data, params, progress=progress), splits)
    notes = [OPTIMISTIC if entries else "It has no split yet. Grow it under Tree, in Pick the split."]
    if lost := len(entries) - (tree.leaf_count - 1):
        notes.append(
            f"{counted(lost, 'split')} could not be made with these rows and predictors, and "
            f"{'is' if lost == 1 else 'are'} left out."
        )
    return HandTree(tree, len(data.schema.predictors), tuple(notes))


MANUAL = Learner(
    key="manual",
    title="Tree by hand",
    summary="A tree whose splits you pick yourself, to compare with the others.",
    fit=fit,
    tasks=BOTH_TASKS,
    parameters=(
        Hidden(name="splits", label="Splits", help="The split of each node, by its number.", default=""),
        *(parameter for parameter in TREE.parameters if parameter.name == "criterion"),
    ),
)
