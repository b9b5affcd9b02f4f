"""From a file, or pasted text, to a Table."""

import io
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np

from engine.data import limits
from engine.data.blocks import BlockParser
from engine.data.body import read_body
from engine.data.columns import ColumnReader, ReadColumn
from engine.data.header import column_names, default_names
from engine.data.layout import Layout, find_layout
from engine.data.options import ENCODINGS, SEPARATORS, ReadOptions
from engine.data.roles import default_role
from engine.data.table import Role, Table
from engine.data.text import BLOCK_BYTES, Text, count_byte
from engine.data.workbook import is_workbook, sheet_text
from engine.errors import UserError
from engine.progress import Progress
from engine.wording import quoted, quoted_list

PASTED = "Pasted table"
_MOST_COLUMN_NOTES = 30
_BYTES_A_COLUMN = 500  # in a block, so that pandas' fixed cost for a column stays small in wide tables


def read_table(
    path: Path, options: ReadOptions = ReadOptions(), progress: Progress = Progress(), whole: bool = True
) -> Table:
    """Unless `whole`, only the first megabytes are read, as for a preview."""
    with opened(path) as file:
        if not is_workbook(file):
            return _read(Text(path.name, file, options.encoding), options, progress, whole)
        cells, sheet, sheets = sheet_text(path.name, file, options.sheet, progress.part(0, 0.8))
    table = _read(
        Text(path.name, cells, "utf_8"), replace(options, separator="\t"), progress.part(0.8, 1), whole, True
    )
    others = [name for name in sheets if name != sheet]
    notes = (
        [f"Read the sheet {quoted(sheet)}. The workbook also has {quoted_list(others)}."] if others else []
    )
    settled = replace(table.options, sheet=sheet, separator=None, encoding=None)
    return replace(table, notes=(*notes, *table.notes), options=settled, asked=options, sheets=sheets)


def read_pasted(
    text: str, options: ReadOptions = ReadOptions(), progress: Progress = Progress(), whole: bool = True
) -> Table:
    return _read(Text(PASTED, io.BytesIO(text.encode(errors="replace")), "utf_8"), options, progress, whole)


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file, with whatever goes wrong while it is read put into words."""
    if path.is_dir():
        raise UserError(f"{path} is a folder, not a file.")
    try:
        with path.open("rb") as file:
            yield file if file.seekable() else io.BytesIO(file.read(limits.MOST_BYTES + 1))
    except FileNotFoundError as error:
        raise UserError(f"There is no file {path}.") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise UserError(f"{path.name} cannot be read: {cause[0].lower()}{cause[1:]}.") from error
    except MemoryError as error:
        raise UserError(f"This computer has too little free memory to read {path.name}.") from error


def _read(text: Text, options: ReadOptions, progress: Progress, whole: bool, is_sheet: bool = False) -> Table:
    progress(0, f"Reading {text.name}")
    limits.check_bytes(text.name, text.size, text.size, limits.MOST_BYTES)
    head = text.head()
    layout = find_layout(text.name, head, options)
    likely_rows = text.size * (count_byte(head, "\n") + 1) / len(head)
    if whole and (text.packed or likely_rows > min(limits.MOST_ROWS, limits.MOST_CELLS / layout.width) / 2):
        text.check_size(layout.width, progress.part(0, 0.1))
        progress = progress.part(0.1, 1)
    text.block_bytes = max(BLOCK_BYTES, _BYTES_A_COLUMN * layout.width)
    notes = [] if is_sheet else _format_notes(layout, options)
    columns = _columns(text, layout, options, progress, whole, notes)
    if text.encoding not in (None, "utf_8", options.encoding):
        notes.insert(0, f"Read as {ENCODINGS.get(text.encoding or '', 'Unicode')} text.")
    settled = replace(
        options,
        encoding=text.encoding or "utf_8",
        separator=layout.separator,
        decimal=layout.decimal,
        skip_lines=layout.skipped,
        header=layout.header is not None,
    )
    described, values, facts = zip(*columns, strict=True)
    return Table(text.name, described, values, facts, (*notes, *_role_notes(columns)), settled, options)


def _columns(
    text: Text, layout: Layout, options: ReadOptions, progress: Progress, whole: bool, notes: list[str]
) -> list[ReadColumn]:
    parser = BlockParser(text.name, layout, options, layout.labels, progress.part(0, 0.9))
    pieces, skipped = read_body(text, parser, whole)
    header = [""] * layout.row_names + list(layout.header or default_names(layout.width))
    notes += [*layout.notes, *skipped]
    names = column_names(header, notes)
    reader = ColumnReader(layout, options, progress)
    read: dict[int, ReadColumn] = {}
    while True:
        for j in [j for j in range(layout.width) if j not in read]:
            progress(0.9 + 0.1 * len(read) / layout.width, f"Reading {text.name}: checking the columns")
            if column := reader.read(names[j], pieces[j], j in layout.never_numbers):
                read[j] = column
            pieces[j] = []
        if len(read) == layout.width:
            break
        # Text turned up late in a column that had looked like numbers.
        pieces, _ = read_body(text, replace(parser, labels=frozenset(range(layout.width)) - set(read)), whole)
    notes += reader.notes[:_MOST_COLUMN_NOTES]
    if (more := len(reader.notes) - _MOST_COLUMN_NOTES) > 0:
        notes.append(f"There are {more:,} more notes like these on other columns.")
    return _with_roles([read[j] for j in range(layout.width)], header if layout.header else None, notes)


def _with_roles(columns: list[ReadColumn], header: list[str] | None, notes: list[str]) -> list[ReadColumn]:
    """Without the columns that have neither a name nor a value, which spare separators make."""
    named = [bool(header and header[j].strip()) for j in range(len(columns))]
    kept = [j for j, read in enumerate(columns) if named[j] or not np.isnan(read.values).all()] or [0]
    if header and (unnamed := [columns[j].column.name for j in kept if not named[j]]):
        notes.append(f"Where the header has no name, the column is called {quoted_list(unnamed)}.")
    result = []
    for j in kept:
        column, values, facts = columns[j]
        role, reason = default_role(column, values, bool(header) and j == kept[0] and not named[j], len(kept))
        result.append(ReadColumn(column, values, replace(facts, role=role, reason=reason)))
    return result


def _format_notes(layout: Layout, options: ReadOptions) -> list[str]:
    notes = []
    if options.separator is None and layout.separator != "," and layout.width > 1:
        notes.append(f"Cells are separated by {SEPARATORS.get(layout.separator, quoted(layout.separator))}.")
    if options.decimal is None and layout.decimal == ",":
        notes.append("Numbers are read with a decimal comma.")
    return notes


def _role_notes(columns: list[ReadColumn]) -> list[str]:
    by_reason = defaultdict(list)
    for column, _, facts in columns:
        if facts.role != Role.PREDICTOR:
            by_reason[facts.reason].append(column.name)
    return [
        f"{quoted_list(names)} {'is not a predictor' if len(names) == 1 else 'are not predictors'} "
        f"by default, because {reason}."
        for reason, names in by_reason.items()
    ]
