"""What follows from a correction: checks, derived fields and units; and what has to be confirmed first."""

from decimal import Decimal

import pytest
from example_inbox import CONFLICT, QUESTION, WRONG_SUM, statement, total_of, worked
from example_report import Report

import tieout
from tieout import TieoutError


@pytest.fixture
def intake(tmp_path):
    with tieout.Intake(tmp_path / "tieout.db") as store:
        yield store


def checks(item):
    return {check["name"]: check["status"] for check in item.to_dict()["checks"]}


def test_a_reports_checks_and_ratios_follow_a_correction(intake):
    [read] = worked(intake, Report().pdf(), schema="brf")
    assets, ratio = (read.result.fields[name].value for name in ("total_assets", "equity_ratio"))
    with pytest.raises(TieoutError, match=r"a gap of.*confirm"):
        intake.correct(1, {"total_assets": 2 * assets}, "anna")
    with pytest.raises(TieoutError, match="cannot be negative"):
        intake.correct(1, {"apartments": -3}, "anna", confirm=True)
    assert intake.item(1) == read

    item = intake.correct(1, {"total_assets": 2 * assets}, "anna", confirm=True)
    assert "failed" not in checks(read).values()
    assert "failed" in checks(item).values()
    assert item.result.fields["equity_ratio"].value == pytest.approx(ratio / 2, abs=Decimal("0.1"))
    assert item.as_read == {"total_assets": str(assets)}
    again = intake.correct(1, {"total_assets": assets}, "anna")
    assert (checks(again), again.result.fields["total_assets"].evidence) == (
        checks(read),
        read.result.fields["total_assets"].evidence,
    )


def test_a_correction_that_mends_a_sum_clears_its_finding(intake):
    [read] = worked(intake, WRONG_SUM)
    item = intake.correct(1, {"total_claim": "950"}, "anna")
    assert (checks(read), checks(item)) == ({"components_add_up": "failed"}, {"components_add_up": "held"})
    assert "components_add_up" not in {finding.rule for finding in item.result.findings}


@pytest.mark.parametrize("typed", ["370000", "37000", "99999", "37", "-3700"])
def test_a_slip_of_the_hand_is_not_filed_unasked(intake, typed):
    worked(intake, statement("3.700,00 EUR"))
    with pytest.raises(TieoutError, match="was read as 3 700 EUR"):
        intake.correct(1, {"total_claim": typed}, "anna")
    assert (intake.claims()[0].current.amount, intake.item(1).review) == (3700, None)
    intake.correct(1, {"total_claim": typed}, "anna", confirm=True)
    assert intake.claims()[0].current.amount == Decimal(typed)


def test_a_total_typed_into_a_silent_mail_is_held_against_the_debt_and_gets_its_currency(intake):
    worked(intake, statement("3.700,00 SEK"), CONFLICT, statement(None, day=4), QUESTION)
    with pytest.raises(TieoutError, match="on file is 3 700 SEK"):
        intake.correct(3, {"total_claim": "370000"}, "anna")
    item = intake.correct(3, {"total_claim": "3750"}, "anna")
    assert (total_of(item), item.result.fields["total_claim"].unit) == (3750, "SEK")
    with pytest.raises(TieoutError, match="names no currency"):
        intake.correct(4, {"total_claim": "80"}, "anna")


@pytest.mark.parametrize("values", [{"currency": "CHF"}, {"total_claim": "950 CHF"}])
def test_a_debts_currency_is_that_of_all_its_amounts(intake, values):
    worked(intake, WRONG_SUM)
    intake.correct(1, {"total_claim": "950 EUR"}, "anna")
    item = intake.correct(1, values, "anna")
    assert {found.unit for found in item.result.fields.values() if isinstance(found.value, Decimal)} == {"CHF"}
    assert intake.clients()[0].total == {"CHF": 950}


def test_an_invoices_amounts_take_its_corrected_currency(intake):
    worked(intake, b"Invoice number,INV-7\nVAT,$10.00\nTotal,$410.00\n", schema="invoice")
    fields = intake.correct(1, {"currency": "CAD", "net": "400"}, "anna").result.fields
    assert [fields[name].unit for name in ("total", "tax", "net")] == ["CAD"] * 3
