"""An invented housing co-operative's annual report. `python examples/example_report.py FILE` writes it.

Like many real ones it has a mistake: a sentence gives last year's loans as this year's.
"""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from typeset import LEFT, RIGHT, Typesetter

Pair = tuple[int, int]  # this year and last


def total(*pairs: Pair) -> Pair:
    return sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs)


def minus(pair: Pair) -> Pair:
    return -pair[0], -pair[1]


def spaced(amount: int) -> str:
    return f"{amount:,}".replace(",", " ")


INCOME = {
    "Årsavgifter bostäder": (3_184_560, 2_948_664),
    "Årsavgifter lokaler": (96_420, 89_280),
    "Hyror garage": (268_800, 262_150),
    "Övriga intäkter": (41_317, 37_902),
}
RUNNING = {
    "Fastighetsskötsel": (214_630, 201_115),
    "Reparationer": (137_482, 96_240),
    "Planerat underhåll": (188_750, 42_300),
    "Fastighetsel": (162_904, 191_377),
    "Fjärrvärme": (571_236, 524_818),
    "Vatten och avlopp": (148_519, 131_062),
    "Fastighetsavgift": (78_240, 76_272),
}
LOANS = (
    ("Norrsken Hypotek", "3,84", "2025-03-28", (8_450_000, 8_570_000)),
    ("Norrsken Hypotek", "1,27", "2026-09-30", (9_120_000, 9_240_000)),
    ("Sjöstadsbanken", "3,15", "2028-06-01", (6_735_000, 6_855_000)),
)
REVENUE, COSTS, DEBT = total(*INCOME.values()), total(*RUNNING.values()), total(*(loan[3] for loan in LOANS))
OTHER_COSTS, DEPRECIATION = (243_918, 228_406), (1_126_400, 1_126_400)
INTEREST_INCOME, INTEREST = (24_806, 9_113), (658_371, 512_944)
OPERATING = total(REVENUE, minus(COSTS), minus(OTHER_COSTS), minus(DEPRECIATION))
RESULT = total(OPERATING, INTEREST_INCOME, minus(INTEREST))
BUILDINGS, RECEIVABLES, PAYABLES = (96_418_300, 97_544_700), (112_645, 98_230), (486_213, 451_877)
FUND, SHORT_LOANS = (1_412_500, 1_187_500), (8_690_000, 360_000)
OPERATING_CASH = (RESULT[0] + DEPRECIATION[0] - 14_415 + 34_336, 1_318_442)
CASH = (1_604_118 + OPERATING_CASH[0] - 360_000, 1_604_118)
ASSETS = total(BUILDINGS, RECEIVABLES, CASH)
EQUITY = total(ASSETS, minus(DEBT), minus(PAYABLES))


def board(pdf: Typesetter) -> None:
    pdf.heading("Styrelse")
    pdf.cells("Ingrid Åkerlund", "Ordförande")
    pdf.cells("Tomas Vinterberg", "Vice ordförande")
    pdf.cells("Leila Sjöholt", "Kassör")
    pdf.cells("Per-Olof Näslind", "Ledamot")
    pdf.cells("Maja Ekenrot", "Suppleant")
    pdf.heading("Revisor")
    pdf.cells("Henrik Dalgård", "Auktoriserad revisor", "Granit Revision AB")


