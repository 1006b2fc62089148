"""An extraction back from its JSON, so that the next stage can run in another process."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from types import MappingProxyType
from typing import Any

from tieout.core.amounts import Amount
from tieout.core.evidence import Box, Evidence
from tieout.core.findings import Finding
from tieout.jobs.extract.checks import Outcome
from tieout.jobs.extract.consensus import Candidate, Decision
from tieout.jobs.extract.loading import load_schema
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.results import Extraction, Field
from tieout.jobs.extract.schema import NUMERIC, FieldSpec, Schema
from tieout.jobs.extract.values import native
from tieout.llm.messages import Usage

Record = Mapping[str, Any]


def extraction_from(record: Record, schema: Schema | None) -> Extraction:
    """The inverse of `to_dict`. The schema gives the values their types; a shipped one is found by its name."""
    specs = (schema or load_schema(record["schema"])).fields if record["fields"] else {}
    return Extraction(
        record["source"],
        record["schema"],
        # The schema's order, since a database may have sorted the keys.
        MappingProxyType(
            {n: _field(n, record["fields"][n], spec) for n, spec in specs.items() if n in record["fields"]}
        ),
        findings_from(record),
        record["needs_review"],
        tuple(
            Outcome(one["name"], one["status"], one["expression"], one["detail"], tuple(one["fields"]))
            for one in record["checks"]
        ),
        usage=usage_from(record),
    )


def _field(name: str, record: Record, spec: FieldSpec) -> Field:
    def reading(one: Record) -> Reading:
        value = _value(one["value"], spec, record["unit"])
        details = {"program": one["program"], "about": one.get("about") or ""}
        return Reading(name, value, one["agent"], one["confidence"], evidence_from(one), **details)

    readings, decision = tuple(map(reading, record["readings"])), None
    if decided := record["decision"]:
        losers = tuple(Candidate((reading(one),)) for one in decided["losers"])
        decision = Decision(decided["method"], Candidate(readings), losers)
    return Field(
        native(_value(record["value"], spec, record["unit"])),
        record["status"],
        record["confidence"],
        record["derived"],
        evidence_from(record),
        record["unit"],
        record["program"],
        tuple(record["units"]),
        readings,
        decision,
    )


def _value(given: Any, spec: FieldSpec, unit: str | None = None) -> Any:
    if given is None:
        return None
    if spec.type == "list":
        return tuple({n: _value(item[n], cell) for n, cell in spec.columns.items() if n in item} for item in given)
    if spec.type in NUMERIC:
        return Amount(Decimal(given), unit)
    return tuple(given) if spec.type == "names" else date.fromisoformat(given) if spec.type == "date" else given


def findings_from(record: Record) -> tuple[Finding, ...]:
    return tuple(
        Finding(**one | {"agents": tuple(one["agents"]), "evidence": evidence_from(one)}) for one in record["findings"]
    )


def usage_from(record: Record) -> Usage | None:
    return Usage(**record["usage"]) if "usage" in record else None


def evidence_from(record: Record) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(**one | {"box": one.get("box") and Box(*one["box"]), "span": one.get("span") and tuple(one["span"])})
        for one in record["evidence"]
    )
