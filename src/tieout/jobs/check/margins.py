"""A draft's headers and footers. They are judged apart, since they do not go on from its last sentence."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tieout.jobs.check.results import FAILING, Check, Claim
from tieout.read.document import Document


def with_margins(result: Check, draft: Document, claims_in: Callable[[Document], Sequence[Claim]]) -> Check:
    """Return the check of a draft's body with the claims of its margins, which end its text."""
    if not any(letter.isdigit() for margin in draft.margins for letter in margin.text):
        return result
    start = draft.margins[0].content.places[0]
    judged = (claim for claim in claims_in(replace(draft, blocks=draft.margins, margins=())) if claim.start >= start)
    return replace(result, claims=(*(c for c in result.claims if c.start < start), *map(_unless_letterhead, judged)))


def _unless_letterhead(claim: Claim) -> Claim:
    """Bare digits there are a page's, a street's or a telephone's number, unless the sources surely say otherwise."""
    if claim.verdict not in FAILING or claim.correction or claim.text.strip("0123456789 +-()"):
        return claim
    return Claim(claim.text, claim.start, claim.end, "skipped", "Not a claim: a bare number in a header or footer.")
