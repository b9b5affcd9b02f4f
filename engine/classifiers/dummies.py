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
        self._rest = design.take(self._others, axis=1)
        self._level = (design @ (np.cumsum(dummies) * dummies)).astype(np.int64)  # 0 for the reference

    def cross_product(self, weights: Floats, progress: Progress) -> Floats:
        dummies, others = self._dummies, self._others
        total = np.zeros((len(dummies) + len(others),) * 2)
        total[np.ix_(others, others)] = cross_product(self._rest, weights, progress)
        for j, column in zip(others, self._rest.T, strict=True):
            progress.check()
            total[j, dummies] = np.bincount(self._level, column * weights, len(dummies) + 1)[1:]
        total[dummies] = total[:, dummies].T
        total[dummies, dummies] = total[0, dummies]
        return total
