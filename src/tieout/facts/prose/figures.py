"""The numbers of a sentence as amounts, in digits or in words, and the ones that are only names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.core.amounts import PERCENT, Amount
from tieout.core.numbers import Convention, find_numbers
from tieout.core.patterns import any_of
from tieout.core.units import CURRENCIES, MINOR_UNITS, SCALE_LETTERS, measure_around
from tieout.facts.grammar import CLASSES, GROWTHS, NAMES, NUMBER_WORDS, NUMBERS, SHARES

_WORD = re.compile(r"[^\W_]+")
_LETTERS = SCALE_LETTERS | {"-million": 10**6, "-billion": 10**9}  # "a $5-million loan"
_LETTERS_AFTER = re.compile(rf"({'|'.join(_LETTERS)})\b")
_INITIAL = re.compile(r"\d[A-Z]")  # one digit and a capital make a name, such as 5G
_GLUED_CODE = re.compile(rf"\b{any_of(map(str.lower, CURRENCIES))}(?=\d)")
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")  # money has none, so these are thousands
_THOUSAND = ("thousand", "tusen", "tausend")
_JOINTS = {"tausend": 1000, "tusen": 1000, "hundert": 100, "hundra": 100}
_HAS_JOINT = re.compile("|".join(_JOINTS))
_MINUS_BEFORE = re.compile(r"(?:^|[\s(])([-+]) ?$")
_CENTS = re.compile(  # "12c" may be a note's number
    r" (?:(?:us|euro) )?(?:cents?|ore|pence)\b| ?¢|p\b|(?:(?<=\.\d)|(?<=\.\d\d))c\b| ?[pc](?= (?:per|a) (?:\w+ )?share)"
)
_OF_EACH = re.compile(
    r"(?: \[[^]]*\])* (?:(?:out )?of|on|in|av|pa) (?:every|each|the|varje) (?:\w+ )?(?:dollar|euro|krona)"
)
_A_SHARE = re.compile(r" (?:an? (?:\w+ )?share\b(?! of| (?:re)?(?:purchase|buy|price|issue))|apiece\b)")
_PER_SHARE = re.compile(r" per (?:\w+ )?(?:share|aktie)\b")
_NAME_HAS = {  # spares most sentences the slowest patterns
    "a name": ("-", ":", "+", "(k)", "s&p", *(f".{digit}" for digit in range(10))),
    "a list number": (". ", ")"),
    "a web address": ("http", "www.", "@"),
    "a count of the writer's points": (
        "two ",
        "three ",
        "four ",
        "five ",
        "six ",
        "tva ",
        "tre ",
        "fyra ",
        "fem ",
        "ei ",
        "vier ",
    ),
    "a length of time": ("month", "week", "quarter", "manad", "monat", "year", " ar", "-ar", "jahr"),
    "an age": ("age ", "aged ", "ages ", "ald", "alter", "old", "aring", "jahrig"),
}
_OPENERS = {*CLASSES["one"], *NUMBERS.first_words, *GROWTHS.first_words, *SHARES.first_words}


@dataclass(slots=True, unsafe_hash=True)  # as `Token`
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
        if kind not in _NAME_HAS or any(map(folded.__contains__, _NAME_HAS[kind])):
            yield from ((kind, *found.span()) for found in pattern.finditer(folded))


def find_figures(text: str, folded: str, convention: Convention, taken: bytes | bytearray = b"") -> Iterator[Figure]:
    """Yield the numbers in digits, less those that stand alone where `taken` marks characters with a 1."""
    apart = _GLUED_CODE.sub("   ", folded)  # or "EUR9" would be a name
    for number in find_numbers(apart, convention):
        if 1 in taken[number.start : number.end] and not folded[number.end : number.end + 1].isalpha():
            continue
        measure, start, end = measure_around(folded, number.start, number.end)
        is_money = measure.unit in CURRENCIES and not measure.scale and "per" not in folded[end : end + 5]
        if is_money and convention.decimal_guessed and _THREE_DECIMALS.fullmatch(folded, number.start, number.end):
            number = number._replace(value=Decimal(re.sub("[.,]", "", folded[number.start : number.end])))
        letters = _LETTERS_AFTER.match(folded, number.end) if not measure.scale else None
        if letters and not (start == number.start and _INITIAL.fullmatch(text, start, letters.end())):
            after, _, end = measure_around(folded, letters.end(), letters.end())
            measure = after.within(measure)._replace(scale=_LETTERS[letters[1]])
        value, sign = number.value, _MINUS_BEFORE.search(folded, max(0, start - 3), start)
        closing = ")" if start < number.start - 1 else ")%"  # "$(5) million" and "(5)%" are negative; "(5)" is not
        if sign and (sign[1] == "+" or (start < number.start and sign.end(1) == start)):  # "+5" and "-$5"
            value, start = (-value if sign[1] == "-" else value), sign.start(1)
        elif folded[number.start - 1 : number.start] == "(" and folded.startswith(closing, number.end):
            after, _, end = measure_around(folded, number.end + 1, number.end + 1)
            value, measure, start = -value, after.within(measure), min(start, number.start - 1)
        amount = Amount.printed(value, measure.unit, measure.scale or 1)
        first = number.start + (not folded[number.start].isdigit() and folded[number.start] != ".")
        figure = Figure(amount, start, end, (first, number.end), value < 0 or folded[start] == "+")
        yield _per_share(_in_cents(figure, folded), folded)


def _in_cents(figure: Figure, folded: str) -> Figure:
    """ "14 cents of every dollar" is 14%, and any other 14 cents or 14p is 0.14."""
    if figure.amount.unit or not (cents := _CENTS.match(folded, figure.end)):
        return figure
    in_percent = _OF_EACH.match(folded, cents.end())
    amount = replace(figure.amount, unit=PERCENT) if in_percent else figure.amount.times(Decimal("0.01"))
    unit = amount.unit or MINOR_UNITS.get(cents[0].strip())
    return replace(figure, amount=replace(amount, unit=unit), end=cents.end())


def _per_share(figure: Figure, folded: str) -> Figure:
    """As in "$1.96 a share", and in "49 cents per share", whose currency is unsaid."""
    unit = figure.amount.unit
    is_price = figure.amount.scale == 1 and (unit in CURRENCIES or (not unit and figure.end > figure.digits[1]))
    if not is_price or not (per := _A_SHARE.match(folded, figure.end) or _PER_SHARE.match(folded, figure.end)):
        return figure
    return replace(figure, amount=replace(figure.amount, unit=f"{unit or ''}/share"), end=per.end())


def find_worded(folded: str) -> Iterator[Figure]:
    texts, has_joint = _WORD.findall(folded), _HAS_JOINT.search(folded)
    places = [at for at, text in enumerate(texts) if text in _OPENERS or (has_joint and _compound(text))]
    words = list(_WORD.finditer(folded)) if places else []
    for at in places:
        word = words[at]
        for book, told_as in ((GROWTHS, "growth"), (SHARES, "share")):
            if found := book.at(texts, at):
                end, following = words[at + found[1] - 1].end(), texts[at + found[1] : at + found[1] + 1]
                if told_as == "growth" or following in (["of"], ["av"], ["der"], ["des"]):
                    value = Decimal(found[0])
                    amount = Amount(value, PERCENT, 1, abs(value) / 10)
                    yield Figure(amount, word.start(), end, (word.start(), end), worded=True, told_as=told_as)
        is_article = word[0] in CLASSES["one"] and (NUMBERS.at(texts, at) or (0, 1))[1] == 1
        if number := _spelt(texts, at) or ((Decimal(1), 1) if is_article else None):
            span = word.start(), words[at + number[1] - 1].end()
            measure, start, end = measure_around(folded, *span)
            is_measured = (measure.scale or 1) > 1 or (measure.unit == PERCENT and word[0] != "a")
            if not is_article or is_measured or number[1] > 1:
                yield Figure(Amount.printed(number[0], measure.unit, measure.scale or 1), start, end, span, worded=True)


def _spelt(texts: Sequence[str], start: int) -> tuple[Decimal, int] | None:
    """A number in words, and how many it takes: "five thousand four hundred", "one point two"."""
    if start < len(texts) and (compound := _compound(texts[start])):
        return Decimal(compound), 1
    if start >= len(texts) or not (first := NUMBERS.at(texts, start)):
        return None
    value, at = Decimal(first[0]), start + first[1]
    joint = texts[at] if at < len(texts) else ""
    is_joined = joint in _THOUSAND or joint in ("point", "komma") or (joint == "and" and value >= 100)
    rest = _spelt(texts, at + is_joined) if is_joined or value >= 100 else None
    if not rest:
        return value, first[1]
    if joint in ("point", "komma"):
        return Decimal(f"{value}.{int(rest[0])}"), first[1] + 1 + rest[1]
    return value * (1000 if joint in _THOUSAND else 1) + rest[0], first[1] + is_joined + rest[1]


def _compound(word: str) -> int | None:
    """Return the value of hundreds or thousands that German or Swedish writes as one word: "tolvtusenfemhundra"."""
    is_compound = len(word) > 7 and _HAS_JOINT.search(word) and word not in NUMBER_WORDS
    return _value_of(word) if is_compound else None


def _value_of(word: str) -> int | None:
    if not (joint := next((joint for joint in _JOINTS if joint in word), None)):
        return 1 if word in ("ein", "et") else NUMBER_WORDS.get(word)
    head, _, rest = word.partition(joint)
    times, more = _value_of(head) if head else 1, _value_of(rest.removeprefix("und")) if rest else 0
    return None if times is None or more is None else times * _JOINTS[joint] + more
