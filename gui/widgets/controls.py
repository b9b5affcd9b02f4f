"""Small controls and layouts, made the same way everywhere."""

import heapq
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from gui.text import button_text, tooltip
from gui.theme import theme
from gui.widgets.icons import themed_icon

Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | None
Margins = tuple[int, int, int, int]
Stretch = QWidget | QLayout | tuple[int, ...] | None

GAP = 8
NOTCHES = 1000  # of a slider
_PICKER_FRAME = 35  # the pixels of its padding and arrow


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


class Label(QLabel):
    """Plain text, never markup. `role` is muted, warning, heading, title or display."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)


class ShortLabel(Label):
    """One line that ends in an ellipsis rather than widen its layout. The tooltip has all of it."""

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        painter = QPainter(self)
        painter.setPen(self.palette().color(QPalette.ColorRole.WindowText))
        painter.drawText(self.rect(), self.alignment(), text)


def button(text: str, on_click: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    """`role` is primary or link."""
    made = QPushButton(button_text(text))
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    return made


def check_box(text: str, on_toggle: Callable[[], object], checked: bool = False, tip: str = "") -> QCheckBox:
    """`on_toggle` is called for the user's clicks only."""
    made = QCheckBox(button_text(text))
    made.setChecked(checked)
    made.setToolTip(tooltip(tip))
    made.clicked.connect(lambda: on_toggle())
    return made


def slider(name: str) -> QSlider:
    """An arrow key moves it by a hundredth, and a page key by a tenth."""
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(0, NOTCHES)
    made.setSingleStep(NOTCHES // 100)
    made.setPageStep(NOTCHES // 10)
    made.setAccessibleName(name)
    return made


class IconButton(QToolButton):
    """`icon` is a Phosphor name, such as `play`."""

    def __init__(self, icon: str, name: str, on_click: Callable[[], object] | None = None) -> None:
        super().__init__()
        self.setProperty("role", "icon")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.set_icon(icon, name)
        if on_click:
            self.clicked.connect(lambda: on_click())
        theme.changed.connect(self._restyle)

    def set_icon(self, icon: str, name: str) -> None:
        self._icon = icon
        self.setAccessibleName(name)
        self.setToolTip(tooltip(name))
        self._restyle()

    def _restyle(self) -> None:
        self.setIcon(themed_icon(self._icon))
        self.setIconSize(QSize(theme.px(17), theme.px(17)))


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
            self.clear()
            if len(options) > self.maxVisibleItems():
                cast(QListView, self.view()).setUniformItemSizes(True)  # or each of thousands is measured
            self.addItems(list(options.values()))
            self.updateGeometry()
        self.set_value(value)

    def _widest(self) -> int:
        longest = heapq.nlargest(8, self._options.values(), key=len)
        return max(map(self.fontMetrics().horizontalAdvance, longest), default=0)

    def sizeHint(self) -> QSize:
        return QSize(min(self._widest() + 44, theme.px(220)), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(theme.px(80), 1000))

    def _shown_text(self) -> str:
        return self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, self.width() - _PICKER_FRAME
        )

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
        self.view().setMinimumWidth(min(self._widest() + 44, theme.px(480)))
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
