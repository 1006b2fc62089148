"""What a creditor answers: yes or no, and why not."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.core.evidence import Evidence
from tieout.core.knowledge import load_toml
from tieout.jobs.debts.pieces import Piece
from tieout.language.cues import Cue, Cues, within

NOES = ("refusal", "too_low", "reluctance")
_WORDS = load_toml("tieout.jobs.debts", "stance.toml")
STANCE_NAMES, _CUES = tuple(_WORDS), Cues(_WORDS)
_REASONS = ("fraud_alleged", "not_our_client", "claim_sold", "missing_documents", "too_low")  # the most telling first
_HINTS = {
    "fraud_words": "fraud_alleged",
    "quota_words": "quota_too_low",
    "percentage": "quota_too_low",
    "document_words": "missing_documents",
    "sale_words": "claim_sold",
    "client_words": "not_our_client",
}
_ANSWERS = (*NOES, "acceptance", "assent", "confirmation", "claim_sold", "not_our_client")
_UNDONE_BY = {
    "confirmation": {"denial"},
    "assent": {"denial"},
    "claim_sold": {"bought"},
    "reluctance": {"no_plan", "acceptance", "condition"},
}
_QUALIFIERS = ("denial", "condition", "bought", "no_plan")
_PERCENT = re.compile(r"\d ?%(?! ?(?:p\. ?a|uber|above|over|\w*zins|interest|\w*ranta|ust|mwst|vat|moms))")
_NEW_CLAUSE = re.compile(r"[,:(]|\b(?:and|but|with|und|aber|och|men)\b")
_NEAR = 20  # characters
_SHORT = 60  # characters, in a sentence that is only a yes


class Stance(NamedTuple):
    """A key of stance.toml, and the words that say it."""

    name: str
    piece: Piece
    start: int
    end: int

    @property
    def evidence(self) -> Evidence:
        return self.piece.evidence(self.start, self.end)


def stances_in(piece: Piece) -> Iterator[Stance]:
    found = _CUES.find(piece.folded) + [Cue("percentage", *one.span()) for one in _PERCENT.finditer(piece.folded)]
    found.sort(key=lambda cue: cue.start)
    for start, end in piece.sentences if found else ():
        cues = within(found, start, end)
        if any(cue.name == "boilerplate" for cue in cues):
            yield Stance("boilerplate", piece, start, end)
        else:
            meant = (cue for cue in cues if cue.name not in _QUALIFIERS and _is_meant(cue, cues, piece, start, end))
            yield from (Stance(cue.name, piece, cue.start, cue.end) for cue in meant)


def _is_meant(cue: Cue, cues: Sequence[Cue], piece: Piece, start: int, end: int) -> bool:
    """An answer that is asked for, or hangs on a condition, has not been given."""
    if any(other.name in _UNDONE_BY.get(cue.name, ()) for other in cues):
        return False
    if cue.name == "assent" and cue.start - start > 3 and end - start > _SHORT:
        return False
    if cue.name == "acceptance" and any(o.name == "refusal" and o.start < cue.end and cue.start < o.end for o in cues):
        return False
    if cue.name == "acceptance" and any(_negates(other, cue, piece.folded) for other in cues):
        return False
    conditions = (other for other in cues if other.name == "condition" and other.start < cue.start)
    is_open = any("," not in piece.folded[other.end : cue.start] for other in conditions)
    return cue.name not in _ANSWERS or not (is_open or piece.folded[start:end].rstrip().endswith("?"))


def _negates(other: Cue, cue: Cue, text: str) -> bool:
    between = text[min(other.end, cue.end) : max(other.start, cue.start)]
    is_inside = cue.start <= other.start < cue.end
    return other.name == "negation" and not is_inside and len(between) < _NEAR and not _NEW_CLAUSE.search(between)


def reason_in(stances: Sequence[Stance], roles: Sequence[str]) -> tuple[str, Stance] | None:
    """Return the `reason_code`, given the amounts' roles. Who cites an offer in turning it down finds it too low."""
    said = {stance.name: stance for stance in reversed(stances)}
    if reason := next((name for name in _REASONS if name in said), None):
        return "quota_too_low" if reason == "too_low" else reason, said[reason]
    has_offer = "offer" in roles or "instalment" in roles
    no = next((said[name] for name in NOES if name in said), None)
    if not no and not ("negation" in said and len(roles) <= 1 + has_offer):
        return None
    hints = [name for name in _HINTS if name in said and not (_HINTS[name] == "quota_too_low" and "principle" in said)]
    if hints:
        return _HINTS[hints[0]], said[hints[0]]
    if (has_offer or (no and len(roles) == 2)) and "principle" not in said:
        return "quota_too_low", no or said["negation"]
    return ("other", why) if (why := no or said.get("principle")) else None
