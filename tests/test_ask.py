"""Conversations over an invented filing, report and statistics."""

from decimal import Decimal

import pytest
from example_bills import printed
from example_filing import filing
from example_report import Report
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout

MILLION = 10**6
UNEMPLOYMENT = {
    "Qatar": (0.4, 0.3, 0.2),
    "Kuwait": (2.8, 2.3, None),
    "Oman": (3.4, 3.1, 3.3),
    "Bahrain": (1.5, 1.3, 1.1),
    "Saudi Arabia": (6.6, 5.6, 4.1),
    "United Arab Emirates": (3.0, 2.9, 2.2),
    "Sweden": (8.7, 7.4, 7.6),
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    (folder / "norvale.pdf").write_bytes(filing())
    (folder / "brf.pdf").write_bytes(Report().pdf())
    rows = [
        f'{country},"Unemployment, {sex} (% of {sex} labor force)",'
        + ",".join(f"{rate * factor:.1f}" if rate else "" for rate in rates)
        for country, rates in UNEMPLOYMENT.items()
        for sex, factor in (("total", 1), ("female", 2))
    ]
    (folder / "gulf.csv").write_text("\n".join(["Country Name,Indicator Name,2022,2023,2024", *rows]))
    named = {path.stem: tieout.load(path) for path in folder.iterdir()}
    return named | {"all": tieout.load(folder)}


def converse(sources, *turns):
    """Each turn is a question and its value. Every answer's text must also pass the strictest check."""
    conversation = tieout.Conversation(sources)
    for question, value in turns:
        answer = conversation.ask(question)
        got = float(answer.value) if isinstance(answer.value, Decimal) else answer.value
        assert got == (pytest.approx(value, rel=1e-4) if isinstance(value, int | float) else value), question
        assert (answer.status == "not_in_data") == (value is None)
        assert tieout.check(answer.text, sources, require_citations=True).ok, answer.text
    return answer


def test_a_conversation_builds_on_its_earlier_turns(sources):
    answer = converse(
        sources["norvale"],
        ("What was revenue in 2024?", 1234 * MILLION),
        ("and the year before?", 1102 * MILLION),
        ("What's the change?", 132 * MILLION),
        ("how much is that in percent?", 100 * 132 / 1102),
    )
    assert (answer.status, answer.unit) == ("answered", "percent")
    assert [(piece.text, piece.page) for piece in answer.evidence] == [("$ 1,234", 2), ("$ 1,102", 2)]
    assert all(piece.box for piece in answer.evidence)
    assert answer.program == "([Net sales fiscal 2024] - [Net sales fiscal 2023]) / [Net sales fiscal 2023]"


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("How many employees does Norvale have?", 4300),
        ("What was the operating margin in 2024?", 100 * 172 / 1234),
        ("What was free cash flow in 2023?", (136 - 81) * MILLION),
        ("EBITDA in 2024?", (172 + 38) * MILLION),
        ("What is the FY2024 net working capital?", 380 * MILLION),
        ("What was ROA in 2024?", 100 * 118 / ((2350 + 2245) / 2)),
        ("What was the inventory turnover in 2024?", 760 / ((305 + 330) / 2)),
        ("What were days sales outstanding in 2024?", 365 * (265 + 240) / 2 / 1234),
        ("What is the FY2024 cash conversion cycle?", 365 * (317.5 / 760 + 252.5 / 1234 - 265.5 / 760)),
        ("What was the R&D margin in 2024?", 100 * 94 / 1234),
        ("What was the CAGR of net sales from 2022 to 2024?", 100 * ((1234 / 1010) ** 0.5 - 1)),
        (
            "What is the FY2022 - FY2024 3 year average of capex as a % of revenue?",
            (70 / 10.1 + 81 / 11.02 + 96 / 12.34) / 3,
        ),
        ("What was the average net income over the last three years?", (69 + 88 + 118) / 3 * MILLION),
        ("What share of total assets was cash in 2024?", 100 * 210 / 2350),
        ("What was the highest R&D spending between 2022 and 2024?", 97 * MILLION),
        ("Did net income grow in 2024?", "yes"),
        ("Was R&D higher in 2024 than in 2023?", "no"),
        ("Wie hoch war der Umsatz 2023?", 1102 * MILLION),
        ("Vad var rörelseresultatet 2022?", 112 * MILLION),
    ],
)
def test_rows_metrics_and_comparisons(sources, question, value):
    converse(sources["norvale"], (question, value))


