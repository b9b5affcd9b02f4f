"""Buttons, check boxes and sliders."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QMenu,
    QPushButton,
    QSlider,
    QToolButton,
)

from gui.text import button_text, tooltip
from gui.theme import theme
from gui.widgets.icons import ICON_SIZE, themed_icon

NOTCHES = 1000  # of a slider


def button(text: str, on_click: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    """`role` is primary or link."""
    made = QPushButton(button_text(text))
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    return made


def opens_menu(opener: QPushButton | QToolButton, menu: QMenu) -> None:
    """Qt would leave the button lit, since the pointer left it while the menu had the mouse."""
    opener.setMenu(menu)
    menu.aboutToHide.connect(partial(opener.setAttribute, Qt.WidgetAttribute.WA_UnderMouse, False))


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
        self.setIconSize(QSize(theme.px(ICON_SIZE), theme.px(ICON_SIZE)))
