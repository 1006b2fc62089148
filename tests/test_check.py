"""Sentences checked against a generated filing and a generated Swedish report."""

import pytest
from example_filing import INCOME, filing
from example_report import Report
from hypothesis import given
from hypothesis import strategies as st

import tieout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    (folder / "10-k.pdf").write_bytes(filing())
    (folder / "report.pdf").write_bytes(Report().pdf())
    return {"filing": tieout.load(folder / "10-k.pdf"), "report": tieout.load(folder / "report.pdf")}


def judged(text, sources, **options):
    return [claim for claim in tieout.check(text, sources, **options).claims if claim.verdict != "skipped"]


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("Revenue was $1.2 billion in 2024.", "s"),
        ("Revenue was $1,234m in FY24, against $1,102m a year earlier.", "ss"),
        ("Net sales rose 12%, or $132 million, to $1,234 million in 2024 from $1,102 million.", "ddss"),
        ("Net income was $118 million and $88 million in 2024 and 2023, respectively.", "ss"),
        ("In 2024 inventories and long-term debt were $305 million and $860 million, respectively.", "ss"),
        ("Net income grew from 69 to 118 million dollars between 2022 and 2024.", "ss"),
        ("R&D was 3% lower in 2024 than in 2023.", "d"),
        ("R&D took 7.6% of net sales in 2024.", "d"),
        ("The operating margin was 13.9% in 2024, up 1.8 percentage points.", "dd"),
        ("The gross margin widened by about 100 basis points in 2024.", "d"),
        ("Free cash flow came to $109 million in 2024, and working capital to $380 million.", "dd"),
        ("Sales grew at a CAGR of 10.5% from 2022 to 2024.", "d"),
        ("Net income averaged $91.7 million over 2022–2024.", "d"),
        ("Inventories and receivables were $570 million together in 2024.", "d"),
        ("Operating cash flow was over $200 million and net income nearly $120 million in 2024.", "ss"),
        ("Cash was between $200 million and $250 million at June 30, 2024.", "ss"),
        ("Investing activities used $96 million in 2024.", "s"),
        ("Diluted EPS was $2.28 in 2024.", "s"),
        ("Norvale earned $2.28 a share in 2024.", "s"),
        ("Net income was $118 million ($2.28 per diluted share), compared with $88 million in 2023.", "sss"),
        ("The company employs about 4,300 people.", "s"),
        ("Dividends paid were thirty-one million dollars in 2024.", "s"),
        ("Operating cash flow more than doubled from 2022 to 2024.", "d"),
        ("## Net income in 2023\n\nIt came to $88 million. That was 28% more than the year before.", "sd"),
        ("Der Umsatz stieg 2024 um 12 Prozent auf 1,23 Milliarden Dollar.", "ds"),
        ("| USD m | 2024 | 2023 | Change |\n|---|---|---|---|\n| Revenue | 1,234 | 1,102 | 12% |", "ssd"),
    ],
)
def test_true_sentences_about_a_filing_hold(sources, text, verdicts):
    claims = judged(text, sources["filing"])
    assert "".join(claim.verdict[0] if claim.verdict != "unsupported" else "u" for claim in claims) == verdicts
    assert all(claim.evidence and bool(claim.program) == (claim.verdict == "derived") for claim in claims)


@pytest.mark.parametrize(
    "text",
    [
        "Bank loans were SEK 24.3 million at the end of 2024, or SEK 6,674 per square metre.",
        "Uppvärmningen kostade 571 tkr (525) under 2024.",
        "Räntekostnaderna steg från 513 till 658 tkr, en ökning med drygt 28 procent.",
        "Årsavgifterna höjdes med åtta procent.",
        "Årsavgifterna stod för 91 % av nettoomsättningen 2024.",
        "El, värme och vatten kostade sammanlagt 883 tkr.",
        "Die Heizkosten lagen 2024 bei 571.236 SEK.",
        "Föreningen har 45 bostadsrätter.",
        "Lånet hos Sjöstadsbanken på 6,7 mkr löper med 3,15 % ränta.",
        "År 2024 slutade med ett överskott på 85 tkr.",
    ],
)
def test_true_sentences_about_a_swedish_report_hold_in_three_languages(sources, text):
    claims = judged(text, sources["report"])
    assert claims
    assert [claim.reason for claim in claims if claim.verdict not in ("supported", "derived")] == []


