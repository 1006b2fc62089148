"""A batch that is shared between processes."""

import json
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from example_bills import GERMAN, printed
from example_inbox import CONFLICT, numbered
from example_report import Report
from servers import running, until

from tieout.api.batch import Extracting
from tieout.api.pool import processes_for
from tieout.core.machine import cores


@pytest.mark.parametrize("job", ["extract", "triage"])
def test_several_processes_give_just_what_one_does(job, command, saved, tmp_path):
    contents = [Report().pdf(), b"", numbered(1), printed(GERMAN), CONFLICT]
    names = [saved(content, f"{number}.in").name for number, content in enumerate(contents)]

    def given_out(processes):
        done = command(
            job, *names, "--out", "all.csv", "--out", "all.json", "--out", "all.html", TIEOUT_PROCESSES=processes
        )
        files = [(tmp_path / f"all.{ending}").read_bytes() for ending in ("csv", "json", "html")]
        return done.returncode, done.stdout, done.stderr, files

    status, _, complaints, (_, records, _) = alone = given_out("1")
    assert (status, [record["source"] for record in json.loads(records)]) == (2, names)
    assert "1.in: the file is empty" in complaints
    assert given_out("2") == alone


def test_a_mistake_in_the_schema_is_told_once(command, saved):
    done = command("extract", saved("a", "a.txt"), saved("b", "b.txt"), "--schema", "brff", "--processes", 2, "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "brff" in done.stderr


def test_processes_start_only_where_they_would_pay(saved):
    job, mail, report = Extracting(schema=None, password=None, locale=None), saved("a", "a.eml"), saved("a")
    assert processes_for(job, [str(mail)] * 10, None) == processes_for(job, [str(report)] * 2, None) == 1
    assert processes_for(job, [str(report)] * 40, None) == min(cores(), 8)
    assert processes_for(job, [str(report)] * 3, 5) == 3
    assert processes_for(job, [str(report)] * 40 + ["-"], 2) == 1
    job.models = "some, with a budget for the whole batch"
    assert processes_for(job, [str(report)] * 40, 2) == 1


@pytest.fixture
def stuck(require, saved, tmp_path):
    """A batch whose first file is a pipe that never ends, and a way to find the process that waits on it."""
    require(Path("/proc/self/task").is_dir(), "processes are found through Linux's /proc")
    os.mkfifo(pipe := tmp_path / "stuck.pdf")
    held = os.open(pipe, os.O_RDWR)
    line = ["extract", pipe, *(saved(numbered(n), f"{n}.eml") for n in range(3)), "--schema", "creditor-claim"]
    with running(*line, "--json", "--processes", 2, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as batch:

        def children():
            lists = Path(f"/proc/{batch.pid}/task").glob("*/children")
            return [int(child) for one in lists for child in one.read_text("ascii").split()]

        def waiting():
            with suppress(OSError):
                return [n for n in children() if any(fd.readlink() == pipe for fd in Path(f"/proc/{n}/fd").iterdir())]

        yield batch, waiting, children
    os.close(held)


def test_a_file_that_ends_its_process_costs_no_other(stuck):
    batch, waiting, _ = stuck
    killed = set()
    for _ in range(2):  # it gets a second try
        [victim] = until(lambda: set(waiting() or ()) - killed)
        os.kill(victim, signal.SIGKILL)
        killed.add(victim)
    lines, complaints = batch.communicate(timeout=120)
    failure, *results = map(json.loads, lines.splitlines())
    assert (batch.returncode, complaints) == (2, f"tieout: {failure['error']}\n")
    assert "stuck.pdf: the process that read it ended (killed)" in failure["error"]
    assert [result["fields"]["total_claim"]["value"] for result in results] == ["100", "100.07", "100.14"]


def test_ctrl_c_ends_every_process_without_a_traceback(stuck):
    batch, waiting, children = stuck
    until(waiting)
    started = children()
    os.killpg(batch.pid, signal.SIGINT)
    _, complaints = batch.communicate(timeout=120)
    assert (batch.returncode, "Traceback" in complaints) == (130, False)
    assert [child for child in started if Path(f"/proc/{child}").exists()] == []
