"""The records and buffers that the compiled grower works on. Python makes them all; the kernel makes none."""

from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Ints

# An array of one of the dtypes below, and one element of it.
Records = Any
Record = Any


def _record(**fields: str) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


RULES = _record(
    cart="?",  # rpart's rules. Otherwise a forest's: random predictors, a learned side for gaps, no pruning
    information="?",  # in place of Gini
    explain="?",  # find surrogates also where no row of the data can need them
    classes="i8",  # 0 for regression
    tried="i8",  # predictors a split
    minsplit="i8",
    minbucket="i8",
    depth="i8",
    competitors="i8",
    surrogates="i8",
    exhaustive="i8",  # the most levels whose subsets are all tried
    alpha="f8",  # cp times the root's risk
    tie="f8",  # a later variable must do better by this share
)

STATE = _record(
    random="u8",
    nodes="i8",  # this and the next three: how much of each output is used
    packed="i8",
    others="i8",
    levels="i8",
    largest="f8",  # improvement so far
)

COLUMN = _record(start="i8", distinct="i8", slot="i8", unordered="?", has_gaps="?", sparse="?")

# A row of the data. `split_weight` is its weight times the altered priors; it counts `copies` times.
CASE = _record(y="f8", weight="f8", split_weight="f8", copies="i4", label="i4")

# A row of the node at hand, or several pooled. `amount` is the weighted target, or the second class's weight.
ITEM = _record(weight="f8", amount="f8", count="i4", label="i4")

# The items that a split shares out: all of a node's, or those that have the variable.
TOTAL = _record(
    weight="f8",
    amount="f8",
    count="i8",
    classes="i8",  # that are present
    labels="i8",  # the classes kept apart, or 1 where `amount` says it all
    sums="i8",  # the row of `Bench.sums` with each class's weight
    squares="f8",  # of those weights
    impurity="f8",  # times the weight
    leniency="f8",  # no cut gains more in information than its gain in Gini over this
)

# A variable's best split. `rank_cut` is to ranks what `cut` is to values, or an offset into `Bench.levels`.
FOUND = _record(score="f8", adjusted="f8", handicap="f8", cut="f8", rank_cut="f8", test="i1", missing="i1")

# A stretch of ranks. `rise` sums how far its rows' amounts are from the mean, either way.
BIN = _record(weight="f8", amount="f8", rise="f8", count="i8")

# A category's level in the node at hand, and its run of keys.
LEVEL = _record(score="f8", weight="f8", level="i4", first="i4", stop="i4")

NODE = _record(
    **dict.fromkeys(
        ("cut", "value", "weight", "risk", "improvement", "complexity", "cap", "risk_below"), "f8"
    ),
    **dict.fromkeys(("left", "variable", "label", "parent", "first", "stop", "depth", "splits_below"), "i4"),
    home_first="i4",  # see huddling.py
    home_stop="i4",
    test="i1",
    missing="i1",
)

OTHER = _record(cut="f8", score="f8", adjusted="f8", node="i4", variable="i4", test="i1", surrogate="?")

# Rows of `Bench.sums`, each with a column a class.
NODE_SUMS, KNOWN_SUMS, HIGH_SUMS, CLASS_OF, LABEL_OF, AXIS = range(6)

# A key is a rank in its upper half and an item's position in its lower half.
HALF = 32
POSITION = (1 << HALF) - 1

MOST_CELLS = 1 << 12  # of a histogram
MOST_BINS = 512
RADIX_BITS = 11


class Sample(NamedTuple):
    """What a tree learns from."""

    ranks: Ints
    values: Floats
    columns: Records
    cases: Records
    costs: Floats  # true by predicted class: the loss times the risk multiplier
    weighted: bool  # whether either of the weights differs from 1 anywhere


class Bench(NamedTuple):
    """Scratch space."""

    rows: Ints  # each node's are side by side, ascending
    items: Records  # the node's rows, then a histogram's cells
    keys: Ints
    spare: Ints
    buckets: Ints
    counts: Ints  # a histogram of whole numbers, all 0 between uses
    sums: Floats
    totals: Records  # the node's, and that of its rows which have the variable at hand
    bins: Records
    runs: Records  # of LEVEL
    found: Records  # one a variable
    levels: Ints  # the category splits of `found`, each in its column's `slot`
    variables: Ints  # those that may give the primary split
    flat_until: Ints  # by variable: it has one value in the nodes that begin before this place in `rows`
    curve: Floats  # if it has room: the improvement of the cut below each rank


class Growth(NamedTuple):
    """The tree so far."""

    nodes: Records
    counts: Floats  # nodes by classes, under rpart's rules only
    others: Records
    levels: Ints


class Packed(NamedTuple):
    """The finished trees end to end, in the arrays of a Tree."""

    left: Ints
    variable: Ints
    cut: Floats
    test: Ints
    missing: Ints
    label: Ints
    value: Floats
    improvement: Floats
