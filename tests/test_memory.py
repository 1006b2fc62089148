"""Sources in memory, through every door."""

import io
import json
from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import pandas as pd
import pytest
from example_filing import filing
from example_mail import mail
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.documents import Document

import tieout
from tieout import Text

RIGHT, WRONG = "Revenue was $560 million in 2024.", "Revenue was $500 million in 2024."
PROSE = "Revenue was $560 million in 2024, compared with $500 million in 2023."
RECORDS = [{"year": 2023, "revenue": 500_000_000}, {"year": 2024, "revenue": 560_000_000}]
HEADLESS = (
    "Operating income     22,100     21,300\nTaxes                 2,800      3,600\nNet income    $19,300    $17,700"
)


class PolarsFrame:
    """What tieout uses of one."""

    columns = ("year", "revenue")

    def __len__(self):
        return 3

    def iter_rows(self):
        return iter([(2022, None), (2023, 500e6), (2024, 560e6)])


def verdict(text, sources):
    return next(claim.verdict for claim in tieout.check(text, sources).claims if claim.verdict != "skipped")


def facts(text, **about):
    [source] = tieout.load(Text(text, **about))._sources
    return [(fact.label, str(fact.period), fact.amount.value) for fact in source.facts]


SOURCES = {
    "text": Text(PROSE),
    "bytes": ("note.txt", PROSE.encode("utf-16")),
    "stream": io.BytesIO(PROSE.encode()),
    "text stream": io.StringIO(PROSE),
    "csv": Text("Item,2024,2023\nRevenue,560,500\n", scale="millions"),
    "records": RECORDS,
    "decimals": [{"year": 2023, "revenue": Decimal("5E8")}, {"year": 2024, "revenue": Decimal(560_000_000)}],
    "long frame": pd.DataFrame([{"year": 2022, "revenue": None}, *RECORDS]).dropna(),
    "wide frame": Text(pd.DataFrame({2024: [560, 50], 2023: [500, None]}, ["Revenue", "Tax"]), scale="millions"),
    "dated frame": pd.DataFrame({"revenue": [500e6, 560e6]}, pd.to_datetime([date(2023, 12, 31), date(2024, 12, 31)])),
    "series": pd.Series({2023: 500e6, 2024: 560e6}, name="revenue"),
    "polars": PolarsFrame(),
    "langchain": [Document(PROSE, metadata={"source": "a.pdf", "period": "weekly"})],
    "llamaindex": [SimpleNamespace(get_content=lambda: PROSE, metadata={}, node_id="n1")],
    "dictionary": [{"id": 7, "text": PROSE}],
    "generator": lambda: (Text(text) for text in ("", PROSE)),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_each_kind_of_source_is_read(kind):
    sources = tieout.load(SOURCES[kind]() if callable(SOURCES[kind]) else SOURCES[kind])
    assert (verdict(RIGHT, sources), verdict(WRONG, sources)) == ("supported", "contradicted")


def test_evidence_names_the_source_and_points_into_its_text():
    chunks = [Document(text, metadata={"source": "report.pdf"}) for text in ("Costs were $3 million.", PROSE)]
    [place] = tieout.check(RIGHT, chunks).claims[0].evidence
    assert (place.source, PROSE[slice(*place.span)]) == ("report (2).pdf", "$560 million")
    assert tieout.check(RIGHT, pd.DataFrame(RECORDS)).claims[0].evidence[0].cell == "B3"


def test_triage_takes_what_the_other_jobs_take():
    letter, rows = "Gesamtforderung: 1.234,50 EUR", {"Posten": ["Miete", "Gesamtforderung"], "EUR": [1234.5, 1234.5]}
    given = [Text(letter)], Document(letter), tieout.load(Text(letter)), pd.DataFrame(rows), Text(mail(letter).decode())
    assert [tieout.triage(one, "creditor-claim").fields["total_claim"].value for one in given] == [
        Decimal("1234.5")
    ] * len(given)
    with pytest.raises(tieout.TieoutError, match="one mail or document, not 2"):
        tieout.triage([Text(letter), Text(letter)])


def test_every_job_takes_them():
    report = io.BytesIO(filing())
    assert tieout.extract(report).fields["revenue"].value == 1_234_000_000
    assert not tieout.audit({"revenue": 1_234_000_000}, Text(report, name="10-k.pdf")).findings
    assert tieout.Conversation(RECORDS).ask("What was revenue in 2023?").value == 500_000_000
    assert tieout.triage(("reply.eml", mail("Die Gesamtforderung beträgt 1.234,50 EUR."))).source == "reply.eml"


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("Acme's net income was $19.3 billion in Q2 2024.", True),
        ("Net income was $17.7 billion in Q2 2023.", True),
        ("Net income was $17.7 billion in Q2 2024.", False),
        ("Net income was $17.7 billion in 2024.", False),
        ("Net income was $19.3 million in Q2 2024.", False),
        ("Brant's net income was $19.3 billion in Q2 2024.", False),
    ],
)
def test_a_chunk_is_told_what_its_header_said(claim, holds):
    assert tieout.check(claim, Text(HEADLESS, entity="Acme Inc.", period="Q2 2024", scale="millions")).ok == holds


