"""The window has its reports written by a second process, so that it neither stalls nor changes colour."""

import subprocess
import sys
import tempfile
from pathlib import Path

from engine import RESOURCES
from engine.analysis import Project
from engine.errors import UserError
from engine.progress import Progress
from engine.project.saving import save_project

_POLL_SECONDS = 0.05


def write_report_apart(project: Project, path: Path, progress: Progress) -> None:
    # A bundle is its own interpreter.
    script = [] if getattr(sys, "frozen", False) else [str(RESOURCES.parent / "main.py")]
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "project"
        save_project(project, saved, progress.quiet())
        progress(0, "drawing the figures")
        words = [sys.executable, *script, "report", str(saved), "--output", str(path.absolute())]
        silent = subprocess.DEVNULL
        with subprocess.Popen(words, stdin=silent, stdout=silent, stderr=subprocess.PIPE) as process:
            try:
                complaint = _wait_for(process, progress)
            finally:
                process.kill()
    if process.returncode:
        lines = complaint.decode(errors="replace").strip().splitlines() or ["The report could not be drawn."]
        raise UserError(lines[-1].removeprefix("timberline: "))


def _wait_for(process: subprocess.Popen[bytes], progress: Progress) -> bytes:
    while True:
        progress.check()
        try:
            return process.communicate(timeout=_POLL_SECONDS)[1]
        except subprocess.TimeoutExpired:
            continue
