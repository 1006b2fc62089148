"""Extract, ask and the panel against a real llama.cpp server. Any model passes, however poor, if it is never trusted.

TIEOUT_TEST_GGUF=model.gguf pytest tests/test_llama_cpp.py -s
"""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from http.client import HTTPConnection

import pytest

import tieout

WEIGHTS = os.environ.get("TIEOUT_TEST_GGUF")
LEASE = "Lease\n\nRent: €1,150.00\n\nThe tenant lodges €2,300.00 with the landlord until moving out.\n"
SCHEMA = '[fields]\nrent = "amount"\ndeposit = { description = "Money held as security." }\n'
PANEL = '[[agents]]\nname = "analyst"\ntitle = "The figures"\nrole = "You answer for facts."\nanalyses = ["trends"]\n'
ACCOUNTS = """
| Income statement | 2024     | 2023     |
| ---------------- | -------- | -------- |
| Revenue          | €840,000 | €700,000 |
| Wages            | €310,000 | €288,000 |
"""

pytestmark = pytest.mark.skipif(not WEIGHTS, reason="set TIEOUT_TEST_GGUF to a model's file to run llama.cpp")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    program = shutil.which("llama-server") or pytest.fail("llama-server is not on the path")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("llama") / "server.log"
    line = [program, "-m", WEIGHTS, "--host", "127.0.0.1", "--port", str(port), "-c", "4096", "-np", "1", "-t", "1"]
    with log.open("wb") as output, subprocess.Popen(line, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 300
            while not is_ready(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"llama-server did not start: {log.read_text(errors='replace')[-2000:]}")
                time.sleep(0.5)
            yield tieout.Models(
                "llama.cpp:test", url=f"http://127.0.0.1:{port}", timeout=600, concurrency=1, context=2048, cache=False
            )
        finally:
            server.kill()


def is_ready(port):
    with suppress(OSError):
        (connection := HTTPConnection("127.0.0.1", port, timeout=5)).request("GET", "/health")
        with connection.getresponse() as response:
            return response.status == 200
    return False


def failures(result):
    """A small model may ramble until it is cut off. Any other failure is the connection's."""
    print(f"\n{result.usage}", *(finding.message for finding in result.findings), sep="\n")
    return [one.message for one in result.findings if one.rule == "model_failed" and "cut off" not in one.message]


def test_extract(models, saved):
    result = tieout.extract(saved(LEASE, "lease.txt"), saved(SCHEMA, "lease.toml"), model=models)
    rent, deposit = result.fields.values()
    assert (failures(result), result.usage.output_tokens > 0) == ([], True)
    assert (rent.value, rent.status) == (1150, "accepted")
    assert (deposit.value, deposit.status) in [(2300, "review"), (1150, "review"), (None, "missing")]


def test_ask(models, saved, monkeypatch):
    monkeypatch.setattr("tieout.jobs.ask.opinions.NO_NEED", 2)  # however sure the planner is
    accounts = saved(ACCOUNTS, "accounts.md")
    answer = tieout.Conversation(accounts, model=models).ask("How much did wages change from 2023 to 2024?")
    assert (failures(answer), answer.usage.output_tokens > 0) == ([], True)
    print(*(f"{step.role}: {step.text}" for step in answer.reasoning_chain), answer.text, sep="\n")
    assert answer.status != "answered" or answer.value == 22_000
    assert tieout.check(answer.text, accounts, require_citations=True).ok


def test_the_panel(models, saved):
    accounts = saved(ACCOUNTS, "accounts.md")
    briefing = tieout.Conversation(accounts, model=models, panel=saved(PANEL, "small.toml")).ask(
        "How did revenue develop?"
    )
    assert (failures(briefing), briefing.usage.output_tokens > 0) == ([], True)
    print(*(f"{one.agent}: {one.model}, {one.adjustments}" for one in briefing.reports), briefing.text, sep="\n")
    assert tieout.check(briefing.text, accounts, require_citations=True).ok
