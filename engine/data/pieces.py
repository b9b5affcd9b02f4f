"""A column on its way from the parser to the Table."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple, TypeVar

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.labels import tidy
from engine.data.schema import Column
from engine.data.table import ColumnFacts
from engine.progress import Progress
from engine.wording import quoted_list

Item = TypeVar("Item")

_STEP = 5000  # texts between two chances to cancel
JUDGED_TEXTS = 3000  # a sample of so many stands for a column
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

    def tidied(self) -> list[str]:
        return each(str.strip if all(map(str.isascii, self.texts)) else tidy, self.texts, self.progress)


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
    lookup, texts = distinct(
        [text for piece in pieces if isinstance(piece, Labels) for text in piece.texts], progress
    )
    codes, start = [], 0
    for piece in pieces:
        if isinstance(piece, Labels):
            codes.append(lookup[start:][piece.codes])
            start += len(piece.texts)
        else:
            codes.append(np.full(len(piece), -1, np.int64))
    return Cells(name, texts, np.concatenate(codes), parsed, progress)


def distinct(texts: list[str], progress: Progress) -> tuple[Ints, list[str]]:
    """Each text's position among the distinct ones, and those in the order of their first appearance."""
    hashes = np.sort(
        np.fromiter(chain.from_iterable(map(hash, part) for part in _parts(texts, progress)), np.int64)
    )
    if (hashes[1:] != hashes[:-1]).all():  # identifiers, which would make a large and slow dictionary
        return np.arange(len(texts)), texts
    seen: dict[str, int] = {}
    places = count()
    found = chain.from_iterable(map(seen.setdefault, part, places) for part in _parts(texts, progress))
    firsts = np.fromiter(found, np.int64)
    return (np.cumsum(firsts == np.arange(len(texts))) - 1)[firsts], list(seen)


def each(work: Callable[[str], Item], texts: Sequence[str], progress: Progress) -> list[Item]:
    """A map that can be cancelled."""
    return list(chain.from_iterable(map(work, part) for part in _parts(texts, progress)))


def _parts(texts: Sequence[str], progress: Progress) -> Iterator[Sequence[str]]:
    for start in range(0, len(texts), _STEP):
        progress.check()
        yield texts[start : start + _STEP]
