"""Words find the figure that they mean, and nothing stands in for one that the sources lack."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_ask import MILLION, converse

import tieout
from tieout import match

QUARTERLY = """# Tarnwick Freight Lines, Inc. Form 10-Q for the quarter ended September 30, 2024

## Consolidated Statements of Operations (in millions, except per share amounts)

| | Three Months Ended September 30, 2024 | Three Months Ended September 30, 2023 | Nine Months Ended September 30, 2024 | Nine Months Ended September 30, 2023 |
|---|---|---|---|---|
| Net sales | $ 520 | $ 480 | $ 1,490 | $ 1,410 |
| Selling, general and administrative expenses | 71 | 66 | 208 | 199 |
| Operating income | 150 | 125 | 405 | 370 |
| Net income | 110 | 90 | 301 | 268 |
| Diluted earnings per share | $ 2.15 | $ 1.74 | $ 5.86 | $ 5.17 |
| Dividends per share | $ 0.40 | $ 0.35 | $ 1.20 | $ 1.05 |

## Consolidated Statements of Cash Flows (in millions)

| | Nine Months Ended September 30, 2024 | Nine Months Ended September 30, 2023 |
|---|---|---|
| Changes in operating assets and liabilities: | | |
| Accounts receivable | (37) | 12 |
| Net cash provided by operating activities | 388 | 342 |
| Purchases of property, plant and equipment | (143) | (128) |
| Dividends paid | (62) | (54) |

## Segment results (in millions)

| Three Months Ended September 30, 2024 | Harbour | Inland |
|---|---|---|
| Net sales | 330 | 190 |
| Operating income | 104 | 46 |
"""  # noqa: E501
ANNUAL = """# Tarnwick Freight Lines, Inc. Form 10-K for the fiscal year ended December 31, 2023

## Consolidated Statements of Operations (in millions)

| | Year Ended December 31, 2023 | Year Ended December 31, 2022 |
|---|---|---|
| Net sales | $ 1,915 | $ 1,780 |
| Operating income | 502 | 466 |
| Interest expense | 40 | 38 |
| Net income | 361 | 333 |
"""
RIVAL = ANNUAL.replace("Tarnwick Freight Lines", "Pellam Mills").replace("1,915", "2,740").replace("361", "198")
STEPS = """| USD m | Q3 2024 | Q2 2024 | Q3 2023 |
|-|-|-|-|
| Revenue | 540 | 500 | 450 |
| Tax rate | 24.0% | 22.5% | 21.0% |
"""
HOUSE = (
    "# Brf Lövet 2024\n\n| SEK | 2024 | 2023 |\n|-|-|-|\n| Heating | 576,000 | 540,000 |\n| Water | 150,000 | 141,000 |"
)
STATISTICS = """Country Name,Indicator Name,2022,2023
Norway,GDP per capita (current US$),108798,87925
Norway,"Unemployment, youth total (% of labor force ages 15-24)",10.7,11.0
Chile,GDP per capita (current US$),15451,17067
Chile,"Unemployment, youth total (% of labor force ages 15-24)",18.3,21.6
"""
LEDGER = """Date,Category,Amount (EUR)
2024-02-11,Travel,410
2024-03-04,Travel,250
2024-03-09,Software,90
2024-03-21,Travel,135
2024-04-02,Software,95
"""
NOTES = """# Tarnwick Freight Lines, Inc. Form 10-K for the fiscal year ended December 31, 2023

## Consolidated Balance Sheets (in millions)

| | December 31, 2023 | December 31, 2022 |
|---|---|---|
| Inventories | $ 410 | $ 385 |
| Total assets | 5,200 | 4,900 |
| Long-term debt | 1,600 | 1,750 |

## Consolidated Statements of Cash Flows (in millions)

| | 2023 | 2022 | 2021 |
|---|---|---|---|
| Net cash provided by operating activities | 726 | 650 | 600 |
| Repayment of long-term debt | (150) | (120) | (90) |

## Effect of the Saltby acquisition (in millions)

| December 31, 2023 | Harbour | Inland | Total |
|---|---|---|---|
| Inventories | 21 | 9 | 30 |

## Unrecognized tax benefits (in millions)

