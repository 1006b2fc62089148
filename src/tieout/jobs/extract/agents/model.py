"""Each agent's second reader: a model, asked about the agent's own fields and pages."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.core.errors import CalculationError
from tieout.core.findings import Finding
from tieout.core.knowledge import load_toml
from tieout.facts.source import Source
from tieout.jobs.extract.agents.citations import Citation, Citations, NotPrintedError, answers_to, citations_of, cited
from tieout.jobs.extract.agents.pages import Pages
from tieout.jobs.extract.agents.task import Task
from tieout.jobs.extract.fabrication import suspicions
from tieout.jobs.extract.readings import MODEL, Reading
from tieout.jobs.extract.schema import ExtractionRule, FieldSpec, Schema
from tieout.llm import Models
from tieout.llm.messages import Reply, Request, Usage, findings_of, usage_of
from tieout.read.einvoice import EInvoice

_ROLE = "extract"
_WORDS = load_toml(__package__, "model.toml")
_UNASSIGNED = "labels"
_CONFIDENCE = 0.5
_MOST_FIELDS = 10  # in one call, so that a small context has room for the reply
_MOST_LABELS = 3


class Opinions(NamedTuple):
    readings: list[Reading]
    findings: list[Finding]
    usage: Usage


def ask_model(models: Models, source: Source, schema: Schema, readings: Sequence[Reading]) -> Opinions:
    """All the calls run at once. `readings` only help to choose the pages: the model is not shown them."""
    pages = Pages(source, readings)
    exact = isinstance(source.document, EInvoice) and readings  # XML leaves nothing to interpret
    batches = [] if exact or not source.document.blocks or not models._serves(_ROLE) else list(_batches(source, schema))
    calls = [models._start(_request(tasks, pages)) for tasks in batches]
    replies = [call.result() for call in calls]
    found = [one for tasks, reply in zip(batches, replies, strict=True) for one in _found(tasks, reply)]
    return Opinions(
        [one for one in found if isinstance(one, Reading)],
        [*findings_of(replies), *(one for one in found if isinstance(one, Finding))],
        usage_of(replies),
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


def _request(tasks: Sequence[Task], pages: Pages) -> Request[Citations]:
    output = citations_of({name: spec for task in tasks for name, spec in _parts(task).items()})
    shown, secret = [str(page) for page in pages.relevant(tasks)], bool(tasks[0].source.document.options.password)
    return Request(_ROLE, _WORDS["instructions"], _prompt(tasks), output, shown, secret=secret)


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


def _found(tasks: Sequence[Task], reply: Reply[Citations]) -> Iterator[Reading | Finding]:
    if reply.cut:
        message = f"{reply.model} saw only a part of the relevant pages, since its context is small."
        yield Finding("model_context", "low", message, suggestion="Raise --model-context, if its server allows more.")
    given = [citation for citation in reply.output.citations if citation.printed.strip()] if reply.output else []
    for task in tasks:
        if citations := [citation for citation in given if citation.field in _parts(task)]:
            yield _reading(task, citations)


def _reading(task: Task, citations: Sequence[Citation]) -> Reading | Finding:
    """A model's slip says nothing of the document, so its finding names no field and costs no confidence."""
    agent = MODEL + task.agent
    try:
        value, evidence, period, program = cited(citations, task.spec, task.source)
        any_period = task.agent == _UNASSIGNED and task.spec.description  # the words may ask for last year's
        period = None if any_period else period
        reading = Reading(task.name, value, agent, _CONFIDENCE, evidence, "backup", program, period)
        if not (doubt := next(suspicions(reading, task.spec, task.source), None)):
            return reading
        rule, fault = doubt.rule, f"The model says that {doubt.message}"
    except NotPrintedError as error:
        printed, page = error.citation.printed, error.citation.page
        where = f"on page {page or '?'}" if task.source.document.page_count else "in the document"
        rule, fault = "not_on_page", f"The model cites “{printed:.80}” for {task.name}, but no such value is {where}."
    except CalculationError as error:
        rule, fault = "model_disagrees", f"The parts that the model cites for {task.name} do not add up: {error}."
    return Finding(rule, "low", fault, agents=(agent,), suggestion="That reading was set aside.", resolved=True)
