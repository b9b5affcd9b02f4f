"""The compiled loop that adds trees' say to running totals, and scores those totals."""

from engine.arrays import Floats, Ints
from engine.jit import bare_kernel, bare_subroutine
from engine.trees.descent import at


@bare_subroutine
def _loss(totals: Floats, row: int, truth: float, divisor: float) -> float:
    if totals.shape[1] == 1:
        return (totals[row, 0] / divisor - truth) ** 2
    own, beaten = totals[row, at(truth)], 0
    for k in range(totals.shape[1]):
        beaten += (totals[row, at(k)] > own) | ((totals[row, at(k)] == own) & (k < int(truth)))
    return 1.0 if beaten else 0.0


@bare_kernel
def add_leaves(
    label: Ints,
    value: Floats,
    ends: Ints,
    rows: Ints,
    totals: Floats,
    voices: Floats,
    y: Floats,
    average: bool,
    row_losses: Floats,
    stage_losses: Floats,
) -> None:
    """Add each tree's leaves for `rows`. The trees divide evenly into the stages, each of which is scored."""
    per_stage = len(ends) // max(len(stage_losses), 1)
    for tree in range(len(ends)):
        for i in range(len(rows)):
            row, node = at(rows[at(i)]), at(ends[at(tree), at(i)])
            totals[row, at(label[node])] += value[node]
            voices[row] += 1
        if len(stage_losses) and (tree + 1) % per_stage == 0:
            for i in range(len(rows)):
                row = at(rows[at(i)])
                row_losses[row] = _loss(totals, row, y[row], voices[row] if average else 1.0)
            total = 0.0
            for i in range(len(row_losses)):
                total += row_losses[at(i)]
            stage_losses[tree // per_stage] = total
