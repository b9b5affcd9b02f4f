"""The File menu's ways of handing work in. What they need is loaded only when they are used."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.analysis import Project
from engine.progress import Progress
from gui.file_dialogs import ask_to_save
from gui.worker import Job
from gui.writing import write_in_background

if TYPE_CHECKING:
    from gui.main_window import MainWindow

_REPORTS = {".pdf": "PDF document", ".html": "Web page"}


def save_report(window: "MainWindow", suffix: str) -> None:
    name = f"{Path(window.documents.keeper.document.name).stem} report"
    path = ask_to_save(window, "Save a report", name, _REPORTS[suffix], suffix)
    if path and (project := window.documents.keeper.snapshot()):
        write_in_background(window, path, partial(_write_report, project, path))


def _write_report(project: Project, path: Path, progress: Progress) -> None:
    from gui.report.process import write_report_apart

    write_report_apart(project, path, progress)


def show_code(window: "MainWindow") -> None:
    def show(made: Any) -> None:
        from gui.export.code_dialog import CodeDialog

        CodeDialog(window, *made).open()

    if project := window.documents.keeper.snapshot():
        workspace = window.workspace
        workspace.file_worker.submit(
            Job("Writing the code", partial(_code, project), show, workspace.failed.emit)
        )


def _code(project: Project, progress: Progress) -> Any:
    from engine.scripts.plan import make_plan
    from engine.scripts.python_script import python_script
    from engine.scripts.r_script import r_script

    plan = make_plan(project)
    return plan, {"R": r_script(plan), "Python (scikit-learn)": python_script(plan)}
