"""Statements as an Excel workbook: numbers in their stated units, totals as formulas, and each cell's page."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import count, product
from pathlib import PurePath
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_range, xl_rowcol_to_cell

from tieout.calc import execute
from tieout.calc.program import Program
from tieout.core.amounts import PERCENT, Amount, plain
from tieout.core.errors import CalculationError
from tieout.core.facts import Fact
from tieout.jobs.tie.peers import Peer, ratios_of, shared_concepts
from tieout.jobs.tie.relation import Relation
from tieout.jobs.tie.spreads import Spread
from tieout.render.ties import where
from tieout.render.wording import measure, places, printable
from tieout.taxonomy import Concept

Place = tuple[int, int]
_TOP = 3  # the row of the headers
_LONGEST_NAME, _LONGEST_NOTE, _LONGEST_FORMULA, _MOST_NOTES = 31, 255, 8192, 20_000  # Excel's limits, or near them
_TYPED, _YELLOW, _GREY = "#1F4FBF", "#FFF2B3", "#5D6778"  # by custom, typed numbers are blue and formulas black
_HEADER = {"bold": True, "bottom": 1, "text_wrap": True, "align": "right", "valign": "bottom"}


def spreads_xlsx(entities: Sequence[tuple[str, Sequence[Spread]]], peers: Sequence[Peer] = ()) -> bytes:
    """Return a workbook with a sheet of contents, one that compares the `peers`, and one for each table."""
    out = io.BytesIO()
    book = _Book(out)
    contents = book.sheet("Contents", "Contents", "Blue numbers are as printed, and black ones are formulas.")
    contents.headers(["Table", "Entity", "Where"], align="left")
    contents.page.set_column(1, 2, 34)
    listed = [(_comparison(book, peers), "Comparison", "", "")] if peers else []
    for entity, spreads in entities:
        for spread in spreads:
            sheet = _spread(
                book, spread, f"{entity.split()[0][:12]} {spread.name}" if entities[1:] else spread.name, entity
            )
            listed.append((sheet, spread.title, entity, where(spread)))
    for row, (sheet, title, entity, place) in enumerate(listed, _TOP + 1):
        contents.page.write_url(row, 0, f"internal:{quote_sheetname(sheet.page.name)}!A1", string=printable(title))
        contents.text(row, 1, entity)
        contents.text(row, 2, place)
    book.workbook.close()
    return out.getvalue()


class _Book:
    def __init__(self, out: io.BytesIO) -> None:
        self.workbook = Workbook(out, {"in_memory": True})
        self._styles: dict[tuple[tuple[str, Any], ...], Any] = {}
        self._names = {"history"}  # Excel keeps that one for itself

    def style(self, **properties: Any) -> Any:
        if (key := tuple(sorted(properties.items()))) not in self._styles:
            self._styles[key] = self.workbook.add_format(properties)
        return self._styles[key]

    def sheet(self, name: str, title: str, about: str) -> "_Sheet":
        name = " ".join(re.sub(r"[\[\]:*?/\\'\"!#]", " ", printable(name)).split()) or "Table"
        names = (name[: _LONGEST_NAME - len(end)].strip() + end for end in (f" ({n})" * (n > 1) for n in count(1)))
        self._names.add((name := next(one for one in names if one.lower() not in self._names)).lower())
        sheet = _Sheet(self, self.workbook.add_worksheet(name))
        sheet.text(0, 0, title, bold=True, font_size=13)
        sheet.text(1, 0, about, font_color=_GREY)
        return sheet


class _Sheet:
    """A worksheet on which a document's text stays text."""

    def __init__(self, book: _Book, page: Any) -> None:
        self.book, self.page, self._notes = book, page, 0
        page.hide_gridlines(2)
        page.freeze_panes(_TOP + 1, 1)
        page.set_column(0, 0, 62)
        page.fit_to_pages(1, 0)

    def text(self, row: int, column: int, words: str, **style: Any) -> None:
        self.page.write_string(row, column, printable(words), self.book.style(**style))

    def headers(self, headers: Sequence[str], **style: Any) -> None:
        self.page.set_column(1, max(1, len(headers)), 17)
        self.page.set_row(_TOP, 15 * min(6, max(1 + len(header) // 17 for header in ("", *headers[1:]))))
        for column, header in enumerate(headers):
            self.text(_TOP, column, header, **_HEADER | (style if column else {"align": "left"}))

    def number(self, place: Place, value: Decimal, shown: str, formula: str | None = None, **style: Any) -> None:
        if formula:
            self.page.write_formula(*place, f"={formula}", self.book.style(num_format=shown, **style), float(value))
        else:
            self.page.write_number(*place, float(value), self.book.style(num_format=shown, font_color=_TYPED, **style))

    def note(self, place: Place, *lines: str) -> None:
        """Add a message that shows when the cell is selected, which unlike a comment leaves no mark."""
        self._notes += 1
        if self._notes <= _MOST_NOTES:
            message = printable("\n".join(lines))[:_LONGEST_NOTE]
            self.page.data_validation(*place, *place, {"validate": "any", "input_message": message})


def _cited(fact: Fact) -> str:
    return ", ".join(dict.fromkeys((PurePath(fact.evidence.source).name, fact.evidence.place)))


def _shown(amount: Amount, scale: int) -> str:
    """Return a number format with the printed decimals."""
    decimals = min(6, max(0, -(2 * amount.slack / scale).adjusted()))
    digits = f"#,##0.{'0' * decimals}".rstrip(".") + ('"%"' if amount.unit == PERCENT else "")
    return f"{digits}_);({digits});\\–_)"


def _spread(book: _Book, spread: Spread, name: str, entity: str) -> _Sheet:
    usual = Counter(measure(fact.amount) for fact in spread.table.facts).most_common(1)[0][0]
    sheet = book.sheet(name, spread.title, " · ".join(filter(None, (entity, usual))))
    sheet.headers(["", *(" ".join(column.headers) for column in spread.columns)])
    cells = {
        id(cell): ((at, column + 1), _scale_for(cell, row.cells.values(), spread))
        for at, row in enumerate(spread.rows, _TOP + 1)
        for column, cell in row.cells.items()
        if isinstance(cell, Fact)
    }
    formulas = _formulas(spread, cells)
    for at, row in enumerate(spread.rows, _TOP + 1):
        facts = [cell for cell in row.cells.values() if isinstance(cell, Fact)]
        is_total = any(fact.is_total or ((one := spread.sums.get(id(fact))) and one.kind == "foot") for fact in facts)
        style = {"bold": True, "top": 1} if is_total else {}
        sheet.text(at, 0, row.label, indent=min(row.depth, 8), italic=row.is_heading, **style)
        for column, cell in row.cells.items():
            if isinstance(cell, str):
                sheet.text(at, column + 1, cell, align="right", **style)
            else:
                _figure(sheet, spread, cell, *cells[id(cell)], formulas.get(id(cell)), style)
        if facts and usual not in (measures := dict.fromkeys(measure(fact.amount) for fact in facts)):
            sheet.text(at, len(spread.columns) + 1, next(iter(measures)), font_color=_GREY, indent=1)
    last = _TOP + len(spread.rows) + 2
    sheet.text(last, 0, "Source", font_color=_GREY, valign="top")
    for column, (_, source) in enumerate(spread.columns):
        paged = (fact.evidence for row in spread.rows if isinstance(fact := row.cells.get(column), Fact))
        cited = ", ".join(filter(None, (PurePath(source).name, places(piece for piece in paged if piece.page))))
        sheet.text(last, column + 1, cited, font_color=_GREY, font_size=9, text_wrap=True, align="right", valign="top")
    return sheet


def _scale_for(fact: Fact, row: Iterable[Fact | str], spread: Spread) -> int:
    """Return the scale to write a figure in: as printed, or for an earlier report's, that of the latest."""
    if fact.evidence.source == spread.source:
        return fact.amount.scale
    alike = (
        one for one in (*row, *spread.table.facts) if isinstance(one, Fact) and one.amount.unit == fact.amount.unit
    )
    return next((one.amount.scale for one in alike if one.evidence.source == spread.source), fact.amount.scale)


def _figure(
    sheet: _Sheet, spread: Spread, fact: Fact, place: Place, scale: int, formula: str | None, style: dict[str, Any]
) -> None:
    notes, relation = [_cited(fact)], spread.sums.get(id(fact))
    if relation and not relation.holds:
        notes.append(f"As printed. Its terms come to {plain(relation.expected.value / scale)}.")
    if before := spread.restated.get(id(fact)):
        notes.append(f"It was {before.evidence.text} in {_cited(before)}.")
    marked = {"bg_color": _YELLOW} if notes[1:] else {}
    sheet.number(place, fact.amount.value / scale, _shown(fact.amount, scale), formula, **style, **marked)
    sheet.note(place, *notes)


def _formulas(spread: Spread, cells: dict[int, tuple[Place, int]]) -> dict[int, str]:
    """Return a formula for each total that holds, by its id, but none that would make a circle."""
    formulas, terms = dict[int, str](), dict[int, list[int]]()
    filled = {place for place, _ in cells.values()}

    def reaches(goal: int, starts: list[int]) -> bool:
        seen = set(waiting := list(starts))
        while waiting:
            waiting += (new := set(terms.get(waiting.pop(), ())) - seen)
            seen |= new
        return goal in seen

    for total, relation in spread.sums.items():
        operands = [*map(id, relation.operands)]
        is_usable = relation.holds and all(one in cells for one in (total, *operands)) and not reaches(total, operands)
        if is_usable and (formula := _formula(relation, cells, filled)):
            formulas[total], terms[total] = formula, operands
    return formulas


def _formula(relation: Relation, cells: dict[int, tuple[Place, int]], filled: set[Place]) -> str | None:
    """Return a sum of cells. What rounding left over is added as a number, so that the total stays as printed."""
    scale = cells[id(relation.figure)][1]
    terms, scales = zip(*(cells[id(fact)] for fact in relation.operands), strict=True)
    signs = [weight * own / scale for weight, own in zip(relation.weights, scales, strict=True)]
    (top, left), (bottom, right) = min(terms), max(terms)
    between = filled.intersection(product(range(top, bottom + 1), range(left, right + 1)))
    if len(terms) > 2 and set(signs) == {1} and between == set(terms):
        formula = f"SUM({xl_range(top, left, bottom, right)})"
    else:
        signed = (("+" if sign > 0 else "-") + xl_rowcol_to_cell(*at) for sign, at in zip(signs, terms, strict=True))
        formula = "".join(signed).removeprefix("+")
    formula += f"{'+' * (relation.gap > 0)}{plain(relation.gap / scale)}" if relation.gap else ""
    return formula if set(map(abs, signs)) == {1} and len(formula) < _LONGEST_FORMULA else None


def _comparison(book: _Book, peers: Sequence[Peer]) -> _Sheet:
    """Return a sheet with three columns for each entity: its latest figure, the one before, and the growth."""
    shown = shared_concepts(peers)
    stated = [peer.figures[one.id][0].amount for one in shown for peer in peers if one.id in peer.figures]
    scale = max((amount.scale for amount in stated), default=1)
    about = "Costs count as positive, and currencies are not converted. A cell's note gives its label, period and page."
    sheet = book.sheet("Comparison", "Comparison", about)
    sheet.headers(["", *(name for peer in peers for name in (str(peer.period or "latest"), "before", "growth"))])
    ratios = [ratios_of(peer, shown) for peer in peers]
    listed = [*shown, *dict.fromkeys(concept for some in ratios for concept in some)]
    first = {concept: at for at, concept in reversed([*enumerate(listed, _TOP + 1)])}
    for row, concept in enumerate(listed, _TOP + 1):
        sheet.text(row, 0, concept.name[0].upper() + concept.name[1:], bold=row > _TOP + len(shown))
    for column, peer, programs in zip(count(1, 3), peers, ratios, strict=False):
        money = next(
            (fact.amount.unit for fact, _ in peer.figures.values() if (fact.amount.unit or "").isupper()), None
        )
        sheet.text(
            _TOP - 1,
            column,
            f"{peer.name} ({measure(Amount(Decimal(0), money, scale))})".removesuffix(" ()"),
            bold=True,
        )
        cells: dict[str, tuple[str, Amount]] = {}
        for concept in (one for one in shown if one.id in peer.figures):
            cells |= _peer_row(
                sheet, (first[concept], column), concept, peer, 1 if concept.unit == "per_share" else scale
            )
        for row, concept in enumerate(listed[len(shown) :], _TOP + 1 + len(shown)):
            if concept in programs:
                _ratio(sheet, (row, column), concept, programs[concept], cells)
    return sheet


def _peer_row(sheet: _Sheet, place: Place, concept: Concept, peer: Peer, scale: int) -> dict[str, tuple[str, Amount]]:
    """Write a concept's figures and their growth. Return each figure's cell and value by its name in a formula."""
    (row, column), cells = place, {}
    for at, name, fact in zip(count(column), (concept.id, f"{concept.id}.prior"), peer.figures[concept.id]):
        if fact:
            value = fact.amount.value / scale
            sheet.number(
                (row, at),
                value,
                _shown(Amount(value, slack=max(fact.amount.slack, Decimal(scale > 1) * scale / 20)), scale),
            )
            sheet.note((row, at), f"{fact.label}, {fact.period}", _cited(fact))
            cells[name] = xl_rowcol_to_cell(row, at), Amount(value)
    if len(cells) == 2:
        (now, new), (before, old) = cells.values()
        if old.value > 0 <= new.value:  # a growth from a loss means nothing
            sheet.number((row, column + 2), new.value / old.value - 1, "0.0%", f"{now}/{before}-1")
    return cells


def _ratio(
    sheet: _Sheet, place: Place, concept: Concept, program: Program, cells: dict[str, tuple[str, Amount]]
) -> None:
    try:
        result = execute(program, {name: cells[name][1] for name in program.names}).value
    except CalculationError:  # such as a division by nil
        return
    formula = program.infix(lambda name: cells[name.text][0]).replace("table_average", "AVERAGE").replace(" ", "")
    if isinstance(result, Amount):
        sheet.number(place, result.value, "0.0%" if concept.unit == PERCENT else "0.00", formula)
        sheet.note(place, program.infix())
