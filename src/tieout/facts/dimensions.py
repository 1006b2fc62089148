"""The basis and the scenario that some words give a figure: "adjusted", "at constant currency", "budget"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import filterfalse

from tieout.core.facts import DEFAULT, Dimensions
from tieout.core.knowledge import load_toml
from tieout.core.text import words
from tieout.facts.grammar import Phrasebook, meanings_in

_DATA = load_toml("tieout.facts", "dimensions.toml")
BASES, _SCENARIOS, SCOPES = (Phrasebook(meanings_in(_DATA[table])) for table in ("basis", "scenario", "part"))
MOODS = Phrasebook(meanings_in(_DATA["scenario"]) | meanings_in(_DATA["mood"]))
_MARKED_YEAR = re.compile(r"(?:\b20|\bFY ?(?:20)?)\d\d ?([BEFP])\b")  # "2025E"
_RECONCILES = re.compile(r"(?i)reconcil|avstämning|überleitung")
RESET = ""  # said of an aspect that is expressly the default, as "GAAP" and "Actual" say it


@lru_cache(maxsize=16384)
def dimensions_in(text: str) -> Dimensions:
    """Return the basis and the scenario that a header, label or heading names. Either may be RESET."""
    said = dimensions_of(words(text))
    if marked := _MARKED_YEAR.search(text):
        return said._replace(scenario="budget" if marked[1] == "B" else "forecast")
    return said


def dimensions_of(folded: Sequence[str]) -> Dimensions:
    return Dimensions(None, max(_found(BASES, folded), key=_weight, default=None), _scenario(folded))


def dimensions_under(headings: Iterable[str], own: Iterable[str]) -> Dimensions:
    """Return what the nearest words say, from the outermost heading down to a figure's own headers and label.

    A heading that names two bases, as a reconciliation's does, leaves it to the rows.
    """
    basis = scenario = None
    for said in map(dimensions_in, (*filterfalse(_names_several, headings), *own)):
        basis = basis if said.basis is None else said.basis
        scenario = scenario if said.scenario is None else said.scenario
    return Dimensions(None, basis or None, scenario or None) if basis or scenario else DEFAULT


@lru_cache(maxsize=4096)
def _names_several(heading: str) -> bool:
    folded = words(heading)
    bases, scenarios = set(_found(BASES, folded)), set(_found(_SCENARIOS, folded))
    return bool(_RECONCILES.search(heading)) or any(RESET in found and len(found) > 1 for found in (bases, scenarios))


def _scenario(folded: Sequence[str]) -> str | None:
    return "guidance" if list(folded) == ["guidance"] else max(_found(_SCENARIOS, folded), key=bool, default=None)


def _weight(basis: str) -> int:
    """ "Organic (non-GAAP)" is organic: the more exact word counts."""
    return bool(basis) + (basis not in (RESET, "adjusted"))


def _found(book: Phrasebook[str], folded: Sequence[str]) -> Iterator[str]:
    at = 0 if not book.first_words.isdisjoint(folded) else len(folded)
    while at < len(folded):
        meaning, length = book.at(folded, at) or (None, 1)
        yield from () if meaning is None else (meaning,)
        at += length
