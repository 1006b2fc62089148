"""The values of a draft that is JSON, each with the words of the keys that lead to it."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from tieout.core.amounts import PERCENT, Amount
from tieout.core.dates import YEAR
from tieout.core.units import measure_around
from tieout.language.periods import is_only_period
from tieout.read.kinds import as_json

_SCALAR = re.compile(
    r'^[ \t]*(?:```|//).*|"(?P<string>(?:[^"\\]|\\.)*)"(?P<key>\s*:)?|(?P<number>-?\d[\d.eE+-]*)', re.M
)
_WORD_BREAK = re.compile(r"[_.]+|(?<=[a-z])(?=[A-Z])|(?<=[a-z]{3})(?=\d)|(?<=\d\d)(?=[A-Z][a-z])")
_SAYS_NOTHING = re.compile(r"(?i)\b(?:values?|amount|answer|results?|data|figures?|items|metrics|financials)\b")
_IS_NO_CLAIM = re.compile(
    r"(?i)\b(?:id|index|page|confidence|score|year|quarter|period|date|fy|source|citation|chunk|version)$"
)
_CITES = re.compile(r"(?i)\b(?:id|source|page|citation|chunk|ref|reference)s?$")
_NAMES_COMPANY = re.compile(r"(?i)(?:company|entity|issuer)(?: name)?")
_MARKERS = re.compile(r"(?: ?\[(?!Per )[^\[\]]{1,80}\]){1,8}$")  # that end a string
_RATE = re.compile(r"(?i)\b(?:margin|growth|yield|cagr|ro[ea]|return on|(?:tax|interest) rate)\b")
_NO_RATE = re.compile(r"(?i)\b(?:eps|per share|bps|basis points|points|pp)\b")
_UNIT = re.compile(r"(?i)\b(?:in )?(usd|eur|sek|gbp|thousands?|millions?|billions?|mn|bn|musd|meur|msek|tkr)\b")
_PERCENT = re.compile(r"(?i)\b(?:pct|percent|percentage)\b|%")
_LONGEST_LABEL, _LARGEST_EXPONENT, _DEEPEST = 60, 30, 32


class JsonValue(NamedTuple):
    """A number or a string, and where its text is. `amount` is None for a string."""

    keys: tuple[str, ...]  # in plain words, with what the labels beside it say, such as a year or a company
    start: int
    end: int
    amount: Amount | None
    company: str | None  # that its record, or one around it, names


class _Company(str):
    """A label that says whose figures they are."""


class _Members(list[tuple[str, object]]):
    """An object's keys and values in order. A key may come twice."""


def json_values(text: str) -> list[JsonValue]:
    """Return the values that may be claims, or none if the text is not JSON."""
    try:
        tree = json.loads(as_json(text) or "", parse_float=Decimal, parse_int=Decimal, object_pairs_hook=_Members)
        leaves = list(_leaves(tree, ()))
    except (ValueError, ArithmeticError, RecursionError):
        return []
    places = [found for found in _SCALAR.finditer(text) if found.lastgroup in ("string", "number")]
    if len(places) != len(leaves):
        return []
    return [
        JsonValue(
            tuple(_UNIT.sub("", _PERCENT.sub("", key)).strip() for key in keys),
            place.start(place.lastgroup or 0),
            place.start(place.lastgroup or 0) + len(_MARKERS.sub("", place[place.lastgroup or 0])),
            _amount(value, keys) if isinstance(value, Decimal) else None,
            next((key for key in reversed(keys) if isinstance(key, _Company)), None),
        )
        for (keys, value), place in zip(leaves, places, strict=True)
        if keys is not None and (isinstance(value, str) or abs(value.adjusted()) < _LARGEST_EXPONENT)
    ]


def _leaves(node: object, keys: tuple[str, ...] | None) -> Iterator[tuple[tuple[str, ...] | None, Decimal | str]]:
    """Yield each number and string in order, with its keys, or with None if it only labels the others."""
    if isinstance(node, Decimal | str):
        yield keys and keys[-_DEEPEST:], node
    elif isinstance(node, _Members):
        members = [(_WORD_BREAK.sub(" ", key).strip(), value) for key, value in node]
        labels = [_label(key, value) for key, value in members]
        shared = tuple(filter(None, labels))[:_DEEPEST]
        times = next((value for key, value in members if _lists_periods(key, value)), None)
        for (key, value), label in zip(members, labels, strict=True):
            own = None if keys is None or label is not None else (*keys, *shared, _SAYS_NOTHING.sub("", key))
            if own and isinstance(times, list) and type(value) is list and len(value) == len(times):
                yield from (
                    leaf for one, at in zip(value, times, strict=True) for leaf in _leaves(one, (*own, str(at)))
                )
            else:
                yield from _leaves(value, own)
    elif isinstance(node, list):
        for member in node:
            yield from _leaves(member, keys)


def _lists_periods(key: str, value: object) -> bool:
    """As `"years": [2023, 2024]` does, for the lists beside it."""
    is_time = re.search(r"(?i)\b(?:year|quarter|period|date)s?$", key)
    return bool(is_time) and type(value) is list and all(is_only_period(str(one)) for one in value)


def _is_plain_list(value: object) -> bool:
    return type(value) is list and all(isinstance(one, Decimal | str) for one in value)


def _label(key: str, value: object) -> str | None:
    """Return what a member says of its neighbours, as `"year": 2024` does, or None if it is a claim of its own."""
    text = str(value)
    if _lists_periods(key, value) or (_CITES.search(key) and _is_plain_list(value)):
        return ""
    if isinstance(value, Decimal) and _IS_NO_CLAIM.search(key):
        if key.lower().endswith("quarter") and text in ("1", "2", "3", "4"):
            return f"Q{text}"
        is_time = key.lower().endswith(("year", "quarter", "period"))
        return text if is_time and re.fullmatch(YEAR, text) else None if is_time and " " in key else ""
    if not isinstance(value, str):
        return None
    if _CITES.search(key):
        return ""
    if _NAMES_COMPANY.fullmatch(key) and len(text) <= _LONGEST_LABEL:
        return _Company(text)
    is_label = len(text) <= _LONGEST_LABEL and (_IS_NO_CLAIM.search(key) or not any(map(str.isdigit, text)))
    return _WORD_BREAK.sub(" ", text) if is_label else None


def _amount(value: Decimal, keys: tuple[str, ...]) -> Amount:
    """Return a number in the unit and scale that its keys name, as "revenue_usd_millions" does."""
    said = " ".join(keys)
    if _PERCENT.search(said):
        return Amount.printed(value, PERCENT, 1)
    if _RATE.search(said) and abs(value) <= 100 and not _UNIT.search(said) and not _NO_RATE.search(said):
        return Amount.printed(value, PERCENT, 100 if abs(value) < 1 else 1)  # 0.15 is a fraction
    measures = [measure_around(f"1 {word.lower()}", 0, 1)[0] for word in _UNIT.findall(said)]
    unit = next((measure.unit for measure in measures if measure.unit), None)
    return Amount.printed(value, unit, max((measure.scale or 1 for measure in measures), default=1))
