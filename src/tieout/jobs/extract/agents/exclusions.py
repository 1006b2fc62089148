"""Readings that a schema rules out by the values of its other fields, before consensus weighs the rest."""

from collections.abc import Mapping

from tieout.jobs.extract.checks import Arithmetic
from tieout.jobs.extract.consensus import decide
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.schema import Schema
from tieout.jobs.extract.values import Value, native


def without_excluded(schema: Schema, readings: list[Reading]) -> list[Reading]:
    if any(spec.plausible for spec in schema.fields.values()):
        values = _likely(schema, [reading for reading in readings if not schema.fields[reading.field].plausible])
        readings = [reading for reading in readings if _is_plausible(schema, values, reading)]
    if any(spec.replaced_by for spec in schema.fields.values()):
        values = _likely(schema, readings)
        readings = [reading for reading in readings if not _is_replaced(schema, values, reading, readings)]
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


def _place(reading: Reading) -> tuple[float, ...]:
    first = reading.evidence[0]
    return (first.page or 0, first.box.top) if first.box else first.span or ()
