"""English statements, as in a 10-K."""

from datetime import date
from decimal import Decimal

import pytest
from example_filing import INCOME, filing

import tieout


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    path = tmp_path_factory.mktemp("filing") / "10-k.pdf"
    path.write_bytes(filing())
    return tieout.extract(path)


def test_the_main_lines_are_read_in_base_units(result):
    millions = {
        "revenue": 1234,
        "operating_result": 172,
        "net_result": 118,
        "cash": 210,
        "total_assets": 2350,
        "total_equity": 1090,
        "operating_cash_flow": 205,
        "investing_cash_flow": -96,
    }
    assert result.schema == "annual-report"
    assert {name: result.fields[name].value / 10**6 for name in millions} == millions
    assert {result.fields[name].unit for name in millions} == {"USD"}
    assert result.fields["fiscal_year_end"].value == date(2024, 6, 30)
    assert (result.findings, result.needs_review) == ((), False)


def test_millions_do_not_reach_amounts_per_share(result):
    assert result.fields["earnings_per_share"].value == Decimal("2.28")


def test_total_liabilities_are_derived_where_no_line_has_them(result):
    liabilities = result.fields["total_liabilities"]
    assert (liabilities.value, liabilities.derived) == (1_260_000_000, True)


def test_diluted_may_be_a_heading_and_the_tax_an_expense(saved):
    income = [(label.replace("before income taxes", "before income tax expense"), *cells) for label, *cells in INCOME]
    basic, diluted = (("Net income attributable to shareholders", *row[1:]) for row in INCOME[-2:])
    income[-3:] = ("Basic earnings per share:",), basic, ("Diluted earnings per share:",), diluted
    fields = tieout.extract(saved(filing(income=income))).fields
    assert (fields["earnings_per_share"].value, fields["result_before_tax"].value) == (Decimal("2.28"), 155_000_000)
