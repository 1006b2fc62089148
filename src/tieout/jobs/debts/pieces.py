"""A creditor's text as sentences, with the money in them and the cues that tell what it is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from tieout.core.amounts import Amount
from tieout.core.evidence import Evidence
from tieout.core.knowledge import load_toml
from tieout.core.numbers import Convention
from tieout.core.units import CURRENCIES
from tieout.facts.grammar import NUMBER_WORDS
from tieout.facts.prose import sentences
from tieout.facts.prose.figures import Figure, find_figures, find_worded
from tieout.language.cues import Cue, Cues, folded, outermost
from tieout.read.document import Text

_WORDS = load_toml("tieout.jobs.debts", "amounts.toml")
NOUNS, CUE_NAMES = frozenset(_WORDS["nouns"]), tuple(name for layer in _WORDS.values() for name in layer)
_LAYERS = [Cues(layer) for layer in _WORDS.values()]
_LONGEST_ITEM = 10  # words
_LOOKS_LIKE_MONEY = re.compile(r"-?(?:\d[\d.,' ]*[.,]\d\d|\d{1,3},\d{3}|\d{1,3}\.\d{3}|[\d.,]+ ?k)")
_CENTS = re.compile(r",? (?:(?:and|und|och) )?(\w+(?:[ -][a-z]+)??) (?:pence|cents?|ore|rappen)\b| ([a-z]+)(?=[.,;]|$)")
_NO_CENTS = re.compile(r"[.,:]--?(?!\d)")
_DAY_OR_TIME = re.compile(r"[0-3]?\d\.[01]\d\.|\S+ ?(?:uhr|[ap]m)\b")
_IN_A_NAME = re.compile(r"(?<=\w[-/])|[\d.,]+(?:[/:-]\d|[a-jl-z])")  # "RS 26/204", "KH-93.447"
_IS_LEFT = re.compile(
    r"\b(?:fehlen|offen sind|bleiben|schuldet|owes|leaves|aterstar|skyldig)(?: (?:mir|me|noch|oss))* $"
)
_LEADS_TO_MONEY = re.compile(
    r"\b(?:owes|schuldet|skyldig|read|lauten|heissen|sondern)(?: (?:uns|us|oss|mir|me|mig|noch))* $"
)


@dataclass(frozen=True)
class Piece:
    """A paragraph, a line or a cell."""

    text: Text
    source: str
    convention: Convention

    @cached_property
    def folded(self) -> str:
        return folded(self.text.text)

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return list(sentences(self.text.text))

    @cached_property
    def money(self) -> list[Figure]:
        """The figures that have a currency or look like money, in digits or in words."""
        printed = find_figures(self.text.text, self.folded, self.convention)
        worded = list(find_worded(self.folded))
        found = [*filter(self._is_money, printed), *(one for one in worded if one.amount.unit in CURRENCIES)]
        found += (one for one in (*printed, *worded) if self._is_what_is_left(one))
        whole = (_with_cents(figure, self.folded) for figure in found)
        return list(_apart(sorted(whole, key=lambda figure: figure.start)))

    def evidence(self, start: int, end: int) -> Evidence:
        return self.text.evidence(self.source, start, end)

    def _is_what_is_left(self, figure: Figure) -> bool:
        """A bare number that ends a clause such as "that leaves", and is too large for a count, is money."""
        is_last = self.folded[figure.end : figure.end + 2].strip() in ("", ".", ",", "!")
        is_bare = not figure.amount.unit and figure.amount.value >= 100 and is_last
        return is_bare and bool(_IS_LEFT.search(self.folded, max(0, figure.start - 24), figure.start))

    def _is_money(self, figure: Figure) -> bool:
        text, start = self.folded, figure.digits[0]
        if figure.amount.unit:
            return figure.amount.unit in CURRENCIES and not re.match(r"/\d", text[figure.end : figure.end + 2])
        if _DAY_OR_TIME.match(text, start) or _IN_A_NAME.match(text, start):
            return False
        return bool(
            _LOOKS_LIKE_MONEY.fullmatch(text, figure.start, figure.end)
            or _NO_CENTS.match(text, figure.end)
            or _LEADS_TO_MONEY.search(text, max(0, start - 24), start)
        )


def _with_cents(figure: Figure, text: str) -> Figure:
    """Add the cents that are spelt out after a currency, as in "ten pounds and fifty pence" or "zehn Euro fünfzig"."""
    said = _CENTS.match(text, figure.end) if figure.amount.unit and not figure.amount.value % 1 else None
    spelt = (said[1] or said[2]).replace("-", " ") if said else ""
    cents = int(spelt) if spelt.isdigit() else NUMBER_WORDS.get(spelt, 0)
    if not said or not 0 < cents < 100:
        return figure
    amount = Amount.printed(figure.amount.value + Decimal(cents).scaleb(-2), figure.amount.unit)
    return replace(figure, amount=amount, end=said.end(), digits=(figure.digits[0], said.end()))


def _apart(figures: list[Figure]) -> Iterator[Figure]:
    """Drop a figure that is the tail of the one before, as "four hundred" is of "two thousand four hundred"."""
    end = 0
    for figure in figures:
        if figure.digits[0] >= end:
            yield figure
            end = figure.digits[1]


@dataclass(frozen=True, eq=False)
class Sentence:
    """A sentence, a line that stands alone, or the words of a table's row. `text` is folded."""

    text: str
    evidence: Evidence
    is_row: bool = False

    @cached_property
    def cues(self) -> list[Cue]:
        return cues_in(self.text)


@dataclass(frozen=True, eq=False)
class Entry:
    """An amount of money, and its place in its sentence. A table's cell stands at the end of its row's words."""

    amount: Amount
    evidence: Evidence
    sentence: Sentence
    start: int
    end: int
    column: tuple[int, int] | None = None  # of a cell: the number of its table, and of its column
    marks: frozenset[str] = frozenset()  # what its shape and its place in a table show

    @property
    def is_listed(self) -> bool:
        """Whether it is a cell, or stands in a short line that is no sentence."""
        text = self.sentence.text
        return bool(self.column) or (len(text.split()) <= _LONGEST_ITEM and not text.endswith("."))

    @property
    def is_difference(self) -> bool:
        """Whether the words next to it make it a saving, a rise or a fall."""
        cues = (cue for cue in self.sentence.cues if cue.name == "difference")
        return any(0 <= cue.start - self.end < 2 or 0 <= self.start - cue.end < 2 for cue in cues)

    def in_currency(self, currency: str | None) -> "Entry":
        return self if self.amount.unit else replace(self, amount=replace(self.amount, unit=currency))


def cues_in(text: str) -> list[Cue]:
    """Return the cues of amounts.toml in a folded text, in order. A phrase hides shorter ones only in its own layer."""
    return sorted((cue for layer in _LAYERS for cue in outermost(layer.find(text))), key=lambda cue: cue.start)
