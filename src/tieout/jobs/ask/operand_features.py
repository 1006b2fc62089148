"""What the ranker knows about a question and about each operand, as named numbers."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tieout.core.amounts import PERCENT
from tieout.core.facts import Fact
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import Operand
from tieout.jobs.ask.question import NUMBER, PERIOD, SUBJECT, WORDING
from tieout.jobs.ask.supervisor import Request
from tieout.match.items import STATISTICS
from tieout.match.trees import Features, log_of
from tieout.match.wordings import Weighted
from tieout.programs.operations import KINDS, Operation

_CUES = "is to from by of versus and later part cagr average sum span group sequential per_period"
_GLOSSES = (*WORDING["asks"], *WORDING["hints"], *_CUES.split(), NUMBER)
_EMPTY = frozenset(
    words("""the a an of in for to and was is were are what how much did does that this it its as at by on be been from
    then with between during year years value amount which their there s""")
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_OPENING = re.compile("beginning|opening|january1|jan1|ingaende")
_CLOSING = re.compile("end(?:of|ing)|periodend|closing|december31|utgaende")
_ENDING = re.compile(r"(?<=\w{3})(?:est|ing|ed|es?|s)$")
_PRICES, _COUNTS = frozenset(("pric", "per", "avera")), frozenset(("numbe", "shar", "optio", "unit"))  # stems
_STEM, _BEFORE, _AFTER = 5, 9, 5  # letters of a word; words around a figure in a sentence
_RANKED = ("own", "merged", "side", "label_recall", "recall", "near_recall", "pairs", "ever_recall", "inside")
_RANKED_IN_TABLE = ("label_recall", "column_recall", "ever_column", "merged")
NONE = -9.0  # stands for a feature that does not apply


class Wording(NamedTuple):
    """The stems of the words at a figure."""

    label: frozenset[str]
    column: frozenset[str]
    near: frozenset[str]  # the label and column, or the words on either side
    around: frozenset[str]  # the headings, or the sentence
    beside: frozenset[str]  # in a sentence, the very nearest
    letters: str  # those of the near words, whose spaces a page may have lost
    pairs: frozenset[tuple[str, str]]
    years: frozenset[int]  # in its label or column, or beside it
    years_around: frozenset[int]


def stems(said: Iterable[str]) -> list[str]:
    return list(filter(None, map(_stem, said)))


@lru_cache(maxsize=16384)
def _stem(word: str) -> str | None:
    return None if word in _EMPTY or _YEAR.fullmatch(word) else _ENDING.sub("", word)[:_STEM]


def wording_of(operand: Operand) -> Wording:
    fact = operand.quantity.fact
    if fact and operand.series:
        item = operand.series.item
        start = next((told.start for told, one in zip(item.mentions, item.facts, strict=False) if one is fact), 0)
        label = operand.series.name if fact.series else fact.label
        return _wording(label, fact.column or "", fact.sentence or " ".join(fact.section), start, bool(fact.sentence))
    said = operand.series.name if operand.series else operand.turn.question.text if operand.turn else ""
    return _wording(said, "", "", 0, False)


@lru_cache(maxsize=8192)
def _wording(label: str, column: str, around: str, start: int, is_prose: bool) -> Wording:
    before, after = (words(around[:start]), words(around[start:])) if is_prose else ([], [])
    near = [*before[-_BEFORE:], *after[1 : _AFTER + 1]] if is_prose else words(f"{label} {column}")
    near_stems, beside = stems(near), [*stems(before)[-3:], *stems(after)[1:3]] if is_prose else _stems_in(label)
    found = _stems_in(label), _stems_in(column), frozenset(near_stems), _stems_in(around), frozenset(beside)
    years = _years_in(" ".join(near)), _years_in(around)
    return Wording(*found, "".join(near), frozenset(pairwise(near_stems)), *years)


@lru_cache(maxsize=8192)
def _stems_in(text: str) -> frozenset[str]:
    return frozenset(stems(words(text)))


@lru_cache(maxsize=8192)
def _years_in(text: str) -> frozenset[int]:
    return frozenset(map(int, _YEAR.findall(text)))


def phrases_of(request: Request) -> list[str]:
    """Return what the operation is guessed from: runs of the question's words, and of its glosses."""
    question = request.question
    spoken = [
        "^",
        *(word for p in question.pieces for word in ((p.gloss,) if p.gloss in (PERIOD, NUMBER) else p.words)),
        "$",
    ]
    glossed = ["^", *question.glosses, "$"]
    found = [" ".join(spoken[at : at + n]) for n in (1, 2, 3) for at in range(len(spoken) - n + 1)]
    found += ("~" + " ".join(glossed[at : at + n]) for n in (1, 2, 3, 4) for at in range(len(glossed) - n + 1))
    before = "+".join(turn.kind for turn in request.history[:2])
    state = (f"years {min(3, len(question.periods))}", f"after {before}", f"last {before.partition('+')[0]}")
    found += (f"{fact}|{gloss}" for fact in state for gloss in ("", *set(question.glosses)))
    return list(dict.fromkeys(found))


