"""Finding a concept by a printed label, an XBRL name or an everyday name."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from tieout.language.labels import LabelIndex, has_subject, is_total, subject
from tieout.taxonomy.concept import STATEMENTS, Concept, concepts

_BRACKETED = re.compile(r"\(([^()]*)\)")
_OPERATOR = re.compile(r"^(?:less|add|plus|deduct|avgår)\b\W*", re.IGNORECASE)
# A wildcard never stands for one of these, since each makes a line another line.
_QUALIFIER = re.compile(
    r"\b(?:adjust\w*|non gaap|pro forma|core|organic|underlying|segment|margin|ratio|percent\w*|growth|average|per"
    r"|discontinued|dilutive|anti\w*|reconcile|included|unpaid|accrued|free|varav)\b|controlling"
)
_NEAREST = 3  # headings; those further out are seldom about the row
_UNDER, _AT_HOME, _ANYWHERE, _NEVER = range(4)  # where a label holds; the narrower rule wins


class _Rule(NamedTuple):
    label: str
    where: int
    concept: Concept


def concept_of(
    label: str, statement: str = "", headings: Sequence[str] = (), *, in_percent: bool = False
) -> Concept | None:
    """Return the concept that a printed row label names outright, or None if it names none or several.

    `statement` is the kind of the part that prints the row, and `headings` are the row headings above it, the
    outermost first. A bare "Total" stands for its heading, and what a label has in brackets counts as a heading.
    A figure that is printed `in_percent` can only be a percentage: that tells the two meanings of "Gross margin".
    """
    if headings and is_total(label) and not has_subject(label):
        *headings, label = headings
    if not (found := _rules_for(label)):
        return None
    above = [_headed(heading) for heading in reversed((*headings[-_NEAREST:], *_BRACKETED.findall(label)))]
    ranked = [
        ((looseness, rule.where, rule.concept.unit == "percent"), rule.concept)
        for looseness, rule in found
        if _holds(rule, statement, above) and (rule.concept.unit == "percent" or not in_percent)
    ]
    first = min((rank for rank, _ in ranked), default=None)
    best = {concept for rank, concept in ranked if rank == first}
    return best.pop() if len(best) == 1 else None


def concept_tagged(name: str) -> Concept | None:
    """Return the concept of an XBRL element's name, given with or without its prefix."""
    return _by_tag().get(name.rpartition(":")[2])


def concepts_named(text: str) -> tuple[Concept, ...]:
    """Return the concepts that an everyday name or a label may mean, the most usual first."""
    named = sorted(_by_name().find(subject(text)), key=lambda found: (found[1][0], -found[1][1].support))
    labelled = [rule.concept for looseness, rule in _rules_for(text) if not looseness and rule.where != _UNDER]
    labelled.sort(key=lambda concept: -concept.support)
    return tuple(dict.fromkeys([*(concept for _, (_, concept) in named), *labelled]))


@lru_cache(maxsize=16384)
def _rules_for(label: str) -> list[tuple[int, _Rule]]:
    """Return each rule whose label matches, with the number of characters that its wildcards stand for."""
    text = subject(_OPERATOR.sub("", label))
    found = _by_label().find(text)
    if text.endswith(" net"):
        found += [(looseness + 1, rule) for looseness, rule in _by_label().find(text.removesuffix(" net"))]
    excluded = {rule.concept for _, rule in found if rule.where == _NEVER}
    return [
        (looseness, rule)
        for looseness, rule in found
        if rule.concept not in excluded
        and not (looseness and any(word not in rule.label for word in _QUALIFIER.findall(text)))
    ]


def _holds(rule: _Rule, statement: str, headings: Sequence[frozenset[str]]) -> bool:
    """Whether a rule holds in a statement and under some headings, of which the nearest that it knows decides."""
    concept = rule.concept
    if statement not in concept.statements:
        if statement in STATEMENTS or rule.where == _AT_HOME:
            return False
        if any(not matched.isdisjoint(concept.not_in_notes) for matched in headings if matched):
            return False
    for matched in filter(None, headings):
        is_under = not matched.isdisjoint(concept.under)
        if is_under or not matched.isdisjoint(concept.not_under):
            return is_under and matched.isdisjoint(concept.not_under)
    return rule.where != _UNDER


@lru_cache(maxsize=8192)
def _headed(heading: str) -> frozenset[str]:
    """Return the entries of any concept's lists of headings that a heading matches."""
    return frozenset(entry for _, entry in _by_heading().find(subject(heading)))


@cache
def _by_label() -> LabelIndex[_Rule]:
    index: LabelIndex[_Rule] = LabelIndex()
    for concept in concepts().values():
        outright = [label for label in concept.labels if label not in concept.loose]
        for where, labels in enumerate((concept.labels_under, concept.labels_at_home, outright)):
            for label in labels:
                index.add(label.removeprefix("!"), _Rule(label, _NEVER if label[0] == "!" else where, concept))
    return index


@cache
def _by_heading() -> LabelIndex[str]:
    index: LabelIndex[str] = LabelIndex()
    lists = {entries for one in concepts().values() for entries in (one.under, one.not_under, one.not_in_notes)}
    for entry in {entry for entries in lists for entry in entries}:
        index.add(entry, entry)
    return index


@cache
def _by_name() -> LabelIndex[tuple[int, Concept]]:
    index: LabelIndex[tuple[int, Concept]] = LabelIndex()
    for concept in concepts().values():
        for rank, name in enumerate((concept.name, *concept.names)):
            index.add(subject(name), (rank, concept))
    return index


@cache
def _by_tag() -> dict[str, Concept]:
    return {name: concept for concept in concepts().values() for name in concept.xbrl}
