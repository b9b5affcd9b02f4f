"""What stays in memory once the work is closed."""

import ctypes
import gc
import mmap
import platform
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import shiboken6
from PySide6.QtCore import QMetaObject, QObject, QRectF
from PySide6.QtWidgets import QApplication

from gui.discarding import Bin
from gui.turns import steps_waiting
from tests.stress.screen import turn

_SAFE = (
    QObject,
    QMetaObject,
    QRectF,
)  # pyqtgraph lays rectangles over an array that lives as long as they do
_MEMORY = Path("/proc/self/statm")


def empty_the_bins(app):
    bins = app.window.findChildren(Bin)
    app.wait_until(lambda: not steps_waiting() and not any(each.isActive() for each in bins))
    turn()


def unwatched_wrappers():
    """Qt made these and may free them unseen. PySide would then take a new object at that address for one."""
    return {
        type(each).__name__
        for each in shiboken6.getAllValidWrappers()
        if not isinstance(each, _SAFE)
        and not (shiboken6.createdByPython(each) or shiboken6.ownedByPython(each))
    }


@dataclass
class Census:
    objects: Counter
    widgets: int
    megabytes: int  # 0 where the system does not say

    @classmethod
    def after_closing(cls, app):
        app.window.course.leave()
        app.workspace.cancel()
        app.settle()
        app.workspace.restore(None)
        app.host.forget_views()
        app.settle()
        empty_the_bins(app)
        gc.unfreeze()
        gc.collect()
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)  # it keeps freed pages, which would count as in use
        pages = int(_MEMORY.read_text().split()[1]) if _MEMORY.exists() else 0
        objects = Counter(type(each).__name__ for each in gc.get_objects())
        return cls(objects, len(QApplication.allWidgets()), pages * mmap.PAGESIZE // 10**6)

    def __str__(self):
        return f"{self.objects.total():,} objects, {self.widgets} widgets, {self.megabytes} MB"

    def check_against(self, earlier, faults):
        """Caches of icons, dots and glyphs go on filling for a long time, but each has a limit."""
        grown = (self.objects - earlier.objects).most_common(12)
        print("Grown:", grown)
        faults.expect(self.objects.total() < 1.03 * earlier.objects.total(), "objects pile up", grown)
        faults.expect(self.widgets < 1.2 * earlier.widgets, "widgets pile up")
        faults.expect(self.megabytes <= 1.15 * earlier.megabytes, "memory grows")
