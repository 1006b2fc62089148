"""Learn how far to trust a model's verified reading: python training/trust.py DATA FOLDER

This is the last stage of train.py alone. FOLDER is the one that train.py was given as --kept.
No model's real mistakes are in the training data, so a model is simulated. It gives the labelled reading, or is misled
as the planner and the matcher are, or slips: another period, row, order or operation, or no answer. The turns and
claims are those of train.py. What is printed is measured on companies and pages that these trees have not seen.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from corpus import PUBLIC, Study
from labels import Gold, is_same_answer
from learning import Lesson, each, fit_trees
from scripts import bound, facts_with, name_of
from turns import search_for

from examples import queries_in
from tieout import match
from tieout.calc import parse
from tieout.core.errors import CalculationError
from tieout.jobs.ask import trust as asking
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.judgement import Decision, decide
from tieout.jobs.ask.offer import Offer
from tieout.jobs.ask.planner import Planner, RankedPlan, turn_of
from tieout.jobs.ask.weights import shipped
from tieout.jobs.check import opinions as checking
from tieout.jobs.check.agreement import Stated
from tieout.match import Index, Query, TimeSeries
from tieout.match.trees import Features, Trees, logistic
from tieout.match.trust import NONE, Trust, label_features, sampled
from tieout.programs import Interpretation, interpretations

# How often the simulated model does each. Public questions, and the bare name of a field, are often ambiguous.
AMBIGUOUS = {"right": 0.65, "misled": 0.3, "slips": 0.05}
PLAIN = {"right": 0.93, "misled": 0.04, "slips": 0.03}
REPEATED = {"right": 0.95, "misled": 0.85, "slips": 0.6}  # how often a second sample says the same
_STUDIES = 1000  # of the shuffled sources; of the rest only the public pages are taken
TREES = {"rounds": 200, "learning_rate": 0.06, "num_leaves": 12, "min_data_in_leaf": 40, "lambda_l2": 5}
TREES |= {"feature_fraction": 0.6, "min_sum_hessian_in_leaf": 1}
_RISING = """support matched recall label_recall precision recall_lead label_recall_lead precision_lead is_concept
    in_period words_near words_around least_score kind_chance called is_known_operation repeats"""
_FALLING = "part_missed objects_row objects_time objects_type objects_reference operation_rank under_other_name"
_TAKEN = {"train-conversations": 0.6, "filings": 0.6, "generated": 0.1, "own sentences": 0.1}  # shares, by origin
_TAKEN_OF_PAGES, _OF_EASY = (
    0.15,
    0.2,
)  # and of the other pages' turns, and of those that tieout has right and is sure of
_WITH_CLAIMS = 0.6  # the share of reports whose claims are taken at all
_SURE = 0.97
_SCANNED = 120  # rows, for the one that a true claim is about


class Case(NamedTuple):
    """One thing that the model may say of a turn or a claim, with how likely it is to."""

    features: Features
    habit: str
    weight: float  # within that habit
    is_right: bool


class Trial(NamedTuple):
    job: str
    origin: str
    is_held_out: bool
    confidence: float  # of the offline reading
    is_right: bool  # whether that is
    cases: list[Case]
    weight: float  # how many it stands for


def turns_of(study: Study) -> Iterator[Trial]:
    """Each turn follows the right answers."""
    chance = Random(study.group)
    talks = [case for case in study.conversations() if chance.random() < _TAKEN.get(case["set"], _TAKEN_OF_PAGES)]
    index = study.index() if talks else None
    for case in talks:
        turns, any_scale = [], case["set"] in (*PUBLIC, "bundled")
        for turn in case["turns"]:
            outcome = Planner(search := search_for(turn, index, turns), shipped(), Chain()).outcome()
            offline, ranked = decide(outcome, shipped()), outcome.choices[0].readings if outcome.choices else ()
            own = next((one.plan for one in offline.readings), None)
            is_right = is_same_answer(own and own.value, turn, any_scale)
            if not (weight := _weight(offline.confidence, is_right, chance)):
                turns.append(turn_of(search, own and RankedPlan(own, 1)))
                continue
            offer = Offer(search)
            gold = _labelled(turn, case["set"], ranked, offer, search) if turn["answer"] is not None else None
            said = [*[(gold, "right", 1)] * bool(gold or turn["answer"] is None)]
            said += _mistakes(gold, ranked, offline, offer, chance)
            cases = [
                Case(
                    asking.features_of(one, offline, search), *how, is_same_answer(plan and plan.value, turn, any_scale)
                )
                for plan, *how in said
                if not isinstance(one := plan and asking.verified(plan, search), str)
            ]
            yield Trial("ask", case["set"], study.is_held_out, offline.confidence, is_right, cases, weight)
            turns.append(turn_of(search, gold and RankedPlan(gold, 1)))


def _weight(confidence: float, is_right: bool, chance: Random) -> float:
    """Return how many trials one stands for, or 0 if it is left out. The easy ones teach little."""
    return (chance.random() < _OF_EASY) / _OF_EASY if is_right and confidence >= _SURE else 1


def _labelled(turn: dict, origin: str, ranked: Sequence[RankedPlan], offer: Offer, search: Search) -> Plan | None:
    """Return the right plan as a model would write it: the label's program, or else one that the planner has."""
    gold, programs = Gold(turn, origin, search.request.question), []
    if (
        not gold.any_scale
        and not isinstance(turn["answer"], str)
        and not any(gold.is_right(one.plan) for one in ranked)
    ):
        for fact in facts_with(turn["answer"], search.index)[:1]:
            offer.look_for(name_of(fact))
    prompt = "\n".join([offer.prompt(""), *offer.lines, f"Question: {turn['question']}"])
    try:
        calculation = re.sub(r"const_(\d+)", r"\1", parse(turn["program"] or str(turn["answer"])).infix())
        programs = [bound(calculation, prompt), bound(f"-{calculation}", prompt)]
    except CalculationError:
        pass
    theirs = (_rewritten(one.plan, offer) for one in ranked if gold.is_right(one.plan))
    plans = (_plan(program, offer) for program in (*islice(theirs, 1), *programs))
    return next((plan for plan in plans if plan and is_same_answer(plan.value, turn, gold.any_scale)), None)


