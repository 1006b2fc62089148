"""What a model writes: citation markers, JSON, and the feedback that goes back to it."""

import asyncio
import json
from pathlib import Path

import pytest
from manual import blocks_of
from pydantic import BaseModel
from test_docs import NEEDS_MORE

import tieout
from tieout import Text
from tieout.mcp.folders import Folders
from tieout.mcp.server import server_for

TEXTS = ["Revenue was $560 million in 2024, compared with $500 million in 2023.", "Net income was $50 million in 2024."]
CHUNKS = tieout.load([Text(TEXTS[0], name="sales-a"), Text(TEXTS[1], name="q4.pdf")])


def faults(text, sources=CHUNKS, **how):
    claims = tieout.check(text, sources, **how).claims
    return [(claim.text, claim.error) for claim in claims if claim.verdict in ("contradicted", "unsupported")]


@pytest.mark.parametrize(
    "form",
    [
        "Revenue was $560 million in 2024 [{0}]. Net income was $50 million [{1}].",
        "Revenue was $560 million in 2024.[{0}] Net income was $50 million. [{1}]",
        "In 2024 revenue was $560 million [{0}] and net income $50 million [{1}].",
        "According to [{0}], revenue was $560 million in 2024.\n\n[{1}] Net income was $50 million.",
        "- Revenue: $560 million【{0}†source】\n- Net income: $50 million (Source {1})",
        "Revenue was $560 million [^{0}]. Net income was $50 million [[{1}]](https://example.com/a).",
        "| | 2024 |\n|---|---|\n| Revenue | $560 million [{0}] |\n| Net income | $50 million [doc {1}] |",
        '{{"revenue": "$560 million [{0}]", "net_income": "$50 million [{1}]"}}',
        '[{{"revenue": "$560 million", "source": {0}}}, {{"net_income": "$50 million", "citations": [{1}]}}]',
    ],
)
@pytest.mark.parametrize("labels", [(1, 2), ("sales-a", "q4.pdf")], ids=["numbers", "names"])
def test_a_figure_must_be_in_the_chunk_that_its_marker_names(form, labels):
    labels = [json.dumps(one) if 'source":' in form else one for one in labels]
    assert tieout.check(form.format(*labels), CHUNKS, require_citations=True).ok
    assert faults(form.format(*reversed(labels))) == [("$560 million", "citation"), ("$50 million", "citation")]


@pytest.mark.parametrize("marker", ["[1][2]", "[2], [1]", "[1, 2]", "[1-2]", "[1][9]"])
def test_one_of_several_markers_will_do(marker):
    assert faults(f"Revenue rose 12% to $560 million in 2024 {marker}.") == []


def test_a_marker_that_names_no_chunk_is_reported_and_cites_nothing():
    result = tieout.check("Revenue was $560 million in 2024 [7].", CHUNKS, require_citations=True)
    assert ([one.rule for one in result.findings], len(result.missing_citations)) == (["unknown_marker"], 1)


def test_chunks_may_be_counted_from_zero_or_go_by_their_own_numbers():
    assert faults("Revenue was $560 million [0]. Net income was $50 million [1].") == []
    named = [Text(TEXTS[0], name="chunk-7"), Text(TEXTS[1], name="chunk-9")]
    assert faults("Revenue was $560 million [7]. Net income was $50 million [7].", named) == [
        ("$50 million", "citation")
    ]


def test_a_number_names_no_file(saved):
    assert faults("Revenue was $560 million in 2024 [2].", [saved(TEXTS[0], "a.md"), saved(TEXTS[1], "b.md")]) == []


def test_a_figure_that_two_chunks_have_may_cite_either():
    chunks = [Text(TEXTS[0]), Text("($ in millions) 2024 2023 Revenue 560 500 Costs 300 280")]
    assert faults("Revenue was $560 million in 2024 [1]. Revenue was $500 million in 2023 [2].", chunks) == []
    assert faults("Revenue was $560 million in 2024 [2]. Revenue was $500 million in 2023 [1].", chunks) == []


