"""A schema's derivations and checks again, over stored fields of which a person has changed some."""

import re
from collections.abc import Mapping, Set
from dataclasses import replace
from decimal import Decimal
from statistics import mode
from typing import Any

from tieout.core.amounts import Amount
from tieout.intake.results import Triage
from tieout.jobs.extract.checks import Arithmetic, Outcome, checks_on, fields_in
from tieout.jobs.extract.results import Field
from tieout.jobs.extract.rules import RULES
from tieout.jobs.extract.schema import FieldSpec, Schema
from tieout.jobs.extract.validation import failed_checks
from tieout.jobs.extract.values import native


def rechecked(result: Triage, typed: Set[str], changed: Set[str], schema: Schema) -> Triage:
    """Return the result with the derived fields, checks and findings that follow from its `changed` fields.

    `typed` are all the fields that people have set. Those are never derived.
    """
    fields = dict(result.fields)
    derived = {name for name, found in fields.items() if found.derived and not found._readings} - typed
    values = _values({name: found for name, found in fields.items() if name not in derived}, schema)
    arithmetic, swayed = Arithmetic(schema, values, None), set(changed)
    for name, spec in schema.fields.items():
        is_ratio = spec.decimals is not None and name in fields and name not in typed and fields[name].value is None
        if (name in derived or is_ratio) and swayed & fields_in(spec.derive):
            fields[name] = _derived(name, arithmetic, fields)
            swayed.add(name)
    again = {*checks_on(schema, changed), *(name for name, check in schema.checks.items() if changed & {*check.fields})}
    outcomes = [_outcome(name, arithmetic) for name in schema.checks if name in again]
    checks = {one.name: one for one in (*result._checks, *outcomes)}
    findings = (*failed_checks(schema, outcomes), *(one for one in result.findings if one.rule not in again))
    return replace(result, fields=fields, findings=findings, _checks=tuple(checks.values()))


def _outcome(name: str, arithmetic: Arithmetic) -> Outcome:
    check = arithmetic.schema.checks[name]
    if not check.rule:
        return arithmetic.outcome(name)
    call, absent = f"{check.rule}({', '.join(check.fields)})", [f for f in check.fields if f not in arithmetic.values]
    if absent or check.rule == "in_report_year":  # the report's period is not stored
        return Outcome(name, "skipped", call, f"no {', '.join(absent or ['report_year'])}")
    fault = RULES[check.rule](None, *(arithmetic.values[field] for field in check.fields))
    return Outcome(name, "failed" if fault else "held", call, fault or "", check.fields)


def _derived(name: str, arithmetic: Arithmetic, fields: Mapping[str, Field]) -> Field:
    if not (run := arithmetic.derived.get(name)) or not isinstance(value := arithmetic.values[name], Amount):
        return Field()
    terms = [fields.get(term, Field()) for term in arithmetic.operands(run)]
    terms = [replace(term, status="review") if term.value is None else term for term in terms]
    weakest = min(terms, key=lambda term: (term.status == "accepted", term.confidence))
    evidence = tuple(piece for term in terms for piece in term.evidence)
    return Field(native(value), weakest.status, weakest.confidence, True, evidence, value.unit, run.program.infix())


def _values(fields: Mapping[str, Field], schema: Schema) -> dict[str, Any]:
    """Return the fields' values with their printed precision, which is not stored and is found from the evidence."""
    digits = {name: digit for name, found in fields.items() if (digit := _last_digit(found))}
    of_amounts = [digit for name, digit in digits.items() if schema.fields[name].type == "amount"]
    usual = mode(of_amounts) if of_amounts else None

    def typed(value: Any, unit: str | None, spec: FieldSpec, digit: Decimal | None = None, terms: int = 1) -> Any:
        if not isinstance(value, Decimal):
            return value
        digit = digit or (usual if spec.type == "amount" and usual and not value % usual else None)
        slack = digit / 2 if digit else Amount.printed(value).slack
        return Amount(value, unit, 1, Decimal(0) if spec.type == "integer" else slack * terms)

    values: dict[str, Any] = {}
    for name, found in fields.items():
        if (spec := schema.fields[name]).type == "list" and found.value is not None:
            values[name] = tuple({k: typed(v, None, spec.columns[k]) for k, v in row.items()} for row in found.value)
        elif found.value is not None:
            values[name] = typed(found.value, found.unit, spec, digits.get(name), len(found.evidence) or 1)
    return values


def _last_digit(found: Field) -> Decimal | None:
    """Return what the last printed digit of a field stands for: 1000 if "3 241" gave 3,241,000."""
    if not isinstance(found.value, Decimal) or not found.value or len(found.evidence) != 1:
        return None
    printed = Decimal(re.sub("[^0-9]", "", found.evidence[0].text)[:30] or 0)
    digit = Decimal(1).scaleb(found.value.adjusted() - printed.adjusted())
    return digit if printed * digit == abs(found.value) else None
