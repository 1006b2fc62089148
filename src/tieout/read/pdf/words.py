"""The words that a reader sees on a PDF page, with their boxes."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import accumulate, compress, starmap
from typing import NamedTuple

import pypdfium2 as pdfium

from tieout.core.evidence import Box
from tieout.read.document import Word
from tieout.read.pdf.characters import Characters, Rect
from tieout.read.pdf.covers import Token, Words, clipped, maybe_covered, struck
from tieout.read.pdf.drawing import Drawing, move_away
from tieout.read.pdf.glyphs import Glyphs
from tieout.read.pdf.ink import Ink

_TOKEN = re.compile(r"([^ \t\r\n\xa0\u2000-\u200b\u202f\ufeff]+)")
_LIGATURE = re.compile("ff[il]|f[fijlt]|t[it]")  # browsers give its letters the box of its ink, not that of the line
_ONE_NUMBER = re.compile(r"[$€£(−-]*\d[\d.,']*[)%.,]*")
_AT_SEPARATOR = re.compile(r"\d [.,]\d|[.,] \d")
_ORDINAL = re.compile(r"\d (?:st|nd|rd|th|er|ère|ème|ste|de),?", re.IGNORECASE)
_MOST_UNDER_A_PATCH = 150  # words
_USUAL_HEIGHT = 800  # points, of a page
_SCANNERS_OWN = 0.92  # how sure we are of the text layer that some other OCR laid over a scan


class PageWords(NamedTuple):
    directions: list[list[Word]]  # the words that run each way, each on the page turned for them; the main way first
    left_out: str  # what is struck out, clipped or covered


def page_words(page: pdfium.PdfPage, glyphs: Glyphs) -> PageWords:
    """Return the words that a reader sees and counts. Slanted text, such as a watermark, is left out."""
    found, unseen_objects = _page_words(page, glyphs)
    if not unseen_objects:
        return found
    move_away(unseen_objects)  # of the same text twice in one place PDFium gives only the first
    return found._replace(directions=_page_words(page, glyphs)[0].directions)


def _page_words(page: pdfium.PdfPage, glyphs: Glyphs) -> tuple[PageWords, set[int | None]]:
    """Return the words, and the objects that draw nothing but clipped or covered ones."""
    with closing(page.pdf.text_of(page)) as text_page:
        characters = Characters(text_page)
        text = glyphs.mark(text_page, characters.text())
        words = Words(_mended(_tokens(characters, text), characters), characters)
        if not (directions := _directions(words)):
            return PageWords([], ""), set()
        drawing, ink = Drawing(page), Ink(page)
        if crossed := set(struck(words, drawing, text, bool(directions[0] % 2))):
            standing = "".join(" " if at in crossed else character for at, character in enumerate(text))
            words = Words(_mended(_tokens(characters, standing), characters), characters)
        taken = {*clipped(words, drawing), *_covered(page, words, drawing, ink)}
        shown = (index for index in range(len(text) if taken else 0) if bisect(words.starts, index) - 1 not in taken)
        idle = {words.objects[at] for at in taken}.difference(characters.objects(shown))
    tokens, unseen = words.tokens, {*_out_of_sight(page, words), *_unseen(page, words, ink)}
    gone = "".join(text[at] if at - 1 in crossed else f" {text[at]}" for at in sorted(crossed))
    left_out = " ".join([gone, *(tokens[at][0] for at in sorted(taken - unseen))]).strip()
    if dropped := unseen | taken:
        tokens = [token for at, token in enumerate(tokens) if at not in dropped]
    ways = [_words(page, [token for token in tokens if token[2].turns == way], way) for way in directions]
    return PageWords(ways, left_out), idle


def _words(page: pdfium.PdfPage, tokens: list[Token], direction: int) -> list[Word]:
    bounds, turns, displayed = page.get_bbox(), -direction % 4, page.get_rotation() // 90
    boxes = [token[1] for token in tokens]
    level = _placed(boxes, bounds, turns)
    shown = [None] * len(boxes) if turns == displayed else [Box(*box) for box in _placed(boxes, bounds, displayed)]
    made = tuple.__new__  # three times as quick as a call of `Word`, and a filing has 100,000
    return [
        made(Word, (text, left, top, right, bottom, style.bold, place, _SCANNERS_OWN if style.unpainted else None))
        for (text, _, style, _, _), (left, top, right, bottom), place in zip(tokens, level, shown, strict=True)
    ]


def _directions(words: Words) -> list[int]:
    """Return the ways in which a page's text runs, that of the most letters first."""
    directions = {style.turns for style in words.styles}
    if len(directions) < 2:
        return [way for way in directions if way is not None]
    letters = Counter[int]()
    for text, _, style, _, _ in words.tokens:
        if style.turns is not None:
            letters[style.turns] += len(text)
    return [way for way, _ in letters.most_common()]


