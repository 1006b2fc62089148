"""The places where a paper may name a party or a file number, and the words that lead to them."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from tieout.core.evidence import Evidence
from tieout.core.knowledge import load_toml
from tieout.jobs.debts.papers import Paper
from tieout.jobs.debts.pieces import NOUNS, Piece, cues_in
from tieout.language.cues import Cue, Cues, folded, outermost
from tieout.read.document import Text

_WORDS = load_toml("tieout.jobs.debts", "spots.toml")
_COMMON = Cues({"common": _WORDS.pop("common")})
CUES = Cues(_WORDS)


class Named(NamedTuple):
    value: str
    evidence: tuple[Evidence, ...]
    confidence: float


@dataclass(frozen=True)
class Spot:
    """A stretch of text, and the words in it that lead to names and numbers."""

    piece: Piece
    header: Cue | None = None  # what its column is called
    above: Cue | None = None  # a label that is all of the line above

    @cached_property
    def cues(self) -> list[Cue]:
        return outermost(CUES.find(self.piece.folded))

    def lead(self, start: int, between: re.Pattern[str]) -> str | None:
        """The kind of the words that lead to what starts here."""
        cue = next((cue for cue in reversed(self.cues) if cue.end <= start), None)
        if cue and between.fullmatch(self.piece.folded, cue.end, start):
            return cue.name
        label = self.header or self.above
        return label.name if label and not self.piece.folded[:start].strip(" :") else None


def spots_of(paper: Paper) -> list[Spot]:
    """Paragraphs, and cells with the label to their left or above them."""
    spots, above = [Spot(paper.subject)], None
    for block in (*paper.document.blocks, *paper.document.margins):
        pieces = paper.pieces_by_block[id(block)]
        if len(pieces) == 1 and len(block.lines[0].cells) == 1:
            spots.append(Spot(pieces[0], above=above))
            above = _label(pieces[0].text)
            continue
        headers: dict[int, Cue | None] = {}
        for line in block.lines[:_MOST_LINES]:
            labels = [_label(cell) for cell in line.cells]
            for at, cell in enumerate(line.cells):
                left = labels[at - 1] if at else above if len(line.cells) == 1 else None
                spots.append(Spot(paper.piece(cell), left or headers.get(cell.columns[0] if not cell.words else at)))
            above = labels[0] if len(labels) == 1 else None
            if len(labels) > 1 and not any(map(str.isdigit, line.text)):
                headers = (
                    {cell.columns[0] if not cell.words else at: labels[at] for at, cell in enumerate(line.cells)}
                    if len(labels) > 2 or all(labels)
                    else {}
                )
    return spots


_MOST_LINES = 60  # of one table; names and numbers stand at its head
_AFTER_LABEL = re.compile(r"\W*(?:(?:nr|no|nummer|number|id|name|in)\W*)?")


def _label(text: Text) -> Cue | None:
    if len(text.text) > 40:
        return None
    plain = folded(text.text)
    cues = outermost(CUES.find(plain))
    last = cues[-1:] if all(cue.name != "salutation" for cue in cues) else []  # "Dear Adviser," labels nothing
    is_label = last and _AFTER_LABEL.fullmatch(plain, last[0].end) and not any(map(str.isdigit, plain))
    if is_label and plain.strip(" :") in ("name", "namn", "client"):
        return last[0]._replace(name="debtor")
    return last[0] if is_label else None


@lru_cache(maxsize=4096)
def is_common(word: str) -> bool:
    plain = folded(word)
    named = len(plain) > 3 and any(cue.name in NOUNS and cue.end - cue.start == len(plain) for cue in cues_in(plain))
    return named or any(cue.end - cue.start == len(plain) for cue in (*_COMMON.find(plain), *CUES.find(plain)))
