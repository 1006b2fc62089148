"""Stretches of text in one style, and what a reader of Word, HTML or a workbook makes of them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tieout.read.colours import Colour

_FOOTNOTE_MARK = re.compile(r"[\s(]*(?:\d{1,2}|[a-z*†‡])(?:[\s,()]+(?:\d{1,2}|[a-z]))*[\s)]*")
SYMBOL_FONT = re.compile("[\uf025\uf028\uf029\uf02b-\uf02e\uf030-\uf039]")  # its digits and signs, as Word numbers them


class Run(NamedTuple):
    text: str
    is_struck: bool = False
    is_raised: bool = False
    ink: Colour = None


def symbol_meant(sign: re.Match[str]) -> str:
    """Return the character that a match of SYMBOL_FONT shows."""
    return chr(ord(sign[0]) - 0xF000).replace("-", "−")


def raised(text: str, before: str) -> str:
    """What superscript adds to the text. A footnote's mark adds nothing, or it would join the number before it."""
    if text.strip() == "2" and re.search(r"(?<![^\W\d])k?m$", before):
        return "²"
    return "" if _FOOTNOTE_MARK.fullmatch(text) else text


def standing(runs: Iterable[Run]) -> str:
    """Return the text of some runs, less what is struck out and less footnote marks."""
    pieces: list[str] = []
    for run in runs:
        if not run.is_struck:
            pieces.append(raised(run.text, "".join(pieces[-2:])) if run.is_raised else run.text)
    return "".join(pieces)
