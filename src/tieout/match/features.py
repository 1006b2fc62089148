"""What the ranker knows about a query and each candidate, as named numbers. It never knows a claimed value."""

import math
from collections.abc import Sequence, Set
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from tieout.core.amounts import PERCENT, Amount
from tieout.core.periods import INSTANT, Period
from tieout.core.units import CURRENCIES
from tieout.facts.vocabulary import STATEMENT_NAMES
from tieout.match.columns import Columns, best_in, by, numbered
from tieout.match.index import Index
from tieout.match.items import STATISTICS, Item, side_of
from tieout.match.lexicon import Lexicon
from tieout.match.query import COUNT, MONEY, Query
from tieout.match.series import Candidate, TimeSeries, Total
from tieout.match.sums import is_named_sum
from tieout.match.trees import Features, Table
from tieout.match.word_features import NONE, WordFeatures
from tieout.match.wordings import Wording, once
from tieout.taxonomy import concepts

_UNITS = ("", MONEY, PERCENT, COUNT, "per unit", "shares", "m2", "times")
_STATEMENTS = ("income_statement", "balance_sheet", "cash_flow", "comprehensive_income", "equity_changes")
_COMPARED = ("overlap", "covered", "stems_covered", "guessed_concept", "guessed_covered", "guessed_overlap")


class _Aspects(NamedTuple):
    basis: str | None
    scenario: str | None
    side: str | None
    statement: str
    unit: str
    sign: int


class _Known:
    """What is known of a candidate for a period, whatever the words of the query."""

    def __init__(self, index: Index, candidate: Candidate, wanted: Period | None) -> None:
        series, figures = candidate
        item, (_, basis, scenario) = series.item, series.item.facts[0].dimensions
        amount = figures[0].amount if figures else item.facts[0].amount
        unit = MONEY if series.unit in CURRENCIES else "per unit" if "/" in series.unit else series.unit
        side = item.side or side_of(item.names[0].keys())
        self.wording, self.size = once(Wording, index, item), abs(amount.value) if figures else None
        self.likeness = self.wording.labels[0].ideas, series.unit
        self.aspects = _Aspects(basis, scenario, side, item.statement, unit, int(amount.value.compare(0)))
        self.features = _period_features(candidate, wanted, index) | _kind_features(series, amount, unit)

    @classmethod
    def of(cls, index: Index, candidate: Candidate, wanted: Period | None) -> "_Known":
        """That of a printed item is kept for later queries."""
        if candidate.series.formula:
            return cls(index, candidate, wanted)
        key = candidate.series.item, wanted
        known: _Known = index.made.get(key) or index.made.setdefault(key, cls(index, candidate, wanted))
        return known


def features_of(query: Query, candidates: Sequence[Candidate], index: Index, lexicon: Lexicon) -> Table:
    words_seen, series = WordFeatures(query, index, lexicon), [one.series for one in candidates]
    wanted, base = query.phrase.period, query.phrase.base
    known = [_Known.of(index, one, wanted) for one in candidates]
    statements = {hit[0] for at in range(len(query.wording)) if (hit := STATEMENT_NAMES.at(query.wording, at))}
    items, anchors, beside = ([one.item for one in some] for some in (series, query.anchors, query.beside))
    columns = {
        **words_seen.columns(series, [one.wording for one in known]),
        **by(attrgetter("features"), known),
        **by(partial(_aspect_features, query, side_of(query.subject.keys()), statements), [k.aspects for k in known]),
        **by(partial(_anchor_features, anchors, beside), items, items if anchors or beside else [None] * len(items)),
        "has_base": np.array([bool(one.at(base)) for one in series]) if base else np.full(len(series), NONE),
    }
    columns |= _duplicates(columns, known) | _rivals(columns, items) | _names(columns, candidates, known, query)
    return Table.of_columns(columns, words_seen.of_query() | _query_features(query, index))


def _aspect_features(query: Query, side: str | None, named: Set[str], own: _Aspects) -> Features:
    """`side` is the query's, and `named` are the statements that it names."""
    is_level = query.phrase.operations[0] == "level"
    return {
        "basis_differs": bool(own.basis) - bool(query.basis) if own.basis != "restated" else 0,
        "scenario_differs": bool(own.scenario) - bool(query.scenario),
        "side_differs": bool(side) and own.side not in (None, side),
        "statement_named": own.statement in named if named else NONE,
        "unit_agrees": own.unit == query.expected_unit if own.unit and query.expected_unit and is_level else NONE,
        "sign_agrees": own.sign * query.phrase.sign > 0 if query.phrase.sign else NONE,
    }


def _period_features(candidate: Candidate, wanted: Period | None, index: Index) -> Features:
    series, figures = candidate
    item, figure = series.item, figures[0] if figures else None
    own = (figure.period if figure else None) or item.facts[0].period
    return {
        "has_figure": bool(figures),
        "figures": len(figures),
        "period_fit": figure.fit if figure else NONE,
        "is_elsewhere": bool(figure and not series.formula and all(fact is not figure.fact for fact in item.facts)),
        "periods": min(len(series.periods), 6),
        "is_dated": bool(own) + (bool(own) and item.facts[0].is_dated),
        "is_balance": own.months == INSTANT if own and own.months is not None else NONE,
        "length_is_unasked": bool(own and own.interim and wanted and not wanted.months),
        "years_old": min(3, max(-1, index.latest_year - own.year)) if own and not wanted else 0,
        "is_due": bool(item.facts[0].due),
        "is_superseded": item.source in index.superseded,
    }


