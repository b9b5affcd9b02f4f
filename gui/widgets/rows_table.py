"""Some rows of a Dataset, as they read in the file."""

import math
from collections.abc import Callable, Mapping, Sequence

from engine.arrays import Ints
from engine.data.dataset import Dataset
from engine.data.schema import Column, Schema
from gui.widgets.table import Cell, TableView


def value_cell(column: Column, value: float) -> Cell:
    if math.isnan(value):
        return Cell("missing", muted=True)
    return Cell(column.levels[int(value)]) if column.levels else Cell(f"{value:.15g}", value)


def _number_cell(data: Dataset, position: int) -> Cell:
    """A row that balancing made up names the one that it came from."""
    number = int(data.row_ids[position]) + 1
    return Cell(str(number) if position < data.real_rows else f"from {number}", number, muted=True)


class RowsTable(TableView):
    def show_rows(
        self, data: Dataset, rows: Ints, extra: Mapping[str, Callable[[int], Cell]] | None = None
    ) -> None:
        """`rows` are positions in `data`. Each `extra` column gives its cell for the i-th of them."""
        self.show_lines(data.schema, len(rows), lambda index: (data, rows[index]), extra)

    def show_lines(
        self,
        schema: Schema,
        count: int,
        source: Callable[[int], tuple[Dataset, int]],
        extra: Mapping[str, Callable[[int], Cell]] | None = None,
        first: Sequence[str] = (),
    ) -> None:
        """`source` gives each line's data and its position there. The predictors in `first` lead."""
        added = list((extra or {}).values())
        order = sorted(range(len(schema.names)), key=lambda j: schema.predictors[j].name not in first)

        def cell(index: int, column: int) -> Cell:
            data, position = source(index)
            if column == 0:
                return _number_cell(data, position)
            if column == 1:
                return value_cell(schema.target, data.y[position])
            if (place := column - 2 - len(added)) < 0:
                return added[column - 2](index)
            return value_cell(schema.predictors[order[place]], data.x[position, order[place]])

        names = (schema.predictors[j].name for j in order)
        self.set_source(["Row", schema.target.name, *(extra or {}), *names], count, cell)
