"""Folding text, so that case, diacritics and typography do not decide a comparison."""

import re
import unicodedata

_LATIN = (chr(code) for code in range(0xC0, 0x250))
_BARE = {ord(c): base for c in _LATIN if (base := unicodedata.normalize("NFD", c)[0]) != c}
_BARE |= zip(map(ord, "øØłŁđĐ’‘`´“”–—−‐‑\xa0\u202f\u2009"), "oOlLdD''''\"\"-----   ", strict=True)
_LATIN_1 = bytes(ord(_BARE.get(code, chr(code))) for code in range(256))
_FOREIGN = re.compile("[^\0-\x5f\x61-\x7f]")
_WORD = re.compile(r"[^\W_]+")
_ONLY_WORDS = re.sub(rb"[\W_]", b" ", bytes(range(256)).lower())


def bare(text: str) -> str:
    """Without diacritics and with plain quotes and dashes. Every character keeps its offset."""
    if text.isascii():
        return text
    text = text.replace("m²", "m2").replace("M²", "M2")  # any other raised digit must not join a number
    try:  # both ways are quicker than str.translate, the first many times
        return text.encode("latin-1").translate(_LATIN_1).decode("latin-1")
    except UnicodeEncodeError:
        for letter in set(_FOREIGN.findall(text)):
            text = text.replace(letter, _BARE.get(ord(letter), letter))
        return text


def words(text: str) -> list[str]:
    """The folded words of a text, without punctuation."""
    if (text := bare(text)).isascii():  # several times quicker than the pattern
        return text.encode().translate(_ONLY_WORDS).decode().split()
    return _WORD.findall(text.casefold())
