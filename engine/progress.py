"""How long work reports on itself and learns that it should stop."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from engine.errors import Cancelled


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Progress:
    """Call it with the share done and what is going on. `Progress()` reports to nobody."""

    on_step: Callable[[float, str], None] = _ignore
    on_preview: Callable[[object], None] = _ignore
    # An array, so that compiled loops can poll it without the GIL.
    stop_flag: NDArray[np.uint8] = field(default_factory=lambda: np.zeros(1, np.uint8))
    on_check: Callable[[], None] = _ignore  # may hold the work up for a moment

    def __call__(self, done: float, message: str = "") -> None:
        self.check()
        self.on_step(done, message)

    def check(self) -> None:
        self.on_check()
        if self.stop_flag[0]:
            raise Cancelled

    def cancel(self) -> None:
        self.stop_flag[0] = 1

    def preview(self, unfinished: object) -> None:
        """Offer an early result that is worth showing while the work goes on."""
        self.check()
        self.on_preview(unfinished)

    def part(self, start: float, end: float) -> "Progress":
        """The progress of a step that takes the whole from `start` to `end`."""
        return replace(self, on_step=lambda done, message: self(start + done * (end - start), message))

    def quiet(self) -> "Progress":
        """For inner work that must stop with the whole but has nothing of its own to report."""
        return replace(self, on_step=_ignore, on_preview=_ignore)
