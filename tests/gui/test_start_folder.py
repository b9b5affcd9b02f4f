from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from gui.file_dialogs import ask_for_folder, ask_to_open, remember_folder
from tests.gui.dialogs import answering


def test_a_dialog_starts_at_home_once_the_last_folder_is_gone(app, tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: started.append(Path(dialog.directory().path())))
    for folder in (tmp_path, tmp_path / "gone"):
        remember_folder(folder / "a.csv")
        ask_to_open(app.window, "Open")
    assert started == [tmp_path, Path.home()]


def test_the_next_dialog_starts_in_a_folder_that_was_chosen(app, tmp_path, monkeypatch):
    with answering(tmp_path):
        ask_for_folder(app.window, "Choose")
    started = []
    monkeypatch.setattr(QFileDialog, "exec", lambda dialog: started.append(Path(dialog.directory().path())))
    ask_to_open(app.window, "Open")
    assert started == [tmp_path]
