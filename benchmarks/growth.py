"""How time and memory grow with ten times the pages, rows or claims.

Each run is a fresh process with no cache. Start-up is left out of both figures, since it would flatter the ratio.
Time is processor time, and memory the rise of the peak. The smaller size counts the median of three runs.
"""

import os
import random
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import median

import pypdfium2
from cases import cases
from page import timing

import tieout

RUNS = 3


def measure(data: Path):
    report, filing = (cases(data, name)[0]["files"][0] for name in ("reports-sv", "reports-en"))
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        sizes = {
            "pages": [partial(_reading, _bound(report, copies, Path(folder))) for copies in (2, 20)],
            "rows": [partial(_reading, _ledger(rows, Path(folder))) for rows in (5_000, 50_000)],
            "claims": [partial(_checking, filing, every) for every in (10, 1)],
        }
        for name, (smaller, larger) in sizes.items():
            large, *runs = pool.map(_measured, [larger, *[smaller] * RUNS])
            small = [median(column) for column in zip(*runs, strict=True)]
            for at, (cost, unit) in enumerate((("time", "s"), ("memory", "MB")), 1):
                figures = f"{small[at]:.1f} and {large[at]:.1f} {unit}, for {small[0]:,} and {large[0]:,} figures"
                what = f"ten times the {name}, times the {cost}"
                yield "growth", timing(what, large[at] / small[at], "12 or less", figures)


def _reading(path: Path):
    """All facts are made and indexed, as for a first check."""

    def work() -> int:
        sources = tieout.load(path)
        tieout.check("Revenue was 5 million.", sources)
        return sum(1 for _ in sources._sources[0].facts)

    tieout.check("Revenue was 5 million.", Path(__file__).parents[1] / "examples" / "memo.md")
    return work


def _checking(filing: Path, every: int):
    """A sentence for each of a thousand figures of the filing's tables, or for every tenth of them."""
    sources = tieout.load(filing)
    facts = [fact for fact in sources._sources[0].facts if fact.period and fact.evidence.row]
    drawn = random.Random(0).sample(facts, 1000)[::every]
    text = "\n\n".join(f"{fact.label} was {fact.amount.value:,} in {fact.period.year}." for fact in drawn)
    tieout.check("Revenue was 5 million.", sources)
    return lambda: len(tieout.check(text, sources).claims)


def _measured(prepare) -> tuple[int, float, float]:
    os.environ["TIEOUT_CACHE_MB"] = "0"
    work = prepare()
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    seconds, megabytes = time.process_time(), _peak()
    return work(), time.process_time() - seconds, _peak() - megabytes


def _peak() -> float:
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def _bound(report: Path, copies: int, folder: Path) -> Path:
    with pypdfium2.PdfDocument.new() as bound, pypdfium2.PdfDocument(report) as one:
        for _ in range(copies):
            bound.import_pages(one)
        bound.save(path := folder / f"{copies}.pdf")
    return path


def _ledger(rows: int, folder: Path) -> Path:
    chance, path = random.Random(rows), folder / f"{rows}.csv"
    with path.open("w", encoding="utf-8") as file:
        file.write("Date,Customer,Currency,Net,Tax\n")
        for row in range(rows):
            day, net = date(2020, 1, 1) + timedelta(chance.randrange(1800)), chance.randrange(10**7) / 100
            file.write(f'{day},Customer {row} Ltd,EUR,"{net:,.2f}",{net / 4:.2f}\n')
    return path
