"""The panel with no model: what it says, what it refuses to say, and which questions reach it."""

import asyncio
import json
import re
from statistics import correlation

import pytest
from example_filing import filing
from example_report import Report
from example_statistics import COUNTRIES, citation, figure, write_statistics
from hypothesis import given, settings
from hypothesis import strategies as st

import tieout

GULF = "How does Qatar's labour market compare with the other Gulf states?"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_statistics(tmp_path_factory.mktemp("statistics"))


@pytest.fixture(scope="module")
def statistics(folder):
    return tieout.load(folder)


@pytest.fixture(scope="module")
def gulf(statistics):
    return tieout.Conversation(statistics).ask(GULF)


def uncited(briefing):
    return re.sub(r" \[Per extraction[^\]]*\]", "", briefing.text)


def metrics(briefing):
    return {metric.name: metric for report in briefing.reports for metric in report.metrics}


def test_a_broader_statistic_does_not_stand_in_for_a_measure(gulf):
    assert re.findall(r"- ([\w -]+) in Qatar was 2.71 million", uncited(gulf)) == ["Population"]


def test_specialists_give_levels_trends_ranks_and_outliers(gulf):
    assert (gulf.panel, gulf.status, gulf.value, gulf.contradiction) == ("labour", "answered", None, 0)
    for said in (
        "Unemployment in Qatar was 0.41% in 2024, down 0.21 percentage points from 0.62% in 2014.",
        "Qatar ranks lowest among the GCC countries.",
        "lowest in Bahrain, at 1.7%, and highest in Saudi Arabia, at 5.6%.",
        "Qatar is an outlier: far above the rest in labour force participation and GDP per capita.",
        "higher unemployment goes with lower labour force participation",
        "NOT IN DATA - cannot provide Qatarization rate figure.",
    ):
        assert said in uncited(gulf)
    assert "Portugal" not in gulf.text


def test_every_number_is_cited_with_its_exact_value(gulf, statistics):
    assert f"0.41% {citation('unemployment', 'Qatar', 2024)}" in gulf.text
    assert tieout.check(gulf.text, statistics, require_citations=True).ok


def test_a_correlation_is_a_program_over_the_peers_figures(gulf):
    found = metrics(gulf)["correlation of unemployment with labour force participation"]
    sides = ([figure(name, c, 2024) for c in COUNTRIES[:6]] for name in ("unemployment", "labour force participation"))
    assert float(found.amount.value) == pytest.approx(correlation(*sides))
    assert found.program
    assert len(found.evidence) == 12


def test_the_result_has_the_contracts_keys_and_each_facts_provenance(gulf):
    record = json.loads(json.dumps(gulf.to_dict()))
    assert {"unit", "confidence", "program", "evidence", "reasoning_chain", "trust", "team_chat"} <= record.keys()
    series = record["facts"][0]["series"]
    assert (series["source"], series["code"], series["as_of"]) == ("Atlas of Work", "AW.UEM", "2025-03-14")
    confidences = [report["adjusted_confidence"] for report in record["reports"]]
    assert record["trust"] == pytest.approx(sum(confidences) / len(confidences), abs=1e-4)


def test_the_order_of_files_changes_nothing(gulf, folder):
    assert tieout.Conversation(sorted(folder.iterdir(), reverse=True)).ask(GULF).text == gulf.text


def test_only_the_agents_that_fit_are_selected(statistics, gulf):
    elsewhere = tieout.Conversation(statistics).ask("How is Portugal's labour market doing?")
    assert {one.agent for one in gulf.reports} - {one.agent for one in elsewhere.reports} == {"nationalisation"}
    narrow = tieout.Conversation(statistics).ask("How has unemployment in Oman developed since 2019?")
    assert [report.agent for report in narrow.reports] == ["labour economist", "pattern detective"]
    assert citation("unemployment", "Oman", 2019) in narrow.text


