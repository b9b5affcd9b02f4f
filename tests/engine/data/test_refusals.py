"""What cannot be read gets a message that names the cause."""

import gzip
import random

import pandas as pd
import pytest

from engine.data import limits
from engine.data.blocks import BlockParser
from engine.data.options import ReadOptions
from engine.data.reading import read_pasted, read_table
from engine.errors import Cancelled, UserError
from engine.progress import Progress
from tests.tables import ods, xlsx, zipped

FAR_CELL = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
REPEATED = (
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
    'office:value="1" table:number-columns-repeated="1000"/></table:table-row>'
)
CASES = [
    (b"", "is empty"),
    (b"\xef\xbb\xbf \r\n\r\n", "is empty"),
    (",,\n,,\n", "is empty"),
    ("a,b,c\n", "header but no rows"),
    ("a,b,c", "header but no rows"),
    ("a,b,c\n,,\n\n", "header but no rows"),
    (random.Random(1).randbytes(5000), "binary"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\x06\0\0\0\x1f\x15\xc4\x89", "binary"),
    (bytes(1000), "binary"),
    (b"%PDF-1.4\n", "PDF"),
    ('[{"a": 1}]', "JSON"),
    (zipped({"table.csv": "a,b\n1,2\n"}), "zip archive"),
    (xlsx({"One": [["a"], [1]]})[:200], "damaged"),
    (xlsx({"One": []}), "is empty"),
    (gzip.compress(b"a,b\n" + b"1,2\n" * 500)[:-12], "cut short"),
    ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Line 3 .* 2 cells, but the header has 3"),
    ("a,b,c\n1,2\n4,5,6\n6,7,8\n", "Line 2 .* 2 cells"),
    ("a,b,c\n1,2,3\n4,5,6\n6,7", "Line 4 .* 2 cells"),
    ("a,b,c\n1,2,3,4\n4,5,6\n6,7,8\n", "Line 2 .* 4 cells"),
    ("a,b,c\n1,2,3\n\n4,5,6,7\n8,9\n", "Line 4 .* 4 cells"),
    ("a,b,c\n1,2,x\n4,5,y\nz\n6,7,x\n", "Line 4 .* 1 cell,"),
    ("a,b,c\n1,2\n4,5\n6,7\n", "Line 2 .* 2 cells"),
    ("a,b\n1,5,x\n1,6,y\n2,5,x\n", "Line 2 .* 3 cells"),
    ('a,b,c\n"x,y",2,3\n"x,y",5\n1,2,3\n', "Line 3 .* 2 cells"),
    ("a b c\n1 2 3\n4 5\n6 7 8\n", "Line 3 .* 2 cells"),
    ('a,b\n1,"two\nlines"\n2,x,y\n3,z\n', "Line 4 .* 3 cells"),
    ('a,b\n1,x\n2,"y\n3,z\n', "Line 3 .* quotation mark"),
    ('a,b\n1,"x\n2,y\n3,"z"\n4,w\n', "Line 2 .* quotation mark"),
    ('"a,b,""c"""\n"1,2,""x"""\n"3,4,""y"""\n', "one cell with commas"),
    (xlsx({"One": [["a;b"], ["1;x"], ["2;y"]]}), "one cell with semicolons"),
    (xlsx({"One": FAR_CELL}), "spans over"),
    (ods([["a"]], REPEATED), "spans over"),
    (",".join(["a"] * 25_001) + "\n" + ",".join(["1"] * 25_001), "more than 25,000 columns"),
]


@pytest.mark.parametrize(("content", "cause"), CASES, ids=[cause for _, cause in CASES])
def test_the_cause_is_named(read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


def test_a_ragged_line_far_into_the_file(read, small_blocks):
    with pytest.raises(UserError, match="Line 6,004 "):
        read("Title\r\n\r\na,b,c\r\n" + '1,"two\r\nlines",3\r\n' * 3000 + "1,2\r\n1,2,3\r\n")


def test_what_is_not_there(tmp_path, read):
    with pytest.raises(UserError, match="no file"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(UserError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(UserError, match="no text to paste"):
        read_pasted(" ")
    with pytest.raises(UserError, match="Did you mean “Data”"):
        read(xlsx({"Data": [["a"], [1]]}), sheet="Dat")


@pytest.mark.parametrize(
    ("limit", "packed", "cause"),
    [("MOST_ROWS", False, "rows"), ("MOST_CELLS", True, "cells"), ("LARGE_UNPACKED", True, "times its size")],
)
def test_a_table_past_a_limit_is_refused_before_it_is_parsed(read, monkeypatch, limit, packed, cause):
    monkeypatch.setattr(limits, limit, 1000)
    monkeypatch.delattr(BlockParser, "parse")
    content = b"a,b\n" + b"1,2\n" * 50_000
    with pytest.raises(UserError, match=cause):
        read(gzip.compress(content) if packed else content)


def test_the_parser_running_out_of_memory_is_not_blamed_on_the_file(read, monkeypatch):
    def exhausted(*_, **__):
        raise pd.errors.ParserError("Error tokenizing data. C error: out of memory")

    monkeypatch.setattr(pd, "read_csv", exhausted)
    with pytest.raises(UserError, match="memory"):
        read(b"a,b\n1,2\n3,4\n")


def test_an_endless_line(read):
    with pytest.raises(UserError, match="a line of over"):
        read(gzip.compress(b"x" * 3 * limits.LONGEST_LINE, 1))


def test_progress_rises_and_cancel_stops_it(small_blocks):
    text, shares = "a,b\n" + "1,x\n" * 4000, []
    read_pasted(text, ReadOptions(), Progress(lambda done, _: shares.append(done)))
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] <= 1
    stopper = Progress(lambda done, _: done and stopper.cancel())
    with pytest.raises(Cancelled):
        read_pasted(text, ReadOptions(), stopper)


def test_damaged_files_give_a_table_or_a_message(read):
    chance = random.Random(3)
    parts = [
        b",",
        b";",
        b'"',
        b"\n",
        b"\r",
        b"\t",
        b" ",
        b"1",
        b".",
        b"a",
        b"\xe9",
        b"\0",
        b"NA",
        b"-",
        b"#",
        b"|",
    ]
    outcomes = set()
    for _ in range(250):
        content = bytearray(chance.choice([b"", b"a,b,c\n1,2.5,x\n3,4,y\n5,6,x\n"]))
        for _ in range(chance.randint(1, 12)):
            place = chance.randint(0, len(content))
            content[place : place + chance.randint(0, 1)] = chance.choice(parts)
        try:
            outcomes.add(len({len(values) for values in read(bytes(content)).values}))
        except UserError as error:
            outcomes.add(len(str(error).splitlines()))
    assert outcomes == {1}
