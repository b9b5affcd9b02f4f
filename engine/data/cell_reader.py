"""From a block of lines to a piece of each column, by pandas' C reader."""

import io
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from engine.data.layout import Layout
from engine.data.missing import missing_in_numbers
from engine.data.options import ReadOptions
from engine.data.pieces import Labels, Piece
from engine.data.strips import strips
from engine.data.text import count_byte
from engine.progress import Progress


@dataclass(frozen=True)
class CellReader:
    layout: Layout
    options: ReadOptions
    labels: frozenset[int]  # the columns to take as written
    progress: Progress
    # The spellings of "missing" met among numbers so far. Each costs pandas time for every column of a block.
    _spellings: set[str] = field(default_factory=lambda: {""})

    def pieces(self, block: bytes, separator: str) -> list[Piece]:
        """Empty if pandas can make no table of it."""
        pieces: list[Piece] = []
        try:
            for columns, lines in strips(block, separator, self.layout.width):
                self.progress.check()
                stackable = len(columns) < self.layout.width and self.labels.isdisjoint(columns)
                stacked = self._stacked(lines, separator, len(columns)) if stackable else []
                pieces += stacked or self._by_column(lines, separator, columns)
        except (pd.errors.ParserError, pd.errors.EmptyDataError):
            return []
        return pieces

    def _stacked(self, lines: bytes, separator: str, width: int) -> list[Piece]:
        """Read as one long column, which spares pandas' cost for each. Empty unless all are numbers."""
        stack = lines.replace(separator.encode(), b"\n")
        spelled = [*self._spellings.copy(), *self.options.missing]
        cells = self._frame(stack, separator, na_values=spelled, skip_blank_lines=False, names=[0])[0]
        if cells.dtype.kind not in "iuf" or len(cells) != count_byte(stack, "\n"):
            return []
        return list(cells.to_numpy(np.float64).reshape(-1, width).T)

    def _by_column(self, lines: bytes, separator: str, columns: range) -> list[Piece]:
        spellings = self._spellings.copy()
        pieces = self._read(lines, separator, columns, spellings, self.layout.few_labels)
        missing = missing_in_numbers(self.options)
        met: set[str] = set()
        for j, piece in zip(columns, pieces, strict=False):
            if isinstance(piece, Labels) and j not in self.labels:
                met |= missing.intersection(piece.texts) - spellings
        self._spellings.update(met)
        return (
            self._read(lines, separator, columns, spellings | met, self.layout.few_labels) if met else pieces
        )

    def _read(
        self, lines: bytes, separator: str, columns: range, missing: set[str], repetitive: frozenset[int]
    ) -> list[Piece]:
        spelled = [*missing, *self.options.missing]
        as_written = {place: j for place, j in enumerate(columns) if j in self.labels}
        frame = self._frame(
            lines,
            separator,
            # Given even an empty dict, pandas builds every column twice.
            dtype={place: "category" if j in repetitive else object for place, j in as_written.items()}
            or None,
            na_values={place: spelled for place in range(len(columns)) if place not in as_written},
        )
        # pandas makes truth values or numbers of categories where it can, and their spelling is lost.
        categories = (kind.categories for kind in frame.dtypes if isinstance(kind, pd.CategoricalDtype))
        if any(labels.inferred_type != "string" for labels in categories):
            return self._read(lines, separator, columns, missing, frozenset())
        pieces = []
        for _, cells in frame.items():
            self.progress.check()
            pieces.append(_piece(cells))
        return pieces

    def _frame(self, lines: bytes, separator: str, **options: Any) -> pd.DataFrame:
        # Skipping spaces costs a quarter more time, and labels are trimmed later in any case.
        padded = f"{separator} ".encode() in lines[:20_000] or (b'"' in lines and b' "' in lines)
        try:
            return pd.read_csv(
                io.BytesIO(lines),
                sep=r"\s+" if separator == " " else separator,
                header=None,
                decimal=self.layout.decimal,
                keep_default_na=False,
                skipinitialspace=padded,
                low_memory=False,
                **options,
            )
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
