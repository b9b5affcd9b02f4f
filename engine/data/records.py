"""Splitting lines into cells in Python, for the few lines that need a close look."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from engine.data import limits
from engine.data.numbers import is_number
from engine.data.options import SEPARATORS

_PREFERENCE = "\t;|, "  # of two that fit as well, the one that is rarer inside cells

csv.field_size_limit(1 << 30)


@dataclass
class Record:
    start: int  # the lines that it takes up, counted from 0
    end: int
    cells: list[str]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cells)))

    @property
    def is_comment(self) -> bool:
        return bool(self.cells) and self.cells[0].startswith(("#", "%", "@", "//", "```"))


def records(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Record]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(
        (line.rstrip("\r") + "\n" for line in lines),
        delimiter=separator,
        skipinitialspace=True,
        strict=strict,
    )
    start = 0
    for cells in reader:
        yield Record(start, reader.line_num, cells)
        start = reader.line_num


def split_lines(block: bytes, most: int | None = None) -> list[str]:
    return [line.decode().replace("\r", "").removesuffix("\n") for line in islice(io.BytesIO(block), most)]


def usual_width(rows: Sequence[Record]) -> int:
    """The commonest number of cells in a row. Lines of a single cell count only if there are no others."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def find_separator(name: str, lines: Sequence[str]) -> str:
    """The separator that cuts the lines most evenly and leaves the fewest other separators in the cells."""
    lines = [line for line in lines if line.strip()]
    if lines and "," not in lines[0] and all(len(line) < 40 and is_number(line) for line in lines[1:]):
        lines = lines[:1]  # perhaps a single column, with decimal commas
    present = [separator for separator in _PREFERENCE if any(separator in line for line in lines)]
    fits = {separator: _fit(name, lines, separator) for separator in present}
    return max((separator for separator in fits if fits[separator] > 0), key=fits.__getitem__, default="\t")


def _fit(name: str, lines: Sequence[str], separator: str) -> float:
    rows = list(records(lines, separator))
    rows = [row for row in rows if not row.is_comment] or rows
    width = usual_width(rows)
    even = [row for row in rows if len(row.cells) == width]
    if width == 1 or len(even) < (0.6 if separator == " " else 0.2) * len(rows):
        return 0
    if separator != " ":
        limits.check_shape(name, 0, width)
    others = SEPARATORS.keys() - {separator, " "}
    cells = [cell for row in even[:30] for cell in row.cells[:50]]
    mixed = sum(not others.isdisjoint(cell) and not is_number(cell) for cell in cells)
    return max(len(even) / len(rows) - mixed / len(cells), 0.01) - (0.005 if separator == " " else 0)
