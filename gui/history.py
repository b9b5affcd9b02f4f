"""Undo and redo: steps from one Analysis to another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.analysis import Analysis
from gui.text import button_text

_MOST_STEPS = 100


class _Step(QUndoCommand):
    def __init__(
        self, text: str, show: Callable[[Analysis], None], before: Analysis, after: Analysis
    ) -> None:
        super().__init__(text)
        self.show, self.before, self.after = show, before, after

    def redo(self) -> None:
        self.show(self.after)

    def undo(self) -> None:
        self.show(self.before)


@dataclass(frozen=True, eq=False)
class UndoSteps:
    steps: tuple[tuple[str, Analysis, Analysis], ...]
    done: int


class History(QUndoStack):
    """`show` puts an Analysis in force."""

    def __init__(self, parent: QObject, show: Callable[[Analysis], None]) -> None:
        super().__init__(parent)
        self._show = show
        self.setUndoLimit(_MOST_STEPS)

    def take_step(self, text: str, before: Analysis, after: Analysis) -> None:
        self.push(_Step(button_text(text), self._show, before, after))

    def steps(self) -> UndoSteps:
        steps = [cast(_Step, self.command(index)) for index in range(self.count())]
        return UndoSteps(tuple((step.text(), step.before, step.after) for step in steps), self.index())

    def restore(self, kept: UndoSteps) -> None:
        """Once the project that they led to is back. Nothing on show changes."""
        steps = [_Step(text, lambda _: None, before, after) for text, before, after in kept.steps]
        for step in steps:
            self.push(step)
        self.setIndex(kept.done)
        self.setClean()
        for step in steps:
            step.show = self._show
