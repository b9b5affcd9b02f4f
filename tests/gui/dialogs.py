"""Answering the dialogs that block their caller."""

from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu

from gui.widgets.class_grid import ClassGrid


def press(box, text):
    QTest.mouseClick(next(b for b in box.buttons() if b.text() == text), Qt.MouseButton.LeftButton)


@contextmanager
def answering(*answers, beside=None):
    """Each dialog in turn gets a button's text, or a Path typed in. Yields the texts of the questions."""
    left, asked, timer = list(answers), [], QTimer(interval=5)

    def answer():
        if (dialog := QApplication.activeModalWidget()) in (None, beside):
            return
        if not left:
            left.append("an unexpected dialog")
            dialog.reject()
        elif isinstance(reply := left.pop(0), Path):
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(reply))
            QTest.keyClick(field, Qt.Key.Key_Return)
        else:
            asked.append(dialog.text())
            press(dialog, reply)

    timer.timeout.connect(answer)
    timer.start()
    try:
        yield asked
    finally:
        timer.stop()
    assert not left


def choose(menu, text):
    menu.aboutToShow.emit()
    action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(text))
    assert action.isEnabled()
    action.trigger()
    return action.menu()


def file_menu(window):
    return next(menu for menu in window.menuBar().findChildren(QMenu) if menu.title() == "&File")


def enter_a_cost(app, text):
    """Of a miss, for the tree of the kyphosis data. Returns the grid that it was typed into."""
    app.open("kyphosis")
    app.click("More settings")
    app.click(app.sidebar.settings.form.fields["loss"])
    grid = app.window.findChild(ClassGrid)
    grid.grid.item(1, 0).setText(text)
    app.click(grid.ok)
    return grid
