"""Who may read a store, which of its errors are waited out, and how many processes work on it."""

import math
import os
import sqlite3
import stat
import threading
from contextlib import closing
from pathlib import Path

import pytest
from example_inbox import statement, worked

import tieout
from tieout import TieoutError
from tieout.core import machine
from tieout.store.database import Database


@pytest.fixture
def lax():
    """The usual umask, under which everybody may read a new file."""
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes(files):
    return {stat.S_IMODE(file.stat().st_mode) for file in files}


def test_a_new_store_its_journals_and_a_saved_original_are_the_owners_only(lax, tmp_path, command, monkeypatch):
    with tieout.Intake(tmp_path / "tieout.db") as intake:
        worked(intake, statement())
        assert (len(files := list(tmp_path.glob("tieout.db*"))), modes(files)) == (3, {0o600})
    seen, keys = [], iter("oq")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("builtins.input", lambda _: seen.append(modes(tmp_path.glob("tieout-*/*"))) or next(keys))
    command("review", 1)
    assert seen == [set(), {0o600}]


@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o664, 0o660)])
def test_an_earlier_store_is_closed_to_others_but_not_to_a_group_that_shares_it(tmp_path, before, after):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as old:
        old.executescript((Path(__file__).parent / "stores/1.sql").read_text("utf-8"))
    path.chmod(before)
    with tieout.Intake(path):
        assert modes(tmp_path.glob("old.db*")) == {after}


def test_a_worker_stops_when_its_password_is_wrong(postgres):
    rules = Path(postgres.folder, "data/pg_hba.conf")
    rules.write_text(f"host all clerk 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")
    with postgres.connect() as admin:
        admin.execute("CREATE ROLE clerk LOGIN SUPERUSER PASSWORD 'first'; SELECT pg_reload_conf()")
        address = postgres.new_schema().replace("tieout@", "clerk:first@")
        with closing(Database(address, patience=math.inf)) as db:
            admin.execute("ALTER ROLE clerk PASSWORD 'second'")
            admin.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'clerk'")
            for use in (lambda: db.read(lambda c: c.exec_driver_sql("SELECT 1")), lambda: Database(address, math.inf)):
                with pytest.raises(TieoutError, match="password authentication failed"):
                    use()


def test_a_write_outwaits_a_failover_and_connects_anew(postgres):
    address = postgres.new_database()
    tieout.Intake(address).close()
    setting = f"ALTER DATABASE {address.rpartition('/')[2]} SET default_transaction_read_only = "
    with postgres.connect() as admin:
        admin.execute(setting + "on")  # a connection keeps this, as it keeps a server that has become a standby
        with tieout.Intake(address) as intake:
            (promotion := threading.Timer(0.3, admin.execute, [setting + "off"])).start()
            assert intake.submit(statement(), "mail.eml")[0].new
            promotion.join()


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/", {"cpu.max": "150000 100000\n"}, 2),
        ("0::/", {"cpu.max": "max 100000\n"}, 64),
        ("0::/pod/box", {"pod/cpu.max": "300000 100000\n", "pod/box/cpu.max": "max 100000\n"}, 3),
        (
            "4:cpu,cpuacct:/docker/a",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000\n", "cpu,cpuacct/cpu.cfs_period_us": "100000\n"},
            1,
        ),
        ("4:cpu:/", {"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, membership, files, cores):
    for name, content in {"self": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    for name, value in {"_MEMBERSHIP": tmp_path / "self", "_GROUPS": tmp_path, "_most_cores": 1000}.items():
        monkeypatch.setattr(machine, name, value)
    assert machine.cores() == cores
