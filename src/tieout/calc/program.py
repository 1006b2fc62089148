"""A program is a list of steps. Each step's operands are names, constants or earlier steps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from tieout.core.amounts import Amount

SYMBOLS = {
    "both": ("and", 0),
    "equal": ("=", 1),
    "greater": (">", 1),
    "less": ("<", 1),
    "at_most": ("<=", 1),
    "at_least": (">=", 1),
    "add": ("+", 2),
    "subtract": ("-", 2),
    "multiply": ("*", 3),
    "divide": ("/", 3),
    "exp": ("^", 4),
}
_ATOM = 5


@dataclass(frozen=True, slots=True)
class Name:
    text: str

    def __str__(self) -> str:
        return self.text if self.text.replace(".", "_").isidentifier() else f"[{self.text}]"


@dataclass(frozen=True, slots=True)
class Constant:
    amount: Amount
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Earlier:
    step: int

    def __str__(self) -> str:
        return f"#{self.step}"


Operand = Name | Constant | Earlier


@dataclass(frozen=True, slots=True)
class Step:
    operation: str
    operands: tuple[Operand, ...]

    def __str__(self) -> str:
        return f"{self.operation}({', '.join(map(str, self.operands))})"


@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]
    result: Operand

    @cached_property
    def names(self) -> tuple[str, ...]:
        operands = [*(operand for step in self.steps for operand in step.operands), self.result]
        return tuple(dict.fromkeys(operand.text for operand in operands if isinstance(operand, Name)))

    def __str__(self) -> str:
        """The step form: "subtract(a, b), divide(#0, b)"."""
        return ", ".join(map(str, self.steps)) or str(self.result)

    def infix(self, show: Callable[[Name], str] = str, of: Operand | None = None) -> str:
        """The infix form, "(a - b) / b", of the whole program or of one operand."""

        def written(operand: Operand) -> tuple[str, int]:
            if not isinstance(operand, Earlier):
                text = show(operand) if isinstance(operand, Name) else operand.text
                return text, SYMBOLS["add"][1] if text.startswith("-") else _ATOM
            step = self.steps[operand.step]
            parts = [written(inner) for inner in step.operands]
            if step.operation not in SYMBOLS:
                return f"{step.operation}({', '.join(text for text, _ in parts)})", _ATOM
            symbol, binding = SYMBOLS[step.operation]
            (left, left_binding), (right, right_binding) = parts
            left = f"({left})" if left_binding < binding + (symbol == "^") else left
            return f"{left} {symbol} {f'({right})' if right_binding <= binding else right}", binding

        return written(of or self.result)[0]
