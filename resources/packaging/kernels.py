"""Compiling the kernels that a bundle ships."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from engine import RESOURCES
from engine.kernel_cache import BUILD_VARIABLE, processors
from engine.progress import Progress
from engine.warm_up import warm_up_all


def compile_all(folder: Path) -> Path:
    """Once for each kind of processor. Should that miss a kernel, the bundle fails its self-test."""
    shutil.rmtree(folder, ignore_errors=True)
    command = [sys.executable, "-m", __name__]
    compilers = [
        subprocess.Popen(
            command, cwd=RESOURCES.parent, env={**os.environ, BUILD_VARIABLE: str(folder / name)}
        )
        for name in processors()
    ]
    statuses = [compiler.wait() for compiler in compilers]
    if any(statuses):
        raise SystemExit("The kernels did not compile, so nothing was built.")
    return folder


if __name__ == "__main__":
    warm_up_all(Progress())
