"""Which operands and programs a labelled turn calls for."""

import re
import sys
from pathlib import Path

from tieout.jobs.ask.calculator import Plan
from tieout.jobs.ask.operands import Operand
from tieout.jobs.ask.question import Question
from tieout.match.quantities import Quantity

sys.path.append(str(Path(__file__).parent.parent / "benchmarks"))
from calibration import Reliability
from cases import Tally, cases, is_same_answer
from page import record

__all__ = ["Gold", "Reliability", "Tally", "cases", "figures_in", "is_same_answer", "printed", "record"]

_NUMBER = re.compile(r"(const_)?(?<![#\d.])(\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)")


def printed(leaf: Quantity) -> float:
    """Without its sign and scale, as the sets write their programs."""
    return round(abs(float(leaf.amount.value)) / leaf.amount.scale, 4)


def figures_in(turn: dict) -> set[float]:
    """Return the printed figures that a labelled turn's program uses."""
    found = _NUMBER.findall(turn["program"] or str(turn["answer"]))
    return {round(float(digits.replace(",", "")), 4) for constant, digits in found if not constant}


class Gold:
    def __init__(self, turn: dict, origin: str, question: Question) -> None:
        self.turn, self.any_scale = turn, origin not in ("generated", "filings")
        found = _NUMBER.findall(turn["program"] or str(turn["answer"]))
        self.numbers = {round(float(digits.replace(",", "")), 4) for _, digits in found}
        self.figures = figures_in(turn) | self.numbers & {100}
        self.given = {printed(Quantity(number, None)) for number in question.numbers} & self.numbers

    def allows(self, leaf: Quantity) -> bool:
        if leaf.fact:
            return printed(leaf) in self.figures
        return printed(leaf) in self.numbers or float(leaf.amount.value) in self.numbers

    def may_use(self, operand: Operand) -> bool:
        return all(map(self.allows, operand.quantity.leaves))

    def is_right(self, plan: Plan) -> bool:
        """Where the scale must be right too, a program that the words call for is not right by chance."""
        return self.is_answered_by(plan) and (self.any_scale or bool(plan.draft.called) or self.is_all_used_by(plan))

    def is_built_as(self, plan: Plan) -> bool:
        return self.is_answered_by(plan) and all(map(self.allows, plan.quantity.leaves))

    def is_all_used_by(self, plan: Plan) -> bool:
        """The highest of some figures is also one of them, but looking that one up is not the program."""
        return self.figures - {100} <= {printed(leaf) for leaf in plan.quantity.leaves} | self.given

    def is_answered_by(self, plan: Plan) -> bool:
        """Where any scale will do, "times 1,000" must still have been done."""
        uses = {printed(leaf) for leaf in plan.quantity.leaves}
        is_scaled = self.given <= uses or (plan.kind == "product" and self.given == {100})
        return is_scaled and is_same_answer(plan.value, self.turn, self.any_scale)
