"""The compiled loops between two trees: what each row still gets wrong, and what a tree changes."""

from typing import Any

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.instructions import at
from engine.jit import bare_kernel, bare_subroutine

_ROUNDER = 1.5 * 2.0**52  # adding this many steps of a grid leaves no digits for anything finer
_TINY = 1e-200  # a share of zero could never grow again


def grid_for(total_weight: float) -> float:
    """The spacing of numbers whose sums, up to this total, floating point holds exactly."""
    return float(2.0 ** (np.ceil(np.log2(total_weight)) - 50))


@bare_subroutine
def _set_pair(pairs: Floats, row: int, pull: float, mass: float, grid: float) -> None:
    """Round onto the grid. A row with any mass keeps some, so that an empty bin can be told by its mass."""
    shift = grid * _ROUNDER
    pairs[2 * row] = (pull + shift) - shift
    pairs[2 * row + 1] = max((mass + shift) - shift, grid) if mass > 0 else 0.0


@bare_kernel
def weighted_pairs(pairs: Floats, pulls: Floats, unit: float, weights: Floats, grid: float) -> None:
    """For least squares on `pulls`, none of which is larger than `unit`."""
    for row in range(len(weights)):
        _set_pair(pairs, row, pulls[row] / unit * weights[row], weights[row], grid)


@bare_kernel
def log_loss_pairs(pairs: Floats, shares: Floats, y: Ints, label: int, weights: Floats, grid: float) -> None:
    """The slope and curvature of the log loss in one class's score."""
    for row in range(len(weights)):
        share, weight = shares[row], weights[row]
        curvature = max(share * (1 - share), grid)
        _set_pair(pairs, row, weight * ((y[row] == label) - share), weight * curvature, grid)


@bare_kernel
def newton_steps(
    nodes: Any, sums: Floats, label: int, penalty: float, longest: float, scale: float, values: Floats
) -> None:
    """Set what each node says."""
    for node in range(len(nodes)):
        pull, mass = sums[node, 0], sums[node, 1]
        values[node] = pull / max(mass + penalty, abs(pull) / longest + 1e-300) * scale
        nodes[node].label = label


@bare_kernel
def subtract_by_leaf(residuals: Floats, ends: Ints, values: Floats, shares: Floats) -> tuple[float, float]:
    """Returns the mean square, in which each row has its share, and the largest residual."""
    mean_square = largest = 0.0
    for row in range(len(residuals)):
        residuals[row] = left = residuals[row] - values[ends[row]]
        mean_square += left * left * shares[row]
        largest = max(largest, abs(left))
    return mean_square, largest


@bare_kernel
def scale_by_leaf(shares: Floats, ends: Ints, factors: Floats) -> None:
    """Adding a step to a score multiplies its odds, so no row needs an exponential of its own."""
    for row in range(len(shares)):
        shares[row] *= factors[ends[row]]


@bare_kernel
def normalise(shares: Floats, y: Ints, counted: Bools, totals: Floats, tops: Floats, votes: Ints) -> int:
    """Make each row's shares (classes by rows) sum to one, and count mistakes among the `counted` rows."""
    mistakes = 0
    for begin in range(0, len(y), len(totals)):  # a stretch at a time, which stays in the cache
        rows, first = min(len(totals), len(y) - begin), at(begin)
        for i in range(rows):
            totals[i] = tops[i] = 0.0
        for label in range(len(shares)):
            for i in range(rows):
                share, top, vote = shares[label, first + at(i)], tops[i], votes[i]
                totals[i] += share
                tops[i], votes[i] = max(share, top), max(vote * (top > 0), label * (share > top))
        for i in range(rows):
            totals[i] = 1 / totals[i]
            mistakes += counted[first + at(i)] & (votes[i] != y[first + at(i)])
        for label in range(len(shares)):
            for i in range(rows):
                shares[label, first + at(i)] = max(shares[label, first + at(i)] * totals[i], _TINY)
    return mistakes


@bare_kernel
def reweigh(
    weights: Floats, y: Ints, ends: Ints, labels: Ints, say: float, votes: Floats, leader: Ints
) -> int:
    """Count a tree's say in `votes` (classes by rows), and shift weight to the rows that it gets wrong.

    Returns how many rows the vote now gets wrong.
    """
    shrink, total, mistakes = np.exp(-min(say, 200.0)), 0.0, 0
    for row in range(len(weights)):
        label, first = labels[ends[row]], leader[row]
        votes[at(label), row] += say
        lead = votes[at(label), row] - votes[at(first), row]
        leader[row] = label if (lead > 0) | ((lead == 0) & (label < first)) else first
        mistakes += leader[row] != y[row]
        weights[row] *= shrink if label == y[row] else 1.0
        total += weights[row]
    for row in range(len(weights)):
        weights[row] = max(weights[row] / total, _TINY * (weights[row] > 0))
    return mistakes
