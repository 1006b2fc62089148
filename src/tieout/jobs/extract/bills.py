"""Doubts about a bill as a whole: the file holds several, or something that was not understood follows the total."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby, pairwise

from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.jobs.extract.agents import run_agents
from tieout.jobs.extract.agents.cells import CENTS, sheet_of
from tieout.jobs.extract.agents.spans import find_values
from tieout.jobs.extract.checks import Arithmetic
from tieout.jobs.extract.consensus import Decision, decide
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.results import REVIEW_BELOW
from tieout.jobs.extract.schema import Schema
from tieout.jobs.extract.values import in_words, native

_TELLING = _NUMBER, _DATE, _TOTAL = "invoice_number", "date", "total"
_SURE = {_NUMBER: REVIEW_BELOW, _DATE: REVIEW_BELOW, _TOTAL: 0.6}  # without its checks, a labelled total has rivals
_Bill = dict[str, Reading]


def doubts_about_bill(
    source: Source, readings: list[Reading], decisions: Mapping[str, Decision], arithmetic: Arithmetic
) -> Iterator[Finding]:
    """Yield findings for a schema that has an invoice's fields, unless an e-invoice's XML says what the bill is."""
    schema = arithmetic.schema
    if not schema.fields.keys() >= set(_TELLING) or source.attached or not decisions:
        return
    if second := _labelled_twice(readings) or _on_later_page(source, schema):
        message = f"The file holds more than one bill: another has “{second.text}” ({second.place})."
        advice = "Split it into a file for each bill. These fields may come from any of them."
        yield Finding("several_bills", "high", message, tuple(arithmetic.values), suggestion=advice, evidence=(second,))
    if _TOTAL in decisions and "amount_due" in arithmetic.derived:
        yield from _unread_payment(source, decisions[_TOTAL].winner.readings[0], arithmetic)


def _labelled_twice(readings: list[Reading]) -> Evidence | None:
    """Return the second number, where one label leads to two numbers and another to two totals."""

    def second(field: str) -> Evidence | None:
        firsts: dict[str, Reading] = {}
        labelled = (one for one in readings if one.field == field and one.evidence and one.evidence[0].row)
        for one in (one for one in labelled if one.agent == "labels" or field == _TOTAL):
            if native(firsts.setdefault(one.evidence[0].row or "", one).value) != native(one.value):
                return one.evidence[0]
        return None

    return second(_TOTAL) and second(_NUMBER)


def _on_later_page(source: Source, schema: Schema) -> Evidence | None:
    """Return what shows that a later page ends another bill than the first total does."""
    bills = _bills(source, schema) if source.document.page_count > 1 else iter(())
    for first, later in pairwise(bills):
        differing = {
            name for name in first.keys() & later.keys() if native(first[name].value) != native(later[name].value)
        }
        if _NUMBER in differing:
            return later[_NUMBER].evidence[0]
        numbered = (_NUMBER in first) + (_NUMBER in later)  # only one of a bill's pages may print its number
        is_dated = _DATE in first and _DATE in later
        if _TOTAL in differing and ((numbered == 0 and is_dated) or (numbered == 1 and _DATE in differing)):
            return later[_TOTAL].evidence[0]
    return None


def _bills(source: Source, schema: Schema) -> Iterator[_Bill]:
    """Yield the number, date and total of each run of pages that ends with a total. Each page is read alone."""
    agents = {
        agent: tuple(look.model_copy(update={"fields": tuple(set(look.fields) & set(_TELLING))}) for look in looks)
        for agent, looks in schema.agents.items()
    }
    unrelated = {
        "replaced_by": (),
        "confirmed_by": (),
        "derive": (),
        "plausible": None,
        "negative_if": dict[str, str](),
    }
    plain = {name: schema.fields[name].model_copy(update=unrelated) for name in _TELLING}
    narrow, document = schema.model_copy(update={"fields": plain, "agents": agents, "checks": {}}), source.document
    bill: _Bill = {}
    for page, blocks in groupby(document.blocks, lambda block: block.lines[0].page):
        margins = tuple(margin for margin in document.margins if margin.lines[0].page == page)
        alone = Source(replace(document, blocks=tuple(blocks), margins=margins, slants={}))
        found = decide(narrow, run_agents(alone, narrow)[0], None)
        bill = {name: one.winner.readings[0] for name, one in found.items() if one.winner.weight >= _SURE[name]} | bill
        if _TOTAL in bill:
            yield bill
            bill = {}


def _unread_payment(source: Source, total: Reading, arithmetic: Arithmetic) -> Iterator[Finding]:
    """Yield a finding if the next two lines part the total in two, as a prepayment and the rest do in any language."""
    known = [native(value) for value in arithmetic.values.values()]
    if native(arithmetic.values["amount_due"]) != native(total.value):
        return
    sheet, spec = sheet_of(source), arithmetic.schema.fields[_TOTAL]
    ends = (row[-1] for row in sheet.rows if CENTS.search(row[-1].text))
    amounts = [(cell, spans[-1]) for cell in ends if (spans := find_values(cell, spec, sheet))]
    for (_, whole), (_, paid), (cell, rest) in zip(amounts, amounts[1:], amounts[2:], strict=False):
        parts = abs(native(paid.value)), native(rest.value)
        if native(whole.value) == native(total.value) == sum(parts) and not all(part in known for part in parts):
            message = f"{in_words(paid.value)} and {in_words(rest.value)} follow the total, and only one may be due."
            evidence = cell.content.evidence(source.name, rest.start, rest.end)
            yield Finding("unfinished", "high", message, ("amount_due",), evidence=(evidence,))
            return
