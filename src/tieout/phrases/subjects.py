"""The tracks that a phrase's subject may mean: rows, sums of rows, named metrics, shares and amounts per unit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from tieout.calc import parse
from tieout.core.amounts import PERCENT
from tieout.core.knowledge import load_toml
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.facts.items import Item
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.search import Hit, Index, Query
from tieout.facts.terms import WEAK, terms, terms_of
from tieout.phrases.tracks import Track, over_all

_METRICS = load_toml("tieout.phrases", "metrics.toml")["metric"]
_PER = {"m2": ("area",), "capita": ("population",), "share": ("shares", "outstanding")}
_LEAST_FIT, _SURE_FIT = 0.2, 0.6
_OPERANDS, _TABLES, _MOST_TERMS = 5, 6, 12  # how many of each are tried
_UNPRINTED = 0.04  # what a computed track loses in fit beside a printed one


def tracks_for(phrase: Phrase, index: Index) -> list[Track]:
    """The best first."""
    query = index.query(phrase)
    hits = [hit for hit in index.search(query) if hit.fit >= _LEAST_FIT]
    tracks = [Track.of(hit.item, hit.fit, hit.precision) for hit in hits]
    tracks += (*_sums(hits, query, index, phrase.lists), *_metrics(phrase, query, index))
    return sorted(tracks, key=lambda track: -track.fit)


def shares(
    phrase: Phrase, parts: Sequence[Track], tied: Sequence[Track], index: Index, formula: str = "a / b"
) -> Iterator[Track]:
    """The subject set against what the phrase names, or else against the totals that follow it in its table."""
    is_named = any(term.idea not in WEAK for term in terms_of(phrase.other))
    wholes = (
        _operands(Phrase((phrase.other,), context=phrase.context, background=phrase.background), tied, index)
        if is_named
        else []
    )
    for part in _amounts(parts):
        same_table = [whole for whole in wholes if whole.item.group is part.item.group][:2]
        for whole in dict.fromkeys([*same_table, *wholes[:_OPERANDS]] if is_named else (*tied, *_totals(part, index))):
            if whole.item is not part.item or whole.formula != part.formula:
                fit = (part.fit + min(part.fit, whole.fit)) / 2 - _UNPRINTED * (whole.item.group is not part.item.group)
                in_percent = "/" in formula and phrase.unit in (PERCENT, "points")
                yield Track(
                    fit, part.item, f"{part.name} against {whole.name}", formula, (part, whole), in_percent, True
                )


def per_unit(phrase: Phrase, tied: Sequence[Track], index: Index) -> Iterator[Track]:
    """ "Debt per square metre": the words before "per" divided by those after it."""
    run = next((run for run in phrase.subject if "per" in run[:-1]), None)
    if not run or phrase.unit == PERCENT:
        return
    cut = run.index("per")
    rest = tuple(filter(None, (run[:cut], *(other for other in phrase.subject if other is not run))))
    units: Words = tuple(word for term in terms_of(run[cut + 1 :]) for word in _PER.get(term.idea, (term.idea,)))
    amounts = [*tied, *tracks_for(replace(phrase, subject=rest), index)]
    counts = tracks_for(Phrase((units,), context=rest), index)
    counts = [
        count for count in counts if "/" not in _unit(count) and _unit(count) != PERCENT and not count.item.is_change
    ]
    for amount in _amounts(amounts):
        for count in [count for count in counts if _unit(count) not in CURRENCIES or count.fit > 0.9][:_OPERANDS]:
            fit = min(amount.fit, (amount.fit + count.fit) / 2) - _UNPRINTED
            yield Track(fit, amount.item, f"{amount.name} per {count.name}", "a / b", (amount, count))


def _unit(track: Track) -> str:
    return PERCENT if track.in_percent else track.item.facts[0].amount.unit or ""


def _amounts(tracks: Sequence[Track]) -> list[Track]:
    plain = (t for t in tracks if _unit(t) != PERCENT and "/" not in _unit(t) and not t.item.is_change)
    return list(islice(plain, _OPERANDS))


def _operands(phrase: Phrase, tied: Sequence[Track], index: Index) -> list[Track]:
    query = index.query(phrase)
    known = [replace(track, fit=index.hit(query, track.item).fit + 0.1) for track in tied]
    tracks = sorted([*known, *tracks_for(phrase, index)], key=lambda track: -track.fit)
    return [
        t for t in tracks if t.fit > _LEAST_FIT and not t.item.is_change and "/" not in _unit(t) and _unit(t) != PERCENT
    ]


def _totals(part: Track, index: Index) -> list[Track]:
    group = index.groups[id(part.item.group)]
    below = (item for item in group[group.index(part.item) + 1 :] if item.column == part.item.column)
    return [Track.of(item, part.fit) for item in below if item.facts[0].is_total][:2]


def _sums(hits: Sequence[Hit], query: Query, index: Index, lists: bool = False) -> Iterator[Track]:
    """In one table: all the rows that are about the subject, or one row for each of the things that it lists."""
    tables: dict[tuple[int, str], list[Hit]] = {}
    for hit in hits:
        if not hit.item.mentions and not hit.item.is_change and hit.item.facts[0].amount.unit != PERCENT:
            tables.setdefault((id(hit.item.group), hit.item.column), []).append(hit)
    for found in islice((found for found in tables.values() if len(found) > 1), _TABLES):
        own = {hit.item: hit.matched & {idea for name in hit.item.names for idea in name} for hit in found}
        lines = [
            hit for hit in found if hit.matched and not hit.item.facts[0].is_total and hit.item.group != "statistics"
        ]
        alike = [hit for hit in lines if hit.matched == lines[0].matched and own[hit.item] == own[lines[0].item]]
        listed: list[Hit] = []
        for hit in found:
            new = own[hit.item].difference(*(own[other.item] for other in listed))
            alike_in_kind = all(hit.item.facts[0].is_total == other.item.facts[0].is_total for other in listed)
            if lists and new and hit.precision > 0.7 and alike_in_kind:
                listed.append(hit)
        for terms_ in (alike, listed):
            if 1 < len(terms_) <= _MOST_TERMS:
                first = terms_[0].item
                name = {
                    idea: spelling
                    for hit in terms_
                    for idea, spelling in hit.item.names[0].items()
                    if idea in query.weights
                }
                fit = index.hit(query, replace(first, names=(name,))).fit - 2 * _UNPRINTED
                operands = tuple(Track.of(hit.item, hit.fit) for hit in terms_)
                label = " + ".join(dict.fromkeys(operand.name for operand in operands))
                yield Track(fit, first, label, over_all("table_sum", len(operands)), operands, signed=first.is_signed)


def _metrics(phrase: Phrase, query: Query, index: Index) -> Iterator[Track]:
    for metric in _METRICS:
        names = [name for name in metric["names"] if all(term.idea in query.weights for term in terms(name))]
        if not names:
            continue
        context = (*phrase.subject, *phrase.near, *phrase.context)
        wanted = (
            Phrase((tuple(words(name.replace("_", " "))),), context=context) for name in parse(metric["formula"]).names
        )
        first, *others = ([t for t in _lines(term, index) if t.fit >= _SURE_FIT] for term in wanted)
        for lead in first[:_OPERANDS] if all(others) else ():
            operands = (
                lead,
                *(max(tracks, key=lambda track: track.fit + _closeness(track.item, lead.item)) for tracks in others),
            )
            named = tuple(dict(terms(name)) | dict(terms(lead.item.column)) for name in names)
            fit = index.hit(query, replace(lead.item, names=named)).fit * min(1, *(t.fit + 0.1 for t in operands))
            yield Track(
                fit - _UNPRINTED, lead.item, names[0], metric["formula"], operands, metric.get("unit") == PERCENT, True
            )


def _lines(phrase: Phrase, index: Index) -> list[Track]:
    query = index.query(phrase)
    hits = index.search(query)
    tracks = [*(Track.of(hit.item, hit.fit) for hit in hits[:40]), *_sums(hits[:40], query, index)]
    return sorted((t for t in tracks if _unit(t) != PERCENT and not t.item.is_change), key=lambda track: -track.fit)


def _closeness(item: Item, other: Item) -> float:
    """A formula's terms come from one table if they can, and never from two sources."""
    return 0.25 * (item.group is other.group and item.column == other.column) + (item.source is other.source)
