"""Labelled conversations as the planner meets them. Earlier turns are given their right answers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from labels import Gold

from tieout.jobs.ask.calculator import Plan, prescribe, propose
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.message import read_message
from tieout.jobs.ask.operand_features import operand_features, phrases_of
from tieout.jobs.ask.planner import RankedPlan, turn_of
from tieout.jobs.ask.question import Question
from tieout.jobs.ask.supervisor import Turn
from tieout.jobs.ask.weights import buckets_of
from tieout.match import Index
from tieout.match.columns import Columns
from tieout.match.trees import Table
from tieout.programs.operations import LEVEL, MAX, MIN, OPERATIONS

# Of two programs that give an answer, the plainer is taken to be the one that was meant.
_PLAINNESS = {one: 0.1 if at < 12 else 0.01 for at, one in enumerate(OPERATIONS)} | {LEVEL: 0.5, MAX: 0.01, MIN: 0.01}


@dataclass
class Example:
    search: Search
    gold: Gold
    fold: int
    operation: int | None  # its place in OPERATIONS, if a program gives the answer
    buckets: list[int]
    table: Table  # of its operands
    needed: np.ndarray  # for each operand, whether the answer needs it

    @property
    def features(self) -> Columns:
        return dict(zip(self.table.names, self.table.values.T.astype(np.float64), strict=True))


def search_for(turn: dict, index: Index, earlier: list[Turn]) -> Search:
    return Search.after(earlier, read_message(turn["question"], index).questions[-1], index)


def examples_of(case: dict, index: Index, fold: int) -> Iterator[Example]:
    turns = []
    for turn in case["turns"]:
        request, plan = (search := search_for(turn, index, turns)).request, None
        if turn["answer"] is not None:
            gold, features = Gold(turn, case["set"], request.question), operand_features(search)
            plan = _right_plan(search, gold, features)
            needed = np.array([gold.may_use(operand) for operand in search.operands])
            if not _is_misleading(case, plan, request.question):
                operation = OPERATIONS.index(plan.draft.operation) if plan else None
                yield Example(
                    search,
                    gold,
                    fold,
                    operation,
                    buckets_of(phrases_of(request)),
                    Table.of_columns(features, {}),
                    needed,
                )
        turns.append(turn_of(search, plan and RankedPlan(plan, 1)))


def _is_misleading(case: dict, plan: Plan | None, question: Question) -> bool:
    """FinQA often answers "what was the increase?" in percent. The other sets do not, nor do people expect it."""
    is_relative = question.says("percent", "rate", "return", "portion", "ratio") or "growth" in question.words
    return case["set"] == "train-questions" and bool(plan) and plan.kind == "growth" and not is_relative


def _right_plan(search: Search, gold: Gold, features: Columns) -> Plan | None:
    """Return of the programs that give the answer the one over the labelled numbers that best fit the words."""
    for operand, recall, asked in zip(search.operands, features["near_recall"], features["year_asked"], strict=True):
        hunch = operand.relevance.merged + operand.relevance.own + recall + (asked == 1) + 2 * bool(operand.turn)
        operand.score = 0.6 + hunch / 20
    if called := next(filter(gold.is_right, prescribe(search, _PLAINNESS)), None):
        return called
    allowed, first = [operand for operand in search.operands if gold.may_use(operand)], None
    for plan in filter(gold.is_built_as, propose(search, allowed, _PLAINNESS)):
        if gold.is_all_used_by(plan):
            return plan
        first = first or plan
    return first
