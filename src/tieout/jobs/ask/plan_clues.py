"""What the ranker knows about a program, beyond what it knows about its operands."""

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from tieout.core.amounts import PERCENT
from tieout.core.units import CURRENCIES
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.clues import NONE, Clues, size_apart, stems, wording_of
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import Operand
from tieout.jobs.ask.shapes import KINDS, SAYING, SHAPES
from tieout.match.quantities import Quantity

# The clues of its first and last operands that a program's own row repeats.
REPEATED = (
    *("origin", "own_gap", "merged_gap", "side_gap", "side_at", "precision", "unit", "size", "is_negative", "is_total"),
    *(
        "is_change",
        "is_hundred",
        "label_precision",
        "recall_gap",
        "label_recall_gap",
        "said_at",
        "year_asked",
        "year_asked_at",
    ),
    *(
        "after_latest",
        "age",
        "answered_ago",
        "its_shape",
        "end_of_year",
        "inside_gap",
        "used_ago",
        "in_last_at",
        "track_ago",
        "rows_below",
    ),
)


def plan_clues(
    search: Search, plans: Sequence[Plan], known: Mapping[Operand, Clues], kinds: Mapping[str, float]
) -> Iterator[Clues]:
    request = search.request
    ranked = sorted(search.operands, key=lambda operand: -operand.score)
    printed = {_rounded(one.quantity) for one in ranked if one.quantity.fact}
    answers = [_rounded(turn.quantity) if turn.quantity else None for turn in request.history]
    asked = set(stems(request.question.subject))
    covers = {one: asked & ((wording := wording_of(one)).near | wording.label) for one in ranked[:25]}
    findable = len(set().union(*covers.values())) or 1
    last_keys = [track.key for track in request.last.tracks] if request.last else []
    for plan in plans:
        operands, quantity = plan.draft.operands, plan.quantity
        first, last, scores = operands[0], operands[-1], [operand.score for operand in operands]
        keys = [track.key for track in plan.tracks]
        used = {_rounded(leaf) for leaf in quantity.leaves} | {_rounded(one.quantity) for one in operands}
        years = {fact.period.year for fact in quantity.facts if fact.period}
        unused = [one.score for one in ranked[:12] if _rounded(one.quantity) not in used]
        clues = {
            "shape": SHAPES.index(plan.draft.shape),
            "kind": KINDS.index(plan.kind),
            "kind_chance": kinds[plan.kind],
            "kind_gap": kinds[plan.kind] - max(kinds.values()),
            "promise_gap": plan.promise - plans[0].promise,
            "gathered": plan.draft.gathered,
            "signs": plan.signs,
            "operands": len(operands),
            "facts": len(quantity.facts),
            "facts_repeated": len(quantity.leaves) - len(quantity.facts),
            "first_score": first.score,
            "last_score": last.score,
            "least_score": min(scores),
            "mean_score": sum(scores) / len(scores),
            "unused_score": max(unused, default=0),
            "unused_scores": sum(unused),
            "score_lead": min(scores) - max(unused, default=0),
            "covered": len(set().union(*(covers.get(one, ()) for one in operands))) / findable,
            "uncovered": len(request.telling.difference(*(one.fits.matched for one in operands))),
            "years_missed": len(set(search.years) - years) if years else NONE,
            "years_unasked": len(years.difference(search.years)) if search.years else NONE,
            "span_missed": request.question.span - len(years) if request.question.span else NONE,
            "numbers_unused": sum(_rounded(Quantity(n, None)) not in used for n in request.question.numbers),
            "result_sign": float(quantity.amount.value.compare(0)),
            "result_size": math.log10(abs(float(_fraction(quantity))) + 1e-6),
            "result_unit": _unit(quantity),
            "result_printed": _rounded(quantity) in printed if not quantity.fact else NONE,
            "result_ago": answers.index(_rounded(quantity)) if _rounded(quantity) in answers else NONE,
            "kind_as_last": plan.kind == request.last.shape if request.last else NONE,
            "kind_is_said": request.question.says(*SAYING.get(plan.kind, ()), *["total"] * (plan.kind == "sum")),
            "rows_as_last": (keys == last_keys) - (keys == last_keys[::-1]) if keys[1:] else keys == last_keys,
            "rows_are_new": sum(key not in last_keys for key in keys),
            "least_side": min((one.fits.side for one in operands if one.track), default=NONE),
            "most_own": max(one.fits.own for one in operands),
            "sides_met": len({one.fits.side_at for one in operands if one.fits.side > 0.5}),
            "is_ratio_track": any("/" in one.track.formula for one in operands if one.track),
            "uses_last": any(one.turn is request.last for one in operands) if request.last else NONE,
            "turned": sum(one.amount.value != one.fact.amount.value for one in quantity.leaves if one.fact),
            "negatives": sum(one.amount.value < 0 for one in quantity.leaves) / len(quantity.leaves or [0]),
        }
        for side, operand in (("first", first), ("last", last)):
            clues |= {f"{side}_{name}": known[operand][name] if operand in known else NONE for name in REPEATED}
        yield clues | _pair_clues(first, last, clues, search)


def _pair_clues(first: Operand, last: Operand, clues: Clues, search: Search) -> Clues:
    a, b = first.quantity, last.quantity
    one, other = (operand.track.item if operand.track else None for operand in (first, last))
    both = one is not None and other is not None and first is not last
    order = _order(a, b)
    before = search.request.last.quantity if search.request.last else None

    def apart(name: str) -> float:
        values = clues[f"first_{name}"], clues[f"last_{name}"]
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
    if not (part.track and whole.track and part.quantity.fact and whole.quantity.fact):
        return False
    term, total = part.track.item, whole.track.item
    is_above = term.group is total.group and part.quantity.fact.column == whole.quantity.fact.column
    return is_above and term.line in total.terms


def _fraction(quantity: Quantity) -> Decimal:
    return quantity.amount.value / (100 if quantity.amount.unit == PERCENT else quantity.amount.scale)


def _rounded(quantity: Quantity) -> float:
    return float(f"{abs(quantity.amount.value):.6g}")


def _unit(quantity: Quantity) -> int:
    unit = quantity.amount.unit
    return 1 if unit == PERCENT else 2 if unit in CURRENCIES else 3 if unit else 0
