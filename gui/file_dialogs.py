"""Asking for a file, starting in the folder that was last used."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from engine.data.options import FILE_SUFFIXES
from engine.project.files import file_name
from gui.settings import settings


def ask_to_open(parent: QWidget, title: str, kinds: str = "Tables", *more_suffixes: str) -> Path | None:
    return ask_for_file(parent, title, kinds, *FILE_SUFFIXES, *more_suffixes)


def ask_for_file(parent: QWidget, title: str, kinds: str, *suffixes: str) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    dialog = QFileDialog(parent, title, _last_folder(), f"{kinds} ({patterns});;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def ask_to_save(parent: QWidget, title: str, name: str, kind: str, suffix: str) -> Path | None:
    """The path always ends in `suffix`, so a slip cannot replace a file of another kind."""
    dialog = QFileDialog(parent, title, _last_folder(), f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(file_name(name) + suffix)
    path = _chosen(dialog)
    if path is None or path.suffix.lower() == suffix:
        return path
    longer = path.with_name(path.name + suffix)
    # The dialog has not asked about replacing this one.
    return ask_to_save(parent, title, path.name, kind, suffix) if longer.exists() else longer


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, _last_folder())
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _chosen(dialog)


def _last_folder() -> str:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(settings().value("files/folder", documents)))
    # Qt would offer the name of a missing folder as that of the file.
    return str(folder if folder.is_dir() else Path.home())


def remember_folder(path: Path) -> None:
    """That of a file, or a folder itself."""
    settings().setValue("files/folder", str(path if path.is_dir() else path.parent))


def _chosen(dialog: QFileDialog) -> Path | None:
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path:
        remember_folder(path)
    return path
