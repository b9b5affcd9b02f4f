"""A quick look at how a file would be read."""

from dataclasses import dataclass

from engine.data.options import ReadOptions, Source
from engine.data.table import Table
from engine.errors import UserError
from engine.progress import Progress

_LINES = 40
_LINE_LENGTH = 400


@dataclass(frozen=True, eq=False)
class Preview:
    table: Table | None  # of the first rows
    problem: str  # why there is none
    lines: tuple[str, ...]  # the first ones, as they stand in the file
    sheets: tuple[str, ...]


def preview(source: Source, options: ReadOptions, progress: Progress) -> Preview:
    # The window imports this module, and pandas should load on the worker's time.
    from engine.data.reading import read_source
    from engine.data.records import split_lines
    from engine.data.source import opened, sheets_of

    table, problem = None, ""
    lines: list[str] = []
    sheets: tuple[str, ...] = ()
    try:
        sheets = sheets_of(source)
        if not sheets:
            with opened(source, options, progress) as text:
                lines = split_lines(text.head(), _LINES)
        table = read_source(source, options, progress, whole=False)
    except UserError as error:
        problem = str(error)
    return Preview(table, problem, tuple(line[:_LINE_LENGTH] for line in lines), sheets)
