"""Following a fast gesture with slow work."""

from typing import Generic, TypeVar

from PySide6.QtCore import QTimer

from gui.background import Background

Value = TypeVar("Value")


class Paced(Generic[Value]):
    """`current` catches up with `wanted` whenever a result has been drawn.

    Asking for new work cancels the old, so without this a steady drag would show nothing until it stopped.
    """

    def __init__(self, background: Background, value: Value) -> None:
        self.wanted = self.current = value
        self._background = background
        self._after_drawing = QTimer(background, singleShot=True, interval=0)
        self._after_drawing.timeout.connect(self._catch_up)
        background.arrived.connect(self._after_drawing.start)

    @property
    def is_idle(self) -> bool:
        return self.current == self.wanted and not self._background.waiting

    def want(self, value: Value) -> None:
        self.wanted = value
        self._catch_up()

    def jump(self, value: Value) -> None:
        """With no redraw."""
        self.wanted = self.current = value

    def _catch_up(self) -> None:
        if self.current != self.wanted and not self._background.waiting:
            self.current = self.wanted
            self._background.arrived.emit()
