"""Working the running window, and timing its frames and the pauses of its event loop."""

import sys
import threading
import time
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.turns import steps_waiting

LEFT = Qt.MouseButton.LeftButton
_BEAT_MS = 2
_PATIENCE_SECONDS = 300


class Paints(QObject):
    count = 0

    def eventFilter(self, _watched, event):
        self.count += event.type() == QEvent.Type.Paint
        return False


def _other_threads():
    frames = [frame for thread, frame in sys._current_frames().items() if thread != threading.get_ident()]
    places = [f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}" for frame in frames]
    return " ".join(place for place in places if not place.startswith(("worker.py", "thread")))


class Watch:
    """A pause is the time between two beats of a quick timer, whatever it was that held the UI thread up."""

    def __init__(self, window, verbose):
        self.window, self.workspace, self._verbose = window, window.workspace, verbose
        self.pauses = {}  # the longest of each step, in ms
        self._heart = QTimer(timerType=Qt.TimerType.PreciseTimer, interval=_BEAT_MS)
        self._heart.timeout.connect(self._beat)
        self._heart.start()
        self._last = time.perf_counter(), time.thread_time()
        self._longest, self._hardest = (0, ""), 0

    @property
    def host(self):
        return self.window.workbench.views.host

    def _beat(self):
        before, self._last = self._last, (time.perf_counter(), time.thread_time())
        pause, own = (1000 * (now - then) for now, then in zip(self._last, before, strict=True))
        self._hardest = max(self._hardest, own)
        if pause > self._longest[0]:
            self._longest = pause, _other_threads()

    def wait_until(self, condition):
        """In a real event loop, which lets go of the GIL as the app's does."""
        loop, deadline = QEventLoop(), time.monotonic() + _PATIENCE_SECONDS

        def look():
            if condition() or time.monotonic() > deadline:
                loop.quit()

        self._heart.timeout.connect(look)
        loop.exec()
        self._heart.timeout.disconnect(look)
        assert time.monotonic() < deadline, "timed out"

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.wait_until(lambda: time.monotonic() > end)

    def settle(self):
        while True:
            self.wait_until(lambda: self.workspace.settled)
            self.wait(0.02)
            if not self.workspace.busy:
                break
        assert self.window.banner.isHidden(), self.window.banner.message.text()

    def step(self, name, action, *arguments, wait=None):
        """Note the longest pause from `action` until its work is on the screen, or until `wait` returns."""
        self._beat()
        self._longest, self._hardest, start = (0, ""), 0, time.perf_counter()
        QTimer.singleShot(0, lambda: action(*arguments))
        (wait or self.settle)()
        self.pauses[name], others = self._longest
        if self._verbose:
            taken = f"{time.perf_counter() - start:.2f} s"
            pause = f"pause {self.pauses[name]:.0f} ms, most CPU in one pause {self._hardest:.0f} ms"
            print(f"{name}: {taken}, {pause}  {others}", file=sys.stderr)

    def longest_pause(self, doing):
        """A line of the table for the steps since the last such line."""
        pauses, self.pauses = self.pauses, {}
        worst = max(pauses, key=pauses.get)
        which = f" (worst of {len(pauses)}: {worst}; median {median(pauses.values()):.0f} ms)"
        return f"Longest pause: {doing}{which * (len(pauses) > 1)}", pauses[worst], " ms", 50

    def cancel_delay(self, action, worker, after):
        """In ms, from the click on Cancel, `after` seconds into the work, until the thread is free again."""
        from gui.worker import Job

        action()
        self.wait(after)
        assert worker.current, "the work ended before it could be cancelled"
        start = time.perf_counter()
        QTest.mouseClick(self.window.status.cancel, LEFT)
        freed = []
        worker.submit(Job("", lambda _: freed.append(time.perf_counter())))
        self.wait_until(lambda: freed)
        self.settle()
        return 1000 * (freed[0] - start)

    def frame(self, widget, points):
        """The median ms from a mouse move until it is on the screen, over a drag through `points`."""
        paints, times, own = Paints(), [], []
        widget.installEventFilter(paints)
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            QApplication.processEvents()
            painted, start, cpu = paints.count, time.perf_counter(), time.thread_time()
            QTest.mouseMove(widget, point)
            for _ in range(3):  # a scene's change, then its layout, then the painting
                QApplication.sendPostedEvents()
            while steps_waiting():
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QCursor.pos()  # the screen's server answers once it has the picture
            if paints.count > painted:  # a move that changes nothing is no frame
                times.append(1000 * (time.perf_counter() - start))
                own.append(1000 * (time.thread_time() - cpu))
        if self._verbose:
            print(f"{type(widget.parent()).__name__}: {median(own):.1f} ms of CPU a frame", file=sys.stderr)
        QTest.mouseRelease(widget, LEFT, pos=points[-1])
        widget.removeEventFilter(paints)
        self.settle()
        assert len(times) > len(points) / 4, "the drag drew next to nothing"
        return median(times)
