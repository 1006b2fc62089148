"""Files that hold other things: ZIP archives and the office formats built on them, compound files, TNEF and RTF."""

import io
import re

from olefile import OleFileIO

from tieout.core.errors import TieoutError, UnreadableError
from tieout.read.archives import Archive
from tieout.read.document import Document
from tieout.read.flow.docx import main_part, read_docx
from tieout.read.kinds import COMPOUND_FILE, SAVE_AS, TNEF, ZIP
from tieout.read.limits import checked_text
from tieout.read.mail.letter import Enclosure, Letter
from tieout.read.mail.outlook import letter_of_msg, letter_of_tnef
from tieout.read.options import Options
from tieout.read.rtf import text_of_rtf
from tieout.read.sheets import Sheet, document_of_sheets
from tieout.read.sheets.ods import ods_sheets
from tieout.read.text import read_markdown

_LITTER = re.compile(r"(?:^|/)(?:\.|__MACOSX/|Thumbs\.db$)")

_Content = Document | Letter | list[Sheet] | list[Enclosure]


def read_container(data: bytes, source: str, options: Options) -> Document | Letter | list[Enclosure]:
    try:
        content = _container(data, source, options)
    except TieoutError:
        raise
    except Exception as error:  # the libraries that unpack files raise errors of any kind at damaged ones
        cause = " ".join(str(error).split())[:80] or type(error).__name__
        raise UnreadableError(f"{source}: the file is damaged ({cause}); download or save it again") from error
    if isinstance(content, Document | Letter):
        return content
    files = [one for one in content if isinstance(one, Enclosure)]
    return files or document_of_sheets([one for one in content if isinstance(one, Sheet)], source, options)


def _container(data: bytes, source: str, options: Options) -> _Content:
    if data.startswith(ZIP):
        return _zipped(Archive(data, source, options.password), options)
    if data.startswith(COMPOUND_FILE):
        return _compound(data, source)
    if data.startswith(TNEF):
        return letter_of_tnef(data)
    return read_markdown(checked_text(text_of_rtf(data), source), source, options)


def _zipped(archive: Archive, options: Options) -> _Content:
    if "xl/workbook.xml" in archive.names:
        from tieout.read.sheets.xlsx import xlsx_sheets

        return list(xlsx_sheets(archive))
    if main := main_part(archive):
        return read_docx(archive, main, options)
    if "ppt/presentation.xml" in archive.names:
        from tieout.read.flow.pptx import read_pptx

        return read_pptx(archive, options)
    if "mimetype" in archive.names and b"opendocument.spreadsheet" in archive.read("mimetype"):
        return list(ods_sheets(archive))
    if {"mimetype", "[Content_Types].xml", "Index/Document.iwa"}.intersection(archive.names):
        raise UnreadableError(f"{archive.source}: an office format that tieout does not read; {SAVE_AS}")
    if not (names := [name for name in archive.names if not _LITTER.search(name)]):
        raise UnreadableError(f"{archive.source}: the archive has no files; download or save it again")
    return [Enclosure(name, archive.read(name)) for name in names]


def _compound(data: bytes, source: str) -> _Content:
    file: OleFileIO[str] = OleFileIO(io.BytesIO(data))
    if file.exists("__properties_version1.0"):
        return letter_of_msg(file, source, [])
    if file.exists("EncryptedPackage"):
        raise UnreadableError(f"{source}: the file is password-protected; save a copy without a password")
    if file.exists("Workbook") or file.exists("Book"):
        from tieout.read.sheets.xls import xls_sheets

        return list(xls_sheets(data, source))
    raise UnreadableError(f"{source}: an old office format, such as .doc, that tieout does not read; {SAVE_AS}")
