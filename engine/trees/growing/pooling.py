"""Histograms: the rows of one rank and label pooled into one item, called a cell."""

from engine.arrays import Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.growing.records import HALF, POSITION, Records


@bare_subroutine
def pool_counts(
    ranks: Ints, rows: Ints, items: Records, bits: int, cells: int, counts: Ints, keys: Ints
) -> int:
    """For rows with no weights and a label of so many bits. Lists the cells; returns the last place."""
    cell = count = 0
    for i in range(len(rows)):  # each cell is looked up a step ahead
        next_cell, next_count = ranks[at(rows[at(i)])] << bits | items[at(i)].label, items[at(i)].count
        counts[at(cell)] += count
        cell, count = next_cell, next_count
    counts[at(cell)] += count
    stop = 1
    for cell in range(cells):
        keys[at(stop)] = cell
        stop += counts[at(cell)] != 0
    for i in range(1, stop):
        cell, item = keys[at(i)], items[at(len(rows) + i)]
        count, label = counts[at(cell)], cell & (1 << bits) - 1
        item.weight, item.amount, item.count, item.label = count, count * label * (bits == 1), count, label
        counts[at(cell)], keys[at(i)] = 0, cell >> bits << HALF | len(rows) + i
    return stop - 1


@bare_subroutine
def pool_keys(keys: Ints, stop: int, items: Records, first: int, lowest: int, span: int, labels: int) -> int:
    """Replace the keys by one for each cell, which stand from `first` in `items`. Returns the last place."""
    for position in range(first, first + span * labels):
        cell = items[at(position)]
        cell.weight = cell.amount = 0.0
        cell.count = cell.label = 0
    mask = -1 if labels > 1 else 0
    for i in range(1, stop):
        item, rank = items[at(keys[at(i)] & POSITION)], keys[at(i)] >> HALF
        cell = items[at(first + (rank - lowest) * labels + (item.label & mask))]
        weight, amount, count = item.weight, item.amount, item.count
        cell.weight += weight
        cell.amount += amount
        cell.count += count
    stop, rank, label = 1, lowest, 0
    for position in range(first, first + span * labels):
        cell = items[at(position)]
        cell.label = label
        keys[at(stop)] = (rank << HALF) | position
        stop += cell.count > 0
        last = label + 1 == labels
        rank, label = rank + last, (label + 1) * (not last)
    return stop - 1
