"""Train the ranker: python training/train.py DATA. It rewrites src/tieout/jobs/ask/weights.npz.

The data is ConvFinQA's and FinQA's training questions (Chen et al., 2022 and 2021; MIT licence), TAT-QA's development
questions (Zhu et al., 2021; CC BY 4.0), and conversations that conversations.py makes up. Each stage learns from what
the stage before says about pages that it has not seen, and so does confidence. What is printed is by cross-validation.
"""

import gc
import multiprocessing
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from conversations import generated
from learning import Lesson, apart, competing, each, fit_kinds, fit_net, fit_trees
from turns import FOLDS, Example, bundled, examples_of, fold_of, search_for, without_answer

from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.clues import question_clues
from tieout.jobs.ask.judgement import decide
from tieout.jobs.ask.planner import Outcome, Planner, turn_of
from tieout.jobs.ask.weights import Weights, table_of

from cases import Tally, cases, is_same_answer  # isort: skip - labels.py puts it on the path

SETS = ("train-conversations", "train-questions", "tatqa")
ALL = FOLDS  # the number of the models that have seen every fold
TREES = {"learning_rate": 0.1, "num_leaves": 48, "min_data_in_leaf": 30, "feature_fraction": 0.25, "extra_trees": True}
TREES |= {"rounds": 350, "lambda_l2": 3, "min_sum_hessian_in_leaf": 0.5}
SURENESS = TREES | {"rounds": 300, "learning_rate": 0.05, "num_leaves": 16, "lambda_l2": 10}
REMOTE = 5  # most operands are plainly beside the point, and only one in so many of those is kept
Models = dict[int, Weights]


class Trial(NamedTuple):
    set: str
    fold: int
    outcome: Outcome
    is_right: bool
    is_absent: bool


def refitted(models: Models, lessons: list, fit: Callable[[list], dict]) -> Models:
    """Each model learns from the folds that are not its own."""
    folds = sorted(models, reverse=True)
    parts = each(lambda fold: fit([one for one in lessons if one.fold != fold]), folds)
    return {fold: replace(models[fold], **part) for fold, part in zip(folds, parts, strict=True)}


def with_kinds(examples: list[Example], models: Models) -> Models:
    def fit(seen: list[Example]) -> dict:
        return {"phrases": fit_kinds([one.buckets for one in seen], [one.kind for one in seen])}

    return refitted(models, examples, fit)


def with_operands(examples: list[Example], models: Models) -> Models:
    chance, lessons = np.random.default_rng(0), []
    gaps = ("own_gap", "merged_gap", "side_gap", "recall_gap", "near_recall_gap")
    for one in (one for one in examples if one.needed.any()):
        shared = question_clues(one.search, models[one.fold].kinds(one.buckets))
        is_remote = np.array([max(row[gap] for gap in gaps) < -0.2 and row["track_ago"] < 0 for row in one.clues])
        truth = np.where(one.needed, 1, -REMOTE * is_remote)
        kept = (truth >= 0) | (chance.random(len(truth)) < 1 / REMOTE)
        lessons.append(Lesson(one.fold, table_of(one.clues, shared)[kept], truth[kept], one.buckets))
    names = [*examples[0].clues[0], *shared]

    def fit(seen: list[Lesson]) -> dict:
        return {"operand_trees": fit_trees(seen, apart, names, **TREES), "operand_net": fit_net(seen, apart, 7, 1)}

    return refitted(models, lessons, fit)


def choice(example: Example, models: Models) -> tuple[Lesson, list[str]] | None:
    """Its programs' table, and which of them are right."""
    planner, gold = Planner(example.search, models[example.fold], Chain(), example.clues), example.gold
    plans, clues = planner.candidates()
    truth = [gold.is_answered_by(p) and (gold.any_scale or gold.is_all_used_by(p)) for p in plans]
    if not any(truth):
        return None
    table = table_of(clues, planner.shared)
    return Lesson(example.fold, table, np.array(truth, np.float32), example.buckets), [*clues[0], *planner.shared]


