"""PowerPoint files since 2007: each slide's title, texts, tables and charts, and then its notes."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from itertools import product, takewhile
from math import dist
from xml.etree.ElementTree import Element

from tieout.core.errors import UnreadableError
from tieout.core.findings import Finding
from tieout.core.numbers import Convention
from tieout.read.archives import Archive
from tieout.read.assembly import document_of, left_out_text
from tieout.read.document import Document, Passage
from tieout.read.flow import Cell, Flow, Grid, Item, Paragraph
from tieout.read.flow.slide_colours import remove_unseen
from tieout.read.grid.cells import is_figure
from tieout.read.limits import CELLS, PAGES
from tieout.read.options import Options
from tieout.read.runs import raised
from tieout.read.sheets.figures import Figure, day_written

MAIN = "ppt/presentation.xml"
_SLIDE = re.compile(rb"""<(?:\w+:)?sldId\s[^<>]*?\w:id=["']([^"']+)""")  # `Archive.xml` keeps only its other "id"
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,2})?")
_TITLES, _FOOTERS, _UNREAD = ("title", "ctrTitle"), ("ftr", "hdr"), ("sldNum", "dt", "sldImg")
_LONGEST_LABEL, _MOST_PAIRED = 60, 300  # characters; shapes on a slide
_REACH = 2 * 914_400  # from a figure to its label: two inches
_DAY_ZERO = date(1899, 12, 30)  # from which dates are counted
_TITLE_SIZE = 1000  # more than any other type's, so that a slide's title ends the headings of the one before


def read_pptx(archive: Archive, options: Options) -> Document:
    parts = _related(archive, MAIN)
    names = [parts[id][1] for found in _SLIDE.findall(archive.read(MAIN)) if (id := found.decode()) in parts]
    if not names:
        raise UnreadableError(f"{archive.source}: the presentation has no slides; download or save it again")
    PAGES.check(len(names), archive.source)
    shared = cache(archive.xml)  # many slides have one layout, master and theme
    slides = [_Slide(archive, name, shared) for name in dict.fromkeys(names)]
    convention = Convention.of(" ".join(slide.words for slide in slides), options.locale)
    flow = Flow()
    blocks = tuple(block for slide in slides for block in flow.blocks(list(slide.items(convention))))
    footers = flow.blocks(list(dict.fromkeys(footer for slide in slides for footer in slide.footers)))
    margins = tuple(Passage.of([line]) for block in footers for line in block.lines)
    document = document_of(archive.source, blocks, options, flow.text)
    unseen = left_out_text([piece for slide in slides for piece in slide.unseen])
    document = replace(document, margins=margins, doubts=(*document.doubts, *unseen))
    if count := sum(slide.pictures for slide in slides):
        message = f"Pictures and embedded files were not read: the slides have {count}."
        finding = Finding("unread_picture", "low", message, suggestion="If they hold figures, look at those yourself.")
        return replace(document, doubts=(*document.doubts, finding))
    return document


class _Slide:
    def __init__(self, archive: Archive, name: str, shared: Callable[[str], Element]) -> None:
        self._archive, self._parts, root = archive, _related(archive, name), archive.xml(name)
        *beneath, theme = map(shared, _beneath(archive, name))
        self.unseen = remove_unseen(root, beneath, theme)
        notes = [archive.xml(part) for kind, part in self._parts.values() if kind == "notesSlide"]
        self._shapes = [shape for one in (root, *notes) for shape in sorted(_shapes(one), key=_reading_order)]
        self.words = " ".join(item.text for item in _paragraphs(root))
        self.footers = [item for shape in self._shapes if _role(shape) in _FOOTERS for item in _paragraphs(shape)]
        self.pictures = sum(1 for _ in root.iter("pic"))

    def items(self, convention: Convention) -> Iterator[Item]:
        shapes = [shape for shape in self._shapes if _role(shape) not in (*_FOOTERS, *_UNREAD)]
        labels = _labels_of_figures(shapes)
        for shape in (shape for shape in shapes if shape not in labels.values()):
            if (table := shape.find(".//tbl")) is not None:
                yield _grid(table)
            elif (chart := shape.find(".//graphicData/chart")) is not None:
                yield from _chart(self._part(chart.get("id")), convention, self._archive.source)
            elif (diagram := shape.find(".//graphicData/relIds")) is not None:
                yield from _paragraphs(self._part(diagram.get("dm")))
            elif _role(shape) in _TITLES:
                yield from (item._replace(heading=True, size=_TITLE_SIZE) for item in _paragraphs(shape))
            else:
                own = list(_paragraphs(shape))
                yield from _as_tiles([*own, *_paragraphs(labels[shape])] if shape in labels else own)

    def _part(self, id: str | None) -> Element:
        return self._archive.xml(self._parts.get(id or "", ("", ""))[1])


def _related(archive: Archive, name: str) -> dict[str, tuple[str, str]]:
    """Return the kind and the name of each part that a part refers to, by the reference's id."""
    folder, file = posixpath.split(name)
    return {
        one.get("Id", ""): (
            posixpath.basename(one.get("Type", "")),
            posixpath.normpath(posixpath.join(folder, one.get("Target", ""))).lstrip("/"),
        )
        for one in archive.xml(f"{folder}/_rels/{file}.rels")
    }


