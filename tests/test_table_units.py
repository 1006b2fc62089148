"""What a table's headers and labels say about its figures, and which numbers are no figures."""

import pytest
from example_bills import printed
from saved_as import facts_of, markdown

BODY = [["Revenue", "1,200", "1,100"], ["Costs", "800", "700"]]


@pytest.mark.parametrize(
    "table",
    [
        markdown([["$000s", "2024", "2023"], *BODY]),
        markdown([["", "2024", "2023"], ["", "$000", "$000"], *BODY]),
        "(in thousands)\n\n" + markdown([["", "2024", "2023"], ["", "$", "$"], *BODY]),
        "(in thousands)\n\n" + markdown([["$", "2024", "2023"], *BODY]),
    ],
    ids=["in the corner", "under the years", "a sign under the years", "a sign in the corner"],
)
def test_a_currency_in_a_header_keeps_the_scale(table):
    assert [fact[:3] for fact in facts_of(table)] == [
        ("Revenue", "2024", "1200000"),
        ("Revenue", "2023", "1100000"),
        ("Costs", "2024", "800000"),
        ("Costs", "2023", "700000"),
    ]


@pytest.mark.parametrize(
    ("label", "cell", "value", "unit"),
    [
        ("Employees", "812", "812", "items"),
        ("Headcount at year end", "812", "812", "items"),
        ("Medelantal anställda", "812", "812", "items"),
        ("Employee benefits", "812", "812000000", "USD"),
        ("Margin", "+2 pp", "2", "percent"),
        ("Margin", "(1.5) pp", "-1.5", "percent"),
    ],
)
def test_counts_and_points_are_no_money(label, cell, value, unit):
    table = "(in millions of dollars)\n\n" + markdown([["", "2024", "2023"], BODY[0], [label, cell, cell]])
    assert facts_of(table)[-1] == (label, "2023", value, unit)


@pytest.mark.parametrize(
    "contents",
    [
        markdown([["Section", "Page"], ["Business", "4"], ["Risks", "10"]]),
        "Contents\n\nBusiness .......... 4\nRisks ....... 10\nPeople ....... 22\n",
        printed("Resultaträkning        4\nBalansräkning          5\nNoter                  7"),
    ],
    ids=["by its header", "by its title", "by its rows"],
)
def test_a_table_of_contents_has_no_facts(contents):
    assert facts_of(contents) == []


def test_a_list_that_only_counts_up_keeps_its_facts():
    assert len(facts_of(printed("Studios        4\nShops          5\nGarages        7"))) == 3


@pytest.mark.parametrize(
    ("rows", "value", "unit"),
    [
        ([["Percent of sales:", "", ""], ["Wages", "59.8%", "59.0%"], ["Freight", "14.6", "14.3"]], "14.3", "percent"),
        ([["Percent of sales:", "", ""], ["Wages", "9%", "8%"], ["Freight", "$14", "$13"]], "13000000", "USD"),
        ([["Other:", "", ""], ["Margin", "59.8%", "59.0%"], ["Freight", "14.6", "14.3"]], "14300000", "USD"),
        ([["Dividends per 4K common share", "5.44", "4.70"]], "4.7", "USD/share"),
        ([["Shares used in computing earnings per share:", "", ""], ["Basic", "487", "494"]], "494000000", "shares"),
    ],
)
def test_headings_speak_for_their_rows(rows, value, unit):
    table = "(in millions of dollars)\n\n" + markdown([["", "2024", "2023"], BODY[0], *rows])
    assert facts_of(table)[-1][2:] == (value, unit)
