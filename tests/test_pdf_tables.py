"""The ways in which real reports set their figures all give the same fields."""

import pytest
from example_report import ASSETS, CASH, DEBT, EQUITY, RESULT, REVENUE, Report, spaced
from hypothesis import given, settings
from hypothesis import strategies as st
from typeset import RIGHT, Typesetter

import tieout

EXPECTED = {
    "revenue": REVENUE[0],
    "net_result": RESULT[0],
    "interest_expense": 658_371,
    "depreciation": 1_126_400,
    "cash": CASH[0],
    "total_assets": ASSETS[0],
    "total_equity": EQUITY[0],
    "total_debt": DEBT[0],
}


def figures(path):
    fields = tieout.extract(path).fields
    return {name: fields[name].value for name in EXPECTED if fields[name].status == "accepted"}


def negatives(form):
    return lambda amount: form.format(spaced(-amount)) if amount < 0 else spaced(amount)


@pytest.mark.parametrize("form", ["-{}", "−{}", "–{}", "- {}", "−  {}", "({})", "{}-"])
def test_every_form_of_minus_is_negative(saved, form):
    assert figures(saved(Report(amount=negatives(form)).pdf())) == EXPECTED


@pytest.mark.parametrize("mark", [" ", "\xa0", ".", ",", ""])
def test_every_thousands_separator_gives_the_same_amounts(saved, mark):
    assert figures(saved(Report(amount=lambda amount: spaced(amount).replace(" ", mark)).pdf())) == EXPECTED


def test_the_current_year_may_stand_last(saved):
    assert figures(saved(Report(current_last=True).pdf())) == EXPECTED


def test_statements_are_found_without_their_titles(saved):
    assert figures(saved(Report(titled=False).pdf())) == EXPECTED


def test_a_broken_fiscal_year_ends_where_its_balance_sheet_does(saved):
    report = Report(
        periods=("2023/2024", "2022/2023"), days=("2024-06-30", "2023-06-30"), year="2023-07-01 - 2024-06-30"
    )
    path = saved(report.pdf())
    assert figures(path) == EXPECTED
    assert str(tieout.extract(path).fields["fiscal_year_end"].value) == "2024-06-30"


def test_thousands_declared_pages_earlier_scale_the_statements(saved):
    report = Report(
        amount=lambda amount: spaced(round(amount / 1000)),
        declaration="Belopp anges i tusental kronor (tkr) om inget annat anges.",
        loans_in_prose=DEBT[0],
    )
    fields = tieout.extract(saved(report.pdf())).fields
    assert fields["total_assets"].value == round(ASSETS[0], -3)
    assert fields["total_assets"].evidence[0].text == spaced(round(ASSETS[0] / 1000))
    assert fields["apartments"].value == 48


def test_an_overview_in_thousands_confirms_statements_in_kronor(saved):
    revenue = tieout.extract(saved(Report().pdf())).to_dict()["fields"]["revenue"]
    assert revenue["value"] == str(REVENUE[0])
    assert {reading["value"] for reading in revenue["readings"]} == {str(REVENUE[0]), str(round(REVENUE[0], -3))}


def statement(*rows, title="Resultaträkning", columns=(440, RIGHT), headers=("2024", "2023")):
    pdf = Typesetter()
    pdf.columns = list(columns)
    pdf.title(title)
    pdf.row("", *headers, note="Not", bold=True)
    for row in rows:
        row(pdf) if callable(row) else pdf.row(*row)
    return pdf.finish()


def test_a_note_reference_is_not_part_of_the_amount(saved, shown):
    pdf = statement(
        lambda pdf: pdf.row("Nettoomsättning", "119 159", "120 597", note="2"),
        lambda pdf: pdf.row("Driftskostnader", "-80 100", "-79 000", note="3, 4"),
        ("Rörelseresultat", "39 059", "41 597"),
    )
    assert shown(saved(pdf))[:4] == [
        ("Nettoomsättning", "2024", "119159"),
        ("Nettoomsättning", "2023", "120597"),
        ("Driftskostnader", "2024", "-80100"),
        ("Driftskostnader", "2023", "-79000"),
    ]


