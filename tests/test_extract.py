"""Agents, checks, consensus and confidence, on a generated housing co-operative's report."""

from dataclasses import FrozenInstanceError
from datetime import date
from decimal import Decimal

import pytest
from example_report import ASSETS, DEBT, EQUITY, REVENUE, RUNNING, Report, spaced
from typeset import Typesetter

import tieout
from tieout.jobs.extract.agents import lists


@pytest.fixture
def extracted(saved):
    def extract(rules=(), **differences):
        return tieout.extract(saved(Report(**{"loans_in_prose": DEBT[0]} | differences).pdf()), rules=rules)

    return extract


def rules_broken(result):
    return {finding.rule: finding for finding in result.findings}


def test_a_sound_report_is_read_whole_and_needs_no_review(extracted):
    result = extracted()
    expected = {
        "name": "Brf Lärkträdet",
        "org_number": "769699-1236",
        "fiscal_year_end": date(2024, 12, 31),
        "chairman": "Ingrid Åkerlund",
        "board_members": ("Ingrid Åkerlund", "Tomas Vinterberg", "Leila Sjöholt", "Per-Olof Näslind"),
        "auditor": "Henrik Dalgård",
        "clean_opinion": "yes",
        "property_designation": "Lärkträdet 7",
        "address": "Almgatan 12-16",
        "building_year": 1962,
        "apartments": 48,
        "annual_fees": 3_184_560 + 96_420,
        "heating_cost": 571_236,
        "property_tax": 78_240,
        "maintenance_fund": 1_412_500,
        "maintenance_plan": "yes",
        "financing_cash_flow": -360_000,
    }
    assert {name: result.fields[name].value for name in expected} == expected
    assert [(loan["balance"], loan["rate"]) for loan in result.fields["loans"].value] == [
        (8_450_000, Decimal("3.84")),
        (9_120_000, Decimal("1.27")),
        (6_735_000, Decimal("3.15")),
    ]
    assert (result.schema, result.findings, result.needs_review) == ("brf", (), False)


def test_results_are_frozen(extracted):
    result = extracted()
    with pytest.raises(FrozenInstanceError):
        result.fields["revenue"].value = 1
    with pytest.raises(TypeError):
        result.fields["revenue"] = None


def test_a_value_that_is_not_printed_is_derived_by_a_shown_program(extracted):
    liabilities = extracted().fields["total_liabilities"]
    assert (liabilities.value, liabilities.derived) == (ASSETS[0] - EQUITY[0], True)
    assert liabilities.program == "long_term_liabilities + short_term_liabilities"
    assert len(liabilities.evidence) == 2


def test_what_a_report_does_not_state_is_missing(extracted):
    field = extracted(estate="Föreningen äger fastigheten Lärkträdet 7.").fields["building_year"]
    assert (field.value, field.status, field.evidence) == (None, "missing", ())


def test_a_report_that_contradicts_itself_is_told_so_with_both_places(extracted):
    result = extracted(loans_in_prose=DEBT[1])
    conflict = rules_broken(result)["conflict"]
    assert conflict.fields == ("total_debt",)
    assert spaced(DEBT[0]) in conflict.message
    assert f"{spaced(DEBT[1])} SEK (page 1)" in conflict.message
    assert len({piece.page for piece in conflict.evidence}) == 2
    assert result.fields["total_debt"].value == DEBT[0]
    decision = result.to_dict()["fields"]["total_debt"]["decision"]
    assert [loser["value"] for loser in decision["losers"]] == [str(DEBT[1])]


def test_agreeing_places_outvote_a_misprint(extracted):
    result = extracted(misprints={"Nettoomsättning": REVENUE[0] + 90_000})
    assert result.fields["revenue"].value == REVENUE[0]
    assert "conflict" in rules_broken(result)