@pytest.mark.parametrize(
    "question",
    [
        "How is Atlantis's labour market doing?",
        "How is Chile's labour market doing?",
        "Tell me about inflation in Oman",
    ],
)
def test_nothing_stands_in_for_what_the_sources_lack(statistics, question):
    briefing = tieout.Conversation(statistics).ask(question)
    assert (briefing.status, briefing.evidence) == ("not_in_data", ())
    assert "NOT IN DATA" in briefing.text
    assert not re.search(r"\d", briefing.text)


def test_a_narrower_statistic_does_not_stand_in_for_a_measure(folder, saved):
    youth = saved((folder / "AW.UEM.csv").read_text().replace("Unemployment, total", "Unemployment, youth"), "a.csv")
    briefing = tieout.Conversation([youth, folder / "AW.POP.csv"], panel="labour").ask("Oman")
    assert "Youth unemployment in Oman was 3.1% in 2024" in uncited(briefing)
    assert "cannot provide unemployment figure" in briefing.text


def test_a_report_goes_by_the_name_on_its_cover(saved):
    briefing = tieout.Conversation(saved(filing(), "scan-0042.pdf")).ask("Tell me about Norvale's revenue")
    assert (briefing.status, briefing.findings) == ("answered", ())
    assert "Revenue was USD 1.23 billion in 2024" in uncited(briefing)


def test_a_role_that_needs_a_model_says_that_it_was_skipped(statistics):
    briefing = tieout.Conversation(statistics, panel="general").ask("Tell me about population in Oman")
    assert [report.agent for report in briefing.reports if report.skipped] == ["relational", "ethics"]
    assert "Skipped: this role needs a model." in [message.text for message in briefing.team_chat]
    assert briefing.trust == briefing.reports[0].confidence


def test_the_finance_panel_reads_a_filings_statements(saved):
    sources = tieout.load(saved(filing(), "norvale.pdf"))
    conversation = tieout.Conversation(sources)
    briefing = conversation.ask("How healthy are Norvale's finances?")
    assert "Revenue was USD 1.23 billion in 2024, up 12.0% from USD 1.10 billion in 2023." in uncited(briefing)
    assert "Operating margin was 13.9% in 2024" in uncited(briefing)
    assert "Free cash flow was USD 109 million in 2024" in uncited(briefing)
    assert all(piece.box for piece in briefing.evidence)
    assert tieout.check(briefing.text, sources, require_citations=True).ok
    assert conversation.ask("How healthy are Quillon's finances?").status == "not_in_data"
    assert "Operating margin" not in conversation.ask("Assess its liquidity").text


def test_a_swedish_reports_figures_are_those_that_extract_accepts(saved):
    path = saved(Report().pdf())
    found, fields = (
        metrics(tieout.Conversation(path).ask("Hur mår föreningen ekonomiskt?")),
        tieout.extract(path).fields,
    )
    for name in ("revenue", "net_result", "cash", "interest_expense"):
        assert found[name.replace("_", " ")].amount.value == fields[name].value
    debts = {"total debt": "total_debt", "long-term debt": "long_term_liabilities"}
    [name] = debts.keys() & found.keys()  # a part of the loans must not pass for all of them
    assert found[name].amount.value == fields[debts[name]].value


def test_prose_is_quoted_where_there_is_no_table(saved):
    note = "In 2024 the unemployment rate in Qatar was 0.4%. The office moved to a new building by the sea."
    briefing = tieout.Conversation(saved(note, "note.txt")).ask("Tell me about unemployment")
    assert "“In 2024 the unemployment rate in Qatar was 0.4%.” (note.txt)" in uncited(briefing)
    assert "NOT IN DATA" not in briefing.text
    assert "building" not in briefing.text


