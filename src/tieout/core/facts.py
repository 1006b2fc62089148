"""A number with its meaning and its place."""

from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, NamedTuple

from tieout.core.amounts import Amount, plain
from tieout.core.entities import Entity
from tieout.core.evidence import Evidence
from tieout.core.periods import Period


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


class Dimensions(NamedTuple):
    """How a figure differs from the whole entity's actual one, as reported. None is the default of each."""

    part: str | None = None  # a segment, product, region or subsidiary as printed, or "parent company"
    basis: str | None = None  # "adjusted", "organic", "constant currency", "pro forma", "restated", ...
    scenario: str | None = None  # "budget", "forecast" or "guidance"

    def within(self, outer: "Dimensions") -> "Dimensions":
        """Fill in from a heading or header over the figure. A product within a segment has both as its part."""
        parts = dict.fromkeys(filter(None, (outer.part, self.part)))
        return Dimensions(
            PART_SEPARATOR.join(parts) or None, self.basis or outer.basis, self.scenario or outer.scenario
        )

    def to_dict(self) -> dict[str, str]:
        return {name: value for name, value in self._asdict().items() if value}

    def __str__(self) -> str:
        return ", ".join(filter(None, self))


PART_SEPARATOR = " › "
DEFAULT = Dimensions()


@dataclass(frozen=True, slots=True)
class Fact:
    """`label` is the row's label, or the column's where rows are only periods. In prose it is the words before."""

    amount: Amount
    label: str
    section: tuple[str, ...]  # the headings over it, the outermost first: the report's, then its table's rows
    period: Period | None
    evidence: Evidence
    headers: tuple[str, ...] | None = None  # those over its column, the outermost first; None in prose
    sentence: str | None = None  # None in tables
    is_total: bool = False
    series: Series | None = None
    concept: str | None = None  # an id in the taxonomy
    entity: Entity | None = None
    dimensions: Dimensions = DEFAULT
    is_dated: bool = True  # False where its period is only inferred, from the text above it or from the report's own
    due: Period | None = None  # in a schedule, the later year in which the amount falls due
    restates: Evidence | None = None  # what an earlier report printed for it, if that differs
    gaps: frozenset[int | None] = frozenset()  # the years in which its column lacks a figure; None for an undated row

    @property
    def column(self) -> str | None:
        return None if self.headers is None else " ".join(self.headers)

    @property
    def aspects(self) -> tuple[str, ...]:
        """Its parts, period, basis and scenario in plain words, where they are known and not the default."""
        part, basis, scenario = self.dimensions
        when = f"due in {self.due}" if self.due else str(self.period or "")
        return tuple(filter(None, (*(part or "").split(PART_SEPARATOR), when, basis, scenario)))

    @property
    def about(self) -> str:
        """Its aspects as one text: "Europe, Q2 2024, adjusted"."""
        return ", ".join(self.aspects)

    def to_dict(self) -> dict[str, Any]:
        period = self.period
        return {
            "value": plain(self.amount.value),
            "unit": self.amount.unit,
            "scale": self.amount.scale,
            "label": self.label,
            "concept": self.concept,
            "entity": self.entity and self.entity.name,
            "period": period and str(period),
            "start": period and period.start and str(period.start),
            "end": period and period.end and str(period.end),
            "due": self.due and str(self.due),
            "dimensions": self.dimensions.to_dict(),
            "section": list(self.section),
            "column": self.column,
            "headers": list(self.headers or ()),
            "sentence": self.sentence,
            "series": self.series.to_dict() if self.series else None,
            "evidence": self.evidence.to_dict(),
        }