def with_plans(examples: list[Example], models: Models) -> Models:
    lessons, (names, *_) = zip(*filter(None, each(lambda one: choice(one, models), examples)), strict=True)

    def fit(seen: list[Lesson]) -> dict:
        return {"plan_trees": fit_trees(seen, competing, names, **TREES), "plan_net": fit_net(seen, competing, 10, 5)}

    return refitted(models, lessons, fit)


def rehearsed(case: dict, models: Models) -> Iterator[Trial]:
    """Each turn as a user would meet it: after the conversation's own answers, right or wrong."""
    turns, fold = [], fold_of(case)
    for turn in case["turns"]:
        outcome = Planner(search := search_for(turn, case, turns), models[fold], Chain()).outcome()
        best, is_absent = next(iter(outcome.readings), None), turn["answer"] is None
        is_right = bool(best) and is_same_answer(best.plan.value, turn, case["set"] != "generated")
        yield Trial(case["set"], fold, replace(outcome, readings=()), is_right, is_absent)
        turns.append(turn_of(search.request, None if is_absent else best))


def with_confidence(trials: list[Trial], models: Models) -> Models:
    def trees(seen: list[Trial], truth: str):
        table = table_of([trial.outcome.clues for trial in seen], {})
        lesson = Lesson(ALL, table, np.array([getattr(trial, truth) for trial in seen], int))
        return fit_trees([lesson], apart, list(seen[0].outcome.clues), **SURENESS)

    def fit(seen: list[Trial]) -> dict:
        answerable = [one for one in seen if not one.is_absent]
        return {"right": trees(answerable, "is_right"), "absent": trees(seen, "is_absent")}

    return refitted(models, [trial for trial in trials if trial.outcome.clues], fit)


def report(trials: list[Trial], models: Models) -> None:
    tallies, bands = defaultdict(Tally), defaultdict(Tally)
    for trial in trials:
        tally, (status, confidence, _) = tallies[trial.set], decide(trial.outcome, models[trial.fold])
        if trial.is_absent:
            tally.mark("declined", status == "not_in_data")
            continue
        tally.mark("right", trial.is_right and status != "not_in_data")
        tally.mark("answered", status == "answered")
        tally.mark("refused", status == "not_in_data")
        if status == "answered":
            tally.mark("answered right", trial.is_right)
        if status != "not_in_data" and trial.set in SETS:
            bands[f"confidence from {min(4, int(confidence * 5)) / 5}"].mark("right", trial.is_right)
    print(*(f"{name}: {tally}" for name, tally in (*tallies.items(), *sorted(bands.items()))), sep="\n")


def save(model: Weights) -> None:
    parts = list(vars(model).items())[1:]
    arrays = {f"{name}.{key}": getattr(part, key) for name, part in parts for key in part.__match_args__}
    np.savez_compressed(
        Path(__file__).parent.parent / "src/tieout/jobs/ask/weights.npz", phrases=model.phrases, **arrays
    )


def labelled_in(data: Path, folder: Path) -> tuple[list[dict], list[dict]]:
    """The conversations, and some of their first questions on pages that have lost the answer."""
    public = [case | {"set": name} for name in SETS for case in cases(data, name)]
    unanswerable = filter(None, (without_answer(case, folder) for case in public[::8]))
    return [*public, *bundled([case for case in public if case["set"] != "tatqa"]), *generated(folder)], [*unanswerable]


def main(data: Path) -> None:
    gc.disable()  # what is made here lives to the end, and collecting would double the time
    with tempfile.TemporaryDirectory() as folder:
        labelled, unanswerable = labelled_in(data, Path(folder))
        examples = [example for case in labelled for example in examples_of(case)]
        models = dict.fromkeys(range(FOLDS + 1), Weights(*[None] * len(Weights.__match_args__)))
        for stage in (with_kinds, with_operands, with_plans):
            models = stage(examples, models)
        talks = each(lambda case: list(rehearsed(case, models)), [*labelled, *unanswerable])
    trials = [trial for talk in talks for trial in talk]
    models = with_confidence(trials, models)
    report(trials, models)
    save(models[ALL])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
