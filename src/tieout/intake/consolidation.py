"""From what each source says to one claim, by the shared consensus: each source has one vote for each field."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from types import MappingProxyType

from tieout.core.findings import Finding
from tieout.intake.doubts import doubts_on, overtaken
from tieout.intake.results import TOTAL, Classification
from tieout.intake.votes import MOST_CONFLICTS, conflicts_in, unexplained, votes_on
from tieout.jobs.extract.agents.claim.figures import COMPONENTS
from tieout.jobs.extract.consensus import Candidate, Decision, decide
from tieout.jobs.extract.results import Extraction, Field, by_severity, judged
from tieout.jobs.extract.schema import Schema

_ONLY_FOR = {"instalment_amount": "payment_plan", "instalment_count": "payment_plan", "reason_code": "rejection"}
_AMOUNTS = (TOTAL, *COMPONENTS)
_CEILING = 0.99
_OF_NO_ACCOUNT = ("missing_field", "ambiguous_date")  # one source need not have the total, and no field is a date


def consolidated(name: str, schema: Schema, kind: Classification, sources: Sequence[Extraction]) -> Extraction:
    """The components are not voted on. They come together from a source that agrees with the total."""
    wanted = [key for key in schema.fields if key not in COMPONENTS and _ONLY_FOR.get(key, kind.intent) == kind.intent]
    votes = [vote for key in wanted for vote in votes_on(key, kind, sources)]
    decisions = decide(schema.model_copy(update={"checks": {}}), votes, None)
    by_name = {one.source: one for one in sources}
    fields, conflicts = dict.fromkeys(schema.fields, Field()), list[Finding]()
    for key, decision in decisions.items():
        agreeing = [by_name[vote.agent].fields[key] for vote in decision.winner.readings]
        conflicts += conflicts_in(key, decision, agreeing[0])
        fields[key] = _field(key, agreeing, decision, conflicts)
    bearers = [by_name[vote.agent] for vote in decisions[TOTAL].winner.readings] if TOTAL in decisions else []
    itemised = max(bearers, key=lambda one: sum(one.fields[key].value is not None for key in COMPONENTS), default=None)
    fields |= {key: itemised.fields[key] for key in COMPONENTS} if itemised else {}
    fields = _with_currency(fields, sources)
    conflicts += unexplained(fields, votes, sources)
    findings = [
        *conflicts,
        *_standing(sources, fields, conflicts),
        *doubts_on(fields, kind),
        *overtaken(fields, kind, sources[0]),
    ]
    if fields[TOTAL].value is not None and judged(TOTAL, 1, findings)[0] == "review":
        fields[TOTAL] = replace(fields[TOTAL], status="review")
    doubtful = fields[TOTAL].value is None or any(field.status == "review" for field in fields.values())
    doubtful |= any(_needs_a_look(finding) for finding in findings)
    checks = itemised._checks if itemised else ()
    return Extraction(name, schema.name, MappingProxyType(fields), by_severity(findings), doubtful, checks)


def _field(key: str, agreeing: Sequence[Field], decision: Decision, conflicts: list[Finding]) -> Field:
    """Each further source that is sure of the same value takes away part of the doubt."""
    surest, *others = sorted(agreeing, key=lambda field: -field.confidence)
    if not others and not decision.losers and not conflicts:
        return surest
    doubt = 1 - surest.confidence
    for other in others:
        doubt *= 1 - other.confidence / 2 if other.status == "accepted" else 1
    status, confidence = judged(key, min(_CEILING, 1 - doubt), conflicts)
    losers = (*decision.losers, *(agreeing[0]._decision.losers if agreeing[0]._decision else ()))
    return replace(
        agreeing[0],
        status="review" if surest.status == "review" else status,
        confidence=confidence,
        _readings=tuple(reading for field in agreeing for reading in field._readings),
        _decision=replace(decision, losers=tuple(map(_by_file, losers))),
    )


def _with_currency(fields: dict[str, Field], sources: Sequence[Extraction]) -> dict[str, Field]:
    """A sheet often names no currency, and then has the only one that the other sources name."""
    units = {one.fields[key].unit for one in sources for key in _AMOUNTS} - {None}
    bare = [key for key in _AMOUNTS if fields[key].value is not None and not fields[key].unit]
    return fields | {key: replace(fields[key], unit=unit) for key in bare for unit in units if len(units) == 1}


def _by_file(votes: Candidate) -> Candidate:
    return Candidate(tuple(replace(vote, agent=PurePath(vote.agent).name) for vote in votes.readings))


def _standing(sources: Sequence[Extraction], fields: Mapping[str, Field], anew: Sequence[Finding]) -> Iterator[Finding]:
    """What the sources found by themselves, less what is about fields that are left out or has been said anew."""
    for finding in (finding for one in sources for finding in one.findings):
        is_moot = finding.fields and all(fields[key].value is None for key in finding.fields)
        is_repeated = any(set(finding.evidence) == set(other.evidence) for other in anew)
        is_repeated |= finding.rule == "conflict" and len(anew) >= MOST_CONFLICTS
        if finding.rule == "agent_failed" or not (is_moot or is_repeated or finding.rule in _OF_NO_ACCOUNT):
            yield finding


def _needs_a_look(finding: Finding) -> bool:
    is_lost = finding.rule.startswith("unread") or finding.rule == "agent_failed"
    is_grave = finding.severity == "high" or finding.rule == "unknown_case"
    return not finding.resolved and (is_grave or (is_lost and finding.severity != "low"))
