"""How likely a model's reading is to be the field, by what is printed with it."""

from collections.abc import Iterator, Sequence, Set

from tieout.core.facts import Fact
from tieout.core.text import words
from tieout.facts.terms import WEAK
from tieout.jobs.extract.agents.citations import Place, facts_for
from tieout.jobs.extract.agents.task import Task, spelt_out, synonyms_of
from tieout.jobs.extract.aspects import has_dimensions, has_period
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import FieldSpec
from tieout.jobs.extract.values import Value, fitted, same
from tieout.match.items import ideas_in
from tieout.match.trust import label_features, probability, shipped
from tieout.taxonomy import concepts

_LABEL_WORDS = 8  # before a value in a sentence
_OTHER_TIME = frozenset(words("ago last prior previous earlier opening next föregående förra Vorjahr"))


def chance_of(place: Place, task: Task, offline: Sequence[Reading]) -> float | None:
    """Return the probability that a place holds a field. It is 0 if it is known not to, and None if nothing tells."""
    label, names = ideas_in(_label(place)), _names(task.name, task.spec)
    if (place.fact and not _has_aspects(place.fact, task)) or _is_anothers(label, task):
        return 0
    if all(label.isdisjoint(name - WEAK or name) for name in names):
        return None if not place.fact else 0
    others = [one for one in offline if one.field == task.name and not same(one.value, place.value, task.spec)]
    rivals = {ideas_in(evidence.row or "") for one in others for evidence in one.evidence}
    rivals |= set(_rival_labels(place.value, task) if place.fact else ())
    around = ideas_in(" ".join(place.fact.section)) if place.fact else frozenset()
    features = label_features(
        names, label, around, list(rivals), is_sentence=not place.evidence.row and bool(place.fact)
    )
    return probability(shipped().field, features)


def _label(place: Place) -> str:
    if place.fact or place.evidence.row:
        return place.fact.label if place.fact else place.evidence.row or ""
    return " ".join(place.around.partition(place.evidence.text)[0].split()[-_LABEL_WORDS:])


def _names(name: str, spec: FieldSpec) -> list[frozenset[str]]:
    """Return the ideas of each thing that a field is called."""
    labels = (label for label in spelt_out(synonyms_of(name, spec)) if not label.startswith("!"))
    everyday = concepts()[name].english_names if name in concepts() else ()
    return list(
        dict.fromkeys(filter(None, map(ideas_in, (name.replace("_", " "), spec.description, *labels, *everyday))))
    )


def _is_anothers(label: Set[str], task: Task) -> bool:
    """Return whether a label is one that the field excludes, or is the very name of another field and not its own."""
    excluded = (ideas_in(one) for one in spelt_out(task.synonyms) if one.startswith("!"))
    if not label or label in _names(task.name, task.spec):
        return False
    fields = task.schema.fields.items()
    return any(one and one <= label for one in excluded) or any(label in _names(*field) for field in fields)


def _has_aspects(fact: Fact, task: Task) -> bool:
    """A figure must be the field's period and part, in the statement that the field is read from if there is one.

    Code cannot tell which other period a description asks for.
    """
    said = words(f"{task.name.replace('_', ' ')} {task.spec.description}")
    if not task.look.parts and any(word in _OTHER_TIME or (word.isdigit() and len(word) == 4) for word in said):
        return False
    if not has_dimensions(fact, task.spec) or (fact.period and not _is_own_period(fact, task)):
        return False
    return not task.sections or any(one is fact for one in facts_for(task))


def _is_own_period(fact: Fact, task: Task) -> bool:
    return not task.source.period or has_period(fact.period, task.spec, task.source)


def _rival_labels(value: Value, task: Task) -> Iterator[frozenset[str]]:
    """Yield the labels of the other figures that could be the field."""
    for fact in facts_for(task):
        amount = fitted(fact.amount, task.spec)
        if amount and not same(amount, value, task.spec) and has_dimensions(fact, task.spec):
            yield from [ideas_in(fact.label)] * (not fact.period or _is_own_period(fact, task))
