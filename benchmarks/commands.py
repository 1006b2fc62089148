"""The command's own speed: python benchmarks/commands.py DATA

Times are by the clock, so the machine must be quiet. The two sides of a ratio take turns, and each counts its best run.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from cases import cases

TIEOUT = [sys.executable, "-m", "tieout"]
EMPTY_PROGRAM = "import typer\napp = typer.Typer()\napp.command()(lambda: None)\napp()"


def help_ratio(runs: int = 15) -> float:
    """The time of `tieout --help` over that of an empty Typer program's."""
    ours, empty = [*TIEOUT, "--help"], [sys.executable, "-c", EMPTY_PROGRAM, "--help"]
    return _ratio(lambda: _seconds(ours), lambda: _seconds(empty), runs)


def batch_ratio(files: Sequence[Path], runs: int = 3) -> float:
    """How many times faster `tieout extract FILE... --json` is on two cores than on one, from an empty cache."""
    line, cores = [*TIEOUT, "extract", *map(str, files), "--json"], sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        raise SystemExit("this needs two cores")
    return _ratio(lambda: _seconds(line, cores[:1]), lambda: _seconds(line, cores[:2]), runs)


def text_reports(data: Path) -> list[Path]:
    return [case["files"][0] for name in ("reports-en", "reports-sv") for case in cases(data, name)]


def _ratio(first: Callable[[], float], second: Callable[[], float], runs: int) -> float:
    firsts, seconds = zip(*((first(), second()) for _ in range(runs)), strict=True)
    return min(firsts) / min(seconds)


def _seconds(line: Sequence[str], cores: Sequence[int] | None = None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        own = {name: value for name, value in os.environ.items() if not name.startswith("TIEOUT_")}
        confine = (lambda: os.sched_setaffinity(0, cores)) if cores else None
        started = time.perf_counter()
        subprocess.run(
            line, env=own | {"TIEOUT_CACHE_DIR": folder}, preexec_fn=confine, stdout=subprocess.DEVNULL, check=True
        )
        return time.perf_counter() - started


if __name__ == "__main__":
    print(f"tieout --help takes {help_ratio():.2f} times an empty Typer program's time")
    print(f"a batch is {batch_ratio(text_reports(Path(sys.argv[1]))):.2f} times faster on two cores than on one")
