"""What people type in place of what was read: parsing it, laying it over a result, and what speaks against it."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from decimal import Decimal
from typing import Any, get_args

from tieout.core.ambiguity import guesses
from tieout.core.amounts import Amount
from tieout.core.errors import UsageError
from tieout.core.numbers import Convention
from tieout.core.units import CURRENCIES
from tieout.intake.rechecking import rechecked
from tieout.intake.results import Intent, Triage, are_far_apart, rivals_of
from tieout.jobs.extract.audit import typed_value
from tieout.jobs.extract.results import Field
from tieout.jobs.extract.schema import NUMERIC, FieldSpec, Schema, suggestion
from tieout.jobs.extract.values import native, to_json

INTENT, CURRENCY, DEBT = "intent", "currency", "debt"  # corrected like fields, where the schema has none of the name
Corrections = Mapping[str, Mapping[str, Any]]  # by field, its `value` and `unit` as JSON has them
_UNKNOWN = Convention(spaces=True, decimal_guessed=True, order_guessed=True)
_FAR_ABOVE = 5  # times the largest figure that was read


class DoubtError(UsageError):
    """A correction is possible, but so unlikely that it has to be confirmed."""

    def __init__(self, doubts: str) -> None:
        super().__init__(doubts)
        self.doubts = doubts

    def __str__(self) -> str:
        return f"{self.doubts}; if the correction is right, give it again with confirm"


def currency_field(schema: Schema) -> str:
    """Return the name under which the currency of a schema's amounts is corrected."""
    return next((name for name, spec in schema.fields.items() if spec.type == "currency"), CURRENCY)


def parsed(name: str, given: Any, schema: Schema) -> dict[str, Any]:
    """Return a typed value as it is stored. None, or an empty text, says that the document does not state it."""
    if name == INTENT and name not in schema.fields:
        if given not in get_args(Intent):
            raise UsageError(f"{given!r:.60} is not an intent; {suggestion(str(given), [*get_args(Intent)])}")
        return {"value": given, "unit": None}
    if not (spec := ({currency_field(schema): FieldSpec(type="currency")} | schema.fields).get(name)):
        raise UsageError(f"{name!r:.60} is not a field of {schema.name}; {suggestion(name, [*schema.fields, INTENT])}")
    if given is None or (isinstance(given, str) and not given.strip()):
        return {"value": None, "unit": None}
    if isinstance(given, str) and spec.type == "names":
        given = [part.strip() for part in given.split(";") if part.strip()]
    if isinstance(given, str) and spec.type in (*NUMERIC, "date") and (guess := next(guesses(given, _UNKNOWN), None)):
        raise UsageError(
            f"{name}: {guess.printed} may be {guess.taken} or {guess.other}; write it like 1234.50 or 2025-12-31"
        )
    if (value := typed_value(given, spec)) is None:
        remedy = f"give one of {', '.join(spec.choices)}" if spec.choices else "write it another way"
        raise UsageError(f"{name}: {given!r:.60} is not of the field's type, {spec.type}; {remedy}")
    if isinstance(value, Amount) and value.value < 0 and (spec.type == "integer" or spec.positive):
        raise UsageError(f"{name} cannot be negative; leave the minus out")
    return {"value": to_json(native(value)), "unit": value.unit if isinstance(value, Amount) else None}


def corrected(read: Triage, corrections: Corrections, schema: Schema) -> Triage:
    """Return a result with people's values in it, and with its derived fields and checks worked out again."""
    if not corrections:
        return read
    fields = {
        name: read.fields.get(name, Field()) for name in schema.fields if name in read.fields or name in corrections
    }
    typed, changed = fields.keys() & corrections.keys(), set[str]()
    for name in typed:
        found, value = fields[name], native(typed_value(corrections[name]["value"], schema.fields[name]))
        places = ((found.value, found.evidence), *((native(one.value), one.evidence) for one in rivals_of(found)))
        evidence = next((evidence for other, evidence in places if other == value), ())
        units = found.units if value == found.value else ()
        fields[name] = (
            Field() if value is None else Field(value, "accepted", 1.0, False, evidence, found.unit, None, units)
        )
        changed |= {name} if value != found.value or corrections[name]["unit"] not in (None, found.unit) else set()
    fields = _with_units(fields, corrections, schema, currency_of(read, schema))
    result = rechecked(replace(read, schema=schema.name, fields=fields), typed, changed, schema)
    if INTENT in corrections and INTENT not in schema.fields:
        return replace(result, intent=corrections[INTENT]["value"], intent_confidence=1.0)
    return result


def currency_of(result: Triage, schema: Schema) -> str | None:
    """Return the currency that a result states, or else the only one that its amounts have."""
    stated = result.fields.get(currency_field(schema), Field()).value
    units = {found.unit for found in result.fields.values() if found.unit in CURRENCIES}
    return stated if stated in CURRENCIES else units.pop() if len(units) == 1 else None


def _with_units(
    fields: dict[str, Field], corrections: Corrections, schema: Schema, usual: str | None
) -> dict[str, Field]:
    """A unit that was typed with its amount goes first, then a corrected currency, and then the one that was read."""
    currency = corrections.get(currency_field(schema), {}).get("value")
    for name, found in fields.items():
        spec, unit = schema.fields[name], corrections.get(name, {}).get("unit")
        if found.value is None:
            continue
        if spec.type == "amount" and (currency or name in corrections) and not (unit or "").partition("/")[0]:
            code, slash, per = (found.unit or spec.unit or "").partition("/")
            unit = f"{currency or code or usual or ''}{slash}{per}"
        money = {column: currency for column, cell in spec.columns.items() if currency and cell.type == "amount"}
        units = tuple({**row, **money} for row in found.units or [{}] * len(found.value)) if money else found.units
        fields[name] = replace(found, unit=unit or found.unit, units=units)
    return fields


def objections(read: Triage, before: Triage, after: Triage, schema: Schema, fitting: Set[str]) -> Iterator[str]:
    """Yield what speaks against a correction: checks that it breaks, and amounts that look like slips.

    `fitting` are the fields whose new value something else bears out.
    """
    for name, found in after.fields.items():
        is_new = found.value != before.fields.get(name, Field()).value and not found.derived and name not in fitting
        if is_new and schema.fields[name].type == "amount" and found.value and not was_read(read, name, found.value):
            known = _amounts_read(read, name)
            if _is_slip(found.value, known):
                typed, printed = (Amount(value, found.unit) for value in (found.value, known[0]))
                yield f"{name} would be {typed}, but was read as {printed}"
    failed = {one.name for one in before._checks if one.status == "failed"}
    broken = {one.name for one in after._checks if one.status == "failed"} - failed
    yield from (one.message.rstrip(".") for one in after.findings if one.rule in broken and one.severity != "low")


def was_read(read: Triage, name: str, value: Decimal) -> bool:
    """Tell whether an amount is within a tenth of one that was read for the field."""
    return any(not are_far_apart(Amount(known), Amount(value)) for known in _amounts_read(read, name))


def _amounts_read(read: Triage, name: str) -> list[Decimal]:
    found = read.fields.get(name, Field())
    return [one for one in (found.value, *(native(rival.value) for rival in rivals_of(found))) if one]


def _is_slip(value: Decimal, known: list[Decimal]) -> bool:
    """A payment can make a debt much smaller, so a smaller amount is suspect only if its decimal mark has moved."""
    if not known:
        return False
    has_moved = any(not are_far_apart(Amount(one), Amount(value.scaleb(by))) for one in known for by in range(1, 10))
    return has_moved or abs(value) > _FAR_ABOVE * max(map(abs, known)) or all(one * value < 0 for one in known)
