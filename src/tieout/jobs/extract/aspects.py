"""Whether a figure has the period and the part that a field asks for, as reported and actual."""

from tieout.core.facts import PART_SEPARATOR, Fact
from tieout.core.periods import QUARTER, Period
from tieout.facts.part_names import key_of
from tieout.facts.source import Source
from tieout.jobs.extract.schema import FieldSpec

_AS_REPORTED = (None, "restated")


def has_dimensions(fact: Fact, spec: FieldSpec) -> bool:
    """A field with no `part` is the whole entity's. One with a part is all of that part, and no product within it."""
    part, basis, scenario = fact.dimensions
    if scenario or basis not in _AS_REPORTED:
        return False
    return key_of((part or "").replace(PART_SEPARATOR, " ")) == key_of((spec.part or "").replace(PART_SEPARATOR, " "))


def has_period(period: Period | None, spec: FieldSpec, source: Source) -> bool:
    """Return whether a period is the field's: one that ends with the report, and is as long as the field says."""
    own = source.period
    if not spec.period or not period or not own:
        return source.is_current(period)
    if not source.ends_with_report(period):
        return False
    if spec.period == "year":
        return not period.interim and not own.interim
    if spec.period == "quarter":
        return period.months == QUARTER or (not period.months and own.months == QUARTER)
    so_far = QUARTER * own.quarter if own.quarter else own.months
    return not period.months or period.months == so_far
