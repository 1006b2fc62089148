"""What extraction knows: the answer to "who is the auditor?", and which rows are a report's main figures."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from importlib.resources import files
from pathlib import PurePath

from tieout.core.errors import UsageError
from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.facts.grammar import Phrasebook, meanings_in
from tieout.facts.source import Source
from tieout.jobs.ask.question import SUBJECT, WORDING, Question
from tieout.jobs.ask.results import Answer
from tieout.jobs.ask.supervisor import Request, Turn
from tieout.jobs.ask.wording import doubting
from tieout.jobs.check.quotations import quotation_of
from tieout.jobs.extract.choice import fields_of
from tieout.jobs.extract.extract import extract_fields
from tieout.jobs.extract.loading import from_toml
from tieout.jobs.extract.results import Extraction, Field
from tieout.jobs.extract.values import to_json
from tieout.match.index import Index
from tieout.match.metrics import Metric
from tieout.match.quantities import over_all
from tieout.match.series import TimeSeries
from tieout.taxonomy import Concept, concepts

_NAMES = Phrasebook(meanings_in(WORDING["fields"]))
_OWNERS_RESULT = re.compile(
    r"(?i)(?!.*(?:controlling|minority|continu|per share))net \W?(?:income|earnings|loss).* attributable"
)
_OF_FIGURES = ("how_much", "how_many", "percent", "portion", "change", "up", "down", "average", "verb")


def field_asked_by(question: Question, earlier: Sequence[Turn] = ()) -> str | None:
    """The field with the longest name in the question, unless it asks for a figure: "what did the auditor cost?"."""
    if earlier and earlier[-1].field and not question.subject and not question.says(*_OF_FIGURES):
        return earlier[-1].field
    named = [(found, at) for at in range(len(question.words)) if (found := _NAMES.at(question.words, at))]
    if not named or (question.says(*_OF_FIGURES) and not question.says("who", "when")) or "cost" in question.senses:
        return None
    (name, length), at = max(named, key=lambda pair: pair[0][1])
    others = {word for piece in question.pieces if piece.gloss == SUBJECT for word in piece.words}
    others -= set(question.words[at : at + length])
    return name if len(others) <= (2 if question.says("who", "when") else 0) else None


class Fields:
    """Each source's fields, extracted once, when one is first asked for."""

    def __init__(self, sources: Sequence[Source], index: Index) -> None:
        self.sources, self.index = sources, index

    @cached_property
    def figures(self) -> tuple[Metric, ...]:
        """The rows that extraction has cross-validated. In one report, they settle which row "the loans" are."""
        found = (
            (field, (concept.name, *concept.names))
            for extraction in (self._extractions if len(self.sources) == 1 else ())
            for name, field in extraction.fields.items()
            if (concept := _concept_of(name, extraction.schema))
        )
        return tuple(self._for_owners(one) for field, names in found for one in self._figure(field, names))

    def _for_owners(self, figure: Metric) -> Metric:
        """Extraction's net income includes that of non-controlling interests, which people seldom mean."""
        if "net income" not in figure.names:
            return figure
        rows = self.index.groups[id(figure.rows[0].group)]
        own = [
            row for row in rows if _OWNERS_RESULT.match(row.facts[0].label) and "/" not in TimeSeries.of(row, 1).unit
        ]
        return replace(figure, formula=over_all("table_sum", 1), rows=(own[0],)) if own else figure

    def _figure(self, field: Field, names: tuple[str, ...]) -> Iterator[Metric]:
        """From the reading that covers most years."""
        found = []
        for reading in field._readings if field.status == "accepted" else ():
            alike = ((item, fact, one) for one in reading.evidence for item, fact in self.index.printing(one.text))
            printed = [(item, fact) for item, fact, evidence in alike if _is_at(fact, evidence)]
            if printed and abs(sum(fact.amount.value for _, fact in printed)) == abs(field.value):
                found.append(tuple(item for item, _ in printed))
        if rows := max(found, key=lambda rows: (min(2, *(len(item.facts) for item in rows)), -len(rows)), default=()):
            yield Metric(names, over_all("table_sum", len(rows)), (), rows=rows)

    @cached_property
    def _extractions(self) -> list[Extraction]:
        found = []
        for source in sorted(self.sources, key=lambda source: source.name):
            with suppress(UsageError):  # no schema is for its kind
                found.append(fields_of(source, None)[0])
        return found

    @cached_property
    def _auditors(self) -> list[Extraction]:
        """A filing's schema has no auditor, since that would have every extraction read the audit report."""
        filings = {one.source for one in self._extractions if one.schema == "annual-report"}
        schema = from_toml(files("tieout.jobs.ask").joinpath("auditor.toml").read_text("utf-8"), "auditor")
        return [extract_fields(source, schema) for source in self.sources if source.name in filings]

    def answers(self, name: str, request: Request) -> Iterator[Answer]:
        """One for each source that has the field. A source that the question names, or whose year, comes alone."""
        question, asked = request.question, request.periods(self.index.latest_year)
        years = {period.year for period in (asked[-1:] if question.says("earlier", "later") else asked)}
        dated = {one.source for one in self._extractions if not years or _year(one) in (None, *years)}
        extractions = [*self._extractions, *(self._auditors if name in ("auditor", "audit_firm") else ())]
        having = [one for one in extractions if name in one.fields and one.fields[name].value is not None]
        having = [one for one in having if one.source in dated]
        named = [
            one
            for one in having
            if any(len(w) > 3 and w in PurePath(one.source).stem.lower() for w in question.subject)
        ]
        return (_answer(name, one.fields[name], question) for one in named or having)


def _concept_of(field: str, schema: str) -> Concept | None:
    """Return the concept whose row a field settles. An invoice's fields have the schema's name in their ids."""
    if field == "total_equity" and schema != "brf":  # it includes non-controlling interests, which people seldom mean
        return None
    return concepts().get(field) or concepts().get(f"{schema}_{field}")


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
    text, is_sure = f"{name.replace('_', ' ').capitalize()}: {said}.", field.status == "accepted"
    return Answer(
        question.text,
        "answered" if is_sure else "unsure",
        text if is_sure else doubting(text),
        field.value,
        field.unit,
        field.confidence,
        field.program or name,
        field.evidence,
        _headline=headline,
    )
