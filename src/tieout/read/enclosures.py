"""Files inside a mail or an archive. One that cannot be read is a finding, and never costs the others."""

import io
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from tieout.core.errors import UnreadableError
from tieout.core.findings import Finding
from tieout.read.assembly import listed
from tieout.read.document import Document
from tieout.read.limits import ATTACHMENTS, MEGABYTE, NESTING, UNPACKED_SIZE
from tieout.read.mail.letter import Enclosure
from tieout.read.options import Options

_SMALLEST_DOCUMENT = 200  # pixels along the shorter side; less is a logo or an icon
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8")


@dataclass(frozen=True)
class Allowance:
    """What one input has used of the limits. All levels inside it share the count."""

    depth: int = 0
    used: Counter[str] = field(default_factory=Counter)

    def for_one(self, file: Enclosure) -> "Allowance":
        self.used.update(files=1, bytes=len(file.content) if isinstance(file.content, bytes) else 0)
        NESTING.check(self.depth + 1, file.name)
        UNPACKED_SIZE.check(self.used["bytes"] / MEGABYTE, file.name)
        return replace(self, depth=self.depth + 1)


def with_enclosures(
    document: Document,
    files: Sequence[Enclosure],
    allowance: Allowance,
    read: Callable[[Enclosure, Options, Allowance], Document],
) -> Document:
    attachments, unread, small, names = [], [], [], Counter[str]()
    for number, file in enumerate(files, 1):
        name = re.sub(r"[\x00-\x1f]+", " ", file.name).strip() or f"attachment {number}"
        if allowance.used["files"] >= ATTACHMENTS.most:
            unread.append(_unread(ATTACHMENTS.passed(f"{document.source}, from {name} on")))
            break
        names[name] += 1
        name += f" ({names[name]})" * (names[name] > 1)
        file = file._replace(name=f"{document.source}/{name}")
        try:
            if _is_decoration(file):
                small.append(name)
            else:
                attachments.append(read(file, document.options, allowance.for_one(file)))
        except UnreadableError as error:
            unread.append(_unread(error))
    passed_over = listed("unread_picture", "Pictures too small to be documents were not read", small, None, "low")
    return replace(
        document,
        attachments=(*attachments, *document.attachments),
        unread=(*document.unread, *unread),
        doubts=(*document.doubts, *passed_over),
    )


def _unread(error: UnreadableError) -> Finding:
    cause, _, remedy = str(error).rpartition("; ")
    return Finding("unread_attachment", "medium", f"{cause}.", suggestion=f"{remedy[:1].upper()}{remedy[1:]}.")


def _is_decoration(file: Enclosure) -> bool:
    if not isinstance(file.content, bytes) or not file.content.startswith(_PICTURES) or len(file.content) > MEGABYTE:
        return False
    from PIL import Image

    try:
        return min(Image.open(io.BytesIO(file.content)).size) < _SMALLEST_DOCUMENT
    except (OSError, ValueError, Image.DecompressionBombError):
        return False  # the reader of pictures will name the cause
