"""Choosing which tree of an ensemble is on show."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox


class TreeNumber(QSpinBox):
    """Counts from 1. `valueChanged` is for the user's changes only."""

    def __init__(self) -> None:
        super().__init__(minimum=1)
        self.setKeyboardTracking(False)
        self.setAccessibleName("Tree number")

    def follow(self, member: int, count: int) -> int:
        """Show this member, or the last if there are fewer, and return its position."""
        with QSignalBlocker(self):
            self.setMaximum(count)
            self.setValue(member + 1)
        return self.value() - 1
