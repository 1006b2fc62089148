"""Finding a measure for one entity with the matcher, and listing the statistics about a topic."""

import re

from tieout.core.text import words
from tieout.facts.prose.phrase import Phrase
from tieout.match import Query, TimeSeries, match
from tieout.panel.library import Entity, telling

_LIKELY = 0.5  # the probability from which a series is taken for a measure
_ASIDE = re.compile(r"\s*\([^()]*\)")
_BASE = re.compile(r"\(% (?![^()]*(?:\d|labor|labour|population|people))[^()]*\)")  # of what, where that is not plain


def series_of(measure: str, entity: Entity) -> list[TimeSeries]:
    """Return the rows and formulas that give a measure for an entity, the best first, if any is likely."""
    subject = tuple(words(measure if entity.report else f"{measure} in {entity.name}"))
    phrase = Phrase((subject,), period=entity.report.period if entity.report else None)
    found = match(Query(phrase, is_question=True), entity.index)
    return [one for one in found.series if one.probability >= _LIKELY and one.periods and not one.item.mentions]


def series_titled(title: str, entity: Entity) -> list[TimeSeries]:
    """Return a place's statistics that have a title, first the one that reaches furthest."""
    found = map(TimeSeries.of, entity.statistics.get(title, ()))
    return sorted(found, key=lambda one: (-one.periods[0].year, -len(one.periods)))


def titles_about(topic: str, entity: Entity) -> list[str]:
    """Return the titles of the statistics that have all of a topic's words, the shortest first."""
    wanted, ideas = telling(topic), {title: telling(_ASIDE.sub("", title)) for title in entity.statistics}
    found = [title for title in ideas if (wanted or not topic) and wanted <= ideas[title]]
    return sorted(found, key=lambda title: len(ideas[title]))


def spoken(title: str) -> str:
    """Return a title as a sentence has it: "School enrollment, primary" is "primary school enrollment"."""
    head, *kinds = (part.strip() for part in _ASIDE.sub("", title).split(","))
    said = [*(word for kind in kinds for word in kind.split() if word != "total"), *head.split()]
    return " ".join(word.lower() if word.istitle() else word for word in said)


def base_of(series: TimeSeries) -> str:
    """Return what a share is a share of, as the source puts it: " (% of GDP)"."""
    found = _BASE.search(series.name)
    return f" {found[0]}" if found and not series.formula else ""
