"""The files that were last opened or saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from gui.file_dialogs import remember_folder
from gui.settings import settings
from gui.text import button_text

_MOST = 8


class RecentFiles(QObject):
    changed = Signal()

    @property
    def paths(self) -> list[Path]:
        """The latest first. None is looked for on the disk, where a lost network drive could stall us."""
        return [Path(line) for line in str(settings().value("files/recent", "")).splitlines()]

    def remember(self, path: Path) -> None:
        remember_folder(path)
        self._set([path, *(each for each in self.paths if each != path)])

    def fill_menu(self, menu: QMenu, open_file: Callable[[Path], None]) -> None:
        menu.clear()
        for path in self.paths:
            menu.addAction(button_text(f"{path.name}  ({path.parent})"), partial(open_file, path))
        menu.addSeparator()
        menu.addAction("Clear the list", partial(self._set, [])).setEnabled(bool(self.paths))

    def _set(self, paths: list[Path]) -> None:
        settings().setValue("files/recent", "\n".join(map(str, paths[:_MOST])))
        self.changed.emit()
