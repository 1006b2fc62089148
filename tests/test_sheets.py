"""Workbooks, CSV and JSON."""

import io
import json
import re
import zipfile
from datetime import date

import pytest
from saved_as import delimited, facts_of, findings_of, ods, source_of, xls, xlsx, zipped

DOWNLOAD = """\ufeff"Data Source","Atlas of Figures",

"Last Updated Date","2025-02-11",

"Country Name","Country Code","Indicator Name","Indicator Code","2022","2023",
"Nowhere","NOW","Output (current US$)","OUT.CD","","",
"Borduria","BOR","Output (current US$)","OUT.CD","2015","1.25E+10",
"Borduria","BOR","Jobless (% of labor force)","JOB.ZS","..","4.125",
"Syldavia","SYL","People, total","POP","640000","650000",
"""


def test_a_statistics_download_gives_source_indicator_and_date():
    assert facts_of(DOWNLOAD)[:4] == [
        ("Borduria", "2022", "2015", "USD"),
        ("Borduria", "2023", "12500000000", "USD"),
        ("Borduria", "2023", "4.125", "percent"),
        ("Syldavia", "2022", "640000", None),
    ]
    fact = next(source_of(DOWNLOAD).facts).to_dict()
    assert fact["evidence"]["cell"] == "E7"
    assert fact["series"] == {
        "indicator": "Output (current US$)",
        "entity": "Borduria",
        "code": "OUT.CD",
        "source": "Atlas of Figures",
        "as_of": "2025-02-11",
    }


def test_a_download_may_stay_in_its_archive():
    source = source_of(zipped({"data.csv": DOWNLOAD, "__MACOSX/._data.csv": b"\0\5"}), name="all.zip")
    assert [(one.name, len(list(one.facts))) for one in source.attached] == [("all.zip/data.csv", 5)]


@pytest.mark.parametrize(
    "content",
    [
        "Country,Year,Indicator,Unit,Value\nBorduria,2023,Jobless,%,4.5\nSyldavia,2023,Jobless,%,6.5\n",
        "year,code,country,Jobless (%)\n2023,7,Borduria,4.5\n2023,8,Syldavia,6.5\n",
        json.dumps(
            [
                {
                    "indicator": {"id": "J", "value": "Jobless (%)"},
                    "country": {"value": name},
                    "date": "2023",
                    "value": n,
                }
                for name, n in [("Nowhere", None), ("Borduria", 4.5), ("Syldavia", 6.5)]
            ]
        ),
    ],
)
def test_long_layouts(content):
    assert facts_of(content) == [("Borduria", "2023", "4.5", "percent"), ("Syldavia", "2023", "6.5", "percent")]
    assert all(fact.series.indicator.startswith("Jobless") for fact in source_of(content).facts)


@pytest.mark.parametrize(("written", "period"), [("2024Q1", "Q1 2024"), ("2024-03", "March 2024"), ("FY24", "2024")])
def test_periods_as_exports_write_them(written, period):
    assert facts_of(f"Period,Item,Amount\n{written},Rents,15\n{written},Fees,3\n")[0] == ("Rents", period, "15", None)


def test_titles_empty_rows_and_a_second_table():
    rows = [["Harbour Ltd"], ["Printed:", "2025-01-09"], [], ["Konto", "Name", "2024"], [3010, "Rents", 50], []]
    rows += [[3020, "Fees", 7], [], ["Staff"], ["", "2022", "2021"], ["Clerks", 4, 3]]
    expected = [("Rents", "2024", "50"), ("Fees", "2024", "7"), ("Clerks", "2022", "4"), ("Clerks", "2021", "3")]
    for content in (delimited(rows, ";"), "sep=|\n" + delimited(rows, "|"), xlsx(rows)):
        assert [fact[:3] for fact in facts_of(content)] == expected


def test_tables_side_by_side():
    rows = [["Assets", 2024, "", "Debts", 2024], ["Cash", 10, "", "Loans", 7], ["Stock", 20, "", "Wages", 8]]
    assert [fact[::2] for fact in facts_of(xlsx(rows))] == [
        ("Cash", "10"),
        ("Stock", "20"),
        ("Loans", "7"),
        ("Wages", "8"),
    ]


def test_rows_that_a_separator_or_a_quote_has_spoilt_are_reported():
    assert "row 3" in findings_of("Post,2024\nFees,12\nRents,1,200\nHeat,30\n", name="a.csv")["ragged_row"]
    assert "A3" in findings_of('Post,2024\nFees,12\n"Rents,100\nHeat,30\n', name="a.csv")["unread_rows"]


@pytest.mark.parametrize("save", [xlsx, xls])
def test_display_formats_say_what_a_number_is(save):
    rows = [
        ["In thousands", (date(2024, 6, 30), "d mmm yyyy")],
        ["Margin", (0.1234, "0.0%")],
        ["Sales", (3241500, "#,##0,")],
        ["Costs", (-120, '[$€-407]#,##0;[Red]("€"#,##0)')],
        ["Noise", 0.1 + 0.2],
    ]
    assert [fact[1:3] for fact in facts_of(save(rows))] == [
        ("2024-06-30", n) for n in ("12.34", "3241500", "-120000", "300")
    ]
    assert [fact[3] for fact in facts_of(save(rows))[::2]] == ["percent", "EUR"]


