"""Where compiled kernels are kept: in the user's cache folder, or, in a bundle, ready-made inside it."""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import platformdirs
from numba.core.caching import CompileResultCacheImpl, FunctionCache, _CacheLocator
from numba.core.runtime import rtsys

# A build sets this to the folder to fill. The folder's name is the processor to compile for.
BUILD_VARIABLE = "TIMBERLINE_BUILD_KERNELS"
BUNDLED = getattr(sys, "frozen", False)
KERNELS: list[Any] = []
# If set, this is asked to put a missing kernel into the cache. See compiler.py.
fill: Callable[[Callable[..., Any], Any], None] | None = None

_ROOT = Path(__file__).resolve().parent.parent
_ENGINE_IMPORT = re.compile(r"^from (engine\.[\w.]+) import", re.MULTILINE)
_V3_FEATURES = ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe")


def processors() -> list[str]:
    """The kinds of shipped code that this computer can run, the fastest first."""
    with suppress(RuntimeError):  # LLVM cannot list every processor's features
        features = llvmlite.binding.get_host_cpu_features()
        if all(features.get(name) for name in _V3_FEATURES):
            return ["x86-64-v3", "generic"]
    return ["generic"]


def _shipped_folder() -> Path | None:
    if BUNDLED:
        return next(folder for name in processors() if (folder := _ROOT / "kernels" / name).is_dir())
    return Path(os.environ[BUILD_VARIABLE]) if BUILD_VARIABLE in os.environ else None


SHIPPED = _shipped_folder()
if SHIPPED:
    os.environ.update(NUMBA_CPU_NAME=SHIPPED.name, NUMBA_CPU_FEATURES="")
    numba.config.reload_config()


@cache
def _source_stamp(module: str) -> str:
    """Covers the module's imports too: numba itself misses a change to a kernel called from another file."""
    source = _ROOT.joinpath(*module.split(".")).with_suffix(".py").read_text(encoding="utf-8")
    imported = [_source_stamp(name) for name in _ENGINE_IMPORT.findall(source)]
    return hashlib.sha256("".join([source, *imported]).encode()).hexdigest()[:16]


class _Locator(_CacheLocator):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @classmethod
    def from_function(cls, function: Callable[..., Any], _path: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(
            SHIPPED or platformdirs.user_cache_path("timberline") / "kernels" / self.get_source_stamp()
        )

    def get_source_stamp(self) -> str:
        return "shipped" if SHIPPED else _source_stamp(self._function.__module__)

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _Cache(FunctionCache):
    class _impl_class(CompileResultCacheImpl):
        _locator_classes = (_Locator,)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # numba's own key names the system's version on macOS, so shipped code would fit that one alone.
        return signature if SHIPPED else super()._index_key(signature, codegen)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first load its whole compiler and much of scipy. Finished code needs only the allocator.
        rtsys.initialize(context)
        loaded = self._load(signature, context)
        if loaded is None and fill:
            fill(self._py_func, signature)
            return self._load(signature, context)
        return loaded

    def _load(self, signature: Any, context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not BUNDLED:
            with suppress(OSError):  # with nowhere to keep it, the code still runs
                super().save_overload(signature, compiled)


def cached(kernel: Any) -> Any:
    """In place of numba's `cache=True`."""
    kernel._cache = _Cache(kernel.py_func)
    KERNELS.append(kernel)
    return kernel
