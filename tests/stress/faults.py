"""Noticing whatever goes wrong, in any thread, and carrying on."""

import logging
import sys
import traceback
from collections import deque
from contextlib import contextmanager

from PySide6.QtCore import qInstallMessageHandler

_NOISE = (
    "Keyboard event not accepted",
    "Mouse event",
    "This plugin does not support",
    "QFont::",
    "OpenType support",
)


class Faults(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.found = {}
        self.trail = deque(maxlen=6)  # what was done last

    def __enter__(self):
        self._hooks = sys.excepthook, qInstallMessageHandler(self._qt_message)
        sys.excepthook = lambda kind, error, trace: self.add_error(error)
        logging.getLogger("timberline").addHandler(self)
        logging.getLogger("timberline").propagate = False
        return self

    def __exit__(self, *_):
        sys.excepthook = self._hooks[0]
        qInstallMessageHandler(self._hooks[1])
        logging.getLogger("timberline").removeHandler(self)
        logging.getLogger("timberline").propagate = True

    def emit(self, record):
        self.add_error(record.exc_info[1])

    def add(self, kind, detail=""):
        if kind not in self.found:
            self.found[kind] = f"{kind}\n{detail}\nafter: {' < '.join(reversed(self.trail))}"
            print(f"\nFAULT {self.found[kind]}", flush=True)  # a crash may follow

    def add_error(self, error):
        frames = traceback.extract_tb(error.__traceback__)
        ours = [frame for frame in frames if "site-packages" not in frame.filename]
        place = f"{ours[-1].filename}:{ours[-1].lineno}" if ours else str(error)
        lines = traceback.format_list(ours[-4:] + [frame for frame in frames[-1:] if frame not in ours])
        self.add(f"{type(error).__name__} at {place}", f"{''.join(lines)}{str(error)[:600]}")

    def expect(self, holds, kind, detail=""):
        if not holds:
            self.add(kind, str(detail)[:600])

    @contextmanager
    def during(self, doing):
        self.trail.append(doing)
        try:
            yield
        except TimeoutError:
            raise
        except Exception as error:
            self.add_error(error)

    def assert_none(self):
        assert not self.found, "\n\n".join(self.found.values())

    def _qt_message(self, kind, context, message):
        if not message.startswith(_NOISE):
            self.add(f"Qt says: {message[:60]}", "".join(traceback.format_stack(limit=4)[:-1]))
