"""The cells of a Table, as they were read."""

import math

from engine.data.table import Table
from engine.wording import quoted
from gui.widgets.rows_table import value_cell
from gui.widgets.table import Cell


def table_cell(table: Table, row: int, column: int) -> Cell:
    value = table.values[column][row]
    if math.isnan(value) and (text := table.facts[column].stray_text(row)):
        return Cell(
            f"missing ({text})", muted=True, tip=f"{quoted(text)} is no number, so it counts as missing."
        )
    return value_cell(table.columns[column], value)
