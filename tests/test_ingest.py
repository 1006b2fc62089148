"""What is taken in, what counts as the same, and what the store keeps."""

import mailbox
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from example_inbox import AWAY, QUESTION, mbox, numbered, statement, total_of, worked
from example_report import Report
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import text

import tieout
from tieout import TieoutError
from tieout.intake.inbox import watcher
from tieout.store.tables import metadata

SCHEMA = '[fields.owed]\nlabels = ["Gesamtforderung"]\nrequired = true\n'


@pytest.fixture
def local(tmp_path):
    with tieout.Intake(tmp_path / "tieout.db") as store:
        yield store


def test_a_stored_mail_gives_what_triage_gives(intake, saved):
    path = saved(statement(more="Hauptforderung: 1.200,00 EUR\nKosten: 50,00 EUR\n"), "reply.eml")
    [receipt] = intake.ingest(path)
    assert (intake.item(receipt.item).status, intake.original(receipt.item)) == ("pending", path.read_bytes())
    worked(intake)
    item = intake.item(receipt.item)
    assert (item.status, item.review, total_of(item)) == ("done", None, Decimal(1250))
    assert item.result.to_dict() == tieout.triage(path).to_dict()


def test_each_stage_leaves_a_checkpoint_and_an_auto_reply_skips_extraction(intake):
    [item] = worked(intake, AWAY)
    steps = [(event.step, event.outcome) for event in intake.events(item.id)]
    assert steps == [("ingest", "stored"), ("classify", "done"), ("extract", "skipped"), ("consolidate", "done")]
    assert (item.result.intent, item.review) == ("auto_reply", None)


def test_a_mail_is_one_item_as_a_file_in_a_maildir_and_in_an_mbox(intake, tmp_path, saved):
    mail = statement(more="\nFrom now on, please quote our reference.\n")
    mailbox.Maildir(tmp_path / "Maildir").add(b"Received: by mx.counsel.example\n\tfor office\n" + mail)
    box = mailbox.mbox(tmp_path / "Inbox")
    box.add(b"Status: RO\n" + mail)
    box.add(AWAY)
    box.close()
    receipts = intake.ingest([saved(mail.replace(b"\n", b"\r\n"), "a.eml"), tmp_path / "Maildir", tmp_path / "Inbox"])
    assert [(receipt.item, receipt.new) for receipt in receipts] == [(1, True), (1, False), (1, False), (2, True)]
    assert [receipt.new for receipt in intake.ingest(tmp_path / "Inbox")] == [False, False]
    assert intake.submit(mail.replace(b"1.250", b"1.251"), "b.eml")[0].new


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_an_mbox_with_other_line_ends_has_the_same_mails(local, line_end):
    box = mbox([statement(), AWAY])
    local.submit(box, "Inbox")
    assert [receipt.item for receipt in local.submit(box.replace(b"\n", line_end), "Inbox")] == [1, 2]


def test_an_mbox_gives_back_each_mail_byte_for_byte(local):
    lines = st.sampled_from([b"From here on", b"From a@b.example", b"Total: 12", b"", b"\xe4\0", b"-- "])

    @settings(max_examples=30)
    @given(st.lists(st.lists(lines, max_size=5), min_size=1, max_size=3, unique_by=tuple), st.uuids())
    def holds(bodies, id):
        head = b"From: a@b.example\nMessage-ID: <%s.%d>\n\n"
        mails = [head % (id.hex.encode(), at) + b"\n".join([*body, b"End\n"]) for at, body in enumerate(bodies)]
        receipts = local.submit(mbox(mails), "box")
        assert len(receipts) == len(mails)
        assert all(local.original(r.item) == mail for r, mail in zip(receipts, mails, strict=True) if r.new)

    holds()


def test_a_folder_is_taken_without_the_store_hidden_files_and_unfinished_mail(local, tmp_path):
    mailbox.Maildir(tmp_path / "Maildir")
    names = ["a.eml", "Maildir/cur/1:2,S", "Maildir/tmp/2", "Maildir/dovecot-uidlist", ".DS_Store", "b.pdf.part"]
    for number, name in enumerate(names):
        (tmp_path / name).write_bytes(numbered(number))
    assert [receipt.source for receipt in local.ingest(tmp_path)] == [str(tmp_path / n) for n in names[1::-1]]


