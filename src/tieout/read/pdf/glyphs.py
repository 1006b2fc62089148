"""Mending letters that a font fails to name: lost ligatures ("Ne?oomsä?ning") and garbled å, ä and ö ('f"r').

Each doubtful glyph gets a stand-in character while pages are read. When all words are known, each
stand-in becomes the letters that spell the most known word stems.
"""

import ctypes
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.read.runs import SYMBOL_FONT, symbol_meant

_UNNAMED = re.compile("[\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f\ufffd\ue000-\uf8ff]")
_SIGN_IN_WORD = re.compile(r'[a-z](?:\r\n)?[!"#$%](?:\r\n)?[a-z]')
_SIGN = re.compile(r'[ !"#$%&]')
_FIRST_STAND_IN = 0xF0000  # a private-use plane
_STAND_IN = re.compile("[\U000f0000-\U000ffffd]")
_MAY_BE_WRONG = re.compile("[^\0-\x7fÄ-ÿ]")  # plain accented letters are right as they are
_LETTERS = ("å", "ä", "ö", "é", "ü", "ti", "tt", "ft", "fi", "fl", "ff", "tf", "ffi", "tti")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "ft", "ﬆ": "st"})


class _Glyph(NamedTuple):
    font: bytes
    claimed: str
    width: float  # as a share of the line's height


class Glyphs:
    """The doubtful glyphs of one document."""

    def __init__(self) -> None:
        self._stand_ins: dict[_Glyph, str] = {}
        self.signs_lie = False  # once they do on a page, they are doubted on all after it

    @property
    def is_empty(self) -> bool:
        return not self._stand_ins and not self.signs_lie

    def mark(self, text_page: pdfium.PdfTextPage, text: str) -> str:
        """The page's text with stand-ins in place of doubtful glyphs."""
        text = SYMBOL_FONT.sub(symbol_meant, text)
        self.signs_lie = self.signs_lie or len(_SIGN_IN_WORD.findall(text)) > 1
        doubtful = [match.start() for match in _UNNAMED.finditer(text)]
        if self.signs_lie:
            doubtful += [match.start() for match in _SIGN.finditer(text) if _is_inked(text_page, match.start())]
        if not doubtful:
            return text
        characters = list(text)
        for index in doubtful:
            glyph = _glyph(text_page, index, text[index])
            if glyph in self._stand_ins or len(self._stand_ins) < 0xFFFD:
                characters[index] = self._stand_ins.setdefault(glyph, chr(_FIRST_STAND_IN + len(self._stand_ins)))
        return "".join(characters)

    def spellings(self, words: Iterable[str]) -> dict[str, str]:
        """The right spelling of each word that needs another."""
        odd = {word for word in words if not word.isascii() and _MAY_BE_WRONG.search(word)}
        marked = sorted(word for word in odd if _STAND_IN.search(word))
        glyphs = {stand_in: glyph for glyph, stand_in in self._stand_ins.items()}
        votes = _vote(marked, _winners(_vote(marked, {})))  # a second round reaches words with two stand-ins
        mended = {word: _tidy(_spell(word, votes, glyphs)) for word in odd}
        return {word: spelling for word, spelling in mended.items() if spelling != word}


def _is_inked(text_page: pdfium.PdfTextPage, index: int) -> bool:
    _, bottom, _, top = text_page.get_charbox(index)
    return bool(top - bottom > 1)


def _glyph(text_page: pdfium.PdfTextPage, index: int, claimed: str) -> _Glyph:
    font = ctypes.create_string_buffer(128)
    raw.FPDFText_GetFontInfo(text_page, index, font, len(font), None)
    left, bottom, right, top = text_page.get_charbox(index, loose=True)
    return _Glyph(font.value, claimed, round((right - left) / (top - bottom or 1), 2))


@cache
def _contexts() -> dict[str, re.Pattern[str]]:
    """For each candidate, a pattern that finds a known stem with "?" in the candidate's place."""
    lines = files("tieout.read.pdf").joinpath("stems.txt").read_text(encoding="utf-8").splitlines()
    stems = [stem for line in lines if not line.startswith("#") for stem in line.split()]
    patterns = {}
    for letters in _LETTERS:
        holes = [rf"{s[: m.start()]}\?{s[m.end() :]}" for s in stems for m in re.finditer(letters, s)]
        patterns[letters] = re.compile("|".join(holes) or "(?!)")
    return patterns


def _fitting(word: str, index: int, known: dict[str, str]) -> list[str]:
    """The candidates that make a known stem when put at `index`."""
    holed = "".join("?" if at == index else known.get(letter, letter) for at, letter in enumerate(word))
    holed = re.sub(r"^|$|[-.,:;/()]", "_", holed.lower())
    return [letters for letters, context in _contexts().items() if context.search(holed)]


def _vote(words: list[str], known: dict[str, str]) -> dict[str, Counter[str]]:
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for word in words:
        for match in _STAND_IN.finditer(word):
            for letters in (fitting := _fitting(word, match.start(), known)):
                votes[match[0]][letters] += 6 // len(fitting)
    return dict(votes)


def _winners(votes: dict[str, Counter[str]]) -> dict[str, str]:
    return {stand_in: count.most_common(1)[0][0] for stand_in, count in votes.items()}


def _spell(word: str, votes: dict[str, Counter[str]], glyphs: dict[str, _Glyph]) -> str:
    def letters_for(match: re.Match[str]) -> str:
        glyph = glyphs[match[0]]
        if match[0] not in votes or not any(map(str.isalpha, word)):
            return glyph.claimed if glyph.claimed in '!"#$%&' else "\ufffd"
        ranked = [letters for letters, _ in votes[match[0]].most_common()]
        if len(ranked[0]) > 1:  # ligatures of one width, such as fi and fl, share a stand-in
            fitting = _fitting(word, match.start(), _winners(votes))
            return next((letters for letters in ranked if letters in fitting), ranked[0])
        capital = word.isupper() if word[: match.start()][-1:].isalpha() else glyph.width > 0.55
        return ranked[0].upper() if capital else ranked[0]

    return _STAND_IN.sub(letters_for, word)


def _tidy(word: str) -> str:
    """Compose accents, open ligatures, and undo UTF-8 that was taken for Windows-1252 ("fÃ¶r")."""
    word = re.sub("Ã.", lambda pair: pair[0].encode("cp1252", "replace").decode(errors="ignore") or pair[0], word)
    word = re.sub("([aouAOU])¨|¨([aouAOU])", "\\1\\2\u0308", word)
    word = re.sub("([aA])˚|˚([aA])", "\\1\\2\u030a", word)
    return unicodedata.normalize("NFC", word.translate(_LIGATURES))
