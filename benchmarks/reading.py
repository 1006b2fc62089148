"""How quickly documents are read, beside other readers of the same files.

Times are processor seconds in one process on one core, from an empty cache, after a first file has loaded the code. The
sides take turns on each document, so that all meet the same load. Only the rows for two cores go by the clock.

- The bare read asks pypdfium2 for each page's text, without places.
- `extract` runs on every 10-K of `reports-en` and every Swedish report of `reports-sv` that has no scanned page.
  pdfplumber's `extract_tables` is timed on a few pages of each, evenly spread, and scaled to the whole.
- A first `check` is of one sentence and a first `ask` is one question, on those 10-Ks. These name only lines of
  the statements. A wider memo names other things, and so needs all pages.
- A tagged filing is taken from its bytes to all its facts, those of its sentences too. edgartools parses the same file
  and makes a data frame of each table. Arelle loads it offline and so without its taxonomy, which leaves it less to do.

The readers were tuned on these files.
"""

import gc
import lzma
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import pdfplumber
import pypdfium2
from cases import cases
from page import timing

import tieout
from tieout.read import read_file
from tieout.read.options import Options

SAMPLE = 8  # pages of each document that pdfplumber is timed on
TAGGED = 4  # filings
MEMO, QUESTION = "Total assets were $21.4 billion, and net income fell by 12%.", "How much did total assets change?"
WIDER_MEMO = "The company had 21,400 employees, and its international sales fell by 12%."


def measure(data: Path):
    filings, swedish = ([case["files"][0] for case in cases(data, name)] for name in ("reports-en", "reports-sv"))
    revenues = {case["files"][0]: case["fields"]["revenue"]["value"] for case in cases(data, "reports-en")}
    tagged = sorted((data / "filings").glob("*.xz"))
    with on_cores(1):
        rows = [
            *extracting(filings, [path for path in swedish if is_typed(path)]),
            *first_answers(filings, revenues),
            *to_facts(tagged[:: len(tagged) // TAGGED][:TAGGED]),
        ]
    yield from (("reading", row) for row in (*rows, *two_cores(filings[::3])))


def is_typed(path: Path) -> bool:
    """Whether no page is a scan, which the others would not read at all."""
    with mock.patch("tieout.read.pdf.scanned_pages", side_effect=ImportError):
        document = read_file(path, Options())
    return not document.unread and not document.slants


def extracting(filings: list[Path], reports: list[Path]):
    for name, paths, aim in (("Swedish reports", reports, "15 or more"), ("10-Ks", filings, "")):
        took = in_turns(paths, ours=tieout.extract, bare=bare)
        theirs, pages = map(sum, zip(*map(pdfplumber_tables, paths), strict=True))
        rates = f"{pages / took['ours']:.0f} and {pages / theirs:.1f} pages a second, in {len(paths)} files"
        yield timing(f"extract on {name}, times as fast as pdfplumber's tables", theirs / took["ours"], aim, rates)
    yield _ratio("extract on 10-Ks, times the bare read", took, "ours", "bare", "1.64 or less", len(filings))


def first_answers(filings: list[Path], revenues: dict[Path, int]):
    plain = {
        "a first check of a true sentence": lambda path: check(
            path, f"Revenue was ${revenues[path] / 1e9:.1f} billion."
        ),
        "a first check of a false one": check,
        "a first ask": ask,
    }
    others = {"a first check that needs all pages": partial(check, memo=WIDER_MEMO)}
    took = in_turns(filings, bare=bare, read=laid_out, **plain, **others)
    for job in plain | others:
        yield _ratio(f"on a 10-K, {job}, times the bare read", took, job, "bare", "3 or less", len(filings))
    yield _ratio("of that, laying out and keeping all pages", took, "read", "bare", "", len(filings))


def to_facts(packed: list[Path]):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, file.stem) for file in packed]
        for file, path in zip(packed, paths, strict=True):
            path.write_bytes(lzma.decompress(file.read_bytes()))
        took = in_turns(paths, ours=facts, read=laid_out, edgartools=edgartools_tables, arelle=arelle_facts)
    ratio = partial(_ratio, took=took, files=len(paths))
    yield ratio("a tagged filing to facts, times edgartools' time", ours="ours", theirs="edgartools", aim="under 1")
    yield ratio("of that, reading its text, tables and tags", ours="read", theirs="edgartools", aim="")
    yield ratio("a tagged filing to facts, times Arelle's time", ours="ours", theirs="arelle", aim="")


def two_cores(filings: list[Path]):
    for what, job in (
        ("laying out a 10-K", laid_out),
        ("a first check of all its pages", partial(check, memo=WIDER_MEMO)),
    ):
        took = Counter()
        for path in filings:
            for count in (1, 2):
                # A section runs in a child process, where tieout would take itself for a worker and start no others.
                with on_cores(count), mock.patch("multiprocessing.parent_process", return_value=None):
                    took[count] += seconds(job, path, time.perf_counter)
        yield _ratio(f"{what}, times as fast on two cores", took, 1, 2, "", len(filings))


def _ratio(what: str, took: Counter, ours: object, theirs: object, aim: str, files: int):
    return timing(
        what, took[ours] / took[theirs], aim, f"{took[ours] / files:.2f} and {took[theirs] / files:.2f} s a file"
    )


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def in_turns(paths: list[Path], **sides: Callable[[Path], object]) -> Counter:
    """Return each side's seconds for all the files."""
    for side in sides.values():
        seconds(side, min(paths, key=lambda path: path.stat().st_size))
    return sum((Counter({name: seconds(side, path) for name, side in sides.items()}) for path in paths), Counter())


def seconds(job: Callable[[Path], object], path: Path, clock: Callable[[], float] = time.process_time) -> float:
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, TIEOUT_CACHE_DIR=empty):
        gc.collect()  # so that no side clears up after another
        started = clock()
        job(path)
        return clock() - started


def laid_out(path: Path) -> None:
    read_file(path, Options())


def check(path: Path, memo: str = MEMO) -> None:
    tieout.check(memo, path)


def ask(path: Path) -> None:
    tieout.Conversation(path).ask(QUESTION)


def facts(path: Path) -> None:
    list(tieout.load(path)._sources[0].facts)


def bare(path: Path) -> None:
    with pypdfium2.PdfDocument(path) as pdf:
        for page in pdf:
            page.get_textpage().get_text_range()
            page.close()


def pdfplumber_tables(path: Path) -> tuple[float, int]:
    """Return the seconds that all pages would take, and how many they are."""
    with pdfplumber.open(path) as pdf:
        step = max(1, len(pdf.pages) // SAMPLE)
        sample, started = pdf.pages[step // 2 :: step], time.process_time()
        for page in sample:
            page.extract_tables()
            page.close()
        return (time.process_time() - started) * len(pdf.pages) / len(sample), len(pdf.pages)


def edgartools_tables(path: Path) -> None:
    from edgar.documents import parse_html

    assert [table.to_dataframe() for table in parse_html(path.read_text("utf-8")).tables]


def arelle_facts(path: Path) -> None:
    from arelle.Cntlr import Cntlr

    controller = Cntlr(logFileName="logToBuffer", disable_persistent_config=True)
    controller.webCache.workOffline = True
    assert controller.modelManager.load(str(path)).facts
    controller.close()
