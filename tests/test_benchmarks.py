"""The command that writes docs/benchmarks.md."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs/benchmarks.md"
TABLE = "| Item | 2023 | 2024 |\n| --- | --- | --- |\n| Revenue | 1,200 | 1,250 |\n| Rent | 310 | 340 |\n"


def claim(text, true):
    return {"files": ["table.md"], "text": text, "true": true}


# The last label of the first two sets is wrong, so that a miss is counted.
SETS = {
    "company-prose": [
        claim("Revenue was 1,250 in 2024.", True),
        claim("Revenue was 1,520 in 2024.", False),
        claim("Rent was 430 in 2024.", True),
    ],
    "convfinqa": [
        {"files": ["table.md"], "turns": [{"question": "What was rent in 2024?", "answer": answer}]}
        for answer in (340, 341)
    ],
    **{name: [] for name in ("findver", "check-statistics", "ask-statistics")},
}


@pytest.fixture
def start(tmp_path, saved):
    """Start the command on a tiny data folder, and on a copy of the page."""
    saved(TABLE, "table.md")
    for name, cases in SETS.items():
        saved("".join(f"{json.dumps(case)}\n" for case in cases), f"{name}.jsonl")
    line = [sys.executable, ROOT / "benchmarks/report.py", "--page", saved(PAGE.read_bytes(), "page.md"), tmp_path]
    return lambda *sections: subprocess.Popen([*line, *sections])


def test_two_commands_write_their_tables_and_a_section_that_fails_shows_no_figure(start, tmp_path):
    (tmp_path / "measured").mkdir()
    (tmp_path / "measured/invoices.jsonl").write_text('["extract", {"set": "invoices", "right": "9 of 9"}]\n')

    both = start("pages"), start("invoices")  # there is no set of invoices

    assert [command.wait() for command in both] == [0, 1]
    page = (tmp_path / "page.md").read_text("utf-8")
    assert "| company-prose | 2 of 3 | 1 of 2 | 1 of 1 |" in page
    assert "| convfinqa | 1 of 2 |" in page
    assert "<!-- table: extract -->\n\nNot measured.\n" in page
    assert "check: 3 cases" in (tmp_path / "reliability.svg").read_text("utf-8")


def test_the_page_has_just_the_figures_that_were_measured(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from page import rendered

    text = PAGE.read_text("utf-8")
    assert rendered(text, ROOT / "docs/measured")[0] == text
