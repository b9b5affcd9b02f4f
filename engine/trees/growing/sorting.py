"""Sorting a node's keys, which stand from place 1 up to `stop`."""

from engine.arrays import Ints
from engine.jit import bare_subroutine
from engine.trees.descent import at
from engine.trees.growing.records import HALF, RADIX_BITS


@bare_subroutine
def sort_by_counting(keys: Ints, stop: int, spare: Ints) -> None:
    """A key's place is the number of smaller keys. Unlike an insertion sort, this has no branch to guess."""
    for i in range(1, stop):
        spare[at(i)] = keys[at(i)]
    for i in range(1, stop):
        place = 1
        for k in range(1, stop):
            place += spare[at(k)] < spare[at(i)]
        keys[at(place)] = spare[at(i)]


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
