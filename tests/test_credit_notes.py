"""What kind of bill it is, what is owed on it, and what was paid."""

from decimal import Decimal

import pytest
from example_bills import BILLS, GERMAN, printed
from saved_as import markdown, source_of

import tieout

BODY = "\nNumber: A-17\nDate: 14 May 2025\n\nNet   {0}100.00\nVAT 20%   {0}20.00\nTotal   {0}120.00\n"


@pytest.fixture
def fields(saved):
    return lambda text, schema="invoice": tieout.extract(saved(text, "bill"), schema=schema).fields


@pytest.mark.parametrize(
    ("title", "sign", "kind", "due"),
    [
        ("CREDIT NOTE\nOriginal invoice no: A-12", "", "credit_note", -120),
        ("Credit note", "-", "credit_note", -120),
        ("Credit memo no. 17", "", "credit_note", -120),
        ("Kreditfaktura", "", "credit_note", -120),
        ("Gutschrift\nzur Rechnung A-12", "", "credit_note", -120),
        ("Gutschrift-Nr. 17\nRetoure vom 2. Mai", "", "credit_note", -120),
        ("Kaufmännische Gutschrift", "", "credit_note", -120),
        ("Gutschrift\nAbrechnung im Gutschriftverfahren", "", "invoice", 120),
        ("Self-billing invoice", "", "invoice", 120),
        ("INVOICE\nCredit note no: C-3\nA credit note will follow any return.", "", "invoice", 120),
        ("Receipt", "", "receipt", 120),
    ],
)
def test_the_title_tells_the_kind_and_the_sign(fields, title, sign, kind, due):
    found = fields(title + "\n" + BODY.format(sign))
    assert (found["document_type"].value, found["amount_due"].value, found["amount_due"].status) == (
        kind,
        due,
        "accepted",
    )


def test_a_gutschrift_may_be_either_kind(fields):
    found = fields("Gutschrift\nProvision für Mai\n" + BODY.format(""))
    assert [found[name].status for name in ("document_type", "amount_due", "total")] == ["review", "review", "accepted"]


def test_a_prepayment_in_an_unknown_language_is_not_passed_over(fields):
    found = fields("Faktura\n" + BODY.format("") + "Zapłacono   50.00\nPozostaje   70.00\n")
    assert (found["total"].status, found["amount_due"].status) == ("accepted", "review")


def numbered(number, net):
    return f"Invoice\nInvoice no: {number}\nDate: 14 May 2025\n\nNet  {net}.00\nVAT  20.00\nTotal  {net + 20}.00\n"


def till(total):
    return f"Alder Stores\nReceipt\nDate: 14 May 2025\n\nCheese  {total}\nTotal  {total}\n"


@pytest.mark.parametrize(
    ("content", "are_several"),
    [
        (printed(numbered("A-17", 100) + "=\n" + numbered("A-18", 300)), True),
        (printed(GERMAN + "=\n" + BILLS["subscription"][0]), True),
        (printed(till("8.01") + "=\n" + till("4.50")), True),
        (numbered("A-17", 100) + "\n" + numbered("A-18", 300), True),
        (printed(numbered("A-17", 100) + "=\nCOPY\n" + numbered("A-17", 100)), False),
        (printed(numbered("A-17", 100) + "=\nHours by week\nWeek 1  60.00\nWeek 2  40.00\nTotal  100.00"), False),
    ],
    ids=["two pages", "two senders", "two receipts", "no pages", "a copy", "an enclosure"],
)
def test_no_field_is_accepted_from_a_file_of_several_bills(saved, content, are_several):
    result = tieout.extract(saved(content, "bills"), "invoice")
    assert ("several_bills" in [finding.rule for finding in result.findings]) == are_several
    assert any(field.status == "accepted" for field in result.fields.values()) != are_several


def test_an_audit_holds_a_credit_note_to_its_sign(saved):
    path = saved("Credit note\n" + BODY.format("") + "Amount due   120.00\n", "bill")
    statuses = [
        tieout.audit({"amount_due": due}, path, schema="invoice").fields["amount_due"].status for due in (-120, 120)
    ]
    assert statuses == ["accepted", "review"]


