"""Opening whatever holds a table: a text file, a workbook or pasted text."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from engine.data import limits
from engine.data.options import ReadOptions, Source
from engine.data.text import Text
from engine.data.workbook import is_workbook, sheet_names, sheet_text
from engine.errors import UserError
from engine.progress import Progress

PASTED = "Pasted table"


@contextmanager
def opened(source: Source, options: ReadOptions, progress: Progress) -> Iterator[Text]:
    if isinstance(source, str):
        if not source.strip():
            raise UserError("There is no text to paste. Copy a table first, with its header.")
        yield Text(PASTED, io.BytesIO(source.encode(errors="replace")), "utf_8")
        return
    with _file(source) as file:
        if is_workbook(file):
            cells, sheet, sheets = sheet_text(source.name, file, options.sheet, progress)
            yield Text(source.name, cells, "utf_8", sheet, sheets)
        else:
            yield Text(source.name, file, options.encoding)


def sheets_of(source: Source) -> tuple[str, ...]:
    """Empty for anything but a workbook."""
    if isinstance(source, str):
        return ()
    with _file(source) as file:
        return sheet_names(source.name, file) if is_workbook(file) else ()


@contextmanager
def _file(path: Path) -> Iterator[IO[bytes]]:
    """Whatever goes wrong while it is read is put into words."""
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
