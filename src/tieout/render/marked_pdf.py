"""A copy of a PDF with a tie-out's tick marks. They are annotations, so the pages themselves stay as they were."""

import ctypes
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from tieout.core.errors import UsageError
from tieout.core.evidence import Box, Evidence
from tieout.jobs.tie.results import TieOut
from tieout.read.document import Document
from tieout.read.pdf.engine import opened
from tieout.render.marks import LEGEND, Mark, marks_of
from tieout.render.wording import printable

Point = tuple[float, float]
Stroke = Sequence[Point]
# Each symbol as pen strokes in a square of side 1, from the top left. Unlike type they need no font.
_STROKES: dict[str, list[Stroke]] = {
    "F": [[(0.1, 1), (0.1, 0), (0.7, 0)], [(0.1, 0.45), (0.55, 0.45)]],
    "C": [[(0.7, 0.15), (0.45, 0), (0.15, 0.15), (0.05, 0.5), (0.15, 0.85), (0.45, 1), (0.7, 0.85)]],
    "A": [[(0, 1), (0.37, 0), (0.74, 1)], [(0.15, 0.65), (0.6, 0.65)]],
    "P": [[(0.1, 1), (0.1, 0), (0.5, 0), (0.7, 0.15), (0.7, 0.4), (0.5, 0.55), (0.1, 0.55)]],
    "✓": [[(0, 0.55), (0.3, 1), (0.9, 0)]],
    "✗": [[(0, 0), (0.9, 1)], [(0.9, 0), (0, 1)]],
    "?": [[(0.1, 0.2), (0.35, 0), (0.65, 0.2), (0.35, 0.5), (0.35, 0.7)], [(0.35, 0.92), (0.35, 1)]],
}
_COLOURS = {"holds": (25, 116, 74), "queried": (200, 120, 0), "fails": (200, 30, 30)}
_SIZE, _PEN, _FINE = 4.2, 0.65, 100  # a symbol's height and a line's width in points; positions to a point
_MOST_TOLD = 4  # ties in one comment


def marked_pdf(result: TieOut, document: Document) -> bytes:
    """Return the report with a mark beside each tied figure. A mark's comment gives the working."""
    if not document.original.startswith(b"%PDF-"):
        raise UsageError(f"{document.source} is no PDF, so there is none to mark; write an .html file instead")
    marks = [(piece, mark) for piece, mark in marks_of(result).items() if piece.source == result.source and mark.symbol]
    out = io.BytesIO()
    with opened(document.original, document.source, document.options.password) as pdf:
        for number, on_page in groupby(sorted(marks, key=lambda one: one[0].page or 0), lambda one: one[0].page):
            with closing(pdf[(number or 1) - 1]) as page:
                place = _placing(page)
                for piece, mark in (pair for pair in on_page if pair[0].box):
                    strokes = [[*map(place, stroke)] for stroke in _strokes(piece, mark)]
                    _draw(page, strokes, _COLOURS[mark.state], _comment(mark, result))
        with closing(pdf[0]) as page:
            legend = "\n".join(f"{symbol}  {meaning}" for symbol, meaning in LEGEND.items())
            corners = [*map(_placing(page), ((12, 12), (32, 32)))]
            raw.FPDFPage_CloseAnnot(_annotation(page, raw.FPDF_ANNOT_TEXT, corners, f"{result.summary}\n\n{legend}"))
        pdf.save(out)
    return out.getvalue()


def _placing(page: pdfium.PdfPage) -> Callable[[Point], Point]:
    """Return a function from points on the page as it is displayed to the PDF's own, which may be turned."""
    width, height = (round(side * _FINE) for side in page.get_size())
    converter = pdfium.PdfPosConv(page, (0, 0, width, height, 0))
    return lambda point: converter.to_page(round(point[0] * _FINE), round(point[1] * _FINE))


def _strokes(piece: Evidence, mark: Mark) -> Iterator[Stroke]:
    """Yield a mark's lines: after a figure in a table, above one in a sentence, and around one that needs a look."""
    box = piece.box or Box(0, 0, 0, 0)
    left, top = box.right + 2.5, (box.top + box.bottom - _SIZE) / 2
    if piece.row is None and piece.column is None:
        left, top = box.right - 1, box.top - _SIZE / 2
    for at, symbol in enumerate(mark.symbol):
        yield from ([(left + (at + x) * _SIZE, top + y * _SIZE) for x, y in stroke] for stroke in _STROKES[symbol])
    if mark.state != "holds":
        left, top, right, bottom = box.left - 1, box.top - 1, box.right + 1, box.bottom + 1
        yield [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def _comment(mark: Mark, result: TieOut) -> str:
    ties = (result.ties[index] for index in mark.ties[:_MOST_TOLD])
    told = (tie.message + (f" ({tie.working})" if tie.evidence[2:] else "") for tie in ties)
    return "\n".join(dict.fromkeys((*mark.notes, *told)))


def _draw(page: pdfium.PdfPage, strokes: list[list[Point]], colour: tuple[int, int, int], comment: str) -> None:
    annotation = _annotation(page, raw.FPDF_ANNOT_INK, [point for stroke in strokes for point in stroke], comment)
    raw.FPDFAnnot_SetColor(annotation, raw.FPDFANNOT_COLORTYPE_Color, *colour, 255)
    raw.FPDFAnnot_SetBorder(annotation, 0, 0, _PEN)
    drawing = [*(f"{part / 255:.2f}" for part in colour), f"RG {_PEN} w 1 J 1 j"]
    for stroke in strokes:
        points = (raw.FS_POINTF * len(stroke))(*(raw.FS_POINTF(*point) for point in stroke))
        raw.FPDFAnnot_AddInkStroke(annotation, points, len(stroke))
        drawing += [*(f"{x:.2f} {y:.2f} {'l' if at else 'm'}" for at, (x, y) in enumerate(stroke)), "S"]
    raw.FPDFAnnot_SetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, _wide(" ".join(drawing)))
    raw.FPDFPage_CloseAnnot(annotation)


def _annotation(page: pdfium.PdfPage, kind: int, around: Sequence[Point], comment: str) -> object:
    annotation, (xs, ys) = raw.FPDFPage_CreateAnnot(page, kind), zip(*around, strict=True)
    raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(min(xs) - 1, max(ys) + 1, max(xs) + 1, min(ys) - 1))
    raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_PRINT)
    raw.FPDFAnnot_SetStringValue(annotation, b"T", _wide("tieout"))
    raw.FPDFAnnot_SetStringValue(annotation, b"Contents", _wide(printable(comment)))
    return annotation


def _wide(text: str) -> object:
    return ctypes.cast(ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le")), raw.FPDF_WIDESTRING)
