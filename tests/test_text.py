"""Markdown, plain text, HTML and Word."""

import pytest
from saved_as import docx, facts_of, findings_of, run, source_of, word_table

from tieout.read.document import Passage
from tieout.read.options import Options
from tieout.read.text import read_markdown


def passages(document):
    return [(block.text, block.heading) for block in document.blocks if isinstance(block, Passage)]


def test_markdown_keeps_exact_offsets_through_its_marks():
    text = "# Memo\r\n\r\n> Sales **rose** to [$1.2 *billion*](https://example.com/9)"
    text += " &amp; stayed\r\n> at 5\\% <!-- 7 -->.\r\n"
    document = read_markdown(text, "memo", Options())
    assert passages(document) == [("Memo", True), ("Sales rose to $1.2 billion & stayed at 5% .", False)]
    content = document.blocks[1].content
    for shown, written in [("$1.2 billion", "$1.2 *billion"), ("5%", "5\\%"), ("rose", "rose")]:
        at = content.text.index(shown)
        assert text[slice(*content.span(at, at + len(shown)))] == written
    assert [fact.evidence.place for fact in source_of(text).facts] == ["line 3", "line 4"]


def test_list_items_and_unwrapped_lines_are_passages_of_their_own():
    text = "Costs\n=====\n1. Rent was 5\n   in all\n2. Heat was 6\n- 7 * 8_000\n\nPrincipal: 100 EUR\nInterest: 5 EUR\n"
    expected = ["Costs", "Rent was 5 in all", "Heat was 6", "7 * 8_000", "Principal: 100 EUR", "Interest: 5 EUR"]
    assert passages(source_of(text).document) == [(line, line == "Costs") for line in expected]


def test_a_bold_line_with_a_figure_is_no_heading():
    assert [fact[2:] for fact in facts_of("**Sales rose 12%**")] == [("12", "percent")]


def test_sentences_with_commas_are_not_taken_for_a_table():
    assert [fact[2] for fact in facts_of("Sales: 1,234\nCosts: 2,345\nTax: 3,456\n")] == ["1234", "2345", "3456"]
    assert source_of("To: Board\nFrom: Finance\nDate: 3 May 2024\n\nSales were 5.").document.headers == ()


def test_a_table_copied_out_of_a_filing():
    text = """| \u200b | \u200b | \u200b |
| Year Ended June 30, | Change |
| (in millions) | 2024 | 2023 | % |
| Operations: |
| Net sales | $ | 1,300 | \u200b | $ | 1,000 | 30.0 | % |
| Net loss | ( 25 | ) | ( 20 ) | (25.0 | )% |
| Other | \u200b | 2015 | — |
"""
    assert facts_of(text) == [
        ("Net sales", "fiscal 2024", "1300000000", "USD"),
        ("Net sales", "fiscal 2023", "1000000000", "USD"),
        ("Net sales", None, "30", "percent"),
        ("Net loss", "fiscal 2024", "-25000000", "USD"),
        ("Net loss", "fiscal 2023", "-20000000", "USD"),
        ("Net loss", None, "-25", "percent"),
        ("Other", "fiscal 2024", "2015000000", "USD"),
        ("Other", "fiscal 2023", "0", "USD"),
    ]


def test_a_short_row_of_a_ragged_table_is_given_no_period():
    text = "| 2024 | 2023 |\n| Rents | $ | 50 | $ | 40 |\n| Grants | 7 |\n| Fees | 30 | 20 |"
    assert ("Grants", None, "7", "USD") in facts_of(text)


def test_headers_that_were_never_merged_reach_over_their_columns():
    text = "| | FY24 | | FY23 | |\n|-|-|-|-|-|\n| | Sales | Share | Sales | Share |\n| North | 10 | 40% | 8 | 35% |"
    assert [fact[1:3] for fact in facts_of(text)] == [("2024", "10"), ("2024", "40"), ("2023", "8"), ("2023", "35")]


def test_periods_may_run_down_the_side_or_head_groups_of_rows():
    down = "| year | fuel cost | staff |\n|---|---|---|\n| 2024 | $61 | 7 |\n| 2023 | $55 | 6 |"
    assert [fact[:3] for fact in facts_of(down)[:2]] == [("fuel cost", "2024", "61"), ("staff", "2024", "7")]
    grouped = "| | High | Low |\n|---|---|---|\n| 2024: | | |\n| First quarter | 9.5 | 8.5 |"
    assert facts_of(grouped)[0][:3] == ("First quarter", "Q1 2024", "9.5")


def test_a_unit_beside_the_year_in_a_header():
    assert facts_of("| | 2024 €m | 2023 €m |\n|-|-|-|\n| Wages | 4 | 3 |")[0] == ("Wages", "2024", "4000000", "EUR")


