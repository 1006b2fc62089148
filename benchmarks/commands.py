"""Whole commands, timed by the clock, start-up included. Each starts from an empty cache unless it is given one."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIEOUT = [sys.executable, "-m", "tieout"]
EMPTY_PROGRAM = "import typer\napp = typer.Typer()\napp.command()(lambda: None)\napp()"
RAPIDOCR = """
import sys, numpy, pypdfium2, rapidocr
engine = rapidocr.RapidOCR()
for page in pypdfium2.PdfDocument(sys.argv[1]):
    engine(numpy.asarray(page.render(scale=200 / 72).to_pil().convert("RGB")))
"""
MEMOS = ("Revenue rose 4% to $9.1 billion.", "Total assets were $21.4 billion, and net income fell by 12%.")
QUESTIONS = ("What was revenue?", "How much did total assets change?")


def start():
    ours, empty = _best(15, lambda: seconds([*TIEOUT, "--help"]), lambda: seconds(_python(EMPTY_PROGRAM, "--help")))
    yield "--help, times the time of an empty Typer program's", ours / empty, f"{ours:.2f} and {empty:.2f} s"


def batch(files: Sequence[Path]):
    line, cores = [*TIEOUT, "extract", *files, "--json"], sorted(os.sched_getaffinity(0))[:2]

    def side_by_side() -> float:
        with ThreadPoolExecutor() as pool:
            return max(pool.map(lambda core: seconds(line, [core]), cores))

    one, two, both = _best(2, lambda: seconds(line, cores[:1]), lambda: seconds(line, cores), side_by_side)
    figures = f"{one:.1f} and {two:.1f} s for {len(files)} files; two separate batches gain {2 * one / both:.2f}"
    yield "a batch on two cores, times as fast as on one", one / two, figures


def scan(report: Path):
    ours, theirs = seconds([*TIEOUT, "extract", report, "--json"]), seconds(_python(RAPIDOCR, report))
    yield "a scanned report, times as fast as RapidOCR", theirs / ours, f"{ours:.0f} and {theirs:.0f} s"


def second(filings: Sequence[Path]):
    """The second command has another memo, or another question."""
    jobs = {
        "check": lambda path, turn: (["check", "-", "--source", path], MEMOS[turn]),
        "ask": lambda path, turn: (["ask", QUESTIONS[turn], "--source", path], ""),
        "extract": lambda path, turn: (["extract", path], ""),
    }
    for name, job in jobs.items():
        pairs = []
        for path in filings:
            with tempfile.TemporaryDirectory() as cache:
                turns = (job(path, turn) for turn in (0, 1))
                pairs.append([seconds([*TIEOUT, *words, "--json"], cache=cache, typed=typed) for words, typed in turns])
        first, again = (sum(times) / len(filings) for times in zip(*pairs, strict=True))
        ratios = [cold / warm for cold, warm in pairs]
        figures = f"{first:.2f} and {again:.2f} s; from {min(ratios):.1f} to {max(ratios):.1f}"
        yield f"a second {name} on a 10-K, times as fast", first / again, figures


def seconds(line: Sequence, cores: Sequence[int] = (), cache: str = "", typed: str = "") -> float:
    confined = ["taskset", "--cpu-list", ",".join(map(str, cores))] if cores else []
    with tempfile.TemporaryDirectory() as empty:
        own = {name: value for name, value in os.environ.items() if not name.startswith("TIEOUT_")}
        own["TIEOUT_CACHE_DIR"], started = cache or empty, time.perf_counter()
        done = subprocess.run([*confined, *line], env=own, input=typed.encode(), capture_output=True)
        took = time.perf_counter() - started
    if done.returncode > 1 or b"Traceback" in done.stderr:  # 1 is a memo that does not hold
        sys.exit(done.stderr.decode())
    return took


def _python(program: str, argument: object) -> list:
    return [sys.executable, "-c", program, argument]


def _best(runs: int, *sides: Callable[[], float]) -> list[float]:
    """The sides take turns, and each counts its quickest run."""
    return [min(times) for times in zip(*([side() for side in sides] for _ in range(runs)), strict=True)]
