"""A figure whose digits tie, but whose sign or direction does not."""

import pytest

import tieout

REPORT = """# Annual report 2024

Revenue fell 8.0% to $4,508 million in 2024. The net loss was $1,237 million in 2024.

# Statements of Operations

| USD in millions | 2024 | 2023 | Change |
|---|---|---|---|
| Revenue | 4,508 | 4,900 | -8.0% |
| Cost of sales | 3,412 | 3,105 | 9.9% |
| Marketing | 1,421 | 1,630 | -12.8% |
| Administration | 912 | 740 | 23.2% |
| Net income (loss) | (1,237) | (575) | |

# Statements of Cash Flows

| USD in millions | 2024 | 2023 |
|---|---|---|
| Net income (loss) | (1,237) | (575) |
| Purchases of equipment | (311) | (420) |
"""


def tied(text, prior=None):
    return tieout.tie(tieout.Text(text, name="report.md"), prior and tieout.Text(prior, name="prior.md"))


@pytest.mark.parametrize(
    ("right", "wrong", "ok", "message"),
    [
        ("Revenue fell", "Revenue rose", False, "it fell from 4,900 to 4,508"),
        ("The net loss was", "Net income was", False, "the wrong sign"),
        ("| -8.0% |", "| 8.0% |", False, "it fell from 4,900 to 4,508"),
        ("| 23.2% |", "| -23.2% |", True, "it rose from 740 to 912"),
        ("(1,237) | (575) |\n| Purchases", "1,237 | (575) |\n| Purchases", True, "the wrong sign"),
    ],
)
def test_a_wrong_sign_is_found(right, wrong, ok, message):
    result = tied(REPORT.replace(right, wrong))
    [finding] = result.findings
    assert (result.ok, message in finding.message) == (ok, True), finding.message


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"| 9.9% |": "| -9.9% |", "-12.8%": "12.8%", "| 23.2% |": "| -23.2% |"},  # a rise in a cost is for the worse
        {"| Net income (loss) | (1,237) | (575) |\n": "| Net loss | 1,237 | 575 |\n"},
    ],
)
def test_a_report_may_sign_its_figures_in_its_own_way(changes):
    text = REPORT
    for old, new in changes.items():
        text = text.replace(old, new)
    result = tied(text)
    assert (result.findings, len(result.ties) >= 8) == ((), True)


def test_a_comparative_that_lost_its_sign_fails():
    def balance(year, equity):
        rows = f"| Cash | 4,900 |\n| Total assets | 7,315 |\n| Total liabilities | 7,890 |\n| Total equity | {equity} |"
        return f"# Annual report {year}\n\n# Balance sheet\n\n| USD in millions | Dec 31, 2023 |\n|---|---|\n{rows}"

    result = tied(balance(2024, "575"), balance(2023, "(575)"))
    assert [tie.label for tie in result.failed if tie.kind == "prior"] == ["Total equity"]
