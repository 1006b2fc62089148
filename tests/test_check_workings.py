"""Worked answers: formulas, the figures that they reuse, and the first step that is wrong."""

from itertools import pairwise

import pytest
from example_statements import STATEMENTS
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout

FAILING = ("contradicted", "unsupported")


@pytest.fixture(scope="module")
def source():
    return tieout.load(tieout.Text(STATEMENTS, name="tessary.md"))


def failing(text, source):
    return [claim for claim in tieout.check(text, source).claims if claim.verdict in FAILING]


TURNOVER = """\
From the income statement, we have:
Cost of sales for FY2024 = $503,120 thousand

From the balance sheet (in thousands):
- Inventories for 2023: $83,160
- Inventories for 2024: $77,420

Average inventory = (Inventory 2023 + Inventory 2024) / 2
Average inventory = ($83,160 + $77,420) / 2
Average inventory = $160,580 / 2
Average inventory = $80,290

Inventory turnover = Cost of sales / Average inventory
    = $503,120 / $80,290
    = 6.266

Rounded to 2 decimal places, the inventory turnover is 6.27.
"""
LATEX = r"""### Step 1: Average payables
\[
\text{Average AP} = \frac{58{,}930 + 52{,}470}{2} = \frac{111{,}400}{2} = \$55{,}700 \, \text{thousand}
\]
### Step 2: Days
Cost of sales was \$503.12 million.
$$
\begin{aligned}
\text{DPO} &= 365 \times \frac{55{,}700}{503{,}120} \\
&\approx 40.41 \text{ days}
\end{aligned}
$$
**Final answer:** $\boxed{40.41}$
"""


@pytest.mark.parametrize(
    "text",
    [
        TURNOVER,
        LATEX,
        "Current ratio = 345,900/187,250 = 1.85, which is above 1. A ratio above 1 suggests that it can pay its bills.",
        "The current ratio is 1.85 (345,900 / 187,250). This means it has $1.85 of current assets for every $1 owed.",
        "Working capital = Current assets ($345.9M) − Current liabilities ($187.25M) = $158.65M",
        "Operating cash flow was $128.64 million and capex $47.93 million. $128.64m minus $47.93m is $80.71m.",
        "Retained cash was $62.31 million. It is calculated as operating cash flow less capex and dividends:\n\n"
        "Retained cash = 128,640 - 47,930 - 18,400 = $62,310 thousand",
        "Operating cash flow: $128,640 thousand\nLess: Capital expenditures: ($47,930 thousand)\n"
        "Less: Dividends paid: $18,400 thousand\nRetained cash: $62,310 thousand",
        "Operating cash flow: 128,640\nCapex: (47,930)\nFCF = 128,640 + (47,930) = 80,710",
        "For FY2023:\nRevenue: $761.45 million\nR&D: $91.23 million\nR&D share = 91.23 / 761.45 x 100 = 11.98%\n\n"
        "For FY2024:\nRevenue: $842.31 million\nR&D: $88.45 million\nR&D share = 88.45 / 842.31 x 100 = 10.50%\n\n"
        "Adding these up and dividing by 2 gives 11.24%.",
        "Revenue for 2024, 2023 and 2022 was $842.3m, $761.5m and $698.2m. "
        "Cost of sales for the same years was $503.1m, $441.4m and $410.9m, respectively.",
        "Revenue was $698.2 million in 2022 and $842.31 million in 2024.\n\nNumber of years = 2\n"
        "CAGR = (842.31 / 698.2)^(1/2) - 1\nCAGR = 1.2064^0.5 - 1\nCAGR = 0.0984 or 9.84%",
        "The net loss was $24.91 million in 2023. Net margin in 2023 = -24.91 / 761.45 = -3.3%",
        "Change in inventories = $77,420 - $83,160 = ($5,740) thousand",
        "Total assets were $1,204,600 (in thousands). To express this in billions, divide by 1,000,000:\n\n"
        "1,204,600 / 1,000,000 = $1.2046 billion",
        "Beginning total assets: $1,132.8 million\nEnding total assets: $1,204.6 million\n"
        "Net income: $61.28 million\nROA = 61.28 / [(1,132.8 + 1,204.6) / 2] = 5.24%",
        "Gross profit was $339.19 million and R&D $88.45 million.\n\nCover = Gross profit / R&D = 3.83",
        "Accounts receivable, net of allowances of $1,250, were $134.87 million.",
        "Quick ratio = (cash + receivables) / current liabilities = (120,560 + 134,870) / 187,250 = 1.36x",
        "Operating margin = 96,740 / 842,310 = 11.48%",  # cut off, and not rounded
        "| Year | Capex ($m) | Revenue ($m) |\n|---|---|---|\n| 2023 | 52.61 | 761.45 |\n| 2024 | 47.93 | 842.31 |\n\n"
        "Average = (52.61 / 761.45 + 47.93 / 842.31) / 2 * 100% = 6.3%",
        "Gross profit was $339.19 million ($842.31 million - $503.12 million).",
        "Capex was -47,930 and dividends paid -18,400. Outflows = -47,930 + -18,400 = -66,330",
        "Accounts payable: 58,930\nCost of sales: 503,120\nDays = 365 * 58,930 / 503,120\n= 365 * 0.1171\n= 42.75",
        "- Revenue:\n2023: $761.5 million\n2024: $842.3 million",
        "Cost of sales was 59.7% of revenue. Subtract that from 100%.\nGross margin = 100% - 59.7% = 40.3%",
        "Cash was $120,560,000. The balance sheet is in thousands, so the $120,560 has to be multiplied by 1,000.",
        "Revenue was $761.45 million in 2023 and $842.31 million in 2024.\n\n(New Value - Old Value) / Old Value\n\n"
        "(842.31 - 761.45) / 761.45 = 10.6%",
        "Soliditet = 655 100 / 1 204 600 = 54,4 %",
        "Revenue was $842.3 million [1], and net income $61.3 million [1][2].",
    ],
)
def test_a_sound_working_holds(source, text):
    assert [(claim.text, claim.reason) for claim in failing(text, source)] == []


