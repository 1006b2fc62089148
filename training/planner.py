"""Training the planner. Each stage learns from what the one before says about sources that it has not seen."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from corpus import FOLDS, PUBLIC, Study, fold_of
from labels import Reliability, Tally, is_same_answer, record
from learning import Lesson, Shards, apart, competing, each, fit_net, fit_operations, fit_trees
from turns import Example, examples_of, search_for

from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.judgement import SURE, weighed
from tieout.jobs.ask.operand_features import question_features
from tieout.jobs.ask.planner import Planner, turn_of
from tieout.jobs.ask.weights import Weights
from tieout.match import Index
from tieout.match.trees import Features, Table

ALL = FOLDS  # the number of the models that have seen every fold
TREES = {"learning_rate": 0.1, "num_leaves": 48, "min_data_in_leaf": 30, "feature_fraction": 0.25, "extra_trees": True}
TREES |= {"rounds": 350, "lambda_l2": 3, "min_sum_hessian_in_leaf": 0.5}
CONFIDENCE = TREES | {"rounds": 300, "learning_rate": 0.05, "num_leaves": 16, "lambda_l2": 10}
OF_ABSENCE = ("none", "unknown", "unknown_share", "head_unknown", "uncovered")  # they never speak against it
REMOTE = 8  # most operands are plainly beside the point, and only one in so many of those is kept
Models = dict[int, Weights]


class Shard(NamedTuple):
    cases: list[tuple[dict, Index, int]]  # each with its sources and its fold
    examples: list[Example]


class Trial(NamedTuple):
    set: str
    fold: int
    choices: list[tuple[Features, bool]]  # each with whether it is right
    is_objected: bool
    is_absent: bool


def shard_of(studies: Sequence[Study]) -> Shard:
    gc.disable()  # what is made here lives to the end, and collecting would double the time
    cases = []
    for study in studies:
        index = study.index() if (conversations := study.conversations()) else None
        cases += ((case, index, fold_of(study.group)) for case in conversations)
    taught = (one for one in cases if one[0]["set"] != "unanswerable")
    return Shard(cases, [example for one in taught for example in examples_of(*one)])


def refitted(models: Models, lessons: list, *fits: Callable[[list], dict]) -> Models:
    """Each model learns from the folds that are not its own."""
    jobs = [(fold, fit) for fold in sorted(models, reverse=True) for fit in fits]
    parts = each(lambda job: job[1]([one for one in lessons if one.fold != job[0]]), jobs)
    for (fold, _), part in zip(jobs, parts, strict=True):
        models = models | {fold: replace(models[fold], **part)}
    return models


def _rising(lessons: Sequence[Lesson]) -> list[int]:
    """A program is never less likely for being called for."""
    return [int(name in ("called", "called_size", "called_gap")) for name in lessons[0].names]


def operation_lessons(shard: Shard) -> list[Lesson]:
    return [Lesson(one.fold, None, one.operation, one.buckets) for one in shard.examples if one.operation is not None]


def operand_lessons(shard: Shard, models: Models) -> Iterator[Lesson]:
    chance = np.random.default_rng(0)
    for one in (one for one in shard.examples if one.needed.any()):
        shared, column = question_features(one.search, models[one.fold].operations(one.buckets)), one.table.column
        by_words = np.maximum(column("recall_gap"), column("near_recall_gap")) < -0.2
        by_matcher = np.maximum.reduce([column(f"{name}_gap") for name in ("own", "merged", "side")]) < -1
        truth = np.where(one.needed, 1, -REMOTE * (by_words & by_matcher & (column("series_ago") < 0)))
        kept = (truth >= 0) | (chance.random(len(truth)) < 1 / REMOTE)
        values = np.hstack([one.table.values[kept], np.tile(np.float32(list(shared.values())), (kept.sum(), 1))])
        yield Lesson(one.fold, values, truth[kept], one.buckets, (*one.table.names, *shared))


def plan_lessons(shard: Shard, models: Models) -> Iterator[Lesson]:
    for one in shard.examples:
        planner = Planner(one.search, models[one.fold], Chain(), one.features)
        plans, features = planner.candidates()
        if any(truth := [one.gold.is_right(plan) for plan in plans]):
            table = Table.of_columns(features, planner.shared)
            yield Lesson(one.fold, table.values, np.array(truth, np.float32), one.buckets, table.names)


def rehearsals(shard: Shard, models: Models) -> Iterator[Trial]:
    """Yield each turn as a user would meet it: after the conversation's own answers, right or wrong."""
    shard.examples.clear()
    for case, index, fold in shard.cases:
        turns = []
        for turn in case["turns"]:
            outcome = Planner(search := search_for(turn, index, turns), models[fold], Chain()).outcome()
            any_scale, is_absent = case["set"] in (*PUBLIC, "bundled"), turn["answer"] is None
            rights = [is_same_answer(one.readings[0].plan.value, turn, any_scale) for one in outcome.choices]
            choices = [(one.features, is_right) for one, is_right in zip(outcome.choices, rights, strict=True)]
            yield Trial(case["set"], fold, choices, bool(outcome.objection), is_absent)
            turns.append(turn_of(search, None if is_absent or not choices else outcome.choices[0].readings[0]))


