"""Which headers, labels and headings name a part of the entity: a segment, a product, a region or the parent alone.

A classifier judges each header and label by its own table. What it finds then counts all through the report.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from tieout.core.facts import PART_SEPARATOR
from tieout.core.text import words
from tieout.facts.dimensions import SCOPES, dimensions_in
from tieout.facts.footing import Structure
from tieout.facts.learned import score
from tieout.facts.part_features import Candidate, PartFeatures, kind_of
from tieout.facts.part_names import describes_table, is_distinct, key_of, known_in, may_be_part, name_in, says_segment
from tieout.facts.parts import STATEMENTS
from tieout.facts.setting import Setting
from tieout.language.labels import is_total
from tieout.read.document import Table

WHOLE = ""  # said by "Group" and "Consolidated", which end a part that a heading has begun
_LONGEST_TITLE, _REACH = 70, 40  # characters, and rows up to a heading
_SURE, _SURELY_NOT = 1, -5  # log-odds from which a name counts in other tables too, and below which it does not


class TableParts:
    def __init__(self, table: Table, setting: Setting, structure: Structure, groups: Sequence[Sequence[str]]) -> None:
        """`groups` has, for each row, what the columns of words before its label say."""
        self._table, self._setting, self._structure, self._groups = table, setting, structure, groups
        self._known: dict[Candidate, str | None] = {}  # a heading comes up again for each of its rows

    def of_table(self) -> tuple[str, ...]:
        """Return the parts that the headings over the table name. None counts if the table lists it among others."""
        setting = self._setting
        short = (text for text in setting.intro if len(text) < _LONGEST_TITLE and text[-1] != ".")
        titles = dict.fromkeys(filter(None, (*setting.outline, *short, self._table.stub)))
        listed = {key_of(name_in(one.text)) for one in self.scores if one.role != "heading" or self._has_siblings(one)}
        return tuple(
            part for part in self._parts(Candidate("title", text) for text in titles) if key_of(part) not in listed
        )

    def of_column(self, column: int) -> tuple[str, ...]:
        return self._parts(self.column_candidates(column))

    def of_row(self, row: int) -> tuple[str, ...]:
        over = next(
            (above.name for above in reversed(self._table.rows[max(0, row - _REACH) : row]) if not above.cells), ""
        )
        whole = (WHOLE,) if self._scope(Candidate("heading", over)) == WHOLE else ()
        return (*whole, *self._parts(self.row_candidates(row)))

    @property
    def own_title(self) -> str:
        """The nearest heading that could name a part, for a table whose figures show that it is about one."""
        names = (name_in(text) for text in reversed(self._setting.outline) if may_be_part(text))
        fitting = (name for name in names if not describes_table(name) and not dimensions_in(name).basis)
        return next(fitting, "") if self._setting.report.is_english else ""

    def column_candidates(self, column: int) -> list[Candidate]:
        path = self._table.header_paths[column]
        return [Candidate("header", text, len(path) - at - 1) for at, text in enumerate(path)]

    def row_candidates(self, row: int) -> list[Candidate]:
        if row not in self._structure.headings:
            return []
        above = (Candidate("heading", text) for text in self._structure.headings[row])
        labels = (Candidate("label", text) for text in (*self._groups[row], self._table.rows[row].name))
        return [*above, *labels]

    def _has_siblings(self, heading: Candidate) -> bool:
        return any(other.role == heading.role and other != heading and odds > 0 for other, odds in self.scores.items())

    def _parts(self, candidates: Iterable[Candidate]) -> tuple[str, ...]:
        known = self._known
        parts = [known[one] if one in known else known.setdefault(one, self._part(one)) for one in candidates]
        return tuple([part for part in parts if part is not None])

    def _part(self, candidate: Candidate) -> str | None:
        """Return the part that a text names, WHOLE, or None if it says nothing of parts."""
        if (scope := self._scope(candidate)) is not None:
            return scope
        if not (name := name_in(candidate.text)):
            return None
        odds = self.scores.get(candidate, -math.inf)
        if says_segment(candidate.text) or odds > 0:
            return name
        # A statement goes by its own words alone, so that a skim of the statements gives what a whole read does.
        if not self._is_report or self._setting.kind in STATEMENTS:
            return None
        is_other = candidate.role != "title" and odds < _SURELY_NOT  # as "United States" is in the note on taxes
        return None if is_other else known_in(name, self._setting.report.part_names(), candidate.role == "title")

    def _scope(self, candidate: Candidate) -> str | None:
        """Read "Group", "Parent company" and the entity's own name. A statement's title may have more words."""
        said, entity = words(name_in(candidate.text)), self._setting.report.entity
        if not said:
            return None
        if entity and "".join(said) in (entity.key, "".join(words(entity.name))):
            return WHOLE if candidate.role != "title" else None
        if said == ["company"] or said == ["corporate", "total"]:
            beside_group = candidate.role == "header" and any("group" in words(one) for one in self._table.headers)
            return "parent company" if beside_group and not is_total(candidate.text) else WHOLE
        if SCOPES.first_words.isdisjoint(said):
            return None
        found = [hit for at in range(len(said)) if (hit := SCOPES.at(said, at))]
        if found and found[0][1] == len(said) and (candidate.role != "label" or not found[0][0]):
            return found[0][0]
        is_titled = candidate.role == "title" and self._setting.kind in (*STATEMENTS, "extract")
        return next((scope for scope, _ in found if scope), None) if is_titled else None

    @property
    def _is_report(self) -> bool:
        report = self._setting.report
        return report.is_english and (report.has_statements or bool(report.entity))

    @cached_property
    def scores(self) -> dict[Candidate, float]:
        """The log-odds that each text names a part. Where half of some peers do, all do that can."""
        scores = {one: score("part", features) for one, features in self.features()} if self._is_report else {}
        lists_segments = any(words(title)[:1] in (["segment"], ["segments"]) for title in self._setting.outline[-1:])
        for peers in self._peers(scores) if scores else ():
            are_named = lists_segments and all(one.role == "header" and kind_of(one.text) == "other" for one in peers)
            if len(peers) > 1 and (are_named or 2 * sum(scores[one] > 0 for one in peers) >= len(peers)):
                scores |= {one: max(scores[one], _SURE) for one in peers if kind_of(one.text) == "other"}
        return scores

    def _peers(self, scores: Mapping[Candidate, float]) -> Iterator[list[Candidate]]:
        """Yield each row of headers, the row headings, and the labels of the terms of each sum."""
        for role, level in {(one.role, one.level) for one in scores if one.role != "label"}:
            yield [one for one in scores if (one.role, one.level) == (role, level) and not is_total(one.text)]
        for total in self._structure.sums.values():
            labels = (Candidate("label", self._table.rows[term].name) for term in total.terms)
            yield [one for one in labels if one in scores] if not total.subtracts else []

    def features(self) -> Iterator[tuple[Candidate, set[str]]]:
        rows = {one: row for row in self._structure.headings for one in self.row_candidates(row)}
        columns = dict.fromkeys(one for at in range(len(self._table.headers)) for one in self.column_candidates(at))
        candidates = [one for one in (*columns, *rows) if may_be_part(one.text)]
        features = PartFeatures(self._table, self._setting, self._structure, candidates)
        return ((one, features.of(one, rows.get(one))) for one in candidates)


def part_of(*groups: tuple[str, ...]) -> str | None:
    """Return a figure's part, given what its table, column and row name. The whole ends whatever came before it."""
    names: dict[str, str] = {}
    for name in chain(*groups):
        if name == WHOLE:
            names.clear()
        else:
            names.setdefault(key_of(name), name)
    return PART_SEPARATOR.join(names.values()) or None


def part_names(tables: Iterable[TableParts]) -> dict[str, str]:
    """Return the names that some table surely uses for parts, by their keys."""
    scored = (pair for table in tables for pair in table.scores.items())
    sure = (one for one, odds in scored if says_segment(one.text) or odds >= _SURE)
    names = [name for one in sure if is_distinct(name := name_in(one.text))]
    return {key_of(name): name for name in reversed(names)}
