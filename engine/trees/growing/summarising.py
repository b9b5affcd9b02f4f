"""A node's prediction and risk, and its rows as the items that a split search works on."""

import math

from engine.arrays import Floats, Ints
from engine.instructions import at
from engine.jit import bare_subroutine
from engine.trees.growing.records import CLASS_OF, LABEL_OF, NODE_SUMS, Record, Records, Sample


@bare_subroutine
def summarise(
    sample: Sample, rows: Ints, items: Records, node: Record, total: Record, sums: Floats, rules: Record
) -> None:
    """Fill in the items and their total, and the node's prediction and risk as a forest has them."""
    total.sums = NODE_SUMS
    if rules.classes > 2:
        _summarise_classes(sample, rows, items, node, total, sums, rules)
    else:
        # Numbers are measured from the first row's, so that no digits are lost and equal ones give exactly 0.
        origin = 0.0 if rules.classes else sample.cases[rows[0]].y
        squares = _summarise_amounts(sample, rows, items, origin, total)
        total.labels, total.classes = 1, rules.classes
        if rules.classes:
            sums[NODE_SUMS, 0], sums[NODE_SUMS, 1] = total.weight - total.amount, total.amount
            sums[CLASS_OF, 0], sums[CLASS_OF, 1] = 0, 1
            node.label, node.value = 2 * total.amount > total.weight, 1.0
            node.risk = sums[NODE_SUMS, 1 - node.label]
        else:
            node.label, node.value = 0, origin + total.amount / total.weight
            node.risk = squares - total.amount * total.amount / total.weight
    node.weight = total.weight


@bare_subroutine
def _summarise_amounts(sample: Sample, rows: Ints, items: Records, origin: float, total: Record) -> float:
    """Returns the sum of squares about the origin."""
    weight = amount = squares = 0.0
    count = 0
    for i in range(len(rows)):
        case, item = sample.cases[at(rows[at(i)])], items[at(i)]
        deviation, copies = case.y - origin, case.copies
        own = case.split_weight * copies
        item.weight, item.amount, item.count, item.label = own, own * deviation, copies, case.label
        weight += own
        amount += own * deviation
        squares += own * deviation * deviation
        count += copies
    total.weight, total.amount, total.count = weight, amount, count
    return squares


@bare_subroutine
def _summarise_classes(
    sample: Sample, rows: Ints, items: Records, node: Record, total: Record, sums: Floats, rules: Record
) -> None:
    """Items are labelled by their place among the classes present, of which deep nodes have few."""
    labels = sums[LABEL_OF]
    for k in range(rules.classes):
        labels[at(k)] = 0.0
    count = 0
    for i in range(len(rows)):
        case, item = sample.cases[at(rows[at(i)])], items[at(i)]
        label, copies = case.label, case.copies
        item.weight = own = case.split_weight * copies
        item.amount, item.count, item.label = 0.0, copies, label
        labels[at(label)] += own
        count += copies
    present, weight, heaviest, commonest = 0, 0.0, 0.0, 0
    for k in range(rules.classes):
        own = labels[at(k)]
        sums[NODE_SUMS, at(present)], sums[CLASS_OF, at(present)], labels[at(k)] = own, k, present
        present += own > 0
        weight += own
        heaviest, commonest = (own, k) if own > heaviest else (heaviest, commonest)
    node.label, node.value, node.risk = commonest, 1.0, weight - heaviest
    total.weight, total.amount, total.count, total.classes, total.labels = (
        weight,
        0.0,
        count,
        present,
        present,
    )
    if present == 2 and not rules.cart:
        total.labels, total.amount = 1, sums[NODE_SUMS, 1]
        for i in range(len(rows)):
            item = items[at(i)]
            place = labels[at(item.label)]
            item.amount, item.label = item.weight * place, int(place)
    elif 1 < present < rules.classes:
        for i in range(len(rows)):
            items[at(i)].label = int(labels[at(items[at(i)].label)])


@bare_subroutine
def choose_cheapest_class(sample: Sample, rows: Ints, node: Record, counts: Floats) -> None:
    """Under rpart's rules, the priors and the loss decide a node's class and risk."""
    for k in range(len(counts)):
        counts[at(k)] = 0.0
    for i in range(len(rows)):
        case = sample.cases[at(rows[at(i)])]
        counts[at(case.label)] += case.weight
    node.risk, node.weight = math.inf, 0.0
    for predicted in range(len(counts)):
        node.weight += counts[predicted]
        cost = 0.0
        for k in range(len(counts)):
            cost += counts[at(k)] * sample.costs[at(k), at(predicted)]
        if cost < node.risk:
            node.risk, node.label = cost, predicted
