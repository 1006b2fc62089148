"""Pence and cents, lakhs and crores, dinars, and signs that several currencies share."""

import pytest
from saved_as import facts_of, findings_of, markdown

import tieout


def amounts(rows, before=""):
    return [fact[2:] for fact in facts_of(before + markdown(rows))]


@pytest.mark.parametrize(
    ("rows", "unit"),
    [
        ([["Earnings per share (pence)", "41.6"]], "GBP/share"),
        ([["Earnings per share (p)", "41.6"]], "GBP/share"),
        ([["Earnings per share", "41.6p"]], "GBP/share"),
        ([["Earnings per share (US cents)", "41.6"]], "USD/share"),
        ([["Earnings per share, in pence", ""], ["Basic", "41.6"]], "GBP/share"),
    ],
)
def test_hundredths_in_a_table_of_thousands(rows, unit):
    found = amounts([["GBP thousands", "2024"], ["Revenue", "48,215"], *rows])
    assert found == [("48215000", "GBP"), ("0.416", unit)]


def test_a_column_of_pence_and_a_footnote_that_is_none():
    assert amounts([["", "2024 £m", "2024 pence per share"], ["Dividend", "3.5", "12.5"]])[1] == ("0.125", "GBP/share")
    assert amounts([["GBP", "2024"], ["Other costs (c)", "41.6"]]) == [("41.6", "GBP")]


@pytest.mark.parametrize(
    ("claim", "verdict"), [("41.6p", "supported"), ("£0.416", "supported"), ("£41.60", "contradicted")]
)
def test_pence_in_a_draft(saved, claim, verdict):
    rows = [["GBP thousands", "2024"], ["Revenue", "48,215"], ["Basic earnings per share (pence)", "41.6"]]
    source = saved("# Income statement\n\n" + markdown(rows), "report.md")
    assert tieout.check(f"Basic earnings per share were {claim} in 2024.", source).claims[0].verdict == verdict


@pytest.mark.parametrize(
    ("header", "cell"),
    [("(₹ in lakhs)", "1,250.00"), ("Rs. in Cr.", "12.50"), ("INR crore", "12.5"), ("INR", "12.50 Cr")],
)
def test_lakhs_and_crores(header, cell):
    assert amounts([[header, "2024"], ["Revenue", cell]]) == [("125000000", "INR")]


def test_cr_is_a_crore_in_a_sentence_and_a_side_in_an_account():
    assert facts_of("Revenue was Rs 12.5 cr in 2024.")[0][2:] == ("125000000", "INR")
    assert [value for value, _ in amounts([["INR", "2024"], ["Wages", "12.50 Cr"], ["Rent", "3.00 dr"]])] == [
        "12.5",
        "-3",
    ]


def test_dinars_have_three_decimals_and_a_malaysian_company_is_none():
    assert (facts_of("The fee was KWD 125.750.")[0][2:], findings_of("The fee was KWD 125.750.")) == (
        ("125.75", "KWD"),
        {},
    )
    assert facts_of("We paid Alder Sdn Bhd 1,250 in fees.")[0][2:] == ("1250", None)


def test_a_shared_sign_is_the_tables_own_currency():
    rows = [["", "2024"], ["Revenue", "$50"]]
    assert amounts(rows, "(in thousands of Canadian dollars)\n\n") == [("50000", "CAD")]


def test_a_column_of_currencies_rules_its_row_but_not_a_conversion():
    content = "Item,Currency,Amount\nRents,AUD,$50\nFees,EUR,$7\n"
    assert [fact[3] for fact in facts_of(content)] == ["AUD", "EUR"]
    assert findings_of(content)["currency_conflict"].endswith("“$7” (C3).")
    converted = "Item,Currency,Amount,Amount (USD),Booked\nRents,EUR,50,55,$55\nFees,EUR,7,8,$8\n"
    assert [fact[3] for fact in facts_of(converted)][:3] == ["EUR", "USD", "USD"]
