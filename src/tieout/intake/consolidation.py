"""From what was read in a mail to what its intent calls for, and whether a person must look at it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from tieout.core.findings import Finding, Severity
from tieout.intake.results import TOTAL, Classification
from tieout.jobs.debts.wording import COMPONENTS
from tieout.jobs.extract.results import Extraction, Field, by_severity

_ONLY_FOR = {"instalment_amount": "payment_plan", "instalment_count": "payment_plan", "reason_code": "rejection"}
_OF_NO_ACCOUNT = ("missing_field", "ambiguous_date")  # the first is said anew, and no date in doubt is read


def consolidated(kind: Classification, sources: Sequence[Extraction]) -> Extraction:
    """The first source is the whole mail. Any others are its attachments read alone, which can only fill gaps."""
    is_claimed = kind.intent != "spam" and (kind.intent != "inquiry" or sources[0].fields[TOTAL].status == "accepted")
    unwanted = {key for key, intent in _ONLY_FOR.items() if intent != kind.intent}
    unwanted |= set() if is_claimed else {TOTAL, *COMPONENTS}  # what spam demands, or a question mentions, is no debt
    fields = {
        key: _field([one.fields[key] for one in sources], key == TOTAL) if key not in unwanted else Field()
        for key in sources[0].fields
    }
    found = (finding for one in sources for finding in one.findings if _stands(finding, unwanted))
    findings = by_severity([*found, *_gaps(fields, kind)])
    doubtful = fields[TOTAL].value is None or any(field.status == "review" for field in fields.values())
    doubtful |= any(map(_needs_a_look, findings))
    return replace(sources[0], fields=MappingProxyType(fields), findings=findings, needs_review=doubtful)


def _field(read: Sequence[Field], is_total: bool) -> Field:
    """A total is accepted only from the whole mail, and only if no attachment has another."""
    stated = [field for field in read if field.value is not None] or read
    is_unsure = is_total and (stated[0] is not read[0] or len({field.value for field in stated}) > 1)
    return replace(stated[0], status="review") if is_unsure else stated[0]


def _stands(finding: Finding, unwanted: set[str]) -> bool:
    is_moot = finding.fields and unwanted.issuperset(finding.fields)
    return finding.rule == "agent_failed" or not (is_moot or finding.rule in _OF_NO_ACCOUNT)


def _gaps(fields: Mapping[str, Field], kind: Classification) -> Iterator[Finding]:
    if fields[TOTAL].value is None:
        severity: Severity = "medium" if kind.intent == "debt_statement" and not kind.is_unsure else "low"
        yield Finding("missing_field", severity, "No source states all that this client owes now.", (TOTAL,))
    elif fields["client_name"].value is None and fields["reference"].value is None:
        yield Finding("unknown_case", "low", "It names neither a client nor a file number.", ("client_name",))


def _needs_a_look(finding: Finding) -> bool:
    is_lost = finding.rule.startswith("unread") or finding.rule == "agent_failed"
    is_grave = finding.severity == "high" or finding.rule == "unknown_case"
    return not finding.resolved and (is_grave or (is_lost and finding.severity != "low"))