def _shown(page: pdfium.PdfPage, words: Words, places: Sequence[int]) -> dict[int, Box]:
    boxes = _placed([words.boxes[at] for at in places], page.get_bbox(), page.get_rotation() // 90) if places else []
    return dict(zip(places, starmap(Box, boxes), strict=True))


def _covered(page: pdfium.PdfPage, words: Words, drawing: Drawing, ink: Ink) -> Iterator[int]:
    """Yield the words under a box or a picture without which the page looks the same.

    A scan may be drawn over its own text layer, so under a large picture any mark is taken for the word.
    """
    suspects, under_scan, (width, height) = set[int](), set[int](), page.get_size()
    for shape, places in maybe_covered(words, drawing):
        left, bottom, right, top = shape.rect
        is_large = 2 * (right - left) * (top - bottom) > width * height or len(places) > _MOST_UNDER_A_PATCH
        painted = (at for at in places if not words.styles[at].hidden)
        (under_scan if shape.is_picture and is_large else suspects).update(painted)
    yield from (
        at for at, box in _shown(page, words, list(under_scan)).items() if _is_blank(words.tokens[at], box, ink)
    )
    if boxes := _shown(page, words, list(suspects - under_scan)):
        same = list(compress(boxes, ink.look_same_without({words.objects[at] for at in boxes}, list(boxes.values()))))
        is_scan = len(same) == len(words.tokens)  # in strips, or of a small paper
        yield from (at for at in same if not is_scan or not ink.has_marks(boxes[at]))


def _is_blank(token: Token, box: Box, ink: Ink) -> bool:
    """A dash or a dot is too thin to show in a small picture."""
    return any(map(str.isalnum, token[0])) and not ink.has_marks(box)


def _out_of_sight(page: pdfium.PdfPage, words: Words) -> Iterator[int]:
    """Yield the words that are off the page, or too small to be seen. A dash or a dot may have a small box anyway."""
    left, bottom, right, top = page.get_bbox()
    least = min(1, (top - bottom) / _USUAL_HEIGHT)  # points
    for at, (x0, y0, x1, y1) in enumerate(words.boxes):
        if x1 <= left or x0 >= right or y1 <= bottom or y0 >= top:
            yield at
        elif y1 - y0 < least or x1 - x0 < least:
            text = words.tokens[at][0]
            if 0 < max(x1 - x0, y1 - y0) < least * len(text) and any(map(str.isalnum, text)):
                yield at


def _unseen(page: pdfium.PdfPage, words: Words, ink: Ink) -> Iterator[int]:
    """Yield the words that are pale or unpainted, and that a picture of the page does not show."""
    doubtful = [at for at, style in enumerate(words.styles) if style.hidden and style.turns is not None]
    inked = [box for _, box, style, _, _ in words.tokens if not style.hidden] if doubtful else []
    for at, place in _shown(page, words, doubtful).items():
        box, style = words.boxes[at], words.styles[at]
        if (
            _overlaps_any(box, inked)  # the ink there is another word's
            or (style.pale and not ink.is_dark(place))
            or (style.unpainted and not ink.has_marks(place))
        ):
            yield at


def _placed(boxes: Iterable[Rect], bounds: Rect, turns: int) -> list[tuple[float, float, float, float]]:
    """From PDF space to the edges of a `Box`, on the page as seen after `turns` quarter turns clockwise."""
    left, bottom, right, top = bounds
    if turns == 0:
        return [(x0 - left, top - y1, x1 - left, top - y0) for x0, y0, x1, y1 in boxes]
    if turns == 1:
        return [(y0 - bottom, x0 - left, y1 - bottom, x1 - left) for x0, y0, x1, y1 in boxes]
    if turns == 2:
        return [(right - x1, y0 - bottom, right - x0, y1 - bottom) for x0, y0, x1, y1 in boxes]
    return [(top - y1, right - x1, top - y0, right - x0) for x0, y0, x1, y1 in boxes]


def _tokens(characters: Characters, text: str) -> list[Token]:
    """Asking only for each word's first and last box is what makes reading fast."""
    texts, starts, objects = _spans(characters, text)
    ends = [start + len(word) - 1 for start, word in zip(starts, texts, strict=True)]
    edges = *characters.edges(starts), *characters.edges(ends)
    tokens: list[Token] = []
    for word, start, drawn_by, style, left, bottom, right, top, x0, y0, x1, y1 in zip(
        texts, starts, objects, characters.styles(starts, objects), *edges, strict=True
    ):
        if bottom == y0 and top == y1 and right <= x1 and 0 <= x0 - left <= 0.8 * (top - bottom) * (len(word) - 1):
            tokens.append((word, (left, bottom, x1, top), style, start, drawn_by))  # nearly every word
            continue
        first, last = (left, bottom, right, top), (x0, y0, x1, y1)
        if style.turns != 0 or _in_one_piece(first, last, len(word)):
            tokens.append((word, _union(first, last), style, start, drawn_by))
        else:
            pieces = _pieces(word, iter(characters.boxes(range(start, start + len(word)))))
            tokens += ((piece, box, style, start, drawn_by) for piece, box in pieces)
    return tokens


def _spans(characters: Characters, text: str) -> tuple[list[str], list[int], list[int | None]]:
    """Return each token's text, start and text object, with a number cut where hidden digits touch visible ones."""
    parts = _TOKEN.split(text)
    texts, starts = parts[1::2], list(accumulate(map(len, parts)))[:-1:2]
    objects = characters.objects(starts)
    numbers = {at: starts[at] + len(word) - 1 for at, word in enumerate(texts) if word[-1].isdigit()}  # their ends
    mixed = [at for at, last in zip(numbers, characters.objects(numbers.values()), strict=True) if last != objects[at]]
    ends = characters.styles([index for at in mixed for index in (starts[at], numbers[at])]) if mixed else []
    for at, first, last in reversed(list(zip(mixed, ends[0::2], ends[1::2], strict=True))):
        if first.hidden != last.hidden:
            cut = [style.hidden for style in characters.styles(range(starts[at], numbers[at] + 1))].index(last.hidden)
            texts[at : at + 1] = texts[at][:cut], texts[at][cut:]
            starts.insert(at + 1, starts[at] + cut)
            objects[at + 1 : at + 1] = characters.objects([starts[at + 1]])
    return texts, starts, objects


def _mended(tokens: list[Token], characters: Characters) -> list[Token]:
    """Make whole the words with a break that PDFium guessed or that has no width, and those with a raised "rd"."""
    whole = tokens[:1]
    for token in tokens[1:]:
        before, after = whole[-1][1], token[1]
        gap, height = after[0] - before[2], after[3] - after[1]
        if 0.12 * height > gap > -0.15 * height and whole[-1][2].hidden == token[2].hidden:
            text, rest = whole[-1][0], whole[-1][2:]
            joint, is_level = f"{text[-1]} {token[0]}", abs(after[1] - before[1]) < 0.15 * height
            is_number = _ONE_NUMBER.fullmatch(text + token[0])
            is_close = gap < 0.06 * height and (is_number or characters.is_guessed(token[3] - 1))
            if is_level and (is_close or (is_number and _AT_SEPARATOR.match(joint))):
                whole[-1] = text + token[0], _union(before, after), *rest
                continue
            if _ORDINAL.fullmatch(joint) and before[1] < after[1] < before[3]:
                whole[-1] = text + token[0], (*before[:2], after[2], before[3]), *rest
                continue
        whole.append(token)
    return whole


def _in_one_piece(first: Rect, last: Rect, length: int) -> bool:
    height = first[3] - first[1]
    level = abs(first[1] - last[1]) < 0.2 * height and abs(first[3] - last[3]) < 0.3 * height
    return level and 0 <= last[0] - first[0] <= 0.8 * height * (length - 1)


def _pieces(text: str, boxes: Iterator[Rect]) -> Iterator[tuple[str, Rect]]:
    """Split a token that runs over a line break, across a gap or into a footnote mark."""
    piece, around = text[0], next(boxes)
    previous = around
    ligatures = {edge for match in _LIGATURE.finditer(text) for edge in match.span()}
    for at, (character, box) in enumerate(zip(text[1:], boxes, strict=True), 1):
        gap, rise, height = abs(box[0] - previous[2]), abs(box[1] - previous[1]), around[3] - around[1]
        by_ligature = at in ligatures and not character.isdigit() and max(gap, rise) < 0.5 * height
        if by_ligature or _in_one_piece(previous, box, 2) or gap + rise < 0.5:
            piece, around = piece + character, _union(around, box)
        else:
            yield piece, around
            piece, around = character, box
        previous = box
    yield piece, around


def _overlaps_any(box: Rect, others: list[Rect]) -> bool:
    middle = (box[1] + box[3]) / 2
    return any(box[0] < x1 + 0.5 and x0 < box[2] + 0.5 for x0, y0, x1, y1 in others if y0 < middle < y1)


def _union(a: Rect, b: Rect) -> Rect:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
