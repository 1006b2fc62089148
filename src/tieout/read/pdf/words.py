"""The words that a reader sees on a PDF page, with their boxes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import compress
from operator import ne

import pypdfium2 as pdfium

from tieout.core.evidence import Box
from tieout.read.document import Word
from tieout.read.pdf.characters import Characters, Rect, Style
from tieout.read.pdf.covers import painted_over
from tieout.read.pdf.glyphs import Glyphs
from tieout.read.pdf.ink import Ink

_TOKEN = re.compile(r"[^ \t\r\n\xa0\u2000-\u200b\u202f\ufeff]+")
_LIGATURE = re.compile("ff[il]|f[fijlt]|t[it]")  # browsers give its letters the box of its ink, not that of the line
_SCANNERS_OWN = 0.92  # how sure we are of the text layer that some other OCR laid over a scan

# A word's text, box and style, and the index of its first character. Plain tuples, since a filing has 100,000.
_Token = tuple[str, Rect, Style, int]


def page_words(page: pdfium.PdfPage, glyphs: Glyphs) -> list[Word]:
    """Visible words in the page's main direction. Stamps in the margin and hidden text are left out."""
    with closing(page.get_textpage()) as text_page:
        characters = Characters(text_page)
        tokens = _mended(_tokens(characters, glyphs.mark(text_page, characters.text())), characters)
        covered = painted_over(page, [token[1] for token in tokens], lambda at: characters.objects([tokens[at][3]])[0])
    if (main := _main_direction(tokens)) is None:
        return []
    left, bottom, right, top = bounds = page.get_bbox()
    turns, displayed = -main % 4, page.get_rotation() // 90
    unseen = set(_unseen(page, tokens, covered, main))
    tokens = [
        token
        for at, token in enumerate(tokens)
        if token[2].turns == main and at not in unseen
        if (box := token[1])[2] > left and box[0] < right and box[3] > bottom and box[1] < top
    ]
    boxes = [token[1] for token in tokens]
    level = _placed(boxes, bounds, turns)
    shown = [None] * len(boxes) if turns == displayed else [Box(*box) for box in _placed(boxes, bounds, displayed)]
    return [
        Word(text, left, top, right, bottom, style.bold, place, _SCANNERS_OWN if style.unpainted else None)
        for (text, _, style, _), (left, top, right, bottom), place in zip(tokens, level, shown, strict=True)
    ]


def _main_direction(tokens: list[_Token]) -> int | None:
    directions = {token[2].turns for token in tokens} - {None}
    if len(directions) < 2:
        return next(iter(directions), None)
    letters = Counter[int]()
    for text, _, style, _ in tokens:
        if style.turns is not None:
            letters[style.turns] += len(text)
    return letters.most_common(1)[0][0]


def _unseen(page: pdfium.PdfPage, tokens: list[_Token], covered: dict[int, bool], main: int) -> Iterator[int]:
    """Of the tokens that are pale, unpainted or painted over, those that a picture of the page does not show."""
    doubtful = [at for at, token in enumerate(tokens) if (token[2].hidden or at in covered) and token[2].turns == main]
    if not doubtful:
        return
    ink, inked = Ink(page), [box for _, box, style, _ in tokens if not style.hidden]
    places = _placed([tokens[at][1] for at in doubtful], page.get_bbox(), page.get_rotation() // 90)
    for at, edges in zip(doubtful, places, strict=True):
        (_, box, style, _), place = tokens[at], Box(*edges)
        if (
            covered.get(at)
            or (style.hidden and _overlaps_any(box, inked))  # the ink there is another word's
            or (style.pale and not ink.is_dark(place))
            or ((style.unpainted or at in covered) and not ink.has_marks(place))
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


def _tokens(characters: Characters, text: str) -> list[_Token]:
    """Asking only for each word's first and last box is what makes reading fast."""
    spans = _spans(characters, text)
    starts = [start for start, _ in spans]
    firsts, lasts = characters.boxes(starts), characters.boxes([end - 1 for _, end in spans])
    tokens: list[_Token] = []
    for (start, end), first, last, style in zip(spans, firsts, lasts, characters.styles(starts), strict=True):
        left, bottom, right, top = first
        level = bottom == last[1] and top == last[3] and right <= last[2]
        if level and 0 <= last[0] - left <= 0.8 * (top - bottom) * (end - start - 1):  # nearly every word
            tokens.append((text[start:end], (left, bottom, last[2], top), style, start))
        elif style.turns != 0 or _in_one_piece(first, last, end - start):
            tokens.append((text[start:end], _union(first, last), style, start))
        else:
            pieces = _pieces(text[start:end], iter(characters.boxes(range(start, end))))
            tokens += ((piece, box, style, start) for piece, box in pieces)
    return tokens


def _spans(characters: Characters, text: str) -> list[tuple[int, int]]:
    """Where each token is, with a number cut where hidden digits touch visible ones."""
    spans = [match.span() for match in _TOKEN.finditer(text)]
    numbers = [(start, end) for start, end in spans if text[end - 1].isdigit()]
    drawn_by = characters.objects([s for s, _ in numbers]), characters.objects([e - 1 for _, e in numbers])
    mixed = list(compress(numbers, map(ne, *drawn_by)))
    ends = characters.styles([index for start, end in mixed for index in (start, end - 1)]) if mixed else []
    for (start, end), first, last in zip(mixed, ends[0::2], ends[1::2], strict=True):
        if first.hidden != last.hidden:
            cut = start + [style.hidden for style in characters.styles(range(start, end))].index(last.hidden)
            at = spans.index((start, end))
            spans[at : at + 1] = (start, cut), (cut, end)
    return spans


def _mended(tokens: list[_Token], characters: Characters) -> list[_Token]:
    """Words that PDFium guessed a break inside are made whole."""
    whole = tokens[:1]
    for token in tokens[1:]:
        before, after = whole[-1][1], token[1]
        gap, height = after[0] - before[2], after[3] - after[1]
        if -0.15 * height < gap < 0.06 * height and abs(after[1] - before[1]) < 0.15 * height:
            text, _, style, start = whole[-1]
            if style.hidden == token[2].hidden and characters.is_guessed(token[3] - 1):
                whole[-1] = text + token[0], _union(before, after), style, start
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
