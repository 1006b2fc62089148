"""A text that names only lines of a long PDF's statements is settled by them, and no other page is laid out."""

import json

import pytest
from example_filing import INCOME, STATEMENTS, prose, statement
from typeset import LEFT, Typesetter

import tieout
from tieout.read.pdf import typed

COVER_AND_STATEMENTS = [1, 2, 3, 13, 14, 15, 16]
SALES = (("Marine", 400, 430, 500), ("Instruments", 560, 617, 673), ("Other", 50, 55, 61), ("Total", 1010, 1102, 1234))


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    monkeypatch.setenv("TIEOUT_CACHE_MB", "0")


@pytest.fixture
def laid_out(monkeypatch):
    numbers, lines_of = [], typed.lines_of
    monkeypatch.setattr(typed, "lines_of", lambda words, page: numbers.append(page) or lines_of(words, page))
    return numbers


def report(income=INCOME, struck_on=None, password=None):
    pdf = Typesetter("Norvale Instruments, Inc.", password)
    for page in range(1, 41):
        if page == struck_on:
            pdf.canvas.line(LEFT, pdf.y + 3, LEFT + 100, pdf.y + 3)
            pdf.text("Draft 2 of the accounts")
        if 13 <= page <= 15:
            statement(pdf, *STATEMENTS[page - 13][:2], income if page == 13 else STATEMENTS[page - 13][2])
        elif page == 20:
            pdf.title("Notes to Consolidated Financial Statements")
            pdf.text("As of June 30, 2024, we had approximately 4,300 employees. Goodwill was $77 million.")
            pdf.text("The plant is leased from 03/04/2024. " + "The segments are described here. " * 20)
            statement(pdf, "Net sales by segment", "Year Ended June 30,", SALES)
        elif page == 8:
            pdf.title("Selected Financial Data")
            pdf.columns = [293, 373, 453, 533]
            pdf.text("(In millions)")
            pdf.row("", "2021", "2022", "2023", "2024", bold=True)
            pdf.row("Net sales", "1,050", "1,010", "1,102", "1,234")
            pdf.row("Net income", "71", "69", "88", "118")
            prose(pdf, 1)
        else:
            prose(pdf, 1)
    return pdf.finish()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    (path := tmp_path_factory.mktemp("long") / "report.pdf").write_bytes(report())
    return path


@pytest.fixture(scope="module")
def loaded(path):
    return tieout.load(path)


def verdicts(result):
    return [(claim.verdict, claim.correction) for claim in result.claims if claim.verdict != "skipped"]


@pytest.mark.parametrize(
    ("text", "wanted", "is_plain"),
    [
        ("Norvale's sales rose 12% to $1,234 million in 2024.", [("derived", None), ("supported", None)], True),
        ("Total assets were $2,530 million in 2024.", [("contradicted", "$2,350 million")], True),
        ("Marine sales were $500 million in 2024.", [("supported", None)], False),
        ("Other sales were $61 million in 2024.", [("supported", None)], False),
        ("Instruments sales were $673 million in 2024.", [("supported", None)], False),
        ("Net sales rose to $1,010 million in 2022.", [("contradicted", None)], False),
        ("Revenue for the quarter was $333 million.", [("unsupported", None)], False),
        (
            "Net income was $118 million. Net sales rose in 2022.",
            [("supported", None), ("contradicted", "fell")],
            False,
        ),
        ("Goodwill was $77 million.", [("supported", None)], False),
        ("Net income was $118 million. It had 4,300 employees.", [("supported", None)] * 2, False),
    ],
)
def test_a_draft_reads_only_the_pages_that_it_needs(path, loaded, laid_out, text, wanted, is_plain):
    result = tieout.check(text, path)
    assert verdicts(result) == wanted
    assert sorted(set(laid_out)) == (COVER_AND_STATEMENTS if is_plain else list(range(1, 41)))
    assert result == tieout.check(text, loaded)


def test_a_draft_that_plainly_needs_all_pages_lays_out_each_once(path, laid_out):
    assert tieout.check("It had 4,300 employees.", path).ok
    assert laid_out == list(range(1, 41))


def test_a_conversation_goes_on_with_all_pages_when_a_question_needs_them(path, loaded, laid_out):
    talk = {"How much revenue did it bring in during 2024?": 1234, "And the year before?": 1102, "And for Marine?": 430}
    cold, warm, pages = tieout.Conversation(path), tieout.Conversation(loaded), []
    for question, millions in talk.items():
        answer, again = cold.ask(question), warm.ask(question)
        assert (answer.status, answer.value) == ("answered", millions * 10**6)
        assert (answer.text, answer.confidence) == (again.text, again.confidence)
        pages.append(len(set(laid_out)))
    assert pages == [7, 7, 40]


def test_the_commands_go_the_same_way(path, command, saved, laid_out):
    assert (
        json.loads(command("ask", "What were net sales?", "--source", path, "--json").stdout)["value"] == "1234000000"
    )
    assert command("check", saved("Net income was $181 million.", "memo.md"), "--source", path).returncode == 1
    assert laid_out == 2 * COVER_AND_STATEMENTS


def test_either_half_of_a_double_name_may_be_a_segment(saved):
    pdf = Typesetter("Norvale Zephyr, Inc.")
    pdf.text("Zephyr’s history goes back to a workshop by the harbour.")
    prose(pdf, 12)
    for parts in STATEMENTS:
        statement(pdf, *parts)
    pdf.title("Notes to Consolidated Financial Statements")
    statement(
        pdf, "Net sales by segment", "Year Ended June 30,", (("Norvale", 600, 650, 700), ("Zephyr", 410, 452, 534))
    )
    prose(pdf, 24)
    [claim] = tieout.check("Zephyr's net sales were $534 million.", saved(pdf.finish())).claims
    assert claim.verdict != "contradicted"


def test_a_parts_row_does_not_pass_for_the_whole(saved):
    income = (("Product sales", 600, 650, 700), ("Service revenues", 410, 452, 534), ("Total revenues", *INCOME[0][1:]))
    assert not tieout.check("Sales were $700 million in 2024.", saved(report((*income, *INCOME[1:])))).ok


@pytest.mark.parametrize(("page", "rules"), [(13, ["ambiguous_date", "unseen_text"]), (30, [])])
def test_doubts_about_other_pages_are_told_only_if_those_are_needed(saved, page, rules):
    path, text = saved(report(struck_on=page)), "Net income was $118 million in 2024."
    for sources in (path, tieout.load(path)):
        assert [finding.rule for finding in tieout.check(text, sources).findings] == rules


def test_a_page_without_text_is_passed_over_only_behind_the_statements(saved):
    pdf = Typesetter()
    prose(pdf, 9)
    pdf.canvas.rect(100, 400, 300, 200, fill=True)
    pdf.page()
    for parts in STATEMENTS:
        statement(pdf, *parts)
    prose(pdf, 30)
    pdf.canvas.rect(100, 400, 300, 200, fill=True)
    pdf.page()
    prose(pdf, 1)
    [finding] = tieout.check("Net income was $118 million in 2024.", saved(pdf.finish())).findings
    assert "Page 10 not read" in finding.message


def test_a_report_that_cannot_be_opened_is_refused_before_any_question(saved, path):
    with pytest.raises(tieout.TieoutError, match="xx-nonsense"):
        tieout.Conversation(path, locale="xx-nonsense")
    with pytest.raises(tieout.TieoutError, match="password-protected"):
        tieout.Conversation(saved(report(password="sesame")))
