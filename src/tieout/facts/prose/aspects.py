"""The aspects of a figure in a sentence, from its own clause and the headings over it."""

import re
from dataclasses import replace

from tieout.core.facts import Fact
from tieout.core.periods import INSTANT, YEAR_LONG, Period
from tieout.facts.concepts import has_unit_of
from tieout.facts.dimensions import dimensions_under
from tieout.facts.part_names import parts_in_headings, parts_said
from tieout.facts.prose.mentions import Mention
from tieout.facts.segments import part_of
from tieout.facts.setting import Setting
from tieout.facts.tagged import as_tagged
from tieout.taxonomy import Concept, concepts_named

# What aspects or a verb add before the name of a concept.
_AROUND_CONCEPT = re.compile(
    r"(?i)^\W*(?:(?:expects?|anticipates?|adjusted|organic|consolidated|group|GAAP|non-GAAP|our|its)\s+)+"
)


def with_aspects(fact: Fact, mention: Mention, setting: Setting) -> Fact:
    phrase, report = mention.phrase, setting.report
    known = report.part_names() if report.has_statements or report.entity else {}
    named = parts_said(mention.label, known) or parts_said((fact.sentence or "")[: mention.figure.start], known)[:1]
    part = part_of(named or parts_in_headings(setting.outline, known))
    above = dimensions_under(setting.outline[-1:], ())
    dimensions = above._replace(part=part, basis=phrase.basis or None, scenario=phrase.scenario or above.scenario)
    concept = _concept(mention, named, fact) if phrase.operations[0] == "level" and not phrase.per else None
    fact = replace(
        fact,
        period=_completed(fact.period, concept, setting),
        concept=concept.id if concept else None,
        entity=report.entity,
        dimensions=dimensions,
    )
    return as_tagged(fact, report)


def _concept(mention: Mention, parts: tuple[str, ...], fact: Fact) -> Concept | None:
    label = mention.label
    for part in parts:
        label = label.replace(part, "")
    label = _AROUND_CONCEPT.sub("", label)
    return next((concept for concept in concepts_named(label) if has_unit_of(fact.amount, concept)), None)


def _completed(period: Period | None, concept: Concept | None, setting: Setting) -> Period | None:
    """Give a period its dates in the report's calendar. A bare year is completed only for a known concept."""
    calendar = setting.report.calendar
    if not period or not (concept or period.months):
        return period
    if concept and concept.period == "instant":
        is_midyear = calendar.now and calendar.now.interim and not period.end and not period.quarter
        return period if is_midyear else calendar.dated(replace(period, months=INSTANT))
    is_year = not period.months and not period.end and calendar.now and not calendar.now.interim
    return (
        calendar.dated(replace(period, months=YEAR_LONG) if is_year else period) if is_year or period.months else period
    )
