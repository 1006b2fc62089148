import json
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version

import pytest
from model_server import ModelServer

import tieout


@pytest.fixture
def doctor(command):
    def examine(*flags, **variables):
        done = command("doctor", "--json", *flags, **variables)
        report = json.loads(done.stdout)
        assert done.returncode == int(not report["ok"])
        return report

    return examine


def test_it_tells_the_version_and_the_cache_and_changes_nothing(command, tmp_path):
    (tmp_path / "cache/ocr").mkdir(parents=True)
    (tmp_path / "cache/ocr/page").write_bytes(bytes(1_500_000))
    done = command("doctor", TIEOUT_CACHE_DIR="cache", TIEOUT_DB="new.db", TIEOUT_SHEMA="brf")
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, f"tieout {version('tieout')}")
    assert f"1.5 MB in {tmp_path / 'cache'}" in done.stdout
    assert "ignored: TIEOUT_SHEMA" in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]
    assert command("--version").stdout == f"tieout {version('tieout')}\n"


def test_each_setting_comes_with_its_origin(doctor, saved):
    saved('schema = "brf"\nlocale = "sv"\ndb = "a.db"', "tieout.toml")
    assert doctor("--db", "b.db", TIEOUT_LOCALE="de")["settings"] == {
        "schema": {"value": "brf", "origin": "tieout.toml"},
        "locale": {"value": "de", "origin": "TIEOUT_LOCALE"},
        "db": {"value": "b.db", "origin": "--db"},
    }


def test_a_missing_extra_is_no_fault_unless_something_needs_it(doctor, monkeypatch):
    monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    report = doctor()
    assert (report["ok"], report["parts"]["models"]["status"]) == (True, "absent")
    assert "add the extra `models` with: " in report["parts"]["models"]["detail"]
    assert "the extra `models`" in doctor(TIEOUT_MODEL="openai:any")["parts"]["model"]["detail"]


@pytest.mark.parametrize(
    ("settings", "part", "cause"),
    [
        ("shema = 'brf'", "settings", "'shema' is not a setting"),
        ("schema = 'brff'", "schema", "brff"),
        ("model = 'anthropic:any'", "model", "set ANTHROPIC_API_KEY"),
        ("db = 'tieout.toml'", "store", "not a database"),
        ("broker = 'queue'", "broker", "redis://"),
    ],
)
def test_what_is_configured_and_does_not_work_is_named(doctor, saved, settings, part, cause):
    saved(settings, "tieout.toml")
    report = doctor(ANTHROPIC_API_KEY="", ANTHROPIC_BASE_URL="")
    assert [name for name, state in report["parts"].items() if state["status"] == "broken"] == [part]
    assert cause in report["parts"][part]["detail"]


def test_a_store_and_a_broker_are_tried(doctor, db, broker):
    assert doctor("--db", db)["parts"]["store"]["status"] == "absent"
    tieout.Intake(db).close()
    parts = doctor(TIEOUT_DB=db, TIEOUT_BROKER=broker or "")["parts"]
    assert (parts["store"]["status"], parts["broker"]["status"]) == ("ok", "ok" if broker else "absent")


def test_a_store_from_a_later_release_is_a_fault(doctor, tmp_path):
    with closing(sqlite3.connect(tmp_path / "tieout.db")) as store:
        store.executescript("CREATE TABLE tieout_version AS SELECT '999' AS version_num")
    assert "has format 999" in doctor()["parts"]["store"]["detail"]


@pytest.mark.parametrize("form", [(), ("--json",)])
def test_no_secret_is_printed_and_no_model_is_asked(command, postgres, redis, form):
    secrets = {
        "TIEOUT_DB": postgres.url("absent").replace("@", ":hemlig1@") + "?sslpassword=hemlig2",
        "TIEOUT_BROKER": redis.url.replace("//", "//anna:hemlig3@"),
        "TIEOUT_MODEL": "openai:any",
        "TIEOUT_TOKEN": "anna=hemlig6",
        "TIEOUT_PASSWORD": "hemlig7",
        "OPENAI_API_KEY": "hemlig8",
    }
    with ModelServer("") as server:
        secrets["TIEOUT_MODEL_URL"] = server.url.replace("//", "//anna:hemlig4@") + "/v1?key=hemlig5"
        done = command("doctor", *form, **secrets)
    assert server.requests == []
    assert (done.returncode, "hemlig" in done.stdout + done.stderr) == (1, False)
    assert all(name in done.stdout for name in secrets)
