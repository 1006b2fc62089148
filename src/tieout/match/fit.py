"""How well an item fits some words: how much of the subject it covers, and how much of its label they account for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tieout.facts.terms import QUALIFIERS, WEAK, is_listed, places
from tieout.match.items import Item, Name
from tieout.match.wanted import Wanted

# What a word of the subject counts for where the item has it other than as that very word in its label.
_SYNONYM, _IN_HEADINGS, IN_SENTENCE = 0.85, 0.75, 0.5
_FADING = 0.65  # a long subject has words that no label would, so each further one that is missing counts less
_PRECISION = 0.5  # the share of the fit that hangs on the label's own words being said
_SETTING, _SETTING_OF_PROSE = 0.12, 0.25  # the most that the rest of the sentence can add
_PRIMARY = 0.03  # added for a row of the statements
_PROSE, _NARROWER, _INAPT = 0.92, 0.85, 0.18  # what is left of the fit of a sentence, a narrower line, another line


class Hit(NamedTuple):
    """`fit` is about 1 where the words and the item's label say the same."""

    fit: float
    item: Item
    precision: float  # how much of its label the words account for
    matched: frozenset[str]  # the subject's telling ideas that it has


@dataclass(frozen=True, slots=True)
class Query:
    weights: Mapping[str, float]  # the subject's ideas, the weightiest first
    spellings: frozenset[str]
    marks: frozenset[str]  # the qualifiers, and the one place, that an item must have
    context: Mapping[str, float]  # other ideas, by how well they account for a word of a label
    weight_of: Callable[[str], float]  # any idea's
    untelling: frozenset[str]  # ideas that nearly every item has
    known: frozenset[str]  # the marks that some item has
    wanted: Wanted

    def hit(self, item: Item) -> Hit:
        """By the best of the item's names."""
        hits = [self._hit(item, name) for name in item.names]
        return hits[0] if len(hits) == 1 else max(hits, key=lambda hit: hit.fit)

    def _hit(self, item: Item, name: Name) -> Hit:
        around, matched = IN_SENTENCE if item.mentions else _IN_HEADINGS, []
        found = possible = said = own = shared = 0.0
        fading = 1.0
        for idea, weight in self.weights.items():
            if idea in name or idea in item.around:
                found += weight * (around if idea not in name else 1 if name[idea] in self.spellings else _SYNONYM)
                possible += weight
                matched.append(idea)
            else:
                possible, fading = possible + weight * fading, fading * _FADING
        for idea in name:
            weight = 0 if idea == "total" else self.weight_of(idea)
            own, said = own + weight, said + weight * (idea in self.weights or self.context.get(idea, 0))
        for idea, weight in self.context.items():
            if (idea in name or idea in item.around) and idea not in self.weights:
                shared += weight * self.weight_of(idea) * (1 if idea in name else around)
        precision = said / own if own else 0.3 if item.mentions else 0.8
        setting = (_SETTING_OF_PROSE if item.mentions else _SETTING) * shared / (shared + 3)
        fit = found / (possible or 1) * (1 - _PRECISION + _PRECISION * precision + setting)
        fit = fit * (_PROSE if item.mentions else 1) + _PRIMARY * item.is_primary
        return Hit(fit * self._aptness(item, name), item, precision, frozenset(matched) - self.untelling)

    def _aptness(self, item: Item, name: Name) -> float:
        """Some words make a line another line, however much of the rest it has."""
        names_place = not places().isdisjoint(name)
        if self.marks and self._lacks_mark(item, name, names_place):
            return _INAPT
        unsaid = name.keys() - self.weights.keys() - self.context.keys() - WEAK
        if names_place and name.keys() & self.weights.keys() <= places() | WEAK:
            unmet = self.weights.keys() - name.keys() - item.around - WEAK
            is_other = any(map(is_listed, unsaid)) and any(map(is_listed, unmet))
            return _INAPT if is_other else 1  # the right country, but inflation for unemployment
        if (
            item.regions
            and (item.regions | item.scope).isdisjoint(self.weights)
            and item.regions.isdisjoint(self.context)
        ):
            return _NARROWER**2  # its table is headed by a region that the words do not name
        return _NARROWER if unsaid & QUALIFIERS else 1

    def _lacks_mark(self, item: Item, name: Name, names_place: bool) -> bool:
        lacking = self.marks - name.keys() - item.around
        if not item.is_signed:  # any payment is a flow, though a profit is not
            lacking -= {"flow"}
        is_excerpt = not item.source.document.page_count and not names_place  # it may leave its region unsaid
        return bool(lacking & (QUALIFIERS | self.known) if is_excerpt else lacking)
