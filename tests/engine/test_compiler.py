"""Compiling in a second process. Each test starts a program of its own, with an empty cache."""

import os
import subprocess
import sys

from engine import RESOURCES

KERNEL = """
import numba
from engine import kernel_cache

@kernel_cache.cached
@numba.njit
def double(number):
    return 2 * number
"""
START = """
import os, threading
from concurrent.futures import ThreadPoolExecutor
from engine import compiler, kernel_cache
from doubling import double

heard = []
compiler.compile_apart(heard.append)
"""


def output_of(program, folder, kernel=KERNEL):
    """It returns only when every process that shares the program's output has ended."""
    (folder / "doubling.py").write_text(kernel, encoding="utf-8")
    places = {
        "PYTHONPATH": os.pathsep.join([str(RESOURCES.parent), str(folder)]),
        "TIMBERLINE_BUILD_KERNELS": str(folder / "generic"),
    }
    words = [sys.executable, "-c", START + program]
    return subprocess.check_output(words, env=os.environ | places, text=True, timeout=120).strip()


def test_two_callers_wait_for_one_compiling_elsewhere(tmp_path):
    program = """
print(list(ThreadPoolExecutor(2).map(double, [2, 3])), heard, len(double.stats.cache_misses), flush=True)
os._exit(0)
"""
    assert output_of(program, tmp_path) == "[4, 6] [True, False] 0"


def test_a_kernel_still_runs_if_the_other_process_dies(tmp_path):
    dying = KERNEL + "import multiprocessing, os\nif multiprocessing.parent_process(): os._exit(1)"
    program = "print(double(2), heard, len(double.stats.cache_misses))"
    assert output_of(program, tmp_path, dying) == "4 [True, False] 1"


def test_the_other_process_ends_with_the_program_in_mid_work(tmp_path):
    endless = f"""{KERNEL}
import multiprocessing, pathlib, time
if multiprocessing.parent_process():
    pathlib.Path(__file__).with_name("begun").touch()
    time.sleep(300)
"""
    program = """
import doubling, pathlib, time
threading.Thread(target=double, args=[2]).start()
while not pathlib.Path(doubling.__file__).with_name("begun").exists():
    time.sleep(0.01)
print(heard, flush=True)
os._exit(0)
"""
    assert output_of(program, tmp_path, endless) == "[True]"
