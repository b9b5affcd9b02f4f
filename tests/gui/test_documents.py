import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.project.opening import open_project
from engine.project.predicting import Predictor
from engine.run import PROBABILITIES, Spec
from gui import autosave, fits
from gui.document import Document
from gui.main_window import MainWindow
from gui.settings import home
from gui.worker import Job
from gui.writing import write_in_background
from tests.gui.dialogs import answering, choose, file_menu, press
from tests.projects.make import FOLDER
from tests.support import TESTS, data_path

KEPT = next(FOLDER.glob("*/two_classes.timberline"))


@pytest.fixture(autouse=True)
def quick_autosave(monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_MS", 10)


def save(app, *answers):
    app.window.activateWindow()
    QTest.qWaitForWindowActive(app.window)
    with answering(*answers):
        QTest.keyClick(app.window, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    app.settle()


def autosaves():
    return sorted(path.suffix for path in (home() / "autosave").glob("*"))


def test_saved_work_opens_as_it_was_with_no_refit(app, tmp_path, monkeypatch):
    app.open("titanic")
    forest = app.add("forest", trees=5)
    app.workspace.set_threshold(0.31)
    app.show("predict")
    scores = app.workspace.predictions.scores
    assert app.window.isWindowModified()
    save(app, tmp_path / "R&D")
    assert (app.window.windowTitle(), app.window.isWindowModified()) == (
        "R&D.timberline[*] – Timberline",
        False,
    )
    choose(file_menu(app.window), "Close")
    assert app.workspace.analysis is None

    monkeypatch.setattr(fits, "run_model", lambda *_: pytest.fail("refitted"))
    choose(choose(file_menu(app.window), "Open recent"), "RD.timberline")
    app.settle()
    assert (app.workspace.selected, app.workspace.threshold, app.workspace.view) == (
        forest,
        0.31,
        "predict",
    )
    assert (app.workspace.predictions.scores == scores).all()
    assert app.window.documents.recent.paths == [tmp_path / "R&D.timberline"]
    assert not app.window.isWindowModified()


def test_a_lab_value_and_probabilities_each_keep_their_own_threshold(app, tmp_path):
    app.open("titanic")
    app.workspace.set_threshold(0.31)
    app.add("column", column="age")
    app.workspace.set_threshold(40)
    save(app, tmp_path / "both")
    project = open_project(tmp_path / "both.timberline")
    assert [Predictor.of(project, run).threshold for run in project.runs] == [0.31, 40]
    app.workspace.restore(project)
    assert [app.workspace.threshold_for(run) for run in project.runs] == [0.31, 40]


def test_the_modified_mark_follows_undo_and_the_threshold(app, tmp_path):
    app.open("kyphosis")
    assert not app.window.isWindowModified()
    save(app, tmp_path / "a")
    app.add("baseline")
    assert app.window.isWindowModified()
    app.workspace.history.undo()
    app.settle()
    assert not app.window.isWindowModified()
    app.add("baseline")
    app.workspace.set_threshold(0.2)
    app.workspace.history.undo()
    app.settle()
    assert app.window.isWindowModified()
    save(app)
    assert open_project(tmp_path / "a.timberline").thresholds == {PROBABILITIES: 0.2}


def test_discarding_asks_first(app, tmp_path):
    app.open("iris")
    app.add("baseline")
    with answering("Cancel") as asked:
        assert not app.window.close()
    assert asked == ["Save your work on iris.csv?"]
    with answering("Save", tmp_path / "mine"):
        app.window.documents.open_sample("penguins")
    assert len(open_project(tmp_path / "mine.timberline").runs) == 2
    app.settle()
    app.add("baseline")
    with answering("Don’t save"):
        app.window.documents.close()
    assert app.workspace.analysis is None


def test_work_stays_when_saving_fails(app, tmp_path):
    (tmp_path / "stick").mkdir()
    app.open("iris")
    save(app, tmp_path / "stick" / "mine")
    (tmp_path / "stick").rename(tmp_path / "pulled out")
    app.add("baseline")
    with answering("Save"):
        assert not app.window.close()
    assert "mine.timberline was not saved: there is no folder" in app.window.banner.message.text()
    assert app.window.isWindowModified()


def test_a_damaged_project_changes_nothing(app, tmp_path):
    app.open("iris")
    (tmp_path / "bad.timberline").write_bytes(KEPT.read_bytes()[:5000])
    app.open(tmp_path / "bad.timberline")
    assert "bad.timberline is damaged" in app.window.banner.message.text()
    assert app.workspace.analysis.table.name == "iris.csv"


def test_a_failed_read_offers_the_import_panel(app, tmp_path):
    (tmp_path / "odd.csv").write_text("a,b\n1,x\n2,y,3,4\n5,x\n6,y\n", encoding="utf-8")
    app.open(tmp_path / "odd.csv")
    app.click("Import settings…")
    (panel,) = [w for w in QApplication.topLevelWidgets() if w.isVisible() and w is not app.window]
    assert type(panel).__name__ == "ImportPanel"
    panel.reject()


def test_autosave_is_left_alone_while_its_window_lives_and_goes_when_saved(app, tmp_path):
    app.window.documents.start_up()
    app.open("iris")
    app.add("baseline")
    app.wait_until(lambda: ".timberline" in autosaves())
    assert Document.abandoned() is None
    save(app, tmp_path / "mine")
    app.wait_until(lambda: not autosaves())


def crash_with_unsaved_work():
    script = (
        "import os, pathlib, shutil, sys; from gui.document import Document\n"
        "import engine.project.saving as s\n"
        "s.save_project = lambda project, path, _: shutil.copy(project, path)\n"
        "d = Document(); d.name, d.path = 'a <b>.timberline', pathlib.Path(sys.argv[2])\n"
        "d.write_autosave(sys.argv[1], None); os._exit(9)"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, KEPT, home() / "a"], cwd=TESTS.parent).returncode == 9
    )


