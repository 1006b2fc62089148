"""Tagged filings as labelled facts: each is read with its tags set aside, and the tags say what was meant."""

import lzma
import pickle
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tieout.core.facts import Fact
from tieout.facts.source import Source
from tieout.facts.tables import FactTable
from tieout.match.itemising import read_items
from tieout.match.items import Item
from tieout.read import read_bytes
from tieout.read.document import Document
from tieout.read.options import Options
from tieout.read.tags import Tag, Tags

_COVER = 60  # blocks


class Cell(NamedTuple):
    row: int
    column: int
    fact: Fact  # as it is inferred
    tag: Tag


def read_filing(path: Path) -> Document:
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    return read_bytes(data, f"{path.name.partition('.')[0]}.html", Options())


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


class Filing(NamedTuple):
    """A filing as the matcher sees it, and the tag of each of its facts that has one, by the fact's place."""

    source: Source
    items: list[Item]
    tags: dict[tuple[int, int], Tag]


def itemised(path: Path, kept: Path) -> Filing:
    """Return a filing's items, read without its tags. They are kept in a folder, since each stage needs them."""
    if not (file := kept / f"{path.name}.pickle").exists():
        document = read_filing(path)
        whole = Source(replace(document, tags=Tags()))
        items = read_items(whole)
        spans = (fact.evidence.span for item in items for fact in item.facts)
        tags = {span: tag for span in spans if (tag := document.tags.within(span))}
        source = Source(replace(whole.document, blocks=document.blocks[:_COVER], text=""))
        source._outline = whole._outline
        groups = {id(item.group): object() for item in items}
        for item in items:
            item.source, item.group = source, groups[id(item.group)]
        file.write_bytes(pickle.dumps(Filing(source, items, tags)))
    return pickle.loads(file.read_bytes())
