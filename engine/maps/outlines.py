"""Lines and rectangles from a grid of cells. Lines come as an array of segments by two ends by (x, y)."""

import numpy as np

from engine.arrays import Floats, Ints


def centres(edges: Floats) -> Floats:
    return edges[:-1] / 2 + edges[1:] / 2


def _runs(cells: Ints) -> tuple[Ints, Ints, Ints]:
    """The row, first column and end column of each stretch of equal cells along a row."""
    begins = np.ones(cells.shape, bool)
    begins[:, 1:] = cells[:, 1:] != cells[:, :-1]
    row, first = np.nonzero(begins)
    end = np.roll(first, -1)
    return row, first, np.where(end > first, end, cells.shape[1])


def borders(cells: Ints, x_edges: Floats, y_edges: Floats) -> Floats:
    """The exact borders between cells that differ."""

    def level_lines(cells: Ints, along: Floats, across: Floats) -> Floats:
        differs = (cells[1:] != cells[:-1]).view(np.int8)
        row, first, end = _runs(differs)
        lines = np.column_stack([along[first], across[row + 1], along[end], across[row + 1]])
        return lines[differs[row, first] > 0].reshape(-1, 2, 2)

    return np.concatenate(
        [level_lines(cells, x_edges, y_edges), level_lines(cells.T, y_edges, x_edges)[..., ::-1]]
    )


def rectangles(cells: Ints) -> Ints:
    """Equal cells merged. Each rectangle is its first column, end column, first row and end row."""
    row, first, end = _runs(cells)
    order = np.lexsort((row, end, first))
    row, first, end = row[order], first[order], end[order]
    steps = np.diff([row, first, end, cells[row, first]], axis=1).T
    begins = np.flatnonzero(np.append(True, (steps != (1, 0, 0, 0)).any(axis=1)))
    last = np.append(begins[1:], len(row)) - 1
    return np.column_stack([first[begins], end[begins], row[begins], row[last] + 1])


def contours(labels: Ints, merits: Floats, x_edges: Floats, y_edges: Floats) -> Floats:
    """Smooth borders between labels, where each cell's label is the one with most merit at its centre.

    A border crosses between two centres where their labels' merits would be equal. In each square of four
    centres the crossings are joined to their mean, which also lets three or four labels meet.
    """
    x, y = centres(x_edges), centres(y_edges)
    width = labels.shape[1] + 1
    squares, crossings = [], []
    for down, across in ((0, 1), (1, 0)):
        row, column = np.nonzero(labels[down:, across:] != labels[: len(y) - down, : len(x) - across])
        here, there = (row, column), (row + down, column + across)
        lead, lag = (merits[(*at, labels[here])] - merits[(*at, labels[there])] for at in (here, there))
        way = np.divide(lead, lead - lag, out=np.full(len(row), 0.5), where=lead > lag)
        crossing = np.column_stack(
            [x[column] + way * (x[there[1]] - x[column]), y[row] + way * (y[there[0]] - y[row])]
        )
        square = (row + 1) * width + column + 1
        squares += [square, square - across * width - down]
        crossings += [crossing, crossing]
    points, (_, group) = np.concatenate(crossings), np.unique(np.concatenate(squares), return_inverse=True)
    means = np.column_stack([np.bincount(group, each) for each in points.T]) / np.bincount(group)[:, None]
    return np.stack([points, means[group]], axis=1)
