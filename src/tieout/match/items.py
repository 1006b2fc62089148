"""Facts gathered into items: one thing that a source measures, with its figure for each period."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple

from tieout.core.amounts import Amount
from tieout.core.facts import PART_SEPARATOR, Fact
from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.grammar import CUES, FILLER, SIGNS
from tieout.facts.parts import STATEMENTS
from tieout.facts.source import Source
from tieout.facts.terms import SIGNED, UNSIGNED, is_listed, places, terms
from tieout.language import periods
from tieout.taxonomy import concepts

Name = Mapping[str, str]  # each idea with its spelling
Line = int | tuple[str, tuple[str, ...]]  # a row's number, or the label and section of rows that continue each other
STATISTICS = "statistics"  # the group of every country's series
_LEAST_PRECISION = 50  # a figure must be this many times its rounding, or it agrees with others by chance
_WEEKS = re.compile(r"(?i)\(\d\d weeks\)")
_ASIDE = re.compile(r"\([^()]*\)")


class ProseContext(NamedTuple):
    """What a sentence says of one of its figures."""

    start: int  # where in the sentence it stands
    sign: int  # -1 where it speaks of a loss, 1 of a profit
    move: str | None  # "up", "down" or "change"
    signed: bool  # written with a plus or a minus


@dataclass(eq=False)
class Entry:
    """All of an item that is plain data, and so can be kept on disk."""

    names: tuple[Name, ...]
    around: frozenset[str]  # the ideas of its headings and caption
    facts: Sequence[Fact] = field(default_factory=list)
    column: str = ""  # the words of its columns' headers, less their periods
    is_change: bool = False
    statement: str = ""  # the kind of the report's part that prints it, for a table's row
    scale_unsaid: bool = False  # in a table that was copied out of a report without its caption
    line: Line | None = None  # what it shares with the other columns of its row
    table_rows: int = 0
    terms: frozenset[Line] = frozenset()  # the lines that it is the total of
    mentions: list[ProseContext] = field(default_factory=list)  # one for each fact in prose
    paragraph: str = ""  # that its sentence stands in


@dataclass(eq=False, kw_only=True)
class Item(Entry):
    """`group` is what it shares with the items that it must be told apart from: its table, or its sentence."""

    source: Source
    group: object
    namesakes: Sequence["Item"] = ()  # those of an index that go by its concept or its label, and have its aspects
    summaries: Sequence["Item"] = ()  # the rows of its report that run over many years

    @cached_property
    def is_primary(self) -> bool:
        """Whether it is in one of the financial statements."""
        return self.statement in STATEMENTS

    @cached_property
    def is_at_home(self) -> bool:
        """As net income is in the income statement, though the cash flow statement prints it too."""
        return self.is_primary and bool(self.concept and concepts()[self.concept].statements[:1] == (self.statement,))

    @cached_property
    def ideas(self) -> frozenset[str]:
        """Those of its names and of its headings."""
        return self.around.union(*self.names)

    @cached_property
    def title(self) -> str:
        return title_of(self.facts[0])

    @cached_property
    def concept(self) -> str | None:
        return next((fact.concept for fact in self.facts if fact.concept), None)

    @cached_property
    def periods(self) -> list[Period]:
        """The latest first."""
        return sorted({fact.period for fact in self.facts if fact.period}, key=lambda one: one.order, reverse=True)

    @cached_property
    def found(self) -> dict[Period | str | None, Any]:
        """Its figures for the periods that it has been asked for."""
        return {}

    @cached_property
    def signs(self) -> set[int]:
        return {int(fact.amount.value.compare(0)) for fact in self.facts}

    @cached_property
    def owners(self) -> tuple[str, ...]:
        """The names of the parts that it is for, or of a statistic's country."""
        fact = self.facts[0]
        named = fact.series.entity if fact.series and self.group == STATISTICS else fact.dimensions.part
        return tuple(named.split(PART_SEPARATOR)) if named else ()

    @cached_property
    def heading_name(self) -> frozenset[str]:
        """The ideas of the heading just above a row without a part, if that is a place or no word of accounting."""
        if self.mentions or self.owners or self.is_primary:
            return frozenset()
        ideas = ideas_in(" ".join(self.facts[0].section[-1:]))
        return frozenset() if any(map(is_listed, ideas - places())) else ideas

    @cached_property
    def twins(self) -> tuple["Item", ...]:
        """The same row in other tables and reports, which may have other periods. The latest report comes first."""
        found = {other: None for other in self.namesakes if other.group is not self.group and _are_twins(self, other)}
        longer = (
            other for other in self.summaries if len(other.facts) > len(self.facts) and other.owners == self.owners
        )
        found |= {other: None for other in longer if _are_twins(self, other, by_figures=True)}
        return tuple(sorted(found, key=lambda one: (recency(one.source.period), one.is_primary), reverse=True))

    @cached_property
    def is_signed(self) -> bool:
        """A segment's row, such as "Europe", goes by the heading above it."""
        heading = name_of(" ".join(self.facts[0].section[-1:])) if not self.mentions else {}
        says_nothing = not self.names[0].keys() & (SIGNED | UNSIGNED) and not any(
            map(is_listed, self.names[0].keys() - places() - {"united", "other", "total", "diluted"})
        )
        return is_signed(heading if says_nothing else self.names[0])

    @cached_property
    def side(self) -> str | None:
        """A bare "Water" is "revenue" under one heading and "cost" under another."""
        fact = self.facts[0]
        is_bare = not self.mentions and self.names[0].keys().isdisjoint({"revenue", "cost", "result"})
        return (
            next(filter(None, (side_of(ideas_in(text)) for text in reversed(fact.section))), None) if is_bare else None
        )

    @cached_property
    def is_movement(self) -> bool:
        """As "Inventories" is in a cash flow statement. Its name has the idea of a flow, though no word spells it."""
        return self.names[0].get("flow") == ""

    @cached_property
    def is_taken_back(self) -> bool:
        """A cash flow statement deducts a gain, and so prints it as negative."""
        return self.statement == "cash_flow" and "gain" in self.names[0] and "result" not in self.names[0]

    @cached_property
    def label_is_change(self) -> bool:
        """As "Net increase in cash" is, and a cash flow statement's rows under "Changes in working capital"."""
        fact = self.facts[0]
        headings = fact.section[-1:] if self.statement == "cash_flow" and not fact.is_total else ()
        return not self.mentions and any(
            map(tells_change, (_ASIDE.sub(" ", self.title) if fact.series else fact.label, *headings))
        )

    @cached_property
    def is_sequential(self) -> bool:
        """Whether its change is on the period just before, and not on the year before."""
        fact = self.facts[0]
        folded = words(fact.sentence or f"{fact.label} {fact.column}")
        return any((cue := CUES.at(folded, at)) and cue[0] == "sequential" for at in range(len(folded)))

    @cached_property
    def told_as_loss(self) -> bool:
        """Whether its label counts a loss as positive, as "Net loss" and "Loss (gain) on sales" do."""
        label = self.facts[0].label
        folded = words(_ASIDE.sub(" ", label))
        if re.search(r"\((?!gain|income|profit|earnings|benefit)", label, re.IGNORECASE):
            return False  # "(Loss) income", or a footnote mark that says nothing of the sign
        return {found[0] for at in range(len(folded)) if (found := SIGNS.at(folded, at))} == {-1} and not (
            {"income", "earnings", "resultat"} & set(folded)
        )


