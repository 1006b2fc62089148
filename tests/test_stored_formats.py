"""A store that an earlier release wrote opens whole. Its conversations are shown in test_web_sessions.py."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from example_inbox import worked

import tieout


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
    assert len(intake.claims()) == len(written("SELECT * FROM claims"))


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
