"""The loop: the extractor ranks figures, the calculator ranks programs, and the validator sends back what is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from tieout.core.amounts import PERCENT
from tieout.facts.terms import terms_of
from tieout.jobs.ask.calculator import Plan, prescribe, propose
from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.clues import NONE, Clues, operand_clues, phrases_of, question_clues
from tieout.jobs.ask.doubts import doubt, stands_in, unmet
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.operands import OF_GROUP, Operand
from tieout.jobs.ask.plan_clues import plan_clues
from tieout.jobs.ask.supervisor import Request, Turn
from tieout.jobs.ask.validator import OF_OPERANDS, OF_PLANS, Objection, criticise, is_fatal
from tieout.jobs.ask.weights import Weights, buckets_of, softmax, table_of
from tieout.match.series import TimeSeries

ROUNDS = 4
_PROGRAMS = 48  # how many are ranked
_RANKERS_SAY = 0.2  # beside the fit, among programs that the question calls for
# The clues of which confidence sees the least among a program's figures.
_WEAKEST = ("own", "merged", "side", "precision", "recall", "label_recall", "label_precision", "pairs", "year_asked")


class Reading(NamedTuple):
    """The likeliest program for one value, and the chance of all programs that give that value."""

    plan: Plan
    support: float
    clues: Clues


@dataclass(frozen=True, slots=True)
class Outcome:
    """`readings` has the best first. If the validator never gave way, `objection` is what it holds against that."""

    readings: Sequence[Reading] = ()
    objection: Objection | None = None
    clues: Clues | None = None  # what confidence is judged by; None if the question must be refused
    doubt: str | None = None
    has_all_words: bool = False  # whether the question calls for the best reading, and its rows have all that it names


class Planner:
    def __init__(self, search: Search, weights: Weights, chain: Chain, clues: Sequence[Clues] = ()) -> None:
        self.search, self.weights, self.chain = search, weights, chain
        self.buckets = buckets_of(phrases_of(search.request))
        self.kinds = weights.kinds(self.buckets)
        self.shared = question_clues(search, self.kinds)
        self.known = dict(zip(search.operands, clues or operand_clues(search), strict=True))
        chances = weights.needed(table_of(list(self.known.values()), self.shared), self.buckets)
        for operand, chance in zip(search.operands, chances.tolist(), strict=True):
            operand.score = chance

    def outcome(self, rounds: int = ROUNDS) -> Outcome:
        """With no rounds, the first choice stands uncriticised."""
        search, objections, first = self.search, list[Objection](), list[Reading]()
        while True:
            readings = self._readings(objections)
            first = first or readings
            if not readings:
                break
            objection = criticise(readings[0].plan, search) if rounds else None
            if not objection:
                return self._accepted(readings, self._clues(readings, first, objections))
            objections.append(objection)
            self.chain.add("validator", f"Rejected, back to the {objection.role}: {objection.reason}.")
            if len(objections) == rounds:
                break
        if not first or any(is_fatal(one, first[0].plan, search) for one in objections):
            return Outcome()
        return Outcome(first, objections[0], self._clues(first, first, objections, stands=True))

    def _accepted(self, readings: Sequence[Reading], clues: Clues) -> Outcome:
        plan = readings[0].plan
        if reason := stands_in(plan, self.search):
            self.chain.add("validator", f"Refused: {reason}.")
            return Outcome()
        reason = doubt(plan, self.search)
        verdict = (
            f"Accepted, but {reason}." if reason else "Accepted: rows, periods, units, size and type fit the question."
        )
        self.chain.add("validator", verdict)
        return Outcome(readings, None, clues, reason, plan.draft.is_called_for and not unmet(plan, self.search))

    def candidates(self, objections: Sequence[Objection] = ()) -> tuple[list[Plan], list[Clues]]:
        search = self.search
        faults = [OF_OPERANDS[one.rule] for one in objections if one.role == "extractor"]
        flaws = [OF_PLANS[one.rule] for one in objections if one.role == "calculator"]
        operands = [one for one in search.operands if not any(fault(one, search) for fault in faults)]
        if not objections or objections[-1].role == "extractor":
            self.chain.add("extractor", _choices(operands))
        sound = (
            plan for plan in propose(search, operands, self.kinds) if not any(flaw(plan, search) for flaw in flaws)
        )
        called = [] if objections else sorted(prescribe(search), key=lambda plan: -plan.promise)
        plans = list(islice(called or sound, _PROGRAMS))
        return plans, list(plan_clues(search, plans, self.known, self.kinds))

    def _readings(self, objections: Sequence[Objection]) -> list[Reading]:
        plans, clues = self.candidates(objections)
        if not plans:
            self.chain.add("calculator", "No program is left.")
            return []
        chances = self.weights.chosen(table_of(clues, self.shared), self.buckets)
        if plans[0].draft.is_called_for:
            chances = softmax(np.array([plan.promise for plan in plans]) + _RANKERS_SAY * np.log(chances + 1e-6))
        readings: dict[str, Reading] = {}
        for chance, plan, row in sorted(zip(chances.tolist(), plans, clues, strict=True), key=lambda found: -found[0]):
            best = readings.setdefault(_digits(plan), Reading(plan, 0, row))
            readings[_digits(plan)] = best._replace(support=best.support + chance)
        ranked = sorted(readings.values(), key=lambda reading: -reading.support)
        self.chain.add(
            "calculator", f"Best of {len(plans)} programs: {ranked[0].plan.quantity.written(in_figures=False)}"
        )
        return ranked

    def _clues(
        self,
        readings: Sequence[Reading],
        first: Sequence[Reading],
        objections: Sequence[Objection],
        stands: bool = False,
    ) -> Clues:
        search, (plan, support, clues) = self.search, readings[0]
        figures = [self.known[one] for one in plan.draft.operands if one in self.known and one.track]
        best = search.found[0][0] if search.found[0] else None
        asked, held = search.queries[0].weights, {period.year for period in best.periods} if best else set()
        lacking = search.request.telling.difference(*(one.fits.matched for one in plan.draft.operands))
        unknown = [idea for idea in lacking if not search.index.has(idea)]
        return {
            "support": support,
            "second_support": readings[1].support if readings[1:] else 0,
            "first_support": next((one.support for one in first if _digits(one.plan) == _digits(plan)), 0),
            "carried_support": _carried(plan),
            "last_support": search.request.history[0].support if search.request.history else NONE,
            "objections": len(objections),
            "objection": [*OF_OPERANDS, *OF_PLANS].index(objections[0].rule) if objections else NONE,
            "objection_stands": stands,
            "best_score": max(one.score for one in search.operands),
            "best_fit": best.fit if best else NONE,
            "best_has_years": held.issuperset(search.years) if held else NONE,
            "head_unknown": any(term.idea in unknown for term in terms_of(search.request.question.subject)[-1:]),
            "unmet": sum(asked.get(idea, 0) for idea in lacking) / (sum(asked.values()) or 1),
            "unknown": len(unknown),
            "unknown_share": len(unknown) / (len(search.request.telling) or 1),
            **{f"least_{name}": min((row[name] for row in figures), default=NONE) for name in _WEAKEST},
            **clues,
            **self.shared,
        }


def turn_of(request: Request, reading: Reading | None, is_sure: bool = True) -> Turn:
    turn = Turn(request.question, request.subject, group=request.group, is_sure=is_sure)
    if not reading:
        return turn
    if any(one.turn and not one.turn.group for one in reading.plan.draft.operands) and request.question.says("that"):
        turn = replace(turn, group=None)  # it was only set against the group
    plan, support = reading.plan, reading.support * _carried(reading.plan)
    return replace(
        turn, shape=plan.kind, quantity=plan.quantity, tracks=plan.tracks, support=support, focus=_focus(plan)
    )


def _focus(plan: Plan) -> TimeSeries | None:
    """The one row that it follows over time, the row that won, or else the whole program as a track."""
    operands, quantity = plan.draft.operands, plan.quantity
    tracks = [track for one in operands if (track := one.track or (one.turn and one.turn.focus))]
    if len(tracks) < len(operands):
        return None
    if len({track.key for track in tracks}) == 1:
        return tracks[0]
    if plan.kind in ("max", "min") and plan.draft.gathered != OF_GROUP:
        return tracks[[one.quantity.amount.value for one in operands].index(quantity.amount.value)]
    if len({one.quantity.period.year for one in operands if one.quantity.period}) > 1:
        return tracks[0]
    in_percent = quantity.amount.unit == PERCENT and "/" in quantity.formula
    name = ", ".join(dict.fromkeys(track.name for track in tracks))
    return TimeSeries(1, tracks[0].item, name, quantity.formula, tuple(tracks), in_percent, True)


def _carried(plan: Plan) -> float:
    """An answer that builds on another is no surer than that."""
    return min((one.turn.support for one in plan.draft.operands if one.turn), default=1)


def _digits(plan: Plan) -> str:
    """The same for a share and its percentage."""
    return plan.value if isinstance(plan.value, str) else f"{plan.value:.4e}".partition("e")[0]


def _choices(operands: Sequence[Operand]) -> str:
    figures = sorted((one for one in operands if one.track), key=lambda one: -one.score)
    best = (f"{one.quantity.written(in_figures=False)} {one.score:.2f}" for one in figures[:4])
    return f"Best of {len(figures)} figures: {'; '.join(best)}" if figures else "No figure fits."
