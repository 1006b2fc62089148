"""Entities, parts, bases and scenarios; and one fact in several places or reports."""

import json

import pytest
from saved_as import markdown

import tieout


def statement(title, headers, *rows, caption="(in millions of dollars)"):
    return f"## {title}\n\n{caption}\n\n{markdown([['', *headers], *rows])}\n\n"


def annual(name, year, *columns):
    rows = zip(("Revenue", "Operating income", "Net income"), *columns, strict=True)
    headers = [f"Year ended December 31, {year - back}" for back in range(len(columns))]
    return f"# {name} Annual Report {year}\n\n" + statement("Consolidated Statements of Income", headers, *rows)


@pytest.fixture
def show(saved, command):
    return lambda text, name="report.md": json.loads(command("show", saved(text, name), "--json").stdout)


@pytest.mark.parametrize(
    ("title", "entity"),
    [
        ("# Quillon Reports Second-Quarter 2024 Results", "Quillon"),
        ("# Quillon Marine AB (publ) – delårsrapport januari–juni 2024", "Quillon Marine AB (publ)"),
        ("# Geschäftsbericht 2024 Quillon Werke GmbH", "Quillon Werke GmbH"),
        ("Årsredovisning för Brf Kastanjen 4", "Brf Kastanjen 4"),
        ("# Consolidated results", None),
        ("# Sales by region", None),
    ],
)
def test_the_entity_comes_from_the_title_and_never_from_the_files_name(show, title, entity):
    assert show(f"{title}\n\nRevenue was 5 million.\n", "othername.md")["entity"] == entity


@pytest.mark.parametrize(
    ("sentence", "holds"),
    [
        ("Quillon's revenue was $512 million in 2024.", True),
        ("HVM had revenue of $930 million in 2024.", True),
        ("Quillon's revenue was $930 million in 2024.", False),
        ("Revenue was $512 million at Harrow Vale and $930 million at Quillon.", False),
        ("Quillon had a good year. Its revenue was $930 million.", False),
    ],
)
def test_one_companys_figures_do_not_pass_as_anothers(saved, sentence, holds):
    one = saved(annual("Quillon Inc.", 2024, ("512", "61", "44")), "a.md")
    other = saved(annual("Harrow Vale Mills plc", 2024, ("930", "88", "57")), "b.md")
    assert tieout.check(sentence, [one, other]).ok == tieout.check(sentence, [other, one]).ok == holds


@pytest.mark.parametrize(
    ("header", "dimensions"),
    [
        ("Budget 2024", {"scenario": "budget"}),
        ("Prognos 2024", {"scenario": "forecast"}),
        ("2024E", {"scenario": "forecast"}),
        ("Actual 2024", {}),
        ("2024 Non-GAAP", {"basis": "adjusted"}),
        ("2024 at constant currency", {"basis": "constant currency"}),
        ("2024 pro forma", {"basis": "pro forma"}),
        ("Moderbolaget 2024", {"part": "parent company"}),
        ("Koncernen 2024", {}),
    ],
)
def test_a_header_gives_basis_scenario_and_part(show, header, dimensions):
    [fact, _] = show(markdown([["", header, "2023"], ["Revenue", "1,300", "1,100"]]))["facts"]
    assert (fact["period"], fact["concept"], fact["dimensions"]) == ("2024", "revenue", dimensions)


def test_a_budget_is_not_the_actual_figure(saved):
    source = saved("Item,Budget 2024,Actual 2024\nRevenue,8100,7650\nNet income,940,725\n", "plan.csv")
    claims = ("Revenue was 7,650 in 2024.", "The revenue budget for 2024 was 8,100.", "Revenue was 8,100 in 2024.")
    assert [tieout.check(claim, source).ok for claim in claims] == [True, True, False]
    only_budget = saved("Item,Budget 2024\nRevenue,8100\nNet income,940\n", "budget.csv")
    assert tieout.Conversation(only_budget).ask("What was revenue in 2024?").status == "not_in_data"


def test_half_a_year_is_not_the_year(saved):
    source = saved(markdown([["EUR million", "H1 2024", "H1 2023"], ["Revenue", "264", "231"]]), "half.md")
    assert tieout.check("Revenue was EUR 264 million in the first half of 2024.", source).ok
    assert not tieout.check("Revenue was EUR 264 million in 2024.", source).ok
    assert tieout.Conversation(source).ask("What was revenue in 2024?").status == "not_in_data"


