"""New rows are coded as the training rows were."""

import numpy as np
import pytest

from engine.data.choices import default_choices, with_kind
from engine.data.new_rows import encode_table, options_like
from engine.data.prepare import prepare
from engine.data.reading import read_pasted
from engine.data.schema import Kind
from engine.data.uses import Use, with_use
from engine.errors import UserError

HEADER = "cost;zip;grade;smoker;seen;k"
ROWS = [
    "1.200;01;1;Yes;02/01/1970;a",
    "3,5;1A;2;no;13/01/1970;b",
    "1,250;02;10;yes;03/02/1970;a",
    "-;1A;2;NA;;b",
    "7;1;1;yes;01/01/1970;b",
]


@pytest.fixture(scope="module")
def trained():
    table = read_pasted("\n".join([HEADER, *ROWS]))
    choices = with_kind(table, default_choices(table), "grade", Kind.CATEGORY)
    return prepare(table, with_use(table, choices, ["seen"], Use.PREDICTOR))


def encoded(trained, *lines):
    table = read_pasted("\n".join(lines), options_like(trained.table, trained.data.schema))
    return encode_table(table, trained.data.schema, trained.table)


@pytest.mark.parametrize("row", range(len(ROWS)))
def test_a_row_alone_is_coded_as_among_the_others(trained, row):
    backwards = [";".join(line.split(";")[::-1]) for line in (HEADER.upper(), ROWS[row])]
    found = encoded(trained, *backwards)
    np.testing.assert_array_equal(found.x[0], trained.data.x[row])
    assert found.flags == ("",)


def test_a_spelling_that_two_levels_share_is_taken_for_neither():
    table = read_pasted("gene,k\n" + "AA,x\nAa,y\nBB,y\n" * 3)
    trained = prepare(table, default_choices(table))
    found = encoded(trained, "gene,other", "Aa,1", "AA,1", "bb,1", "aa,1")
    np.testing.assert_array_equal(found.x[:, 0], [0, 1, 2, np.nan])
    assert [bool(flag) for flag in found.flags] == [False, False, False, True]


def test_a_file_from_another_locale(trained):
    found = encoded(trained, "cost,zip,grade,smoker,seen", "3.5,2,2.0,NO ,1970-01-13")
    assert found.x.tolist() == [[3.5, 1, 1, 0, 12]]


def test_what_cannot_be_coded_is_flagged_on_its_row(trained):
    found = encoded(trained, HEADER, ROWS[0], "lots;01;7;yes;;a", ROWS[1])
    assert np.isnan(found.x[1]).tolist() == [True, False, True, False, True]
    assert found.flags == ("", "cost: “lots” is no number; grade: “7” was not seen in training", "")
    assert len(found.notes) == 2


def test_a_missing_column_is_named(trained):
    with pytest.raises(UserError, match=r"lacks the column “smoker”.*“smokes”"):
        encoded(trained, HEADER.replace("smoker", "smokes"), ROWS[0])
