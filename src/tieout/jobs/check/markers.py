"""Citation markers such as [1] and [chunk-7]. They are no numbers, and a figure must be in the chunk that one names."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.facts.chunks import Chunk
from tieout.facts.prose import sentences
from tieout.facts.source import Source
from tieout.jobs.check.results import FAILING, Check, Claim
from tieout.match.index import Index
from tieout.match.stored_items import items_of
from tieout.read.document import Block, Document, Passage
from tieout.read.drafts import is_markdown
from tieout.read.kinds import as_json
from tieout.read.text import read_markdown

_KIND = r"(?:source|doc(?:ument)?|chunk|ref(?:erence)?|passage|context|cite|citation|källa|quelle)s?"
_IN_PROSE = re.compile(
    r" ?(?:\[\[?\^?(?P<square>[^\[\]\n]{1,200})\]\]?(?:\([^()\s]*\))?|【(?P<thick>[^【】†]{1,80})(?:†[^【】]*)?】"
    rf"|\((?P<round>{_KIND}[^()\n]{{1,200}})\))",
    re.IGNORECASE,
)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_OBJECT = re.compile(r"\{[^{}]*\}")
_IN_OBJECT = re.compile(rf'"{_KIND}(?:_?ids?)?"\s*:\s*(?P<value>"[^"\n]*"|\d+|\[[^\[\]]*\])', re.IGNORECASE)
_NUMBER = re.compile(rf"(?:{_KIND}[ :#_-]*)?(\d{{1,3}})(?: ?[-–] ?(\d{{1,2}}))?", re.IGNORECASE)
_AROUND_NAME = re.compile(rf"^{_KIND}[ :]+|,? (?:page|p\.) ?\d+$", re.IGNORECASE)
_BETWEEN_LABELS = re.compile(r"[,;](?! ?page| ?p\.)| and ")
_FROM_ZERO = re.compile(rf"[\[【](?:{_KIND}\W?)?0[\]】,]", re.IGNORECASE)
_HIDDEN = "\u200b"  # readers drop it, and it keeps the offsets
_MOST_RECHECKS = 16  # sets of chunks that a draft is judged by anew; each costs one more reading of it


class Marker(NamedTuple):
    """Markers side by side, as in "[1][2]", are one."""

    start: int
    end: int
    sources: frozenset[str]  # the names of those that it cites
    unknown: frozenset[str]  # its numbers that no source has


class Markers:
    """`draft` is the draft as it reads without them."""

    def __init__(self, draft: Document, sources: Sequence[Source]) -> None:
        """`sources` are in the order in which they were given."""
        self._text, self._is_json = draft.text, bool(as_json(draft.text))
        self._chunks = [source.name for source in sources if isinstance(source, Chunk)]
        self._first = 0 if _FROM_ZERO.search(draft.text) else 1
        self._named: dict[str, set[str]] = {}
        self._numbered: dict[int, set[str]] = {}
        for source in sources:
            path, labels = PurePath(source.name), source.labels if isinstance(source, Chunk) else ()
            for label in (source.name, path.name, path.stem, *labels):
                self._named.setdefault(label.casefold(), set()).add(source.name)
                if number := _NUMBER.fullmatch(label):
                    self._numbered.setdefault(int(number[1]), set()).add(source.name)
        self._markers = list(self._joined(self._in_text()))
        self.draft = self._without_markers(draft) if self._markers and not self._is_json else draft

    def _in_text(self) -> Iterator[Marker]:
        """In JSON, "[1]" outside a string is a list."""
        spans = [one.span() for one in _STRING.finditer(self._text)] if self._is_json else [(0, len(self._text))]
        found = (one for span in spans for one in _IN_PROSE.finditer(self._text, *span))
        return filter(None, (self._marker(one, one[one.lastgroup or 0]) for one in found))

    def _marker(self, found: re.Match[str], inside: str) -> Marker | None:
        """Return None if the brackets hold anything but names of sources and small numbers."""
        cited: dict[str, set[str]] = {}
        for said in [inside] if inside.casefold() in self._named else map(str.strip, _BETWEEN_LABELS.split(inside)):
            bare = _AROUND_NAME.sub("", said)
            if named := self._named.get(said.casefold()) or self._named.get(bare.casefold()):
                cited[said] = named
            elif number := _NUMBER.fullmatch(bare):
                cited |= {str(n): self._by_number(n) for n in range(int(number[1]), int(number[2] or number[1]) + 1)}
            else:
                return None
        unknown = frozenset(label for label, names in cited.items() if not names)
        return Marker(*found.span(), frozenset[str]().union(*cited.values()), unknown) if cited else None

    def _by_number(self, number: int) -> set[str]:
        """A number counts the chunks, or ends the name of one, as in "chunk-7". Where these differ, either will do."""
        place = number - self._first
        return {*self._chunks[place : place + 1], *self._numbered.get(number, ())}

    def _joined(self, markers: Iterator[Marker]) -> Iterator[Marker]:
        last = next(markers, None)
        for marker in markers:
            assert last
            if self._text[last.end : marker.start] in ("", ","):
                last = Marker(last.start, marker.end, last.sources | marker.sources, last.unknown | marker.unknown)
            else:
                yield last
                last = marker
        yield from [last] if last else ()

    def _without_markers(self, draft: Document) -> Document:
        letters = list(self._text)
        for marker in self._markers:
            letters[marker.start : marker.end] = _HIDDEN * (marker.end - marker.start)
        if is_markdown(draft) and not draft.margins:
            return replace(read_markdown("".join(letters), draft.source, draft.options), text=draft.text)
        return replace(draft, blocks=[shown for block in draft.blocks if (shown := _shown(block, letters))])

    @cached_property
    def _stretches(self) -> list[int]:
        """Where each sentence, table row or JSON string starts. A marker after a full stop is still before it."""
        if self._is_json:
            return [0, *(edge for one in _STRING.finditer(self._text) for edge in one.span())]
        starts = [0]
        for block in self.draft.blocks:
            firsts = [line.cells[0].places[0] for line in block.lines]
            rows = firsts[:1] if isinstance(block, Passage) else firsts
            starts += (self._text.rfind("\n", 0, first) + 1 for first in rows)
            if isinstance(block, Passage):
                starts += (block.content.places[start] for start, _ in sentences(block.text) if start)
        return sorted(starts)

    @cached_property
    def _objects(self) -> list[Marker]:
        """The objects of a JSON draft that name their source in a key, each as a marker of its own extent."""
        objects = _OBJECT.finditer(self._text) if self._is_json else ()
        keyed = ((one, key) for one in objects if (key := _IN_OBJECT.search(one[0])))
        return list(filter(None, (self._marker(one, re.sub(r'["\[\]]', "", key["value"])) for one, key in keyed)))

    def _of(self, claim: Claim) -> Marker | None:
        """Return the next marker in a claim's sentence, or else the one before it there."""
        at = bisect_left(self._markers, claim.end, key=lambda marker: marker.end)
        for marker in reversed(self._markers[max(0, at - 1) : at + 1]):
            if bisect_right(self._stretches, marker.end - 1) == bisect_right(self._stretches, claim.start):
                return marker
        at = bisect_left(self._objects, claim.end, key=lambda marker: marker.end)
        return next((one for one in self._objects[at : at + 1] if one.start <= claim.start), None)

    def applied(self, result: Check, index: Index, claims_by: Callable[[Index], Sequence[Claim]]) -> Check:
        """Return a check with each figure held to the sources that its marker names."""
        rechecks: dict[frozenset[str], dict[int, Claim]] = {}

        def held(claim: Claim) -> Claim:
            marker = self._of(claim) if claim.verdict != "skipped" else None
            if not marker or not (names := marker.sources):
                return claim
            is_pure_arithmetic = claim.verdict == "derived" and not claim.evidence
            if is_pure_arithmetic or any(_is_in(place, names) for place in claim.evidence):
                return replace(claim, cited=True)
            if names not in rechecks and len(rechecks) < _MOST_RECHECKS:
                items = [item for source in index.sources if source.name in names for item in items_of(source)]
                rechecks[names] = {one.start: one for one in claims_by(Index(index.sources, items))}
            return replace(self._by_cited(claim, rechecks.get(names, {}).get(claim.start), marker, index), cited=True)

        claims = tuple(map(held, result.claims))
        return replace(result, claims=claims, findings=(*result.findings, *self._findings()))

    def _by_cited(self, claim: Claim, alone: Claim | None, marker: Marker, index: Index) -> Claim:
        """Return the verdict on a claim whose evidence is in other sources. `alone` is that by the cited ones only."""
        if alone and alone.verdict in ("supported", "derived") and claim.error in (None, "digits", "arithmetic"):
            return alone
        if claim.verdict in FAILING:
            return claim
        printing = (fact for place in claim.evidence for _, fact in index.printing(place.text))
        is_denied = alone and alone.verdict == "contradicted" and alone.error != "scale"
        if not is_denied and any(_is_in(fact.evidence, marker.sources) for fact in printing):
            return claim  # a chunk that lost its header has the digits, and another says what they mean
        cited, right = self._called(sorted(marker.sources)), self._called([place.source for place in claim.evidence])
        reason = f"The figure holds, but is not in {cited}, which is cited for it. It is in {right}."
        return replace(claim, verdict="contradicted", error="citation", reason=reason, _citation="")

    def _called(self, names: Sequence[str]) -> str:
        """Return the sources as the draft should cite them."""

        def called(name: str) -> str:
            is_counted = name in self._chunks and not self._numbered
            return f"[{self._chunks.index(name) + self._first}] ({name})" if is_counted else f"[{PurePath(name).name}]"

        return " and ".join(map(called, dict.fromkeys(names)))

    def _findings(self) -> Iterator[Finding]:
        unknown = sorted({f"[{label}]" for marker in self._markers for label in marker.unknown})
        if unknown and self._chunks:
            message = f"No source is {', '.join(unknown[:5])}, which the text cites."
            yield Finding("unknown_marker", "medium", message, suggestion="Give the chunks in the prompt's order.")


def _is_in(place: Evidence, names: frozenset[str]) -> bool:
    return any(place.source == name or place.source.startswith(f"{name}/") for name in names)


def _shown(block: Block, letters: Sequence[str]) -> Block | None:
    """Return a block without the letters that are hidden, or None if it has no others."""
    if not isinstance(block, Passage):
        return block
    kept = [pair for pair in zip(block.text, block.content.places, strict=True) if letters[pair[1]] != _HIDDEN]
    text, places = "".join(letter for letter, _ in kept), [place for _, place in kept]
    return replace(block, content=replace(block.content, text=text, places=places)) if text.strip() else None
