"""Times the engine against its peers, and the window, and prints the tables of docs/speed.md."""

import argparse
import sys
import time
from functools import partial

from tests.benchmarks import accuracy, costs, growth, page, window
from tests.benchmarks.jobs import JOBS
from tests.benchmarks.problems import NAMES, USUAL
from tests.benchmarks.races import race

QUICK = {"machine": costs.machine}
HEAVY = {
    "accuracy": accuracy.over_splits,
    "growth": growth.growth,
    "reading": costs.reading,
    "compiling": costs.compiling,
    "memory": costs.memory,
}
WINDOW = {"window": window.measure, "first-start": partial(window.measure, ["first_start"])}


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add(
        "--jobs",
        nargs="+",
        choices=[*JOBS, *QUICK, *HEAVY, *WINDOW],
        default=[*QUICK, *JOBS],
        help="only these",
    )
    add("--heavy", dest="jobs", action="store_const", const=[*HEAVY], help="in place of the races")
    add("--window", dest="jobs", action="store_const", const=[*WINDOW], help="only the window")
    add("--data", nargs="+", choices=NAMES, default=USUAL, help="race on these")
    add("--write", action="store_true", help="also put each table in its place in docs/speed.md")
    arguments = parser.parse_args()
    if arguments.write and arguments.data != USUAL:
        parser.error("the page's tables hold the usual data, so --write cannot go with --data")
    sections = {key: partial(race, key, arguments.data) for key in JOBS} | QUICK | HEAVY | WINDOW
    for key in arguments.jobs:
        start = time.perf_counter()
        text = sections[key]()
        print(f"### {key}\n\n{text}\n", flush=True)
        print(f"({key} took {time.perf_counter() - start:.0f} s)\n", file=sys.stderr)
        if arguments.write:
            page.fill(key, text)


main()