@pytest.mark.parametrize(("rate", "outcome"), [("0.41", "confirms"), ("1.9", "disputes")])
def test_the_verifier_holds_a_figure_against_another_source(folder, saved, rate, outcome):
    other = saved(f"country,indicator,year,value,source\nQatar,Unemployment (%),2024,{rate},Census Office\n", "b.csv")
    briefing = tieout.Conversation([folder, other]).ask("Tell me about unemployment in Qatar")
    assert [lookup.outcome for lookup in briefing.lookups] == [outcome]
    if outcome == "confirms":
        assert (briefing.trust, briefing.contradiction, briefing.status) == (1, 0, "answered")
    else:
        assert (briefing.trust, briefing.contradiction, briefing.status) == (0.75, 0.6, "unsure")
        assert "in 2014. By another source, unemployment in Qatar was 1.9% in 2024." in uncited(briefing)


def test_another_definition_of_a_measure_is_no_dispute(folder, saved):
    other = saved("country,indicator,year,value\nQatar,GDP per capita (constant 2015 US$),2024,60100\n", "b.csv")
    assert tieout.Conversation([folder, other]).ask("Tell me about GDP per capita in Qatar").lookups == ()


OWN_PANEL = """
[[agents]]
name = "demographer"
role = "You study populations."
measures = ["population", "fertility"]
analyses = ["levels", "ranks"]

[[agents.notes]]
when = "[population] < 3000000"
say = "It is a small country."
advise = "Mind the sampling error."
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_users_write_their_own_panels(statistics, saved, encoding):
    panel = saved(OWN_PANEL.replace("\n", "\r\n").encode(encoding), "people.toml")
    briefing = tieout.Conversation(statistics, panel=panel).ask("Compare Qatar with the Gulf states")
    assert briefing.panel == "people"
    for said in ("Qatar ranks second lowest", "cannot provide fertility figure", "small country", "sampling error"):
        assert said in briefing.text


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("measures =", "measure =", r"agents\[1\].measure: unknown key"),
        ('"ranks"', '"rank"', r"agents\[1\].analyses\[2\]: it should be 'levels'"),
        ("[population] <", "[area] <", "'area', which is no agent's measure"),
        ("[[agents]]", "[[agents]", "not valid TOML"),
    ],
)
def test_a_mistake_in_a_panel_is_named(statistics, saved, old, new, cause):
    with pytest.raises(tieout.TieoutError, match=f"people.toml: .*{cause}"):
        tieout.Conversation(statistics, panel=saved(OWN_PANEL.replace(old, new), "people.toml"))


def test_an_unknown_panel_is_refused_with_the_known_ones(statistics):
    with pytest.raises(tieout.TieoutError, match="finance, general, labour"):
        tieout.Conversation(statistics, panel="labor")


@pytest.mark.parametrize(
    ("question", "is_open"),
    [
        ("Give me an overview of Oman's economy", True),
        ("Why is unemployment so high in Portugal?", True),
        ("Hur ser arbetsmarknaden ut i Portugal?", True),
        ("How did the blockade affect unemployment in Qatar?", True),
        ("What was the impact of the pandemic on unemployment in Oman?", True),
        ("How is population affected by the change in migration?", False),
        ("What was unemployment in Qatar in 2024?", False),
        ("How does that compare with 2023?", False),
        ("How much higher was unemployment in Oman than in Qatar?", False),
        ("Which Gulf state has the highest unemployment?", False),
    ],
)
def test_only_an_open_question_goes_to_the_panel(statistics, question, is_open):
    assert isinstance(tieout.Conversation(statistics).ask(question), tieout.Briefing) is is_open


@pytest.mark.parametrize(
    ("question", "years"),
    [
        ("How did Covid affect unemployment?", {"2019", "2020"}),
        ("How has unemployment in Oman developed since COVID-19?", {"2019", "2024"}),
        ("How did the pandemic affect unemployment in Oman from 2018 to 2021?", {"2018", "2021"}),
    ],
)
def test_an_event_stands_for_the_years_around_it(statistics, question, years):
    briefing = tieout.Conversation(statistics).ask(question)
    assert (briefing.status, {piece.column for piece in briefing.evidence}) == ("answered", years)
    assert ("names no year" in briefing.text) is ("2019" in years)


def test_a_briefing_can_be_turned_to_another_country(statistics):
    conversation = tieout.Conversation(statistics)
    conversation.ask("Tell me about unemployment in the Gulf")
    briefing = conversation.ask("And what about Oman?")
    assert (briefing.question, briefing.status) == ("And what about Oman?", "answered")
    assert "Oman ranks second highest" in briefing.text
    assert isinstance(conversation.ask("What was the population of Qatar in 2024?"), tieout.Answer)
    assert isinstance(conversation.ask("And Oman?"), tieout.Answer)


PIECES = "Qatar|Oman|the Gulf|Chile|compare|why|unemployment|GDP|economy|jobs|since 2015|in 1990|others|47%|?|[|ﬁ½"


@settings(max_examples=12)
@given(
    st.lists(st.sampled_from(PIECES.split("|")), min_size=1, max_size=6),
    st.sampled_from(["labour", "finance", "general"]),
)
def test_any_question_gets_a_text_that_passes_check(statistics, pieces, panel):
    briefing = tieout.Conversation(statistics, panel=panel).ask(" ".join(pieces))
    assert briefing.text
    assert tieout.check(briefing.text, statistics, require_citations=True).ok
    assert "fabrication" not in [finding.rule for finding in briefing.findings]


def test_each_step_tells_a_callback_when_it_starts_and_ends(statistics):
    events = []
    briefing = tieout.Conversation(statistics, on_event=events.append).ask("Tell me about unemployment in Oman")
    started, ended = ([one for one in events if (one.status == "running") is side] for side in (True, False))
    assert sorted((one.step, one.agent or "") for one in started) == sorted(
        (one.step, one.agent or "") for one in ended
    )
    steps = {"classify", "prefetch", "select", "verifier", "report", "verify", "trust", "synthesis"}
    assert {one.step for one in ended} == steps
    assert all(one.latency_ms >= 0 for one in ended)
    assert tuple(ended) == briefing.reasoning_chain


def test_a_broken_callback_does_not_cost_the_answer(statistics):
    conversation = tieout.Conversation(statistics, on_event=lambda event: 1 / 0)
    assert conversation.ask("Tell me about unemployment in Oman").status == "answered"


@pytest.mark.parametrize("question", ["Tell me about unemployment in Oman", "What was unemployment in Oman in 2024?"])
def test_a_stream_of_events_ends_with_the_answer(statistics, question):
    async def gathered():
        return [event async for event in tieout.Conversation(statistics).stream(question)]

    *steps, last = asyncio.run(gathered())
    assert (steps[0].status, last.step) == ("running", "answer")
    assert citation("unemployment", "Oman", 2024) in last.result.text
    assert json.loads(json.dumps(last.to_dict()))["result"]["status"] == last.result.status


def test_the_command_prints_a_text_that_passes_check_and_writes_a_page_with_charts(command, folder, statistics, browse):
    done = command("ask", GULF, "--source", folder, "--explain", "--out", "b.html", "--out", "b.csv")
    assert done.returncode == 0
    assert "Qatarization" in done.stdout
    assert tieout.check(done.stdout, statistics, require_citations=True).ok
    assert all(word in done.stderr for word in ("Trust 0.", "prefetch"))
    page = browse("b.html")
    chart = page.get_by_role("group", name="Unemployment", exact=True)
    assert (chart.locator(".bar").count(), chart.locator("polyline").count()) == (6, 6)
    widths = [bar.bounding_box()["width"] for bar in chart.locator(".bar i").all()]
    assert widths[-1] / widths[0] == pytest.approx(0.412 / 5.617, abs=0.01)
    chart.get_by_role("button", name="Oman").click()
    assert page.locator(".lit").all_inner_texts() == ["3.094"]
    page.get_by_role("button", name="88.2%", exact=True).click()
    assert page.locator(".lit").all_inner_texts() == ["88.214"]
