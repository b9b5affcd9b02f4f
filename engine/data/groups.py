"""Rows that belong together, such as the visits of one patient."""

import numpy as np

from engine.arrays import Ints
from engine.data.choices import Choices
from engine.data.table import Table
from engine.wording import quoted

_FEWEST_GROUPS = 10
_MOST_DISTINCT = 0.9  # a few repeats among the identifiers are slips, not a design


def find_groups(table: Table, choices: Choices, rows: Ints) -> tuple[Ints | None, list[str]]:
    """Each row's group by the first identifier that repeats, if one does, and a note on it."""
    for name in choices.ids:
        if name in (choices.target, choices.fold_column, choices.weight_column):
            continue
        # A row with no identifier is a group of its own.
        distinct, groups = np.unique(table.values_of(name)[rows], return_inverse=True, equal_nan=False)
        if _FEWEST_GROUPS <= len(distinct) <= _MOST_DISTINCT * len(rows):
            note = (
                f"{quoted(name)} repeats: the {len(rows):,} rows form {len(distinct):,} groups. "
                "Drawn folds and held-out rows keep each group whole, so that no model is tested on a group "
                "that it has met. Out-of-bag scores cannot, and may be optimistic."
            )
            return groups.astype(np.int64), [note]
    return None, []
