"""The command line's grammar. It imports nothing heavy, so that the window starts at once."""

import math
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from engine import __version__

USER_MISTAKE = 2


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        print(f"{self.prog}: {message}", file=sys.stderr)
        sys.exit(USER_MISTAKE)


def _finite(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise ArgumentTypeError(f"“{text}” is not a number")


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"“{text}” is not of the form NAME=VALUE")
    return name.strip(), value


def _command(name: str, about: str, first: str) -> ArgumentParser:
    parser = _Parser(prog=f"timberline {name}", description=about)
    parser.add_argument(first.lower(), metavar=first, type=Path)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(command=name)
    return parser


def _add_decision(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--positive", metavar="LABEL", help="the positive class (default: yes, true, 1 or the rarer)"
    )
    parser.add_argument(
        "--threshold", metavar="T", type=_finite, help="positive means a score above T (default 0.5)"
    )


def _fit() -> ArgumentParser:
    parser = _command("fit", "fit a model and test it", "FILE")
    parser.add_argument("--target", metavar="COLUMN", required=True, help="the column to predict")
    parser.add_argument(
        "--model", metavar="KEY", required=True, type=str.lower, help="such as tree, forest or logistic"
    )
    parser.add_argument(
        "--set",
        metavar="NAME=VALUE",
        type=_setting,
        action="append",
        default=[],
        help="a setting of the model",
    )
    parser.add_argument("--ignore", metavar="COLUMN", action="append", default=[], help="not a predictor")
    parser.add_argument(
        "--task",
        choices=("classification", "regression"),
        help="for a target of numbers (default: by its values)",
    )
    parser.add_argument("--validation", choices=("cv", "holdout", "none"), default="cv")
    parser.add_argument("--fold-column", metavar="COLUMN", help="a column of fold numbers")
    parser.add_argument("--balance", choices=("none", "weights", "over", "under", "smote"), default="none")
    parser.add_argument("--calibrate", choices=("none", "platt", "isotonic"), default="none")
    _add_decision(parser)
    parser.add_argument(
        "--seed", metavar="N", default="1", help="for folds and all else that is random (default 1)"
    )
    parser.add_argument("--save", metavar="PROJECT", type=Path, help="keep the work in a project file")
    return parser


def _score() -> ArgumentParser:
    parser = _command("score", "judge columns of ready-made scores", "FILE")
    parser.add_argument("--truth", metavar="COLUMN", required=True, help="the true classes")
    parser.add_argument(
        "--score", metavar="COLUMN", action="append", required=True, help="give two to compare them"
    )
    _add_decision(parser)
    return parser


def _predict() -> ArgumentParser:
    parser = _command("predict", "predict new rows with a saved model", "PROJECT")
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--output", metavar="OUT.csv", type=Path, required=True)
    return parser


def _report() -> ArgumentParser:
    parser = _command("report", "write a project's report", "PROJECT")
    parser.add_argument("--output", metavar="OUT.pdf|OUT.html", type=Path, required=True)
    return parser


def parse(words: Sequence[str]) -> Namespace:
    """`command` is None where the window is wanted."""
    parsers = (
        _command("inspect", "show how a file is read", "FILE"),
        _fit(),
        _score(),
        _predict(),
        _report(),
    )
    commands = {parser.get_default("command"): parser for parser in parsers}
    if words and words[0] in commands:
        return commands[words[0]].parse_args(words[1:])
    listing = "; ".join(f"{name}: {parser.description}" for name, parser in commands.items())
    window = _Parser(
        prog="timberline",
        description="Opens the window, with a data or project file if one is given.",
        epilog=f"Commands that need no window, each with its own --help. {listing}.",
    )
    window.add_argument("file", metavar="FILE", type=Path, nargs="?")
    window.add_argument(
        "--self-test", action="store_true", help="fit every model and draw every view, then exit"
    )
    window.add_argument("--version", action="version", version=f"Timberline {__version__}")
    window.set_defaults(command=None)
    if len(words) > 1 and not words[0].startswith("-") and not Path(words[0]).exists():
        window.error(f"there is no command “{words[0]}”. The commands are {', '.join(commands)}.")
    return window.parse_args(words)
