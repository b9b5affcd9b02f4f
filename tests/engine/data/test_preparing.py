"""From a table and choices to a Dataset."""

from dataclasses import replace

import numpy as np
import pytest

from engine.data.browsing import sorted_rows
from engine.data.choices import (
    TwoClass,
    default_choices,
    default_positive,
    find_class,
    with_kind,
    with_order,
    with_target,
)
from engine.data.distribution import distribution
from engine.data.filters import Condition, Filter
from engine.data.prepare import prepare
from engine.data.reading import read_pasted, read_table
from engine.data.schema import Column, Kind
from engine.data.uses import Use, carried_over, uses, with_use
from engine.errors import UserError
from tests.support import data_path
from tests.tables import table_of

TEXT = """id,age,size,code,seen,w,k
1,20,small,1,1970-01-03,1,no
2,30,large,2,1970-01-04,2,yes
3,,,,,,yes
4,50,medium,10,1970-02-01,3,
5,60,small,oops,1970-01-01,4,no
"""


@pytest.fixture(scope="module")
def table():
    return read_pasted(TEXT)


def prepared(text, target=None, **changes):
    table = read_pasted(text) if isinstance(text, str) else text
    return prepare(table, replace(default_choices(table, target), **changes))


def test_every_row_is_accounted_for(table):
    result = prepared(table, filters=(Filter("age", Condition.UNEQUAL, 60),))
    assert [(why, rows.tolist()) for why, rows in result.account.left_out] == [
        ("of the filter “age ≠ 60”", [4]),
        ("“k” is missing", [3]),
        ("every predictor is missing", [2]),
    ]
    assert (result.data.row_ids.tolist(), result.account.used) == ([0, 1], 2)
    assert result.data.schema.names == ("age", "size", "code", "w")
    assert result.data.schema.predictors[1].levels == ("large", "small")


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        (Filter("sex", Condition.ONE_OF, labels=("female",)), 466),
        (Filter("passengerClass", Condition.NONE_OF, labels=("1st", "2nd")), 709),
        (Filter("age", Condition.PRESENT), 1046),
        (Filter("age", Condition.BELOW, 18), 154),
        (Filter("age", Condition.AT_LEAST, 18), 892),
    ],
)
def test_filters(rule, kept):
    assert len(prepared(read_table(data_path("titanic")), filters=(rule,)).data) == kept


def test_kinds_and_orders(table):
    choices = with_kind(table, default_choices(table), "code", Kind.CATEGORY)
    choices = with_use(
        table, with_order(choices, "size", ["small", "medium", "large"]), ["seen"], Use.PREDICTOR
    )
    data = prepare(table, choices).data
    assert data.schema.predictors[1:4] == (
        Column("size", Kind.CATEGORY, ("small", "large"), ordered=True),
        Column("code", Kind.CATEGORY, ("1", "2", "oops")),
        Column("seen"),
    )
    assert data.x[:, 1:4].tolist() == [[0, 0, 2], [1, 1, 3], [0, 2, 0]]


def test_labels_made_numbers():
    result = prepared("n,k\n" + "1,a\n2,b\n3+,a\n" * 2 + "1,b\n", kinds={"n": Kind.NUMBER})
    assert result.data.x[:, 0].tolist() == [1, 2, 1, 2, 1]
    assert any("“3+”" in note for note in result.notes)


def test_weights_and_folds_are_no_predictors(table):
    choices = with_use(table, default_choices(table, fold_column="age"), ["w"], Use.WEIGHTS)
    data = prepare(table, choices).data
    assert (data.schema.names, data.weights.tolist(), data.folds.tolist()) == (
        ("size", "code"),
        [1, 2, 4],
        [0, 1, 2],
    )


def test_any_number_column_can_be_a_score(table):
    result = prepared(table)
    assert result.number_columns == ("id", "age", "code", "w")
    assert result.only("id").x.tolist() == [[1], [2], [5]]


@pytest.mark.parametrize(
    ("outcomes", "changes", "classes", "positive"),
    [
        ([1, 1, 1, 0], {}, ("0", "1"), "1"),
        ([-1, 1, 1], {}, ("-1", "1"), "1"),
        (["TRUE", "TRUE", "FALSE"], {}, ("FALSE", "TRUE"), "TRUE"),
        (["ham", "ham", "egg"], {}, ("egg", "ham"), "egg"),
        ([2, 10, 1, 2, 10] * 3, {}, ("1", "2", "10"), "1"),
        ([2, 10, 1] * 3, {"as_classes": False}, (), None),
        ([1.5, 2.5, 3.5] * 3, {}, (), None),
        ([1.5, 2.5, 3.5] * 3, {"two_class": TwoClass(cut=1.5)}, ("≤ 1.5", "> 1.5"), "> 1.5"),
        (list("aaabc"), {"two_class": TwoClass(label="a")}, ("not a", "a"), "a"),
    ],
)
def test_targets(outcomes, changes, classes, positive):
    data = prepared("x,k\n" + "".join(f"{n * n},{y}\n" for n, y in enumerate(outcomes)), **changes).data
    assert data.schema.classes == classes
    assert (classes[default_positive(data)] if classes else None) == positive


def test_a_cut_makes_only_what_is_above_it_the_second_class():
    assert prepared("x,k\n5,1\n3,2\n4,3\n9,\n", two_class=TwoClass(cut=2)).data.y.tolist() == [0, 0, 1]


