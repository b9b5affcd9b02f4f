"""The few questions that must be answered before work goes on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def question(window: QWidget, text: str, detail: str) -> QMessageBox:
    """With no buttons yet."""
    box = QMessageBox(window)
    box.setWindowTitle("Timberline")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setInformativeText(detail)
    return box


def save_first(window: QWidget, name: str) -> bool | None:
    """None if the user would rather carry on with the work."""
    box = question(window, f"Save your work on {name}?", "If you don’t, the changes will be lost.")
    save = box.addButton("Save", QMessageBox.ButtonRole.AcceptRole)
    discard = box.addButton("Don’t save", QMessageBox.ButtonRole.DestructiveRole)
    box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(save)
    box.exec()
    box.deleteLater()
    return True if box.clickedButton() is save else False if box.clickedButton() is discard else None


def quit_anyway(window: QWidget, doing: str) -> bool:
    box = question(window, f"{doing} has not finished.", "If you quit now, the file will not be written.")
    stop = box.addButton("Quit anyway", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton("Keep waiting", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is stop
