"""Pages of placed words into a Document, whether they were typed or scanned."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from tieout.core.findings import Finding, Severity
from tieout.read.assembly import convention_of
from tieout.read.document import Document, Line, Passage
from tieout.read.layout.blocks import blocks_of
from tieout.read.layout.margins import without_margins
from tieout.read.options import Options

_RESCAN = "Look at what is there, or scan it again at 200 dpi or more."


class Flaw(NamedTuple):
    """Why a page was not read, or not all of it."""

    cause: str
    remedy: str = "Look at what is there, or get a copy with a text layer."
    severity: Severity = "medium"


BENT = Flaw("not read: too curved or tilted to follow its rows", "Lay it flat, and scan or photograph it from above.")


def flaw_in(scanned: list[Line]) -> Flaw | None:
    certainties = [word.certainty or 0 for line in scanned for word in line.words]
    if not certainties:
        return Flaw("not read: OCR found no text", _RESCAN)
    return Flaw("read only in part: OCR is unsure of much of the text", _RESCAN) if fmean(certainties) < 0.7 else None


def document_of(
    source: str,
    data: bytes,
    options: Options,
    pages: list[list[Line]],
    flaws: dict[int, Flaw],
    slants: dict[int, float],
    skipped: frozenset[int] = frozenset(),
) -> Document:
    bodies, margins = without_margins(pages, len(skipped))
    printed = "\n".join(cell.text for body in bodies for line in body for cell in line.cells)
    convention, doubts = convention_of(printed, options)
    return Document(
        source,
        blocks_of(bodies),
        convention,
        tuple(Passage.of([line]) for line in margins),
        len(pages),
        tuple(_findings(flaws)),
        data,
        options,
        doubts=doubts,
        slants=slants,
        skipped=skipped,
    )


def _findings(flaws: dict[int, Flaw]) -> Iterator[Finding]:
    for flaw in dict.fromkeys(flaws[number] for number in sorted(flaws)):
        numbers = sorted(number for number in flaws if flaws[number] == flaw)
        message = f"{'Pages' if len(numbers) > 1 else 'Page'} {_ranges(numbers)} {flaw.cause}."
        yield Finding("unread_page", flaw.severity, message, suggestion=flaw.remedy)


def _ranges(numbers: list[int]) -> str:
    starts = [number for number in numbers if number - 1 not in numbers]
    ends = [number for number in numbers if number + 1 not in numbers]
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))
