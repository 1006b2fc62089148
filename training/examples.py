"""Queries for which it is known what they mean, in the form that the matcher gets them from check and ask."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from filings import Filing, company_of, itemised
from labels import figures_in, printed
from wordings import Wording, Writer

from tieout.core.periods import Period
from tieout.facts.source import Source
from tieout.jobs.ask.lookup import Lookup
from tieout.jobs.ask.message import read_message
from tieout.jobs.ask.supervisor import Turn
from tieout.jobs.check import sentence
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.draft import statements_of
from tieout.match import Index, Query, TimeSeries
from tieout.match.filters import allowed
from tieout.match.items import Item
from tieout.match.quantities import CONSTANTS
from tieout.programs import applied, as_printed
from tieout.programs.ratios import narrowed
from tieout.read.options import Options
from tieout.read.text import read_markdown
from tieout.taxonomy import concepts


class Example(NamedTuple):
    query: Query
    index: Index
    means: Callable[[TimeSeries], bool]  # whether a candidate is right
    voice: int
    origin: str
    item: Item | None = None  # the row that is meant, if that is known without a search
    hidden: frozenset[Item] = frozenset()
    is_absent: bool | None = False  # None where no label says: then the example counts only if a candidate is right
    concept: str | None = None
    stated: Stated | None = None


def nothing(_: TimeSeries) -> bool:
    return False


def queries_in(text: str, index: Index) -> Iterator[tuple[Query, Stated]]:
    """Yield each figure of a true text. Those of its sentence that are found by their value anchor the later ones."""
    draft = Source(read_markdown(text, "text", Options(as_prose=True)))
    for statement in statements_of(draft, index):
        tied = []
        for mention in sentence.levels_first(statement.mentions):
            query, stated = sentence.query_of(mention, tied, statement, index), Stated.of(mention, Decimal(0))
            yield query, stated
            if statement.mentions[1:] and mention.phrase.operations[0] == "level":
                tied += [(mention.topic, one) for one in islice(nearest(query, index, bears_out(stated, query)), 1)]


def nearest(query: Query, index: Index, means: Callable[[TimeSeries], bool]) -> Iterator[TimeSeries]:
    items = islice(allowed(query, islice(index.nearest(dict.fromkeys(query.own, 1)), 500), index), 30)
    return filter(means, map(TimeSeries.of, items))


def bears_out(stated: Stated, query: Query) -> Callable[[TimeSeries], bool]:
    def means(series: TimeSeries) -> bool:
        found = ((one, stated.counterpart(one)) for one in applied(query.phrase, [series]))
        return any(amount and stated.is_near(amount, bool(one.quantity.fact)) for one, amount in found)

    return means


def looked_up(text: str, index: Index, turns: Sequence[Turn] = ()) -> Lookup:
    return Lookup.after(turns, read_message(text, index).questions[-1], index)


def voice_of(query: Query) -> int:
    return zlib.crc32(" ".join(sorted(query.subject)).encode())


def from_wording(wording: Wording, index: Index, items: dict[int, Item], chance: Random) -> Iterator[Example]:
    """`items` has the index's own copy of each of the filing's items, by the identity of the original."""
    item, fact, stated = items.get(id(wording.item)), wording.fact, None
    if wording.is_question:
        query = (lookup := looked_up(wording.text, index)).query(lookup.subjects[0])
    elif len(found := list(queries_in(wording.text, index))) == 1:
        query, stated = as_printed(found[0][0]), found[0][1]
    else:
        return
    if wording.is_question and chance.random() < 0.1:  # as a formula or a share looks up its lines
        query = replace(narrowed(query, query.phrase.subject, None), beside=())
    period = query.phrase.period

    def means(series: TimeSeries) -> bool:
        figures = series.at(period)
        if wording.concept:
            return series.item.concept == wording.concept and not series.item.owners and not series.formula
        if not fact:
            return bool(item) and not figures and (series.item is item or series.item in item.twins)
        if series.item.is_change or (
            stated and series.unit != fact.amount.unit and "level" not in query.phrase.operations
        ):
            return bool(stated) and bears_out(replace(stated, slack=Decimal("0.5")), query)(series)
        return any(_is_same(one.amount, fact.amount) for one in figures)

    if item and (not means(TimeSeries.of(item)) if fact else TimeSeries.of(item).at(period)):
        return  # its period or its scale was misread, which is no fault of the ranker
    hidden = frozenset(items[id(one)] for one in wording.hidden if id(one) in items)
    is_absent = not fact and not wording.concept
    origin = "filing questions" if wording.is_question else "filing claims"
    yield Example(query, index, means, wording.voice, origin, item, hidden, is_absent, wording.concept, stated)


def _is_same(found, true) -> bool:
    is_exact = found.slack * 10 < abs(found.value) or abs(found.value) == abs(true.value)
    return is_exact and (found.agrees(true) or found.agrees(-true))


def indexed(filings: Sequence[Filing], keep: Callable[[Item], bool] = lambda _: True) -> tuple[Index, dict[int, Item]]:
    copies = {id(item): replace(item) for filing in filings for item in filing.items if keep(item)}
    return Index([filing.source for filing in filings], list(copies.values())), copies


def of_filing(path: Path, other: Path, kept: Path, count: int) -> Iterator[Example]:
    """Yield examples over a filing alone, beside another, and cut down to a few tables; then its own sentences."""
    filing, chance = itemised(path, kept), Random(f"{path.name} {count}")
    writer = Writer(filing, chance)
    index, items = indexed([filing])
    for wording in writer.wordings(count):
        yield from from_wording(wording, index, items, chance)
    yield from of_own_sentences(index, chance, count // 8)
    tables = list(dict.fromkeys(id(item.group) for item in filing.items))
    for wording in (one for one in writer.wordings(count // 10) if one.item):
        at, reach = tables.index(id(wording.item.group)), chance.choice([0, 3, 10])
        near = set(tables[max(0, at - reach) : at + reach + 1])
        wording = (
            wording._replace(item=None, fact=None, hidden=_twins(wording, filing))
            if chance.random() < 0.12
            else wording
        )
        yield from from_wording(wording, *indexed([filing], lambda item, near=near: id(item.group) in near), chance)
    writer.names_company = company_of(path) != company_of(other)
    index, items = indexed([filing, itemised(other, kept)])
    for wording in (one for one in writer.wordings(count // 6) if one.fact):
        if writer.names_company or filing.source not in index.superseded:
            yield from from_wording(wording, index, items, chance)


def _twins(wording: Wording, filing: Filing) -> frozenset[Item]:
    values = {abs(fact.amount.value) for fact in wording.item.facts} - {0}
    alike = (item for item in filing.items if any(abs(fact.amount.value) in values for fact in item.facts))
    return frozenset(alike)


def of_own_sentences(index: Index, chance: Random, count: int) -> Iterator[Example]:
    """Yield what a report's own writers say, against the rest of it, or with some words left out against all of it."""
    sentences: dict[str, list[Item]] = {}
    for item in (item for item in index.items if item.mentions and len(item.facts[0].sentence) < 350):
        sentences.setdefault(item.facts[0].sentence, []).append(item)
    for text in chance.sample(sorted(sentences), min(count, len(sentences))):
        hidden, origin = frozenset(sentences[text]), "own sentences"
        if chance.random() < 0.3:
            text = " ".join(
                word for word in text.split() if not word.isalpha() or len(word) < 5 or chance.random() < 0.75
            )
            hidden, origin = frozenset(), "retold sentences"
        for query, stated in islice(queries_in(text, index), 4):
            if stated.digits > 1 or query.anchors or not hidden:
                means = bears_out(stated, query)
                yield Example(
                    as_printed(query), index, means, voice_of(query), origin, None, hidden, None, stated=stated
                )


