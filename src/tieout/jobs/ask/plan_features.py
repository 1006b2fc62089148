"""What the ranker knows about a program, beyond what it knows about its operands."""

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from itertools import permutations

from tieout.core.amounts import PERCENT
from tieout.core.units import CURRENCIES
from tieout.jobs.ask.calculator import SAYING, Plan
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.forms import unaccounted
from tieout.jobs.ask.operand_features import NONE, kinds_of, size_apart, stems, wording_of
from tieout.jobs.ask.operands import Operand
from tieout.match.quantities import Quantity
from tieout.match.trees import Features, log_of
from tieout.programs.operations import KINDS, OPERATIONS, Operation

# The features of its first and last operands that a program's own row repeats.
REPEATED = """origin own own_gap merged_gap side side_gap side_at unit size is_negative is_total is_change is_hundred
    label_precision recall_gap label_recall_gap said_at year_asked year_asked_at after_latest age answered_ago its_kind
    end_of_year inside_gap used_ago in_last_at series_ago rows_below part_asked open_ago is_price
    label_recall column_recall unsaid""".split()  # noqa: SIM905


def plan_features(
    search: Search, plans: Sequence[Plan], known: Mapping[Operand, Features], operations: Mapping[Operation, float]
) -> Iterator[Features]:
    request, kinds = search.request, kinds_of(operations)
    best_promise, best_called = (
        max(values, default=0) for values in ([one.promise for one in plans], [one.draft.called for one in plans])
    )
    ranked = sorted(search.operands, key=lambda operand: -operand.score)
    printed = {_rounded(one.quantity) for one in ranked if one.quantity.fact}
    answers = [_rounded(turn.quantity) if turn.quantity else None for turn in request.history]
    asked = set(stems(request.question.subject))
    covers = {one: asked & ((wording := wording_of(one)).near | wording.label) for one in ranked[:25]}
    findable = len(set().union(*covers.values())) or 1
    last_keys = [series.key for series in request.last.series] if request.last else []

    @cache
    def repeated(side: str, operand: Operand) -> Features:
        return {f"{side}_{name}": known[operand][name] if operand in known else NONE for name in REPEATED}

    for plan in plans:
        operands, quantity = plan.draft.operands, plan.quantity
        first, last, scores = operands[0], operands[-1], [operand.score for operand in operands]
        keys = [series.key for series in plan.series]
        leaves, facts = quantity.leaves, quantity.facts
        used = {_rounded(leaf) for leaf in leaves} | {_rounded(one.quantity) for one in operands}
        years = {fact.period.year for fact in facts if fact.period}
        unused = [one.score for one in ranked[:12] if _rounded(one.quantity) not in used]
        features = {
            "operation": OPERATIONS.index(plan.draft.operation),
            "operation_chance": operations[plan.draft.operation],
            "called": plan.draft.called,
            "called_size": log_of(plan.draft.called),
            "called_gap": plan.draft.called - best_called,
            "kind": KINDS.index(plan.kind),
            "kind_chance": kinds[plan.kind],
            "kind_gap": kinds[plan.kind] - max(kinds.values()),
            "promise_gap": plan.promise - best_promise,
            "gathered": plan.draft.gathered,
            "signs": plan.signs,
            "operands": len(operands),
            "facts": len(facts),
            "facts_repeated": len(leaves) - len(facts),
            "first_score": first.score,
            "last_score": last.score,
            "least_score": min(scores),
            "mean_score": sum(scores) / len(scores),
            "unused_score": max(unused, default=0),
            "unused_scores": sum(unused),
            "score_lead": min(scores) - max(unused, default=0),
            "covered": len(set().union(*(covers.get(one, ()) for one in operands))) / findable,
            "uncovered": len(request.telling.difference(*(series.ideas for series in plan.series))),
            "years_missed": len(set(search.years) - years) if years else NONE,
            "years_unasked": len(years.difference(search.years)) if search.years else NONE,
            "span_missed": request.question.span - len(years) if request.question.span else NONE,
            "numbers_unused": sum(_rounded(Quantity(n, None)) not in used for n in request.question.numbers),
            "result_sign": float(quantity.amount.value.compare(0)),
            "result_size": math.log10(abs(float(_fraction(quantity))) + 1e-6),
            "result_unit": _unit(quantity),
            "result_printed": _rounded(quantity) in printed if not quantity.fact else NONE,
            "result_ago": answers.index(_rounded(quantity)) if _rounded(quantity) in answers else NONE,
            "kind_as_last": plan.kind == request.last.kind if request.last else NONE,
            "kind_is_said": request.question.says(*SAYING.get(plan.kind, ())),
            "rows_as_last": (keys == last_keys) - (keys == last_keys[::-1]) if keys[1:] else keys == last_keys,
            "rows_are_new": sum(key not in last_keys for key in keys),
            "weakest_side": min((log_of(one.relevance.side) for one in operands if one.series), default=NONE),
            "most_own": log_of(max(one.relevance.own for one in operands)),
            "sides_met": len({one.relevance.side_at for one in operands if one.relevance.side > 0.1}),
            "is_ratio_series": any("/" in one.series.formula for one in operands if one.series),
            "uses_last": any(one.turn is request.last for one in operands) if request.last else NONE,
            "open_used": sum(one.turn is turn for one in operands for turn in request.open_turns),
            "open_left": sum(_rounded(turn.quantity) not in used for turn in request.open_turns if turn.quantity),
            "unaccounted": unaccounted(plan.draft, request.question),
            "totals_added": sum(fact.is_total for fact in facts) / len(facts) if facts[1:] else NONE,
            "has_total_and_term": any(_is_part(*pair) for pair in permutations(operands[:6], 2)),
            "weakest_label": min((known[one]["recall_gap"] for one in operands if one in known), default=NONE),
            "turned": sum(one.amount.value != one.fact.amount.value for one in leaves if one.fact),
            "negatives": sum(one.amount.value < 0 for one in leaves) / len(leaves or [0]),
        }
        features |= repeated("first", first) | repeated("last", last)
        yield features | _pair_features(first, last, features, search)