def test_a_missing_input_is_named_and_the_rest_is_stored(local, tmp_path, saved):
    (tmp_path / "empty").mkdir()
    absent, empty, stored = local.ingest([tmp_path / "absent.eml", tmp_path / "empty", saved(AWAY, "away.eml")])
    assert "absent.eml: no such file" in absent.error
    assert "the folder has no files" in empty.error
    assert (absent.item, stored.item) == (None, 1)


def test_a_watched_file_is_taken_once_it_has_stopped_growing(tmp_path):
    look, file = watcher([str(tmp_path)], ()), tmp_path / "a.eml"
    file.write_bytes(AWAY[:40])
    assert list(look()) == []
    file.write_bytes(AWAY)
    assert [[arrival.data for arrival in look()] for _ in range(3)] == [[], [AWAY], []]


def test_an_unreadable_file_fails_alone_and_waits_for_a_person(intake):
    first, broken, last = worked(intake, numbered(0), b"%PDF-1.7 and no more", numbered(2))
    assert [item.status for item in (first, broken, last)] == ["done", "failed", "done"]
    assert (broken.stage, broken.review) == ("classify", "open")
    assert "PDF" in broken.error
    assert intake.original(broken.id) == b"%PDF-1.7 and no more"


def test_nul_and_undecodable_names_are_stored(intake):
    [receipt] = intake.submit(statement(creditor="Falken\0ried GmbH"), os.fsdecode(b"r\xe4kning\0.eml"))
    worked(intake)
    item = intake.correct(receipt.item, {"creditor": "A\0B \\u0000"}, "an\0na", "see\0")
    assert (item.source, item.status, total_of(item)) == ("r\ufffdkning\ufffd.eml", "done", 1250)
    assert item.result.fields["creditor"].value.endswith("B \\u0000")


def test_a_batch_of_reports_gives_what_extract_gives(intake, saved):
    path = saved(Report().pdf())
    [receipt] = intake.ingest(path, "brf")
    worked(intake)
    stored, direct = intake.item(receipt.item).to_dict(), tieout.extract(path, "brf").to_dict()
    assert stored["fields"]["total_assets"]["status"] == "accepted"
    assert (stored["intent"], stored["fields"], intake.claims()) == ("document", direct["fields"], [])


def test_a_schema_file_is_kept_in_the_store(intake, saved):
    schema = saved(SCHEMA, "own.toml")
    [receipt] = intake.submit(statement(), "a.eml", schema)
    schema.unlink()
    worked(intake)
    assert intake.item(receipt.item).result.fields["owed"].value == 1250


def test_a_wrong_schema_is_refused_before_anything_is_stored(local):
    with pytest.raises(TieoutError, match="brf"):
        local.submit(AWAY, "a.eml", "bfr")
    assert local.status().items == 0


def test_items_come_in_pages_from_either_end(intake):
    worked(intake, QUESTION, *map(numbered, range(4)))

    def ids(**wanted):
        return [item.id for item in intake.items(**wanted)]

    assert (ids(limit=2), ids(after=2, limit=2), ids(after=4, limit=2)) == ([1, 2], [3, 4], [5])
    assert (ids(newest_first=True, limit=2), ids(newest_first=True, after=4)) == ([5, 4], [3, 2, 1])
    assert (ids(review="open"), ids(status="failed")) == ([1], [])


def test_the_migrations_make_the_tables_that_the_code_uses(intake):
    def differences(connection):
        context = MigrationContext.configure(connection, opts={"version_table": "tieout_version"})
        return compare_metadata(context, metadata)

    assert intake._db.read(differences) == []


def test_checkpoints_are_jsonb_on_postgresql(postgres):
    with tieout.Intake(postgres.new_schema()) as intake:
        worked(intake, AWAY)
        query = text("SELECT pg_typeof(data)::text, data->>'intent' FROM checkpoints WHERE stage = 'classify'")
        assert tuple(intake._db.read(lambda connection: connection.execute(query).one())) == ("jsonb", "auto_reply")


