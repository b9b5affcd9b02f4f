"""Rows, columns and scrolling areas."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | None
Margins = tuple[int, int, int, int]
Stretch = QWidget | QLayout | tuple[int, ...] | None
GAP = 8
UNLIMITED = 2**24 - 1  # as a widget's largest size


def _filled(box: Box, items: tuple[Item, ...], stretch: Stretch, spacing: int, margins: Margins) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for index, item in enumerate(items):
        share = stretch[index] if isinstance(stretch, tuple) else int(item is stretch)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, share)
        else:
            box.addWidget(item, share)
    return box


def row(
    *items: Item, stretch: Stretch = None, spacing: int = GAP, margins: Margins = (0, 0, 0, 0)
) -> QHBoxLayout:
    """None is a spring. `stretch` is the item that takes the spare room, or each item's share of it."""
    return _filled(QHBoxLayout(), items, stretch, spacing, margins)


def column(
    *items: Item, stretch: Stretch = None, spacing: int = GAP, margins: Margins = (0, 0, 0, 0)
) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, stretch, spacing, margins)


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget, sideways: bool = False) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    if not sideways:
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def rule() -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    line.setFixedHeight(1)
    return line
