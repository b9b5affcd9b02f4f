"""Compiling the kernels that a bundle ships."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from engine import RESOURCES
from engine.kernel_cache import BUILD_VARIABLE, processors


def compile_all(folder: Path) -> Path:
    """The self-test calls every kernel, so it is run once for each kind of processor."""
    shutil.rmtree(folder, ignore_errors=True)
    command = [sys.executable, str(RESOURCES.parent / "main.py"), "--self-test"]
    unseen = {**os.environ, "QT_QPA_PLATFORM": "offscreen", "QT_LOGGING_RULES": "default.warning=false"}
    tests = [
        subprocess.Popen(
            command, env={**unseen, BUILD_VARIABLE: str(folder / name)}, stdout=subprocess.DEVNULL
        )
        for name in processors()
    ]
    statuses = [test.wait() for test in tests]
    if any(statuses):
        raise SystemExit("The self-test failed, so nothing was built.")
    return folder