UBL = """<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
<ID>A-17</ID><IssueDate>2025-05-14</IssueDate><InvoiceTypeCode>{}</InvoiceTypeCode>
<AccountingSupplierParty><Party>
<PartyTaxScheme><CompanyID>12/345/67890</CompanyID><TaxScheme><ID>FC</ID></TaxScheme></PartyTaxScheme>
<PartyTaxScheme><CompanyID>DE123456789</CompanyID><TaxScheme><ID>VAT</ID></TaxScheme></PartyTaxScheme>
</Party></AccountingSupplierParty>
<LegalMonetaryTotal><TaxInclusiveAmount>60</TaxInclusiveAmount><PayableAmount>60</PayableAmount></LegalMonetaryTotal>
<InvoiceLine><InvoicedQuantity>500</InvoicedQuantity><LineExtensionAmount>60</LineExtensionAmount>
<Item><Name>Screws</Name></Item><Price><PriceAmount>12</PriceAmount><BaseQuantity>100</BaseQuantity></Price></InvoiceLine>
</Invoice>"""


@pytest.mark.parametrize(
    ("code", "kind", "due"), [(381, "credit_note", -60), (261, "credit_note", -60), (389, "invoice", 60)]
)
def test_an_einvoices_type_code(fields, code, kind, due):
    found = fields(UBL.format(code))
    assert (found["document_type"].value, found["amount_due"].value, found["total"].value) == (kind, due, 60)


def test_a_price_for_a_hundred_and_a_tax_number_that_is_no_vat_id(fields):
    assert fields(UBL.format(380))["line_items"].value[0]["unit_price"] == Decimal("0.12")
    assert "Seller VAT identifier: DE123456789\nSeller tax number: 12/345/67890" in source_of(UBL.format(380)).text


@pytest.mark.parametrize(
    ("rest", "total", "status"),
    [
        ("Rounding  -0.02\nCash  20.00\nChange  8.00", "12", "accepted"),
        ("Rounding Adj  0.02\nCash  20.00\nChange  8.00", "12", "accepted"),
        ("Rounding  -0.02\nCash  12.00", "12", "accepted"),
        ("Disc  2.02\nNet total  10.00\nCash  20.00\nChange  10.00", "10", "accepted"),
        ("Discount  2.00\nRounding  -0.02\nCash  20.00\nChange  10.00", "10", "accepted"),
        ("Cash  20.00\nChange  7.98\nDiscount  2.00", "12.02", "accepted"),
        ("Rounding  -0.02", "12.02", "review"),
    ],
)
def test_a_receipts_total_is_what_was_paid(fields, rest, total, status):
    found = fields(f"Alder Stores\n14 May 2025\n\nBread  4.01\nCheese  8.01\nTotal  12.02\n{rest}\n")["total"]
    assert (found.value, found.status) == (Decimal(total), status)


def test_an_account_in_credit_in_any_case(fields):
    assert fields("Invoice number: A-17\nDate: 14 May 2025\nTotal $82.50 cr\n")["total"].value == Decimal("-82.5")


def test_a_row_labelled_net_is_no_item(fields):
    text = "Invoice\n\nItem   Qty   Amount\nTape     2     8.00\nNet            8.00\nTotal          9.60\n"
    assert [item["description"] for item in fields(text)["line_items"].value] == ["Tape"]


@pytest.mark.parametrize(
    ("interest", "status"), [("612,304", "review"), ("(612,304)", "review"), ("16,064", "accepted")]
)
def test_a_loss_without_its_minus_is_not_accepted(fields, interest, status):
    rows = [
        ["USD", "2024"],
        ["Revenue", "4,318,220"],
        ["Operating expenses", "4,020,100"],
        ["Operating income", "298,120"],
    ]
    rows += [["Interest expense" if status == "review" else "Interest income", interest], ["Net income", "314,184"]]
    assert fields("# Income statement\n\n" + markdown(rows), "annual-report")["net_result"].status == status


def test_a_net_expense_that_is_printed_as_positive_has_lost_no_minus(fields):
    rows = [["USD", "2024"], ["Revenue", "4,318,220"], ["Operating expenses", "4,020,100"]]
    rows += [["Operating income", "298,120"], ["Interest expense", "31,500"], ["Interest income", "(10,200)"]]
    rows += [["Total nonoperating expense (income)", "21,300"], ["Net income", "276,820"]]
    assert fields("# Income statement\n\n" + markdown(rows), "annual-report")["net_result"].status == "accepted"
