"""Bytes into text, when the encoding is unstated or stated wrongly."""

import re
from contextlib import suppress

_WIDE, _NARROW = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"], ["utf_16", "cp1252"]
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# What mail programs and browsers mean by these names. UTF-16 that has no nil byte is named wrongly.
_MEANT = {"iso-8859-1": "cp1252", "latin1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949"}
_NO_CHARSET = re.compile(r"utf.?(?:16|32)|escape")
_SAMPLE = 65_536


def decode(data: bytes, stated: str | None = None) -> str:
    """Return the text: as UTF-8 if it is valid, or else in the stated encoding, in UTF-16 or in Windows-1252."""
    is_wide, name = 4 * data.count(0, 0, 400) > len(data[:400]), (stated or "").strip("\"' ").lower()
    name = "" if _NO_CHARSET.search(name) else _MEANT.get(name, name)
    for encoding in () if is_wide else (name, "utf-8") if data.isascii() else ("utf-8-sig", name):  # ISO-2022 is ASCII
        with suppress(ValueError, LookupError):
            return data.decode(encoding)
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_WIDE if is_wide else _NARROW, threshold=1).best()
    return data.decode("cp1252", "replace") if best is None else str(best)


def is_text(text: str) -> bool:
    sample = text[:_SAMPLE].rstrip("\0")
    return len(_NOT_TEXT.findall(sample)) <= max(len(sample) / 200, len(sample) > 20)  # one may have strayed in
