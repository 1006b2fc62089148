"""What the sources hold, by whom it is about: places in statistics, and the owners of reports."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import PurePath

from tieout.core.cldr import territories
from tieout.core.evidence import Evidence
from tieout.facts.source import Source
from tieout.facts.terms import WEAK
from tieout.match.index import Index
from tieout.match.items import Item, ideas_in
from tieout.read.document import Passage, Text

Ideas = frozenset[str]
_SHORTEST, _LONGEST = 60, 2500  # characters of a passage
_NOT_A_NAME = re.compile(r"\d{2,}[kq]?|k|q\d?|fy\d*|annual|report|[aå]rsredovisning", re.IGNORECASE)


def telling(text: str) -> Ideas:
    """Return a text's ideas, without those that most labels have, such as "total"."""
    return ideas_in(text) - WEAK


@dataclass(frozen=True, eq=False)
class Entity:
    """A place with its statistics by their titles, or the owner of a report."""

    name: str
    statistics: dict[str, list[Item]] = field(default_factory=dict)
    report: Source | None = None
    whole: Index | None = field(default=None, repr=False)  # that of all the sources, if its report is the only one

    @cached_property
    def index(self) -> Index:
        """An index of its own figures, so that what is found for it does not depend on the other entities."""
        if self.report:
            return self.whole or Index([self.report])
        # One row stands for each title, or two editions would split its probability. An index changes its items.
        items = [replace(first) for first, *_ in self.statistics.values()]
        return Index(list(dict.fromkeys(item.source for item in items)), items)

    @property
    def names(self) -> tuple[str, ...]:
        """All that a question may call it."""
        owner = self.report.entity if self.report else None
        others = (owner.name, *owner.short_names) if owner else ()
        return self.name, *others, *([_name_in_file(self.report)] if self.report else ())


class Library:
    def __init__(self, sources: Sequence[Source], index: Index) -> None:
        self.sources, self.index = sorted(sources, key=lambda source: source.name), index

    @cached_property
    def places(self) -> dict[Ideas, Entity]:
        """The countries and regions, by the ideas of their names, so that "UAE" and "United Arab Emirates" are one."""
        rows = [(item, name) for item in self.index.items if (name := _place_of(item))]
        sharing = Counter((source, _short(name)) for source, name in {(item.source, name) for item, name in rows})
        found: dict[Ideas, Entity] = {}
        for item, name in rows:
            is_short = ideas_in(name) not in countries() and sharing[item.source, _short(name)] == 1
            name = _short(name) if is_short else name  # "Egypt, Arab Rep."
            entity = found.setdefault(ideas_in(name), Entity(countries().get(ideas_in(name), name)))
            entity.statistics.setdefault(statistic_title(item), []).append(item)
        return {ideas: entity for ideas, entity in found.items() if ideas}

    @cached_property
    def reports(self) -> list[Entity]:
        """The owner of each other source that has a table."""
        tabled = {item.source for item in self.index.items if not item.mentions}
        tabled -= {rows[0].source for place in self.places.values() for rows in place.statistics.values()}
        whole = self.index if len(self.sources) == 1 else None
        return [Entity(_owner_of(source), report=source, whole=whole) for source in self.sources if source in tabled]

    def mentions(self, name: str) -> bool:
        wanted = ideas_in(name)
        if any(wanted <= telling(source.name) for source in self.sources):
            return True
        titles = {item.title for item in self.index.items}
        blocks = (block for source in self.sources for block in source.document.blocks)
        texts = chain(titles, (block.text for block in blocks if isinstance(block, Passage)))
        return any(wanted <= ideas_in(text) for text in texts)

    def passages(self, wanted: Ideas, sources: Iterable[Source], most: int, cue: str) -> list[Evidence]:
        """Return the paragraphs that have most of some ideas. Rare ideas and the cue count more, and length less."""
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
    return {ideas_in(name): name for code, name in territories("en").items() if code.isalpha()}


def _place_of(item: Item) -> str | None:
    first = item.facts[0]
    if item.mentions or item.is_change or not first.period:
        return None
    if first.series and first.series.entity:
        return first.series.entity
    is_plain_table = not item.source.document.page_count and item.source.sections[-1].kind == "front"
    return first.label if is_plain_table and ideas_in(first.label) in countries() else None


def statistic_title(item: Item) -> str:
    """Return what a place's row measures: its indicator and column, or else its heading or its file's name."""
    first = item.facts[0]
    column = "" if ideas_in(item.column) <= WEAK else item.column
    named = ", ".join(dict.fromkeys(filter(None, (first.series.indicator if first.series else None, column))))
    named = column if ideas_in(named) == ideas_in(column) else named
    return named or "".join(first.section[-1:]) or re.sub(r"[\W_]+", " ", PurePath(item.source.name).stem)


def _short(name: str) -> str:
    return re.split(r"[,(]", name)[0].strip()


def _owner_of(source: Source) -> str:
    return source.entity.short_name if source.entity else _name_in_file(source)


def _name_in_file(source: Source) -> str:
    stem = PurePath(source.name).stem
    return " ".join(word.title() for word in re.findall(r"[^\W_]+", stem) if not _NOT_A_NAME.fullmatch(word)) or stem
