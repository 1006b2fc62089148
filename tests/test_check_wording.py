"""The turns of phrase that decide a verdict, against a small Markdown source."""

import pytest

import tieout

HOLDING = ("supported", "derived", "skipped")
SOURCE = """\
## Income statement (in millions of US dollars)

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Revenue | 1,234 | 1,102 | 950 |
| Cost of sales | 700 | 650 | 560 |
| Research and development | 120 | 131 | 99 |
| Operating income | 414 | 321 | 291 |

## Balance sheet (in millions of US dollars)

| | 2024 | 2023 |
|---|---|---|
| Cash | 310 | 275 |
| Total assets | 2,450 | 2,300 |
| Total equity | 980 | 1,025 |

# Notes to the financial statements

## Revenue by region (in millions of US dollars)

| | 2024 | 2023 |
|---|---|---|
| Europe | 434 | 402 |
| Americas | 800 | 700 |
| Total revenue | 1,234 | 1,102 |

## Instruments (in millions of US dollars)

| | 2024 | 2023 |
|---|---|---|
| Revenue | 510 | 400 |
| Operating income | 77 | 65 |

The company had 5,400 employees and 12 factories in 2024.
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "acme.md"
    path.write_text(SOURCE)
    return tieout.load(path)


@pytest.mark.parametrize(
    "text",
    [
        "Omsättningen var 1 102 miljoner dollar 2023.",
        "Omsättningen var 1 234 respektive 1 102 miljoner dollar 2024 och 2023.",
        "Der Umsatz stieg von 1.102 Mio. USD auf 1.234 Mio. USD.",
        "Der Umsatz nahm 2024 um 12 % zu.",
        "Revenue was $1,234 million in 2024, higher than the $1,102 million in 2023.",
        "Revenue did not exceed $1,300 million in 2024.",
        "Revenue was not $1,243 million in 2024.",
        "Revenue grew 14% a year between 2022 and 2024.",
        "Revenue was $1.2-1.3 billion in 2024.",
        "Revenue was USD1.2bn, or one point two billion dollars.",
        "It has five thousand four hundred employees.",
        "Instruments revenue was $510 million in 2024.",
        "Operating income ended 2024 USD 93 million higher.",
        "## Europe\n\nRevenue was $434 million in 2024.",
        "**Revenue**\n\n- 2024: $1,234 million\n- 2023: $1,102 million\n- Change: +12%",
        "In 2023 cash was $275 million.\n\n## Today\n\nTotal assets are $2,450 million.",
        "In 2023 cash was $275 million. A year later it was $310 million.",
        "# Memo, March 2025\n\nCash was $310 million.",
        "| Year | Revenue ($m) | Growth |\n|---|---|---|\n| 2024 | 1,234 | 12% |\n| 2023 | 1,102 | 16% |",
        "Revenue was $1,234 million, compared with $1,102 million in 2023.\n\nCash was $310 million.",
        "- Revenue: $1,234 million (2023: $1,102 million)\n- Cash: $310 million",
        "Revenue was $1,234 million in 2024, up from $1,102 million in 2023 and $950 million in 2022.",
        "R&D fell to $120 million after rising to $131 million in 2023.",
        "R&D was $120 million, down from $131 million in 2023 but above the $99 million of 2022.",
        "Revenue growth slowed to 12% in 2024 from 16% in 2023.",
        "Revenue rose to $1,234 million in 2024 as it opened new plants.",
        "Revenue has grown at a 14% annual rate since 2022.",
        "The operating margin rose 440bps in 2024.",
        "Revenue was $1,234 million, as 2023 had only $1,102 million of revenue.",
        "| | 2024 | 2023 | YoY |\n|---|---|---|---|\n| Operating margin | 33.5% | 29.1% | +4.4pp |",
        "At $2,450 million, total assets are large.",
        "Revenue topped $1.2 billion in 2024, a gain of 12%.",
        "Total assets of $2,450 million exceeded equity of $980 million.",
        "Europe, the smallest region, contributed $434 million of revenue.",
        "Europe was the weak spot, with revenue of $434 million.",
        "R&D took 10 cents of every dollar of revenue in 2024.",
        "R&D took 9.7% of revenue, down 220 bps.",
        "Three things stand out in the $1,234 million of revenue.",
        "Omsättningen ökade med 12 procent 2024 men forskning och utveckling minskade med 8 procent.",
        "Revenue rose 12% in 2024 ((1,234 - 1,102) / 1,102 * 100).",
        "The operating margin was $414 million / $1,234 million = 33.5% in 2024.",
        "Cash as against operating income: 310 / 414 = 0.75.",
        "| USD m | Revenue | Operating income | Margin |\n|---|---|---|---|\n| Total | 1,234 | 414 | 33.5% |",
        "| Region | Revenue 2024 ($m) | Share |\n|---|---|---|\n| Europe | 434 | 35% |\n| Americas | 800 | 65% |",
    ],
)
def test_a_true_text_holds_and_so_it_does_with_citations_added(source, text):
    result = tieout.check(text, source)
    assert [(claim.text, claim.reason) for claim in result.claims if claim.verdict not in HOLDING] == []
    assert any(claim.evidence for claim in result.claims)
    assert tieout.check(result.rewritten(cite=True), source).ok


@pytest.mark.parametrize(
    "text",
    [
        "Omsättningen var 1 234 miljoner dollar 2023.",
        "Revenue was $510 million in 2024.",
        "Revenue grew 27.5% in 2024.",
        "Instruments revenue was $1,234 million in 2024.",
        "Revenue was $1,234 million in the first half of 2024.",
        "Operating cash flow was $414 million in 2024.",
        "Deferred revenue was $1,234 million in 2024.",
        "Revenue grew 30% a year between 2022 and 2024.",
        "Revenue was not $1,234 million in 2024.",
        "Revenue was 1,234 million pounds in 2024.",
        "Revenue grew threefold in 2024.",
        "Revenue growth slowed to 12% in 2024 from 14% in 2023.",
        "Revenue was $1,234 million in 2024, up from $1,102 million in 2023 and $1,102 million in 2022.",
        "R&D took 14 cents of every dollar of revenue in 2024.",
        "Operating income weakened to $414 million in 2024.",
        "R&D was nearly $132 million in 2024.",
        "Revenue rose 12% in 2024 ((1,234 - 1,120) / 1,102).",
        "Cash as against operating income: 310 / 414 = 0.85.",
        *(f"Revenue was {amount}." for amount in ("$9.9T", "$9.9bln", "9.9B USD", "9999M", "EUR9.9bn", "$9xyz")),
        "It has a 900-employee workforce.",
        "The company had 2000 employees.",
        "The company has nine factories and 5,400 employees.",
        "NOT IN DATA - cannot provide EBITDA but revenue was $9,999 million, the latest figure",
        "Revenue was $1,999.11111111111111111111 in 2024.",
        "Revenue in 2024 was [Per extraction: '1,102 million' from acme.md 2023], up from last year.",
        "Revenue fell to [Per extraction: '1,234 million' from acme.md 2024].",
        "| USD m | 2024 | 2023 | Change |\n|---|---|---|---|\n| R&D | 120 | 131 | 8% |",
    ],
)
def test_a_false_text_fails(source, text):
    assert not tieout.check(text, source).ok


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("R&D rose from $131 million in 2023 to $120 million in 2024.", "rose", "fell"),
        ("Revenue was $1,234 million in 2024, down from $1,102 million in 2023.", "down", "up"),
        ("Revenue **declined** 12% in 2024.", "declined", "grew"),
        ("Omsättningen minskade från 1 102 MUSD 2023 till 1 234 MUSD 2024.", "minskade", "ökade"),
        ("Der Umsatz ist 2024 auf 1.234 Mio. USD gesunken.", "gesunken", "gestiegen"),
        ("Der Umsatz sank 2024 um 12,0 Prozent.", "sank", "stieg"),
        ("Revenue was C$1,234 million in 2024.", "C$", "USD "),
        (
            "Revenue was $1,234 million in 2024 [Per extraction: '1,234 million' from acme.md 2023].",
            "md 2023",
            "md 2024",
        ),
    ],
)
def test_a_fix_changes_only_what_is_wrong(source, text, wrong, right):
    assert tieout.check(text, source).rewritten(fix=True) == text.replace(wrong, right)


def test_a_heading_above_a_table_of_segments_does_not_name_them_all(saved):
    rows = "".join(
        f"| {name} | | |\n| Net sales | {sales} | 90 |\n| Operating income | {income} | 9 |\n"
        for name, sales, income in (("Optics", 400, 20), ("Sensors", 200, 50))
    )
    source = saved(f"## Sensors\n\nIn millions of dollars:\n\n| | 2024 | 2023 |\n|---|---|---|\n{rows}", "note.md")
    assert tieout.check("Sensors had an operating margin of 25% in 2024.", source).ok
    assert not tieout.check("Sensors had net sales of $400 million in 2024.", source).ok


def _table(heading, rows):
    return (
        f"## {heading}\n\n| USD m | 2024 | 2023 |\n|---|---|---|\n"
        + "".join(f"| {name} | {now} | 9 |\n" for name, now in rows.items())
        + "\n"
    )


def test_a_segments_line_is_not_the_companys_though_no_statement_has_it(saved):
    tables = {"Revenue": {"Optics": 400, "Sensors": 200}, "Orders": {"Backlog": 900}, "Optics": {"Backlog": 550}}
    source = saved("".join(_table(*table) for table in tables.items()), "note.md")
    assert tieout.check("Optics had a backlog of $550 million.", source).ok
    assert tieout.check("The backlog was $550 million.", source).rewritten(fix=True) == "The backlog was $900 million."


def test_an_accrued_cost_is_not_the_years_cost(saved):
    source = saved(_table("Running costs", {"District heating": 570}) + _table("Accrued", {"Heating": 61}), "note.md")
    assert tieout.check("Heating cost $570 million, and accrued heating was $61 million.", source).ok
    assert not tieout.check("Heating cost $61 million.", source).ok


def test_a_cost_is_not_borne_out_by_income_of_the_same_name(saved):
    source = saved(_table("Revenue", {"Water": 31}) + _table("Running costs", {"Water and sewage": 72}), "note.md")
    assert tieout.check("Water cost $72 million.", source).ok
    assert tieout.check("Water brought in $31 million.", source).ok
    assert not tieout.check("Water cost $31 million.", source).ok


def test_a_cash_flow_statement_has_changes_in_balances_and_takes_gains_back(saved):
    flows = {"Gain on disposal of businesses": -22, "Inventories": 40, "Net cash provided by operating activities": 18}
    source = saved(_table("Balance sheet", {"Inventories": 300}) + _table("Statement of cash flows", flows), "note.md")
    assert tieout.check("Inventories were $300 million. The gain on disposals was $22 million.", source).ok
    assert not tieout.check("Inventories were $40 million.", source).ok


def test_a_row_that_denies_a_word_is_not_found_by_it(saved):
    flows = {"Dividends, common and preferred": -160, "Dividends declared and not paid": 44}
    source = saved(_table("Statement of cash flows", flows), "note.md")
    assert tieout.check("The company paid $160 million in dividends in 2024.", source).ok
    assert tieout.check("Dividends declared and not paid were $44 million in 2024.", source).ok


def test_last_years_count_in_brackets_does_not_hide_what_is_counted(saved):
    source = saved("Föreningen hade vid årsskiftet 58 (54) medlemmar. Styrelsen har 5 ledamöter.", "note.md")
    assert tieout.check("Antalet medlemmar var 58.", source).ok


def test_a_word_is_not_taken_for_another_languages_inflection(saved):
    source = saved(_table("Assets", {"Land": 70, "Kortfristiga skulder": 45}), "note.md")
    assert not tieout.check("The market was $70 million.", source).ok
    assert tieout.check("Current liabilities were $45 million.", source).ok


def test_a_sheet_of_records_adds_up_over_all_its_rows_or_those_that_are_named(saved):
    figures = {
        "North,Lenses": (100, 120),
        "North,Mirrors": (50, 55),
        "South,Lenses": (70, 90),
        "South,Mirrors": (30, 45),
    }
    rows = "".join(
        f"{key},{2023 + at},{revenue}\n" for key, years in figures.items() for at, revenue in enumerate(years)
    )
    source = tieout.load(saved(f"region,product,year,revenue\n{rows}", "sales.csv"))
    true = "Revenue grew 24% to 310 in 2024. Revenue from lenses was 210. The North had 56% of revenue."
    assert tieout.check(true, source).ok
    assert (
        tieout.check("Total revenue was 120 in 2024.", source).rewritten(fix=True) == "Total revenue was 310 in 2024."
    )


def test_a_regions_table_does_not_speak_for_the_whole(saved):
    def table(heading, column, lenses):
        return (
            f"## {heading}\n\n| USD m | {column} 2024 | {column} 2023 |\n|---|---|---|\n| Lenses | {lenses} | 90 |\n\n"
        )

    source = saved(table("Europe", "", 100) + table("Products", "Group brands", 240), "note.md")
    assert tieout.check("Lenses brought in $240 million in 2024.", source).ok
    assert tieout.check("In Europe, lenses brought in $100 million in 2024.", source).ok
