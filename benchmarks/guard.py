"""How long the guard takes for an answer against five chunks that it has never seen.

The answer is a true sentence that a company wrote about a table, with a citation marker. The chunks are that table and
four pieces of other reports, each of about 1,000 characters. No chunk is used twice, and reading them is in the time.
"""

import textwrap
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median, quantiles

from cases import cases
from page import timing

import tieout

CHUNKS, SIZE, WARM_UP = 5, 1000, 5  # the size is in characters


def pieces(text: str) -> Iterator[str]:
    """Cut a text at its lines and words, as a retriever's splitter does."""
    piece = ""
    for line in (part for whole in text.splitlines() for part in textwrap.wrap(whole, SIZE) or [""]):
        if len(piece) + len(line) > SIZE:
            yield piece
            piece = ""
        piece += f"{line}\n"


def rounds(folder: Path) -> Iterator[tuple[str, list[str]]]:
    pages = dict.fromkeys(file for case in cases(folder, "findver") for file in case["files"])
    others = iter(
        dict.fromkeys(one for page in pages for one in pieces(page.read_text("utf-8")) if len(one) > SIZE / 2)
    )
    answers = {case["files"][0]: case["text"] for case in cases(folder, "company-prose") if case["true"]}
    for table, answer in answers.items():
        yield f"{answer} [1]", [table.read_text("utf-8"), *(next(others) for _ in range(CHUNKS - 1))]


def milliseconds(answer: str, chunks: list[str]) -> tuple[float, float, int]:
    """Return the CPU time of a check, the part of it that reads the chunks, and how many figures it judged."""
    started = time.process_time()
    sources = tieout.load([tieout.Text(chunk) for chunk in chunks])
    tieout.check("", sources)  # makes their facts and the index
    read = time.process_time()
    figures = sum(claim.verdict != "skipped" for claim in tieout.check(answer, sources).claims)
    return 1000 * (time.process_time() - started), 1000 * (read - started), figures


def measure(data: Path):
    times, reading, figures = zip(*[milliseconds(*one) for one in rounds(data)][WARM_UP:], strict=True)
    behind = (
        f"{len(times)} answers of {mean(figures):.1f} figures; nine in ten within {quantiles(times, n=10)[-1]:.0f} ms;"
        f" reading takes {sum(reading) / sum(times):.0%}"
    )
    yield "guard", timing("an answer against five new chunks, median ms", median(times), "30 or less", behind)
