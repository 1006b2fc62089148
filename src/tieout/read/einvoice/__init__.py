"""Electronic invoices: UBL and CII, as XRechnung, Peppol, ZUGFeRD and Factur-X use them.

An invoice's terms are also set out as passages and tables under English labels, so that every job can read it.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from tieout.core.amounts import plain
from tieout.core.errors import UnreadableError
from tieout.core.evidence import Evidence
from tieout.core.numbers import Convention
from tieout.read.document import Block, Document, Line, Passage, Row, Table, Text
from tieout.read.einvoice.syntax import SYNTAXES, Node, Syntax, local_name
from tieout.read.options import Options

_STARTS_AS_XML = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<")
_NAMES_A_SYNTAX = re.compile(rb"ubl:schema:xsd:(?:Invoice|CreditNote)-|CrossIndustry(?:Invoice|Document)")
_HEAD = 65_536  # bytes in which the root element is looked for
_AS_XML_WRITES = Convention(".")  # whatever the locale
TYPE = "Document type"
_CREDIT_NOTES = {"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"}  # UNTDID 1001


@dataclass(frozen=True, slots=True)
class EInvoice(Document):
    """A document that says what each of its values means. `terms` and each of `items` go by their labels."""

    terms: Mapping[str, Evidence] = field(default_factory=dict)
    items: tuple[Mapping[str, Evidence], ...] = ()
    kind: str = "invoice"  # or "credit_note"


def read_einvoice(data: bytes, source: str, options: Options) -> Document | None:
    """The invoice or credit note that the bytes hold, or None if they are something else."""
    if not _STARTS_AS_XML.match(data) or not _NAMES_A_SYNTAX.search(data[:_HEAD].replace(b"\0", b"")):
        return None
    root = _parsed(data, source)
    for element in (root, *root):  # Peppol wraps the invoice in an envelope
        for syntax in SYNTAXES:
            if syntax.has_root(element):
                return _invoice(Node(element, f"/{local_name(element)}"), syntax, source, options)
    return None


def _parsed(data: bytes, source: str) -> Element:
    try:
        return fromstring(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    except DefusedXmlException as error:
        raise UnreadableError(f"{source}: the XML declares entities, which no e-invoice does; remove them") from error
    except (ParseError, LookupError, ValueError) as error:  # the last two: an encoding that is not known
        raise UnreadableError(f"{source}: the e-invoice is not valid XML ({error}); ask for a new copy") from error


def _invoice(root: Node, syntax: Syntax, source: str, options: Options) -> EInvoice:
    head = syntax.values(root, syntax.head)
    currency = head["Currency"].text if "Currency" in head else None
    totals = syntax.values(root, syntax.totals, currency)
    lines = ((line, syntax.values(line, syntax.columns, currency)) for line in syntax.find(root, syntax.line))
    items = [_per_unit(item, syntax.find(line, syntax.base_quantity)) for line, item in lines if item]
    is_credit = local_name(root.element) == "CreditNote" or (
        "Type code" in head and head["Type code"].text in _CREDIT_NOTES
    )
    notes = [node.text for path in syntax.notes for node in syntax.find(root, path) if node.text]
    blocks: tuple[Block, ...] = (
        *(_passage(f"{label}: {node.text}") for label, node in head.items()),
        *_table(list(syntax.columns), [[item[c].text if c in item else "" for c in syntax.columns] for item in items]),
        *_table(["Totals", currency or "Value"], [[label, node.text] for label, node in totals.items()]),
        *map(_passage, notes),
    )
    kind = head.get("Type code") or Node(_holding(local_name(root.element)), root.path)
    terms, *cited = (
        {label: Evidence(source, node.text, cell=node.place, row=label) for label, node in nodes.items()}
        for nodes in (head | totals | {TYPE: kind}, *items)
    )
    return EInvoice(
        source,
        blocks,
        _AS_XML_WRITES,
        options=options,
        terms=terms,
        items=tuple(cited),
        kind="credit_note" if is_credit else "invoice",
    )


def _per_unit(item: dict[str, Node], bases: list[Node]) -> dict[str, Node]:
    """Return an item with the price of one unit, where it states that of a hundred or of some other number."""
    if not (price := item.get("Unit price")) or not bases:
        return item
    try:
        each = Decimal(price.text) / (base := Decimal(bases[0].text))
    except ArithmeticError:
        return item
    if base == 1 or not each.is_finite() or abs(each.adjusted()) > 20:
        return item
    quotient = Node(_holding(plain(Decimal(f"{each:.12g}"))), f"{price.path} div {local_name(bases[0].element)}")
    return item | {"Unit price": quotient}


def _holding(text: str) -> Element:
    element = Element("derived")
    element.text = text
    return element


def _passage(text: str) -> Passage:
    return Passage.of([Line((Text(text),))])


def _table(headers: list[str], body: list[list[str]]) -> Iterator[Table]:
    if body:
        lines = tuple(Line(tuple(map(Text, texts))) for texts in (headers, *body))
        rows = (Row(Text(label), tuple(Text(text) if text else None for text in texts)) for label, *texts in body)
        yield Table(tuple((header,) for header in headers[1:]), tuple(rows), lines, header_lines=1)
