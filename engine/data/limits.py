"""How large a table may be."""

import numpy as np
from numpy.typing import ArrayLike

from engine.errors import UserError
from engine.wording import quoted

MOST_ROWS = 10_000_000
MOST_COLUMNS = 25_000
MOST_CELLS = 200_000_000
MOST_CLASSES = 100
MOST_LEVELS = 1000  # of a category that is a predictor
MOST_SORTED_LEVELS = 10_000  # past this, a text column keeps its labels as they came
MOST_BYTES = 4_000_000_000  # of text, once unpacked
LONGEST_LINE = 4_000_000  # bytes
MOST_PACKING = 250  # how many times its own size a file may unpack to, when that is over LARGE_UNPACKED
LARGE_UNPACKED = 100_000_000
MOST_WORKBOOK_BYTES = 500_000_000  # unpacked
MOST_WORKBOOK_CELLS = 20_000_000  # from A1 to the last row and column in use
MOST_MAGNITUDE = 1e100  # and its inverse: squared errors overflow not far beyond, and so does drawing


def check_shape(name: str, rows: int, columns: int) -> None:
    for size, most, what in (
        (columns, MOST_COLUMNS, "columns"),
        (rows, MOST_ROWS, "rows"),
        (rows * columns, MOST_CELLS, "cells (rows times columns)"),
    ):
        if size > most:
            raise UserError(f"{name} has more than {most:,} {what}, the most that Timberline reads.")


def check_magnitude(name: str, values: ArrayLike, purpose: str = "draw") -> None:
    largest = np.nanmax(np.abs(values), initial=0)
    if largest > MOST_MAGNITUDE or 0 < largest < 1 / MOST_MAGNITUDE:
        size = "large" if largest > 1 else "small"
        raise UserError(
            f"The numbers in {quoted(name)} are too {size} to {purpose}: they reach {largest:.2g}. "
            "Use other units, or logarithms."
        )


def check_bytes(name: str, unpacked: int, packed: int, most: int) -> None:
    if unpacked > most:
        raise UserError(f"{name} holds more than {most // 10**6:,} MB, the most that Timberline reads.")
    if unpacked > max(LARGE_UNPACKED, MOST_PACKING * packed):
        raise UserError(
            f"{name} unpacks to over {MOST_PACKING} times its size, past the limit for a packed file."
        )
