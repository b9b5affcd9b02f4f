"""Compiling kernels in a second process. numba's compiler holds the GIL, and would stall a window."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Thread
from typing import Any

from engine import kernel_cache

_IDLE_SECONDS = 10


class CompilerApart:
    """Fills the cache on request. numba asks while it holds its own lock, so nothing is compiled twice."""

    def __init__(self, on_busy: Callable[[bool], None]) -> None:
        self._on_busy = on_busy
        self.process: multiprocessing.process.BaseProcess | None = None

    def __call__(self, function: Callable[..., Any], signature: Any) -> None:
        self._on_busy(True)
        # If that process fails, the cache stays empty and numba compiles here.
        with suppress(OSError, EOFError):
            if not (self.process and self.process.is_alive()):
                self._start()
            self._pipe.send((function.__module__, function.__name__, signature))
            self._pipe.recv()
        self._on_busy(False)

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, other_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(other_end,), daemon=True)
        with other_end:
            self.process.start()


def compile_apart(on_busy: Callable[[bool], None]) -> None:
    """From now on. `on_busy` hears, on any thread, when compiling begins and ends."""
    if not kernel_cache.BUNDLED:
        kernel_cache.fill = CompilerApart(on_busy)


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(OSError, EOFError):
        while pipe.poll(_IDLE_SECONDS):
            module, name, signature = pipe.recv()
            getattr(import_module(module), name).compile(signature)
            pipe.send(None)
    os._exit(0)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
