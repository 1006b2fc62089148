"""Holding every text to `check --require-citations`, and mending what fails."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.dates import DATE, YEAR
from tieout.core.numbers import Convention
from tieout.facts.source import Source
from tieout.facts.terms import is_listed
from tieout.jobs.check import check_draft
from tieout.jobs.check.citations import citation_of, citations_in
from tieout.jobs.check.corrections import Edit, applied
from tieout.jobs.check.draft import apart_from_citations, statements_of
from tieout.jobs.check.results import FAILING, Check, Claim
from tieout.match.index import Index
from tieout.match.items import ideas_in
from tieout.panel.library import Library
from tieout.panel.wording import not_in_data
from tieout.read.document import Document
from tieout.read.options import Options
from tieout.read.text import read_markdown

_DATED = re.compile(rf"{DATE}|(?<![\d.,]){YEAR}(?![.,]?\d)", re.IGNORECASE)
_LIKE_A_FIGURE = re.compile(r"\d[.,]\d|\d{3}|\d(?:pc|pp|bn|mn|x\b)", re.IGNORECASE)
_RANK = re.compile(r"\d+(?:st|nd|rd|th)\b(?![ -](?:quarter|half|century|grade))", re.IGNORECASE)
_UNIT = re.compile(r"[`*_\]) ]*(?:%|per ?cent|[mb]illion|thousand)", re.IGNORECASE)
_TRIES = 3


class Guard:
    """Checks and mends texts. `names` are labels, files and pages, whose digits are not figures."""

    def __init__(self, library: Library, names: Iterable[str]) -> None:
        self.library, self.names, self._checked = library, set(names), dict[str, Check]()

    def check(self, text: str) -> Check:
        """Check a text more strictly than `check` does: a figure cannot pass as a name, as markup or as given."""
        if text not in self._checked:
            self._checked[text] = check_draft(_draft(text), self.library.sources, self.library.index, Decimal(0), True)
        result, reason = self._checked[text], "This reads as a figure, but nothing ties it to a source."
        claims = (
            replace(one, verdict="unsupported", reason=reason, cited=True) if self._hides_figure(one, text) else one
            for one in result.claims
        )
        return replace(result, claims=tuple(claims))

    def holds(self, text: str) -> bool:
        return self.check(text).ok

    def cleaned(self, text: str) -> Check:
        """Return the check of a mended text. A failing number is corrected, or its sentence becomes NOT IN DATA."""
        result = self.check(text)
        if not result.ok:
            result = self.check(self._corrected(result))
        for _ in range(_TRIES):  # a sentence may have leant on one that is gone
            if not result.ok:
                result = self.check(applied(result.text, list(_withdrawals(result))))
        exact = applied(result.text, list(self._exact_citations(result)))
        candidates = map(self.check, (exact, result.text, ""))
        return next(candidate for candidate in candidates if candidate.ok)

    def _hides_figure(self, claim: Claim, text: str) -> bool:
        if claim.verdict != "skipped":
            return False
        before, after = re.split(r"\s", text[: claim.start])[-1], re.split(r"\s", text[claim.end :], maxsplit=1)[0]
        word = f"{before}{claim.text}{after}".strip(".,;:()<>*`")
        if any(word == name or (not word[:1].isdigit() and word in name.split()) for name in self.names):
            return False
        undated = _DATED.sub("", claim.text)
        is_counted = undated.isdigit() and ("markup" in claim.reason or _UNIT.match(text, claim.end))
        return claim.value is not None or bool(
            is_counted or _RANK.match(text, claim.start) or _LIKE_A_FIGURE.search(undated)
        )

    def _corrected(self, result: Check) -> str:
        """Return the text with its figures corrected, and its failed citations made anew."""
        ends = {claim.end for claim in result.claims if claim.verdict != "skipped"}
        failed = (claim for claim in failures(result) if claim.text.startswith("[") and claim.start - 1 in ends)
        bare = applied(result.text, [Edit(claim.start - 1, claim.end, "") for claim in failed])
        return self.check(self.check(bare).rewritten(fix=True)).rewritten(cite=True)

    def _exact_citations(self, result: Check) -> Iterator[Edit]:
        """Yield edits that make each citation give what the source prints, though its figure may be rounded."""
        spans = {(citation.start, citation.end) for citation in citations_in(result.text, Convention())}
        for claim in (claim for claim in result.claims if (claim.start, claim.end) in spans):
            printed = self.library.index.printing(claim.evidence[0].text) if len(claim.evidence) == 1 else ()
            for fact in [fact for _, fact in printed if fact.evidence == claim.evidence[0]][:1]:
                yield Edit(claim.start, claim.end, citation_of(fact))


def fabrications(result: Check) -> list[Claim]:
    return [claim for claim in result.claims if claim.verdict in FAILING]


def adjustment(result: Check) -> float:
    """Return the check's confidence adjustment, with a false figure counted once however often it occurs."""
    false, repeats = fabrications(result), set[Claim]()
    for at, claim in enumerate(false):
        cites_last = at and claim.text.startswith("[") and claim.start - false[at - 1].end < 2
        if cites_last or any(claim.value == other.value is not None for other in false[:at]):
            repeats.add(claim)
    return replace(result, claims=tuple(claim for claim in result.claims if claim not in repeats)).confidence_adjustment


def failures(result: Check) -> Sequence[Claim]:
    return sorted({*fabrications(result), *result.missing_citations}, key=lambda claim: claim.start)


def _draft(text: str) -> Document:
    return read_markdown(text, "text", Options(locale="en-US", as_prose=True))


def _withdrawals(result: Check) -> Iterator[Edit]:
    statements = list(statements_of(Source(apart_from_citations(_draft(result.text))), Index(())))
    for claim in failures(result):
        line = result.text.rfind("\n", 0, claim.start) + 1, (result.text + "\n").find("\n", claim.end)
        held = ((s, span) for s in statements if (span := s.content.span()) and span[0] <= claim.start < span[1])
        statement, span = next(held, (None, line))
        label = statement.mentions[0].label if statement and statement.mentions else ""
        said = re.findall(r"\b[^\W\d_]+(?:['’-][^\W\d_]+)*\b", label)[:10]
        is_a_name = len(said) > 1 or any(map(is_listed, ideas_in(label)))
        yield Edit(*span, not_in_data(" ".join(said) if said and is_a_name else "this"))
