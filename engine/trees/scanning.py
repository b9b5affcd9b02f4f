"""The best cut through items that stand in order."""

import math

from engine.arrays import Floats, Ints
from engine.jit import bare_subroutine
from engine.trees.descent import at
from engine.trees.impurity import parted_impurity, whole_impurity
from engine.trees.records import HALF, HIGH_SUMS, KNOWN_SUMS, POSITION, Record, Records

# Improvements this close, as a share of their size, count as equal where rpart's arithmetic is not followed.
TIE = 1e-11


@bare_subroutine
def scan(
    keys: Ints,
    top: int,
    items: Records,
    known: Record,
    sums: Floats,
    rules: Record,
    floor: float,
    curve: Floats,
) -> tuple[float, int, bool]:
    """The best improvement, the first key above its cut (0 if none reaches `floor`), and if low goes left.

    Items cross to the high side from `top` down; of equal cuts the lowest wins. Every cut gets the Gini or
    least-squares improvement, with no division. Under rpart's rules that picks the few to work out in full.
    """
    weight, classes, many = known.weight, known.classes, known.labels > 1
    fewest, most = rules.minbucket, known.count - rules.minbucket
    exact = rules.cart and classes > 0
    squares, rarest = 0.0, 1.0
    for k in range(classes):
        sums[HIGH_SUMS, at(k)] = 0.0
        squares += sums[KNOWN_SUMS, at(k)] * sums[KNOWN_SUMS, at(k)]
        if rules.information and 0 < sums[KNOWN_SUMS, at(k)] < rarest * weight:
            # The gain in information is at most the gain in Gini over the rarest class's share.
            rarest = sums[KNOWN_SUMS, at(k)] / weight
    whole = whole_impurity(sums, classes, weight, rules.information) if exact else 0.0

    # A cut's `merit / spread` is `scale * improvement + base`. Two classes' Gini is twice their squares.
    scale = 1.0 if many else weight / 2 if classes else weight
    base = squares / weight if many else 0.0
    slack = 1e-9 * weight * scale if exact else 0.0
    bar = floor * rarest * scale + base - slack

    best, place, low_left, least = floor, 0, True, math.inf
    high = amount = high_squares = cross = 0.0
    count = 0
    for i in range(top, 0, -1):
        item = items[at(keys[at(i)] & POSITION)]
        high += item.weight
        count += item.count
        low = weight - high
        if many:
            before = sums[HIGH_SUMS, at(item.label)]
            sums[HIGH_SUMS, at(item.label)] = before + item.weight
            high_squares += item.weight * (2 * before + item.weight)
            cross += item.weight * sums[KNOWN_SUMS, at(item.label)]
            merit = high_squares * low + (squares - 2 * cross + high_squares) * high
        else:
            amount += item.amount
            excess = amount * weight - known.amount * high
            merit = excess * excess
        spread = high * low
        parts = (keys[at(i)] ^ keys[at(i - 1)]) >> HALF
        if (merit >= bar * spread) & (parts != 0) and fewest <= count <= most and spread > 0:
            if exact:
                if not many:
                    sums[HIGH_SUMS, 0], sums[HIGH_SUMS, 1] = high - amount, amount
                impurity, lower = parted_impurity(sums, classes, low, high, rules.information)
                improvement = whole - impurity
            else:
                impurity, lower = 0.0, not rules.cart or amount * weight > known.amount * high
                improvement = (merit / spread - base) / scale
            if len(curve):
                curve[keys[i] >> HALF] = improvement
            if not exact or (impurity <= least and improvement >= floor):
                best, place, low_left, least = improvement, i, lower, impurity
                if not len(curve):
                    bar = best * (1 - TIE) * rarest * scale + base - slack
    return best, place, low_left