@dataclass
class Report:
    """The fields are the ways in which real reports differ."""

    amount: Callable[[int], str] = spaced
    declaration: str = "Belopp anges i kronor om inget annat anges."
    periods: tuple[str, str] = ("2024", "2023")
    days: tuple[str, str] = ("2024-12-31", "2023-12-31")
    year: str = "2024-01-01 - 2024-12-31"
    current_last: bool = False
    name: str = "Brf Lärkträdet"
    org_number: str = "769699-1236"
    people: Callable[[Typesetter], None] = board
    estate: str = (
        "Föreningen äger fastigheten Lärkträdet 7 i Västerhamn, med adress Almgatan 12-16. Byggnaden uppfördes 1962. "
        "Föreningen har 3 hyreslägenheter och 45 bostadsrätter om totalt 3 642 kvm."
    )
    loans_in_prose: int = DEBT[1]
    misprints: Mapping[str, int] = field(default_factory=dict)  # by row label, the figure printed for this year
    titled: bool = True

    def pdf(self, password: str | None = None) -> bytes:
        pdf = Typesetter(f"{self.name}  Org.nr {self.org_number}", password)
        self.set(pdf)
        return pdf.finish()

    def set(self, pdf: Typesetter) -> None:
        for part in (self.management, self.income, self.balance, self.cash_flow, self.notes, self.audit):
            part(pdf)
            pdf.page()

    def row(self, pdf: Typesetter, label: str, pair: Pair, note: str = "", bold: bool = False) -> None:
        cells = [self.amount(self.misprints.get(label, pair[0])), self.amount(pair[1])]
        pdf.row(label, *cells[:: -1 if self.current_last else 1], note=note, bold=bold)
        pdf.down(3 if bold else 0)

    def head(self, pdf: Typesetter, title: str, periods: tuple[str, str], statement: bool = False) -> None:
        if statement and self.titled:
            pdf.title(title)
        pdf.down(8)
        label, note = ("", "Not") if statement else (title if self.titled else "", "")
        pdf.row(label, *periods[:: -1 if self.current_last else 1], note=note, bold=True)
        pdf.canvas.line(LEFT, pdf.y + 9, RIGHT, pdf.y + 9)
        pdf.down(3)

    def management(self, pdf: Typesetter) -> None:
        pdf.title(f"Årsredovisning {self.periods[0]}", 20)
        pdf.text(f"Styrelsen för {self.name} får härmed avge årsredovisning för räkenskapsåret {self.year}.")
        pdf.text(self.declaration)
        pdf.title("Förvaltningsberättelse")
        pdf.heading("Fastigheten")
        pdf.text(self.estate)
        pdf.text("Föreningen följer en underhållsplan som sträcker sig till 2049. Huset har energiklass D.")
        self.people(pdf)
        pdf.heading("Väsentliga händelser under räkenskapsåret")
        pdf.text("Taket lades om under våren, och årsavgifterna höjdes med 8 procent från den 1 januari.")
        pdf.text("Ordinarie föreningsstämma hölls den 14 maj 2024.")
        pdf.text(f"Föreningens lån uppgår till {spaced(self.loans_in_prose)} kr.")
        pdf.title("Flerårsöversikt", 11)
        pdf.row("", *self.periods, bold=True)
        pdf.row("Nettoomsättning (tkr)", *(spaced(round(amount / 1000)) for amount in REVENUE))
        pdf.row("Resultat efter finansiella poster (tkr)", *(spaced(round(amount / 1000)) for amount in RESULT))
        pdf.row("Soliditet (%)", "75", "75")
        pdf.row("Årsavgift per kvm (kr)", "901", "834")

    def income(self, pdf: Typesetter) -> None:
        self.head(pdf, "Resultaträkning", self.periods, statement=True)
        pdf.heading("Rörelseintäkter")
        self.row(pdf, "Nettoomsättning", REVENUE, "2")
        self.row(pdf, "Summa rörelseintäkter", REVENUE, bold=True)
        pdf.heading("Rörelsekostnader")
        self.row(pdf, "Driftskostnader", minus(COSTS), "3")
        self.row(pdf, "Övriga externa kostnader", minus(OTHER_COSTS))
        pdf.row("Avskrivningar av materiella")
        self.row(pdf, "anläggningstillgångar", minus(DEPRECIATION))
        self.row(pdf, "Summa rörelsekostnader", minus(total(COSTS, OTHER_COSTS, DEPRECIATION)), bold=True)
        self.row(pdf, "Rörelseresultat", OPERATING, bold=True)
        pdf.heading("Finansiella poster")
        self.row(pdf, "Ränteintäkter", INTEREST_INCOME)
        self.row(pdf, "Räntekostnader", minus(INTEREST))
        self.row(pdf, "Summa finansiella poster", total(INTEREST_INCOME, minus(INTEREST)), bold=True)
        self.row(pdf, "Resultat efter finansiella poster", RESULT, bold=True)
        self.row(pdf, "Årets resultat", RESULT, bold=True)

    def balance(self, pdf: Typesetter) -> None:
        self.head(pdf, "Balansräkning", self.days, statement=True)
        pdf.heading("TILLGÅNGAR")
        pdf.heading("Anläggningstillgångar")
        self.row(pdf, "Byggnader och mark", BUILDINGS)
        self.row(pdf, "Summa anläggningstillgångar", BUILDINGS, bold=True)
        pdf.heading("Omsättningstillgångar")
        self.row(pdf, "Kortfristiga fordringar", RECEIVABLES)
        self.row(pdf, "Kassa och bank", CASH)
        self.row(pdf, "Summa omsättningstillgångar", total(RECEIVABLES, CASH), bold=True)
        self.row(pdf, "SUMMA TILLGÅNGAR", ASSETS, bold=True)
        pdf.heading("EGET KAPITAL OCH SKULDER")
        pdf.heading("Eget kapital")
        paid_in, long_loans = (74_250_000, 74_250_000), total(DEBT, minus(SHORT_LOANS))
        self.row(pdf, "Medlemsinsatser", paid_in)
        self.row(pdf, "Fond för yttre underhåll", FUND)
        self.row(pdf, "Balanserat resultat", total(EQUITY, minus(total(paid_in, FUND, RESULT))))
        self.row(pdf, "Årets resultat", RESULT)
        self.row(pdf, "Summa eget kapital", EQUITY, bold=True)
        pdf.heading("Långfristiga skulder")
        self.row(pdf, "Skulder till kreditinstitut", long_loans, "4")
        self.row(pdf, "Summa långfristiga skulder", long_loans, bold=True)
        pdf.heading("Kortfristiga skulder")
        self.row(pdf, "Kortfristig del av skulder till kreditinstitut", SHORT_LOANS, "4")
        self.row(pdf, "Leverantörsskulder", PAYABLES)
        self.row(pdf, "Summa kortfristiga skulder", total(SHORT_LOANS, PAYABLES), bold=True)
        self.row(pdf, "SUMMA EGET KAPITAL OCH SKULDER", ASSETS, bold=True)

    def cash_flow(self, pdf: Typesetter) -> None:
        before, repaid = total(RESULT, DEPRECIATION), (-360_000, -360_000)
        self.head(pdf, "Kassaflödesanalys", self.periods, statement=True)
        self.row(pdf, "Resultat efter finansiella poster", RESULT)
        self.row(pdf, "Avskrivningar", DEPRECIATION)
        self.row(pdf, "Förändring av rörelsekapital", total(OPERATING_CASH, minus(before)))
        self.row(pdf, "Kassaflöde från den löpande verksamheten", OPERATING_CASH, bold=True)
        self.row(pdf, "Amortering av lån", repaid)
        self.row(pdf, "Kassaflöde från finansieringsverksamheten", repaid, bold=True)
        self.row(pdf, "Årets kassaflöde", change := total(OPERATING_CASH, repaid), bold=True)
        self.row(pdf, "Likvida medel vid årets början", total(CASH, minus(change)))
        self.row(pdf, "Likvida medel vid årets slut", CASH, bold=True)

    def notes(self, pdf: Typesetter) -> None:
        if self.titled:
            pdf.title("Noter")
            pdf.heading("Not 1 Redovisningsprinciper")
        pdf.text("Årsredovisningen följer årsredovisningslagen. Byggnaden skrivs av linjärt över 80 år.")
        for title, rows in (("Not 2 Nettoomsättning", INCOME), ("Not 3 Driftskostnader", RUNNING)):
            self.head(pdf, title, self.periods)
            for label, pair in rows.items():
                self.row(pdf, label, pair)
            self.row(pdf, "", total(*rows.values()), bold=True)
        if self.titled:
            pdf.heading("Not 4 Skulder till kreditinstitut")
        columns, pdf.columns = pdf.columns, [250, 345, 440, RIGHT]
        pdf.row("", "Räntesats", "Villkors-", "Skuld", "Skuld", bold=True)
        pdf.row("Långivare", "%", "ändring", *self.days, bold=True)
        for lender, rate, reset, balance in LOANS:
            pdf.row(lender, rate, reset, *map(self.amount, balance))
        pdf.row("Summa", "", "", *map(self.amount, DEBT), bold=True)
        pdf.columns = columns
        pdf.down(20)
        pdf.cells("Ingrid Åkerlund", "Tomas Vinterberg")
        pdf.cells("Ordförande", "Ledamot")
        pdf.down()
        pdf.text("Min revisionsberättelse har lämnats den dag som framgår av min underskrift.")
        pdf.cells("Henrik Dalgård")
        pdf.cells("Auktoriserad revisor")

    def audit(self, pdf: Typesetter) -> None:
        pdf.title("Revisionsberättelse")
        pdf.text(
            f"Jag har granskat årsredovisningen för {self.name}. Enligt min uppfattning är den rättvisande. "
            "Jag tillstyrker därför att föreningsstämman fastställer resultaträkningen och balansräkningen."
        )


if __name__ == "__main__":
    Path(sys.argv[1]).parent.mkdir(parents=True, exist_ok=True)
    Path(sys.argv[1]).write_bytes(Report().pdf())
