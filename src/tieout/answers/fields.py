"""What extraction knows: the answer to "who is the auditor?", and which rows are a report's main figures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from pathlib import PurePath

from tieout.answers.question import SUBJECT, WORDING, Question
from tieout.answers.results import Answer
from tieout.claims.quotations import quotation_of
from tieout.core.errors import UsageError
from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.facts.grammar import Phrasebook, meanings_in
from tieout.facts.search import Index
from tieout.facts.source import Source
from tieout.fields.choice import chosen
from tieout.fields.detection import detect
from tieout.fields.extract import extract_fields
from tieout.fields.results import Extraction, Field
from tieout.fields.values import to_json
from tieout.phrases.metrics import Metric
from tieout.phrases.tracks import over_all

_NAMES = Phrasebook(meanings_in(WORDING["fields"]))
_OF_FIGURES = ("how_much", "how_many", "percent", "portion", "change", "up", "down", "average", "verb")


def field_asked_by(question: Question) -> str | None:
    """The field with the longest name in the question, unless it asks for a figure: "what did the auditor cost?"."""
    named = [(found, at) for at in range(len(question.words)) if (found := _NAMES.at(question.words, at))]
    if not named or (question.says(*_OF_FIGURES) and not question.says("who", "when")):
        return None
    (name, length), at = max(named, key=lambda pair: pair[0][1])
    others = {word for piece in question.pieces if piece.gloss == SUBJECT for word in piece.words}
    others -= set(question.words[at : at + length])
    return name if len(others) <= (2 if question.says("who", "when") else 0) else None


class Fields:
    """Each source's fields, extracted when one is first asked for."""

    def __init__(self, sources: Sequence[Source], index: Index) -> None:
        self._sources, self._index = sources, index

    @cached_property
    def figures(self) -> tuple[Metric, ...]:
        """The rows that extraction has cross-validated. In one report, they settle which row "the loans" are."""
        with suppress(UsageError):
            if len(self._sources) == 1 and (names := WORDING["figures"].get(detect(self._sources[0]).name)):
                found = [(one.fields[name], listed) for one in self._extractions for name, listed in names.items()]
                return tuple(one for field, listed in found for one in self._figure(field, tuple(listed.split(", "))))
        return ()

    def _figure(self, field: Field, names: tuple[str, ...]) -> Iterator[Metric]:
        """From the reading that covers most years."""
        found = []
        for reading in field._readings if field.status == "accepted" else ():
            alike = ((item, fact, one) for one in reading.evidence for item, fact in self._index.printing(one.text))
            printed = [(item, fact) for item, fact, evidence in alike if _is_at(fact, evidence)]
            if printed and abs(sum(fact.amount.value for _, fact in printed)) == abs(field.value):
                found.append(tuple(item for item, _ in printed))
        if rows := max(found, key=lambda rows: (min(2, *(len(item.facts) for item in rows)), -len(rows)), default=()):
            yield Metric(names, over_all("table_sum", len(rows)), (), rows=rows)

    @cached_property
    def _extractions(self) -> list[Extraction]:
        found = []
        for source in sorted(self._sources, key=lambda source: source.name):
            with suppress(UsageError):  # no schema is for its kind
                found.append(extract_fields(*chosen(source, None)))
        return found

    def answers(self, name: str, question: Question) -> Iterator[Answer]:
        """One for each source that has the field. A source that the question names, or whose year, comes alone."""
        having = [one for one in self._extractions if name in one.fields and one.fields[name].value is not None]
        years = {period.year for period in question.periods}
        having = [one for one in having if not years or _year(one) in (None, *years)]
        named = [
            one
            for one in having
            if any(len(w) > 3 and w in PurePath(one.source).stem.lower() for w in question.subject)
        ]
        return (_answer(name, one.fields[name], question) for one in named or having)


def _is_at(fact: Fact, evidence: Evidence) -> bool:
    own = fact.evidence
    return (own.page, own.box, own.cell, own.span) == (evidence.page, evidence.box, evidence.cell, evidence.span)


def _year(extraction: Extraction) -> int | None:
    end = extraction.fields.get("fiscal_year_end")
    return end.value.year if end and end.value else None


def _answer(name: str, field: Field, question: Question) -> Answer:
    value = to_json(field.value)
    headline = ", ".join(value) if isinstance(value, list) else str(value)
    quoted = ", ".join(map(quotation_of, field._readings[0].evidence if field._readings else field.evidence))
    is_read_off = headline in ("yes", "no") or isinstance(field.value, date)  # and so is not printed as it is given
    said = f"{headline}.\n\nPrinted: {quoted}" if is_read_off else quoted
    return Answer(
        question.text,
        "answered" if field.status == "accepted" else "unsure",
        f"{name.replace('_', ' ').capitalize()}: {said}.",
        field.value,
        field.unit,
        field.confidence,
        field.program or name,
        field.evidence,
        _headline=headline,
    )
