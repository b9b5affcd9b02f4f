from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from gui.widgets.table import Cell, TableView


def test_a_table_sorts_by_value_and_copies_formulas_as_text(application):
    table = TableView(sortable=True)
    table.set_rows(
        ["Name", "Size"], [["=1+1", Cell("10", 10)], ["<b>x</b>", Cell("undefined")], ["c", Cell("-9", -9)]]
    )
    table.show()
    header = table.horizontalHeader()
    at = header.rect().center()
    at.setX(header.sectionViewportPosition(1) + 20)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=at)
    QTest.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    copied = QGuiApplication.clipboard().mimeData()
    assert copied.text() == "Name\tSize\nc\t-9\n'=1+1\t10\n<b>x</b>\tundefined\n"
    assert "&lt;b&gt;x&lt;/b&gt;" in copied.html()
    table.close()
