"""Statements as different bookkeepers lay them out. The figures are the example report's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from io import BytesIO

import example_report as example
import pypdfium2 as pdfium
import pytest
from example_report import Report, spaced
from typeset import LEFT, RIGHT, Typesetter

import tieout

EXPECTED = {
    "fiscal_year_end": date(2024, 12, 31),
    "revenue": example.REVENUE[0],
    "annual_fees": 3_280_980,
    "interest_expense": example.INTEREST[0],
    "net_result": example.RESULT[0],
    "cash": example.CASH[0],
    "total_assets": example.ASSETS[0],
    "total_equity": example.EQUITY[0],
    "maintenance_fund": example.FUND[0],
    "long_term_liabilities": example.DEBT[0] - example.SHORT_LOANS[0],
    "short_term_liabilities": example.SHORT_LOANS[0] + example.PAYABLES[0],
    "total_debt": example.DEBT[0],
}


class Reworded(Typesetter):
    """Prints other words, or none, for the example's."""

    def __init__(self, words):
        super().__init__("Brf Lärkträdet  Org.nr 769699-1236")
        self.words = words

    def put(self, x, text, *style, **more):
        super().put(x, self.words.get(text, text), *style, **more)


@dataclass
class Layout(Report):
    """`headers` are the lines above each table. With `beside`, the title shares the first of them."""

    words: dict = field(default_factory=dict)
    headers: tuple = ()
    beside: bool = False
    centred: bool = False
    budget: bool = False
    setter: Callable | None = None  # sets a row in its own way
    without: tuple = ()  # rows

    def pdf(self, password=None):
        pdf = Reworded(self.words)
        self.set(pdf)
        return pdf.finish()

    def row(self, pdf, label, pair, note="", bold=False):
        if label in self.without:
            return None
        if self.setter:
            self.setter(pdf, label, [spaced(amount) for amount in pair], note, bold)
            return pdf.down()
        if not self.budget:
            return super().row(pdf, label, pair, note, bold)
        pdf.columns = [380, 455, RIGHT]
        return pdf.row(label, spaced(pair[0]), spaced(round(pair[0], -4)), spaced(pair[1]), note=note, bold=bold)

    def head(self, pdf, title, periods, statement=False):
        if not self.headers and not self.beside and not self.centred:
            return super().head(pdf, title, periods, statement)
        pdf.columns = [380, 455, RIGHT] if self.budget else pdf.columns
        pdf.down(12)
        pdf.put(240 if self.centred and statement else LEFT, title, bold=True, size=13 if statement else 8.5)
        pdf.down(0 if self.beside else 20)
        for index, cells in enumerate(self.headers or [periods]):
            pdf.row("", *cells, note="Not" if statement and not index else "", bold=True)
        return None


def titled(income, balance):
    return Layout(words={"Resultaträkning": income, "Balansräkning": balance})


def unlabelled(*labels):
    return Layout(words=dict.fromkeys(labels, ""))


def totals_outside(pdf, label, cells, note, bold):
    pdf.put(LEFT, label, bold)
    for edge, cell in zip((440, RIGHT), cells, strict=True):
        pdf.put(edge - (0 if bold else 40), cell, bold, size=7, right=True)


def totals_beside(pdf, label, cells, note, bold):
    pdf.put(LEFT, label, bold)
    for edge, cell in zip((425, RIGHT + 10), cells, strict=True):
        pdf.put(edge - (0 if bold else 60), cell, bold, size=8, right=True)


def left_aligned(pdf, label, cells, note, bold):
    for x, text in zip((LEFT, 330, 390, 483), (label, note, *cells), strict=True):
        pdf.put(x, text, bold)


def note_last(pdf, label, cells, note, bold):
    pdf.put(LEFT, label, bold)
    for edge, cell in zip((440, RIGHT, RIGHT + 40), (*cells, note and f"Not {note}"), strict=True):
        pdf.put(edge, cell, bold, right=True)


def before_label(text):
    def setter(pdf, label, cells, note, bold):
        pdf.put(LEFT - 30, "" if bold else text or note)
        note_last(pdf, label, cells, "", bold)

    return setter


def typewritten(pdf, label, cells, note, bold):
    pdf.canvas.setFont("Courier", 9)
    pdf.canvas.drawString(LEFT, pdf.y, f"{label + ' ':.<50}{note:>3}{cells[0]:>17}{cells[1]:>17}")


