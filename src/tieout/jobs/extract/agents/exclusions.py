"""Readings that a schema rules out by the values of its other fields, before consensus weighs the rest."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from tieout.calc import parse
from tieout.core.amounts import Amount
from tieout.core.findings import Finding
from tieout.jobs.extract.checks import Arithmetic, fields_in
from tieout.jobs.extract.consensus import Decision, decide
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import FieldSpec, Schema
from tieout.jobs.extract.values import Value, in_words, native


def without_excluded(schema: Schema, readings: list[Reading]) -> list[Reading]:
    if any(spec.plausible for spec in schema.fields.values()):
        values = _likely(schema, [reading for reading in readings if not schema.fields[reading.field].plausible])
        readings = [reading for reading in readings if _is_plausible(schema, values, reading)]
    if any(spec.replaced_by for spec in schema.fields.values()):
        values = _likely(schema, readings)
        readings = [reading for reading in readings if not _is_replaced(schema, values, reading, readings)]
        readings = _with_confirmed(schema, values, readings)
    return readings


def _likely(schema: Schema, readings: list[Reading]) -> dict[str, Value]:
    return {name: decision.winner.value for name, decision in decide(schema, readings, None).items()}


def _is_plausible(schema: Schema, values: Mapping[str, Value], reading: Reading) -> bool:
    """A second choice for the tax is none if it is as large as the total. A plain label is believed."""
    bound = schema.fields[reading.field].plausible
    if not bound or reading.role == "proposes":
        return True
    return Arithmetic(schema, {**values, reading.field: reading.value}, None).result(bound) is not False


def _is_replaced(schema: Schema, values: Mapping[str, Value], reading: Reading, readings: list[Reading]) -> bool:
    """A total gives way to a later one that has taken in the rounding, unless that is another field's value."""
    if not (expressions := schema.fields[reading.field].replaced_by):
        return False
    arithmetic = Arithmetic(schema, {**values, reading.field: reading.value}, None)
    results = {native(result) for result in map(arithmetic.result, expressions) if not isinstance(result, bool)}
    taken = {other.evidence for other in readings if other.field != reading.field}
    return any(
        other.evidence not in taken and _place(other) > _place(reading)
        for other in readings
        if other.evidence[0].row
        and other.field == reading.field
        and native(other.value) in results - {native(reading.value)}
    )


def _with_confirmed(schema: Schema, values: Mapping[str, Value], readings: list[Reading]) -> list[Reading]:
    """A total becomes the rounded or discounted one if that is what was paid, though no label names it."""
    evidence = {r.field: r.evidence for r in reversed(readings) if r.value == values.get(r.field)}

    def confirmed(reading: Reading) -> Reading:
        spec = schema.fields[reading.field]
        arithmetic = Arithmetic(schema, {**values, reading.field: reading.value}, None)
        if (paid := _paid(spec, arithmetic)) in (None, native(reading.value)) or not reading.evidence[0].row:
            return reading
        for expression in spec.replaced_by:
            if isinstance(result := arithmetic.result(expression), Amount) and native(result) == paid:
                terms = (evidence.get(name, ()) for name in parse(expression).names if name != reading.field)
                return replace(reading, value=result, program=expression, evidence=sum(terms, reading.evidence))
        return reading

    return [confirmed(reading) if schema.fields[reading.field].confirmed_by else reading for reading in readings]


def _paid(spec: FieldSpec, arithmetic: Arithmetic) -> object:
    return next((native(one) for one in map(arithmetic.result, spec.confirmed_by) if isinstance(one, Amount)), None)


def unfinished(schema: Schema, decisions: Mapping[str, Decision], arithmetic: Arithmetic) -> Iterator[Finding]:
    """Yield a finding for a total that a rounding follows, unless something shows what became of the rounding."""
    for name in (name for name in decisions if schema.fields[name].confirmed_by):
        spec, winner = schema.fields[name], decisions[name].winner
        if _paid(spec, arithmetic) == native(winner.value) or any(reading.program for reading in winner.readings):
            continue
        result = arithmetic.result(spec.replaced_by[0])
        others = [native(decision.winner.value) for decision in decisions.values()]
        if winner.proposed and isinstance(result, Amount) and native(result) in others:
            continue  # an invoice may round only what is due
        tied = {field for outcome in arithmetic.outcomes() for field in outcome.ties}
        for term in (fields_in(spec.replaced_by[:1]) & decisions.keys()) - {name} - tied:
            step = decisions[term].winner.readings[0]
            if native(step.value) and all(() < _place(reading) < _place(step) for reading in winner.readings):
                message = f"{name} is printed before the {term} of {in_words(step.value)}, and may not include it."
                yield Finding("unfinished", "high", message, (name,), evidence=step.evidence)


def _place(reading: Reading) -> tuple[float, ...]:
    first = reading.evidence[0]
    return (first.page or 0, first.box.top) if first.box else first.span or ()
