"""A wide table is read in strips of columns, which must change nothing."""

import csv
import io

import numpy as np
import pytest

from engine.data.reading import read_pasted
from engine.data.strips import STRIP_COLUMNS
from engine.errors import UserError

ROWS, WIDTH = 30, 5 * STRIP_COLUMNS + 7
LABELS = 2 * STRIP_COLUMNS + 3


def numbers():
    values = np.random.default_rng(1).normal(size=(ROWS, WIDTH)).round(4)
    values[7, STRIP_COLUMNS : 2 * STRIP_COLUMNS] = np.nan  # a whole line of one strip
    values[[0, ROWS - 1], [0, WIDTH - 1]] = np.nan
    return values


def cells(values, gap="", decimal="."):
    return [[gap if np.isnan(v) else str(v).replace(".", decimal) for v in row] for row in values.tolist()]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows([[f"x{j}" for j in range(WIDTH)], *rows])
    return text.getvalue()


@pytest.mark.parametrize("gap", ["", "NA"])
@pytest.mark.parametrize(
    ("decimal", "dialect"),
    [
        (".", {}),
        (".", {"delimiter": "\t"}),
        (".", {"lineterminator": "\r\n"}),
        (",", {"delimiter": ";"}),
        (",", {"quoting": csv.QUOTE_ALL}),
    ],
)
def test_every_value_is_in_its_place(decimal, dialect, gap):
    values = numbers()
    table = read_pasted(written(cells(values, gap, decimal), **dialect))
    np.testing.assert_array_equal(np.column_stack(table.values), values)


@pytest.mark.parametrize("label", ["plain", "a, b", 'say "a"', "two\nlines"])
@pytest.mark.parametrize("blank_line", [False, True])
def test_labels_and_a_stray_word_among_the_numbers(label, blank_line):
    values = numbers()
    rows = cells(values)
    for number, row in enumerate(rows):
        row[LABELS] = label if number % 2 else "a"
    values[:, LABELS] = np.arange(ROWS) % 2
    rows[20][5], values[20, 5] = "oops", np.nan
    rows[11][STRIP_COLUMNS : 2 * STRIP_COLUMNS], values[11, STRIP_COLUMNS : 2 * STRIP_COLUMNS] = (
        [""] * STRIP_COLUMNS,
        np.nan,
    )
    rows[12][:STRIP_COLUMNS], values[12, :STRIP_COLUMNS] = [""] * STRIP_COLUMNS, np.nan
    for separator in ",\t":
        table = read_pasted(written([*rows[:15], *[[]] * blank_line, *rows[15:]], delimiter=separator))
        np.testing.assert_array_equal(np.column_stack(table.values), values)
        assert table.columns[LABELS].levels == ("a", label)
        assert table.facts[5].stray_text(20) == "oops"


def test_a_short_row_is_not_made_up_for_by_a_long_one():
    rows = cells(numbers())
    rows[21].append(rows[20].pop())
    with pytest.raises(UserError, match=f"Line 22 .* has {WIDTH - 1:,} cells"):
        read_pasted(written(rows))
