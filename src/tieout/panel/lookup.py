"""Finding a measure for one entity with the matcher, and listing the statistics about a topic."""

import re

from tieout.core.text import words
from tieout.facts.prose.phrase import Phrase
from tieout.match import Query, TimeSeries, match
from tieout.panel.library import Entity, Ideas, statistic_title, telling
from tieout.taxonomy import concepts

_LIKELY = 0.6  # the probability from which a series is taken for a measure
_ASIDE = re.compile(r"\s*\([^()]*\)")
_BASE = re.compile(r"\(% (?![^()]*(?:\d|labor|labour|population|people))[^()]*\)")  # of what, where that is not plain


def series_of(measure: str, entity: Entity) -> list[TimeSeries]:
    """Return the rows and formulas that give a measure for an entity, the best first, if any is likely."""
    concept = concepts().get("_".join(words(measure)))  # its name says more: "cash and cash equivalents"
    said = tuple(words(concept.name if concept else measure))
    said += () if entity.report or not entity.statistics else ("in", *words(entity.name))
    phrase = Phrase((said,), period=entity.report.period if entity.report else None)
    found = match(Query(phrase, is_question=True), entity.index).series
    likely = [one for one in found if one.probability >= _LIKELY and one.periods and not one.item.mentions]
    likely = [one for one in likely if entity.report or not _is_broader(one, measure)]
    return [same for one in likely for same in same_statistic(one, entity) or [one]]


def _is_broader(series: TimeSeries, measure: str) -> bool:
    """Return whether a statistic has only some of a measure's words, as "Population" has of "urban population"."""
    return not series.formula and telling(statistic_title(series.item)) < telling(measure) - {"rate"}


def same_statistic(series: TimeSeries, place: Entity) -> list[TimeSeries]:
    """Return a place's statistics that have the title of a series, which may be another place's."""
    return [] if series.formula else series_titled(statistic_title(series.item), place)


def namesakes(series: TimeSeries, place: Entity) -> list[TimeSeries]:
    """Return a place's statistics whose titles say what that of a series does, apart from what stands in brackets."""
    ideas = _ideas_of(statistic_title(series.item))
    return [one for title in place.statistics if _ideas_of(title) == ideas for one in series_titled(title, place)]


def series_titled(title: str, entity: Entity) -> list[TimeSeries]:
    """Return a place's statistics that have a title, first the one that reaches furthest."""
    found = map(TimeSeries.of, entity.statistics.get(title, ()))
    return sorted(found, key=lambda one: (-one.periods[0].year, -len(one.periods)))


def titles_about(topic: str, entity: Entity) -> list[str]:
    """Return the titles of the statistics that have all of a topic's words, the shortest first."""
    wanted = telling(topic)
    found = [title for title in entity.statistics if (wanted or not topic) and wanted <= _ideas_of(title)]
    return sorted(found, key=lambda title: len(_ideas_of(title)))


def _ideas_of(title: str) -> Ideas:
    return telling(_ASIDE.sub("", title))


def spoken(title: str) -> str:
    """Return a title as a sentence has it: "School enrollment, primary" is "primary school enrollment"."""
    head, *kinds = (part.strip() for part in _ASIDE.sub("", title).split(","))
    said = [*(word for kind in kinds for word in kind.split() if word != "total"), *head.split()]
    return " ".join(word.lower() if word.istitle() else word for word in said)


def base_of(series: TimeSeries) -> str:
    """Return what a share is a share of, as the source puts it: " (% of GDP)"."""
    found = _BASE.search(series.name)
    return f" {found[0]}" if found and not series.formula else ""
