"""Kinds, values and default roles of columns."""

import math
import random

import pytest

from engine.data.dates import parse_date
from engine.data.labels import collation_key
from engine.data.numbers import parse_number
from tests.support import TESTS
from tests.tables import cells, noted


def column_of(read, texts, name="v", separator=","):
    rows = (f'"{text}"{separator}{n % 7}{separator}{"ab"[n % 2]}\n' for n, text in enumerate(texts))
    return read(f"{name}{separator}other{separator}k\n" + "".join(rows))


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1 234,5", "1\u202f000", "0,125"], [1234.5, 1000, 0.125]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["$1,200", "-$3.50", "($40.00)", "$-2"], [1200, -3.5, -40, -2]),
        (["12%", "0.5 %"], [12, 0.5]),
        (["−3", "+4", "1e3", ".5", "25-"], [-3, 4, 1000, 0.5, -25]),
        (["1,5E-3", "2"], [0.0015, 2]),
        (["1", ".", ".a", "n/a", "#DIV/0!", "-", "NULL"], [1, *[None] * 6]),
        (["1", "Inf", "-inf", "1e999"], [1, None, None, None]),
        (["99999999999999999999999", "1"], [1e23, 1]),
        ([f"{n}.5 kg" for n in range(12)], [n + 0.5 for n in range(12)]),
    ],
)
def test_numbers(read, texts, numbers):
    assert cells(column_of(read, texts), "v") == numbers


@pytest.mark.parametrize(
    "text", ["1,23,4", "1.2.3", "1-2", "--1", "$", "1e", "0x1A", "1_000", "12 34", "(1", ""]
)
def test_what_is_no_number(text):
    assert math.isnan(parse_number(text, ".")) and math.isnan(parse_number(text, ","))


@pytest.mark.parametrize("decimal", ".,")
def test_numbers_parse_to_the_nearest_double(read, decimal):
    chance = random.Random(1)
    numbers = [chance.gauss(0, 1) * 10.0 ** chance.randint(-300, 300) for _ in range(2000)]
    assert cells(column_of(read, [repr(n).replace(".", decimal) for n in numbers]), "v") == numbers


@pytest.mark.parametrize(
    ("text", "separator", "number"), [("1,234", ",", 1234), ("1,234", ";", 1.234), ("1.234", ";", 1.234)]
)
def test_an_ambiguous_number_is_named(read, text, separator, number):
    table = column_of(read, [text, "5"], separator=separator)
    assert cells(table, "v") == [number, 5]
    assert noted(table, "“v”", text, "ambiguous")


def test_each_column_has_its_own_convention(read):
    table = read("a;b;c\n1,5;2.25;1.200\n2,5;3.5;950\n0,5;;1\n")
    assert [cells(table, name)[0] for name in "abc"] == [1.5, 2.25, 1200]


def test_a_second_convention_in_a_column_is_named(read):
    table = column_of(read, ["1.5", "2.5", "3,5", "4.5"])
    assert cells(table, "v") == [1.5, 2.5, None, 4.5]
    assert noted(table, "“3,5” in row 3")


def test_notes_on_infinity_and_na(read):
    table = read("a,b\nInf,NA\n2,EU\n3,None\n")
    assert noted(table, "“a”", "infinite") and noted(table, "“b”", "“NA”")
    assert cells(table, "b") == [None, "EU", "None"]


@pytest.mark.parametrize(
    "texts",
    [
        ["0", "1", "2", "3+"] * 5,
        ["None", "1", "2"] * 5,
        ["+", "-"] * 3,
        ["TRUE", "FALSE"],
        ["1", "2-", "3"],
        ["01", "A"] * 2,
    ],
)
def test_labels_that_look_like_something_else(read, texts):
    assert cells(column_of(read, texts), "v") == texts


def test_a_word_among_numbers_is_a_level_only_if_the_numbers_could_be(read):
    assert noted(column_of(read, ["0", "1", "2", "3+"] * 5), "“v”", "labels", "“3+”")
    measured = column_of(read, ["<0.5", "1.2", "3.4", "<0.5", "2.2", "5.5", "1.1"])
    assert cells(measured, "v") == [None, 1.2, 3.4, None, 2.2, 5.5, 1.1]


def test_a_stray_cell_late_in_a_long_file(read, small_blocks):
    table = column_of(read, [*(f"{n}.5" for n in range(2000)), "oops"])
    assert cells(table, "v") == [*(n + 0.5 for n in range(2000)), None]
    assert noted(table, "“oops” in row 2,001")


def test_labels_that_start_late_keep_the_spelling_of_the_first(read, small_blocks):
    texts = ["01", "02"] * 500 + ["01", "A"] * 500
    assert cells(column_of(read, texts), "v") == texts


