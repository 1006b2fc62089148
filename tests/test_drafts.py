"""Drafts as people have them: Word, PowerPoint and PDF; comments in Word; a draft among its sources."""

import io
import zipfile
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from example_office import CHART, chart, deck, field, paragraph, shape, slide_table, text_box, word
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas
from saved_as import run, word_table, zipped

import tieout
from tieout.api.claims import draft_text
from tieout.render.word import checked_docx

FIGURES = """| $ million | 2024 | 2023 |
|---|---|---|
| Revenue | 1,234 | 1,102 |
| Net income | 118 | 88 |
| EPS | 1.96 | 1.45 |
"""
SOURCE = tieout.load(tieout.Text(FIGURES, name="figures"))
MEMO = "The order backlog was $555 million in 2024. It had been $400 million at the end of the year before."


def verdicts(data, name="draft"):
    return [(one.text, one.verdict) for one in tieout.check((name, data), SOURCE).claims if one.verdict != "skipped"]


def pdf(*pages):
    """Each page is its texts, with where they end on the left and how far down they stand."""
    canvas = Canvas(file := io.BytesIO())
    for page in pages:
        for text, left, down in page:
            canvas.drawString(left, 800 - down, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_a_header_a_footer_and_a_text_box_are_checked():
    body = paragraph("Net income was $88 million in 2023.", text_box("Net income was $181 million in 2024."))
    footer = paragraph("12 Harbour Road, tel. 555 0134, page ", field("PAGE", "3"))
    memo = word(
        body, header1=paragraph("Revenue: $1,234 million"), footer1=footer, footer2=paragraph("Revenue rose 21%")
    )
    assert verdicts(memo) == [
        ("$88 million", "supported"),
        ("$181 million", "contradicted"),
        ("$1,234 million", "supported"),  # and not held to the year of the sentence before it
        ("21%", "contradicted"),
    ]


def test_the_page_numbers_of_a_table_of_contents_are_no_claims():
    assert verdicts(word(paragraph("Revenue ", field("PAGEREF _Toc1 \\h", "4")))) == []


def test_slides_are_checked_in_their_order_with_tables_charts_and_notes():
    first = (
        shape("Net income: $181 million", "body") + shape("Revenue grew 12% in 2024", "title") + shape("7", "sldNum")
    )
    second = slide_table([["$ million", "2023"], ["Net income", "88"]]) + CHART
    drawn = chart("$ million", "Revenue", {2023: 1102, 2024: 1243})
    assert verdicts(deck(first, second, notes="Revenue was $1,102 million in 2023.", drawn=drawn)) == [
        ("12%", "derived"),
        ("$181 million", "contradicted"),
        ("$1,102 million", "supported"),
        ("88", "supported"),
        ("1102", "supported"),
        ("1243", "contradicted"),
    ]


@pytest.mark.parametrize(
    "tiles",
    [
        shape("$1,234m\nRevenue") + shape("$118m\nNet income", at=(4, 0)),
        shape("$1,234m") + shape("$118m", at=(4, 0)) + shape("Net income", at=(4, 1)) + shape("Revenue", at=(0, 1)),
    ],
)
def test_a_key_figure_goes_with_the_label_under_it(tiles):
    assert verdicts(deck(shape("2024", "title") + tiles)) == [("$1,234m", "supported"), ("$118m", "supported")]


def test_a_pdf_is_checked_with_its_tables_and_without_its_letterhead():
    rows = [["$ million", "2024", "2023"], ["Revenue", "1,234", "1,102"], ["Net income", "118", "59"]]
    table = [(cell, 60 + 150 * x, 60 + 16 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    page = [("Revenue rose 12% in 2024.", 60, 20), *table, ("12 Harbour Road, Springfield 40210", 60, 760)]
    assert [text for text, verdict in verdicts(pdf(page)) if verdict not in ("supported", "derived")] == ["59"]
    assert len(verdicts(pdf(page))) == 5


@pytest.mark.parametrize("place", [lambda step: (60, 220 - 40 * step), lambda step: (60 + 80 * step, 220)])
def test_the_axis_of_a_chart_in_a_pdf_makes_no_claims(place):
    axis = [(f"${400 * step:,}m", *place(step)) for step in range(5)]
    result = tieout.check(("memo.pdf", pdf([("Revenue rose 12% in 2024.", 60, 20), *axis])), SOURCE)
    assert [claim.text for claim in result.claims if claim.verdict != "skipped"] == ["12%"]
    assert [finding.message for finding in result.findings] == ["Charts were not read: page 1."]


def test_a_bar_of_an_earlier_year_in_a_chart_with_no_axis_is_not_contradicted():
    chart = [("Revenue", 60, 20), ("$1,234m", 260, 60), ("$1,102m", 60, 110)]
    assert verdicts(pdf(chart)) == [("$1,234m", "supported"), ("$1,102m", "unsupported")]


def test_a_key_figure_in_a_pdf_goes_with_the_label_under_it():
    boxes = [("$118m", 60, 60), ("$1,234m", 260, 60), ("Revenue", 60, 76), ("Net income", 260, 76)]
    assert {verdict for _, verdict in verdicts(pdf([("Highlights of 2024", 60, 20), *boxes]))} == {"contradicted"}


def test_a_running_header_of_a_pdf_is_checked():
    pages = ([("Revenue was $1,243 million in 2024", 60, 0), (f"{topic} are fine.", 60, 200)] for topic in "ABC")
    assert verdicts(pdf(*pages)) == [("$1,243 million", "contradicted")]


def test_a_draft_as_markdown_gets_the_same_verdicts():
    memo = word(paragraph("Revenue rose 12% in 2024.") + word_table([["$ million", "2023"], ["Net income", "59"]]))
    assert (
        verdicts(draft_text(memo, "memo.docx").encode())
        == verdicts(memo)
        == [("12%", "derived"), ("59", "contradicted")]
    )


def test_an_archive_is_no_draft():
    with pytest.raises(tieout.TieoutError, match="a draft is Markdown"):
        tieout.check(("memo.zip", zipped({"memo.md": MEMO})), SOURCE)


def part(data, name):
    return ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read(f"word/{name}.xml"))


def as_it_was(root):
    """Its text with tieout's changes rejected."""
    for change in root.iterfind(".//{*}ins"):
        if "tieout" in change.attrib.values():
            change.clear()
    return "".join(root.itertext())


def test_the_word_file_comes_back_with_comments_and_tracked_changes(command, saved, tmp_path):
    theirs = f'<w:ins w:id="1" w:author="Anna">{run("In 2023 revenue was $1,120 million, as said.")}</w:ins>'
    body = paragraph("Net income was $1", run("81 million", "<w:b/>"), " in 2024. The backlog was $7 million.")
    body += paragraph(theirs, text_box("Revenue fell 12% in 2024."))
    earlier = f'<w:comment w:id="2" w:author="Anna">{paragraph("Final?")}</w:comment>'
    memo = word(body, header1=paragraph("Revenue was $1,243 million in 2024"), comments=earlier)
    done = command("check", saved(memo, "memo.docx"), "--source", saved(FIGURES, "figures.md"), "--out", "checked.docx")
    checked = (tmp_path / "checked.docx").read_bytes()

    assert done.returncode == 1
    comments = ["".join(one.itertext()).partition(" – ")[0] for one in part(checked, "comments")]
    assert comments == [
        "Final?",
        *("“$181 million”", "“$7 million”", "“$1,120 million”", "“12%”", "In the header: “$1,243 million”"),
    ]
    document = part(checked, "document")
    assert len(document.findall(".//{*}commentReference")) == 5
    assert not document.findall(".//{*}txbxContent//{*}commentReference")
    assert not document.findall(".//{*}ins//{*}ins")
    assert [one for one in verdicts(checked) if one[1] not in ("supported", "derived")] == [
        ("$7 million", "unsupported")
    ]
    for name in ("document", "header1"):
        assert as_it_was(part(checked, name)) == "".join(part(memo, name).itertext())


def test_a_word_file_without_comments_gets_the_part_for_them():
    memo = word(paragraph("Revenue was $1,243 million in 2024."))
    checked = zipfile.ZipFile(io.BytesIO(checked_docx(memo, tieout.check(("memo.docx", memo), SOURCE))))
    assert b'PartName="/word/comments.xml"' in checked.read("[Content_Types].xml")
    assert b'Target="comments.xml"' in checked.read("word/_rels/document.xml.rels")


WRONG = "  Net income was $181 million in 2024, and revenue fell 12% to $1,234 billion."


@settings(max_examples=25)
@given(st.sets(st.integers(1, len(WRONG) - 1)), st.booleans())
def test_corrections_do_not_depend_on_how_the_text_is_cut_into_runs(cuts, in_cell):
    edges = [0, *sorted(cuts), len(WRONG)]
    body = paragraph(*(run(WRONG[start:end]) for start, end in pairwise(edges)))
    memo = word(f"<w:tbl><w:tr><w:tc>{body}</w:tc></w:tr></w:tbl>" if in_cell else body)
    result = tieout.check(("memo.docx", memo), SOURCE)
    checked = checked_docx(memo, result)
    assert tieout.check(("checked.docx", checked), SOURCE).text == result.rewritten(fix=True) != result.text
    assert as_it_was(part(checked, "document")) == WRONG


def test_only_a_word_draft_is_written_as_a_word_file(command, saved):
    done = command("check", saved(MEMO, "memo.md"), "--source", saved(FIGURES, "figures.md"), "--out", "checked.docx")
    assert (done.returncode, "only a Word draft" in done.stderr, done.stdout) == (2, True, "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("copy.txt", MEMO),
        ("saved.docx", word(paragraph(MEMO))),
        ("printed.pdf", pdf([(MEMO, 20, 20)])),
        ("memo v1.md", MEMO.replace("400", "410")),
        ("all.zip", zipped({"inside.md": MEMO, "more.md": "Costs were $3 million."})),
    ],
)
def test_no_copy_of_a_draft_bears_it_out(name, content, saved):
    result = tieout.check(saved(MEMO, "memo.md"), [saved(content, name), SOURCE])
    assert {claim.verdict for claim in result.claims} == {"unsupported", "skipped"}
    assert [finding.rule for finding in result.findings] == ["own_source"]


def test_a_text_is_not_borne_out_by_the_file_that_it_was_read_from(saved, tmp_path, command):
    memo = saved(MEMO, "memo.md")
    with pytest.raises(tieout.TieoutError, match="cannot be its own source"):
        tieout.check(MEMO, tmp_path)
    assert "cannot be its own source" in command("check", "-", "--source", ".", stdin=memo).stderr
    saved(FIGURES, "figures.md")
    assert not tieout.check(MEMO, tmp_path).ok


def test_an_answer_may_quote_a_chunk_and_a_retyped_text_is_held_to_its_original(saved):
    sentence = "Revenue was $560 million in 2024."
    assert tieout.check(sentence, [tieout.Text(sentence), tieout.Text(MEMO)]).claims[0].verdict == "supported"
    retyped = saved(MEMO.replace("555", "565"), "memo.md")
    assert tieout.check(retyped, saved(MEMO, "report.md")).claims[0].correction == "$555 million"


def test_a_draft_in_its_sources_folder_is_left_out_whatever_it_looks_like(saved, tmp_path):
    saved(FIGURES, "figures.md")
    memo = saved("From: anna@example.com\nTo: board@example.com\nSubject: Orders\n\nThe backlog was $555 million.", "m")
    for sources in (tmp_path, tieout.load(tmp_path)):
        assert not tieout.check(memo, sources).ok
