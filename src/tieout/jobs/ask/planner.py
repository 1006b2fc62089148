"""The loop: the extractor ranks figures, the calculator ranks programs, and the validator sends back what is wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from tieout.core.amounts import PERCENT
from tieout.facts.terms import terms_of
from tieout.jobs.ask.calculator import Plan, prescribe, propose
from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operand_features import NONE, operand_features, phrases_of, question_features
from tieout.jobs.ask.operands import OF_GROUP, Operand
from tieout.jobs.ask.plan_features import plan_features
from tieout.jobs.ask.supervisor import Turn
from tieout.jobs.ask.validator import OF_OPERANDS, OF_PLANS, Objection, criticise, is_fatal
from tieout.jobs.ask.weights import Weights, buckets_of
from tieout.match.columns import Columns, row_of
from tieout.match.items import STATISTICS
from tieout.match.series import TimeSeries
from tieout.match.trees import Features, Table

ROUNDS = 4
_PROGRAMS = 32  # how many are tried beside those that are called for
# The features of which confidence sees the least among a program's figures.
_WEAKEST = ("own", "merged", "side", "called", "recall", "label_recall", "label_precision", "pairs", "year_asked")


class RankedPlan(NamedTuple):
    """The likeliest program for one value, and the probability of all programs that give that value."""

    plan: Plan
    support: float
    features: Callable[[], Features] = dict  # made only for the few that are chosen


class Choice(NamedTuple):
    """The plans with one of them put first, and what its confidence is judged by."""

    readings: Sequence[RankedPlan]
    features: Features
    ceiling: float = 1  # the confidence of the least sure answer that it builds on


@dataclass(frozen=True, slots=True)
class Outcome:
    """If the validator never gave way, `objection` is what it holds against the first choice."""

    choices: Sequence[Choice] = ()  # the rankers' own, then the form's if that is another; none for a refusal
    objection: Objection | None = None


class Planner:
    def __init__(self, search: Search, weights: Weights, chain: Chain, known: Columns | None = None) -> None:
        self.search, self.weights, self.chain = search, weights, chain
        self.buckets = buckets_of(phrases_of(search.request))
        self.operations = weights.operations(self.buckets)
        self.shared = question_features(search, self.operations)
        self.known = known or operand_features(search)
        chances = weights.needed(Table.of_columns(self.known, self.shared), self.buckets)
        for operand, chance in zip(search.operands, chances.tolist(), strict=True):
            operand.score = chance

    def outcome(self, rounds: int = ROUNDS) -> Outcome:
        """With no rounds, the first choice stands uncriticised."""
        search, objections, first = self.search, list[Objection](), list[RankedPlan]()
        while readings := self._readings(objections):
            first = first or readings
            if not (objection := criticise(readings[0].plan, search) if rounds else None):
                self.chain.add("validator", "Accepted: rows, periods, units, size and type fit the question.")
                return Outcome([self._choice(one, first, objections) for one in self._orders(readings)])
            objections.append(objection)
            self.chain.add("validator", f"Rejected, back to the {objection.role}: {objection.reason}.")
            if len(objections) == rounds or objection.rule == "step":  # any other program would be a guess at it
                break
        if not first or any(is_fatal(one, first[0].plan, search) for one in objections):
            return Outcome()
        return Outcome([Choice(first, self._features(first, first, objections, stands=True))], objections[0])

    def _orders(self, readings: Sequence[RankedPlan]) -> Iterator[Sequence[RankedPlan]]:
        yield readings
        called = max(readings, key=lambda one: one.plan.draft.called)
        if called.plan.draft.called > readings[0].plan.draft.called and not criticise(called.plan, self.search):
            yield [called, *(one for one in readings if one is not called)]

    def _choice(
        self, readings: Sequence[RankedPlan], first: Sequence[RankedPlan], objections: Sequence[Objection]
    ) -> Choice:
        """A plan builds on an answer if it uses that, or takes its row without naming it."""
        request, plan = self.search.request, readings[0].plan
        turns = [one.turn for one in plan.draft.operands if one.turn and not one.series]
        rows = {series.key for series in plan.series}
        if request.last and not request.telling and not rows.isdisjoint(one.key for one in request.last.series):
            turns.append(request.last)
        return Choice(
            readings, self._features(readings, first, objections), min((one.confidence for one in turns), default=1)
        )

    def candidates(self, objections: Sequence[Objection] = ()) -> tuple[list[Plan], Columns]:
        """Return the programs that the question's form calls for, and the likeliest others, with their features."""
        search = self.search
        faults = [OF_OPERANDS[one.rule] for one in objections if one.role == "extractor"]
        flaws = [OF_PLANS[one.rule] for one in objections if one.role == "calculator"]
        operands = [one for one in search.operands if not any(fault(one, search) for fault in faults)]
        if not objections or objections[-1].role == "extractor":
            self.chain.add("extractor", _choices(operands))
        called = [plan for plan in prescribe(search, self.operations) if not objections or not criticise(plan, search)]
        taken = {plan.digits for plan in called}
        tried = (plan for plan in propose(search, operands, self.operations) if plan.digits not in taken)
        sound = islice((plan for plan in tried if not any(flaw(plan, search) for flaw in flaws)), _PROGRAMS)
        plans = [*called, *sound]
        return plans, plan_features(search, plans, self.known, self.operations) if plans else {}

    def _readings(self, objections: Sequence[Objection]) -> list[RankedPlan]:
        plans, features = self.candidates(objections)
        if not plans:
            self.chain.add("calculator", "No program is left.")
            return []
        chances = self.weights.chosen(Table.of_columns(features, self.shared), self.buckets).tolist()
        readings: dict[str, RankedPlan] = {}
        for at in sorted(range(len(plans)), key=chances.__getitem__, reverse=True):
            digits = plans[at].digits
            plan, support, row = readings.get(digits) or (plans[at], 0, partial(row_of, features, at))
            readings[digits] = RankedPlan(plan, support + chances[at], row)
        ranked = sorted(readings.values(), key=lambda reading: -reading.support)
        self.chain.add("calculator", f"Best of {len(plans)} programs: {ranked[0].plan.quantity.written(False)}")
        return ranked

    def _features(
        self,
        readings: Sequence[RankedPlan],
        first: Sequence[RankedPlan],
        objections: Sequence[Objection],
        stands: bool = False,
    ) -> Features:
        search, (plan, support, features) = self.search, readings[0]
        request = search.request
        figures = [at for at, one in enumerate(search.operands) if one.series and one in plan.draft.operands]
        held = {period.year for series in search.meant.nearest[:1] for period in series.periods}
        lacking = request.telling.difference(*(series.ideas for series in plan.series))
        unknown = [idea for idea in lacking if not search.index.has(idea)]
        return {
            "support": support,
            "second_support": readings[1].support if readings[1:] else 0,
            "first_support": next((one.support for one in first if one.plan.digits == plan.digits), 0),
            "carried_support": _carried(plan),
            "last_support": request.history[0].support if request.history else NONE,
            "objections": len(objections),
            "objection": [*OF_OPERANDS, *OF_PLANS].index(objections[0].rule) if objections else NONE,
            "objection_stands": stands,
            "is_of_report": all(one.item.source.is_report or one.item.group == STATISTICS for one in plan.series),
            "best_score": max(one.score for one in search.operands),
            "best_has_years": held.issuperset(search.years) if held else NONE,
            "head_unknown": any(term.idea in unknown for term in terms_of(request.question.subject)[-1:]),
            "unknown": len(unknown),
            "unknown_share": len(unknown) / (len(request.telling) or 1),
            **{f"least_{name}": min(map(self.known[name].item, figures), default=NONE) for name in _WEAKEST},
            **features(),
            **self.shared,
        }


