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
        for member in _members(part):
            yield from _stops(member)
    elif part is not None and part.isVisible():
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        yield from _stops(part.widget() if isinstance(part, QScrollArea) else part.layout())


def _members(layout: QLayout) -> list[QWidget | QLayout]:
    """Not by `itemAt`: PySide keeps an item's wrapper after Qt frees it, and takes other objects for it."""
    owner = layout.parentWidget()
    children = [*(owner.children() if owner else ()), *layout.children()]
    places = {layout.indexOf(child): child for child in children if isinstance(child, QWidget | QLayout)}
    return [places[place] for place in sorted(places) if place >= 0]


def ring_if_by_keyboard(widget: QWidget, event: QFocusEvent) -> None:
    """The style sheet then draws a focus ring, which those who clicked do not need."""
    by_keyboard = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
    widget.setProperty("keyboard", by_keyboard)
    widget.style().polish(widget)
