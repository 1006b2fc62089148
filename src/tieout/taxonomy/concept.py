"""A concept, and the loading of all concepts from the TOML files beside this module."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from tieout.core.knowledge import load_toml

STATEMENTS = ("income_statement", "balance_sheet", "cash_flow", "comprehensive_income", "equity_changes")
_FILES = (
    *("income", "equity", "shares", "assets", "liabilities", "cash_flow", "notes", "ratios"),
    *("banks", "insurers", "utilities", "housing", "statistics"),
)


@dataclass(frozen=True, eq=False)
class Concept:
    """One thing that reports measure. docs/taxonomy.md describes each field."""

    id: str
    name: str  # in plain English, for messages
    period: Literal["instant", "duration"]
    unit: str  # "money", "per_share", "shares", "percent", "count", "ratio", ...
    sign: bool  # whether a minus is a fact, as for a result. A cost or a payment is printed with either sign.
    statements: tuple[str, ...]  # where it is at home
    labels: tuple[str, ...]  # printed row labels in the syntax of `Labels`, the best first
    loose: frozenset[str]  # those of `labels` that a schema's field accepts, but that may name a part or a neighbour
    labels_at_home: tuple[str, ...]  # these name it only in its own statements
    labels_under: tuple[str, ...]  # these name it only under one of the headings in `under`
    under: tuple[str, ...]
    not_under: tuple[str, ...]  # no label names it under these headings
    not_in_notes: tuple[str, ...]  # nor under these outside its statements, where its label says where a part is booked
    names: tuple[str, ...]  # what people call it, the English names first
    english_names: tuple[str, ...]
    formulas: tuple[str, ...]  # calculator expressions over ids, the usual one first
    twin: str | None  # the id of what is the same figure where there are no non-controlling interests
    xbrl: tuple[str, ...]  # local names, without a prefix
    support: int  # how many of the training filers print it

    @property
    def wordings(self) -> tuple[str, ...]:
        """Its names, and those of its labels that are plain words and mean nothing else."""
        labels = (label for label in self.labels if label not in self.loose and not set(label) & set("*!"))
        return self.name, *self.names, *labels

    def __repr__(self) -> str:
        return f"Concept({self.id!r})"


@cache
def concepts() -> Mapping[str, Concept]:
    """Return every concept by its id."""
    found: dict[str, Concept] = {}
    for name in _FILES:
        entries = load_toml("tieout.taxonomy", f"{name}.toml")
        defaults = entries.pop("defaults")
        found |= {id: _concept(id, defaults | entry) for id, entry in entries.items()}
    return found


def _concept(id: str, entry: dict[str, Any]) -> Concept:
    labels, names = _split(entry.get("labels")), entry.get("names", "")
    return Concept(
        id=id,
        name=entry.get("name") or id.replace("_", " "),
        period=entry["period"],
        unit=entry["unit"],
        sign=entry.get("sign", False),
        statements=_split(entry.get("statements")),
        labels=tuple([label.removeprefix("~") for label in labels]),
        loose=frozenset([label[1:] for label in labels if label[0] == "~"]),
        labels_at_home=_split(entry.get("labels_at_home")),
        labels_under=_split(entry.get("labels_under")),
        under=_split(entry.get("under")),
        not_under=_split(entry.get("not_under")),
        not_in_notes=_split(entry.get("not_in_notes")),
        names=_split(names.replace("|", ",")),
        english_names=_split(names.partition("|")[0]),
        formulas=tuple(entry.get("formulas", ())),
        twin=entry.get("twin"),
        xbrl=_split(entry.get("xbrl")),
        support=entry.get("support", 0),
    )


@cache
def _split(text: str | None) -> tuple[str, ...]:
    """Split a list that is written as one string, which TOML parses several times faster than an array."""
    return tuple(filter(None, map(str.strip, text.split(",")))) if text else ()