@pytest.mark.parametrize(
    ("text", "error", "fixed"),
    [
        ("Revenue was $1,243 million in 2024.", "digits", "Revenue was $1,234 million in 2024."),
        ("Revenue was $1,102 million in 2024.", "period", "Revenue was $1,234 million in 2024."),
        ("Gross profit was $760 million in 2024.", "row", "Gross profit was $474 million in 2024."),
        ("Revenue was $1.23 million in 2024.", "scale", "Revenue was $1.23 billion in 2024."),
        ("Revenue was €1,234 million in 2024.", "currency", "Revenue was USD 1,234 million in 2024."),
        ("2024 brought a net loss of $118 million.", "sign", "2024 brought a net profit of $118 million."),
        ("Investing cash flow was +$96m in 2024.", "sign", "Investing cash flow was -$96m in 2024."),
        ("Inventories rose 7.6% in 2024.", "direction", "Inventories fell 7.6% in 2024."),
        ("Inventories rose to $305 million in 2024.", "direction", "Inventories fell to $305 million in 2024."),
        ("Sales saw a decrease of 12% in 2024.", "direction", "Sales saw an increase of 12% in 2024."),
        ("Net income grew 43% in 2024.", "arithmetic", "Net income grew 34% in 2024."),
        ("The operating margin rose 1.8% in 2024.", "unit", "The operating margin rose 14.6% in 2024."),
        ("Cash was over $300 million in 2024.", "digits", None),
    ],
)
def test_each_kind_of_error_is_named_and_put_right(sources, text, error, fixed):
    result = tieout.check(text, sources["filing"])
    [claim] = [claim for claim in result.claims if claim.verdict != "skipped"]
    assert (claim.verdict, claim.error, result.ok, result.confidence_adjustment) == ("contradicted", error, False, 0.7)
    assert claim.evidence[0].box
    if fixed:
        assert result.rewritten(fix=True) == fixed
        assert tieout.check(fixed, sources["filing"]).ok


def test_a_wrong_period_is_told_with_both_years_and_the_page(sources):
    [claim] = judged("Revenue was 1,102 million in 2024.", sources["filing"])
    assert claim.reason == "1,102 million is “Net sales” for fiscal 2023; fiscal 2024 is 1,234 million (page 2)."


@pytest.mark.parametrize("text", ["Marketing cost $94 million in 2024.", "Revenue was $1,234 million in 2019."])
def test_digits_that_occur_elsewhere_are_not_enough(sources, text):
    assert [claim.verdict for claim in judged(text, sources["filing"])] == ["unsupported"]


@pytest.mark.parametrize("text", ["Walcorp's net sales were $1,234 million.", "Walcorp reported sales of $1,234m."])
def test_another_companys_figure_is_not_borne_out_by_this_ones(sources, text):
    assert [claim.reason for claim in judged(text, sources["filing"])] == ["The sources give no figures for “Walcorp”."]
    assert tieout.check(text.replace("Walcorp", "Norvale"), sources["filing"]).ok


def test_a_draft_in_a_folder_of_sources_does_not_bear_itself_out(saved, tmp_path):
    saved(filing(), "10-k.pdf")
    draft = saved("The backlog was $999 million in 2024.", "memo.md")
    assert not tieout.check(draft, tmp_path).ok
    assert not tieout.check(draft, tieout.load(tmp_path)).ok


def test_no_derivation_is_tried_that_the_words_do_not_select(sources):
    assert not tieout.check("Net sales were $132 million in 2024.", sources["filing"]).ok  # that is their change


def test_tolerance_loosens_the_match(sources):
    text = "Revenue was $1,243 million in 2024."
    assert not tieout.check(text, sources["filing"], tolerance=0.005).ok
    assert tieout.check(text, sources["filing"], tolerance=0.01).ok
    with pytest.raises(tieout.TieoutError, match="tolerance"):
        tieout.check(text, sources["filing"], tolerance=2)


def test_dates_names_and_list_numbers_are_listed_as_skipped(sources):
    result = tieout.check("1. The 10-K of 14 August 2024 covers Q4 and COVID-19; see Note 7.", sources["filing"])
    assert [claim.text for claim in result.claims] == ["1", "10-K", "14 August 2024", "Q4", "COVID-19", "Note 7"]
    assert {claim.verdict for claim in result.claims} == {"skipped"}
    assert result.ok
    assert "no numeric claims" in result.summary


def test_digits_that_run_into_a_claim_are_listed_too(sources):
    result = tieout.check("Sales were 1,234NOT IN DATA", sources["filing"])
    assert any("1,234" in claim.text for claim in result.claims)


def test_offsets_point_into_the_markdown_as_given(sources):
    text = "# Memo\r\n\r\n- **Revenue** was\r\n  *$1,234 million* in [2024](notes.md).\r\n"
    [claim] = judged(text, sources["filing"])
    assert (text[claim.start : claim.end], claim.verdict) == ("$1,234 million", "supported")


