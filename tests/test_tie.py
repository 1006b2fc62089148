"""Ticking and tying a report."""

from decimal import Decimal

import pytest
from example_accounts import books, markdown, misprinted, printed
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout

REPORT, NOW, LAST = markdown(), books(2024, 0), books(2023, 0)
INCOME, BALANCE, FLOWS = "Statements of Income", "Balance Sheets", "Statements of Cash Flows"


def tied(text, prior=None):
    return tieout.tie(tieout.Text(text, name="report.md"), prior and tieout.Text(prior, name="prior.md"))


def table(*rows):
    lines = [f"| {row} |" for row in rows]
    return "\n".join([lines[0], "|---" * (rows[0].count("|") + 1) + "|", *lines[1:]])


def failures(result):
    return {(tie.kind, tie.label) for tie in result.failed}


def blamed(result):
    return [finding.evidence[0].text for finding in result.findings if finding.rule == "wrong_figure"]


def test_a_sound_report_ties_and_says_what_it_left():
    result = tied(REPORT)
    assert (result.ok, result.findings) == (True, ())
    held = {(tie.kind, tie.label) for tie in result.ties}
    assert held >= {("foot", label) for label in ("Gross profit", "Income before income taxes", "Total assets")}
    assert held >= {("cross-foot", "Services"), ("agree", "Total inventories"), ("agree", "Gross profit")}
    assert [one.title for one in result.coverage.untied_tables] == ["Note 3. Useful lives"]
    assert result.coverage.figures - result.coverage.tied == 6
    assert result.coverage.tied_in_text == result.coverage.figures_in_text == 4


def test_a_tie_gives_its_figures_in_base_units_and_every_place():
    text, figure = misprinted(REPORT, BALANCE, "Accounts receivable", 700)
    [tie] = [one for one in tied(text).to_dict()["ties"] if not one["holds"]]
    assert (tie["kind"], tie["label"]) == ("foot", "Total current assets")
    assert (tie["printed"], tie["expected"]) == (str(NOW["Current"] * 1000), str((NOW["Current"] + 700) * 1000))
    terms = [printed(NOW["Cash"]), figure, printed(NOW["Inventories"])]
    assert [piece["text"] for piece in tie["evidence"]] == [printed(NOW["Current"]), *terms]


@pytest.mark.parametrize(
    ("under", "label", "column", "failing"),
    [
        (INCOME, "Gross profit", 2, {("foot", "Gross profit"), ("foot", "Operating income")}),
        (BALANCE, "Inventories", 1, {("foot", "Total current assets"), ("agree", "Total inventories")}),
        (BALANCE, "Total liabilities", 1, {("foot", "Total liabilities"), ("foot", "Total liabilities and equity")}),
        (FLOWS, "Net income", 1, {("foot", "Net cash provided by operating activities"), ("agree", "Net income")}),
        ("Note 2", "Services", 1, {("foot", "Total revenue"), ("cross-foot", "Services")}),
    ],
)
def test_the_figure_that_failing_ties_share_is_named_with_its_mend(under, label, column, failing):
    text, figure = misprinted(REPORT, under, label, 1_370, column)
    right = misprinted(REPORT, under, label, 0, column)[1]
    result = tied(text)
    assert (failures(result), blamed(result)) == (failing, [figure])
    assert f"where {right} would mend 2 ties" in result.findings[0].message


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 10**6), st.data())
def test_any_wrong_figure_in_any_statement_fails_a_tie_and_no_right_one_does(seed, data):
    text, under = markdown(seed=seed), data.draw(st.sampled_from([INCOME, BALANCE, FLOWS]))
    rows = text[text.index(under) :].split("\n\n")[2].splitlines()[2:]
    label = data.draw(st.sampled_from([row.split("|")[1].strip() for row in rows if ":" not in row]))
    spoilt, figure = misprinted(text, under, label, data.draw(st.integers(20, 290)), data.draw(st.integers(1, 2)))
    assert tied(text).ok
    assert figure in [piece.text for tie in tied(spoilt).failed for piece in tie.evidence]


def test_a_sum_is_found_although_every_column_is_wrong():
    text = misprinted(misprinted(REPORT, BALANCE, "Accounts payable", 450)[0], BALANCE, "Long-term debt", -270, 2)[0]
    assert [tie.label for tie in tied(text).failed] == ["Total liabilities"] * 2


def test_a_subtotal_with_no_such_label_is_footed():
    parts = "Raw materials | 412 | 371", "Work in process | 2,064 | 1,498", "Finished goods | 1,187 | 902"
    above, below = (
        ("Cash | 3,518 | 3,127", "Receivables | 1,873 | 1,760"),
        ("Prepaid | 263 | 318", "Total | 9,317 | 7,976"),
    )
    result = tied(table(" | 2024 | 2023", *above, *parts, "Inventories | 3,636 | 2,771", *below))
    assert (failures(result), blamed(result)) == ({("foot", "Inventories")}, ["3,636"])


def test_roll_forwards_with_small_movements_add_up_to_their_total():
    def rolled(name, opening, moved, closing):
        return (
            f"{name}: | | ",
            f"Balance at beginning of period | {opening}",
            f"Other | {moved}",
            f"Balance at end of period | {closing}",
        )

    capital = rolled("Paid-in capital", "7,310 | 7,284", "— | (3)", "7,310 | 7,281")
    earnings = rolled("Retained earnings", "41,265 | 38,902", "2,118 | 1,740", "43,383 | 40,642")
    result = tied(table(" | 2024 | 2023", *capital, *earnings, "Total equity | 50,693 | 47,923"))
    assert result.counts["foot"] == (6, 0)