def test_where_chunks_differ_the_marker_says_which_is_meant():
    chunks = [Text(f"Revenue was ${amount} million in 2024.") for amount in (560, 70, 310)]
    assert faults("Revenue was $70 million in 2024 [2].", chunks) == []
    assert [text for text, _ in faults("Revenue was $70 million in 2024 [3].", chunks)] == ["$70 million"]


def test_a_marker_does_not_lend_one_company_the_figure_of_another():
    chunks = [Text(TEXTS[0], entity="Acme Inc."), Text("Revenue was $70 million in 2024.", entity="Brant Corp.")]
    assert [text for text, _ in faults("Acme's revenue was $70 million in 2024 [2].", chunks)] == ["$70 million"]


class Figures(BaseModel):
    year: int
    revenue_usd_millions: float
    net_income: int


@pytest.mark.parametrize(
    "form", [lambda one: one, Figures.model_dump, lambda one: f"```json\n{one.model_dump_json()}\n```"]
)
def test_structured_output_is_checked_by_its_keys(form):
    assert faults(form(Figures(year=2024, revenue_usd_millions=560, net_income=50_000_000))) == []
    assert [text for text, _ in faults(form(Figures(year=2024, revenue_usd_millions=500, net_income=50_000_000)))] == [
        "500.0"
    ]


def test_feedback_names_each_fault_and_is_empty_without_one():
    async def both():
        answers = "Revenue was $650 million in 2024. Net income was $50 million [1].", "Revenue rose 12% in 2024 [1]."
        return await asyncio.gather(*(tieout.acheck(answer, CHUNKS) for answer in answers))

    wrong, right = asyncio.run(both())
    assert all(words in wrong.feedback for words in ("$650 million", "$560 million", "It is in [2] (q4.pdf)"))
    assert right.feedback == ""


@pytest.mark.parametrize(
    ("answer", "wrong"),
    [
        ('{"revenue_growth": 0.12, "sources": [1]}', []),
        ('{"revenue_growth": 0.21}', ["0.21"]),
        ('{"revenue_growth": 12}', []),
        ('{"years": [2023, 2024], "revenue": [500000000, 560000000]}', []),
        ('{"years": [2024, 2023], "revenue": [500000000, 560000000]}', ["500000000", "560000000"]),
        ('{"company": "Acme", "figures": {"revenue": 560000000}}', []),
        ('{"company": "Brant Corp", "figures": {"revenue": 560000000}}', ["560000000"]),
        (
            'Revenue rose 21%:\n\n```json\n{"revenue": 560000000, "year": 2023, "confidence": 0.9}\n```',
            ["21%", "560000000"],
        ),
    ],
)
def test_json_as_models_write_it(answer, wrong):
    assert [text for text, _ in faults(answer, Text(TEXTS[0], entity="Acme Inc."))] == wrong


def test_every_door_takes_the_question(command, saved, api, tmp_path):
    text, source = "Revenue was $500 million in 2023.", {"text": TEXTS[0], "name": "sales"}
    files = saved(text, "answer.md"), "--source", saved(TEXTS[0], "sales.md")
    tools = server_for(Folders([tmp_path], None, None), None)
    for year, is_answered in ((2023, True), (2024, False)):
        asked = {"text": text, "question": f"What was revenue in {year}?"}
        assert tieout.check(sources=CHUNKS, **asked).ok == is_answered
        assert command("check", *files, "--question", asked["question"]).returncode == (not is_answered)
        assert api.post("/api/check", json=asked | {"documents": [source]}).json()["ok"] == is_answered
        called = asyncio.run(tools.call_tool("check", asked | {"sources": [source]}))
        assert called.structured_content["ok"] == is_answered


def test_the_manuals_examples_need_no_model_and_its_test_can_fail():
    page = (Path(__file__).parent.parent / "docs/guard.md").read_text("utf-8")
    examples = [block.text for block in blocks_of(page) if block.language == "python"]
    assert not any(map(NEEDS_MORE.search, examples))  # or the manual's test would pass over them
    exec(next(text for text in examples if "def test_" in text), names := {})
    names["test_the_summary_ties_out"]()
    names["summarise"] = lambda rows: "Revenue grew 21% in 2024."
    with pytest.raises(AssertionError, match="21%"):
        names["test_the_summary_ties_out"]()
