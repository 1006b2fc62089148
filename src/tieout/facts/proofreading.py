"""Proofreading scanned tables. Doubtful cells are read again, and the table's own sums choose among what was seen."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.core.evidence import Box
from tieout.core.numbers import Convention
from tieout.core.units import parse_cell
from tieout.facts.tables import FactTable
from tieout.language.labels import is_total
from tieout.read.document import Document, Line, Table, Text
from tieout.read.layout.kinds import is_period
from tieout.read.rereading import read_again

UNSURE = 0.9
_DISPUTED, _CHOSEN, _CONFIRMED = 0.5, 0.8, 0.95  # a cell's certainty after the second look
_MOST_CELLS = 60  # of one table
_NEARLY_AMOUNT = re.compile(r"(?=(?:\D*\d){3})\W*[\d .,]*\S?[\d .,]*(?: ?\S{1,2})?")


def proofread(document: Document, tables: Iterable[FactTable]) -> Document:
    doubts = [(table, cells) for table in tables if (cells := list(dict.fromkeys(_doubtful(table)))[:_MOST_CELLS])]
    places = {cell: cell.evidence(document.source) for _, cells in doubts for cell in cells}
    seen = read_again(document, list(places.values()))
    changes: dict[Text, Text] = {}
    for table, cells in doubts:
        changes |= _settled(table, {cell: seen[places[cell]] for cell in cells if places[cell] in seen})
    blocks = (_changed_table(block, changes) if isinstance(block, Table) else block for block in document.blocks)
    return replace(document, blocks=tuple(blocks)) if changes else document


def _doubtful(table: FactTable) -> Iterator[Text]:
    """Scanned cells that are no number though they look like one, that OCR is unsure of, or whose sum is not exact."""
    failing = {id(fact) for f in table.footings if not f.is_exact for fact in (f.total, *f.terms)}
    totals = {id(footing.total) for footing in table.footings}
    since_total: list[Text] = []
    for row, facts in zip(table.table.rows, table.grid, strict=True):
        scanned = [(c, fact) for c, fact in zip(row.cells, facts, strict=True) if c and _certainty(c) is not None]
        for cell, fact in scanned:
            unsure = re.search(r"\d", cell.text) and (_certainty(cell) or 0) < UNSURE
            if (id(fact) in failing or unsure) if fact else _looks_like_amount(cell.text):
                yield cell
        since_total += [cell for cell, fact in scanned if fact]
        if any(id(fact) in totals for fact in facts):
            since_total = [cell for cell, fact in scanned if fact]
        elif scanned and is_total(row.name):  # a total that nothing above it adds up to
            yield from since_total
            since_total = []


def _certainty(cell: Text) -> float | None:
    return min((word.certainty for word in cell.words if word.certainty is not None), default=None)


def _looks_like_amount(text: str) -> bool:
    return bool(_NEARLY_AMOUNT.fullmatch(text)) and not is_period(text) and not re.search(r"\d[-/:]\d", text)


def _settled(table: FactTable, seen: Mapping[Text, Sequence[str]]) -> dict[Text, Text]:
    """Each cell starts as most looks saw it, and becomes anything else that was seen if more sums then hold."""
    rivals = {cell: _rivals(cell, texts, table.setting.convention) for cell, texts in seen.items()}
    choice = {cell: texts[0] for cell, texts in rivals.items() if texts}

    def merit(choice: Mapping[Text, Text]) -> int:
        footings = FactTable(_changed_table(table.table, choice), table.setting).footings
        return sum(2 if footing.holds else -1 for footing in footings)

    while trials := [choice | {cell: text} for cell, texts in rivals.items() for text in texts if text != choice[cell]]:
        best = max(trials, key=merit)
        if merit(best) <= merit(choice):
            break
        choice = best
    return choice


def _rivals(cell: Text, seen: Sequence[str], convention: Convention) -> list[Text]:
    """A text for each amount that was seen, the one seen most often first, and the first reading on a tie."""
    texts, votes = dict[Decimal, str](), Counter[Decimal]()
    for index, text in enumerate((cell.text, *seen)):
        if parsed := parse_cell(text, convention):
            texts.setdefault(parsed[0], text)
            votes[parsed[0]] += 1 if index else 2 if (_certainty(cell) or 0) >= UNSURE else 1
    if not seen or (cell.text not in texts.values() and max(votes.values(), default=0) < 2):
        return []

    def certainty(value: Decimal) -> float:
        if votes[value] < 2 or 3 * votes[value] <= 2 * votes.total():
            return _DISPUTED
        return _CONFIRMED if texts[value] == cell.text and len(votes) == 1 else _CHOSEN

    return [_retyped(cell, texts[value], certainty(value)) for value, _ in votes.most_common()]


def _retyped(cell: Text, text: str, certainty: float) -> Text:
    shown = Box.around(word.box for word in cell.words)
    return Text.of([cell.words[0]._replace(text=text, right=cell.right, shown=shown, certainty=certainty)], cell.page)


def _changed_table(table: Table, changes: Mapping[Text, Text]) -> Table:
    def changed_line(line: Line) -> Line:
        """A cell may have been cut from, or joined of, those of its line."""
        cells = list(line.cells)
        for old, new in changes.items():
            if old.page == line.page and old.words[0] in line.words:
                others = ([word for word in cell.words if word not in old.words] for cell in cells)
                cells = sorted([new, *(Text.of(words, line.page) for words in others if words)], key=lambda c: c.left)
        return replace(line, cells=tuple(cells))

    rows = (replace(row, cells=tuple(cell and changes.get(cell, cell) for cell in row.cells)) for row in table.rows)
    return replace(table, rows=tuple(rows), lines=tuple(map(changed_line, table.lines)))
