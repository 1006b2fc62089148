"""From what a model cites to a reading. The model only points: the value, its sign and its scale come from the page."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, create_model
from pydantic.json_schema import SkipJsonSchema
from rapidfuzz import fuzz

from tieout.calc.operations import table_sum
from tieout.core.amounts import Amount, plain
from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.core.periods import Period
from tieout.core.text import bare, words
from tieout.facts.source import Source
from tieout.jobs.extract.agents.cells import sheet_of
from tieout.jobs.extract.agents.spans import find_values
from tieout.jobs.extract.agents.task import Task
from tieout.jobs.extract.aspects import has_period
from tieout.jobs.extract.schema import NUMERIC, FieldSpec
from tieout.jobs.extract.values import Item, Scalar, Value, fitted, parse_value
from tieout.read.document import Passage

_LONGEST_LABEL = 60
_GROUP_MARK = re.compile(r"(?<=\d)\D(?=\d{3}(?!\d))")


class Citation(BaseModel):
    field: str
    label: str
    printed: str = Field(alias="value")
    page: int | None
    item: int
    answer: SkipJsonSchema[str | None] = None


class Citations(BaseModel):
    citations: list[Citation]


def citations_of(fields: Mapping[str, FieldSpec]) -> type[Citations]:
    """Only the keys and names that these fields need, since a small model fills in whatever it is offered.

    The lists of names are for the server to hold the model to. Here a stray name must not cost the whole reply.
    """
    keys: dict[str, Any] = {"field": (str, Field(json_schema_extra={"enum": list(fields)}))}
    if any(map(answers_to, fields.values())):
        keys["answer"] = str | None, ...
    one = create_model("Citation", __base__=Citation, **keys)
    return create_model("Citations", __base__=Citations, citations=(list[one], ...))  # type: ignore[valid-type]


def answers_to(spec: FieldSpec) -> tuple[str, ...]:
    """The values of a field that is settled by some words rather than printed."""
    return ("yes", "no") if spec.type == "yes_no" else ()


class Place(NamedTuple):
    """A value where it is printed."""

    value: Scalar
    evidence: Evidence
    around: str
    period: Period | None = None
    fact: Fact | None = None


class Cited(NamedTuple):
    value: Value
    evidence: tuple[Evidence, ...]
    period: Period | None = None
    program: str | None = None
    place: Place | None = None  # where it is printed whole, unless the value is the model's answer to some words


class NotPrintedError(LookupError):
    """The cited page does not print that, or not as a value of the field's type."""

    def __init__(self, citation: Citation) -> None:
        self.citation = citation


def cited(citations: Sequence[Citation], task: Task) -> Cited:
    """One field's value. A place that is cited twice counts once, or a sum could be made of any size."""
    spec = task.spec
    if spec.type == "list":
        return _items(citations, task)
    is_sum = spec.type in NUMERIC and len({citation.item for citation in citations} - {0}) == len(citations)
    several = citations if spec.type == "names" or is_sum else citations[:1]
    places = list({(place := _place(citation, spec, task)).evidence: place for citation in several}.values())
    evidence = tuple(place.evidence for place in places)
    if spec.type == "names":
        return Cited(tuple(str(place.value) for place in places), evidence)
    amounts = [place.value for place in places if isinstance(place.value, Amount)]
    if len(amounts) > 1:
        return Cited(table_sum(amounts), evidence, places[0].period, " + ".join(plain(a.value) for a in amounts))
    return Cited(places[0].value, evidence, places[0].period, place=None if answers_to(spec) else places[0])


def _items(citations: Sequence[Citation], task: Task) -> Cited:
    spec = task.spec
    rows: dict[int, dict[str, Place]] = {}
    for citation in citations:
        column = citation.field.rpartition(".")[2]
        rows.setdefault(citation.item, {})[column] = _place(citation, spec.columns[column], task)
    items: list[Item] = [
        {name: row[name].value if name in row else None for name in spec.columns} for row in rows.values()
    ]
    return Cited(tuple(items), tuple(place.evidence for row in rows.values() for place in row.values()))


