"""Extraction: agents read, consensus decides, rules judge, and each field gets its confidence."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING

from tieout.core.amounts import Amount
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.jobs.extract.agents import run_agents
from tieout.jobs.extract.agents.exclusions import unfinished
from tieout.jobs.extract.agents.task import synonyms_of
from tieout.jobs.extract.bills import doubts_about_bill
from tieout.jobs.extract.checks import Arithmetic, Outcome, footing_gaps
from tieout.jobs.extract.consensus import Decision, decide
from tieout.jobs.extract.fabrication import suspicions
from tieout.jobs.extract.llm_trust import with_model
from tieout.jobs.extract.narrowing import narrowed
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.results import REVIEW_BELOW, Extraction, Field, by_severity, judged
from tieout.jobs.extract.schema import Schema
from tieout.jobs.extract.signs import lost_minuses, with_signs
from tieout.jobs.extract.validation import (
    Rule,
    conflicts,
    failed_checks,
    guessed,
    run_checks,
    unconfirmed,
    unfooted,
    users_rules,
)
from tieout.jobs.extract.values import Value, native, units_of
from tieout.read.document import LONG

if TYPE_CHECKING:  # the models are slow to import, and most runs have none
    from tieout.llm import Models

# How much of the remaining doubt is left after each kind of support.
_AFTER_SUBTOTAL, _AFTER_IDENTITY, _AFTER_OTHER_CHECK = 0.7, 0.5, 0.85
_CEILING = 0.99
_SCANNED = 0.05  # the least share of its confidence that an uncorroborated scanned value loses


@dataclass(frozen=True)
class Verdicts:
    """What the document bears out, before it is put in a result."""

    decisions: dict[str, Decision]
    arithmetic: Arithmetic
    outcomes: list[Outcome]
    findings: list[Finding]
    untrusted: frozenset[str] = frozenset()  # fields that a model's agreement must not lift out of review

    @cached_property
    def values(self) -> dict[str, Value]:
        """The values as they are meant. Those of `arithmetic`, which the checks use, are as printed."""
        return with_signs(self.arithmetic.schema, self.arithmetic.values)

    def support(self, name: str) -> float:
        """Confidence before findings: each agreeing place, subtotal and check takes away part of the doubt."""
        if name in self.decisions:
            winner = self.decisions[name].winner
            if winner.readings[0].is_calibrated:
                return winner.readings[0].confidence * self._legibility(name)
            first, *others = sorted((reading.confidence for reading in winner.readings), reverse=True)
            doubt = (1 - first) * (_AFTER_SUBTOTAL if winner.footed else 1)
            for confidence in others:
                doubt *= 1 - confidence / 2
            doubt = min((doubt, *(1 - one.confidence for one in winner.readings if one.by_model and one.is_calibrated)))
        else:
            doubt = 1 - min(judged(term, self.support(term), self.findings)[1] for term in self._terms(name))
        for outcome in self.outcomes:
            if outcome.status == "held" and name in outcome.fields:
                doubt *= _AFTER_IDENTITY if name in outcome.ties else _AFTER_OTHER_CHECK
        ceiling = REVIEW_BELOW - 0.01 if name in self.untrusted else _CEILING
        return min(ceiling, 1 - doubt) * self._legibility(name)

    def _legibility(self, name: str) -> float:
        """What only OCR vouches for is no surer than OCR is, and never quite as sure as typed text."""
        winner = self.decisions[name].winner if name in self.decisions else None
        tied = any(outcome.is_exact and name in outcome.ties for outcome in self.outcomes)
        if not winner or tied or any(footing.is_exact for one in winner.readings for footing in one.footings):
            return 1  # a sum that holds only within rounding says nothing of a last digit
        seen = [reading for reading in winner.readings if not reading.by_model] or winner.readings  # it saw OCR's text
        doubts = [1 - reading.certainty for reading in seen]
        return 1 - max(math.prod(doubts), _SCANNED if len(doubts) == 1 and winner.readings[0].is_scanned else 0)

    def field(self, name: str) -> Field:
        if name not in self.arithmetic.values:
            return Field()
        value, decision = self.values[name], self.decisions.get(name)
        status, confidence = judged(name, self.support(name), self.findings)
        if not decision and any(self.field(term).status == "review" for term in self._terms(name)):
            status = "review"
        program = decision.winner.readings[0].program if decision else self.arithmetic.derived[name].program.infix()
        if any(self.field(other).status == "review" for other in self.arithmetic.schema.fields[name].negative_if):
            status = "review"
        if program and value is not self.arithmetic.values[name]:
            program = f"-({program})"
        readings = decision.winner.readings if decision else ()
        unit = value.unit if isinstance(value, Amount) else None
        return Field(
            native(value),
            status,
            confidence,
            bool(program),
            self._evidence(name),
            unit,
            program,
            units_of(value),
            readings,
            decision,
        )

    def _terms(self, name: str) -> tuple[str, ...]:
        return self.arithmetic.operands(self.arithmetic.derived[name])

    def _evidence(self, name: str) -> tuple[Evidence, ...]:
        if name in self.decisions:
            return self.decisions[name].winner.readings[0].evidence
        return tuple(evidence for term in self._terms(name) for evidence in self._evidence(term))


def weigh(source: Source, schema: Schema, readings: Sequence[Reading], findings: Sequence[Finding] = ()) -> Verdicts:
    """Cross-validate readings, whoever made them. One that looks made up leaves its place to those that confirm."""
    # A model's have been through this already, and may rest on a picture.
    doubts = [[] if r.by_model else list(suspicions(r, schema.fields[r.field], source)) for r in readings]
    year = source.period.year if source.period else None
    sound = [reading for reading, doubt in zip(readings, doubts, strict=True) if not doubt]
    bereft = {r.field for r in readings if r.role == "proposes"} - {r.field for r in sound if r.role == "proposes"}
    sound = [replace(r, role="backup") if r.field in bereft else r for r in sound]
    if source.document.slants:
        from tieout.jobs.extract.rereading import coarse_names, reread  # late, since it loads PDFium and OCR

        sound = list(reread(source, schema, sound, year))
    decisions = decide(schema, sound, year)
    arithmetic = Arithmetic(schema, {name: decision.winner.value for name, decision in decisions.items()}, year)
    outcomes = run_checks(arithmetic, source)
    set_aside = [
        replace(finding, resolved=reading.field in arithmetic.values, suggestion="That reading was set aside.")
        for reading, doubt in zip(readings, doubts, strict=True)
        for finding in doubt
        if reading.role == "proposes"
    ]
    found = [*failed_checks(schema, outcomes), *conflicts(decisions), *unfooted(source, decisions), *set_aside]
    found += (*lost_minuses(source, decisions), *unfinished(schema, decisions, arithmetic))
    found += unconfirmed(decisions, outcomes)
    found += doubts_about_bill(source, sound, decisions, arithmetic)
    found += coarse_names(source, schema, decisions) if source.document.slants else ()
    guesses = list(guessed(source, schema, decisions))  # these say for a field what the reader said of the whole
    general = [finding for finding in source.findings if all(finding.rule != guess.rule for guess in guesses)]
    return Verdicts(decisions, arithmetic, outcomes, [*found, *guesses, *findings, *general])


def extract_fields(
    source: Source, schema: Schema, rules: Sequence[Rule] = (), models: "Models | None" = None
) -> Extraction:
    settled = None if models else settled_by_core(source, schema)
    if settled and not rules:
        return settled
    return _extraction(source, (settled and narrowed(schema)) or schema, rules, models)


def settled_by_core(source: Source, schema: Schema) -> Extraction | None:
    """The rest of a long report is consulted only where its core leaves doubt, so that a skim gives the same."""
    if source.document.page_count < LONG or not (core := narrowed(schema)):
        return None
    result = _extraction(source, core, (), None)
    return None if result.needs_review else result


def _extraction(source: Source, schema: Schema, rules: Sequence[Rule], models: "Models | None") -> Extraction:
    readings, failures = run_agents(source, schema)

    def weighed(some: Sequence[Reading]) -> Verdicts:
        verdicts = weigh(source, schema, some, failures)
        verdicts.findings.extend(users_rules(rules, schema, verdicts.values))
        return verdicts

    opinions = None
    if models:
        from tieout.jobs.extract.agents.model import ask_model

        opinions = ask_model(models, source, schema, readings)
    verdicts = with_model(weighed, readings, opinions) if opinions else weighed(readings)
    fields = {name: verdicts.field(name) for name in schema.fields}
    findings = verdicts.findings
    if absent := tuple(name for name, spec in schema.fields.items() if spec.required and fields[name].value is None):
        message = f"Required, but not found: {', '.join(absent)}."
        advice = f"{_labels_tried(schema, absent[0])}See what was read with `tieout show`."
        findings.append(Finding("missing_field", "medium", message, absent, suggestion=advice))
    gaps = footing_gaps(findings)
    doubtful = bool(absent or gaps or source.document.unread) or any(
        field.status == "review" for field in fields.values()
    )
    return Extraction(
        source.name,
        schema.name,
        MappingProxyType(fields),
        by_severity(findings),
        doubtful,
        (*verdicts.outcomes, *gaps),
        usage=opinions.usage if opinions else None,
    )


def _labels_tried(schema: Schema, name: str) -> str:
    """For a field that only its labels find, since those are what a schema's author can mend."""
    if any(name in look.fields for look in schema.looks):
        return ""
    labels = ", ".join(f"“{label}”" for label in synonyms_of(name, schema.fields[name])[:4])
    return f"{name} was looked for as {labels}; add what the document calls it to its labels. "
