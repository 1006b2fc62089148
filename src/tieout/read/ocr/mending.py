"""Undoing the slips that OCR makes again and again. No digit is ever changed into another."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from tieout.core.evidence import Box
from tieout.core.numbers import MINUS
from tieout.core.text import bare
from tieout.read.document import Word

_NOUGHT = re.compile(r"[Oo〇]")
_DIGITS_AND_LOOKALIKES = re.compile(r"-?(?=(?:\D*\d){2})[\dOo]+(?:[.,][\dOo]+)*")
_I_FOR_L = re.compile(r"(?<=[a-zåäö]{2})I(?![A-Z])")
_DOUBTFUL = 0.8  # a word that had to be mended is no surer than this
_SWEDISH = re.compile(r"\b(?:och|att|summa|[aåä]rets)\b|f[oö]rening|skulder|tillg.ng|styrelse|kostnad|avgift", re.I)
_YEAR_WORD = re.compile(r"^[AÄ](?=rets\b|rs(?:avgift|redovis|st[aä]mm))")  # the ring is the first thing to go
_NEVER_SWEDISH = str.maketrans("âÂāĀôÔōŌõ", "åÅäÄöÖöÖö")
_SELDOM_SWEDISH = str.maketrans("áÁàÀ", "åÅåÅ")  # but people have them in their names
_SPACED = re.compile(r"\d{1,3}(?: \d{3})+\b")
_BADLY_SPACED = re.compile(rf"([{MINUS}]?)([1-9]\d*(?:[ .,]\d{{3}}(?:\d{{3}})?)*? (?:\d{{3}})+(?: (?:\d{{3}})+)*)")
_AMOUNT = re.compile(r"[.·]?\d[\d .,]*")


class Habits(NamedTuple):
    """What the rest of a page shows of how it is written."""

    swedish: bool
    spaced: bool  # thousands apart by spaces

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Habits":
        return cls(len(_SWEDISH.findall(" ".join(texts))) > 1, sum(bool(_SPACED.search(text)) for text in texts) > 2)


def mended(words: list[Word], habits: Habits, dashes: Sequence[Box]) -> list[Word]:
    """The words of one strip."""
    words = [_respelt(word, habits, alone=len(words) == 1) for word in words if word.text]
    if words and _AMOUNT.fullmatch(" ".join(word.text for word in words)):
        words[0] = _signed(words[0], dashes)
    return list(_regrouped(words)) if habits.spaced else words


def _respelt(word: Word, habits: Habits, alone: bool) -> Word:
    text = _I_FOR_L.sub("l", word.text.replace("ı", "i"))
    if habits.swedish:
        text = text.translate(_NEVER_SWEDISH)
        text = text if text.istitle() and text[0].isascii() else text.translate(_SELDOM_SWEDISH)
        text = "El" if text == "EI" else _YEAR_WORD.sub("Å", text)
    for stem, misread in _stems():
        if (found := misread.search(text.replace("ł", "l"))) and bare(found[0]).lower() != bare(stem):
            right = stem.upper() if found[0].isupper() else stem.capitalize() if found[0][0].isupper() else stem
            text = text[: found.start()] + right + text[found.end() :]
    if alone and _NOUGHT.fullmatch(text):
        return word._replace(text="0")
    if _DIGITS_AND_LOOKALIKES.fullmatch(text) and _NOUGHT.search(text):
        return word._replace(text=_NOUGHT.sub("0", text), certainty=min(word.certainty or 0, _DOUBTFUL))
    return word._replace(text=text)


@cache
def _stems() -> list[tuple[str, re.Pattern[str]]]:
    lines = files("tieout.read.ocr").joinpath("spelling.txt").read_text(encoding="utf-8").splitlines()
    stems = [stem for line in lines if not line.startswith("#") for stem in line.split()]
    return [(stem, re.compile(re.sub("[il]", "[il1!|]", stem).replace("a", "[ao]"), re.IGNORECASE)) for stem in stems]


def _signed(word: Word, dashes: Sequence[Box]) -> Word:
    """A minus is often read as a point, and one that stands apart is often not read at all."""
    for dash in dashes:
        level = 0.35 < ((dash.top + dash.bottom) / 2 - word.top) / word.height < 0.68
        if level and dash.left < word.left + 0.1 * word.height and dash.right > word.left - 0.6 * word.height:
            return word._replace(text="-" + word.text.lstrip(".·"), left=min(word.left, dash.left))
    return word


def _regrouped(words: list[Word]) -> Iterator[Word]:
    """Narrow spaces are lost or read as specks: "1234 567" and "1.234 567" are "1 234 567"."""
    found = _BADLY_SPACED.fullmatch(" ".join(word.text for word in words))
    if not found or any(after.left - before.right > 0.45 * after.height for before, after in pairwise(words)):
        yield from words
        return
    for word in words:
        groups = re.sub(r"(?<=\d)[.,]?(?=(?:[.,]?\d{3})+$)", " ", word.text).split()
        step, left = (word.right - word.left) / sum(map(len, groups)), word.left
        for group in groups:
            yield word._replace(text=group, left=left, right=(left := left + step * len(group)))


def tidied_amount(text: str) -> str:
    """What a closer look saw of one amount. All its digits are that amount's, wherever it saw spaces."""
    text = _NOUGHT.sub("0", unicodedata.normalize("NFKC", text)) if re.search(r"\d|^[Oo]$", text) else text
    if found := re.fullmatch(rf"([{MINUS}]?) ?([1-9][\d ]* [\d ]*\d)", text):
        return found[1] + f"{int(found[2].replace(' ', '')):,}".replace(",", " ")
    return text


def nil_dashes(words: Sequence[Word], dashes: Sequence[Box]) -> Iterator[Word]:
    """Dashes that stand for nil: on their own, and flush with a column of amounts."""
    figures = [word for word in words if re.fullmatch(r"\d{3}|[\d.,]+[.,]\d{2,3}", word.text)]
    for dash in dashes:
        column = [word for word in figures if abs(word.right - dash.right) < 0.3 * word.height]
        if len(column) < 2 or dash.bottom - dash.top < 0.6:  # anything thinner is a piece of a rule
            continue
        middle = (dash.top + dash.bottom) / 2
        nearest = min(column, key=lambda word: abs(word.top - middle))
        height = nearest.height
        around = (w for w in words if w.left - height < dash.right and dash.left < w.right + height)
        alone = not any(word.top - 0.25 * height < middle < word.bottom + 0.25 * height for word in around)
        if alone and abs(nearest.top - middle) < 6 * height:
            top = middle - 0.55 * height
            yield Word("-", dash.left, top, dash.right, top + height, certainty=_DOUBTFUL)
