"""Some rows of a Dataset, as they read in the file."""

import math
from collections.abc import Callable, Mapping

from engine.arrays import Ints
from engine.data.dataset import Dataset
from engine.data.schema import Column
from gui.widgets.table import Cell, TableView


def value_cell(column: Column, value: float) -> Cell:
    if math.isnan(value):
        return Cell("missing", muted=True)
    return Cell(column.levels[int(value)]) if column.levels else Cell(f"{value:.15g}", value)


class RowsTable(TableView):
    def show_rows(
        self, data: Dataset, rows: Ints, extra: Mapping[str, Callable[[int], Cell]] | None = None
    ) -> None:
        """`rows` are positions in `data`. Each `extra` column gives its cell for the i-th of them."""
        schema, added = data.schema, list((extra or {}).values())

        def cell(index: int, column: int) -> Cell:
            position = rows[index]
            if column == 0:
                number = int(data.row_ids[position]) + 1
                return Cell(
                    str(number) if position < data.real_rows else f"from {number}", number, muted=True
                )
            if column == 1:
                return value_cell(schema.target, data.y[position])
            if (predictor := column - 2 - len(added)) < 0:
                return added[column - 2](index)
            return value_cell(schema.predictors[predictor], data.x[position, predictor])

        self.set_source(["Row", schema.target.name, *(extra or {}), *schema.names], len(rows), cell)
