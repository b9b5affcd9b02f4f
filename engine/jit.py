"""Compiling hot loops with numba, and where the compiled code is kept."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs
from numba.core.caching import _CacheLocator

Function = TypeVar("Function", bound=Callable[..., Any])

_ROOT = Path(__file__).resolve().parent.parent
_ENGINE_IMPORT = re.compile(r"^from (engine\.[\w.]+) import", re.MULTILINE)


@cache
def _source_stamp(module: str) -> str:
    """Covers the module's imports too: numba itself misses a change to a kernel called from another file."""
    source = _ROOT.joinpath(*module.split(".")).with_suffix(".py").read_text(encoding="utf-8")
    imported = [_source_stamp(name) for name in _ENGINE_IMPORT.findall(source)]
    return hashlib.sha256("".join([source, *imported]).encode()).hexdigest()[:16]


class KernelCache(_CacheLocator):
    """Keeps compiled code in the user's cache folder, under a stamp of its source."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @classmethod
    def from_function(cls, function: Callable[..., Any], _path: str) -> "KernelCache":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(platformdirs.user_cache_path("timberline") / "kernels" / self.get_source_stamp())

    def get_source_stamp(self) -> str:
        return _source_stamp(self._function.__module__)

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__name__}.KernelCache"
numba.config.reload_config()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk."""
    return numba.njit(nogil=True, cache=True, error_model="numpy")(function)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call. With no Python wrapper it compiles sooner."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy")(function)


def bare_kernel(function: Function) -> Function:
    """A `kernel` that makes no array and so counts no references: quicker to compile, and to run."""
    return numba.njit(nogil=True, cache=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(
        function
    )


def bare_subroutine(function: Function) -> Function:
    """A `subroutine` that makes no array. It is merged into its callers, so calling it costs nothing."""
    return numba.njit(
        no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy", _nrt=False, forceinline=True
    )(function)
