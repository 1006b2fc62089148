"""The aspects that some words ask for, and the facts that those rule out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tieout.core.entities import Entity
from tieout.core.facts import PART_SEPARATOR, Fact
from tieout.core.text import bare, words
from tieout.facts.dimensions import SCOPES, dimensions_of
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.terms import WEAK, terms, terms_of

_AS_REPORTED = (None, "restated")


@dataclass(frozen=True, slots=True)
class Wanted:
    """Words that are silent about a part, a basis or a scenario mean the whole, as reported, actual."""

    entities: frozenset[str]  # their keys; empty if any will do
    ideas: frozenset[str]  # all that the words and their context say, among which a part is looked for
    is_whole: bool  # said outright, as by "group" or "firmwide"
    basis: str | None
    scenario: str | None

    @classmethod
    def of(cls, phrase: Phrase, entities: Sequence[Entity]) -> "Wanted":
        own, sentence = (*phrase.subject, *phrase.near, phrase.other), phrase.context
        nearest = (phrase.subject, own, sentence, *((run,) for run in reversed(phrase.background)))
        named = next(filter(None, (_entities_in(runs, entities) for runs in nearest)), frozenset[str]())
        said = [word for run in own for word in run]
        is_whole = any((hit := SCOPES.at(said, at)) and not hit[0] for at in range(len(said)))
        around = own if is_whole else (*own, *sentence, *phrase.background)
        ideas = frozenset(term.idea for run in around for term in terms_of(run)).union(*around)
        in_sentence = dimensions_of([word for run in (*own, *sentence) for word in run])
        return cls(named, ideas, is_whole, dimensions_of(said).basis or None, in_sentence.scenario or None)

    def rules_out(self, fact: Fact) -> bool:
        """Return whether an aspect of a fact is known to conflict. A sentence's are less sure, and do not count."""
        part, basis, scenario = fact.dimensions
        if self.entities and fact.entity and not fact.series and fact.entity.key not in self.entities:
            return True
        if fact.sentence:
            return False
        if scenario != self.scenario and (
            (scenario and not self.scenario) or (not scenario and fact.entity and not fact.due)
        ):
            return True
        if basis != self.basis and (basis not in _AS_REPORTED or self.basis not in _AS_REPORTED):
            return not self._may_go_by(basis)
        return bool(part) and not any(map(self._names, (part or "").split(PART_SEPARATOR)))

    def _may_go_by(self, basis: str | None) -> bool:
        """Return whether another basis will do: organic and currency-neutral figures are adjusted ones too."""
        return {basis, self.basis} <= {"adjusted", "organic", "constant currency"} and "adjusted" in (basis, self.basis)

    def _names(self, part: str) -> bool:
        return not self.ideas.isdisjoint(_marks_of(part))


@lru_cache(maxsize=4096)
def _marks_of(part: str) -> frozenset[str]:
    """Return the words by which a part may be named: any telling one of its own, or its initials."""
    said = [word for word in words(part) if word not in ("and", "of")]
    ideas = {term.idea for term in terms(part)}
    return frozenset({*(ideas - WEAK or ideas or said), "".join(word[0] for word in said)})


def _entities_in(runs: Sequence[Words], entities: Sequence[Entity]) -> frozenset[str]:
    text = f" {' | '.join(' '.join(run) for run in runs)} "
    return frozenset(entity.key for entity in entities if f" {' '.join(words(entity.short_name))} " in text)


def find_entities(text: str, entities: Sequence[Entity]) -> Iterator[tuple[Entity, int, int]]:
    """Yield each place where a text names one of these entities. A name is known by its capital letter."""
    if not entities:
        return
    pattern, owners = _names_pattern(tuple(entities))
    for found in pattern.finditer(bare(text)):
        meant = owners.get("".join(words(found["name"])), set())
        if len(meant) == 1 and not found["name"].islower():
            yield next(iter(meant)), *found.span()


@lru_cache(maxsize=16)
def _names_pattern(entities: tuple[Entity, ...]) -> tuple[re.Pattern[str], dict[str, set[Entity]]]:
    owners: dict[str, set[Entity]] = {}
    forms = set()
    for entity in entities:
        for name in (entity.name, *entity.short_names):
            forms.add("(?i:" + r"\W{0,3}(?:and )?".join(map(re.escape, words(name))) + ")")
        forms.update(re.escape(symbol) + ("(?='s)" if len(symbol) == 1 else "") for symbol in entity.symbols)
        for name in (entity.name, *entity.short_names, *entity.symbols):
            owners.setdefault("".join(words(name)), set()).add(entity)
    longest_first = "|".join(sorted(forms, key=lambda form: (-len(form), form)))
    return re.compile(rf"(?<![\w&-])(?P<name>{longest_first})(?![\w&-])"), owners
