"""ingest, status, review, export and replay, as a user types them."""

import csv
import json
from datetime import timedelta

import pytest
from example_inbox import AWAY, CONFLICT, QUESTION, WRONG_SUM, mbox, statement, worked
from example_report import Report
from openpyxl import load_workbook
from typer.testing import CliRunner

import tieout
from tieout import TieoutError
from tieout.cli import app


@pytest.fixture
def run(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, typed=None):
        return CliRunner().invoke(app, [*arguments, "--db", db], typed, {"TIEOUT_REVIEWER": "anna"}, False).output

    return invoke


def test_ingest_needs_nothing_started_and_replay_takes_a_password(command, saved, tmp_path):
    saved(mbox([statement(), AWAY, CONFLICT]), "Inbox")
    saved(Report().pdf(password="hemligt"))
    ingested = command("ingest", "Inbox", "report.pdf", "absent.eml", "--processes", 1)
    assert (ingested.returncode, ingested.stderr.count("absent.eml: no such file")) == (2, 1)
    assert "3 done, 1 failed, 0 pending. 2 to look at" in ingested.stdout
    assert "Item 4 failed: report.pdf" in ingested.stdout
    replayed = command("replay", "--from", "classify", "--failed", "--password", "hemligt")
    assert (replayed.returncode, "4 done, 0 failed" in replayed.stdout) == (0, True)
    assert b"hemligt" not in b"".join(file.read_bytes() for file in tmp_path.glob("tieout.db*"))


def test_with_a_broker_ingest_only_stores(db, redis, run, saved):
    saved(mbox([AWAY, AWAY]), "Inbox")
    lines = run("ingest", "Inbox", "--json", "--broker", redis.url).splitlines()
    assert [json.loads(line) for line in lines] == [{"source": f"Inbox#{n}", "item": 1, "new": n == 1} for n in (1, 2)]
    status = json.loads(run("status", "--json"))
    assert [status[key] for key in ("items", "done", "failed", "pending", "review")] == [1, 0, 0, 1, 0]


def test_a_mistyped_store_is_not_created(tmp_path):
    with pytest.raises(TieoutError, match="no store here"):
        CliRunner().invoke(app, ["export", "--db", str(tmp_path / "typo.db")], catch_exceptions=False)
    assert list(tmp_path.iterdir()) == []


def test_a_reviewer_works_through_the_queue(intake, run):
    worked(intake, CONFLICT, WRONG_SUM, QUESTION, QUESTION + b"Gruss\n")
    shown = run("review", typed="c\ntotal_claim=1.234\n\nc\ntotal_claim=1250\n\nr\nWrong sum\nt\ns\na\n")
    for words in ("2.100,00 EUR", "1.250,00 EUR", "nothing was saved", "Ottokar Senf noch?", "Nothing more waits"):
        assert words in shown
    states = [(item.review, item.reviewer) for item in intake.items()]
    assert states == [("corrected", "anna"), ("rejected", "anna"), ("open", None), ("approved", "anna")]
    assert "Wrong sum" in run("review", "2", "--list")
    assert "1 approved, 1 corrected, 1 rejected" in run("status")


def test_a_script_lists_the_queue_and_decides(intake, run):
    worked(intake, QUESTION, CONFLICT)
    assert [json.loads(line)["id"] for line in run("review", "--json").splitlines()] == [2, 1]
    item = json.loads(run("review", "2", "--correct", "total_claim=99,50", "--reviewer", "ben", "--json"))
    assert (item["review"], item["reviewer"], item["fields"]["total_claim"]["value"]) == ("corrected", "ben", "99.5")


def test_exports_carry_corrections_and_keep_text_as_text(intake, run, tmp_path):
    worked(intake, statement(), CONFLICT, b"%PDF-1.7 and no more")
    intake.correct(2, {"total_claim": "1300.50", "creditor": "=1+1"}, "anna")
    run("export", "--out", "all.jsonl", "--out", "all.csv", "--out", "all.xlsx")
    records = [json.loads(line) for line in (tmp_path / "all.jsonl").read_text("utf-8").splitlines()]
    assert records == [json.loads(line) for line in run("export").splitlines()]
    assert [record["review"] for record in records] == [None, "corrected", "open"]
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8-sig").splitlines()))
    assert [row["total_claim"] for row in rows] == ["1250", "1300.5", ""]
    assert (rows[0]["client_name"], rows[1]["creditor"], rows[2]["status"]) == ("Jonas Brückner", "'=1+1", "failed")
    headers, _, second, _ = load_workbook(tmp_path / "all.xlsx").active.rows
    cells = {header.value: cell for header, cell in zip(headers, second, strict=True)}
    assert (cells["total_claim"].value, cells["creditor"].data_type) == (1300.5, "s")


def test_the_claims_are_exported_with_their_history(intake, run, tmp_path):
    worked(intake, statement("1.300,00 EUR", day=9), statement())
    claim = json.loads(run("export", "--claims"))
    assert (claim["amount"], [one["amount"] for one in claim["history"]]) == ("1300", ["1250", "1300"])
    run("export", "--claims", "--out", "claims.csv")
    rows = csv.DictReader((tmp_path / "claims.csv").read_text("utf-8-sig").splitlines())
    assert [(row["amount"], row["current"]) for row in rows] == [("1300", "yes"), ("1250", "no")]


def test_a_doubted_correction_is_asked_about_and_a_decision_undone(intake, run):
    worked(intake, CONFLICT)
    with pytest.raises(TieoutError, match="add --confirm"):
        run("review", "1", "--correct", "total_claim=125000")
    shown = run("review", typed="c\ntotal_claim=125000\n\n\nc\ntotal_claim=12500\n\ny\n")
    assert (shown.count("Save it all the same?"), intake.claims()[0].current.amount) == (2, 12500)
    assert "waits for review" in run("review", "1", "--undo")


def test_debts_are_listed_with_their_sum_and_merged(intake, run):
    worked(intake, statement(), statement("480,00 EUR", reference="FR-77310", day=4), CONFLICT)
    shown = run("debts", "brueckner")
    assert ("1 730 EUR" in shown, "FR-77310" in shown, "Kolbe" in shown) == (True, True, False)
    merged = json.loads(run("debts", "--merge", "1", "2", "--json"))
    assert (merged["total"], merged["debts"][0]["newer"]["amount"]) == ([{"amount": "1250", "currency": "EUR"}], "480")
    assert "1 730 EUR" in run("debts", "--split", "2")


def test_erasing_asks_first(intake, run):
    intake._db._skew -= timedelta(days=2)
    worked(intake, statement(), CONFLICT, QUESTION)
    with pytest.raises(TieoutError, match="nothing was erased"):
        run("erase", "1", typed="\n")
    assert "Ada Kolbe" in run("erase", "--client", "kolbe ada", typed="y\n")
    assert json.loads(run("erase", "1", "--yes", "--json"))["by"] == "anna"
    assert "and 1 at once?" in run("erase", "--after", "1", typed="y\n")
    assert ("the retention period" in run("erase", "--log"), intake.status().items) == (True, 0)


def test_an_export_does_not_overwrite_the_store(tmp_path):
    with tieout.Intake(tmp_path / "odd.csv") as intake, pytest.raises(TieoutError, match="the store itself"):
        intake.export(tmp_path / "odd.csv")
