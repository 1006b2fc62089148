"""Ties on scanned pages that may fail only because OCR misread a figure."""

from collections.abc import Sequence
from decimal import Decimal

from rapidfuzz.distance import Levenshtein

from tieout.core.amounts import Amount
from tieout.core.facts import Fact
from tieout.core.units import parse_cell
from tieout.facts.proofreading import UNSURE
from tieout.jobs.tie.relation import Relation
from tieout.jobs.tie.slips import digits_of
from tieout.read.document import Document
from tieout.read.rereading import read_again


def misread_in(relations: Sequence[Relation], documents: Sequence[Document]) -> dict[Relation, Fact]:
    """Return each failing relation that a misreading can explain, with the figure to look at.

    All its scanned figures are read again. One that every look sees as it was first read is taken to be so printed.
    """
    failing = [relation for relation in relations if relation.fails]
    seen: dict[int, set[Decimal]] = {}
    for document in documents:
        facts = [fact for one in failing for fact in one.figures if fact.evidence.source == document.source]
        looks = read_again(document, [fact.evidence for fact in facts])
        for fact in (fact for fact in facts if fact.evidence in looks):
            numbers = (parse_cell(text, document.convention) for text in looks[fact.evidence])
            seen[id(fact)] = {number[0] for number in numbers if number}

    def suspect(relation: Relation) -> Fact | None:
        mends = {id(fact): amount for fact, amount in relation.mends()}
        scanned = (fact for fact in relation.figures if _is_scanned(fact, documents))
        return next((one for one in scanned if _may_be(one, mends.get(id(one)), seen.get(id(one), set()))), None)

    return {relation: figure for relation in failing if (figure := suspect(relation))}


def _is_scanned(fact: Fact, documents: Sequence[Document]) -> bool:
    return any(fact.evidence.source == one.source and fact.evidence.page in one.slants for one in documents)


def _may_be(fact: Fact, mend: Amount | None, seen: set[Decimal]) -> bool:
    """Return whether the print may be the value that would mend a tie. A ratio does not say what that is."""
    own = fact.amount
    others = {number * own.scale for number in seen if abs(number * own.scale) != abs(own.value)}
    if seen and not others:
        return False
    if not mend or any(abs(abs(other) - abs(mend.value)) <= own.slack + mend.slack for other in others):
        return True
    is_unsure = not seen or abs(own.value) / own.scale not in map(abs, seen) or (fact.evidence.certainty or 1) < UNSURE
    return is_unsure and Levenshtein.distance(digits_of(own.value, own), digits_of(mend.value, own)) <= 1
