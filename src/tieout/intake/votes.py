"""Each source's vote on a field, and the conflicts between votes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from tieout.core.amounts import Amount
from tieout.core.findings import Finding
from tieout.intake.results import TOTAL, Classification, are_far_apart, place_in_file
from tieout.jobs.extract.agents.claim import TABLE
from tieout.jobs.extract.agents.claim.confidence import FAIR, GUESSED
from tieout.jobs.extract.agents.claim.figures import COMPONENTS
from tieout.jobs.extract.consensus import Decision
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.results import Extraction, Field
from tieout.jobs.extract.schema import Role
from tieout.jobs.extract.values import Value, in_words

MOST_CONFLICTS = 5  # that are told, for one field
_TABLE_WEIGHT, _TEXT_WEIGHT, _ASIDE_WEIGHT = 0.95, 0.7, 0.4
_PLAINLY_NAMED = 0.85  # a name or a number that is less sure than this may be that of somebody or something else
_TERM = re.compile(r"\d+(?:\.\d+)?")


def votes_on(key: str, kind: Classification, sources: Sequence[Extraction]) -> Iterator[Reading]:
    """Only a trusted source proposes, and so can contradict another. The rest are second choices."""
    for one in sources:
        field = one.fields[key]
        if isinstance(field.value, Decimal) and not _is_only_asked_about(field, kind):
            trusted = _is_trusted(field) and not (key == TOTAL and _is_first_invoice(one, sources))
            weight = _ASIDE_WEIGHT if not trusted else _TABLE_WEIGHT if _in_table(field, one) else _TEXT_WEIGHT
            value: Value = Amount(field.value, field.unit)
        elif field.value is not None and not isinstance(field.value, Decimal):
            trusted = field.confidence >= _PLAINLY_NAMED and key != "creditor"
            weight, value = field.confidence, field.value
        else:
            continue
        role: Role = "proposes" if trusted else "backup"
        yield Reading(key, value, one.source, weight, field.evidence, role, field.program)


def _is_only_asked_about(amount: Field, kind: Classification) -> bool:
    return kind.intent == "inquiry" and (amount.confidence <= FAIR or "debt_words" not in kind.signs)


def _is_trusted(field: Field) -> bool:
    return field.confidence > GUESSED and not (field._readings and all(one.by_model for one in field._readings))


def _in_table(field: Field, source: Extraction) -> bool:
    parts = [field] if field._readings else [source.fields[part] for part in COMPONENTS]
    return any(reading.agent == TABLE for part in parts for reading in part._readings)


def _is_first_invoice(source: Extraction, sources: Sequence[Extraction]) -> bool:
    """An attachment whose total is the principal of a claim that adds up only documents that principal."""
    added_up = (one for one in sources if one is not source and any(check.ties for check in one._checks))
    return source is not sources[0] and source.fields[TOTAL].value in [
        one.fields["principal"].value for one in added_up
    ]


def conflicts_in(key: str, decision: Decision, field: Field) -> Iterator[Finding]:
    """Between sources, and between the text and the tables of the source that won."""
    chosen = decision.winner.readings[0]
    own = [loser.readings[0] for loser in field._decision.losers] if field._decision and key == TOTAL else []
    others = [*(loser.readings[0] for loser in decision.losers), *(one for one in own if _far_apart(chosen, one))]
    for other in sorted(others, key=lambda one: not _far_apart(chosen, one))[:MOST_CONFLICTS]:
        if decision.method == "evidence" or not isinstance(chosen.value, Amount):
            settled, why = False, "shown: nothing settles it"
        elif _far_apart(chosen, other):
            settled, why = False, "shown, but the two are over 10% apart"
        else:
            settled, why = True, "used: more speaks for it, and the gap is within 10%"
        yield Finding(
            "conflict",
            "medium" if settled else "high",
            f"Two values are given for {key}: {_where(chosen)} but {_where(other)}.",
            (key,),
            suggestion=f"{in_words(chosen.value)} is {why}.",
            evidence=chosen.evidence + other.evidence,
            resolved=settled,
        )


def unexplained(fields: Mapping[str, Field], votes: Sequence[Reading], sources: Sequence[Extraction]) -> list[Finding]:
    """An amount with no word for it loses to any total, but may still be the claim if nothing else accounts for it."""
    total = fields[TOTAL]
    known = [field.value for field in fields.values() if isinstance(field.value, Decimal)]
    known += [Decimal(term) for field in fields.values() for term in _TERM.findall(field.program or "")]
    guesses = {one.source for one in sources if one.fields[TOTAL].confidence <= GUESSED}
    chosen = Reading(TOTAL, Amount(total.value or Decimal(0), total.unit), "", total.confidence, total.evidence)
    return [
        Finding(
            "conflict",
            "high",
            f"The total is given as {_where(chosen)}, and nothing explains {_where(vote)}.",
            (TOTAL,),
            evidence=chosen.evidence + vote.evidence,
        )
        for vote in votes
        if vote.field == TOTAL and vote.agent in guesses and isinstance(vote.value, Amount)
        if vote.value.value not in known and _far_apart(chosen, vote)
    ]


def _far_apart(a: Reading, b: Reading) -> bool:
    if not isinstance(a.value, Amount) or not isinstance(b.value, Amount):
        return False
    return are_far_apart(*sorted((a.value, b.value), key=lambda amount: abs(amount.value)))


def _where(vote: Reading) -> str:
    return f"{in_words(vote.value)} ({place_in_file(vote.evidence[0])})"
