"""Rules that are not arithmetic. Each takes its fields' values and says what is wrong, or nothing."""

import re
from collections.abc import Callable
from datetime import date

from tieout.core.periods import Period
from tieout.core.text import bare
from tieout.jobs.extract.values import Value, in_words, same_person

_STREET_AND_NUMBER = re.compile(r"[A-Z][A-Za-z.:' -]+ \d{1,4} ?[A-Za-z]?(?![\d\w])")
_POSTCODE = re.compile(r"(?<![\d-])(\d{3} ?\d+) +[A-Z]")


def among(period: Period | None, person: Value, group: Value) -> str | None:
    members = [member for member in group if isinstance(member, str)] if isinstance(group, tuple) else [str(group)]
    if any(same_person(str(person), member) for member in members):
        return None
    return f"{person} is not among {in_words(group)}"


def checksum(period: Period | None, number: Value) -> str | None:
    """The Luhn check that ends a Swedish organisation number."""
    digits = [int(digit) for digit in re.findall("[0-9]", str(number))]
    if len(digits) != 10:
        return f"{number} has {len(digits)} digits, not 10"
    total = sum(sum(divmod(digit * (2 - index % 2), 10)) for index, digit in enumerate(digits))
    return f"the last digit of {number} does not fit the others" if total % 10 else None


def swedish_address(period: Period | None, address: Value) -> str | None:
    text = bare(str(address))
    if not _STREET_AND_NUMBER.match(text):
        return f"“{address}” is not a street and a number"
    postcode = _POSTCODE.search(text.partition(",")[2])
    if postcode and not re.fullmatch(r"[1-9]\d\d ?\d\d", postcode[1]):
        return f"{postcode[1]} is not a postcode"
    return None


def in_report_year(period: Period | None, day: Value) -> str | None:
    """A first financial year may be 18 months long."""
    if not period or not isinstance(day, date):
        return None
    end = period.end or date(period.year, 12, 31)
    length = (end - period.start).days if period.start else 366 if period.end else 730
    return None if 0 <= (end - day).days <= length else f"{day} is outside the report's year, {period}"


RULES: dict[str, Callable[..., str | None]] = {
    rule.__name__: rule for rule in (among, checksum, swedish_address, in_report_year)
}
