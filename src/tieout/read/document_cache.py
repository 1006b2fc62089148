"""Long PDFs are kept on disk as they were read, so that a second command need not read them again."""

import hashlib
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple, overload

from tieout.core import pickling
from tieout.core.cache import Records
from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.read.document import LONG, Block, Document, Passage
from tieout.read.options import Options

_WHOLE = "whole"


class _Kept(NamedTuple):
    """A document without its file, and with each page's blocks packed on their own."""

    pages: list[bytes]
    counts: list[int]  # of each page's blocks
    convention: Convention
    margins: tuple[Passage, ...]
    page_count: int
    doubts: tuple[Finding, ...]
    slants: dict[int, float]
    skipped: frozenset[int]
    unseen: frozenset[int]


def kept_or_read(data: bytes, source: str, options: Options, read: Callable[[], Document]) -> Document:
    """Nothing is kept of a file that needs a password, nor of one that a later try might read more of."""
    key = None if options.password else f"{hashlib.sha256(data).hexdigest()} {options.locale} {_engine()}"
    records, part = Records[_Kept](key), options.skim.name if options.skim else _WHOLE
    if kept := records.get(part) or (records.get(_WHOLE) if options.skim else None):
        document = _restored(kept, data, source, options)
    else:
        document = read()
        if not key or document.page_count < LONG or document.unread or document.attachments:
            return document
        records.put(part if document.skipped else _WHOLE, _packed(document), is_packed=True)
    # A given scale changes the facts, but not how the pages are read.
    return document.known_as(f"{key} {part if document.skipped else _WHOLE} {options.scale}")


def packed(document: Document) -> Document:
    """Return a kept document with its pages packed, so that it takes little room until they are looked at."""
    assert document.cache_key
    kept = document.blocks.kept if isinstance(document.blocks, _PackedBlocks) else _packed(document)
    return _restored(kept, document.original, document.source, document.options).known_as(document.cache_key)


def _engine() -> int:
    """Tells one installation of PDFium from another, without loading it."""
    found = find_spec("pypdfium2")
    return Path(found.origin).stat().st_mtime_ns if found and found.origin else 0


def _packed(document: Document) -> _Kept:
    pages = [tuple(blocks) for _, blocks in groupby(document.blocks, lambda block: block.lines[0].page)]
    return _Kept(
        [zlib.compress(pickling.dumps(blocks), level=1) for blocks in pages],
        [len(blocks) for blocks in pages],
        document.convention,
        document.margins,
        document.page_count,
        document.doubts,
        dict(document.slants),
        document.skipped,
        document.unseen,
    )


def _restored(kept: _Kept, data: bytes, source: str, options: Options) -> Document:
    return Document(
        source,
        _PackedBlocks(kept),
        kept.convention,
        kept.margins,
        kept.page_count,
        original=data,
        options=options,
        doubts=kept.doubts,
        slants=kept.slants,
        skipped=kept.skipped,
        unseen=kept.unseen,
    )


class _PackedBlocks(Sequence[Block]):
    """A page is unpacked when it is first looked at. Most commands look at few."""

    def __init__(self, kept: _Kept) -> None:
        self.kept, self._starts = kept, [0, *accumulate(kept.counts)]
        self._unpacked: dict[int, tuple[Block, ...]] = {}

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Block]:
        return (block for page in range(len(self.kept.pages)) for block in self._page(page))

    @overload
    def __getitem__(self, index: int) -> Block: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Block, ...]: ...

    def __getitem__(self, index: int | slice) -> Block | tuple[Block, ...]:
        if isinstance(index, slice):
            return tuple(self[at] for at in range(len(self))[index])
        at = range(len(self))[index]
        page = bisect_right(self._starts, at) - 1
        return self._page(page)[at - self._starts[page]]

    def _page(self, page: int) -> tuple[Block, ...]:
        if page not in self._unpacked:  # threads must all get the same blocks, since some are told apart by identity
            self._unpacked.setdefault(page, pickling.loads(zlib.decompress(self.kept.pages[page])))
        return self._unpacked[page]