def test_columns_that_get_no_period_are_listed_and_not_read():
    wide = "Revenue     560     500     980     900\nTaxes        10       9      20      18"
    assert facts(wide, period=["Q2 2024", "Q2 2023"])[:3] == [
        ("Revenue", "Q2 2024", 560),
        ("Revenue", "Q2 2023", 500),
        ("Taxes", "Q2 2024", 10),
    ]
    assert [one.rule for one in tieout.check(RIGHT, Text(wide, period=2024)).findings][:1] == ["undated_column"]


def test_entity_and_period_tell_sentences_apart():
    chunks = [
        Text("Revenue was $560 million.", entity="Acme Inc.", period=2024),
        Text("Revenue was $500 million.", entity="Acme Inc.", period=2023),
        Text("Revenue was $70 million.", entity="Brant Corp.", period=2024),
    ]
    assert tieout.check("Acme's revenue was $500 million in 2023. Brant's revenue was $70 million in 2024.", chunks).ok
    assert not tieout.check("Acme's revenue was $70 million in 2024.", chunks).ok
    assert not tieout.check("Acme's revenue was $560 million in 2022.", chunks).ok


def test_a_printed_header_goes_before_what_the_caller_says():
    table = "(in thousands)\n\n| | 2022 |\n|---|---|\n| Revenue | 560 |\n"
    assert facts(table, period=2024, scale="millions") == [("Revenue", "2022", 560_000)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (PROSE, "A str is a path; give a text as tieout.Text"),
        (["x" * 5000], "A str is a path"),
        (Text(PROSE, period="lately"), "'lately' is no period"),
        (Text(PROSE, scale="lakh"), "the scale is 'lakh'"),
        (Text(None), "a NoneType is no source"),
        ({"report.pdf": b"%PDF-"}, "the records cannot be read"),
        (7, "7 is not a path"),
    ],
)
def test_a_wrong_source_gets_a_clear_error(source, message):
    for job in (lambda: tieout.check(RIGHT, source), lambda: tieout.extract(source)):
        with pytest.raises(tieout.TieoutError, match=message):
            job()


TWO_YEARS = [("Revenue", "2024", 1_560), ("Revenue", "2023", 1_500), ("Net loss", "2024", -50), ("Net loss", "2023", 0)]


