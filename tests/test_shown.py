"""Word, HTML, RTF and workbooks are read as they are shown."""

import io
import json
import re
import zipfile

import openpyxl
import pytest
import xlwt
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from saved_as import delimited, eml, facts_of, findings_of, html, markdown, ods, run, source_of, xls, xlsx, zipped

import tieout

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = """<w:style w:styleId="Gone"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:styleId="Old"><w:basedOn w:val="Gone"/></w:style>
<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Mark"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>"""


def word(middle):
    body = f"<w:document {WORD}><w:p>{run('Rents were EUR ')}{middle}{run(' in 2024.')}</w:p></w:document>"
    return zipped({"word/document.xml": body, "word/styles.xml": f"<w:styles {WORD}>{STYLES}</w:styles>"})


def page(middle, css=""):
    return f"<html><style>{css}</style><p>Rents were EUR {middle} in 2024.</p></html>"


def rtf(middle):
    return rf"{{\rtf1 Rents were EUR {middle} in 2024.\par}}"


NEW = run("950")
SHOWING_950 = {
    "struck": word(run("900", "<w:strike/>") + NEW),
    "struck twice": word(run("900", "<w:dstrike/>") + NEW),
    "struck by a style": word(run("900", '<w:rStyle w:val="Old"/>') + NEW),
    "unstruck": word(run("950", '<w:rStyle w:val="Old"/><w:strike w:val="0"/>')),
    "hidden by a style": word(run("900", '<w:rStyle w:val="Secret"/>') + NEW),
    "raised by a style": word(NEW + run("2", '<w:rStyle w:val="Mark"/>')),
    "tiny space": word(run("9") + run(" ", '<w:sz w:val="2"/>') + run("50")),
    "line-through": page('<span style="text-decoration: line-through">900</span>950'),
    "struck by a class": page('<span class="a old">900</span>950', ".old, .x { text-decoration-line: line-through }"),
    "hidden by an id": page('<b id="was">900</b>950', "/* a } */ #was { display: none }"),
    "raised by a class": page('950<span class="n">2</span>', "span.n { vertical-align: super }"),
    "invisible": page('<i style="visibility:hidden">900<b style="visibility:visible">950</b></i>'),
    "transparent": page('<i style="opacity:0">900</i><i style="opacity:0.8">950</i>'),
    "of no size": page('<i style="font-size:0">900<b style="font-size:9pt">9</b> <b style="font-size:9pt">50</b></i>'),
    "hidden in print": page('<i class="a">950</i>', "@media print { .a { display: none } }"),
    "shown again": page('<i class="a">950</i>', ".a { display: none } p .a { display: inline }"),
    "mail": eml("Rents were EUR 900 950 in 2024.", page("<s>900</s>950")),
    "rtf": rtf(r"{\strike 900}\v 800\v0 950{\super 2}"),
    "raised digit": "Rents were EUR 950² in 2024.",
    "hair space": "Rents were EUR 9\u200a50 in 2024.",
}


@pytest.mark.parametrize("way", SHOWING_950)
def test_only_what_shows_is_read(way):
    assert [fact[2] for fact in facts_of(SHOWING_950[way])] == ["950"]


@pytest.mark.parametrize("way", ["struck", "hidden by a style", "line-through", "mail"])
def test_what_is_left_out_is_named(way):
    assert "“900”" in findings_of(SHOWING_950[way])["unseen_text"]


@pytest.mark.parametrize("minus", ['<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>', run("\uf02d")])
def test_the_minus_of_the_symbol_font(minus):
    assert [fact[2] for fact in facts_of(word(minus + NEW))] == ["-950"]


def test_a_struck_or_invisible_cell_keeps_its_column():
    content = html([["", "2024", "2023"], ["Rents", "@", "40"], ["Fees", "7", "6"]])
    content = content.replace("<td>@", '<td style="text-decoration:line-through">50')
    assert facts_of(content)[0][:3] == ("Rents", "2023", "40")


ROWS = [["", "Draft", "2024"], ["Rents", 1, 50], ["Old rents", 2, 60], ["Fees", 3, 7], ["Old fees", 4, 8]]


def hiding_xlsx():
    book = openpyxl.load_workbook(io.BytesIO(xlsx(ROWS, Workings=[["Wages", 9]])))
    sheet = book.active
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True
    sheet["C5"].font, book["Workings"].sheet_state = Font(strike=True), "veryHidden"
    book.save(file := io.BytesIO())
    return file.getvalue()


def hiding_xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Sheet")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.easyxf(f"font: struck_out {'on' if cell == 8 else 'off'}"))
    sheet.row(2).hidden = sheet.col(1).hidden = True
    book.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(content, change):
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        return zipped({name: change(book.read(name).decode()) for name in book.namelist()})


def hiding_ods():
    def change(xml):
        xml = re.sub(r"<t:table-row(?=><t:table-cell><x:p>Old rents)", '<t:table-row t:visibility="filter"', xml)
        xml = xml.replace('o:value="8"', 'o:value="8" t:style-name="s"')
        return xml.replace('"Sheet1">', '"Sheet"><t:table-column/><t:table-column t:visibility="collapse"/>')

    struck = '<s:style s:name="s"><s:text-properties s:text-line-through-style="solid"/></s:style>'
    return rewritten(ods(ROWS, struck), change)


