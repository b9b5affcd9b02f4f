"""What the first lines of a file show about all of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.data import limits
from engine.data.header import column_names, default_names, find_start, has_names
from engine.data.labels import folded, tidy
from engine.data.missing import missing_in_numbers
from engine.data.numbers import decimal_votes, is_number
from engine.data.options import ReadOptions
from engine.data.records import Record, find_separator, records, split_lines, usual_width
from engine.errors import UserError
from engine.wording import counted, quoted

_SAMPLE_LINES = 300
_SAMPLE_BYTES = 100_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_BARE_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    header: tuple[str, ...] | None  # as written; with R's row names it is one short of `width`
    row_names: bool
    skipped: int  # lines above the table
    body_start: int  # the line of the first row of values, from 0
    decimal: str
    decimal_known: bool  # from the user, or from some number that can be read in one way only
    labels: frozenset[int]  # columns that are not bare numbers
    never_numbers: frozenset[int]
    few_labels: frozenset[int]  # label columns whose labels repeat
    notes: tuple[str, ...]


def find_layout(name: str, head: bytes, options: ReadOptions) -> Layout:
    skipped = options.skip_lines or 0
    lines = _sample(head, skipped)
    announced = _SEPARATOR_LINE.fullmatch(lines[0]) if lines else None
    if announced and options.skip_lines is None:
        skipped = 1
    lines[:skipped] = [""] * min(skipped, len(lines))
    separator = options.separator or (announced[1] if announced else find_separator(name, lines))
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise UserError(f"{quoted(separator)} cannot be the separator. It must be one plain character.")
    rows = [row for row in records(lines, separator) if row.filled]
    if not rows:
        raise UserError(f"{name} is empty{f' below line {skipped:,}' if options.skip_lines else ''}.")
    width = usual_width(rows)
    limits.check_shape(name, 0, width)
    start = find_start(rows, width) if options.skip_lines is None and width > 1 else 0
    titles, first, body = rows[:start], rows[start], rows[start + 1 :]
    named = has_names(first, body, width) if options.header is None else options.header
    row_names = named and _has_row_names(first, body)
    width = len(first.cells) + row_names
    if not named:
        body = [first, *body]
    notes = []
    if titles:
        beginning = quoted(" ".join(titles[0].filled))
        notes.append(f"Skipped {counted(first.start, 'line')} above the table, starting with {beginning}.")
    if not named and options.header is None:
        notes.append(
            "The first row looks like values, not names, so the columns are called V1, V2 and so on."
        )
    elif named and options.header is None and any(map(is_number, first.filled[:50])):
        notes.append("The first row is taken as the columns' names, although it has numbers in it.")
    columns = _sample_columns(body, width, options)
    decimal, known = (options.decimal, True) if options.decimal else _likely_decimal(columns)
    if not known and options.habit[:1] == (separator,):
        decimal, known = options.habit[1], True
    names = column_names([""] * row_names + first.cells, []) if named else default_names(width)
    as_labels = set(map(folded, options.label_columns))
    forced = frozenset(j for j, name in enumerate(names) if folded(name) in as_labels)
    # Where the comma may be the decimal mark, a column like 1.234 needs the closer look that labels get.
    wary = not known and separator == ";"
    labels = forced.union(
        j for j, cells in enumerate(columns) if not _mostly_bare(cells) or (wary and decimal_votes(cells)[1])
    )
    return Layout(
        separator=separator,
        width=width,
        header=tuple(first.cells) if named else None,
        row_names=row_names,
        skipped=first.start,
        body_start=first.end if named else first.start,
        decimal=decimal,
        decimal_known=known,
        labels=labels,
        never_numbers=forced,
        few_labels=frozenset(j for j in labels if len(set(columns[j])) <= len(columns[j]) / 2),
        notes=tuple(notes),
    )


def _sample(head: bytes, skipped: int) -> list[str]:
    lines = split_lines(head, _SAMPLE_LINES + skipped)
    size = 0
    for number, line in enumerate(lines[skipped:]):
        size += len(line)
        if size > _SAMPLE_BYTES and number > 10:
            return lines[: skipped + number]
    return lines


def _has_row_names(header: Record, body: Sequence[Record]) -> bool:
    """R's write.table gives the row names no heading, so each row has one cell more than the header."""
    longer = [row for row in body if len(row.cells) == len(header.cells) + 1]
    if len(longer) <= 0.8 * len(body) or not any(row.cells[-1].strip() for row in longer):
        return False
    return len({row.cells[0] for row in longer}) == len(longer)


def _sample_columns(body: Sequence[Record], width: int, options: ReadOptions) -> list[list[str]]:
    missing = missing_in_numbers(options)
    rows = [row.cells for row in body if len(row.cells) >= width][: max(20_000 // width, 3)]
    return [[text for cells in rows if (text := tidy(cells[j])) not in missing] for j in range(width)]


def _likely_decimal(columns: Sequence[Sequence[str]]) -> tuple[str, bool]:
    votes, _ = decimal_votes([cell for cells in columns[:200] for cell in cells[:50]])
    return ("," if votes[","] > votes["."] else "."), any(votes.values())


def _mostly_bare(cells: Sequence[str]) -> bool:
    judged = cells[:20]
    return sum(bool(_BARE_NUMBER.fullmatch(cell)) for cell in judged) >= 0.8 * len(judged)
