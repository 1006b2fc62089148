"""An mbox: many mails in one file."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

HEAD = 2_000  # bytes that tell whether a file is one
_BOM = b"\xef\xbb\xbf"
# Writers that forget to escape a body's "From now on ..." are common, so the line must have a time in it too.
_POSTMARK = re.compile(rb"From \S.*\b\d?\d:\d\d\b.*\s*|From -?\s*")
_HEADER = re.compile(rb"[!-9;-~]+:")
_ESCAPED = re.compile(rb">+From ")


def is_mbox(head: bytes) -> bool:
    lines = head[:HEAD].removeprefix(_BOM).splitlines()
    return len(lines) > 1 and bool(_POSTMARK.fullmatch(lines[0]) and _HEADER.match(lines[1]))


def mails_in(head: bytes, rest: BinaryIO | None = None) -> Iterator[bytes]:
    """Each as it was before it was put in. `rest` goes on where `head` ends, and is read a line at a time."""
    rest = rest or io.BytesIO()
    if head.splitlines(keepends=True)[0].endswith(b"\r"):  # the line ends of old Macs
        return _mails(io.BytesIO((head + rest.read()).replace(b"\r", b"\n")))
    return _mails(chain(io.BytesIO(head + rest.readline()), rest))


def _mails(lines: Iterable[bytes]) -> Iterator[bytes]:
    """A mail starts where a header follows a postmark."""
    mail, postmark = io.BytesIO(), b""
    for line in islice(lines, 1, None):
        if postmark and _HEADER.match(line):
            yield _unpadded(mail.getvalue())
            mail, postmark = io.BytesIO(), b""
        mail.write(postmark)
        postmark = line if _POSTMARK.fullmatch(line) else b""
        if not postmark:
            mail.write(line[1:] if _ESCAPED.match(line) else line)
    yield _unpadded(mail.getvalue() + postmark)


def _unpadded(mail: bytes) -> bytes:
    """Without the empty line that an mbox puts after each mail."""
    return mail[:-2] if mail.endswith(b"\r\n\r\n") else mail[:-1] if mail.endswith(b"\n\n") else mail
