"""What a model's readings may change. One counts in full if code has verified it, or if an identity pins it down."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tieout.calc import parse
from tieout.core.amounts import Amount
from tieout.core.findings import Finding
from tieout.jobs.extract.checks import Arithmetic, Outcome
from tieout.jobs.extract.consensus import Decision
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.values import Value, in_words, native, same

if TYPE_CHECKING:
    from tieout.jobs.extract.agents.model import Opinions
    from tieout.jobs.extract.extract import Verdicts

Values = Mapping[str, Value]


def with_model(
    weighed: Callable[[Sequence[Reading]], "Verdicts"], offline: Sequence[Reading], opinions: "Opinions"
) -> "Verdicts":
    """Weigh the model's readings with the others, less those that go against an accepted value or fail a check."""
    alone = weighed(offline)
    specs, values = alone.arithmetic.schema.fields, alone.arithmetic.values
    accepted = {name: value for name, value in values.items() if alone.field(name).status == "accepted"}

    def joined(kept: Sequence[Reading]) -> "Verdicts":
        """A verified reading takes the place of doubtful ones, unless their agent has weighed the whole source."""
        settled = accepted.keys() | {one.field for one in offline if one.is_calibrated}
        sure = {one.field: one.value for one in kept if one.is_calibrated and one.field not in settled}
        left = (one for one in offline if one.field not in sure or same(one.value, sure[one.field], specs[one.field]))
        return weighed([*left, *kept])

    kept = [r for r in opinions.readings if r.field not in accepted or same(r.value, accepted[r.field], specs[r.field])]
    while True:
        joint = joined(kept)
        seen = {one.field for one in kept if one in opinions.unprinted and _wins(one, joint)}
        mended = _mended(joint, seen)
        if not (wrong := _upsetting(joint.decisions, joint.outcomes, alone.outcomes) | (seen - mended)):
            break
        kept = [reading for reading in kept if reading.field not in wrong]
    verified = {one.field for one in kept if one.is_calibrated and _wins(one, joint)}
    trusted = _trusted_fields(joint.arithmetic, accepted) | verified | mended
    tied = {name for one in alone.outcomes if one.status == "held" for name in one.ties}
    disputing = [one for one in opinions.disputing if one.field not in tied]
    remarks = _remarks(opinions.readings, joint.decisions, joint.values, trusted, disputing)
    joint.findings.extend([*opinions.findings, *remarks])
    return replace(joint, untrusted=frozenset({*values, *joint.decisions} - trusted))


def _wins(reading: Reading, joint: "Verdicts") -> bool:
    return reading.field in joint.decisions and reading in joint.decisions[reading.field].winner.readings


def _mended(joint: "Verdicts", seen: set[str]) -> set[str]:
    """Return the terms of each identity that one field from a picture closes, where OCR read all the others."""
    by_model = seen.union(name for name, decision in joint.decisions.items() if decision.winner.only_by_model)
    held = (set(one.ties) for one in joint.outcomes if one.status == "held")
    return set[str]().union(*(ties for ties in held if ties & seen and len(ties & by_model) == 1))


def _upsetting(decisions: Mapping[str, Decision], now: Sequence[Outcome], before: Sequence[Outcome]) -> set[str]:
    """The fields that only a model read, where they fail a check that did not fail without them."""
    failed_before = {outcome.name for outcome in before if outcome.status == "failed"}
    named = {name for one in now if one.status == "failed" and one.name not in failed_before for name in one.fields}
    return {name for name in named if name in decisions and decisions[name].winner.only_by_model}


def _trusted_fields(now: Arithmetic, accepted: Values) -> set[str]:
    """The fields that are accepted without a model, and those that an identity of such fields pins down."""
    unchanged = {name for name, value in accepted.items() if native(now.values.get(name)) == native(value)}
    pinned = set()
    for outcome in now.outcomes():
        first, *alternatives = now.schema.checks[outcome.name].holds
        terms = {name.partition(".")[0] for name in parse(first).names}
        # Another way for the check to hold, or a missing term that counts as zero, would leave the model a choice.
        if not alternatives and len(free := terms - unchanged) == 1:
            others = [now.values[name] for name in terms - free]
            pinned |= {name for name in free if name in outcome.ties and _pins(others, now.values[name])}
    return unchanged | (pinned - accepted.keys())


def _pins(others: Sequence[Value], value: Value) -> bool:
    """A coarser figure agrees with too much, and so does any factor of zero."""
    slacks = [other.slack for other in others if isinstance(other, Amount) and other.value]
    return isinstance(value, Amount) and 0 < len(slacks) == len(others) and value.slack <= max(slacks)


def _remarks(
    readings: Sequence[Reading],
    decisions: Mapping[str, Decision],
    values: Values,
    trusted: set[str],
    disputing: Sequence[Reading],
) -> Iterator[Finding]:
    """Where a model read something else than what is used, and where nothing but the model speaks for a value."""
    for reading in readings:
        name, winner = reading.field, decisions[reading.field].winner if reading.field in decisions else None
        said = f"read {name} as {in_words(reading.value)} ({reading.place})."
        about = partial(Finding, fields=(name,), agents=(reading.agent,), evidence=reading.evidence)
        if not winner or reading not in winner.readings:
            outcome = f"{in_words(values[name])} is used." if name in values else "It does not fit the other fields."
            if reading in disputing and name in values:
                yield about("model_disagrees", "high", f"The model {said}", suggestion=f"Look at both. {outcome}")
            else:
                yield about("model_disagrees", "medium", f"The model {said}", suggestion=outcome, resolved=True)
        elif winner.only_by_model and name not in trusted:
            remedy = "Look at it. With its label or an identity for it in the schema, tieout can accept it."
            yield about("model_only", "low", f"Only the model {said}", suggestion=remedy)
