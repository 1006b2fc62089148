"""Text in the colour of its ground is left out, and white text on a dark ground is read."""

import io

import openpyxl
import pytest
import xlwt
from example_office import deck, paragraph, shape, word
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table
from saved_as import facts_of, findings_of, ods, run, xlsx

RENTS, FEES = "Rents were EUR 900 in 2024.", "Fees were EUR 70 in 2024."
ROWS = [["Item", "2024"], ["Rents", 900], ["Fees", 70]]
WHITE, NAVY = '<w:color w:val="FFFFFF"/>', '<w:shd w:val="clear" w:fill="000080"/>'
STYLES = f"""<w:style w:styleId="Pale"><w:rPr>{WHITE}</w:rPr></w:style>
<w:style w:styleId="Band"><w:pPr>{NAVY}</w:pPr></w:style><w:style w:styleId="Grid" w:type="table"/>
<w:style w:styleId="Dark" w:type="table"><w:tblStylePr><w:tcPr>{NAVY}</w:tcPr></w:tblStylePr></w:style>"""


def in_word(own=WHITE, around="", table=None, cell="", more=""):
    body = paragraph(f"<w:pPr>{around}</w:pPr>", run(RENTS, own))
    if table:
        row = f"<w:tr><w:tc><w:tcPr>{cell}</w:tcPr>{body}</w:tc></w:tr>"
        body = f'<w:tbl><w:tblPr><w:tblStyle w:val="{table}"/></w:tblPr>{row}</w:tbl>'
    return word(body + paragraph(FEES, more or run("")), styles=STYLES)


def in_html(own="color:#fff", around="", head=""):
    return f'<html><head>{head}</head><div {around}><p class="a" style="{own}">{RENTS}</p></div><p>{FEES}</p></html>'


def in_rtf(around=""):
    colours = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}"
    return rf"{{\rtf1{colours}{around}\cf1 {RENTS}\cf0\par\par {FEES}\par}}"


def on_slide(ink="FFFFFF", fill=None, beside="", name=""):
    def solid(colour):
        return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>' if colour else ""

    rents = shape(RENTS).replace("<a:r>", f"<a:r><a:rPr>{solid(ink)}</a:rPr>").replace("<p:nvPr>", f"{name}<p:nvPr>")
    return deck(beside + rents.replace("</p:spPr>", f"{solid(fill)}</p:spPr>") + shape(FEES))


def in_xlsx(ink="FFFFFF", fill=None, change=lambda sheet: None):
    sheet = (book := openpyxl.load_workbook(io.BytesIO(xlsx(ROWS)))).active
    sheet["B2"].font, sheet["B2"].fill = Font(color=ink), PatternFill("solid", fill) if fill else PatternFill()
    change(sheet)
    book.save(file := io.BytesIO())
    return file.getvalue()


def in_xls(fill=""):
    sheet = (book := xlwt.Workbook()).add_sheet("Sheet")
    for row, cells in enumerate(ROWS):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, xlwt.easyxf(f"font: colour white; {fill}" if cell == 900 else ""))
    book.save(file := io.BytesIO())
    return file.getvalue()


def in_ods(fill):
    cell = '<t:table-cell t:style-name="s" o:value-type="float" o:value="900"><x:p>900</x:p></t:table-cell>'
    looks = f'<s:text-properties s:color="#ffffff"/><s:table-cell-properties s:background-color="{fill}"/>'
    return ods([ROWS[0], ["Rents", cell], ROWS[2]], f'<s:style s:name="s">{looks}</s:style>')


def shaded_by_a_rule(sheet):
    sheet.conditional_formatting.add("B1:B9", CellIsRule("greaterThan", ["99"], fill=PatternFill(bgColor="000080")))


