"""Calling a library that cannot be told to stop."""

import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from engine.errors import Cancelled
from engine.progress import Progress

Result = TypeVar("Result")

_NAME = "library"


def detached(
    work: Callable[[], Result], progress: Progress, on_cancel: Callable[[], object] = lambda: None
) -> Result:
    """`work()` on a thread that neither Cancel nor closing the app waits for."""
    progress.check()
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, name=_NAME, daemon=True)
    thread.start()
    while not wait([outcome], timeout=0.02).done:
        if progress.stop_flag[0]:
            on_cancel()
            raise Cancelled
    thread.join()
    return outcome.result()


def detached_if(slow: bool, work: Callable[[], Result], progress: Progress) -> Result:
    """Quick work is not worth a thread."""
    return detached(work, progress) if slow else work()


def library_is_running() -> bool:
    """If so, leave by `os._exit`: an orderly exit unloads BLAS from under the library, which then crashes."""
    return any(thread.name == _NAME for thread in threading.enumerate())


def quieten_library() -> None:
    """What a user should know, such as a search that was cut short, goes in the model's notes instead."""
    from sklearn.exceptions import ConvergenceWarning

    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    warnings.filterwarnings("ignore", "The number of unique classes")
