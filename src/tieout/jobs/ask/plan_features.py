"""What the ranker knows about a program, beyond what it knows about its operands."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import permutations, starmap

import numpy as np

from tieout.core.amounts import PERCENT
from tieout.core.units import CURRENCIES
from tieout.jobs.ask.calculator import SAYING, Plan
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.forms import unaccounted
from tieout.jobs.ask.operand_features import NONE, kinds_of, place_of, size_apart, stems, wording_of
from tieout.jobs.ask.operands import Operand
from tieout.match.columns import Columns, by
from tieout.match.quantities import Quantity
from tieout.match.trees import Features, log_of
from tieout.programs.operations import KINDS, OPERATIONS, Operation

# The features of its first and last operands that a program's own row repeats.
REPEATED = """origin own own_gap merged_gap side side_gap side_at unit size is_negative is_total is_change is_hundred
    label_precision recall_gap label_recall_gap said_at year_asked year_asked_at after_latest age answered_ago its_kind
    end_of_year inside_gap used_ago in_last_at series_ago rows_below part_asked open_ago is_price
    label_recall column_recall unsaid""".split()  # noqa: SIM905


def plan_features(
    search: Search, plans: Sequence[Plan], known: Columns, operations: Mapping[Operation, float]
) -> Columns:
    """`known` has the features of the search's operands."""
    seen, operands = _Seen(search, known, operations), [plan.draft.operands for plan in plans]
    leaves = [(plan.draft.operands, *map(id, plan.quantity.leaves)) for plan in plans]
    columns = {
        **by(seen.of_result, plans, range(len(plans))),
        **by(seen.of_kind, [plan.kind for plan in plans]),
        **by(seen.of_operands, plans, operands),
        **by(seen.of_leaves, plans, leaves),
        **by(seen.of_ends, [(some[0], some[-1]) for some in operands]),
    }
    columns["called_gap"] = columns["called"] - columns["called"].max()
    columns["promise_gap"] = (promises := np.array([plan.promise for plan in plans])) - promises.max()
    columns["score_lead"] = columns["least_score"] - columns["unused_score"]
    repeated = np.full((len(REPEATED), len(search.operands) + 1), NONE)  # the last is for an operand that is not known
    repeated[:, :-1] = [known[name] for name in REPEATED]
    for side, end in (("first", 0), ("last", -1)):
        values = repeated.take([seen.places.get(some[end], -1) for some in operands], axis=1)
        columns |= zip([f"{side}_{name}" for name in REPEATED], values, strict=True)
    return columns


