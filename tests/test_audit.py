"""Someone else's values are accepted only where the document bears them out for that field."""

import pytest
from example_report import ASSETS, EQUITY, REVENUE, Report
from hypothesis import given
from hypothesis import strategies as st

import tieout


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("audit") / "report.pdf"
    path.write_bytes(Report().pdf())
    return tieout.load(path)


@pytest.mark.parametrize(
    "values",
    [
        {"revenue": REVENUE[0], "total_assets": float(ASSETS[0]), "total_equity": str(EQUITY[0])},
        {"revenue": "3 591 097 kr", "fiscal_year_end": "2024-12-31", "maintenance_plan": True},
        {"chairman": "I. Åkerlund", "auditor": "henrik dalgard"},
        {"revenue": {"value": REVENUE[0], "page": 2}},
    ],
)
def test_true_values_are_accepted_with_evidence(report, values):
    result = tieout.audit(values, report)
    assert {name: field.status for name, field in result.fields.items()} == dict.fromkeys(values, "accepted")
    assert all(field.evidence for field in result.fields.values())


def test_an_extraction_passes_its_own_audit(report):
    assert not tieout.audit(tieout.extract(report).to_dict(), report).needs_review


@pytest.mark.parametrize(
    ("name", "value", "rule", "words"),
    [
        ("revenue", REVENUE[0] + 9, "mismatch", "not what the document says"),
        ("revenue", REVENUE[0] * 1000, "mismatch", "factor of 1,000"),
        ("revenue", -REVENUE[0], "mismatch", "wrong sign"),
        ("revenue", REVENUE[1], "mismatch", "“Nettoomsättning” for 2023"),
        ("revenue", 571_236, "mismatch", "“Fjärrvärme”"),
        ("revenue", 4_000_000, "round_amount", "does not print"),
        ("revenue", "plenty", "wrong_type", "cannot be read"),
        ("revenue", {"value": REVENUE[0], "page": 6}, "not_on_page", "cites page 6"),
        ("chairman", "Tomas Vinterberg", "mismatch", "not what the document says"),
        ("chairman", "[INSERT NAME]", "placeholder", "placeholder"),
        ("fiscal_year_end", "2024-02-30", "impossible_date", "not a possible date"),
        ("assessed_value", 52_300_000, "no_evidence", "not found to state it"),
        ("turnover", 1, "unknown_field", "not a field"),
    ],
)
def test_a_false_value_goes_to_review_with_the_reason(report, name, value, rule, words):
    result = tieout.audit({name: value}, report)
    assert result.fields[name].status == "review"
    assert any(finding.rule == rule and words in finding.message for finding in result.findings)


def test_the_value_stays_the_callers_and_the_correction_goes_in_the_finding(report):
    result = tieout.audit({"total_assets": 1234, "total_equity": EQUITY[0]}, report).to_dict()
    assert result["fields"]["total_assets"]["value"] == "1234"
    assert result["fields"]["total_equity"]["status"] == "accepted"
    assert f"{ASSETS[0]:,}".replace(",", " ") in result["findings"][0]["suggestion"]


@given(st.integers(-(10**12), 10**12).filter(bool))
def test_no_other_amount_is_accepted(report, error):
    assert tieout.audit({"total_assets": ASSETS[0] + error}, report).fields["total_assets"].status == "review"
