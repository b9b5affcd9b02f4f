"""Choosing one of several values."""

import heapq
from collections.abc import Callable, Mapping
from typing import Any, cast

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QListView,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolTip,
    QWidget,
)

from gui.text import shortened, tooltip
from gui.theme import theme
from gui.widgets.controls.buttons import button
from gui.widgets.controls.layouts import UNLIMITED, row

_PICKER_FRAME = 35  # the pixels of its padding and arrow
_LEAST, _LEAST_WHEN_LONG, _USUAL_WIDTH, _WIDEST = 80, 125, 220, 480


class Picker(QComboBox):
    """A drop-down of values and their labels. `on_pick` gets the value, for the user's picks only."""

    def __init__(
        self,
        name: str,
        options: Mapping[Any, str] | None = None,
        on_pick: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self._longest: list[str] = []
        self.setAccessibleName(name)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.set_options(options or {})
        if on_pick:
            self.activated.connect(lambda: on_pick(self.value))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self._options else None

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else 0)

    def set_options(self, options: Mapping[Any, str], value: Any = None) -> None:
        """With no `value`, the current one stays if it is still on offer."""
        value = self.value if value is None else value
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self._longest = heapq.nlargest(8, options.values(), key=len)
            self.clear()
            if len(options) > self.maxVisibleItems():
                cast(QListView, self.view()).setUniformItemSizes(True)  # or each of thousands is measured
            self.addItems(list(options.values()))
            self._take_spare_room()
        self.set_value(value)

    def _full_width(self) -> int:
        widest = max(map(self.fontMetrics().horizontalAdvance, self._longest), default=0)
        return min(widest + 44, theme.px(_WIDEST))

    def _take_spare_room(self) -> None:
        """With long names it takes what its row can spare, and is the first to give way."""
        long, policy = self._full_width() > theme.px(_USUAL_WIDTH), self.sizePolicy()
        policy.setHorizontalStretch(100 * long)
        self.setSizePolicy(policy)
        self.setMaximumWidth(self._full_width() if long else UNLIMITED)
        self.updateGeometry()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._take_spare_room()

    def sizeHint(self) -> QSize:
        return QSize(min(self._full_width(), theme.px(_USUAL_WIDTH)), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        least = _LEAST_WHEN_LONG if self.sizePolicy().horizontalStretch() else _LEAST
        return self.sizeHint().boundedTo(QSize(theme.px(least), 1000))

    def _shown_text(self) -> str:
        return shortened(self.currentText(), self.fontMetrics(), self.width() - _PICKER_FRAME)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long label off in the middle of a letter."""
        option: Any = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self._shown_text()
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._shown_text() != self.currentText():
            QToolTip.showText(event.globalPos(), tooltip(self.currentText()), self)
            return True
        return super().event(event)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self._full_width())
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling past a picker must not change the analysis.
        event.ignore()


class Segments(QWidget):
    """A few choices side by side, used like a Picker."""

    def __init__(
        self,
        name: str,
        options: Mapping[Any, str] | None = None,
        on_pick: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.buttons: dict[Any, QPushButton] = {}
        self._group = QButtonGroup(self)
        self._row = row(spacing=2)
        self.setLayout(self._row)
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.set_options(options or {})
        if on_pick:
            # Arrow keys toggle without a click.
            self._group.idToggled.connect(lambda _, checked: checked and on_pick(self.value))

    @property
    def value(self) -> Any:
        return next((value for value, each in self.buttons.items() if each.isChecked()), None)

    def set_value(self, value: Any) -> None:
        if self.buttons:
            with QSignalBlocker(self._group):
                self.buttons.get(value, next(iter(self.buttons.values()))).setChecked(True)

    def _be_one_tab_stop(self) -> None:
        for each in self.buttons.values():
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus if each.isChecked() else Qt.FocusPolicy.NoFocus)

    def set_options(self, options: Mapping[Any, str], value: Any = None) -> None:
        value = self.value if value is None else value
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            for old in self.buttons.values():
                self._group.removeButton(old)
                old.hide()
                old.deleteLater()
            self.buttons = {
                key: button(label, lambda: None, role="segment") for key, label in options.items()
            }
            for each in self.buttons.values():
                each.setCheckable(True)
                each.toggled.connect(self._be_one_tab_stop)
                self._group.addButton(each)
                self._row.addWidget(each)
        self.set_value(value)
