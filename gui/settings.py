"""Where the app keeps what it remembers between runs."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings


def home() -> Path:
    """The folder for settings, autosaves and the log. TIMBERLINE_HOME moves it, say to a memory stick."""
    return Path(
        os.environ.get("TIMBERLINE_HOME") or platformdirs.user_data_path("timberline", appauthor=False)
    )


def settings() -> QSettings:
    return QSettings(str(home() / "settings.ini"), QSettings.Format.IniFormat)
