"""Speed beside pdfplumber, and peak memory: python benchmarks/speed.py DATA

Times are processor seconds on one core, so that other work on the machine does not count.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

import pdfplumber
import pypdfium2
from cases import cases

import tieout

SAMPLE = 8  # pdfplumber is timed on every eighth page, or the run would take a quarter of an hour


def page_count(path: Path) -> int:
    with pypdfium2.PdfDocument(path) as pdf:
        return len(pdf)


def our_speed(labelled: list[dict]) -> float:
    started = time.process_time()
    for case in labelled:
        tieout.extract(case["files"][0], case["schema"])
    return sum(page_count(case["files"][0]) for case in labelled) / (time.process_time() - started)


def pdfplumbers_speed(labelled: list[dict]) -> float:
    pages = seconds = 0.0
    for case in labelled:
        with pdfplumber.open(case["files"][0]) as pdf:
            sample, started = pdf.pages[SAMPLE // 2 :: SAMPLE], time.process_time()
            for page in sample:
                page.extract_tables()
                page.close()
            pages, seconds = pages + len(sample), seconds + time.process_time() - started
    return pages / seconds


def peak_megabytes(path: Path) -> float:
    subprocess.run([sys.executable, "-m", "tieout", "extract", path, "--json"], check=True, capture_output=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    longest = max((case["files"][0] for case in cases(folder, "reports-en")), key=page_count)
    print(f"peak memory for {page_count(longest)} pages: {peak_megabytes(longest):.0f} MB", flush=True)
    for name in ("reports-sv", "reports-en"):
        ours, theirs = our_speed(cases(folder, name)), pdfplumbers_speed(cases(folder, name))
        print(f"{name}: {ours:.0f} pages/s, pdfplumber {theirs:.1f}: {ours / theirs:.1f} times", flush=True)
