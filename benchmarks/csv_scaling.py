"""How time and memory grow from a CSV of 10,000 rows to one of 100,000. Exits with 1 if either grows over 12 times.

    python benchmarks/csv_scaling.py

Each run is a fresh process that reads the file and makes all its facts. Start-up is left out of both figures,
since it would flatter the ratio. Time is CPU time. The sizes take turns, and the median of five runs counts.
"""

import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from tieout.facts.source import Source
from tieout.read import read_file
from tieout.read.options import Options

SMALL, LARGE, MOST, RUNS = 10_000, 100_000, 12, 5


def write_ledger(path: Path, rows: int) -> None:
    chance = random.Random(rows)
    with path.open("w", encoding="utf-8") as file:
        file.write("Date,Customer,Currency,Net,Tax\n")
        for row in range(rows):
            day, net = date(2020, 1, 1) + timedelta(chance.randrange(1800)), chance.randrange(10**7) / 100
            file.write(f'{day},Customer {row} Ltd,EUR,"{net:,.2f}",{net / 4:.2f}\n')


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(path: Path) -> tuple[float, float, int]:
    seconds, megabytes = time.process_time(), peak_megabytes()
    facts = sum(1 for _ in Source(read_file(path, Options())).facts)
    return time.process_time() - seconds, peak_megabytes() - megabytes, facts


def main() -> int:
    sizes, usual = (SMALL, LARGE), {}
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        paths = [Path(folder, f"{rows}.csv") for rows in sizes]
        for path, rows in zip(paths, sizes, strict=True):
            write_ledger(path, rows)
        runs = list(pool.map(measure, paths * RUNS))
    for turn, rows in enumerate(sizes):
        seconds, megabytes, facts = usual[rows] = [median(column) for column in zip(*runs[turn::2], strict=True)]
        print(f"{rows:>7,} rows: {facts:>7,} facts, {seconds:5.2f} s, {megabytes:4.0f} MB")
        if facts != 2 * rows:
            sys.exit("Figures were lost.")
    slower, larger = (usual[LARGE][at] / usual[SMALL][at] for at in (0, 1))
    print(f"{LARGE // SMALL} times the rows: {slower:.1f} times the time, {larger:.1f} times the memory")
    return int(max(slower, larger) > MOST)


if __name__ == "__main__":
    sys.exit(main())
