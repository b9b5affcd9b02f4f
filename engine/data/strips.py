"""Cutting a block of a wide table into strips of columns, so that no one call to pandas takes long."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.arrays import Ints

STRIP_COLUMNS = 200


def strips(block: bytes, separator: str, width: int) -> Iterator[tuple[range, bytes]]:
    """The columns of each strip, and its lines. A block that is narrow or uneven is a single strip."""
    ends = _cell_ends(block, separator, width) if width > 2 * STRIP_COLUMNS and separator != " " else None
    if ends is None:
        yield range(width), block
        return
    starts = np.append(0, ends[:-1, -1] + 1)
    for first, last in pairwise([*range(0, width - STRIP_COLUMNS + 1, STRIP_COLUMNS), width]):
        stops = ends[:, last - 1]
        lines = [block[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
        yield range(first, last), b"\n".join([*lines, b""])
        starts = stops + 1


def _cell_ends(block: bytes, separator: str, width: int) -> Ints | None:
    """By row and column, where the mark after each cell stands. None unless every line has all its cells."""
    letters = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero((letters == ord(separator)) | (letters == ord("\n")))
    quotes = np.flatnonzero(letters == ord('"'))
    if len(quotes):
        opening = quotes[::2]
        before = letters[opening[opening > 0] - 1]
        if not np.isin(before, list(f'{separator}\n"'.encode())).all():  # such as the inches in 5'10"
            return None
        ends = ends[np.searchsorted(quotes, ends) % 2 == 0]
    if not len(ends) or len(ends) % width or ends[-1] != len(block) - 1:
        return None
    grid = ends.reshape(-1, width)
    breaks = letters[grid] == ord("\n")
    return grid if breaks[:, -1].all() and not breaks[:, :-1].any() else None