@pytest.mark.parametrize(
    "text",
    [
        "Acme Inc. STATEMENTS OF INCOME Year Ended December 31, 2024 2023 Revenue $ 1,560 $ 1,500 Net loss (50) —",
        "It went well. 2024 2023 Revenue (1) 1,560 1,500 Net loss $(50) $ 0 See the notes.",
        "2024 2023\nSales:\nRevenue $ 1,560  $ 1,500\nNet loss (50) 0\n",
        "2024\n2023\nRevenue\n$\n1,560\n$\n1,500\nNet loss\n(50)\n—\n",
        "   2024    2023 Revenue    1,560    1,500 Net loss    -50    0",
        "2024 2023\n\nRevenue 1,560 1,500\n\nNet loss (50) 0\n",
        "2024 2023 Revenue 1 560 1 500 Net loss -50 0",
        "Results: | | 2024 | 2023 | | --- | --- | --- | | Revenue | 1,560 | 1,500 | | Net loss | (50) | 0 | So far.",
    ],
)
def test_a_table_that_lost_its_layout_is_read(text):
    assert facts(text) == TWO_YEARS


def test_a_flat_table_keeps_its_scale_and_its_spanning_headers():
    head = "(In millions) Three Months Ended June 30, Six Months Ended June 30, 2024 2023 2024 2023"
    assert facts(f"{head} Fees, less refunds of $2 and $1 50 45 98 90 Taxes 5 4 9 8")[:4] == [
        ("Fees, less refunds of $2 and $1", period, value * 10**6)
        for period, value in {"Q2 2024": 50, "Q2 2023": 45, "H1 2024": 98, "H1 2023": 90}.items()
    ]


def test_a_flat_row_that_does_not_fit_the_columns_is_not_read():
    read = facts("2024 2023 Revenue 560 500 Fees 7 Costs 300 280 Other 100 200 300 Taxes 5 4")
    assert [value for _, _, value in read] == [560, 500, 300, 280, 5, 4]


def test_flat_columns_that_the_headers_do_not_account_for_get_no_period():
    read = facts("2024 2023 Amount Share Amount Share Revenue $560 100% $500 100% Costs $280 50% $200 40%")
    assert ("Revenue", "2023", 100) not in read


@pytest.mark.parametrize(
    "text",
    [
        "In 2023 15 plants closed, in 2024 12 opened, and in 2025 3 more will.",
        "Invoice 1001\nTel 555 0134\nFax 555 0135\nAccount 12 3456 78",
    ],
)
def test_prose_and_letterheads_are_no_tables(text):
    [source] = tieout.load(Text(text))._sources
    assert all(hasattr(block, "content") for block in source.document.blocks)


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(-(10**7), 10**7)] * 2), min_size=1, max_size=5), st.sampled_from(" \n"))
def test_flattening_changes_no_fact(values, joint):
    labels = ["Revenue", "Cost of sales", "Other income, net", "Income taxes", "Net income"]
    rows = [
        [label, *(f"${n:,}" if n >= 0 else f"({-n:,})" for n in pair)]
        for label, pair in zip(labels, values, strict=False)
    ]
    piped = "".join(f"| {' | '.join(row)} |\n" for row in [["", "2024", "2023"], *rows])
    assert facts(joint.join(["2024 2023", *map(" ".join, rows)])) == facts(piped)


def test_the_http_api_takes_texts_and_records(api):
    chunks = [{"text": "Costs were $3 million."}] * 2 + [{"text": HEADLESS, "period": 2024, "scale": "millions"}]
    for marker, holds in (("[3]", True), ("[2]", False)):
        body = {"text": f"Net income was $19.3 billion in 2024 {marker}.", "documents": chunks}
        assert api.post("/api/check", json=body).json()["ok"] == holds
    assert api.post("/api/check", json={"text": RIGHT, "documents": [{"records": RECORDS}]}).json()["ok"]
    assert api.post("/api/check", json={"text": RIGHT, "documents": [{"text": "", "records": []}]}).status_code == 422
    start = {"user_id": "memory", "input": "What was net income in 2023?", "documents": chunks[2:]}
    assert "17700000000" in json.dumps(api.post("/api/sessions/start", json=start).json())
