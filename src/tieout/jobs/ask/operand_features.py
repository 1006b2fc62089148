"""What the ranker knows about a question and about each operand, as named numbers."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, compress, pairwise
from typing import NamedTuple

import numpy as np

from tieout.core.amounts import PERCENT
from tieout.core.periods import Period
from tieout.core.text import words
from tieout.core.units import CURRENCIES
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import Operand
from tieout.jobs.ask.question import NUMBER, PERIOD, SUBJECT, WORDING
from tieout.jobs.ask.supervisor import Request, Turn
from tieout.match.columns import Columns, best_in, by, numbered
from tieout.match.items import STATISTICS
from tieout.match.series import TimeSeries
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
    own: frozenset[str]  # the label and the near words
    end_of_year: int  # 1 for a closing figure, and -1 for an opening one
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
    letters, years = "".join(near), (_years_in(" ".join(near)), _years_in(around))
    end = bool(_CLOSING.search(letters)) - bool(_OPENING.search(letters))
    return Wording(*found, letters, frozenset(pairwise(near_stems)), _stems_in(label).union(near_stems), end, *years)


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
    kinds = dict.fromkeys(KINDS, 0.0)
    for operation, chance in operations.items():
        kinds[operation.kind] += chance
    return kinds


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


def operand_features(search: Search) -> Columns:
    operands, request = search.operands, search.request
    wordings = list(map(wording_of, operands))
    of_series = [(one.series, one.relevance) for one in operands]
    columns = {
        **_by_words(wordings, request),
        **by(partial(_series_features, search), operands, of_series),
        **by(partial(_figure_features, request), operands),
        **_by_time(search, wordings),
        **_by_history(request, operands),
    }
    are_figures = [bool(one.series) for one in operands]
    for name in _RANKED:
        values = columns[name].tolist()
        ranks = {value: at for at, value in enumerate(sorted(set(compress(values, are_figures)), reverse=True))}
        columns[f"{name}_gap"] = columns[name] - next(iter(ranks), 0)
        columns[f"{name}_rank"] = np.array([ranks.get(value, NONE) for value in values], np.float64)
    tables = numbered([id(one.series.item.group if one.series else one) for one in operands])
    for name in _RANKED_IN_TABLE:
        best = best_in(tables, columns[name], NONE)
        columns[f"{name}_in_table"], columns[f"{name}_of_table"] = columns[name] - best, best
    sizes = numbered([abs(one.quantity.amount.value) for one in operands])
    return columns | {"printed_again": np.bincount(sizes).take(sizes)}


def _by_words(wordings: Sequence[Wording], request: Request) -> Columns:
    said = [stems(asked.words) for asked in (request.question, *(turn.question for turn in request.history))]
    heard, distinct = frozenset(chain(*said)), set(wordings)
    counts = Counter(chain.from_iterable([heard & wording.own for wording in distinct]))
    known = set(counts).union(*[heard & around for around in {wording.around for wording in distinct}])
    now, before, ever = (
        Weighted({stem: (counts[stem] + 1) ** -0.4 for stem in some if stem in known})
        for some in (said[0], said[1] if said[1:] else [], chain(*said))
    )
    long, count = {stem for stem in said[0] if len(stem) > 3}, len(set(said[0])) or 1
    # Figures of one row differ in their letters and years, and seldom in their stems.
    stemmed = [(one.label, one.column, one.near, one.around, one.beside, one.pairs) for one in wordings]
    return by(partial(_word_features, said[0], now, before, ever), wordings, stemmed) | {
        "inside": np.array([sum(map(one.letters.__contains__, long)) for one in wordings]) / count,
        "end_of_year": np.array([one.end_of_year for one in wordings]),
    }


def _precision(asked: Weighted, found: frozenset[str]) -> float:
    return len(found.intersection(asked.weights)) / len(found) if found else NONE


def _word_features(said: Sequence[str], now: Weighted, before: Weighted, ever: Weighted, wording: Wording) -> Features:
    own, pairs = wording.own, len(wording.pairs.intersection(pairwise(said)))
    places = [(at, now.weights[stem]) for at, stem in enumerate(said) if stem in own]
    return {
        "label_recall": now.share_in(wording.label),
        "label_precision": _precision(now, wording.label),
        "column_recall": now.share_in(wording.column),
        "column_precision": _precision(now, wording.column),
        "near_recall": now.share_in(wording.near),
        "beside_recall": now.share_in(wording.beside),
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


def _series_features(search: Search, operand: Operand) -> Features:
    series, relevance, asked = operand.series, operand.relevance, set(search.years)
    item, years = series.item if series else None, {period.year for period in series.periods} if series else set()
    row = item.line if item and isinstance(item.line, int) else NONE
    return {
        "own": log_of(relevance.own),
        "merged": log_of(relevance.merged),
        "side": log_of(relevance.side),
        "side_at": relevance.side_at,
        "called": log_of(relevance.called),
        "unmatched": len(search.request.telling - series.ideas) if series else NONE,
        "is_change": item.is_change + 2 * item.label_is_change if item else 0,
        "is_primary": bool(item and item.is_primary),
        "is_statistic": bool(item and item.group == STATISTICS),
        "has_column": bool(item and item.column),
        "figures": len(item.facts) if item else 0,
        "row": row,
        "rows_below": item.table_rows - 1 - row if item and row != NONE else NONE,
        "years_held": len(years & asked) / len(asked) if asked and years else NONE,
    }


def _figure_features(request: Request, operand: Operand) -> Features:
    quantity, series = operand.quantity, operand.series
    amount, fact, size = quantity.amount, quantity.fact, abs(quantity.amount.value)
    origin = bool(fact.sentence) if fact else 2 if series else 3 if operand.turn else 4 + bool(quantity.formula)
    facts = list(map(id, series.item.facts)) if series else []
    return {
        "origin": origin,
        "unit": 1 if amount.unit == PERCENT else 2 if amount.unit in CURRENCIES else 3 if amount.unit else 0,
        "size": math.log10(size / amount.scale + 1),
        "is_said": str(size) in request.question.words,
        "is_bare": bool(fact and fact.evidence.text.isdecimal()),
        "is_scaled": amount.scale > 1,
        "is_hundred": amount.value == 100 * amount.scale,
        "is_negative": bool(fact and fact.amount.value < 0),
        "is_total": bool(fact and fact.is_total),
        "has_entity": bool(fact and fact.entity),
        "is_sum": quantity.formula.startswith("table_sum"),
        "figure_at": place_of(id(fact), facts),
    }


def _by_time(search: Search, wordings: Sequence[Wording]) -> Columns:
    pairs = zip(search.operands, wordings, strict=True)
    times = [(one.quantity.period, wording.years, wording.years_around) for one, wording in pairs]
    years = [_year(period, near) for period, near, _ in times]
    held = ([period.year for period in one.series.periods] if one.series else [] for one in search.operands)
    return by(lambda time: _time_features(search, *time), times) | {"age": np.array(list(map(place_of, years, held)))}


def _year(period: Period | None, near: frozenset[int]) -> int | None:
    return period.year if period else max(near) if len(near) == 1 else None


def _time_features(search: Search, period: Period | None, near: frozenset[int], around: frozenset[int]) -> Features:
    year, asked, last = _year(period, near), search.years, search.request.last_years
    parts = {wanted.interim for wanted in search.periods}
    return {
        "is_dated": bool(period),
        "year_asked": (year in asked) if asked and year else NONE,
        "year_asked_at": place_of(year, asked),
        "after_first": max(-5, min(5, year - min(asked))) if asked and year else NONE,
        "after_latest": max(-5, min(5, year - max(asked))) if asked and year else NONE,
        "year_near": len(near.intersection(asked)) if asked and near else NONE,
        "year_around": len(around.intersection(asked)) if asked and around else NONE,
        "before_own": max(-5, min(5, search.index.latest_year - year)) if year else NONE,
        "part_asked": (period.interim in parts if asked else not period.interim) if period else NONE,
        "day_asked": any(period.end == wanted.end for wanted in search.periods) if period and period.end else NONE,
        "after_last": max(-5, min(5, year - last[-1])) if last and year else NONE,
        "after_last_first": max(-5, min(5, year - last[0])) if last and year else NONE,
        "year_said": any(p.year == year for turn in search.request.history for p in turn.question.periods),
    }


def _by_history(request: Request, operands: Sequence[Operand]) -> Columns:
    turns, last = request.history, request.last.series if request.last else ()
    facts = request.last.quantity.facts if request.last and request.last.quantity else ()
    oldest_first = [*enumerate(turns)][::-1]
    used = {id(fact): ago for ago, turn in oldest_first if turn.quantity for fact in turn.quantity.facts}
    followed = {series.key: ago for ago, turn in oldest_first for series in turn.series}
    in_last, columns = list(map(id, facts)), {fact.column for fact in facts}

    def of_turn(turn: Turn | None) -> Features:
        return {
            "answered_ago": place_of(id(turn), list(map(id, turns))),
            "open_ago": place_of(id(turn), list(map(id, request.open_turns))),
            "its_kind": place_of(turn and turn.kind, KINDS),
        }

    def of_series(series: TimeSeries | None) -> Features:
        item = series.item if series and last else None
        in_table = [one.item.line for one in last if item and one.item.group is item.group]
        return {
            "series_ago": followed.get(series.key, NONE) if series else NONE,
            "last_table": bool(in_table) if item else NONE,
            "last_row": item.line in in_table if item else NONE,
            "last_label": item.names[0].keys() in [one.item.names[0].keys() for one in last] if item else NONE,
        }

    def of_figure(operand: Operand) -> Features:
        fact, amount = operand.quantity.fact, operand.quantity.amount
        return {
            "used_ago": used.get(id(fact), NONE),
            "in_last_at": place_of(id(fact), in_last),
            "last_column": fact.column in columns if fact and facts else NONE,
            "last_unit": facts[0].amount.unit == amount.unit if facts else NONE,
            "last_size": size_apart(amount.value, facts[0].amount.value) if facts else NONE,
        }

    alike = () if turns else [None] * len(operands)
    return {
        **by(of_turn, [one.turn for one in operands], [id(one.turn) for one in operands]),
        **by(of_series, [one.series for one in operands], alike),
        **by(of_figure, operands, alike),
    }


def place_of(one: object, among: Sequence[object]) -> float:
    return among.index(one) if one in among else NONE


def size_apart(a: object, b: object) -> float:
    """In powers of ten."""
    return math.log10((abs(float(a)) + 1e-6) / (abs(float(b)) + 1e-6))  # type: ignore[arg-type]
