"""`extract` on typed PDFs, beside pdfplumber's tables and PDFium's bare text.

Times are processor seconds in one process, and the three take turns on each document so that all meet the same load.
"""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

import pdfplumber
import pypdfium2

import tieout

SAMPLE = 16  # pages of each document that pdfplumber is timed on, evenly spread, to save ten minutes


def is_typed(path: Path) -> bool:
    """Whether no page is a scan, which the other two would not read at all."""
    return not tieout.load(path)._sources[0].document.slants


def beside_others(filings: list[Path], reports: list[Path]):
    for path in (filings[-1], reports[-1]):  # imports and schemas are loaded
        _extract(path)
    long, short = [_times(path) for path in filings], [_times(path) for path in reports]
    for name, times in (("all", long + short), ("10-Ks", long), ("Swedish reports", short)):
        took = sum(times, Counter())
        rates = f"{took['pages'] / took['ours']:.0f} and {took['pages'] / took['pdfplumber']:.1f} pages/s"
        yield f"extract, times as fast as pdfplumber: {name}", took["pdfplumber"] / took["ours"], rates
    took, worst = sum(long, Counter()), max(one["ours"] / one["bare"] for one in long)
    figures = f"{took['pages'] / took['bare']:.0f} pages/s bare; at worst {worst:.2f}"
    yield "extract on 10-Ks, times the time of a bare text read", took["ours"] / took["bare"], figures


def _times(path: Path) -> Counter:
    with pypdfium2.PdfDocument(path) as pdf:
        return Counter(pages=len(pdf), ours=_extract(path), bare=_bare(path), pdfplumber=_pdfplumber(path))


def _extract(path: Path) -> float:
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, TIEOUT_CACHE_DIR=empty):
        started = time.process_time()
        tieout.extract(path)
        return time.process_time() - started


def _bare(path: Path) -> float:
    started = time.process_time()
    with pypdfium2.PdfDocument(path) as pdf:
        for page in pdf:
            page.get_textpage().get_text_range()
            page.close()
    return time.process_time() - started


def _pdfplumber(path: Path) -> float:
    with pdfplumber.open(path) as pdf:
        step = max(1, len(pdf.pages) // SAMPLE)
        sample, started = pdf.pages[step // 2 :: step], time.process_time()
        for page in sample:
            page.extract_tables()
            page.close()
        return (time.process_time() - started) * len(pdf.pages) / len(sample)
