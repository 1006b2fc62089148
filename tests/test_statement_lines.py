"""Lines that are easily taken for others: in a subtotal that fails, under another name, or beside their shares."""

import pytest
from typeset import Typesetter

import tieout

COSTS = [("Cost of sales", "2,900", "2,700"), ("Research and development", "700", "650"), ("Net income", "410", "380")]


def statement(title, rows):
    pdf = Typesetter()
    pdf.title(title)
    pdf.row("", "2024", "2023", bold=True)
    for row in rows:
        pdf.row(*row)
    return pdf.finish()


@pytest.mark.parametrize(
    ("rows", "revenue"),
    [
        ([("Product revenues, net", "4,890", "4,400")], 4890),
        ([("Net product sales", "4,890", "4,400")], 4890),
        ([("Revenue from subscriptions", "4,890", "4,400")], 4890),
        ([("Product revenues, net", "4,890", "4,400"), ("Royalties", "110", "90")], None),
        ([("Product revenues", "4,890", "4,400"), ("Other", "110", "90"), ("Total revenues", "5,000", "4,490")], 5000),
    ],
)
def test_the_only_kind_of_revenue_is_the_revenue(saved, rows, revenue):
    path = saved(statement("Consolidated Statements of Income", [*rows, *COSTS]))
    assert tieout.extract(path, "annual-report").fields["revenue"].value == revenue


def test_a_figure_in_a_failing_subtotal_is_reviewed_unless_something_else_confirms_it(saved):
    rows = [
        ("Cash and cash equivalents", "1,250", "1,100"),
        ("Inventories", "3,640", "3,200"),  # it should be 3,460
        ("Total current assets", "4,710", "4,300"),
        ("Property and equipment", "2,000", "1,900"),
        ("Total assets", "6,710", "6,200"),
    ]
    fields = tieout.extract(saved(statement("Consolidated Balance Sheets", rows)), "annual-report").fields
    statuses = [fields[name].status for name in ("cash", "inventories", "current_assets", "total_assets")]
    assert statuses == ["review", "review", "accepted", "accepted"]


@pytest.mark.parametrize(
    ("question", "value"),
    [("What was the current portion of long-term debt?", 140), ("What was total liabilities and equity?", 6710)],
)
def test_a_question_that_is_a_lines_label_gets_that_line(saved, question, value):
    rows = [
        ("Current portion of long-term debt", "140", "120"),
        ("Long-term debt", "3,570", "3,280"),
        ("Total liabilities", "3,710", "3,400"),
        ("Total equity", "3,000", "2,800"),
        ("Total liabilities and equity", "6,710", "6,200"),
    ]
    answer = tieout.Conversation(saved(statement("Consolidated Balance Sheets", rows))).ask(question)
    assert answer.value == value


def test_unsigned_shares_of_a_total_that_is_not_printed_are_no_amounts():
    table = tieout.Text("| $ million | 2024 | 2024 |\n|---|---|---|\n| Pumps | 560 | 41.2 |\n| Valves | 310 | 22.8 |\n")
    assert [tieout.check(f"Pumps were ${value} million in 2024.", table).ok for value in (560, 41.2)] == [True, False]


def test_one_year_does_not_settle_a_question_about_every_year(saved):
    path = saved(statement("Consolidated Statements of Income", [("Revenue", "4,890", "4,400"), *COSTS]))
    assert tieout.Conversation(path).ask("Has revenue ever been below 4,500?").status != "answered"


def test_a_page_that_only_says_whose_statements_follow_tells_the_parent_from_the_group(saved):
    pdf = Typesetter()
    for whose, *revenues in (("Moderbolaget", "617", "550"), ("Koncernen", "934", "810")):
        pdf.title(whose)
        pdf.page()
        pdf.title("Resultaträkning")
        pdf.row("", "2024", "2023", bold=True)
        for row in (("Nettoomsättning", *revenues), ("Personal", "-300", "-280"), ("Ränta", "-40", "-30")):
            pdf.row(*row)
        pdf.page()
    report = tieout.load(saved(pdf.finish()))
    claims = ("Nettoomsättningen var 934.", "Moderbolagets nettoomsättning var 617.", "Nettoomsättningen var 617.")
    assert [tieout.check(claim, report).ok for claim in claims] == [True, True, False]
