"""Tables in the forms that tests compare and write."""

import io
import math
import zipfile
from xml.sax.saxutils import escape

import numpy as np

from engine.data.schema import Column
from engine.data.table import ColumnFacts, Table


def cells(table, name):
    """A column as plain values, with None for missing."""
    levels = table.column(name).levels
    return [
        None if math.isnan(v) else levels[int(v)] if levels else v for v in table.values_of(name).tolist()
    ]


def contents(table):
    return {name: cells(table, name) for name in table.names}


def noted(table, *parts):
    return any(all(part in note for part in parts) for note in table.notes)


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def xlsx(sheets):
    """The smallest workbook that holds these sheets, each a list of rows or ready XML."""

    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""
        return f'<c r="{place}"><v>{value}</v></c>'

    def sheet(rows):
        xml = rows
        if not isinstance(rows, str):
            lines = [
                "".join(cell(v, f"{chr(65 + j)}{i}") for j, v in enumerate(r)) for i, r in enumerate(rows, 1)
            ]
            xml = "".join(f'<row r="{i}">{line}</row>' for i, line in enumerate(lines, 1))
        return f"<worksheet><sheetData>{xml}</sheetData></worksheet>"

    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    numbers = range(len(sheets))
    names = "".join(f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets))
    links = "".join(
        f'<Relationship Id="r{n}" Type="{kinds}/worksheet" Target="worksheets/s{n}.xml"/>' for n in numbers
    )
    book = f'<Relationship Id="r" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{book}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets>{names}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        }
        | {f"xl/worksheets/s{n}.xml": sheet(rows) for n, rows in enumerate(sheets.values())}
    )


def ods(rows, more=""):
    def cell(value):
        if isinstance(value, str):
            filled = f' office:value-type="string"><text:p>{escape(value)}</text:p>' if value else ">"
            return f"<table:table-cell{filled}</table:table-cell>"
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    xml = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    table = f'<table:table table:name="One">{xml}{more}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content>{table}</office:document-content>",
        }
    )


def table_of(**columns):
    """Columns of numbers that were never in a file."""
    values = tuple(np.array(column, np.float64) for column in columns.values())
    return Table("made", tuple(map(Column, columns)), values, (ColumnFacts(),) * len(values))
