"""A client's date of birth in a creditor's mail, which tells two people of one name apart."""

import re
from collections.abc import Iterator
from datetime import date

from tieout.core.ambiguity import guesses
from tieout.core.dates import DATE, parse_date
from tieout.core.patterns import lazy
from tieout.core.text import words
from tieout.jobs.debts.clients import client_of
from tieout.jobs.debts.papers import Paper, paper_of, sources_in
from tieout.jobs.debts.pieces import Piece
from tieout.jobs.extract.agents.task import Task
from tieout.jobs.extract.readings import Reading

_WORDS = r"geb\.?-?datum|geburtsdatum|geboren|geb|date of birth|d\.?o\.?b|born|fodelsedatum|fodd|personn(?:umme)?r|pnr"
# A Swedish identity number starts with the date of birth. Only Swedish mail may give it with no word before it, since
# elsewhere a file number can look the same.
_NUMBER = r"(?P<number>(?:19|20)?\d{6})[-+][\dx]{4}\b"
_BIRTH = lazy(
    rf"(?P<word>\b(?:{_WORDS})\.?(?: (?:am|on|den))?|\*)?(?P<colon> ?[:\t])? ?\b(?:{_NUMBER}|(?P<date>{DATE}))"
)
_MAY_HAVE_ONE = lazy(r"geb\b|geb[ou]r|gebd|birth|born|\bd\.?o\.?b|fodd|fodel|\* ?\d|\d{6}[-+][\dx]{4}")
_SWEDISH = lazy(r"\b(?:sek|kr|galdenar(?:en)?)\b")
_LAST_YEAR = 2020  # a later year that has two digits is one of the century before


def read_birth(task: Task) -> Iterator[Reading]:
    for paper in map(paper_of, sources_in(task.source)):
        if _MAY_HAVE_ONE.search(paper.text) and (client := client_of(paper)):
            for piece, found, day in _births_of(paper, client.value)[:1]:
                evidence = piece.evidence(found.start(found.lastgroup or 0), found.end())
                yield Reading(task.name, day, "text", task.look.confidence, (evidence,), is_calibrated=True)


def _births_of(paper: Paper, client: str) -> list[tuple[Piece, re.Match[str], date]]:
    """Return the dates that follow the client's name, or else the labelled one if the paper has no other."""
    name, is_swedish = sorted(words(client)), _SWEDISH.search(paper.text)
    told = [
        (piece, found, day)
        for piece in paper.pieces
        for found in _BIRTH.finditer(piece.folded)
        if (found["word"] or (found["number"] and is_swedish)) and (day := _day(piece, found))
    ]
    theirs = [one for one in told if sorted(words(one[0].folded[: one[1].start()][-200:])[-len(name) :]) == name]
    is_only = len({day for *_, day in told}) == 1
    return theirs or [one for one in told if is_only and one[1]["word"] and one[1]["colon"]]


def _day(piece: Piece, found: re.Match[str]) -> date | None:
    """A date that may have its day or its month first tells nobody apart, and is left out."""
    if printed := found["number"]:
        day = parse_date(f"{printed[-2:]}.{printed[-4:-2]}.{printed[:-4]}")
        day = day if day and day.month == int(printed[-4:-2]) else None
    else:
        printed = found["date"]
        day = None if any(guesses(printed, piece.convention)) else parse_date(printed, piece.convention)
    return day.replace(year=day.year - 100) if day and day.year > _LAST_YEAR and str(day.year) not in printed else day
