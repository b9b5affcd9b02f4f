"""A column on its way from the parser to the Table."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.schema import Column
from engine.data.table import ColumnFacts
from engine.progress import Progress
from engine.wording import quoted_list

Item = TypeVar("Item")

_SAMPLE = 3000
_MOST_NOTES = 30


class Labels(NamedTuple):
    """Cells as they were written: each row's position in `texts`."""

    codes: Ints
    texts: list[str]


Piece = Floats | Labels  # one column of one block


@dataclass(frozen=True)
class Cells:
    """A whole column. Texts are judged once each, however many rows hold them."""

    name: str
    texts: list[str]
    codes: Ints  # each row's position in `texts`, or -1 for the next of `parsed`; empty if there are no texts
    parsed: Floats | None  # the numbers of the blocks that held nothing else
    progress: Progress

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]


class ReadColumn(NamedTuple):
    column: Column
    values: Floats
    facts: ColumnFacts


class Findings:
    """Notes on columns. Those that differ only in the column's name become one."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, str], list[str]] = defaultdict(list)

    def add(self, before: str, name: str, after: str) -> None:
        self._names[before, after].append(name)

    @property
    def notes(self) -> list[str]:
        notes = [f"{before}{quoted_list(names)}{after}" for (before, after), names in self._names.items()]
        more = len(notes) - _MOST_NOTES
        return [*notes[:_MOST_NOTES], f"There are {more:,} more notes like these."] if more > 1 else notes


def piece_length(piece: Piece) -> int:
    return len(piece.codes if isinstance(piece, Labels) else piece)


def joined(name: str, pieces: list[Piece], progress: Progress) -> Cells:
    numbers = [piece for piece in pieces if not isinstance(piece, Labels)]
    parsed = np.concatenate(numbers) if numbers else None
    if len(numbers) == len(pieces):
        return Cells(name, [], np.zeros(0, np.int64), parsed, progress)
    positions: dict[str, int] = {}
    codes = []
    for piece in pieces:
        if isinstance(piece, Labels):
            lookup = each(lambda text: positions.setdefault(text, len(positions)), piece.texts, progress)
            codes.append(np.array(lookup, np.int64)[piece.codes])
        else:
            codes.append(np.full(len(piece), -1, np.int64))
    return Cells(name, list(positions), np.concatenate(codes), parsed, progress)


def each(work: Callable[[str], Item], texts: Sequence[str], progress: Progress) -> list[Item]:
    """A map that can be cancelled."""
    results: list[Item] = []
    for start in range(0, len(texts), 5000):
        progress.check()
        results += map(work, texts[start : start + 5000])
    return results


def spread(items: list[Item]) -> list[Item]:
    """All of a short list, or a sample from end to end of a long one."""
    return items[:: len(items) // _SAMPLE + 1]
