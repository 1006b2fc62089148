"""Rich Text, in which Outlook keeps some bodies and older programs write letters."""

import re

from striprtf.striprtf import rtf_to_text


def text_of_rtf(data: bytes) -> str:
    """A table's rows come out with a pipe after each cell, and are given one before."""
    text: str = rtf_to_text(data.decode("latin-1"), errors="replace")  # type: ignore[no-untyped-call]
    return re.sub(r"(?m)^(?=.*\|$)", "|", text.replace("\0", ""))
