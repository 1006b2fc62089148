"""A result per share is not held against the rows above it, but a result is."""

from saved_as import markdown

import tieout


def rules_for(*rows):
    table = markdown([["", "2024", "2023"], ["Revenue", "900", "800"], *rows])
    text = f"# Consolidated Statements of Income\n\n(In millions of USD, except per share amounts)\n\n{table}"
    return {finding.rule for finding in tieout.extract(tieout.Text(text, "report.md"), "annual-report").findings}


def test_a_loss_printed_without_its_minus_is_found():
    assert "lost_minus" in rules_for(["Operating expenses", "1,300", "500"], ["Net income", "400", "300"])


def test_results_per_share_that_differ_by_a_discontinued_part_raise_no_alarm():
    assert "lost_minus" not in rules_for(
        ["Operating expenses", "500", "500"],
        ["Net income", "400", "300"],
        ["Basic net income per share from continuing operations", "0.88", "0.70"],
        ["Basic net income per share from discontinued operations", "0.05", "0.01"],
        ["Basic net income per share", "0.92", "0.73"],
        ["Diluted net income per share from continuing operations", "0.87", "0.69"],
        ["Diluted net income per share from discontinued operations", "0.05", "0.01"],
        ["Diluted net income per share", "0.92", "0.70"],
    )
