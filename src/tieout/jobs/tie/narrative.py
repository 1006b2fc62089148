"""A report's sentences against its tables: the amounts that they repeat, and the changes that they tell."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, permutations

from tieout.core.amounts import PERCENT
from tieout.core.facts import DEFAULT, Fact
from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.duplicates import when_of
from tieout.facts.prose.mentions import Mention
from tieout.jobs.tie.line_items import ByValue, LineItem, name_of, stems
from tieout.jobs.tie.ratios import quotient
from tieout.jobs.tie.relation import Certainty, Relation, bits_of
from tieout.jobs.tie.slips import may_be_for, slip_between
from tieout.jobs.tie.words import HEADLINES, QUALIFIERS

Said = tuple[Fact, Mention]
_NAMED, _RELATED, _SURE = 3, 6, 7  # bits of agreement, where the row has the subject's name or only a word of it
_MOST_NAMESAKES, _MOST_BETWEEN = 40, 4


class Narrative:
    def __init__(self, items: Sequence[LineItem], by_value: ByValue, now: Period | None) -> None:
        self._by_value, self._now = by_value, now
        self._named: dict[str, list[LineItem]] = {}
        for item in sorted(items, key=lambda item: not item.is_stated):
            for name in {item.name, item.first.concept or ""} - {""}:
                self._named.setdefault(name, []).append(item)

    def relations(self, said: Iterable[Said]) -> Iterator[Relation]:
        usable = (pair for pair in said if _is_comparable(*pair))
        for _, topic in groupby(usable, key=lambda pair: (pair[0].sentence, pair[1].topic)):
            yield from self._of_topic(list(topic))

    def _of_topic(self, topic: list[Said]) -> Iterator[Relation]:
        """Yield the relations of a sentence's figures about one subject, to the line item that they fit best."""
        if not (needed := self._candidates(topic)):
            return
        tried = {item: [self._against(item, *pair) for pair in topic] for item in needed}
        bits = {item: sum(bits_of(r.figure.amount) for r in found if r and r.holds) for item, found in tried.items()}
        best = max(needed, key=lambda item: (bits[item] - needed[item], item.is_stated))
        held = [one for one in tried[best] if one and one.holds and bits[best] >= needed[best]]
        yield from held
        odd = [
            (relation, mention)
            for at, (relation, (_, mention)) in enumerate(zip(tried[best], topic, strict=True))
            if relation and not any((other := found[at]) and other.holds for found in tried.values())
        ]
        if len(odd) == 1 and _is_plain(*odd[0], best, held):  # several that differ are about something else
            yield replace(odd[0][0], certainty=self._certainty(*odd[0], best, bits[best] if held else 0))

    def _candidates(self, topic: list[Said]) -> dict[LineItem, int]:
        """Return the items that a subject may be, each with the bits of agreement that it takes to believe so."""
        names = (name_of(topic[0][1].label), *(fact.concept for fact, _ in topic))
        named = {item: _NAMED for name in names for item in self._named.get(name or "", [])[:_MOST_NAMESAKES]}
        said = stems(word for _, one in topic for run in (*one.phrase.subject, *one.phrase.near) for word in run)
        printing = (item for fact, _ in topic for item, _ in self._by_value.like(fact.amount))
        return named | {item: _RELATED for item in printing if item.words & said and item not in named}

    def _certainty(self, relation: Relation, mention: Mention, item: LineItem, bits: float) -> Certainty:
        """Return how sure it is that a sentence is wrong. `bits` tell how well its other figures fit the item."""
        fact, concept = relation.figure, item.first.concept
        has_label, has_concept = item.name == name_of(mention.label), bool(concept) and fact.concept == concept
        is_dated = bool(fact.period) and not mention.is_undated
        is_bare = is_dated and not mention.is_change and QUALIFIERS.isdisjoint(words(fact.sentence or ""))
        is_whole = is_bare and item.is_stated and fact.dimensions == DEFAULT
        said = stems(word for run in (*mention.phrase.subject, *mention.phrase.context) for word in run)
        printing = [other for other, _ in self._by_value.like(fact.amount) if other.words & said]
        if printing:  # it may be last year's figure, left standing
            return Certainty.QUERY if item in printing and is_whole and (has_label or has_concept) else Certainty.GUESS
        slip = slip_between(fact.amount, relation.expected)
        is_near = abs(relation.gap) * 4 < abs(relation.expected.value) or relation.operation == "growth"
        is_headline = has_concept and concept in HEADLINES
        is_slip = slip == "two digits swapped" or (slip and (has_label or has_concept))
        if bits and (is_slip or (is_near and bits >= _SURE and (has_label or is_headline))):
            return Certainty.SURE
        if is_whole and (has_label or has_concept) and (slip or is_near):
            return Certainty.SURE if is_headline or (slip and has_label) else Certainty.QUERY
        is_meant = bits >= _SURE or (bits and (has_label or has_concept)) or (is_bare and has_label)
        return Certainty.QUERY if is_meant and is_near else Certainty.GUESS

    def _against(self, item: LineItem, fact: Fact, mention: Mention) -> Relation | None:
        """Return a figure against an item, in the first of the periods that it may mean in which it holds."""
        found = [one for figure in self._meant(item, fact, mention) for one in _relations(item, figure, fact, mention)]
        return next((one for one in found if one.holds), min(found, key=lambda one: abs(one.gap), default=None))

    def _meant(self, item: LineItem, fact: Fact, mention: Mention) -> Iterator[Fact]:
        """Yield the item's figures for a sentence's period. "In 2024" may mean a quarter in a quarter's report."""
        period = fact.period or self._now
        for figure in item.figures.values():
            if not period or not (own := figure.period):
                continue
            is_open = not period.months or not fact.period or mention.is_undated
            ends_alike = own.year == period.year and (own.quarter or 4) == (period.quarter or own.quarter or 4)
            if when_of(own) == when_of(period) or (ends_alike and (is_open or not own.months)):
                yield figure