def test_a_misprinted_total_gives_way_to_its_rows_if_they_close_the_identity(extracted):
    result = extracted(misprints={"Summa eget kapital": EQUITY[0] + 5_000})
    equity = result.to_dict()["fields"]["total_equity"]
    assert (equity["value"], equity["derived"], equity["decision"]["method"]) == (str(EQUITY[0]), True, "identity")
    assert spaced(EQUITY[0] + 5_000) in rules_broken(result)["conflict"].message


def test_a_balance_sheet_that_does_not_balance_sends_its_terms_to_review(extracted):
    result = extracted(misprints={"Medlemsinsatser": 74_255_000, "Summa eget kapital": EQUITY[0] + 5_000})
    finding = rules_broken(result)["balance_sheet"]
    assert finding.severity == "high"
    assert "a gap of 5 000" in finding.message
    assert result.fields["total_equity"].status == "review"
    assert result.fields["revenue"].status == "accepted"
    assert result.needs_review


def test_rounding_by_one_krona_is_no_finding(extracted):
    assert extracted(misprints={"Summa eget kapital": EQUITY[0] + 1}).findings == ()


@pytest.mark.parametrize(
    ("differences", "rule"),
    [
        ({"org_number": "769699-1237"}, "org_number"),
        ({"estate": "Byggnaden uppfördes 2031."}, "building_year"),
        ({"estate": "Föreningen har 4 500 bostadsrätter."}, "fees_per_flat"),
        ({"misprints": {"Årets kassaflöde": 5}}, "cash_flow"),
        ({"misprints": {"Driftskostnader": -5}}, "subtotal"),
    ],
)
def test_each_fault_breaks_its_rule(extracted, differences, rule):
    assert rule in rules_broken(extracted(**differences))


def test_a_footing_gap_is_a_failed_check_and_needs_review(extracted):
    result = extracted(misprints={"Fjärrvärme": RUNNING["Fjärrvärme"][0] + 90}).to_dict()
    assert [check["name"] for check in result["checks"] if check["status"] == "failed"] == ["subtotal"]
    assert result["needs_review"]


def people(*lines):
    def set_people(pdf):
        for line in lines:
            pdf.heading(line) if isinstance(line, str) else pdf.cells(*line)

    return set_people


def test_an_initial_stands_for_a_first_name(extracted):
    result = extracted(people=people("Styrelse", ("I. Åkerlund", "Ordförande"), ("Tomas Vinterberg", "Ledamot")))
    assert result.fields["chairman"].status == "accepted"
    assert result.findings == ()


def test_the_auditor_must_be_the_one_who_signs(extracted):
    result = extracted(people=people("Revisor", ("Vera Lindholt", "Auktoriserad revisor")))
    assert "auditor_signs" in rules_broken(result)


def test_of_successive_boards_the_last_counts(extracted):
    boards = people(
        "Styrelse fram till stämman 2024-05-14",
        ("Gunnar Ekeroth", "Ordförande"),
        ("Tomas Vinterberg", "Ledamot"),
        "Styrelse efter stämman 2024-05-14",
        ("Ingrid Åkerlund", "Ordförande"),
        ("Tomas Vinterberg", "Ledamot"),
    )
    fields = extracted(people=boards).fields
    assert fields["chairman"].value == "Ingrid Åkerlund"
    assert fields["board_members"].value == ("Ingrid Åkerlund", "Tomas Vinterberg")