@pytest.mark.parametrize(
    ("answer", "left"), [("Recover", []), ("Discard", []), ("Not now", [".ini", ".timberline"])]
)
def test_work_is_offered_back_after_a_crash(app, answer, left):
    crash_with_unsaved_work()
    app.window.documents.start_up()
    app.wait_until(QApplication.activeModalWidget)
    assert QApplication.activeModalWidget().text() == "Recover your unsaved work on a <b>.timberline?"
    press(QApplication.activeModalWidget(), answer)
    app.settle()
    assert app.window.isWindowModified() == (answer == "Recover")
    if answer == "Recover":
        assert ".timberline" in autosaves()
        save(app)
        assert open_project(home() / "a").thresholds == {PROBABILITIES: 0.3}
    app.window.documents.shut_down()
    assert autosaves() == left


def test_work_set_aside_keeps_its_autosave_and_comes_back(app):
    app.window.documents.start_up()
    keeper = app.window.documents.keeper
    app.open("iris")
    app.add("baseline")
    aside = keeper.set_aside()
    app.open("penguins")
    app.wait_until(lambda: not keeper.autosaver.worker.current)
    assert len(open_project(aside.document.autosave).runs) == 2
    keeper.bring_back(aside)
    assert (app.window.windowTitle(), app.window.isWindowModified()) == ("iris.csv[*] – Timberline", True)
    app.wait_until(lambda: not keeper.autosaver.worker.current)
    assert aside.document.autosave.exists()
    app.window.documents.shut_down()


def test_the_window_comes_back_at_its_size(app):
    app.open(data_path("kyphosis"))
    app.window.resize(700, 610)
    app.window.documents.shut_down()
    second = MainWindow()
    second.documents.start_up()
    assert second.size() == app.window.size()
    assert second.documents.recent.paths == [data_path("kyphosis")]
    second.close()
    second.deleteLater()


def test_work_done_while_another_file_is_read_is_not_lost_unasked(app):
    app.open("iris")
    app.window.documents.open_sample("penguins")
    app.workspace.add_model(Spec("baseline"), "R&D")
    with answering("Cancel") as asked:
        app.settle()
    assert asked == ["Save your work on iris.csv?"]
    assert [entry.name for entry in app.workspace.models] == ["Tree", "R&D"]
    assert app.workspace.history.undoText() == "Add R&&D"  # as a menu needs it


def test_quitting_asks_while_a_file_is_still_to_be_written(app, tmp_path):
    app.open("iris")
    released, path = threading.Event(), tmp_path / "report.pdf"
    app.workspace.file_worker.submit(Job("Slow", lambda _: released.wait(60)))
    write_in_background(app.window, path, lambda _: path.touch())
    with answering("Keep waiting") as asked:
        assert not app.window.close()
    assert asked == ["Saving report.pdf has not finished."]
    released.set()
    app.settle()
    assert path.exists() and app.window.close()
