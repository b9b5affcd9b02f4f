"""The rows and folds that the scripts read, and the folder that holds it all."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.schema import Column
from engine.folds import Method, assign_folds, held_out
from engine.models.cart import cp_folds
from engine.progress import Progress
from engine.project.exporting import cell_texts, write_csv
from engine.project.files import file_name, write_bytes
from engine.scripts.plan import DATA_FILE, FOLD, PYTHON_FILE, R_FILE, ROW, WEIGHT, Plan, Step, written_levels
from engine.scripts.python_script import python_script
from engine.scripts.r_script import r_script
from engine.wording import free_name


def new_folder(parent: Path, table_name: str) -> Path:
    """A name that is free, so that scripts which the user has edited are never replaced."""
    name = f"{file_name(Path(table_name).stem)} code"
    return parent / free_name(name, lambda each: (parent / each).exists())


def export_scripts(plan: Plan, folder: Path, progress: Progress = Progress()) -> None:
    folder.mkdir(exist_ok=True)
    extra: dict[str, Floats | Ints] = {FOLD: _test_folds(plan)}
    trees = [step for step in plan.steps if step.params.get("cp_folds", 0) > 1]
    for step in trees:
        extra[step.cp_fold] = _cp_folds(step, plan.data)
    _write(plan, plan.data, extra, folder / DATA_FILE, progress)
    for step in plan.steps:
        if step.is_resampled:
            own: dict[str, Floats | Ints] = (
                {step.cp_fold: _cp_folds(step, step.run.training)} if step in trees else {}
            )
            _write(plan, step.run.training, own, folder / step.training_file, progress)
    write_bytes(folder / R_FILE, r_script(plan).encode())
    write_bytes(folder / PYTHON_FILE, python_script(plan).encode())


def _test_folds(plan: Plan) -> Ints:
    """From 1. A row that is never tested has 0."""
    data, validation = plan.data, plan.validation
    if validation.method == Method.CV:
        return assign_folds(data, validation.folds, validation.seed) + 1
    return held_out(data, validation).astype(np.int64)


def _cp_folds(step: Step, rows: Dataset) -> Ints:
    """By row id, so a copy is in the fold of its original. A row that the tree never saw is in the first."""
    training = step.run.training
    by_id = np.zeros(int(step.run.data.row_ids.max()) + 1, np.int64)
    by_id[training.row_ids[: training.real_rows]] = cp_folds(training, step.params, step.run.validation.seed)
    return by_id[rows.row_ids] + 1


def _write(
    plan: Plan, rows: Dataset, extra: dict[str, Floats | Ints], path: Path, progress: Progress
) -> None:
    values = {rows.schema.target.name: rows.y}
    for source in (*(step.run.data for step in plan.steps if rows is plan.data), rows):
        values |= dict(zip(source.schema.names, source.x.T, strict=True))
    if rows.weights is not None:
        extra = {**extra, WEIGHT: rows.weights}
    cells: dict[str, Iterator[str]] = {ROW: cell_texts(Column(ROW), rows.row_ids + 1)}
    for name, column in plan.columns.items():
        written = replace(column, levels=tuple(written_levels(column)))
        cells[name] = cell_texts(written, values.get(column.name, np.full(len(rows), np.nan)))
    cells |= {name: cell_texts(Column(name), numbers) for name, numbers in extra.items()}
    write_csv(path, list(cells), zip(*cells.values(), strict=True), len(rows), progress)
