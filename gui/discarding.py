"""Getting rid of a widget, and of the rows and models that it holds."""

from collections import deque

import shiboken6
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QGraphicsScene, QWidget

from gui.turns import in_turn
from gui.widgets.dialog import Dialog

_PAUSE_MS = 20


class Bin(QTimer):
    """Deletes widgets one at a time, since many at once would stall the window."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, singleShot=True, interval=_PAUSE_MS)
        self._waiting: deque[QWidget] = deque()
        self.timeout.connect(self._ask_for_turn)

    def take(self, widget: QWidget) -> None:
        """It must keep its parent. With none, Python would free it at once, in mid-event."""
        for dialog in widget.findChildren(Dialog):
            dialog.reject()  # it would apply its answer to other work
        widget.hide()
        self._waiting.append(widget)
        self.start()

    def _ask_for_turn(self) -> None:
        in_turn(self, self._delete_next)

    def _delete_next(self) -> None:
        # A menu or a dialog that is open may have been opened by one of these, which is still waiting for it.
        if self._waiting and not (QApplication.activeModalWidget() or QApplication.activePopupWidget()):
            _delete(self._waiting.popleft())
        if self._waiting:
            self.start()


def _delete(widget: QWidget) -> None:
    """The parts' Python halves refer to one another, and the collector never frees those that it froze."""
    parts: list[object] = [widget, *widget.findChildren(QObject)]
    parts += [item for scene in widget.findChildren(QGraphicsScene) for item in scene.items()]
    shiboken6.delete(widget)
    for part in parts:
        vars(part).clear()
