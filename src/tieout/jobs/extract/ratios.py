"""Ratios, the derived fields that are rounded, follow their terms when a person corrects those."""

from collections.abc import Mapping, Set
from decimal import Decimal

from tieout.core.amounts import Amount
from tieout.jobs.extract.checks import Arithmetic, fields_in
from tieout.jobs.extract.results import Field
from tieout.jobs.extract.schema import Schema
from tieout.jobs.extract.values import native


def ratios_after(corrected: Set[str], fields: Mapping[str, Field], schema: Schema) -> dict[str, Field]:
    stale = [
        name
        for name, spec in schema.fields.items()
        if spec.decimals is not None and name not in corrected and not corrected.isdisjoint(fields_in(spec.derive))
        if name in fields and (fields[name].derived or fields[name].value is None)
    ]
    known = {name: found for name, found in fields.items() if name not in stale}
    amounts = {name: Amount(f.value, f.unit) for name, f in known.items() if isinstance(f.value, Decimal)}
    arithmetic, ratios = Arithmetic(schema, amounts, None), dict.fromkeys(stale, Field())
    for name in stale:
        if (run := arithmetic.derived.get(name)) and isinstance(value := arithmetic.values[name], Amount):
            terms = [known.get(term) or ratios[term] for term in arithmetic.operands(run)]
            weakest = min(terms, key=lambda term: (term.status == "accepted", term.confidence))
            evidence = tuple(piece for term in terms for piece in term.evidence)
            program = run.program.infix()
            ratios[name] = Field(native(value), weakest.status, weakest.confidence, True, evidence, value.unit, program)
    return ratios
