"""Histograms: the rows of one rank and label pooled into one item, called a cell."""

from engine.arrays import Ints
from engine.jit import bare_subroutine
from engine.trees.descent import at
from engine.trees.growing.records import HALF, MOST_CELLS, Records


@bare_subroutine
def worth_pooling(cells: int, rows: int) -> bool:
    return (cells <= rows + 16) & (cells <= MOST_CELLS)


@bare_subroutine
def clear_cells(items: Records, first: int, cells: int) -> None:
    for position in range(first, first + cells):
        cell = items[at(position)]
        cell.weight = cell.amount = 0.0
        cell.count = cell.label = 0


@bare_subroutine
def add_to_cell(items: Records, position: int, first: int, rank: int, labels: int, weighted: bool) -> None:
    """Unless the rows are `weighted`, their count will do for their weight."""
    item = items[at(position)]
    cell = items[at(first + rank * labels + item.label)]
    cell.count += item.count
    if weighted:
        cell.weight += item.weight
    if labels == 1:
        cell.amount += item.amount


@bare_subroutine
def count_rows(ranks: Ints, rows: Ints, items: Records, labels: int) -> None:
    """`add_to_cell` for all rows, where only counts are needed. Each cell is looked up a step ahead."""
    cells = items[len(rows) :]
    cell = count = 0
    for i in range(len(rows)):
        next_cell, next_count = ranks[at(rows[at(i)])] * labels + items[at(i)].label, items[at(i)].count
        cells[at(cell)].count += count
        cell, count = next_cell, next_count
    cells[at(cell)].count += count


@bare_subroutine
def list_cells(
    items: Records, first: int, lowest: int, span: int, labels: int, weighted: bool, keys: Ints
) -> int:
    """Make a key for each cell that has rows, and return the last place."""
    stop, rank, label = 1, lowest, 0
    for position in range(first, first + span * labels):
        cell = items[at(position)]
        cell.label, cell.weight = label, cell.weight if weighted else cell.count
        keys[at(stop)] = (rank << HALF) | position
        stop += cell.count > 0
        last = label + 1 == labels
        rank, label = rank + last, (label + 1) * (not last)
    return stop - 1
