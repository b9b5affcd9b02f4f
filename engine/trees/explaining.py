"""Why a node was split as it was, or not at all, and why a case goes the way it does."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.schema import Column
from engine.trees.codes import BY_DEFAULT, BY_PRIMARY, LEFT, NO_SIDE
from engine.trees.routing import Step, path, sides
from engine.trees.rules import node_conditions
from engine.trees.study import Study
from engine.trees.tree import Split
from engine.trees.wording import condition, number_text, split_text
from engine.wording import counted, percent

_MOST_RIVALS = 5
_MOST_LEVELS = 4
_SIGNS = {"<": "under", "≤": "at most", "≥": "at least", ">": "over"}
_WAYS = ("left", "right")


@dataclass(frozen=True)
class Named:
    split: Split
    text: str  # what goes left


@dataclass(frozen=True, eq=False)
class NodeAccount:
    node: int
    rows: Ints
    conditions: list[str]
    rivals: list[Named]  # the split that was made, if one was; then each other variable's best
    surrogates: list[Named]
    why_leaf: str  # empty for a node that is split


def named(study: Study, split: Split) -> Named:
    return Named(split, split_text(split, LEFT, study.data.schema, study.data.x, _MOST_LEVELS))


def account_of(study: Study, node: int, pruned_here: bool = False) -> NodeAccount:
    tree, rows = study.tree, study.rows(node)
    if not tree.left[node]:
        rivals = study.probe.best_splits(rows)[:_MOST_RIVALS]
    elif study.is_member:
        # Measured alike, since a booster's own gains are in other units.
        made = replace(tree.split(node), improvement=study.probe.improvement(rows, tree.split(node)))
        others = [split for split in study.probe.best_splits(rows) if split.variable != made.variable]
        rivals = [made, *others[: _MOST_RIVALS - 1]]
    else:
        rivals = [tree.split(node), *tree.competitors_at(node)]
    rivals_named = [named(study, split) for split in rivals]
    if not tree.left[node]:
        why = _why_leaf(study, node, rows, rivals_named)
    else:
        why = f"Pruning removed its split, {rivals_named[0].text}." * pruned_here
    surrogates = [named(study, split) for split in tree.surrogates_at(node)]
    return NodeAccount(
        node, rows, node_conditions(study.chart, node, _MOST_LEVELS), rivals_named, surrogates, why
    )


def _why_leaf(study: Study, node: int, rows: Ints, rivals: list[Named]) -> str:
    tree, rules, y = study.tree, study.probe.rules, study.data.y[rows]
    if len(rows) and (y == y[0]).all():
        return f"All its rows have the same {study.data.schema.target.name}, so there is nothing to split."
    if study.is_member:
        return "The ensemble’s settings end the tree here."
    if "cp" not in study.params:
        return "It has not been split."
    if study.chart.size[node] < rules.minsplit:
        return f"It has fewer than the {rules.minsplit:,} rows that a split needs (minsplit)."
    if tree.depth[node] >= study.params["depth"]:
        return f"It lies at the depth limit of {study.params['depth']}."
    if not rivals:
        return f"No split lowers the impurity and leaves {counted(rules.minbucket, 'row')} on each side."
    return _why_not_worth_it(study, node, rows, rivals[0])


def _why_not_worth_it(study: Study, node: int, rows: Ints, best: Named) -> str:
    side = sides(replace(best.split, variable=0), study.data.x[rows, best.split.variable, None])
    labels = {int(study.probe.leaf(rows[side == way]).label[0]) for way in range(NO_SIDE)}
    if study.chart.classes and labels == {study.tree.label[node]}:
        return (
            f"No split lowers the error. After the best, {best.text}, "
            f"both sides would still predict {study.chart.outcome(node)}."
        )
    cp = study.params["cp"]
    enough = (
        f" by {percent(cp, max(-math.floor(math.log10(cp)) - 1, 0))} of the root’s (cp {cp:g})" if cp else ""
    )
    return f"No split lowers the error{enough}. The best is {best.text}."


@dataclass(frozen=True, eq=False)
class Journey:
    """One case's way down a tree."""

    end: int
    sentences: list[str]  # one a step
    detours: dict[int, str]  # for each node that was not reached by the primary split, what stood in
    variables: set[int]  # those that were asked about


def journey_of(study: Study, case: Floats) -> Journey:
    tree = study.tree
    steps, end = path(tree, case)
    detours, variables = {}, set()
    for step in steps:
        variables.add(int(tree.variable[step.node]))
        child = int(tree.left[step.node]) + step.side
        if step.by >= 0:
            stand_in = tree.surrogates_at(step.node)[step.by].variable
            variables.add(stand_in)
            detours[child] = f"by {study.data.schema.names[stand_in]}"
        elif step.by == BY_DEFAULT and step.side != NO_SIDE and tree.cut[step.node] != np.inf:
            detours[child] = "by default" if study.is_member else "by majority"
    return Journey(end, [_step_text(study, step, case) for step in steps], detours, variables)


def _value_text(column: Column, value: float) -> str:
    if math.isnan(value):
        return f"{column.name} is missing"
    return f"{column.name} is {column.levels[int(value)] if column.is_category else number_text(value, 15)}"


def _test_text(study: Study, split: Split, side: int, case: Floats) -> str:
    """The case's value, and for a number how it compares with the cut."""
    column, value = study.data.schema.predictors[split.variable], float(case[split.variable])
    if column.is_category or math.isnan(value) or split.cut == np.inf:
        return _value_text(column, value)
    # With the case among them, the values settle enough digits for the comparison to read true.
    values = np.append(study.data.x[:, split.variable], value)[:, None]
    schema = replace(study.data.schema, predictors=(column,))
    sign, cut = condition(replace(split, variable=0), side, schema, values).split()
    return f"{_value_text(column, value)}, {_SIGNS[sign]} {cut}"


def _step_text(study: Study, step: Step, case: Floats) -> str:
    split = study.tree.split(step.node)
    if step.by == BY_PRIMARY and step.side != NO_SIDE:
        return f"{_test_text(study, split, step.side, case)}: go {_WAYS[step.side]}."
    column, value = study.data.schema.predictors[split.variable], float(case[split.variable])
    problem = _value_text(column, value) + ("." if math.isnan(value) else ", which no training row here had.")
    if step.side == NO_SIDE:
        return f"{problem} Nothing stands in and neither side has more rows, so the case stops here."
    way = _WAYS[step.side]
    if study.is_member:
        return f"{problem} This tree sends such cases {way}."
    if step.by == BY_DEFAULT:
        return f"{problem} No surrogate can stand in, so go {way} with the majority."
    stand_in = study.tree.surrogates_at(step.node)[step.by]
    return (
        f"{problem} A surrogate that agrees on {percent(stand_in.agreement, 0)} of the rows stands in. "
        f"{_test_text(study, stand_in, step.side, case)}: go {way}."
    )