def _mistakes(
    gold: Plan | None, ranked: Sequence[RankedPlan], offline: Decision, offer: Offer, chance: Random
) -> list[tuple[Plan | None, str, float]]:
    """Return what the model may say if it is misled or slips, each with its habit and its share of that."""
    refusal = 0 if offline.readings else offline.confidence
    rewritten = ((_plan(_rewritten(one.plan, offer), offer), one.support) for one in ranked[:3])
    misled = [(plan, "misled", support * (1 - refusal)) for plan, support in rewritten if plan]
    start = gold or next((plan for plan, *_ in misled), None)
    slips = [plan for program in (_slips(start, offer, chance) if start else ()) if (plan := _plan(program, offer))]
    said = [*misled, *[(None, "misled", refusal)] * bool(refusal)]
    return said + [(plan, "slips", 1 / (len(slips) + 1)) for plan in (*slips, None)]


def _slips(plan: Plan, offer: Offer, chance: Random) -> Iterator[str]:
    program, known = _rewritten(plan, offer), offer.known
    names = list(dict.fromkeys(re.findall(r"[faq]\d+", program)))
    rows = {name: one for name, one in known.items() if one.series and name not in names}
    if not rows:
        return
    own = known[name := chance.choice(names)]
    item, period = own.series and own.series.item, own.quantity.period
    then = [other for other, one in rows.items() if one.quantity.period == period]
    kinds = (
        [other for other, one in rows.items() if one.series.item is item],
        [other for other in then if item and rows[other].series.item.group is item.group],
        [other for other in then if item and rows[other].series.item.names[0].keys() == item.names[0].keys()],
        then[:6],
        then,
    )
    yield from (re.sub(rf"\b{name}\b", chance.choice(some), program) for some in kinds if some)
    a, b = (*names, chance.choice(kinds[0] or list(rows)))[:2]
    others = [
        f"{b} - {a}",
        f"{a} - {b}",
        f"{a} + {b}",
        f"{a} / {b}",
        f"({a} - {b}) / {b} * 100",
        f"({a} - {b}) / {a}",
        a,
    ]
    yield from chance.sample(others, 2)
    yield from [f"-({program})"] * bool(names[1:])
    yield f"({program}) {chance.choice(['* 2', '/ 4', '* 12', '+ 1', '* 1000', f'+ {chance.choice(list(rows))}'])}"


