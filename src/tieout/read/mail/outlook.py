"""Outlook's own containers: .msg files, and the winmail.dat that it sometimes sends."""

import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.parser import HeaderParser
from email.utils import format_datetime

from compressed_rtf import decompress
from olefile import OleFileIO

from tieout.read.decoding import decode
from tieout.read.kinds import TNEF
from tieout.read.limits import NESTING
from tieout.read.mail.letter import Enclosure, Letter
from tieout.read.mail.mime import headers_in
from tieout.read.rtf import text_of_rtf

# Property tags, from [MS-OXPROPS].
_BODY, _HTML, _RTF, _HEADERS, _DATA, _SENT = 0x1000, 0x1013, 0x1009, 0x007D, 0x3701, 0x0039
_CODE_PAGES, _FILE_NAMES = (0x3FFD, 0x3FDE), (0x3707, 0x3704, 0x3001)
_SENDER_NAME, _SENDER_ADDRESSES = 0x0C1A, (0x5D01, 0x0C1F)
_NAMED = {"Subject": 0x0037, "To": 0x0E04, "Cc": 0x0E03, "Message-ID": 0x1035, "X-Message-Class": 0x001A}
# Attributes, from [MS-OXTNEF].
_NEW_FILE, _FILE_NAME, _FILE_DATA, _TEXT, _PROPERTIES = 0x9002, 0x8010, 0x800F, 0x800C, 0x9003
_FIRST_DAY = datetime(1601, 1, 1, tzinfo=UTC)


class _Storage:
    """A message or an attachment: a folder of properties."""

    def __init__(self, file: "OleFileIO[str]", path: list[str], header: int) -> None:
        self.file, self.path = file, path
        fixed = self.stream("__properties_version1.0")[header:]
        entries = struct.iter_unpack("<HHIQ", fixed[: len(fixed) // 16 * 16])
        self.numbers: dict[int, int] = {tag: value for _, tag, _, value in entries}
        self.charset = next((f"cp{self.numbers[tag] & 0xFFFF}" for tag in _CODE_PAGES if tag in self.numbers), None)

    def stream(self, name: str) -> bytes:
        return self.file.openstream([*self.path, name]).read() if self.file.exists([*self.path, name]) else b""

    def binary(self, tag: int) -> bytes:
        return self.stream(f"__substg1.0_{tag:04X}0102")

    def text(self, *tags: int) -> str:
        for tag in tags:
            wide = self.stream(f"__substg1.0_{tag:04X}001F").decode("utf-16-le", "replace")
            if text := wide or decode(self.stream(f"__substg1.0_{tag:04X}001E") or self.binary(tag), self.charset):
                return text.rstrip("\0")
        return ""


def letter_of_msg(file: "OleFileIO[str]", source: str, path: list[str]) -> Letter:
    NESTING.check(len(path) / 2, source)
    message = _Storage(file, path, 24 if path else 32)
    sent = message.text(_HEADERS).removeprefix("Microsoft Mail Internet Headers Version 2.0").lstrip()
    letter = Letter(headers_in(HeaderParser().parsestr(sent)))
    known = {name.lower() for name, _ in letter.headers}
    letter.headers += [(name, value) for name, value in _headers(message) if value and name.lower() not in known]
    plain, html = message.text(_BODY), message.text(_HTML)
    letter.bodies.append((plain or ("" if html else _text_of(message.binary(_RTF))), html))
    inside = {entry[len(path)] for entry in file.listdir() if entry[: len(path)] == path}
    for folder in sorted(name for name in inside if name.startswith("__attach_version1.0_")):
        attachment, enclosed = _Storage(file, [*path, folder], 8), [*path, folder, f"__substg1.0_{_DATA:04X}000D"]
        content = letter_of_msg(file, source, enclosed) if file.exists(enclosed) else attachment.binary(_DATA)
        letter.enclosures.append(Enclosure(attachment.text(*_FILE_NAMES), content))
    return letter


def _headers(message: _Storage) -> Iterator[tuple[str, str]]:
    """A mail that never left its server has no headers, only properties."""
    name, address = message.text(_SENDER_NAME), message.text(*_SENDER_ADDRESSES)
    yield "From", f"{name} <{address}>".strip() if "@" in address else name
    yield from ((header, message.text(tag)) for header, tag in _NAMED.items())
    if 0 < message.numbers.get(_SENT, 0) < 2**60:
        yield "Date", format_datetime(_FIRST_DAY + timedelta(microseconds=message.numbers[_SENT] // 10))


def _text_of(compressed: bytes) -> str:
    return text_of_rtf(decompress(compressed)) if compressed else ""


def letter_of_tnef(data: bytes) -> Letter:
    letter, at = Letter(), len(TNEF) + 2
    while at + 9 <= len(data):
        _, attribute, _, size = struct.unpack_from("<BHHI", data, at)
        value, at = data[at + 9 : at + 9 + size], at + 9 + size + 2
        if attribute == _NEW_FILE:
            letter.enclosures.append(Enclosure("", b""))
        elif attribute == _FILE_NAME and letter.enclosures:
            letter.enclosures[-1] = letter.enclosures[-1]._replace(name=decode(value.rstrip(b"\0")))
        elif attribute == _FILE_DATA and letter.enclosures:
            letter.enclosures[-1] = letter.enclosures[-1]._replace(content=value)
        elif attribute == _TEXT:
            letter.bodies.append((decode(value.rstrip(b"\0")), ""))
        elif attribute == _PROPERTIES and not letter.bodies:
            letter.bodies.append((_text_of(_property(value, _RTF)), decode(_property(value, _HTML))))
    letter.is_cut_off = at > len(data)
    return letter


def _property(properties: bytes, tag: int) -> bytes:
    """A binary property with one value: its type, its tag, a count and a length lead up to it."""
    _, _, rest = properties.partition(struct.pack("<HHI", 0x0102, tag, 1))
    return rest[4 : 4 + int.from_bytes(rest[:4], "little")]
