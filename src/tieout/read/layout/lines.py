"""Words into lines of cells, in reading order."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise, takewhile
from operator import attrgetter, sub

from tieout.core.evidence import Box
from tieout.core.numbers import MINUS
from tieout.core.units import is_amount, is_unit, measure_declared
from tieout.read.document import Line, Text, Word
from tieout.read.layout.kinds import heads_remarks, is_period

_LEADER = re.compile(r"[._…·](?:[._…·]{2,}|(?<!..)$)", re.MULTILINE)  # several dots, or one that is a word
_FOOTNOTE_MARK = re.compile(r"(?:\(?[0-9a-z]\)?,?){1,3}")
_LETTER_MARKS = re.compile(r"(?:\([a-z]\))+")
_YEAR_OR_DAY = re.compile(r"(?:19|20)\d\d|\d\d?,")
_MARKED_YEAR = re.compile(r"(?:19|20)\d\d \([1-9a-z]\)")
_NUMERIC = re.compile(rf"[$€£(+{MINUS}]*[0-9.,'’]*[)%]*")
_OPEN_GROUP, _NEXT_GROUP = re.compile(rf"[$€£(+{MINUS}]*\d{{1,3}}"), re.compile(r"\d{3}(?:[.,]\d{1,2})?[)%]*")
_PREFIXES, _SUFFIXES = frozenset("$€£("), frozenset([")", "%", ")%", "%)"])
_BULLETS = frozenset("•·▪■◦●○-–*\ufffd")
_NARROWEST_SPACE, _WIDEST_SPACE = 0.07, 0.5  # of a word's height
_TWO_PAGES = 660  # points; text on one page is narrower
_INDENTS = 30  # points by which a table's labels may be set in
_PROSE = 30  # characters; a cell this long is running text
_PROSE_SHARE, _ROW_SHARE = 0.6, 0.4  # of the lines in a column of the page
_ROWS_BESIDE_PROSE = 0.2  # a narrow table wraps its labels over many lines
_TEXT, _LEFT, _BOLD = attrgetter("text"), attrgetter("left"), attrgetter("bold")
_EDGES = attrgetter("top", "bottom")


def lines_of(words: Sequence[Word], page: int) -> list[Line]:
    """The lines of a page. Where it is set in two columns, the left one comes first."""
    lines = _lines(words, page)
    if fold := _fold(lines):
        return [
            line for left in (True, False) for line in lines_of([w for w in words if (w.left < fold) == left], page)
        ]
    if twins := _tables_side_by_side(lines):
        start, end, cut = twins
        above, both, below = (
            [w for line in part for w in line.words] for part in (lines[:start], lines[start:end], lines[end:])
        )
        parts = above, [word for word in both if word.left < cut], [word for word in both if word.left >= cut], below
        return [line for part in parts for line in lines_of(part, page)]
    gutter = _gutter(lines)
    if gutter is None:
        return lines
    ordered: list[Line] = []
    for crosses, band in groupby(lines, key=lambda line: any(w.left < gutter < w.right for w in line.words)):
        run = list(band)
        if not crosses and _is_two_columns(run, gutter):
            both = [word for line in run for word in line.words]
            run = lines_of([word for word in both if word.left < gutter], page)
            run += lines_of([word for word in both if word.left >= gutter], page)
        ordered += run
    return ordered


def is_body(lines: list[Line]) -> bool:
    """Return whether some lines are a table or a paragraph, as a stamp or the labels of a chart are not."""
    rows = sum(len(line.cells) > 1 and line.text[:3].isalpha() and is_amount(line.cells[-1].text) for line in lines)
    return rows > 1 or sum(_is_prose(line.cells) for line in lines) > 2


def _lines(words: Sequence[Word], page: int) -> list[Line]:
    lines = []
    levels = list(_levels(words))
    for level, below in zip(levels, [*levels[1:], []], strict=False):
        level = _without_marks_of(below, level)
        if plain := _running_text(level, page):
            lines.append(plain)
        elif (row := _tidied(level)) and (parts := _without_lone_marks(_cells(row))):
            heights = [word.bottom - word.top for word in row]
            body = row[sorted(range(len(row)), key=heights.__getitem__)[len(row) // 2]]
            cells = tuple([Text.of(cell, page) for cell in parts])
            lines.append(Line(cells, body.top, body.bottom, all(map(_BOLD, cells[0].words))))
    return lines


def _running_text(level: list[Word], page: int) -> Line | None:
    """Return a line whose words are alike and a space apart, as most are. It has nothing to tidy or to part."""
    if len(level) < 2 or not level[0].text[0].isalpha() or level[-1].text in "$€£":
        return None
    texts, lefts, tops, rights, bottoms, bolds, _, _ = zip(*level, strict=True)
    gaps, height = list(map(sub, lefts[1:], rights)), bottoms[0] - tops[0]
    if max(gaps) > _WIDEST_SPACE * height or min(gaps) <= _NARROWEST_SPACE * height or len({*tops, *bottoms}) > 2:
        return None
    text = " ".join(texts)
    if _LEADER.search("\n".join(texts)) or (" (" in text and _MARKED_YEAR.search(text)):
        return None
    return Line((Text(text, page, tuple(level)),), tops[0], bottoms[0], all(bolds))


def _levels(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Words whose middles are level, each group in the order that it was printed."""
    runs: list[list[Word]] = []  # most words of a line are exactly level, and move together
    alike: dict[tuple[float, float], list[int]] = {}
    for edges, run in groupby(words, _EDGES):
        alike.setdefault(edges, []).append(len(runs))
        runs.append(list(run))
    level: list[int] = []
    middle = reach = first = smallest = 0.0
    for top, bottom in sorted(alike, key=sum):
        centre, height = (top + bottom) / 2, bottom - top
        stacked = centre - first > 0.85 * max(smallest, height)  # two small lines beside one large one
        if level and (stacked or centre - middle > 0.36 * min(max(reach, height), 2 * height)):
            yield [word for at in sorted(level) for word in runs[at]]
            level = []
        if not level:
            first, smallest = centre, height
        if not level or height > 1.2 * reach:
            middle, reach = centre, height
        level += alike[top, bottom]
    if level:
        yield [word for at in sorted(level) for word in runs[at]]


