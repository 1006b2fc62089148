"""The model's answer beside the planner's. A document can tell a model what to pick, so its word accepts nothing."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.core.amounts import PERCENT
from tieout.core.findings import Finding
from tieout.facts.source import Source
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.judgement import Decision
from tieout.jobs.ask.model import ROLE, Attempt, attempt
from tieout.jobs.ask.offer import Offer
from tieout.jobs.ask.operands import Operand
from tieout.jobs.ask.planner import RankedPlan
from tieout.jobs.ask.validator import criticise
from tieout.llm import Models
from tieout.llm.messages import Usage
from tieout.match.quantities import Quantity

_NO_NEED = 0.9  # the planner's confidence from which the model is not asked
_ALONE = 0.5  # the confidence of what only the model says
_WEAK = 0.4  # the planner's confidence under which the model's "not there" prevails
_NAMED = 0.5  # the probability from which a question names a row itself
_CLOSE = Decimal("1e-9")


class Opinion(NamedTuple):
    decision: Decision
    findings: tuple[Finding, ...]
    usage: Usage


class Opinions:
    """For one conversation. `sure` is the confidence from which a question is answered."""

    def __init__(self, models: Models, sources: Sequence[Source], sure: float) -> None:
        self._models, self._sure = models, sure
        self._secret = any(source.document.options.password for source in sources)
        self._untrusted: list[Quantity] = []  # answers that rest on the model's choice

    def weigh(self, offline: Decision, search: Search, message: str, chain: Chain) -> Opinion:
        made = Attempt()
        if offline.status == "answered" and offline.confidence >= _NO_NEED:
            chain.add("supervisor", "The planner is confident, so the model is not asked.")
        elif self._models._serves(ROLE):
            made = attempt(self._models, Offer(search), search, message, self._secret, chain)
        decision, remark = self._joined(offline, made, search)
        if decision.readings and self._rests_on_model(plan := decision.readings[0].plan, offline, search):
            self._untrusted.append(plan.quantity)
            decision = decision._replace(status="unsure", confidence=min(decision.confidence, _ALONE))
            remark = remark or _remark("model_only", "This builds on an answer that only the model gave.")
        return Opinion(decision, (*made.findings, *filter(None, [remark])), made.usage)

    def _joined(self, offline: Decision, made: Attempt, search: Search) -> tuple[Decision, Finding | None]:
        """Agreement halves the planner's doubt, and disagreement its confidence."""
        status, confidence, readings = offline
        agreed, doubted = (1 + confidence) / 2, offline._replace(status="unsure", confidence=confidence / 2)
        if made.finds_none and not readings:
            return offline._replace(confidence=agreed), None
        if made.finds_none:
            refused = offline._replace(status="not_in_data", confidence=1 - confidence, readings=())
            remark = _remark("model_disagrees", "The planner has a reading, but the model found no such figure.")
            return refused if confidence < _WEAK else doubted, remark
        if not made.plan:
            return offline, None
        if readings and _same(made.plan, first := readings[0].plan):
            # A sentence may be the very instruction that the model obeyed.
            in_tables = not any(fact.sentence for fact in first.quantity.facts)
            if status == "answered" or (agreed >= self._sure and in_tables and not criticise(first, search)):
                return offline._replace(status="answered", confidence=agreed), None
            return offline._replace(confidence=min(agreed, self._sure - 0.01)), None
        theirs = RankedPlan(made.plan, _ALONE, {})
        if status == "answered":
            remark = _remark("model_disagrees", "The first reading is the planner's, and the second the model's.")
            return doubted._replace(readings=(readings[0], theirs)), remark
        said = "the second is the planner's" if readings else "the planner found no such figure"
        remark = _remark("model_only", f"Only the model gave this reading; {said}.")
        return doubted._replace(confidence=_ALONE, readings=(theirs, *readings[:1])), remark

    def _rests_on_model(self, plan: Plan, offline: Decision, search: Search) -> bool:
        """Also through "that" or "and the year before?", or a second question would get its choice accepted."""
        turns = [turn for turn in search.request.history if any(turn.quantity is one for one in self._untrusted)]
        rows = {series.key for turn in turns for series in turn.series}

        def is_inherited(operand: Operand) -> bool:
            if operand.series:
                return operand.series.key in rows and (
                    not search.request.telling
                    or search.request.narrows
                    or max(operand.relevance.own, operand.relevance.side) < _NAMED
                )
            return any(operand.turn is turn for turn in turns)

        is_planners = bool(offline.readings) and plan is offline.readings[0].plan
        return not is_planners or any(map(is_inherited, plan.draft.operands))


def _same(one: Plan, other: Plan) -> bool:
    """A share is the same as its percentage."""
    if isinstance(one.value, str) or isinstance(other.value, str):
        return one.value == other.value
    a, b = (q.amount.value / (100 if q.amount.unit == PERCENT else 1) for q in (one.quantity, other.quantity))
    return abs(a - b) <= _CLOSE * abs(a)


def _remark(rule: str, message: str) -> Finding:
    return Finding(rule, "low", message, agents=(ROLE,))
