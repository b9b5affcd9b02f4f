"""Matrix work that the classifiers share.

Where a long product has a small result, the classifiers call `np.dot`: there `@` would keep the GIL.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from operator import iadd

import numpy as np

from engine.arrays import Bools, Floats
from engine.parallel import Item, parallel_map
from engine.progress import Progress

_BLOCK_CELLS = 1 << 17  # a block of this many numbers stays in the processor's cache
AT_ONCE = 500  # a matrix of this order is factorised before anyone could miss Cancel
_TILE = 64
_SHARES = 4  # of a sum, for as many threads; each holds a running total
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


def summed(work: Callable[[Item], Floats], items: Sequence[Item], progress: Progress) -> Floats:
    """The sum of the new arrays that `work` makes of each item, in an order that no thread count changes."""

    def checked(item: Item) -> Floats:
        progress.check()
        return work(item)

    def add_up(share: Sequence[Item]) -> Floats:
        return reduce(iadd, map(checked, share))

    return reduce(iadd, parallel_map(add_up, [items[i::_SHARES] for i in range(min(_SHARES, len(items)))]))


def cross_product(z: Floats, weights: Floats | None, progress: Progress) -> Floats:
    """The weighted sums of squares and products of the columns."""
    if weights is not None and (weights == 1).all():
        weights = None

    def products(rows: slice) -> Floats:
        part = z[rows] if weights is None else z[rows] * np.sqrt(weights[rows, None])
        return np.dot(part.T, part) if part.flags.forc else part.T @ part  # np.dot would copy it twice

    return summed(products, blocks(len(z), min(2 * z.shape[1], 256)), progress)


def independent_columns(products: Floats, progress: Progress) -> Bools:
    """Which columns are no combination of those before them. As in R, the later of two twins goes."""
    with suppress(np.linalg.LinAlgError):  # usually all are, and clearly so
        if (
            len(products) <= AT_ONCE
            and (np.linalg.cholesky(products).diagonal() ** 2 > 1e-6 * products.diagonal()).all()
        ):
            return np.ones(len(products), bool)
    factor = np.zeros_like(products)
    for j in range(len(products)):
        progress.check()
        left = products[j:, j] - factor[j:, :j] @ factor[j, :j]
        if left[0] > _COLLINEAR * products[j, j]:
            factor[j:, j] = left / np.sqrt(left[0])
    return np.diag(factor) > 0
