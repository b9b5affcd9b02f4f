"""What stands in for a view that has nothing to show."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from gui.text import button_text
from gui.widgets.controls import Label, button, column, row


class EmptyState(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._on_action: Callable[[], object] | None = None
        self.message = Label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.action = button("", lambda: self._on_action and self._on_action(), role="primary")
        middle = row(None, self.message, None, stretch=(1, 3, 1))
        self.setLayout(column(None, middle, row(None, self.action, None), None, spacing=14))
        self.explain("")

    def explain(self, message: str, action: str = "", on_action: Callable[[], object] | None = None) -> None:
        self._on_action = on_action
        self.message.setText(message)
        self.action.setText(button_text(action))
        self.action.setVisible(bool(action))
