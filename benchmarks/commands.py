"""Whole commands, start-up included. Each starts from an empty cache unless it is given one."""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from cases import cases
from page import timing

TIEOUT = [sys.executable, "-m", "tieout"]
EMPTY_PROGRAM = "import typer\napp = typer.Typer()\napp.command()(lambda: None)\napp()"
RAPIDOCR = """
import sys, numpy, pypdfium2, rapidocr
engine = rapidocr.RapidOCR()
for page in pypdfium2.PdfDocument(sys.argv[1]):
    engine(numpy.asarray(page.render(scale=200 / 72).to_pil().convert("RGB")))
"""
# These need all pages, which the first command leaves in the cache.
MEMOS = ("International sales rose 4% to $9.1 billion.", "It had 21,400 employees, and net income fell by 12%.")
QUESTIONS = ("How many employees were there?", "How much did advertising costs change?")
# The words and the standard input of a first and a second command on a file.
JOBS = {
    "check": lambda path, turn: (["check", "-", "--source", path], MEMOS[turn]),
    "ask": lambda path, turn: (["ask", QUESTIONS[turn], "--source", path], ""),
    "extract": lambda path, turn: (["extract", path], ""),
}
EVERY = 3  # one 10-K in so many is timed
SCANNED = range(3, 9)  # the pages of a scanned report that are timed
STARTS = 7


class Seconds(NamedTuple):
    clock: float
    processor: float


def on_one_core(data: Path):
    """Times are processor seconds, and the commands take turns on each filing so that all meet the same load."""
    filings, took = _files(data, "reports-en")[::EVERY], Counter()
    for path in filings:
        took["tie"] += seconds([*TIEOUT, "tie", path, "--json"], 1).processor
        for name, job in JOBS.items():
            with tempfile.TemporaryDirectory() as cache:
                for turn in (0, 1):
                    words, typed = job(path, turn)
                    took[name, turn] += seconds([*TIEOUT, *words, "--json"], 1, cache, typed).processor

    def compared(what: str, one: object, other: object, aim: str):
        behind = f"{took[one] / len(filings):.2f} and {took[other] / len(filings):.2f} s"
        return "commands", timing(what, took[one] / took[other], aim, behind)

    yield compared("a first `tie`, times the time of a first `check`", "tie", ("check", 0), "")
    for name in JOBS:
        yield compared(f"a second `{name}`, times as fast as the first", (name, 0), (name, 1), "5 or more")
    lines = [*TIEOUT, "--help"], _python(EMPTY_PROGRAM, "--help")
    turns = [[seconds(line, 1).processor for line in lines] for _ in range(STARTS)]
    ours, empty = map(min, zip(*turns, strict=True))
    what = "`--help`, times the time of an empty Typer program's"
    yield "commands", timing(what, ours / empty, "2 or less", f"{ours:.2f} and {empty:.2f} s")


def on_two_cores(data: Path):
    """Times are by the clock, so nothing else may be running."""
    batch = _files(data, "financebench")

    def compared(what: str, slow: float, fast: float, aim: str):
        return "cores", timing(what, slow / fast, aim, f"{fast:.1f} and {slow:.1f} s")

    one, two = (seconds([*TIEOUT, "extract", *batch, "--json"], cores).clock for cores in (1, 2))
    yield compared(f"`extract` on {len(batch)} 10-Ks, times as fast as on one core", one, two, "1.7 or more")
    with tempfile.TemporaryDirectory() as folder, pypdfium2.PdfDocument.new() as part:
        part.import_pages(pypdfium2.PdfDocument(_files(data, "reports-sv-scanned")[0]), list(SCANNED))
        part.save(scan := Path(folder, "scan.pdf"))
        lines = [*TIEOUT, "extract", scan, "--schema", "brf", "--json"], _python(RAPIDOCR, scan)
        ours, theirs = (seconds(line, 2).clock for line in lines)
    yield compared(f"`extract` on {len(SCANNED)} scanned pages, times as fast as RapidOCR", theirs, ours, "2 or more")


def seconds(line: Sequence, cores: int, cache: str = "", typed: str = "") -> Seconds:
    confined = ["taskset", "--cpu-list", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]
    with tempfile.TemporaryDirectory() as empty:
        own = {name: value for name, value in os.environ.items() if not name.startswith("TIEOUT_")}
        own["TIEOUT_CACHE_DIR"], started, spent = cache or empty, time.perf_counter(), sum(os.times()[2:4])
        done = subprocess.run([*confined, *line], env=own, input=typed.encode(), capture_output=True)
        took = Seconds(time.perf_counter() - started, sum(os.times()[2:4]) - spent)
    if done.returncode > 1 or b"Traceback" in done.stderr:  # 1 is a memo that does not hold
        sys.exit(done.stderr.decode())
    return took


def _files(data: Path, name: str) -> list[Path]:
    return list(dict.fromkeys(case["files"][0] for case in cases(data, name)))


def _python(program: str, argument: object) -> list:
    return [sys.executable, "-c", program, argument]