def test_group_and_parent_columns(saved):
    headers = ("Group 2024", "Group 2023", "Parent 2024", "Parent 2023")
    rows = [("Revenue", "910", "850", "120", "115"), ("Operating income", "95", "80", "9", "8")]
    report = saved(statement("Income statements", headers, *rows, ("Net income", "70", "61", "6", "5")), "r.md")
    schema = saved('[fields]\nrevenue = {}\nown = { labels = ["revenue"], part = "parent company" }', "s.toml")
    assert [field.value / 10**6 for field in tieout.extract(report, schema).fields.values()] == [910, 120]
    assert tieout.extract(report, "annual-report").fields["revenue"].value == 910 * 10**6


@pytest.mark.parametrize(
    ("caption", "money", "shares"),
    [
        ("Dollars and shares in millions, except per share data", 10**6, 10**6),
        ("(Unaudited; dollars in millions, shares in thousands)", 10**6, 10**3),
        ("Shares in Millions, $ in Thousands", 10**3, 10**6),
        ("(In thousands, except share and per share amounts)", 10**3, 1),
    ],
)
def test_a_caption_gives_money_and_shares_their_own_scales(show, caption, money, shares):
    rows = ("Revenue", "$4,200"), ("Net income", "$640"), ("Diluted earnings per share", "$1.25")
    table = statement("Statements of Income", ["2024"], *rows, ("Weighted average shares", "512"), caption=caption)
    assert [fact["scale"] for fact in show(table)["facts"]] == [money, money, 1, shares]


def test_headers_and_scale_carry_over_a_page_break(show):
    def page(number, rows, head=""):
        cells = "".join(f"<tr><td>{a}</td><td>{b}</td><td>{c}</td></tr>" for a, b, c in rows)
        top, foot = "<p><b>QUILLON INC.</b></p>", f"<p>Dollar amounts in millions.</p><p>{number}</p>"
        return f'{top}<table>{head}{cells}</table>{foot}<hr style="page-break-after:always">'

    head = "<tr><td></td><td>Q2 2024</td><td>Q2 2023</td></tr>"
    pages = [page(n, [(f"Route {'ABCDE'[n]} tolls", 100 + n, 200 + n)], head * (not n)) for n in range(5)]
    last = show(f"<html><body>{''.join(pages)}</body></html>", "report.html")["facts"][-1]
    assert (last["value"], last["period"], last["entity"]) == ("204000000", "Q2 2023", "QUILLON INC.")


def test_a_roll_forward_and_a_schedule(show):
    moves = [("Balance at December 31, 2023", "410"), ("Additions", "35"), ("Balance at December 31, 2024", "445")]
    notes = statement("Note 4. Goodwill", ["Total"], *moves)
    notes += statement("Note 5. Debt maturities", ["Amount"], ("2025", "120"), ("2026", "180"), ("Thereafter", "300"))
    facts = show(annual("Quillon Inc.", 2024, ("512", "61", "44")) + notes)["facts"]
    assert [(fact["start"], fact["end"], fact["due"]) for fact in facts[3:7]] == [
        (None, "2023-12-31", None),
        ("2024-01-01", "2024-12-31", None),
        (None, "2024-12-31", None),
        (None, "2024-12-31", "2025"),
    ]


def test_a_sentence_has_aspects_too(show):
    text = annual("Quillon Inc.", 2024, ("512", "61", "44")) + "Revenue was $512 million in 2024. "
    text += "Adjusted operating income was $70 million in 2024. We expect revenue of $560 million in 2025."
    facts = show(text)["facts"]
    assert [(f["concept"], f["end"], f["dimensions"]) for f in facts if f["sentence"]][::2] == [
        ("revenue", "2024-12-31", {}),
        ("revenue", "2025-12-31", {"scenario": "forecast"}),
    ]
    assert facts[-2]["dimensions"] == {"basis": "adjusted"}
    assert [place["text"] for place in facts[0]["also_at"]] == ["$512 million"]


def test_one_fact_printed_in_two_ways_is_a_finding(show):
    report = annual("Quillon Inc.", 2024, ("512", "61", "44"), ("480", "55", "39"))
    summary = statement("Financial highlights", ["2024", "2023"], ("Revenue", "521", "480"), ("Net income", "44", "39"))
    [finding] = show(report + summary)["findings"]
    assert (finding["rule"], [place["text"] for place in finding["evidence"]]) == (
        "inconsistent_duplicates",
        ["512", "521"],
    )


