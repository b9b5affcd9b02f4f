"""Getting about by keyboard."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget


def tab_in_reading_order(top: QWidget) -> None:
    """Qt's own order is that in which the controls were made, and panels are made as they are needed."""
    for before, after in pairwise(list(_stops(top))):
        QWidget.setTabOrder(before, after)


def _stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _stops(item.widget() or item.layout())
    elif part is not None and part.isVisible():
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        yield from _stops(part.widget() if isinstance(part, QScrollArea) else part.layout())


def ring_if_by_keyboard(widget: QWidget, event: QFocusEvent) -> None:
    """The style sheet then draws a focus ring, which those who clicked do not need."""
    by_keyboard = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
    widget.setProperty("keyboard", by_keyboard)
    widget.style().polish(widget)
