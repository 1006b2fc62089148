"""One grammar for ConvFinQA's steps, "subtract(a, b), divide(#0, b)", and for infix, "(a - b) / b"."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NoReturn

from tieout.calc.operations import OPERATIONS, OVER_LISTS
from tieout.calc.program import SYMBOLS, Constant, Earlier, Name, Operand, Program, Step
from tieout.core.amounts import PERCENT, Amount
from tieout.core.errors import CalculationError

_NUMBER = re.compile(r"(?:const_(m)?)?([0-9]+(?:\.[0-9]+)?|\.[0-9]+)(%)?(?![\w.])")
_NAME = re.compile(r"[^\W\d]\w*(?:\.\w+)*")
_QUOTED = re.compile(r"\[([^\]]+)\]")
_EARLIER = re.compile(r"#([0-9]{1,4})")
_ROW = re.compile(r"([^\[\]]+?), *none *\)")  # ConvFinQA names a row bare: table_sum(net sales, none)
_OPERATOR = re.compile(r"<=|>=|==|[-+*/^=<>]|and\b")
_BY_SYMBOL = {symbol: (operation, binding) for operation, (symbol, binding) in SYMBOLS.items()}
_COMPARING = SYMBOLS["equal"][1]
_DEEPEST, _MOST_STEPS = 50, 200


@lru_cache(maxsize=1024)
def parse(text: str) -> Program:
    return _Parser(text).program()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text.replace("−", "-").replace("×", "*"), 0, 0
        self.steps: list[Step] = []
        self.results: list[Operand] = []  # what #0, #1 and so on stand for

    def program(self) -> Program:
        self.results.append(self.expression())
        while self.take(","):
            self.results.append(self.expression())
        if self.text[self.at :].strip():
            self.fail("an operator")
        return Program(tuple(self.steps), self.results[-1])

    def expression(self, weakest: int = 0) -> Operand:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise CalculationError(f"the program nests deeper than {_DEEPEST} levels")
        left, compared = self.operand(), None
        while found := self.peek(_OPERATOR):
            operation, binding = _BY_SYMBOL[found[0].replace("==", "=")]
            if binding < weakest:
                break
            self.at = found.end()
            right = self.expression(binding + (operation != "exp"))
            if binding == _COMPARING and compared:  # a <= b <= c
                left = self.step("both", left, self.step(operation, compared, right))
            else:
                left = self.step(operation, left, right)
            compared = right if binding == _COMPARING else None
        self.depth -= 1
        return left

    def operand(self) -> Operand:
        if self.take("("):
            inner = self.expression()
            self.expect(")")
            return inner
        if self.take("-"):
            inner = self.expression(SYMBOLS["exp"][1])
            if isinstance(inner, Constant) and not inner.text.startswith("-"):
                return Constant(-inner.amount, f"-{inner.text}")
            return self.step("multiply", Constant(Amount(Decimal(-1)), "-1"), inner)
        if found := self.read(_NUMBER):
            return Constant(
                Amount(Decimal(found[2]) * (-1 if found[1] else 1), PERCENT if found[3] else None), found[0]
            )
        if found := self.read(_EARLIER):
            if int(found[1]) >= len(self.results):
                raise CalculationError(f"{found[0]} in {self.text!r} refers to a step that has not been run yet")
            return self.results[int(found[1])]
        if found := self.read(_QUOTED):
            return Name(found[1])
        found = self.read(_NAME) or self.fail("a number or a name")
        return self.call(found[0]) if self.take("(") else Name(found[0])

    def call(self, operation: str) -> Operand:
        if operation not in OPERATIONS and operation not in OVER_LISTS:
            known = ", ".join([*OPERATIONS, *OVER_LISTS])
            raise CalculationError(f"{operation!r} in {self.text!r} is not an operation; use one of {known}")
        row = self.peek(_ROW) if operation in OVER_LISTS else None
        if row and "table_" not in row[1]:
            self.at = row.end()
            return self.step(operation, Name(row[1].strip()))
        operands = [self.expression()]
        while self.take(","):
            operands.append(self.expression())
        self.expect(")")
        if operation in OPERATIONS and len(operands) != 2:
            raise CalculationError(f"{operation} in {self.text!r} takes two operands, not {len(operands)}")
        return self.step(operation, *operands)

    def step(self, operation: str, *operands: Operand) -> Earlier:
        if len(self.steps) == _MOST_STEPS:
            raise CalculationError(f"the program has more than {_MOST_STEPS} steps")
        self.steps.append(Step(operation, operands))
        return Earlier(len(self.steps) - 1)

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return pattern.match(self.text, self.at)

    def read(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self.at = found.end()
        return found

    def take(self, symbol: str) -> bool:
        return bool(self.read(re.compile(re.escape(symbol))))

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            self.fail(repr(symbol))

    def fail(self, wanted: str) -> NoReturn:
        raise CalculationError(f"expected {wanted} at character {self.at + 1} of {self.text!r}")