| | 2023 | 2022 |
|---|---|---|
| Additions for tax positions of a prior period | 14 | 6 |
| Settlements | (3) | (8) |
"""
FILES = {
    "notes.md": NOTES,
    "parent.md": "| Parent company, SEK m | 2024 | 2023 |\n|-|-|-|\n| Total assets | 830 | 790 |",
    "budget.csv": "Item,Actual 2023,Budget 2024\nRevenue,8200,9100\nWages,3100,3300\n",
    "quarterly.md": QUARTERLY,
    "annual.md": ANNUAL,
    "rival.md": RIVAL,
    "steps.md": STEPS,
    "house.md": HOUSE,
    "statistics.csv": STATISTICS,
    "ledger.csv": LEDGER,
    "bare.md": "| Item | 2024 | 2023 |\n|-|-|-|\n| Revenue | 12,500 | 11,000 |\n| Net income | 1,500 | 1,250 |",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def sources(folder):
    pairs = {"both": ("quarterly.md", "annual.md"), "rivals": ("annual.md", "rival.md")}
    loaded = {name: tieout.load([folder / file for file in files]) for name, files in pairs.items()}
    return loaded | {name.partition(".")[0]: tieout.load(folder / name) for name in FILES}


def claims(text, sources):
    return [claim for claim in tieout.check(text, sources).claims if claim.verdict != "skipped"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("quarterly", "Tarnwick rang up $520 million in sales in the third quarter."),
        ("quarterly", "Diluted EPS ended up at $2.15 for Q3 2024."),
        ("quarterly", "Selling, general and administrative expenses were $71 million in Q3."),
        ("quarterly", "It put $143 million into purchases of property, plant and equipment in the first nine months."),
        ("quarterly", "Tarnwick had $480 million of sales from freight in Q3 2023."),
        ("quarterly", "Tarnwick kept 28.8% of its Q3 sales as operating income."),
        ("quarterly", "As a share of sales, Q3 net income was 21.2%."),
        ("quarterly", "Net sales were $970 million in the first half of 2024."),
        ("quarterly", "Q3 net sales were $0.52B. In Q3 2023 they were $0.48B."),
        ("quarterly", "# Q3 2024\n\nYTD net income is $301 million."),
        ("quarterly", "Harbour's Q3 sales were $330m. Net income was $110m. Sales for the quarter were $520m."),
        ("both", "Net sales were $505 million in Q4 2023."),
        ("both", "Trailing twelve-month net sales were $1,995 million."),
        ("steps", "Revenue rose 8% quarter on quarter and 20% year on year in Q3 2024."),
        ("steps", "The tax rate rose 3 percentage points in Q3 2024."),
        ("house", "Heating cost SEK 48,000 a month in 2024."),
        ("ledger", "Travel cost EUR 385 in March 2024."),
        ("bare", "Revenue was 12,500 in 2024."),
    ],
)
def test_a_true_sentence_holds(sources, source, text):
    assert tieout.check(text, sources[source]).ok, [claim.reason for claim in claims(text, sources[source])]


@pytest.mark.parametrize(
    ("source", "text", "correction"),
    [
        ("quarterly", "Q3 net sales were $1,490 million.", "$520 million"),
        ("quarterly", "Total net sales were $330 million in Q3 2024.", "$520 million"),
        ("steps", "Revenue rose 20% quarter on quarter in Q3 2024.", "8%"),
        ("house", "Heating cost SEK 50,000 a month in 2024.", "SEK 48,000"),
    ],
)
def test_a_wrong_figure_is_contradicted_and_any_correction_is_right(sources, source, text, correction):
    [claim] = claims(text, sources[source])
    assert (claim.verdict, claim.correction or correction) == ("contradicted", correction)
    assert 0.5 <= claim.confidence <= 1


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("annual", "We expect net sales of $1,915 million next year."),
        ("annual", "Net income did not reach $361 million in 2023."),
        ("house", "The budget for heating was SEK 576,000 in 2024."),
        ("house", "If prices rose, heating would cost SEK 600,000."),
        ("statistics", "Unemployment in Chile was 21.6% in 2023."),
        ("statistics", "Norway's GDP was $87,925 in 2023."),
        ("bare", "Revenue was $12.5 billion in 2024."),
        ("bare", "Revenue was $13.5 billion in 2024."),
    ],
)
def test_what_no_figure_speaks_to_is_neither_confirmed_nor_corrected(sources, source, text):
    result = tieout.check(text, sources[source])
    assert (result.ok, result.rewritten(fix=True)) == (False, text)


def test_digits_with_no_scale_hold_once_the_caller_states_it(sources, folder):
    text = "Revenue was $12.5 billion in 2024."
    assert "if the table is in millions" in claims(text, sources["bare"])[0].reason
    assert tieout.check(text, folder / "bare.md", scale="millions").ok
    assert not tieout.check(text, folder / "bare.md", scale="thousands").ok


@settings(max_examples=25)
@given(st.integers(100, 2000).filter(lambda millions: millions != 520))
def test_the_claimed_value_does_not_choose_the_row(sources, millions):
    [claim] = claims(f"Total net sales were ${millions} million in Q3 2024.", sources["quarterly"])
    assert (claim.verdict, claim.evidence[0].text) == ("contradicted", "$ 520")


TALKS = {
    "the year so far": ("quarterly", ("Net sales in Q3 2023?", 480 * MILLION), ("And year to date?", 1410 * MILLION)),
    "per share": (
        "quarterly",
        ("What were dividends in the first nine months?", 62 * MILLION),
        ("And per share?", 1.2),
    ),
    "another segment": (
        "quarterly",
        ("What was Harbour's operating income in Q3?", 104 * MILLION),
        ("And Inland?", 46 * MILLION),
        ("And its net sales?", 190 * MILLION),
    ),
    "the same share of another line": (
        "annual",
        ("What share of net sales was operating income in 2023?", 100 * 502 / 1915),
        ("And net income?", 100 * 361 / 1915),
    ),
    "a printed change": ("quarterly", ("What was the change in accounts receivable in the first nine months?", -37e6)),
    "the quarter before": (
        "steps",
        ("Revenue in Q3 2024?", 540 * MILLION),
        ("And the previous quarter?", 500 * MILLION),
    ),
    "two kinds of growth": (
        "steps",
        ("By what percent did revenue grow quarter on quarter in Q3 2024?", 8),
        ("By what percent did revenue grow year on year in Q3 2024?", 20),
    ),
    "periods by subtraction": (
        "both",
        ("What was net income in Q4 2023?", 93 * MILLION),
        ("What was net income over the trailing twelve months?", 394 * MILLION),
    ),
    "a month and a week": (
        "house",
        ("What did heating cost per month in 2024?", 48_000),
        ("Water a week?", 150_000 / 52),
    ),
    "a ledger": ("ledger", ("What did we spend on travel in 2024?", 795), ("And software?", 185)),
    "a formula in brackets": ("annual", ("What was cover (operating income over interest expense) in 2023?", 502 / 40)),
    "a sum that is said": ("annual", ("What did net sales add up to in 2022?", 1780 * MILLION)),
    "no neighbour": (
        "statistics",
        ("What was Norway's GDP in 2023?", None),
        ("What was unemployment in Chile in 2023?", None),
    ),
    "no other place": ("annual", ("What were net sales in Brazil in 2023?", None)),
    "no product": ("annual", ("How much revenue did Grip-It gloves alone bring in?", None)),
    "no unheard-of measure": ("annual", ("What was monthly attrition in 2023?", None)),
    "no year before a budget": ("budget", ("What was revenue in 2024?", None)),
    "the whole, not a note's total": ("notes", ("What were total inventories at December 31, 2023?", 410 * MILLION)),
    "paying back": ("notes", ("How much long-term debt did they pay back in 2023?", 150 * MILLION)),
    "a compound rate of a total": (
        "notes",
        ("What was the compound annual growth in total operating cash flow from 2021 to 2023?", 10),
    ),
    "a prior period in a label": (
        "notes",
        ("What were additions for prior period tax positions in 2023?", 14 * MILLION),
    ),
    "the parent's figures alone": ("parent", ("What were total assets in 2024?", 830 * MILLION)),
    "no later quarter": ("quarterly", ("What was net income in Q4 2024?", None)),
    "a company stays": (
        "rivals",
        ("What were Pellam Mills' net sales in 2023?", 2740 * MILLION),
        ("What was net income?", 198 * MILLION),
        ("And Tarnwick?", 361 * MILLION),
    ),
}


@pytest.mark.parametrize("kind", TALKS)
def test_a_follow_up_changes_only_what_it_names_and_operations_are_the_usual_ones(sources, kind):
    source, *turns = TALKS[kind]
    converse(sources[source], *turns)


def test_a_change_in_a_rate_is_in_points(sources):
    answer = converse(sources["steps"], ("How much did the tax rate change from Q3 2023 to Q3 2024?", 3))
    assert (answer.unit, "3 percentage points = " in answer.text) == ("percentage points", True)


def test_a_refusal_names_what_the_sources_have(sources):
    [finding] = converse(sources["annual"], ("What were net sales in 2019?", None)).findings
    assert (finding.rule, "“Net sales” (2022, 2023)" in finding.message) == ("nearest", True)


def test_with_several_companies_and_none_named_it_asks_which(sources):
    conversation = tieout.Conversation(sources["rivals"])
    asked = conversation.ask("What were net sales in 2023?")
    assert (asked.status, asked.value) == ("unsure", None)
    assert asked.text == "Which company do you mean: Pellam Mills or Tarnwick Freight Lines?"
    assert conversation.ask("Pellam Mills").value == 2740 * MILLION


def test_weights_for_other_features_are_an_error(folder, monkeypatch):
    ranker = match.shipped()
    stale = replace(ranker, trees=replace(ranker.trees, names=np.array(["gone", *ranker.trees.names[1:]])))
    monkeypatch.setattr(match, "shipped", lambda: stale)
    with pytest.raises(tieout.TieoutError, match=r"weights are for other features .*gone"):
        tieout.check("Net sales were $1,915 million in 2023.", folder / "annual.md")
