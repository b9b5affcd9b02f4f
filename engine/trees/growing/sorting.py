"""Sorting a node's keys, which stand from place 1 up to `stop`."""

from engine.arrays import Ints
from engine.instructions import LANES, at, count_lower
from engine.jit import bare_subroutine
from engine.trees.growing.records import HALF, RADIX_BITS

_MOST_COUNTED, _PLACE_BITS = 96, 7


@bare_subroutine
def can_sort_by_counting(stop: int, ranks: int) -> bool:
    """Only a few keys repay it, and a rank and a place must fit 31 bits together."""
    return (stop <= _MOST_COUNTED) & (ranks < 1 << 31 - _PLACE_BITS)


@bare_subroutine
def sort_by_counting(keys: Ints, stop: int, spare: Ints, short: Ints) -> None:
    """A key's place is the number of smaller keys. Unlike an insertion sort, this has no branch to guess."""
    count = stop - 1
    for i in range(count):
        spare[at(i)] = key = keys[at(i + 1)]
        short[at(i)] = key >> HALF << _PLACE_BITS | i
    places = short[_MOST_COUNTED:]
    for first in range(0, count, LANES):
        count_lower(short, first, count, places)
    for i in range(count):
        keys[at(1 + places[at(i)])] = spare[at(i)]


@bare_subroutine
def radix_sort(keys: Ints, stop: int, lowest: int, span: int, spare: Ints, buckets: Ints) -> None:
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
