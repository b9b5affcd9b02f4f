"""However a table is saved, it reads as the clean file does."""

import csv
import gzip
import io
import json
import random
from functools import cache

import numpy as np
import pytest

from engine.data.choices import default_choices
from engine.data.inspection import inspect_table
from engine.data.prepare import prepare
from engine.data.reading import read_pasted, read_table, written_rows
from engine.data.samples import samples
from engine.errors import UserError
from tests.support import TARGETS, TESTS, data_path, dataset
from tests.tables import cells, contents, noted, ods, xlsx

AWKWARD = TESTS / "data" / "awkward"
EXPECTED = json.loads((AWKWARD / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_awkward_files(name):
    expected, found = EXPECTED[name], inspect_table(read_table(AWKWARD / name))
    columns = {column["name"]: column for column in found["columns"]}
    assert found["rows"] == expected["rows"]
    assert len(columns) == expected.get("width", len(columns))
    if "ids" in expected:
        assert sum(column["role"] == "id" for column in columns.values()) == expected["ids"]
    if "note" in expected:
        assert any(expected["note"] in note for note in found["notes"])
    for column, facts in expected.get("columns", {}).items():
        assert {key: columns[column][key] for key in facts} == facts


@pytest.mark.parametrize("name", [*samples(), "kyphosis"])
def test_samples_give_the_numbers_that_pandas_reads_and_need_no_note(name):
    table = read_table(data_path(name))
    prepared = prepare(table, default_choices(table))
    assert prepared.choices.target == TARGETS[name]
    assert prepared.data.schema == dataset(name).schema
    np.testing.assert_array_equal(prepared.data.x, dataset(name).x)
    np.testing.assert_array_equal(prepared.data.y, dataset(name).y)
    assert table.notes == prepared.notes == ()


@cache
def clean_rows(name):
    header, *rows = csv.reader(data_path(name).read_text(encoding="utf-8").splitlines())
    return [header, *([cell.replace("ale", "âle") for cell in row] for row in rows[:: len(rows) // 80])]


def saved(rows, separator=",", end="\n", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=end, **dialect).writerows(rows)
    return file.getvalue()


def is_float(cell):
    return cell.replace(".", "", 1).isdigit()


def respelled(rows, number=str, label=str, gap=""):
    return [
        rows[0],
        *([number(c) if is_float(c) else label(c) if c else gap for c in row] for row in rows[1:]),
    ]


def commas(rows):
    return respelled(rows, lambda cell: cell.replace(".", ","))


def padded(rows, *lines):
    return [[*line, *[""] * (len(rows[0]) - len(line))] for line in lines]


def aligned(rows):
    return "".join("".join(f"{cell:>22}" for cell in row) + " \n" for row in respelled(rows, gap="NA"))


FORMS = {
    "semicolons": lambda rows: saved(rows, ";"),
    "tabs": lambda rows: saved(rows, "\t"),
    "bars": lambda rows: saved(rows, "|"),
    "spaces": lambda rows: saved(respelled(rows, gap="NA"), " "),
    "aligned": aligned,
    "comma and space": lambda rows: saved(respelled(rows, gap="?")).replace(",", ", "),
    "spaces around": lambda rows: saved(rows).replace(",", " , "),
    "sep line": lambda rows: "sep=^\r\n" + saved(rows, "^"),
    "crlf": lambda rows: saved(rows, end="\r\n"),
    "cr": lambda rows: saved(rows, end="\r"),
    "doubled cr": lambda rows: saved(rows, end="\r\r\n"),
    "no last line end": lambda rows: saved(rows).rstrip("\n"),
    "all quoted": lambda rows: saved(rows, quoting=csv.QUOTE_ALL),
    "bom": lambda rows: saved(rows, quoting=csv.QUOTE_ALL).encode("utf_8_sig"),
    "utf-16": lambda rows: saved(rows, "\t", "\r\n").encode("utf_16"),
    "windows-1252": lambda rows: saved(commas(rows), ";", "\r\n").encode("cp1252"),
    "gzip": lambda rows: gzip.compress(saved(rows).encode()),
    "quoted decimal commas": lambda rows: saved(commas(rows)),
    "tabs and decimal commas": lambda rows: saved(commas(rows), "\t"),
    "spaces and decimal commas": lambda rows: saved(commas(respelled(rows, gap="NA")), " "),
    "currency": lambda rows: saved(respelled(rows, lambda cell: f"${float(cell):,}")),
    "euros": lambda rows: saved(respelled(rows, lambda cell: cell.replace(".", ",") + "\xa0€"), ";"),
    "percent": lambda rows: saved(respelled(rows, lambda cell: cell + "%")),
    "exponents": lambda rows: saved(respelled(rows, lambda cell: f"{float(cell):.10E}")),
    "title": lambda rows: "Field survey\nExported on 3 May, by the lab\n\n" + saved(rows),
    "padded title": lambda rows: saved([*padded(rows, ["Survey"], ["Year:", "2024"], []), *rows]),
    "comments": lambda rows: "# made by a script, version 2\n" * 40 + saved(rows),
    "table away from the corner": lambda rows: saved(
        [[""] * (len(rows[0]) + 2), *(["", "", *r] for r in rows)]
    ),
    "blank lines": lambda rows: "\n\n" + saved(rows, end="\n\n"),
    "blank rows": lambda rows: saved([*rows[:9], *padded(rows, []), *rows[9:], *padded(rows, [], [])]),
    "trailing separators": lambda rows: saved(rows, end=",,\n"),
    "trailing separator on rows": lambda rows: saved(rows[:1]) + saved(rows[1:], end=",\n"),
    "trailing separator on header": lambda rows: saved(rows[:1], end=",\n") + saved(rows[1:]),
    "trailing separator on some": lambda rows: saved(rows[:50]) + saved(rows[50:], end=",\n"),
    "header repeated": lambda rows: saved([*rows[:40], rows[0], *rows[40:]]),
    "totals": lambda rows: saved([*rows, *padded(rows, ["Total", "", "99"], [], ["Source: the lab"])]),
    "footer": lambda rows: saved(rows) + "\nEnd\n",
    "markdown": lambda rows: saved([["", *r, ""] for r in (rows[0], ["---"] * len(rows[0]), *rows[1:])], "|"),
    "xlsx": lambda rows: xlsx({"Notes": [["Read me"]], "Data": respelled(rows, float)}),
    "xlsx of text": lambda rows: xlsx({"Data": [["A title"], [], *rows]}),
    "ods": lambda rows: ods(respelled(rows, float)),
} | {
    f"missing as {gap}": lambda rows, gap=gap: saved(respelled(rows, gap=gap))
    for gap in ("NA", "?", ".", "#N/A", "#NULL!", "NaN", " ")
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["penguins", "titanic"])
def test_forms_of_the_samples(read, name, form):
    rows = clean_rows(name)
    assert contents(read(FORMS[form](rows))) == contents(read(saved(rows)))


@pytest.mark.parametrize("form", ["cr", "crlf", "utf-16", "gzip", "euros", "blank rows", "missing as NA"])
def test_forms_that_span_many_blocks(read, small_blocks, form):
    header, *rows = clean_rows("penguins")
    expected = {name: values * 6 for name, values in contents(read(saved([header, *rows]))).items()}
    assert contents(read(FORMS[form]([header, *rows * 6]))) == expected


@pytest.mark.parametrize("separator", [",", " ", "\t"])
@pytest.mark.parametrize("heading", [[], [""]])
def test_row_names_are_an_identifier(read, separator, heading):
    header, *rows = respelled(clean_rows("titanic"), gap="NA")
    named = [[*heading, *header], *([f"Mr {number}", *row] for number, row in enumerate(rows))]
    table = read(saved(named, separator, quoting=csv.QUOTE_ALL))
    assert table.names == ("row", *header)
    assert [facts.role for facts in table.facts] == ["id", *["predictor"] * 4]


@pytest.mark.parametrize("name", ["penguins", "titanic", "spam", "letter", "churn", "concrete"])
def test_no_header(read, name):
    rows = clean_rows(name)
    table = read(saved(rows[1:]))
    assert list(contents(table).values()) == list(contents(read(saved(rows))).values())
    assert noted(table, "not a header")


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("x,s,n,p\nx,s,y,e\nb,s,w,e\nx,y,w,p\n", ("V1", "V2", "V3", "V4"), 4),
        ("colour,size\nred,big\nblue,small\n", ("colour", "size"), 2),
        ("0,1,2\n5.1,3.5,1\n4.9,3,0\n", ("0", "1", "2"), 2),
        ("land,1990,2000,2010\nFiji,1,7,2\nPeru,4,5,9\n", ("land", "1990", "2000", "2010"), 2),
        ("1,2,3\n4,5,9\n", ("V1", "V2", "V3"), 2),
        ("?,2.5,a\n1,3,b\n4,2,a\n", ("V1", "V2", "V3"), 3),
        ("#,a,b\n1,5,x\n2,7,y\n", ("#", "a", "b"), 2),
        ("a,,a,\n1,2,3,4\n5,6,7,9\n", ("a", "V2", "a_2", "V4"), 2),
        ("a,a,a_2\n1,2,3\n", ("a", "a_3", "a_2"), 1),
        ('"body\nmass",b\n1,2\n', ("body mass", "b"), 1),
        ("mass,len,k\nkg,cm,\n1,2,a\n3,4,b\n5,7,a\n", ("mass", "len", "k"), 3),
        ("Survey, 2024\n\nx,y\n1,a\n3,b\n2,a\n", ("x", "y"), 3),
        ("dose\n1,5\n2,5\n", ("dose",), 2),
        ("town\nNew York\nRome\nSan Luis Potosi\n", ("town",), 3),
        ("a b,c d\n1,x y\n2,z w\n", ("a b", "c d"), 2),
        ("n,tags\n1,a;b\n2,c;d\n", ("n", "tags"), 2),
        ("mass, kg;k\n1,5;a\n2,5;b\n", ("mass, kg", "k"), 2),
        ("a,b,c,d\n1,,,\n,,,4\n1,2,3,4\n", ("a", "b", "c", "d"), 3),
        ("a,b\n1,x\nNA,NA\n2,y\n", ("a", "b"), 3),
        ("name,a,b\nJo Ann Lee,1,x\nTom A Smith,2,y\nAl B Cooper,,\n", ("name", "a", "b"), 3),
        ("5.1,3.5,small\n", ("V1", "V2", "V3"), 1),
        ("kind,n\nmean,1\nmax,2\nmean,3\n", ("kind", "n"), 3),
    ],
)
def test_where_the_table_starts_and_ends(read, text, names, rows):
    table = read(text)
    assert (table.names, len(table)) == (names, rows)


@pytest.mark.parametrize("encoding", ["utf_8", "cp1252", "utf_16"])
@pytest.mark.parametrize("label", ["€ and £", "é", "µ°", "–", "José", "½", "¿Qué?"])
def test_short_files_in_each_encoding(read, encoding, label):
    assert cells(read(f"a,b\n1,x{label}\n".encode(encoding)), "b") == [f"x{label}"]


@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "utf_16"])
@pytest.mark.parametrize("label", ["😀", "√√ √", "東京", "Ж", "€"])
@pytest.mark.parametrize("rows", [1, 50])
def test_files_that_look_nothing_like_prose(read, encoding, label, rows):
    assert cells(read(("a,b" + f"\n1,{label}" * rows).encode(encoding)), "b") == [label] * rows


@pytest.mark.parametrize("encoding", ["utf_16_le", "utf_16_be"])
@pytest.mark.parametrize("name", ["iris", "penguins"])
def test_utf_16_with_no_mark_is_read_once_it_is_chosen(read, encoding, name):
    text = saved(clean_rows(name))
    with pytest.raises(UserError, match="UTF-16 with no byte order mark"):
        read(text.encode(encoding))
    assert contents(read(text.encode(encoding), encoding=encoding)) == contents(read(text))


def test_an_accent_far_into_the_file(read, small_blocks):
    assert cells(read(("a,b\n" + "1,x\n" * 4000 + "2,é\n").encode("cp1252")), "b")[-1] == "é"


@pytest.mark.parametrize("seed", range(12))
def test_any_quoted_cells_come_back(read, small_blocks, tmp_path, seed):
    chance = random.Random(seed)
    parts = ["a", "b", ",", ";", '"', "\n", " ", "é", "\t", "|", "1", "'"]
    rows = [
        [str(n), "x" + "".join(chance.choices(parts, k=chance.randrange(9))) + "x", "k"] for n in range(900)
    ]
    table = read(saved([["n", "words", "end"], *rows], chance.choice(",;\t|"), chance.choice(["\n", "\r\n"])))
    assert cells(table, "words") == [row[1] for row in rows]
    assert list(map(list, written_rows(tmp_path / "table.csv", table))) == rows


def test_a_quotation_mark_inside_a_cell_is_text(read):
    assert cells(read("h,k\n5'11\",a\n6'2\",b\n5'9\",\n"), "h") == ["5'11\"", "6'2\"", "5'9\""]


def test_cells_as_written(read, tmp_path):
    table = read("Title\n\ncode;rate;k;\n007;1,50;NA;\n;;;\n8;12%;TRUE;\n")
    assert list(written_rows(tmp_path / "table.csv", table)) == [("007", "1,50", "NA"), ("8", "12%", "TRUE")]


def test_sheets(read):
    book = xlsx({"About": [["Read me"]], "First": [["a", "b"], [1, "x"], [2, "y"]], "Second": [["c"], [0.1]]})
    table = read(book)
    assert (table.options.sheet, table.sheets) == ("First", ("About", "First", "Second"))
    assert noted(table, "“First”", "“Second”")
    assert contents(read(book, sheet="Second")) == {"c": [0.1]}


def test_a_workbook_in_excels_old_format(read):
    book = (TESTS / "data" / "old_excel.xls").read_bytes()
    assert contents(read(book)) == {
        "âge": [31, 0.1 + 0.2, None, -4],
        "share": [0.12, 0.5, 1, 0],
        "seen": ["2024-02-01", "2024-02-13", "2023-12-31", None],
        "paid": ["TRUE", "FALSE", "TRUE", "FALSE"],
        "kind": ["<=50K", "東京", 'a, "b"', "<=50K"],
    }
    with pytest.raises(UserError, match="damaged"):
        read(book[:3000])


def test_pasted_text():
    assert contents(read_pasted("a\tb\r\n1,5\tx y\r\n2\t\r\n")) == {"a": [1.5, 2], "b": ["x y", None]}


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("a,b\n1,x\n", {"header": False}, {"V1": ["a", "1"], "V2": ["b", "x"]}),
        ("1,2\n3,5\n", {"header": True}, {"1": [3], "2": [5]}),
        ("p,q\na,b\n1,2\n", {"skip_lines": 1}, {"a": [1], "b": [2]}),
        ("a;b,c\n1;2,3\n", {"separator": ","}, {"a;b": ["1;2"], "c": [3]}),
        ("a;b\n1.234;2\n", {"decimal": ","}, {"a": [1234], "b": [2]}),
        ("a,b\n1,Ж\n".encode("cp1251"), {"encoding": "cp1251"}, {"a": [1], "b": ["Ж"]}),
        ("a,b\nNA,NA\n1,EU\n", {"na_is_missing": False}, {"a": [None, 1], "b": ["NA", "EU"]}),
        ("a,b\n1,Aa\n2,AA\n", {"merge_case": False}, {"a": [1, 2], "b": ["Aa", "AA"]}),
        ("a,b\n1,>50K\n2,>50K.\n3,>50K\n", {"merge_case": True}, {"a": [1, 2, 3], "b": [">50K"] * 3}),
        ("a,b\n1,2\n3\n4,5\n", {"fill_short_rows": True}, {"a": [1, 3, 4], "b": [2, None, 5]}),
        ("a,b\n-999.0,x\n3,dk\n", {"missing": ("-999", "dk")}, {"a": [None, 3], "b": ["x", None]}),
    ],
)
def test_each_option_overrides(read, content, options, expected):
    assert contents(read(content, **options)) == expected
