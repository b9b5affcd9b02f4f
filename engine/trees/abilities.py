"""What models made of trees can do. Callers ask for an ability, never for a model's name."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.stored import Stored
from engine.trees.grove import Grove
from engine.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class CpTable(Stored):
    """rpart's cp table, from the root alone to the full tree. Errors are relative to the root's risk."""

    cp: Floats
    nsplit: Ints
    rel_error: Floats
    xerror: Floats  # NaN when no cross-validation was run
    xstd: Floats

    def __len__(self) -> int:
        return len(self.cp)

    @property
    def validated(self) -> bool:
        return not np.isnan(self.xerror).any()

    @property
    def best_row(self) -> int:
        """The first row with the smallest xerror; the last row if there is no xerror."""
        return int(np.argmin(self.xerror)) if self.validated else len(self) - 1

    @property
    def one_se_limit(self) -> float:
        return float(self.xerror[self.best_row] + self.xstd[self.best_row])

    @property
    def one_se_row(self) -> int:
        """The smallest tree within one standard error of the best."""
        return int(np.argmax(self.xerror <= self.one_se_limit)) if self.validated else len(self) - 1

    @property
    def typical_cp(self) -> Floats:
        """A cp well inside each row's range: the geometric mean of its own and the one before."""
        return np.concatenate([self.cp[:1] * 10, np.sqrt(np.maximum(self.cp[1:] * self.cp[:-1], 0))])

    def row_at(self, cp: float) -> int:
        """The row whose tree pruning at `cp` gives."""
        return min(int(np.sum(self.cp > cp)), len(self) - 1)


@runtime_checkable
class HasTrees(Protocol):
    @property
    def tree_count(self) -> int: ...

    def member(self, index: int, training: Dataset) -> Tree:
        """A tree with its node statistics, for drawing. It may route the rows: not for the UI thread."""


@runtime_checkable
class Bagged(HasTrees, Protocol):
    @property
    def grove(self) -> Grove:
        """The trees, whose leaves vote for their `label` or, in regression, predict their `value`."""

    @property
    def tried(self) -> int:
        """m: the predictors tried at each split."""

    def bag(self, index: int, training: Dataset) -> Ints:
        """How often each training row was drawn for this tree, made again from its seed."""


@runtime_checkable
class HasCpTable(Protocol):
    @property
    def full_tree(self) -> Tree:
        """As grown. `full_tree.pruned(cp)` is the tree at any cp."""

    @property
    def cp_table(self) -> CpTable: ...

    @property
    def chosen_cp(self) -> float:
        """The cp at which the tree that predicts was pruned."""

    def pruned(self, rule: str | float) -> "HasCpTable":
        """The same model under another value of the `prune` setting, with no refit."""
