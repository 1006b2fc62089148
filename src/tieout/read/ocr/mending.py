"""Undoing the slips that OCR makes again and again. No digit is ever changed into another."""

import re

from tieout.read.document import Word

_NOUGHT = re.compile(r"[Oo〇]")
_DIGITS_AND_LOOKALIKES = re.compile(r"-?(?=(?:\D*\d){2})[\dOo]+(?:[.,][\dOo]+)*")
_I_FOR_L = re.compile(r"(?<=[a-zåäö]{2})I(?![A-Z])")
_DOUBTFUL = 0.8  # a word that had to be mended is no surer than this


def mended(words: list[Word]) -> list[Word]:
    """The words of one strip."""
    return [_respelt(word, alone=len(words) == 1) for word in words if word.text]


def _respelt(word: Word, alone: bool) -> Word:
    text = _I_FOR_L.sub("l", word.text)
    if (alone and _NOUGHT.fullmatch(text)) or _DIGITS_AND_LOOKALIKES.fullmatch(text):
        text = _NOUGHT.sub("0", text)
    return word if text == word.text else word._replace(text=text, certainty=min(word.certainty or 0, _DOUBTFUL))