def _rewritten(plan: Plan, offer: Offer) -> str:
    """Return a plan as a program over the offer's ids."""
    ids = {one.key: name for name, one in offer.known.items()}
    names = [
        ids.get(one.key) or ("100" if one.quantity.formula == "100" else offer.name("f", one, one))
        for one in plan.draft.operands
    ]
    if plan.kind == "compare":
        return " > ".join(names)
    if not plan.quantity.operands or (plan.kind == "level" and not names[1:]):
        return names[0]
    program = parse(plan.quantity.formula)
    named = dict(zip(program.names, names, strict=False))
    text = program.infix(lambda name: named.get(name.text, "unknown"))
    return f"({text}) * 100" if plan.draft.operation.in_percent else text


def _plan(program: str | None, offer: Offer) -> Plan | None:
    try:
        return offer.plan(offer.run(program)) if program else None
    except CalculationError:
        return None


def claims_of(study: Study) -> Iterator[Trial]:
    chance = Random(study.group)
    if ".md" in study.group or chance.random() > _WITH_CLAIMS:  # a public page has only one
        return
    for text, index, origin, is_absent in study.claims():
        for query, stated in queries_in(text, index) if chance.random() < _TAKEN[origin] else ():
            trial = Trial("check", origin, study.is_held_out, 0, False, [], 1)
            yield from _trials(trial, query, None if is_absent else stated, stated, index, chance)


def _trials(
    trial: Trial, query: Query, true: Stated | None, stated: Stated, index: Index, chance: Random
) -> Iterator[Trial]:
    """Yield a claim as a trial for check, and by its row's label alone as one for extract."""

    def holds(one: Interpretation) -> bool:
        return bool(true and (amount := true.counterpart(one)) and true.is_near(amount))

    found = interpretations(query, index)
    best, is_right = (found[0].probability, holds(found[0])) if found else (0, False)
    if not (weight := _weight(best, is_right, chance)):
        return
    rows = [one for one in _readings(query, index) if stated.counterpart(one)]
    gold = next(filter(holds, (*found, *(rows if stated.digits > 2 else ()))), None)
    if true and not gold:
        return
    beside = [one for one in rows if gold and one.series.item.group is gold.series.item.group]
    slips = [one for some in (rows[:6], rows[:40], rows, beside) for one in chance.sample(some, min(2, len(some)))]
    said = [*[(gold, "right", 1)] * bool(gold), *((one, "misled", one.probability) for one in found[:3])]
    said += ((one, "slips", 1 / len(slips)) for one in slips)
    cases = [Case(checking.features_of(one, query, found, index), *how, holds(one)) for one, *how in said]
    yield (trial := trial._replace(confidence=best, is_right=is_right, cases=cases, weight=weight))
    if query.phrase.operations[0] == "level":
        printed = [one for one in (*found[:5], *rows[:40]) if one.quantity.fact]
        cases = [Case(_by_label(one, query, printed), *how, holds(one)) for one, *how in said if one.quantity.fact]
        yield trial._replace(job="extract", cases=cases)


def _readings(query: Query, index: Index) -> Iterator[Interpretation]:
    """Yield what the rows that share most words with a query come to, if code has nothing against them."""
    for row in map(TimeSeries.of, islice(index.nearest(dict.fromkeys(query.own, 1)), _SCANNED)):
        if checking.fits(row, query, index):
            yield from islice(checking.readings_of(row, query.phrase), 2)


def _by_label(meant: Interpretation, query: Query, others: Sequence[Interpretation]) -> Features:
    rivals = [one.series.item.names[0].keys() for one in others if one.quantity.amount != meant.quantity.amount]
    item = meant.series.item
    return label_features([frozenset(query.subject)], item.names[0].keys(), item.around, rivals, bool(item.mentions))


