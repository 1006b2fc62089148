"""Judging values that came from somewhere else against what the document bears out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from types import MappingProxyType
from typing import Any

from tieout.core.amounts import Amount
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.facts.source import Source
from tieout.jobs.extract.agents import run_agents
from tieout.jobs.extract.checks import Arithmetic
from tieout.jobs.extract.extract import Verdicts, weigh
from tieout.jobs.extract.fabrication import is_impossible_date, is_placeholder, is_round_and_unprinted
from tieout.jobs.extract.results import PENALTY, Extraction, Field, by_severity, judged
from tieout.jobs.extract.schema import NUMERIC, FieldSpec, Schema
from tieout.jobs.extract.validation import Rule, failed_checks, run_checks, users_rules
from tieout.jobs.extract.values import Scalar, Value, in_words, native, parse_value, same

_UNSUPPORTED = 0.3  # the confidence of a value that the document does not bear out, before its findings
_LARGEST = Decimal(10) ** 24


def audit_values(given: Mapping[str, Any], source: Source, schema: Schema, rules: Sequence[Rule] = ()) -> Extraction:
    given = given["fields"] if isinstance(given.get("fields"), Mapping) else given  # a whole result's to_dict()
    document = weigh(source, schema, *run_agents(source, schema))
    claims = {name: claim.get("value") if isinstance(claim, Mapping) else claim for name, claim in given.items()}
    typed = {name: typed_value(claim, schema.fields[name]) for name, claim in claims.items() if name in schema.fields}
    values = {name: value for name, value in typed.items() if value is not None}
    borne_out = {name for name, value in values.items() if _borne_out(value, name, document, schema.fields[name])}

    findings = [f for f in document.findings if not f.fields or borne_out.intersection(f.fields)]
    for name, claim in claims.items():
        findings += _faults(name, claim, values.get(name), name in borne_out, document, source)
        findings += _false_citations(name, given[name], values.get(name), source)
    # The caller's values take the document's precision where they agree with it, and are checked against each other.
    tried = values | {name: document.arithmetic.values[name] for name in borne_out}
    zeros = {n: v for n, v in document.arithmetic.values.items() if schema.fields[n].zero_if_absent and n not in tried}
    outcomes = run_checks(Arithmetic(schema, tried | zeros, source.period.year if source.period else None), source)
    for finding in failed_checks(schema, outcomes):
        if suspects := tuple(name for name in finding.fields if name in values and name not in borne_out):
            findings.append(replace(finding, fields=suspects))
    findings += users_rules(rules, schema, values)

    fields = {
        name: _field(name, claim, values.get(name), name in borne_out, document, findings)
        for name, claim in claims.items()
    }
    absent = any(
        field.status == "missing" and name in typed and schema.fields[name].required for name, field in fields.items()
    )
    doubtful = absent or bool(source.document.unread) or any(field.status == "review" for field in fields.values())
    return Extraction(
        source.name, schema.name, MappingProxyType(fields), by_severity(findings), doubtful, tuple(outcomes)
    )


def typed_value(claim: Any, spec: FieldSpec) -> Value | None:
    if spec.type not in ("names", "list"):
        return _scalar(claim, spec)
    if not isinstance(claim, list | tuple):
        return None
    if spec.type == "names":
        return tuple(claim) if all(isinstance(item, str) for item in claim) else None
    if not all(isinstance(item, Mapping) and item and item.keys() <= spec.columns.keys() for item in claim):
        return None
    return tuple({key: _scalar(cell, spec.columns[key]) for key, cell in item.items()} for item in claim)


def _scalar(claim: Any, spec: FieldSpec) -> Scalar | None:
    """A caller's number is exact and keeps its sign, whatever the field makes of printed ones."""
    if isinstance(claim, bool):
        return ("yes" if claim else "no") if spec.type == "yes_no" else None
    if isinstance(claim, date):
        claim = (claim.date() if isinstance(claim, datetime) else claim).isoformat()
    if isinstance(claim, int | float | Decimal):
        number = Decimal(str(claim))
        if not number.is_finite() or abs(number) > _LARGEST:
            return None
        claim = format(number, "f") if spec.type in NUMERIC else str(claim)
    if not isinstance(claim, str):
        return None
    value = parse_value(claim, spec.model_copy(update={"positive": False}), Convention(".", spaces=True))
    return replace(value, slack=Decimal(0)) if isinstance(value, Amount) else value


def _borne_out(value: Value, name: str, document: Verdicts, spec: FieldSpec) -> bool:
    found = document.values.get(name)
    if not isinstance(value, Amount) or not isinstance(found, Amount):
        return found is not None and same(value, found, spec)
    readings = document.decisions[name].winner.readings if name in document.decisions else ()
    printed = [found, *(r.value for r in readings if isinstance(r.value, Amount) and r.value.scale == found.scale)]
    printed = printed if found is document.arithmetic.values[name] else [found]  # whose sign is not the printed one
    return same(replace(value, value=found.value), found, spec) and any(value.agrees(amount) for amount in printed)