def turn_of(search: Search, reading: RankedPlan | None, confidence: float = 1) -> Turn:
    request = search.request
    turn = Turn(request.question, search.subject, group=request.group)
    if not reading:
        return turn
    plan, support = reading.plan, reading.support * _carried(reading.plan)
    if any(one.turn and not one.turn.group for one in plan.draft.operands) and request.question.says("that"):
        turn = replace(turn, group=None)  # it was only set against the group
    return replace(
        turn,
        kind=plan.kind,
        quantity=plan.quantity,
        series=plan.series,
        support=support,
        focus=_focus(plan),
        confidence=confidence,
    )


def _focus(plan: Plan) -> TimeSeries | None:
    """Return the one row that it follows over time, the row that won, or else the whole program as a series."""
    operands, quantity = plan.draft.operands, plan.quantity
    found = [series for one in operands if (series := one.series or (one.turn and one.turn.focus))]
    if len(found) < len(operands):
        return None
    if len({series.key for series in found}) == 1:
        return found[0]
    if plan.kind in ("max", "min") and plan.draft.gathered != OF_GROUP:
        return found[[one.quantity.amount.value for one in operands].index(quantity.amount.value)]
    if len({one.quantity.period.year for one in operands if one.quantity.period}) > 1:
        return found[0]
    in_percent = quantity.amount.unit == PERCENT and "/" in quantity.formula
    name = ", ".join(dict.fromkeys(series.name for series in found))
    return TimeSeries(found[0].item, name, quantity.formula, tuple(found), in_percent, True)


def _carried(plan: Plan) -> float:
    """An answer that builds on another has no more support than that."""
    return min((one.turn.support for one in plan.draft.operands if one.turn), default=1)


def _choices(operands: Sequence[Operand]) -> str:
    figures = sorted((one for one in operands if one.series), key=lambda one: -one.score)
    best = (f"{one.quantity.written(in_figures=False)} {one.score:.2f}" for one in figures[:4])
    return f"Best of {len(figures)} figures: {'; '.join(best)}" if figures else "No figure fits."
