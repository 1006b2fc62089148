"""A figure that only stands near what a claim means does not support it."""

import pytest
from saved_as import facts_of, markdown

import tieout

REPORT = f"""# Acme Inc. annual report 2024

The budget for advertising was $5 million in 2024. Adjusted EBITDA was $7 million in 2024.
We expect research costs of $9 million in 2024. Rent was $6 million in 2024, above the forecast of $4 million.
Capital expenditure in Cloud was $12 million in 2024.

## Income statement

{markdown([["(in millions of dollars)", "2024"], ["Revenue", "1,000"], ["Expenses", "930"], ["Net income", "70"]])}

## Segments

{markdown([["(in millions of dollars)", "Cloud segment", "Devices segment"], ["Revenue", "600", "400"]])}
"""


@pytest.fixture(scope="module")
def report():
    return tieout.load(tieout.Text(REPORT))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("The advertising budget was $5 million", "Advertising was $5 million"),
        ("Adjusted EBITDA was $7 million", "EBITDA was $7 million"),
        ("Research costs are expected to be $9 million", "Research costs were $9 million"),
        ("Rent was $6 million", "Rent was $4 million"),
        ("Cloud's capital expenditure was $12 million", "Capital expenditure was $12 million"),
    ],
)
def test_a_sentences_scenario_basis_and_part_count(report, true, false):
    assert [tieout.check(f"{claim} in 2024.", report).ok for claim in (true, false)] == [True, False]


@pytest.mark.parametrize(
    ("row", "values"),
    [("Rents,1,200,1300", []), ("Rents, gross,900,950", []), ("Rents,90,95,see the lease", ["90", "95"])],
)
def test_a_row_with_more_cells_than_headers_gives_no_piece_of_a_figure(row, values):
    content = f"Item,2023,2024\nFees,70,80\n{row}\nWages,5,6\n"
    assert [fact[2] for fact in facts_of(content, name="a.csv")] == ["70", "80", *values, "5", "6"]


def test_a_question_for_a_non_gaap_figure():
    rows = [["USD", "2024"], ["Operating income", "500"], ["Non-GAAP operating income", "620"], ["Rent", "7"]]
    assert (
        tieout.Conversation(tieout.Text(markdown(rows))).ask("What was non-GAAP operating income in 2024?").value == 620
    )


@pytest.mark.parametrize(
    ("second", "unit"),
    [
        (("60.0", "40.0", "100.0"), "percent"),
        (("60", "40"), "percent"),
        (("70.0", "30.0", "100.0"), "USD"),
        (("$1.50", "1.00", "$2.50"), "USD/share"),
        (("£6.0", "£4.0", "£10.0"), "GBP"),
    ],
)
def test_shares_with_no_sign_are_told_by_their_arithmetic(second, unit):
    rows = zip(("Hardware", "Services", "Total"), ("600", "400", "1,000"), second, strict=False)
    facts = facts_of(markdown([["(in millions of dollars)", "2024", "2024"], *map(list, rows)]))
    assert [fact[3] for fact in facts[:2]] == ["USD", unit]