def test_finding_a_class():
    schema = prepared("x,k\n5,0\n3,1\n").data.schema
    assert find_class(schema, "1.0") == 1
    with pytest.raises(UserError, match="no class “yes”"):
        find_class(schema, "yes")


@pytest.mark.parametrize(
    ("text", "changes", "cause"),
    [
        ("x,k\n1,a\n5,a\n", {}, "“k” has only one class, “a”"),
        ("x,k\n1,1\n5,1\n", {}, "only one class"),
        ("x,k\n" + "".join(f"{n % 4},p{n}\n" for n in range(30)), {}, "30 distinct labels in 30 rows"),
        ("x,k\n" + "".join(f"{n % 4},p{n % 101}\n" for n in range(303)), {}, "101 classes"),
        ("x,k\n1,\n5,\n", {}, "“k” is missing"),
        ("k\na\nb\n", {}, "No column is left"),
        ("x,k\np,a\nq,b\n", {"kinds": {"x": Kind.NUMBER}}, "cannot be numbers"),
        ("x,w,k\n1,1,a\n5,-1,b\n", {"weight_column": "w"}, "weight in row 2"),
        ("x,f,k\n1,1,a\n5,,b\n", {"fold_column": "f"}, "Row 2 has no fold"),
        ("x,k\n1,a\n5,b\n", {"filters": (Filter("x", Condition.ABOVE, 9),)}, "filter “x > 9”"),
    ],
)
def test_unusable_choices(text, changes, cause):
    with pytest.raises(UserError, match=cause):
        prepared(text, "k", **changes)


def test_an_unknown_column_gets_a_suggestion(table):
    with pytest.raises(UserError, match="Did you mean “size”"):
        default_choices(table, "Sise")


def test_a_giveaway_with_a_few_faults_is_found_far_along_a_wide_table():
    chance = np.random.default_rng(0)
    y = np.arange(600) % 3.0
    values = {f"x{j}": chance.normal(size=600) for j in range(250)}
    for name, faults in (("x230", 8), ("x231", 9)):  # 2% of the 400 rows that guessing gets wrong
        values[name] = y + chance.uniform(0, 1, 600)
        values[name][: 3 * faults : 3] = np.nan
        values[name][1 : 3 * faults : 3] = np.nan
    assert prepared(table_of(**values, k=y)).giveaways == ("x230",)


def test_predictors_that_give_the_target_away():
    chance = np.random.default_rng(0)
    y = (chance.random(5000) < 0.02).astype(float)
    values = {
        "noise": chance.normal(size=5000),
        "strong": 3 * y + chance.normal(size=5000),
        "copy": 1 - y,
        "refund": y * chance.uniform(1, 9, 5000),
        "only_if": np.where(y == 1, chance.normal(size=5000), np.nan),
        "k": y,
    }
    result = prepared(table_of(**values))
    assert result.giveaways == ("copy", "refund", "only_if")
    assert "“copy”" in result.notes[0]


def test_choices_outlive_reading_again(table):
    choices = with_use(table, with_target(table, default_choices(table), "size"), ["age"], Use.IGNORED)
    choices = with_use(table, with_kind(table, choices, "code", Kind.CATEGORY), ["w"], Use.WEIGHTS)
    again = read_pasted(TEXT)
    assert uses(again, carried_over(table, choices, again)) == uses(table, choices)
    assert carried_over(table, choices, again).kinds == choices.kinds
    assert carried_over(table, choices, read_pasted("p,q\n1,a\n")).target == "q"


def test_distribution_by_class():
    result = prepared(read_table(data_path("titanic")))
    assert distribution(result, "sex").counts.tolist() == [[127, 682], [339, 161]]
    ages = distribution(result, "age")
    assert (ages.bars[0], ages.counts[:, 0].tolist(), ages.counts.sum()) == ("0 to under 5", [18, 33], 1046)


@pytest.mark.parametrize(
    "values",
    [[1, 1, 1], [-1e308, 0, 1.7e308], [1e-320, 0, 0], [0.1, 0.3, 0.7], [1e15, 1e15 + 1, 1e15], [0, 1, 48]],
)
def test_every_value_falls_in_a_bar(values):
    table = table_of(x=values, k=[0, 1, 0])
    assert distribution(prepared(table), "x").counts.sum(axis=1).tolist() == [2, 1]


def test_sorting_puts_the_missing_last(table):
    result, rows = prepared(table), np.arange(5)
    assert sorted_rows(result, rows, "age", falling=True).tolist() == [4, 3, 1, 0, 2]
    assert sorted_rows(result, rows, "size", falling=False).tolist() == [1, 3, 0, 4, 2]


def test_a_last_column_of_folds_is_not_taken_for_the_target(read):
    rows = "".join(f"{i * 1.5},{'ab'[i % 2]},{i % 3 + 1}\n" for i in range(30))
    assert default_choices(read(f"size,colour,Fold\n{rows}".encode())).target == "colour"


def test_an_order_left_on_a_column_of_numbers_changes_nothing(read):
    table = read(b"size,y\n1.5,a\n2.5,b\n0.5,a\n3.5,b\n")
    choices = with_order(default_choices(table, "y"), "size", ["small", "large"])
    assert prepare(table, choices).data.x[:, 0].tolist() == [1.5, 2.5, 0.5, 3.5]
