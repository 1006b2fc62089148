"""A text as the answer to a question."""

import pytest
from example_statements import STATEMENTS

import tieout

CAPEX = "What was capital expenditure in FY2024? Answer in USD millions."
ROA = "What is the FY2023 return on assets? It is defined as: net income / total assets. Round to two decimal places."


@pytest.fixture(scope="module")
def source():
    return tieout.load(tieout.Text(STATEMENTS, name="tessary.md"))


@pytest.mark.parametrize(
    ("question", "text", "verdict", "final"),
    [
        (CAPEX, "47.93", "supported", "47.93"),
        (CAPEX, "The answer is $47.9.", "supported", "$47.9"),
        (CAPEX, "Capex was $47.9 million, down from $52.6 million in 2023.", "supported", "$47.9 million"),
        (CAPEX, "Capex was $47,930 thousand, or 5.7% of revenue.", "supported", "$47,930 thousand"),
        (CAPEX, "47,930", "contradicted", "47,930"),
        (CAPEX, "Revenue was $842.3 million in 2024, and dividends paid were $18.4 million.", "missing", None),
        (CAPEX, "Capex was $52.6 million in 2023.", "missing", None),
        (CAPEX, "The report does not give it.", "missing", None),
        (CAPEX, "Capex was $47.93m and dividends $18.4m.\n\nAnswer: 47.93 + 18.4 = $66.33m", "contradicted", "$66.33m"),
        (ROA, "ROA = -24,910 / 1,132,800 = -0.02", "supported", "-0.02"),
        (ROA, "ROA = 24,910 / 1,132,800 = 0.02", "contradicted", "0.02"),
        (ROA, "The net loss was $24.9 million, and total assets were $1,132.8 million.", "missing", None),
        ("What was return on assets in 2024?", "ROA = 61,280 / 1,204,600 = 5.09%", "supported", "5.09%"),
        ("What was revenue in 2024?", "Services revenue was $148.7 million.", "contradicted", "$148.7 million"),
        ("How much did revenue grow in 2024, in percent?", "Revenue was $842.3m.", "contradicted", "$842.3m"),
        ("How much did revenue grow in 2024, in percent?", "It rose 10.6% to $842.3m.", "supported", "10.6%"),
        ("Did revenue increase in 2024?", "Yes, it rose by 10.6%.", "supported", "Yes"),
        ("Did revenue increase in 2024?", "No.", "contradicted", "No"),
        ("Did revenue increase in 2024?", "Revenue increased.", "supported", "increased"),
        ("What was revenue in 2019?", "The report does not give revenue for 2019.", "supported", None),
        ("What was revenue in 2019?", "It was $698.2 million.", "unsupported", "$698.2 million"),
        ("What were revenue and net income in 2024?", "Revenue was $842.3 million.", "missing", None),
        ("What were revenue and net income in 2024?", "Revenue: $842m\nNet income: $61m", "supported", "$61m"),
    ],
)
def test_the_final_value_must_answer_the_question(source, question, text, verdict, final):
    result = tieout.check(text, source, question=question)
    assert (result.answer.verdict, result.answer.text, result.ok) == (verdict, final, verdict == "supported")


def test_a_missing_answer_is_told_with_what_the_sources_give(source):
    result = tieout.check("Revenue was $842.3 million in 2024.", source, question=CAPEX)
    assert [claim.verdict for claim in result.claims if claim.value] == ["supported"]
    assert result.to_dict()["answer"]["expected"] == "47.93 million USD"
    assert [evidence.text for evidence in result.answer.evidence] == ["(47,930)"]
    assert "does not answer the question. The sources give 47.93 million USD." in result.feedback
    assert result.summary.endswith("The answer is missing.")


def test_a_right_answer_does_not_excuse_a_wrong_side_figure(source):
    result = tieout.check("Capex was $47.9 million, and revenue $824.3 million.", source, question=CAPEX)
    assert (result.answer.verdict, result.ok) == ("supported", False)


def test_asks_own_answer_passes(source):
    question = "What was the operating margin in 2024?"
    assert tieout.check(tieout.Conversation(source).ask(question).text, source, question=question).ok


@pytest.mark.parametrize("question", ["", " ", 5, "What? " * 1000])
def test_a_question_that_is_none_is_refused(source, question):
    with pytest.raises(tieout.TieoutError, match="the question"):
        tieout.check("Revenue was $842.3 million.", source, question=question)
