"""Values and places in words, the same in every output."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import repeat

from tieout.core.amounts import SCALE_WORDS, Amount
from tieout.core.evidence import Evidence
from tieout.facts.source import Source
from tieout.jobs.extract.results import Extraction, Field
from tieout.jobs.extract.values import in_words

MARKS = {"accepted": "✓", "review": "!", "missing": "–", "held": "✓", "failed": "✗", "skipped": "–"}
MARKS |= {"supported": "✓", "derived": "=", "contradicted": "✗", "unsupported": "?"}
MARKS |= {"answered": "✓", "unsure": "?", "not_in_data": "–"}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Failure:
    """An input of a batch that could not be read."""

    source: str
    error: str

    def to_dict(self) -> dict[str, str]:
        return {"source": self.source, "error": self.error}


def printable(text: str) -> str:
    """Without control characters, which would steer a terminal or break a workbook."""
    return _CONTROL.sub("\ufffd", text)


def unbroken(message: str) -> str:
    """With no-break spaces inside its numbers, so that a line never ends in the middle of one."""
    return re.sub(r"(?<=\d) (?=\d{3}\b)", "\xa0", message)


def value_lines(field: Field) -> list[str]:
    """A field's value: one line, or one for each item of a list."""
    if isinstance(field.value, Decimal):
        return [in_words(Amount(field.value, field.unit))]
    if isinstance(field.value, tuple | list):
        return [_item(item, units) for item, units in zip(field.value, field.units or repeat({}), strict=False)]
    return [] if field.value is None else [str(field.value)]


def _item(item: object, units: Mapping[str, str]) -> str:
    if not isinstance(item, dict):
        return str(item)
    return " · ".join(
        str(Amount(cell, units.get(name)) if isinstance(cell, Decimal) else cell)
        for name, cell in item.items()
        if cell is not None
    )


def places(evidence: Iterable[Evidence]) -> str:
    distinct = list(dict.fromkeys(piece.place for piece in evidence))
    if len(distinct) > 1 and all(place.startswith("page ") for place in distinct):
        return "pages " + ", ".join(place.removeprefix("page ") for place in distinct)
    return ", ".join(distinct[:3]) + (", …" if len(distinct) > 3 else "")


def summary(result: Extraction) -> str:
    statuses: list[str] = [field.status for field in result.fields.values()]
    checks = [outcome.status for outcome in result._checks if outcome.status != "skipped"]
    named = {"accepted": "accepted", "review": "to review", "missing": "not found"}
    fields = ", ".join(f"{statuses.count(status)} {name}" for status, name in named.items())
    return f"{fields}; {checks.count('held')} of {len(checks)} checks hold" if checks else fields


def report_of(source: Source) -> str:
    """Return whose report a source is and for when, as the end of a sentence: ", in Acme's report for 2024"."""
    whose, when = source.entity and f"of {source.entity}", source.period and f"for {source.period}"
    return f", in a report {' '.join(str(one) for one in (whose, when) if one)}" if whose or when else ""


def measure(amount: Amount) -> str:
    """ "SEK in thousands"."""
    word = SCALE_WORDS.get(amount.scale)
    scale = f"in {word}s" if word else "" if amount.scale == 1 else f"× {amount.scale}"
    return f"{amount.unit or ''} {scale}".strip()
