"""Naming the error in a figure that the source does not bear out."""

from collections.abc import Iterator
from dataclasses import replace

from tieout.core.amounts import PERCENT
from tieout.facts.prose.phrase import Phrase
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.judge import Judgement
from tieout.match.index import Index
from tieout.match.items import STATISTICS
from tieout.match.series import TimeSeries
from tieout.programs import Interpretation
from tieout.programs.over_time import evaluate

_LEAST = 0.05  # the probability from which a slip shows that a row was meant
_LARGEST_TABLE = 600  # items; beyond that some row agrees by chance


def diagnose(stated: Stated, judgement: Judgement, index: Index) -> Judgement:
    """A slip of scale or period shows that the right row was meant, however loosely its words fit."""
    best, amount = judgement.meant, judgement.amount
    if judgement.holds or judgement.error or not best or not amount:
        return judgement
    phrase = stated.mention.phrase
    if stated.mention.hedge in ("over", "under"):  # a bound is too loose to tell what it was mistaken for
        return replace(judgement, error="digits" if judgement.verdict == "contradicted" else None, twin=None)
    if judgement.confidence < _LEAST:
        return judgement
    if stated.has_digits_of(amount):
        return replace(judgement, verdict="contradicted", error="scale", twin=None)
    if twin := _agreeing(stated, _at_other_periods(best, phrase)):
        return replace(judgement, verdict="contradicted", error="period", twin=twin)
    if twin := _agreeing(stated, _in_other_unit(best, phrase)):
        return replace(judgement, verdict="contradicted", error="unit", twin=twin)
    if judgement.verdict == "unsupported":
        return judgement
    if best.quantity.fact and (twin := _agreeing(stated, _in_other_rows(best, phrase, index)) or judgement.twin):
        return replace(judgement, error="row", twin=twin)
    return replace(judgement, error="digits" if best.quantity.fact else "arithmetic", twin=None)


def wrong_way(stated: Stated, judgement: Judgement) -> Judgement | None:
    """A right level that the words reach from the wrong side: "rose to 5", when it fell to 5."""
    best = judgement.meant
    if not best or not stated.direction or stated.mention.role.side != "to":
        return None
    unit = "points" if best.quantity.amount.unit == PERCENT else None
    change = next(evaluate("change", best.series, replace(stated.mention.phrase, unit=unit)), None)
    if not change or change.amount.value * stated.direction >= 0:
        return None
    meant = replace(best, quantity=change, operation="change")
    return Judgement("contradicted", judgement.confidence, meant, change.amount, "direction")


def _agreeing(stated: Stated, found: Iterator[Interpretation]) -> Interpretation | None:
    pairs = ((meant, stated.counterpart(meant)) for meant in found)
    return next((c for c, amount in pairs if amount and stated.is_near(amount, bool(c.quantity.fact))), None)


def _at_other_periods(best: Interpretation, phrase: Phrase) -> Iterator[Interpretation]:
    """The nearest first."""
    year = best.quantity.period.year if best.quantity.period else 0
    for period in sorted(best.series.periods, key=lambda period: abs(period.year - year))[1:7]:
        elsewhen = replace(phrase, period=period, base=None, earlier=False)
        yield from (replace(best, quantity=quantity) for quantity in evaluate(best.operation, best.series, elsewhen))


def _in_other_unit(best: Interpretation, phrase: Phrase) -> Iterator[Interpretation]:
    """Percent for percentage points, or the reverse."""
    if best.operation == "change" and phrase.unit in (PERCENT, "points"):
        swapped = replace(phrase, unit="points" if phrase.unit == PERCENT else PERCENT)
        yield from (replace(best, quantity=quantity) for quantity in evaluate("change", best.series, swapped))


def _in_other_rows(best: Interpretation, phrase: Phrase, index: Index) -> Iterator[Interpretation]:
    item = best.series.item
    others = [other for other in index.groups[id(item.group)] if other is not item]
    if item.group == STATISTICS:  # the same country's other indicators, then the same indicator's other countries
        own = item.facts[0]
        others = [o for o in others if o.facts[0].label == own.label] + [o for o in others if o.source is item.source]
    for one in map(TimeSeries.of, others[:_LARGEST_TABLE]):
        yield from (replace(best, quantity=q, series=one) for q in evaluate(best.operation, one, phrase))
