"""What the classifier of parts knows about a header or a label."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tieout.facts.footing import Structure
from tieout.facts.learned import word_features
from tieout.facts.part_names import is_place, name_in, says_segment
from tieout.facts.setting import Setting
from tieout.language.labels import is_total
from tieout.read.document import Table
from tieout.taxonomy import concept_of

_BY_PART = re.compile(r"(?i)segment|geograph|region|countr|disaggregat|product|categor|\bby (?:major|type|source)")
_REACH = 30  # rows down to a total


class Candidate(NamedTuple):
    """A text that may name a part. `role` is "header", "label", "heading" (of rows) or "title"."""

    role: str
    text: str
    level: int = 0  # of a header, from the innermost


class PartFeatures:
    def __init__(self, table: Table, setting: Setting, structure: Structure, candidates: Sequence[Candidate]) -> None:
        self._table, self._setting, self._structure = table, setting, structure
        self._repeats = Counter(row.name for row in table.rows)
        texts = (*setting.intro, *setting.outline[-2:], *setting.section[:1], table.stub)
        self._place = f"{setting.kind if setting.kind == 'income_statement' else any(map(_BY_PART.search, texts))}"
        peers: dict[tuple[str, int], list[str]] = {}
        for candidate in candidates:
            peers.setdefault((candidate.role, candidate.level), []).append(candidate.text)
        self._shared = {key: self._of_peers(key[0], some, texts) for key, some in peers.items()}

    def of(self, candidate: Candidate, row: int | None) -> set[str]:
        role, text = candidate.role, candidate.text
        own = {f"{role}:{look}" for look in _looks(text)} | word_features("name", name_in(text), pairs=True)
        own |= {f"{role}:{look}, in:{self._place}" for look in _looks(text)}
        of_row = self._of_label(row, text) if role == "label" and row is not None else set()
        return own | of_row | self._shared[role, candidate.level]

    def _of_peers(self, role: str, peers: Sequence[str], intro: Sequence[str]) -> set[str]:
        """Return what a text's table and its peers, the other labels or headers, say about it."""
        table = self._table
        looks = Counter(look for text in peers for look in _looks(text))
        headers = {name_in(text) for path in table.header_paths for text in path}
        across = list(headers) if role == "label" else [row.name for row in table.rows if row.cells]
        kinds = Counter(map(kind_of, across))
        return {
            f"{role}:bias",
            f"{role} in:{self._setting.kind}",
            f"{role} in:{self._place}, across revenue:{'revenue' in kinds}",
            *(f"{role} peers:{look} {round(3 * count / len(peers))}" for look, count in looks.items()),
            *(f"{role} across:{kind} {round(2 * count / len(across))}" for kind, count in kinds.items()),
            *word_features(f"{role} intro", *intro),
            *word_features(f"{role} peer", *(peers if role != "label" else filter(is_total, peers))),
        }

    def _of_label(self, row: int, text: str) -> set[str]:
        rows, headings = self._table.rows, self._structure.headings[row]
        summed = (
            rows[total].name for total, some in self._structure.sums.items() if row in some.terms and not some.subtracts
        )
        later = (
            other.name
            for other in rows[row + 1 : row + _REACH]
            if is_total(other.name) or kind_of(other.name) == "revenue"
        )
        total, under = next(summed, None), kind_of(headings[-1]) if headings else None
        adds_to = None if total is None else kind_of(total) if name_in(total) else under or "total"
        total = total or next(later, "")
        return {
            f"label repeats:{min(self._repeats[text], 3)}",
            f"label under:{under}",
            f"label before:{kind_of(total) if total else None}",
            f"label adds to:{adds_to}",
            f"label adds to:{adds_to}, in:{self._place}",
            f"label adds to:{adds_to}, in:{self._place}, is:{kind_of(text)}",
            *word_features("label under", *headings[-2:]),
            *word_features("label before", total),
        }


@lru_cache(maxsize=16384)
def kind_of(text: str) -> str:
    """Return "revenue", "cost of sales", "instant" or "duration" for a line of the accounts, and else "other"."""
    if re.search(r"(?i)\bcosts? of\b", text):
        return "cost of sales"
    if re.search(r"(?i)\b(?:revenues?|sales)\b", text):
        return "revenue"
    return concept.period if (concept := concept_of(text)) else "other"


@lru_cache(maxsize=16384)
def _looks(text: str) -> tuple[str, ...]:
    name = name_in(text)
    said = name.split()
    capitals = [word[0].isupper() for word in said[1:] if len(word) > 3]
    return (
        f"is {kind_of(text)}",
        f"{min(len(said), 5)} words",
        *(["place"] if is_place(name) else []),
        *(["total"] if is_total(text) else []),
        *(["capitals"] if name.isupper() else ["title case"] if capitals and all(capitals) else []),
        *(["lower case"] if capitals and not any(capitals) else []),
        *(["digits"] if any(map(str.isdigit, name)) else []),
        *(["says segment"] if says_segment(text) else []),
    )
