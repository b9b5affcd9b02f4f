"""One sheet of an Excel or OpenDocument workbook, as tab-separated text."""

import csv
import io
import re
import zipfile
from datetime import datetime
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.data import limits
from engine.data.labels import number_label
from engine.errors import UserError
from engine.progress import Progress
from engine.wording import quoted, suggestion

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_ODS_PART = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([ /][^>]*)?>")
_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d+)"')
_CHUNK = 200_000


def is_workbook(file: IO[bytes]) -> bool:
    file.seek(0)
    return file.read(4) in _SIGNATURES


def sheet_names(name: str, file: IO[bytes]) -> tuple[str, ...]:
    return tuple(_sheets(_open(name, file, Progress())))


def sheet_text(
    name: str, file: IO[bytes], wanted: str | None, progress: Progress
) -> tuple[io.BytesIO, str, tuple[str, ...]]:
    """The text, the sheet's name and all the sheets' names. By default, the first that holds a table."""
    book = _open(name, file, progress.part(0, 0.3))
    sheets = _sheets(book)
    if wanted is not None and wanted not in sheets:
        raise UserError(f"{name} has no sheet {quoted(wanted)}. {suggestion(wanted, sheets, 'sheets')}")
    progress(0.3, f"Opening {name}")
    sheet = None
    try:
        for title in sheets if wanted is None else [wanted]:
            candidate = book.get_sheet_by_name(title, load_merged_cells=False)
            if sheet is None or candidate.height * candidate.width > sheet.height * sheet.width:
                sheet = candidate
            if sheet.height > 2 and sheet.width > 1:
                break
    except CalamineError as error:
        raise _damaged(name) from error
    if sheet is None or not sheet.height:
        raise UserError(
            f"{name} is empty." if wanted is None else f"Sheet {quoted(wanted)} of {name} is empty."
        )
    limits.check_shape(name, sheet.height, sheet.width)
    text = io.BytesIO()
    wrapper = io.TextIOWrapper(text, "utf_8", newline="")
    writer = csv.writer(wrapper, delimiter="\t", lineterminator="\n")
    for number, row in enumerate(sheet.iter_rows()):
        if number % 200 == 0:
            progress(0.5 + 0.5 * number / (sheet.total_height + 1), f"Opening {name}")
        writer.writerow([cell if isinstance(cell, str) else _written(cell) for cell in row])
    wrapper.detach()
    return text, sheet.name, tuple(sheets)


def _open(name: str, file: IO[bytes], progress: Progress) -> CalamineWorkbook:
    try:
        if zipfile.is_zipfile(file):
            _check_size(name, file, progress)
        file.seek(0)
        return CalamineWorkbook.from_filelike(file)
    except PasswordError as error:
        raise UserError(f"{name} has a password. Save a copy without one, and open that.") from error
    except (CalamineError, zipfile.BadZipFile, RuntimeError) as error:
        raise _damaged(name) from error


def _damaged(name: str) -> UserError:
    return UserError(
        f"{name} is no workbook that can be read: it is damaged, or another kind of binary file."
    )


def _sheets(book: CalamineWorkbook) -> list[str]:
    """Hidden ones last."""
    grids = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return [
        sheet.name for sheet in sorted(grids, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    ]


def _written(cell: Any) -> str:
    if isinstance(cell, float):
        return number_label(cell)
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.isoformat(" ") if isinstance(cell, datetime) else str(cell)


def _check_size(name: str, file: IO[bytes], progress: Progress) -> None:
    """A sheet is loaded as a full grid, so one value in its far corner would take all the memory there is."""
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()
        unpacked, packed = sum(part.file_size for part in parts), sum(part.compress_size for part in parts)
        limits.check_bytes(name, unpacked, packed, limits.MOST_WORKBOOK_BYTES)
        if not any(part.filename.startswith(("xl/", "content.xml")) for part in parts):
            raise UserError(f"{name} is a zip archive, not a workbook. Unpack it, and open the table inside.")
        for part in parts:
            if part.filename == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename):
                extent = _Extent()
                with archive.open(part) as stream:
                    rest = b""
                    while chunk := stream.read(_CHUNK):
                        progress(stream.tell() / part.file_size, f"Measuring {name}")
                        tags, _, rest = (rest[-_CHUNK:] + chunk).rpartition(b">")
                        extent.add(tags + b">")
                        if extent.rows * extent.columns > limits.MOST_WORKBOOK_CELLS:
                            raise UserError(
                                f"A sheet of {name} spans over {limits.MOST_WORKBOOK_CELLS:,} cells, the "
                                "most for a workbook. Save the table as CSV, and open that."
                            )


class _Extent:
    """How far the values in a sheet's XML reach."""

    def __init__(self) -> None:
        self.rows = self.columns = self._row = self._column = 0

    def add(self, xml: bytes) -> None:
        if cells := _CELL.findall(xml):
            letters, numbers = zip(*cells, strict=True)
            last = max(set(letters), key=lambda column: (len(column), column))
            self.columns = max(self.columns, sum((c - 64) * 26**p for p, c in enumerate(reversed(last))))
            self.rows = max(self.rows, *map(int, set(numbers)))
        for tag, attributes in _ODS_PART.findall(xml):
            repeats = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
            if tag == b"table":
                self._row = 0
            elif tag == b"table-row":
                self._row, self._column = self._row + repeats, 0
            else:
                self._column += repeats
                if b"office:" in attributes:
                    self.rows, self.columns = max(self.rows, self._row), max(self.columns, self._column)
