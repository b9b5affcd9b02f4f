"""A small dialog with Cancel and one main button."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from engine.errors import UserError
from gui.widgets.controls import Label, button, column, row


class Dialog(QDialog):
    """Show it with `open`. `confirm` does the work; a UserError from it keeps the dialog open."""

    def __init__(self, parent: QWidget | None, title: str, action: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = Label(role="warning", wrap=True)
        self.ok = button(action, self._finish, role="primary")
        self.ok.setDefault(True)

    def set_body(self, body: QLayout, *extra_buttons: QWidget) -> None:
        buttons = row(*extra_buttons, None, button("Cancel", self.reject), self.ok)
        self.setLayout(
            column(body, self.problem, buttons, stretch=body, spacing=10, margins=(14, 14, 14, 14))
        )
        self.complain("")

    def complain(self, problem: str) -> None:
        self.problem.show_text(problem)

    def confirm(self) -> None:
        raise NotImplementedError

    def _finish(self) -> None:
        try:
            self.confirm()
        except UserError as error:
            self.complain(str(error))
        else:
            self.accept()
