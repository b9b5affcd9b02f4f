"""The rows as a map draws them: placed, and thinned when there are too many to see."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints
from engine.data.dataset import Dataset
from engine.maps.plane import Plane
from engine.selecting import at_most

MOST_DRAWN = 2_500
_FEWEST_OF_A_CLASS = 100


@dataclass(frozen=True, eq=False)
class Scatter:
    data: Dataset
    plane: Plane
    rows: Ints  # ascending positions in `data`
    x: Floats
    y: Floats
    scale: tuple[float, float]  # for regression, the outcomes at the two ends of the colour scale
    favours_rare: bool  # thinning took a smaller share of some class than of the others

    @property
    def outcomes(self) -> NDArray[Any]:
        return self.data.y[self.rows]

    @property
    def note(self) -> str:
        """Which rows are not drawn, if any."""
        if len(self.rows) == len(self.data):
            return ""
        drawn = f"{len(self.rows):,} of {len(self.data):,} rows are drawn"
        if len(self.data) <= MOST_DRAWN:
            return f"{drawn}; the rest lie far beyond the edges."
        return f"{drawn}{', with extra of any rare class' if self.favours_rare else ''}."

    def among(self, row_ids: Ints) -> Bools:
        return np.isin(self.data.row_ids[self.rows], row_ids, kind="table")

    def including(self, row_ids: Ints) -> "Scatter":
        """With these rows of the table too, if they are few: thinning may have missed every one."""
        if not 0 < len(row_ids) <= MOST_DRAWN // 5 or len(self.data) <= MOST_DRAWN:
            return self
        return self._of(np.union1d(self.rows, np.flatnonzero(np.isin(self.data.row_ids, row_ids))))

    def nearest(self, at: tuple[float, float], reach: tuple[float, float]) -> int | None:
        """The position in `data` of the closest row within the ellipse whose half-widths are `reach`."""
        distances = np.hypot((self.x - at[0]) / reach[0], (self.y - at[1]) / reach[1])
        return int(self.rows[distances.argmin()]) if distances.min(initial=2) <= 1 else None

    def ids_within(self, corner: tuple[float, float], opposite: tuple[float, float]) -> Ints:
        """The table's rows whose places lie in this box, drawn or not."""
        x, y = self.plane.places(self.data, np.arange(len(self.data)))
        (left, bottom), (right, top) = np.sort([corner, opposite], axis=0)
        return self.data.row_ids[(x >= left) & (x <= right) & (y >= bottom) & (y <= top)]

    def _of(self, rows: Ints) -> "Scatter":
        x, y = self.plane.places(self.data, rows)
        inside = ~np.isnan(x + y)
        return replace(self, rows=rows[inside], x=x[inside], y=y[inside])


def scatter_of(data: Dataset, plane: Plane) -> Scatter:
    rows, favours_rare = _thinned(data)
    low, high = np.quantile(data.y[rows], [0.02, 0.98]).tolist()
    if low == high:
        low, high = float(data.y.min()), float(data.y.max())
    return Scatter(data, plane, rows, np.empty(0), np.empty(0), (low, high), favours_rare)._of(rows)


def _thinned(data: Dataset) -> tuple[Ints, bool]:
    """Each class keeps its share of the rows, but a rare one stays visible."""
    if len(data) <= MOST_DRAWN or not data.schema.classes:
        return at_most(np.arange(len(data)), MOST_DRAWN, 0), False
    classes = len(data.schema.classes)
    fewest = min(_FEWEST_OF_A_CLASS, MOST_DRAWN // (4 * classes))
    groups = (np.flatnonzero(data.y == label) for label in range(classes))
    kept = [at_most(rows, max(len(rows) * MOST_DRAWN // len(data), fewest), 0) for rows in groups]
    return np.sort(np.concatenate(kept)), min(map(len, kept)) <= fewest
