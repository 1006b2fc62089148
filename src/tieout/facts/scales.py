"""The currency and the scale that a report declares, and how far each declaration holds."""

import re
from itertools import islice

from tieout.core.text import bare
from tieout.core.units import Measure, main_currency, measure_declared, share_scale_declared
from tieout.facts.parts import STATEMENTS, Part
from tieout.facts.sections import CAPTION
from tieout.read.document import Block, Document, Passage

_ABOUT_ALL = re.compile(r"\b(?:belopp|amounts|figures|betrage|arsredovisningen)")
_ABOUT_ONE = re.compile(r"nedan|tabell|oversikt|nyckeltal|below|table\b|follow")
_MAY_HAVE_MONEY = re.compile(r"\d|[Kk]r")
_MAY_DECLARE = re.compile(r"belopp|anges|thousand|million|billion|tkr|tusen|sek\b|betr.ge|tausend|teur")


class Scales:
    """A scale holds onward if it is the statements' or the whole report's.

    Any other holds to the end of its part, or where the report has a scale, for the tables up to the next paragraph.
    """

    def __init__(self, document: Document) -> None:
        texts = filter(_MAY_HAVE_MONEY.search, (line.text for block in document.blocks for line in block.lines))
        footers = (
            measure_declared(margin.text) for margin in document.margins if _ABOUT_ALL.search(margin.text.lower())
        )
        currency = Measure(main_currency(" ".join(islice(texts, 600))))
        self._standing = self._of_all = next((said for said in footers if said.scale), Measure()).within(currency)
        self._local, self._is_used = Measure(), False
        self.of_shares: int | None = None
        self._of_shares_in_statements: int | None = None

    @property
    def measure(self) -> Measure:
        return self._local.within(self._standing)

    def begin(self, part: Part) -> None:
        if part.kind not in STATEMENTS and part.blocks and sheet_of(part.blocks[0]):
            self._standing = self._of_all  # a sheet is not bound by the scale of the statements beside it
        # A statement that is known by its rows starts at its table, so its caption is the end of the part before.
        if part.title or part.kind not in STATEMENTS or self._is_used or not self._local.scale:
            self._local, self.of_shares = Measure(), self._of_shares_in_statements

    def read(self, block: Block, part: Part) -> None:
        is_prose = isinstance(block, Passage) and len(block.text) >= CAPTION
        if is_prose and self._is_used and (self._standing.scale or 1) > 1 and part.kind != "overview":
            self._local, self.of_shares = Measure(), self._of_shares_in_statements  # it was one table's caption
        self._is_used = self._is_used or not isinstance(block, Passage)
        for text in _declaring(block):
            if len(text) >= CAPTION and not _MAY_DECLARE.search(text.lower()):
                continue
            declared, of_shares = measure_declared(text), share_scale_declared(text)
            self.of_shares = of_shares or (None if declared.scale else self.of_shares)
            if part.kind == "income_statement":
                self._of_shares_in_statements = self.of_shares
            if declared.scale and _is_general(text, part):
                self._standing, self._local = declared.within(self._standing), Measure()
                self._of_all = self._of_all if part.kind in STATEMENTS else self._standing
            elif declared.scale and (len(text) < CAPTION or measure_declared(text[-CAPTION:]).scale):
                self._local, self._is_used = declared, not isinstance(block, Passage)


def sheet_of(block: Block) -> str:
    return (block.lines[0].cells[0].cell or "").rpartition("!")[0]


def _declaring(block: Block) -> list[str]:
    """The texts of a block that may declare a scale."""
    if isinstance(block, Passage):
        return [block.text]
    first = next((index for index, row in enumerate(block.rows) if row.cells), 0)
    spanning = [header for header in block.headers if measure_declared(header).scale not in (None, 1)]
    return [row.name for row in block.rows[:first]] + spanning[:1]


def _is_general(text: str, part: Part) -> bool:
    if part.kind in STATEMENTS or (text is part.title and part.kind == "notes" and not re.search(r"\d", text)):
        return len(text) < 2 * CAPTION
    sentence = next((s for s in bare(text).lower().split(". ") if measure_declared(s).scale), "")
    about_all = _ABOUT_ALL.search(sentence) and not _ABOUT_ONE.search(sentence) and not re.search(r"\d\d", sentence)
    return bool(about_all) and part.kind != "overview" and (len(sentence.split()) > 5 or part.kind == "front")
