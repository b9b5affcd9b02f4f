"""Whether a project's parts fit together. Compiled loops check no bounds, so every index is checked here."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

import numpy as np

from engine.analysis import Project
from engine.boosting.booster import Booster
from engine.data.dataset import Dataset
from engine.data.schema import Column, Schema
from engine.data.table import Table
from engine.errors import UserError
from engine.models.forest import ForestModel
from engine.models.knn import NearestNeighbours
from engine.models.registry import learner
from engine.progress import Progress
from engine.run import Predictions, Run
from engine.stored import Stored
from engine.trees.codes import LEVELS, NO_SIDE
from engine.trees.grove import Grove
from engine.trees.lone_tree import LoneTree
from engine.trees.tree import OtherSplits, Tree


class Inconsistent(Exception):
    """Its text follows "is damaged:"."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Inconsistent(otherwise)


def check_project(project: Project, progress: Progress) -> None:
    analysis, prepared = project.analysis, project.prepared
    table, ids = analysis.table, [entry.id for entry in analysis.models]
    require(
        prepared.table is table and prepared.choices == analysis.choices, "its rows come from another table"
    )
    require(_table_fits(table), "its table’s columns do not fit together")
    require({analysis.choices.target, *prepared.data.schema.names} <= set(table.names), "a column is missing")
    require(len(set(ids)) == len(ids) == len(project.runs), "its results do not match its models")
    require(project.selected in (None, *ids), "its selected model is missing")
    require(not np.isnan(list(project.thresholds.values())).any(), "its threshold is not a number")
    validation = analysis.validation
    require(validation.folds > 1 and 0 < validation.holdout_share < 1, "its way of testing is impossible")
    runs = [run for run in project.runs if run]
    for data in {prepared.data, *(run.data for run in runs), *(run.training for run in runs)}:
        progress.check()
        require(_data_fits(data, len(table)), "its rows do not match their columns")
    for index, (entry, run) in enumerate(zip(analysis.models, project.runs, strict=True)):
        progress(index / len(ids), f"Checking {entry.name}")
        try:
            learner(entry.spec.learner)
            require(run is None or (run.spec == entry.spec and _run_fits(run, prepared.data)), "")
        except (Inconsistent, UserError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            raise Inconsistent(f"the model “{entry.name}” does not fit its data") from None


def _positions(array: np.ndarray, count: int, lowest: int = 0) -> bool:
    """Whole numbers from `lowest` to below `count`."""
    return array.dtype.kind in "iu" and (not array.size or lowest <= array.min() <= array.max() < count)


def _column_fits(column: Column, values: np.ndarray) -> bool:
    if not (column.levels or column.is_category):
        return True
    codes = values[~np.isnan(values)]
    return bool(((codes >= 0) & (codes < len(column.levels)) & (codes == np.floor(codes))).all())


def _table_fits(table: Table) -> bool:
    return 0 < len(table.names) == len(table.columns) == len(table.values) == len(table.facts) and all(
        values.shape == (len(table),) and values.dtype == np.float64 and _column_fits(column, values)
        for column, values in zip(table.columns, table.values, strict=True)
    )


def _data_fits(data: Dataset, table_rows: int) -> bool:
    schema, rows = data.schema, len(data)
    by_row = (data.y, data.row_ids, data.weights, data.folds, data.groups)
    return bool(
        data.real_rows > 0
        and data.x.shape == (rows, len(schema.predictors))
        and data.x.dtype == np.float64
        and all(array is None or array.shape == (rows,) for array in by_row)
        and all(_column_fits(column, data.x[:, j]) for j, column in enumerate(schema.predictors))
        and (
            _positions(data.y, len(schema.classes))
            if schema.target.is_category
            else np.isfinite(data.y).all()
        )
        and _positions(data.row_ids, table_rows)
        and (data.weights is None or (np.isfinite(data.weights) & (data.weights >= 0)).all())
        and (data.folds is None or _positions(data.folds, table_rows))
        and (
            data.parents is None
            or (data.parents.shape[1:] == (2,) and _positions(data.parents, data.real_rows))
        )
    )


def _run_fits(run: Run, data: Dataset) -> bool:
    schema = run.data.schema
    answer = (len(schema.classes),) if schema.classes else ()
    return (
        run.training.schema == schema
        and (run.data is data or (schema.target == data.schema.target and len(run.data) == len(data)))
        and len(run.predictions) > 0
        and all(_predictions_fit(each, run.data, answer) for each in run.predictions)
        and _model_fits(run.model, schema)
        # What numpy computes, numpy checks.
        and run.predict(run.data.x[:1]).shape == (1, *answer)
    )


def _predictions_fit(predictions: Predictions, data: Dataset, answer: tuple[int, ...]) -> bool:
    rows = predictions.rows
    return (
        rows.ndim == 1
        and _positions(rows, len(data))
        and predictions.truth.dtype == data.y.dtype
        and np.array_equal(predictions.truth, data.y[rows])
        and all(
            s is None or s.shape == (len(rows), *answer)
            for s in (predictions.scores, predictions.uncalibrated)
        )
        and (predictions.folds is None or predictions.folds.shape == rows.shape)
    )


def _parts(stored: Any) -> Iterator[Any]:
    return (getattr(stored, field.name) for field in fields(stored))


def _model_fits(model: object, schema: Schema) -> bool:
    classes = len(schema.classes)
    match model:
        case Tree():
            return _nodes_fit(model, np.zeros(1, np.int64), schema)
        case Grove():
            return _nodes_fit(model.nodes, model.roots, schema)
        case ForestModel() if model.classes != classes:
            return False
        case Booster() if model.start.shape != (classes or 1,) or len(model.grove) % model.per_round:
            return False
        case LoneTree() if model.predictors != len(schema.predictors):
            return False
        case NearestNeighbours():
            return _neighbours_fit(model, classes)
    return not isinstance(model, Stored) or all(_model_fits(part, schema) for part in _parts(model))


def _neighbours_fit(model: NearestNeighbours, classes: int) -> bool:
    rows = len(model.rows)
    return (
        model.rows.shape == (rows, len(model.coding))
        and model.y.shape == model.weights.shape == model.positions.shape == (rows,)
        and 1 <= model.k <= rows
        and model.classes == classes
        and (not classes or _positions(model.y, classes))
    )


def _nodes_fit(tree: Tree, roots: np.ndarray, schema: Schema) -> bool:
    count, inner = len(tree), np.flatnonzero(tree.left)
    shapes = [
        part.shape[:-1] if field.name in ("counts", "shares", "neighbours") else part.shape
        for field, part in zip(fields(tree), _parts(tree), strict=True)
        if isinstance(part, np.ndarray) and field.name != "levels"
    ]
    if not (len(roots) and set(shapes) == {(count,)} and _positions(tree.left, count - 1 or 1)):
        return False
    children = tree.left[inner]
    routed = (
        tree.left,
        tree.variable,
        tree.cut,
        tree.test,
        tree.missing,
        tree.label,
        tree.value,
        tree.levels,
        roots,
    )
    tree_of = np.cumsum(np.bincount(roots, minlength=count)) if _positions(roots, count) else None
    return bool(
        tree_of is not None
        and all(array.ndim == 1 for array in routed)
        and (np.diff(roots) > 0).all()
        and (children > inner).all()
        and (np.bincount(np.concatenate([roots, children, children + 1]), minlength=count) == 1).all()
        and (tree_of[children + 1] == tree_of[inner]).all()
        and _positions(tree.label, len(schema.classes) or 1)
        and _positions(tree.missing[inner], NO_SIDE + 1)
        and _splits_fit(tree, inner, tree.levels, schema)
        and all(_others_fit(table, tree, schema) for table in (tree.competitors, tree.surrogates) if table)
    )


def _others_fit(table: OtherSplits, tree: Tree, schema: Schema) -> bool:
    return bool(
        all(part.shape == (len(table.node),) for part in _parts(table))
        and _positions(table.node, len(tree))
        and (np.diff(table.node) >= 0).all()
        and _splits_fit(table, np.arange(len(table.node)), tree.levels, schema)
    )


def _splits_fit(table: Tree | OtherSplits, at: np.ndarray, levels: np.ndarray, schema: Schema) -> bool:
    if not (
        _positions(table.variable[at], len(schema.predictors)) and _positions(table.test[at], LEVELS + 1)
    ):
        return False
    offsets = table.cut[at[table.test[at] == LEVELS]]
    if not ((offsets >= 0) & (offsets < len(levels))).all():
        return False
    counts = levels[offsets.astype(np.int64)]
    return _positions(counts, len(levels), 1) and bool((offsets + counts < len(levels)).all())
