"""The look that reads an e-invoice's XML, and what follows when the page beside it says something else."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.amounts import Amount
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.core.text import words
from tieout.facts.source import Source
from tieout.jobs.extract.agents.cells import Sheet, sheet_of
from tieout.jobs.extract.agents.spans import find_values
from tieout.jobs.extract.agents.task import Task, labels_of
from tieout.jobs.extract.consensus import decide
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import FieldSpec, Schema
from tieout.jobs.extract.values import Item, Scalar, Value, in_words, parse_value, same
from tieout.read.einvoice import TYPE, EInvoice

_HALF_A_CENT = Decimal("0.005")


def read_einvoice(task: Task) -> Iterator[Reading]:
    """The term that has one of the field's labels, in the document itself or in XML that it embeds."""
    document = task.source.document
    invoice = next((one for one in (document, *document.attachments) if isinstance(one, EInvoice)), None)
    if invoice is None:
        return
    if task.spec.type == "list":
        yield from _items(task, invoice)
    elif (term := _term(invoice.terms, task.synonyms)) and (value := _value(term, task.spec, invoice)):
        yield task.reading(value, [term])


def _term(terms: Mapping[str, Evidence], synonyms: tuple[str, ...]) -> Evidence | None:
    labels = labels_of(synonyms, every_word=True)
    found = [(match, term) for label, term in terms.items() if (match := labels.match(label))]
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _value(term: Evidence, spec: FieldSpec, invoice: EInvoice) -> Scalar | None:
    """XML leaves trailing zeros out, so "100" is as exact as "100.00"."""
    value = parse_value(invoice.kind if term.row == TYPE else term.text, spec, invoice.convention)
    if not isinstance(value, Amount) or spec.type != "amount":
        return value
    currency = invoice.terms["Currency"].text if "Currency" in invoice.terms else None
    return replace(value, unit=currency, slack=min(value.slack, _HALF_A_CENT))


def _items(task: Task, invoice: EInvoice) -> Iterator[Reading]:
    columns, items, evidence = task.spec.columns, list[Item](), list[Evidence]()
    for line in invoice.items:
        terms = {name: _term(line, spec.labels or (name.replace("_", " "),)) for name, spec in columns.items()}
        items.append({name: _value(term, columns[name], invoice) if term else None for name, term in terms.items()})
        evidence += filter(None, terms.values())
    if evidence:
        yield task.reading(tuple(items), evidence)


def reconciled(
    source: Source, schema: Schema, stated: Sequence[Reading], printed: Sequence[Reading]
) -> tuple[list[Reading], list[Finding]]:
    """The XML is what a buyer's system books, so its values stand. A page that plainly differs is for a person."""
    xml = {reading.field: reading for reading in stated}
    agreeing = [r for r in printed if r.field not in xml or same(r.value, xml[r.field].value, schema.fields[r.field])]
    seconded, findings = {reading.field for reading in agreeing}, []
    for name, decision in decide(schema, printed, None).items():
        shown, spec = decision.winner.readings[0], schema.fields[name]
        if name not in xml or spec.type == "list" or _alike(xml[name].value, shown.value, spec):
            continue
        if decision.winner.proposed or not (
            name in seconded or spec.choices or _is_printed(xml[name].value, spec, sheet_of(source))
        ):
            findings.append(_mismatch(xml[name], shown))
    return [*stated, *agreeing], findings


def _is_printed(value: Value, spec: FieldSpec, sheet: Sheet) -> bool:
    """Where only a vague label speaks against the XML, it is enough that the page has the value somewhere."""
    if isinstance(value, str) and spec.type != "currency":
        return "".join(words(value)) in "".join(words(sheet.text))
    spans = (span for cell in sheet.cells for span in find_values(cell, spec, sheet))
    return (isinstance(value, Amount) and not value.value) or any(_alike(value, span.value, spec) for span in spans)


def _alike(stated: Value, shown: Value, spec: FieldSpec) -> bool:
    """A credit note's page may print the minus that its XML leaves to the type code, or shorten a name."""
    if spec.type == "text" and isinstance(stated, str) and isinstance(shown, str):
        ours, theirs = set(words(stated)), set(words(shown))
        return ours <= theirs or theirs <= ours or same(stated, shown, spec)
    return same(stated, shown, spec) or (isinstance(shown, Amount) and same(stated, -shown, spec))


def _mismatch(stated: Reading, shown: Reading) -> Finding:
    return Finding(
        "einvoice_mismatch",
        "high",
        f"The embedded XML gives {stated.field} as {in_words(stated.value)}, "
        f"but the page shows {in_words(shown.value)} ({shown.place}).",
        (stated.field,),
        (stated.agent, shown.agent),
        "The XML's value is shown. Ask the sender which is meant before paying.",
        shown.evidence + stated.evidence,
    )
