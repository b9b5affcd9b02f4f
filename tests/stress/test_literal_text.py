"""Names such as <=50K, <b>x</b>, a&b and =1+1 appear as they were typed, wherever they appear."""

import csv
import html
import io
import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QGraphicsView, QLabel, QMenu

from engine.folds import Validation
from gui import questions
from gui.export.card_menu import table_in
from gui.report.command import write_report
from gui.widgets.card import Card
from gui.widgets.controls import button
from tests.gui.dialogs import choose
from tests.stress.screen import as_read, painted_text, shown
from tests.stress.tables import FORMULA, MARK, NAMES, marked_up, written
from tests.stress.tour import THOROUGH, add_every_model, tour


def garbled(text):
    """What follows each mark that begins neither a whole name nor one cut short by an ellipsis."""
    text = "".join(text.split())
    rests = [text[found.start() :][:24] for found in re.finditer(MARK, text)]
    begun = (*NAMES, *(f"{name[:end]}…" for name in NAMES for end in range(1, len(name))))
    return [rest for rest in rests if not rest.startswith(begun)]


def tooltips(window):
    tips = [widget.toolTip() for widget in shown(window)]
    for model in (view.model() for view in shown(window, QAbstractItemView)):
        cells = (model.index(i, j) for i in range(min(model.rowCount(), 12)) for j in range(8))
        tips += [cell.data(Qt.ItemDataRole.ToolTipRole) or "" for cell in cells]
    tips += [item.toolTip() for plot in shown(window, QGraphicsView) for item in plot.scene().items()]
    return map(as_read, tips)


def popups(window):
    for menu in window.findChildren(QMenu):
        menu.aboutToShow.emit()
        yield menu
    yield from (picker.view() for picker in shown(window, QComboBox))


def check(faults, where, text):
    faults.expect(not garbled(text), f"{where} garbles a name", garbled(text))


def check_copied_tables(app, faults, key):
    for card in shown(app.host, Card):
        if card.exportable and table_in(card):
            choose(card.export_menu, "Copy the table")
            copied = QGuiApplication.clipboard().mimeData()
            cells = [cell for row in csv.reader(io.StringIO(copied.text()), delimiter="\t") for cell in row]
            faults.expect(not any(cell.startswith(FORMULA) for cell in cells), f"{key} copies a formula")
            check(faults, f"a table copied from {key}", copied.text() + as_read(copied.html()))
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize("name", NAMES[:3])
def test_the_check_notices_markup_and_shortcuts(application, name):
    careless = button("", lambda: None) if "&" in name else QLabel(textFormat=Qt.TextFormat.RichText)
    careless.setText(f"{name} and more")
    careless.adjustSize()
    assert garbled("".join(painted_text(careless)))
    assert not garbled(f"{name} and {name[:3]}…")


@pytest.mark.parametrize("classes", [2, 4, 0] if THOROUGH else [2])
def test_every_view_and_the_report(app, faults, tmp_path, classes):
    app.open(written(marked_up(classes), tmp_path / f"{NAMES[2]}.csv"), NAMES[4])
    app.workspace.change("Change validation", validation=Validation(folds=3))
    app.add("tree", NAMES[1], minsplit=4)
    app.workspace.remove_model(0)
    app.add("forest", NAMES[2], trees=3)
    app.add("boosting", FORMULA, trees=3)
    add_every_model(app)
    marks = 0
    for key in tour(app, faults, every_model=THOROUGH and classes == 2):
        text = "".join(painted_text(app.window))
        marks += text.count(MARK)
        check(faults, key, text)
        check(faults, f"a tooltip of {key}", " ".join(tooltips(app.window)))
        with faults.during(f"copying from {key}"):
            check_copied_tables(app, faults, key)
    for popup in popups(app.window):
        popup.adjustSize()
        check(faults, f"a {type(popup).__name__}", "".join(painted_text(popup)))
    assert marks > 200
    if THOROUGH:
        write_report(app.workspace.snapshot(), tmp_path / "report.html")
        page = (tmp_path / "report.html").read_text(encoding="utf-8")
        check(faults, "the report", html.unescape(re.sub("<[^>]*>", "", page)))
    faults.assert_none()


def test_message_boxes_and_the_banner(app):
    box = questions.question(app.window, NAMES[1], NAMES[1])
    box.show()
    app.window.banner.tell(NAMES[1], NAMES[2])
    app.settle()
    assert "".join(painted_text(box)).count(NAMES[1]) == 2
    assert {NAMES[1], NAMES[2]} <= set(painted_text(app.window.banner))
    box.close()
