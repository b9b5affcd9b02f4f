"""Putting a node's rows in the order of one variable, in the cheapest way for their number and range."""

from engine.arrays import Ints
from engine.jit import bare_subroutine
from engine.trees.descent import at
from engine.trees.records import HALF, MOST_CELLS, POSITION, RADIX_BITS, Records

_FEW_KEYS = 20


@bare_subroutine
def arrange(
    ranks: Ints, rows: Ints, items: Records, labels: int, skipped: int, keys: Ints, spare: Ints, buckets: Ints
) -> int:
    """Fill `keys` from 1 in ascending rank, and return the last place; 0 if the rows all share one rank.

    Scans move rows across the cut from the top down, so those of the lowest rank never move. Ranks up to
    `skipped` are therefore left out, which spares a sparse column's zeros. `keys[0]` holds the lowest rank.
    """
    lowest = highest = ranks[at(rows[0])]
    stop = 1
    for i in range(len(rows)):
        rank = ranks[at(rows[at(i)])]
        lowest = rank if rank < lowest else lowest
        highest = rank if rank > highest else highest
        keys[at(stop)] = (rank << HALF) | i
        stop += rank > skipped
    if lowest == highest:
        return 0
    keys[0] = lowest << HALF
    span = highest - lowest + 1
    if span * labels <= 2 * stop and span * labels <= MOST_CELLS:
        return _pool(keys, stop, lowest, span, labels, items, len(rows))
    if stop <= _FEW_KEYS:
        _sort_by_counting(keys, stop, spare)
    else:
        _radix_sort(keys, stop, lowest, span, spare, buckets)
    return stop - 1


@bare_subroutine
def _pool(keys: Ints, stop: int, lowest: int, span: int, labels: int, items: Records, first_cell: int) -> int:
    """A histogram: rows of one rank and label become one item."""
    for position in range(first_cell, first_cell + span * labels):
        cell = items[at(position)]
        cell.weight = cell.amount = 0.0
        cell.count = 0
    for i in range(1, stop):
        item = items[at(keys[at(i)] & POSITION)]
        cell = items[at(first_cell + ((keys[at(i)] >> HALF) - lowest) * labels + item.label)]
        cell.weight += item.weight
        cell.amount += item.amount
        cell.count += item.count
    stop, position = 1, first_cell
    for rank in range(lowest, lowest + span):
        for label in range(labels):
            items[at(position)].label = label
            keys[at(stop)] = (rank << HALF) | position
            stop += items[at(position)].count > 0
            position += 1
    return stop - 1


@bare_subroutine
def _sort_by_counting(keys: Ints, stop: int, spare: Ints) -> None:
    """A key's place is the number of smaller keys. Unlike an insertion sort, this has no branch to guess."""
    for i in range(1, stop):
        spare[at(i)] = keys[at(i)]
    for i in range(1, stop):
        place = 1
        for k in range(1, stop):
            place += spare[at(k)] < spare[at(i)]
        keys[at(place)] = spare[at(i)]


@bare_subroutine
def _radix_sort(keys: Ints, stop: int, lowest: int, span: int, spare: Ints, buckets: Ints) -> None:
    bits = widest = 1
    while span - 1 >> bits:
        bits += 1
    while stop >> widest and widest < RADIX_BITS:
        widest += 1
    passes = (bits + widest) // (widest + 1) if widest < RADIX_BITS else (bits + widest - 1) // widest
    width = (bits + passes - 1) // passes
    mask, base = (1 << width) - 1, lowest << HALF
    source, target = keys, spare
    for done in range(passes):
        shift = HALF + done * width
        for digit in range(mask + 1):
            buckets[at(digit)] = 0
        for i in range(1, stop):
            buckets[at(source[at(i)] - base >> shift & mask)] += 1
        place = 1
        for digit in range(mask + 1):
            place, buckets[at(digit)] = place + buckets[at(digit)], place
        for i in range(1, stop):
            bucket = at(source[at(i)] - base >> shift & mask)
            target[at(buckets[bucket])] = source[at(i)]
            buckets[bucket] += 1
        source, target = target, source
    if passes & 1:
        for i in range(1, stop):
            keys[at(i)] = spare[at(i)]
