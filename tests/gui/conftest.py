import gc
import logging

import pytest

from gui.application import set_up
from gui.main_window import MainWindow
from gui.theme import theme
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def application(qapp):
    set_up(qapp)
    yield qapp
    qapp.clipboard().clear()  # what Python has put there would crash Qt once Python has ended


@pytest.fixture
def app(application, qtbot, tmp_path, monkeypatch, caplog):
    """The real window at 1280x720. The test fails if the app logs a fault or leaves a thread running."""
    monkeypatch.setenv("TIMBERLINE_HOME", str(tmp_path / "home"))
    gc.disable()
    window = MainWindow()
    window.show()
    qtbot.waitExposed(window)
    yield Driver(window)
    monkeypatch.setattr(window.documents, "may_discard", lambda: True)
    window.close()
    assert not any(worker.isRunning() for worker in window.workspace.workers)
    window.deleteLater()
    qtbot.wait(1)
    if (theme.scheme, theme.zoom, theme.presenting) != ("system", 1.0, False):
        theme.choose("system", 1.0, False)
    gc.enable()
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