UNSEEN = {
    "Word, white": in_word,
    "Word, nearly white": lambda: in_word('<w:color w:val="FEFEFD"/>'),
    "Word, white by a style": lambda: in_word('<w:rStyle w:val="Pale"/>'),
    "Word, navy on navy": lambda: in_word('<w:color w:val="000080"/>', NAVY),
    "Word, highlighted in black": lambda: in_word('<w:highlight w:val="black"/>'),
    "Word, in a plain table": lambda: in_word(table="Grid"),
    "HTML, white": in_html,
    "HTML, transparent": lambda: in_html("color: transparent"),
    "HTML, white by a class": lambda: in_html("", head="<style>.a { color: white }</style>"),
    "HTML, navy on navy": lambda: in_html("color: rgb(0, 0, 128)", 'bgcolor="navy"'),
    "HTML, blacked out": lambda: in_html("background-color: black"),
    "RTF": in_rtf,
    "slide, white": on_slide,
    "slide, navy on navy": lambda: on_slide("000080", "000080"),
    "slide, a hidden shape": lambda: on_slide("000000", name='<p:cNvPr hidden="1"/>'),
    "XLSX, white": in_xlsx,
    "XLSX, the theme's white": lambda: in_xlsx(Color(theme=0)),
    "XLSX, an accent on itself": lambda: in_xlsx(Color(theme=4), Color(theme=4)),
    "XLS": in_xls,
    "ODS": lambda: in_ods("transparent"),
}
SEEN = {
    "Word, a shaded run": lambda: in_word(WHITE + NAVY),
    "Word, a shaded style": lambda: in_word(around='<w:pStyle w:val="Band"/>'),
    "Word, a shaded cell": lambda: in_word(table="Grid", cell=NAVY),
    "Word, a table's style": lambda: in_word(table="Dark"),
    "Word, over a picture": lambda: in_word(more='<w:r><w:drawing><w:anchor behindDoc="1"/></w:drawing></w:r>'),
    "Word, automatic on black": lambda: in_word('<w:color w:val="auto"/><w:shd w:val="clear" w:fill="000000"/>'),
    "HTML, on a band": lambda: in_html(around='style="background: #008"'),
    "HTML, on a picture": lambda: in_html(around='style="background: #fff url(a.png)"'),
    "HTML, positioned": lambda: in_html(around='style="position: absolute"'),
    "HTML, coloured again": lambda: in_html("color: #111", 'style="color: white"'),
    "HTML, by a longer rule": lambda: in_html(head="<style>html > div { background: navy }</style>"),
    "HTML, by another sheet": lambda: in_html(head='<link rel="stylesheet" href="a.css">'),
    "RTF": lambda: in_rtf(r"\cbpat2"),
    "slide, on a fill": lambda: on_slide(fill="000080"),
    "slide, over a picture": lambda: on_slide(beside="<p:pic/>"),
    "XLSX, on a fill": lambda: in_xlsx(fill="000080"),
    "XLSX, on a tint of itself": lambda: in_xlsx(Color(theme=4), Color(theme=4, tint=0.8)),
    "XLSX, in a table": lambda: in_xlsx(change=lambda sheet: sheet.add_table(Table(displayName="T", ref="A1:B3"))),
    "XLSX, by a rule": lambda: in_xlsx(change=shaded_by_a_rule),
    "XLS": lambda: in_xls("pattern: pattern solid, fore_colour dark_blue"),
    "ODS": lambda: in_ods("#000080"),
}


@pytest.mark.parametrize("way", UNSEEN)
def test_text_in_the_colour_of_its_ground_is_left_out(way):
    assert [fact[2] for fact in facts_of(UNSEEN[way]())] == ["70"]


@pytest.mark.parametrize("way", SEEN)
def test_text_that_may_show_is_read(way):
    assert [fact[2] for fact in facts_of(SEEN[way]())] == ["900", "70"]


def test_what_is_left_out_is_named_and_a_flag_brings_a_cell_back():
    assert all(RENTS in findings_of(content)["unseen_text"] for content in (in_word(), on_slide()))
    assert "B2" in findings_of(in_xlsx())["hidden_cells"]
    assert [fact[2] for fact in facts_of(in_xlsx(), hidden=True)] == ["900", "70"]


def test_white_digits_do_not_join_a_cells_number():
    amount = CellRichText("9", TextBlock(InlineFont(color="FFFFFF"), "00"))
    assert [fact[2] for fact in facts_of(xlsx([ROWS[0], ["Rents", amount], ROWS[2]]))] == ["9", "70"]
