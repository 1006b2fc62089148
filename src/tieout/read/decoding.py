"""Bytes into text, when the encoding is unstated or stated wrongly."""

import codecs
import re
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WESTERN = ("cp1252", "mac_roman", "cp850")  # what Excel writes on Windows, on old Macs and for DOS
_LIKELY = re.compile(
    r"(?<=[^\W\d_])[åäöüßéèêàçøæñóá]|[ÅÄÖÜÉåäöüé](?=[a-z])|[€£§]|(?<=\d)\xa0(?=\d)| [–—] |[–−]\d|\w’[mst]\b"
)
_UNLIKELY = re.compile(r"[a-z][À-Þ]|\w[„†‰ˆ÷ƒ‚¸]\w|[ŠšŸŽž─-▓\ufffd]")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}  # what is meant
_SAMPLE = 65_536


def decode(data: bytes, stated: str | None = None) -> str:
    """A byte order mark decides; then valid UTF-8, which is no accident; then the stated encoding; then a guess."""
    if encoding := next((name for mark, name in _MARKS if data.startswith(mark)), None) or _wide(data):
        return data.decode(encoding, "replace")
    codec = _codec(stated)
    for encoding in (codec, "utf-8") if data.isascii() else ("utf-8", codec):  # ISO-2022 hides in ASCII
        with suppress(UnicodeError, LookupError):
            if encoding:
                return data.decode(encoding)
    return data.decode(_guess(data[:_SAMPLE]), "replace")


def is_text(text: str) -> bool:
    sample = text[:_SAMPLE].rstrip("\0")
    return len(_NOT_TEXT.findall(sample)) <= max(len(sample) / 200, len(sample) > 20)  # one may have strayed in


def _codec(stated: str | None) -> str | None:
    try:
        name = codecs.lookup((stated or "").strip("\"' ")).name
    except (LookupError, ValueError):
        return None
    if name.startswith(("utf-16", "utf-32")) or "escape" in name:
        return None  # real UTF-16 has shown itself by now
    return _SUPERSETS.get(name, name)


def _wide(data: bytes) -> str | None:
    """UTF-16 without its mark: every other byte of Latin text is nil."""
    head = data[:400]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 3 and min(even, odd) < len(head) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _guess(sample: bytes) -> str:
    damaged = sample.decode("utf-8", "replace")
    if len(re.findall("[^\0-\x7f\ufffd]", damaged)) > 2 * damaged.count("\ufffd"):
        return "utf-8"
    if len(re.findall(rb"[\x80-\xff]{4}", sample)) > 2:  # whole words outside ASCII: another script
        from charset_normalizer import from_bytes

        if best := from_bytes(sample).best():
            return best.encoding
    texts = {encoding: sample.decode(encoding, "replace") for encoding in _WESTERN}
    return max(texts, key=lambda name: len(_LIKELY.findall(texts[name])) - len(_UNLIKELY.findall(texts[name])))
