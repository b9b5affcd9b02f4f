"""`timberline report`: a project as a PDF or as one HTML file, with no display."""

import gc
import os
import sys
from argparse import Namespace
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from engine.analysis import Project
from engine.commands.output import Output
from engine.errors import UserError
from engine.project.files import refuse_to_overwrite, write_bytes
from engine.project.opening import open_project
from gui.application import set_up
from gui.report import markup, pages, pictures
from gui.report.contents import Contents
from gui.report.stage import Stage
from gui.theme import theme


def command(arguments: Namespace) -> Output:
    output = arguments.output
    if output.suffix.lower() not in (".pdf", ".html", ".htm"):
        raise UserError(f"The name {output.name} must end in .pdf or .html.")
    refuse_to_overwrite(output, arguments.project)
    project = open_project(arguments.project)
    _start_qt()
    notes = write_report(project, output)
    return Output({"output": str(output)}, lambda: f"Wrote the report to {output}.", notes)


def write_report(project: Project, path: Path) -> list[str]:
    """Returns a note on each model that could not be fitted."""
    is_pdf = path.suffix.lower() == ".pdf"
    stage = Stage(project, pictures.recording if is_pdf else pictures.bitmap)
    try:
        contents = Contents(stage)
        html = markup.page(contents.title, contents.body(), for_browser=not is_pdf)
        problems = {entry.name: stage.workspace.fits[entry.id].problem for entry in project.analysis.models}
    finally:
        stage.close()
    write_bytes(path, pages.pdf(html, contents.title, contents.footer) if is_pdf else html.encode())
    return [f"{name}: {problem}" for name, problem in problems.items() if problem]


def _start_qt() -> None:
    if QApplication.instance():
        return
    if sys.platform == "win32":  # off screen, Qt does not find the system's fonts by itself
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ.get("WINDIR", "C:/Windows")) / "Fonts"))
    qInstallMessageHandler(lambda *_: None)  # standard error is for the user's mistakes
    gc.disable()  # it could free a Qt object on a worker thread, and this process is short-lived
    set_up(QApplication([sys.argv[0], "-platform", "offscreen"]))
    theme.choose("light", 1.0, False)