def as_unseen(trials: Sequence[Trial]) -> list[Trial]:
    """Weigh trials so that the offline reading is right as often as its confidence says.

    It was trained on these sources, and so is right more often here than it will be on a user's.
    """
    bins = defaultdict(list)
    for trial in trials:
        bins[trial.job, trial.origin in PUBLIC, min(int(10 * trial.confidence), 9)].append(trial)
    weighed = []
    for some in bins.values():
        weights = [one.weight for one in some]
        said, seen = np.average([(one.confidence, one.is_right) for one in some], axis=0, weights=weights)
        factors = ((1 - said) / (1 - seen), said / seen) if said < seen < 1 else (1, 1)
        weighed += (one._replace(weight=one.weight * factors[one.is_right]) for one in some)
    return weighed


def fitted(name: str, labelled: Sequence[tuple[Trial, Case]]) -> Trees:
    """Return trees for all the cases, and print how well those without the held-out sources are calibrated on them."""
    names = list(dict.fromkeys(key for _, case in labelled for key in case.features))
    directions = [(key in _RISING.split()) - (key in _FALLING.split()) for key in names] if name != "planner" else []

    def trees(cases: Sequence[Case]) -> Trees:
        table = np.array([[case.features.get(key, NONE) for key in names] for case in cases], np.float32)
        weights = np.array([case.weight for case in cases])

        def loss(scores: np.ndarray, truth: np.ndarray, _: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            chances = logistic(scores)
            return weights * (chances - truth), weights * np.maximum(chances * (1 - chances), 1e-5)

        lesson = Lesson(0, table, np.array([case.is_right for case in cases], int), (), names)
        return fit_trees([lesson], loss, monotone_constraints=directions, **TREES)

    model, bins = trees([case for trial, case in labelled if not trial.is_held_out]), defaultdict(list)
    for case in (case for trial, case in labelled if trial.is_held_out and case.features.get("repeats") not in (0, 1)):
        said = model.probability({key: case.features.get(key, NONE) for key in names})
        bins[int(np.digitize(said, (0.3, 0.5, 0.7, 0.9, 0.97)))].append((said, case.is_right, case.weight))
    for said, right, weights in (zip(*bins[at], strict=True) for at in sorted(bins)):
        said, right = (np.average(values, weights=weights) for values in (said, right))
        print(f"trust, {name}: said {said:.2f}, right {right:.2f}, of {len(weights)}")
    return trees([case for _, case in labelled])


def fit_trust(trials: Sequence[Trial]) -> Trust:
    pairs = defaultdict(list)
    for trial in as_unseen(trials):
        pairs[trial.job] += ((trial, case) for case in _as_often_as_said(trial))
    differing = [(t, case._replace(is_right=t.is_right)) for t, case in pairs["ask"] if not case.features["agrees"]]
    lessons = {"answer": pairs["ask"], "planner": differing, "claim": pairs["check"], "field": pairs["extract"]}
    return Trust(**{name: fitted(name, labelled) for name, labelled in lessons.items()})


def _as_often_as_said(trial: Trial) -> Iterator[Case]:
    """Yield each case with no second sample, one that agrees and one that does not, weighed by the model's habits."""
    habits = PLAIN if trial.origin in ("filings", "generated") and trial.job != "extract" else AMBIGUOUS
    if trial.origin in PUBLIC and all(case.habit != "right" for case in trial.cases):  # as where the label is wrong
        habits = habits | {"misled": habits["misled"] + habits["right"]}
    for case in trial.cases:
        weight, again = case.weight * habits[case.habit] * trial.weight, REPEATED[case.habit]
        if trial.job == "extract":
            yield case._replace(weight=weight)
            continue
        for repeats, share in ((None, 1), (True, again), (False, 1 - again)):
            yield case._replace(features=case.features | {"repeats": sampled(repeats)}, weight=weight * share / 2)


def trials_of(study: Study) -> list[Trial]:
    return [*turns_of(study), *claims_of(study)]


def trials_in(studies: Sequence[Study], lexicon) -> list[Trial]:
    """The matcher is given a lexicon that lacks some phrasings, so that it misses as it does on a user's words."""
    ranker = match.Ranker(lexicon, match.shipped().trees)
    taken = [study for at, study in enumerate(studies) if at < _STUDIES or study.group.endswith(".md")]
    with patch.object(match, "shipped", lambda: ranker):
        return [trial for some in each(trials_of, taken) for trial in some]


if __name__ == "__main__":
    from train import main

    main(*map(Path, sys.argv[1:]), ["trust"])