def _place(citation: Citation, spec: FieldSpec, task: Task) -> Place:
    """Where the same thing is printed twice, the label tells which is meant; then the field's period and statement."""
    source = task.source
    places = list(_numbers(citation, spec, source) if spec.type in NUMERIC else _texts(citation, spec, source))
    if not places:
        raise NotPrintedError(citation)
    label, at_home = " ".join(words(citation.label)), set(map(id, facts_for(task) if places[1:] else ()))
    return max(
        places,
        key=lambda place: (
            fuzz.partial_ratio(label, " ".join(words(place.around))),
            not place.period or has_period(place.period, spec, source),
            id(place.fact) in at_home,
        ),
    )


def facts_for(task: Task) -> Iterator[Fact]:
    """Yield the facts of the parts of the report that a field is read from."""
    for section in task.sections:
        yield from (*(fact for table in section.tables for fact in table.facts), *section.prose)


def _numbers(citation: Citation, spec: FieldSpec, source: Source) -> Iterator[Place]:
    """Only whole numbers as tieout reads them, never a run of digits inside one. A table knows a figure best."""
    if not (digits := _digits(citation.printed)):
        return
    facts = [
        Place(
            amount,
            fact.evidence,
            fact.sentence or fact.label,
            fact.period if fact.is_dated and not fact.sentence else None,
            fact,
        )
        for fact in source.facts
        if _on(citation, fact.evidence.page) and _digits(fact.evidence.text) == digits
        if (amount := fitted(fact.amount, spec))
    ]
    known = [p for p in facts if p.period or (isinstance(p.value, Amount) and p.value.scale > 1)]
    in_cells = () if known else _in_cells(citation, digits, spec, source)
    yield from known or [one._replace(fact=_fact_at(one.evidence, facts)) for one in in_cells] or facts


def _fact_at(evidence: Evidence, places: Sequence[Place]) -> Fact | None:
    """Return the fact that is printed there, or on that line, for what it knows of its period and part."""
    where = evidence.page, evidence.line, evidence.cell
    return next(
        (one.fact for one in places if (one.evidence.page, one.evidence.line, one.evidence.cell) == where), None
    )


def _in_cells(citation: Citation, digits: str, spec: FieldSpec, source: Source) -> Iterator[Place]:
    sheet = sheet_of(source)
    for cell in (cell for cell in sheet.cells if _on(citation, cell.line.page)):
        for span in find_values(cell, spec, sheet):
            evidence = cell.content.evidence(source.name, span.start, span.end)
            if _digits(evidence.text) == digits:
                before = " ".join([*(c.text for c in sheet.before(cell)[::-1]), cell.text[: span.start]]).strip(" :")
                row = before if 0 < len(before) <= _LONGEST_LABEL else None
                yield Place(span.value, replace(evidence, row=row), cell.line.text)


def _texts(citation: Citation, spec: FieldSpec, source: Source) -> Iterator[Place]:
    if not (pieces := bare(citation.printed).split()):
        return
    quote = r"\s+".join(map(re.escape, pieces))
    pattern = re.compile(r"(?<!\w)" * quote[0].isalnum() + quote + r"(?!\w)" * quote[-1].isalnum(), re.IGNORECASE)
    paragraphs = (block for block in source.document.blocks if isinstance(block, Passage) and len(block.lines) > 1)
    texts = [(cell.content, cell.line.text) for cell in sheet_of(source).cells]
    for text, around in (*texts, *((block.content, block.text) for block in paragraphs)):
        for match in pattern.finditer(bare(text.text)) if _on(citation, text.page) else ():
            evidence = text.evidence(source.name, *match.span())
            said = citation.answer if citation.answer in answers_to(spec) else None
            if value := said or parse_value(evidence.text, spec, source.document.convention):
                yield Place(value, evidence, around)


def _on(citation: Citation, page: int | None) -> bool:
    return page is None or page == citation.page


def _digits(text: str) -> str:
    """Alike for "€2,300.50" and "2 300,50", but not for "23 005.0"."""
    return ".".join(re.findall("[0-9]+", _GROUP_MARK.sub("", text)))
