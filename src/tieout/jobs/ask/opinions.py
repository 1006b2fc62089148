"""The model's answer beside the planner's. Whichever is likelier to be right is given, with that probability."""

from collections.abc import Iterator
from typing import NamedTuple

from tieout.core.findings import Finding
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.judgement import Decision
from tieout.jobs.ask.offer import Offer
from tieout.jobs.ask.operands import Operand
from tieout.jobs.ask.planner import RankedPlan
from tieout.jobs.ask.trust import fault_in, features_of
from tieout.llm import Models
from tieout.llm.messages import Usage
from tieout.match.trust import probability, shipped
from tieout.programs.proposals import attempt

ROLE = "ask"
NO_NEED = 0.98  # the planner's confidence from which the model is not asked
_NAMED = 0.5  # the probability from which a question names a row itself


class Opinion(NamedTuple):
    decision: Decision
    findings: tuple[Finding, ...]
    usage: Usage


class Opinions:
    """For one conversation. `sure` is the confidence from which a question is answered."""

    def __init__(self, models: Models, sure: float) -> None:
        self._models, self._sure = models, sure

    def weigh(self, offline: Decision, search: Search, message: str, chain: Chain) -> Opinion:
        if not self._models._serves(ROLE):
            return Opinion(offline, (), Usage())
        if offline.status == "answered" and offline.confidence >= NO_NEED:
            chain.add("supervisor", "The planner is confident, so the model is not asked.")
            return Opinion(self._capped(offline, search), (), Usage())
        offer = Offer(search)
        made = attempt(
            self._models, ROLE, offer.prompt(message), offer, lambda run: fault_in(offer.plan(run), search), chain.add
        )
        decision, remarks, plan = offline, list[Finding](), offer.plan(made.run) if made.run else None
        if plan or made.finds_none:
            decision, remarks = self._joined(offline, plan, search, made.is_swayed)
        elif made.rejection:
            said = "The validator accepted no program of the model's, so this is the offline answer."
            remarks = [_remark("model_rejected", said, "--explain gives its reasons.")]
        return Opinion(self._capped(decision, search), (*made.findings, *remarks), made.usage)

    def _joined(
        self, offline: Decision, plan: Plan | None, search: Search, is_swayed: bool
    ) -> tuple[Decision, list[Finding]]:
        """A model that the sources gave orders to makes nothing sure that the planner is not sure of."""
        features, trust = features_of(plan, offline, search), shipped()
        theirs = probability(trust.answer, features)
        if is_swayed and not (features["agrees"] and offline.status == "answered"):
            theirs = min(theirs, self._sure - 0.01)
        if features["agrees"]:
            # The planner may reach the same value without the earlier answer that the model built on.
            return offline._replace(confidence=min((theirs, *(_inherited(plan, search) if plan else ())))), []
        ours = min(probability(trust.planner, features), offline.confidence)
        theirs = min(theirs, 1 - ours)
        other = (RankedPlan(plan, theirs, {}),) if plan else ()
        first = tuple(one._replace(support=ours) for one in offline.readings[:1])
        if ours >= theirs or (offline.status == "answered" and (is_swayed or _only_says(plan, offline))):
            said = f"The model {'read it otherwise' if plan else 'found no such figure'}; this is the planner's answer."
            readings = (*offline.readings[:1], *other) if first else ()
            return offline._replace(confidence=ours, readings=readings), [_remark("model_disagrees", said)]
        if not plan:
            said = "The planner has a reading, but the model found no such figure."
            return Decision("not_in_data", theirs), [_remark("model_disagrees", said)]
        said = f"This is the model's reading; the planner {'had another' if first else 'found no such figure'}."
        return Decision("unsure", theirs, (*other, *first)), [_remark("model_only", said)]

    def _capped(self, decision: Decision, search: Search) -> Decision:
        """Return a decision no surer than the answers that it builds on, with the status that follows."""
        if not decision.readings:
            return decision
        confidence = min((decision.confidence, *_inherited(decision.readings[0].plan, search)))
        return decision._replace(status="answered" if confidence >= self._sure else "unsure", confidence=confidence)


def _only_says(plan: Plan | None, offline: Decision) -> bool:
    """Return whether the model sets a sentence against the planner's tables. It may be one that was planted."""
    ours, theirs = offline.readings[0].plan.quantity.facts, plan.quantity.facts if plan else ()
    return any(fact.sentence for fact in theirs) and not any(fact.sentence for fact in ours)


def _inherited(plan: Plan, search: Search) -> Iterator[float]:
    """Yield the confidence of each answer that a plan uses, or whose row it takes without naming it."""
    request = search.request

    def is_unnamed(operand: Operand) -> bool:
        return not request.telling or request.narrows or max(operand.relevance.own, operand.relevance.side) < _NAMED

    for operand in plan.draft.operands:
        if operand.turn and (not operand.series or plan.kind != "level"):
            yield operand.turn.confidence
        elif operand.series and is_unnamed(operand):
            had = (turn for turn in request.history if any(one.key == operand.series.key for one in turn.series))
            yield max((turn.confidence for turn in had), default=1)


def _remark(rule: str, message: str, suggestion: str | None = None) -> Finding:
    return Finding(rule, "low", message, agents=(ROLE,), suggestion=suggestion)
