"""Cross-validation: from decided values to findings. Nothing here blocks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from tieout.core.ambiguity import Guess, guesses
from tieout.core.amounts import grouped
from tieout.core.evidence import Evidence
from tieout.core.findings import Finding
from tieout.core.text import words
from tieout.facts.parts import STATEMENTS
from tieout.facts.source import Source
from tieout.jobs.extract.checks import Arithmetic, Outcome
from tieout.jobs.extract.consensus import Decision
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.rules import RULES
from tieout.jobs.extract.schema import NUMERIC, FieldSpec, Schema
from tieout.jobs.extract.values import Value, in_words, native

Rule = Callable[[Mapping[str, Any]], Iterable[Finding] | None]
_WHY = {
    "identity": "with it the arithmetic closes",
    "majority": "more of the document speaks for it",
    "evidence": "nothing settles it",
}


def run_checks(arithmetic: Arithmetic, source: Source) -> list[Outcome]:
    outcomes = []
    for name, check in arithmetic.schema.checks.items():
        if not check.rule:
            outcomes.append(arithmetic.outcome(name))
            continue
        call = f"{check.rule}({', '.join(check.fields)})"
        if absent := [field for field in check.fields if field not in arithmetic.values]:
            outcomes.append(Outcome(name, "skipped", call, f"no {', '.join(absent)}"))
            continue
        fault = RULES[check.rule](source.period, *(arithmetic.values[field] for field in check.fields))
        outcomes.append(Outcome(name, "failed" if fault else "held", call, fault or "", check.fields))
    return outcomes


def failed_checks(schema: Schema, outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    for outcome in outcomes:
        if outcome.status == "failed":
            check = schema.checks[outcome.name]
            message = f"{check.means}: {outcome.detail}." if check.means else f"{outcome.detail}."
            yield Finding(outcome.name, check.severity, message, outcome.fields)


def conflicts(decisions: Mapping[str, Decision]) -> Iterator[Finding]:
    """Where the report gives a field two values, with both places."""
    for name, decision in decisions.items():
        for loser in () if decision.winner.readings[0].is_calibrated else decision.losers:
            chosen, other = decision.winner.readings[0], next(r for r in loser.readings if r.role == "proposes")
            settled = decision.method != "evidence"
            if not decision.winner.proposed and (chosen.agent, chosen.place) == (other.agent, other.place):
                continue  # two rows of one name, and the arithmetic has shown which is meant
            yield Finding(
                "conflict",
                "medium" if settled else "high",
                f"The document disagrees with itself on {name}: {in_words(chosen.value)} ({chosen.place}) "
                f"but {in_words(other.value)} ({other.place}).",
                (name,),
                tuple(dict.fromkeys(reading.agent for reading in decision.winner.readings + loser.readings)),
                f"{in_words(chosen.value)} is {'used' if settled else 'shown'}: {_WHY[decision.method]}.",
                chosen.evidence + other.evidence,
                resolved=settled,
            )


def guessed(source: Source, schema: Schema, decisions: Mapping[str, Decision]) -> Iterator[Finding]:
    """Fields that would have another value under another convention, where nothing shows which one is meant."""
    for name, decision in decisions.items():
        doubts = [_guess(reading, schema.fields[name], source) for reading in decision.winner.readings]
        if all(doubts) and (doubt := doubts[0]):
            finding = doubt[0].finding()
            message = f"{name}: {finding.message}"
            yield replace(finding, severity="high", message=message, fields=(name,), evidence=(doubt[1],))


def _guess(reading: Reading, spec: FieldSpec, source: Source) -> tuple[Guess, Evidence] | None:
    printed = (piece for piece in reading.evidence if piece.source == source.name)
    if spec.type == "list":  # "1.234" in an item's description is no figure
        printed = (piece for piece in printed if len(words(piece.text)) < 5 and not piece.text[:1].isalpha())
    elif spec.type not in (*NUMERIC, "date"):
        return None
    return next(
        ((guess, piece) for piece in printed for guess in guesses(piece.text, source.document.convention)), None
    )


def unfooted(source: Source, decisions: Mapping[str, Decision]) -> Iterator[Finding]:
    """This year's subtotals that their rows do not add up to, in the statements and wherever a field was read."""
    used = {name: decision.winner.readings[0].footings for name, decision in decisions.items()}
    statements = [f for s in source.sections if s.kind in STATEMENTS for table in s.tables for f in table.footings]
    footings = {id(footing): footing for footing in (*statements, *(f for fs in used.values() for f in fs))}
    for footing in footings.values():
        if (
            not footing.holds
            and footing.total.is_dated
            and (period := footing.total.period)
            and source.ends_with_report(period)
        ):
            total, gap = footing.total, abs(footing.total.amount.value - footing.computed.value)
            yield Finding(
                "subtotal",
                "low" if gap <= abs(total.amount.value) / 1000 else "medium",
                f"“{total.label}” on {total.evidence.place} is {total.amount}, but its rows add up to "
                f"{footing.computed}: a gap of {grouped(gap)}.",
                tuple(name for name, among in used.items() if any(footing is other for other in among)),
                evidence=(total.evidence,),
            )


def unconfirmed(decisions: Mapping[str, Decision], outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    """Fields that may be the wrong figure of a subtotal that fails, since nothing else bears them out."""
    tied = {name for outcome in outcomes if outcome.status == "held" for name in outcome.ties}
    for name, decision in decisions.items():
        first, *others = decision.winner.readings
        failing = [footing for footing in first.footings if not footing.holds]
        is_repeated = any(one.evidence and set(one.evidence).isdisjoint(first.evidence) for one in others)
        if failing and not (name in tied or decision.winner.footed or is_repeated):
            total = failing[0].total
            message = f"{name} is in the sum “{total.label}”, which does not add up, and nothing else confirms it."
            yield Finding("unconfirmed", "high", message, (name,), evidence=(*first.evidence, total.evidence))


def users_rules(rules: Sequence[Rule], schema: Schema, values: Mapping[str, Value]) -> Iterator[Finding]:
    given = MappingProxyType({name: native(values.get(name)) for name in schema.fields})
    for rule in rules:
        try:
            findings = list(rule(given) or ())
            if not all(isinstance(finding, Finding) for finding in findings):
                raise TypeError("a rule returns or yields tieout.Finding")
        except Exception as error:  # a broken rule must not cost the result
            name = getattr(rule, "__name__", repr(rule))
            findings = [Finding("rule_failed", "medium", f"The rule {name} failed: {type(error).__name__}: {error}")]
        yield from findings
