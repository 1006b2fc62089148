"""HTML, as a browser would show it with no script run and nothing fetched, and its inline XBRL."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from tieout.core.machine import collector_paused
from tieout.read.assembly import document_of, left_out_text
from tieout.read.document import Document
from tieout.read.flow import Cell, Flow, Grid, Item, Mark, Paragraph, check_size
from tieout.read.flow.css import StyleSheet
from tieout.read.flow.furniture import without_furniture
from tieout.read.flow.html_colours import UNKNOWN, Paint, paint_of
from tieout.read.flow.xbrl import Collector
from tieout.read.limits import DEPTH, TAGS
from tieout.read.options import Options
from tieout.read.runs import raised
from tieout.read.text.paragraphs import size_of_level

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "caption"}
_BLOCKS = _HEADINGS | set(
    "address article aside blockquote body center dd div dl dt fieldset figcaption figure footer form header hr li "  # noqa: SIM905
    "main nav ol p pre section table td th tr ul".split()
)
_COMMON = _BLOCKS | {"span"}  # nearly all tags, and none of XBRL's
_FOR_XBRL = {"id", "name", "contextref", "unitref", "decimals", "format", "scale"}  # they make each tag unlike others
_EMPTY = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_UNSEEN = {"script", "style", "x-title", "template", "svg", "select", "xml", "ix:header"}
_STRUCK = {"del", "s", "strike"}
_ENDED_BY = {"p": _BLOCKS, "li": {"li"}, "dt": {"dt", "dd"}, "dd": {"dt", "dd"}}  # tags that need no end tag
_ENDED_WITH = {"td": ("td", "th"), "th": ("td", "th"), "tr": ("tr",)}  # by either of its tags
_LEAST_LEVEL = size_of_level(6)  # inside a heading, no size of type counts
_HIDDEN = re.compile(  # the last as mail hides its preview text
    r"display\s*:\s*none|(?<![\w-])(?:max-)?height\s*:\s*0[a-z]*\s*[;!].*overflow\s*:\s*hidden",
    re.IGNORECASE,
)
_VOID = re.compile(r"(?<![\w-])opacity\s*:\s*0(?:\.0*)?\s*(?:[;!]|$)|text-decoration[^;]*line-through", re.IGNORECASE)
_UNREAD = ("hidden", "void", "invisible", "tiny")
_VISIBILITY = re.compile(r"visibility\s*:\s*(?:(visible)|hidden|collapse)", re.IGNORECASE)
_TYPE_SIZE = re.compile(r"font-size\s*:\s*(?:(0(?![\d.])|(?:0?\.\d+|1)p[xt])|\d)", re.IGNORECASE)  # too small, or not
_BOLD = re.compile(r"font-weight:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_ITALIC = re.compile(r"font-style:\s*italic|text-decoration:\s*underline", re.IGNORECASE)  # both mark a lesser heading
_SIZE = re.compile(r"font-size:\s*(\d{1,3}(?:\.\d+)?)p", re.IGNORECASE)
_PAGE_BREAK = re.compile(r"break-(?:before|after):\s*(?:always|page)", re.IGNORECASE)
_RAISED = re.compile(r"vertical-align:\s*super|position:\s*relative;\s*top:\s*-", re.IGNORECASE)
_WHITESPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_CONDITIONAL = re.compile(r"<!\[(?!CDATA)[^<>]*>")  # Word's, which are no HTML
# After these tags a tokenizer takes all for plain text, even where XHTML closes them at once. So they are renamed.
_VERBATIM = re.compile(
    r"<(/?)(?=(?:title|noscript|noframes|noembed|iframe|textarea|xmp|plaintext)[\s/>]|(?:script|style)\b[^<>]*/>)",
    re.IGNORECASE,
)


class _Dress(NamedTuple):
    """What an element and those around it do to their text."""

    looks: frozenset[str] = frozenset()
    size: float = 0
    paint: Paint = Paint()


@dataclass(slots=True)
class _Open:
    """An element that has not ended yet."""

    tag: str
    items: list[Item]  # where its paragraphs go
    grid: Grid | None
    dress: _Dress


class _Tag:
    """What a start tag does, with its attributes. A filing repeats a few hundred of them all through."""

    def __init__(self, sheet: StyleSheet, name: str, *attrs: tuple[str, str]) -> None:
        self.name, self.said = name, (said := dict(attrs))
        self.style, self.may_be_painted = sheet.style_of(name, said), sheet.may_paint(name, said)
        is_quote = name == "blockquote" and _is_quote(said)
        self.looks, self.size, self.breaks_page = _styled(name, self.style, "hidden" in said, is_quote)
        self.across, self.down = _count(said.get("colspan")), _count(said.get("rowspan"))
        self._dresses: dict[_Dress, _Dress] = {}

    def within(self, around: _Dress) -> _Dress:
        if not (dress := self._dresses.get(around)):
            looks, size, paint = around
            looks = _unless_shown_again(looks, self.name, self.style, self.said) | self.looks
            if self.size is not None and (size < _LEAST_LEVEL or self.size >= _LEAST_LEVEL):
                size = self.size
            paint = paint_of(UNKNOWN if self.may_be_painted else paint, self.name, self.style, self.said)
            dress = self._dresses[around] = _Dress(looks, size, paint)
        return dress


@collector_paused()
def read_html(markup: str, source: str, options: Options) -> Document:
    from turbohtml import Tokenizer  # late, since it is slow to import and a PDF needs none

    TAGS.check(markup.count("<") - markup.count("</"), source)
    parser, tokenizer = _Parser(source), Tokenizer()
    tokenizer.feed(_VERBATIM.sub(r"<\1x-", _CONDITIONAL.sub("", markup)))
    tokenizer.close()
    tokenizer.dispatch(parser)
    parser.end_paragraph()
    check_size(parser.open[0].items, source)
    return parser.document(options)


class _Parser:
    """Is told of each tag and text in turn. No tree is built, so time and memory do not depend on the nesting."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.open = [_Open("", [], None, _Dress())]
        self.pieces: list[str] = []
        self.shared: frozenset[str] | None = None  # the looks of all the paragraph's text so far
        self.size = 0.0  # of its first words
        self.breaks: list[int] = []  # the first item of each page after the first
        self.xbrl = Collector()
        self.marks: list[Mark] = []
        self.sheet, self.left_out = StyleSheet(), list[str]()
        self.tags = lru_cache(maxsize=4096)(partial(_Tag, self.sheet))  # until the sheet changes

    def document(self, options: Options) -> Document:
        flow, items = Flow(), self.open[0].items
        pages = [list(flow.blocks(items[start:end])) for start, end in pairwise([0, *self.breaks, len(items)])]
        blocks, margins = without_furniture(pages)
        document = document_of(self.source, blocks, options, flow.text)
        doubts = (*document.doubts, *left_out_text(self.left_out))
        return replace(document, margins=tuple(margins), doubts=doubts, tags=self.xbrl.tags(flow.marked))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str]]) -> None:
        if tag not in _COMMON:
            self.xbrl.start(tag, dict(attrs))
            attrs = [pair for pair in attrs if pair[0] not in _FOR_XBRL] if self.sheet.is_empty else attrs
        own = self.tags(tag, *attrs)
        if tag in _BLOCKS:
            if self.pieces:
                self.end_paragraph()
            if own.breaks_page:
                self.breaks.append(len(self.open[0].items))
        if tag in _ENDED_WITH:
            self._end(_ENDED_WITH[tag])
        elif tag == "br" and "hidden" not in self.open[-1].dress.looks:
            self.pieces.append("\n")
        if tag in _ENDED_BY.get(self.open[-1].tag, ()):
            self.open.pop()
        if tag in _EMPTY:
            if tag == "link" and "stylesheet" in own.said.get("rel", "").lower():
                self.sheet.is_partial = True
                self.tags.cache_clear()
            return
        if 2 * len(self.open) > DEPTH.most:
            if tag != "table" and tag not in _ENDED_WITH:
                return  # old pages never close their <font>s
            DEPTH.check(len(self.open), self.source)
        around = self.open[-1]
        items, grid, dress = around.items, around.grid, own.within(around.dress)
        if tag == "table":
            items.append(grid := [])
        elif grid is not None and tag in _ENDED_WITH and "hidden" not in dress.looks:
            if tag == "tr" or not grid:
                grid.append([])
            if tag != "tr":
                grid[-1].append(Cell(items := [], own.across, own.down))
        elif tag == "caption" and items and items[-1] is grid:
            items.insert(-1, [[Cell(items := [])]])
        self.open.append(_Open(tag, items, grid, dress))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str]]) -> None:
        self.handle_starttag(tag, attrs)
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        number = None if tag in _COMMON else self.xbrl.end(tag)
        if number and (printed := "".join(number.text.split())):
            shown = "".join("".join(self.pieces).split())
            if shown.endswith(printed) and "hidden" not in self.open[-1].dress.looks:
                self.marks.append(Mark(len(shown) - len(printed), len(shown), number))
        if self.pieces and tag in _BLOCKS:
            self.end_paragraph()
        if self.open[-1].tag == tag and (not self.pieces or self.open[-1].items is self.open[-2].items):
            self.open.pop()  # as nearly always
        else:
            self._end(_ENDED_WITH.get(tag) or (tag,))

    def handle_comment(self, data: str) -> None:
        """Nothing of it shows, nor of a declaration or an instruction."""

    handle_decl = handle_pi = handle_comment

    def handle_data(self, data: str) -> None:
        self.xbrl.data(data)
        looks, size, paint = self.open[-1].dress
        if self.open[-1].tag == "style":
            self.sheet.add(data)
            self.tags.cache_clear()
        if not looks.isdisjoint(_UNREAD) or paint.hides:
            self.left_out += [data] * ("unseen" not in looks)
            joins_number = "tiny" in looks and self.pieces and self.pieces[-1][-1:] in tuple("0123456789,.")
            self.pieces += [" "] * (looks.isdisjoint(("hidden", "void")) and not joins_number)
            return
        is_tidy = "pre" in looks or (data.isprintable() and "  " not in data)
        text = data if is_tidy else _WHITESPACE.sub(" ", data)
        if "raised" in looks:
            text = raised(text, "".join(self.pieces[-2:]))
        self.pieces.append(text)
        if text.strip():
            self.size = size if self.shared is None else self.size
            self.shared = looks if self.shared is None else self.shared & looks

    def end_paragraph(self) -> None:
        if (looks := self.shared) is not None:
            text = "".join(self.pieces)
            if "pre" not in looks and "\n" in (text := text.strip()):
                text = "\n".join([line.strip(" ") for line in text.split("\n")])
            heading, bold, quoted, preformatted = "heading" in looks, "bold" in looks, "quote" in looks, "pre" in looks
            marks, italic = tuple(self.marks), "italic" in looks
            self.open[-1].items.append(Paragraph(text, heading, bold, quoted, preformatted, marks, self.size, italic))
        self.pieces, self.shared, self.marks = [], None, []

    def _end(self, tags: tuple[str, ...]) -> None:
        """End the innermost such element, but nothing outside the table that we are in."""
        for depth in range(len(self.open) - 1, 0, -1):
            if (tag := self.open[depth].tag) in tags:
                if self.pieces and self.open[depth - 1].items is not self.open[-1].items:
                    self.end_paragraph()
                del self.open[depth:]
                return
            if tag == "table":
                return


