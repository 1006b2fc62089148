"""What the sources hold, by whom it is about: places in statistics, and the owners of reports."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, cached_property
from itertools import chain
from pathlib import PurePath

from tieout.core.cldr import territories
from tieout.core.errors import UsageError
from tieout.core.evidence import Evidence
from tieout.facts.source import Source
from tieout.facts.terms import WEAK, terms
from tieout.jobs.extract.choice import chosen
from tieout.jobs.extract.extract import extract_fields
from tieout.jobs.extract.results import Field
from tieout.match.index import Index
from tieout.match.items import Item
from tieout.match.series import TimeSeries
from tieout.read.document import Passage, Text

Ideas = frozenset[str]
_UNTELLING = frozenset(("total", "rate", "share", "number", "cost", "value", "net", "year", "activity", "item"))
_SHORTEST, _LONGEST = 60, 2500  # characters of a passage
_NOT_A_NAME = re.compile(r"\d{2,}[kq]?|k|q\d?|fy\d*|annual|report|[aå]rsredovisning", re.IGNORECASE)


def ideas_of(text: str) -> Ideas:
    return frozenset(term.idea for term in terms(text))


def gist(text: str) -> Ideas:
    """What tells one measure's name from another's: "unemployment rate" is "total unemployment"."""
    return ideas_of(text) - _UNTELLING


def telling(text: str) -> Ideas:
    return ideas_of(text) - WEAK


@dataclass(frozen=True, eq=False)
class Entity:
    """A place with its statistics by their titles, or the owner of a report."""

    name: str
    statistics: dict[str, list[Item]] = field(default_factory=dict)
    report: Source | None = None
    looked_up: dict[str, list[TimeSeries]] = field(default_factory=dict, repr=False)  # in its report, by measure


class Library:
    def __init__(self, sources: Sequence[Source], index: Index) -> None:
        self.sources, self.index = sorted(sources, key=lambda source: source.name), index
        self._indexes = {self.sources[0]: index} if len(self.sources) == 1 else {}
        self._fields: dict[Source, Mapping[str, Field]] = {}

    def index_of(self, report: Source) -> Index:
        """Its own, so that what is found in a report does not depend on what lies beside it."""
        if report not in self._indexes:
            self._indexes[report] = Index([report])
        return self._indexes[report]

    def field_of(self, report: Source, measure: str) -> Field | None:
        """What `extract` accepts for a measure, if a schema is for that kind of report and has it."""
        if report not in self._fields:
            self._fields[report] = {}
            with suppress(UsageError):
                self._fields[report] = extract_fields(*chosen(report, None)).fields
        found = self._fields[report].get(measure.lower().replace(" ", "_"))
        return found if found and found.status == "accepted" and isinstance(found.value, Decimal) else None

    @cached_property
    def places(self) -> dict[Ideas, Entity]:
        """By the ideas of their names, so that "UAE" and "United Arab Emirates" are one."""
        rows = [(item, name) for item in self.index.items if (name := _place_of(item))]
        sharing = Counter((source, _short(name)) for source, name in {(item.source, name) for item, name in rows})
        found: dict[Ideas, Entity] = {}
        for item, name in rows:
            is_short = ideas_of(name) not in countries() and sharing[item.source, _short(name)] == 1
            name = _short(name) if is_short else name  # "Egypt, Arab Rep."
            entity = found.setdefault(ideas_of(name), Entity(countries().get(ideas_of(name), name)))
            entity.statistics.setdefault(_title_of(item), []).append(item)
        return {ideas: entity for ideas, entity in found.items() if ideas}

    @cached_property
    def reports(self) -> list[Entity]:
        """Every other source with a table, under the name in its file's name."""
        tabled = {item.source for item in self.index.items if not item.mentions}
        tabled -= {rows[0].source for place in self.places.values() for rows in place.statistics.values()}
        return [Entity(_owner_of(source), report=source) for source in self.sources if source in tabled]

    def mentions(self, name: str) -> bool:
        wanted = ideas_of(name)
        if any(wanted <= telling(source.name) for source in self.sources):
            return True
        titles = {item.title for item in self.index.items}
        blocks = (block for source in self.sources for block in source.document.blocks)
        texts = chain(titles, (block.text for block in blocks if isinstance(block, Passage)))
        return any(wanted <= ideas_of(text) for text in texts)

    def passages(self, wanted: Ideas, sources: Iterable[Source], most: int, cue: str) -> list[Evidence]:
        """The paragraphs with most of some ideas. Rare ideas and the cue count more, and length counts against."""
        within = set(sources)
        found = [(s, text, ideas & wanted, len(ideas)) for s, text, ideas in self._passages if s in within]
        counts = Counter(idea for _, _, shared, _ in found for idea in shared)
        scored = [
            (sum(math.log(1 + len(found) / counts[idea]) for idea in sorted(shared)) / (20 + size) ** 0.5, source, text)
            for source, text, shared, size in found
            if len(shared) >= min(2, len(wanted)) > 0
        ]
        scored.sort(key=lambda one: -one[0] * (2 if re.search(cue, one[2].text, re.IGNORECASE) else 1))
        return [text.evidence(source.name) for _, source, text in scored[:most]]

    @cached_property
    def _passages(self) -> list[tuple[Source, Text, Ideas]]:
        blocks = ((source, block) for source in self.sources for block in source.document.blocks)
        return [
            (source, block.content, telling(block.text))
            for source, block in blocks
            if isinstance(block, Passage) and _SHORTEST <= len(block.text) <= _LONGEST
        ]


@cache
def countries() -> dict[Ideas, str]:
    return {ideas_of(name): name for code, name in territories("en").items() if code.isalpha()}


def _place_of(item: Item) -> str | None:
    first = item.facts[0]
    if item.mentions or item.is_change or not first.period:
        return None
    if first.series and first.series.entity:
        return first.series.entity
    is_plain_table = not item.source.document.page_count and item.source.sections[-1].kind == "front"
    return first.label if is_plain_table and ideas_of(first.label) in countries() else None


def _title_of(item: Item) -> str:
    first = item.facts[0]
    column = "" if ideas_of(item.column) <= WEAK else item.column
    named = ", ".join(dict.fromkeys(filter(None, (first.series.indicator if first.series else None, column))))
    named = column if ideas_of(named) == ideas_of(column) else named
    return named or "".join(first.section[-1:]) or re.sub(r"[\W_]+", " ", PurePath(item.source.name).stem)


def _short(name: str) -> str:
    return re.split(r"[,(]", name)[0].strip()


def _owner_of(source: Source) -> str:
    stem = PurePath(source.name).stem
    return " ".join(word.title() for word in re.findall(r"[^\W_]+", stem) if not _NOT_A_NAME.fullmatch(word)) or stem
