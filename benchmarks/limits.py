"""Each limit of the readers, from both sides. It needs Linux.

An input just under a limit is read and a sentence is checked against it, by the command in a process of its own.
One just over the limit must be refused, with exit status 2.
"""

import io
import json
import os
import random
import subprocess
import sys
import tempfile
import textwrap
import zipfile
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import cycle
from pathlib import Path

from tieout.read import limits

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
SENTENCE, ATTACHED = "Rent was EUR 5 in 2024.", "application/octet-stream\nContent-Transfer-Encoding: base64"
FAR_OUT, EMPTY_RUN = '<row><c r="XFD1" s="1"/></row>', '<w:p><w:r><w:rPr><w:b w:val="0"/></w:rPr></w:r></w:p>'
ITEMS = ("Rent", "Repairs", "Insurance", "Heating", "Water", "Cleaning", "Interest", "Audit fees", "Wages", "Postage")


def zipped(members: dict[str, Iterable[str]]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in members.items():
            with io.TextIOWrapper(archive.open(name, "w"), "utf-8") as member:
                member.writelines(pieces)
    return file.getvalue()


def ledger(cells: int) -> list[list[str]]:
    """Seven columns, of which two are amounts."""
    chance, rows = random.Random(0), [["Date", "Item", "Paid by", "Status", "Currency", "Net", "Tax"]]
    for _ in range(cells // 7 - 1):
        day, net = date(2020, 1, 1) + timedelta(chance.randrange(1800)), chance.randrange(10**7) / 100
        item = f"{chance.choice(ITEMS)} {chance.choice('ABCDEFGH')}"
        rows.append([str(day), item, "Transfer", "Booked", "EUR", f"{net:.2f}", f"{net / 4:.2f}"])
    return rows


def years(figures: int) -> str:
    rows = ([f"{ITEMS[at % 10]} {at}", *(at + year + 0.5 for year in range(50))] for at in range(figures // 50))
    return csv([["Item", *range(1975, 2025)], *rows])


def records(cells: int) -> str:
    headers, *rows = ledger(cells)
    return json.dumps([dict(zip(headers, row, strict=True)) for row in rows])


def paragraphs(characters: int) -> list[str]:
    """One sentence in three has a figure, which is more than in a company's report."""
    chance, found = random.Random(0), []
    while characters > 250:
        found.append(
            f"{chance.choice(ITEMS)} came to EUR {chance.randrange(10**6):,} in {chance.randrange(2015, 2025)}. "
            "The board reviewed the matter during the year and found it in line with the plan. "
            "Work on the buildings goes on as before."
        )
        characters -= len(found[-1]) + 2
    return found


def csv(rows: Iterable[Iterable[object]]) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def wide(columns: int) -> str:
    return csv(
        [
            ["Item", *(f"Shop {at}" for at in range(columns - 1))],
            *([item, *range(101, 100 + columns)] for item in ITEMS[:3]),
        ]
    )


def workbook(rows: Iterable[str]) -> bytes:
    book = '<workbook xmlns:r="r"><sheets><sheet name="Sheet1" r:id="a"/></sheets></workbook>'
    links = '<Relationships><Relationship Id="a" Target="sheet.xml"/></Relationships>'
    sheet = ["<worksheet><sheetData>", *rows, "</sheetData></worksheet>"]
    return zipped({"xl/workbook.xml": [book], "xl/_rels/workbook.xml.rels": [links], "xl/sheet.xml": sheet})


def sheet_rows(rows: list[list[str]]) -> Iterable[str]:
    for row in rows:
        cells = (f"<c><v>{cell}</v></c>" if "." in cell else f'<c t="str"><v>{cell}</v></c>' for cell in row)
        yield f"<row>{''.join(cells)}</row>"


def word(body: Iterable[str]) -> bytes:
    return zipped({"word/document.xml": [f"<w:document {WORD}><w:body>", *body, "</w:body></w:document>"]})


def word_paragraph(text: str) -> str:
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def word_table(rows: list[list[str]]) -> bytes:
    cells = ("".join(f"<w:tc>{word_paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return word(["<w:tbl>", *(f"<w:tr>{row}</w:tr>" for row in cells), "</w:tbl>"])


def mail(body: str, kind: str = "text/plain") -> str:
    return f"From: a@example.com\nTo: b@example.com\nSubject: Costs\nContent-Type: {kind}\n\n{body}"


def observations(count: int) -> str:
    rows = ([f"Region {at // 500}", ITEMS[at // 50 % 10], 1975 + at % 50, at + 0.5, "EUR", 6] for at in range(count))
    return csv([["REF_AREA", "INDICATOR", "TIME_PERIOD", "OBS_VALUE", "UNIT_MEASURE", "UNIT_MULT"], *rows])


def pages(count: int, each: int) -> bytes:
    """Each page has so many paragraphs."""
    from reportlab.pdfgen.canvas import Canvas

    canvas, texts = Canvas(file := io.BytesIO()), cycle(paragraphs(200_000))
    for page in range(count):
        for at, text in zip(range(each), texts, strict=False):
            for below, line in enumerate(textwrap.wrap(text, 90)):
                canvas.drawString(40, 800 - 36 * at - 13 * below - page % 9 * 9, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def html_table(rows: list[list[str]]) -> str:
    return "<html><table>" + "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)


def padded(megabytes: int) -> bytes:
    """A short Word file with a large picture."""
    body = [f"<w:document {WORD}>{word_paragraph(SENTENCE)}</w:document>"]
    return zipped({"word/document.xml": body, "word/media/a.bmp": ["a" * limits.MEGABYTE] * megabytes})


# By name: the limit, and what makes an input of a given size in the limit's own unit.
INPUTS = {
    "csv": (limits.CELLS, lambda n: csv(ledger(n))),
    "csv-figures": (limits.FIGURES, years),
    "csv-empty": (limits.ALL_CELLS, lambda n: csv(ledger(50)) + ("," * 999 + "\n") * (n // 1000)),
    "csv-wide": (limits.COLUMNS, wide),
    "json": (limits.CELLS, records),
    "statistics": (limits.OBSERVATIONS, observations),
    "xlsx": (limits.CELLS, lambda n: workbook(sheet_rows(ledger(n)))),
    "xlsx-styled": (limits.ELEMENTS, lambda n: workbook([*sheet_rows(ledger(50)), *[FAR_OUT] * (n // 2)])),
    "docx-text": (limits.CHARACTERS, lambda n: word(map(word_paragraph, paragraphs(n)))),
    "docx-table": (limits.TEXT_CELLS, lambda n: word_table(ledger(n))),
    "docx-empty": (limits.ELEMENTS, lambda n: word([word_paragraph(SENTENCE), *[EMPTY_RUN] * (n // 4)])),
    "docx-unpacked": (limits.UNPACKED_SIZE, padded),
    "text-lines": (limits.LINES, lambda n: f"{SENTENCE}\n" + "Yes\n" * n),
    "mail": (limits.CHARACTERS, lambda n: mail("\n\n".join(paragraphs(n)))),
    "mail-lines": (limits.MAIL_LINES, lambda n: mail(("/" * 76 + "\n") * n, ATTACHED)),
    "html-table": (limits.TEXT_CELLS, lambda n: html_table(ledger(n))),
    "html-tags": (limits.TAGS, lambda n: f"<html><p>{SENTENCE}</p>" + '<p style="margin:0"><b></b></p>' * (n // 2)),
    "html-size": (limits.TEXT_SIZE, lambda n: f'<html><p>{SENTENCE}</p><img src="{"a" * n * limits.MEGABYTE}">'),
    "file-size": (limits.FILE_SIZE, lambda n: pages(1, 5).replace(b"xref", b" " * n * limits.MEGABYTE + b"xref", 1)),
    "pdf-pages": (limits.PAGES, lambda n: pages(n, 5)),
    "pdf-text": (limits.CHARACTERS, lambda n: pages(n // sum(map(len, paragraphs(4000)[:18])), 18)),
}


def make(name: str, size: int, path: Path) -> None:
    content = INPUTS[name][1](size)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def tried(name: str, size: int, folder: Path) -> tuple[int, float, float, str]:
    """Return the exit status, the seconds, the megabytes and the complaint of a check against one input."""
    with ProcessPoolExecutor(1) as maker:  # or the command would start with this process's memory
        maker.submit(make, name, size, folder / name).result()
    (folder / "draft.md").write_text("In 2024 rent came to EUR 5.")
    line = [sys.executable, "-m", "tieout", "check", str(folder / "draft.md"), "--source", str(folder / name)]
    with (folder / "errors").open("w+") as errors:
        process = subprocess.Popen(
            line, stdout=subprocess.DEVNULL, stderr=errors, env=os.environ | {"TIEOUT_CACHE_MB": "0"}
        )
        _, status, usage = os.wait4(process.pid, 0)
        errors.seek(0)
        return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, errors.read()


def measure(data: Path):
    for name, (limit, _) in INPUTS.items():
        with tempfile.TemporaryDirectory() as folder:
            status, seconds, megabytes, _ = tried(name, int(0.98 * limit.most), Path(folder))
            row = {"input": name, "limit": f"{limit.most:,} {limit.of}", "seconds": seconds, "MB": megabytes}
            row |= {} if status in (0, 1) else {"seconds": f"fails with status {status}"}
            status, seconds, _, errors = tried(name, int(1.02 * limit.most), Path(folder))
        is_refused = status == 2 and row["limit"] in errors
        yield "limits", row | {"seconds to refuse": seconds if is_refused else "not refused"}
