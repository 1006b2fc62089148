"""What the ranker knows about a query and each candidate, as named numbers. It never knows a claimed value."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from functools import lru_cache

from tieout.core.amounts import PERCENT
from tieout.core.periods import INSTANT
from tieout.core.units import CURRENCIES
from tieout.facts.terms import is_listed, places
from tieout.facts.vocabulary import STATEMENT_NAMES
from tieout.match.index import Index
from tieout.match.items import STATISTICS, Item, ideas_in, side_of
from tieout.match.lexicon import Lexicon
from tieout.match.query import COUNT, MONEY, Query
from tieout.match.series import Candidate, Total
from tieout.match.sums import is_named_sum
from tieout.match.trees import Features, Table
from tieout.match.word_features import NONE, WordFeatures
from tieout.taxonomy import concepts

_UNITS = ("", MONEY, PERCENT, COUNT, "per unit", "shares", "m2", "times")
_STATEMENTS = ("income_statement", "balance_sheet", "cash_flow", "comprehensive_income", "equity_changes")
_COMPARED = ("overlap", "covered", "stems_covered", "guessed_concept", "guessed_covered", "guessed_overlap")


def features_of(query: Query, candidates: Sequence[Candidate], index: Index, lexicon: Lexicon) -> Table:
    words_seen, rows = WordFeatures(query, index, lexicon), []
    statements = {hit[0] for at in range(len(query.wording)) if (hit := STATEMENT_NAMES.at(query.wording, at))}
    side = side_of(query.subject.keys())
    anchors, beside = [one.item for one in query.anchors], [one.item for one in query.beside]
    for one in candidates:
        rows.append(row := words_seen.of(one.series))
        row |= _owner_features(query, one.series.item, words_seen)
        row |= _aspect_features(query, one.series.item, side, statements)
        row |= _period_features(query, one, index)
        row |= _kind_features(query, one)
        row |= _anchor_features(one.series.item, anchors, beside)
    _add_duplicates(rows, candidates)
    _add_rivals(rows, candidates)
    _add_names(rows, candidates, query)
    return Table.of(rows, words_seen.of_query() | _query_features(query, index))


def _owner_features(query: Query, item: Item, seen: WordFeatures) -> Features:
    lacking = [named and [ideas for ideas in named if not ideas <= item.ideas] for named in seen.owners_named]
    return {
        "owners": len(item.owners),
        "owner_in_clause": seen.owner_said(item, query.own),
        "owner_in_sentence": seen.owner_said(item, query.sentence),
        "owner_in_background": seen.owner_said(item, query.background),
        "owner_is_plain_words": all(map(_is_plain, item.owners)),
        "lacks_owner_of_clause": sum(map(_is_name, lacking[0])),
        "lacks_plain_owner": len(lacking[0]),
        "lacks_owner_of_sentence": len(lacking[1]),
        "lacks_owner_of_background": len(lacking[2]),
    }


@lru_cache(maxsize=4096)
def _is_plain(owner: str) -> bool:
    return all(map(is_listed, ideas_in(owner) - places()))


@lru_cache(maxsize=4096)
def _is_name(ideas: frozenset[str]) -> bool:
    return not all(map(is_listed, ideas - places())) or ideas <= places()


def _aspect_features(query: Query, item: Item, side: str | None, named: Set[str]) -> Features:
    """`side` is the query's, and `named` are the statements that it names."""
    _, basis, scenario = item.facts[0].dimensions
    return {
        "basis_differs": bool(basis) - bool(query.basis) if basis != "restated" else 0,
        "scenario_differs": bool(scenario) - bool(query.scenario),
        "side_differs": bool(side) and (item.side or side_of(item.names[0].keys())) not in (None, side),
        "statement_named": item.statement in named if named else NONE,
    }


def _period_features(query: Query, candidate: Candidate, index: Index) -> Features:
    (series, figures), wanted, base = candidate, query.phrase.period, query.phrase.base
    item, figure = series.item, figures[0] if figures else None
    own = (figure.period if figure else None) or item.facts[0].period
    return {
        "has_figure": bool(figures),
        "figures": len(figures),
        "period_fit": figure.fit if figure else NONE,
        "is_elsewhere": bool(figure and not series.formula and all(fact is not figure.fact for fact in item.facts)),
        "has_base": bool(series.at(base)) if base else NONE,
        "periods": min(len(series.periods), 6),
        "is_dated": bool(own) + (bool(own) and item.facts[0].is_dated),
        "is_balance": own.months == INSTANT if own and own.months is not None else NONE,
        "length_is_unasked": bool(own and own.interim and wanted and not wanted.months),
        "years_old": min(3, max(-1, index.latest_year - own.year)) if own and not wanted else 0,
        "is_due": bool(item.facts[0].due),
        "is_superseded": item.source in index.superseded,
    }


