"""Checking and asking by a long PDF's statements first, so that a plain text need not wait for its other pages.

A report that has been read whole goes the same way, so no result depends on how much of it was read before.
"""

import os
from collections.abc import Callable, Set
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.api.sources import Inputs, Sources, each_source, load
from tieout.core.evidence import Evidence
from tieout.core.numbers import Convention
from tieout.facts.source import Source
from tieout.match.statements import SKIM, cells_named, may_name_lines, statements_index
from tieout.read import bytes_of, is_long_pdf, read_bytes
from tieout.read.document import LONG
from tieout.read.options import Options, Skim, scale_given

if TYPE_CHECKING:
    from tieout.jobs.ask.results import Answer
    from tieout.jobs.check.results import Check

# The confidences from which the other pages are not read. benchmarks/statements.py measures what they would change.
_SURE_VERDICT, _SURE_ANSWER = 0.8, 0.9


class UnreadReport(Sources):
    """One PDF, which is read when a job needs it, and only as far as it does."""

    def __init__(self, read: Callable[[Skim | None], Source]) -> None:
        self._read = read

    @cached_property
    def _sources(self) -> tuple[Source, ...]:  # type: ignore[override]
        return (self._read(None),)

    @cached_property
    def statements(self) -> Sources | None:
        if (skimmed := self._read(SKIM)).document.skipped:
            return _statements_of(skimmed) or _statements_of(self._sources[0])
        self._sources = (skimmed,)
        return _statements_of(skimmed)

    def __len__(self) -> int:
        return 1


def opened(given: Inputs, password: str | None, locale: str | None, scale: str | int | None) -> Sources:
    """Return what `load` does, except that a long PDF on its own is left unread."""
    each = given if isinstance(given, Sources) else list(each_source(given))
    if isinstance(each, list) and len(each) == 1 and isinstance(path := each[0], str | os.PathLike):
        options = Options(password, locale, scale=scale_given(scale))
        Convention.of("", locale)  # a wrong one is refused now
        if Path(path).is_file() and is_long_pdf(data := bytes_of(path), name := os.fspath(path), password):
            return UnreadReport(lambda skim: Source(read_bytes(data, name, replace(options, skim=skim))))
    return load(each, password=password, locale=locale, scale=scale)


def is_one_report(sources: Sources) -> bool:
    """Return whether the sources are one long PDF, or may turn out to be."""
    is_unread = isinstance(sources, UnreadReport)
    return is_unread or (len(sources) == 1 and sources._sources[0].document.page_count >= LONG)


def statements_for(text: str, sources: Sources, is_claim: bool) -> tuple[Sources, set[Evidence]] | None:
    """Return the statements of a long report, and the cells of the lines that a text names, if it names no more."""
    if not is_one_report(sources) or not may_name_lines(text):
        return None
    statements = sources.statements if isinstance(sources, UnreadReport) else sources._sources[0].once(_statements_of)
    cells = cells_named(text, statements._index, is_claim) if statements else None
    return (statements, cells) if statements and cells is not None else None


def _statements_of(report: Source) -> Sources | None:
    if not (index := statements_index(report)):
        return None
    view = Source(replace(report.document, doubts=()))  # any that it has are about other pages
    view._outline, statements = report._outline, Sources([view])
    statements._index = index
    return statements


def is_settled(result: "Check", cells: Set[Evidence]) -> bool:
    """Return whether each number surely holds or fails by one of these cells."""
    claims = [claim for claim in result.claims if claim.verdict != "skipped"]
    return bool(claims) and all(
        claim.verdict != "unsupported"
        and claim.confidence >= _SURE_VERDICT
        and not cells.isdisjoint(claim.evidence[:1])
        for claim in claims
    )


def is_answered(answer: "Answer", cells: Set[Evidence]) -> bool:
    """Return whether an answer is sure, and rests only on these cells."""
    return answer.status == "answered" and answer.confidence >= _SURE_ANSWER and cells >= set(answer.evidence)
