"""Figures that differ from their row only by a step that the grammar did not read, and so are not shown to be wrong.

"Three years of heating is 1,236" is true if heating is 412. Arithmetic that is merely tried confirms nothing, since it
fits too much by chance. But it is reason enough not to contradict a figure, or to correct it.
"""

from collections.abc import Iterator
from decimal import Decimal

from tieout.core.amounts import Amount
from tieout.facts.grammar import NUMBER_WORDS, PER_YEAR
from tieout.facts.terms import WEAK
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Judgement
from tieout.match import Index, Query, TimeSeries, match

_FEWEST_DIGITS = 3  # with fewer, some step would often fit by chance


def may_be_calculated(stated: Stated, judgement: Judgement, query: Query, statement: Statement, index: Index) -> bool:
    """Return whether one step over what a sentence names leads from the contradicting figure to the stated one."""
    meant, amount = judgement.meant, judgement.amount
    if not meant or not amount or not meant.quantity.fact or judgement.error not in ("digits", "scale"):
        return False
    size, counts = abs(amount.value), set(_counts(stated, statement))
    others = [abs(other.value) for other in _other_rows(meant.series, query, index)]
    latest_first = [abs(one.amount.value) for one in meant.series.throughout()]
    results = (
        *(result for count in counts for result in (size * count, size / count)),
        *(result for other in others for result in (size + other, size - other)),
        *(sum(latest_first[: int(count)]) for count in counts if count <= len(latest_first)),
    )
    is_exact = (abs(abs(stated.amount.value) - result) <= stated.slack for result in results)
    return stated.digits >= _FEWEST_DIGITS and any(is_exact)


def is_chart_label(stated: Stated, judgement: Judgement, statement: Statement) -> bool:
    """Return whether another period's figure stands alone under an undated title, as the label of its bar does."""
    is_alone = bool(statement.carried.label) and all(token.figure for token in statement.tokens)
    return judgement.error == "period" and is_alone and not stated.mention.phrase.period


def _counts(stated: Stated, statement: Statement) -> Iterator[Decimal]:
    """Yield the sentence's other counts: "three years", "40 people", and the 4 of "each quarter"."""
    for token in statement.tokens:
        if (figure := token.figure) and figure.amount.unit in (None, "items", "years"):
            yield from [figure.amount.value] * (figure.start != stated.mention.figure.start and figure.amount.value > 1)
        elif token.kind == "per" and (per := PER_YEAR.at(token.words, 0)):
            yield Decimal(per[0])
        elif token.note == "a length of time" and (count := _count(token.words[0])) > 1:
            yield Decimal(count)


def _count(word: str) -> int:
    return int(word) if word.isdecimal() else NUMBER_WORDS.get(word, 0)


def _other_rows(own: TimeSeries, query: Query, index: Index) -> Iterator[Amount]:
    """Yield the figures of the other rows that the sentence names."""
    for series in match(query, index).nearest:
        name = series.item.names[0].keys() - WEAK
        if name and name <= query.sentence and name - own.item.names[0].keys() and series.unit == own.unit:
            yield from (one.amount for one in series.at(query.phrase.period)[:1])
