"""Running a command and printing what it found."""

import json
import logging
import math
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.commands.arguments import USER_MISTAKE
from engine.errors import UserError, explain

_FAULT, _INTERRUPTED = 1, 130


@dataclass(frozen=True)
class Output:
    values: dict[str, Any]
    text: Callable[[], str]  # made only if wanted
    notes: Sequence[str] = ()


def run_command(command: Callable[[Namespace], Output], arguments: Namespace) -> int:
    """Returns the exit status."""
    logging.getLogger("timberline").addHandler(logging.NullHandler())
    try:
        output = command(arguments)
        notes = list(dict.fromkeys(output.notes))
        if arguments.json:
            print(json.dumps(_plain({**output.values, "notes": notes}), indent=1, allow_nan=False))
        else:
            print("\n\n".join(filter(None, [output.text(), "\n".join(f"Note: {note}" for note in notes)])))
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        print(f"timberline: {' '.join(explain(error).splitlines())}", file=sys.stderr)
        return USER_MISTAKE if isinstance(error, UserError | OSError | MemoryError) else _FAULT
    return 0


def _plain(value: Any) -> Any:
    """JSON has no arrays of numpy's, and no NaN or infinity."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
