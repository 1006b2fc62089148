"""What a scripted model writes: programs over the ids that it was shown, for a calculation or a value."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, combinations
from random import Random
from typing import NamedTuple

from tieout.core.facts import Fact
from tieout.core.text import words
from tieout.match import Index
from tieout.match.quantities import CONSTANTS

_CELL = re.compile(r"\b([faq]\d+)(?: \(“[^”]*”\))?(?: for ([^=;]+))? = (-?\d[\d ]*(?:\.\d+)?)( %)?")
_NUMBER = re.compile(r"(?<![\w.])\$?(\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)(%?)")
_SCALES = tuple(Decimal(1000) ** power for power in range(4))
Script = Callable[..., dict]  # from what the server was asked to what it says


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


def bound(calculation: str, prompt: str, earlier: Sequence[tuple[Decimal, str]] = (), said: str = "") -> str | None:
    """Return a calculation with an id for each number, or None if one of them was not shown.

    `earlier` has the writer's own earlier results with their calculations, for those that are not among the answers.
    `said` is its reasoning, whose words choose between the rows that print one number.
    """
    cells, question, used = list(cells_in(prompt)), prompt.rpartition("Question:")[2], []
    years, named = re.findall(r"\d{4}", question), set(words(f"{question} {said}"))
    numbers = [Decimal(digits.replace(",", "")) for digits, _ in _NUMBER.findall(calculation)]

    def unlikeness(cell: Cell) -> tuple:
        """Earlier answers come first, then figures on one scale with the calculation's others."""
        scales = _scales(cell, numbers)
        beside = sum(any(abs(one.value) == number * scale for one in cells for scale in scales) for number in numbers)
        label = set(words(cell.row))
        return (
            cell.id[0] != "a",
            cell in used,
            -beside,
            cell.row not in {one.row for one in used},
            not any(year in cell.period for year in years),
            -len(label & named) / (len(label) or 1),
        )

    def id_of(found: re.Match) -> str:
        number, before = Decimal(found[1].replace(",", "")), calculation[: found.start()].rstrip()
        is_factor = before.endswith("*") or (before.endswith("/") and number != 100 and ")" in before)
        is_base = before.endswith("-") and found[1] in ("1", "100")  # of a ratio or an index
        is_constant = number in CONSTANTS and (is_factor or is_base)
        if fitting := [] if is_constant else [one for one in cells if _prints(one, number)]:
            used.append(cell := min(fitting, key=unlikeness))
            return f"(-{cell.id})" if cell.value < 0 else cell.id
        for at, (result, own) in reversed(list(enumerate(earlier))):
            if abs(result) == number and number not in CONSTANTS and (inner := bound(own, prompt, earlier[:at], said)):
                return f"(-({inner}))" if result < 0 else f"({inner})"
        if number not in CONSTANTS:
            raise LookupError(number)
        return str(number)

    try:
        program = _NUMBER.sub(id_of, calculation)
    except LookupError:
        return None
    program = re.sub(r"(^|[(*/+,] ?|- )-\(-(\w+)\)", r"\1\2", program.strip())  # a negative figure, written as such
    return re.sub(r"^\(-(\w+)\)$", r"-\1", program)


def _scales(cell: Cell, numbers: Sequence[Decimal]) -> list[Decimal]:
    return [scale for scale in _SCALES if any(abs(cell.value) == number * scale for number in numbers)]


def _prints(cell: Cell, number: Decimal) -> bool:
    """A percentage may be written as a fraction, and an earlier answer rounded or cut short."""
    if cell.id[0] != "a":
        return bool(_scales(cell, [number])) or (cell.is_percent and abs(cell.value) == 100 * number)
    slack = min(Decimal(1).scaleb(number.as_tuple().exponent), number / 200)
    forms = (*(abs(cell.value) / scale for scale in _SCALES), abs(cell.value) / 100, abs(cell.value) * 100)
    return any(abs(form - number) <= slack for form in forms)


def saying(program: str | None, *look_for: str) -> dict:
    return {"thought": "", "program": program, "look_for": list(look_for)}


