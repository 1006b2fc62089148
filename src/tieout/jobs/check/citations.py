"""The inline citation: [Per extraction: '0.10%' from GCC-STAT Q1-2024]."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from tieout.core.amounts import PERCENT, SCALE_WORDS
from tieout.core.facts import Fact
from tieout.core.numbers import Convention
from tieout.core.periods import MONTH, QUARTER, Period
from tieout.core.text import words
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.roles import Role
from tieout.facts.prose.token import Token
from tieout.facts.prose.tokens import tokens_of
from tieout.match.periods import mismatch

_CITATION = re.compile(r"\[Per extraction:\s*['\"‘“]([^\[\]]{1,80}?)['\"’”]\s+from\s+([^\[\]]{1,300})\]", re.IGNORECASE)
AFTER_FIGURE = re.compile(rf"(?<=[^\s|])(?: ?{_CITATION.pattern})+(?= *\|)", re.IGNORECASE)  # at the end of a cell
NOT_IN_DATA = re.compile(r"NOT IN DATA(?:\s*[-–—:]\s*cannot provide (?:[^.,;\d\n]|\b\d{4}\b|Q\d){1,100}? figure)?")
_PLACE = re.compile(r"\(([^()]*)\)\s*$|,? (?:page|p\.) ?(\d+)\W*$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Citation:
    """`figure` spans the whole citation. It is None if the value is no number."""

    start: int
    end: int
    value: str
    source: str
    page: int | None
    period: Period | None
    figure: Figure | None

    def names_source_of(self, fact: Fact) -> bool:
        """By its file's name, or by the publisher, code or indicator that the file gives."""
        series = fact.series
        names = (
            PurePath(fact.evidence.source).name,
            *((series.source, series.code, series.indicator) if series else ()),
        )
        known = {word for name in names for word in words(name or "")}
        return (
            set(words(self.source)) <= known
            and self.page in (None, fact.evidence.page)
            and bool(set(words(self.source)) - set(words(PurePath(fact.evidence.source).suffix)))
        )

    def names_period_of(self, fact: Fact) -> bool:
        if not fact.period or not self.period:
            return not fact.period
        if self.period.end and fact.period.months == MONTH:  # one of four or five weeks goes by a month's name too
            return str(replace(self.period, months=MONTH)) == str(fact.period)
        return mismatch(self.period, fact.period) is not None and bool(self.period.interim) == bool(fact.period.interim)

    def quotes(self, fact: Fact) -> bool:
        """In the source's own writing, or as the same amount in another."""
        if self._is_verbatim(fact):
            return True
        cited, true = self.figure.amount if self.figure else None, fact.amount
        return (
            cited is not None
            and cited.unit in (None, true.unit)
            and cited.agrees(replace(true, slack=true.slack / 1000))
        )

    def fault_for(self, fact: Fact) -> str | None:
        if not self.names_source_of(fact):
            return "The citation names another source or page"
        if not self.names_period_of(fact):
            return f"The citation names {'another' if self.period else 'no'} period"
        return "The citation rounds the value too much" if self._is_too_rough_for(fact) else None

    def _is_verbatim(self, fact: Fact) -> bool:
        return self.value in (quoted(fact), fact.evidence.text)

    def _is_too_rough_for(self, fact: Fact) -> bool:
        """One digit will do only where that is all there is."""
        if not self.figure or self._is_verbatim(fact):
            return False
        size = abs(self.figure.amount.value)
        return size < 20 * self.figure.amount.slack and size != abs(fact.amount.value)

    def fault_in(self, mention: Mention, tokens: Sequence[Token]) -> str | None:
        """Whether the sentence gives the figure another period."""
        named, periods = mention.phrase.period, [token.period for token in tokens if token.period]
        if not self.period or not named or not periods or mention.phrase.earlier or mention.is_change:
            return None
        fits = any(mismatch(period, self.period) is not None for period in (periods if len(periods) > 1 else [named]))
        return None if fits else f"The sentence is about {named}"

    def in_place_of(self, mention: Mention) -> Mention:
        """The citation as a claim of its own, on the subject of the figure that it is or follows."""
        assert self.figure
        unit = self.figure.amount.unit
        role = mention.role if mention.figure.start == self.start else Role(unit)
        period = self.period or mention.phrase.period
        phrase = replace(mention.phrase, period=period, earlier=False, operations=role.operations, unit=role.unit)
        return replace(mention, figure=self.figure, phrase=phrase, hedge=None, role=role)


def without_citations(text: str) -> str:
    return _CITATION.sub("", text)


def citations_in(text: str, convention: Convention) -> Iterator[Citation]:
    for found in _CITATION.finditer(text):
        value, rest = found[1].strip(), found[2].strip()
        last = tokens_of(rest, convention)[-1:]
        period = last[0].period if last and rest[: last[0].start][-1:].isspace() else None
        source = rest[: last[0].start].rstrip(" ,") if period else rest
        place = _PLACE.search(source)
        page = re.fullmatch(r"(?:page |p\. ?)?(\d{1,6})", place[1] or place[2] or "") if place else None
        source = source[: place.start()] if place and page else source
        figure = next(
            (token.figure for token in tokens_of(value, replace(convention, spaces=True)) if token.figure), None
        )
        if figure:
            digits = found.start(1) + figure.digits[0], found.start(1) + figure.digits[1]
            figure = replace(figure, start=found.start(), end=found.end(), digits=digits)
        yield Citation(*found.span(), value, source.strip(), int(page[1]) if page else None, period, figure)


def citation_of(fact: Fact) -> str:
    series, period = fact.series, fact.period
    source = (
        f"{series.source} {series.code or ''}".strip()
        if series and series.source
        else PurePath(fact.evidence.source).name
    )
    page = f" (page {fact.evidence.page})" if fact.evidence.page else ""
    when = f" {_cited_period(period)}" if period else ""
    return f"[Per extraction: '{quoted(fact)}' from {re.sub(r'[][]', ' ', source)}{page}{when}]"


def quoted(fact: Fact) -> str:
    """As printed, with the scale or percent sign that a table leaves to its header."""
    text = " ".join(re.sub(r"['’\[\]|]", " ", fact.evidence.text).split())
    if fact.sentence or re.search(r"[^\W\d]|%", text):
        return text
    return f"{text}%" if fact.amount.unit == PERCENT else f"{text} {SCALE_WORDS.get(fact.amount.scale, '')}".rstrip()


def _cited_period(period: Period) -> str:
    if period.months == QUARTER and period.quarter:
        return f"Q{period.quarter}-{period.year}"
    return str(period.year if period.months and not period.interim else period)