def test_negative_equity_and_loans_that_are_all_short_term_still_balance(saved):
    pdf = Typesetter()
    pdf.title("Balansräkning")
    pdf.row("", "2024-12-31", "2023-12-31", bold=True)
    for row in (
        ("Byggnader och mark", "4 000 000", "4 100 000"),
        ("Kassa och bank", "250 300", "190 200"),
        ("Summa tillgångar", "4 250 300", "4 290 200"),
        ("Summa eget kapital", "-849 700", "-909 800"),
        ("Kortfristiga skulder",),
        ("Skulder till kreditinstitut", "5 000 000", "5 120 000"),
        ("Leverantörsskulder", "100 000", "80 000"),
        ("Summa kortfristiga skulder", "5 100 000", "5 200 000"),
        ("Summa eget kapital och skulder", "4 250 300", "4 290 200"),
    ):
        pdf.row(*row)
    result = tieout.extract(saved(pdf.finish()), "brf").to_dict()
    values = {name: result["fields"][name]["value"] for name in ("total_equity", "total_debt", "total_liabilities")}
    assert values == {"total_equity": "-849700", "total_debt": "5000000", "total_liabilities": "5100000"}
    assert {"name": "balance_sheet", "status": "held"}.items() <= result["checks"][0].items()


def test_loans_named_only_in_a_note_are_added_up(saved):
    class Vague(Report):
        def row(self, pdf, label, *rest, **style):
            super().row(pdf, "Övriga skulder" if "kreditinstitut" in label else label, *rest, **style)

    assert tieout.extract(saved(Vague(loans_in_prose=DEBT[0]).pdf())).fields["total_debt"].value == DEBT[0]


@pytest.mark.parametrize(("severity", "loss"), [("low", 0.02), ("medium", 0.05), ("high", 0.10)])
def test_a_users_finding_lowers_confidence_by_its_severity(extracted, severity, loss):
    def heavy_debt(values):
        if values["total_debt"] > 5 * values["revenue"]:
            yield tieout.Finding("heavy_debt", severity, "Loans are over five times revenue.", ("total_debt",))

    plain, judged = (extracted(rules).fields["total_debt"] for rules in ([], [heavy_debt]))
    assert judged.confidence == pytest.approx(plain.confidence - loss)
    assert judged.status == ("review" if severity == "high" else "accepted")


def test_a_rule_that_raises_costs_only_itself(extracted):
    result = extracted([lambda values: values["no such field"]])
    assert [finding.rule for finding in result.findings] == ["rule_failed"]
    assert result.fields["revenue"].status == "accepted"


def test_an_agent_that_raises_leaves_the_others_readings(extracted, monkeypatch):
    def broken(task):
        raise RuntimeError("out of order")

    monkeypatch.setattr(lists, "read_list", broken)  # no document is known to make one raise
    result = extracted()
    assert rules_broken(result)["agent_failed"].agents == ("loans",)
    assert result.fields["loans"].status == "missing"
    assert result.fields["total_debt"].value == DEBT[0]


@pytest.mark.parametrize(("estimate", "value", "derived"), [("true", 110, True), ("false", 100, False)])
def test_only_an_estimate_is_averaged(saved, estimate, value, derived):
    pdf = Typesetter()
    pdf.text("The surveyor values the site at EUR 100. The bank values the site at EUR 130.")
    schema = f"fields.site = {{ estimate = {estimate} }}" + "".join(
        f"""
        [[agents.{agent}]]
        fields = ["site"]
        by = "pattern"
        patterns = ['{agent} values the site at EUR {{value}}']
        confidence = {confidence}
        """
        for agent, confidence in (("surveyor", 0.8), ("bank", 0.4))
    )
    site = tieout.extract(saved(pdf.finish()), saved(schema, "site.toml")).fields["site"]
    assert (site.value, site.derived) == (value, derived)


def test_of_two_rows_that_answer_to_a_field_the_likelier_is_read_and_not_the_first(saved):
    report = """# Annual report 2024

## Income statement

| USD | 2024 | 2023 |
| --- | --- | --- |
| Revenue | 840,000 | 790,000 |
| Net income | 62,000 | 51,000 |
| Diluted net income per share from continuing operations | 1.16 | 0.98 |
| Diluted net income per share | 1.24 | 1.02 |
"""
    fields = tieout.extract(saved(report, "report.md"), schema="annual-report").fields
    assert str(fields["earnings_per_share"].value) == "1.24"
