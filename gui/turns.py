"""Slow steps take turns with the user's input, so that no pause is the sum of several."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Event

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

# With no delay at all, Qt would run a step before it had looked for input.
_DELAY_MS = 1
_RIGHT_OF_WAY_SECONDS = 0.05


class _RightOfWay:
    """Sharing the GIL and two cores with a fit, a step would take twice as long."""

    def __init__(self) -> None:
        self._free, self._until = Event(), 0.0

    @contextmanager
    def taken(self) -> Iterator[None]:
        self._free.clear()
        self._until = time.monotonic() + _RIGHT_OF_WAY_SECONDS
        try:
            yield
        finally:
            self._free.set()

    def give(self) -> None:
        """For other threads: wait for the step that is running. One that opens a dialog is not waited out."""
        self._free.wait(max(self._until - time.monotonic(), 0))


_right_of_way = _RightOfWay()
give_way = _right_of_way.give
_waiting: deque[tuple[QObject, Callable[[], object]]] = deque()


def in_turn(owner: QObject, step: Callable[[], object]) -> None:
    """`step` gets a turn of the event loop to itself, unless it is waiting for one or `owner` is deleted."""
    if all(step != other for _, other in _waiting):
        _waiting.append((owner, step))
    if not _timer().isActive():
        _timer().start()


def steps_waiting() -> bool:
    return bool(_waiting)


@cache
def _timer() -> QTimer:
    timer = QTimer(QCoreApplication.instance(), interval=_DELAY_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.setSingleShot(True)
    timer.timeout.connect(_take_turn)
    return timer


def _take_turn() -> None:
    if not _waiting:
        return
    owner, step = _waiting.popleft()
    _timer().start()  # now, in case the step opens a dialog or fails
    if isValid(owner):
        with _right_of_way.taken():
            step()
    _timer().start()


class PaintingInTurn(QObject):
    """Gives a window's painting a turn of its own.

    Qt would paint straight after the work that changed something, and once more for each plot that changed.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._painting = window, False
        window.installEventFilter(self)

    def eventFilter(self, _window: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest or self._painting:
            return False
        in_turn(self, self._paint)
        return True

    def _paint(self) -> None:
        self._painting = True
        try:
            QCoreApplication.sendEvent(self._window, QEvent(QEvent.Type.UpdateRequest))
        finally:
            self._painting = False
