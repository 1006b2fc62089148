"""Finding a concept by a printed label, an XBRL name or an everyday name."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from tieout.language.labels import LabelIndex, has_subject, is_total, subject
from tieout.taxonomy.concept import STATEMENTS, Concept, concepts

_BRACKETED = re.compile(r"\(([^()]*)\)")
_UNDER, _AT_HOME, _ANYWHERE, _NEVER = range(4)  # where a label holds; the narrower rule wins


def concept_of(label: str, statement: str = "", headings: Sequence[str] = ()) -> Concept | None:
    """Return the concept that a printed row label names outright, or None if it names none or several.

    `statement` is the kind of the part that prints the row, and `headings` are the row headings above it, the
    outermost first. A bare "Total" stands for its heading, and what a label has in brackets counts as a heading.
    """
    if headings and is_total(label) and not has_subject(label):
        *headings, label = headings
    found = _rows_labelled(label)
    if not found:
        return None
    above = (*headings, *_BRACKETED.findall(label))
    fitting = [(rank, concept) for rank, where, concept in found if _holds(concept, where, statement, above)]
    best = {concept for rank, concept in fitting if rank == fitting[0][0]}
    return best.pop() if len(best) == 1 else None


def concept_tagged(name: str) -> Concept | None:
    """Return the concept of an XBRL element's name, given with or without its prefix."""
    return _by_tag().get(name.rpartition(":")[2])


def concepts_named(text: str) -> tuple[Concept, ...]:
    """Return the concepts that an everyday name or a label may mean, the most usual first."""
    named = [concept for _, concept in _by_name().find(text)]
    labelled = [concept for _, where, concept in _rows_labelled(text) if where == _ANYWHERE]
    return tuple(dict.fromkeys(sorted(named, key=lambda concept: -concept.support) + labelled))


@lru_cache(maxsize=16384)
def _rows_labelled(label: str) -> list[tuple[tuple[int, int], int, Concept]]:
    """Return the rank, the rule and the concept of each label that matches, the best first."""
    found = _by_label().find(label)
    excluded = {concept for _, (where, concept) in found if where == _NEVER}
    ranked = [((loose, where), where, concept) for loose, (where, concept) in found if concept not in excluded]
    return sorted(ranked, key=lambda row: row[0])


def _holds(concept: Concept, where: int, statement: str, headings: Sequence[str]) -> bool:
    """Whether a label's rule holds at this place in a report."""
    if statement not in concept.statements and (statement in STATEMENTS or where == _AT_HOME):
        return False
    rules = [_headed(heading) for heading in headings]
    if any(not rule.isdisjoint(concept.not_under) for rule in rules):
        return False
    return where != _UNDER or any(not rule.isdisjoint(concept.under) for rule in rules)


@lru_cache(maxsize=8192)
def _headed(heading: str) -> frozenset[str]:
    """Return the entries of any `under` or `not_under` that a heading matches."""
    return frozenset(entry for _, entry in _by_heading().find(heading))


@cache
def _by_label() -> LabelIndex[tuple[int, Concept]]:
    index: LabelIndex[tuple[int, Concept]] = LabelIndex()
    for concept in concepts().values():
        outright = [label for label in concept.labels if label not in concept.loose]
        for where, labels in enumerate((concept.labels_under, concept.labels_at_home, outright)):
            for label in labels:
                index.add(label.removeprefix("!"), (_NEVER if label[0] == "!" else where, concept))
    return index


@cache
def _by_heading() -> LabelIndex[str]:
    index: LabelIndex[str] = LabelIndex()
    for entry in {entry for concept in concepts().values() for entry in concept.under + concept.not_under}:
        index.add(entry, entry)
    return index


@cache
def _by_name() -> LabelIndex[Concept]:
    index: LabelIndex[Concept] = LabelIndex()
    for concept in concepts().values():
        for name in (concept.name, *concept.names):
            index.add(subject(name), concept)
    return index


@cache
def _by_tag() -> dict[str, Concept]:
    return {name: concept for concept in concepts().values() for name in concept.xbrl}
