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
from tieout.jobs.ask.results import Status
from tieout.jobs.ask.trust import Verified, features_of, same_value, verified
from tieout.llm import Models
from tieout.llm.messages import Usage
from tieout.match.trees import Features
from tieout.match.trust import probability, shipped
from tieout.programs.proposals import Exchange, Interview, together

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
        interview = Interview[Operand, Verified](
            ROLE, offer.prompt(message), offer, lambda run: verified(offer.plan(run), search), chain.add
        )
        [(decision, remarks)] = together(self._models, [self._asked(interview, offline, search)])
        return Opinion(decision, (*interview.findings, *remarks), interview.usage)

    def _asked(
        self, interview: Interview[Operand, Verified], offline: Decision, search: Search
    ) -> Exchange[tuple[Decision, list[Finding]]]:
        """A second sample is paid for only if the status turns on it."""
        sample = yield from interview.sample()
        if not sample.reading and not sample.finds_none:
            said = "The validator accepted no program of the model's, so this is the offline answer."
            remarks = [_remark("model_rejected", said, "--explain gives its reasons.")] if sample.rejection else []
            return self._capped(offline, search), remarks
        plan, features = sample.reading.plan if sample.reading else None, features_of(sample.reading, offline, search)

        def outcome(repeats: bool | None) -> tuple[Decision, list[Finding]]:
            """The probabilities hold if the earlier answers that a plan builds on are right."""
            decision, remarks = self._joined(offline, plan, features, repeats, interview.is_swayed)
            plans = [one.plan for one in decision.readings[:1]] + ([plan] if plan and features["agrees"] else [])
            basis = min((confidence for one in plans for confidence in _inherited(one, search)), default=1)
            return self._with(decision, decision.confidence * basis), remarks

        def is_same(other: Verified | None) -> bool:
            return same_value(plan, other.plan) if plan and other else not plan and not other

        is_open = outcome(True)[0].status != outcome(False)[0].status
        return outcome((yield from interview.repeats(is_same)) if is_open else None)

    def _joined(
        self,
        offline: Decision,
        plan: Plan | None,
        features: Features,
        repeats: bool | None,
        is_swayed: bool,
    ) -> tuple[Decision, list[Finding]]:
        """A model that the sources gave orders to makes nothing sure that the planner is not sure of."""
        theirs = probability(shipped().answer, features, repeats)
        if is_swayed and not (features["agrees"] and offline.status == "answered"):
            theirs = min(theirs, self._sure - 0.01)
        if features["agrees"]:
            return offline._replace(confidence=theirs), []
        ours = min(probability(shipped().planner, features, repeats), offline.confidence)
        ours, theirs = (one / max(1, ours + theirs) for one in (ours, theirs))  # they cannot both be right
        other = (RankedPlan(plan, theirs),) if plan else ()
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
        """Return the planner's decision, no surer than the answers that it builds on."""
        inherited = (confidence for one in decision.readings[:1] for confidence in _inherited(one.plan, search))
        return self._with(decision, min((decision.confidence, *inherited)))

    def _with(self, decision: Decision, confidence: float) -> Decision:
        """Return a decision with another confidence, and the status that follows."""
        status: Status = "answered" if confidence >= self._sure else "unsure"
        return decision._replace(status=status if decision.readings else decision.status, confidence=confidence)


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