class _Seen:
    """What a search says of the parts of its programs."""

    def __init__(self, search: Search, known: Columns, operations: Mapping[Operation, float]) -> None:
        self.request, self.question, self.years = search.request, search.request.question, set(search.years)
        self.known, self.places = known, {one: at for at, one in enumerate(search.operands)}
        self.operations, self.kinds = operations, kinds_of(operations)
        ranked = sorted(search.operands, key=lambda operand: -operand.score)
        self.best = [(_rounded(one.quantity), one.score) for one in ranked[:12]]
        self.printed = {_rounded(one.quantity) for one in ranked if one.quantity.fact}
        self.answers = [_rounded(turn.quantity) if turn.quantity else None for turn in self.request.history]
        asked = set(stems(self.question.subject))
        self.covers = {one: asked & wording_of(one).own for one in ranked[:25]}
        self.findable = len(set().union(*self.covers.values())) or 1

    def of_result(self, plan: Plan) -> Features:
        draft, quantity, result = plan.draft, plan.quantity, _rounded(plan.quantity)
        return {
            "operation": OPERATIONS.index(draft.operation),
            "operation_chance": self.operations[draft.operation],
            "called": draft.called,
            "called_size": log_of(draft.called),
            "gathered": draft.gathered,
            "signs": plan.signs,
            "result_sign": float(quantity.amount.value.compare(0)),
            "result_size": math.log10(abs(float(_fraction(quantity))) + 1e-6),
            "result_unit": _unit(quantity),
            "result_printed": result in self.printed if not quantity.fact else NONE,
            "result_ago": place_of(result, self.answers),
            "unaccounted": unaccounted(draft, self.question),
        }

    def of_kind(self, kind: str) -> Features:
        return {
            "kind": KINDS.index(kind),
            "kind_chance": self.kinds[kind],
            "kind_gap": self.kinds[kind] - max(self.kinds.values()),
            "kind_as_last": kind == self.request.last.kind if self.request.last else NONE,
            "kind_is_said": self.question.says(*SAYING.get(kind, ())),
        }

    def of_operands(self, plan: Plan) -> Features:
        request, operands, series = self.request, plan.draft.operands, plan.series
        scores, keys = [one.score for one in operands], [one.key for one in series]
        last_keys = [one.key for one in request.last.series] if request.last else []
        return {
            "operands": len(operands),
            "first_score": scores[0],
            "last_score": scores[-1],
            "least_score": min(scores),
            "mean_score": sum(scores) / len(scores),
            "covered": len(set().union(*[self.covers.get(one, ()) for one in operands])) / self.findable,
            "uncovered": len(request.telling.difference(*[one.ideas for one in series])),
            "rows_as_last": (keys == last_keys) - (keys == last_keys[::-1]) if keys[1:] else keys == last_keys,
            "rows_are_new": sum([key not in last_keys for key in keys]),
            "weakest_side": min([log_of(one.relevance.side) for one in operands if one.series] or [NONE]),
            "most_own": log_of(max([one.relevance.own for one in operands])),
            "sides_met": len({one.relevance.side_at for one in operands if one.relevance.side > 0.1}),
            "is_ratio_series": any("/" in one.series.formula for one in operands if one.series),
            "uses_last": any(one.turn is request.last for one in operands) if request.last else NONE,
            "open_used": sum([one.turn is turn for turn in request.open_turns for one in operands]),
            "has_total_and_term": any(starmap(_is_part, permutations(operands[:6], 2))),
            "weakest_label": min([self._of(one, "recall_gap") for one in operands if one in self.places] or [NONE]),
        }

    def of_leaves(self, plan: Plan) -> Features:
        question, leaves, facts = self.question, plan.quantity.leaves, plan.quantity.facts
        used = {*map(_rounded, leaves), *[_rounded(one.quantity) for one in plan.draft.operands]}
        years = {fact.period.year for fact in facts if fact.period}
        unused = [score for value, score in self.best if value not in used]
        return {
            "facts": len(facts),
            "facts_repeated": len(leaves) - len(facts),
            "unused_score": max(unused, default=0),
            "unused_scores": sum(unused),
            "years_missed": len(self.years - years) if years else NONE,
            "years_unasked": len(years - self.years) if self.years else NONE,
            "span_missed": question.span - len(years) if question.span else NONE,
            "numbers_unused": sum([_six_digits(number.value) not in used for number in question.numbers]),
            "open_left": sum(
                [_rounded(turn.quantity) not in used for turn in self.request.open_turns if turn.quantity]
            ),
            "totals_added": sum([fact.is_total for fact in facts]) / len(facts) if facts[1:] else NONE,
            "turned": sum([one.amount.value != one.fact.amount.value for one in leaves if one.fact]),
            "negatives": sum([one.amount.value < 0 for one in leaves]) / len(leaves),
        }

    def of_ends(self, ends: tuple[Operand, Operand]) -> Features:
        """How its first operand stands to its last."""
        first, last = ends
        a, b = first.quantity, last.quantity
        one, other = first.series and first.series.item, last.series and last.series.item
        both = one is not None and other is not None and first is not last
        order, before = _order(a, b), self.request.last.quantity if self.request.last else None
        order_before = _order(before.operands[0], before.operands[-1]) if before and before.operands else None

        def apart(name: str) -> float:
            values = (NONE, NONE) if first is last else (self._of(first, name), self._of(last, name))
            return NONE if NONE in values else values[0] - values[1]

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
            "order_as_last": NONE if order_before is None else order * order_before,
            "sizes_apart": size_apart(a.amount.value, b.amount.value),
            "printed_apart": size_apart(a.amount.value / a.amount.scale, b.amount.value / b.amount.scale),
            "said_later": (later := apart("said_at")),
            "said_later_up": math.copysign(1, later) * self.question.direction if both else NONE,
            "side_later": apart("side_at"),
            "year_said_later": apart("year_asked_at"),
            "answered_later": apart("answered_ago"),
            "rows_later": apart("rows_below"),
            "is_part": _is_part(first, last) - _is_part(last, first),
            "last_in_first": _place_in(a, b),
            "first_in_last": _place_in(b, a),
            "shared_facts": len(set(map(id, a.facts)).intersection(map(id, b.facts))),
        }

    def _of(self, operand: Operand, name: str) -> float:
        return self.known[name].item(self.places[operand]) if operand in self.places else NONE


def _place_in(whole: Quantity, part: Quantity) -> float:
    return place_of(_rounded(part), list(map(_rounded, whole.operands))) if whole.operands else NONE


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
