"""How well ask answers, what its validator adds, and how fast it is: python benchmarks/asking.py DATA [SET...]"""

import re
import sys
import time
from decimal import Decimal
from pathlib import Path
from statistics import median

from cases import Tally, cases, is_same_answer, loaded

import tieout
from tieout.core.errors import CalculationError
from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.chain import Chain
from tieout.jobs.ask.dialogue import Dialogue
from tieout.jobs.ask.extractor import Search
from tieout.jobs.ask.judgement import decide
from tieout.jobs.ask.message import read_message
from tieout.jobs.ask.operands import Operand
from tieout.jobs.ask.planner import ROUNDS, Planner, RankedPlan, turn_of
from tieout.jobs.ask.proposals import plan_of
from tieout.jobs.ask.validator import criticise
from tieout.jobs.ask.weights import shipped
from tieout.match.quantities import CONSTANTS

SETS = ("filing-questions", "interim-questions", "convfinqa", "financebench", "ask-reports", "ask-statistics")
LONG_FILING = 150  # pages
NUMBER = re.compile(r"(?<![\w.])(-?)\$?(\d[\d,]*(?:\.\d+)?)%?")


def accuracy(name: str, labelled: list[dict], rounds: int, times: list[float], models=None) -> Tally:
    tally = Tally()
    for case in labelled:
        sources = loaded(*case["files"])
        dialogue = Dialogue(sources._fields, rounds, models)
        for turn in case["turns"]:
            started = time.process_time()
            answer = dialogue.answer(turn["question"])
            if rounds and sources._sources[0].document.page_count >= LONG_FILING:
                times.append(time.process_time() - started)
            tally.mark("right", right := is_same_answer(answer.value, turn, name == "convfinqa"))
            if turn["answer"] is None:
                tally.mark("declined", right)
            else:
                tally.mark("answered", answer.status == "answered")
            if answer.status == "answered":
                tally.mark("answered right", right)
            if rounds:
                tally.mark("text passes check", tieout.check(answer.text, sources, require_citations=True).ok)
    return tally


def recorded_plan(calculation: str, search: Search) -> Plan:
    """Each number is taken for the likeliest operand that is printed with its digits."""
    ranked, known = sorted(search.operands, key=lambda one: -one.score - bool(one.turn)), {}

    def named(found: re.Match) -> str:
        number = Decimal(found[2].replace(",", ""))
        operand = next((one for one in ranked if prints(one, number)), None)
        if not operand or (number in CONSTANTS and operand.score < 0.2):
            return f"{found[1]}{number}"
        return next((name for name, one in known.items() if one is operand), None) or keep(operand)

    def keep(operand: Operand) -> str:
        known[name := f"x{len(known)}"] = operand
        return name

    return plan_of(NUMBER.sub(named, calculation.partition("=")[0].replace("÷", "/")), known)


def prints(operand: Operand, number: Decimal) -> bool:
    """An earlier answer may have been rounded, or cut short."""
    amount = operand.quantity.amount
    slack = Decimal(0) if operand.quantity.fact else Decimal(1).scaleb(number.as_tuple().exponent)
    forms = (
        abs(amount.value) * factor for factor in (1, 1 / Decimal(amount.scale), Decimal("0.01"), *[100] * bool(slack))
    )
    return any(abs(form - number) <= min(slack, number / 50) for form in forms)


def on_recorded(labelled: list[dict]) -> Tally:
    """A model's recorded calculations, each after its own earlier ones."""
    tally = Tally()
    for case in labelled:
        turns = []
        for turn in case["turns"]:
            index = loaded(*case["files"])._index
            search, said = (
                Search.after(turns, read_message(turn["question"], index).questions[-1], index),
                turn["recorded"],
            )
            ours = decide(Planner(search, shipped(), Chain()).outcome(), shipped())
            try:
                plan = recorded_plan(said["calculation"], search)
                rejected = bool(criticise(plan, search))
            except CalculationError:
                plan, rejected = None, True
            kind = "right ones rejected" if is_same_answer(said["answer"], turn, True) else "wrong ones caught"
            theirs = {"answer": float(said["answer"])} if re.fullmatch(r"-?[\d.]+", said["answer"]) else said
            disputed = ours.status == "answered" and not is_same_answer(ours.readings[0].plan.value, theirs, True)
            tally.mark(kind, rejected)
            tally.mark(f"{kind}, with the planner's second opinion", rejected or disputed)
            turns.append(turn_of(search, RankedPlan(plan, 1, {}) if plan else next(iter(ours.readings), None)))
    return tally


def main(data: Path, names: list[str]) -> None:
    times: list[float] = []
    for name in names:
        print(f"{name}: {accuracy(name, cases(data, name), ROUNDS, times)}")
        print(f"{name}, with no validator: {accuracy(name, cases(data, name), 0, times)}")
    if "convfinqa" in names:
        print(f"validator on recorded answers: {on_recorded(cases(data, 'convfinqa'))}")
    if times:
        print(
            f"a turn on a filing of {LONG_FILING} pages or more: median {1000 * median(times):.0f} ms, of {len(times)}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or list(SETS))
