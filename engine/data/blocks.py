"""Parsing one block of lines with pandas' C reader, and mending a block whose rows are uneven."""

import csv
import io
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from engine.data.layout import Layout
from engine.data.missing import missing_in_numbers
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
    # The spellings of "missing" met among numbers so far. Each costs pandas time for every column of a block.
    _spellings: set[str] = field(default_factory=lambda: {""})

    def parse(self, block: bytes) -> list[Piece] | None:
        """None unless every row is sure to be a row of the table, with all its cells."""
        layout = self.layout
        try:
            pieces = self._pieces(block, layout.separator)
        except (pd.errors.ParserError, pd.errors.EmptyDataError):
            return None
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
        return (self._pieces(even.getvalue().encode(), "\t") if even.tell() else []), unfinished

    def open_quote(self, line: int) -> UserError:
        return UserError(f'Line {line:,} of {self.name} opens a quotation mark (") that is not closed.')

    def _pieces(self, block: bytes, separator: str) -> list[Piece]:
        spellings = self._spellings.copy()
        pieces = self._read(block, separator, spellings, self.layout.few_labels)
        missing = missing_in_numbers(self.options)
        met: set[str] = set()
        for j, piece in enumerate(pieces):
            if isinstance(piece, Labels) and j not in self.labels:
                met |= missing.intersection(piece.texts) - spellings
        self._spellings.update(met)
        return self._read(block, separator, spellings | met, self.layout.few_labels) if met else pieces

    def _read(
        self, block: bytes, separator: str, missing: set[str], repetitive: frozenset[int]
    ) -> list[Piece]:
        spelled = [*missing, *self.options.missing]
        # Skipping spaces costs a quarter more time, and labels are trimmed later in any case.
        padded = f"{separator} ".encode() in block[:20_000] or (b'"' in block and b' "' in block)
        frame = _read_csv(
            io.BytesIO(block),
            sep=r"\s+" if separator == " " else separator,
            header=None,
            # Given even an empty dict, pandas builds every column twice.
            dtype={j: "category" if j in repetitive else object for j in self.labels} or None,
            decimal=self.layout.decimal,
            keep_default_na=False,
            na_values={j: spelled for j in range(self.layout.width) if j not in self.labels},
            skipinitialspace=padded,
            low_memory=False,
        )
        # pandas makes truth values or numbers of categories where it can, and their spelling is lost.
        categories = (kind.categories for kind in frame.dtypes if isinstance(kind, pd.CategoricalDtype))
        if any(labels.inferred_type != "string" for labels in categories):
            return self._read(block, separator, missing, frozenset())
        pieces = []
        for _, cells in frame.items():
            self.progress.check()
            pieces.append(_piece(cells))
        return pieces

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


def _read_csv(file: io.BytesIO, **options: Any) -> pd.DataFrame:
    try:
        return pd.read_csv(file, **options)
    except pd.errors.ParserError as error:
        if "out of memory" in str(error):  # pandas reports it as a fault in the file
            raise MemoryError from error
        raise


def _piece(cells: Any) -> Piece:
    if cells.dtype.kind in "iuf":
        return cells.to_numpy(np.float64)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes, texts = cells.array.codes, cells.array.categories.tolist()
    else:
        codes, distinct = pd.factorize(np.asarray(cells.array, object))
        texts = list(map(str, distinct.tolist()))
    if (codes < 0).any():
        codes, texts = np.where(codes < 0, len(texts), codes.astype(np.int32)), [*texts, ""]
    return Labels(codes, texts)


def _gaps(piece: Piece) -> np.ndarray:
    if isinstance(piece, Labels):
        return np.array([not text.strip() for text in piece.texts], bool)[piece.codes]
    return np.isnan(piece)
