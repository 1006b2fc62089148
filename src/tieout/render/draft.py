"""A checked text as an HTML page shows it: each claim marked in its place, and each correction ready to accept."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup

from tieout.jobs.check.corrections import Edit, applied
from tieout.jobs.check.results import Check, Claim
from tieout.render.claims import Marked, marked_claims, plain
from tieout.render.markdown import Stretch, as_html


@dataclass(frozen=True, slots=True)
class Change:
    """A stretch of the text as it is and as it would be."""

    before: str
    after: str


def correction_of(result: Check, claim: Claim) -> Change | None:
    """Return the claim with all that its correction changes, such as the "rose" before it."""
    if not claim._fixes:
        return None
    starts, ends = zip((claim.start, claim.end), *((edit.start, edit.end) for edit in claim._fixes), strict=True)
    return _change(result.text, min(starts), max(ends), claim._fixes)


def lead_in(result: Check, claim: Claim) -> str:
    """Return the words before a claim with no digits, since a bare "fell" does not tell which claim it is."""
    if any(map(str.isdigit, claim.text)):
        return ""
    before = result.text[max(0, claim.start - 100) : claim.start]
    return " ".join(plain(re.split(r"[\n|]|[.,;:!?] ", before)[-1]).split()[-3:])


def draft_html(
    result: Check, claim_html: Callable[[Marked, Change], Markup], word_html: Callable[[list[int], Change], Markup]
) -> Markup:
    """Render the text. `word_html` is for what the corrections of some claims, by number, change outside them."""
    marked, beside = marked_claims(result), dict[Edit, list[int]]()
    stretches = []
    for one in marked:
        start, end, fixes = one.claim.start, one.claim.end, one.claim._fixes
        inside = tuple(edit for edit in fixes if start <= edit.start and edit.end <= end)
        stretches.append(Stretch(start, end, claim_html(one, _change(result.text, start, end, inside))))
        for edit in set(fixes).difference(inside):
            beside.setdefault(edit, []).append(one.number)
    for edit, numbers in beside.items():
        if not any(start < edit.end and edit.start < end for start, end, _ in stretches):
            change = _change(result.text, edit.start, edit.end, (edit,))
            stretches.append(Stretch(edit.start, edit.end, word_html(numbers, change)))
    return as_html(result.text, sorted(stretches))


def _change(text: str, start: int, end: int, edits: tuple[Edit, ...]) -> Change:
    within = [Edit(edit.start - start, edit.end - start, edit.text) for edit in edits]
    return Change(plain(text[start:end]), plain(applied(text[start:end], within)))
