"""Tagged filings as labelled facts: each is read with its tags set aside, and the tags say what was meant."""

import lzma
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tieout.core.facts import Fact
from tieout.facts.source import Source
from tieout.facts.tables import FactTable
from tieout.read import read_bytes
from tieout.read.document import Document
from tieout.read.options import Options
from tieout.read.tags import Tag, Tags


class Cell(NamedTuple):
    row: int
    column: int
    fact: Fact  # as it is inferred
    tag: Tag


def read_filing(path: Path) -> Document:
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    return read_bytes(data, "filing.html", Options())


def company_of(path: Path) -> str:
    """Return what the files of one company share: "acme" for acme_2024_10k.htm.xz."""
    return re.sub(r"_\d{4}(?:q\d|_10|-\d\d).*", "", path.name)


def labelled_tables(document: Document) -> Iterator[tuple[FactTable, list[Cell]]]:
    """Yield each table that has tagged cells, as it is read without the tags, and those cells."""
    for section in Source(replace(document, tags=Tags())).sections:
        for table in section.tables:
            placed = ((r, c, fact) for r, row in enumerate(table.grid) for c, fact in enumerate(row) if fact)
            cells = [
                Cell(r, c, fact, tag) for r, c, fact in placed if (tag := document.tags.within(fact.evidence.span))
            ]
            if cells:
                yield table, cells
