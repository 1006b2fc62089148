"""The slips by which a source's figure becomes a wrong one: of scale, period, unit or row."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from tieout.core.amounts import PERCENT, Amount
from tieout.facts.prose.phrase import Phrase
from tieout.jobs.check.agreement import Stated
from tieout.match import Index, TimeSeries
from tieout.match.items import STATISTICS
from tieout.programs import Interpretation
from tieout.programs.over_time import evaluate

_LARGEST_TABLE = 600  # items; beyond that some row agrees by chance


class Slip(NamedTuple):
    kind: Literal["scale", "period", "unit"]
    twin: Interpretation | None = None  # what the written figure is instead


def slip_in(stated: Stated, meant: Interpretation, amount: Amount) -> Slip | None:
    """Return a slip within the meant's own row. A bound is too loose to tell what it was mistaken for."""
    phrase = stated.mention.phrase
    if stated.mention.hedge in ("over", "under"):
        return None
    if stated.has_digits_of(amount):
        return Slip("scale")
    if twin := _agreeing(stated, _at_other_periods(meant, phrase)):
        return Slip("period", twin)
    return Slip("unit", twin) if (twin := _agreeing(stated, _in_other_unit(meant, phrase))) else None


def other_row(stated: Stated, meant: Interpretation, index: Index) -> Interpretation | None:
    """Return the row of the meant's table that has the written figure."""
    item, phrase = meant.series.item, stated.mention.phrase
    others = [other for other in index.group_of(item) if other is not item]
    if item.group == STATISTICS:  # the same country's other indicators, then the same indicator's other countries
        own = item.facts[0]
        others = [o for o in others if o.facts[0].label == own.label] + [o for o in others if o.source is item.source]
    rows = map(TimeSeries.of, others[:_LARGEST_TABLE])
    return _agreeing(
        stated, (replace(meant, quantity=q, series=one) for one in rows for q in evaluate(meant.operation, one, phrase))
    )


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
