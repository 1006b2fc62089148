"""A number with its meaning and its place."""

from dataclasses import dataclass
from typing import Any

from tieout.core.amounts import Amount, plain
from tieout.core.dates import Period
from tieout.core.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Fact:
    """`label` is the row's label, or for a number in prose the words that lead up to it."""

    amount: Amount
    label: str
    section: tuple[str, ...]
    period: Period | None
    evidence: Evidence
    column: str | None = None  # the column's header; None in prose
    sentence: str | None = None  # None in tables
    is_total: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {
            "value": plain(self.amount.value),
            "unit": self.amount.unit,
            "scale": self.amount.scale,
            "label": self.label,
            "section": list(self.section),
            "column": self.column,
            "period": str(self.period) if self.period else None,
            "sentence": self.sentence,
            "evidence": self.evidence.to_dict(),
        }
