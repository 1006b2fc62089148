"""Erasing: nothing of an item stays, but who erased it and when."""

from datetime import timedelta

import pytest
from example_inbox import AWAY, CONFLICT, QUESTION, from_clerk, mbox, statement, worked
from sqlalchemy import select

import tieout
from tieout import TieoutError
from tieout.core.cache import Cache
from tieout.intake import pipeline
from tieout.store.tables import metadata

PRIVATE = statement("7.654,32 EUR", "Zelda Geheim", reference="ZG-40404", more="Diagnose: vertraulich\n" * 400)


def everything(intake):
    """Every row, and with SQLite every byte of its files."""
    rows = intake._db.read(lambda c: [c.execute(select(table)).all() for table in metadata.tables.values()])
    files = [path.read_bytes() for path in intake._db.files if path.suffix != ".db-shm" and path.exists()]
    return (repr([tuple(row) for table in rows for row in table]).encode() + b"".join(files)).lower()


def test_nothing_of_an_erased_item_is_left(intake):
    worked(intake, statement(), PRIVATE)
    intake.correct(2, {"total_claim": "7654.33"}, "anna", "Zelda rang")
    (cached := Cache("ocr", str, PRIVATE, "engine", secret=False)).put("1", "Zelda")
    # No trace is bare digits, which the times and hashes that stay in the store could hold by chance.
    traces = [b"zelda", b"geheim", b"zg-40404", b"zg40404", b"7.654,32", b"7654.3", b"vertraulich", b"mail.eml"]
    assert all(trace in everything(intake) for trace in traces)
    assert cached.get("1") == "Zelda"

    [erasure] = intake.erase(2, "ben")
    assert ([trace for trace in traces if trace in everything(intake)], cached.get("1")) == ([b"mail.eml"], None)
    assert (intake.erasures(), erasure.item, erasure.by) == ([erasure], 2, "ben")
    assert [item.id for item in intake.items()] == [debt.id for debt in intake.claims()] == [1]
    for look in (intake.item, intake.original, intake.events):
        with pytest.raises(TieoutError, match="erased by ben"):
            look(2)


def test_what_a_worker_caches_of_an_item_after_its_erasure_goes_too(intake, monkeypatch):
    classify, cached = pipeline.classify, Cache("ocr", str, PRIVATE, "engine", secret=False)

    def slow_scan(original):
        intake.erase(1, "anna")
        cached.put("2", "Zelda")
        return classify(original)

    monkeypatch.setattr(pipeline, "classify", slow_scan)
    intake.submit(PRIVATE, "scan.eml")
    worked(intake)
    assert (cached.get("2"), intake.status().items, b"zelda" in everything(intake)) == (None, 0, False)


def test_a_wrong_number_erases_nothing(intake):
    worked(intake, statement())
    with pytest.raises(TieoutError, match="no item 9"):
        intake.erase([1, 9], "anna")
    assert intake.status().items == 1


def test_a_debt_closes_the_gap(intake):
    worked(intake, statement("9.000,00 EUR"), statement(day=4))
    assert [item.id for item in intake.queue()] == [2]
    intake.erase(1, "anna")
    assert (intake.queue(), intake.claims()[0].id, intake.clients()[0].total) == ([], 2, {"EUR": 1250})


def test_a_client_is_erased_with_the_mail_that_only_cites_them(intake):
    away = AWAY.replace(b"Ihre Anfrage", b"Az. FR-20418")
    relative = statement(client="Jonas Brückner-Lenz", reference="FR-555")
    worked(intake, statement(), from_clerk(client=None), statement(None, day=9), away, statement(day=5), relative, AWAY)
    intake.reject(5, "anna")
    assert [one.item for one in intake.erase_client("BRUECKNER, Jonas", "anna")] == [1, 2, 3, 4, 5]
    assert [item.id for item in intake.items()] == [6, 7]
    with pytest.raises(TieoutError, match="no item names"):
        intake.erase_client("Jonas", "anna")


def test_a_folder_or_mailbox_does_not_bring_it_back_but_a_person_can(intake, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "a.eml").write_bytes(PRIVATE)
    (inbox / "b.mbox").write_bytes(mbox([PRIVATE]))
    intake.ingest(inbox)
    intake.erase(1, "anna")
    assert [(one.item, one.erased) for one in intake.ingest([inbox, inbox / "b.mbox"])] == [(None, True)] * 3
    assert [(one.item, one.new) for one in intake.ingest(inbox / "a.eml")] == [(2, True)]


def test_retention_is_off_until_it_is_set(intake, db):
    worked(intake, CONFLICT)
    intake._db._skew += timedelta(days=4000)
    worked(intake, QUESTION)
    assert intake.status().items == 2
    tieout.Intake(db, erase_after=365).close()
    assert ([item.id for item in intake.items()], [(one.item, one.by) for one in intake.erasures()]) == (
        [2],
        [(1, None)],
    )


def test_another_machine_empties_its_cache_when_it_next_uses_the_store(intake, monkeypatch, tmp_path):
    worked(intake, PRIVATE)
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("TIEOUT_CACHE_DIR", str(tmp_path / "elsewhere"))
        intake.erase(1, "anna")
    cached = Cache("replies", str, PRIVATE, "model", secret=False)
    for kept in (None, "Zelda"):  # only once
        cached.put("", "Zelda")
        intake.status()
        assert cached.get("") == kept


def test_the_api_erases_a_document_with_its_conversations_and_a_client(api):
    sheet, other = (api.stored(b"EUR,2024\nRevenue,%d\n" % value, "private.csv")["id"] for value in (40404, 50505))
    asked = {"user_id": "erasing", "input": "What was revenue in 2024?"}
    about, _ = (api.post("/api/sessions/start", json=asked | {"documents": [id]}).json() for id in (sheet, other))
    assert about["answer"]["value"] == "40404"
    assert api.delete(f"/api/documents/{sheet}").json()["erased"][0]["by"] == "anna"
    gone = [
        f"/api/documents/{sheet}/original",
        f"/parts/documents/{sheet}",
        f"/api/sessions/{about['session_id']}/turns",
    ]
    assert [api.get(path).status_code for path in gone] == [404] * 3
    assert api.post("/api/check", json={"text": "Revenue was 40,404.", "documents": [sheet]}).status_code == 404
    assert len(api.get("/api/sessions", params={"user_id": "erasing"}).json()["items"]) == 1

    id = api.stored(PRIVATE)["id"]
    assert api.get("/api/clients?about=zelda").json()["items"][0]["total"] == [{"amount": "7654.32", "currency": "EUR"}]
    api.delete("/api/clients", params={"name": "Zelda Geheim"})
    assert [one["item"] for one in api.get("/api/erasures?limit=2").json()["items"]] == [id, sheet]
