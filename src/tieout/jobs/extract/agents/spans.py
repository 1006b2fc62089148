"""Where a piece of text prints a value of a given type."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.core.currencies import currencies_in, currency_of
from tieout.core.dates import find_dates
from tieout.core.numbers import DIGITS
from tieout.core.patterns import lazy
from tieout.core.text import bare
from tieout.core.units import Measure, find_currencies, is_amount, measure_around
from tieout.jobs.extract.agents.cells import Cell, Sheet
from tieout.jobs.extract.schema import NUMERIC, FieldSpec
from tieout.jobs.extract.values import Scalar, parse_value

_ALONE = r"(?<!\d)(?<!\d[.,/:'-])(?P<minus>(?<![^\s(:=$€£])-)?{}(?![/:-]?\d)(?:[.,:]--?)?"
_NUMBER = {True: lazy(_ALONE.format(DIGITS)), False: lazy(_ALONE.format(r"\d+(?:[.,']\d+)*"))}
_LIKE_MONEY = lazy(r"\d[.,]\d\d(?!\d)|\d[.,:]-|\d[ .,']\d{3}(?!\d)")
_SIDE = lazy(r"(?i)(?<=\d) ?[cd]r\b(?!\.? [a-z])")  # "Dr Lind" is a person
_IDENTIFIER = lazy(r"0\d+|\d{9,}")
_TOKEN = r"(?=[\w/.-]*\d)[^\W_]+(?:[/._-]+[^\W_]+)*"
_REFERENCE = lazy(rf"(?<![\w/-])(?=((?:[A-Z]{{1,4}} )?{_TOKEN}(?:(?: ?[/-] ?| )(?:[A-Z]{{1,4}} )?{_TOKEN}(?![\w:]))*))")
_IN_A_REFERENCE = lazy(r"[/_][A-Z]|[/_-]\d+(?![\d./:-])")
_GLUED_TO_LABEL = lazy(r"(?i)(?:no|nr|nummer|\bref)\.")
_PART_OF_AN_AMOUNT = lazy(r"(?<![\w./-])\d+[.,]\d\d(?![\w./-])|\d ?%|^\d[.,]\d")


class Span(NamedTuple):
    value: Scalar
    start: int
    end: int
    weak: bool = False  # its shape says little: a bare "12" for an amount or a reference, a currency with no number


def find_values(cell: Cell, spec: FieldSpec, sheet: Sheet) -> list[Span]:
    """From left to right. A reference is given once for each word with which it may start."""
    key = cell, spec.type, spec.unit, spec.positive
    if key not in sheet.found:
        sheet.found[key] = _values(cell.text, spec, sheet, cell.measure)
    return sheet.found[key]


def _values(text: str, spec: FieldSpec, sheet: Sheet, declared: Measure) -> list[Span]:
    if spec.type in NUMERIC:
        return list(_numbers(text, spec, sheet, declared)) if re.search(r"\d", text) else []
    if spec.type == "date":
        days = (day for day in find_dates(text, sheet.convention) if not _IN_A_REFERENCE.match(text, day.end))
        return [Span(day.value, day.start, day.end) for day in days if day.value]
    if spec.type == "currency":
        return [Span(code, start, end, weak) for code, start, end, weak in currencies_in(text, sheet.text)]
    if spec.type == "reference":
        return list(_references(text, sheet))
    starts = [0, *(colon.end() for colon in re.finditer(r": *", text))]
    return [Span(value, at, len(text)) for at in starts if (value := parse_value(text[at:], spec, sheet.convention))]


def _numbers(text: str, spec: FieldSpec, sheet: Sheet, declared: Measure) -> Iterator[Span]:
    whole = is_amount(text)
    for start, end in [(0, len(text))] if whole else _number_spans(text, sheet):
        printed = text[start:end]
        value = parse_value(printed, spec, sheet.convention, declared if whole else Measure(declared.unit))
        if not isinstance(value, Amount) or not re.search(r"\d", printed) or _IDENTIFIER.fullmatch(printed):
            continue
        sign = next((printed[a:b] for a, b in find_currencies(printed)), None)
        if sign and value.unit == currency_of(sign):
            value = replace(value, unit=currency_of(sign, sheet.text))
        elif spec.type == "amount" and not spec.unit and not sign and value.scale == 1:
            value = replace(value, unit=sheet.currency)
        weak = spec.type == "amount" and not sign and not _LIKE_MONEY.search(bare(printed))
        in_a_word = text[start - 1 : start].isalpha() and (weak or spec.type != "amount")
        if not in_a_word and not (weak and text[end:].strip(" .")):
            yield Span(value, start, end, weak)


def _number_spans(text: str, sheet: Sheet) -> Iterator[tuple[int, int]]:
    """Each number with its sign and unit."""
    folded = _without_dates(text, sheet)
    for number in _NUMBER[sheet.convention.spaces].finditer(folded):
        _, start, end = measure_around(text, *number.span())
        if start < number.start() and re.match(r" ?\d", text[end:]):  # "$5 $6": the second sign is the next number's
            end = number.end()
        if re.search(r"(?:^|[\s:])-$", folded[:start]):
            start -= 1
        end += len(side[0]) if (side := _SIDE.match(folded, end)) else 0
        bracketed = "(" in text[start : number.start()]
        yield start, end + (folded[end:] == "-" or (bracketed and text[end : end + 1] == ")"))


def _without_dates(text: str, sheet: Sheet) -> str:
    folded = bare(text)
    for day in find_dates(text, sheet.convention):
        if day.value:
            folded = _blanked(folded, day.start, day.end)
    return folded


def _references(text: str, sheet: Sheet) -> Iterator[Span]:
    folded = _GLUED_TO_LABEL.sub(lambda label: "|" * len(label[0]), bare(text))
    for day in find_dates(text, sheet.convention):  # a date is no reference, but may be a part of one
        joined = re.search(r"\w[/_-]?$", folded[: day.start]) or re.match(r"[/_-]?\w", folded[day.end :])
        if day.value and not joined and not text[day.start : day.end].isdigit():
            folded = _blanked(folded, day.start, day.end)
    for match in _REFERENCE.finditer(folded):
        start, end = match.span(1)
        if not _PART_OF_AN_AMOUNT.search(folded[max(0, start - 2) : end + 3]):
            like_street = re.fullmatch(r"\d{1,5}[A-Z]?", match[1]) and re.match(r",? [A-Z][^:#]*$", folded[end:])
            yield Span(text[start:end], start, end, weak=end - start < 3 or bool(like_street))


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "|" * (end - start) + text[end:]
