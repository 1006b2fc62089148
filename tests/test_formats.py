"""The same figures give the same facts, whatever the format and the convention."""

import io
import json
from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st
from reportlab.platypus import SimpleDocTemplate, Table
from saved_as import (
    delimited,
    docx,
    eml,
    facts_of,
    findings_of,
    html,
    json_lines,
    markdown,
    ods,
    records,
    source_of,
    spaced,
    word_table,
    xls,
    xlsx,
)

import tieout

HEADERS = ["EUR", "2024", "2023"]
FIGURES = [
    ["Rents", 1234567.5, 1100200.25],
    ["Repairs", -2300.75, -1900.5],
    ["Grants", 2015, 12],
    ["Total income", 1234281.75, 1098311.75],
]
EXPECTED = [
    (label, year, str(value), "EUR") for label, *row in FIGURES for year, value in zip(HEADERS[1:], row, strict=True)
]


def pdf(rows):
    file = io.BytesIO()
    table = Table(rows, colWidths=[220, 100, 100], style=[("ALIGN", (1, 0), (-1, -1), "RIGHT")])
    SimpleDocTemplate(file).build([table])
    return file.getvalue()


TYPED = {"xlsx": xlsx, "xls": xls, "ods": ods, "json": lambda rows: json.dumps(records(rows)), "jsonl": json_lines}
PRINTED = TYPED | {
    "csv": delimited,
    "semicolons": lambda rows: delimited(rows, ";").encode("utf-8-sig"),
    "tsv": lambda rows: delimited(rows, "\t").encode("utf-16"),
    "markdown": markdown,
    "text": spaced,
    "html": html,
    "docx": lambda rows: docx(word_table(rows)),
    "mail": lambda rows: eml(spaced(rows)),
    "html mail": lambda rows: eml("See the table.", html(rows)),
    "pdf": pdf,
}


def printed(figures, locale):
    return [[label, *(format_decimal(Decimal(str(n)), locale=locale) for n in row)] for label, *row in figures]


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "sv_SE", "de_CH", "en_IN"])
@pytest.mark.parametrize("kind", PRINTED)
def test_a_table_gives_the_same_facts_in_every_format_and_convention(kind, locale):
    rows = [[cell.replace("−", "-") for cell in row] for row in printed(FIGURES, locale)]
    content = PRINTED[kind]([HEADERS, *rows])
    assert facts_of(content) == EXPECTED
    assert findings_of(content) == {}


@pytest.mark.parametrize("locale", [None, "de"])
@pytest.mark.parametrize("kind", TYPED)
def test_stored_numbers_do_not_depend_on_the_locale(kind, locale):
    content = TYPED[kind]([HEADERS, *FIGURES, ["Fees", 1.234, 5.678]])
    assert facts_of(content, locale=locale) == [
        *EXPECTED,
        ("Fees", "2024", "1.234", "EUR"),
        ("Fees", "2023", "5.678", "EUR"),
    ]
    assert findings_of(content, locale=locale) == {}


@pytest.mark.parametrize("kind", PRINTED)
def test_an_ambiguous_number_is_flagged_until_a_locale_settles_it(kind):
    content = PRINTED[kind]([["Post", "2024", "2023"], ["Alpha", "1.234", "2.345"], ["Beta", "3.456", "4.567"]])
    assert "“1.234” was read as 1.234 but may be 1 234" in findings_of(content)["ambiguous_number"]
    assert findings_of(content, locale="de") == {}
    assert facts_of(content, locale="de")[0][2] == "1234"
    assert facts_of(content, locale="en")[0][2] == "1.234"


@pytest.mark.parametrize(("locale", "day"), [("en-US", "2025-03-04"), ("en-GB", "2025-04-03")])
def test_an_ambiguous_date_is_flagged_until_a_locale_settles_it(locale, day):
    content = "Date,Sales\n03/04/2025,120\n05/06/2025,130\n"
    assert "03/04/2025" in findings_of(content)["ambiguous_date"]
    assert facts_of(content, locale=locale)[0] == ("Sales", day, "120", None)
    assert findings_of(content, locale=locale) == {}


@pytest.mark.parametrize("kind", ["xlsx", "csv", "markdown", "html", "docx"])
def test_fields_are_extracted_from_any_format(kind, saved):
    rows = [
        ["Balance sheet", "", ""],
        ["(in thousands of dollars)", "2024", "2023"],
        ["Cash and cash equivalents", "1,200", "1,100"],
        ["Inventories", "3,400", "3,000"],
        ["Total assets", "4,600", "4,100"],
        ["Total liabilities", "2,700", "2,500"],
        ["Total equity", "1,900", "1,600"],
    ]
    field = tieout.extract(saved(PRINTED[kind](rows), "misnamed.pdf"), "annual-report").fields["total_assets"]
    assert (field.value, field.status) == (4_600_000, "accepted")
    assert field.evidence[0].cell or field.evidence[0].span


LABELS = st.lists(st.from_regex(r"[B-D][aeiou][kpx]{2,6}( [a-z]o[kpx]{2})?", fullmatch=True), min_size=2, max_size=6)
AMOUNTS = st.integers(-(10**10), 10**10).map(lambda cents: Decimal(cents).scaleb(-2))


@given(
    LABELS,
    st.integers(1, 4),
    st.sampled_from(sorted(PRINTED.keys() - {"pdf"})),
    st.sampled_from(["en", "de", "fr"]),
    st.data(),
)
def test_no_figure_of_any_table_is_lost_or_moved(labels, width, kind, locale, data):
    years = [str(2024 - n) for n in range(width)]
    figures = [[label, *data.draw(st.lists(AMOUNTS, min_size=width, max_size=width))] for label in labels]
    rows = [[label, *(format_decimal(n, "#,##0.00", locale) for n in row)] for label, *row in figures]
    found = [
        (label, year, Decimal(value)) for label, year, value, _ in facts_of(PRINTED[kind]([["Post", *years], *rows]))
    ]
    assert found == [(label, year, n) for label, *row in figures for year, n in zip(years, row, strict=True)]


PIECES = [
    "",
    "",
    "$",
    "(",
    ")",
    "%",
    "—",
    "2023",
    "2024",
    "1,234",
    "(5)",
    "1.5",
    "12 %",
    "Total",
    "Year",
    "Country",
    "n/a",
]
PIECES += [
    "\u200b",
    "(in millions)",
    "Year ended June 30,",
    "FY19",
    "2024-03",
    "Rents",
    "|",
    '"',
    "*",
    "Note 3",
    "²",
    "1e+99",
]
GRIDS = st.lists(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=4).filter(str.isprintable), min_size=1, max_size=7),
    min_size=1,
    max_size=9,
)


@pytest.mark.parametrize("kind", ["csv", "markdown", "text", "html", "docx", "ragged", "arrays"])
@given(GRIDS)
def test_any_grid_is_read_and_every_span_holds_its_digits(kind, rows):
    writers = PRINTED | {
        "ragged": lambda rows: "\n".join(f"| {' | '.join(row)} |" for row in rows),
        "arrays": json.dumps,
    }
    try:
        source = source_of(writers[kind](rows))
    except tieout.TieoutError as error:
        assert "; " in str(error)  # noqa: PT017
        return
    for evidence in (fact.evidence for fact in source.facts):
        stretch = source.document.text[slice(*evidence.span)] if evidence.span else None
        assert evidence.cell or list(filter(str.isdigit, stretch)) == list(filter(str.isdigit, evidence.text))
