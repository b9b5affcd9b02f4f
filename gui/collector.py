"""Collecting garbage on the UI thread, a little at a time.

Left to itself, Python's collector could free a Qt object on a worker thread.
"""

import gc
import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_INTERVAL_MS = 100
_WORTH_A_LOOK = 700  # new objects
_YOUNG_ROUNDS = 10
_MIDDLE_ROUNDS = 5


class Collector(QTimer):
    def __init__(self, parent: QObject, busy: Callable[[], bool]) -> None:
        super().__init__(parent, interval=_INTERVAL_MS)
        self._busy = busy
        self._modules = 0
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        new, young_rounds, middle_rounds = gc.get_count()
        if self._modules != len(sys.modules):
            # What a library makes as it loads lives for good. Frozen, it no longer lengthens each search.
            self._modules = len(sys.modules)
            gc.freeze()
        elif middle_rounds >= _MIDDLE_ROUNDS and self._is_idle():
            gc.collect()
        elif new >= _WORTH_A_LOOK:
            gc.collect(1 if young_rounds >= _YOUNG_ROUNDS else 0)

    def _is_idle(self) -> bool:
        return not self._busy() and QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton
