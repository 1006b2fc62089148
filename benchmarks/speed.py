"""Every ratio of speed that tieout is held to, from one run: python benchmarks/speed.py DATA [PART...]

It needs Linux, two quiet cores and about ten minutes. The parts are extract, batch, scan, second, help and growth.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import commands
import growth
import reading
from cases import cases


def rows(data: Path, parts: list[str]) -> Iterator[tuple[str, float, str]]:
    """What is measured, its ratio, and the figures behind that."""
    filings, swedish, scans = (
        [case["files"][0] for case in cases(data, name)] for name in ("reports-en", "reports-sv", "reports-sv-scanned")
    )
    typed = [path for path in swedish if reading.is_typed(path)]
    all_filings = sorted({*filings, *(case["files"][0] for case in cases(data, "financebench"))})
    measures = {
        "extract": lambda: reading.beside_others(filings, typed),
        "batch": lambda: commands.batch([*all_filings, *typed]),
        "scan": lambda: commands.scan(scans[0]),
        "second": lambda: commands.second(filings),
        "help": commands.start,
        "growth": lambda: growth.tenfold(typed[0], filings[0]),
    }
    for part in parts or measures:
        yield from measures[part]()


if __name__ == "__main__":
    for what, ratio, figures in rows(Path(sys.argv[1]), sys.argv[2:]):
        print(f"{what:<62}{ratio:6.2f}  {figures}", flush=True)
