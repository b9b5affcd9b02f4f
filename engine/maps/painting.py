"""Adding, moving and erasing the rows of a generated table. A row's place is its first two columns."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.maps.generated import DECIMALS, SHAPE, GeneratedTable

Point = tuple[float, float]


def with_row(table: GeneratedTable, at: Point, label: int) -> GeneratedTable:
    """`label` is the class's position; a curve has none."""
    cells = (*np.round(at, DECIMALS), label)
    return _edited(
        table, [np.append(column, cell) for column, cell in zip(table.values, cells, strict=False)]
    )


def with_row_moved(table: GeneratedTable, row: int, to: Point) -> GeneratedTable:
    values = [column.copy() for column in table.values]
    values[0][row], values[1][row] = np.round(to, DECIMALS)
    return _edited(table, values)


def without_rows_near(table: GeneratedTable, at: Point, reach: Point) -> GeneratedTable:
    """Erases within the ellipse whose half-widths are `reach`, but spares the last row of each class."""
    kept = _distances(table, at, reach) > 1
    groups = table.values[-1] if table.columns[-1].is_category else np.arange(len(table)) % 2
    for group in np.setdiff1d(groups, groups[kept]):
        kept[np.argmax(groups == group)] = True
    return table if kept.all() else _edited(table, [column[kept] for column in table.values])


def row_near(table: GeneratedTable, at: Point, reach: Point) -> int | None:
    distances = _distances(table, at, reach)
    return int(distances.argmin()) if distances.min() <= 1 else None


def _distances(table: GeneratedTable, at: Point, reach: Point) -> Floats:
    return np.hypot((table.values[0] - at[0]) / reach[0], (table.values[1] - at[1]) / reach[1])


def _edited(table: GeneratedTable, values: list[Floats]) -> GeneratedTable:
    name = f"{SHAPE.options[table.recipe.shape]}, painted"
    return replace(table, name=name, values=tuple(values), painted=True)
