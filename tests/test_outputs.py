"""What tieout writes replaces nothing until it is whole."""

import errno
import os
import stat
import sys

import pytest

LEDGER = "Item,2024\nRevenue,950\n"
unix = pytest.mark.skipif(sys.platform == "win32", reason="modes and links are Unix's")


def test_a_full_disk_is_named_and_leaves_the_earlier_file(command, saved, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    earlier = saved("earlier", "facts.json")
    done = command("show", saved(LEDGER, "ledger.csv"), "--out", earlier)
    assert (done.returncode, "the disk is full" in done.stderr) == (2, True)
    assert earlier.read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["facts.json", "ledger.csv"]


@unix
def test_a_file_that_is_replaced_keeps_its_mode_and_its_links(command, saved, tmp_path):
    earlier, link = saved("earlier", "private.json"), tmp_path / "link.json"
    earlier.chmod(0o600)
    link.symlink_to(earlier)
    assert command("show", saved(LEDGER, "ledger.csv"), "--out", link).returncode == 0
    assert (link.is_symlink(), stat.S_IMODE(earlier.stat().st_mode)) == (True, 0o600)
    assert "950" in earlier.read_text()


def test_clearing_the_cache_deletes_its_entries_and_nothing_else(command, tmp_path):
    for name in ("ocr/a.ocr", "documents/b.documents", "replies/c.replies", "ocr/notes.txt", "letter.pdf"):
        (path := tmp_path / "kept" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x" * 100_000)
    done = command("cache", "clear", TIEOUT_CACHE_DIR=str(tmp_path / "kept"))
    assert (done.returncode, done.stdout.startswith("Deleted 0.3 MB")) == (0, True)
    assert sorted(path.name for path in (tmp_path / "kept").rglob("*.*")) == ["letter.pdf", "notes.txt"]


def test_a_fault_of_ours_never_exits_with_1(command, saved, monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("tieout.cli.show.write", fail)
    done = command("show", saved(LEDGER, "ledger.csv"), "--out", "facts.json")
    assert (done.returncode, "memory" in done.stderr) == (2, True)
