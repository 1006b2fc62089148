"""The three stages. Each is a function of the original and of what the stages before it returned."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property

from tieout.core.errors import UnreadableError, UsageError
from tieout.core.findings import Finding
from tieout.facts.captions import caption_of
from tieout.facts.source import Source
from tieout.intake.consolidation import consolidated
from tieout.intake.intents import classified
from tieout.intake.opinion import with_opinion
from tieout.intake.results import CLAIM, NOISE, TOTAL, Classification, Extracted, ReviewReason, Triage
from tieout.jobs.debts.papers import paper_of, sources_in
from tieout.jobs.extract.choice import chosen
from tieout.jobs.extract.extract import extract_fields
from tieout.jobs.extract.loading import load_schema
from tieout.jobs.extract.results import Extraction, by_severity
from tieout.jobs.extract.schema import Schema
from tieout.llm import Models
from tieout.llm.messages import Usage
from tieout.read import read_bytes
from tieout.read.mail.mbox import is_mbox, mails_in
from tieout.read.options import Options

_LONGEST_HEADER = 200


@dataclass(frozen=True)
class Original:
    """An input as it arrived, and how to treat it. It is read once, by the first stage that needs it."""

    name: str
    data: bytes = field(repr=False)
    schema: Schema | None = None
    options: Options = field(default_factory=Options)
    models: Models | None = None
    loaded: Source | None = field(default=None, repr=False)  # a source in memory, which may have no bytes

    @cached_property
    def source(self) -> Source:
        return self.loaded or Source(read_bytes(self.data, self.name, self.options))


def classify(original: Original) -> Classification:
    """Mail is taken for a creditor's unless a schema is named. The kind of any other file is detected."""
    source, is_mail = original.source, bool(original.source.document.headers)
    try:
        name = original.schema.name if original.schema else CLAIM if is_mail else chosen(source, None)[1].name
    except UsageError:
        return Classification("document", 0.0, None, caption=caption_of(source))
    kind = classified(source) if is_mail or name == CLAIM else None
    if not kind or (name != CLAIM and kind.intent not in NOISE):
        kind = Classification("document", 1.0, name)
    elif original.models and name == CLAIM:
        kind = with_opinion(kind, source, original.models)
    headers = paper_of(source).headers if is_mail else {}
    subject, sender = (headers.get(header, "")[:_LONGEST_HEADER] or None for header in ("subject", "from"))
    caption = None if name in (CLAIM, "invoice") else caption_of(source)  # a bill's first name may be its buyer's
    return replace(kind, schema=name, sent=_sent(headers), subject=subject, sender=sender, caption=caption)


def extract(original: Original, kind: Classification) -> Extracted:
    if kind.skips_extraction:
        return Extracted()
    if not kind.schema:
        message = "It does not look like any kind of document that tieout knows."
        unknown = Finding("unknown_document", "medium", message, suggestion="Name a schema with --schema.")
        return Extracted((Extraction(original.name, "", {}, (unknown, *original.source.findings), True),))
    schema, models = original.schema or load_schema(kind.schema), None if kind.intent in NOISE else original.models
    if kind.schema != CLAIM:
        return Extracted((extract_fields(*chosen(original.source, schema), models=models),))
    found = extract_fields(original.source, schema)
    if not models or kind.intent in ("rejection", "inquiry") or found.fields[TOTAL].status == "accepted":
        return Extracted((found,))
    return Extracted(tuple(extract_fields(one, schema, models=models) for one in sources_in(original.source)))


def consolidate(original: Original, kind: Classification, extracted: Extracted) -> Triage:
    """This stage does not read the original again."""
    if not extracted.sources:
        found = Extraction(original.name, kind.schema or "", {}, (), False)
    elif kind.schema == CLAIM:
        found = consolidated(kind, extracted.sources)
    else:
        [found] = extracted.sources
    spent = [usage for usage in (kind.usage, *(one.usage for one in extracted.sources)) if usage]
    findings = by_severity([*found.findings, *kind.findings, *_unsure(kind)])
    found = replace(found, findings=findings, usage=sum(spent, Usage()) if spent or original.models else None)
    return Triage.of(found, kind, _review_reason(found) if found.needs_review or kind.is_unsure else None)


def run_stages(original: Original) -> Triage:
    if is_mbox(original.data) and (count := sum(1 for _ in mails_in(original.data))) > 1:
        raise UnreadableError(f"{original.name}: it is a mailbox of {count:,} mails; give it to `tieout ingest`")
    kind = classify(original)
    return consolidate(original, kind, extract(original, kind))


def _unsure(kind: Classification) -> list[Finding]:
    if not kind.is_unsure or not kind.schema:
        return []
    what = {"spam": "spam", "auto_reply": "an automatic reply"}.get(kind.intent)
    message = f"It looks like {what}, but not enough to set it aside." if what else "It is unclear what it is for."
    return [Finding("unsure_intent", "low", message)]


def _review_reason(found: Extraction) -> ReviewReason:
    standing = [finding.rule for finding in found.findings if not finding.resolved and finding.severity != "low"]
    if "conflict" in standing:
        return "conflict"
    return "validation_failure" if set(standing) - {"model_failed", "model_budget"} else "low_confidence"


def _sent(headers: Mapping[str, str]) -> datetime | None:
    try:
        sent = parsedate_to_datetime(headers.get("date", ""))
    except (ValueError, OverflowError):
        return None
    return sent if sent.tzinfo else sent.replace(tzinfo=UTC)
