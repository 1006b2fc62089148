"""Claims with no digits."""

import pytest
from example_statements import STATEMENTS

import tieout


@pytest.fixture(scope="module")
def source():
    return tieout.load(tieout.Text(STATEMENTS, name="tessary.md"))


def verdicts(text, source):
    claims = tieout.check(text, source).claims
    return [(claim.text, claim.verdict) for claim in claims if claim.value is None and claim.verdict != "skipped"]


@pytest.mark.parametrize(
    ("text", "words", "holds"),
    [
        ("Revenue rose in 2024, driven by higher prices.", "rose", True),
        ("Revenue rose 10.6%, but inventories increased.", "increased", False),
        ("R&D expenses were lower than a year earlier.", "lower", True),
        ("R&D has fallen since 2022.", "fallen", False),
        ("Revenue and inventories grew.", "grew", False),
        ("Services revenue declined.", "declined", True),
        ("Margins fell in 2023.", None, None),  # the gross margin rose
        ("The gross margin improved in 2024.", "improved", False),
        ("Cash was higher than accounts receivable.", "higher", False),
        ("The company returned to profit in 2024.", "returned to profit", True),
        ("The company was profitable in 2023.", "was profitable", False),
        ("Free cash flow turned negative in 2023.", "turned negative", True),
        ("Sensors is the largest segment.", "largest", True),
        ("Software, the largest segment, had a good year.", "largest", False),
        ("The smallest segment was Services.", "smallest", True),
        ("Omsättningen minskade 2024.", "minskade", False),
    ],
)
def test_the_facts_decide_what_they_can(source, text, words, holds):
    assert verdicts(text, source) == ([(words, "derived" if holds else "contradicted")] if words else [])


@pytest.mark.parametrize(
    "text",
    [
        "Prices fell.",
        "Costs fell.",
        "Revenue may have fallen.",
        "Revenue has not fallen.",
        "Has revenue fallen?",
        "Revenue fell in March.",
        "Revenue fell, in constant currency.",
        "Excluding acquisitions, revenue fell.",
        "Revenue growth fell.",
        "Revenue fell short of the plan.",
        "Lower prices reduced revenue.",
        "Services had a hard year. Revenue fell.",
        "Walcorp's revenue fell.",
        "Revenue fell in Norway.",
        "Software is the largest segment in Norway.",
        "Software is the second largest segment.",
        "Software was profitable in 2023.",
    ],
)
def test_what_they_cannot_decide_raises_no_alarm(source, text):
    assert verdicts(text, source) == []


def test_a_wrong_direction_is_corrected_and_needs_no_citation(source):
    assert tieout.check("Revenue fell in 2024.", source).rewritten(fix=True) == "Revenue rose in 2024."
    assert tieout.check("Revenue rose in 2024.", source, require_citations=True).ok
