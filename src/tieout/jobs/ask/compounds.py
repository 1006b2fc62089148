"""Questions that ask for several figures in one breath: "revenue in 2022 and 2023", "revenue and net income"."""

from dataclasses import replace
from itertools import pairwise

from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.question import PERIOD, SUBJECT, Question
from tieout.match.series import TimeSeries

_NAMING = {SUBJECT, "net", "loss", "rate", "per", "start", "of"}
_LOOKING_UP = {*_NAMING, PERIOD, "what", "how_much", "how_many", "is", "does", "and", "comma", "verb", "year", "scale"}
_LIKELY = 0.5  # a probability


def parts_of(search: Search) -> list[Question]:
    """Return a question for each figure. "The total for 2022 and 2023" is one sum, but "total assets" is a name."""
    question = search.request.question
    extra = set(question.glosses) - _LOOKING_UP
    if extra - {"total"} or not question.subject or not question.says("and") or (extra and not _is_total(search)):
        return [question]
    return _for_each_period(question) if question.periods[1:] else _for_each_row(search)


def _is_total(search: Search) -> bool:
    if ("total", SUBJECT) not in pairwise(search.request.question.glosses):
        return False
    rows = (one.best for one in (search.meant, *search.side_matches))
    return any(row.item.is_primary and row.item.facts[0].is_total for row in rows if row)


def _for_each_period(question: Question) -> list[Question]:
    dated = [at for at, piece in enumerate(question.pieces) if piece.period]
    if any(piece.gloss == SUBJECT for piece in question.pieces[dated[0] : dated[-1]]):
        return [question]
    before, after = question.pieces[: dated[0]], question.pieces[dated[-1] + 1 :]
    return [replace(question, pieces=(*before, question.pieces[at], *after)) for at in dated]


def _for_each_row(search: Search) -> list[Question]:
    """Two rows of one note, such as heating and water, are added up, and what one label names is one thing."""
    question, rows = search.request.question, [one.best for one in search.side_matches if one.best]
    if not rows or len(rows) != len(question.sides) or min(row.probability for row in rows) < _LIKELY:
        return [question]
    is_one_row = any(series.probability >= _LIKELY and not series.formula for series in search.meant.series)
    if is_one_row or _are_one_note(rows):
        return [question]
    pieces = [piece for piece in question.pieces if piece.gloss != "and"]
    return [
        replace(question, pieces=tuple(piece for piece in pieces if not piece.names or set(piece.words) <= set(side)))
        for side in question.sides
    ]


def _are_one_note(rows: list[TimeSeries]) -> bool:
    return all(row.item.group is rows[0].item.group and not row.item.is_primary for row in rows)
