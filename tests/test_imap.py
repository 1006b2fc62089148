"""Mail from a real IMAP server."""

import re
import signal
import subprocess

import pytest
from example_inbox import numbered, statement, total_of, worked
from mail_server import PASSWORD, Dovecot, dovecot_program, token
from servers import running, until

import tieout
from tieout import TieoutError


@pytest.fixture(scope="module")
def dovecot(require):
    require(dovecot_program(), "Dovecot is not installed")
    with Dovecot() as server:
        yield server


@pytest.fixture
def intake(dovecot, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", dovecot.authority)
    monkeypatch.setenv("TIEOUT_IMAP_PASSWORD", PASSWORD)
    with tieout.Intake(tmp_path / "tieout.db") as store:
        yield store


def test_a_folder_is_only_read_and_goes_on_from_its_last_uid(intake, dovecot):
    folder = "Gläubiger Post"
    dovecot.deliver(folder)
    assert intake.ingest(dovecot.url(folder)) == []
    dovecot.deliver(folder, statement(), *map(numbered, range(101)))
    assert sum(receipt.new for receipt in intake.ingest(dovecot.url(folder))) == 102
    assert intake.ingest(dovecot.url(folder)) == []
    dovecot.deliver(folder, numbered(500))
    [receipt] = intake.ingest(dovecot.url("Gl%C3%A4ubiger%20Post"))
    assert (receipt.item, receipt.source[-4:]) == (103, "#103")
    assert not intake.submit(statement(), "the same as a file.eml")[0].new
    with dovecot.client() as client:
        client.select_folder(folder, readonly=True)
        assert len(client.search(["UNSEEN", "RECENT"])) == 103


def test_a_renumbered_folder_loses_and_doubles_nothing(intake, dovecot):
    dovecot.deliver("INBOX.Moved", numbered(1), numbered(2))
    intake.ingest(dovecot.url("INBOX.Moved"))
    with dovecot.client() as client:
        client.delete_folder("INBOX.Moved")
    dovecot.deliver("INBOX.Moved", statement(), numbered(1))
    assert [(one.item, one.new) for one in intake.ingest(dovecot.url("INBOX.Moved"))] == [(3, True), (1, False)]
    worked(intake)
    assert total_of(intake.item(3)) == 1250


def test_a_token_or_a_plain_password_logs_in(intake, dovecot, monkeypatch):
    dovecot.deliver("Token", statement())
    monkeypatch.setenv("TIEOUT_IMAP_PASSWORD", "only ascii")
    assert intake.ingest(dovecot.url("Token", "plain"))[0].new
    monkeypatch.setenv("TIEOUT_IMAP_TOKEN", token())
    assert intake.ingest(dovecot.url("Token"))[0].item == 1


@pytest.mark.parametrize(
    ("variables", "folder", "cause"),
    [
        ({"SSL_CERT_FILE": ""}, "", "not trusted"),
        ({"TIEOUT_IMAP_PASSWORD": "hunter2"}, "", "refused the login; check the user and TIEOUT_IMAP_PASSWORD"),
        ({"TIEOUT_IMAP_TOKEN": token(expires=1000)}, "", "refused the login; check the user and TIEOUT_IMAP_TOKEN"),
        ({}, "Nowhere", "Nowhere.*check the folder"),
    ],
)
def test_what_waiting_cannot_mend_ends_a_watch(intake, dovecot, command, variables, folder, cause, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    ended = command("ingest", dovecot.url(folder), "--watch", "--processes", 1, **variables)
    assert (ended.returncode, bool(re.search(cause, ended.stderr)), "hunter2" in ended.stderr) == (2, True, False)


def test_a_certificate_for_another_name_is_refused(intake, dovecot):
    [receipt] = intake.ingest(dovecot.url("").replace("127.0.0.1", "localhost"))
    assert "Hostname mismatch" in receipt.error


def test_an_unsafe_address_is_refused(intake, dovecot):
    for address, cause in {
        dovecot.url("", "anna:hunter2"): "in an address",
        dovecot.url("").replace("imaps", "imap"): "TLS",
    }.items():
        with pytest.raises(TieoutError, match=cause) as raised:
            intake.ingest(address)
        assert "hunter2" not in str(raised.value)


def test_a_watch_outlasts_a_restart_of_the_server(intake, dovecot, tmp_path):
    dovecot.deliver("Watched", numbered(0))
    line = "ingest", dovecot.url("Watched"), "--watch", "--db", tmp_path / "tieout.db", "--processes", 1
    with running(*line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watch:
        until(lambda: intake.status().done == 1, pause=0.3)
        dovecot.stop()
        assert any("waiting for the mail server" in line for line in watch.stderr)
        dovecot.start()
        dovecot.deliver("Watched", numbered(2))
        until(lambda: intake.status().done == 2, pause=0.3)
        watch.send_signal(signal.SIGTERM)
        assert watch.wait() == 0