@lru_cache(maxsize=4096)
def _styled(tag: str, style: str, is_hidden: bool, is_quote: bool) -> tuple[frozenset[str], float | None, bool]:
    """Return the looks and the size that an element's own tag and style give, and whether it breaks the page."""
    return _looks(tag, style, is_hidden, is_quote), _size(tag, style), bool(_PAGE_BREAK.search(style))


def _looks(tag: str, style: str, is_hidden: bool, is_quote: bool) -> frozenset[str]:
    """What is "hidden" takes no room, not even a cell's. What is "invisible" or "tiny" may show again further in."""
    visibility, size = _VISIBILITY.search(style), _TYPE_SIZE.search(style)
    looks = {
        "unseen": tag in _UNSEEN,
        "hidden": tag in _UNSEEN or is_hidden or _HIDDEN.search(style),
        "void": tag in _STRUCK or _VOID.search(style),
        "invisible": visibility and not visibility[1],
        "tiny": size and size[1],
        "heading": tag in _HEADINGS,
        "bold": tag in ("b", "strong") or _BOLD.search(style),
        "italic": tag in ("i", "em", "u") or _ITALIC.search(style),
        "raised": tag == "sup" or (tag not in _BLOCKS and _RAISED.search(style)),
        "quote": is_quote,
        "pre": tag == "pre",
    }
    return frozenset(look for look, holds in looks.items() if holds)


def _unless_shown_again(looks: frozenset[str], tag: str, style: str, said: dict[str, str]) -> frozenset[str]:
    """Return the looks that an element inherits. A class may set a size, and so may a table or a <font>."""
    if "invisible" in looks and _VISIBILITY.search(style):
        looks -= {"invisible"}
    if "tiny" in looks and ("font" in style or "class" in said or tag in ("table", "font")):
        looks -= {"tiny"}
    return looks


def _is_quote(said: dict[str, str]) -> bool:
    return said.get("type") == "cite" or "quote" in said.get("class", "")


def _size(tag: str, style: str) -> float | None:
    if tag in _HEADINGS and tag[1].isdigit():
        return size_of_level(int(tag[1]))
    return float(stated[1]) if (stated := _SIZE.search(style)) else None


@lru_cache(maxsize=256)
def _count(stated: str | None) -> int:
    digits = re.match(r"\s*([1-9][0-9]{0,3})", stated or "")
    return int(digits[1]) if digits else 1
