"""Sums of products for a design that a category of many levels makes wide."""

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.algebra import cross_product
from engine.progress import Progress

_MANY = 30  # levels


def widest_category(source: Ints) -> Bools | None:
    """Given each term's predictor: which columns of the design, intercept first, are worth summing apart."""
    counts = np.bincount(source, minlength=1)
    return (
        np.append(False, source == counts.argmax()) if counts.max() >= max(_MANY, len(source) / 2) else None
    )


class ByLevel:
    """A row has a 1 in at most one of a category's dummies, so their products are just sums by level."""

    def __init__(self, design: Floats, dummies: Bools) -> None:
        self._dummies, self._others = np.flatnonzero(dummies), np.flatnonzero(~dummies)
        level = (design @ (np.cumsum(dummies) * dummies)).astype(np.int64)  # 0 for the reference
        # With a level's rows side by side in each column, its sums are sums of runs.
        self._order = np.argsort(level, kind="stable")
        self._rest = design.T[self._others].take(self._order, axis=1)
        self._levels, self._starts = np.unique(level[self._order], return_index=True)

    def cross_product(self, weights: Floats, progress: Progress) -> Floats:
        dummies, others, weights = self._dummies, self._others, weights[self._order]
        total = np.zeros((len(dummies) + len(others),) * 2)
        total[np.ix_(others, others)] = cross_product(self._rest.T, weights, progress)
        by_level = np.zeros((len(others), len(dummies) + 1))
        for sums, column in zip(by_level, self._rest, strict=True):
            progress.check()
            sums[self._levels] = np.add.reduceat(column * weights, self._starts)
        total[np.ix_(others, dummies)] = by_level[:, 1:]
        total[dummies] = total[:, dummies].T
        total[dummies, dummies] = total[0, dummies]
        return total
