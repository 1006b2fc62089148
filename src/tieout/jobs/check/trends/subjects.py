"""The clauses that may hold a claim with no digits, and the rows that their words name beyond doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tieout.core.amounts import PERCENT
from tieout.core.knowledge import load_toml
from tieout.core.patterns import lazy
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.prose.timing import timing_of
from tieout.facts.prose.token import Token
from tieout.facts.terms import terms_of
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.sentence import under_heading
from tieout.match import Index, Query, TimeSeries, match
from tieout.match.entities import stranger_in
from tieout.match.items import ideas_in
from tieout.match.metrics import SHIPPED
from tieout.taxonomy import concepts

_DATA = load_toml("tieout.jobs.check.trends", "wording.toml")
_LIKELY = 0.6  # the probability from which a name is taken for a row
_FEW_YEARS = 3  # as many as a statement prints, of which the latest is meant
_IDLE = frozenset(("total", "net", "year", "segment"))
_PLAIN = ("word", "period", "of", "is", "earlier", "versus", "from", "to", "change", "sequential", "now")


def _compiled(table: dict[str, object]) -> dict[str, re.Pattern[str]]:
    texts = {name: text for name, text in table.items() if isinstance(text, str)}
    return {name: lazy(re.sub(r"\n *", "", text), re.IGNORECASE) for name, text in texts.items()}


WORDING, EXTREMES, RESULTS, SIGNS = map(_compiled, (_DATA, _DATA["extremes"], _DATA["results"], _DATA["signs"]))


@dataclass(frozen=True)
class Clause:
    tokens: Sequence[Token]
    statement: Statement
    index: Index

    @property
    def text(self) -> str:
        return self.statement.content.text

    def before(self, offset: int) -> list[Token]:
        return [token for token in self.tokens if token.end <= offset]

    def after(self, offset: int) -> list[Token]:
        return [token for token in self.tokens if token.start >= offset]

    def only_dates(self, tokens: Sequence[Token]) -> bool:
        """Return whether some tokens say when, and nothing else."""
        kinds = (token.kind in _PLAIN or token.kind == "comma" for token in tokens)
        return all(kinds) and not terms_of(tuple(word for word in words_in(tokens) if word != "year"))

    def phrase(self, subject: Words) -> Phrase:
        """Return a subject at the clause's period, or failing that at the sentence's or the one that is carried."""
        carried, own = self.statement.carried, timing_of(self.tokens)
        period = own.period or timing_of(self.statement.tokens).period or carried.period_for(self.tokens)
        phrase = Phrase((subject,), background=(*carried.headings, carried.words), period=period, wording=subject)
        sequential = any(token.kind == "sequential" for token in self.tokens)
        unit = PERCENT if any(term.idea == "margin" for term in terms_of(subject)) else None  # and not gross profit
        return under_heading(replace(phrase, base=own.base, sequential=sequential, unit=unit), self.index)

    def series(self, subject: Words, whose: Words = ()) -> TimeSeries | None:
        """Return the row or formula whose very name some words are, unless the text may be about a part of it."""
        phrase, index = self.phrase((*whose, *subject)), self.index
        query = Query(phrase, is_computed=phrase.unit == PERCENT)
        if not query.subject or stranger_in(self.text, set(phrase.subject[0]), index):
            return None
        said = query.subject.keys() - index.company_ideas
        likely = (one for one in match(query, index).series if one.probability >= _LIKELY)
        best = next((one for one in likely if _is_called(one, said)), None)
        if not best or (not phrase.period and not best.item.source.is_report and best.periods[_FEW_YEARS:]):
            return None  # a long series has no year of its own
        around = (query.background | ideas_in(self.text)) - said
        is_about_part = any(part <= around for idea in around for part in index.owners.get(idea, ()))
        return None if is_about_part and not best.item.owners else best


def _is_called(series: TimeSeries, said: set[str]) -> bool:
    """Return whether some ideas are one of a row's names and its part's, and no more. It may be called a cost."""
    owners = frozenset[str]().union(*map(ideas_in, series.item.owners)) - _IDLE
    names, own = [name - owners - _IDLE for name in _names(series)], said - owners - _IDLE
    is_row = not series.item.mentions and not series.item.is_change
    return is_row and owners <= said and any(name and name in (own, own - {"cost"}) for name in names)


def _names(series: TimeSeries) -> Iterator[frozenset[str]]:
    if series.formula:
        yield from (ideas for metric in SHIPPED if series.name in metric.names for ideas in metric.ideas.values())
        return
    item = series.item
    yield from map(frozenset, item.names)
    if item.concept:
        yield from map(ideas_in, (concepts()[item.concept].name, *concepts()[item.concept].names))
    if (statistic := item.facts[0].series) and statistic.indicator:
        name = ideas_in(re.split("[,(]", statistic.indicator)[0])
        yield from (name, name | {"rate"})


def clauses_without_figures(statement: Statement, index: Index) -> Iterator[Clause]:
    """Yield what stands between "but", "while" and semicolons, each up to where it gives its cause."""
    tokens = sorted(statement.tokens, key=lambda token: token.start)
    cuts = [
        at
        for at, token in enumerate(tokens)
        if token.is_in("contrasting")
        or (token.kind == "break" and not token.words)
        or (token.kind == "and" and any(one.kind in ("up", "down", "change") for one in tokens[max(0, at - 8) : at]))
    ]
    for start, end in pairwise((-1, *cuts, len(tokens))):
        own = tokens[start + 1 : end]
        cause = next((at for at, token in enumerate(own) if token.kind == "cause" or token.words == ("as",)), None)
        if own[:cause] and not any(token.figure for token in own[:cause]):
            yield Clause(own[:cause], statement, index)
