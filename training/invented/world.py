"""What an invented source says: its lines, each with a figure for some periods."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

LANGUAGES = EN, SV, DE = range(3)
Names = list[list[str]]  # by language


class When(NamedTuple):
    """A period that ends with a quarter of a calendar year, or a single month. A balance has no months."""

    year: int
    quarter: int = 4
    months: int = 12
    month: int = 0  # which one, if the period is a single month

    @classmethod
    def of_month(cls, year: int, month: int) -> "When":
        return cls(year, (month + 2) // 3, 1, month)

    def years_back(self, years: int = 1) -> "When":
        return self._replace(year=self.year - years)

    def quarters_back(self, quarters: int = 1) -> "When":
        year, quarter = divmod(4 * self.year + self.quarter - 1 - quarters, 4)
        return When(year, quarter + 1, self.months)

    @property
    def previous(self) -> "When":
        """Return the month or quarter just before, or else the same period a year earlier."""
        if self.month:
            return When.of_month(self.year - (self.month == 1), self.month - 1 or 12)
        return self.quarters_back() if self.months == 3 else self.years_back()

    @property
    def to_date(self) -> "When":
        return When(self.year, self.quarter, 3 * self.quarter)


class Figure(NamedTuple):
    value: float  # in base units, and a cost is positive
    printed: tuple[float, ...]  # the digits that it comes from, without sign or scale
    step: float = 0  # its printed precision in base units; 0 if it is calculated


@dataclass(eq=False)
class Line:
    """Something that can be spoken of. A line with no figures is known not to be in the sources."""

    key: str
    names: Names  # a name with "{v}" is a whole claim, and one that ends with "?" a whole question
    unit: str = "money"  # or count, area, percent, per_share, per_area, times, years, number
    figures: dict[When, Figure] = field(default_factory=dict)
    typical: float = 1  # a plausible value
    is_balance: bool = False
    part_kind: str = ""  # segment, parent, budget, country, region, product, loan, lender or vendor; "" for the whole
    part: Names | None = None
    table: str = ""  # lines of one table can be added and compared
    total: "Line | None" = None  # the line that it is a part of

    @property
    def is_flow(self) -> bool:
        """Return whether it adds up over time."""
        return self.unit == "money" and not self.is_balance

    @property
    def is_outlook(self) -> bool:
        """Return whether its names say that it is about next year, so that it takes no other period."""
        return any("{next}" in name for names in self.names for name in names)


@dataclass
class World:
    files: list[Path]
    now: When  # the period of which the sources report
    lines: list[Line]
    language: int
    currency: str
    entity: Names
    is_dated: bool = True
    name: str = ""
    groups: list[tuple[Names, list[str]]] = field(default_factory=list)  # of countries, with their English names
    twists: list[tuple[str, str, Names]] = field(default_factory=list)  # from one key to another, as by "per share"

    def find(self, key: str, part: Names | None = None) -> Line | None:
        """Return the line with this key and part, if the sources give it."""
        return next((line for line in self.lines if line.key == key and line.part == part and line.figures), None)

    def peers(self, line: Line) -> list[Line]:
        """Return the other lines of its table and part that it can be compared with."""
        kind = (line.table, line.part, line.unit, line.is_balance)
        alike = (one for one in self.lines if (one.table, one.part, one.unit, one.is_balance) == kind)
        return [one for one in alike if one is not line and one.table and one.figures]

    def siblings(self, line: Line) -> list[Line]:
        """Return the same line for other parts and for the whole, given or not."""
        return [one for one in self.lines if one.key == line.key and one is not line]

    def draw_language(self, chance: Random) -> int:
        """Return a language to write in. People mostly use the source's own, or English."""
        return chance.choice([self.language] * 3 + [EN, EN, SV, DE])


@cache
def data(name: str) -> dict:
    """Return a spec, joined with the files that it `includes` from the folder of its name."""
    spec = tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text("utf-8"))
    for part in spec.get("includes", []):
        for key, more in data(f"{name}/{part}").items():
            spec[key] = spec[key] + more if key in spec else more
    return spec


def names_in(text: str, separator: str = ",") -> Names:
    """Split "English | Swedish | German" into each language's alternatives. Text with no bar serves for all three."""
    parts = [[" ".join(name.split()) for name in part.split(separator) if name.strip()] for part in text.split("|")]
    return parts * len(LANGUAGES) if len(parts) == 1 else parts + [[]] * (len(LANGUAGES) - len(parts))


def records_in(text: str) -> list[list[str]]:
    """Split text into rows of fields parted by ";". An indented line continues the row above."""
    return [[cell.strip() for cell in row.split(";")] for row in text.replace("\n ", " ").splitlines() if row.strip()]


def twists_in(spec: str) -> list[tuple[str, str, Names]]:
    """Return a spec's `twists`, which are rows of "keys; another key; the words that lead there"."""
    rows = records_in(data(spec).get("twists", ""))
    return [(key, other, names_in(words)) for keys, other, words in rows for key in keys.split()]


def digits(number: float, decimals: int, language: int) -> str:
    text = f"{number:,.{decimals}f}"
    return text if language == EN else text.translate(str.maketrans(",.", " ," if language == SV else ".,"))
