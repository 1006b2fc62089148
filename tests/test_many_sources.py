"""The reports of many companies as one set of sources."""

import pytest

import tieout

NAMES = ["Avocet", "Brant", "Corvid", "Dunlin", "Egret", "Fulmar", "Godwit", "Harrier", "Ibisco", "Jacana"]
REPORT = """# {name} Inc. Annual Report 2024

## Consolidated Statements of Income

(In millions of dollars)

| | Year ended December 31, 2024 | Year ended December 31, 2023 |
| --- | --- | --- |
| Revenue | {n},900 | {n},500 |
| Cost of sales | {n},100 | {n},000 |
| Gross profit | 800 | 500 |
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for n, name in enumerate(NAMES, 1):
        (folder / f"report-{n}.md").write_text(REPORT.format(name=name, n=n), "utf-8")
    return folder


@pytest.fixture(scope="module")
def reports(folder):
    return tieout.load(folder)


def millions(reports, *questions):
    conversation = tieout.Conversation(reports)
    return [answer.value and answer.value / 10**6 for answer in map(conversation.ask, questions)]


def test_a_company_among_many_is_answered_as_if_it_were_alone(folder, reports):
    alone = folder / "report-4.md"
    among, apart = (tieout.Conversation(one).ask("What was Dunlin's revenue in 2024?") for one in (reports, alone))
    assert (among.value, among.confidence, among.evidence) == (4_900_000_000, apart.confidence, apart.evidence)


def test_a_conversation_goes_from_one_company_to_another(reports):
    questions = "What was Avocet's revenue in 2024?", "And in 2023?", "And Egret?", "what was brant's revenue in 2024?"
    assert millions(reports, *questions) == [1900, 1500, 5500, 2900]


def test_a_question_that_names_no_company_is_asked_back(reports):
    assert millions(reports, "What was revenue in 2024?", "Corvid") == [None, 3900]


def test_a_company_that_is_not_there_gets_no_other_companys_figure(reports):
    questions = "What was Avocet's revenue in 2024?", "What was Zephyr's revenue in 2024?"
    assert millions(reports, *questions) == [1900, None]


def test_a_report_that_does_not_say_whose_it_is_does_not_answer_for_a_company(reports):
    nameless = tieout.Text(REPORT.partition("\n")[2].format(n=77), name="nameless.md")
    assert millions(tieout.load([nameless, reports]), "What was Dunlin's revenue in 2024?") == [4900]


def test_a_draft_is_held_to_its_companies_and_to_the_other_sources(reports):
    draft = (
        "The industry had 52,000 employees in 2024. Fulmar's revenue was $6,900 million in 2024. "
        "Godwit's revenue was $6,900 million in 2024."
    )
    staff = tieout.Text("Item,2024\nEmployees in the industry,52000\n", name="staff.csv")
    claims = [claim for claim in tieout.check(draft, [reports, staff]).claims if claim.verdict != "skipped"]
    assert [claim.verdict for claim in claims] == ["supported", "supported", "contradicted"]
    assert claims[2].correction == "$7,900 million"
