"""The e-invoice that a ZUGFeRD or Factur-X PDF carries as an attachment."""

from dataclasses import replace

import pypdfium2 as pdfium

from tieout.core.errors import UnreadableError
from tieout.core.findings import Finding
from tieout.read.document import Document
from tieout.read.einvoice import read_einvoice
from tieout.read.options import Options
from tieout.read.pdf.engine import opened


def with_embedded_invoices(document: Document) -> Document:
    """A PDF with the invoices that are attached to it, and a finding for each that cannot be read."""
    source, options = document.source, document.options
    with opened(document.original, source, options.password) as pdf:
        found = [_embedded(pdf, index, source, options) for index in range(pdf.count_attachments())]
    invoices = tuple(one for one in found if isinstance(one, Document))
    unread = tuple(one for one in found if isinstance(one, Finding))
    return replace(document, attachments=document.attachments + invoices, unread=document.unread + unread)


def _embedded(pdf: pdfium.PdfDocument, index: int, source: str, options: Options) -> Document | Finding | None:
    name = f"{source}/attachment {index + 1}"
    try:
        attachment = pdf.get_attachment(index)
        name = f"{source}/{attachment.get_name()}"
        return read_einvoice(bytes(attachment.get_data()), name, options)
    except pdfium.PdfiumError:
        message = f"{name}: the attachment is damaged; ask the sender for a new copy"
    except UnreadableError as error:
        message = str(error)
    return Finding("unread_attachment", "medium", f"{message}.")
