"""That a segment or a region is the largest or the smallest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.prose.token import Token
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.rulings import Ruling
from tieout.jobs.check.trends.subjects import EXTREMES, Clause
from tieout.match import Index, TimeSeries
from tieout.match.quantities import Quantity

_LEFT_OVER = Decimal("0.1")  # the share of the whole by which its parts may miss it, through eliminations


def extremes_in(statement: Statement, index: Index) -> Iterator[Ruling]:
    """Yield a ruling where the part stands in a table with all the others. Size goes by revenue unless it is said."""
    clause = Clause(sorted(statement.tokens, key=lambda token: token.start), statement, index)
    for found in EXTREMES["word"].finditer(clause.text):
        measure = tuple(words(found["measure"] or "revenue"))
        name = tuple(word for token in _name(found, clause) for word in token.words)
        series = clause.series(measure, name) if name else None
        if not series or not series.item.owners or series.formula:
            continue
        period = clause.phrase(measure).period
        rows = (TimeSeries.of(item) for item in dict.fromkeys((series.item, *series.item.namesakes)))
        rulings = [ruling for row in rows if (ruling := _ranked(row, period, found, index))]
        if rulings:  # a country may be both a segment and a region, and be the smallest as either
            ruling = min(rulings, key=lambda one: one.verdict != "derived")
            yield replace(ruling, confidence=min(1, series.probability))


def _ranked(series: TimeSeries, period: Period | None, found: re.Match[str], index: Index) -> Ruling | None:
    """Return the ruling on a part's place in its table."""
    own = series.at(period)[:1]
    parts = _parts(series, own[0], index) if own else []
    if len(parts) < 2 or not any(one.item is series.item for one, _ in parts):
        return None
    winner, figure = (max if found["most"] else min)(parts, key=lambda part: part[1].amount.value)
    facts, word = tuple(fact for _, one in parts for fact in one.facts), found[0].split()[0]
    which = f"{winner.item.owners[-1]} is the {word.lower()} of {len(parts)}, with {figure.facts[0].evidence.text}"
    reason = f"By {found['measure'] or 'revenue'}, {which} ({facts[0].evidence.place})."
    program = f"table_{'max' if found['most'] else 'min'}({', '.join(one.written(False) for _, one in parts)})"
    ruling = Ruling(found.start(), found.start() + len(word), "derived", reason, facts, program=program)
    return ruling if figure.amount.agrees(own[0].amount) else replace(ruling, verdict="contradicted", error="row")


def _name(found: re.Match[str], clause: Clause) -> Sequence[Token]:
    """Return the part that is named just before "the largest segment", or just after. No other words may narrow it."""
    rest = list(takewhile(lambda token: token.kind not in ("comma", "break", "is", "cause"), clause.after(found.end())))
    if not clause.only_dates(rest):
        return []
    if link := EXTREMES["before"].search(clause.text, 0, found.start()):
        return clause.before(link.start())
    link = EXTREMES["after"].match(clause.text, rest[-1].end if rest else found.end())
    if not link or not clause.only_dates(clause.before(found.start())):
        return []
    return list(takewhile(lambda token: token.kind in ("word", "and", "up"), clause.after(link.end())))


def _parts(series: TimeSeries, own: Quantity, index: Index) -> list[tuple[TimeSeries, Quantity]]:
    """Return the same line for each part in a table, if they add up to a total there, and so are all and only parts."""
    item, table = series.item, index.group_of(series.item)
    figures = [(one, found[0]) for row in table if (found := (one := TimeSeries.of(row)).at(own.period))]
    alike = [
        (one, figure)
        for one, figure in figures
        if one.item.owners[:-1] == item.owners[:-1]
        and one.item.owners
        and (one.item.concept, figure.amount.unit) == (item.concept, own.amount.unit)
        and (one.item.column == item.column or one.item.line == item.line)
    ]
    total = sum(figure.amount.value for _, figure in alike)
    wholes = (figure.amount.value for one, figure in figures if len(one.item.owners) < len(item.owners))
    if not any(abs(total - whole) <= abs(whole) * _LEFT_OVER for whole in wholes):
        return []
    return [(one, figure) for one, figure in alike if not EXTREMES["rest"].search(one.item.owners[-1])]
