"""The money in a creditor's text, and the words that tell what each amount is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.core.dates import find_dates
from tieout.core.evidence import Evidence
from tieout.core.knowledge import load_toml
from tieout.core.numbers import Convention, find_numbers
from tieout.core.units import CURRENCIES, measure_around
from tieout.jobs.extract.cues import Cue, Cues, folded, outermost
from tieout.read.document import Text

COMPONENTS = ("principal", "interest", "costs", "payments")
TOTALS = ("total", "claim", "sum", "amount")
ASIDE = ("other", "instalment")  # the roles of figures that are no part of the claim
OPTIONAL = (None, "origin", "amount")  # the roles of figures that may or may not be items
ROLES = frozenset((*COMPONENTS, *TOTALS, "instalment", "origin", "subtotal", "other", "footer"))
# Cues that speak of a whole sentence or paper.
_OF_THE_WHOLE = (
    "pending",
    "incomplete",
    "elsewhere",
    "of_debt",
    "past",
    "deduction",
    "running",
    "waived",
    "leaving",
    "clouded",
)
_LAYERS = dict.fromkeys((*ROLES, "unpaid"), 0) | dict.fromkeys(_OF_THE_WHOLE, 2)
_CUES = Cues(load_toml("tieout.jobs.extract.agents.claim", "amounts.toml"))
_GLUED_CODE = re.compile(r"\b(?:eur|sek|gbp|chf|usd|kr)\.?(?=\d)")
_CENTS = re.compile(r"(?<=\d)[.,]\d\d$")
_NO_CENTS = re.compile(r"[.,:]--?")
_DAY_OR_TIME = re.compile(r"[0-3]?\d\.[01]\d\.|\S+ ?(?:uhr|[ap]m)\b|\S+[/:-]\d")
_AS_OF = re.compile(r"\b(?:\w*stand|stichtag|per|as of|as at|saldo|balance)\W+(?:(?:am|zum|vom|den|on|at) )?$")
_SLASHED = re.compile(r"/\d")  # "RS 26/204" is a file number, and no rupees
_END = re.compile(r"[.!?]\s+(?=[A-ZÄÖÜÅ])|; ")
_ABBREVIATION = re.compile(
    r"(?:^|[\s(])(?:inkl|incl|einschl|zzgl|abzgl|mtl|gem|ca|nr|no|az|abs|dr|mrs?|ms|fr|hr|ref|bzw|exkl"
    r"|\d\d?|(?:\w\.)*[a-z])\.\s+$"
)
_LONGEST_SENTENCE = 1_000  # characters; the work on one grows with the square of that
_DIGIT = re.compile(r"\d")
_CREDIT = re.compile(r"-(?!\S)| ?(?:cr|h)$")


class Money(NamedTuple):
    amount: Amount
    start: int
    end: int


@dataclass(frozen=True)
class Figure:
    """An amount, and what it is said to be: one of `ROLES`, or None.

    `marks` are the qualifying keys of amounts.toml that go with it, and these:

    in a sentence: "asked" in a question, "named" beside the client's name, "far" from the
        word for its role, "and" after another amount, "more" if something is added to it, "said" after "it is"
    in a list: "adds" if its row says that it is a sum, "netted" as a column's sum, "partial" if not all was read
    by arithmetic: "fits" as an instalment, "each" as the price of one of several
    """

    amount: Amount
    evidence: Evidence
    role: str | None
    in_row: bool = False
    marks: frozenset[str] = frozenset()
    day: date | None = None  # for which a balance is given

    def marked(self, *marks: str) -> "Figure":
        return replace(self, marks=self.marks.union(marks))


class Found(NamedTuple):
    """A field's value is the sum of its figures."""

    field: str
    figures: tuple[Figure, ...]
    confidence: float


def signed(item: Figure) -> Decimal:
    return -abs(item.amount.value) if item.role == "payments" else item.amount.value


def closes(items: Sequence[Figure], totals: Sequence[Figure]) -> bool:
    """Whether the items add up to one of the totals."""
    return len(items) > 1 and sum(map(signed, items)) in {total.amount.value for total in totals}


def differ(a: Figure, b: Figure) -> bool:
    return abs(a.amount.value) != abs(b.amount.value)


@dataclass(frozen=True)
class Piece:
    """A paragraph, a row or a cell, with its money and its cues."""

    text: Text
    source: str
    convention: Convention

    @cached_property
    def folded(self) -> str:
        return folded(self.text.text)

    @cached_property
    def cues(self) -> list[Cue]:
        return cues_in(self.folded)

    @cached_property
    def money(self) -> list[Money]:
        return list(self._money()) if _DIGIT.search(self.folded) else []

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        text = self.text.text
        ends = (
            end.end()
            for end in _END.finditer(text)
            if not _ABBREVIATION.search(text[max(0, end.end() - 12) : end.end()].lower())
        )
        starts = (at for start, end in pairwise((0, *ends, len(text))) for at in range(start, end, _LONGEST_SENTENCE))
        return list(pairwise((*starts, len(text))))

    def _money(self) -> Iterator[Money]:
        """Numbers with a currency, or with cents."""
        text = self.folded
        for value, start, end in find_numbers(_GLUED_CODE.sub(lambda code: " " * len(code[0]), text), self.convention):
            dash = _NO_CENTS.match(text, end)
            (unit, scale), first, last = measure_around(text, start, dash.end() if dash else end)
            looks_so = dash or (_CENTS.search(text, start, end) and not _DAY_OR_TIME.match(text, start))
            if (unit in CURRENCIES and not _SLASHED.match(text, end)) or (not unit and looks_so):
                negative = _CREDIT.match(text, last) or (first < start and text[first - 1 : first] == "-")
                yield Money(Amount.printed(-abs(value) if negative else value, unit, scale or 1), first, last)

    def figure(
        self, money: Money, role: str | None, marks: set[str], label: str | None = None, since: int = 0
    ) -> Figure:
        """A figure with a label, even an empty one, stands in a row. In a sentence, its words start at `since`."""
        before = self.text.text[since : money.start] if label is None else label
        dates = find_dates(before, self.convention) if role in TOTALS and _DIGIT.search(before) else []
        days = [one for one in dates if _AS_OF.search(folded(before), 0, one.start)]
        evidence = self.text.evidence(self.source, money.start, money.end)
        evidence = replace(evidence, row=label) if label else evidence
        return Figure(
            money.amount, evidence, role, label is not None, frozenset(marks), days[-1].value if days else None
        )


def cues_in(text: str) -> list[Cue]:
    """A qualifying word may stand inside the phrase that names a role, so each hides only within its layer."""
    found = _CUES.find(text)
    if len(found) < 2:
        return found
    layers = ([cue for cue in found if _LAYERS.get(cue.name, 1) == layer] for layer in (0, 1, 2))
    return sorted((cue for layer in layers for cue in outermost(layer)), key=lambda cue: cue.start)
