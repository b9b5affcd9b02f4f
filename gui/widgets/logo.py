"""The app's icon."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel

from engine import RESOURCES


def icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "timberline.svg"))


def logo(size: int) -> QLabel:
    label = QLabel()
    label.setPixmap(icon().pixmap(size))
    return label