def _without_marks_of(below: list[Word], level: list[Word]) -> list[Word]:
    """Return a level without the footnote marks that were raised into it from the level below."""
    if not below or below[0].top > level[-1].bottom - 0.25 * level[-1].height:
        return level

    def is_mark(word: Word) -> bool:
        befores = (before for before in below if before.right < word.left + 1 and before.top < word.bottom)
        return any(_is_footnote_mark(word, before) for before in befores)

    small = 0.85 * max(word.bottom - word.top for word in below)
    return [word for word in level if word.bottom - word.top > small or len(word.text) > 3 or not is_mark(word)]


def _without_lone_marks(cells: list[list[Word]]) -> list[list[Word]]:
    """Return the cells without footnote letters that stand apart after a figure, or on a line of their own."""
    if len(cells) == 1 or not _LETTER_MARKS.search("".join([cell[0].text for cell in cells])):
        return cells
    marks = [len(cell) == 1 and bool(_LETTER_MARKS.fullmatch(cell[0].text)) for cell in cells]
    after_figure = [all(marks), *(all(marks) or not cell[-1].text[-1].isalpha() for cell in cells[:-1])]
    return [
        cell for cell, is_mark, follows in zip(cells, marks, after_figure, strict=True) if not (is_mark and follows)
    ]


def _tidied(printed: list[Word]) -> list[Word]:
    """From left to right, without leader dots, footnote marks and overprinted text, and with split words whole."""
    has_leader = _LEADER.search("\n".join(map(_TEXT, printed)))
    words = sorted(filter(None, map(_without_leader, printed)) if has_leader else printed, key=_LEFT)
    row = words[:1]
    for word in words[1:]:
        last = row[-1]
        if word.left - last.right > _NARROWEST_SPACE * (word.bottom - word.top):
            if (word.bottom == last.bottom and word.text[0] != "(") or not _is_footnote_mark(word, last):
                row.append(word)
        elif last.right - word.left > 0.6 * min(last.right - last.left, word.right - word.left):
            later = word in printed and last in printed and printed.index(word) > printed.index(last)
            row[-1] = word if later else last  # what was printed last is what shows
        elif not _is_footnote_mark(word, last):
            row[-1:] = [_glued(last, word)] if _is_fragment(word) or _is_fragment(last) else [last, word]
    return row


def _without_leader(word: Word) -> Word | None:
    if not (leader := _LEADER.search(word.text)):
        return word
    before, after = word.text[: leader.start()], word.text[leader.end() :]
    if before and after:
        return word
    dots = min(0.25 * word.height * len(leader[0]), 0.9 * (word.right - word.left))
    if before:
        return word._replace(text=before, right=word.right - dots)
    return word._replace(text=after, left=word.left + dots) if after else None


def _is_footnote_mark(word: Word, before: Word) -> bool:
    if not _FOOTNOTE_MARK.fullmatch(word.text):
        return False
    height = before.bottom - before.top
    raised = word.bottom < before.bottom - 0.2 * height and word.bottom - word.top < 0.85 * height
    marks_year = bool(_MARKED_YEAR.fullmatch(f"{before.text} {word.text}"))
    near = word.left - before.right < height
    return (raised or marks_year) and near and not re.search(r"(?:^|\W|\d)m$", before.text)


