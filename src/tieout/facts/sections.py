"""A part of a report as tables of facts and as prose."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.core.facts import Fact
from tieout.core.units import measure_declared
from tieout.facts.parts import STATEMENTS
from tieout.facts.prose import read_prose
from tieout.facts.setting import Setting
from tieout.facts.tables import FactTable
from tieout.language.labels import is_total, subject
from tieout.language.periods import period_words, without_periods
from tieout.read.document import Block, HeaderPath, Passage, Row, Table, Text

CAPTION = 90  # characters
_SENTENCE_WORDS = 6
_COUNTS = re.compile(r"(?:^|[a-zåäö] )\d{1,3} [a-zåäö]{4}|\d,\d{3}")  # in a label: "48 flats", "Issued: 1,250,000"


@dataclass(frozen=True)
class Section:
    """A part of the report, with each of its blocks in its setting. Facts are made when first asked for."""

    kind: str
    title: str
    blocks: tuple[tuple[Block, Setting], ...]

    @cached_property
    def tables(self) -> tuple[FactTable, ...]:
        return tuple(FactTable(table, setting) for table, setting in _joined(self.blocks, self.kind in STATEMENTS))

    @property
    def texts(self) -> Iterator[tuple[Text, Setting]]:
        """Whatever is to be read as sentences."""
        return ((text, setting) for block, setting in self.blocks for text in _prose(block))

    @cached_property
    def prose(self) -> tuple[Fact, ...]:
        return tuple(fact for text, setting in self.texts for fact in read_prose(text, setting))


def _prose(block: Block) -> Iterator[Text]:
    """A cell that is not on a page may hold whole sentences, and a row without figures keeps its cells apart."""
    if isinstance(block, Passage):
        cells = block.lines[0].cells
        is_row = len(cells) > 1 and not cells[0].words and not cells[0].places
        yield from () if block.heading else cells if is_row else (block.content,)
        return
    for row in (row for row in block.rows if row.cells):
        counted = row.cells[0] if row.name.isdigit() and row.cells[0] and row.cells[0].text[:1].isalpha() else None
        label = Text.joined([row.label, counted]) if row.label and counted else row.label
        yield from (label,) if label and _COUNTS.search(label.text) else ()
    if not block.lines[0].cells[0].words:
        cells = tuple(cell for row in block.rows for cell in row.cells or (row.label,) if cell)
        yield from (cell for cell in cells if cell.text.count(" ") >= _SENTENCE_WORDS)


def _joined(blocks: Sequence[tuple[Block, Setting]], whole: bool) -> Iterator[tuple[Table, Setting]]:
    """Tables under the same headers are one if only short lines part them, so that totals can reach across."""
    held: tuple[Table, Setting] | None = None
    between: list[Passage] = []
    for block, setting in blocks:
        if isinstance(block, Passage):
            between.append(block)
            continue
        if held and _goes_on_under(held[0], between, block):
            block = replace(block, header_paths=_inherited(held[0], block))
        alike = held and held[0].headers == block.headers and held[1].measure == setting.measure
        if (
            held
            and alike
            and not _is_for_other_length(held[1], between)
            and (whole or _continues(held[0], between, block))
        ):
            rows = (*held[0].rows, *_as_rows(between, setting), *block.rows)
            held = replace(held[0], rows=rows, lines=held[0].lines + block.lines), held[1]
        else:
            if held:
                yield held
            lead = _as_rows(between[-2:], setting) if whole else []
            section = setting.section[:1] if whole else setting.section
            title = "".join(section) if whole else setting.title
            held = replace(block, rows=(*lead, *block.rows)), setting._replace(section=section, title=title)
        between = []
    if held:
        yield held


def _is_for_other_length(above: Setting, between: Sequence[Passage]) -> bool:
    """Return whether the lines before a table say "Six months ended", where those of the one above said "Three"."""
    first, second = (
        {said.months for text in texts for said in period_words(text, above.convention) if said.has_length}
        for texts in (above.intro, [passage.text for passage in between if len(passage.text) < CAPTION])
    )
    return bool(first and second) and first.isdisjoint(second)


def _goes_on_under(above: Table, between: Sequence[Passage], table: Table) -> bool:
    """Return whether a table in flowing text has the columns of the one before, as after a page break."""
    is_alike = len(table.headers) == len(above.headers) > 1 and any(above.headers) and len(set(table.headers)) == 1
    is_flowing = not table.lines[0].cells[0].words and not table.lines[0].cells[0].cell
    is_unnamed = not without_periods(table.headers[0]) if table.headers else False
    return is_alike and is_flowing and is_unnamed and all(len(passage.text) < CAPTION for passage in between)


def _inherited(above: Table, table: Table) -> tuple[HeaderPath, ...]:
    """Return the headers of the table above, with this one's period, if it has one, in place of theirs."""
    if not (period := table.header_paths[0]):
        return above.header_paths
    return tuple((*period, *filter(without_periods, path)) for path in above.header_paths)


def _continues(table: Table, between: Sequence[Passage], following: Table) -> bool:
    """Headers printed again start a new table, unless a page break cut the last one off before its total."""
    if any(passage.heading or len(passage.text) > CAPTION for passage in between):
        return False
    cut_off = following.lines[0].page != table.lines[-1].page and bool(table.rows and subject(table.rows[-1].name))
    return not following.header_lines or (cut_off and not is_total(table.rows[-1].name))


def _as_rows(passages: Sequence[Passage], setting: Setting) -> list[Row]:
    """Headings outside a table, such as "Assets" beside the column headers, as headings inside it."""
    named = [p for p in passages if len(p.text) < CAPTION and names_something(p.text) and p.text[-1] != "."]
    return [
        Row(p.content, style=(p.text.isupper(), math.inf)) for p in named if not p.text.startswith(setting.section[:1])
    ]


def names_something(heading: str) -> bool:
    """Captions such as "(In millions)" and "Year ended June 30," do not."""
    is_unit = measure_declared(f"({heading})").scale and len(heading.split()) < 4
    return (
        bool(subject(heading)) and not is_unit and not re.search(r"(?i)\bended\b|^belopp i|^\d+ \w+ [-–] \d", heading)
    )
