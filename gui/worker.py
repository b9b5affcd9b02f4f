"""Running engine work off the UI thread."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal, Slot

from engine.errors import Cancelled, explain
from engine.progress import Progress
from gui.turns import give_way, in_turn

_REPORT_EVERY_SECONDS = 0.05
# macOS gives a thread 512 KiB, too little for LLVM and the linear algebra library.
_STACK_BYTES = 16 * 2**20


def _ignore(_: Any) -> None:
    pass


@dataclass(eq=False)
class Job:
    """`work` runs on the worker's thread and the rest on the UI thread. A cancelled job calls nothing."""

    title: str
    work: Callable[[Progress], Any]
    on_done: Callable[[Any], None] = _ignore
    on_error: Callable[[str], None] = _ignore
    on_preview: Callable[[Any], None] = _ignore
    cancellable: bool = True  # by the user
    done: float = 0.0
    message: str = ""
    _stopper: Progress = field(default_factory=Progress)

    def cancel(self) -> None:
        self._stopper.cancel()

    @property
    def cancelled(self) -> bool:
        return bool(self._stopper.stop_flag[0])


class Worker(QThread):
    """Runs jobs one at a time, in the order given."""

    changed = Signal()  # the current job, or its progress
    _stepped = Signal(object, float, str)
    _sent = Signal(object)  # a step for the UI thread

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self._queue: SimpleQueue[Job | None] = SimpleQueue()
        self._jobs: list[Job] = []
        self._stepped.connect(self._show_step)
        self._sent.connect(self._queue_step)

    @property
    def unfinished(self) -> list[Job]:
        return [job for job in self._jobs if not job.cancelled]

    @property
    def current(self) -> Job | None:
        return next(iter(self.unfinished), None)

    def submit(self, job: Job) -> Job:
        self._jobs.append(job)
        self._queue.put(job)
        self.start()
        self.changed.emit()
        return job

    def cancel_all(self) -> None:
        for job in self._jobs:
            if job.cancellable:
                job.cancel()
        self.changed.emit()

    def stop(self) -> None:
        """Cancel what can be cancelled, and wait for the rest."""
        self.cancel_all()
        if self.isRunning():
            self._queue.put(None)
            self.wait()

    def run(self) -> None:
        while self._perform(self._queue.get()):
            pass

    def _perform(self, job: Job | None) -> bool:
        if job is None:
            return False
        reported = 0.0

        def step(done: float, message: str) -> None:
            nonlocal reported
            if time.monotonic() - reported > _REPORT_EVERY_SECONDS:
                reported = time.monotonic()
                self._stepped.emit(job, done, message)

        def preview(early: Any) -> None:
            self._sent.emit(partial(self._show_preview, job, early))

        progress, result, problem = Progress(step, preview, job._stopper.stop_flag, give_way), None, None
        try:
            progress.check()
            result = job.work(progress)
        except Cancelled:
            job.cancel()
        except Exception as error:
            problem = explain(error)
        self._sent.emit(partial(self._finish, job, result, problem))
        return True

    @Slot(object)
    def _queue_step(self, step: Callable[[], None]) -> None:
        in_turn(self, step)

    @Slot(object, float, str)
    def _show_step(self, job: Job, done: float, message: str) -> None:
        job.done, job.message = done, message
        self.changed.emit()

    def _show_preview(self, job: Job, early: Any) -> None:
        if not job.cancelled:
            job.on_preview(early)

    def _finish(self, job: Job, result: Any, problem: str | None) -> None:
        self._jobs.remove(job)
        if not job.cancelled:
            if problem is None:
                job.on_done(result)
            else:
                job.on_error(problem)
        # The worker's thread may be the last to hold the job, and must not be the one to free a widget.
        job.work = job.on_done = job.on_error = job.on_preview = _ignore
        self.changed.emit()
