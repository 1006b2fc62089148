"""A user's Markdown as HTML, with some stretches of it replaced. It makes no link, picture or tag of the user's own."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby
from operator import itemgetter, xor
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from tieout.read.document import Text
from tieout.read.kinds import as_json
from tieout.read.text.latex import without_latex

# While the text is parsed, a stretch is its number between two characters that Unicode keeps for private use.
_OPEN, _CLOSE = "\ue000", "\ue001"
_HELD = re.compile(f"{_OPEN}(\\d+){_CLOSE}")
_OWN = re.compile("[\ue000-\ue003]")
# "2*3*4" has no emphasis, and ">5%" is no quotation.
_SIGN = re.compile(rf"(?<=[\d){_CLOSE}])\*(?=[\d({_OPEN}])|>(?=[\d={_OPEN}])")
_STAND_INS = {"*": "\ue002", ">": "\ue003"}
_SIGNS = str.maketrans({"\ue002": "*", "\ue003": "&gt;"})
_FENCE = re.compile(r"\s*(?:```|~~~)")
_ROW = re.compile(r"(?P<piped>\s*\|)|(?!\s*(?:[-*+•]|\d+[.)])\s|.*\|)(?:(?P<tabbed>.*\S\t+\S)|(?P<spaced>.*\S {3,}\S))")
_EMPHASIS = re.compile(r"(\*{1,3}|__|`)(\w?)")
_LONE = re.compile(rf"(?:(?<=\()|(?<= / ))\(({_OPEN}\d+{_CLOSE})\s*\)(?= / |\))")
_PIPE = re.compile(r"(?<!\\)\|")
_DELIMITER_ROW = re.compile(r"(?=.*-)[-|:\s]+")


class Stretch(NamedTuple):
    start: int
    end: int
    html: Markup


def as_html(text: str, stretches: Sequence[Stretch]) -> Markup:
    """Render a text with each stretch's HTML in its place. The stretches are in order, and do not overlap.

    Markdown hides some text, such as a link's address. If that would hide a stretch, the text is shown as typed,
    as JSON is.
    """
    text, shown = _OWN.sub("\ufffd", text), [stretch.html for stretch in stretches]
    held = _SIGN.sub(lambda sign: _STAND_INS[sign[0]], _with_numbers(text, stretches, keeps_marks=True))
    lines = list(map(_written_out, re.split(r"\r\n?|\n", held)))
    html = _parser().render("\n".join(_with_tables(lines))).translate(_SIGNS)
    if as_json(text) or _HELD.findall(html) != [str(number) for number in range(len(shown))]:
        html = Markup('<p class="typed">{}</p>').format(_with_numbers(text, stretches, keeps_marks=False))
    return Markup(_HELD.sub(lambda found: shown[int(found[1])], str(html)))


@cache
def _parser() -> MarkdownIt:
    """No rule may put the user's text in an attribute, where a stretch's HTML would break out of it."""
    parser = MarkdownIt("js-default", {"breaks": True, "maxNesting": 20}).disable(["code", "image", "reference"])
    for rule in ("link_open", "link_close"):
        parser.add_render_rule(rule, lambda *_: "")
    parser.add_render_rule("fence", lambda _, tokens, at, *__: f"<pre>{escape(tokens[at].content)}</pre>")
    return parser


def _with_numbers(text: str, stretches: Sequence[Stretch], keeps_marks: bool) -> str:
    pieces, done = list[str](), 0
    for number, (start, end, _) in enumerate(stretches):
        before, after = _unpaired_marks(text[start:end]) if keeps_marks else ("", "")
        escapes = keeps_marks and text[start : start + 1] == "$"
        pieces += text[done:start].removesuffix("\\" * escapes), before, f"{_OPEN}{number}{_CLOSE}", after
        done = end
    return "".join(pieces) + text[done:]


def _unpaired_marks(words: str) -> tuple[str, str]:
    """Return the marks to put before and after a stretch, for those in it whose partners are outside it."""
    marks = _EMPHASIS.findall(words)
    opening, closing = ("".join(mark for mark, word in marks if bool(word) is opens) for opens in (True, False))
    braces = words.count("{") - words.count("}")
    return ("", "{" * braces + "}" * -braces) if opening == closing else (opening, closing)


def _written_out(line: str) -> str:
    """Return a line with its LaTeX as one would type it, and no brackets around a fraction's lone figures."""
    written = without_latex(Text(line, places=range(len(line)))).text
    return line if written == line else _LONE.sub(r"\1", written)


def _with_tables(lines: Sequence[str]) -> Iterator[str]:
    """Yield the lines, with tables as people paste them rewritten as Markdown wants them."""
    fenced = accumulate((bool(_FENCE.match(line)) for line in lines), xor)
    kinds = (None if is_code else _kind_of_row(line) for line, is_code in zip(lines, fenced, strict=True))
    for kind, run in groupby(zip(kinds, lines, strict=True), itemgetter(0)):
        rows = [line for _, line in run]
        if not kind or len(rows) < 2:
            yield from rows
        elif kind == "spaced":
            yield from ("```", *rows, "```")
        else:
            cells = [_cells(row, kind) for row in rows if not _DELIMITER_ROW.fullmatch(row)] or [[""]]
            width = max(map(len, cells))  # Markdown drops the cells that the first row has no header for
            cells[:1] = cells[0] + [""] * (width - len(cells[0])), ["-"] * width
            yield from ("", *(f"|{'|'.join(row)}|" for row in cells), "")


def _kind_of_row(line: str) -> str | None:
    return found.lastgroup if (found := _ROW.match(line)) else None


def _cells(row: str, kind: str) -> list[str]:
    if kind == "tabbed":
        return _PIPE.sub(r"\\|", row.removesuffix("\t")).split("\t")
    return _PIPE.split(row.strip().removeprefix("|").removesuffix("|"))
