"""Choosing the reader. The format is told by content; a name ending in .csv or .tsv only breaks a tie.

Readers that rest on large libraries are imported when a file needs them.
"""

import re

from tieout.core.errors import UnreadableError
from tieout.core.numbers import Convention
from tieout.read import kinds
from tieout.read.decoding import decode, is_text
from tieout.read.delimited import read_delimited, separator_of
from tieout.read.document import Document
from tieout.read.einvoice import read_einvoice
from tieout.read.enclosures import Allowance, with_enclosures
from tieout.read.flow.html import read_html
from tieout.read.limits import MAIL_LINES, MEGABYTE, TEXT_SIZE, OverLimitError, checked_text
from tieout.read.mail import read_letter
from tieout.read.mail.letter import Enclosure, Letter
from tieout.read.options import Options
from tieout.read.sheets.records import read_json
from tieout.read.text import read_markdown

# A server or a printer may have put something first, but a text may also just speak of the mark.
_PDF = re.compile(rb"\A%PDF-|%PDF-\d\.\d\s.*?\bobj\b", re.DOTALL)


def read_any(data: bytes, source: str, options: Options) -> Document:
    return _read(Enclosure(source, data), options, Allowance())


def _read(file: Enclosure, options: Options, allowance: Allowance) -> Document:
    try:
        return _opened(file, options, allowance)
    except UnreadableError as error:  # the steps that all formats share do not know the file's name
        if str(error).startswith(file.name):
            raise
        raise UnreadableError(f"{file.name}: {error}") from error


def _opened(file: Enclosure, options: Options, allowance: Allowance) -> Document:
    content = file.content if isinstance(file.content, Letter) else _content(file.content, file, options)
    if isinstance(content, Document):
        return content
    if isinstance(content, Letter):
        return with_enclosures(read_letter(content, file.name, options), content.enclosures, allowance, _read)
    return with_enclosures(Document(file.name, (), Convention(), options=options), content, allowance, _read)


def _content(data: bytes, file: Enclosure, options: Options) -> Document | Letter | list[Enclosure]:
    source = file.name
    if not data.removeprefix(b"\xef\xbb\xbf").strip():
        raise UnreadableError(f"{source}: the file is empty; download or save it again")
    if data.startswith(kinds.PICTURES):
        from tieout.read.ocr import read_image

        return read_image(data, source, options)
    if data.startswith(kinds.CONTAINERS):
        from tieout.read.containers import read_container

        return read_container(data, source, options)
    if not options.as_prose and not data.startswith(b"%PDF-") and kinds.is_mail(decode(data[:65_536])):
        from tieout.read.mail.mime import letter_of_mime

        MAIL_LINES.check(data.count(b"\n"), source)
        return letter_of_mime(data, source)
    if pdf := _PDF.search(data, 0, 8192):
        from tieout.read.einvoice.embedded import with_embedded_invoices
        from tieout.read.pdf import read_pdf

        return with_embedded_invoices(read_pdf(data[pdf.start() :], source, options))
    return read_einvoice(data, source, options) or _text(data, file, options)


def _text(data: bytes, file: Enclosure, options: Options) -> Document:
    source, charset = file.name, file.charset or kinds.stated_charset(data)
    if not is_text(decode(data[:65_536], charset)):
        raise UnreadableError(f"{source}: not a format that tieout reads; {kinds.SAVE_AS}")
    TEXT_SIZE.check(len(data) / MEGABYTE, source)
    return _by_kind(decode(data, charset), source, options)


def read_string(text: str, source: str, options: Options) -> Document:
    """Read a caller's string. It may be cut out of anything, so what only starts like JSON or XML is plain text."""
    TEXT_SIZE.check(len(text) / MEGABYTE, source)
    try:
        return _by_kind(text, source, options)
    except UnreadableError as error:
        if isinstance(error, OverLimitError):
            raise
        return read_markdown(checked_text(text, source), source, options)


def _by_kind(text: str, source: str, options: Options) -> Document:
    if kinds.is_html(text):
        return read_html(text, source, options)
    if options.as_prose:
        return read_markdown(checked_text(text, source), source, options)
    if kinds.is_xml(text):
        raise UnreadableError(f"{source}: XML, but not an e-invoice (UBL or CII); {kinds.SAVE_AS}")
    if records := kinds.as_json(text):
        return read_json(records, source, options)
    if separator := separator_of(text, source.lower().endswith((".csv", ".tsv"))):
        return read_delimited(text, separator, source, options)
    return read_markdown(checked_text(text, source), source, options)
