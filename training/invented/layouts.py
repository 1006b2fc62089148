"""Writes titles, paragraphs and tables as Markdown, HTML, PDF or CSV."""

import csv
import sys
from html import escape
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parent.parent.parent / "examples"))
from typeset import LEFT, RIGHT, Typesetter


class Title(NamedTuple):
    text: str
    level: int


class Table(NamedTuple):
    over: list[str]  # a heading over each column of figures, which neighbours share; or none at all
    header: list[str]
    rows: list[list[str]]  # a row of one cell is a subheading

    @property
    def flat(self) -> list[list[str]]:
        """Return the rows under a single header row, all of one length."""
        over = ["", *self.over] if self.over else [""] * len(self.header)
        header = [f"{above} {name}".strip() for above, name in zip(over, self.header, strict=True)]
        return [header, *(row + [""] * (len(header) - len(row)) for row in self.rows)]

    @property
    def spans(self) -> list[tuple[str, int]]:
        return [(name, len(list(run))) for name, run in groupby(self.over)]


Block = Title | Table | str


def write(blocks: list[Block], path: Path) -> None:
    if path.suffix == ".pdf":
        path.write_bytes(_pdf(blocks))
    elif path.suffix == ".html":
        path.write_text(f'<html><meta charset="utf-8"><body>{"".join(map(_html, blocks))}</body></html>', "utf-8")
    else:
        path.write_text("\n\n".join(map(markdown, blocks)) + "\n", "utf-8")


def write_csv(rows: list[list], path: Path, delimiter: str = ",") -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def markdown(block: Block) -> str:
    if isinstance(block, Table):
        header, *rows = block.flat
        return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
    return f"{'#' * block.level} {block.text}" if isinstance(block, Title) else block


def _html(block: Block) -> str:
    if isinstance(block, Title):
        return f"<h{block.level}>{escape(block.text)}</h{block.level}>\n"
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>\n"
    over = "".join(f'<th colspan="{width}">{escape(name)}</th>' for name, width in block.spans)
    rows = [f"<th></th>{over}"] * bool(over) + ["".join(f"<th>{escape(name)}</th>" for name in block.header)]
    rows += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in block.flat[1:]]
    return "<table>" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>\n"


def _pdf(blocks: list[Block]) -> bytes:
    pdf = Typesetter()
    for block, following in zip(blocks, [*blocks[1:], None], strict=True):
        room = 120 + 13.5 * len(following.rows) if isinstance(following, Table) else 150
        if not isinstance(block, Table) and pdf.y < min(room + 40, 700):
            pdf.page()
        if isinstance(block, str):
            pdf.text(block)
        elif isinstance(block, Table):
            _pdf_table(pdf, block)
        elif block.level > 2:
            pdf.heading(block.text)
        else:
            pdf.title(block.text, 17 - 3 * block.level)
    return pdf.finish()


def _pdf_table(pdf: Typesetter, table: Table) -> None:
    count = len(table.header) - 1
    width = 95 if count < 3 else 76 if count < 4 else 64 if count < 5 else 55
    edges = [RIGHT - width * at for at in range(count)][::-1]
    size, at = 8 if count < 4 else 7, 0
    for name, span in table.spans:
        pdf.canvas.setFont("Bold", size)
        pdf.canvas.drawCentredString((edges[at] + edges[at + span - 1]) / 2 - 15, pdf.y, name)
        at += span
    pdf.down(13.5 if table.over else 2)
    for row in [table.header, *table.rows]:
        is_bold = row is table.header or len(row) == 1 or row[0].startswith(("Summa", "Total", "Summe"))
        pdf.put(LEFT, row[0], is_bold, size)
        for edge, cell in zip(edges, row[1:], strict=False):
            pdf.put(edge, cell, is_bold, size, right=True)
        pdf.down()
    pdf.down(8)
