"""A quarterly report gives the same facts, fields, verdicts and answers in every format."""

import json

import pytest
from example_quarter import FORMS, NAME, as_markdown

import tieout


@pytest.fixture(scope="module", params=FORMS)
def report(request, tmp_path_factory):
    path, content = tmp_path_factory.mktemp("quarter") / request.param, FORMS[request.param]()
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.fixture
def facts(report, command):
    shown = json.loads(command("show", report, "--json").stdout)
    assert (shown["entity"], shown["period"], shown["findings"]) == (NAME, "Q3 of fiscal 2024", [])
    return lambda label, printed: [f for f in shown["facts"] if (f["label"], f["evidence"]["text"]) == (label, printed)]


@pytest.mark.parametrize(
    ("label", "printed", "value", "period", "end", "is_balance"),
    [
        ("Net sales", "520", "520000000", "Q3 of fiscal 2024", "2024-06-29", False),
        ("Net sales", "1,410", "1410000000", "first nine months of fiscal 2023", "2023-07-01", False),
        ("Diluted earnings per share", "2.15", "2.15", "Q3 of fiscal 2024", "2024-06-29", False),
        ("Weighted average shares outstanding", "51,720", "51720000", "Q3 of fiscal 2023", "2023-07-01", False),
        ("Total assets", "2,280", "2280000000", "2023-09-30", "2023-09-30", True),
        ("Cash and cash equivalents at beginning of period", "205", "205000000", "2023-09-30", "2023-09-30", True),
        ("Cash and cash equivalents at end of period", "310", "310000000", "2024-06-29", "2024-06-29", True),
    ],
)
def test_each_figure_has_its_scale_and_period(facts, label, printed, value, period, end, is_balance):
    [fact] = facts(label, printed)
    assert (fact["value"], fact["period"], fact["end"], fact["start"] is None) == (value, period, end, is_balance)
    assert (fact["entity"], fact["dimensions"]) == (NAME, {})


def test_a_segment_is_told_from_the_whole_and_one_fact_has_all_its_places(facts):
    [whole], [in_row], [under_heading] = (
        facts("Net sales", "520"),
        facts("Inland Haulage", "185"),
        facts("Net sales", "185"),
    )
    assert whole["concept"] == in_row["concept"] == under_heading["concept"] == "revenue"
    assert in_row["dimensions"] == under_heading["dimensions"] == {"part": "Inland Haulage"}
    assert [place["row"] for place in whole["also_at"]] == ["Total net sales"]


def test_the_schema_is_detected_and_gives_the_quarter_with_cash_flows_so_far(report):
    result = tieout.extract(report)
    wanted = {"revenue": 520, "net_result": 110, "total_assets": 2450, "cash": 310, "operating_cash_flow": 388}
    assert result.schema == "quarterly-report"
    assert {name: result.fields[name].value / 10**6 for name in wanted} == wanted
    assert {result.fields[name].status for name in wanted} == {"accepted"}
    assert [str(result.fields[name].value) for name in ("period_end", "fiscal_year_end")] == [
        "2024-06-29",
        "2023-09-30",
    ]


def test_a_quarter_is_not_taken_for_a_year(report):
    result = tieout.extract(report, "annual-report")
    assert (result.fields["revenue"].status, result.needs_review) == ("missing", True)


def test_a_schema_asks_for_a_period_and_a_part(report, saved):
    schema = """[fields]
        revenue = {}
        so_far = { labels = ["net sales"], period = "year_to_date" }
        inland = { labels = ["net sales"], part = "Inland Haulage" }
        coastal = { labels = ["net sales"], part = "coastal shipping" }
        backlog = { labels = ["order backlog"] }
        last_year = { labels = ["net sales"], period = "year" }"""
    fields = tieout.extract(report, saved(schema, "mine.toml")).fields
    values = {name: field.value and field.value / 10**6 for name, field in fields.items()}
    assert values == {"revenue": 520, "so_far": 1490, "inland": 185, "coastal": 335, "backlog": None, "last_year": None}


def test_a_schema_extends_one_that_ships(report, saved):
    schema = 'extends = "quarterly-report"\n[fields]\nrevenue.period = "year_to_date"'
    fields = tieout.extract(report, saved(schema, "mine.toml")).fields
    assert (fields["revenue"].value, fields["net_result"].value) == (1490 * 10**6, 110 * 10**6)


@pytest.mark.parametrize(
    ("sentence", "holds"),
    [
        ("Tarnwick's Q3 revenue was $520 million.", True),
        ("TRWK had net income of $90m in F3Q23.", True),
        ("Net sales were $1,490 million year to date.", True),
        ("Net sales were $520 million in the June quarter.", True),
        ("Inland Haulage had operating income of $47 million in Q3.", True),
        ("Q3 revenue was $1,490 million.", False),
        ("Q2 revenue was $520 million.", False),
        ("Revenue was $1,490 million in fiscal 2024.", False),
        ("Operating cash flow was $388 million in the third quarter.", False),
        ("Operating income was $47 million in Q3.", False),
        ("The order backlog was $77 million.", False),
    ],
)
def test_a_claim_holds_only_for_its_own_period_and_part(report, sentence, holds):
    assert tieout.check(sentence, report).ok == holds


@pytest.mark.parametrize(
    ("question", "millions"),
    [
        ("What was Tarnwick's net income in Q3 2024?", 110),
        ("What were net sales in the first nine months of 2024?", 1490),
        ("What were net sales in Q4 2024?", None),
        ("What was net income for the full year 2024?", None),
    ],
)
def test_a_period_that_the_report_lacks_is_not_answered(report, question, millions):
    answer = tieout.Conversation(report).ask(question)
    assert (answer.value, answer.status == "not_in_data") == (millions and millions * 10**6, not millions)


def test_show_names_the_aspects(saved, command):
    shown = " ".join(command("show", saved(as_markdown(), "report.md"), COLUMNS="160").stdout.split())
    assert f"in a report of {NAME} for Q3 of fiscal 2024" in shown
    assert "(Q3 of fiscal 2024) (Q3 of fiscal 2023)" in shown
    assert "USD in millions · Inland Haulage" in shown


def test_show_lists_the_labels_that_have_no_concept(saved, command):
    more = "\n| (in millions) | 2024 | 2023 |\n|---|---|---|\n| Demurrage recharged | 14 | 12 |\n| Goodwill | 9 | 9 |\n"
    listed = json.loads(command("show", saved(as_markdown() + more, "report.md"), "--unmapped", "--json").stdout)
    counts = {entry["label"]: entry["figures"] for entry in listed["unmapped"]}
    assert counts["Demurrage recharged"] == 2
    assert counts.keys().isdisjoint({"Goodwill", "Net sales", "Coastal Shipping"})