def _are_twins(one: Item, other: Item, by_figures: bool = False) -> bool:
    """Within a report they must print the same figures for two periods. Statements of two reports need share none."""
    theirs = {_when(fact.period): fact.amount for fact in other.facts if fact.period}
    ours = ((_when(fact.period), fact.amount) for fact in one.facts if fact.period and fact.amount.value)
    shared = [(amount, theirs[when]) for when, amount in ours if when in theirs]
    if one.source is not other.source and one.is_primary and one.statement == other.statement:
        return True
    needed = 1 if (one.source is not other.source or one.concept) and not by_figures else 2
    return len(shared) >= needed and all(_are_alike(*pair) for pair in shared)


def _when(period: Period) -> tuple[int, int, int | None]:
    """Return what a summary's "2023" has in common with a statement's year, or with its last day."""
    return period.year, period.quarter or 4, period.interim


def _are_alike(one: Amount, other: Amount) -> bool:
    """A summary may cut its thousands short in place of rounding them."""
    leeway = 2 * max(one.slack, other.slack)
    return abs(abs(one.value) - abs(other.value)) <= leeway < abs(other.value) / _LEAST_PRECISION


def recency(period: Period | None) -> str:
    """Return a key that sorts reports by their own periods."""
    return str(period.end or f"{period.year}-{3 * (period.quarter or 4):02}-31") if period else ""


def initials_of(name: str) -> str:
    """Return the "emea" of "Europe, Middle East & Africa", or nothing if that would be too short or mean something."""
    initials = "".join(word[0] for word in words(_ASIDE.sub(" ", name)) if word not in ("and", "of", "from", "the"))
    return initials if 2 < len(initials) < 7 and initials not in FILLER and not is_listed(initials) else ""


def title_of(fact: Fact) -> str:
    """What is measured, without its period."""
    series = fact.series
    parts = (series.indicator, series.entity) if series and series.entity else (fact.label, column_of(fact))
    return ", ".join(part for part in parts if part and any(map(str.isalpha, part)))


def column_of(fact: Fact) -> str:
    return "" if fact.column == fact.label else without_periods(fact.column or "")


def is_signed(ideas: Mapping[str, object]) -> bool:
    """By the first idea that tells: "Income before tax" may have either sign, but "Tax on income" is a cost."""
    return next((idea in SIGNED for idea in ideas if idea in SIGNED or idea in UNSIGNED), False)


def side_of(ideas: Set[str]) -> str | None:
    sides = ideas & {"revenue", "cost"}
    return min(sides) if len(sides) == 1 else None


def whose(source: Source) -> frozenset[str]:
    """Return the ideas that say whose report it is: those of its entity's name, or failing that of its file's."""
    if not source.entity and not source.document.page_count:
        return frozenset()
    name = source.entity.short_name if source.entity else PurePath(source.name).stem
    return frozenset(idea for idea in ideas_in(name) if not is_listed(idea) and not idea.isdigit())


@lru_cache(maxsize=16384)
def without_periods(text: str) -> str:
    rest = periods.without_periods(_WEEKS.sub("", text))
    return rest if terms(rest) or "%" in rest or tells_change(rest) else ""


@lru_cache(maxsize=16384)
def ideas_in(text: str) -> frozenset[str]:
    return frozenset(term.idea for term in terms(text))


def name_of(text: str, exact: bool = True) -> dict[str, str]:
    """What stands in brackets may be left unsaid."""
    return {idea: spelling if exact else "" for idea, spelling in terms(_ASIDE.sub(" ", text))}


@lru_cache(maxsize=4096)
def tells_change(header: str) -> bool:
    folded = words(header)
    return any((cue := CUES.at(folded, at)) and cue[0] in ("up", "down", "change") for at in range(len(folded)))