def _is_fragment(word: Word) -> bool:
    """A sign or letter that was set on its own, often in another font."""
    return len(word.text) == 1 and word.text not in "aiI"


def _glued(first: Word, second: Word) -> Word:
    shown = Box.around([first.shown, second.shown]) if first.shown and second.shown else None
    longer = max(first, second, key=lambda word: len(word.text))
    return longer._replace(text=first.text + second.text, left=first.left, right=second.right, shown=shown)


def _cells(row: list[Word]) -> list[list[Word]]:
    cells = [[row[0]]]
    for before, word in pairwise(row):
        gap = word.left - before.right
        if gap > _WIDEST_SPACE * (word.bottom - word.top) and gap > 1.15 * _letter_width(before, word):
            cells.append([word])
        else:
            cells[-1].append(word)
    is_text = len(cells) == 1 and row[0].text[0].isalpha() and row[-1].text not in "$€£"
    if is_text or (len(cells) > 1 and len(row) > 4 and _is_justified(row)):
        return [row]
    if len(cells) > 1 and len(cells[0]) == 1 and cells[0][0].text in _BULLETS and cells[1][0].text[0].isalpha():
        cells[:2] = [cells[0] + cells[1]]
    return _with_signs([part for cell in cells for part in _split_amounts(cell)])


def _letter_width(first: Word, second: Word) -> float:
    """In a typewriter font a space is as wide as a letter, and still only a space."""
    return ((first.right - first.left) + (second.right - second.left)) / (len(first.text) + len(second.text))


def _is_justified(row: list[Word]) -> bool:
    gaps = [word.left - before.right for before, word in pairwise(row)]
    even = max(gaps) < min(2 * min(gaps), 2 * row[0].height)
    return even and sum(word.text[0].islower() for word in row) > len(row) / 2


def _split_amounts(cell: list[Word]) -> list[list[Word]]:
    """Part amounts that stand close together, by their grammar and by the widths of their spaces."""
    if len(cell) == 1 or not all(map(_NUMERIC.fullmatch, map(_TEXT, cell))):
        return [cell]
    pairs = list(pairwise(cell))
    grouping = [bool(_OPEN_GROUP.fullmatch(a.text) and _NEXT_GROUP.fullmatch(b.text)) for a, b in pairs]
    space = min((b.left - a.right for (a, b), group in zip(pairs, grouping, strict=True) if group), default=0)
    parts = [[cell[0]]]
    for (before, word), group in zip(pairs, grouping, strict=True):
        joined = before.text in MINUS or word.text in MINUS or before.text.endswith(",")  # a sign, range or list
        if (group and word.left - before.right < 1.4 * space + 0.05 * word.height) or (joined and word.text != "$"):
            parts[-1].append(word)
        else:
            parts.append([word])
    return parts


def _with_signs(cells: list[list[Word]]) -> list[list[Word]]:
    """Give a currency sign, bracket or unit that stands apart back to its number."""
    joined: list[list[Word]] = []
    signs_follow = cells[-1][-1].text in "$€£"  # "5,00 €  10,00 €"
    for cell in cells:
        follows_sign = joined and _PREFIXES.issuperset(map(_TEXT, joined[-1]))
        is_suffix = joined and len(cell) == 1 and _is_suffix(cell[0], joined[-1][-1], signs_follow)
        if is_suffix or (follows_sign and _NUMERIC.fullmatch(cell[0].text)):
            joined[-1] += cell
        elif len(cell) > 1 and cell[-1].text in "$€£" and not signs_follow and not _declares_unit(cell):
            joined += [cell[:-1], cell[-1:]]
        else:
            joined.append(cell)
    return joined


def _declares_unit(cell: list[Word]) -> bool:
    """Return whether a cell's last sign belongs to its words, as in "in Mio. €", and not to the next figure."""
    return [word.text for word in cell[:-1]] == ["in"] or bool(measure_declared(f"({cell[-2].text})").scale)


def _is_suffix(word: Word, number: Word, signs_follow: bool) -> bool:
    if word.text == ":":
        return True  # a footnote mark stood before it
    if word.text[0].isdecimal() and word.text[-1].isdecimal():
        return False
    near = word.left - number.right < 2.5 * word.height
    fits = word.text in _SUFFIXES or (near and (is_unit(word.text) or (signs_follow and word.text in "$€£")))
    return fits and bool(_NUMERIC.fullmatch(number.text)) and not _YEAR_OR_DAY.fullmatch(number.text)


