"""Electronic invoices: UBL and CII, as XRechnung, Peppol, ZUGFeRD and Factur-X use them.

An invoice's terms are set out under English labels, so that the looks which read a printed invoice read it too.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

import pypdfium2 as pdfium
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from tieout.core.errors import UnreadableError
from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.read.document import Block, Document, Line, Passage, Row, Table, Text
from tieout.read.einvoice.syntax import SYNTAXES, Node, Syntax, local_name
from tieout.read.options import Options
from tieout.read.pdf.engine import opened

_STARTS_AS_XML = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_NAMES_A_SYNTAX = re.compile(rb"ubl:schema:xsd:(?:Invoice|CreditNote)-|CrossIndustry(?:Invoice|Document)")
_HEAD = 65_536  # bytes in which the root element is looked for
_AS_XML_WRITES = Convention(".")  # whatever the locale


def read_einvoice(data: bytes, source: str, options: Options) -> Document | None:
    """The invoice or credit note that the bytes hold, or None if they are something else."""
    if not _STARTS_AS_XML.match(data) or not _NAMES_A_SYNTAX.search(data[:_HEAD].replace(b"\0", b"")):
        return None
    root = _parsed(data, source)
    for element in (root, *root):  # Peppol wraps the invoice in an envelope
        for syntax in SYNTAXES:
            if syntax.has_root(element):
                blocks = tuple(_blocks(Node(element, f"/{local_name(element)}"), syntax))
                return Document(source, blocks, _AS_XML_WRITES, options=options)
    return None


def embedded_invoices(data: bytes, source: str, options: Options) -> tuple[Document, ...]:
    """The invoices attached to a PDF. One that cannot be read is an empty document that says why."""
    with opened(data, source, options.password) as pdf:
        found = [_embedded(pdf, index, source, options) for index in range(pdf.count_attachments())]
    return tuple(document for document in found if document)


def _embedded(pdf: pdfium.PdfDocument, index: int, source: str, options: Options) -> Document | None:
    name = f"{source}/attachment {index + 1}"
    try:
        attachment = pdf.get_attachment(index)
        name = f"{source}/{attachment.get_name()}"
        return read_einvoice(bytes(attachment.get_data()), name, options)
    except pdfium.PdfiumError:
        message = f"{name}: the attachment is damaged; ask the sender for a new copy"
    except UnreadableError as error:
        message = str(error)
    return Document(name, (), _AS_XML_WRITES, unread=(Finding("unread_attachment", "medium", f"{message}."),))


def _parsed(data: bytes, source: str) -> Element:
    try:
        return fromstring(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    except DefusedXmlException as error:
        raise UnreadableError(f"{source}: the XML declares entities, which no e-invoice does; remove them") from error
    except (ParseError, LookupError, ValueError) as error:  # the last two: an encoding that is not known
        raise UnreadableError(f"{source}: the e-invoice is not valid XML ({error}); ask for a new copy") from error


def _blocks(invoice: Node, syntax: Syntax) -> Iterator[Block]:
    head = syntax.values(invoice, syntax.head)
    currency = head["Currency"].text if "Currency" in head else None
    for label, node in head.items():
        yield Passage.of([Line((_text(node, f"{label}: "),))])
    items = [syntax.values(line, syntax.columns, currency) for line in syntax.find(invoice, syntax.line)]
    cells = [[_text(item[name]) if name in item else None for name in syntax.columns] for item in items if item]
    if cells:
        yield _table(list(syntax.columns), [Row(row[0], tuple(row[1:])) for row in cells])
    totals = syntax.values(invoice, syntax.totals, currency)
    if totals:
        rows = [Row(Text(label), (_text(node),)) for label, node in totals.items()]
        yield _table(["Totals", currency or "Value"], rows)
    for node in (node for path in syntax.notes for node in syntax.find(invoice, path) if node.text):
        yield Passage.of([Line((_text(node),))])


def _text(node: Node, label: str = "") -> Text:
    return Text(label + node.text)


def _table(headers: list[str], rows: list[Row]) -> Table:
    lines = [Line(tuple(cell or Text("") for cell in (row.label, *row.cells))) for row in rows]
    return Table(tuple(headers[1:]), tuple(rows), (Line(tuple(map(Text, headers))), *lines), header_lines=1)
