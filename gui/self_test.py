"""`timberline --self-test`: uses the real window from end to end, to show that an installation works."""

import logging
import os
import pkgutil
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from engine.analysis import starting_spec
from engine.data.samples import samples
from engine.errors import explain
from engine.models.registry import MODULES, learner
from engine.progress import Progress
from engine.run import Spec
from gui.application import start
from gui.view_registry import VIEWS

# Two classes with gaps and categories, three classes, and a number to predict.
_SAMPLES = ("titanic", "penguins", "concrete")
_FEW_TREES = 20
_PATIENCE_SECONDS = 600
_HEARTBEAT_MS = 100


class SelfTest:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._fitted: set[str] = set()
        self._drawn: set[str] = set()
        self._doing = "starting"
        self.problems: list[str] = []
        self._window = start(samples()[_SAMPLES[0]].path)
        self._workspace = self._window.workspace
        self._workspace.failed.connect(self._fail)
        logging.getLogger("timberline").addFilter(self._hear)

    def run(self) -> None:
        try:
            self._wait_for_first_tree()
            for key in _SAMPLES:
                self._try_sample(key)
            self._begin("opening a lesson")
            self._open_lesson()
            self._begin("checking that nothing is missing")
            self._check_parts()
        except Exception as error:
            explain(error)  # into the log, where _hear finds it
        self._workspace.history.setClean()
        self._window.close()

    def _wait_for_first_tree(self) -> None:
        self._wait(lambda: bool(self.problems or (self._workspace.run and self._workspace.settled)))
        self._window.repaint()
        print(f"The first tree is on screen ({QApplication.platformName()})", flush=True)

    def _try_sample(self, key: str) -> None:
        self._begin(f"{key}: fitting every model")
        self._workspace.history.setClean()
        self._window.documents.open_sample(key)
        self._settle()
        self._fit_every_model()
        self._begin(f"{key}: drawing every view")
        self._draw_every_view()
        self._begin(f"{key}: saving and reopening")
        self._save_and_reopen(self._folder / f"{key}.timberline")
        if key == _SAMPLES[0]:
            self._begin(f"{key}: writing a report")
            self._write_report(self._folder / f"{key}.pdf")

    def _fit_every_model(self) -> None:
        workspace, prepared = self._workspace, self._workspace.prepared
        assert prepared
        classes = len(prepared.data.schema.classes)
        for method in map(learner, MODULES):
            if prepared.data.schema.task in method.tasks:
                fewer = {p.name: _FEW_TREES for p in method.parameters if p.name == "trees"}
                params = {**starting_spec(method, prepared, workspace.positive).params, **fewer}
                workspace.add_model(Spec(method.key, params))
        if classes:
            workspace.add_model(Spec("lda", {}, "smote", "isotonic"))
        self._settle()
        for entry in workspace.models:
            if problem := workspace.fits[entry.id].problem:
                self._fail(f"{entry.name}: {problem}")
            self._fitted.add(entry.spec.learner)

    def _draw_every_view(self) -> None:
        for key, entry in VIEWS.items():
            view = entry.load()
            suited = {
                type(run.model): model.id
                for model, run in reversed(self._workspace.runs)
                if entry.task in (None, run.data.schema.task) and view.suits(run)
            }
            # A view that asks for an ability draws each kind of model in its own way.
            for model_id in sorted(suited.values())[: None if view.ability else 1]:
                self._workspace.select(model_id)
                self._draw(key)
            self._workspace.show_view("data")

    def _draw(self, key: str) -> None:
        host = self._window.workbench.views.host
        self._workspace.show_view(key)
        self._settle()
        assert host.view
        if key not in self._drawn and (missing := host.view.missing()) and missing.on_action:
            missing.on_action()  # slow views wait to be asked
            self._settle()
        self._window.repaint()
        if problem := host.view.background.problem:
            self._fail(f"{VIEWS[key].title}: {problem}")
        if host.live:
            self._drawn.add(self._workspace.view)

    def _save_and_reopen(self, path: Path) -> None:
        documents, before = self._window.documents, self._predictions()
        documents.keeper.document.path = path
        documents.save()
        self._settle()
        self._workspace.history.setClean()
        documents.close()
        documents.open(path)
        self._settle()
        if self._predictions() != before:
            self._fail("The reopened models predict differently.")

    def _predictions(self) -> list[bytes]:
        return [run.predict(run.data.x).tobytes() for _, run in self._workspace.runs]

    def _write_report(self, path: Path) -> None:
        from gui.report.process import write_report_apart

        project = self._workspace.snapshot()
        assert project
        write_report_apart(project, path, Progress())
        if b"/Image" not in path.read_bytes():
            self._fail("The report has no figure.")

    def _open_lesson(self) -> None:
        from engine.lessons.catalogue import catalogue

        self._window.documents.open(catalogue()[0].path)
        self._settle()
        self._window.repaint()
        if not self._window.course.active:
            self._fail("The lesson did not open.")
        self._window.course.leave()

    def _check_parts(self) -> None:
        from engine.kernel_cache import BUNDLED, KERNELS
        from engine.licences import third_party_licences

        for package in map(import_module, ("engine", "gui")):
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)
        # Only by running every kernel can the test tell that a bundle lacks none.
        lacking = {
            "Never fitted": MODULES.keys() - self._fitted,
            "Never drawn": VIEWS.keys() - self._drawn,
            "Never run": {kernel.__name__ for kernel in KERNELS if not kernel.signatures},
            "Had to be compiled": {
                kernel.__name__ for kernel in KERNELS if BUNDLED and kernel.stats.cache_misses
            },
        }
        for complaint, names in lacking.items():
            if names:
                self._fail(f"{complaint}: {', '.join(sorted(names))}.")
        if "GNU LESSER GENERAL PUBLIC LICENSE" not in third_party_licences():
            self._fail("Qt’s licence is missing.")

    def _settle(self) -> None:
        for _ in range(3):
            self._wait(lambda: self._workspace.settled)

    def _wait(self, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        heartbeat = QTimer(interval=_HEARTBEAT_MS)
        heartbeat.start()
        QApplication.processEvents()
        while not is_done():
            if time.monotonic() > deadline:
                raise TimeoutError("the work never ended")
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def _begin(self, doing: str) -> None:
        self._doing = doing
        print(doing.capitalize(), flush=True)

    def _hear(self, record: logging.LogRecord) -> bool:
        self._fail(logging.Formatter().format(record))
        return False

    def _fail(self, problem: str) -> None:
        self.problems.append(problem)
        print(f"FAILED ({self._doing}) {problem}", file=sys.stderr, flush=True)


def self_test() -> int:
    """Returns the exit status."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["TIMBERLINE_HOME"] = (
            folder  # the user's settings, recent files and autosaves stay untouched
        )
        test = SelfTest(Path(folder))
        test.run()
    print(f"The self-test {'failed' if test.problems else 'passed'}.")
    return int(bool(test.problems))
