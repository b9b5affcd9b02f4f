"""Putting an unordered category's levels in an order whose best cut is the subset wanted."""

import math

from engine.arrays import Floats, Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.codes import LEFT, RIGHT
from engine.trees.growing.impurity import parted_impurity
from engine.trees.growing.records import AXIS, HALF, HIGH_SUMS, POSITION, Record, Records
from engine.trees.placing import sort_by_score

_POWER_STEPS = 12
_LEVELS_LIKE_A_NUMBER = 4


@bare_subroutine
def chance_gain(levels: int, total: Record) -> float:
    """About how much more a subset of so many levels gains by luck than a cut through a number does.

    A forest takes this off before it compares variables, or its trees would keep splitting on a useless
    category of many levels. Splitting noise at its mean gains 2/π of a row's impurity for each level, and
    twice that in a bootstrap sample, whose rows come in copies.
    """
    extra_levels = levels - _LEVELS_LIKE_A_NUMBER if levels > _LEVELS_LIKE_A_NUMBER else 0
    directions = total.classes - 1 if total.classes > 2 else 1
    return extra_levels * (4 / math.pi) * total.impurity / total.weight / directions


@bare_subroutine
def find_runs(keys: Ints, top: int, items: Records, runs: Records) -> int:
    """List the levels present, each with its mean `amount` as its score, and return their number."""
    present, i = 0, 1
    while i <= top:
        run = runs[at(present)]
        run.level, run.first = keys[at(i)] >> HALF, i
        weight = amount = 0.0
        while i <= top and keys[at(i)] >> HALF == run.level:
            weight += items[at(keys[at(i)] & POSITION)].weight
            amount += items[at(keys[at(i)] & POSITION)].amount
            i += 1
        run.stop, run.weight, run.score = i, weight, amount / weight
        present += 1
    return present


@bare_subroutine
def score_by_best_subset(
    keys: Ints, items: Records, runs: Records, last_level: int, known: Record, sums: Floats, rules: Record
) -> None:
    """Try all subsets in Gray-code order. The levels of the first best score 0, and the others 1."""
    for k in range(known.classes):
        sums[HIGH_SUMS, k] = sums[known.sums, k]
    movable = len(runs) - (runs[len(runs) - 1].level == last_level)
    least, best, low, count = math.inf, 0, 0.0, 0
    for step in range(1, 1 << movable):
        subset, moved = step ^ step >> 1, 0
        while not step >> moved & 1:
            moved += 1
        sign = 1 if subset >> moved & 1 else -1
        for i in range(runs[moved].first, runs[moved].stop):
            item = items[at(keys[at(i)] & POSITION)]
            sums[HIGH_SUMS, at(item.label)] -= sign * item.weight
            low += sign * item.weight
            count += sign * item.count
        if rules.minbucket <= count <= known.count - rules.minbucket:
            impurity, _ = parted_impurity(known, sums, low, known.weight - low, rules.information)
            if impurity < least:
                least, best = impurity, subset
    for k in range(len(runs)):
        runs[k].score = 1 - (best >> k & 1)


@bare_subroutine
def score_by_main_axis(keys: Ints, items: Records, runs: Records, known: Record, sums: Floats) -> None:
    """Score levels along the first principal component of their class shares, found by power iteration."""
    for k in range(known.classes):
        sums[AXIS, k] = 1 / (k + 1.5)
    for _ in range(_POWER_STEPS):
        centre, size = 0.0, 1e-300
        for k in range(known.classes):
            centre += sums[AXIS, k] * sums[known.sums, k] / known.weight
            size += abs(sums[AXIS, k])
            sums[HIGH_SUMS, k] = 0.0
        for k in range(len(runs)):
            along = 0.0
            for i in range(runs[k].first, runs[k].stop):
                item = items[at(keys[at(i)] & POSITION)]
                along += item.weight * sums[AXIS, at(item.label)]
            runs[k].score = (along / runs[k].weight - centre) / size
            for i in range(runs[k].first, runs[k].stop):
                item = items[at(keys[at(i)] & POSITION)]
                sums[HIGH_SUMS, at(item.label)] += item.weight * runs[k].score
        for k in range(known.classes):
            sums[AXIS, k] = sums[HIGH_SUMS, k]


@bare_subroutine
def rank_by_score(keys: Ints, runs: Records, two_groups: bool, spare: Ints, order: Ints) -> None:
    """Rewrite the keys with the levels ranked by score, then by level. Each score becomes that rank."""
    for k in range(len(runs)):
        order[at(k)] = k
    sort_by_score(order[: len(runs)], runs.score)
    stop = 1
    for k in range(len(runs)):
        run = runs[at(order[at(k)])]
        run.score = run.score if two_groups else k
        for i in range(run.first, run.stop):
            spare[at(stop)] = int(run.score) << HALF | keys[at(i)] & POSITION
            stop += 1
    for i in range(1, stop):
        keys[at(i)] = spare[at(i)]
    keys[0] = keys[1]


@bare_subroutine
def write_levels(runs: Records, first_high: int, low_left: bool, levels: Ints, slot: int) -> None:
    """Record the split that puts the ranks from `first_high` on the high side."""
    levels[slot] = len(runs)
    for k in range(len(runs)):
        side = LEFT if (runs[at(k)].score < first_high) == low_left else RIGHT
        levels[at(slot + 1 + k)] = 2 * runs[at(k)].level + side
