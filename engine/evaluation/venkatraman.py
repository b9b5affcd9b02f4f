"""Venkatraman and Begg's permutation test that two whole ROC curves are the same."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.progress import Progress

MOST_PERMUTATIONS, FEWEST_PERMUTATIONS = 1999, 199
_ROWS_IN_ALL = 20_000_000
_ROWS_AT_ONCE = 200_000


@dataclass(frozen=True)
class CurveGap:
    statistic: int  # E: the difference in errors made, summed over every cut of the two rankings
    p: float
    permutations: int


def _gaps(first: Bools, second: Bools) -> Ints:
    """E for each row of two tables that hold the truth in order of rank."""
    return 2 * np.abs(np.cumsum(first.view(np.int8) - second.view(np.int8), axis=1, dtype=np.int64)).sum(
        axis=1
    )


def venkatraman(a: Floats, b: Floats, is_positive: Bools, seed: int, progress: Progress) -> CurveGap:
    """Ties are broken at random, alike for both scores, so the order of the rows does not matter."""
    random, size = np.random.default_rng(seed), len(a)
    shuffled = np.lexsort((is_positive, b, a))[random.permutation(size)]
    # Row holders[r, s] has rank r under score s.
    holders = np.column_stack([shuffled[np.argsort(scores[shuffled], kind="stable")] for scores in (a, b)])
    truth = is_positive[holders]
    observed = int(_gaps(truth[None, :, 0], truth[None, :, 1])[0])
    holders = np.argsort(shuffled)[holders]

    wanted = int(np.clip(_ROWS_IN_ALL // size, FEWEST_PERMUTATIONS, MOST_PERMUTATIONS))
    batch, as_large = max(_ROWS_AT_ONCE // size, 1), 0
    for done in range(0, wanted, batch):
        progress(done / wanted, "Permuting the two rankings")
        as_large += int((_permuted_gaps(holders, truth, min(batch, wanted - done), random) >= observed).sum())
    return CurveGap(observed, (as_large + 1) / (wanted + 1), wanted)


def _permuted_gaps(holders: Ints, truth: Bools, count: int, random: np.random.Generator) -> Ints:
    """Each row swaps its two ranks or keeps them. Every rank has two holders, so re-ranking needs no sort."""
    size = len(holders)
    swaps, reverses = random.integers(2, size=(2, count, size), dtype=np.bool_)
    joins_first = _shuffled_pairs(swaps.take(holders[:, 0], 1), ~swaps.take(holders[:, 1], 1), reverses)
    in_order = _shuffled_pairs(truth[:, 0], truth[:, 1], reverses)
    first, second = (in_order.compress(side).reshape(count, size) for side in (joins_first, ~joins_first))
    return _gaps(first, second)


def _shuffled_pairs(left: Bools, right: Bools, reverses: Bools) -> Bools:
    change = (left ^ right) & reverses
    return np.stack([left ^ change, right ^ change], axis=-1).ravel()