def _fold(lines: list[Line]) -> float | None:
    """The middle of a sheet that holds two pages: blank from top to bottom, with unrelated lines on its sides."""
    left = min((line.cells[0].left for line in lines), default=0)
    right = max((line.cells[-1].right for line in lines), default=0)
    middle = (left + right) / 2
    if right - left < _TWO_PAGES or any(c.left - 12 < middle < c.right + 12 for line in lines for c in line.cells):
        return None
    beyond = [(line, cell) for line in lines if (cell := next((c for c in line.cells if c.left > middle), None))]
    labelled = [line for line, cell in beyond if cell.text[0].isalpha()]
    alone = sum(line.cells[0].left > middle for line in labelled)
    return middle if alone >= max(5, 0.2 * len(labelled)) and len(labelled) > len(beyond) / 2 else None


def _tables_side_by_side(lines: list[Line]) -> tuple[int, int, float] | None:
    """Return where two tables with periods and labels of their own start and end, and where they part."""
    for at, head in enumerate(lines):
        if len(head.cells) < 2 or not is_period(head.cells[-1].text):
            continue
        cut = next(filter(None, map(_second_label, lines[at + 1 : at + 3])), None)
        if not cut or not any(cell.right < cut and is_period(cell.text) for cell in head.cells):
            continue
        cut = min([cut, *(cell.left - 1 for cell in head.cells if cell.left < cut < cell.right)])
        if any(heads_remarks(cell.text) for line in lines[max(0, at - 3) : at + 1] for cell in line.cells[1:]):
            continue
        body = list(takewhile(partial(_spares, cut), lines[at + 1 :]))
        rows = [line for line in body if (left := _second_label(line)) and cut <= left < cut + _INDENTS]
        if len(rows) > 1 and all(
            _ends_row(line, cut) for line in body if line.cells[0].left < cut < line.cells[-1].left
        ):
            titles = takewhile(partial(_has_text_beyond, cut), lines[:at][::-1])
            return at - len(list(titles)), at + 1 + len(body), cut
    return None


def _second_label(line: Line) -> float | None:
    """Return just left of where a second label begins, in a line of a label, amounts, a label and amounts."""
    kinds = "".join("1" if is_amount(cell.text) else "a" if cell.text[:2].isalpha() else "?" for cell in line.cells)
    found = re.match(r"a1+(a)1", kinds)
    return line.cells[found.start(1)].left - 3 if found and not is_unit(line.cells[found.start(1)].text) else None


def _spares(cut: float, line: Line) -> bool:
    return not any(cell.left < cut < cell.right for cell in line.cells)


def _has_text_beyond(cut: float, line: Line) -> bool:
    return _spares(cut, line) and line.cells[-1].left > cut


def _ends_row(line: Line, cut: float) -> bool:
    """Return whether what stands beyond a cut has a label or a period of its own, and so is not the same row's."""
    first = next(cell for cell in line.cells if cell.left > cut)
    return not is_amount(first.text) or is_period(first.text) or is_amount(line.cells[0].text)


def _gutter(lines: list[Line]) -> float | None:
    """Just left of where many lines start a second stretch of words."""
    starts = Counter(
        round(cell.left)
        for line in lines
        for index, cell in enumerate(line.cells)
        if cell.text[0].isalpha() and cell.left > 200 and (len(cell.text) >= _PROSE or _is_entry(line.cells[index:]))
    )
    return next((start - 3.0 for start, count in starts.most_common(1) if count >= 4), None)


def _is_entry(cells: Sequence[Text]) -> bool:
    return len(cells) > 1 and len(cells[0].text) > 7 and cells[0].text[0].isalpha() and is_amount(cells[-1].text)


def _is_prose(cells: Sequence[Text]) -> bool:
    texts = [word.text for cell in cells for word in cell.words]
    return (
        sum(map(len, texts)) >= _PROSE and sum(text.islower() for text in texts) > 2 and not is_amount(cells[-1].text)
    )


def _is_two_columns(run: list[Line], gutter: float) -> bool:
    """Whether each side holds prose, or a table of its own."""
    sides = [[[c for c in line.cells if (c.left < gutter) == left] for line in run] for left in (True, False)]

    def mostly(side: list[list[Text]], fits: Callable[[Sequence[Text]], bool], share: float) -> bool:
        filled = [cells for cells in side if cells]
        return sum(map(fits, filled)) >= max(4, len(filled) * share)

    prose = [mostly(side, _is_prose, _PROSE_SHARE) for side in sides]
    share = _ROWS_BESIDE_PROSE if any(prose) else _ROW_SHARE
    return all(is_prose or mostly(side, _is_entry, share) for side, is_prose in zip(sides, prose, strict=True))
