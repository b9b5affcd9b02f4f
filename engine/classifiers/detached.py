"""Calling a library that cannot be told to stop."""

import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

from engine.progress import Progress

Result = TypeVar("Result")


def detached(work: Callable[[], Result], progress: Progress) -> Result:
    """`work()` on a thread that neither Cancel nor closing the app waits for."""
    progress.check()
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = Thread(target=run, name="library", daemon=True)
    thread.start()
    while not wait([outcome], timeout=0.02).done:
        progress.check()
    thread.join()
    return outcome.result()


def quieten_library() -> None:
    """What a user should know, such as a search that was cut short, goes in the model's notes instead."""
    from sklearn.exceptions import ConvergenceWarning

    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    warnings.filterwarnings("ignore", "The number of unique classes")
