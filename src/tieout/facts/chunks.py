"""Sources that come with what their caller knows of them, as a retriever's chunks do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tieout.core.errors import UsageError
from tieout.core.periods import FiscalCalendar
from tieout.facts.entities import entity_named
from tieout.facts.sections import Section
from tieout.facts.setting import Setting
from tieout.facts.source import Source, _Outline
from tieout.language.periods import is_only_period, parse_period
from tieout.read.assembly import listed
from tieout.read.document import Block, Document, Row, Table
from tieout.read.grid.cells import is_figure


class Chunk(Source):
    """`periods` are those of its tables' columns, its own first. `labels` are what a citation marker may call it."""

    def __init__(
        self, document: Document, entity: str | None = None, periods: Sequence[str] = (), labels: Sequence[str] = ()
    ) -> None:
        if unknown := [period for period in periods if not parse_period(period)]:
            raise UsageError(f"{document.source}: {unknown[0]!r:.60} is no period; give one such as 2024 or Q2 2024")
        self._entity, self._period, self.labels = entity, parse_period(periods[0]) if periods else None, labels
        # A changed copy has no key in the cache, where the same file's facts may be kept as they are printed.
        super().__init__(_dated(document, periods) if periods else replace(document) if entity else document)

    @cached_property
    def _outline(self) -> _Outline:
        printed = super()._outline
        calendar = printed.calendar if printed.calendar.now or not self._period else FiscalCalendar(now=self._period)
        entity = entity_named(self._entity) if self._entity else printed.entity
        return printed._replace(calendar=calendar, entity=entity)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        def dated(section: Section) -> Iterator[tuple[Block, Setting]]:
            for block, setting in section.blocks:
                yield block, setting._replace(report=setting.report._replace(given_period=self._period))

        sections = super().sections
        return tuple(replace(one, blocks=tuple(dated(one))) for one in sections) if self._period else sections


def _dated(document: Document, periods: Sequence[str]) -> Document:
    """Put periods over the tables that have no headers. A column that gets none is left out, and listed."""
    blocks, left_out = list(document.blocks), list[str]()
    for at, table in enumerate(blocks):
        if isinstance(table, Table) and not any(table.headers) and not _has_dated_rows(table):
            columns = _amount_columns(table)
            named = dict(zip(columns, _for_columns(periods, len(columns)), strict=False))
            rows = tuple(_without(row, set(columns) - named.keys()) for row in table.rows)
            paths = tuple((named[column],) if column in named else () for column in range(len(table.headers)))
            blocks[at] = replace(table, header_paths=paths, rows=rows)
            left_out += (f"column {number + 1} of figures" for number in range(len(named), len(columns)))
    unread = listed(
        "undated_column", "Not read, for want of a period", left_out, "Give a list of each column's period."
    )
    return replace(document, blocks=tuple(blocks), unread=(*document.unread, *unread))


def _has_dated_rows(table: Table) -> bool:
    return all(is_only_period(row.name) for row in table.rows if row.cells)


def _amount_columns(table: Table) -> list[int]:
    """Return the columns of figures, less those of percentages beside amounts."""
    columns = zip(*(row.cells for row in table.rows if row.cells), strict=True)
    figures = {at: [one.text for one in cells if one and is_figure(one.text)] for at, cells in enumerate(columns)}
    figured = [at for at, texts in figures.items() if texts]
    return [at for at in figured if "%" not in figures[at][0] or "%" in figures[figured[0]][0]]


def _for_columns(periods: Sequence[str], count: int) -> Sequence[str]:
    """One period over two columns is followed by the same a year before, as a statement's is."""
    first = parse_period(periods[0])
    return [periods[0], str(first.years_on(-1))] if first and len(periods) == 1 and count == 2 else periods


def _without(row: Row, columns: set[int]) -> Row:
    return replace(row, cells=tuple(None if at in columns else cell for at, cell in enumerate(row.cells)))