class OnePage(Layout):
    def set(self, pdf):
        self.management(pdf)
        pdf.page()
        for part in (self.income, self.balance, self.cash_flow, self.notes):
            part(pdf)


class Spread(Layout):
    """Two pages on each sheet."""

    def pdf(self, password=None):
        pages, sheets = pdfium.PdfDocument(Report().pdf()), BytesIO()
        pdfium.PdfDocument(pdfium.raw.FPDF_ImportNPagesToOne(pages, 1190, 842, 2, 1)).save(sheets)
        return sheets.getvalue()


class FirstYear(Layout):
    def row(self, pdf, label, pair, note="", bold=False):
        pdf.row(label, "", spaced(pair[0]), note=note, bold=bold)


SUBTOTALS = ("Summa rörelseintäkter", "Summa rörelsekostnader", "Summa finansiella poster")
SIDES = (
    "Summa långfristiga skulder",
    "Summa kortfristiga skulder",
    "Summa eget kapital",
    "Summa anläggningstillgångar",
)
LAYOUTS = {
    "titles in capitals, spaced out": titled("R E S U L T A T R Ä K N I N G", "B A L A N S R Ä K N I N G"),
    "titles with periods": titled("Resultaträkning 1/1 - 31/12 2024", "Balansräkning per den 31 december 2024"),
    "titles with the name": titled("Resultaträkning för Brf Lärkträdet", "Brf Lärkträdet - Balansräkning"),
    "numbered titles": titled("2. Resultaträkning (kr)", "3. Balansräkning, tillgångar"),
    "bookkeeping titles": titled("Resultatrapport", "Balansrapport"),
    "no titles": titled("", ""),
    "titles beside the headers": Layout(beside=True),
    "centred titles": Layout(centred=True),
    "periods on two lines": Layout(headers=[("2024-01-01", "2023-01-01"), ("-2024-12-31", "-2023-12-31")], beside=True),
    "periods with till": Layout(headers=[("2024-01-01", "2023-01-01"), ("till 2024-12-31", "till 2023-12-31")]),
    "short periods": Layout(headers=[("240101-241231", "230101-231231")]),
    "short days": Layout(headers=[("241231", "231231")]),
    "short days with hyphens": Layout(headers=[("24-12-31", "23-12-31")]),
    "days in words": Layout(headers=[("31 dec 2024", "31 dec 2023")]),
    "months over years": Layout(headers=[("1 jan - 31 dec", "1 jan - 31 dec"), ("2024", "2023")]),
    "days with slashes": Layout(headers=[("1/1-31/12", "1/1-31/12"), ("2024", "2023")]),
    "years with a word": Layout(headers=[("År 2024", "År 2023")]),
    "a unit under the years": Layout(headers=[("2024-12-31", "2023-12-31"), ("kr", "kr")]),
    "this year and last": Layout(headers=[("2024-12-31", "Föregående år")]),
    "a budget between": Layout(headers=[("Utfall", "Budget", "Utfall"), ("2024", "2024", "2023")], budget=True),
    "öre": Layout(amount=lambda amount: spaced(amount) + ",00"),
    "points for thousands": Layout(amount=lambda amount: spaced(amount).replace(" ", ".")),
    "no separators": Layout(amount=str),
    "kr after each": Layout(amount=lambda amount: spaced(amount) + " kr"),
    "colon and dash": Layout(amount=lambda amount: spaced(amount) + ":-"),
    "minus after": Layout(amount=lambda amount: spaced(abs(amount)) + "-" * (amount < 0)),
    "unlabelled subtotals": unlabelled(*SUBTOTALS, *SIDES),
    "unlabelled totals": unlabelled(*SIDES, "SUMMA TILLGÅNGAR", "SUMMA EGET KAPITAL OCH SKULDER"),
    "bare Summa": Layout(words=dict.fromkeys((*SUBTOTALS, *SIDES), "Summa")),
    "totals named last": Layout(
        words={label: label.split(" ", 1)[1].capitalize() + " totalt" for label in (*SIDES, "SUMMA TILLGÅNGAR")}
    ),
    "abbreviations": Layout(
        words={
            "Summa långfristiga skulder": "S:a långfr. skulder",
            "Summa kortfristiga skulder": "S:a kortfr. skulder",
            "Fond för yttre underhåll": "Fond f. yttre underhåll",
            "Kortfristig del av skulder till kreditinstitut": "Kortfr. del av långfr. skuld",
            "Räntekostnader": "Räntekostn. och liknande poster",
        }
    ),
    "older words": Layout(
        words={
            "Nettoomsättning": "Årsavgifter, hyror m.m.",
            "Not 2 Nettoomsättning": "Not 2 Årsavgifter, hyror m.m.",
            "Kassa och bank": "Kassa, postgiro och bank",
            "Fond för yttre underhåll": "Föreningens reparationsfond",
            "Skulder till kreditinstitut": "Lån mot säkerhet i fastighet",
            "Kortfristig del av skulder till kreditinstitut": "Amortering inom ett år",
            "Räntekostnader": "Räntor på lån",
            "Årets resultat": "Årets över-/underskott",
        }
    ),
    "other words": Layout(
        words={
            "Not 2 Nettoomsättning": "2. Nettoomsättningens fördelning",
            "Årsavgifter bostäder": "Bostadsrättsavgifter",
            "Årsavgifter lokaler": "Lokaler, årsavgifter",
            "Kassa och bank": "Bank och plusgiro",
            "Fond för yttre underhåll": "Fond för planerat underhåll",
            "Skulder till kreditinstitut": "Bottenlån",
            "Kortfristig del av skulder till kreditinstitut": "Lån som förfaller inom ett år",
            "Årets resultat": "Räkenskapsårets resultat",
        }
    ),
    "note references in the labels": Layout(
        words={"Nettoomsättning": "Nettoomsättning, not 2", "Kassa och bank": "Kassa och bank (not 9)", "2": ""}
    ),
    "totals a little further right": Layout(setter=totals_outside),
    "totals in columns of their own": Layout(setter=totals_beside, words={"Not": ""}),
    "left-aligned amounts": Layout(setter=left_aligned),
    "notes after the amounts": Layout(setter=note_last),
    "notes before the labels": Layout(setter=before_label("")),
    "account numbers": Layout(setter=before_label("3011")),
    "typewritten": Layout(setter=typewritten),
    "no page breaks": OnePage(),
    "two pages a sheet": Spread(),
    "a first year": FirstYear(headers=[("", "2023-09-14"), ("", "-2024-12-31")]),
    "no total of a lone row": Layout(without=("Summa långfristiga skulder", "Summa rörelseintäkter")),
    "no totals of liabilities": Layout(without=SIDES[:2]),
    "loans by lender": Layout(words={"Skulder till kreditinstitut": "Swedbank"}),
    "note lists": Layout(words={"2": "1, 2", "3": "3-5", "4": "4,11"}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_figures_come_from_any_layout(saved, layout):
    fields = tieout.extract(saved(LAYOUTS[layout].pdf()), "brf").fields
    assert {name: fields[name].value for name in EXPECTED} == EXPECTED
    assert {name for name in EXPECTED if fields[name].status != "accepted"} == set()


def test_a_group_of_dashes_with_an_unlabelled_total_is_nil(saved):
    pdf = Typesetter()
    Report().head(pdf, "Balansräkning", ("2024-12-31", "2023-12-31"), statement=True)
    for heading, cells in (("Långfristiga skulder", ("-", "-")), ("Kortfristiga skulder", ("8 400", "9 100"))):
        pdf.heading(heading)
        pdf.row("Fastighetslån", *cells)
        pdf.row("", *cells)
    fields = tieout.extract(saved(pdf.finish()), "brf").fields
    assert (fields["long_term_liabilities"].value, fields["short_term_liabilities"].value) == (0, 8400)


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        (("Berg, Anna Karin", "Lind Holm, Per", "von Ek, Maja"), ("Anna Karin Berg", "Per Lind Holm", "Maja von Ek")),
        (("Anna Berg, Lund", "Per Lind, Malmö", "Maja Ek, Lund"), ("Anna Berg", "Per Lind", "Maja Ek")),
    ],
)
def test_a_board_that_is_listed_by_surname(saved, printed, meant):
    pdf = Typesetter()
    pdf.title("Förvaltningsberättelse")
    pdf.heading("Styrelse")
    for name, office in zip(printed, ("Ordförande", "Ledamot", "Ledamot"), strict=True):
        pdf.cells(name, office)
    fields = tieout.extract(saved(pdf.finish()), "brf").fields
    assert (fields["chairman"].value, fields["board_members"].value) == (meant[0], meant)