def kinds_of(operations: Mapping[Operation, float]) -> dict[str, float]:
    return {kind: sum(chance for one, chance in operations.items() if one.kind == kind) for kind in KINDS}


def question_features(search: Search, operations: Mapping[Operation, float]) -> Features:
    request, question, kinds, drafts = search.request, search.request.question, kinds_of(operations), search.called_for
    earlier_kinds = [KINDS.index(turn.kind) if turn.kind in KINDS else NONE for turn in request.history[:2]] + [
        NONE
    ] * 2
    before = [earlier.gloss for earlier, piece in pairwise(question.pieces) if piece.period]
    return {
        **{f"says_{gloss}": question.says(gloss) for gloss in _GLOSSES},
        **{f"kind_{kind}": chance for kind, chance in kinds.items()},
        "turn": len(request.history),
        "open_turns": len(request.open_turns),
        "says_value": not {"value", "spent", "cost", "outflow", "worth"}.isdisjoint(question.words),
        "last_kind": earlier_kinds[0],
        "kind_before": earlier_kinds[1],
        "opens_with_and": question.glosses[:1] == ("and",),
        "years_asked": len(set(search.years)),
        "years_apart": max(search.years, default=0) - min(search.years, default=0),
        "years_rise": search.years[-1] - search.years[0] if search.years else 0,
        "first_year_after": _GLOSSES.index(before[0]) if before and before[0] in _GLOSSES else NONE,
        "span": question.span,
        "telling": len(request.telling),
        "sides": len(question.sides),
        "subjects": question.glosses.count(SUBJECT),
        "narrows": request.narrows,
        "length": len(question.words),
        "sources_size": round(2 * math.log10(len(search.index.items) + 1)),
        "says_end": not {"end", "ending", "closing"}.isdisjoint(question.words),
        "leans": request.leans,
        "direction": question.direction,
        "best_own": log_of(
            max((one.probability for one in (*search.meant.series[:1], *search.meant.nearest[:1])), default=0)
        ),
        "none": search.meant.none,
        "least_side_none": min((one.none for one in search.side_matches), default=NONE),
        "most_side_none": max((one.none for one in search.side_matches), default=NONE),
        "has_form": drafts is not None,
        "best_called": log_of(drafts[0].called if drafts else 0),
        "called_kind": KINDS.index(drafts[0].operation.kind) if drafts else NONE,
        "points_back": request.points_back,
        "is_yes_or_no": question.is_yes_or_no,
    }


