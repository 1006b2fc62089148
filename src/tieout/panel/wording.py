"""Figures and lists in plain English, each figure with its citations."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

from tieout.core.amounts import PERCENT, Amount
from tieout.core.periods import Period
from tieout.core.units import CURRENCIES
from tieout.jobs.check.citations import citation_of
from tieout.match.quantities import Quantity

_SCALES = {10**6: "million", 10**9: "billion", 10**12: "trillion"}
_ORDINALS = ("", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ", "tenth ")
_PER = {"m2": "square metre"}


def rounded(amount: Amount) -> str:
    """Write an amount with three significant digits, or two for a small percentage, and no more than it has."""
    size = abs(amount.value)
    unit, _, per = (amount.unit or "").partition("/")
    scale, word = max(((scale, f" {word}") for scale, word in _SCALES.items() if scale <= size), default=(1, ""))
    size /= scale
    places = max(0, 2 - size.adjusted()) if unit != PERCENT else max(1, 1 - size.adjusted())
    if amount.slack:
        places = min(places, max(0, -(2 * amount.slack / scale).adjusted()))
    digits = f"{size.quantize(Decimal(1).scaleb(-places if size else 0), ROUND_HALF_UP):,f}{word}"
    digits = f"-{digits}" if amount.value < 0 else digits
    if unit == PERCENT:
        return f"{digits}%"
    figure = f"{unit} {digits}" if unit in CURRENCIES else f"{digits} {unit}".removesuffix("items").strip()
    return f"{figure} per {_PER.get(per, per)}" if per else figure


def cited(figure: Quantity, name: str = "") -> str:
    """Write a figure with its citations. Where the measure's name says per what, the figure does not."""
    written = rounded(figure.amount)
    return f"{written.partition(' per ')[0] if ' per ' in name else written} {citations(figure)}"


def citations(figure: Quantity) -> str:
    return " ".join(map(citation_of, figure.facts))


def size_of(gap: Quantity) -> str:
    """Write a gap without its sign, in points if it is between percentages."""
    size = rounded(Amount(abs(gap.amount.value), PERCENT, slack=gap.amount.slack / 2))
    return size if "/" in gap.formula else f"{size[:-1]} percentage point{'s' * (size != '1%')}"


def when(period: Period | None) -> str:
    return str(period if period and period.interim else period.year if period else "")


def was(name: str) -> str:
    head = name.split(" per ")[0].split(" of ")[0].split(" on ")[0]
    return "were" if head.endswith("s") and not head.endswith("ss") else "was"


def placed(above: int, below: int) -> str:
    """Write a rank, counted from the nearer end."""
    if above == below:
        return "in the middle"
    ahead, end = min((above, "highest"), (below, "lowest"))
    return f"{_ORDINALS[ahead]}{end}" if ahead < len(_ORDINALS) else f"nearer the {end}"


def listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def not_in_data(name: str) -> str:
    return f"NOT IN DATA - cannot provide {name} figure."
