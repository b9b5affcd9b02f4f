"""Two shortcuts through numba's compiler, which would otherwise double the wait on a first start.

They lean on numba's internals, and so on its pinned version. tests/engine/test_jit.py compiles through both.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _MergedLibrary(JITCodeLibrary):
    """Code that only ever runs inside its callers, so optimising it and making machine code are wasted."""

    codegen = SimpleNamespace(set_env=lambda name, env: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _OnePassLibrary(JITCodeLibrary):
    """Skips the first of numba's two rounds of optimising, which is there to prune reference counting."""

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


def _pipeline(library: type[JITCodeLibrary]) -> type[Compiler]:
    class Pipeline(Compiler):
        def compile_extra(self, function: Any) -> Any:
            self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
            return super().compile_extra(function)

    return Pipeline


MERGED, ONE_PASS = _pipeline(_MergedLibrary), _pipeline(_OnePassLibrary)
