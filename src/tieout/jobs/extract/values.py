"""Typed values: reading them from text, comparing them, and writing them out."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from tieout.core.amounts import PERCENT, Amount, plain
from tieout.core.currencies import currency_of
from tieout.core.dates import parse_date
from tieout.core.numbers import Convention
from tieout.core.text import words
from tieout.core.units import CURRENCIES, MEASURES, Measure, parse_cell

if TYPE_CHECKING:  # schemas are slow to import, and an answer needs only `to_json`
    from tieout.jobs.extract.schema import FieldSpec

Scalar = Amount | str | date
Item = Mapping[str, Scalar | None]
Value = Scalar | tuple[str, ...] | tuple[Item, ...]

_ANSWERS = dict.fromkeys(("yes", "ja", "oui", "true"), "yes") | dict.fromkeys(
    ("no", "nein", "non", "nee", "nej", "false"), "no"
)
_SOUNDS_ALIKE = (("qu", "kv"), ("q", "k"), ("w", "v"), ("ph", "f"), ("th", "t"), ("c", "k"), ("z", "s"))


def parse_value(text: str, spec: "FieldSpec", convention: Convention, context: Measure | None = None) -> Scalar | None:
    """The value that a printed text gives a field, or None if it is not of the field's type."""
    if spec.type == "date":
        return parse_date(text, convention)
    if spec.type == "yes_no":
        return _ANSWERS.get(" ".join(words(text)))
    if spec.type == "currency":
        return currency_of(text)
    if spec.choices:
        return next((choice for choice in spec.choices if words(choice) == words(text)), None)
    if not spec.is_numeric:
        return " ".join(text.split()).strip(" ,;:") or None
    parsed = parse_cell(" ".join(text.split()), convention)
    if not parsed:
        return None
    unit, scale = parsed[1].within(context) if context else parsed[1]
    return fitted(Amount.printed(parsed[0], unit, scale or 1), spec)


def fitted(amount: Amount, spec: "FieldSpec") -> Amount | None:
    """The amount as the field wants it, or None if its unit is of another kind."""
    unit, _, per = (amount.unit or "").partition("/")
    if spec.type == "amount":
        if (unit and unit not in CURRENCIES) or (per and f"/{per}" != spec.unit):
            return None
        if spec.unit and spec.unit.startswith("/"):  # a rate is never in thousands
            amount = Amount(amount.value / amount.scale, unit + spec.unit, 1, amount.slack / amount.scale)
    else:
        wanted = PERCENT if spec.type == "percent" else spec.unit
        if spec.type == "number" and unit in MEASURES and not per and (wanted or unit).lower() == unit.lower():
            wanted = unit
        if amount.unit and amount.unit != wanted and (per or (unit not in CURRENCIES and unit != "items")):
            return None
        scale = amount.scale if unit in CURRENCIES else 1  # a table's currency and scale do not reach a count
        amount = Amount(amount.value / scale, wanted, amount.scale // scale, amount.slack / scale)
    if spec.type == "integer":
        return replace(amount, slack=Decimal(0)) if amount.value == amount.value.to_integral_value() else None
    return -amount if spec.positive and amount.value < 0 else amount


def same(a: Value | None, b: Value | None, spec: "FieldSpec") -> bool:
    """Whether two readings say the same thing, allowing for how each was rounded or spelt."""
    if isinstance(a, Amount) and isinstance(b, Amount):
        return _same_amount(a, b, spec.tolerance)
    if isinstance(a, str) and isinstance(b, str):
        return same_person(a, b) if spec.type in ("name", "names") else _gist(a, spec) == _gist(b, spec)
    if isinstance(a, tuple) and isinstance(b, tuple):
        unmatched: list[Any] = list(b)
        for item in a:
            twin = next((other for other in unmatched if _same_item(item, other, spec)), None)
            if twin is None:
                return False
            unmatched.remove(twin)
        return not unmatched
    return a == b


def _same_amount(a: Amount, b: Amount, tolerance: float) -> bool:
    if a.unit in CURRENCIES and b.unit in CURRENCIES and a.unit != b.unit:
        return False
    # A note may be off by one in its last digit, and an overview may cut thousands off instead of rounding.
    # Where cents are printed, every cent counts.
    gap, digit = abs(a.value - b.value), 2 * min(a.slack, b.slack)
    if gap <= tolerance:
        return True
    return a.agrees(b) or max(gap, Decimal(1)) <= digit < abs(a.value) / 1000 or _cut_off(a, b) or _cut_off(b, a)


def _cut_off(coarse: Amount, fine: Amount) -> bool:
    same_sign = coarse.value * fine.value > 0
    return coarse.scale > fine.scale and same_sign and 0 < abs(fine.value) - abs(coarse.value) < 2 * coarse.slack


def _same_item(a: str | Item, b: str | Item, spec: "FieldSpec") -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return isinstance(a, str) and isinstance(b, str) and same(a, b, spec)
    return all(same(a[name], b[name], spec.columns[name]) for name in a.keys() & b.keys())


def _gist(text: str, spec: "FieldSpec") -> str:
    ignored = {word for phrase in spec.ignore for word in words(phrase)}
    return "".join(word for word in words(text) if word not in ignored)


def same_person(a: str, b: str) -> bool:
    """ "E. Johansson", "Johansson, Erik" and "Karl Erik Johansson" are all "Erik Johansson"."""
    shorter, longer = sorted((_name_parts(a), _name_parts(b)), key=len)
    if len(shorter) < 2 or shorter[-1] not in longer[1:]:
        return shorter == longer
    others = [part for part in longer if part != shorter[-1]] or longer
    return all(any(p == q or (1 in (len(p), len(q)) and p[0] == q[0]) for q in others) for p in shorter[:-1])


@lru_cache(maxsize=1024)
def _name_parts(name: str) -> list[str]:
    surname, comma, given = name.partition(",")
    text = " ".join(words(f"{given} {surname}" if comma else name))
    for spelling, sound in _SOUNDS_ALIKE:
        text = text.replace(spelling, sound)
    return re.sub(r"(.)\1", r"\1", text).split()


def native(value: Value | None) -> Any:
    """As callers and their rules see a value: a Decimal, str or date, or a tuple of them or of dicts."""
    if isinstance(value, Amount):
        return Decimal(plain(value.value))
    if isinstance(value, tuple):
        return tuple(item if isinstance(item, str) else {k: native(v) for k, v in item.items()} for item in value)
    return value


def units_of(value: Value) -> tuple[dict[str, str], ...]:
    """What `native` leaves out of a list's items."""
    items = [item for item in value if not isinstance(item, str)] if isinstance(value, tuple) else []
    return tuple({k: v.unit for k, v in item.items() if isinstance(v, Amount) and v.unit} for item in items)


def to_json(value: Any) -> Any:
    """A native value with its numbers and dates as strings."""
    if isinstance(value, tuple | list):
        return [to_json(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, Decimal) and value.is_finite():
        return plain(value)
    return None if value is None else str(value)


def in_words(value: Value | None) -> str:
    """For messages and tables."""
    if isinstance(value, tuple):
        items = (i if isinstance(i, str) else " ".join(str(v) for v in i.values() if v is not None) for i in value)
        return "; ".join(items)
    if isinstance(value, Amount) and not value.unit and abs(value.value) < 10_000:
        return plain(value.value)  # a year or a count
    return "nothing" if value is None else str(value)