def _kind_features(query: Query, candidate: Candidate) -> Features:
    series, figures = candidate
    item, fact = series.item, series.item.facts[0]
    amount = figures[0].amount if figures else fact.amount
    unit = MONEY if series.unit in CURRENCIES else "per unit" if "/" in series.unit else series.unit
    is_level = query.phrase.operations[0] == "level"
    return {
        "unit": _UNITS.index(unit) if unit in _UNITS else len(_UNITS),
        "unit_agrees": unit == query.expected_unit if unit and query.expected_unit and is_level else NONE,
        "is_percent": unit == PERCENT,
        "is_scaled": amount.scale > 1,
        "is_zero": not amount.value,
        "sign_agrees": amount.value * query.phrase.sign > 0 if query.phrase.sign else NONE,
        "is_signed": series.signed,
        "is_sentence": bool(item.mentions),
        "is_statistic": item.group == STATISTICS,
        "is_primary": item.is_primary,
        "statement": _STATEMENTS.index(item.statement) if item.statement in _STATEMENTS else NONE,
        "is_total": fact.is_total,
        "is_subtotal": bool(item.terms),
        "is_change": item.is_change,
        "label_is_change": item.label_is_change,
        "is_movement": item.is_movement,
        "summed_rows": min(len(series.terms), 13),
        "is_column_sum": isinstance(series, Total),
    }


def _anchor_features(item: Item, own: Sequence[Item], others: Sequence[Item]) -> Features:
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


def _add_duplicates(rows: Sequence[Features], candidates: Sequence[Candidate]) -> None:
    """A figure that a report prints again and again, or in its statements, is more often the one that is meant."""
    values = [abs(one.figures[0].amount.value) if one.figures else 0 for one in candidates]
    counts = Counter(values)
    stated = {value for value, one in zip(values, candidates, strict=True) if one.series.item.is_primary}
    largest: dict[object, float] = defaultdict(float)
    kinds = list(map(_likeness, candidates))
    for value, kind in zip(values, kinds, strict=True):
        largest[kind] = max(largest[kind], float(value))
    for row, value, kind in zip(rows, values, kinds, strict=True):
        row["printed_again"] = counts[value] - 1 if value else 0
        row["is_stated"] = bool(value) and value in stated
        row["size_among_namesakes"] = float(value) / largest[kind] if value else NONE


def _likeness(candidate: Candidate) -> object:
    return frozenset(candidate.series.item.names[0].keys() - {"total"}), candidate.series.unit


def _add_rivals(rows: Sequence[Features], candidates: Sequence[Candidate]) -> None:
    """How far each is behind the best of all, and behind the best of its own table."""
    tables = [id(one.series.item.group) for one in candidates]
    for name in _COMPARED:
        best: dict[int, float] = defaultdict(float)
        for table, row in zip(tables, rows, strict=True):
            if row[name] > best[table]:
                best[table] = row[name]
        first, behind, behind_in_table = max(best.values()), f"{name}_behind", f"{name}_behind_in_table"
        for table, row in zip(tables, rows, strict=True):
            row[behind], row[behind_in_table] = row[name] - first, row[name] - best[table]
    dated = max((row["overlap"] for row in rows if row["has_figure"]), default=0)
    for row in rows:
        row["overlap_behind_dated"] = row["overlap"] - dated


def _add_names(rows: Sequence[Features], candidates: Sequence[Candidate], query: Query) -> None:
    """Which are a statement's line or a sum that is just what the words name, and which differ from such a one."""
    items = [one.series.item if one.figures and not one.series.formula else None for one in candidates]
    named = {item.concept for item in items if item and item.is_primary and item.concept in query.named_concepts}
    named |= {twin for id in named if (twin := concepts()[id].twin)}
    said = query.own | {"total"}
    are_labels = [bool(item and not item.mentions and item.names[0].keys() | {"total"} == said) for item in items]
    are_named = [
        bool(item and (item.concept in named or (item.is_primary and is_label))) or is_named_sum(query, one.series)
        for item, is_label, one in zip(items, are_labels, candidates, strict=True)
    ]
    are_lines = [bool(item and item.is_primary and is_named) for item, is_named in zip(items, are_named, strict=True)]
    spelt = max((row["stems_covered"] for row, is_line in zip(rows, are_lines, strict=True) if is_line), default=0)
    for at, row in enumerate(rows):  # of two lines with one name, the one that is spelt as the words are
        are_named[at] &= not are_lines[at] or row["stems_covered"] == spelt
    values = [abs(one.figures[0].amount.value) if one.figures else None for one in candidates]
    theirs = {value for value, is_named in zip(values, are_named, strict=True) if is_named}
    for row, value, is_named, is_label in zip(rows, values, are_named, are_labels, strict=True):
        row["named"] = 1 if is_named else -bool(theirs and value not in theirs)
        row["named_by_label"] = 1 if is_label else -any(are_labels)
