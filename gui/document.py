"""One piece of work: where it is saved, and the copy that outlives a crash."""

import secrets
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QSettings

from engine.analysis import Project
from engine.progress import Progress
from engine.project import SUFFIX
from gui.settings import home


class Document:
    """Its autosave is locked while its window lives, so other running copies of the app leave it alone."""

    def __init__(self, key: str = "") -> None:
        self.path: Path | None = None
        self.name = ""  # of the project file, or else of the table
        self.autosave = home() / "autosave" / f"{key or secrets.token_hex(8)}{SUFFIX}"
        self._label = self.autosave.with_suffix(".ini")
        self._lock = QLockFile(str(self.autosave.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # stale only once its process has gone

    @staticmethod
    def abandoned() -> "Document | None":
        """The latest autosave that no running window holds. It is held from now on."""
        files = (home() / "autosave").glob("*.ini")
        for document in sorted(
            (Document(file.stem) for file in files), key=Document.autosaved_at, reverse=True
        ):
            if not document._lock.tryLock(0):
                continue
            if document.autosave.exists():
                label = QSettings(str(document._label), QSettings.Format.IniFormat)
                path = str(label.value("path", ""))
                document.path, document.name = Path(path) if path else None, str(label.value("name", ""))
                return document
            document.remove_autosave()
        return None

    def autosaved_at(self) -> datetime:
        try:
            return datetime.fromtimestamp(self.autosave.stat().st_mtime)
        except OSError:
            return datetime.min

    def write_autosave(self, project: Project, progress: Progress) -> None:
        from engine.project.saving import save_project

        self.autosave.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        label = QSettings(str(self._label), QSettings.Format.IniFormat)
        label.setValue("path", str(self.path or ""))
        label.setValue("name", self.name)
        label.sync()
        save_project(project, self.autosave, progress)

    def remove_autosave(self) -> None:
        if self._lock.isLocked():
            drafts = self.autosave.parent.glob(f".{self.autosave.name}.*")
            for file in (self.autosave, *drafts, self._label):
                file.unlink(missing_ok=True)
        self.release()

    def release(self) -> None:
        """Leave any autosave to be offered at the next start."""
        self._lock.unlock()
