"""A program: the app opens each file in turn, and prints what is then on show and what it says."""

import os
import sys
from pathlib import Path

from PySide6.QtWidgets import QLabel

from gui.application import start
from tests.gui.driver import Driver
from tests.stress.screen import shown

if __name__ == "__main__":
    app = Driver(start(None))
    for name in sys.argv[1:]:
        app.open(Path(name))
        said = [label.text() for label in shown(app.window.banner, QLabel)]
        print(app.workspace.analysis.table.name, bool(app.workspace.run), *said, flush=True)
    os._exit(0)
