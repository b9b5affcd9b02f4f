"""Results that a widget needs for drawing, computed off the UI thread."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from engine.progress import Progress
from gui.worker import Job, Worker

Result = TypeVar("Result")


@dataclass
class _Slot:
    key: object
    job: Job | None = None
    value: Any = None
    problem: str = ""


class Background(QObject):
    """Remembers one result a name. Asking under a new key cancels the old work, so nothing stale returns."""

    arrived = Signal()

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self._slots: dict[str, _Slot] = {}
        self._asked: set[str] = set()

    def get(self, name: str, key: object, work: Callable[[Progress], Result]) -> Result | None:
        """The result for `key` (or its latest preview), or None until `arrived` says to ask again."""
        self._asked.add(name)
        slot = self._slots.get(name)
        if slot is None or slot.key != key:
            self._forget(name)
            slot = self._slots[name] = _Slot(key)
            slot.job = self._worker.submit(self._job(name, slot, work))
        return slot.value

    def begin_round(self) -> None:
        """`waiting` and `problem` speak only of what is asked for from now on."""
        self._asked.clear()

    @property
    def waiting(self) -> bool:
        """For a result of which there is not even a preview."""
        return any(slot.job and not slot.job.cancelled and slot.value is None for slot in self._in_use())

    @property
    def problem(self) -> str:
        stopped = "Cancelled before it was finished."
        return next(
            (s.problem or stopped for s in self._in_use() if s.problem or (s.job and s.job.cancelled)), ""
        )

    @property
    def failed(self) -> bool:
        """And was not merely cancelled."""
        return any(slot.problem for slot in self._in_use())

    def drop_unfinished(self) -> None:
        """Stop all work. What was stopped or had failed starts anew when it is next asked for."""
        for name in [name for name, slot in self._slots.items() if slot.job or slot.problem]:
            self._forget(name)

    def drop_unused(self) -> None:
        for name in self._slots.keys() - self._asked:
            self._forget(name)

    def _in_use(self) -> list[_Slot]:
        return [slot for name, slot in self._slots.items() if name in self._asked]

    def _forget(self, name: str) -> None:
        slot = self._slots.pop(name, None)
        if slot and slot.job:
            slot.job.cancel()

    def _job(self, name: str, slot: _Slot, work: Callable[[Progress], Any]) -> Job:
        def preview(value: Any) -> None:
            slot.value = value
            self.arrived.emit()

        def done(value: Any) -> None:
            slot.job = None
            preview(value)

        def failed(problem: str) -> None:
            slot.problem = problem
            done(None)

        return Job(name, work, done, failed, preview)