def _kind_features(series: TimeSeries, amount: Amount, unit: str) -> Features:
    item = series.item
    return {
        "unit": _UNITS.index(unit) if unit in _UNITS else len(_UNITS),
        "is_percent": unit == PERCENT,
        "is_scaled": amount.scale > 1,
        "is_zero": not amount.value,
        "is_signed": series.signed,
        "is_sentence": bool(item.mentions),
        "is_statistic": item.group == STATISTICS,
        "is_primary": item.is_primary,
        "statement": _STATEMENTS.index(item.statement) if item.statement in _STATEMENTS else NONE,
        "is_total": item.facts[0].is_total,
        "is_subtotal": bool(item.terms),
        "is_change": item.is_change,
        "label_is_change": item.label_is_change,
        "is_movement": item.is_movement,
        "summed_rows": min(len(series.terms), 13),
        "is_column_sum": isinstance(series, Total),
    }


def _anchor_features(own: Sequence[Item], others: Sequence[Item], item: Item) -> Features:
    return {
        "is_anchor": item in own if own else NONE,
        "has_anchors_concept": any(one.concept == item.concept is not None for one in own) if own else NONE,
        "is_beside": item in others if others else NONE,
        "in_row_beside": any(one.group is item.group and one.line == item.line for one in others) if others else NONE,
        "in_table_beside": any(one.group is item.group for one in others) if others else NONE,
        "has_owner_beside": any(one.owners == item.owners for one in others) if others else NONE,
    }


def _query_features(query: Query, index: Index) -> Features:
    phrase, unit = query.phrase, query.expected_unit
    period = phrase.period
    return {
        "is_question": query.is_question,
        "expected_unit": _UNITS.index(unit) if unit in _UNITS else len(_UNITS),
        "wants_level": phrase.operations[0] == "level",
        "wants_change": phrase.operations[0] in ("change", "cagr"),
        "wants_share": "share" in phrase.operations,
        "says_total": "total" in query.subject or "sum" in phrase.operations,
        "says_whole": query.is_whole,
        "lists": phrase.lists,
        "names_length": bool(period.months) if period else NONE,
        "sources_size": round(math.log10(len(index.items))),
    }


def _duplicates(columns: Columns, known: Sequence[_Known]) -> Columns:
    """A figure that a report prints again and again, or in its statements, is more often the one that is meant."""
    sizes, values = numbered([one.size for one in known]), np.array([float(one.size or 0) for one in known])
    largest, is_some = best_in(numbered([one.likeness for one in known]), values), values > 0
    return {
        "printed_again": (np.bincount(sizes).take(sizes) - 1) * is_some,
        "is_stated": best_in(sizes, columns["is_primary"]) * is_some,
        "size_among_namesakes": np.divide(values, largest, out=np.full(len(values), NONE), where=is_some),
    }


def _rivals(columns: Columns, items: Sequence[Item]) -> Columns:
    """How far each is behind the best of all, and behind the best of its own table."""
    tables, overlap = numbered([id(item.group) for item in items]), columns["overlap"]
    found = {"overlap_behind_dated": overlap - (overlap * columns["has_figure"]).max()}
    for name in _COMPARED:
        best = best_in(tables, column := columns[name])
        found[f"{name}_behind"], found[f"{name}_behind_in_table"] = column - best.max(), column - best
    return found


def _names(columns: Columns, candidates: Sequence[Candidate], known: Sequence[_Known], query: Query) -> Columns:
    """Which are a statement's line or a sum that is just what the words name, and which differ from such a one."""
    printed = {at: one.series.item for at, one in enumerate(candidates) if one.figures and not one.series.formula}
    named = {item.concept for item in printed.values() if item.is_primary and item.concept in query.named_concepts}
    named |= {twin for id in named if (twin := concepts()[id].twin)}
    said, stems = query.own - {"total"}, columns["stems_covered"]
    labels = [at for at, item in printed.items() if not item.mentions and known[at].wording.labels[0].ideas == said]
    rows = [at for at, item in printed.items() if item.concept in named or (item.is_primary and at in labels)]
    spelt = max((stems[at] for at in rows if printed[at].is_primary), default=0)
    # Of two lines with one name, it is the one that is spelt as the words are.
    rows = [at for at in rows if not printed[at].is_primary or stems[at] == spelt]
    rows += (at for at, one in enumerate(candidates) if one.series.formula and is_named_sum(query, one.series))
    theirs = {known[at].size for at in rows}
    by_name = np.array([-bool(theirs and one.size not in theirs) for one in known])
    by_label = np.full(len(known), -bool(labels))
    by_name[rows], by_label[labels] = 1, 1
    return {"named": by_name, "named_by_label": by_label}
