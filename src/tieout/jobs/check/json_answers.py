"""What a JSON answer needs beyond its keys: a block of it amid prose, and the company that a record names."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace

from tieout.core.text import words
from tieout.facts.entities import entity_named
from tieout.jobs.check.json_draft import json_values
from tieout.jobs.check.results import Check, Claim
from tieout.match.entities import find_entities, stranger_in
from tieout.match.index import Index
from tieout.read.document import Document
from tieout.read.kinds import as_json

_FENCED = re.compile(r"^```(?:json)?[ \t]*\r?\n\s*[\[{][^`]*^```", re.MULTILINE)
_MOST_BLOCKS = 20


def with_json(result: Check, draft: Document, index: Index, claims_in: Callable[[Document], Sequence[Claim]]) -> Check:
    """Return a check in which each fenced block of JSON is judged by its keys, as a draft that is all JSON is."""
    text, claims = draft.text, list(result.claims)
    if as_json(text):
        return replace(result, claims=tuple(_of_known_companies(claims, text, index)))
    for block in [block for block in _FENCED.finditer(text) if json_values(block[0])][:_MOST_BLOCKS]:
        alone = "\n" * block.start() + block[0]  # the offsets stay
        keyed = _of_known_companies(claims_in(replace(draft, text=alone, blocks=())), alone, index)
        claims = [*(claim for claim in claims if not block.start() <= claim.start < block.end()), *keyed]
    return replace(result, claims=tuple(sorted(claims, key=lambda claim: claim.start)))


def _of_known_companies(claims: Sequence[Claim], text: str, index: Index) -> list[Claim]:
    values = json_values(text)

    def judged(claim: Claim) -> Claim:
        at = bisect_right(values, claim.start, key=lambda value: value.start)
        company = values[at - 1].company if at and claim.verdict != "skipped" else None
        if not company or not _is_stranger(company, index):
            return claim
        reason = f"The sources have no figures for {company}."
        return Claim(claim.text, claim.start, claim.end, "unsupported", reason, value=claim.value, unit=claim.unit)

    return list(map(judged, claims))


def _is_stranger(company: str, index: Index) -> bool:
    if any(find_entities(company, index.entities)):
        return False
    return any(stranger_in(f"{word}'s", set(words(word)), index) for word in entity_named(company).short_name.split())
