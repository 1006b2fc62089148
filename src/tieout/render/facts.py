"""What `tieout show` prints: a source's tables and sentences, with what each number means."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from rich.console import RenderableType
from rich.table import Column
from rich.text import Text

from tieout.core.facts import Fact
from tieout.core.findings import Finding
from tieout.core.text import words
from tieout.facts.duplicates import agree, aspects_of
from tieout.facts.source import Source
from tieout.facts.tables import FactTable
from tieout.render.terminal import findings, grid, text
from tieout.render.wording import measure, places, report_of

_MOST_ROWS, _MOST_LABELS = 200, 40
_MOST_COLUMNS, _FEW_COLUMNS = 10, 4


def records(source: Source, pages: Collection[int]) -> Iterator[dict[str, Any]]:
    """Yield each printed number as JSON, with the other places that print the same fact."""
    for fact in source.facts:
        if not pages or fact.evidence.page in pages:
            same = source.duplicates.get(aspects_of(fact))
            others = (one for one in same.facts if one is not fact and agree(one, fact)) if same else ()
            yield fact.to_dict() | {"also_at": [one.evidence.to_dict() for one in others]}


def findings_of(source: Source) -> list[Finding]:
    """Return what was not read, and each fact that the source prints in two ways."""
    return [*source.findings, *source.inconsistencies]


def unmapped_labels(counts: Sequence[tuple[str, int]]) -> Iterator[RenderableType]:
    table = grid(Column("figures", justify="right"), "label with no concept")
    for label, count in counts[:_MOST_LABELS]:
        table.add_row(str(count), text(label))
    yield table if counts else Text("Every label has a concept.")
    if counts[_MOST_LABELS:]:
        yield Text(f"… and {len(counts) - _MOST_LABELS} more; --json gives them all.", "dim")


def reading(source: Source, pages: Collection[int]) -> Iterator[RenderableType]:
    """What was read: each table as it was rebuilt, and the numbers found in prose."""

    def wanted(fact: Fact) -> bool:
        return not pages or fact.evidence.page in pages

    count = sum(map(wanted, source.facts))
    about = f"  {count} facts{report_of(source)}"
    yield Text.assemble(text(source.name, "bold"), (about, "dim"))
    for section in source.sections:
        for table in section.tables:
            if shown := [fact for fact in table.facts if wanted(fact)]:
                yield from _table(table, shown)
        if prose := [fact for fact in section.prose if wanted(fact)]:
            yield Text.assemble("\n", text(section.title or "Text", "bold"), ("  numbers in prose", "dim"))
            numbers = grid("where", "words before", Column("amount", justify="right"), "what it is for")
            for fact in prose:
                numbers.add_row(*map(text, (fact.evidence.place, fact.label, str(fact.amount), fact.about)))
            yield numbers
    yield from findings(findings_of(source))


def _shared(facts: Iterable[Fact | None]) -> list[str]:
    """Return the aspects, in plain words, that some figures have in common."""
    each = [fact.aspects for fact in facts if fact]
    return [aspect for aspect in each[0] if all(aspect in others for others in each)] if each else []


def _unsaid(facts: Sequence[Fact | None], printed: str, told: Collection[str]) -> str:
    """Return the figures' aspects that have not been told, and that a header or a label does not spell out."""
    said, parts = set(words(printed)), {fact.dimensions.part for fact in facts if fact}
    untold = ((one, said.issuperset(words(one))) for one in _shared(facts) if one not in told)
    return ", ".join("a part" if is_said else one for one, is_said in untold if not is_said or one in parts)


def _table(table: FactTable, shown: list[Fact]) -> Iterator[RenderableType]:
    usual = Counter(measure(fact.amount) for fact in shown).most_common(1)[0][0]
    of_all = _shared(shown)
    about = " · ".join(filter(None, (places(fact.evidence for fact in shown[:_MOST_ROWS]), usual, *of_all)))
    yield Text.assemble("\n", text(" › ".join(table.setting.section) or "Table", "bold"), text(f"  {about}", "dim"))
    published = {(one.indicator, one.source, one.as_of) for fact in shown if (one := fact.series)}
    for indicator, publisher, day in published if len(published) == 1 else ():
        yield text(" · ".join(filter(None, (indicator, publisher, f"as of {day}" if day else None))))
    columns, headers = _columns(table), list(table.table.headers)
    in_columns = {at: [row[at] for row in table.grid if row] for at in columns}
    of_columns = {at: _shared(facts) for at, facts in in_columns.items()}
    for at in columns:
        headers[at] += f"\n({unsaid})" if (unsaid := _unsaid(in_columns[at], headers[at], of_all)) else ""
    out = grid("", *(Column(text(headers[at]), justify="right", overflow="fold") for at in columns), "")
    footed = {id(footing.total): footing.holds for footing in table.footings}
    wanted = set(map(id, shown))
    rows = list(zip(table.table.rows, table.grid, strict=True))
    span = [index for index, (_, facts) in enumerate(rows) if any(id(fact) in wanted for fact in facts)]
    while span[0] and not rows[span[0] - 1][0].cells:
        span[0] -= 1
    rows = rows[span[0] : span[-1] + 1]
    for row, facts in rows[:_MOST_ROWS]:
        first = next(filter(None, facts), None)
        sums = [footed[id(fact)] for fact in facts if id(fact) in footed]
        measures = {measure(fact.amount) for fact in facts if fact}
        other = "" if usual in measures else ", ".join(sorted(measures))
        name = (first.evidence.row or "") if first else row.name
        of_row = _unsaid(facts, name, {one for at in columns if facts and facts[at] for one in of_columns[at]})
        remark = ("✓ adds up" if all(sums) else "✗ does not add up") if sums else other
        remark = " · ".join(filter(None, (of_row, remark)))
        label = text(name, "italic" if not row.cells else "bold" if sums else "")
        cells = [text(cell.text if row.cells and (cell := row.cells[at]) else "") for at in columns]
        out.add_row(label, *cells, Text(remark, "dim" if all(sums) else "bold red"))
    yield out
    left_out = {"rows": max(0, len(rows) - _MOST_ROWS), "columns": len(headers) - len(columns)}
    if more := " and ".join(f"{count} more {kind}" for kind, count in left_out.items() if count):
        yield Text(f"… and {more}; --json and --out give them all.", "dim")


def _columns(table: FactTable) -> Sequence[int]:
    """Of a table too wide for any terminal, the last columns that have figures."""
    every = range(len(table.table.headers))
    if len(every) <= _MOST_COLUMNS:
        return every
    return [at for at in every if any(row and row[at] for row in table.grid)][-_FEW_COLUMNS:]
