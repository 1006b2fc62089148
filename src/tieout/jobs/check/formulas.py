"""Arithmetic that a sentence writes out, as in "rose 12% ((1,234 - 1,102) / 1,102)". Its operands have no subject."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate, pairwise

from tieout.calc import execute, parse
from tieout.core.amounts import PERCENT, Amount
from tieout.core.errors import CalculationError
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.token import Token

_JOINT = re.compile(r"[\s)]*([-−–+*/×÷]|(?<= )x(?= ))[\s(]*")
_SURELY_ARITHMETIC = re.compile(r" [+*/×÷x] |\)\s*[/*×÷]|=$")  # a lone dash or slash may be a range or a list
_EQUALS = re.compile(r"\s*[=≈]\s*")
_SYMBOLS = str.maketrans("−–×x÷", "--**/")
_SCALES = tuple(Decimal(1000) ** power for power in range(4))


@dataclass(frozen=True, slots=True)
class Formula:
    start: int
    end: int
    operands: tuple[Figure, ...]
    program: str  # over x0, x1 and so on
    result_at: int | None  # where the figure after its equals sign starts

    def gives(self, amount: Amount) -> bool:
        """Whether it comes to an amount. A percentage may be written with or without its "× 100"."""
        inputs = {f"x{at}": replace(operand.amount, unit=None) for at, operand in enumerate(self.operands)}
        try:
            result = execute(parse(self.program), inputs).value
        except CalculationError:
            return False
        assert isinstance(result, Amount)
        factors = (Decimal(1), Decimal(100)) if amount.unit == PERCENT else _SCALES
        return any(abs(result.value * factor - amount.value) <= amount.slack for factor in factors)


def formulas_in(text: str, tokens: Sequence[Token]) -> list[Formula]:
    """None where a sentence has no other figure, for then they may be a list of claims."""
    figures = [token.figure for token in tokens if token.figure]
    found = [formula for run in _runs(text, figures) if len(run) > 1 and (formula := _formula(text, run))]
    return found if sum(len(formula.operands) for formula in found) < len(figures) else []


def stands_for(operand: Amount, amount: Amount) -> bool:
    """An operand is often copied from a table, without that table's scale."""
    scales = _SCALES if operand.scale == 1 else _SCALES[:1]
    return any(abs(abs(operand.value) * scale - abs(amount.value)) <= operand.slack * scale for scale in scales)


def _runs(text: str, figures: Sequence[Figure]) -> Iterator[list[Figure]]:
    run: list[Figure] = []
    for figure in figures:
        if run and _JOINT.fullmatch(text, run[-1].end, _start_of(figure, text)):
            run.append(figure)
        else:
            yield run
            run = [figure]
    yield run


def _start_of(figure: Figure, text: str) -> int:
    """A plus before it was read as its sign."""
    return figure.start + (text[figure.start] == "+")


def _formula(text: str, run: Sequence[Figure]) -> Formula | None:
    joints = [text[a.end : _start_of(b, text)] for a, b in pairwise(run)]
    program = "x0" + "".join(f"{joint.translate(_SYMBOLS)}x{at}" for at, joint in enumerate(joints, 1))
    start, end = run[0].start, run[-1].end
    while text[start - 1 : start] == "(" and not _is_closed(program):
        program, start = f"({program}", start - 1
    while text[end : end + 1] == ")" and program.count("(") > program.count(")"):
        program, end = f"{program})", end + 1
    equals = _EQUALS.match(text, end)
    if not _SURELY_ARITHMETIC.search(text[start:end] + "=" * bool(equals)):
        return None
    return Formula(start, end, tuple(run), program, equals.end() if equals else None)


def _is_closed(program: str) -> bool:
    """Whether each closing bracket has its opening one."""
    return min(accumulate((character == "(") - (character == ")") for character in program)) >= 0