def of_world(claims: Iterable[dict], index: Index) -> Iterator[Example]:
    """Yield the sentences about an invented world. What they work out from several rows, no row gives."""
    for case in claims:
        for query, stated in queries_in(case["text"], index):
            is_computed = "share" in query.phrase.operations or "per" in query.subject or _names_formula(query)
            is_absent = case["absent"] or (False if is_computed else None)
            means = nothing if case["absent"] else bears_out(stated, query)
            yield Example(
                as_printed(query), index, means, voice_of(query), "generated claims", is_absent=is_absent, stated=stated
            )


def _names_formula(query: Query) -> bool:
    return any(concepts()[id].formulas for id in query.concepts)


def of_conversations(conversations: Iterable[dict], index: Index, origin: str) -> Iterator[Example]:
    """Yield each turn that names something, after turns that were answered by their right rows."""
    for case in conversations:
        turns: list[Turn] = []
        for turn in case["turns"]:
            lookup = looked_up(turn["question"], index, turns)
            question, subject, period = lookup.request.question, lookup.subjects[0], lookup.period
            means = _answers(turn, period, any_scale=origin == "public turns")
            found = next(nearest(lookup.query(subject), index, means), None) if subject else None
            if lookup.subjects[1:] and not (found and found.item.owners):
                found = next(nearest(lookup.query(subject := lookup.subjects[1]), index, means), None)
            query, is_follow_up = lookup.query(subject), lookup.request.points_back
            is_plain = not question.numbers and not question.says(*_WORKING) and not question.group
            is_computed = question.says(*_WORKING, "ratio", "per") or _names_formula(query)
            if question.subject and not question.group and (is_plain or not is_follow_up):
                is_absent = (
                    True if turn["answer"] is None else False if is_computed and origin != "public turns" else None
                )
                yield Example(
                    query, index, means, voice_of(query), origin + " that follow" * is_follow_up, is_absent=is_absent
                )
            found = found if question.subject or not turns else turns[-1].focus
            figure = next(iter(found.at(period)), None) if found else None
            turns.append(Turn(question, subject, "level", figure, (found,) if found else (), focus=found))


_WORKING = ("portion", "divided", "minus", "plus", "times", "versus", "sum")


def _answers(turn: dict, period: Period | None, any_scale: bool) -> Callable[[TimeSeries], bool]:
    """Return a test of whether a series gives a turn's answer, or has all the figures that it is worked out from."""
    answer, figures = turn["answer"], figures_in(turn) if turn["answer"] is not None else set()
    figures = figures - set(map(float, CONSTANTS)) or figures

    def means(series: TimeSeries) -> bool:
        if figures and not series.formula and figures <= set(map(printed, series.throughout())):
            return True
        if any_scale or answer is None or isinstance(answer, str):
            return False
        amounts = (one.amount for one in series.at(period))
        return any(
            abs(abs(float(one.value)) - abs(answer)) <= float(one.slack) < abs(answer) / 10 + 1 for one in amounts
        )

    return means