def _pair_features(first: Operand, last: Operand, features: Features, search: Search) -> Features:
    a, b = first.quantity, last.quantity
    one, other = (operand.series.item if operand.series else None for operand in (first, last))
    both = one is not None and other is not None and first is not last
    order = _order(a, b)
    before = search.request.last.quantity if search.request.last else None

    def apart(name: str) -> float:
        values = features[f"first_{name}"], features[f"last_{name}"]
        return values[0] - values[1] if NONE not in values and first is not last else NONE

    return {
        "same_item": one is other if both else NONE,
        "same_table": one.group is other.group if one and other and both else NONE,
        "same_row": one.group is other.group and one.line == other.line if one and other and both else NONE,
        "same_label": one.names[0].keys() == other.names[0].keys() if one and other and both else NONE,
        "same_column": a.fact.column == b.fact.column if a.fact and b.fact and both else NONE,
        "same_unit": a.amount.unit == b.amount.unit,
        "same_scale": a.amount.scale == b.amount.scale,
        "same_formula": a.formula == b.formula,
        "years_later": order,
        "order_as_last": order * _order(before.operands[0], before.operands[-1])
        if before and before.operands
        else NONE,
        "sizes_apart": size_apart(a.amount.value, b.amount.value),
        "printed_apart": size_apart(a.amount.value / a.amount.scale, b.amount.value / b.amount.scale),
        "said_later": apart("said_at"),
        "said_later_up": math.copysign(1, apart("said_at")) * search.request.question.direction if both else NONE,
        "side_later": apart("side_at"),
        "year_said_later": apart("year_asked_at"),
        "answered_later": apart("answered_ago"),
        "rows_later": apart("rows_below"),
        "is_part": _is_part(first, last) - _is_part(last, first),
        "last_in_first": next((at for at, q in enumerate(a.operands) if _rounded(q) == _rounded(b)), NONE),
        "first_in_last": next((at for at, q in enumerate(b.operands) if _rounded(q) == _rounded(a)), NONE),
        "shared_facts": len(set(map(id, a.facts)) & set(map(id, b.facts))),
    }


def _order(a: Quantity, b: Quantity) -> int:
    return max(-5, min(5, a.period.year - b.period.year)) if a.period and b.period else 0


def _is_part(part: Operand, whole: Operand) -> bool:
    if not (part.series and whole.series and part.quantity.fact and whole.quantity.fact):
        return False
    term, total = part.series.item, whole.series.item
    is_above = term.group is total.group and part.quantity.fact.column == whole.quantity.fact.column
    return is_above and term.line in total.terms


def _fraction(quantity: Quantity) -> Decimal:
    return quantity.amount.value / (100 if quantity.amount.unit == PERCENT else quantity.amount.scale)


def _rounded(quantity: Quantity) -> float:
    return _six_digits(quantity.amount.value)


@lru_cache(maxsize=4096)
def _six_digits(value: Decimal) -> float:
    return float(f"{abs(value):.6g}")


def _unit(quantity: Quantity) -> int:
    unit = quantity.amount.unit
    return 1 if unit == PERCENT else 2 if unit in CURRENCIES else 3 if unit else 0