def test_columns_set_close_together_stay_apart(saved, shown):
    rows = ("Hyror", "119 159", "120 597"), ("Avgifter", "200 300", "100 400"), ("Summa", "319 459", "220 997")
    assert shown(saved(statement(*rows, columns=(490, RIGHT))))[:2] == [
        ("Hyror", "2024", "119159"),
        ("Hyror", "2023", "120597"),
    ]


@pytest.mark.parametrize("raised", [0, 4.7], ids=["level with the label", "around the label"])
def test_an_amount_that_wraps_in_its_cell_is_one_amount(saved, shown, raised):
    def wrapped(pdf):
        pdf.put(62, "Byggnader")
        pdf.put(RIGHT, "98 400 000", right=True)
        for drop, piece in ((-raised, "112 345"), (9.4, "678")):
            pdf.down(drop)
            pdf.put(440, piece, right=True)
        pdf.down()

    facts = shown(saved(statement(("Mark", "5 100", "4 900"), ("Förråd", "700", "600"), wrapped, ("Bod", "30", "20"))))
    assert facts[4:6] == [("Byggnader", "2024", "112345678"), ("Byggnader", "2023", "98400000")]
    assert len(facts) == 8


def test_a_dash_is_nil_and_an_empty_cell_is_nothing(saved, shown):
    pdf = statement(("Hyror", "5 100", "4 900"), ("Bidrag", "–", "1 200"), ("Övrigt", "", "300"))
    assert shown(saved(pdf))[2:] == [("Bidrag", "2024", "0"), ("Bidrag", "2023", "1200"), ("Övrigt", "2023", "300")]


def test_a_wrapped_label_is_one_label(saved, shown):
    pdf = statement(
        ("Hyror", "5 100", "4 900"),
        ("Räntekostnader och liknande",),
        ("resultatposter", "-1 200", "-1 100"),
        ("Årets resultat", "3 900", "3 800"),
    )
    assert ("Räntekostnader och liknande resultatposter", "2024", "-1200") in shown(saved(pdf))


def test_an_unlabelled_subtotal_is_named_by_its_heading(saved, shown):
    pdf = statement(
        lambda pdf: pdf.heading("Rörelseintäkter"),
        ("Hyror", "5 100", "4 900"),
        ("Avgifter", "20 000", "19 000"),
        ("", "25 100", "23 900"),
    )
    assert ("Total Rörelseintäkter", "2024", "25100") in shown(saved(pdf))


def test_a_bare_total_is_named_by_its_note_and_not_by_the_header_of_the_labels(saved, shown):
    pdf = Typesetter()
    pdf.title("Not 9 Skulder till kreditinstitut")
    pdf.row("Långivare", "2024", "2023", bold=True)
    for row in [("Almbanken", "5 100", "4 900"), ("Ekbanken", "20 000", "19 000"), ("Summa", "25 100", "23 900")]:
        pdf.row(*row)
    assert ("Summa Skulder till kreditinstitut", "2024", "25100") in shown(saved(pdf.finish()))


def test_a_table_keeps_its_periods_across_a_page_break(saved, shown):
    pdf = statement(
        ("Hyror", "5 100", "4 900"),
        ("Avgifter", "20 000", "19 000"),
        Typesetter.page,
        ("Garage", "700", "600"),
        ("Summa intäkter", "25 800", "24 500"),
    )
    assert shown(saved(pdf))[-4:-2] == [("Garage", "2024", "700"), ("Garage", "2023", "600")]


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(-999_999_999, 999_999_999)] * 2), min_size=3, max_size=8))
def test_any_amounts_are_read_back_as_they_were_set(tmp_path_factory, shown, pairs):
    path = tmp_path_factory.mktemp("set") / "table.pdf"
    path.write_bytes(statement(*((f"Post {'ABCDEFGH'[i]}a", *map(spaced, pair)) for i, pair in enumerate(pairs))))
    assert [int(value) for _, _, value in shown(path)] == [amount for pair in pairs for amount in pair]
