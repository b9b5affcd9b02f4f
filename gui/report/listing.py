"""A view's table as the report holds it."""

from dataclasses import dataclass

from engine.glossary import term_for
from engine.project.description import MOST_LISTED, Rows, cut_note
from gui.report.markup import Bold
from gui.text import sentences
from gui.widgets.rows_table import RowsTable
from gui.widgets.table import TableView

_DATA_ROWS, _DATA_COLUMNS = 60, 12


@dataclass(frozen=True)
class Listing:
    title: str
    rows: Rows
    note: str  # what was cut, and what the headers mean


def listing_of(title: str, table: TableView) -> Listing:
    """Results are whole, within reason. Rows of the data are only a sample."""
    cells = table.cells
    height, width = len(cells.order), len(cells.headers)
    most_rows, most_columns = (
        (_DATA_ROWS, _DATA_COLUMNS) if isinstance(table, RowsTable) else (MOST_LISTED, width)
    )
    headers = list(cells.headers[:most_columns])
    body = ([cells.cell(i, j) for j in range(len(headers))] for i in range(min(height, most_rows)))
    rows = [headers, *([Bold(cell.text) if cell.bold else cell.text for cell in line] for line in body)]
    # On paper there is no tooltip. The first column names the rows, and the glossary's words are under Terms.
    tips = list(zip(headers, cells.header_tips, strict=False))[1:]
    meanings = [
        f"{header}: {tip}" for header, tip in tips if tip not in ("", header) and not term_for(header)
    ]
    cuts = cut_note(height, "row", most_rows), cut_note(width, "column", most_columns)
    return Listing(title, rows, sentences(*cuts, *meanings))
