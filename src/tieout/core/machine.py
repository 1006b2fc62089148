"""What this machine offers, and how a process of tieout's own uses it."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_most_cores = sys.maxsize


def cores() -> int:
    """Those that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, _most_cores)


def limit_cores(most: int) -> None:
    """For one of several processes that work side by side."""
    global _most_cores
    _most_cores = most


def collect_garbage_rarely() -> None:
    """Importing and reading make many objects that live on, and Python's default goes over them again and again."""
    gc.set_threshold(100_000, 5, 5)


@contextmanager
def collector_paused() -> Iterator[None]:
    """While many objects without cycles are made, the garbage collector would only walk over them again and again."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
