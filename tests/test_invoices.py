import io
from decimal import Decimal
from importlib.util import find_spec

import pypdfium2
import pytest
from example_bills import BILLS, GERMAN, printed
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout


def values(result, status="accepted"):
    return {name: field["value"] for name, field in result.to_dict()["fields"].items() if field["status"] == status}


def rules(result):
    return [finding.rule for finding in result.findings]


@pytest.mark.parametrize("form", [printed, str], ids=["pdf", "text"])
@pytest.mark.parametrize("name", BILLS)
def test_a_bill_is_detected_and_read_without_a_template(saved, name, form):
    layout, wanted = BILLS[name]
    result = tieout.extract(saved(form(layout), "bill"))
    assert result.schema == "invoice"
    assert dict(pair.split("=") for pair in wanted.split("; ")).items() <= values(result).items()


@pytest.mark.parametrize("name", [name for name in BILLS if name != "unknown words"])
def test_a_sound_bill_has_no_findings(saved, name):
    assert not tieout.extract(saved(printed(BILLS[name][0]))).findings


def test_a_total_that_only_arithmetic_points_to_is_for_review(saved):
    assert values(tieout.extract(saved(printed(BILLS["unknown words"][0]))), "review")["total"] == "514.55"


def test_items_keep_their_columns_and_units(saved):
    items = tieout.extract(saved(printed(GERMAN))).to_dict()["fields"]["line_items"]
    assert items["status"] == "accepted"
    assert items["value"][1] == {"description": "Montage", "quantity": "3.5", "unit_price": "62", "amount": "217"}
    assert items["units"] == [{"unit_price": "EUR", "amount": "EUR"}] * 3


def test_items_go_on_over_a_page_break_without_the_sum_carried_forward(saved):
    items = tieout.extract(saved(printed(BILLS["two pages"][0]))).fields["line_items"]
    assert [item["amount"] for item in items.value] == [98, 12, 15]


def test_taxes_at_several_rates_are_added_by_a_shown_program(saved):
    tax = tieout.extract(saved(printed(GERMAN))).fields["tax"]
    assert (tax.program, [piece.text for piece in tax.evidence]) == ("223.63 + 1.4", ["223,63 €", "1,40 €"])


@pytest.mark.parametrize(
    ("right", "wrong", "rule", "field"),
    [
        ("1.422,03", "1.442,03", "net_and_tax", "total"),
        ("1.022,03", "1.122,03", "prepayment", "amount_due"),
        ("217,00", "271,00", "lines", "line_items"),
    ],
)
def test_a_figure_that_does_not_add_up_is_for_review(saved, right, wrong, rule, field):
    result = tieout.extract(saved(printed(GERMAN.replace(right, wrong))))
    assert rule in rules(result)
    assert result.fields[field].status == "review"


def test_a_subtotal_does_not_take_the_totals_place_because_the_lines_add_up_to_it(saved):
    bill = """
Rechnung 4471 vom 02.05.2025
Leistung          Menge                 Betrag
Wartung           1                     100,00
Summe                                   100,00
Abgabe                                   19,00
Gesamtbetrag                            119,00
"""
    assert tieout.extract(saved(printed(bill))).fields["total"].value == 119


def test_an_article_number_is_not_a_currency(saved):
    assert "currency" not in values(tieout.extract(saved(printed("Invoice 4471\nCable RS232   12.00\nTotal   12.00"))))


@pytest.mark.parametrize(
    ("line", "field", "rule", "locale", "settled"),
    [
        ("Invoice date: 03/04/2025\nTotal: $12.50", "date", "ambiguous_date", "en-GB", "2025-04-03"),
        ("Invoice date: 03/04/2025\nTotal: $12.50", "date", "ambiguous_date", "en-US", "2025-03-04"),
        ("Invoice date: 2025-04-03\nTotal: 1.234", "total", "ambiguous_number", "de", "1234"),
        ("Invoice date: 2025-04-03\nTotal: 1.234", "total", "ambiguous_number", "en", "1.234"),
    ],
)
def test_a_value_that_hangs_on_a_guess_is_flagged_until_a_locale_settles_it(saved, line, field, rule, locale, settled):
    path = saved(printed(f"Invoice no. 4471\n{line}"))
    result = tieout.extract(path)
    assert list(values(result, "review")) in ([field], [field, "amount_due"])
    assert any(f.rule == rule and f.fields == (field,) and "--locale" in f.suggestion for f in result.findings)
    assert values(tieout.extract(path, locale=locale))[field] == settled


def test_a_document_of_no_known_kind_says_so(saved):
    with pytest.raises(tieout.TieoutError, match=r"does not look like.*tieout show"):
        tieout.extract(saved(printed("Minutes of the garden club\nThe total due in tax was 12.50.")))


def test_audit_catches_a_total_that_is_a_cent_off(saved):
    result = tieout.audit({"total": "1422.04", "net": 1197, "currency": "EUR"}, saved(printed(GERMAN)))
    assert (list(values(result, "review")), list(values(result))) == (["total"], ["net", "currency"])


def test_a_photographed_receipt_is_read(saved, require):
    require(find_spec("rapidocr"), "the ocr extra is not installed")
    picture, file = pypdfium2.PdfDocument(printed(BILLS["till"][0]))[0].render(scale=2.5).to_pil(), io.BytesIO()
    picture.crop((60, 160, 800, 620)).convert("L").save(file, "JPEG")
    assert tieout.extract(saved(file.getvalue(), "receipt.jpg")).fields["total"].value == Decimal("5.35")


WORDS = ["Total", "VAT", "Invoice", "No.", "Date", "Qty", "Amount", "Description", "Rounding", "Paid", "AB", "€", "$"]
SIGNS = ["12.50", "0.00", "1,234", "-3", "19%", "03/04/2025", "#", ":", "/", "(", ")", "-", " ", "   ", "\n", "\n\n"]


@settings(max_examples=60)
@given(parts=st.lists(st.sampled_from(WORDS + SIGNS), min_size=5, max_size=60))
def test_no_text_breaks_an_agent_or_yields_evidence_that_is_not_printed(tmp_path_factory, parts):
    path, text = tmp_path_factory.getbasetemp() / "fuzz.txt", "Bill\n" + " ".join(parts)
    path.write_text(text, encoding="utf-8")
    result = tieout.extract(path, "invoice")
    assert "agent_failed" not in rules(result)
    assert all("".join(e.text.split()) in "".join(text.split()) for f in result.fields.values() for e in f.evidence)
