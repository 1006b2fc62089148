"""What a scripted model writes: a calculation in printed numbers, as a program over the ids that it was shown."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from tieout.match.quantities import CONSTANTS

_CELL = re.compile(r"\b([faq]\d+)(?: \(“[^”]*”\))?(?: for ([^=;]+))? = (-?\d[\d ]*(?:\.\d+)?)( %)?")
_NUMBER = re.compile(r"(?<![\w.])\$?(\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)(%?)")
_SCALES = tuple(Decimal(1000) ** power for power in range(4))


class Cell(NamedTuple):
    id: str
    row: str
    period: str
    value: Decimal
    is_percent: bool


def cells_in(prompt: str) -> Iterator[Cell]:
    for line in prompt.splitlines():
        row = re.split(r": [faq]\d+\b", line)[0]
        for name, period, digits, percent in _CELL.findall(line):
            yield Cell(name, row, period, Decimal(digits.replace(" ", "")), bool(percent))


def bound(calculation: str, prompt: str, earlier: Sequence[tuple[Decimal, str]] = ()) -> str | None:
    """Return a calculation with an id for each number, or None if one of them was not shown.

    `earlier` has the writer's own earlier results with their calculations, for those that are not among the answers.
    """
    cells, years, used = list(cells_in(prompt)), re.findall(r"\d{4}", prompt.rpartition("Question:")[2]), []

    def named(found: re.Match) -> str:
        number, before = Decimal(found[1].replace(",", "")), calculation[: found.start()].rstrip()
        is_factor = before.endswith("*") or (before.endswith("/") and number != 100 and ")" in before)
        fitting = [] if number in CONSTANTS and is_factor else [one for one in cells if _prints(one, number)]
        if fitting:
            rows = {one.row for one in used}
            cell = min(
                fitting,
                key=lambda one: (
                    one.id[0] != "a" or number in CONSTANTS,
                    one in used,
                    one.row not in rows,
                    not any(y in one.period for y in years),
                ),
            )
            used.append(cell)
            return f"(-{cell.id})" if cell.value < 0 else cell.id
        for at, (result, own) in reversed(list(enumerate(earlier))):
            if abs(result) == number and number not in CONSTANTS and (inner := bound(own, prompt, earlier[:at])):
                return f"(-({inner}))" if result < 0 else f"({inner})"
        if number not in CONSTANTS:
            raise LookupError(number)
        return str(number)

    try:
        program = _NUMBER.sub(named, calculation)
    except LookupError:
        return None
    program = re.sub(r"(^|[(*/+,] ?|- )-\(-(\w+)\)", r"\1\2", program.strip())  # a negative figure, written as such
    return re.sub(r"^\(-(\w+)\)$", r"-\1", program)


def _prints(cell: Cell, number: Decimal) -> bool:
    """An earlier answer may have been rounded, cut short, or taken as a fraction."""
    if cell.id[0] != "a":
        return any(abs(cell.value) == number * scale for scale in _SCALES)
    slack = min(Decimal(1).scaleb(number.as_tuple().exponent), number / 200)
    forms = (*(abs(cell.value) / scale for scale in _SCALES), abs(cell.value) / 100, abs(cell.value) * 100)
    return any(abs(form - number) <= slack for form in forms)
