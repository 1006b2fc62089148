"""The aspects of a number that inline XBRL has tagged."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from tieout.core.amounts import PERCENT, Amount
from tieout.core.cldr import territories
from tieout.core.evidence import Evidence
from tieout.core.facts import PART_SEPARATOR, Dimensions, Fact
from tieout.core.periods import INSTANT, FiscalCalendar, Period, months_between
from tieout.facts.dimensions import dimensions_in
from tieout.facts.part_names import key_of
from tieout.facts.setting import Report
from tieout.read.document import Document
from tieout.read.tags import Context, Member, Tag
from tieout.taxonomy import concept_tagged

_PART_AXIS = re.compile(
    r"(?i)segments?(?:axis|dimension)|geographical|productorservice|productsandservices|legalentity|consolidatedentities"
    r"|consolidatedandseparate|groupcompanydata"
)
_OWN_PART_AXIS = re.compile(
    r"ConsolidationItems"
)  # corporate items and eliminations are parts, the segments' sum is not
_WHOLE = re.compile(r"(?:OperatingSegments|ReportableSegments|Consolidated|ConsolidatedEntities|Group)(?:Member)?")
_PARENT = re.compile(r"(?:ParentCompany|Separate|Company)(?:Member)?")
_BASIS_AXIS = re.compile(r"(?i)scenario|restatement|retrospective")
_NARROWS_NOTHING = re.compile(r"(?i)ConsolidationItems|OriginalRevised")
_RESULTS = ("net_result", "net_result_to_parent", "result_before_tax", "operating_result", "gross_profit")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")


def as_tagged(fact: Fact, report: Report) -> Fact:
    """Return a fact as its tag has it, or as it is if its number has no tag."""
    return with_tag(fact, tag, report) if (tag := report.tags.within(fact.evidence.span)) else fact


def with_tag(fact: Fact, tag: Tag, report: Report) -> Fact:
    """Return a fact with the value and the aspects of its tag. Its label stays.

    So does its printed sign, since a tag counts a cost as positive however it is printed. Only a loss takes its minus.
    """
    members, concept = tag.context.members, concept_tagged(tag.name)
    is_narrowed = any(_narrows(member.axis) for member in members)
    return replace(
        fact,
        amount=_amount(
            fact.amount, tag, is_loss=bool(concept and concept.id in _RESULTS and tag.number < 0 and not fact.sentence)
        ),
        period=period_of(tag.context, report.calendar),
        is_dated=True,
        concept=None if is_narrowed else concept.id if concept else fact.concept,
        dimensions=_dimensions(members, fact),
    )


def left_over(document: Document, read: Iterable[Fact], report: Report) -> Iterator[Fact]:
    """Yield a fact for each tagged number that none of these was read from, under the name of its tag."""
    taken = {document.tags.within(fact.evidence.span) for fact in read}
    for start, tag in document.tags.numbers.items():
        if tag not in taken:
            evidence = Evidence(document.source, document.text[start : tag.end], span=(start, tag.end))
            plain = Fact(Amount(tag.number), spaced(tag.name).capitalize(), (), None, evidence, entity=report.entity)
            yield with_tag(plain, tag, report)


@lru_cache(maxsize=1024)
def period_of(context: Context, calendar: FiscalCalendar) -> Period:
    start, end, _ = context
    return calendar.named(Period(end.year, end, months_between(start, end) if start else INSTANT, None, start))


def parts_in(members: tuple[Member, ...]) -> list[str]:
    """Return the names of the segments, products, regions and subsidiaries among a tag's dimensions."""
    named = [m for m in members if _PART_AXIS.search(m.axis)] or [m for m in members if _OWN_PART_AXIS.search(m.axis)]
    return [
        "parent company" if _PARENT.fullmatch(member.name) else spaced(member.name).removesuffix(" Segment")
        for member in named
        if not _WHOLE.fullmatch(member.name)
    ]


@lru_cache(maxsize=4096)
def spaced(name: str) -> str:
    """Return an XBRL name as words: "NorthAmericaMember" is "North America", and "DE" is "Germany"."""
    return territories("en").get(name) or _CAMEL.sub(" ", name.removesuffix("Member"))


@lru_cache(maxsize=1024)
def _narrows(axis: str) -> bool:
    """Return whether an axis makes a figure another line, as against giving its part or its basis."""
    return not any(pattern.search(axis) for pattern in (_PART_AXIS, _BASIS_AXIS, _NARROWS_NOTHING))


@lru_cache(maxsize=1024)
def _said_by(members: tuple[Member, ...]) -> tuple[Dimensions, list[str]]:
    """Return the basis and the scenario that a tag's dimensions give, and the names of its parts."""
    bases = (spaced(member.name) for member in members if _BASIS_AXIS.search(member.axis))
    return dimensions_in(" ".join(bases)), parts_in(members)


def _dimensions(members: tuple[Member, ...], fact: Fact) -> Dimensions:
    said, parts = _said_by(members)
    printed = (*(fact.dimensions.part or "").split(PART_SEPARATOR), fact.label, *(fact.headers or ()), *fact.section)
    part = PART_SEPARATOR.join([_as_printed(name, printed) for name in parts])
    return Dimensions(part or None, said.basis or fact.dimensions.basis, said.scenario or fact.dimensions.scenario)


def _as_printed(name: str, printed: tuple[str, ...]) -> str:
    """Return a part's name as the report spells it, so that tagged and untagged figures share it."""
    return next((text.rstrip(":") for text in printed if key_of(text) == key_of(name)), name)


def _amount(read: Amount, tag: Tag, is_loss: bool) -> Amount:
    number = abs(tag.number).copy_sign(read.value) if read.value and not is_loss else tag.number
    if tag.unit == "pure" and (read.unit == PERCENT or tag.scale == -2):
        return Amount.printed(number.scaleb(tag.scale + 2) if tag.scale else number, PERCENT)
    currency, _, per = tag.unit.partition("/")
    is_money = len(currency) == 3 and currency.isupper()
    unit = (currency + "/share" * (per == "shares")) if is_money else "shares" if tag.unit == "shares" else None
    unit = unit or (None if (read.unit or "").isupper() else read.unit)
    if tag.scale < 0:
        return Amount.printed(number * Decimal(1).scaleb(tag.scale), unit)
    return Amount.printed(number, unit, 10**tag.scale)
