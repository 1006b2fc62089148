"""Which concept a table's figure measures. Its row's label names it, unless its column or figures say otherwise."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from tieout.core.amounts import PERCENT, Amount
from tieout.core.facts import Dimensions, Fact
from tieout.core.text import words
from tieout.core.units import CURRENCIES, is_unit, measure_declared
from tieout.facts.dimensions import SCOPES, dimensions_in
from tieout.facts.duplicates import Duplicates, agree, aspects_of
from tieout.facts.part_names import key_of
from tieout.language.labels import has_subject, subject
from tieout.language.periods import without_periods
from tieout.taxonomy import Concept, concept_of

Grid = Sequence[Sequence[Fact | None]]
_HEADLINES = ("revenue", "gross_profit", "operating_result", "result_before_tax", "net_result")
_SAYS_NOTHING = re.compile(
    r"\b(?:as|of|at|for|the|and|in|on|fiscal|years?|periods?|ended|ending|end|total|amounts?|balances?|values?|(?:un)?audited"
    r"|notes?|consolidated|first|last|\w|summa|totalt|belopp|per|zum|betrag|gesamt)\b"
)


def concept_in(row: Concept | None, around: Sequence[str], headers: Sequence[str], amount: Amount) -> Concept | None:
    """Return a cell's concept.

    `row` is the concept of its label, and `headers` are its column's, less those that name a part. Where the label
    names only a period or a part, `around` has the headings that may say what is measured, the nearest first.
    """
    said = [header for header in headers if says_more(header)]
    if row and not said:
        found: Concept | None = row
    elif row or not around:
        return None  # such as a change, a share or a level of fair value
    else:
        texts = said or around
        found = concept_of(without_periods(texts[0])) if len(said) < 2 else None
        found = found or (None if said else next(filter(None, map(concept_of, map(without_periods, around))), None))
    return found if found and has_unit_of(amount, found) else None


@lru_cache(maxsize=8192)
def says_more(header: str) -> bool:
    """Return whether a header says more than a period, a unit, a basis, a scenario or "Total"."""
    rest = without_periods(header)
    said = words(rest)
    if not said:
        return "%" in rest
    names_scale = (measure_declared(rest).scale or 1) > 1  # a bare sign does not: "$ Change"
    is_aspect = dimensions_in(rest) != dimensions_in("") or SCOPES.at(said, 0) or names_scale
    return not is_aspect and not all(map(is_unit, _SAYS_NOTHING.sub("", " ".join(said)).split()))


def has_unit_of(amount: Amount, concept: Concept) -> bool:
    unit = amount.unit or ""
    if concept.unit == "money":
        return not unit or unit in CURRENCIES
    if concept.unit == "per_share":
        return amount.scale == 1 and unit not in (PERCENT, "shares")
    return unit != PERCENT if concept.unit in ("shares", "count") else concept.unit != PERCENT or unit not in CURRENCIES


def without_namesakes(grid: Grid, stated: Mapping[Hashable, Duplicates], title: str) -> Grid:
    """Set apart the rows that have a statement's label but none of its figures, as an acquired company's have.

    If the table has other revenue or results than the statements, it is all about the part that its `title` names.
    Otherwise such a row loses its concept, and so do the others if none has the statements' figures.
    """
    agreement = [_agreement(row, stated) for row in grid]
    is_foreign = False in agreement and True not in agreement
    differing = (fact for row, agrees in zip(grid, agreement, strict=True) if agrees is False for fact in row if fact)
    if is_foreign and title and _tell_of_a_business({fact.concept for fact in differing}):
        return [[fact and _as_part_of(title, fact) for fact in row] for row in grid]
    return [
        [replace(fact, concept=None) if fact and fact.concept and not fact.dimensions.part else fact for fact in row]
        if is_foreign or agrees is False
        else row
        for row, agrees in zip(grid, agreement, strict=True)
    ]


def has_stated_figures(grid: Grid, stated: Mapping[Hashable, Duplicates]) -> bool:
    """Return whether a table has some of the statements' own results, and none that differs from them."""
    headlines = ([fact for fact in row if fact and fact.concept in _HEADLINES] for row in grid)
    agreement = [_agreement(row, stated) for row in headlines]
    return True in agreement and False not in agreement


def _tell_of_a_business(found: set[str | None]) -> bool:
    """One result alone may be a pension plan's "net loss"."""
    return "revenue" in found or len(found.intersection(_HEADLINES)) > 1


def _as_part_of(title: str, fact: Fact) -> Fact:
    is_named = fact.dimensions.part and key_of(title) in key_of(fact.dimensions.part)
    return fact if is_named else replace(fact, dimensions=fact.dimensions.within(Dimensions(title)))


def _agreement(row: Iterable[Fact | None], stated: Mapping[Hashable, Duplicates]) -> bool | None:
    pairs = [(fact, twin) for fact in row if fact and (twin := stated.get(aspects_of(fact)))]
    return any(agree(fact, other) for fact, twin in pairs for other in twin.facts) if pairs else None


def unmapped(facts: Iterable[Fact]) -> list[tuple[str, int]]:
    """Return the labels of table rows that have no concept, each with how many figures it has, the commonest first."""
    spelt: dict[str, str] = {}
    counts, mapped = Counter[str](), set[str]()
    for fact in (fact for fact in facts if not fact.sentence and has_subject(without_periods(fact.label))):
        key = subject(without_periods(fact.label))
        if fact.concept or (fact.dimensions.part and key in subject(fact.dimensions.part)):
            mapped.add(key)
        spelt.setdefault(key, without_periods(fact.label))
        counts[key] += 1
    return [
        (spelt[key], count) for key, count in counts.most_common() if key not in mapped and not concept_of(spelt[key])
    ]