def _is_plain(relation: Relation, mention: Mention, item: LineItem, held: list[Relation]) -> bool:
    """Return whether a figure stands for what the item has, and no other figure of its sentence does."""
    fact = relation.figure
    if mention.hedge or fact.dimensions.basis != item.first.dimensions.basis or not relation.is_far:
        return False
    if (fact.sentence or "").endswith(fact.evidence.text) and fact.amount.scale == 1:
        return False  # a page break may have parted it from its "million"
    if relation.operation == "growth":  # the sentence's own amounts must say what grew
        others = (quotient("growth", fact, *pair) for pair in permutations(item.figures.values(), 2))
        is_told = any(one.operands[0] is relation.operands[0] and _stand_together(one.figure, fact) for one in held)
        return is_told and not any(other and other.holds for other in others)
    is_told = any(one.operands == relation.operands and one.operation != "growth" for one in held)
    return not is_told and may_be_for(fact.amount, relation.expected)


def _stand_together(one: Fact, other: Fact) -> bool:
    """Return whether only a few words part two figures of a sentence, as in "rose $5 million, or 4%"."""
    first, second = (re.escape(fact.evidence.text) for fact in (one, other))
    between = rf"(?:\W+\w+){{0,{_MOST_BETWEEN}}}\W+"
    return bool(re.search(f"{first}{between}{second}|{second}{between}{first}", one.sentence or ""))


def _is_comparable(fact: Fact, mention: Mention) -> bool:
    is_actual = not fact.dimensions.scenario and not mention.phrase.per and mention.hedge not in ("over", "under")
    is_amount = bool(fact.amount.value) and mention.phrase.unit not in ("points", "times")
    return is_actual and is_amount and mention.phrase.operations[0] in ("level", "change")


def _relations(item: LineItem, figure: Fact, fact: Fact, mention: Mention) -> Iterator[Relation]:
    is_percent, of_percent = fact.amount.unit == PERCENT, figure.amount.unit == PERCENT
    if not mention.is_change and is_percent == of_percent:
        yield Relation.of_same("agree", fact, figure)
        if fact.amount.scale == 1 < figure.amount.scale:  # some reports declare thousands for their sentences too
            yield Relation.of_sum(
                "agree", fact, [(figure, 1 if fact.amount.value * figure.amount.value > 0 else -1)], "same"
            )
    for before in _bases(item, figure, mention) if mention.is_change and not of_percent else ():
        if not is_percent:
            change, slack = figure.amount.value - before.amount.value, figure.amount.slack + before.amount.slack
            sign = Decimal(1 if change * fact.amount.value >= 0 else -1)
            expected = replace(fact.amount, value=change * sign, slack=slack)
            yield Relation("agree", "sum", fact, (figure, before), expected, (sign, -sign))
        elif growth := quotient("growth", fact, figure, before):
            yield replace(growth, kind="agree")


def _bases(item: LineItem, figure: Fact, mention: Mention) -> list[Fact]:
    """Return the figures that a change may be from: this year's and last year's, and any that is named."""
    if not (now := figure.period):
        return []
    dated = {one.period: one for one in item.figures.values() if one.period and one.period.months == now.months}
    years = {now.year, now.year - 1, mention.phrase.base and mention.phrase.base.year}
    return [one for period, one in dated.items() if period.order < now.order and period.year in years]
