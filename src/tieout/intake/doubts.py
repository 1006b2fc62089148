"""What speaks against a claim that the sources agree on."""

from collections.abc import Iterator, Mapping

from tieout.core.amounts import Amount
from tieout.core.findings import Finding, Severity
from tieout.intake.results import TOTAL, Classification
from tieout.jobs.extract.agents.claim.confidence import GUESSED
from tieout.jobs.extract.results import REVIEW_BELOW, Extraction, Field


def doubts_on(fields: Mapping[str, Field], kind: Classification) -> Iterator[Finding]:
    total = fields[TOTAL]
    if total.value is not None and fields["client_name"].value is None and fields["reference"].value is None:
        yield Finding("unknown_case", "low", "It names neither a client nor a file number.", ("client_name",))
    if total.value is None:
        severity: Severity = "medium" if kind.intent == "debt_statement" and not kind.is_unsure else "low"
        yield Finding("missing_field", severity, "No source states the amount of the claim.", (TOTAL,))
    elif total.value < 0:
        yield Finding(
            "negative_total", "high", "The total is negative: it may be a credit.", (TOTAL,), evidence=total.evidence
        )
    elif total.confidence < REVIEW_BELOW:
        message = f"The text leaves open whether {Amount(total.value, total.unit)} is all that is owed now."
        yield Finding("unsure_total", "low", message, (TOTAL,), evidence=total.evidence)


def overtaken(fields: Mapping[str, Field], kind: Classification, note: Extraction) -> Iterator[Finding]:
    """A covering note may know better than the statement that it encloses."""
    total, paid = fields[TOTAL], note.fields["payments"]
    if total.value is None or note.fields[TOTAL].confidence > GUESSED:
        return
    if (paid.value or 0) > (fields["payments"].value or 0):
        message = f"The mail tells of {Amount(paid.value, paid.unit)} paid, which the total does not show."
        yield Finding("unsure_total", "high", message, (TOTAL,), evidence=paid.evidence)
    elif "outdated" in kind.signs:
        yield Finding("unsure_total", "high", "The enclosed figure may be wrong, incomplete or out of date.", (TOTAL,))
