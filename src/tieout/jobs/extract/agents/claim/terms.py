"""The terms of a payment plan: how many instalments, and which amount is one of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, product
from typing import NamedTuple

from tieout.core.evidence import Evidence
from tieout.facts.grammar import NUMBER_WORDS
from tieout.jobs.extract.agents.claim.figures import COMPONENTS, TOTALS, Figure, Piece, differ
from tieout.jobs.extract.agents.claim.rows import cell_money
from tieout.jobs.extract.cues import folded
from tieout.read.document import Table, Text

_NUMBER = r"(?<![\d.,])\b(\d{1,3}|[a-z]+(?:-[a-z]+)?)"
_INSTALMENTS = r"(?:\w*raten|\w*zahlungen|\w+betrage\w*|instal\w+|\w*payments|debits|\w*betalningar|terminer)\b"
_MONTHS = r"(?:monate|months|manader|wochen|weeks)"
_HINT = re.compile(
    r"rate|zahlungen|betrage|instal|payments|debits|betalningar|termin|mon|manad|woche|week|times|mal|ganger|\d ?[x×]"
)
_COUNTS = [
    re.compile(pattern)
    for pattern in (
        rf"{_NUMBER}(?=[ -](?:[a-z]+,? ){{0,3}}?{_INSTALMENTS}| ?[x×] ?(?:[€£]|eur |sek )?\d"
        r"|[ -]?(?:times|mal|ganger)\b)",
        rf"(?:(?:anzahl|number of|no\. of|antal)(?: der)? (?:\w+ )?(?:{_INSTALMENTS}|manader)|ratenanzahl)"
        rf"\W+(\d{{1,3}})\b",
        rf"\b(?:uber|fur|auf|laufzeit|dauer|over|for|term|duration|under|i|loptid)"
        rf"\W+(?:\w+ ){{0,3}}?{_NUMBER} {_MONTHS}",
        r"^(?:raten|payments|instal+ments)\W+(\d{1,3})$",
        rf"{_NUMBER} {_MONTHS}n? (?:lang|at|of|a|zu|je)\b",
    )
]
_PERIOD = re.compile(rf"{_NUMBER} {_MONTHS}")
_SCHEDULE = re.compile(r"\b(?:(?:monats)?rate\b|raten|instal|delbetalning|avbetalning)")
_HOW_MANY = re.compile(rf"{_NUMBER}(?= ?[a-z×])")
_MOST_TRIED = 12  # amounts
_NEAR = 60  # characters between a count and its price
_MOST_APART = 9  # an amount of so many instalments is none itself


class Count(NamedTuple):
    value: Decimal
    evidence: Evidence
    is_plain: bool  # if not, it counts only where the amounts bear it out


def counts_in(pieces: Sequence[Piece]) -> Iterator[Count]:
    """Numbers of instalments, and then of months."""
    pieces = [piece for piece in pieces if _HINT.search(piece.folded)]
    for pattern in (*_COUNTS, _PERIOD):
        for piece in pieces:
            for match in pattern.finditer(piece.folded):
                if (value := _value(match[1])) > 1:
                    evidence = piece.text.evidence(piece.source, *match.span(1))
                    yield Count(Decimal(value), evidence, pattern is not _PERIOD)


def schedule_in(table: Table, piece_of: Callable[[Text], Piece]) -> tuple[Figure, Count] | None:
    """A table with a numbered row for each instalment gives the first of them, and the last row's number."""
    rows = [[cell for cell in (row.label, *row.cells) if cell] for row in table.rows if row.cells]
    rows = [row for number, row in enumerate(rows, 1) if row and row[0].text.rstrip(".") == str(number)]
    if len(rows) < 3 or not _SCHEDULE.search(folded(" ".join((table.stub, *table.headers)))):
        return None
    columns = zip(*(map(piece_of, row[1:]) for row in rows[:-1]), strict=False)  # the last one may differ
    for first, *others in columns:
        if (money := cell_money(first)) and money.amount.value and all(one.folded == first.folded for one in others):
            last = piece_of(rows[-1][0])
            count = Count(Decimal(len(rows)), last.text.evidence(last.source), True)
            return first.figure(money, "instalment", {"fits"}, ""), count
    return None


def with_terms(figures: list[Figure], counts: Sequence[Count]) -> tuple[list[Figure], Count | None]:
    """Where one amount is another times a count, these are the terms, whatever the words say."""
    free = [figure for figure in figures if not figure.in_row and not figure.marks & {"past", "unpaid"}]
    for count, rate, whole in product(counts, free[:_MOST_TRIED], free[:_MOST_TRIED]):
        if whole.amount.value == rate.amount.value * count.value > 0 and rate.role not in ("interest", "costs"):
            is_claim = not any(_outranks(figure, whole) for figure in figures if figure is not rate)
            role = "other" if not is_claim else whole.role if whole.role in TOTALS else "claim"
            settled = {
                id(rate): replace(rate, role="instalment").marked("fits"),
                id(whole): replace(whole, role=role, marks=whole.marks - {"condition"}),
            }
            return [settled.get(id(figure), figure) for figure in figures], count
    least = min((figure.amount.value for figure in figures if figure.role == "instalment"), default=0)
    return [
        replace(f, role=None) if f.role == "instalment" and f.amount.value > _MOST_APART * least > 0 else f
        for f in figures
    ], None


def _outranks(figure: Figure, whole: Figure) -> bool:
    """Whether it is likelier to be the claim than what a plan's instalments come to."""
    is_larger = not figure.role and "former" not in figure.marks and figure.amount.value > whole.amount.value
    return (figure.role in TOTALS[:2] and differ(figure, whole)) or (is_larger and whole.role not in TOTALS[:2])


def with_prices(figures: list[Figure], text: str) -> list[Figure]:
    """In "3 months at 180.00, or 540.00", the first amount is only a price, and the second is what the words name."""
    figures = list(figures)
    for at, (price, whole) in enumerate(pairwise(figures[:_MOST_TRIED])):
        if price.in_row or whole.in_row or not 0 < price.amount.value < whole.amount.value:
            continue
        count, place = whole.amount.value / price.amount.value, text.find(folded(price.evidence.text))
        if count in {_value(found[1]) for found in _HOW_MANY.finditer(text, max(0, place - _NEAR), place + _NEAR)}:
            is_item = price.role in COMPONENTS and whole.role in (None, "sum", "amount")
            figures[at] = replace(price, role="other").marked("each")
            figures[at + 1] = replace(whole, role=price.role) if is_item else whole
    return figures


def _value(spelt: str) -> int:
    return int(spelt) if spelt.isdigit() else int(NUMBER_WORDS.get(spelt.removesuffix("mal").replace("-", " "), 0))
