"""A question, or a stretch of one, as a query for the matcher."""

from collections.abc import Sequence

from tieout.core.amounts import PERCENT
from tieout.facts.prose.phrase import Operation, Phrase, Words
from tieout.jobs.ask.question import NUMBER, PERIOD, Question
from tieout.match import Query
from tieout.match.query import COUNT, MONEY

_MARKS = {PERIOD: ("@",), NUMBER: ("#",)}


def query_of(question: Question, background: Sequence[Words] = ()) -> Query:
    periods = sorted(question.periods, key=lambda period: period.order)
    operation: Operation = "change" if question.says("change", "up", "down", "cagr") else "level"
    phrase = Phrase(
        (question.subject,),
        context=(question.context,),
        background=tuple(background),
        period=periods[-1] if periods else None,
        base=periods[0] if periods[1:] else None,
        operations=("share", "level") if question.says("portion") else (operation,),
        lists=question.says("and", "plus"),
        unit=_unit_of(question),
        wording=tuple(word for piece in question.pieces for word in _MARKS.get(piece.gloss, piece.words)),
    )
    return Query(phrase, is_question=True)


def _unit_of(question: Question) -> str | None:
    if question.says("percent", "portion", "points"):
        return PERCENT
    return COUNT if question.says("how_many") else MONEY if question.says("how_much", "amount", "scale") else None