def test_opendocument_styles_and_repeats():
    styles = '<n:number-style s:name="N"><n:number n:display-factor="1000"/></n:number-style>'
    styles += '<s:style s:name="k" s:data-style-name="N"/>'
    sales = '<t:table-cell t:style-name="k" o:value-type="float" o:value="3241500" t:number-columns-repeated="2"/>'
    share = '<t:table-cell/><t:table-cell o:value-type="percentage" o:value="0.125"/>'
    content = ods([["In thousands", 2024, 2023], ["Sales", sales], ["Margin", share]], styles)
    assert [fact[1:3] for fact in facts_of(content)] == [("2024", "3241500"), ("2023", "3241500"), ("2023", "12.5")]


def test_merged_headers_and_sheets_with_scales_of_their_own():
    first = [
        ["Amounts by region"],
        ["(in millions)"],
        ["", 2024, "", 2023],
        ["", "North", "South", "North", "South"],
        ["Sales", 1, 2, 3, 4],
    ]
    content = xlsx(first, ["A1:E1", "B3:C3", "D3:E3"], **{"Head count": [["", 2024], ["Clerks", 9]]})
    facts = [(fact.column, fact.amount.value, fact.evidence.cell) for fact in source_of(content).facts]
    assert facts[1:3] == [("2024 South", 2_000_000, "Sheet!C5"), ("2023 North", 3_000_000, "Sheet!D5")]
    assert facts[-1] == ("2024", 9, "'Head count'!B2")


def test_formulas_give_their_saved_values_and_are_reported_without():
    content = xlsx([["", 2024], ["Rents", 5], ["Fees", 2], ["Total", "=B2+B3"]])
    assert "Sheet!B4" in findings_of(content)["uncalculated_formula"]
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        saved = zipped(
            {name: re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>7</v>", book.read(name)) for name in book.namelist()}
        )
    assert (facts_of(saved)[-1], findings_of(saved)) == (("Total", "2024", "7", None), {})


def test_json_names_each_value_by_its_pointer():
    content = (
        '{"seller": "Alder", "total": 30.5, "lines": [{"item": "Ink", "amount": 10}, {"amount": 20.5, "item": "Pens"}]}'
    )
    facts = [(fact.label, str(fact.amount), fact.evidence.cell) for fact in source_of(content).facts]
    assert facts == [("total", "30.5", "/total"), ("Ink", "10", "/lines/0/amount"), ("Pens", "20.5", "/lines/1/amount")]
    by_year = '{"Rents": {"2024": 5, "2023": 4}, "Fees": {"2024": 2, "2023": 1}}'
    assert facts_of(by_year)[1] == ("Rents", "2023", "4", None)


def test_a_damaged_line_of_json_lines_costs_only_itself():
    content = '{"item": "Ink", "amount": 10}\n{"item": "Pe\n{"item": "Pads", "amount": 4}\n'
    assert [fact[0] for fact in facts_of(content)] == ["Ink", "Pads"]
    assert "line 2" in findings_of(content)["unread_rows"]


def test_a_statements_scale_does_not_reach_another_sheet():
    statement = [["Income statement"], ["(in thousands)", 2024], ["Rents", 50], ["Fees", 7], ["Total revenue", 57]]
    content = xlsx(statement, Loans=[["Lender", "Balance"], ["Alder Bank", 1500000]])
    assert [fact[2] for fact in facts_of(content)] == ["50000", "7000", "57000", "1500000"]


def test_a_pivot_table_names_each_group_once():
    content = "Region,Product,2024\nNorth,Bolts,10\n,Nuts,5\nSouth,Bolts,7\n,Nuts,3\nTotal,,25\n"
    named = [(*fact.section, fact.label) for fact in source_of(content).facts]
    assert named == [("North", "Bolts"), ("North", "Nuts"), ("South", "Bolts"), ("South", "Nuts"), ("Total",)]


@pytest.mark.parametrize(
    "content",
    [
        "Year,Month,Rents\n2024,2,15\n2024,3,16\n",
        "Year,Month,Item,Amount\n2024,February,Rents,15\n2024,March,Rents,16\n",
        "Plan for 2024\n,Feb,Mar\nRents,15,16\nFees,1,2\n",
    ],
)
def test_a_month_finds_its_year(content):
    assert facts_of(content, name="a.csv")[0] == ("Rents", "February 2024", "15", None)


@pytest.mark.parametrize("unit", ["(EUR m)", "€ million", "EURm", "€'000", "(in € thousands)"])
def test_scales_as_headers_abbreviate_them(unit):
    expected = "5500" if "000" in unit or "thousand" in unit else "5500000"
    assert facts_of(f"{unit};2024\nRents;5,5\nFees;1,5\n")[0] == ("Rents", "2024", expected, "EUR")


def test_cells_as_people_type_them():
    content = "Date,Item,Net\n,,-\n45306,Rents,$1.2M\n45307,Fees,１２０\n45308,Refund,50.00 est\n"
    assert [fact[:3] for fact in facts_of(content)] == [
        ("Rents", "2024-01-15", "1200000"),
        ("Fees", "2024-01-16", "120"),
    ]
    assert "“50.00 est” (C5)" in findings_of(content)["unread_cell"]


def test_json_in_a_fence_as_models_write_it():
    assert facts_of('```json\n// sums\n{"rents": 5}\n```\n') == [("rents", None, "5", None)]
