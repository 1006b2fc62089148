"""What a model's readings may change. A document can tell a model what to cite, so its word alone accepts nothing."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from tieout.calc import parse
from tieout.core.amounts import Amount
from tieout.core.findings import Finding
from tieout.jobs.extract.checks import Arithmetic, Outcome
from tieout.jobs.extract.consensus import Decision
from tieout.jobs.extract.readings import Reading
from tieout.jobs.extract.values import Value, in_words, native

Values = Mapping[str, Value]


def upsetting(decisions: Mapping[str, Decision], now: Sequence[Outcome], before: Sequence[Outcome]) -> set[str]:
    """The fields that only a model read, where they fail a check that did not fail without them."""
    failed_before = {outcome.name for outcome in before if outcome.status == "failed"}
    named = {name for one in now if one.status == "failed" and one.name not in failed_before for name in one.fields}
    return {name for name in named if name in decisions and decisions[name].winner.only_by_model}


def trusted_fields(now: Arithmetic, accepted: Values) -> set[str]:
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


def remarks(
    readings: Sequence[Reading], decisions: Mapping[str, Decision], values: Values, trusted: set[str]
) -> Iterator[Finding]:
    """Where a model read something else than what is used, and where nothing but the model speaks for a value."""
    for reading in readings:
        name, winner = reading.field, decisions[reading.field].winner if reading.field in decisions else None
        said = f"read {name} as {in_words(reading.value)} ({reading.place})."
        about = partial(Finding, fields=(name,), agents=(reading.agent,), evidence=reading.evidence)
        if not winner or reading not in winner.readings:
            outcome = f"{in_words(values[name])} is used." if name in values else "It does not fit the other fields."
            yield about("model_disagrees", "medium", f"The model {said}", suggestion=outcome, resolved=True)
        elif winner.only_by_model and name not in trusted:
            remedy = "Look at it. With its label or an identity for it in the schema, tieout can accept it."
            yield about("model_only", "low", f"Only the model {said}", suggestion=remedy)