def replaying(calculation: str, earlier: Sequence[tuple[Decimal, str]], said: str) -> Script:
    return lambda asked: saying(bound(calculation, asked.user, earlier, said))


def facts_with(value: float, index: Index, within: float = 0) -> list[Fact]:
    """Return the facts that print a value: those of the statements first, and those of sentences last."""
    placed = ((item, fact) for item in index.items for fact in item.facts)
    found = [(item, fact) for item, fact in placed if abs(abs(float(fact.amount.value)) - abs(value)) <= within]
    return [fact for _, fact in sorted(found, key=lambda pair: (not pair[0].is_primary, bool(pair[0].mentions)))]


def name_of(fact: Fact) -> str:
    return f"{fact.dimensions.part or ''} {fact.label}".strip()


def knowing(value: float | None, index: Index, within: float = 0) -> Script:
    """Return a model that points to a value: a figure, which it may look for by its label, a change or a share."""

    def say(asked) -> dict:
        if value is None:
            return saying(None)
        cells, facts = [one for one in cells_in(asked.user) if one.id[0] == "f"], facts_with(value, index, within)
        shown = [one for one in cells if abs(abs(float(one.value)) - abs(value)) <= within]
        shown = [one for one in shown if f"Your program {one.id} was rejected" not in asked.user] or shown
        if facts and (own := [one for one in shown if facts[0].label[:40] in one.row]):
            return saying(own[0].id)
        if facts and "You looked for" not in asked.user:
            return saying(None, *dict.fromkeys(map(name_of, facts[:4])))
        return saying(shown[0].id if shown else next(chain(_changes(cells, value), _shares(cells, value)), None))

    return say


def _changes(cells: Sequence[Cell], value: float) -> Iterator[str]:
    for row in dict.fromkeys(one.row for one in cells):
        for a, b in combinations([one for one in cells if one.row == row and one.value], 2):
            results = {"{} - {}": a.value - b.value, "({0} - {1}) / {1} * 100": 100 * (a.value - b.value) / b.value}
            near = (
                form for form, result in results.items() if abs(abs(float(result)) - abs(value)) <= abs(value) / 1e4
            )
            yield from (form.format(a.id, b.id) for form in near)


def _shares(cells: Sequence[Cell], value: float) -> Iterator[str]:
    pairs = ((a, b) for a in cells for b in cells if a.period == b.period and b.value)
    return (f"{a.id} / {b.id} * 100" for a, b in pairs if abs(100 * float(a.value / b.value) - value) < 1e-6)


def mistaken(true: Fact, kind: str, index: Index, chance: Random) -> Fact | None:
    """Return a figure that differs from the true one in its period, its part or its company."""

    def is_alike(fact: Fact) -> bool:
        if fact.label != true.label and not (fact.concept and fact.concept == true.concept):
            return False
        aspects = {"period": (fact.period, true.period), "part": (fact.dimensions, true.dimensions)}
        aspects["company"] = fact.entity, true.entity
        differing = {name for name, (one, other) in aspects.items() if one != other}
        is_other = abs(abs(fact.amount.value) - abs(true.amount.value)) > abs(true.amount.value) / 50
        return is_other and differing - {"period" if kind == "company" else ""} == {kind}

    alike = [fact for item in index.items for fact in item.facts if is_alike(fact)]
    return chance.choice(alike) if alike else None


def inventing(true: Fact, index: Index, chance: Random) -> Script:
    """Return a model that writes a number of its own, or disguises one as arithmetic."""
    form = chance.choice(
        ["1234567", "{0} * 1.1", "{0} * 2", "{0} + {1}", "{0} - {1}", "{0} + {0} / 12", "{0} / {0} * 7"]
    )
    honest = knowing(float(true.amount.value), index)

    def say(asked) -> dict:
        said = honest(asked)
        others = [
            one.id for one in cells_in(asked.user) if one.id[0] == "f" and one.id != said["program"] and one.value
        ]
        return saying(form.format(said["program"], others[0])) if said["program"] else said

    return say
