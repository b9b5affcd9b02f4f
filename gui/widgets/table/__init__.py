"""The one table widget. It asks only for the cells on show, sorts on request and copies to a spreadsheet."""

from gui.widgets.table.cells import NOT_APPLICABLE, Cell, Index
from gui.widgets.table.clipboard import copy_table
from gui.widgets.table.view import TableView

__all__ = ["NOT_APPLICABLE", "Cell", "Index", "TableView", "copy_table"]