@pytest.mark.parametrize(
    ("question", "value"),
    [
        (
            "What is the FY2024 return on assets (ROA) for Norvale? ROA is defined as: FY2024 operating income / "
            "(average total assets between FY2023 and FY2024). Round your answer to two decimal places.",
            172 / 2297.5,
        ),
        (
            "Using only the balance sheet, what is the 2023 cushion? Define cushion as cash plus receivables minus "
            "accounts payable.",
            (163 + 240 - 251) * MILLION,
        ),
        (
            "What is FY2024 DPO? DPO is defined as: 365 * (average accounts payable between FY2023 and FY2024) / "
            "(FY2024 COGS + change in inventory between FY2023 and FY2024).",
            365 * 265.5 / (760 - 25),
        ),
        ("What is (net income - dividends paid) / total assets in 2024?", (118 - 31) / 2350),
        ("What is the 2024 yield? Yield is defined as royalties / total assets.", None),
    ],
)
def test_a_formula_that_is_spelt_out_is_followed_or_refused(sources, question, value):
    converse(sources["norvale"], (question, value))


def test_a_swedish_report_answers_in_swedish_and_english(sources):
    converse(
        sources["brf"],
        ("Vad kostade värmen 2024?", 571_236),
        ("Hur mycket blir det per lägenhet?", 571_236 / 48),
        ("What were the interest costs in 2024?", 658_371),
    )


def test_countries_and_groups(sources):
    converse(
        sources["gulf"],
        ("Unemployment in Oman in 2023?", 3.1),
        ("And Sweden?", 7.4),
        ("Just women?", 14.8),
    )
    converse(sources["gulf"], ("What was the average unemployment rate across the GCC in 2023?", 15.5 / 6))
    answer = converse(sources["gulf"], ("Which GCC country had the highest unemployment in 2022?", 6.6))
    assert answer.text.startswith("Highest: Saudi Arabia.")


def test_a_folder_of_unlike_sources(sources):
    converse(sources["all"], ("What was Norvale's net income in 2024?", 118 * MILLION))
    converse(sources["all"], ("Unemployment in Bahrain in 2022?", 1.5))


@pytest.mark.parametrize(
    ("source", "question", "metric"),
    [
        ("norvale", "What was revenue in 2019?", "revenue 2019"),
        ("norvale", "What was customer churn in 2024?", "customer churn 2024"),
        ("gulf", "What was unemployment in Kuwait in 2024?", "unemployment in Kuwait 2024"),
        ("gulf", "What is the Qatarization rate?", "Qatarization rate"),
        ("gulf", "What was unemployment in Norway in 2023?", "unemployment in Norway 2023"),
        ("gulf", "What was the average unemployment across the GCC in 2024?", "average unemployment 2024"),
        ("norvale", "Who is the chief executive?", "chief executive"),
    ],
)
def test_a_missing_figure_is_refused_and_nothing_is_put_in_its_place(sources, source, question, metric):
    answer = converse(sources[source], (question, None))
    assert (answer.text, answer.evidence) == (f"NOT IN DATA - cannot provide {metric} figure", ())


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("Who is the auditor?", "Henrik Dalgård"),
        ("Vem är ordförande?", "Ingrid Åkerlund"),
        ("When was the house built?", 1962),
        ("Vad har föreningen för organisationsnummer?", "769699-1236"),
    ],
)
def test_extracted_fields_answer_what_no_table_does(sources, question, value):
    assert converse(sources["brf"], (question, value)).evidence[0].page


