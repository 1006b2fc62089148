"""What a look is given: a source, a field, and where to look."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import product
from typing import Any, TypeVar

from tieout.core.evidence import Evidence
from tieout.facts.parts import OTHER_DOCUMENT
from tieout.facts.sections import Section
from tieout.facts.source import Source
from tieout.facts.vocabulary import PARTS
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import MARGINS, ExtractionRule, FieldSpec, Role, Schema
from tieout.jobs.extract.values import Value
from tieout.language.labels import Labels
from tieout.read.document import Block
from tieout.taxonomy import concepts

_NOT_THE_REPORT = (OTHER_DOCUMENT, "appendix")
_MOST_BACKUPS = 3
NEXT_CHOICE = 0.75  # what is left of a confidence for each step down from the first choice
Result = TypeVar("Result")


@cache
def labels_of(synonyms: tuple[str, ...], every_word: bool = False) -> Labels:
    return Labels(spelt_out(synonyms), every_word)


def synonyms_of(name: str, spec: FieldSpec) -> tuple[str, ...]:
    """Return the field's labels, those of the concept that has its name, and its name if it has no labels."""
    concept = concepts().get(name)
    return spec.labels + (concept.labels if concept else ()) + (() if spec.labels else (name.replace("_", " "),))


def spelt_out(synonyms: Iterable[str]) -> Iterator[str]:
    """In a schema, "invoice no|number" stands for both."""
    for synonym in synonyms:
        choices = [word.split("|") for word in synonym.removeprefix("!").split(" ")]
        yield from ("!" * synonym.startswith("!") + " ".join(filter(None, choice)) for choice in product(*choices))


@dataclass(frozen=True)
class Task:
    source: Source
    schema: Schema
    agent: str
    look: ExtractionRule
    name: str
    memory: dict[object, Any] = field(default_factory=dict, repr=False)  # shared by all the tasks on one source

    def once(self, work: Callable[["Task"], Result]) -> Result:
        """What depends only on where a look reads is worked out once for all the looks that read there."""
        key = work, self.look.parts, self.look.under, self.look.not_under
        if key not in self.memory:
            self.memory[key] = work(self)
        result: Result = self.memory[key]
        return result

    @property
    def spec(self) -> FieldSpec:
        return self.schema.fields[self.name]

    @cached_property
    def labels(self) -> Labels:
        return labels_of(self.synonyms)

    @property
    def synonyms(self) -> tuple[str, ...]:
        return self.look.labels or synonyms_of(self.name, self.spec)

    @property
    def sections(self) -> list[Section]:
        parts = self.look.parts
        return [s for s in self.source.sections if (s.kind in parts if parts else s.kind not in _NOT_THE_REPORT)]

    @property
    def blocks(self) -> Iterator[Block]:
        if MARGINS in self.look.parts:
            yield from self.source.document.margins
        for section in self.sections:
            anywhere = not self.look.under and not self.look.not_under
            yield from [block for block, at in section.blocks if anywhere or self.rank_of(at.section) is not None]

    def rank_of(self, headings: Sequence[str]) -> int | None:
        """How well a place fits the look's `under`, lower being better; None where the look must not read."""
        if not self.look.under and not self.look.not_under:
            return 0
        if any(heading in labels_of(self.look.not_under) for heading in headings):
            return None
        matches = [labels_of(self.look.under).match(heading) for heading in headings]
        untitled = "" in self.look.under and all(heading in PARTS["notes"] for heading in headings)
        return min(
            (m.rank for m in matches if m), default=len(self.look.under) if untitled or not self.look.under else None
        )

    def reading(self, value: Value, evidence: Iterable[Evidence], **details: Any) -> Reading:
        return Reading(self.name, value, self.agent, self.look.confidence, tuple(evidence), self.look.role, **details)


def best_first(readings: Iterable[Reading]) -> Iterator[Reading]:
    """The first reading as it is, and the next few as second choices."""
    for index, reading in zip(range(1 + _MOST_BACKUPS), readings, strict=False):
        role: Role = "confirms" if reading.role == "confirms" else "backup"
        yield replace(reading, role=role, confidence=NEXT_CHOICE * reading.confidence) if index else reading
