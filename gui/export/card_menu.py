"""What a card's export button offers."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol, runtime_checkable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QWidget

from engine.progress import Progress
from engine.project.files import write_bytes
from engine.wording import spreadsheet_text
from gui.export.figure import Figure, on_paper, png
from gui.file_dialogs import ask_to_save
from gui.widgets.card import Card
from gui.widgets.table import Cell, TableView, copy_table
from gui.writing import announce, write_in_background

_FORMATS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}


@runtime_checkable
class Tabular(Protocol):
    def texts(self) -> list[list[str]]:
        """The headers, then the rows."""


def shown_in(card: Card) -> list[QWidget]:
    return [card.content, *(child for child in card.content.findChildren(QWidget) if child.isVisible())]


def table_in(card: Card) -> Tabular | None:
    return next((widget for widget in shown_in(card) if isinstance(widget, Tabular)), None)


def fill_card_menu(card: Card, menu: QMenu) -> None:
    table = table_in(card)
    text = next((widget for widget in shown_in(card) if isinstance(widget, QPlainTextEdit)), None)
    if not (isinstance(table, TableView) or text):
        menu.addAction("&Copy the figure", partial(_copy_figure, card))
        for suffix, kind in _FORMATS.items():
            menu.addAction(f"Save as {kind.split()[0]}…", partial(_save_figure, card, suffix))
        menu.addSeparator()
    if table:
        menu.addAction("Copy the &table", partial(_copy_table, card, table))
        menu.addAction("Save as CSV…", partial(_save_table, card, table))
    if text:
        menu.addAction("Copy the te&xt", lambda: QGuiApplication.clipboard().setText(text.toPlainText()))


def _copy_figure(card: Card) -> None:
    with on_paper():
        QGuiApplication.clipboard().setImage(Figure(card).image())
    announce(card, "Copied the figure.")


def _copy_table(card: Card, table: Tabular) -> None:
    table.copy() if isinstance(table, TableView) else copy_table(table.texts())
    announce(card, "Copied the table.")


def _save_figure(card: Card, suffix: str) -> None:
    # Drawn first: while the user chooses a name, a job may end and change the card or take it away.
    with on_paper():
        figure = Figure(card)
        drawn = figure.image() if suffix == ".png" else figure.svg() if suffix == ".svg" else figure.pdf()
    window = card.window()
    if path := ask_to_save(window, "Save the figure", card.title, _FORMATS[suffix], suffix):
        write_in_background(
            window, path, lambda _: write_bytes(path, drawn if isinstance(drawn, bytes) else png(drawn))
        )


def _save_table(card: Card, table: Tabular) -> None:
    if isinstance(table, TableView):
        headers, count, rows = table.cells.headers, len(table.cells.order), _lazy_rows(table)
    else:
        headers, *all_rows = table.texts()
        count, rows = len(all_rows), iter(all_rows)
    window = card.window()
    if path := ask_to_save(window, "Save the table", card.title, "CSV table", ".csv"):
        write_in_background(window, path, partial(_write_table, path, headers, rows, count))


def _lazy_rows(table: TableView) -> Iterator[list[str]]:
    """The table as it is now, though a long one's cells are only made as the worker comes to them."""
    source, order, columns = table.cells.source, table.cells.order, range(len(table.cells.headers))
    cells = ([source(row, j) for j in columns] for row in order)
    return ([cell.text if isinstance(cell, Cell) else cell for cell in line] for line in cells)


def _write_table(
    path: Path, headers: Sequence[str], rows: Iterator[list[str]], count: int, progress: Progress
) -> None:
    from engine.project.exporting import write_csv

    write_csv(path, headers, (list(map(spreadsheet_text, row)) for row in rows), count, progress)
