"""A number with its meaning and its place."""

from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from tieout.core.amounts import Amount, plain
from tieout.core.dates import Period
from tieout.core.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Series:
    """What a statistic measures and for whom, who published it, and when it was last updated."""

    indicator: str | None = None
    entity: str | None = None  # the country, region or company
    code: str | None = None  # the indicator's
    source: str | None = None
    as_of: date | None = None

    def to_dict(self) -> dict[str, str | None]:
        return {name: str(value) if value else None for name, value in asdict(self).items()}


@dataclass(frozen=True, slots=True)
class Fact:
    """`label` is the row's label, or the column's where rows are only periods. In prose it is the words before."""

    amount: Amount
    label: str
    section: tuple[str, ...]
    period: Period | None
    evidence: Evidence
    column: str | None = None  # the column's header; None in prose
    sentence: str | None = None  # None in tables
    is_total: bool = False
    series: Series | None = None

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
            "series": self.series.to_dict() if self.series else None,
            "evidence": self.evidence.to_dict(),
        }
