"""`tieout ask`, run as users run it."""

import csv
import json
import os
import select
import subprocess
import sys

import pytest
from example_filing import filing

PROMPT = b"\x1b[?2004h"  # the terminal is told to mark pasted text once the editor is reading keys


@pytest.fixture(autouse=True)
def _source(saved):
    saved(filing(), "10-k.pdf")


def test_the_terminal_shows_the_figure_its_program_and_its_steps(command):
    done = command("ask", "By how much did net income grow in 2024?", "--source", "10-k.pdf", "--explain")
    assert done.returncode == 0
    assert done.stdout.startswith("✓ 30 million USD")
    assert "= 118 000 000 - 88 000 000" in done.stdout
    assert "10-k.pdf, page 2" in done.stdout
    assert " ms  validator" in done.stdout


def test_lines_of_standard_input_are_one_conversation(command, saved, tmp_path):
    questions = saved("What was revenue in 2024?\n\nand the year before?\n=cmd() churn?\n", "questions.txt")
    done = command("ask", "--source", "10-k.pdf", "--json", "--strict", "--out", "answers.csv", stdin=questions)
    assert [json.loads(line)["value"] for line in done.stdout.splitlines()] == ["1234000000", "1102000000", None]
    assert done.returncode == 1
    rows = list(csv.DictReader((tmp_path / "answers.csv").read_text("utf-8-sig").splitlines()))
    assert [row["status"] for row in rows] == ["answered", "answered", "not_in_data"]
    assert not rows[2]["question"].startswith("=")


def test_an_unreadable_source_does_not_stop_the_rest(command, saved):
    done = command("ask", "Net income in 2024?", "--source", "10-k.pdf", "--source", saved(b"%PDF-1.4 cut", "cut.pdf"))
    assert (done.returncode, "118 million USD" in done.stdout, "cut.pdf" in done.stderr) == (2, True, True)


def test_the_page_lights_the_boxes_of_the_chosen_answer(command, browse):
    command("ask", "Revenue in 2024?", "<b>And</b> total assets in 2023?", "--source", "10-k.pdf", "--out", "page.html")
    page = browse("page.html")
    assert page.locator(".box:visible").get_attribute("title") == "$ 1,234"
    page.get_by_text("<b>And</b> total assets in 2023?").click()
    assert page.locator(".box:visible").get_attribute("title") == "2,245"


def test_the_chat_edits_lines_and_remembers_them(tmp_path, require):
    require(hasattr(os, "openpty"), "this system has no pseudo-terminals")

    def chat(keys, wanted):
        ours, theirs = os.openpty()
        environment = os.environ | {"XDG_STATE_HOME": str(tmp_path), "HOME": str(tmp_path), "TERM": "xterm"}
        line = [sys.executable, "-m", "tieout", "ask", "--source", "10-k.pdf"]
        with subprocess.Popen(line, stdin=theirs, stdout=theirs, stderr=theirs, cwd=tmp_path, env=environment) as run:
            try:
                for awaited, typed in ((PROMPT, keys), (wanted, b""), (PROMPT, b"\x04")):
                    seen = b""
                    while awaited not in seen:
                        assert select.select([ours], [], [], 60)[0], seen
                        seen += os.read(ours, 1)
                    os.write(ours, typed)
                assert run.wait(60) == 0
            finally:
                run.kill()

    chat(b"income in 2024?\x01Net \r", b"118 million USD")  # Ctrl-A goes to the start of the line
    chat(b"\x1b[A\x7f\x7f3?\r", b"88 million USD")  # the up arrow brings it back


def test_an_empty_pipe_is_told_of(command, saved):
    done = command("ask", "--source", saved("Revenue was $5 million in 2024.", "note.txt"))
    assert (done.stdout, "had no question" in done.stderr) == ("", True)
