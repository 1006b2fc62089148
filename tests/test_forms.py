"""Schemas of one's own on payslips, statements, fact sheets and bills."""

from typing import Literal

import pytest
from example_bills import printed
from pydantic import BaseModel
from typeset import Typesetter

import tieout

PAYSLIP = """
Employee name              Employee no.         Pay date            Tax code         NI number
Odile Marchbanks           00417                28/02/2026          1257L            QQ 12 34 56 C

Total gross pay            3,443.00
Payment method             BACS

Year to date
Gross pay                  35,210.00
"""
STATEMENT = """
Statement date: 31 January 2026
IBAN: GB29 NWBK 6016 1331 9268 19

Date        Description                     Money out            Balance
30 Dec      Fernhill Lettings                  950.00          254.50 CR
30 Jan      Transfer to savings                321.15           66.65 DR

Closing balance                                                 66.65 DR
"""
BILL = """
Usage                          312 kWh
Yield 12 months                  4.2 %
VAT at 5%                        £4.65
Previous balance             £13.42 CR
Amount due                      £84.21
"""


@pytest.fixture
def read(saved):
    def extract(document, fields):
        result = tieout.extract(saved(document, "form"), saved(f"[fields]\n{fields}", "form.toml")).to_dict()
        return {name: field["value"] for name, field in result["fields"].items() if field["status"] == "accepted"}

    return extract


@pytest.mark.parametrize("form", [printed, str], ids=["pdf", "text"])
def test_the_next_header_is_no_value(read, form):
    found = read(form(PAYSLIP), 'employee_name = "name"\ntax_code = "text"\npayment_method = "text"')
    assert found == {"employee_name": "Odile Marchbanks", "tax_code": "1257L", "payment_method": "BACS"}


def test_a_total_and_a_line_of_one_name_that_differ_are_left_for_review(read):
    assert read(printed(PAYSLIP), 'gross_pay = "amount"\npay_date = "date"') == {"pay_date": "2026-02-28"}


def test_another_fields_label_is_no_value(read):
    assert read("Tenant:\nLandlord\nInes Valdemar\n", 'tenant = "name"\nlandlord = "name"').get("tenant") is None


def test_a_statement_gives_overdrafts_their_sign_and_days_their_year(read):
    columns = '{ date = "date", description = "text", balance = "amount" }'
    found = read(
        printed(STATEMENT),
        f'iban = "reference"\nclosing_balance = "amount"\nlines = {{ type = "list", columns = {columns} }}',
    )
    assert (found["iban"], found["closing_balance"]) == ("GB29 NWBK 6016 1331 9268 19", "-66.65")
    lines = [(line["date"], line["balance"]) for line in found["lines"]]
    assert lines[:2] == [("2025-12-30", "254.5"), ("2026-01-30", "-66.65")]


def test_on_a_bill_a_credit_is_negative_and_labels_may_hold_figures(read):
    fields = 'usage = "number"\nyield_12_months = "percent"\nvat = "amount"\nprevious_balance = "amount"'
    found = read(printed(BILL), fields)
    assert found == {"usage": "312", "yield_12_months": "4.2", "vat": "4.65", "previous_balance": "-13.42"}


def test_a_value_that_wraps_beside_its_label_is_read_whole(read):
    pdf = Typesetter()
    for x, text, down in [(200, "Imogen", 5), (62, "Fund manager", 5), (200, "Achterberg", 15), (62, "Domicile", 0)]:
        pdf.put(x, text)
        pdf.down(down)
    pdf.put(200, "Borduria")
    found = read(pdf.finish(), 'fund_manager = "name"\ndomicile = "text"')
    assert found == {"fund_manager": "Imogen Achterberg", "domicile": "Borduria"}


def test_a_derived_ratio_is_rounded(read):
    fields = 'vat = {}\namount_due = {}\nshare = { type = "percent", derive = "100 * vat / amount_due", decimals = 1 }'
    assert read(BILL, fields)["share"] == "5.5"


def test_a_models_choices_allow_another_case(saved):
    class Payslip(BaseModel):
        payment_method: Literal["bacs", "cash"]

    assert not tieout.extract(saved(PAYSLIP, "payslip.txt"), Payslip).needs_review


def test_a_missing_field_names_the_labels_that_were_tried(saved):
    schema = saved('[fields]\npay = { labels = "net pay, take home", required = true }', "payslip.toml")
    finding = tieout.extract(saved(PAYSLIP, "payslip.txt"), schema).findings[0]
    assert "looked for as “net pay, take home”" in finding.suggestion


@pytest.mark.parametrize(
    ("schema", "remedy"),
    [
        ('pay = "amount"', "under a line [fields]"),
        ('[fields]\npay = "money"', "did you mean 'amount'"),
        ("[fields]\npay = amount", "put texts in quotation marks"),
        ("[fields]\npay = “amount”", "straight quotation marks"),
        ('[fields]\nnet pay = "amount"', "a name has no spaces"),
        ('[fields]\npay = "Net pay"', "pay = { labels = 'Net pay' }"),
        ("[fields]\npay = { required = True }", "in lower case"),
        ('[fields]\npay = { type = "date",\n  required = true }', "on one line"),
        ("[fields]\npay = { pattern = 'x' }", "patterns go in a look"),
        ("fields:\n  pay: amount", "not YAML"),
        ('[fields]\na = "date"\nb = "date"\n[checks]\nc = "a < b"', "a rule of your own"),
    ],
)
def test_a_newcomers_mistake_is_told_its_remedy(saved, schema, remedy):
    with pytest.raises(tieout.TieoutError) as raised:
        tieout.extract(saved(PAYSLIP, "payslip.txt"), saved(schema, "payslip.toml"))
    assert remedy in str(raised.value)


@pytest.mark.parametrize(("down", "status"), [(0, "accepted"), (70, "review")], ids=["letterhead", "address window"])
def test_a_lone_firm_in_the_address_window_may_be_the_buyer(saved, down, status):
    pdf = Typesetter()
    pdf.down(down)
    for line in ("Lindqvist Coffee Ltd", "9 Market Square", "Invoice no: 4417", "Total: £120.00"):
        pdf.put(62, line)
        pdf.down()
    assert tieout.extract(saved(pdf.finish()), "invoice").fields["seller"].status == status
