"""Finding the k nearest rows, and all that are tied with the k-th."""

from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.classifiers.algebra import blocks
from engine.classifiers.detached import detached_if
from engine.classifiers.voting import TIED, add_votes
from engine.counting import cross_table
from engine.progress import Progress


class Electorate:
    """Training rows that vote: each adds its amount to its label's count."""

    def __init__(
        self, rows: Floats, labels: Ints, amounts: Floats, weights: Floats, k: int, counts: int
    ) -> None:
        self.rows, self.k, self._counts = np.require(rows, np.float64, ["C", "W"]), k, counts
        self._labels = np.array(labels, np.int64)
        self._amounts, self._weights = np.array(amounts, np.float64), np.array(weights, np.float64)
        # The screen is rough, in single precision. Shrinking the lengths by its error keeps it a lower bound.
        self._shrink = 1 - 2 * (rows.shape[1] + 8) * float(np.finfo(np.float32).eps)
        # A k-d tree passes over most rows only when they far outnumber the corners of the space.
        self.uses_tree = len(rows) > max(100 * k, 250) * 2 ** min(rows.shape[1], 30)

    def prepare(self, progress: Progress) -> None:
        """Build what the search needs, once, before the threads ask for it."""
        name = "_tree" if self.uses_tree else "_screen"
        if name not in vars(self):
            detached_if(self.uses_tree, lambda: getattr(self, name), progress)

    def means(self, cases: Floats) -> Floats:
        """Cases by labels: the amounts that a case's neighbours give, over their weight."""
        votes = self._by_tree(cases) if self.uses_tree else self._by_scan(cases)
        return votes[:, :-1] / votes[:, -1:]

    def voters(self, case: Floats, allowed: Bools) -> tuple[Ints, Floats]:
        squares = np.concatenate(
            [np.square(self.rows[part] - case).sum(axis=1) for part in blocks(*self.rows.shape)]
        )
        squares[~allowed] = np.inf
        last = min(self.k, int(allowed.sum())) - 1
        near = np.flatnonzero(squares <= np.partition(squares, last)[last] * TIED)
        near = near[np.argsort(squares[near], kind="stable")]
        return near, np.sqrt(squares[near])

    @cached_property
    def _screen(self) -> Any:
        screen = np.empty((len(self.rows), self.rows.shape[1] + 1), np.float32)
        screen[:, :-1] = self.rows
        screen[:, -1] = self._shrink * np.einsum("ij,ij->i", self.rows, self.rows)
        return screen.T

    def _by_scan(self, cases: Floats) -> Floats:
        rough = np.ones((len(cases), cases.shape[1] + 1), np.float32)
        np.multiply(cases, -2, out=rough[:, :-1], casting="same_kind")
        offsets = self._shrink * np.einsum("ij,ij->i", cases, cases) - 1e-30
        votes = np.zeros((len(cases), self._counts + 1))
        scratch = np.empty(self.k), np.empty(len(self.rows), np.int64), np.empty(len(self.rows))
        ballots = self._labels, self._amounts, self._weights
        step = max(8_000_000 // len(self.rows), 8)
        for start in range(0, len(cases), step):
            some = slice(start, start + step)
            screen = rough[some] @ self._screen
            limits = self._limits(screen, offsets[some])
            add_votes(cases[some], self.rows, screen, offsets[some], limits, *ballots, *scratch, votes[some])
        return votes

    def _limits(self, screen: Any, offsets: Floats) -> Floats:
        """Where exact distances are dear, the k-th least screen, with room for its error, spares most."""
        if self.k * self.rows.shape[1] < len(self.rows):
            return np.full(len(screen), 1e300)
        room = 4 * (1 - self._shrink) / self._shrink
        ceilings = np.partition(screen + room * self._screen[-1], self.k - 1)
        return ceilings[:, self.k - 1] + room * offsets + 1e-29

    @cached_property
    def _tree(self) -> tuple[Any, Ints, Any]:
        """A k-d tree of the distinct rows, and for each its number of copies and their votes."""
        from scipy.spatial import KDTree

        order = np.lexsort(self.rows.T)
        ordered = self.rows[order]
        fresh: Bools = np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))
        point = np.empty(len(order), np.int64)
        point[order] = np.cumsum(fresh) - 1
        votes = cross_table(point, self._labels, (int(fresh.sum()), self._counts + 1), self._amounts)
        votes[:, -1] = np.bincount(point, self._weights)
        return KDTree(ordered[fresh], balanced_tree=False), np.bincount(point), votes

    def _by_tree(self, cases: Floats, spare: int = 1) -> Floats:
        tree, copies, ballots = self._tree
        asked = min(self.k + spare, tree.n)
        distances, points = (found.reshape(len(cases), asked) for found in tree.query(cases, asked))
        kth = (np.cumsum(copies[points], axis=1) < self.k).sum(axis=1, keepdims=True)
        voting = distances**2 <= np.take_along_axis(distances, kth, axis=1) ** 2 * TIED
        votes = np.einsum("ij,ijk->ik", voting, ballots[points])
        if asked < tree.n and (unsure := voting[:, -1]).any():  # the tie may go on past the last one found
            votes[unsure] = (
                self._by_tree(cases[unsure], spare * 8) if spare < 64 else self._by_scan(cases[unsure])
            )
        return votes
