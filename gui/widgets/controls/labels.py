"""Text that is never read as markup."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QLabel,
)

from gui.text import shortened, tooltip, without_aside


class Label(QLabel):
    """Plain text, never markup. `role` is muted, warning, heading, title or display."""

    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        self.setText(text)

    def show_text(self, text: str) -> None:
        """With no text it takes no room."""
        self.setText(text)
        self.setVisible(bool(text))


class ShortLabel(Label):
    """One line that ends in an ellipsis rather than widen its layout. The tooltip has all of it."""

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def within(self, width: int) -> str:
        return shortened(self.text(), self.fontMetrics(), width)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.within(self.contentsRect().width() + 1)
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(QPalette.ColorRole.WindowText))
            painter.drawText(self.contentsRect(), self.alignment(), text)


class BriefLabel(ShortLabel):
    """A closing remark in brackets goes before anything is cut."""

    def within(self, width: int) -> str:
        return shortened(without_aside(self.text(), self.fontMetrics(), width), self.fontMetrics(), width)
