"""Facts with equal aspects are one fact in several places. A later report's figure replaces an earlier report's."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.core.periods import Period
from tieout.facts.part_names import key_of
from tieout.language.labels import subject
from tieout.taxonomy import concepts


@dataclass(frozen=True)
class Duplicates:
    """The places in one report that print one fact."""

    facts: tuple[Fact, ...]

    @cached_property
    def best(self) -> Fact:
        """The most precise one, and of those the first in a table."""
        return min(self.facts, key=lambda fact: (fact.amount.slack, fact.sentence is not None))

    @cached_property
    def agreeing(self) -> tuple[Fact, ...]:
        return tuple(fact for fact in self.facts if agree(fact, self.best))

    @property
    def is_certain(self) -> bool:
        """Whether its tables date it, and all print one value. Otherwise some of them may be namesakes."""
        in_tables = [fact for fact in self.facts if not fact.sentence]
        return any(fact.is_dated for fact in in_tables) and all(agree(fact, self.best) for fact in in_tables)

    def finding(self, stated: "Duplicates") -> Finding | None:
        """Return a finding if another table has a statement's row with a figure that is no rounding of it."""
        others = (fact for fact in self.facts if fact.is_dated and not fact.sentence and fact not in stated.facts)
        differing = (fact for fact in others if not any(agree(fact, one) for one in stated.facts))
        best = stated.best
        if not (other := next((fact for fact in differing if _is_named_alike(fact, best)), None)):
            return None
        places = (f"{fact.evidence.text} ({fact.evidence.place})" for fact in (best, other))
        message = f"“{best.label}” for {best.about} is printed both as {' and as '.join(places)}."
        return Finding("inconsistent_duplicates", "low", message, evidence=(best.evidence, other.evidence))


def _is_named_alike(one: Fact, other: Fact) -> bool:
    return subject(one.label) == subject(other.label)


def aspects_of(fact: Fact) -> Hashable | None:
    """Return all that a fact's number means, or None if its concept or its period is not known."""
    period, (part, basis, scenario) = fact.period, fact.dimensions
    if not fact.concept or not period or fact.due:
        return None
    entity, basis = fact.entity and fact.entity.key, None if basis == "restated" else basis
    return fact.concept, entity, when_of(period), part and key_of(part), basis, scenario, fact.amount.unit


def when_of(period: Period) -> Hashable:
    """Return a key that is equal for the ways in which one period is printed."""
    return period.year, period.quarter or 4, period.interim, period.end if not period.quarter else None


def agree(one: Fact, other: Fact) -> bool:
    """Return whether two figures can be roundings of one value. Tables print a figure with either sign."""
    return one.amount.agrees(other.amount) or one.amount.agrees(-other.amount)


def duplicates_in(facts: Iterable[Fact]) -> dict[Hashable, Duplicates]:
    """Return one report's facts by their aspects."""
    groups: dict[Hashable, list[Fact]] = {}
    for fact in facts:
        if key := aspects_of(fact):
            groups.setdefault(key, []).append(fact)
    return {key: Duplicates(tuple(group)) for key, group in groups.items()}


def restatements(reports: Iterable[dict[Hashable, Duplicates]]) -> Iterator[tuple[Fact, Fact]]:
    """Yield each figure that a later report prints otherwise, and what it is now. The latest report comes first."""
    latest: dict[Hashable, Duplicates] = {}
    for report in reports:
        for key, earlier in report.items():
            later = latest.setdefault(key, earlier)
            is_one_fact = earlier.best.entity and earlier.is_certain and later.is_certain
            if is_one_fact and not any(agree(earlier.best, fact) for fact in later.facts):
                yield from ((fact, _in_place_of(fact, later.best)) for fact in earlier.agreeing)
                yield from ((fact, replace(fact, restates=earlier.best.evidence)) for fact in later.agreeing)


def _in_place_of(earlier: Fact, later: Fact) -> Fact:
    """Return the later figure as the earlier one's row would print it, with a cost's sign as that row has it."""
    is_turned = not concepts()[earlier.concept or ""].sign and earlier.amount.value * later.amount.value < 0
    amount = -later.amount if is_turned else later.amount
    return replace(earlier, amount=amount, evidence=later.evidence, restates=earlier.evidence)