def _beneath(archive: Archive, name: str) -> Iterator[str]:
    """Yield the names of a slide's layout, master and theme, with an empty one for each that it lacks."""
    for wanted in ("slideLayout", "slideMaster", "theme"):
        yield (name := next((part for kind, part in _related(archive, name).values() if kind == wanted), ""))


def _shapes(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag in ("sp", "graphicFrame"):
            yield child
        elif child.tag != "Fallback":  # it repeats its choice for older programs
            yield from _shapes(child)


def _role(shape: Element) -> str | None:
    placeholder = shape.find("./*/nvPr/ph")
    return None if placeholder is None else placeholder.get("type")


def _reading_order(shape: Element) -> bool:
    return _role(shape) not in _TITLES


def _as_tiles(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Return paragraphs with each figure that has its label under it, as key figures do, as "label: figure"."""
    pairs = zip(paragraphs[::2], paragraphs[1::2], strict=False)
    tiles = list(takewhile(lambda pair: is_figure(pair[0].text.strip()) and _is_label(pair[1]), pairs))
    return [*(Paragraph(f"{label.text}: {figure.text}") for figure, label in tiles), *paragraphs[2 * len(tiles) :]]


def _is_label(paragraph: Paragraph) -> bool:
    return len(paragraph.text) <= _LONGEST_LABEL and not any(map(is_figure, paragraph.text.split()))


def _labels_of_figures(shapes: list[Element]) -> dict[Element, Element]:
    """Pair each shape that holds only a figure with the nearest that holds only a label, the closest pairs first."""
    boxes = {shape: box for shape in shapes[:_MOST_PAIRED] if not _role(shape) and (box := _centre(shape))}
    lone = {shape: said[0] for shape in boxes if len(said := list(_paragraphs(shape))) == 1}
    figures = [shape for shape, said in lone.items() if is_figure(said.text.strip())]
    labels = [shape for shape, said in lone.items() if _is_label(said)]
    pairs: dict[Element, Element] = {}
    for figure, label in sorted(product(figures, labels), key=lambda pair: dist(*map(boxes.__getitem__, pair))):
        if figure not in pairs and label not in pairs.values() and dist(boxes[figure], boxes[label]) < _REACH:
            pairs[figure] = label
    return pairs


def _centre(shape: Element) -> tuple[float, float] | None:
    corner, size = shape.find("spPr/xfrm/off"), shape.find("spPr/xfrm/ext")
    if corner is None or size is None:
        return None
    x, y = (float(corner.get(axis, 0)) + float(size.get(f"c{axis}", 0)) / 2 for axis in "xy")
    return x, y


def _paragraphs(element: Element) -> Iterator[Paragraph]:
    for paragraph in element.iter("p"):
        text, bold = "", True
        for run in paragraph:
            style = found.attrib if (found := run.find("rPr")) is not None else {}
            piece = "\n" if run.tag == "br" else run.findtext("t", "")
            if run.get("type") != "slidenum" and style.get("strike", "noStrike") == "noStrike":
                text += raised(piece, text) if re.match("[1-9]", style.get("baseline", "")) else piece
                bold = bold and (style.get("b") in ("1", "true") or not piece.strip())
        if text.strip():
            yield Paragraph(text, bold=bold)


def _grid(table: Element) -> Grid:
    """The cells that a merged one covers are in the file too, and are left out."""
    return [
        [
            Cell(list(_paragraphs(cell)), int(cell.get("gridSpan", 1)), int(cell.get("rowSpan", 1)))
            for cell in row.findall("tc")
            if {cell.get("hMerge"), cell.get("vMerge")}.isdisjoint(("1", "true"))
        ]
        for row in table.findall("tr")
    ]


def _chart(chart: Element, convention: Convention, source: str) -> Iterator[Item]:
    """Yield a chart's titles, and the values that it draws as a table with a row for each series."""
    titles = [item for title in chart.iter("title") for item in _paragraphs(title)]
    series = [
        (one.findtext("tx//v", ""), _points(one, "cat", convention), _points(one, "val", convention))
        for one in chart.iter("ser")
    ]
    rows = [(name, {labels.get(at, ""): value for at, value in values.items()}) for name, labels, values in series]
    columns = list(dict.fromkeys(label for _, values in rows for label in values))
    CELLS.check(len(rows) * len(columns), source)
    yield from titles
    if columns:
        table = [["", *columns], *([name, *(values.get(label, "") for label in columns)] for name, values in rows)]
        yield [[Cell([Paragraph(text)]) for text in row] for row in table]


def _points(series: Element, axis: str, convention: Convention) -> dict[str, str]:
    """Return the labels or the values of a series by their index, as their display format shows them."""
    code, points = series.findtext(f"{axis}//formatCode", ""), dict[str, str]()
    for point in series.iterfind(f"{axis}//pt"):
        text, at = point.findtext("v", ""), point.get("idx", "")
        if _NUMBER.fullmatch(text) and axis == "cat" and "y" in code.lower():
            text = day_written(_DAY_ZERO + timedelta(float(text)), code)
        elif _NUMBER.fullmatch(text) and axis == "val":
            text = Figure(Decimal(f"{float(text):.15g}"), code).written(convention)
        points[at] = f"{points.get(at, '')} {text}".strip()  # labels may have several levels
    return points
