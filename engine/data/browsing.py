"""Looking through a table: what is missing, which rows are in use, and rows in sorted order."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints
from engine.data.choices import chosen_column
from engine.data.labels import recode
from engine.data.limits import MOST_SORTED_LEVELS
from engine.data.prepare import Prepared
from engine.progress import Progress


@dataclass(frozen=True, eq=False)
class Overview:
    missing: Ints  # for each column, as the kind that was chosen, among the rows that the filters keep
    fates: Ints  # for each row, the position of its reason in the account, or -1 if it is used


def overview(prepared: Prepared, progress: Progress) -> Overview:
    table, choices = prepared.table, prepared.choices
    missing = np.zeros(len(table.columns), np.int64)
    kept = np.ones(len(table), bool)
    for rule in choices.filters:
        kept &= rule.keeps(*chosen_column(table, choices, rule.column))
    for j, (name, values) in enumerate(zip(table.names, table.values, strict=True)):
        progress.check()
        shown = chosen_column(table, choices, name)[1] if name in choices.kinds else values
        missing[j] = np.count_nonzero(np.isnan(shown) & kept)
    fates = np.full(len(table), -1, np.int16)
    for reason, (_, rows) in enumerate(prepared.account.left_out):
        fates[rows] = reason
    return Overview(missing, fates)


def sorted_rows(prepared: Prepared, rows: Ints, name: str, falling: bool) -> Ints:
    """These rows of the table by a column's values, with the missing last."""
    column, values = chosen_column(prepared.table, prepared.choices, name)
    if len(column.levels) > MOST_SORTED_LEVELS:
        ranks = np.argsort(np.array([level[:24].lower() for level in column.levels]), kind="stable")
        values = recode(values, np.argsort(ranks))
    return rows[np.argsort(-values[rows] if falling else values[rows], kind="stable")]
