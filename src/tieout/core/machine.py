"""What this machine offers, and how a process of tieout's own uses it."""

import gc
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_most_cores, _is_worker = sys.maxsize, False


def cores() -> int:
    """Return how many cores this process may use, within its container's CPU quota."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, _most_cores, *_quotas())


def spare_cores() -> int:
    """Return how many more processes a job may start. A worker has none, since its pool fills the cores."""
    from multiprocessing import parent_process

    is_bundled = getattr(sys, "frozen", False)  # then `sys.executable` is the caller's program, and no Python
    return 0 if _is_worker or parent_process() or is_bundled else cores() - 1


def _quotas() -> Iterator[int]:
    """Yield the cores that Linux allows this process's control groups, and the groups above them."""
    with suppress(OSError):
        for line in _MEMBERSHIP.read_text("utf-8").splitlines():
            _, controllers, group = line.split(":", 2)
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)  # version 1, or 2
            for above in (inside := PurePosixPath(group.lstrip("/")), *inside.parents):
                with suppress(OSError, ValueError):  # it has no such file, or the quota is "max"
                    told = " ".join((_GROUPS / controllers / above / name).read_text("utf-8") for name in files)
                    quota, period = map(int, told.split())
                    if quota > 0:
                        yield math.ceil(quota / period)


def limit_cores(most: int) -> None:
    """For one of several processes that work side by side."""
    global _most_cores
    _most_cores = most


def become_worker() -> None:
    """For a process that tieout has started."""
    global _is_worker
    _is_worker = True
    collect_garbage_rarely()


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