@pytest.mark.parametrize(
    ("text", "first", "error"),
    [
        (TURNOVER.replace("$160,580", "$160,850"), "$160,850", "arithmetic"),
        (TURNOVER.replace("= 6.266", "= 6.662"), "6.662", "arithmetic"),
        (TURNOVER.replace("is 6.27", "is 6.72"), "6.72", "arithmetic"),
        (TURNOVER.replace("for FY2024 = $503,120", "for FY2024 = $441,380"), "$441,380 thousand", "period"),
        (LATEX.replace("40.41", "41.40"), "41.40", "arithmetic"),
        ("Current ratio = 345,900/178,250 = 1.94", "178,250", None),
        ("Cash and inventories = 120,560 + 77,420 = 197,981", "197,981", "arithmetic"),
        ("Free cash flow = $128.64m - $47.93m = $80.71bn", "$80.71bn", "scale"),
        ("Free cash flow = $128.64m - $47.93m = €80.71m", "€80.71m", "currency"),
        ("Free cash flow = $128.64m + $47.93m = $176.57m", "$176.57m", "arithmetic"),
        ("Net income was $61.28m. Operating margin = 61.28 / 842.31 = 7.3%", "7.3%", "arithmetic"),
        ("Net income is 61,280. Operating margin = Operating income / Revenue = 61,280 / 842,310", "61,280", "row"),
        ("R&D as a share of revenue = 88,450 / 842,310 = 0.105%", "0.105%", "arithmetic"),
        ("Cash cover for 2024 = Cash 2023 / Payables 2023 = 98,740 / 52,470 = 1.88", "1.88", "period"),
        ("Change in inventories = 77,420 - 83,160 = 5,740", "5,740", "sign"),
        ("Gross profit = 842,310 - 503,120 = 339,190. So net income is $339.19 million.", "$339.19 million", "row"),
        ("Revenue was $842.31 million. Services revenue was $842.31 million.", "$842.31 million", "row"),
        ("Revenue was $842.31 million. The order backlog was $842.31 million.", "$842.31 million", None),
        ("For 2024:\nCash: $120.56m\nFor 2023:\nCash: $120.56m\nSum = 120.56 + 120.56", "$120.56m", "period"),
        ("All figures are in millions.\n\nRevenue: 842,310", "842,310", "scale"),
        ("Current ratio = 345,900 / 187,250 = 1.85, which is below 1.", "1", "digits"),
        ("First quarter revenue was $842.31 million.", "$842.31 million", None),
        ("Revenue (from $999m in the income statement) was $842.31m.", "$999m", "digits"),
        ("Headcount = 3 * 4 = 12", "3", None),
    ],
)
def test_the_first_wrong_figure_is_named(source, text, first, error):
    claim = next(claim for claim in failing(text, source) if claim.follows_from is None)
    assert (claim.text, claim.error) == (first, error)


