"""The numbers in a text into verdicts."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import PurePath

from tieout.core.findings import Finding
from tieout.facts.prose.mentions import Carried
from tieout.facts.source import Source
from tieout.jobs.check.answers import Asked, verdict_on_answer
from tieout.jobs.check.checker import Checker
from tieout.jobs.check.draft import Statement, apart_from_citations, statements_of
from tieout.jobs.check.owners import held_to_owners
from tieout.jobs.check.quotations import rulings_on_quotations
from tieout.jobs.check.results import Check, Claim
from tieout.jobs.check.rulings import Outcome
from tieout.jobs.check.sentence import judge_together
from tieout.jobs.check.steps.meanings import Rules
from tieout.jobs.check.steps.reader import follow
from tieout.jobs.check.workings import rulings_on
from tieout.match.index import Index
from tieout.read.document import Document

Review = Callable[[Sequence[Statement], Sequence[Outcome], Index, Decimal], list[Outcome]]  # a second opinion
_NUMBER = re.compile(r"[^\W_]*\d(?:[\w]|[.,:/-](?=\d))*")
_GARBLED = re.compile(r"\d+(?:[.,]\d+){2,}|[\d.,]{25,}")
_LIST_NUMBER = re.compile(r"[\s>#]*")


def check_draft(
    document: Document,
    sources: Sequence[Source],
    index: Index,
    tolerance: Decimal,
    require_citations: bool,
    asked: Asked | None = None,
    review: Review | None = None,
) -> Check:
    """Judge each number in a draft, and if it is an answer to what was `asked`, its final value too."""
    draft = Source(apart_from_citations(document))
    text, convention = draft.document.text, draft.document.convention
    statements = list(statements_of(draft, index, asked.context if asked else Carried()))
    outcomes = [_outcome(statement, index, tolerance) for statement in statements]
    is_working = bool(asked) or any(statement.steps for statement in statements)
    rules = Rules(index, convention, tolerance, is_working, asked.scale if asked else None)
    outcomes, ledger = follow(statements, outcomes, rules, asked.entries if asked else ())
    if review:
        outcomes = review(statements, outcomes, index, tolerance)
    pairs = zip(statements, outcomes, strict=True)
    checkers = (Checker(*pair, index, text, convention, tolerance, len(sources) > 1) for pair in pairs)
    claims = held_to_owners([(checker.statement, list(checker.claims())) for checker in checkers], text, index)
    claims = sorted([*claims, *_left_over(draft, claims)], key=lambda claim: claim.start)
    unread = (replace(f, message=f"{PurePath(s.name).name}: {f.message}") for s in sources for f in s.findings)
    answer = verdict_on_answer(asked, text, ledger, claims) if asked else None
    return Check(text, tuple(claims), (*draft.findings, *unread, *_unscaled(claims)), require_citations, answer)


def _outcome(statement: Statement, index: Index, tolerance: Decimal) -> Outcome:
    """Return the verdicts on a statement by itself."""
    if rulings := rulings_on(statement, index) or rulings_on_quotations(statement, index):
        return Outcome({}, rulings, is_cited=True)
    return Outcome(judge_together(statement, index, tolerance), [])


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
