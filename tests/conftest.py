import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

import tieout
from tieout.cli import app, main
from tieout.core.machine import collect_garbage_rarely

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")
collect_garbage_rarely()


def pytest_configure(config):
    """Before anything is collected, so that no test meets the user's own settings, cache or chat history."""
    for name in [name for name in os.environ if name.startswith("TIEOUT_") and not name.startswith("TIEOUT_TEST_")]:
        del os.environ[name]
    folder = tempfile.TemporaryDirectory(prefix="tieout-tests-", ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    os.environ.update(TIEOUT_CACHE_DIR=f"{folder.name}/cache", XDG_STATE_HOME=f"{folder.name}/state")


@pytest.fixture
def saved(tmp_path):
    """Write bytes or text to a file and give its path."""

    def save(content, name="report.pdf"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def require():
    """Skip a test whose outside part is missing. In CI nothing may be missing."""

    def check(found, reason):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        return found

    return check


@pytest.fixture
def command(tmp_path):
    """Run `tieout` in the test's folder. It runs in this process, which spares a second of imports."""

    def run(*arguments, stdin=os.devnull, encoding="utf-8", **variables):
        given = io.TextIOWrapper(io.BytesIO(Path(stdin).read_bytes()), encoding)
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2))
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(tmp_path)
            for name, value in variables.items():
                patch.setenv(name, value)
            line = ["tieout", *map(str, arguments)]
            for name, value in {"argv": line, "stdin": given, "stdout": out, "stderr": err}.items():
                patch.setattr(sys, name, value)
            with pytest.raises(SystemExit) as ended:
                main()
        texts = (stream.buffer.getvalue().decode(encoding).replace("\r\n", "\n") for stream in (out, err))
        return subprocess.CompletedProcess(line, ended.value.code or 0, *texts)

    return run


@pytest.fixture(scope="session")
def shown():
    """The label, period and value of each fact that `tieout show` gives for a file."""

    def show(path):
        facts = json.loads(CliRunner().invoke(app, ["show", str(path), "--json"]).stdout)["facts"]
        return [(fact["label"], fact["period"], fact["value"]) for fact in facts]

    return show


@pytest.fixture(scope="session")
def postgres(require):
    from servers import Postgres, postgres_programs

    require(postgres_programs(), "PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis(require):
    from servers import Redis

    require(shutil.which("redis-server"), "Redis is not installed")
    with Redis() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    """The address of a new store, of each kind in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "tieout.db")
    return request.getfixturevalue("postgres").new_schema()


@pytest.fixture
def broker(request, db):
    """Redis goes with PostgreSQL."""
    return request.getfixturevalue("redis").url if db.startswith("postgresql") else None


@pytest.fixture
def intake(db):
    with tieout.Intake(db) as store:
        yield store


@pytest.fixture(scope="module")
def browser(require):
    """Not for the whole session, since its event loop keeps other tests from starting their own."""
    from playwright.sync_api import sync_playwright

    chromium = require(shutil.which("chromium") or shutil.which("chromium-browser"), "Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def browse(browser, tmp_path):
    """Open a page from the test's folder. It may raise no error and ask for no other file."""
    faults, page = [], browser.new_page(viewport={"width": 1400, "height": 900})
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

    def visit(name):
        page.goto((tmp_path / name).as_uri())
        return page

    yield visit
    page.close()
    assert faults == []


@pytest.fixture(scope="session")
def api(tmp_path_factory):
    """Anna's client of a server with tokens. Tests share its store, so each brings documents of its own."""
    from web_server import serving

    with serving(tmp_path_factory.mktemp("served") / "tieout.db", "--max-upload", 1, "--rate-limit", 10**6) as client:
        yield client


@pytest.fixture
def triaged(saved):
    from example_mail import mail

    return lambda *parts, model=None, **more: tieout.triage(saved(mail(*parts, **more), "reply.eml"), model=model)