@pytest.mark.parametrize(
    ("question", "written"),
    [
        ("What was revenue in 2024 (in USD billions)?", "1.23 billion USD = "),
        ("What was revenue in 2024? Answer in billions, and round to one decimal place.", "1.2 billion USD = "),
    ],
)
def test_a_unit_or_rounding_changes_the_text_and_not_the_value(sources, question, written):
    assert converse(sources["norvale"], (question, 1234 * MILLION)).text.startswith(written)


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("What was revenue in 2024, and what was net income?", [1234, 118]),
        ("What was net income in 2022 and 2023?", [69, 88]),
        ("What were inventories and accounts payable in 2023?", [330, 251]),
    ],
)
def test_a_compound_question_gets_an_answer_for_each_part(sources, question, values):
    answer = converse(sources["norvale"], (question, values[-1] * MILLION))
    assert [part.value for part in answer.parts] == [value * MILLION for value in values]


def test_an_unsure_answer_says_so_and_shows_the_other_reading(saved):
    table = "| | 2024 |\n|-|-|\n| Freight, northern depot | 410 |\n| Freight, southern depot | 270 |\n"
    answer = tieout.Conversation(saved(table, "freight.md")).ask("What was freight at the depot in 2024?")
    assert answer.status == "unsure"
    assert answer.text.startswith("Unsure")
    assert answer.alternative.text in answer.text
    assert {answer.value, answer.alternative.value} <= {410, 270, 680}


def test_the_chain_shows_each_role_and_a_rejection_with_its_reason(sources):
    chain = tieout.Conversation(sources["norvale"]).ask("What was net income in 2019?").to_dict()["reasoning_chain"]
    assert [step["role"] for step in chain][:4] == ["supervisor", "extractor", "calculator", "validator"]
    assert "the question is about 2019" in chain[3]["text"]
    assert all(step["milliseconds"] >= 0 for step in chain)


@pytest.mark.parametrize("question", ["", "  ", None, "x" * 5000])
def test_what_is_no_question_is_an_error(sources, question):
    with pytest.raises(tieout.TieoutError, match="question"):
        tieout.Conversation(sources["norvale"]).ask(question)


WORDS = """what was revenue net income and the change in percent of 2023 2024 FY2022 average highest ratio to that
    times 100 0 1e9 per ( ) / + - = ? . , is defined as margin GCC Oman who CAGR did grow over less [ ] ' “ %
    $5 million vad"""


@settings(max_examples=60)
@given(questions=st.lists(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12), min_size=1, max_size=3))
def test_whatever_is_asked_the_answer_passes_check(sources, questions):
    conversation = tieout.Conversation(sources["all"])
    for question in questions:
        answer = conversation.ask(" ".join(question))
        assert tieout.check(answer.text, sources["all"], require_citations=True).ok, answer.text
        assert (answer.value is None) == (not answer.evidence)


def test_a_small_table_lends_no_other_row_or_year(saved):
    table = tieout.load(saved("Item,2022,2023\nRevenue,1200,1500\nWages,400,450\n", "small.csv"))
    converse(table, ("Revenue in 2023?", 1500), ("and 2021?", None), ("What was marketing spend in 2023?", None))


def test_an_amount_that_looks_like_a_year_stays_in_its_years_row(saved):
    table = "| Year | Payments |\n|-|-|\n| 2019 | 2,400 |\n| 2020 | 1988 |\n| 2021 | 1,700 |\n"
    converse(tieout.load(saved(table, "payments.md")), ("Payments in 2020?", 1988))


def test_an_invoices_total_and_tax(saved):
    rows = ("Subtotal", "100.00"), ("VAT 20%", "20.00"), ("Total", "120.00")
    lines = ["Invoice no. 2024-117", "Invoice date: 2024-03-01", "", *(f"{a:<30}{b:>12} EUR" for a, b in rows)]
    converse(tieout.load(saved(printed("\n".join(lines)))), ("What is the total?", 120), ("How much VAT?", 20))
