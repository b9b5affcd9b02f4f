"""Compiling hot loops with numba."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

from engine import kernel_cache
from engine.jit_pipelines import MERGED, ONE_PASS

Function = TypeVar("Function", bound=Callable[..., Any])

_BARE = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}


def bare_kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk.

    It may make no array, and so counts no references: that is quicker to compile, and to run.
    """
    return kernel_cache.cached(numba.njit(nogil=True, pipeline_class=ONE_PASS, **_BARE)(function))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call. With no Python wrapper it compiles sooner."""
    return numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy")(function)


def bare_subroutine(function: Function) -> Function:
    """A `subroutine` that makes no array. It is merged into its callers, so calling it costs nothing."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, pipeline_class=MERGED, **_BARE)(function)
    template = compiled.get_call_template
    # Or numba would compile it anew for every constant that is passed to it.
    compiled.get_call_template = lambda args, named: template(tuple(map(numba.types.unliteral, args)), named)
    return compiled