def operand_features(search: Search) -> list[Features]:
    wordings = [wording_of(operand) for operand in search.operands]
    counts = Counter(stem for wording in set(wordings) for stem in wording.near | wording.label)
    known = set(counts).union(*(wording.around for wording in wordings))
    said = [stems(asked.words) for asked in (search.request.question, *(t.question for t in search.request.history))]
    now, before, ever = (
        Weighted({stem: (counts[stem] + 1) ** -0.4 for stem in some if stem in known})
        for some in (said[0], said[1] if said[1:] else [], [stem for earlier in said for stem in earlier])
    )
    by_words = {wording: _word_features(wording, said[0], now, before, ever) for wording in set(wordings)}
    rows = [
        by_words[wording]
        | _kind_features(one, search)
        | _time_features(one, wording, search)
        | _history_features(one, search.request)
        for one, wording in zip(search.operands, wordings, strict=True)
    ]
    for name in _RANKED:
        values = sorted({row[name] for row, one in zip(rows, search.operands, strict=True) if one.series}, reverse=True)
        ranks = {value: at for at, value in enumerate(values)}
        first, gap, rank = (values or [0])[0], f"{name}_gap", f"{name}_rank"
        for row in rows:
            row[gap], row[rank] = row[name] - first, ranks.get(row[name], NONE)
    tables = [id(one.series.item.group if one.series else one) for one in search.operands]
    for name in _RANKED_IN_TABLE:
        best: dict[int, float] = defaultdict(lambda: NONE)
        for table, row in zip(tables, rows, strict=True):
            if row[name] > best[table]:
                best[table] = row[name]
        in_table, of_table = f"{name}_in_table", f"{name}_of_table"
        for table, row in zip(tables, rows, strict=True):
            row[in_table], row[of_table] = row[name] - best[table], best[table]
    votes = Counter(abs(operand.quantity.amount.value) for operand in search.operands)
    for row, operand in zip(rows, search.operands, strict=True):
        row["printed_again"] = votes[abs(operand.quantity.amount.value)]
    return rows


def _precision(asked: Weighted, found: frozenset[str]) -> float:
    return len(found.intersection(asked.weights)) / len(found) if found else NONE


def _word_features(wording: Wording, said: Sequence[str], now: Weighted, before: Weighted, ever: Weighted) -> Features:
    own, pairs, distinct = wording.near | wording.label, len(wording.pairs.intersection(pairwise(said))), set(said)
    places = [(at, now.weights[stem]) for at, stem in enumerate(said) if stem in own]
    return {
        "label_recall": now.share_in(wording.label),
        "label_precision": _precision(now, wording.label),
        "column_recall": now.share_in(wording.column),
        "column_precision": _precision(now, wording.column),
        "near_recall": now.share_in(wording.near),
        "beside_recall": now.share_in(wording.beside),
        "inside": sum([len(stem) > 3 and stem in wording.letters for stem in distinct]) / (len(distinct) or 1),
        "pairs_share": pairs / len(wording.pairs) if wording.pairs else NONE,
        "around_recall": now.share_in(wording.around - own),
        "recall": now.share_in(own | wording.around),
        "pairs": pairs,
        "before_recall": before.share_in(own),
        "before_precision": _precision(before, wording.label),
        "ever_recall": ever.share_in(own),
        "ever_precision": _precision(ever, wording.label),
        "ever_column": _precision(ever, wording.column),
        "label_length": len(wording.label),
        "is_price": 2 * bool(wording.near & _PRICES) + bool(wording.near & _COUNTS),
        "unsaid": len(wording.near.difference(ever.weights)),
        "said_at": sum(at * w for at, w in places) / sum(w for _, w in places) / len(said) if places else NONE,
    }


def _kind_features(operand: Operand, search: Search) -> Features:
    quantity, series, relevance = operand.quantity, operand.series, operand.relevance
    amount, fact, item = quantity.amount, quantity.fact, series.item if series else None
    rows = item.table_rows if item else 0
    row = item.line if item and isinstance(item.line, int) else NONE
    return {
        "origin": (0 if not fact.sentence else 1)
        if fact
        else 2
        if series
        else 3
        if operand.turn
        else 4 + bool(quantity.formula),
        "own": log_of(relevance.own),
        "merged": log_of(relevance.merged),
        "side": log_of(relevance.side),
        "side_at": relevance.side_at,
        "called": log_of(relevance.called),
        "unmatched": len(search.request.telling - series.ideas) if series else NONE,
        "unit": 1 if amount.unit == PERCENT else 2 if amount.unit in CURRENCIES else 3 if amount.unit else 0,
        "size": math.log10(abs(amount.value) / amount.scale + 1),
        "is_said": str(abs(amount.value)) in search.request.question.words,
        "is_bare": bool(fact and fact.evidence.text.isdecimal()),
        "is_scaled": amount.scale > 1,
        "is_hundred": amount.value == 100 * amount.scale,
        "is_negative": bool(fact and fact.amount.value < 0),
        "is_total": bool(fact and fact.is_total),
        "is_change": bool(item and item.is_change) + 2 * bool(item and item.label_is_change),
        "is_primary": bool(item and item.is_primary),
        "has_entity": bool(fact and fact.entity),
        "is_statistic": bool(item and item.group == STATISTICS),
        "is_sum": quantity.formula.startswith("table_sum"),
        "has_column": bool(item and item.column),
        "figures": len(item.facts) if item else 0,
        "figure_at": next((at for at, one in enumerate(item.facts if item else ()) if one is fact), NONE),
        "row": row,
        "rows_below": rows - 1 - row if row != NONE else NONE,
    }


