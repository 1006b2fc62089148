"""Words that are quoted and cited, and are no figure: Auditor: “Anna Lind” [citation]. They must be printed there."""

import re
from pathlib import PurePath

from tieout.core.evidence import Evidence
from tieout.core.text import words
from tieout.facts.source import Source
from tieout.jobs.check.citations import Citation
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.rulings import Ruling
from tieout.match.index import Index

_LONGEST = 80  # characters, as in any citation


def quotation_of(evidence: Evidence) -> str:
    printed = " ".join(re.sub(r"[][“”'’\"*_`|<>#\\~&!?=]|\.(?= |$)", " ", evidence.text).split())
    printed = printed if len(printed) <= _LONGEST else printed[: _LONGEST + 1].rpartition(" ")[0]
    page = f" (page {evidence.page})" if evidence.page else ""
    return f"“{printed}” [Per extraction: '{printed}' from {PurePath(evidence.source).name}{page}]"


def rulings_on_quotations(statement: Statement, index: Index) -> list[Ruling] | None:
    """None unless the statement is a name and its quotations. A figure in quotation marks is still a figure."""
    text, citations = statement.content.text, statement.citations
    starts = [citation.start - len(citation.value) - 3 for citation in citations]
    between = [
        text[end:start] for end, start in zip((0, *(one.end for one in citations)), (*starts, None), strict=True)
    ]
    are_quoted = (text.startswith(f"“{one.value}” ", start) for one, start in zip(citations, starts, strict=True))
    if not citations or not all(are_quoted) or not re.fullmatch(r"[^\d:]+: [^\d]*", "".join(between)):
        return None
    if any(one.figure and fact.amount.unit for one in citations for _, fact in index.printing(one.value)):
        return None
    return [_ruling(citation, start, index) for citation, start in zip(citations, starts, strict=True)]


def _ruling(citation: Citation, start: int, index: Index) -> Ruling:
    if any(_prints(source, citation) for source in index.sources):
        return Ruling(start, citation.end, "supported", f"{citation.source} prints these words.")
    return Ruling(start, citation.end, "unsupported", f"{citation.source} does not print these words there.")


def _prints(source: Source, citation: Citation) -> bool:
    """A line may break a word, and columns may part a quotation, so each of its words is looked for alone."""
    if any(_prints(attached, citation) for attached in source.attached):
        return True
    if words(PurePath(source.name).name) != words(citation.source):
        return False
    lines = (line for block in (*source.document.blocks, *source.document.margins) for line in block.lines)
    text = "\n".join(line.text for line in lines if citation.page in (None, line.page))
    printed = words(text) + words(text.replace("-\n", ""))
    return bool(words(citation.value)) and set(words(citation.value)) <= set(printed)
