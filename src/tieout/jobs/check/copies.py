"""Finding the draft among its sources, where it would bear out its own errors."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import PurePath

from tieout.core.findings import Finding
from tieout.facts.chunks import Chunk
from tieout.facts.prose import sentences
from tieout.facts.source import Source
from tieout.read.document import Block, Document, Passage
from tieout.read.drafts import markdown_of

_WORD = re.compile(r"[^\W_]+")
_ALIKE = 0.8  # the share of its pairs of words that another version of a text has
_LONG = 50  # words; a shorter text may be like its source because it quotes it


def without_copies(draft: Document, is_file: bool, sources: Sequence[Source]) -> tuple[list[Source], list[Finding]]:
    """Return the sources that are not the draft, a copy or another version of it, and a finding for each that is."""
    body = list(_words(draft.blocks))
    whole, findings = [*body, *_words(draft.margins)], []
    may_quote = not is_file and _is_one_sentence(draft)

    def is_draft(source: Source) -> bool:
        document, most = source.document, int(len(whole) / _ALIKE) + 1
        if source.sketch and any(islice(_words(source.sketch.document.blocks), most, None)):
            return False  # even its thin copy is too long
        said = list(islice(_words(document.blocks), most + 1))
        if not said or (may_quote and (isinstance(source, Chunk) or len(sources) == 1)):
            return False
        if len(document.text) < 2 * len(draft.text) and document.text.split() == draft.text.split():
            return True  # though as a source it may have been read as something else, such as CSV
        if said == body or [*said, *_words(document.margins)] == whole:
            return True
        is_akin = is_file and _have_one_name(draft.source, document.source)
        is_checked = any(doubt.rule == "checked_draft" for doubt in document.doubts)
        is_beside = len(body) >= _LONG and len(sources) > 1 and not isinstance(source, Chunk)
        return (is_akin or is_checked or is_beside) and len(said) <= most and _are_alike(said, body)

    def kept(source: Source) -> Source | None:
        if is_draft(source):
            message = f"{PurePath(source.name).name} is the draft or a version of it, and was not used as a source."
            findings.append(Finding("own_source", "low", message))
            return None
        attached = [kept(one) for one in source.attached]
        if attached == list(source.attached):
            return source
        return Source(replace(source.document, attachments=tuple(one.document for one in attached if one)))

    return list(filter(None, map(kept, sources))), findings


def _words(blocks: Iterable[Block]) -> Iterator[str]:
    """In one order for all formats. Only as much of a long source is looked at as is asked for."""
    return (word[0] for text in markdown_of(blocks) for word in _WORD.finditer(text))


def _is_one_sentence(draft: Document) -> bool:
    texts = [block.text for block in draft.blocks if isinstance(block, Passage)]
    return len(texts) == len(draft.blocks) == 1 and len(list(sentences(texts[0]))) == 1


def _have_one_name(one: str, other: str) -> bool:
    """As "memo.docx" and "memo v1.pdf" have."""
    shorter, longer = sorted((_WORD.findall(PurePath(name).stem.lower()) for name in (one, other)), key=len)
    return bool(shorter) and set(shorter) <= set(longer)


def _are_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    shared = Counter(pairwise(one)) & Counter(pairwise(other))
    return shared.total() >= _ALIKE * (max(len(one), len(other), 2) - 1)