def test_an_opening_balance_must_be_the_last_closing_one():
    text = misprinted(REPORT, FLOWS, "Cash and cash equivalents at beginning of year", 412)[0]
    assert ("agree", "Cash and cash equivalents at beginning of year") in failures(tied(text))


def test_a_note_that_foots_but_was_not_brought_up_to_date_fails():
    text = misprinted(misprinted(REPORT, "Note 1", "Raw materials", 333)[0], "Note 1", "Total inventories", 333)[0]
    assert failures(tied(text)) == {("agree", "Total inventories")}


def test_a_balance_sheet_whose_sides_foot_but_differ_fails():
    text = REPORT
    for label in ("Retained earnings", "Total equity", "Total liabilities and equity"):
        text = misprinted(text, BALANCE, label, 1_234)[0]
    assert failures(tied(text)) == {("agree", "Total liabilities and equity")}


def test_a_change_and_a_percentage_are_recomputed():
    growth = f"{100 * NOW['Software'] / LAST['Software'] - 100:.1f}%"
    [tie] = tied(REPORT.replace(f"| {growth} |", f"| {float(growth[:-1]) + 2:.1f}% |")).failed
    assert (tie.kind, tie.label, round(tie.expected, 1)) == ("cross-foot", "Software", Decimal(growth[:-1]))
    text, figure = misprinted(REPORT, "Item 7", "Sensors", 110, 3)
    assert blamed(tied(text)) == [figure]


@pytest.mark.parametrize("key", ["Revenue", "Gross profit"])
def test_a_sentence_that_differs_from_the_statements_fails(key):
    right, wrong = (f"${NOW[key] / 1000 + more:.1f} million" for more in (0, 2.3))
    result = tied(REPORT.replace(right, wrong))
    assert [(tie.kind, tie.evidence[0].text, tie.expected) for tie in result.failed] == [
        ("agree", wrong, NOW[key] * 1000)
    ]


def test_a_sentence_about_something_else_is_left_alone():
    aside = f"Revenue, excluding the sold unit, was ${NOW['Revenue'] / 1000 - 3:.1f} million in 2024.\n\n## Note 1"
    assert tied(REPORT.replace("## Note 1", aside)).ok


@pytest.mark.parametrize(
    ("total", "ok"), [(226, True), (227, True), (228, True), (229, False), (262, False), (300, False)]
)
def test_tolerance_is_the_printed_precision_even_in_one_small_column(total, ok):
    result = tied(table("Item | 2024", "Rent | 120", "Heating | 75", "Water | 31", f"Total | {total}"))
    assert [tie.holds for tie in result.ties] == [ok]


@pytest.mark.parametrize(("count", "off"), [(90, 0), (90, 400), (600, 0), (600, 400)])
def test_a_long_list_is_footed(count, off):
    amounts = [1_000 + at * at % 977 for at in range(count)]
    rows = (f"Supplier {at} | {amount:,}" for at, amount in enumerate(amounts))
    result = tied(table("Supplier | Balance", *rows, f"Total | {sum(amounts) + off:,}"))
    assert [(tie.holds, len(tie.evidence)) for tie in result.ties if tie.label.startswith("Total")] == [
        (not off, count + 1)
    ]


def test_what_need_not_add_up_does_not_fail():
    options = ("Granted | 1,840 | 52.10", "Exercised | (2,215) | 31.75", "Forfeited | (310) | 44.20")
    opening, closing = (
        "Outstanding at January 1, 2024 | 12,430 | 38.40",
        "Outstanding at December 31, 2024 | 11,745 | 41.65",
    )
    unknown = ("North | 4,210 | 3,980", "South | 2,655 | 2,470", "Other | 318 | n/m", "Total | 7,183 | 6,731")
    first, second = table(" | Options | Average price", opening, *options, closing), table(" | 2024 | 2023", *unknown)
    result = tied(f"{first}\n\n# Sales\n\n{second}")
    assert [(tie.holds, tie.evidence[0].text) for tie in result.ties] == [(True, "11,745"), (True, "7,183")]


def test_a_text_with_nothing_to_tie_says_so():
    assert [finding.rule for finding in tied("We had a good year.").findings] == ["nothing_tied"]


def test_comparatives_are_restated_or_reclassified_with_both_places():
    earlier = markdown(2023)
    assert tied(REPORT, earlier).counts["prior"][0] > 35
    assert tied(REPORT, earlier).ok
    for label, change in (("Research and development", 400), ("Selling and administrative", -400)):
        earlier = misprinted(earlier, INCOME, label, change)[0]
    for label in ("Income tax expense", "Net income"):
        earlier = misprinted(earlier, INCOME, label, 55 if "tax" in label else -55)[0]
    failed = tied(REPORT, earlier).failed
    assert [(tie.label, tie.change) for tie in failed] == [
        ("Research and development", "reclassified"),
        ("Selling and administrative", "reclassified"),
        ("Income tax expense", "restated"),
        ("Net income", "restated"),
    ]
    assert [piece.source for piece in failed[0].evidence] == ["report.md", "prior.md"]


@pytest.mark.parametrize(
    ("prior", "cause"), [(markdown(2025), "swap the two"), (markdown(2023, 1, "Oakmere Foods Inc."), "the same entity")]
)
def test_the_wrong_earlier_report_is_refused(prior, cause):
    with pytest.raises(tieout.TieoutError, match=cause):
        tied(REPORT, prior)


def test_an_earlier_report_with_no_period_in_common_is_a_finding():
    assert [finding.rule for finding in tied(REPORT, markdown(2020)).findings] == ["no_comparatives"]
