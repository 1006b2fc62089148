"""A small typesetter for invented reports: unruled tables, as accounting programs print them."""

from collections.abc import Sequence
from io import BytesIO

from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

pdfmetrics.registerFont(TTFont("Regular", "Vera.ttf"))  # ships with ReportLab, and has a real minus sign
pdfmetrics.registerFont(TTFont("Bold", "VeraBd.ttf"))

WIDTH, HEIGHT, LEFT, RIGHT, SIZE = 595, 842, 62, 533, 8.5


class Typesetter:
    """Sets lines from the top of the page down. `columns` are the right edges of a table's cells."""

    def __init__(self, running: str = "", password: str | None = None) -> None:
        self._file = BytesIO()
        self.canvas = Canvas(self._file, (WIDTH, HEIGHT), invariant=True, pageCompression=0, encrypt=password)
        self.running, self.columns, self.y = running, [440.0, float(RIGHT)], HEIGHT - 90.0

    def put(self, x: float, text: str, bold: bool = False, size: float = SIZE, right: bool = False) -> None:
        self.canvas.setFont("Bold" if bold else "Regular", size)
        (self.canvas.drawRightString if right else self.canvas.drawString)(x, self.y, text)

    def down(self, points: float = 13.5) -> None:
        self.y -= points
        if self.y < 70:
            self.page()

    def page(self) -> None:
        if self.running:
            self.canvas.setFont("Regular", 7.5)
            self.canvas.drawString(LEFT, HEIGHT - 45, self.running)
            self.canvas.drawRightString(RIGHT, 40, f"Sida {self.canvas.getPageNumber()}")
        self.canvas.showPage()
        self.y = HEIGHT - 90

    def title(self, text: str, size: float = 14) -> None:
        self.down(8)
        self.put(LEFT, text, bold=True, size=size)
        self.down(size + 8)

    def heading(self, text: str) -> None:
        self.down(7)
        self.put(LEFT, text, bold=True)
        self.down()

    def text(self, paragraph: str) -> None:
        for line in simpleSplit(paragraph, "Regular", SIZE, RIGHT - LEFT):
            self.put(LEFT, line)
            self.down(12)
        self.down(4)

    def row(self, label: str, *cells: str, note: str = "", bold: bool = False) -> None:
        self.put(LEFT, label, bold)
        self.put(self.columns[0] - 95, note, bold, right=True)
        for edge, cell in zip(self.columns, cells, strict=False):
            self.put(edge, cell, bold, right=True)
        self.down()

    def cells(self, *cells: str, at: Sequence[float] = (LEFT, 220, 340, 440)) -> None:
        """Left-aligned cells, as in a list of names and offices."""
        for x, cell in zip(at, cells, strict=False):
            self.put(x, cell)
        self.down()

    def finish(self) -> bytes:
        if self.y < HEIGHT - 90:
            self.page()
        self.canvas.save()
        return self._file.getvalue()
