"""Everyday ways of asking about a whole document, one conversation for each kind."""

import pytest
from example_bills import printed
from example_filing import STATEMENTS, statement
from example_report import Report
from test_ask import MILLION, converse
from typeset import Typesetter

import tieout

SEGMENTS = (
    ("Net sales:",),
    ("Sensors", 610, 682, 790),
    ("Gauges", 400, 420, 444),
    ("Total net sales", 1010, 1102, 1234),
    ("Operating income:",),
    ("Sensors", 80, 95, 131),
    ("Gauges", 32, 39, 41),
    ("Total operating income", 112, 134, 172),
)
STATISTICS = {
    "Population, total": (2_000_000, 2_400_000, 2_880_000),
    "Population ages 15-64 (% of total population)": (70, 72, 75),
    "Unemployment, total (% of total labor force)": (4.4, 3.2, 3.6),
}
GULF = ("Qatar", "Kuwait", "Oman", "Bahrain", "Saudi Arabia", "United Arab Emirates")
ACCRUALS = """
Not 4 Driftskostnader                         2024        2023
Snöröjning och sandning                     61 200      40 100
Städning                                    88 000      85 500
Summa                                      149 200     125 600

Not 9 Förutbetalda kostnader                  2024        2023
Snöröjning                                   9 400       7 100
Försäkring                                  21 000      19 000
Summa                                       30 400      26 100
"""


def segmented():
    pdf = Typesetter("Norvale Instruments, Inc.")
    pdf.title("Item 1. Business")
    pdf.text("As of June 30, 2024, we had approximately 4,300 employees. Employee training cost $2 million.")
    pdf.page()
    for parts in (*STATEMENTS, ("Note 9. Segment information", "Year Ended June 30,", SEGMENTS)):
        statement(pdf, *parts)
    pdf.title("Report of Independent Registered Public Accounting Firm")
    pdf.text("We have audited these statements. /s/ Marlow & Quist LLP")
    return pdf.finish()


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    (folder / "norvale.pdf").write_bytes(segmented())
    (folder / "brf.pdf").write_bytes(Report().pdf())
    (folder / "notes.pdf").write_bytes(printed(ACCRUALS))
    rows = [
        f'{country},"{indicator}",' + ",".join(str(value * times if value > 100 else value + times) for value in values)
        for times, country in enumerate(GULF, 1)
        for indicator, values in STATISTICS.items()
    ]
    (folder / "gulf.csv").write_text("\n".join(["Country Name,Indicator Name,2022,2023,2024", *rows]))
    return {path.stem: tieout.load(path) for path in folder.iterdir()}


