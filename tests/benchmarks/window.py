"""Times the real window, painting included. Each scene is played in a freshly started app."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.page import table
from tests.benchmarks.problems import generated

ROOT = Path(__file__).parents[2]
USUAL = (
    *("start", "hasty_start", "drags", "panning", "views", "other_shapes"),
    *("reopening", "exports", "large", "large_ensembles", "wide"),
)
FILES = {"thousand": (1_000, 8), "many": (53_000, 8), "million": (1_000_000, 8), "wide": (100, 20_000)}
_NEEDS = {
    "drags": ["thousand", "million"],
    "panning": ["many"],
    "large": ["million"],
    "large_ensembles": ["million"],
    "wide": ["wide"],
}
_STARTS = 5


def _write(path, rows, width):
    data = generated(rows, width)
    header = ",".join([*data.schema.names, "y"])
    np.savetxt(path, np.column_stack([data.x, data.y]), "%.5g", ",", header=header, comments="")


def _play(scene, folder, verbose):
    """The scene's lines: what was measured, its value, its unit and its target."""
    for name in _NEEDS.get(scene, ()):
        if not (path := folder / f"{name}.csv").exists():
            _write(path, *FILES[name])
    home = tempfile.mkdtemp(dir=folder)
    environment = os.environ | {"TIMBERLINE_HOME": home, "OPENBLAS_NUM_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed app has its byte code
    words = [sys.executable, "-m", "tests.benchmarks.window_scenes", scene, folder, *["verbose"] * verbose]
    if sys.platform == "linux":
        environment["QT_QPA_PLATFORM"] = "xcb"
        if scene == "first_start":
            environment["XDG_CACHE_HOME"] = home
    elif scene == "first_start":
        raise SystemExit("Only on Linux can the first start be given an empty cache of its own.")
    environment["LAUNCHED"] = str(time.time())
    return json.loads(subprocess.check_output(words, cwd=ROOT, env=environment))


def _median_play(scene, folder, verbose):
    _play("start", folder, False)  # fills the caches
    plays = [_play(scene, folder, verbose) for _ in range(_STARTS)]
    return [sorted(same, key=lambda line: line[1])[_STARTS // 2] for same in zip(*plays, strict=True)]


def _cells(measure, value, unit, target):
    figure = f"{value:,.0f}" if value >= 10 else f"{value:.2g}" if unit == " ms" else f"{value:.2f}"
    verdict = "" if target is None else f"{target:g}{unit}{', missed' * (value > target)}"
    return [measure, figure + unit, verdict]


def measure(scenes=USUAL, verbose=False):
    """A Markdown table."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        again = [sys.executable, "-m", "tests.benchmarks.window", *scenes, *["--verbose"] * verbose]
        screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"]
        return subprocess.check_output([*screen, *again], cwd=ROOT, encoding="utf-8").strip()
    lines = []
    with tempfile.TemporaryDirectory() as name:
        for scene in scenes:
            play = _median_play if scene in ("start", "hasty_start") else _play
            lines += play(scene, Path(name), verbose)
    return table(["Measure", "Result", "Target, at most"], [_cells(*line) for line in lines])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scenes", nargs="*", help=f"some of {', '.join(USUAL)}; or first_start, which compiles"
    )
    parser.add_argument("--verbose", action="store_true", help="list every step's pause, and who was busy")
    arguments = parser.parse_args()
    print(measure(arguments.scenes or USUAL, arguments.verbose))


if __name__ == "__main__":
    main()