def with_confidence(trials: list[Trial], models: Models) -> Models:
    def trees(labelled: Iterable[tuple[Features, bool]], rising: Sequence[str] = ()):
        rows, truth = zip(*labelled, strict=True)
        table = Table.of(rows, {})
        lesson = Lesson(ALL, table.values, np.array(truth, int), (), table.names)
        return fit_trees(
            [lesson], apart, monotone_constraints=[int(one in rising) for one in table.names], **CONFIDENCE
        )

    return refitted(
        models,
        [trial for trial in trials if trial.choices],
        lambda seen: {"right": trees(choice for one in seen if not one.is_absent for choice in one.choices)},
        lambda seen: {"absent": trees(((one.choices[0][0], one.is_absent) for one in seen), OF_ABSENCE)},
    )


def report(trials: list[Trial], models: Models) -> None:
    """Record the figures of each set by cross-validation."""
    tallies, reliability = defaultdict(Tally), Reliability()
    for trial in trials:
        tally, features = tallies[trial.set], [features for features, _ in trial.choices]
        at, confidence = weighed(features, models[trial.fold], trial.is_objected) if features else (None, 0)
        is_right, is_sure = at is not None and trial.choices[at][1], at is not None and confidence >= SURE
        if at is not None:
            reliability.add(confidence, is_right)
        if trial.is_absent:
            tally.mark("declined", at is None)
        else:
            tally.mark("right", is_right)
            tally.mark("answered", is_sure)
            tally.mark("refused", at is None)
        if is_sure:
            tally.mark("answered right", is_right)
    columns = ("right", "answered", "answered right", "refused", "declined")
    sets = [
        {"set": name} | {column: tally.get(column) for column in columns} for name, tally in sorted(tallies.items())
    ]
    overall = {"held out": "the planner's answer"} | reliability.row()
    record("training-planner", [*(("planner", row) for row in sets), ("held-out", overall)])


def fit_planner(studies: Sequence[Study]) -> tuple[Weights, list[Trial]]:
    models = dict.fromkeys(range(FOLDS + 1), Weights(*[None] * len(Weights.__match_args__)))
    with Shards(shard_of, studies) as shards:
        models = refitted(models, shards.gathered(operation_lessons), lambda seen: {"phrases": fit_operations(seen)})
        models = refitted(
            models,
            shards.gathered(operand_lessons, models),
            lambda seen: {"operand_trees": fit_trees(seen, apart, **TREES)},
            lambda seen: {"operand_net": fit_net(seen, apart, 6, 1)},
        )
        models = refitted(
            models,
            shards.gathered(plan_lessons, models),
            lambda seen: {"plan_trees": fit_trees(seen, competing, monotone_constraints=_rising(seen), **TREES)},
            lambda seen: {"plan_net": fit_net(seen, competing, 8, 5)},
        )
        trials = shards.gathered(rehearsals, models)
    report(trials, models := with_confidence(trials, models))
    return models[ALL], trials
