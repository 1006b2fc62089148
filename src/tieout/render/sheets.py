"""Results as rows of cells, and as CSV. A document's text stays text: it never becomes a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import PurePath
from statistics import median

from tieout.core.amounts import plain
from tieout.facts.source import Source
from tieout.jobs.extract.results import Extraction, Field
from tieout.render.wording import Failure, places, printable, value_lines

Cell = Decimal | date | float | str | None
Place = tuple[int, int]  # row and column, from 0 and below the headers
_MOST_COMPARED = 200


@dataclass(frozen=True)
class Sheet:
    """A CSV file has only the headers and the rows."""

    name: str
    headers: Sequence[str]
    rows: list[list[Cell]]
    doubtful: set[Place] = field(default_factory=set)
    units: dict[Place, str] = field(default_factory=dict)
    notes: dict[Place, str] = field(default_factory=dict)  # shown when the cell is selected

    def describe(self, place: Place, result: Extraction, name: str) -> None:
        """Give the cell of a field its unit, its source and its doubts."""
        found = result.fields.get(name, Field())
        if found.unit:
            self.units[place] = found.unit
        notes = [f"= {found.program}"] * bool(found.program) + [places(found.evidence)]
        if found.status == "review":
            self.doubtful.add(place)
            reasons = [finding.message for finding in result.findings if name in finding.fields]
            notes += ["To review:", *(reasons or [f"its confidence is {found.confidence}."])]
        if found.evidence:
            self.notes[place] = "\n".join(notes)


def result_sheets(results: Sequence[Extraction | Failure]) -> list[Sheet]:
    """One row for each document; then one for each field, and one for each finding; then documents side by side."""
    read = [result for result in results if isinstance(result, Extraction)]
    kinds = ([result for result in read if result.schema == kind] for kind in dict.fromkeys(r.schema for r in read))
    alike = [group for group in kinds if 1 < len(group) <= _MOST_COMPARED]
    names = ["Comparison", *(f"Comparison {number}" for number in range(2, len(alike) + 1))]
    return [_documents(results, read), _fields(read), _findings(read), *map(_comparison, names, alike)]


def _documents(results: Sequence[Extraction | Failure], read: Sequence[Extraction]) -> Sheet:
    names = list(dict.fromkeys(name for result in read for name in result.fields))
    sheet = Sheet("Documents", ["source", "needs_review", *names, "fields_to_review", "error"], [])
    for row, result in enumerate(results):
        if isinstance(result, Failure):
            sheet.rows.append([result.source, "yes", *[None] * len(names), None, result.error])
            continue
        doubtful = [name for name, found in result.fields.items() if found.status == "review"]
        values = [cell_of(result.fields.get(name, Field())) for name in names]
        sheet.rows.append([result.source, "yes" if result.needs_review else "no", *values, ", ".join(doubtful), None])
        for column, name in enumerate(names, 2):
            sheet.describe((row, column), result, name)
    return sheet


def _fields(results: Sequence[Extraction]) -> Sheet:
    headers = ["source", "field", "value", "unit", "status", "confidence", "derived_by", "where", "printed"]
    rows: list[list[Cell]] = [
        [r.source, name, cell_of(f), f.unit, f.status, f.confidence, f.program, places(f.evidence), _printed(f)]
        for r in results
        for name, f in r.fields.items()
    ]
    return Sheet("Fields", headers, rows, {(at, 2) for at, row in enumerate(rows) if row[4] == "review"})


def _findings(results: Sequence[Extraction]) -> Sheet:
    rows: list[list[Cell]] = [
        [r.source, f.severity, f.rule, f.message, ", ".join(f.fields), f.suggestion]
        for r in results
        for f in r.findings
    ]
    return Sheet("Findings", ["source", "severity", "rule", "message", "fields", "suggestion"], rows)


def _comparison(title: str, results: Sequence[Extraction]) -> Sheet:
    """The dates and numbers of documents of one kind. Ratios, which are always computed, stand at the top."""
    lines: dict[str, list[Field]] = {}
    for result in results:
        for name, found in result.fields.items():
            if isinstance(found.value, Decimal | date):
                lines.setdefault(name, []).append(found)
    names = [name for name in dict.fromkeys(name for result in results for name in result.fields) if name in lines]
    names.sort(key=lambda name: not all(found.derived and "/" in (found.program or "") for found in lines[name]))
    stems = [PurePath(result.source).stem for result in results]
    headers = stems if len(set(stems)) == len(stems) else [result.source for result in results]
    sheet = Sheet(title, ["field", "median", *headers], [])
    for row, name in enumerate(names):
        numbers = [found.value for found in lines[name] if isinstance(found.value, Decimal)]
        unit, *other_units = {found.unit for found in lines[name]}
        middle = median(numbers) if numbers and not other_units else None
        sheet.rows.append([name, middle, *(cell_of(result.fields.get(name, Field())) for result in results)])
        sheet.units.update({(row, 1): unit} if unit and not other_units else {})
        for column, result in enumerate(results, 2):
            sheet.describe((row, column), result, name)
    return sheet


def fact_sheet(sources: Iterable[Source], pages: Sequence[int]) -> Sheet:
    headers = ["source", "where", "section", "label", "column", "period", "value", "unit", "printed"]
    headers += ["concept", "entity", "start", "end", "part", "basis", "scenario"]
    rows: list[list[Cell]] = [
        [
            *(source.name, fact.evidence.place, " › ".join(fact.section), fact.label, fact.column),
            *(str(fact.period or ""), fact.amount.value, fact.amount.unit, fact.evidence.text),
            *(fact.concept, str(fact.entity or "")),
            *((fact.period.start, fact.period.end) if fact.period else (None, None)),
            *fact.dimensions,
        ]
        for source in sources
        for fact in source.facts
        if not pages or fact.evidence.page in pages
    ]
    return Sheet("Facts", headers, rows)


def cell_of(found: Field) -> Cell:
    return found.value if isinstance(found.value, Decimal | date | None) else "; ".join(value_lines(found))


def _printed(found: Field) -> str:
    return " | ".join(evidence.text for evidence in found.evidence)


def to_csv(sheet: Sheet) -> bytes:
    """With a byte-order mark, without which Excel misreads å, ä and ö."""

    def written(cell: Cell) -> Cell:
        if isinstance(cell, str):
            return f"'{printable(cell)}" if cell.lstrip()[:1] in tuple("=+-@") else printable(cell)
        return plain(cell) if isinstance(cell, Decimal) else cell

    out = io.StringIO()
    csv.writer(out).writerows(map(written, row) for row in (sheet.headers, *sheet.rows))
    return out.getvalue().encode("utf-8-sig")
