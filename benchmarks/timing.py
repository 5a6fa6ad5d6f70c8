"""Timing whole commands, start-up included."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

GUST = [str(Path(sys.executable).with_name("gust"))]


def best_of(command: Sequence[object], repeats: int = 3) -> tuple[float, float, float]:
    """The fastest run's wall seconds, CPU seconds and peak MB."""
    # A child's peak memory starts from its parent's, so start it from a small process.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return min(pool.map(_run_once, [list(map(str, command))] * repeats))


def _run_once(command: list[str]) -> tuple[float, float, float]:
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise RuntimeError(f"{command[:9]} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
