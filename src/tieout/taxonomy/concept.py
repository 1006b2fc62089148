"""A concept, and the loading of all concepts from the TOML files beside this module."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from tieout.core.knowledge import load_toml

STATEMENTS = ("income_statement", "balance_sheet", "cash_flow", "comprehensive_income", "equity_changes")
_FILES = ("income", "shares", "balance", "cash_flow", "housing")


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
    names: tuple[str, ...]  # what people call it
    formulas: tuple[str, ...]  # calculator expressions over ids, the usual one first
    xbrl: tuple[str, ...]  # local names, without a prefix
    support: int  # how many of the training filers print it

    def __repr__(self) -> str:
        return f"Concept({self.id!r})"


@cache
def concepts() -> Mapping[str, Concept]:
    """Return every concept by its id."""
    found: dict[str, Concept] = {}
    for name in _FILES:
        entries = load_toml("tieout.taxonomy", f"{name}.toml")
        defaults = entries.pop("defaults")
        found |= {id: _concept(id, entry, defaults) for id, entry in entries.items()}
    return found


def _concept(id: str, own: dict[str, Any], defaults: dict[str, Any]) -> Concept:
    entry = defaults | own
    labels = _split(entry.get("labels"))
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
        not_under=_split(defaults.get("not_under")) + _split(own.get("not_under")),
        names=_split(entry.get("names")),
        formulas=tuple(entry.get("formulas", ())),
        xbrl=_split(entry.get("xbrl")),
        support=entry.get("support", 0),
    )


def _split(text: str | None) -> tuple[str, ...]:
    """Split a list that is written as one string, which TOML parses several times faster than an array."""
    return tuple(map(str.strip, text.split(","))) if text else ()
