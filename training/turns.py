"""Labelled conversations into the tables that the models learn from. Earlier turns are given their right answers."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
from labels import Gold

from tieout.facts.source import Source
from tieout.jobs.ask.calculator import Plan, propose
from tieout.jobs.ask.clues import Clues, operand_clues, phrases_of
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.fields import Fields
from tieout.jobs.ask.message import read_message
from tieout.jobs.ask.planner import Reading, turn_of
from tieout.jobs.ask.question import Question, read_question
from tieout.jobs.ask.shapes import KINDS
from tieout.jobs.ask.supervisor import Turn
from tieout.jobs.ask.weights import buckets_of
from tieout.match.index import Index
from tieout.match.metrics import Metric
from tieout.read import read_file
from tieout.read.options import Options

FOLDS = 3
_BUNDLED = 12  # pages
_ANY_KIND = dict.fromkeys(KINDS, 0.1) | {"level": 0.5, "max": 0.01, "min": 0.01, "other": 0.02}


@dataclass
class Example:
    search: Search
    gold: Gold
    fold: int
    kind: int
    buckets: list[int]
    clues: list[Clues]
    needed: np.ndarray  # for each operand, whether the answer needs it


@cache
def source_of(file: Path) -> Source:
    return Source(read_file(file, Options()))


@cache
def sources_of(*files: Path) -> tuple[Index, tuple[Metric, ...]]:
    index = Index(sources := list(map(source_of, files)))
    return index, Fields(sources, index).figures if files[0].suffix == ".pdf" else ()


def search_for(turn: dict, case: dict, earlier: list[Turn]) -> Search:
    index, known = sources_of(*case["files"])
    return Search.after(earlier, read_message(turn["question"], index).questions[-1], index, known)


def fold_of(case: dict) -> int:
    """By page, so that no model is judged on a page that it has seen."""
    first = case["files"][0]
    return zlib.crc32((first.parent.name if case["set"] == "generated" else first.name).encode()) % FOLDS


def examples_of(case: dict) -> Iterator[Example]:
    turns = []
    for turn in case["turns"]:
        request = (search := search_for(turn, case, turns)).request
        gold = Gold(turn, case["set"] != "generated", request.question)
        plan = None
        if turn["answer"] is not None:
            clues = operand_clues(search)
            plan = _right_plan(search, gold, clues)
            needed = np.array([gold.may_use(operand) for operand in search.operands])
            kind = KINDS.index(plan.kind if plan else "other")
            if not _is_misleading(case, plan, request.question):
                yield Example(search, gold, fold_of(case), kind, buckets_of(phrases_of(request)), clues, needed)
        turns.append(turn_of(request, plan and Reading(plan, 1, {})))


def _is_misleading(case: dict, plan: Plan | None, question: Question) -> bool:
    """FinQA often answers "what was the increase?" in percent. The other sets do not, nor do people expect it."""
    is_relative = question.says("percent", "rate", "return", "portion", "ratio") or "growth" in question.words
    return case["set"] == "train-questions" and bool(plan) and plan.kind == "growth" and not is_relative


def _right_plan(search: Search, gold: Gold, clues: list[Clues]) -> Plan | None:
    """Of the programs that give the answer, the one over the labelled numbers that best fit the words."""
    for operand, row in zip(search.operands, clues, strict=True):
        hunch = row["merged"] + row["own"] + row["near_recall"] + (row["year_asked"] == 1) + 2 * bool(operand.turn)
        operand.score = 0.6 + hunch / 20
    allowed = [operand for operand in search.operands if gold.may_use(operand)]
    first = None
    for plan in filter(gold.is_built_as, propose(search, allowed, _ANY_KIND)):
        if gold.is_all_used_by(plan):
            return plan
        first = first or plan
    return first


def bundled(labelled: list[dict]) -> Iterator[dict]:
    """Real questions over a dozen pages of one year, as over a report: the subject changes, and some have no answer."""
    chance, pages = Random(0), defaultdict(list)
    for case in labelled:
        pages[case["files"][0]].append(case)

    def order(page: Path) -> tuple:
        years = (fact.period.year for item in sources_of(page)[0].items for fact in item.facts if fact.period)
        return fold_of(pages[page][0]), max(Counter(years).most_common(2), default=(0,))[0], chance.random()

    ordered = sorted(pages, key=order)
    for start in range(0, len(ordered) - 5 * _BUNDLED, 5 * _BUNDLED):
        files, outside = ordered[start : start + _BUNDLED], ordered[start + _BUNDLED : start + 2 * _BUNDLED]
        for first, second, other in zip(files, files[1:], outside, strict=False):
            talks = [pages[first][0]["turns"][:2], pages[second][-1]["turns"][:3]]
            talks.insert(chance.randint(0, 2), [pages[other][0]["turns"][0] | {"answer": None}])
            yield {"set": "bundled", "files": files, "turns": [turn for talk in talks for turn in talk]}


def without_answer(case: dict, folder: Path) -> dict | None:
    """The first question, on its page less every row and sentence that prints one of its numbers."""
    turn, [page] = case["turns"][0], case["files"]
    figures = Gold(turn, True, read_question("")).figures
    pieces = re.split(r"(?<=\n)|(?<=[a-z\d)]\. )(?![^\n]*\|)", page.read_text("utf-8"))

    def prints_one(piece: str) -> bool:
        return any(float(n.replace(",", "")) in figures for n in re.findall(r"\d[\d,]*(?:\.\d+)?", piece))

    kept = [piece for piece in pieces if not prints_one(piece)]
    if not 0 < len(pieces) - len(kept) <= 3:
        return None
    (path := folder / str(zlib.crc32(case["id"].encode())) / page.name).parent.mkdir(exist_ok=True)
    path.write_text("".join(kept), "utf-8")
    return case | {"set": "unanswerable", "files": [path], "turns": [turn | {"answer": None}]}