def test_a_later_reports_restated_figure_wins_and_says_so(saved):
    earlier = saved(annual("Quillon Inc.", 2023, ("480", "55", "39"), ("450", "51", "36")), "z.md")
    later = saved(annual("QUILLON, INC.", 2024, ("512", "61", "44"), ("480", "58", "39")), "a.md")
    for sources in ([earlier, later], [later, earlier]):
        claim = tieout.check("Operating income was $55 million in 2023.", sources).claims[0]
        assert (claim.verdict, claim.correction) == ("contradicted", "$58 million")
        assert "restated from 55 in z.md" in claim.reason
        assert tieout.check("Operating income for 2023 was $55 million as previously reported.", sources).ok
        answer = tieout.Conversation(sources).ask("What was operating income in 2023?")
        assert (answer.value, [finding.rule for finding in answer.findings]) == (58 * 10**6, ["restated"])


def answer(saved, text, question):
    return tieout.Conversation(saved(text, "page.md")).ask(question).value


def test_the_rows_that_lead_to_an_adjusted_figure_are_as_reported(show):
    rows = ("Net income", "44", "39"), ("Relocation costs", "6", "3"), ("Adjusted net income", "50", "42")
    facts = show(statement("Adjusted net income", ["2024", "2023"], *rows))["facts"]
    assert [fact["dimensions"].get("basis") for fact in facts[::2]] == [None, None, "adjusted"]


def test_an_opening_balance_is_asked_for_by_the_year_that_it_opens(saved):
    rows = ("Cash at beginning of year", "70", "52"), ("Receipts", "11", "18"), ("Cash at end of year", "81", "70")
    text = statement("Cash", ["Year ended December 31, 2024", "Year ended December 31, 2023"], *rows)
    assert answer(saved, text, "What was cash at beginning of year in 2023?") == 52_000_000


def test_four_quarters_make_their_year(saved):
    rows = [
        (f"{name} quarter", low) for name, low in (("First", "4"), ("Second", "6"), ("Third", "5"), ("Fourth", "9"))
    ]
    text = "| 2024 | Low price |\n|-|-|\n" + "".join(f"| {name} | ${low}.00 |\n" for name, low in rows)
    assert answer(saved, text, "What is the average quarterly low price in 2024?") == 6


def test_a_column_of_changes_is_no_second_figure_for_its_year(show):
    rows = ("Revenue", "512", "480", "32"), ("Net income", "44", "39", "5")
    summary = statement("Summary", ["2024", "2023", "$ Change"], *rows)
    shown = show(annual("Quillon Inc.", 2024, ("512", "61", "44"), ("480", "55", "39")) + summary)
    assert [fact["concept"] for fact in shown["facts"] if fact["column"] == "$ Change"] == [None, None]
    assert not shown["findings"]


def test_a_kind_of_income_that_has_its_own_concept_is_no_part(show):
    rows = ("Noninterest revenue", "30", "28"), ("Net interest income", "50", "44"), ("Total net revenue", "80", "72")
    shown = show(
        "# Quillon Bancorp, Inc.\n\n" + statement("Consolidated Statements of Income", ["2024", "2023"], *rows)
    )
    assert [(fact["concept"], fact["dimensions"]) for fact in shown["facts"][:1]] == [("noninterest_income", {})]


def test_a_month_of_whole_weeks_can_be_cited_by_its_name(saved):
    rows = "| October 1 to October 28, 2024 | 7,100 |\n| October 29 to November 25, 2024 | 4,300 |\n"
    source = saved(f"| | Shares purchased |\n|-|-|\n{rows}", "page.md")
    answer = tieout.Conversation(source).ask("How many shares were purchased from October 1 to October 28, 2024?")
    assert answer.value == 7100
    assert tieout.check(answer.text, source, require_citations=True).ok


def test_a_quarter_with_no_number_can_be_cited(saved):
    source = saved("| Quarter | 2024 high |\n|-|-|\n| Spring | $30.50 |\n| Summer | $34.25 |\n", "page.md")
    answer = tieout.Conversation(source).ask("What was the high in summer?")
    assert (answer.value, "None" in answer.text) == (34.25, False)
    assert tieout.check(answer.text, source, require_citations=True).ok
