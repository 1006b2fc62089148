"""Groups of countries, such as the GCC."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from tieout.core.cldr import territories
from tieout.core.knowledge import load_toml
from tieout.facts.grammar import Phrasebook


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    members: tuple[str, ...]  # their English names


@cache
def groups() -> dict[str, Group]:
    """By each of their names."""
    countries = territories("en")
    return {
        name: Group(group["names"][0], tuple(countries[code] for code in group["members"].split()))
        for group in load_toml("tieout.facts", "groups.toml")["group"]
        for name in group["names"]
    }


@cache
def _phrasebook() -> Phrasebook[Group]:
    return Phrasebook(groups())


def group_at(folded: Sequence[str], start: int) -> tuple[Group, int] | None:
    """The group whose name starts at a word, and how many words that name has."""
    return _phrasebook().at(folded, start)
