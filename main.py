"""Timberline: opens the window, or runs a headless command."""

import io
import os
import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path

# Each module has a function `command`. The report draws the window's own figures, off screen.
COMMANDS = {
    "inspect": "engine.commands.inspect",
    "fit": "engine.commands.fit",
    "score": "engine.commands.score",
    "predict": "engine.commands.predict",
    "report": "gui.report.command",
}


def _prepare_output() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # a windowed program on Windows
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # A Windows pipe would otherwise take the old code page, which lacks most of users' letters.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main(words: list[str] | None = None) -> int:
    # Installed from a wheel, engine and gui lie beside this file and not on the path.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    # The engine spreads its own work. The linear algebra library's threads would only compete with it.
    for name in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    os.environ.setdefault("JOBLIB_MULTIPROCESSING", "0")  # nothing uses it, and its probe can print a warning
    _prepare_output()
    from engine.commands.arguments import parse

    arguments = parse(sys.argv[1:] if words is None else words)
    status = _run(arguments)
    from engine.classifiers.detached import library_is_running

    if library_is_running():
        sys.stdout.flush()
        os._exit(status)
    return status


def _run(arguments: Namespace) -> int:
    if arguments.command:
        from engine.commands.output import run_command

        return run_command(import_module(COMMANDS[arguments.command]).command, arguments)
    if arguments.self_test:
        from gui.self_test import self_test

        return self_test()
    from gui.application import run_window

    return run_window(arguments.file)


if __name__ == "__main__":
    sys.exit(main())