@pytest.mark.parametrize("save", [hiding_xlsx, hiding_xls, hiding_ods])
def test_hidden_and_struck_cells_are_left_out_and_named(save):
    facts = [(fact.label, fact.amount.value, fact.evidence.cell) for fact in source_of(save()).facts]
    assert facts == [("Rents", 50, "Sheet!C2"), ("Fees", 7, "Sheet!C4")]
    findings = findings_of(save())
    assert ("Sheet!3:3, Sheet!B:B" in findings["hidden_cells"], "Sheet!C5" in findings["unseen_text"]) == (True, True)


def test_a_flag_brings_back_what_is_hidden_but_not_what_is_struck(command, saved):
    path = saved(hiding_xlsx(), "book.xlsx")
    assert "“Workings”" in findings_of(path.read_bytes())["hidden_sheet"]
    facts = json.loads(command("show", path, "--hidden", "--json").stdout)["facts"]
    assert {fact["value"] for fact in facts} == {"1", "50", "2", "60", "3", "7", "4", "9"}


def test_cells_in_several_styles_and_one_whose_format_shows_nothing():
    amount = CellRichText(
        TextBlock(InlineFont(strike=True), "900"), "950", TextBlock(InlineFont(vertAlign="superscript"), "2")
    )
    content = xlsx([["", 2024], ["Rents", amount], ["Fees", 7], ["Wages", (5, ";;;")]])
    assert [fact[2] for fact in facts_of(content)] == ["950", "7"]


def test_a_strict_workbook():
    def strict(xml):
        xml = xml.replace("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml")
        xml = xml.replace("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument")
        return xml.replace('t="n"><v>45473</v>', 't="d"><v>2024-06-30</v>')

    content = rewritten(xlsx([["", (45473, "yyyy-mm-dd")], ["Rents", 50]]), strict)
    assert facts_of(content) == [("Rents", "2024-06-30", "50", None)]


@pytest.mark.parametrize("save", [xlsx, xls])
def test_a_formats_locale_says_whose_currency_it_is(save):
    codes = {"$-C09": "AUD", "$-en-CA": "CAD", "$-409": "USD", "kr-414": "NOK", "kr.-406": "DKK", "€-C09": "EUR"}
    rows = [
        ["", 2024],
        *([f"Fee {letter}", (5, f"[${code}]#,##0")] for letter, code in zip("ABCDEF", codes, strict=True)),
    ]
    assert [fact[3] for fact in facts_of(save(rows))] == list(codes.values())


@pytest.mark.parametrize("save", [delimited, markdown, html, xlsx])
def test_tables_side_by_side_with_no_empty_column(save):
    rows = [["Assets", 2024, "Debts", 2024], ["Cash", 10, "Loans", 7], ["Stock", 20, "Wages", 8]]
    assert [fact[::2] for fact in facts_of(save(rows))] == [
        ("Cash", "10"),
        ("Stock", "20"),
        ("Loans", "7"),
        ("Wages", "8"),
    ]


@pytest.mark.parametrize("gap", ["n/a", "-", "tbd", "pending", "", "ask Anna"])
def test_a_gap_in_the_first_row_makes_no_header_of_it(gap):
    content = f"Date,Item,Amount\n2024-03-31,Rents,{gap}\n2024-03-31,Fees,31.25\n2023-03-31,Rents,110.75\n"
    assert [fact[:3] for fact in facts_of(content)] == [
        ("Fees", "2024-03-31", "31.25"),
        ("Rents", "2023-03-31", "110.75"),
    ]
    assert {fact.column for fact in source_of(content).facts} == {"Amount"}


def test_gaps_under_years():
    assert facts_of("Item,2024,2023\nRents,tbd,n/a\nFees,7,6\n") == [
        ("Fees", "2024", "7", None),
        ("Fees", "2023", "6", None),
    ]


@pytest.mark.parametrize("save", [delimited, xlsx, html])
def test_one_very_long_cell_costs_no_table(save):
    note = "As agreed, and " * (2_000 if save is xlsx else 20_000)
    rows = [["Item", "Comment", "2024"], ["Rents", note, 50], ["Fees", "As before", 7], ["Wages", "As before", 9]]
    assert [fact[:3] for fact in facts_of(save(rows))] == [
        ("Rents", "2024", "50"),
        ("Fees", "2024", "7"),
        ("Wages", "2024", "9"),
    ]


@pytest.mark.parametrize(("south", "holds"), [("=500*4", False), ("tbd", False), ("#REF!", False), (0, True)])
def test_no_total_passes_over_a_missing_figure(saved, south, holds):
    rows = [["Region", "Year", "Revenue"], ["North", 2024, 1000], ["South", 2024, south], ["East", 2024, 3500]]
    assert tieout.check("Total revenue was 4,500 in 2024.", saved(xlsx(rows), "sales.xlsx")).ok == holds


@pytest.mark.parametrize("year", ["2024.0", '"2,024"', "2 024"])
def test_a_year_that_was_written_as_a_number(year):
    content = f"Item,Year,Amount\nRents,{year},50.5\nFees,{year},7.5\nTotal,4048,58\n"
    assert [fact[:3] for fact in facts_of(content)][:2] == [("Rents", "2024", "50.5"), ("Fees", "2024", "7.5")]
