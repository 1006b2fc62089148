"""A number with its unit and its printed precision."""

from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

PERCENT = "percent"
SCALE_WORDS = {10**3: "thousand", 10**5: "lakh", 10**6: "million", 10**7: "crore", 10**9: "billion"}


@dataclass(frozen=True, slots=True)
class Amount:
    """`value` is in base units: "3 241" in thousands is 3241000, with `scale` 1000 and `slack` 500."""

    value: Decimal
    unit: str | None = None
    scale: int = 1
    slack: Decimal = Decimal(0)  # how far rounding may have moved the value

    @classmethod
    def printed(cls, number: Decimal, unit: str | None = None, scale: int = 1) -> "Amount":
        """The amount that `number` stands for, uncertain by half of its last printed digit."""
        last_digit = (number - number).adjusted()  # its exponent, without taking it apart
        return cls(number * scale, unit, scale, _half_a_digit(last_digit, scale))

    def agrees(self, other: "Amount") -> bool:
        """Whether both can be roundings of one true value."""
        gap = abs(self.value - other.value)
        return gap == 0 or gap < self.slack + other.slack

    def times(self, factor: Decimal) -> "Amount":
        """The same digits in another scale."""
        return Amount(self.value * factor, self.unit, max(1, int(self.scale * factor)), self.slack * factor)

    def __neg__(self) -> "Amount":
        return Amount(-self.value, self.unit, self.scale, self.slack)

    def __str__(self) -> str:
        unit = {PERCENT: "%", None: ""}.get(self.unit, self.unit)
        number = grouped(self.value)
        has_cents = bool(self.unit and self.unit.isupper()) and number[-2:-1] == "."  # 121.50 EUR
        return f"{number}{'0' * has_cents} {unit}".strip()


@lru_cache(maxsize=256)
def _half_a_digit(exponent: int, scale: int) -> Decimal:
    return Decimal(1).scaleb(min(0, exponent)) * scale / 2


def plain(number: Decimal) -> str:
    """A decimal string with no exponent, no trailing zeros and no negative zero."""
    text = format(number, "f") if number else "0"
    return text.rstrip("0").rstrip(".") if "." in text else text


def grouped(number: Decimal) -> str:
    """For people: thousands apart by spaces, which no locale takes for a decimal mark."""
    return format(Decimal(plain(number)), ",f").replace(",", " ")