def test_plain_text_with_dot_leaders_and_rules():
    text = "Unsere Forderung:\n\nHauptforderung ....... 1.200,00 EUR\nZinsen ................. 34,50 EUR\n"
    text += "-----------------------------------\nSumme                  1.234,50 EUR\n\nBitte zahlen Sie.  Danke.\n"
    assert [fact[2] for fact in facts_of(text)] == ["1200", "34.5", "1234.5"]
    assert [footing.holds for footing in source_of(text).sections[0].tables[0].footings] == [True]


def test_a_cell_that_holds_no_one_amount_is_reported():
    text = "| | 2024 |\n|-|-|\n| Rents | 10 |\n| Fees | 1.2.3 |\n| Heat | 30 |"
    assert "“1.2.3” (line 4)" in findings_of(text)["unread_cell"]


def test_html_as_filings_write_it():
    page = """<!DOCTYPE html><title>9</title><script>x = 8</script><p style="display:none">7</p>
    <p><span style="font-weight:700">Results</span><p>Staff grew to 1,234<sup>5</sup> in 2024.
    <table><caption>In thousands</caption>
    <tr><td rowspan=2><td colspan=6>Year ended March 31,
    <tr><td colspan=3>2024<td colspan=3>2023
    <tr><td>Sales<td>$<td>1,<b>500</b><td><td>$<td>1,400<td>
    <tr><td>Loss<td colspan=2>(20<td>)<td colspan=2>&nbsp;<td>
    </table>"""
    assert facts_of(page) == [
        ("Sales", "fiscal 2024", "1500000", "USD"),
        ("Sales", "fiscal 2023", "1400000", "USD"),
        ("Loss", "fiscal 2024", "-20000", "USD"),
        ("Staff", "2024-03-31", "1234", None),
    ]
    assert passages(source_of(page).document)[0] == ("Results", True)


def test_tables_that_only_lay_out_a_page_are_looked_through():
    inner = "<table><tr><td>Principal<td>100.50<tr><td>Costs<td>20.25</table>"
    page = f"<table><tr><td><img src='logo.png'><td><p>Dear customer,</p>{inner}</table>" + "<font>" * 500 + "Fee 3"
    assert [fact[::2] for fact in facts_of(page)] == [("Principal", "100.5"), ("Costs", "20.25"), ("Fee", "3")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_in_any_usual_encoding(encoding):
    assert facts_of("Post;2024\nIntäkter för år;1200\nRäntor;35\n".encode(encoding))[0][0] == "Intäkter för år"


def test_word_reads_as_with_tracked_changes_accepted():
    heading = f'<w:p><w:pPr><w:pStyle w:val="Rubrik1"/></w:pPr>{run("Outlook")}</w:p>'
    sentence = run("Sales were $1,") + f"<w:del>{run('999')}</w:del><w:ins>{run('250')}</w:ins>"
    sentence += run("3", '<w:vertAlign w:val="superscript"/>') + run("77", "<w:vanish/>") + run(" in 2024.")
    source = source_of(docx(f"{heading}<w:p>{sentence}</w:p>{word_table([['', '2024'], ['Tax', '31']])}"))
    assert passages(source.document) == [("Outlook", True), ("Sales were $1,250 in 2024.", False)]
    assert [source.document.text[slice(*fact.evidence.span)] for fact in source.facts] == ["31", "$1,250"]
    assert {fact.section for fact in source.facts} == {("Outlook",)}


def test_word_columns_set_with_tabs():
    lines = [["", "2024", "2023"], ["Rents", "", "500", "400"], ["Heating", "70", "60"]]
    body = "".join(f"<w:p>{'<w:r><w:tab/></w:r>'.join(map(run, line))}</w:p>" for line in lines)
    assert [fact[:3] for fact in facts_of(docx(body))][1:3] == [("Rents", "2023", "400"), ("Heating", "2024", "70")]


def test_a_list_of_contents_starts_no_part():
    text = "Contents\n\nIncome statement\n\nBalance sheet\n\nCash flow statement\n\nRents were 5 million."
    assert [section.title for section in source_of(text).sections] == [""]


def test_rich_text():
    text = rb"{\rtf1\ansi R\'e4ntan var 1 200 kr.\par\trowd Hyror\cell 500\cell\row\trowd El\cell 70\cell\row}"
    assert [fact[::2] for fact in facts_of(text)] == [("Hyror", "500"), ("El", "70"), ("Räntan", "1200")]


def test_columns_that_a_web_page_padded_with_no_break_spaces():
    text = "Results (in thousands of euros)\n\n          2024    2023\nRents    4,890   4,120\nFees       655     310\n"
    assert [fact[2] for fact in facts_of(text.replace(" ", "\xa0"))] == ["4890000", "4120000", "655000", "310000"]
