import io

import pypdfium2
import pytest
from example_bills import GERMAN, printed

import tieout

UBL = """<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2" xmlns:a="urn:a" xmlns:b="urn:b">
  <b:ID>RE-2025/0412</b:ID><b:IssueDate>2025-03-03</b:IssueDate>
  <b:Note>Replaces invoice no. 77 of 2024-12-01. Total 99.00</b:Note>
  <b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
  <a:AccountingSupplierParty><a:Party><a:PartyLegalEntity>
    <b:RegistrationName>Holzwerk Tannberg GmbH</b:RegistrationName>
  </a:PartyLegalEntity></a:Party></a:AccountingSupplierParty>
  <a:TaxTotal><b:TaxAmount currencyID="CHF">210.00</b:TaxAmount></a:TaxTotal>
  <a:TaxTotal><b:TaxAmount currencyID="EUR">225.03</b:TaxAmount></a:TaxTotal>
  <a:LegalMonetaryTotal>
    <b:TaxExclusiveAmount>1197</b:TaxExclusiveAmount><b:TaxInclusiveAmount>1422.03</b:TaxInclusiveAmount>
    <b:PrepaidAmount>400.000</b:PrepaidAmount><b:PayableAmount>1022.03</b:PayableAmount>
  </a:LegalMonetaryTotal>
  <a:InvoiceLine><b:LineExtensionAmount>1197</b:LineExtensionAmount><a:Item><b:Name>Tisch</b:Name></a:Item></a:InvoiceLine>
</Invoice>"""
CII = """<?xml version="1.0" encoding="UTF-8"?>
<CrossIndustryInvoice xmlns="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
  <ExchangedDocument>
    <ID>RE-2025/0412</ID><IssueDateTime><DateTimeString format="102">20250303</DateTimeString></IssueDateTime>
  </ExchangedDocument>
  <SupplyChainTradeTransaction>
    <IncludedSupplyChainTradeLineItem>
      <SpecifiedTradeProduct><Name>Tisch</Name></SpecifiedTradeProduct>
      <SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation>
        <LineTotalAmount>1197.00</LineTotalAmount>
      </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
    </IncludedSupplyChainTradeLineItem>
    <ApplicableHeaderTradeAgreement>
      <SellerTradeParty><Name>Holzwerk Tannberg GmbH</Name></SellerTradeParty>
    </ApplicableHeaderTradeAgreement>
    <ApplicableHeaderTradeSettlement>
      <InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
      <SpecifiedTradeSettlementHeaderMonetarySummation>
        <TaxBasisTotalAmount>1197.00</TaxBasisTotalAmount><TaxTotalAmount>225.03</TaxTotalAmount>
        <GrandTotalAmount>1422.03</GrandTotalAmount><TotalPrepaidAmount>400.00</TotalPrepaidAmount>
        <DuePayableAmount>1022.03</DuePayableAmount>
      </SpecifiedTradeSettlementHeaderMonetarySummation>
    </ApplicableHeaderTradeSettlement>
  </SupplyChainTradeTransaction>
</CrossIndustryInvoice>"""
WANTED = {
    "document_type": "invoice",
    "invoice_number": "RE-2025/0412",
    "date": "2025-03-03",
    "seller": "Holzwerk Tannberg GmbH",
    "currency": "EUR",
    "line_items": [{"description": "Tisch", "quantity": None, "unit_price": None, "amount": "1197"}],
    "net": "1197",
    "tax": "225.03",
    "total": "1422.03",
    "prepaid": "400",
    "amount_due": "1022.03",
}


def hybrid(page, xml):
    pdf, file = pypdfium2.PdfDocument(printed(page)), io.BytesIO()
    pdf.new_attachment("factur-x.xml").set_data(xml.encode())
    pdf.save(file)
    return file.getvalue()


def accepted(result):
    return {name: field["value"] for name, field in result.to_dict()["fields"].items() if field["status"] == "accepted"}


@pytest.mark.parametrize("locale", [None, "de"])
@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16"])
@pytest.mark.parametrize("xml", [UBL, CII], ids=["ubl", "cii"])
def test_an_xml_invoice_is_read_exactly(saved, xml, encoding, locale):
    result = tieout.extract(saved(xml.replace("UTF-8", encoding).encode(encoding), "invoice.xml"), locale=locale)
    assert (accepted(result), result.findings) == (WANTED, ())
    assert result.fields["total"].evidence[0].cell in ("//TaxInclusiveAmount", "//GrandTotalAmount")


def test_xml_that_does_not_add_up_is_flagged_though_it_leaves_zeros_out(saved):
    result = tieout.extract(saved(UBL.replace(">225.03<", ">225<"), "invoice.xml"))
    assert [finding.rule for finding in result.findings] == ["net_and_tax"]


def test_embedded_xml_is_one_more_agent(saved):
    result = tieout.extract(saved(hybrid(GERMAN, CII)))
    assert (WANTED.items() <= accepted(result).items(), result.findings) == (True, ())
    assert {"xml", "hints"} <= {reading["agent"] for reading in result.to_dict()["fields"]["total"]["readings"]}


@pytest.mark.parametrize(
    ("right", "wrong", "field"),
    [
        ("1.022,03", "1.022,04", "amount_due"),
        ("1.422,03", "4.122,03", "total"),
        ("0412", "0413", "invoice_number"),
        ("03.03.2025", "04.03.2025", "date"),
        ("Holzwerk Tannberg", "Holzhandel Talgrund", "seller"),
        ("€", "CHF", "currency"),
    ],
)
def test_a_page_that_differs_from_its_xml_is_a_finding(saved, right, wrong, field):
    result = tieout.extract(saved(hybrid(GERMAN.replace(right, wrong), CII)))
    (finding,) = (finding for finding in result.findings if finding.fields == (field,))
    assert field == "currency" or result.findings == (finding,)
    assert (finding.rule, finding.severity, result.fields[field].status) == ("einvoice_mismatch", "high", "review")
    assert result.to_dict()["fields"][field]["value"] == WANTED[field]
    assert [piece.page for piece in finding.evidence] == [1, None]


def test_damaged_embedded_xml_costs_only_itself(saved):
    result = tieout.extract(saved(hybrid(GERMAN, CII[:900])))
    assert (accepted(result)["total"], result.needs_review) == ("1422.03", True)
    assert [finding.rule for finding in result.findings] == ["unread_attachment"]


@pytest.mark.parametrize(
    ("xml", "cause"),
    [(UBL[:500], "not valid XML"), (UBL.replace("<Invoice ", '<!DOCTYPE i [<!ENTITY e "1">]><Invoice '), "entities")],
    ids=["cut off", "entities"],
)
def test_bad_xml_is_refused_with_its_cause(saved, xml, cause):
    with pytest.raises(tieout.TieoutError, match=rf"invoice\.xml: .*{cause}"):
        tieout.extract(saved(xml, "invoice.xml"))
