"""Numbers and dates that a file stores as such, written out as their display format means them."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from locale import windows_locale
from typing import NamedTuple

from tieout.core.amounts import PERCENT, SCALE_WORDS
from tieout.core.currencies import written_in
from tieout.core.numbers import Convention
from tieout.core.units import Measure, parse_cell

_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|([$€£¥₹])')
_LOCAL_SIGN = re.compile(r"\[\$([^\]-]+)-([^\]]*)\]")  # "[$kr-414]" and "[$kr-nb-NO]"
_MOST_DECIMALS = 15
LAST_DAY = 2_958_465  # 9999-12-31, as spreadsheets count days


class Format(NamedTuple):
    decimals: int = 0
    grouped: bool = False
    factor: Decimal = Decimal(1)  # from the stored number to the written one
    before: str = ""
    after: str = ""


class Figure(NamedTuple):
    """A stored number, with a display format in the notation of spreadsheets."""

    value: Decimal
    code: str = ""

    @classmethod
    def of(cls, number: float, code: str = "") -> "Figure":
        """Spreadsheets keep 15 digits; any more are noise from binary fractions."""
        return cls(Decimal(number if isinstance(number, int) else f"{number:.15g}"), code)

    @property
    def is_blanked(self) -> bool:
        """Whether its format shows nothing, as ";;;" does."""
        return bool(self.code) and not self.code.strip(';"@ ') and ";" in self.code

    def written(self, convention: Convention) -> str:
        """With every stored digit, even those that the format rounds away."""
        shape = _format(self.code)
        if not self.value.is_finite() or abs(self.value.adjusted()) > 99:
            return str(self.value)
        value = self.value if shape.factor == 1 else (self.value * shape.factor).normalize()
        decimals = min(_MOST_DECIMALS, max(shape.decimals, -int(value.as_tuple().exponent)))
        digits = format(abs(value), f"{',' if shape.grouped else ''}.{decimals}f")
        if convention.decimal == ",":
            digits = digits.replace(",", " ").replace(".", ",")
        return f"{'-' if value < 0 else ''}{shape.before}{digits}{shape.after}"


@lru_cache(maxsize=1024)
def _format(code: str) -> Format:
    """A comma after the last digit shows thousands: the stored number is whole, whatever a header says."""
    positive = re.match(r'(?:"[^"]*"|\\.|[^;])*', code)
    section = _LOCAL_SIGN.sub(_currency, positive[0] if positive else "")
    digits = _LITERAL.sub("", section)
    literal = "".join("".join(parts) for parts in _LITERAL.findall(section)).strip("() -+\xa0")
    fraction, commas = re.search(r"\.(0*)", digits), re.search(r"[0#?](,{1,3})(?![0#?,])", digits)
    shape = Format(len(fraction[1]) if fraction else 0, bool(re.search("[0#],[0#]", digits)))
    if "%" in digits:
        return shape._replace(factor=Decimal(100), after="%")
    parsed = parse_cell(f"1 {literal}", Convention())
    unit = parsed[1] if parsed else Measure()
    if commas:
        scale = 1000 ** len(commas[1])
        return shape._replace(factor=1 / Decimal(scale), after=f" {SCALE_WORDS[scale]} {unit.unit or ''}".rstrip())
    if unit == Measure():
        return shape
    if unit.scale or unit.unit == PERCENT or not re.fullmatch("[A-Z]{3}", unit.unit or ""):
        return shape._replace(after=f" {literal}")
    return shape._replace(before=literal if len(literal) == 1 else f"{literal} ")  # it leaves the scale to the table


def _currency(sign: re.Match[str]) -> str:
    """Return the currency that a sign stands for in a locale. Windows numbers its locales, in the last 16 bits."""
    is_number = re.fullmatch("[0-9A-Fa-f]+", sign[2])
    locale = windows_locale.get(int(sign[2], 16) & 0xFFFF, "") if is_number else sign[2]
    return f'"{written_in(sign[1], locale[-2:].upper())}"'


def day_written(moment: date | time | timedelta, code: str = "") -> str:
    """In ISO form, but only the year or the month where the format shows no more."""
    shown = set(_LITERAL.sub("", code).lower())
    if not isinstance(moment, date):
        return str(moment)
    if "y" in shown and "d" not in shown:
        return f"{moment.year}-M{moment.month:02}" if "m" in shown else str(moment.year)
    return (moment.date() if isinstance(moment, datetime) else moment).isoformat()
