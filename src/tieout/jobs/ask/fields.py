"""Answers that extraction knows, such as that to "who is the auditor?"."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from importlib.resources import files
from pathlib import PurePath
from typing import TYPE_CHECKING

from tieout.core.errors import UsageError
from tieout.facts.grammar import Phrasebook, meanings_in
from tieout.facts.source import Source
from tieout.jobs.ask.question import SUBJECT, WORDING, Question
from tieout.jobs.ask.results import Answer
from tieout.jobs.ask.supervisor import Request, Turn
from tieout.jobs.ask.wording import doubting
from tieout.jobs.check.quotations import quotation_of
from tieout.jobs.extract.values import to_json
from tieout.match.index import Index

if TYPE_CHECKING:
    from tieout.jobs.extract.results import Extraction, Field

_NAMES = Phrasebook(meanings_in(WORDING["fields"]))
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
    def _extractions(self) -> list["Extraction"]:
        from tieout.jobs.extract.choice import fields_of  # late, since few questions ask for a field

        found = []
        for source in sorted(self.sources, key=lambda source: source.name):
            with suppress(UsageError):  # no schema is for its kind
                found.append(fields_of(source, None)[0])
        return found

    @cached_property
    def _auditors(self) -> list["Extraction"]:
        """A filing's schema has no auditor, since that would have every extraction read the audit report."""
        from tieout.jobs.extract.extract import extract_fields
        from tieout.jobs.extract.loading import from_toml

        filings = {one.source for one in self._extractions if one.schema == "annual-report"}
        schema = from_toml(files("tieout.jobs.ask").joinpath("auditor.toml").read_text("utf-8"), "auditor")
        return [extract_fields(source, schema) for source in self.sources if source.name in filings]

    def answers(self, name: str, request: Request) -> Iterator[Answer]:
        """One for each source that has the field. A source that the question names, or whose year, comes alone."""
        question, asked = request.question, request.periods(self.index.calendar.now)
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


def _year(extraction: "Extraction") -> int | None:
    end = extraction.fields.get("fiscal_year_end")
    return end.value.year if end and end.value else None


def _answer(name: str, field: "Field", question: Question) -> Answer:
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
