"""Speed beside pdfplumber, and peak memory: python benchmarks/speed.py DATA

Times are processor seconds, and the two take turns on each document so that both meet the same load. pdfplumber has
no OCR, so the few pages that need it are read once beforehand and come from the cache.
"""

import resource
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pdfplumber
import pypdfium2
from cases import cases

import tieout

SETS = {"reports-sv": 1, "reports-en": 8}  # pdfplumber is timed on every eighth page of a 10-K, to save ten minutes


def page_count(path: Path) -> int:
    with pypdfium2.PdfDocument(path) as pdf:
        return len(pdf)


def our_seconds(path: Path) -> float:
    started = time.process_time()
    tieout.extract(path)
    return time.process_time() - started


def pdfplumbers_seconds(path: Path, step: int) -> float:
    with pdfplumber.open(path) as pdf:
        sample, started = pdf.pages[step // 2 :: step], time.process_time()
        for page in sample:
            page.extract_tables()
            page.close()
        return (time.process_time() - started) * len(pdf.pages) / len(sample)


def peak_megabytes(*paths: Path) -> float:
    """Of the largest process that has been started so far."""
    subprocess.run([sys.executable, "-m", "tieout", "extract", *paths, "--json"], check=True, capture_output=True)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def report(title: str, took: Counter) -> None:
    ours, theirs = took["pages"] / took["ours"], took["pages"] / took["theirs"]
    print(f"{title}: {ours:.0f} pages/s, pdfplumber {theirs:.1f}: {ours / theirs:.1f} times", flush=True)


if __name__ == "__main__":
    files = {name: [case["files"][0] for case in cases(Path(sys.argv[1]), name)] for name in SETS}
    longest, in_all = max(files["reports-en"], key=page_count), Counter()
    print(f"peak memory for {page_count(longest)} pages: {peak_megabytes(longest):.0f} MB", flush=True)
    peak_megabytes(*files["reports-sv"], *files["reports-en"])  # fills the OCR cache
    our_seconds(files["reports-sv"][0])  # and this loads the schemas
    for name, step in SETS.items():
        took = Counter()
        for path in files[name]:
            took.update(pages=page_count(path), ours=our_seconds(path), theirs=pdfplumbers_seconds(path, step))
        report(name, took)
        in_all.update(took)
    report("in all", in_all)
