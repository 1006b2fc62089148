"""The review queue, and replays of what people have decided."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal
from threading import Barrier

import pytest
from example_inbox import CONFLICT, QUESTION, WRONG_SUM, statement, total_of, worked

import tieout
from tieout import TieoutError
from tieout.intake import pipeline


def later(intake, **span):
    intake._db._skew += timedelta(**span)


def test_conflicts_come_first_then_failed_validation_then_low_confidence(intake):
    worked(intake, QUESTION, statement(), WRONG_SUM, CONFLICT)
    taken = [(item.id, item.review_reason) for item in iter(lambda: intake.take("anna"), None)]
    assert taken == [(4, "conflict"), (3, "validation_failure"), (1, "low_confidence")]


def test_a_held_item_is_nobody_elses_until_its_lease_ends(intake):
    worked(intake, CONFLICT)
    annas = intake.take("anna", lease=60)
    assert intake.take("ben") is None
    with pytest.raises(TieoutError, match="held by anna"):
        intake.approve(annas.id, "ben")
    later(intake, seconds=61)
    intake.reject(intake.take("ben"), "ben")
    with pytest.raises(TieoutError, match="was rejected by ben in the meantime"):
        intake.approve(annas, "anna")


def test_only_its_holder_puts_an_item_back(intake):
    worked(intake, CONFLICT)
    item = intake.take("anna")
    intake.release(item, "ben")
    assert intake.take("ben") is None
    intake.release(item, "anna")
    assert intake.take("ben").id == item.id


def test_sixteen_reviewers_never_get_the_same_item(intake, db):
    worked(intake, *(QUESTION + b"%d\n" % number for number in range(64)))
    start = Barrier(16)

    def review(name):
        with tieout.Intake(db) as own:
            start.wait()
            return [(own.approve(item, name).id, name) for item in iter(lambda: own.take(name), None)]

    with ThreadPoolExecutor(16) as pool:
        decided = sorted(pair for pairs in pool.map(review, map(str, range(16))) for pair in pairs)
    assert [id for id, _ in decided] == list(range(1, 65))
    assert decided == [(item.id, item.reviewer) for item in intake.items(review="approved")]


def test_a_correction_records_who_when_and_what(intake):
    [before] = worked(intake, CONFLICT)
    item = intake.correct(
        before, {"total_claim": "1.234,50", "reference": None, "intent": "payment_plan"}, "anna", "Tel."
    )
    assert (item.review, item.reviewer, item.note, total_of(item)) == ("corrected", "anna", "Tel.", Decimal("1234.5"))
    assert (item.result.intent, item.result.fields["reference"].value) == ("payment_plan", None)
    assert (item.result.needs_review, item.result.fields["total_claim"].evidence) == (False, ())
    event = intake.events(item.id)[-1]
    assert (event.by, event.at, event.corrections["total_claim"]) == ("anna", item.closed_at, "1234.5")
    assert intake.claims()[0].current.amount == Decimal("1234.5")


@pytest.mark.parametrize("total", ["1250", "2100"])
def test_choosing_a_candidate_keeps_its_evidence(intake, total):
    [item] = worked(intake, CONFLICT)
    chosen = intake.correct(item, {"total_claim": total}, "anna").result.fields["total_claim"]
    assert total in chosen.evidence[0].text.replace(".", "")


def test_a_wrong_correction_is_refused_and_changes_nothing(intake):
    [item] = worked(intake, CONFLICT)
    wrong = [
        ({"total_claim": "1.234"}, "may be"),
        ({"total_claim": "a lot"}, "not of the field's type"),
        ({"total_claim": float("nan")}, "not of the field's type"),
        ({"totl_claim": "12"}, "total_claim"),
        ({"intent": "junk"}, "not an intent"),
        ({"reason_code": "bad_mood"}, "quota_too_low"),
        ({}, "needs values"),
    ]
    for values, cause in wrong:
        with pytest.raises(TieoutError, match=cause):
            intake.correct(item, values, "anna")
    with pytest.raises(TieoutError, match="who did it"):
        intake.approve(item, " ")
    with pytest.raises(TieoutError, match="no item 7"):
        intake.approve(7, "anna")
    assert intake.item(item.id) == item


def test_a_failed_item_can_be_typed_in_but_not_approved(intake):
    [item] = worked(intake, b"%PDF-1.7 and no more")
    with pytest.raises(TieoutError, match="no values to approve"):
        intake.approve(item, "anna")
    intake.correct(item, {"total_claim": "80 EUR", "creditor": "Tannhof Bank", "client_name": "Bo Lenz"}, "anna")
    [claim] = intake.claims()
    assert (claim.client, claim.current.amount, claim.current.currency, intake.queue()) == ("Bo Lenz", 80, "EUR", [])


def test_after_seven_days_an_item_closes_in_nobodys_name(intake):
    [before] = worked(intake, CONFLICT)
    later(intake, days=6.9)
    assert intake.take("anna", lease=1).id == before.id
    later(intake, days=0.2)
    status, item = intake.status(), intake.item(before.id)
    assert (item.review, item.reviewer, item.result) == ("auto_closed", None, before.result)
    assert (status.review, status.approved, status.auto_closed, status.resolution_rate) == (0, 0, 1, 0)
    assert (intake.claims()[0].current.review, intake.take("anna")) == ("auto_closed", None)
    assert intake.approve(item, "anna").review == "approved"


def test_the_store_remembers_how_long_a_review_waits(intake, db):
    tieout.Intake(db, close_after=30).close()
    worked(intake, CONFLICT)
    later(intake, days=29)
    assert intake.item(1).review == "open"
    later(intake, days=2)
    assert intake.item(1).review == "auto_closed"


def test_status_counts_items_and_measures_the_queue(intake):
    worked(intake, CONFLICT, WRONG_SUM, QUESTION, QUESTION + b"Gruss\n", statement(), b"%PDF-1.7 and no more")
    intake.submit(statement(day=9), "late.eml")
    later(intake, hours=1)
    intake.approve(1, "anna")
    later(intake, hours=1)
    intake.reject(3, "anna")
    later(intake, hours=9)
    intake.correct(2, {"costs": 5}, "anna")
    status = intake.status().to_dict()
    assert status.pop("median_wait_seconds") == pytest.approx(7200, abs=120)
    counts = {"items": 7, "done": 5, "failed": 1, "pending": 1, "review": 1, "failed_in_review": 1}
    closed = {"approved": 1, "corrected": 1, "rejected": 1, "auto_closed": 0}
    assert status == counts | closed | {"resolution_rate": 0.6, "correction_rate": 0.3333}


@pytest.mark.parametrize(("stage", "kept"), [("classify", 0), ("extract", 1), ("consolidate", 2)])
def test_a_replay_redoes_the_later_stages_and_keeps_corrections(intake, stage, kept):
    worked(intake, CONFLICT, WRONG_SUM, QUESTION)
    intake.correct(1, {"total_claim": "1300"}, "anna")
    intake.reject(2, "ben")
    before, events = [item.to_dict() for item in intake.items()], intake.events(3)
    time.sleep(0.001)
    assert (intake.replay(stage), intake.status().pending, intake.queue()) == (3, 3, [])
    worked(intake)
    assert [item.to_dict() for item in intake.items()] == before
    assert [event in events for event in intake.events(3)[1:]] == [True] * kept + [False] * (3 - kept)
    assert [[one.amount for one in claim.history] for claim in intake.claims()] == [[1300]]


def test_a_replay_that_changes_what_a_person_passed_asks_again(intake, saved):
    schema = '[fields.owed]\nlabels = ["{}"]\n'
    worked(intake, WRONG_SUM, schema=saved(schema.format("Gesamtforderung"), "own.toml"))
    intake.approve(1, "anna")
    intake.replay("classify", [1], schema=saved(schema.format("Hauptforderung"), "own.toml"))
    worked(intake)
    [item] = intake.queue()
    assert (item.reviewer, item.result.fields["owed"].value) == (None, 900)
    assert "what anna had passed: owed was 1250" in item.result.findings[0].message


def test_a_replay_leaves_alone_what_somebody_else_holds(intake):
    worked(intake, CONFLICT, QUESTION)
    held = intake.take("anna")
    assert (held.held_by, held.reviewer) == ("anna", None)
    with pytest.raises(TieoutError, match="held by anna"):
        intake.replay("classify", [1], by="ben")
    assert (intake.replay("classify"), intake.item(1).status) == (1, "done")
    assert intake.replay("classify", [1], by="anna") == 1


def test_decisions_are_undone_one_after_another(intake):
    [read] = worked(intake, CONFLICT)
    intake.correct(1, {"total_claim": "1300"}, "anna", "Tel.")
    intake.correct(1, {"total_claim": "1400"}, "ben")
    intake.reject(1, "ben")
    assert (total_of(intake.undo(1, "cai")), len(intake.claims())) == (1400, 1)
    item = intake.undo(1, "cai")
    assert (item.review, item.reviewer, item.note, total_of(item)) == ("corrected", "anna", "Tel.", 1300)
    assert intake.undo(1, "cai").to_dict() == read.to_dict()
    assert [(event.outcome, event.by) for event in intake.events(1)[-3:]] == [("undone", "cai")] * 3
    with pytest.raises(TieoutError, match="no decision to undo"):
        intake.undo(1, "cai")


def test_a_failed_stage_is_replayed_from_the_checkpoint_before_it(intake, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(pipeline, "extract", lambda *_: 1 / 0)
        [item] = worked(intake, statement())
    assert (item.status, item.stage, item.review) == ("failed", "extract", "open")
    assert "ZeroDivisionError" in item.error
    worked(intake, QUESTION)
    monkeypatch.setattr(pipeline, "classify", None)
    assert intake.replay("consolidate", failed=True) == 1
    worked(intake)
    item = intake.item(item.id)
    assert (item.status, item.error, item.review, total_of(item)) == ("done", None, None, 1250)


def test_work_that_a_replay_has_overtaken_is_dropped(intake, monkeypatch):
    extract, calls = pipeline.extract, []

    def overtaken(*given):
        calls.append(calls or intake.replay("classify"))
        return extract(*given)

    monkeypatch.setattr(pipeline, "extract", overtaken)
    [item] = worked(intake, statement())
    assert (len(calls), item.status, len(intake.events(item.id))) == (2, "done", 4)
