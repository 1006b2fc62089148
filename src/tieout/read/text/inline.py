"""Markdown's marks inside a line. They are taken out, and what is left keeps its offsets."""

import html
import re

from tieout.read.document import Text
from tieout.read.text.latex import without_latex

_AFTER_NO_MARKER = r"(?<!\[\d\])(?<!\[\d\d\])"  # "[1][2]" cites two sources, and is no link
_TARGET = rf"(?:\((?:[^()\s]|\([^()\s]*\))*(?:\s+\"[^\"]*\")?\)|{_AFTER_NO_MARKER}\[[^\[\]]*\])"
_PICTURE = re.compile(rf"!\[[^\[\]]*\]{_TARGET}")
_LINK = re.compile(
    rf"\[(?=(?!Per )[^\[\]]*\]{_TARGET})|(?<!\\)\](?=[(\[])(?!\[Per ){_TARGET}|\[\^\w+\]|<https?://[^<>\s]*>"
)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_TAG = re.compile(
    r"<sup>[^<]{1,6}</sup>|</?(?:a|b|i|u|em|strong|span|small|mark|sub|sup|code|font|p|div|center)\b[^<>]*>", re.I
)
_STRUCK = re.compile(r"~~[^~]+~~|<(s|del|strike)\b[^<>]*>(?:(?!<\1\b).){,2000}?</\1>", re.IGNORECASE)
_MARK = re.compile(r"(?<!\\)(?:\*{1,3}|_{1,3}|`+)")
_ESCAPE = re.compile(r"\\(?=[!-/:-@\[-`{-~]|$)")
_ENTITY = re.compile(r"&(?:\w{2,8}|#\d{1,6}|#x[\da-fA-F]{1,5});")
_ANY = re.compile(r"[\[<~*_`\\&]")


def unmarked(line: Text) -> Text:
    line = without_latex(line)
    if not _ANY.search(line.text):
        return line
    line = line.sub(_PICTURE).sub(_LINK).sub(_BREAK, " ").sub(_TAG).sub(_STRUCK)
    marks = _emphasis(line.text)
    line = line.sub(_MARK, lambda mark: "" if mark.start() in marks else mark[0])
    return line.sub(_ESCAPE).sub(_ENTITY, lambda entity: html.unescape(entity[0]))


def _emphasis(text: str) -> set[int]:
    """Where the marks are that open and close emphasis. A footnote's star, "2 * 3" and snake_case stay."""
    paired, opened = set[int](), dict[str, list[int]]()
    for mark in _MARK.finditer(text):
        before, after = text[mark.start() - 1 : mark.start()] or " ", text[mark.end() : mark.end() + 1] or " "
        in_word = before.isalnum() and after.isalnum() and (mark[0][0] == "_" or mark[0] == "*")
        waiting = opened.setdefault(mark[0][0], [])
        if in_word:
            continue
        if waiting and not before.isspace():
            paired.update((waiting.pop(), mark.start()))
        elif not after.isspace():
            waiting.append(mark.start())
        if mark[0] == "**" and not (before.isspace() and after.isspace()):
            paired.add(mark.start())  # its partner may be on another line
    return paired