def _faults(
    name: str, claim: Any, value: Value | None, borne_out: bool, document: Verdicts, source: Source
) -> Iterator[Finding]:
    spec, found = document.arithmetic.schema.fields.get(name), document.values.get(name)
    evidence = document.field(name).evidence
    correction = f"The document gives {in_words(found)} ({evidence[0].place})." if evidence else None

    def finding(rule: str, message: str) -> Finding:
        return Finding(rule, "high", message, (name,), suggestion=correction, evidence=evidence)

    if spec is None:
        yield finding("unknown_field", f"{name} is not a field of the {document.arithmetic.schema.name} schema.")
    elif claim is None:
        if found is not None:
            yield replace(finding("omitted", f"{name} is empty, but the document states it."), severity="medium")
    elif is_placeholder(claim if isinstance(claim, str) else value or ""):
        yield finding("placeholder", f"{name} is {claim!r}, which is placeholder text.")
    elif spec.type == "date" and (value is None or is_impossible_date(value, source)):
        yield finding("impossible_date", f"{name} is {claim!r}, which is not a possible date.")
    elif value is None:
        yield finding("wrong_type", f"{name} is {claim!r}, which cannot be read as its type, {spec.type}.")
    elif not borne_out:
        if found is None:
            yield finding("no_evidence", f"{name} is {in_words(value)}, but the document was not found to state it.")
        else:
            yield finding("mismatch", f"{name} is {in_words(value)}, {_diagnosis(value, found, evidence, source)}.")
        if spec.type == "amount" and is_round_and_unprinted(value, source):
            message = f"{name} is {in_words(value)}, a very round amount that the document does not print."
            yield Finding("round_amount", "low", message, (name,))


def _diagnosis(value: Value, found: Value, evidence: Sequence[Evidence], source: Source) -> str:
    if isinstance(value, Amount) and isinstance(found, Amount) and value.value and found.value:
        if (-value).agrees(found):
            return "which has the wrong sign"
        for factor in (100, 1000, 1_000_000, 1_000_000_000):
            if any(abs(a.value * factor - b.value) < factor / 2 for a, b in ((value, found), (found, value))):
                return f"which is off by a factor of {factor:,}"
        if value.value == found.value:
            return f"but the document's currency is {found.unit}"
        twins = [fact for fact in source.facts if abs(fact.amount.value) == abs(value.value) and abs(value.value) > 999]
        if twin := next((fact for fact in twins if fact.label == evidence[0].row), next(iter(twins), None)):
            when = f" for {twin.period}" if twin.period else ""
            return f"which is “{twin.label}”{when} on {twin.evidence.place}"
    return "which is not what the document says"


def _false_citations(name: str, claim: Any, value: Value | None, source: Source) -> Iterator[Finding]:
    """A value may come as {"value": ..., "page": 8}, or with `evidence` as in a result."""
    if not isinstance(claim, Mapping) or value is None:
        return
    cited = claim.get("evidence")
    for citation in [claim, *(cited if isinstance(cited, list) else [cited])]:
        page = citation.get("page") if isinstance(citation, Mapping) else None
        if page is None:
            continue
        page, text = int(page) if str(page).isdecimal() else 0, citation.get("text")
        if not (source.prints(str(text), page) if text else _on_page(value, page, source)):
            message = (
                f"{name} cites page {citation['page']}, but {f'“{text}”' if text else in_words(value)} is not there."
            )
            yield Finding("not_on_page", "high", message, (name,))


def _on_page(value: Value, page: int, source: Source) -> bool:
    if isinstance(value, Amount):
        on_page = (fact.amount for fact in source.facts if fact.evidence.page == page)
        return any(value.agrees(a) or value.agrees(-a) for a in on_page) or source.prints(str(value.value), page)
    texts = value if isinstance(value, tuple) else (value,)
    return all(source.prints(text, page) for text in texts if isinstance(text, str) and text not in ("yes", "no"))


def _field(
    name: str, claim: Any, value: Value | None, borne_out: bool, document: Verdicts, findings: list[Finding]
) -> Field:
    if claim is None:
        return Field()
    own = native(value) if value is not None else claim
    if not borne_out:
        return Field(own, "review", judged(name, _UNSUPPORTED + PENALTY["high"], findings)[1])
    status, confidence = judged(name, document.support(name), findings)
    found = document.field(name)
    return replace(
        found, value=own, units=(), status="review" if found.status == "review" else status, confidence=confidence
    )