def test_a_database_made_without_a_locale_keeps_umlauts(postgres):
    with tieout.Intake(postgres.new_database("ENCODING SQL_ASCII TEMPLATE template0")) as intake:
        [item] = worked(intake, statement())
        assert item.result.fields["client_name"].value == intake.claims()[0].client == "Jonas Brückner"


def test_many_may_open_a_new_store_and_bring_the_same_mail_at_once(db):
    def bring(order):
        with tieout.Intake(db) as intake:
            return intake.submit(mbox(map(numbered, order)), "inbox")

    with ThreadPoolExecutor(4) as pool:
        receipts = [r for some in pool.map(bring, [range(10), range(9, -1, -1)] * 2) for r in some]
    assert len({receipt.item for receipt in receipts}) == sum(receipt.new for receipt in receipts) == 10


def test_a_store_of_the_first_format_opens_and_goes_on(tmp_path):
    old = sqlite3.connect(tmp_path / "old.db")
    old.executescript((Path(__file__).parent / "stores/1.sql").read_text("utf-8"))
    old.close()
    with tieout.Intake(tmp_path / "old.db") as intake:
        [again] = worked(intake, statement())
        corrected, resumed, failed, _ = intake.items()
        assert (corrected.reviewer, corrected.note, total_of(corrected)) == ("anna", "By phone", Decimal("1300.50"))
        assert (again.id, resumed.status, total_of(resumed), failed.status) == (2, "done", 1250, "failed")
        assert [claim.client for claim in intake.claims()] == ["Ada Kolbe", "Jonas Brückner"]


def test_a_store_from_a_later_release_is_left_alone(intake, db):
    intake._db.write(lambda connection: connection.execute(text("UPDATE tieout_version SET version_num = '999'")))
    with pytest.raises(TieoutError, match="format 999"):
        tieout.Intake(db)


def test_what_is_no_store_is_refused(tmp_path, saved):
    other = sqlite3.connect(tmp_path / "shop.db")
    other.execute("CREATE TABLE items (price)")
    other.close()
    causes = {
        tmp_path / "shop.db": "another program's tables",
        saved("Some notes. " * 20, "notes.txt"): "not a database",
        tmp_path / "absent/tieout.db": "unable to open",
        "mysql://anna:secret@127.0.0.1/x": "not a store's address",
    }
    for address, cause in causes.items():
        with pytest.raises(TieoutError, match=cause):
            tieout.Intake(address)


def test_an_error_does_not_show_the_databases_password(postgres):
    with pytest.raises(TieoutError, match="does not exist") as raised:
        tieout.Intake(postgres.url("absent").replace("@", ":secret@"))
    assert "secret" not in str(raised.value)


def test_an_item_is_found_by_whatever_was_read_in_any_case_spelling_and_order(intake):
    bill = b"Invoice number,INV-7/24\nVAT,10.00 EUR\nTotal,410.00 EUR\n"
    worked(intake, statement(), QUESTION)
    worked(intake, bill, schema="invoice")
    intake.correct(1, {"reference": "ZX-9"}, "anna")
    found = {
        (1,): ["BRÜCKNER", "brueckner, jonas", "Bru\u0308ckner inkasso", "zx-9", "FR 20418", "fr20418", "1.250,00"],
        (2,): ["RÜCKFRAGE", "quandt"],
        (3,): ["inv-7/24", "410.00"],
        (1, 2, 3): ["mail.e", " "],
        (): ["Brückner Rückfrage", "%", "\0"],
    }
    for ids, searches in found.items():
        assert {about: tuple(item.id for item in intake.items(about=about)) for about in searches} == dict.fromkeys(
            searches, ids
        )
    assert (intake.item(2).to_dict()["subject"], list(intake.items(named="Brückner"))) == ("Rückfrage", [])


def test_each_state_lists_only_the_items_that_show_it(intake):
    worked(intake, statement(), QUESTION, QUESTION + b"Gruss\n", b"%PDF-1.7 cut", b"%PDF-1.7 torn", QUESTION + b"Ida\n")
    intake.reject(3, "anna")
    intake.reject(5, "anna")
    intake.replay("classify", [6])
    listed = {"done": [1], "open": [2, 4], "failed": [4], "rejected": [3, 5], "pending": [6]}
    assert {state: [item.id for item in intake.items(state=state)] for state in listed} == listed
