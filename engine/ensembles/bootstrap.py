"""What a bootstrap sample holds."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.progress import Progress
from engine.run import Run
from engine.trees.abilities import Bagged

MOST_DRAWS = 5  # the last group in a count of draws is "this many or more"


@dataclass(frozen=True, eq=False)
class Bag:
    member: int
    draws: Ints  # for each real training row
    row_ids: Ints
    groups: Ints  # how many rows were drawn 0, 1, 2… times
    expected: Floats | None  # the same on average; None when weights bend the draw

    @property
    def share_drawn(self) -> float:
        return float(1 - self.groups[0] / len(self.draws))

    @property
    def expected_share(self) -> float | None:
        """1 − (1 − 1/n)ⁿ, which falls to 63.2%."""
        return None if self.expected is None else float(1 - self.expected[0] / len(self.draws))

    @property
    def out_of_bag_ids(self) -> Ints:
        return self.row_ids[self.draws == 0]


def _draws(run: Run, member: int) -> Ints:
    assert isinstance(run.model, Bagged)
    return run.model.bag(member, run.training)[: run.training.real_rows]


def _binomial_groups(rows: int) -> Floats:
    chances, ways = [], 1.0
    for draws in range(MOST_DRAWS):
        chances.append(ways * (1 - 1 / rows) ** max(rows - draws, 0))
        ways *= (rows - draws) / (draws + 1) / rows
    return rows * np.array([*chances, max(1 - sum(chances), 0)])


def bag_of(run: Run, member: int) -> Bag:
    draws = _draws(run, member)
    groups = np.bincount(np.minimum(draws, MOST_DRAWS), minlength=MOST_DRAWS + 1)
    expected = _binomial_groups(len(draws)) if run.training.weights is None else None
    return Bag(member, draws, run.training.row_ids[: len(draws)], groups, expected)


def shares_drawn(run: Run, progress: Progress) -> Floats:
    """For each tree, the share of the rows that are in its sample."""
    assert isinstance(run.model, Bagged)
    shares = np.empty(run.model.tree_count)
    for member in range(len(shares)):
        progress.check()
        shares[member] = np.mean(_draws(run, member) > 0)
    return shares
