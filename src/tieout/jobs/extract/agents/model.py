"""Each agent's second reader: a model, asked about the agent's own fields and pages."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from tieout.core.errors import CalculationError
from tieout.core.findings import Finding
from tieout.core.knowledge import load_toml
from tieout.facts.source import Source
from tieout.jobs.extract.agents.citations import (
    Citation,
    Citations,
    Cited,
    NotPrintedError,
    answers_to,
    citations_of,
    cited,
)
from tieout.jobs.extract.agents.images import is_borne_out, misread, picture_of, poorly_read
from tieout.jobs.extract.agents.pages import Pages
from tieout.jobs.extract.agents.task import Task
from tieout.jobs.extract.agents.verifying import chance_of
from tieout.jobs.extract.fabrication import suspicions
from tieout.jobs.extract.readings import MODEL, Reading
from tieout.jobs.extract.results import REVIEW_BELOW
from tieout.jobs.extract.schema import NUMERIC, ExtractionRule, FieldSpec, Schema
from tieout.llm import Models
from tieout.llm.messages import Reply, Request, Usage, findings_of, usage_of
from tieout.read.einvoice import EInvoice

_ROLE = "extract"
_WORDS = load_toml(__package__, "model.toml")
_UNASSIGNED = "labels"
_CONFIDENCE = 0.5
_MOST_FIELDS = 10  # in one call, so that a small context has room for the reply
_MOST_LABELS, _MOST_PICTURES = 3, 2
_LIKELY = 0.5  # the probability from which a reading casts doubt on an accepted value


class Opinions(NamedTuple):
    readings: list[Reading]  # a calibrated one has been verified, and its confidence is its probability
    findings: list[Finding]
    usage: Usage
    disputing: list[Reading]  # those that may well be right, even against an accepted value
    unprinted: list[Reading]  # those that only the model saw, in a picture. An identity may still bear them out


class _Found(NamedTuple):
    reading: Reading
    disputes: bool
    is_printed: bool


def ask_model(models: Models, source: Source, schema: Schema, readings: Sequence[Reading]) -> Opinions:
    """All the calls run at once. `readings` only help to choose the pages: the model is not shown them."""
    pages = Pages(source, readings)
    exact = isinstance(source.document, EInvoice) and readings  # XML leaves nothing to interpret
    batches = [] if exact or not source.document.blocks or not models._serves(_ROLE) else list(_batches(source, schema))
    poor, picture = poorly_read(source), cache(partial(picture_of, source))
    calls = [models._start(_request(tasks, pages, poor, picture)) for tasks in batches]
    replies = [call.result() for call in calls]
    found = [one for tasks, reply in zip(batches, replies, strict=True) for one in _found(tasks, reply, readings, poor)]
    read = [one for one in found if isinstance(one, _Found)]
    return Opinions(
        [one.reading for one in read],
        [*findings_of(replies), *(one for one in found if isinstance(one, Finding))],
        usage_of(replies),
        [one.reading for one in read if one.disputes],
        [one.reading for one in read if not one.is_printed],
    )


def _batches(source: Source, schema: Schema) -> Iterator[list[Task]]:
    """A field that several agents read is asked for by the first. One that is only ever computed is not asked for."""
    looks = [(agent, look) for agent, looks in schema.agents.items() for look in looks if look.by != "einvoice"]
    by_agent: dict[str, list[Task]] = {}
    for name, spec in schema.fields.items():
        own = next(((agent, look) for agent, look in looks if name in look.fields), None)
        if own or spec.labels or not spec.derive:
            agent, look = own or (_UNASSIGNED, ExtractionRule(fields=(name,)))
            by_agent.setdefault(agent, []).append(Task(source, schema, agent, look, name))
    for tasks in by_agent.values():
        yield from (tasks[at : at + _MOST_FIELDS] for at in range(0, len(tasks), _MOST_FIELDS))


def _request(
    tasks: Sequence[Task], pages: Pages, poor: Set[int], picture: Callable[[int], bytes]
) -> Request[Citations]:
    output = citations_of({name: spec for task in tasks for name, spec in _parts(task).items()})
    shown, secret = pages.relevant(tasks), bool(tasks[0].source.document.options.password)
    drawn = [page.number for page in shown if page.number and page.number in poor][:_MOST_PICTURES]
    prompt = "\n".join(
        [_prompt(tasks), *[_WORDS["pictures"].format(pages=" and ".join(map(str, drawn)))] * bool(drawn)]
    )
    material, images = list(map(str, shown)), list(map(picture, drawn))
    return Request(_ROLE, _WORDS["instructions"], prompt, output, material, secret=secret, images=images)


def _prompt(tasks: Sequence[Task]) -> str:
    lines = []
    for task in tasks:
        for name, spec in _parts(task).items():
            answers = " or ".join(answers_to(spec))
            kind = _WORDS["types"]["choice"].format(answers=answers) if answers else _WORDS["types"][spec.type]
            kind = kind if spec is task.spec else _WORDS["types"]["column"].format(kind=kind)
            labels = [label for label in (task.synonyms if spec is task.spec else spec.labels) if label[:1] != "!"]
            called = "; ".join(
                label.replace("*", "…") for label in labels[:_MOST_LABELS] if label != name.replace("_", " ")
            )
            described = dict.fromkeys((task.spec.description, spec.description, called and f"Labels: {called}"))
            lines.append(" ".join([f"- {name} ({kind})", *filter(None, described)]))
    return str(_WORDS["prompt"].format(fields="\n".join(lines)))


def _parts(task: Task) -> dict[str, FieldSpec]:
    return {f"{task.name}.{name}": spec for name, spec in task.spec.columns.items()} or {task.name: task.spec}


def _found(
    tasks: Sequence[Task], reply: Reply[Citations], offline: Sequence[Reading], poor: Set[int]
) -> Iterator[_Found | Finding]:
    if reply.cut:
        message = f"{reply.model} saw only a part of the relevant pages, since its context is small."
        yield Finding("model_context", "low", message, suggestion="Raise --model-context, if its server allows more.")
    given = [citation for citation in reply.output.citations if citation.printed.strip()] if reply.output else []
    for task in tasks:
        if citations := [citation for citation in given if citation.field in _parts(task)]:
            yield _reading(task, citations, offline, poor, reply.is_swayed)


def _cited(task: Task, citations: Sequence[Citation], poor: Set[int]) -> tuple[Cited, bool]:
    """Return what is cited, and whether OCR read it so too."""
    try:
        return cited(citations, task), True
    except NotPrintedError:
        may_see = task.spec.type in NUMERIC and not citations[1:] and citations[0].page in poor
        if not may_see or not (place := misread(citations[0], task.spec, task.source)):
            raise
        return Cited(place.value, (place.evidence,), place.period, place=place), False


def _reading(
    task: Task, citations: Sequence[Citation], offline: Sequence[Reading], poor: Set[int], is_swayed: bool
) -> _Found | Finding:
    """A model's slip says nothing of the document, so its finding names no field and costs no confidence."""
    agent = MODEL + task.agent
    try:
        (value, evidence, period, program, place), is_read = _cited(task, citations, poor)
        any_period = task.agent == _UNASSIGNED and task.spec.description  # the words may ask for last year's
        period = None if any_period else period
        reading = Reading(task.name, value, agent, _CONFIDENCE, evidence, "backup", program, period)
        doubts = (one for one in suspicions(reading, task.spec, task.source) if is_read or one.rule != "not_on_page")
        if not (doubt := next(doubts, None)):
            is_printed = is_read or bool(place and is_borne_out(place, task.source))
            chance = chance_of(place, task, offline) if place else None
            if chance and chance >= REVIEW_BELOW and is_printed and not is_swayed:
                reading = replace(reading, confidence=chance, is_calibrated=True)
            # A date or a name often has no label, and then the model's is as well founded as the accepted one.
            disputes = task.spec.type not in (*NUMERIC, "list") if chance is None else chance >= _LIKELY
            return _Found(reading, disputes and is_printed, is_printed)
        rule, fault = doubt.rule, f"The model says that {doubt.message}"
    except NotPrintedError as error:
        printed, page = error.citation.printed, error.citation.page
        where = f"on page {page or '?'}" if task.source.document.page_count else "in the document"
        rule, fault = "not_on_page", f"The model cites “{printed:.80}” for {task.name}, but no such value is {where}."
    except CalculationError as error:
        rule, fault = "model_disagrees", f"The parts that the model cites for {task.name} do not add up: {error}."
    return Finding(rule, "low", fault, agents=(agent,), suggestion="That reading was set aside.", resolved=True)
