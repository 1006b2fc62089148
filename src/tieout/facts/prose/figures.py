"""The numbers of a sentence as amounts, in digits or in words, and the ones that are only names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.amounts import PERCENT, Amount
from tieout.core.numbers import Convention, find_numbers
from tieout.core.units import CURRENCIES, Measure, measure_around
from tieout.facts.grammar import GROWTHS, NAMES, NUMBERS, SHARES

_LETTER_SCALE = re.compile(r"(k|mm?|b)\b(?![2²])")
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")  # money has none, so these are thousands
_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9}
_MINUS_BEFORE = re.compile(r"(?:^|[\s(])([-+]) ?$")
_ARTICLES = ("a", "one", "en", "ett", "ein", "eine", "einen")


@dataclass(frozen=True, slots=True)
class Figure:
    """`digits` is the span of the number itself, within the span that includes its unit."""

    amount: Amount
    start: int
    end: int
    digits: tuple[int, int]
    signed: bool = False  # written with a plus or a minus
    worded: bool = False
    told_as: str | None = None  # "share" for "a third", "growth" for "doubled"


def find_names(folded: str) -> Iterator[tuple[str, int, int]]:
    """Numbers that measure nothing, each with what it is."""
    for kind, pattern in NAMES.items():
        yield from ((kind, *found.span()) for found in pattern.finditer(folded))


def find_figures(text: str, folded: str, convention: Convention) -> Iterator[Figure]:
    for number in find_numbers(folded, convention):
        measure, start, end = measure_around(folded, number.start, number.end)
        is_money = measure.unit in CURRENCIES and not measure.scale and "per" not in folded[end : end + 5]
        if is_money and convention.decimal_guessed and _THREE_DECIMALS.fullmatch(folded, number.start, number.end):
            number = number._replace(value=Decimal(re.sub("[.,]", "", folded[number.start : number.end])))
        letter = _LETTER_SCALE.match(folded, number.end) if not measure.scale else None
        if letter and (start < number.start or text[number.end].islower()):  # "$3M" and "3m", but not the name "3M"
            measure, end = Measure(measure.unit, _LETTERS[letter[1]]), letter.end()
        value, sign = number.value, _MINUS_BEFORE.search(folded, max(0, start - 3), start)
        closing = ")" if start < number.start - 1 else ")%"  # "$(5) million" and "(5)%" are negative; "(5)" is not
        if sign and (sign[1] == "+" or (start < number.start and sign.end(1) == start)):  # "+5" and "-$5"
            value, start = (-value if sign[1] == "-" else value), sign.start(1)
        elif folded[number.start - 1 : number.start] == "(" and folded.startswith(closing, number.end):
            after, _, end = measure_around(folded, number.end + 1, number.end + 1)
            value, measure, start = -value, after.within(measure), min(start, number.start - 1)
        amount = Amount.printed(value, measure.unit, measure.scale or 1)
        first = number.start + (not folded[number.start].isdigit() and folded[number.start] != ".")
        yield Figure(amount, start, end, (first, number.end), value < 0 or folded[start] == "+")


def find_worded(folded: str, words: Sequence[re.Match[str]]) -> Iterator[Figure]:
    texts = [word[0] for word in words]
    for at, word in enumerate(words):
        for book, told_as in ((GROWTHS, "growth"), (SHARES, "share")):
            if found := book.at(texts, at):
                end, following = words[at + found[1] - 1].end(), texts[at + found[1] : at + found[1] + 1]
                if told_as == "growth" or following in (["of"], ["av"], ["der"], ["des"]):
                    value = Decimal(found[0])
                    amount = Amount(value, PERCENT, 1, abs(value) / 10)
                    yield Figure(amount, word.start(), end, (word.start(), end), worded=True, told_as=told_as)
        if number := NUMBERS.at(texts, at) or ((1, 1) if word[0] in _ARTICLES else None):
            span = word.start(), words[at + number[1] - 1].end()
            measure, start, end = measure_around(folded, *span)
            if word[0] not in _ARTICLES or (measure.scale or 1) > 1 or (measure.unit == PERCENT and word[0] != "a"):
                amount = Amount.printed(Decimal(number[0]), measure.unit, measure.scale or 1)
                yield Figure(amount, start, end, span, worded=True)
