"""How many instalments a payment plan has."""

import re
from decimal import Decimal
from typing import NamedTuple

from tieout.core.evidence import Evidence
from tieout.facts.grammar import NUMBER_WORDS
from tieout.jobs.debts.papers import Paper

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
_MOST_COUNTS = 6


class Count(NamedTuple):
    value: Decimal
    evidence: Evidence
    is_plain: bool  # if not, it counts only where the amounts bear it out


def counts_in(paper: Paper) -> list[Count]:
    """Return its numbers of instalments, and then those of months."""
    pieces = [piece for piece in paper.pieces if _HINT.search(piece.folded)]
    return [
        Count(Decimal(value), piece.evidence(*match.span(1)), pattern is not _PERIOD)
        for pattern in (*_COUNTS, _PERIOD)
        for piece in pieces
        for match in pattern.finditer(piece.folded)
        if (value := _value(match[1])) > 1
    ][:_MOST_COUNTS]


def _value(spelt: str) -> int:
    return int(spelt) if spelt.isdigit() else int(NUMBER_WORDS.get(spelt.removesuffix("mal").replace("-", " "), 0))