def _time_features(operand: Operand, wording: Wording, search: Search) -> Features:
    period, asked, last = operand.quantity.period, search.years, search.request.last_years
    year = period.year if period else max(wording.years) if len(wording.years) == 1 else None
    years = [period.year for period in operand.series.periods] if operand.series else []
    parts = {wanted.interim for wanted in search.periods}
    return {
        "end_of_year": bool(_CLOSING.search(wording.letters)) - bool(_OPENING.search(wording.letters)),
        "is_dated": bool(period),
        "year_asked": (year in asked) if asked and year else NONE,
        "year_asked_at": asked.index(year) if year in asked else NONE,
        "after_first": max(-5, min(5, year - min(asked))) if asked and year else NONE,
        "after_latest": max(-5, min(5, year - max(asked))) if asked and year else NONE,
        "year_near": len(wording.years.intersection(asked)) if asked and wording.years else NONE,
        "year_around": len(wording.years_around.intersection(asked)) if asked and wording.years_around else NONE,
        "years_held": len(set(years) & set(asked)) / len(set(asked)) if asked and years else NONE,
        "age": years.index(year) if year in years else NONE,
        "before_own": max(-5, min(5, search.index.latest_year - year)) if year else NONE,
        "part_asked": (period.interim in parts if asked else not period.interim) if period else NONE,
        "day_asked": any(period.end == wanted.end for wanted in search.periods) if period and period.end else NONE,
        "after_last": max(-5, min(5, year - last[-1])) if last and year else NONE,
        "after_last_first": max(-5, min(5, year - last[0])) if last and year else NONE,
        "year_said": any(p.year == year for turn in search.request.history for p in turn.question.periods),
    }


def _history_features(operand: Operand, request: Request) -> Features:
    series, turns = operand.series, request.history
    item, fact = series.item if series else None, operand.quantity.fact
    last = request.last.series if request.last else ()
    facts: Sequence[Fact] = request.last.quantity.facts if request.last and request.last.quantity else ()

    def ago(found: Iterable[bool]) -> float:
        return next((at for at, holds in enumerate(found) if holds), NONE)

    return {
        "answered_ago": ago(turn is operand.turn for turn in turns),
        "open_ago": ago(turn is operand.turn for turn in request.open_turns),
        "its_kind": KINDS.index(operand.turn.kind) if operand.turn and operand.turn.kind in KINDS else NONE,
        "used_ago": ago(bool(turn.quantity) and any(f is fact for f in turn.quantity.facts) for turn in turns),  # type: ignore[union-attr]
        "in_last_at": ago(f is fact for f in facts),
        "series_ago": ago(bool(series) and any(t.key == series.key for t in turn.series) for turn in turns),  # type: ignore[union-attr]
        "last_table": any(t.item.group is item.group for t in last) if item and last else NONE,
        "last_row": any(t.item.group is item.group and t.item.line == item.line for t in last)
        if item and last
        else NONE,
        "last_column": any(f.column == fact.column for f in facts) if fact and facts else NONE,
        "last_label": any(t.item.names[0].keys() == item.names[0].keys() for t in last) if item and last else NONE,
        "last_unit": facts[0].amount.unit == operand.quantity.amount.unit if facts else NONE,
        "last_size": size_apart(operand.quantity.amount.value, facts[0].amount.value) if facts else NONE,
    }


def size_apart(a: object, b: object) -> float:
    """In powers of ten."""
    return math.log10((abs(float(a)) + 1e-6) / (abs(float(b)) + 1e-6))  # type: ignore[arg-type]