def test_with_several_sources_the_reason_names_the_file(sources, saved):
    both = [saved(filing(), "10-k.pdf"), saved(Report().pdf())]
    [heating, research] = judged("Heating cost SEK 571,236. R&D was $94 million in 2024.", both)
    assert "report.pdf, page 5" in heating.reason
    assert "10-k.pdf, page 2" in research.reason


def test_a_table_that_states_no_scale_bears_out_a_scaled_figure_only_when_the_caller_states_it(saved):
    table = saved("| | 2024 | 2023 |\n|---|---|---|\n| Revenue | $96.9 | $145.3 |\n| Costs | 70.1 | 80.2 |\n", "t.md")
    result = tieout.check("Revenue was $96.9 million in 2024.", table)
    assert [claim.verdict for claim in result.claims if claim.verdict != "skipped"] == ["unsupported"]
    assert tieout.check("Revenue was $96.9 million in 2024.", table, scale="millions").ok


def test_a_long_report_is_judged_alike_from_the_cache_and_when_that_is_damaged(saved, tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_CACHE_DIR", str(tmp_path / "cache"))
    text = "Revenue rose 12% to $1,102 million in 2024. It has 4,300 employees, and inventories are 13% of assets."
    report = saved(filing(appendices=40))
    first = tieout.check(text, report)
    kept = list((tmp_path / "cache").glob("documents/*"))
    assert kept
    assert tieout.check(text, report) == first
    for entry in kept:
        entry.write_bytes(b"damaged")
    assert tieout.check(text, report) == first
    assert tieout.check(text, saved(report.read_bytes(), "copy.pdf")).claims[0].evidence[0].source.endswith("copy.pdf")


@given(st.integers(1, 9999).filter(lambda millions: millions != 1234))
def test_no_other_revenue_is_accepted(sources, millions):
    assert not tieout.check(f"Revenue was ${millions:,}.0 million in 2024.", sources["filing"]).ok


PIECES = [
    *("Revenue", "net loss", "cash", "rose", "fell", "by", "to", "from", "of", "and", "per", "than", "respectively"),
    *("about", "over", "between", "average", "margin", "half of", "doubled", "three", "times", "points", "in 2024"),
    *("Q1", "2022–2024", "$", "€5", "1,234", "0", "0%", "-3.5", "(7)", "1 234,5", "1.2.3", "million", "%", "-", "İ"),
    *("/", "*", "+", "=", "cents", "a share", "of every dollar", "after", "as", "At", "growth", "Acme's", "bps"),
    *(",", ".", "(", ")", "\n", "\n\n", "|", "|---|", "# ", "**", "[Per extraction: '5' from x 2024]", "NOT IN DATA"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=18).map(" ".join))
def test_any_text_is_judged_and_no_digit_passes_unmentioned(sources, text):
    result = tieout.check(text, sources["filing"])
    assert all(text[claim.start : claim.end] == claim.text for claim in result.claims)
    covered = {at for claim in result.claims for at in range(claim.start, claim.end)}
    assert {at for at, character in enumerate(text) if character.isdigit()} <= covered
    assert isinstance(result.rewritten(fix=True, cite=True), str)


def test_net_income_is_the_groups_or_its_owners_share_unless_the_words_say_which(saved):
    shares = (
        ("Consolidated net income", 69, 88, 118),
        ("Less: Net income attributable to noncontrolling interests", 4, 5, 9),
        ("Net income attributable to shareowners of Norvale Instruments", 65, 83, 109),
    )
    report = tieout.load(saved(filing(income=(*INCOME[:9], *shares))))
    wanted = {
        "Net income was $118 million in 2024.": "supported",
        "Net income was $109 million in 2024.": "supported",
        "Net income rose 31% in 2024.": "derived",
        "Net income was $9 million in 2024.": "contradicted",
        "Net income attributable to shareholders was $118 million in 2024.": "contradicted",
    }
    assert {text: judged(text, report)[0].verdict for text in wanted} == wanted
    assert tieout.Conversation(report).ask("What was net income attributable to shareholders?").value == 109_000_000
    question = "What is the 2024 ROA? ROA is defined as: 2024 net income / average total assets of 2023 and 2024."
    working = (
        "Net income: $109 million\n\nROA = 109 / ((2,245 + 2,350) / 2) = 4.74%\n\nSo the return on assets is 4.74%."
    )
    assert tieout.check(working, report, question=question).ok
    assert not tieout.check(
        working.replace("((2,245 + 2,350) / 2)", "2,350").replace("74", "64"), report, question=question
    ).ok