def test_a_convention_that_shows_late_holds_for_the_whole_column(read, small_blocks):
    assert cells(column_of(read, ["1.234"] * 1000 + ["1.234.567"]), "v") == [1234] * 1000 + [1234567]


@pytest.mark.parametrize("more", [[], ["K5", " K6", "NA"]])
def test_more_labels_than_are_worth_sorting(read, more):
    texts = [f"K{n}" for n in range(10_500)]
    table = column_of(read, texts + more)
    assert cells(table, "v") == texts + ["K5", "K6", None][: len(more)]
    assert table.column("v").levels == tuple(texts)


def test_labels_merge_into_their_commonest_spelling(read):
    table = column_of(read, ["Male", "male", "Male", "MALE\xa0", "café", "cafe\u0301"])
    assert cells(table, "v") == ["Male"] * 4 + ["café"] * 2
    assert noted(table, "“v”", "“male”")


@pytest.mark.parametrize(
    "labels",
    [
        ["hid", "hId", "hed", "hEd", "hYd"] * 3,  # the vowels of Deterding's data
        ["AA"] * 40 + ["Aa"] * 7 + ["aa"],
        [*"abcdefghijkl", *"ABCDEFGHIJKL"] * 2,
    ],
)
def test_labels_stay_apart_where_case_is_what_tells_them_apart(read, labels):
    table = column_of(read, labels)
    assert cells(table, "v") == labels
    assert noted(table, "“v”", "stay apart")


@pytest.mark.parametrize(
    "labels, levels",
    [
        (["PhD", "PhD", "phd", "Master", "Master", "master"], ("Master", "PhD")),
        (["PhD"] * 9 + ["MSc", "BSc", "iPad"] * 9 + ["phd", "ipad"], ("BSc", "iPad", "MSc", "PhD")),
        ([*"MMmFFf"], ("F", "M")),
        (["NO", "No", "No", "no", "yes", "yes", "yES"], ("No", "yes")),
    ],
)
def test_careless_case_still_merges(read, labels, levels):
    assert column_of(read, labels).column("v").levels == levels


def test_levels_sort_as_in_r():
    labels = (TESTS / "reference" / "level_order.txt").read_text(encoding="utf-8").splitlines()
    assert sorted(sorted(labels), key=collation_key) == labels


@pytest.mark.parametrize(
    "text",
    [
        "2024-02-13",
        "13/02/2024",
        "13.2.24",
        "13-Feb-24",
        "February 13, 2024",
        "Tue, 13 Feb 2024 00:00:00 GMT",
    ],
)
def test_dates_count_days_as_r_does(text):
    assert parse_date(text, day_first=True) == 19766


ROWS = range(60)


@pytest.mark.parametrize(
    ("name", "texts", "kind", "role"),
    [
        ("X", [n + 1 for n in ROWS], "number", "id"),
        ("Unnamed: 0", list(ROWS), "number", "id"),
        ("PassengerId", [n * 37 % 61 + 892 for n in ROWS], "number", "id"),
        ("patient_id", [n // 2 * 13 for n in ROWS], "number", "id"),
        ("Customer no", [n * 7919 % 10007 for n in ROWS], "number", "id"),
        ("ticket", [f"T{n * 7}" for n in ROWS], "text", "id"),
        ("remark", [f"it was all rather fine on day {n // 2 + n % 3}" for n in ROWS], "text", "ignored"),
        ("seen", [f"{n % 12 + 1}/{n % 28 + 1}/2024 9:30 PM" for n in ROWS], "date", "ignored"),
        ("visit date", [45000 + n * 3 for n in ROWS], "number", "ignored"),
        ("empty", [""] * 60, "number", "ignored"),
        ("income", [n * 7919 % 10007 for n in ROWS], "number", "predictor"),
        ("height", [150 + n / 4 for n in ROWS], "number", "predictor"),
        ("year", [1960 + n for n in ROWS], "number", "predictor"),
        ("age", [n + 1 for n in ROWS], "number", "predictor"),
        ("acid", [n * 7919 % 10007 for n in ROWS], "number", "predictor"),
        ("number of visits", [n * 37 % 61 for n in ROWS], "number", "predictor"),
        ("body mass index", [n * 37 % 61 for n in ROWS], "number", "predictor"),
        ("site_id", [n % 3 for n in ROWS], "number", "predictor"),
        ("band", ["1-5", "6-10", "11-20"] * 20, "category", "predictor"),
        ("month", ["May", "June"] * 30, "category", "predictor"),
    ],
)
def test_default_roles(read, name, texts, kind, role):
    table = column_of(read, texts, name)
    assert (table.columns[0].kind, table.facts[0].role) == (kind, role)
    assert noted(table, f"“{name}”", "because") == (role != "predictor")
