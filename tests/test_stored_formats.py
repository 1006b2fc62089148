"""A store that an earlier release wrote opens whole. Its conversations are shown in test_web_sessions.py."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from example_inbox import statement, worked
from sqlalchemy import create_engine

import tieout
from tieout.store import migrations


@pytest.fixture(params=sorted((Path(__file__).parent / "stores").glob("*.sql")), ids=lambda path: path.name)
def old(request, tmp_path):
    """The store, opened by today's code, and a way to query it as it was written."""
    with closing(sqlite3.connect(":memory:")) as written, closing(sqlite3.connect(tmp_path / "old.db")) as file:
        written.executescript(request.param.read_text("utf-8"))
        written.backup(file)
        with tieout.Intake(tmp_path / "old.db") as intake:
            yield intake, lambda query: written.execute(query).fetchall()


def holds(record, stored):
    """Keys may be added, but none may be lost or changed."""
    if isinstance(stored, dict):
        return all(key in record and holds(record[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(record) == len(stored) and all(map(holds, record, stored))
    return record == stored


def test_every_item_comes_back_with_its_original_and_its_history(old):
    intake, written = old
    assert [(item.id, item.source, item.status) for item in intake.items()] == written(
        "SELECT id, source, status FROM items ORDER BY id"
    )
    for id, data in written("SELECT item_id, data FROM originals"):
        assert intake.original(id) == data
    steps = {(item.id, event.step, event.outcome) for item in intake.items() for event in intake.events(item.id)}
    assert steps >= set(written("SELECT item_id, stage, status FROM checkpoints"))
    assert {(id, outcome) for id, _, outcome in steps} >= set(written("SELECT item_id, outcome FROM decisions"))
    assert sorted((one.item,) for debt in intake.claims() for one in debt.history) == written(
        "SELECT item_id FROM claims ORDER BY item_id"
    )


def test_every_result_comes_back_but_for_what_a_person_corrected(old):
    intake, written = old
    results = written("SELECT item_id, data FROM checkpoints WHERE stage = 'consolidate'")
    assert results
    for id, result in results:
        item, stored = intake.item(id), json.loads(result)
        untouched = {name: field for name, field in stored["fields"].items() if name not in item.corrected}
        assert holds(item.to_dict(), {"intent": stored["intent"], "schema": stored["schema"], "fields": untouched})


def test_it_is_exported_and_replayed_with_its_corrections(old, tmp_path):
    intake, _ = old
    corrected = {item.id: item.result.fields["total_claim"].value for item in intake.items(review="corrected")}
    for name in ("items.xlsx", "items.csv", "items.jsonl"):
        intake.export(tmp_path / name)
    assert intake.replay("classify") == len((tmp_path / "items.jsonl").read_bytes().splitlines())
    worked(intake)
    assert corrected
    assert {id: intake.item(id).result.fields["total_claim"].value for id in corrected} == corrected


def in_format_1(db, name):
    """Fill a new store of either kind with the rows of a dump."""
    dump = (Path(__file__).parent / "stores" / name).read_text("utf-8")
    with closing(sqlite3.connect(":memory:" if "://" in db else db)) as written:
        written.executescript(dump)
        if "://" not in db:
            return
        with (engine := create_engine(db.replace("postgresql:", "postgresql+psycopg:"))).begin() as connection:
            migrations.upgrade(connection, "1")
        engine.dispose()
        with psycopg.connect(db) as server:
            server.execute("SET TIME ZONE UTC")
            for table in ("items", "originals", "checkpoints", "decisions", "claims"):
                rows = written.execute(f"SELECT * FROM {table}")
                names = [column[0] for column in rows.description]
                values = [[str(cell) if isinstance(cell, int) else cell for cell in row] for row in rows]
                insert = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join(['%s'] * len(names))})"
                server.cursor().executemany(insert, values)
            for table in ("items", "decisions"):
                server.execute(f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}")


def test_the_claims_of_format_1_become_debts(db):
    in_format_1(db, "1-debts.sql")
    with tieout.Intake(db, close_after=36_500) as intake:
        # It had merged the debts of items 1 and 2, doubled the first by a clerk's item 3, and let item 4 count.
        debts = [(debt.reference, [one.item for one in debt.history], debt.current.amount) for debt in intake.claims()]
        assert debts == [
            ("FR-1", [5], 1310),
            ("FR-20418", [1, 4], 1250),
            ("FR-77310", [2], 480),
            ("FR-20418", [3], 1260),
        ]
        assert [(item.id, item.reviewer) for item in intake.queue()] == [(3, None), (4, None)]
        assert [item.id for item in intake.items(about="kolbe ADA")] == [5]
        assert (intake.item(5).reviewer, intake.undo(5, "cai").reviewer) == ("ben", None)
        assert intake.item(5).result.fields["total_claim"].value == 1300
        intake.merge(3, 1, "anna")
        worked(intake, statement("1.280,00 EUR", day=20))
        assert intake.clients("Brückner")[0].total == {"EUR": 1760}
