"""Matrix work that the classifiers share."""

from abc import ABC, abstractmethod

import numpy as np

from engine.arrays import Bools, Floats
from engine.parallel import parallel_map
from engine.progress import Progress

_BLOCK_CELLS = 1 << 17  # a block of this many numbers stays in the processor's cache
_TILE = 64
_COLLINEAR = 1e-12  # the share of a column's variance that the columns before it must leave unexplained


def blocks(rows: int, width: int) -> list[slice]:
    """Runs of rows. They depend on the shape alone, so sums over them do not depend on the thread count."""
    step = max(_BLOCK_CELLS // max(width, 1) // _TILE, 1) * _TILE
    return [slice(start, start + step) for start in range(0, max(rows, 1), step)]


class BlockPredictor(ABC):
    """A model that predicts a block of rows at a time: on all cores, in bounded memory, and able to stop."""

    @property
    @abstractmethod
    def _width(self) -> int:
        """How many numbers the work on one row takes."""

    @abstractmethod
    def _predict_block(self, x: Floats) -> Floats: ...

    def predict(self, x: Floats) -> Floats:
        return self.predict_or_stop(x, Progress())

    def predict_or_stop(self, x: Floats, progress: Progress) -> Floats:
        def predict_rows(rows: slice) -> Floats:
            progress.check()
            return self._predict_block(x[rows])

        return np.concatenate(parallel_map(predict_rows, blocks(len(x), self._width)))


def steady_product(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, with equal rows equal to the last bit wherever they stand.

    BLAS rounds the edge of a matrix differently from its middle, which would split ties on a ROC curve.
    """
    count, width = rows.shape
    if spare := -count % _TILE:
        rows = np.concatenate([rows, np.zeros((spare, width))])
    tiles = np.ascontiguousarray(rows).reshape(len(rows) // _TILE, _TILE, width)
    return (tiles @ np.ascontiguousarray(matrix)).reshape(len(rows), matrix.shape[1])[:count]


def cross_product(z: Floats, weights: Floats, progress: Progress) -> Floats:
    """The weighted sums of squares and products of the columns."""
    total = np.zeros((z.shape[1], z.shape[1]))
    for rows in blocks(len(z), min(z.shape[1], 256)):
        progress.check()
        part = z[rows] * np.sqrt(weights[rows, None])
        total += part.T @ part
    return total


def independent_columns(products: Floats, progress: Progress) -> Bools:
    """Which columns are no combination of those before them. As in R, the later of two twins goes."""
    factor = np.zeros_like(products)
    for j in range(len(products)):
        progress.check()
        left = products[j:, j] - factor[j:, :j] @ factor[j, :j]
        if left[0] > _COLLINEAR * products[j, j]:
            factor[j:, j] = left / np.sqrt(left[0])
    return np.diag(factor) > 0


def softmax(scores: Floats) -> Floats:
    """A row of probabilities from each row of log-scores."""
    odds = np.array(scores.T, order="C")  # numpy is slow along short rows
    odds -= odds.max(axis=0)
    np.exp(odds, out=odds)
    odds /= sum(odds)
    return odds.T