BRF = {
    "a row's other column": [
        ("What's the highest interest rate on any of the loans?", 3.84),
        ("How big is that loan?", 8_450_000),
        ("What's the rate on the biggest loan?", 1.27),
    ],
    "rows of one name": [("How much of the debt is with Norrsken Hypotek?", 17_570_000)],
    "a total's largest term": [("Vilken var den största driftskostnaden?", 571_236)],
    "a part of the last answer": [
        ("What were net sales in 2024?", 3_591_097),
        ("How much of that came from the garage?", 268_800),
        ("As a percentage?", 100 * 268_800 / 3_591_097),
        ("And in 2023?", 100 * 262_150 / 3_337_996),
    ],
    "a multiple": [("Vad kostade reparationerna?", 137_482), ("Hur många gånger mer än 2023?", 137_482 / 96_240)],
    "a cost added back": [("Vad blir årets resultat om man räknar bort avskrivningarna?", 85_453 + 1_126_400)],
    "a listed sum": [("What did heating, electricity and water cost altogether?", 571_236 + 162_904 + 148_519)],
    "a decided change": [("Hur mycket höjdes årsavgifterna i januari?", 8)],
    "an opening balance": [("What did they have in the bank going into 2024?", 1_604_118)],
    "a printed ratio, worked out": [("What's the equity ratio?", 74.96)],
    "an amount per unit": [("So what's the average debt per apartment?", 24_305_000 / 48)],
    "by the month": [("Vad kostar värmen om året?", 571_236), ("Per lägenhet och månad?", 571_236 / 48 / 12)],
    "letters typed apart from their dots": [("Vad kostade va\u0308rmen?", 571_236)],
    "small talk": [("I'm thinking of buying here. How much do they actually owe suppliers, roughly?", 486_213)],
    "last year in a report": [("What did heating cost last year?", 571_236)],
    "a tax is no tax value": [("Vad betalar föreningen i fastighetsavgift?", 78_240)],
    "another kind of figure": [("How many kWh of electricity did they use?", None), ("Hur många garage?", None)],
}
FILING = {
    "a segment stays in view": [
        ("What were Sensors sales in 2024?", 790 * MILLION),
        ("And its operating income?", 131 * MILLION),
        ("So what's the segment's operating margin?", 100 * 131 / 790),
    ],
    "two answers compared": [
        ("Sensors sales in 2023?", 682 * MILLION),
        ("And Gauges?", 420 * MILLION),
        ("How much bigger was Sensors?", 262 * MILLION),
    ],
    "cover": [("Interest expense?", 17 * MILLION), ("How many times did operating income cover it?", 172 / 17)],
    "a second wording": [("What's the cushion, i.e. cash minus accounts payable?", -70 * MILLION)],
    "a count is no amount": [("How many people did Norvale employ?", 4300)],
    "a product that is not reported": [("What was the revenue from Zephyr?", None)],
    "a clause that says where to look": [
        ("When primarily referencing the balance sheet, what is FY2024 net AR (in USD millions)?", 265 * MILLION)
    ],
    "a margin changes in points": [
        ("What is the change in operating margin from FY2023 to FY2024, in percent?", 100 * (172 / 1234 - 134 / 1102))
    ],
    "what is not asked for": [("How much of sales was Gauges rather than Sensors?", 444 * MILLION)],
    "a formula under another name": [
        ("What is the 2024 free cash flow margin? FCF is defined as: net income - capex.", 100 * 22 / 1234),
        ("What is the debt to assets ratio? It is defined as long-term debt / total assets.", 860 / 2350),
    ],
    "years in the order that they are said": [("Were net sales lower in 2023 than in 2024?", "yes")],
    "the auditor": [("Who is the auditor?", "Marlow & Quist LLP"), ("and the year before?", None)],
}
STATISTIC = {
    "a group's share": [
        ("What's Qatar's share of the GCC's total population in 2024?", 100 / 21),
        ("And Oman's share?", 300 / 21),
    ],
    "a percentage applied": [
        ("What share of Qatar's population was of working age in 2024?", 76),
        ("How many people is that?", 0.76 * 2_880_000),
    ],
    "the same for another country": [
        ("Average unemployment in Oman over 2022-2024?", 20.2 / 3),
        ("And Qatar?", 14.2 / 3),
    ],
    "a group's states": [("Average unemployment across the GCC states in 2023?", 6.7)],
    "a headcount": [("How many people in Qatar were of working age in 2023?", 0.73 * 2_400_000)],
    "years later": [
        ("Oman's unemployment in 2022?", 7.4),
        ("Two years later?", 6.6),
        ("Is that above Qatar's?", "yes"),
    ],
    "an extreme since a year": [("What was Qatar's highest unemployment since 2023?", 4.6)],
    "an implied growth rate": [
        ("Qatar's population in 2022?", 2_000_000),
        ("And in 2024?", 2_880_000),
        ("What annual growth rate does that imply?", 20),
    ],
    "another indicator is no stand-in": [("Unemployment in Oman in 2023?", 6.2), ("And inflation?", None)],
}
NOTES = {"a cost is no accrual": [("What did snow clearing cost in 2024?", 61_200)]}
KINDS = {"brf": BRF, "norvale": FILING, "gulf": STATISTIC, "notes": NOTES}


@pytest.mark.parametrize(("source", "kind"), [(source, kind) for source, kinds in KINDS.items() for kind in kinds])
def test_a_question_gets_the_program_that_its_form_calls_for(sources, source, kind):
    converse(sources[source], *KINDS[source][kind])


def test_what_builds_on_an_unsure_answer_is_unsure(sources):
    conversation = tieout.Conversation(sources["brf"])
    first, second = map(conversation.ask, ("What did the facade repairs cost?", "and the year before?"))
    assert [(one.value, one.status) for one in (first, second)] == [(137_482, "unsure"), (96_240, "unsure")]
    assert "builds on a doubtful answer" in second.reasoning_chain[-2].text


def test_a_field_that_needs_review_says_that_it_is_unsure(saved):
    lines = [
        "Invoice no. 2024-117",
        "Invoice no. 2024-118",
        "Invoice date: 2024-03-01",
        "",
        f"{'Total':<30}{'120.00':>12} EUR",
    ]
    answer = tieout.Conversation(saved(printed("\n".join(lines)))).ask("What is the invoice number?")
    assert (answer.status, answer.text.partition(",")[0]) == ("unsure", "Unsure")


def test_an_average_from_a_year_after_the_last_is_not_answered(sources):
    assert tieout.Conversation(sources["norvale"]).ask("What were average net sales from 2031?").status != "answered"
