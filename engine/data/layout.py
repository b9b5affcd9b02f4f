"""What the first lines of a file show about all of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.data import limits
from engine.data.header import column_names, default_names, find_start, has_names, is_subheading
from engine.data.labels import folded, tidy
from engine.data.missing import missing_in_numbers
from engine.data.numbers import decimal_votes, is_number
from engine.data.options import SEPARATORS, ReadOptions
from engine.data.records import Record, find_separator, records, split_lines, usual_width
from engine.errors import UserError
from engine.progress import Progress
from engine.wording import counted, quoted

_SAMPLE_LINES = 300
_SAMPLE_BYTES = 100_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_BARE_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Layout:
    separator: str
    header: tuple[str, ...] | None  # as written
    names: tuple[str, ...]
    skipped: int  # lines above the table
    body_start: int  # the line of the first row of values, from 0
    decimal: str
    decimal_known: bool  # from the user, or from some number that can be read in one way only
    labels: frozenset[int]  # columns that are not bare numbers
    never_numbers: frozenset[int]
    few_labels: frozenset[int]  # label columns whose labels repeat
    notes: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.names)

    @property
    def row_names(self) -> bool:
        """Whether rows start with a cell that has no heading."""
        return self.header is not None and len(self.header) < self.width


def find_layout(name: str, head: bytes, options: ReadOptions, progress: Progress) -> Layout:
    separator, rows = _first_rows(name, head, options)
    progress.check()
    width = usual_width(rows)
    limits.check_shape(name, 0, width)
    if width == 1:
        _check_not_wrapped(name, rows)
    start = find_start(rows, width) if options.skip_lines is None and width > 1 else 0
    titles, first, body = rows[:start], rows[start], rows[start + 1 :]
    named = has_names(first, body, width) if options.header is None else options.header
    row_names = named and _has_row_names(first, body)
    width = len(first.cells) + row_names
    notes = _start_notes(titles, first, named, options)
    body_start = first.end if named else first.start
    if named and body and is_subheading(body[0], body[1:], width):
        notes.append(
            f"Skipped the row under the header, {quoted(' '.join(body[0].filled))}: it has no values."
        )
        body_start, body = body[0].end, body[1:]
    names = column_names([""] * row_names + first.cells, notes) if named else default_names(width)
    columns = _sample_columns(body if named else [first, *body], width, options)
    progress.check()
    decimal, known = _likely_decimal(columns, separator, options)
    as_labels = set(map(folded, options.label_columns))
    never_numbers = frozenset(j for j, name in enumerate(names) if as_labels and folded(name) in as_labels)
    # Where the comma may be the decimal mark, a column like 1.234 needs the closer look that labels get.
    wary = not known and separator == ";"
    labels = never_numbers.union(
        j for j, cells in enumerate(columns) if not _mostly_bare(cells) or (wary and decimal_votes(cells)[1])
    )
    return Layout(
        separator=separator,
        header=tuple(first.cells) if named else None,
        names=tuple(names),
        skipped=first.start,
        body_start=body_start,
        decimal=decimal,
        decimal_known=known,
        labels=labels,
        never_numbers=never_numbers,
        few_labels=frozenset(j for j in labels if len(set(columns[j])) <= len(columns[j]) / 2),
        notes=(*_format_notes(separator, width, decimal, options), *notes),
    )


def _first_rows(name: str, head: bytes, options: ReadOptions) -> tuple[str, list[Record]]:
    """The separator, and the rows that are not blank."""
    lines = _sample(head, options.skip_lines or 0)
    announced = _SEPARATOR_LINE.fullmatch(lines[0]) if lines else None
    skipped = max(options.skip_lines or 0, bool(announced))
    lines[:skipped] = [""] * min(skipped, len(lines))
    separator = options.separator or (announced[1] if announced else find_separator(name, lines))
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise UserError(f"{quoted(separator)} cannot be the separator. It must be one plain character.")
    rows = [row for row in records(lines, separator) if row.filled]
    if not rows:
        raise UserError(f"{name} is empty{f' below line {skipped:,}' if options.skip_lines else ''}.")
    return separator, rows


def _check_not_wrapped(name: str, rows: Sequence[Record]) -> None:
    """A spreadsheet that expects another separator puts each line in one cell, and saves it so."""
    for mark in ",;":
        counts = {row.cells[0].count(mark) for row in rows}
        if len(rows) > 1 and len(counts) == 1 and counts != {0} and not is_number(rows[1].cells[0]):
            raise UserError(
                f"Each row of {name} is one cell with {SEPARATORS[mark]} inside it. Open the original, or "
                "split the column in the spreadsheet (Text to Columns)."
            )


def _format_notes(separator: str, width: int, decimal: str, options: ReadOptions) -> list[str]:
    notes = []
    if options.separator is None and separator != "," and width > 1:
        notes.append(f"Cells are separated by {SEPARATORS.get(separator, quoted(separator))}.")
    if options.decimal is None and decimal == ",":
        notes.append("Numbers are read with a decimal comma.")
    return notes


def _start_notes(titles: Sequence[Record], first: Record, named: bool, options: ReadOptions) -> list[str]:
    notes = []
    if titles:
        beginning = quoted(" ".join(titles[0].filled))
        notes.append(f"Skipped {counted(first.start, 'line')} above the table, starting with {beginning}.")
    if options.header is None and not named:
        notes.append(
            "The first row looks like values, not a header, so the columns are called V1, V2 and on."
        )
    elif options.header is None and any(map(is_number, first.filled[:50])):
        notes.append("The first row is taken as the header, although it has numbers in it.")
    return notes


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
    rows = [row.cells for row in body if len(row.cells) >= width][: max(4000 // width, 3)]
    return [[text for cells in rows if (text := tidy(cells[j])) not in missing] for j in range(width)]


def _likely_decimal(
    columns: Sequence[Sequence[str]], separator: str, options: ReadOptions
) -> tuple[str, bool]:
    """The file's decimal mark, and whether it is more than a guess."""
    if options.decimal:
        return options.decimal, True
    votes, _ = decimal_votes([cell for cells in columns[:200] for cell in cells[:50]])
    if not any(votes.values()) and options.habit[:1] == (separator,):
        return options.habit[1], True
    return ("," if votes[","] > votes["."] else "."), any(votes.values())


def _mostly_bare(cells: Sequence[str]) -> bool:
    judged = cells[:20]
    return sum(map(bool, map(_BARE_NUMBER.fullmatch, judged))) >= 0.8 * len(judged)
