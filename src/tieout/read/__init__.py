"""Bytes into a Document."""

import os
from pathlib import Path

from tieout.core.errors import UnreadableError
from tieout.read.document import LONG, Document
from tieout.read.document_cache import kept_or_read
from tieout.read.limits import FILE_SIZE, MEGABYTE, PAGES
from tieout.read.options import Options


def read_file(path: str | os.PathLike[str], options: Options) -> Document:
    return read_bytes(bytes_of(path), os.fspath(path), options)


def bytes_of(path: str | os.PathLike[str]) -> bytes:
    try:
        FILE_SIZE.check(Path(path).stat().st_size / MEGABYTE, os.fspath(path))
        with Path(path).open("rb") as file:
            return file.read(FILE_SIZE.most * MEGABYTE + 1)  # a pipe has no size to ask for
    except FileNotFoundError as error:
        raise UnreadableError(f"{path}: no such file; check the name") from error
    except OSError as error:
        raise UnreadableError(
            f"{path}: {(error.strerror or 'cannot be opened').lower()}; give a readable file"
        ) from error


def is_long_pdf(data: bytes, source: str, password: str | None) -> bool:
    """Return whether a file is worth skimming. A PDF that cannot be opened is an error."""
    if not data.startswith(b"%PDF-"):
        return False
    from tieout.read.pdf.engine import opened

    with opened(data, source, password) as pdf:
        return LONG <= len(pdf) <= PAGES.most


def read_bytes(data: bytes, source: str, options: Options) -> Document:
    def read() -> Document:
        from tieout.read.formats import read_any  # late, since a kept document needs no reader

        return read_any(data, source, options)

    FILE_SIZE.check(len(data) / MEGABYTE, source)
    return kept_or_read(data, source, options, read) if data.startswith(b"%PDF-") else read()
