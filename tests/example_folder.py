"""The files that the manual's examples name, all generated."""

import io
import json
import shutil
from pathlib import Path

import pypdfium2
from example_bills import BILLS, GERMAN, printed
from example_inbox import CONFLICT, QUESTION, mbox, numbered
from example_mail import ROWS, STATEMENT, TOTAL, letter, mail
from example_office import paragraph, word
from example_report import ASSETS, REVENUE, Report
from example_statistics import write_statistics
from quarterly_report import quarterly_report
from typeset import Typesetter

EXAMPLES = Path(__file__).parent.parent / "examples"
XRECHNUNG = """<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2" xmlns:a="urn:a" xmlns:b="urn:b">
  <b:ID>RE-2025/0413</b:ID><b:IssueDate>2025-03-04</b:IssueDate><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
  <a:TaxTotal><b:TaxAmount currencyID="EUR">19.00</b:TaxAmount></a:TaxTotal>
  <a:LegalMonetaryTotal>
    <b:TaxExclusiveAmount>100.00</b:TaxExclusiveAmount><b:TaxInclusiveAmount>119.00</b:TaxInclusiveAmount>
  </a:LegalMonetaryTotal>
</Invoice>"""


def photographed(pdf, kind, box):
    """A part of the first page, since OCR takes its time by the line."""
    picture = pypdfium2.PdfDocument(pdf)[0].render(scale=2.5).to_pil().convert("L").crop(box)
    picture.save(file := io.BytesIO(), kind, resolution=180)
    return file.getvalue()


def scanned_report():
    pdf = Typesetter()
    pdf.title("Årsredovisning 2024")
    pdf.text("Bostadsrättsföreningen Lärkträdet, org.nr 769699-1236, räkenskapsåret 2024")
    pdf.title("Resultaträkning")
    pdf.row("", "2024", "2023", bold=True)
    pdf.row("Nettoomsättning", "3 591 097", "3 337 996")
    return photographed(pdf.finish(), "PDF", (0, 0, 1488, 700))


def write_folder(folder):
    report, bill, statement = Report().pdf(), printed(GERMAN), letter(*ROWS, TOTAL)
    files = {
        "report.pdf": report,
        "demo/report.pdf": report,
        "demo/quarter.pdf": quarterly_report(),
        "reports/a.pdf": report,
        "reports/b.pdf": Report(name="Brf Åsen").pdf(),
        "scanned-report.pdf": scanned_report(),
        "memo.docx": word(paragraph("Net sales were SEK 3.95 million in 2024.")),
        "values.json": json.dumps({"revenue": REVENUE[0], "total_assets": ASSETS[0]}),
        "tables/members.csv": "Item,2023,2024\nMembers,61,64\n",
        "ledger.csv": "Konto;2023;2024\nMiete;1.200;1.250\n",
        "invoice.pdf": bill,
        "invoices/invoice.pdf": bill,
        "receipt.jpg": photographed(printed(BILLS["till"][0]), "JPEG", (60, 160, 800, 620)),
        "xrechnung.xml": XRECHNUNG,
        "reply.eml": mail(STATEMENT, aufstellung_pdf=statement),
        "inbox/1.eml": numbered(0),
        "inbox/2.eml": QUESTION,
        "Maildir/new/1": numbered(2),
        "Maildir/cur/2": CONFLICT,
        "replies.mbox": mbox(map(numbered, range(4, 16))),
        "scans/letter.pdf": statement,
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (folder / "Maildir/tmp").mkdir()
    write_statistics(folder / "statistics")
    for name in ("memo.md", "questions.txt"):
        shutil.copy(EXAMPLES / name, folder)
    shutil.copytree(EXAMPLES, folder / "examples", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    return folder
