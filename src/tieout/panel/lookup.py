"""Finding a measure for one entity. It is stricter than `check`, which has a claimed figure to go by as well."""

import re
from collections.abc import Iterator

from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.facts.prose.phrase import Phrase
from tieout.facts.source import Source
from tieout.jobs.extract.results import Field
from tieout.language.labels import Labels
from tieout.match.index import Index
from tieout.match.items import Item
from tieout.match.quantities import over_all
from tieout.match.series import TimeSeries
from tieout.match.subjects import tracks_for
from tieout.panel.library import Entity, Ideas, Library, gist, ideas_of
from tieout.taxonomy import concepts

_ASIDE = re.compile(r"\s*\([^()]*\)")
_BASE = re.compile(r"\(% (?![^()]*(?:\d|labor|labour|population|people))[^()]*\)")  # of what, where that is not plain
_LOANS = Labels(concepts()["total_debt"].labels)
_UNSAID = frozenset(("total", "net", "year", "activity", "item", "per", "m2"))  # a row's label may add these


def tracks_of(measure: str, entity: Entity, library: Library) -> list[TimeSeries]:
    """Each place where the entity has just that measure, the best first."""
    if entity.report:
        if measure not in entity.looked_up:
            index, field = library.index_of(entity.report), library.field_of(entity.report, measure)
            found = _in_report(measure, entity.report, index)
            entity.looked_up[measure] = _bearing_out(field, measure, found, index) if field else found
        return entity.looked_up[measure]
    titles = [title for title in entity.statistics if gist(_ASIDE.sub("", title)) == gist(measure)]
    return tracks_titled(titles, entity)


def tracks_titled(titles: list[str], entity: Entity) -> list[TimeSeries]:
    """The one that reaches furthest first."""
    tracks = [TimeSeries.of(item, 1) for title in titles for item in entity.statistics.get(title, ())]
    return sorted(tracks, key=lambda track: (-track.periods[0].year, -len(track.periods)))


def titles_about(topic: str, entity: Entity) -> list[str]:
    """The statistics that have all of a topic's words in their names, the plainest first."""
    wanted = gist(topic)
    found = [title for title in entity.statistics if (wanted or not topic) and wanted <= gist(_ASIDE.sub("", title))]
    return sorted(found, key=lambda title: len(gist(_ASIDE.sub("", title))))


def spoken(title: str) -> str:
    """A catalogue's "School enrollment, primary" is "primary school enrollment" in a sentence."""
    head, *kinds = (part.strip() for part in _ASIDE.sub("", title).split(","))
    said = [*(word for kind in kinds for word in kind.split() if word != "total"), *head.split()]
    return " ".join(word.lower() if word.istitle() else word for word in said)


def base_of(track: TimeSeries) -> str:
    """What a share is a share of, as the source puts it: " (% of GDP)"."""
    found = _BASE.search(track.name)
    return f" {found[0]}" if found and not track.formula else ""


def _in_report(measure: str, report: Source, index: Index) -> list[TimeSeries]:
    """A row of the statements, else a named formula over such rows, else a row that is printed elsewhere."""
    wanted, per_area = gist(measure) - {"per", "m2"}, "m2" in ideas_of(measure)
    about = tuple(words(re.sub(r" per square met.*", "", measure)))
    found = [t for t in tracks_for(Phrase((about,)), index) if t.item.source is report and _is_current(t)]
    rows = [t for t in found if not t.formula and not t.item.is_change and not t.item.label_is_change]
    rows = [t for t in rows if per_area == ("m2" in t.unit or "m2" in ideas_of(t.name))]
    named = [t for t in rows if not t.item.column and not t.item.regions and _is_named(t.item, measure, wanted)]
    if per_area:  # reports word these freely, and the first is the one for the whole building
        named += (t for t in rows if wanted <= t.item.names[0].keys() and not t.item.column)
    stated = [t for t in named if t.item.is_primary and not ("margin" in wanted and t.unit != PERCENT)]
    formulas = [
        t for t in found if t.formula and gist(t.name) == wanted and not per_area and all(map(_is_stated, t.operands))
    ]
    elsewhere = [t for t in named if not t.item.is_primary and (per_area or not _has_twin(t, named))]
    loans = _loans(report, index) if wanted == {"loan"} and not per_area else ()
    sure, figures = [*stated, *loans, *formulas], [track.at(None)[0].amount for track in elsewhere]
    is_plain = sure or per_area or all(figure.agrees(figures[0]) for figure in figures)  # else one is a subsidiary's
    return list(dict.fromkeys((*sure, *elsewhere))) if is_plain else []


def _is_current(track: TimeSeries) -> bool:
    own = track.item.source.period
    found = track.at(None)
    period = found[0].period if found and not track.item.mentions else None
    return period is not None and (period.year == own.year if own else not track.item.source.document.page_count)


def _is_named(item: Item, measure: str, wanted: Ideas) -> bool:
    """The label has the measure's words and no others. A cost is no rate, and a result is not the net result."""
    said = ideas_of(measure)
    if "cost" in said and item.facts[0].amount.unit == PERCENT:
        return False
    unsaid = _UNSAID | {"rate"} if not item.source.document.page_count else _UNSAID
    return any(wanted | (said & {"net"}) <= name.keys() <= said | unsaid for name in item.names)


def _is_stated(track: TimeSeries) -> bool:
    return track.item.is_primary and not track.formula and track.fit > 0.8


def _has_twin(track: TimeSeries, others: list[TimeSeries]) -> bool:
    """Another row of its table has the same label, as where a table has a row for each segment or company."""
    return any(other is not track and other.item.group is track.item.group for other in others)


def _bearing_out(field: Field, measure: str, found: list[TimeSeries], index: Index) -> list[TimeSeries]:
    """A label alone may lead to a part of the whole. `extract` has let the report's arithmetic choose."""
    rows = tuple(
        TimeSeries.of(item, 1) for item in index.items if any(f.evidence in field.evidence for f in item.facts)
    )
    summed = [TimeSeries(1, rows[0].item, measure, over_all("table_sum", len(rows)), rows)] if len(rows) > 1 else []
    tracks = (track for track in (*found, *rows, *summed) if _is_current(track))
    return [track for track in tracks if track.at(None)[0].amount.value == field.value]


def _loans(report: Source, index: Index) -> Iterator[TimeSeries]:
    """A balance sheet has loans under two headings, and neither row is all of them."""
    items = (item for item in index.items if item.source is report and item.statement == "balance_sheet")
    rows = [TimeSeries.of(item, 1) for item in items if not item.facts[0].is_total]
    parts = tuple(row for row in rows if row.item.facts[0].label in _LOANS and _is_current(row))
    if len(parts) > 1:
        yield TimeSeries(1, parts[0].item, "loans", over_all("table_sum", len(parts)), parts)
    else:
        yield from parts
