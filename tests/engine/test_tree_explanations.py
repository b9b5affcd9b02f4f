"""Layout, rules, cuts and explanations. The figures for kyphosis, iris and titanic are rpart's."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from engine.errors import UserError
from engine.folds import Validation
from engine.progress import Progress
from engine.run import Spec
from engine.running import run_spec
from engine.trees import rules
from engine.trees.cuts import cuts_of
from engine.trees.explaining import account_of, journey_of
from engine.trees.layout import leaves_below, tidy_layout
from engine.trees.printing import tree_text
from engine.trees.routing import sides
from engine.trees.study import study_of
from engine.trees.subtrees import prune_setting
from engine.trees.tree import Tree
from tests.support import dataset, from_frame


def run_of(data, learner="tree", **params):
    data = dataset(data) if isinstance(data, str) else data
    return run_spec(data, Spec(learner, params), Validation("none"), Progress())


def study(data, learner="tree", **params):
    return study_of(run_of(data, learner, **params))


def mixed_table(seed, classes=3, rows=240):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "size": random.normal(size=rows).round(2),
            "skewed": random.lognormal(0, 3, rows),
            "stamp": 1_700_000_000.0 + random.integers(0, 5, rows),
            "town": random.choice(list("abcdef"), rows),
            "grade": pd.Categorical(random.choice(["lo", "mid", "hi"], rows), ["lo", "mid", "hi"], True),
        }
    )
    signal = frame["size"] + frame.town.isin(["a", "d"]) + frame.stamp % 2 + random.normal(size=rows)
    return from_frame(frame.assign(y=pd.qcut(signal, classes).astype(str) if classes else signal), "y")


def shaped(left):
    left = np.array(left, np.int32)
    zeros = np.zeros(len(left), np.int32)
    return Tree(left, np.where(left > 0, 0, -1), zeros * 1.0, zeros, zeros, zeros, zeros * 1.0)


@pytest.mark.parametrize("seed", range(6))
def test_the_layout_is_tidy(seed):
    random, left = np.random.default_rng(seed), [0]
    for _ in range(150):
        left[random.choice(np.flatnonzero(np.array(left) == 0))] = len(left)
        left += [0, 0]
    tree = shaped(left)
    splits, widths = (random.random(len(tree)) < 0.9) & ~tree.is_leaf, random.uniform(1, 3, len(tree))
    splits[0] = True
    layout = tidy_layout(tree, splits, widths)
    for nodes in layout.tiers:
        starts, ends = layout.x[nodes] - layout.room[nodes] / 2, layout.x[nodes] + layout.room[nodes] / 2
        assert (starts[1:] > ends[:-1] - 1e-9).all() and starts[0] > -1e-9 and ends[-1] < layout.width + 1e-9
        assert (layout.room[nodes] > widths[nodes] - 1e-9).all()
    opened = np.flatnonzero(layout.is_open)
    assert layout.x[opened] == pytest.approx(
        (layout.x[tree.left[opened]] + layout.x[tree.left[opened] + 1]) / 2
    )
    assert len(layout.ends) == tree.keeping(splits).leaf_count == leaves_below(tree, splits)[0]


def test_a_chain_deeper_than_pythons_stack_is_laid_out():
    left = np.zeros(3001, np.int32)
    left[0:-1:2] = np.arange(1, 3000, 2)
    layout = tidy_layout(shaped(left))
    assert (layout.height, layout.width) == (1500, pytest.approx(751.5))


def holds(condition, schema, row):
    values = dict(zip(schema.names, row, strict=True))
    if " = " in condition:
        name, labels = condition.split(" = ")
        return schema.predictors[schema.names.index(name)].levels[int(values[name])] in re.split(
            ", | or ", labels
        )
    return eval(condition.replace("≤", "<=").replace("≥", ">="), {}, values)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_each_row_meets_the_rule_of_its_own_leaf_and_no_other(classes):
    found = study(mixed_table(classes, classes), cp=0, minsplit=12)
    blocks = [block.split("\n") for block in rules.rules_text(found.chart).split("\n\n")]
    assert len(blocks) == found.tree.leaf_count > 10
    for row, end in zip(found.data.x, found.ends, strict=True):
        met = [
            b[-1] for b in blocks if all(holds(t.split(" ", 1)[1], found.data.schema, row) for t in b[:-1])
        ]
        assert len(met) == 1 and f"(node {found.tree.numbers[end]}:" in met[0]
    assert rules.rpart_text(found.chart) == tree_text(found.tree, found.data.schema, found.data.x)


def test_cuts_of_one_variable_merge_into_a_range():
    assert rules.rules_text(study("kyphosis").chart).split("\n\n")[3] == (
        "If 8.5 ≤ Start < 14.5\nand 55 ≤ Age < 111\nthen Kyphosis = present  (node 23: 7 rows, 57%)"
    )


def test_too_many_rules_are_refused(monkeypatch):
    monkeypatch.setattr(rules, "MOST_LEAVES_LISTED", 2)
    with pytest.raises(UserError, match="3 leaves"):
        rules.rules_text(study("iris").chart)


def test_the_root_of_kyphosis_is_as_rpart_summarises_it():
    found = study("kyphosis")
    account = account_of(found, 0)
    assert [each.text for each in account.rivals] == ["Start ≥ 8.5", "Number < 5.5", "Age < 39.5"]
    assert [each.text for each in account.surrogates] == ["Number < 6.5"]
    split = account.rivals[0].split
    cuts = cuts_of(found.probe, account.rows, split.variable, split)
    assert cuts.improvements[cuts.given] == cuts.improvements.max() == pytest.approx(6.76232996)
    assert [side.totals.tolist() for side in cuts.sides(cuts.given)] == [[8, 11], [56, 6]]


def impurity(y, classes):
    return len(y) - (np.bincount(y) ** 2).sum() / len(y) if classes else len(y) * y.var()


def gain(y, left, classes):
    return impurity(y, classes) - impurity(y[left], classes) - impurity(y[~left], classes)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("variable", range(5))
def test_every_cut_has_the_improvement_of_the_split_that_it_stands_for(classes, variable):
    data = mixed_table(variable, classes, 60)
    data.x[::7, variable] = np.nan
    found = study(data, minbucket=1)
    rows, known = found.rows(0), ~np.isnan(data.x[:, variable])
    best = next(split for split in found.probe.best_splits(rows) if split.variable == variable)
    cuts = cuts_of(found.probe, rows, variable, best)
    assert (len(cuts), cuts.missing) == (len(set(data.x[known, variable])) - 1, 9)
    for index in range(len(cuts)):
        left = sides(cuts.split(index), data.x[known]) == 0
        assert cuts.improvements[index] == pytest.approx(gain(data.y[known], left, classes), abs=1e-9)
        assert cuts.sides(index)[0].rows == left.sum()
        assert cuts.nearest(cuts.places[index]) == index
    if data.schema.names[variable] == "town":
        subsets = (
            np.isin(data.x[known, variable], c) for n in (1, 2, 3) for c in combinations(cuts.values, n)
        )
        assert cuts.improvements[cuts.given] == pytest.approx(
            max(gain(data.y[known], s, classes) for s in subsets)
        )


def test_very_many_cuts_are_thinned_but_the_best_stays():
    x = np.random.default_rng(0).random(9000)
    found = study(from_frame(pd.DataFrame({"x": x, "y": np.where(x > 0.3, "b", "a")}), "y"), cp_folds=0)
    cuts = cuts_of(found.probe, found.rows(0), 0)
    assert len(cuts) <= 2000
    assert cuts.split(cuts.improvements.argmax()).cut == found.tree.cut[0]


@pytest.mark.parametrize(
    ("params", "number", "reason"),
    [
        ({}, 10, "the same Kyphosis"),
        ({}, 3, "fewer than the 20 rows"),
        ({"depth": 1}, 2, "depth limit of 1"),
        ({"cp": 0.1}, 2, "both sides would still predict absent"),
        ({"cp": 0.5}, 1, "by 50% of the root’s (cp 0.5). The best is Start ≥ 8.5"),
        ({"minsplit": 2, "minbucket": 45}, 1, "leaves 45 rows on each side"),
    ],
)
def test_a_leaf_says_why_it_is_one(params, number, reason):
    found = study("kyphosis", **params)
    assert reason in account_of(found, found.tree.numbers.index(number)).why_leaf


def test_a_blank_goes_by_the_surrogate_and_then_by_the_majority():
    found = study("kyphosis")
    by_surrogate = journey_of(found, np.array([50, 9, np.nan]))
    assert (found.tree.numbers[by_surrogate.end], by_surrogate.detours) == (3, {2: "by Number"})
    assert "agrees on 80%" in by_surrogate.sentences[0]
    assert by_surrogate.sentences[0].endswith("Number is 9, at least 6.5: go right.")
    assert journey_of(found, np.full(3, np.nan)).detours[1] == "by majority"


@pytest.mark.parametrize("name", ["spam", "concrete"])
def test_the_setting_for_a_row_of_the_cp_table_prunes_to_that_row(name):
    model = run_of(name, cp=0, cp_folds=0).model
    for row, splits in enumerate(model.cp_table.nsplit):
        assert model.pruned(prune_setting(model.cp_table, row)).tree.leaf_count == splits + 1


@pytest.mark.parametrize("learner", ["forest", "adaboost", "boosting"])
def test_a_member_is_studied_on_the_rows_as_it_met_them(learner):
    found = study_of(run_of("iris", learner, trees=3), 2)
    for node in np.flatnonzero(found.tree.left):
        account = account_of(found, node)
        weights = found.data.row_weights[account.rows]
        assert weights.sum() == pytest.approx(found.tree.weight[node])
        split = account.rivals[0].split
        cuts = cuts_of(found.probe, account.rows, split.variable, split)
        assert cuts.improvements[cuts.given] == pytest.approx(split.improvement)


def test_sums_of_squares_too_large_to_hold_are_refused_plainly():
    found = study(from_frame(pd.DataFrame({"x": np.arange(40.0), "y": np.arange(40) * 1e200}), "y"))
    with pytest.raises(UserError, match="too large to plot"):
        cuts_of(found.probe, found.rows(0), 0)
