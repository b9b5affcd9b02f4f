"""Copying a table for spreadsheets and word processors."""

import csv
import io
from collections.abc import Sequence

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from engine.wording import spreadsheet_text
from gui.text import escaped


def table_html(texts: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    rows = [
        "<tr>" + "".join(f"<{tag}>{escaped(text)}</{tag}>" for text in line) + "</tr>"
        for tag, line in zip(["th", *["td"] * (len(texts) - 1)], texts, strict=True)
    ]
    return "<table>" + "".join(rows) + "</table>"


def copy_table(texts: Sequence[Sequence[str]]) -> None:
    """As tab-separated text for spreadsheets, and as HTML for word processors."""
    safe = [[spreadsheet_text(text) for text in line] for line in texts]
    plain = io.StringIO()
    csv.writer(plain, delimiter="\t", lineterminator="\n").writerows(safe)
    content = QMimeData()
    content.setText(plain.getvalue())
    content.setHtml('<meta charset="utf-8">' + table_html(safe))
    QGuiApplication.clipboard().setMimeData(content)
