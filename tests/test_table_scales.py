"""Where a table's scale is printed, and which figures it reaches."""

import pytest
from saved_as import facts_of, html, markdown
from typeset import LEFT, Typesetter

INCOME = [
    ["Revenue", "1 298", "1 274"],
    ["Operating income", "1 216", "1 177"],
    ["Net income", "1 099", "1 084"],
]


def typeset(rows):
    pdf = Typesetter()
    for label, *cells in rows:
        pdf.put(LEFT, label)
        for right, cell in zip((438, 533), cells, strict=True):
            pdf.put(right, cell, right=True)
        pdf.down()
    return pdf.finish()


@pytest.mark.parametrize("written", [markdown, html, typeset])
@pytest.mark.parametrize(
    ("corner", "scale", "unit"),
    [
        ("(In millions, except per share data)", 10**6, None),
        ("MSEK", 10**6, "SEK"),
        ("Mio. EUR", 10**6, "EUR"),
        ("EUR Mio.", 10**6, "EUR"),
        ("in Mio. €", 10**6, "EUR"),
        ("Tsd. €", 10**3, "EUR"),
        ("Mrd. Euro", 10**9, "EUR"),
        ("in €", 1, "EUR"),
    ],
)
def test_the_corner_of_an_untitled_statement_gives_its_scale(written, corner, scale, unit):
    facts = facts_of(written([[corner, "2024", "2023"], *INCOME]))
    assert facts[:2] == [("Revenue", "2024", str(1298 * scale), unit), ("Revenue", "2023", str(1274 * scale), unit)]


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("Nettoomsättning per land", "120000000"),
        ("Nettoomsättning per affärsområde", "120000000"),
        ("Nettoomsättning per geografisk marknad", "120000000"),
        ("Net sales per segment", "120000000"),
        ("Net sales per region", "120000000"),
        ("Net sales per country", "120000000"),
        ("Nettoomsättning per anställd", "120"),
        ("Fee per landing", "120"),
    ],
)
def test_a_breakdown_keeps_the_scale_and_a_rate_does_not(heading, value):
    rows = [["MSEK", "2024", "2023"], INCOME[0], [heading, "", ""], ["Norden", "120", "110"]]
    assert facts_of(markdown(rows))[2][2] == value


@pytest.mark.parametrize(
    ("label", "value", "unit"),
    [
        ("Mitarbeiter", "812", "items"),
        ("Mitarbeiter (Anzahl)", "812", "items"),
        ("Mitarbeiter zum Stichtag", "812", "items"),
        ("Mitarbeiter im Jahresdurchschnitt", "812", "items"),
        ("Beschäftigte", "812", "items"),
        ("Antal anställda", "812", "items"),
        ("Anställda vid årets slut", "812", "items"),
        ("Employees", "812", "items"),
        ("Employees, end of period", "812", "items"),
        ("Employees (in thousands)", "812000", "items"),
        ("Leistungen an Mitarbeiter", "812000000", "EUR"),
        ("Mitarbeiterbeteiligung", "812000000", "EUR"),
    ],
)
def test_a_head_count_is_no_money(label, value, unit):
    rows = [["Mio. EUR", "2024", "2023"], INCOME[0], [label, "812", "790"]]
    assert facts_of(markdown(rows))[2] == (label, "2024", value, unit)


@pytest.mark.parametrize("headers", [("31 dec 2024", "31 dec 2023"), ("Q4 2024", "Q4 2023")])
def test_a_space_in_a_period_cuts_no_amount_below_it(headers):
    rows = [[label, *(f"{cell},5" for cell in cells)] for label, *cells in INCOME]
    facts = facts_of(typeset([["Belopp i kr", *headers], *rows]))
    assert [fact[2] for fact in facts] == ["1298.5", "1274.5", "1216.5", "1177.5", "1099.5", "1084.5"]


@pytest.mark.parametrize(
    ("amounts", "values"),
    [
        ("721,8 miljoner kronor (644,5 miljoner kronor)", ["721800000", "644500000"]),
        ("721,8 miljoner kronor (644,5)", ["721800000", "644500000"]),
        ("1,45 kronor (1,36 kronor)", ["1.45", "1.36"]),
        ("721,8 Mio. € (644,5 Mio. €)", ["721800000", "644500000"]),
        ("45 SEK (36)", ["45", "36"]),
        ("SEK (45) million", ["-45000000"]),
    ],
)
def test_a_bracket_after_a_currency_holds_the_year_before(amounts, values):
    facts = facts_of(f"Resultatet för 2024 blev {amounts}.", locale="sv")
    assert [fact[1:3] for fact in facts] == list(zip(("2024", "2023"), values, strict=False))


def test_a_sentence_may_end_with_a_euro_sign():
    facts = facts_of("Der Umsatz betrug 812 Mio. €. Die Löhne betrugen 97 Mio. €.", locale="de")
    assert [fact[0].split()[0] for fact in facts] == ["Umsatz", "Löhne"]
    assert "Umsatz" not in facts[1][0]
