"""The numbers in a text into verdicts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import PurePath

from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.jobs.check.checker import Checker
from tieout.jobs.check.draft import apart_from_citations, statements_of
from tieout.jobs.check.results import Check, Claim
from tieout.match.index import Index
from tieout.read.document import Document

_NUMBER = re.compile(r"[^\W_]*\d(?:[\w]|[.,:/-](?=\d))*")
_GARBLED = re.compile(r"\d+(?:[.,]\d+){2,}|[\d.,]{25,}")
_LIST_NUMBER = re.compile(r"[\s>#]*")


def check_draft(
    document: Document, sources: Sequence[Source], index: Index, tolerance: Decimal, require_citations: bool
) -> Check:
    draft = Source(apart_from_citations(document))
    text, convention = draft.document.text, draft.document.convention
    checkers = (Checker(s, index, text, convention, tolerance, len(sources) > 1) for s in statements_of(draft, index))
    claims = [claim for checker in checkers for claim in checker.claims()]
    claims = sorted([*claims, *_left_over(draft, claims)], key=lambda claim: claim.start)
    unread = (replace(f, message=f"{PurePath(s.name).name}: {f.message}") for s in sources for f in s.findings)
    return Check(text, tuple(claims), (*draft.findings, *unread, *_unscaled(claims)), require_citations)


def _unscaled(claims: Sequence[Claim]) -> Iterator[Finding]:
    if texts := [claim.text for claim in claims if claim._scale_assumed]:
        message = f"The scale of {', '.join(texts[:5])} could not be checked: the source's table does not state one."
        yield Finding("scale_unstated", "medium", message, suggestion="State the scale, as with --scale millions.")


def _left_over(draft: Source, claims: Sequence[Claim]) -> Iterator[Claim]:
    """Every other run of digits, so that no number passes unmentioned."""
    text = draft.document.text
    rest = list(text)
    for claim in claims:
        rest[claim.start : claim.end] = " " * (claim.end - claim.start)
    for found in _NUMBER.finditer("".join(rest)):
        before = text[max(0, found.start() - 12) : found.start()].rpartition("\n")[2]
        if found[0].isdigit() and _LIST_NUMBER.fullmatch(before) and text[found.end() : found.end() + 1] in ".)":
            yield Claim(found[0], *found.span(), "skipped", "Not a claim: a list number.")
        elif before.endswith(tuple("$€£")) or (_GARBLED.fullmatch(found[0]) and before[-1:] in " "):
            yield Claim(found[0], *found.span(), "unsupported", "This cannot be read as a number.")
        else:
            yield Claim(found[0], *found.span(), "skipped", "Not a claim: a name, a header or markup.")
