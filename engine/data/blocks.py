"""Checking that the lines of a block are the table's rows, and mending a block whose rows are uneven."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.data.cell_reader import CellReader
from engine.data.layout import Layout
from engine.data.options import ReadOptions
from engine.data.pieces import Labels, Piece
from engine.data.records import Record, records, split_lines
from engine.data.text import count_byte
from engine.errors import UserError
from engine.progress import Progress
from engine.wording import counted


@dataclass(frozen=True)
class BlockParser:
    name: str
    layout: Layout
    options: ReadOptions
    labels: frozenset[int]  # the columns to take as written
    progress: Progress

    @cached_property
    def _reader(self) -> CellReader:
        return CellReader(self.layout, self.options, self.labels, self.progress)

    def parse(self, block: bytes) -> list[Piece] | None:
        """None unless every row is sure to be a row of the table, with all its cells."""
        layout = self.layout
        pieces = self._reader.pieces(block, layout.separator)
        if len(pieces) != layout.width or any(map(self._suspect, pieces, range(layout.width))):
            return None
        blank = _gaps(pieces[-1])
        # pandas pads a short row without a word, but then the last cell is empty and separators are lacking.
        if blank.any() and not self._has_all_separators(block, pieces, len(blank)):
            return None
        for piece in reversed(pieces):
            if not blank.any():
                break
            blank &= _gaps(piece)
        return None if blank.any() else pieces

    def mend(self, block: bytes, first_line: int, dropped: Counter[str]) -> tuple[list[Piece], bytes]:
        """The block's rows, and its last lines if they end inside quotation marks."""
        lines = split_lines(block)
        even, unfinished = io.StringIO(), b""
        writer = csv.writer(even, delimiter="\t", lineterminator="\n", quoting=csv.QUOTE_ALL)
        for row in records([*lines, ""], self.layout.separator):
            self.progress.check()
            if row.start == len(lines):
                break
            if row.end > len(lines):
                unfinished = "\n".join([*lines[row.start :], ""]).encode()
                break
            if row.end > row.start + 1:
                self._check_quotes(lines[row.start : row.end], first_line + row.start)
            if kind := self._no_row(row):
                dropped[kind] += 1
            else:
                writer.writerow(self._evened(row, first_line + row.start))
        pieces = self._reader.pieces(even.getvalue().encode(), "\t")
        assert pieces or not even.tell()
        return pieces, unfinished

    def open_quote(self, line: int) -> UserError:
        return UserError(f'Line {line:,} of {self.name} opens a quotation mark (") that is not closed.')

    def _suspect(self, piece: Piece, column: int) -> bool:
        """Holds a line break, or perhaps the header over again."""
        if not isinstance(piece, Labels):
            return False
        header = self.layout.header
        if column == 0 and header and header[0] and header[0] in piece.texts:
            return True
        return "\n" in "".join(piece.texts)

    def _has_all_separators(self, block: bytes, pieces: list[Piece], rows: int) -> bool:
        separator = self.layout.separator
        if separator == " ":
            return False
        between = count_byte(block, separator)
        for piece in pieces if b'"' in block else ():
            if isinstance(piece, Labels) and separator in "".join(piece.texts):
                between -= int(np.array([text.count(separator) for text in piece.texts])[piece.codes].sum())
        return between == rows * (self.layout.width - 1)

    def _no_row(self, row: Record) -> str:
        if not any(map(str.strip, row.cells)):
            return "blank row"
        if row.is_comment and len(row.cells) != self.layout.width and row.cells[0].startswith(("# ", "% ")):
            return "comment line"
        return (
            "repeated header row" if self.layout.width > 1 and tuple(row.cells) == self.layout.header else ""
        )

    def _evened(self, row: Record, line: int) -> list[str]:
        width, header, cells = self.layout.width, self.layout.header, row.cells
        short = len(cells) < width and not self.options.fill_short_rows
        if short and header and not any(map(str.strip, header[len(cells) - self.layout.row_names :])):
            short = False  # only the header has the trailing separator
        if not short and not any(map(str.strip, cells[width:])):
            return (cells + [""] * (width - len(cells)))[:width]
        advice = (
            "Correct the line, or choose to fill short rows on import."
            if short
            else "A cell that holds the separator needs quotation marks around it."
        )
        expected = (
            f"the {'header has' if header and not self.layout.row_names else 'first row has'} {width:,}"
        )
        raise UserError(
            f"Line {line:,} of {self.name} has {counted(len(cells), 'cell')}, but {expected}. {advice}"
        )

    def _check_quotes(self, lines: list[str], line: int) -> None:
        """A mark left open swallows rows until the next one, which then stands in the middle of a cell."""
        try:
            list(records(lines, self.layout.separator, strict=True))
        except csv.Error as error:
            raise self.open_quote(line) from error


def _gaps(piece: Piece) -> np.ndarray:
    if isinstance(piece, Labels):
        return np.array([not text.strip() for text in piece.texts], bool)[piece.codes]
    return np.isnan(piece)
