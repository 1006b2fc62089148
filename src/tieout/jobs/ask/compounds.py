"""Questions that ask for several figures in one breath: "revenue in 2022 and 2023", "revenue and net income"."""

from dataclasses import replace

from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.question import PERIOD, SUBJECT, Question
from tieout.match.series import TimeSeries

_NAMING = {SUBJECT, "net", "loss", "rate", "per", "start", "of"}
_LOOKING_UP = {*_NAMING, PERIOD, "what", "how_much", "how_many", "is", "does", "and", "comma", "verb", "year", "scale"}
_SURE_FIT = 0.75


def parts_of(search: Search) -> list[Question]:
    """In an excerpt, "the total for 2022 and 2023" is their sum. In a report it is a row's name."""
    question = search.request.question
    extra = set(question.glosses) - _LOOKING_UP - ({"total"} if not search.is_excerpt else set())
    if extra or not question.subject or not question.says("and"):
        return [question]
    return _for_each_period(question) if question.periods[1:] else _for_each_row(search)


def _for_each_period(question: Question) -> list[Question]:
    dated = [at for at, piece in enumerate(question.pieces) if piece.period]
    if any(piece.gloss == SUBJECT for piece in question.pieces[dated[0] : dated[-1]]):
        return [question]
    before, after = question.pieces[: dated[0]], question.pieces[dated[-1] + 1 :]
    return [replace(question, pieces=(*before, question.pieces[at], *after)) for at in dated]


def _for_each_row(search: Search) -> list[Question]:
    """Two rows of one note, such as heating and water, are added up, and what one label names is one thing."""
    question, rows = search.request.question, [found[0] for found in search.found[2:] if found]
    if search.is_excerpt or len(rows) != len(question.sides) or not rows or min(row.fit for row in rows) < _SURE_FIT:
        return [question]
    whole = max((track.fit for track in search.found[0] if not track.formula), default=0)
    if whole >= _SURE_FIT or _are_one_note(rows):
        return [question]
    pieces = [piece for piece in question.pieces if piece.gloss != "and"]
    return [
        replace(question, pieces=tuple(piece for piece in pieces if not piece.names or set(piece.words) <= set(side)))
        for side in question.sides
    ]


def _are_one_note(rows: list[TimeSeries]) -> bool:
    return all(row.item.group is rows[0].item.group and not row.item.is_primary for row in rows)
