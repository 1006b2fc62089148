"""What counts of the past that a mail brings along: the mail that it quotes, and the invoice that began the debt."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

from tieout.facts.source import Source
from tieout.intake.intents import history_of
from tieout.intake.results import TOTAL, Classification
from tieout.jobs.extract.agents.claim.confidence import DOUBTFUL
from tieout.jobs.extract.agents.claim.paper import paper_of
from tieout.jobs.extract.extract import extract_fields
from tieout.jobs.extract.results import Extraction, Field
from tieout.jobs.extract.schema import NUMERIC, Schema

_INVOICE = re.compile(r"\b(?:rechnung(?:en|skopie)?|invoices?|fakturan?|fakturakopia)\b")
_ORDER = re.compile(r"(?:.*\n){0,2}(?:vollstreckungsbescheid|mahnbescheid|\w*urteil|(?:default )?judge?ment|utslag)\b")
_NAMES = {"client_name", "reference"}


def without_old_papers(sources: Sequence[Source], found: list[Extraction]) -> list[Extraction]:
    """An invoice that the mail says it encloses, or a court's order, is no rival to a claim that has grown from it."""
    claim = max((one.fields[TOTAL].value for one in found if one.fields[TOTAL].status == "accepted"), default=0)
    if len(found) < 2:
        return found
    tells_of_invoice = _INVOICE.search(paper_of(sources[0]).text)

    def is_old(source: Source, one: Extraction) -> bool:
        paper = paper_of(source)
        is_invoice = tells_of_invoice and one.fields["interest"].value is None and "vat" in paper.words
        return (
            bool(is_invoice or _ORDER.match(paper.text))
            and source is not sources[0]
            and (one.fields[TOTAL].value or 0) < claim
        )

    return [_only(one, _NAMES) if is_old(source, one) else one for source, one in zip(sources, found, strict=True)]


def _only(whole: Extraction, wanted: Set[str]) -> Extraction:
    fields = {key: field if key in wanted else Field() for key, field in whole.fields.items()}
    findings = tuple(one for one in whole.findings if not one.fields or wanted & set(one.fields))
    return replace(whole, fields=fields, findings=findings, _checks=whole._checks if TOTAL in wanted else ())


def quoted(source: Source, schema: Schema, kind: Classification, found: list[Extraction]) -> list[Extraction]:
    """It fills gaps: the client and the file number always, and amounts that the new text confirms or accepts."""
    history, paper = history_of(source), paper_of(source)
    if not history:
        return []
    said = {stance.name for stance in paper.stances}
    agrees = said & {"confirmation", "acceptance", "assent"} and kind.intent in ("debt_statement", "payment_plan")
    gaps = {key for key in schema.fields if all(one.fields[key].value is None for one in found)}
    amounts = {key for key, spec in schema.fields.items() if spec.type in NUMERIC}
    wanted = gaps & (_NAMES | (amounts if agrees else set()))
    wanted |= {TOTAL} if agrees and "confirmation" in said and not paper.figures else set()  # it may rival an enclosure
    if not wanted:
        return []
    taken = _only(extract_fields(history, schema), wanted)
    # A bare yes may answer something else, and a yes with a reservation may change the amount.
    reserves = paper.words & {"plus", "pending", "incomplete"}
    is_open = reserves or not said & {"confirmation", "acceptance"} or (kind.intent != "payment_plan" and paper.figures)
    if is_open and (total := taken.fields[TOTAL]).value is not None:
        total = replace(total, status="review", confidence=min(DOUBTFUL, total.confidence))
        return [replace(taken, fields={**taken.fields, TOTAL: total})]
    return [taken]
