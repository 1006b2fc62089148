"""Small files in each format, written as the programs that people use write them."""

import csv
import io
import json
import struct
import zipfile
from email.message import EmailMessage
from html import escape

import openpyxl
import xlwt

from tieout.facts.source import Source
from tieout.read import read_bytes
from tieout.read.options import Options


def source_of(content, name="file", **options):
    return Source(read_bytes(content if isinstance(content, bytes) else content.encode(), name, Options(**options)))


def facts_of(content, **options):
    """Each fact as (label, period, value, unit), the way that `show --json` gives them."""
    facts = (fact.to_dict() for fact in source_of(content, **options).facts)
    return [(fact["label"], fact["period"], fact["value"], fact["unit"]) for fact in facts]


def findings_of(content, **options):
    return {finding.rule: finding.message for finding in source_of(content, **options).findings}


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def delimited(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


def markdown(rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([lines[0], "|" + " --- |" * len(rows[0]), *lines[1:]])


def spaced(rows):
    return "\n".join(f"{row[0]:<28}" + "".join(f"{cell:>18}" for cell in row[1:]) for row in rows)


def html(rows):
    body = "".join("<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<html><body><table>{body}</table></body></html>"


def records(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def json_lines(rows):
    return "\n".join(map(json.dumps, records(rows)))


def xlsx(rows, merged=(), **other_sheets):
    """A cell is a value, or a value and its display format."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, content in [(book.active, rows), *((book.create_sheet(n), r) for n, r in other_sheets.items())]:
        for row, column, value, code in _cells(content):
            sheet.cell(row + 1, column + 1, value).number_format = code
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(file)
    return file.getvalue()


def xls(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Sheet1")
    for row, column, value, code in _cells(rows):
        sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    book.save(file)
    return file.getvalue()


def _cells(rows):
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if cell != "":
                yield row, column, *(cell if isinstance(cell, tuple) else (cell, "General"))


def ods(rows, styles=""):
    """A cell that starts with "<" is given as XML."""

    def cell(value):
        if not isinstance(value, str):
            return f'<t:table-cell o:value-type="float" o:value="{value}"><x:p>{value}</x:p></t:table-cell>'
        return value if value[:1] == "<" else f"<t:table-cell><x:p>{escape(value)}</x:p></t:table-cell>"

    names = {"o": "office", "t": "table", "x": "text", "s": "style", "n": "datastyle"}
    spaces = " ".join(f'xmlns:{key}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for key, name in names.items())
    table = "".join(f"<t:table-row>{''.join(map(cell, row))}</t:table-row>" for row in rows)
    table += (
        '<t:table-row t:number-rows-repeated="1048000"><t:table-cell t:number-columns-repeated="16384"/></t:table-row>'
    )
    content = (
        f"<o:document-content {spaces}><o:automatic-styles>{styles}</o:automatic-styles><o:body><o:spreadsheet>"
        f'<t:table t:name="Sheet1">{table}</t:table></o:spreadsheet></o:body></o:document-content>'
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{escape(str(text))}</w:t></w:r>"


def word_table(rows):
    cells = ("".join(f"<w:tc><w:p>{run(cell)}</w:p></w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def docx(body, prologue=""):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    styles = f'<w:styles {space}><w:style w:styleId="Rubrik1"><w:name w:val="heading 1"/></w:style></w:styles>'
    document = f"{prologue}<w:document {space}><w:body>{body}</w:body></w:document>"
    return zipped({"word/document.xml": document, "word/styles.xml": styles})


def eml(text=None, page=None, subject="Your account", **attachments):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "Åsa Lind <asa@example.com>", "desk@example.org", subject
    message.set_content(text or page, "plain" if text else "html")
    if text and page:
        message.add_alternative(page, "html")
    for name, content in attachments.items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def compound(tree):
    """An OLE compound file of nested dicts. Streams are padded to the size from which no mini stream is used."""
    end, none, entries, sectors, chain = 0xFFFFFFFE, 0xFFFFFFFF, [], [], []

    def stored(data):
        start, count = len(sectors), -(-len(data) // 512)
        sectors.extend(data[at * 512 : at * 512 + 512].ljust(512, b"\0") for at in range(count))
        chain.extend([*range(start + 1, start + count), end])
        return start

    def entered(name, content, sibling=none, kind=None):
        index, child, start, size = len(entries), none, end, 0
        entries.append(b"")
        if isinstance(content, dict):
            for inner in content.items():
                child = entered(*inner, child)
        else:
            start, size = stored(content.ljust(4096, b"\0")), max(len(content), 4096)
        kind = kind or (1 if isinstance(content, dict) else 2)
        fields = name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, none, sibling, child, start, size
        entries[index] = struct.pack("<64sHBBIII36xIQ", *fields)
        return index

    entered("Root Entry", tree, kind=5)
    directory = stored(b"".join(entries))
    tables = range(len(sectors), len(sectors) + len(sectors) // 127 + 1)
    allocation = struct.pack(f"<{len(chain) + len(tables)}I", *chain, *[0xFFFFFFFD] * len(tables))
    header = struct.pack("<16x5H10x8I", 0x3E, 3, 0xFFFE, 9, 6, len(tables), directory, 0, 4096, end, 0, end, 0)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + header + struct.pack(f"<{len(tables)}I", *tables)
    return header.ljust(512, b"\xff") + b"".join(sectors) + allocation.ljust(512 * len(tables), b"\xff")