def test_later_steps_follow_from_the_first_and_are_put_right_with_it(source):
    wrong = TURNOVER.replace("83,160", "38,160").replace("160,580", "115,580").replace("80,290", "57,790")
    wrong = wrong.replace("6.266", "8.706").replace("6.27", "8.71")
    result = tieout.check(wrong, source)
    first, *later = (claim for claim in result.claims if claim.verdict in FAILING)
    assert (first.text, first.follows_from) == ("$38,160", None)
    assert [claim.text for claim in later] == ["$38,160", "$115,580", "$57,790", "$57,790", "8.706", "8.71"]
    assert {claim.follows_from for claim in later} == {first.start}
    assert result.feedback.count("\n- ") == 1
    assert result.rewritten(fix=True) == TURNOVER


def test_right_arithmetic_on_unknown_figures_is_not_called_wrong(source):
    claims = failing("Backlog = ($1,400 + $1,600) / 2 = $1,500 million", source)
    assert [(claim.verdict, claim.follows_from) for claim in claims][2:] == [("unsupported", claims[0].start)]


def test_a_correction_leaves_latex_whole(source):
    wrong = LATEX.replace(r"\$55{,}700 \,", r"\$57{,}500 \,")
    assert tieout.check(wrong, source).rewritten(fix=True) == LATEX.replace(r"\$55{,}700 \,", r"\$55,700 \,")


def test_constants_are_no_claims_and_a_result_has_its_program_and_every_operands_place(source):
    claims = {claim.text: claim for claim in tieout.check(LATEX, source).claims}
    assert (claims["365"].verdict, claims["2"].verdict) == ("skipped", "skipped")
    assert claims["40.41"].verdict == "derived"
    assert "[Cost of sales 2024]" in claims["40.41"].program
    assert {evidence.text for evidence in claims["40.41"].evidence} == {"58,930", "52,470", "503,120"}


def test_a_working_with_citations_added_holds_where_they_are_required(source):
    cited = tieout.check(TURNOVER, source).rewritten(cite=True)
    assert tieout.check(cited, source, require_citations=True).ok


LINES = {"Revenue": 842_310, "Cost of sales": 503_120, "Inventories": 77_420, "Total equity": 655_100}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.permutations(list(LINES)), st.sampled_from("+-/"), st.sampled_from([1, 1000]), st.integers(3, 40))
def test_a_step_holds_just_if_its_result_is_right(source, names, operator, scale, off):
    a, b = (LINES[name] / scale for name in names[:2])
    right = {"+": a + b, "-": a - b, "/": a / b}[operator]
    lines = f"{names[0]}: ${a * scale / 1000:,} million\n{names[1]}: ${b * scale / 1000:,} million\n"
    for result, holds in ((right, True), (right * (1 + off / 100), False)):
        assert tieout.check(f"{lines}X = {a:,} {operator} {b:,} = {result:,.3f}", source).ok == holds


PIECES = ["=", "(", ")", "/", " - ", "+", "^", "0", "2", "77,420", "$5m", "5%", "\n", "\\frac{", "}{", "}", "Cash", ":"]


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*PIECES, " ", " is ", " in millions", "2024"]), max_size=16).map("".join))
def test_any_jumble_of_signs_gives_claims_that_do_not_overlap(source, text):
    claims = tieout.check(text, source).claims
    assert all(text[claim.start : claim.end] == claim.text for claim in claims)
    assert all(one.end <= other.start for one, other in pairwise(claims))
