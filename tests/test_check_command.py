"""`tieout check`, run as users run it."""

import io
import json
import zipfile

import pytest
from example_filing import filing

MEMO = (
    "To: Board\nFrom: Finance\nSubject: Results\n\nRevenue was $1,102 million in 2024.\nNet income was $118 million.\n"
)


@pytest.fixture(autouse=True)
def _source(saved):
    saved(filing(), "10-k.pdf")


def test_the_terminal_marks_each_number_and_the_status_is_a_gate(command, saved):
    done = command("check", saved(MEMO, "memo.md"), "--source", "10-k.pdf")
    assert done.returncode == 1
    assert "Revenue was $1,102 million[✗1] in 2024." in done.stdout
    assert "$118 million[✓2]" in done.stdout
    assert command("check", saved(MEMO.replace("1,102", "1,234"), "memo.md"), "--source", "10-k.pdf").returncode == 0


def test_fix_prints_a_diff_and_leaves_the_draft_alone(command, saved):
    memo = saved(MEMO, "memo.md")
    lines = command("check", "memo.md", "--source", "10-k.pdf", "--fix").stdout.splitlines()
    assert [line for line in lines[2:] if line[0] in "+-"] == [
        "-Revenue was $1,102 million in 2024.",
        "+Revenue was $1,234 million in 2024.",
    ]
    assert memo.read_text() == MEMO


def test_cite_prints_the_text_from_standard_input(command, saved):
    done = command("check", "-", "--source", "10-k.pdf", "--cite", stdin=saved("Net income was $118 million.", "m"))
    assert done.stdout.startswith("Net income was $118 million [Per extraction: '")
    assert "from 10-k.pdf (page 2) 2024" in done.stdout


def test_a_draft_among_its_sources_does_not_bear_itself_out(command, saved):
    saved("The order backlog was $555 million in 2024.", "memo.md")
    assert command("check", "memo.md", "--source", ".").returncode == 1


def test_a_word_draft_is_checked(command, saved):
    runs = "".join(f'<w:r><w:t xml:space="preserve">{t}</w:t></w:r>' for t in ("Net income was $1", "81 million."))
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as docx:
        docx.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body><w:p>{runs}</w:p></w:body></w:document>'
        )
    done = command("check", saved(file.getvalue(), "memo.docx"), "--source", "10-k.pdf", "--json")
    [claim] = json.loads(done.stdout)["claims"]
    assert (claim["text"], claim["correction"]) == ("$181 million", "$118 million")


def test_an_unreadable_source_is_reported_and_the_others_are_used(command, saved):
    done = command("check", saved(MEMO, "memo.md"), "--source", saved(b"", "empty.pdf"), "--source", "10-k.pdf")
    assert done.returncode == 2
    assert "empty.pdf" in done.stderr
    assert "[✓2]" in done.stdout


def test_a_click_on_a_number_leads_to_its_box(command, saved, browse):
    command("check", saved(f"{MEMO}<script>alert(1)</script>", "memo.md"), "--source", "10-k.pdf", "--out", "page.html")
    page = browse("page.html")
    assert "for fiscal 2023" in page.inner_text(".verdict:visible")
    assert {box.get_attribute("title") for box in page.locator(".box:visible").all()} == {"$ 1,234", "$ 1,102"}
    page.click("text=$118 million >> nth=0")
    assert {box.get_attribute("title") for box in page.locator(".box:visible").all()} == {"118", "$ 118"}
    assert "<script>alert(1)</script>" in page.inner_text(".draft")
