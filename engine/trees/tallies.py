"""The compiled loop that adds trees' say to running totals, and scores those totals."""

from engine.arrays import Floats, Ints
from engine.instructions import at
from engine.jit import bare_kernel, bare_subroutine
from engine.trees.codes import UNWANTED


@bare_subroutine
def _loss(totals: Floats, row: int, truth: float, divisor: float) -> float:
    if totals.shape[1] == 1:
        error = totals[row, 0] / divisor - truth
        return error * error
    own, beaten = totals[row, at(truth)], 0
    for k in range(totals.shape[1]):
        beaten += (totals[row, at(k)] > own) | ((totals[row, at(k)] == own) & (k < int(truth)))
    return 1.0 if beaten else 0.0


@bare_kernel
def add_leaves(
    label: Ints,
    value: Floats,
    ends: Ints,
    totals: Floats,
    voices: Floats,
    y: Floats,
    average: bool,
    row_losses: Floats,
    stage_losses: Floats,
    rows: Ints,
) -> None:
    """Add each tree's leaves. The trees divide evenly into the stages, each of which is scored."""
    per_stage = len(ends) // (len(stage_losses) or 1)
    for tree in range(len(ends)):
        count = 0
        for row in range(len(voices)):
            rows[at(count)] = row
            count += ends[at(tree), at(row)] != UNWANTED
        for i in range(count):
            row = rows[at(i)]
            node = at(ends[at(tree), at(row)])
            totals[at(row), at(label[node])] += value[node]
            voices[at(row)] += 1
        if len(stage_losses) and (tree + 1) % per_stage == 0:
            for i in range(count):
                row = rows[at(i)]
                row_losses[at(row)] = _loss(totals, at(row), y[at(row)], voices[at(row)] if average else 1.0)
            total, voiced = 0.0, 0
            for row in range(len(voices)):
                total += row_losses[at(row)]
                voiced += voices[at(row)] > 0
            stage_losses[tree // per_stage] = total / voiced
