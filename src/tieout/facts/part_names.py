"""The names of segments, products and regions, as headers, labels, headings and sentences write them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from tieout.core.text import words
from tieout.core.units import measure_declared
from tieout.facts.dimensions import SCOPES
from tieout.facts.parts import kind_of_title
from tieout.facts.terms import is_listed, places, terms
from tieout.language.periods import without_periods
from tieout.taxonomy import concept_of

_LONGEST_NAME, _MOST_WORDS = 70, 6
_AROUND_NAME = re.compile(
    r"(?i)^(?:total|summa)\b(?: of)? ?|\([^()]*\)|\s+(?:reportable |operating |business )?(?:segment|division)\b.*$"
    r"|^affärsområde\b\W*|[\s:*†,–—-]+$"
)
_UNFINISHED = re.compile(r"(?i)\b(?:by|of|at|for|and)$")
_NO_NAME = r"total|all|by|each|per|of|our|other|report\w+|operating|business|note|single|one"
_SAYS_SEGMENT = re.compile(
    rf"^(?!.*\b(?i:{_NO_NAME})\b)[A-Z][^:;]{{1,40}}? (?i:segment|division)$|^Affärsområde [A-ZÅÄÖ]"
)
_DESCRIBES_TABLE = re.compile(
    r"(?i)\b(?:notes?|item|selected|summar\w+|data|information|results?|statements?|highlights|overview|analysis|financial"
    r"|revenues?|sales|income|earnings|segments?|quarterly|reconciliation|compar\w+|tax\w*|shares?|equity|continued)\b|^\d"
)
_OF_TRADE = ("revenue", "cost_of_sales")  # a row that may be all of one of these may also be one kind of it
_VAGUE = re.compile(r"(?i)(?:all )?other|total|net\b|services?$|products?$|costs? of|business$")


@lru_cache(maxsize=16384)
def name_in(text: str) -> str:
    """Return the name that a text would give a part: "Total Europe (a):" gives "Europe"."""
    name = _AROUND_NAME.sub("", _AROUND_NAME.sub("", without_periods(text))).strip()
    is_name = 1 < len(name) < _LONGEST_NAME and any(map(str.isalpha, name)) and not _UNFINISHED.search(name)
    return name if is_name and not measure_declared(name).scale else ""


@lru_cache(maxsize=16384)
def key_of(name: str) -> str:
    """Return what two spellings of a name share."""
    return " ".join(word for word in words(name) if word != "and")


@lru_cache(maxsize=16384)
def says_segment(text: str) -> bool:
    """Return whether a text calls itself a segment, as "Cloud segment" does."""
    return bool(re.search("(?i)segment|division|område", text) and _SAYS_SEGMENT.search(without_periods(text)))


@lru_cache(maxsize=16384)
def may_be_part(text: str) -> bool:
    """Return False for what is surely something else: a statement's title, "Group", or a line other than of sales."""
    name = name_in(text)
    if not name or ((concept := concept_of(name)) and concept.id not in _OF_TRADE):
        return False
    return not kind_of_title(name) and not SCOPES.at(words(name) or [""], 0)


def describes_table(text: str) -> bool:
    return bool(_DESCRIBES_TABLE.search(text))


def is_distinct(name: str) -> bool:
    """Return whether a name means the same part in any table, as "Other" and "Services" do not."""
    return not concept_of(name) and not _VAGUE.match(name)


def is_place(name: str) -> bool:
    return any(term.idea in places() for term in terms(name))


def known_in(name: str, known: Mapping[str, str], is_title: bool) -> str | None:
    """Return the known part that a text is. A title may go on in general words, as "Europe results" does."""
    said = key_of(name).split()
    for length in range(len(said), 0, -1) if is_title else [len(said)]:
        if (key := " ".join(said[:length])) in known and all(map(_is_general, said[length:])):
            return known[key]
    return None


def parts_in_headings(headings: Iterable[str], known: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(part for text in headings if (part := known_in(name_in(text), known, True))) if known else ()


def parts_said(text: str, known: Mapping[str, str]) -> tuple[str, ...]:
    """Return the known parts that a sentence names with a capital, the longest name where several start together."""
    firsts = _first_words(*known).intersection(words(text)) if known else set()
    said = [word for word in re.findall(r"[^\W_]+", text) if word.lower() != "and"] if firsts else []
    found: dict[str, None] = {}
    at = 0
    while at < len(said):
        may_start = said[at][0].isupper() and key_of(said[at]) in firsts
        lengths = range(min(_MOST_WORDS, len(said) - at), 0, -1) if may_start else ()
        keys = ((key_of(" ".join(said[at : at + length])), length) for length in lengths)
        key, length = next((pair for pair in keys if pair[0] in known), ("", 1))
        found |= {known[key]: None} if key else {}
        at += length
    return tuple(found)


@lru_cache(maxsize=16)
def _first_words(*keys: str) -> set[str]:
    return {key.partition(" ")[0] for key in keys}


def _is_general(word: str) -> bool:
    return describes_table(word) or all(is_listed(term.idea) for term in terms(word))
