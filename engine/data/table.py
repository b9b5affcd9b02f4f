"""A file's contents: every column and every row, before any choice is made."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.options import ReadOptions, Source
from engine.data.schema import Column
from engine.errors import UserError
from engine.stored import PRIVATE, Stored
from engine.wording import suggestion


class Role(StrEnum):
    PREDICTOR = "predictor"
    ID = "id"
    IGNORED = "ignored"


@dataclass(frozen=True, eq=False)
class ColumnFacts(Stored):
    """What reading found out about a column."""

    role: Role = Role.PREDICTOR
    reason: str = ""  # why it is no predictor, to follow "because"
    decimal: str = "."
    unit: str = ""  # what follows each number, such as " kg"
    day_first: bool = False
    # The text that stood in a number column, kept in case the column is made a category after all.
    stray_rows: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    stray_texts: tuple[str, ...] = ()

    def stray_text(self, row: int) -> str:
        """Empty if this row had none."""
        place = int(np.searchsorted(self.stray_rows, row))
        return self.stray_texts[place] if row in self.stray_rows[place : place + 1] else ""


@dataclass(frozen=True, eq=False)
class Table(Stored):
    name: str
    columns: tuple[Column, ...]
    values: tuple[Floats, ...]  # one array a column; NaN is missing, and all but numbers are level positions
    facts: tuple[ColumnFacts, ...]
    notes: tuple[str, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)  # as settled on
    asked: ReadOptions = field(default_factory=ReadOptions)  # as given
    sheets: tuple[str, ...] = ()  # of the workbook, if it came from one
    credit: str = ""  # of a sample
    source: str = field(default="", metadata=PRIVATE)  # the file's path, or
    pasted: str = ""  # the text, so that it can be read again in another way

    def __len__(self) -> int:
        return len(self.values[0])

    @cached_property
    def positions(self) -> dict[str, int]:
        return {column.name: position for position, column in enumerate(self.columns)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.positions)

    @property
    def origin(self) -> Source | None:
        """What it was read from; None for generated data, and for a file's table in a reopened project."""
        return Path(self.source) if self.source else self.pasted or None

    def index(self, name: str) -> int:
        if name not in self.positions:
            raise UserError(f"{self.name} has no column “{name}”. {suggestion(name, self.names, 'columns')}")
        return self.positions[name]

    def column(self, name: str) -> Column:
        return self.columns[self.index(name)]

    def facts_of(self, name: str) -> ColumnFacts:
        return self.facts[self.index(name)]

    def values_of(self, name: str) -> Floats:
        return self.values[self.index(name)]
