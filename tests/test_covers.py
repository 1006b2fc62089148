"""Whose filing it is and where its statements start, in the ways that filers set their covers and titles."""

import json

import pytest
from example_filing import INCOME, STATEMENTS, prose, statement
from typeset import LEFT, Typesetter

import tieout

EXACT, NUMBER = "(Exact name of Registrant)", "Commission File Number 001-00001"
COVERS = {
    "a logo for a name": (NUMBER, EXACT, "One Harbour Plaza, Mobile"),
    "the name far over the number": ("THE NORVALE COMPANY", EXACT, "Ohio", "(State of Incorporation)", "Ohio", NUMBER),
}


@pytest.mark.parametrize("cover", COVERS.values(), ids=COVERS)
def test_neither_the_address_nor_the_state_is_the_company(saved, command, cover):
    pdf = Typesetter()
    for line in cover:
        pdf.heading(line)
    pdf.page()
    prose(pdf, 4)
    pdf.heading("THE NORVALE COMPANY AND SUBSIDIARIES")
    statement(pdf, *STATEMENTS[0])
    assert json.loads(command("show", saved(pdf.finish()), "--json").stdout)["entity"].endswith("NORVALE COMPANY")


def test_a_filing_without_pages_has_its_name_over_the_statements(saved, command):
    rows = "".join(f"<tr><td>{label}</td><td>{now}</td></tr>" for label, *_, now in INCOME[:10])
    cover = "".join(f"<p>{line}</p>" for line in (*COVERS["a logo for a name"], *["We make instruments."] * 9))
    head = "<p>THE NORVALE COMPANY AND SUBSIDIARIES</p><h2>Consolidated Statements of Income</h2>"
    page = saved(f"<html>{cover}{head}<table><tr><td></td><td>2024</td></tr>{rows}</table></html>", "filing.html")
    assert json.loads(command("show", page, "--json").stdout)["entity"] == "NORVALE COMPANY"


def test_a_title_in_plain_type_over_its_scale_opens_the_statement(saved):
    pdf = Typesetter("Norvale Instruments, Inc.")
    for line in ("Condensed Consolidated Statements of Income", "(in millions, except per share data)"):
        pdf.put(LEFT, line)
        pdf.down(10)
    pdf.down()
    pdf.row("", "2023", "2024", bold=True)
    for label, *cells in INCOME[:10]:
        pdf.row(label, *(f"{abs(cell):,}" for cell in cells[1:]))
    pdf.page()
    statement(pdf, *STATEMENTS[1])
    pdf.title("Notes to Consolidated Financial Statements")
    doubled = [(label, *(2 * cell for cell in cells)) for label, *cells in INCOME[:10]]
    statement(pdf, "Consolidated Results of Operations", STATEMENTS[0][1], doubled)
    assert tieout.extract(saved(pdf.finish()), schema="annual-report").fields["revenue"].value == 1_234_000_000
