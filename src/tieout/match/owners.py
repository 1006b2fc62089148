"""Whose figures an excerpt or a sheet has, where it does not say so itself.

Such a source stands for any company that a text names, unless something shows that it is not that company's.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.core.patterns import lazy
from tieout.core.text import words
from tieout.facts.duplicates import agree
from tieout.facts.grammar import CLASSES
from tieout.facts.prose import sentences
from tieout.facts.source import Source
from tieout.facts.terms import WEAK, is_listed, places
from tieout.match.entities import find_entities
from tieout.match.index import Index
from tieout.match.items import Item, ideas_in
from tieout.match.series import printed
from tieout.read.document import Passage

_WORD = r"\d?[A-ZÅÄÖÜ][\w&-]*"
_FORM = r"(?:Inc|Corp|Corporation|Ltd|Limited|[Pp][Ll][Cc]|AB|AG|GmbH|SE|ASA|Oyj|N\.V|S\.A)\b"
_NAMED = lazy(
    rf"\b(?P<lead>(?i:the|for|at|för|hos|bei) )?(?P<name>{_WORD}(?: {_WORD}){{,3}}?)"
    rf"(?:(?P<form>,? {_FORM})|(?:['’]s\b|(?<=s)['’])(?=(?P<owned>(?: [\w-]+){{1,2}}))"
    rf"|(?P<verb> (?:{'|'.join(sorted(CLASSES['reporting']))})\b)|(?![\w&'’-]| {_WORD}|, {_FORM}))"
)
_SPEAKS_AS_OWNER = lazy(
    r"\b(?:[Ww]e|[Oo]ur|us|[Vv]i|[Vv]åra?|[Ww]ir|[Uu]nsere?)\b|(?<!\()\b[Tt]he (?:[Cc]ompany|Group)\b"
)
_TIMES = CLASSES["time"] | {"year", "fiscal"}


class Named(NamedTuple):
    name: str
    start: int
    is_owner: bool  # it has a legal form, or has or reports a figure; otherwise it only follows "for" or "at"


def companies_in(text: str) -> Iterator[Named]:
    """Yield what a text names as a company is named: "Acme Inc.", "Acme's revenue", "Acme reported", "at Acme"."""
    for found in _NAMED.finditer(text):
        lead, name = (found["lead"] or "").strip().lower(), found["name"]
        telling = [word for word in name.split() if _is_name(word)]
        owned = found["owned"] or ""
        owns_figure = any(map(is_listed, ideas_in(owned))) or not _TIMES.isdisjoint(words(owned))
        if telling and (found["form"] or (lead != "the" and (lead or owns_figure or found["verb"]))):
            is_owner = bool(found["form"] or owns_figure or found["verb"])
            yield Named(name[name.index(telling[0]) :], found.start("name"), is_owner)


def _is_name(word: str) -> bool:
    ideas = ideas_in(word) if word.lower() not in CLASSES["speaking"] else frozenset()
    is_period = word[-1].isdigit() or re.fullmatch(r"\d[QH]|FY|YTD|LTM|TTM", word)
    return not is_period and any(not is_listed(idea) and idea not in places() for idea in ideas)


def are_one(name: str, other: str) -> bool:
    """Return whether two names may be one company's, as "Acme" and "AcmeCo Tools" may."""
    return any(a.startswith(b) or b.startswith(a) for a in words(name) for b in words(other) if len(a) > 1 < len(b))


def doubt_of(company: str, places_cited: Iterable[Evidence], index: Index) -> str | None:
    """Return what shows that some figures are not a company's, if anything does."""
    for item, fact in figures_at(places_cited, index):
        owners = _owners(item.source)
        if _is_of(item.source, company) or (owners and names(item.source, company)):
            continue
        if owners:
            return f"{item.source.name} is about {owners[0]}, and does not name {company}"
        if (own := _otherwise(item, fact, company, index)) and not names(item.source, company):
            place = f"{own.evidence.source} has {own.evidence.text} for {company}"
            return f"{item.source.name} does not say whose figures it has, and {place}"
    return None


def figures_at(places_cited: Iterable[Evidence], index: Index) -> Iterator[tuple[Item, Fact]]:
    """Yield the figures at some places. A statistic says whose it is, and is left out."""
    for place in places_cited:
        yield from (
            (item, fact) for item, fact in index.printing(place.text) if fact.evidence == place and not fact.series
        )


def names(source: Source, company: str) -> bool:
    """Return whether a source has a company's name anywhere, or in its own name."""
    return not source.once(_words).isdisjoint(
        word for part in company.split() if _is_name(part) for word in words(part)
    )


def _words(source: Source) -> frozenset[str]:
    return frozenset(words(f"{source.name.replace('_', ' ')} {source.text}"))


def _is_of(source: Source, company: str) -> bool:
    is_entity = source.entity and any(find_entities(company, [source.entity]))
    return bool(is_entity) or any(are_one(company, owner) for owner in _owners(source))


def _owners(source: Source) -> Sequence[str]:
    return [source.entity.name] if source.entity else source.once(_named_as_owners)


def _named_as_owners(source: Source) -> list[str]:
    """A company beside "we" or "the company" is a customer, a rival or a purchase, and so is one in a table's row."""
    texts = (block.text for block in source.document.blocks if isinstance(block, Passage))
    said = (text[start:end] for text in texts for start, end in sentences(text))
    found = (one for text in said if not _SPEAKS_AS_OWNER.search(text) for one in companies_in(text))
    return list(dict.fromkeys(one.name for one in found if one.is_owner))


def _otherwise(item: Item, fact: Fact, company: str, index: Index) -> Fact | None:
    """Return what a company's own sources have in a figure's place, if none of them has that figure."""
    theirs = {source for source in index.sources if _is_of(source, company)}
    name = item.names[0].keys() - WEAK

    def is_alike(other: Item) -> bool:
        is_named = other.names[0].keys() - WEAK - ideas_in(company) == name or (item.concept or "") == other.concept
        return is_named and other.is_change == item.is_change and other.facts[0].dimensions == fact.dimensions

    alike = (other for other in (index.items if theirs else ()) if other.source in theirs and is_alike(other))
    found = [one.fact for other in alike for one in printed(other, fact.period) if one.fact]
    found = [one for one in found if one.amount.unit == fact.amount.unit or not fact.amount.unit]
    return None if any(agree(fact, one) for one in found) else next(iter(found), None)
