"""Where the table starts, whether its first row holds names, and what its columns are called."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, pairwise
from statistics import median

from engine.data.dates import parse_date
from engine.data.labels import folded, tidy
from engine.data.missing import missing_in_numbers
from engine.data.numbers import is_number
from engine.data.options import ReadOptions
from engine.data.records import Record
from engine.wording import listed, quoted

_MISSING = missing_in_numbers(ReadOptions())
_COLUMNS_JUDGED = 40
_RULE = re.compile(r"[-=:+ ]*[-=][-=:+ ]*")
ROW_NAMES = "row"


def find_start(rows: Sequence[Record], width: int) -> int:
    """The position of the table's first row, below any titles. `rows` has no blank ones."""
    usual = median(len(row.filled) for row in rows if len(row.cells) == width)
    full = (position for position, row in enumerate(rows) if _could_start(row, width, usual))
    start = next(full, None)
    if start is None:
        return 0
    numeric = _numeric_columns(rows[len(rows) // 2 :], width)
    for position in full:
        row, best = rows[position], rows[start]
        if not numeric or _numbers_in(row, numeric) > len(numeric) / 2:
            break
        wider = len(set(row.filled) - _MISSING) > len(best.filled) + (not best.cells[0].strip())
        set_apart = row.start > rows[position - 1].end and len(set(row.filled) - _MISSING) >= len(best.filled)
        if (wider or set_apart) and not _numbers_in(row, numeric):
            start = position
    above = rows[max(start - 1, 0)]
    if above.end == rows[start].start and len(above.cells) == width and _numbers_in(rows[start], numeric):
        few_names = len(above.filled) > 1 and not any(map(_is_value, above.filled))
        return start - few_names
    return start


def has_names(first: Record, body: Sequence[Record], width: int) -> bool:
    """Whether the first row is unlike the rows below it."""
    body = [row for row in body if len(row.cells) >= width and row.cells != first.cells]
    if not body:
        return sum(map(_is_value, first.filled)) <= len(first.filled) / 2
    if len(first.cells) < width:
        return not all(map(_is_value, first.filled))
    numeric = _numeric_columns(body, width)
    numbers = _numbers_in(first, numeric)
    words = sum(tidy(first.cells[j]) not in _MISSING for j in numeric) - numbers
    seen = novel = 0
    labelled = [j for j in _judged(width) if j not in numeric and tidy(first.cells[j]) not in _MISSING]
    for j in labelled:
        labels = Counter(folded(row.cells[j]) for row in body)
        seen += folded(first.cells[j]) in labels
        novel += folded(first.cells[j]) not in labels and len(body) >= 10 and min(labels.values()) > 2
    if not numbers:
        return words > 0 or seen <= len(labelled) / 2
    return words >= numbers or (not seen and (words + novel > 0 or _counts_up(first.filled, body)))


def is_subheading(row: Record, body: Sequence[Record], width: int) -> bool:
    """Units or descriptions of the columns, or the rule under the header of a text table."""
    if all(_RULE.fullmatch(text) for text in row.filled) and not any(r.cells == row.cells for r in body):
        return True
    if len(row.cells) < width or len(body) < 3:
        return False
    numeric = _numeric_columns(body, width)
    words = sum(tidy(row.cells[j]) not in _MISSING for j in numeric)
    known = any(
        row.cells[j].strip() and row.cells[j] in (r.cells[j] for r in body if len(r.cells) > j)
        for j in _judged(width)
    )
    return not known and not _numbers_in(row, numeric) and words >= (1 if len(row.filled) == words else 2)


def default_names(width: int) -> list[str]:
    return [f"V{position}" for position in range(1, width + 1)]


def column_names(header: Sequence[str], notes: list[str]) -> list[str]:
    """Distinct names. A repeat is numbered, never with a name that another column has."""
    given = [" ".join(tidy(cell).split()) for cell in header]
    taken, used = set(given), set()
    names, repeats = [], []
    numbering = {name: count(2) for name in given}
    for position, name in enumerate(given, 1):
        new = name
        if not name:
            new = ROW_NAMES if position == 1 else f"V{position}"
        stem = new
        while new in used or (new != name and new in taken):
            new = f"{stem}_{next(numbering[name])}"
        if name and new != name:
            repeats.append(f"{quoted(name)} in column {position:,} is now {quoted(new)}")
        used.add(new)
        names.append(new)
    if repeats:
        notes.append(f"Some columns share a name: {listed(repeats)}.")
    return names


def _could_start(row: Record, width: int, usual: float) -> bool:
    if row.is_comment and len(row.cells) != width:
        return False
    unnamed_first = width == 2 and len(row.cells) == 2 and not row.cells[0].strip()
    bare_numbers = len(row.cells) == width and all(map(is_number, row.filled[:3])) and len(row.filled) > 1
    return len(row.filled) > usual / 2 or unnamed_first or bare_numbers


def _judged(width: int) -> list[int]:
    """The first and the last columns stand for all."""
    return [j for j in range(width) if j < _COLUMNS_JUDGED or j >= width - 5]


@lru_cache(4096)  # the same few rows are judged several times
def _is_value(cell: str) -> bool:
    text = tidy(cell)
    return len(text) < 50 and (is_number(text) or not math.isnan(parse_date(text, True)))


def _numeric_columns(rows: Sequence[Record], width: int) -> list[int]:
    """Those of numbers or dates."""
    whole = [row for row in rows if len(row.cells) >= width][:25]
    found = []
    for j in _judged(width):
        cells = [cell for row in whole if (cell := tidy(row.cells[j])) not in _MISSING]
        if sum(map(_is_value, cells)) > 0.6 * len(cells):
            found.append(j)
    return found


def _numbers_in(row: Record, columns: Sequence[int]) -> int:
    return sum(_is_value(row.cells[j]) for j in columns if j < len(row.cells))


def _counts_up(cells: Sequence[str], body: Sequence[Record]) -> bool:
    """Names such as 0, 1, 2 or 1990, 2000, 2010, above rows that do not run like that."""

    def in_step(texts: Sequence[str]) -> bool:
        numbers = [text for text in texts if is_number(text)]
        if len(numbers) < 3 or not all(text.isdecimal() and len(text) < 9 for text in numbers):
            return False
        steps = {int(later) - int(earlier) for earlier, later in pairwise(numbers)}
        first = int(numbers[0])
        return len(steps) == 1 and (
            (first == 0 and steps == {1}) or (1800 <= first <= 2100 and min(steps) > 0)
        )

    return in_step(cells) and not any(in_step(row.filled) for row in body[:5])
