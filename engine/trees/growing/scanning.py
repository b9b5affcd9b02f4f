"""The best cut through items that stand in order."""

import math

from engine.arrays import Floats, Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.growing.impurity import parted_impurity
from engine.trees.growing.records import HALF, HIGH_SUMS, POSITION, Record, Records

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
    least-squares improvement. Under rpart's rules that picks the few to work out in full.
    """
    weight, whole_amount, squares, many = known.weight, known.amount, known.squares, known.labels > 1
    class_weights, high_weights = sums[at(known.sums)], sums[HIGH_SUMS]
    in_full = rules.cart and known.classes > 0
    for k in range(known.labels * many):
        high_weights[at(k)] = 0.0

    # A cut's `merit / spread` is `scale * improvement + base`. Two classes' Gini is twice their squares.
    scale = 1.0 if many else weight / 2 if known.classes else weight
    base = squares / weight if many else 0.0
    lowest_bar = base - 1e-9 * weight * scale * in_full
    bar = lowest_bar + floor * known.leniency * scale

    best, place, low_left, least = floor, 0, True, math.inf
    high = amount = high_squares = excess = peak = 0.0
    low_squares, count, fewest, most = squares, 0, rules.minbucket, known.count - rules.minbucket
    one_by_one = in_full or len(curve) > 0
    for i in range(top, 0, -1):
        item = items[at(keys[at(i)] & POSITION)]
        high += item.weight
        count += item.count
        low = weight - high
        if many:
            before = high_weights[at(item.label)]
            high_weights[at(item.label)] = after = before + item.weight
            high_squares += item.weight * (before + after)
            low_squares += item.weight * (before + after - 2 * class_weights[at(item.label)])
            merit = high_squares * low + low_squares * high
        else:
            amount += item.amount
            excess = amount * weight - whole_amount * high
            merit = excess * excess
        spread = high * low
        allowed = ((keys[at(i)] ^ keys[at(i - 1)]) > POSITION) & (fewest <= count) & (count <= most)
        if not one_by_one:  # in a small node every other cut is the best so far, so this does not branch
            gain = merit / spread * (allowed & (spread > 0))
            wins = allowed & (spread > 0) & (gain >= bar)
            place, low_left = place + wins * (i - place), low_left ^ (wins & (low_left ^ (excess > 0)))
            peak = gain if gain > peak else peak
            bar = gain * (1 - TIE) if gain * (1 - TIE) > bar else bar
        elif (merit >= bar * spread) & allowed and spread > 0:
            impurity, lower, improvement = 0.0, True, merit / (spread * scale)
            if in_full:
                if not many:
                    high_weights[0], high_weights[1] = high - amount, amount
                impurity, lower = parted_impurity(known, sums, low, high, rules.information)
                improvement = known.impurity - impurity
            if len(curve):
                curve[keys[i] >> HALF] = improvement
            elif impurity <= least + rules.tie * best and improvement >= floor:
                best, place, low_left, least = improvement, i, lower, impurity
                bar = lowest_bar + best * (1 - TIE) * known.leniency * scale
    if one_by_one:
        return best, place, low_left
    return (peak - base) / scale, place, low_left or not rules.cart
