"""A node's prediction and risk, and its rows as the items that a split search works on."""

import math

from engine.arrays import Floats, Ints
from engine.jit import bare_subroutine
from engine.trees.descent import at
from engine.trees.records import CLASS_OF, LABEL_OF, NODE_SUMS, Record, Records, Sample


@bare_subroutine
def summarise_numbers(sample: Sample, rows: Ints, items: Records, node: Record, total: Record) -> None:
    """Targets are measured from the first row's, so that no digits are lost and equal ones give exactly 0."""
    origin = sample.y[rows[0]]
    weight = amount = squares = 0.0
    count = 0
    for i in range(len(rows)):
        row, item = at(rows[at(i)]), items[at(i)]
        deviation = sample.y[row] - origin
        item.count, item.label = sample.copies[row], 0
        item.weight = sample.weights[row] * item.count
        item.amount = item.weight * deviation
        weight += item.weight
        amount += item.amount
        squares += item.amount * deviation
        count += item.count
    total.weight, total.amount, total.count, total.labels, total.classes = weight, amount, count, 1, 0
    node.weight, node.label, node.value = weight, 0, origin + amount / weight
    node.risk = squares - amount * amount / weight


@bare_subroutine
def summarise_classes(
    sample: Sample, rows: Ints, items: Records, node: Record, total: Record, sums: Floats, rules: Record
) -> None:
    """Items are labelled by their place among the classes present, of which deep nodes have few."""
    for k in range(rules.classes):
        sums[LABEL_OF, at(k)] = 0.0
    count = 0
    for i in range(len(rows)):
        row, item = at(rows[at(i)]), items[at(i)]
        item.count, item.label = sample.copies[row], int(sample.y[row])
        item.weight = sample.split_weights[row] * item.count
        sums[LABEL_OF, at(item.label)] += item.weight
        count += item.count
    present, weight, heaviest = 0, 0.0, 0.0
    for k in range(rules.classes):
        own = sums[LABEL_OF, at(k)]
        sums[NODE_SUMS, at(present)], sums[CLASS_OF, at(present)], sums[LABEL_OF, at(k)] = own, k, present
        present += own > 0
        weight += own
        if own > heaviest:
            heaviest, node.label = own, k
    node.weight, node.value, node.risk = weight, 1.0, weight - heaviest if present > 1 else 0.0
    many = present > 2 or (rules.cart and rules.classes > 2)
    total.weight, total.count, total.classes = weight, count, present
    total.labels, total.amount = present if many else 1, 0.0 if many else sums[NODE_SUMS, 1]
    if present > 1:
        for i in range(len(rows)):
            item = items[at(i)]
            label = int(sums[LABEL_OF, at(item.label)])
            item.label, item.amount = label * many, item.weight * (label * (not many))


@bare_subroutine
def choose_cheapest_class(sample: Sample, rows: Ints, node: Record, counts: Floats) -> None:
    """Under rpart's rules, the priors and the loss decide a node's class and risk."""
    for k in range(len(counts)):
        counts[k] = 0.0
    for i in range(len(rows)):
        row = at(rows[at(i)])
        counts[at(sample.y[row])] += sample.weights[row]
    node.risk, node.weight = math.inf, 0.0
    for predicted in range(len(counts)):
        node.weight += counts[predicted]
        cost = 0.0
        for k in range(len(counts)):
            cost += counts[at(k)] * sample.costs[at(k), at(predicted)]
        if cost < node.risk:
            node.risk, node.label = cost, predicted
