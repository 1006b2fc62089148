"""Bytes into a Document. The format is told by content, never by the file's name."""

import os
from pathlib import Path

from tieout.core.errors import UnreadableError
from tieout.read.decoding import decode, is_text
from tieout.read.delimited import read_delimited, separator_of
from tieout.read.document import Document
from tieout.read.einvoice import read_einvoice, with_embedded_invoices
from tieout.read.ocr import read_image
from tieout.read.options import Options
from tieout.read.pdf import read_pdf
from tieout.read.text import read_markdown


def read_file(path: str | os.PathLike[str], options: Options) -> Document:
    try:
        data = Path(path).read_bytes()
    except FileNotFoundError as error:
        raise UnreadableError(f"{path}: no such file; check the name") from error
    except OSError as error:
        raise UnreadableError(
            f"{path}: {(error.strerror or 'cannot be opened').lower()}; give a readable file"
        ) from error
    return read_bytes(data, os.fspath(path), options)


def read_bytes(data: bytes, source: str, options: Options) -> Document:
    if not data.strip():
        raise UnreadableError(f"{source}: the file is empty; download or save it again")
    if data.startswith((b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*")):
        return read_image(data, source, options)
    if (start := data.find(b"%PDF-", 0, 4096)) >= 0:
        return with_embedded_invoices(read_pdf(data[start:], source, options))
    if invoice := read_einvoice(data, source, options):
        return invoice
    if not is_text(text := decode(data)):
        raise UnreadableError(f"{source}: not a format that tieout reads; save or print it as a PDF")
    if separator := separator_of(text, source.lower().endswith((".csv", ".tsv"))):
        return read_delimited(text, separator, source, options)
    return read_markdown(text, source, options)
