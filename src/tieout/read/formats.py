"""Choosing the reader. The format is told by content; a name ending in .csv or .tsv only breaks a tie."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

from olefile import OleFileIO

from tieout.core.errors import TieoutError, UnreadableError
from tieout.core.numbers import Convention
from tieout.read import kinds
from tieout.read.archives import Archive
from tieout.read.decoding import decode, is_text
from tieout.read.delimited import read_delimited, separator_of
from tieout.read.document import Document
from tieout.read.einvoice import read_einvoice
from tieout.read.einvoice.embedded import with_embedded_invoices
from tieout.read.enclosures import Allowance, with_enclosures
from tieout.read.flow.docx import read_docx
from tieout.read.flow.html import read_html
from tieout.read.limits import MEGABYTE, TEXT_SIZE
from tieout.read.mail import read_letter
from tieout.read.mail.letter import Enclosure, Letter
from tieout.read.mail.mime import letter_of_mime
from tieout.read.mail.outlook import TNEF_SIGNATURE, letter_of_msg, letter_of_tnef
from tieout.read.ocr import read_image
from tieout.read.options import Options
from tieout.read.pdf import read_pdf
from tieout.read.rtf import text_of_rtf
from tieout.read.sheets import Sheet, document_of_sheets
from tieout.read.sheets.ods import ods_sheets
from tieout.read.sheets.records import read_json
from tieout.read.text import read_markdown

_PICTURES = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*")
_ZIP, _COMPOUND_FILE = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"
# A server or a printer may have put something first, but a text may also just speak of the mark.
_PDF = re.compile(rb"\A%PDF-|%PDF-\d\.\d\s.*?\bobj\b", re.DOTALL)
_LITTER = re.compile(r"(?:^|/)(?:\.|__MACOSX/|Thumbs\.db$)")
_SAVE_AS = "save it as PDF, XLSX, DOCX or CSV"

Content = Document | Letter | list[Sheet] | list[Enclosure]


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
    source = file.name
    content = file.content if isinstance(file.content, Letter) else _content(file.content, file, options)
    if isinstance(content, Document):
        return content
    if isinstance(content, Letter):
        document, inside = read_letter(content, source, options), content.enclosures
    elif inside := [one for one in content if isinstance(one, Enclosure)]:
        document = Document(source, (), Convention(), options=options)
    else:
        return document_of_sheets([one for one in content if isinstance(one, Sheet)], source, options)
    return with_enclosures(document, inside, allowance, _read)


def _content(data: bytes, file: Enclosure, options: Options) -> Content:
    source = file.name
    if not data.removeprefix(b"\xef\xbb\xbf").strip():
        raise UnreadableError(f"{source}: the file is empty; download or save it again")
    if data.startswith(_PICTURES):
        return read_image(data, source, options)
    if data.startswith((*_ZIP, _COMPOUND_FILE, TNEF_SIGNATURE, b"{\\rtf")):
        with _unless_damaged(source):
            return _container(data, source, options)
    if not options.as_prose and not data.startswith(b"%PDF-") and kinds.is_mail(decode(data[:65_536])):
        return letter_of_mime(data, source)
    if pdf := _PDF.search(data, 0, 8192):
        return with_embedded_invoices(read_pdf(data[pdf.start() :], source, options))
    return read_einvoice(data, source, options) or _text(data, file, options)


def _text(data: bytes, file: Enclosure, options: Options) -> Document:
    source, charset = file.name, file.charset or kinds.stated_charset(data)
    if not is_text(decode(data[:65_536], charset)):
        raise UnreadableError(f"{source}: not a format that tieout reads; {_SAVE_AS}")
    TEXT_SIZE.check(len(data) / MEGABYTE, source)
    text = decode(data, charset)
    if kinds.is_html(text):
        return read_html(text, source, options)
    if options.as_prose:
        return read_markdown(text, source, options)
    if kinds.is_xml(text):
        raise UnreadableError(f"{source}: XML, but not an e-invoice (UBL or CII); {_SAVE_AS}")
    if records := kinds.as_json(text):
        return read_json(records, source, options)
    if separator := separator_of(text, source.lower().endswith((".csv", ".tsv"))):
        return read_delimited(text, separator, source, options)
    return read_markdown(text, source, options)


def _container(data: bytes, source: str, options: Options) -> Content:
    if data.startswith(_ZIP):
        return _zipped(data, Archive(data, source, options.password), options)
    if data.startswith(_COMPOUND_FILE):
        return _compound(data, source)
    if data.startswith(TNEF_SIGNATURE):
        return letter_of_tnef(data)
    return read_markdown(text_of_rtf(data), source, options)


def _zipped(data: bytes, archive: Archive, options: Options) -> Content:
    if "xl/workbook.xml" in archive.names:
        from tieout.read.sheets.xlsx import xlsx_sheets

        return list(xlsx_sheets(data, archive))
    if main := next((name for name in archive.names if re.fullmatch(r"word/document\d?\.xml", name)), None):
        return read_docx(archive, main, options)
    if "mimetype" in archive.names and b"opendocument.spreadsheet" in archive.read("mimetype"):
        return list(ods_sheets(archive))
    if {"mimetype", "[Content_Types].xml", "Index/Document.iwa"}.intersection(archive.names):
        raise UnreadableError(f"{archive.source}: an office format that tieout does not read; {_SAVE_AS}")
    if not (names := [name for name in archive.names if not _LITTER.search(name)]):
        raise UnreadableError(f"{archive.source}: the archive has no files; download or save it again")
    return [Enclosure(name, archive.read(name)) for name in names]


def _compound(data: bytes, source: str) -> Content:
    file: OleFileIO[str] = OleFileIO(io.BytesIO(data))
    if file.exists("__properties_version1.0"):
        return letter_of_msg(file, source, [])
    if file.exists("EncryptedPackage"):
        raise UnreadableError(f"{source}: the file is password-protected; save a copy without a password")
    if file.exists("Workbook") or file.exists("Book"):
        from tieout.read.sheets.xls import xls_sheets

        return list(xls_sheets(data, source))
    raise UnreadableError(f"{source}: an old office format, such as .doc, that tieout does not read; {_SAVE_AS}")


@contextmanager
def _unless_damaged(source: str) -> Iterator[None]:
    """The libraries that unpack files raise errors of any kind at damaged ones."""
    try:
        yield
    except TieoutError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:80] or type(error).__name__
        raise UnreadableError(f"{source}: the file is damaged ({cause}); download or save it again") from error
