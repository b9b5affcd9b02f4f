"""Rows picked in one view, which the others show too."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints


@dataclass(frozen=True, eq=False)
class Marks:
    row_ids: Ints
    description: str = ""


NO_MARKS = Marks(np.empty(0, np.int64))
