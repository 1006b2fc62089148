"""Tables on pages get the header paths and whole labels that they would have in HTML."""

import pytest
from typeset import LEFT, SIZE, Typesetter

from tieout.read import read_bytes
from tieout.read.document import Passage, Table
from tieout.read.options import Options

PITCH, WRAP = 50, 9  # points between columns, and between the lines of one cell
QUARTER, HALF = "Three Months Ended", "Six Months Ended"


class Filing(Typesetter):
    """Sets figures flush right and headers centred over their columns, as filings do."""

    def __init__(self, count):
        super().__init__()
        self.columns = [533.0 - PITCH * at for at in reversed(range(count))]

    def over(self, *headers, stub="", down=13.5):
        """Set a line of headers, each a text with its first and last column."""
        self.put(LEFT, stub)
        self.canvas.setFont("Bold", 7)
        for text, first, last in headers:
            self.canvas.drawCentredString((self.columns[first] - PITCH + 6 + self.columns[last]) / 2, self.y, text)
        self.down(down)

    def names(self, *texts, **options):
        self.over(*((text, at, at) for at, text in enumerate(texts)), **options)

    def rows(self, *labels):
        for label in labels:
            self.row(label, *(f"{at + 1},{len(label):03}" for at in range(len(self.columns))))

    def line(self, text, indent=0, down=WRAP):
        self.put(LEFT + indent, text)
        self.down(down)

    def blocks(self):
        return read_bytes(self.finish(), "filing.pdf", Options()).blocks

    def tables(self):
        return [block for block in self.blocks() if isinstance(block, Table)]


def labels(table):
    return [row.name for row in table.rows]


def test_a_header_spans_only_the_columns_that_it_is_centred_over():
    pdf = Filing(6)
    pdf.over((QUARTER, 0, 1), (HALF, 3, 4))
    pdf.over(("June 30,", 0, 1), ("%", 2, 2), ("June 30,", 3, 4), ("%", 5, 5))
    pdf.names("2031", "2030", "Change", "2031", "2030", "Change", stub="(in millions)")
    pdf.rows("Sales", "Costs", "Profit")
    caption, table = pdf.blocks()
    assert caption.text == "(in millions)"
    assert table.header_paths == tuple(
        path
        for span in (QUARTER, HALF)
        for path in [(f"{span} June 30,", "2031"), (f"{span} June 30,", "2030"), ("% Change",)]
    )


def test_a_date_over_the_middle_column_heads_its_whole_group():
    pdf = Filing(6)
    pdf.over(("June 30, 2031", 0, 2), ("December 31, 2030", 3, 5))
    pdf.names(*("Gross", "Amortized", "Net") * 2, down=WRAP - 1)
    pdf.names(*("amount", "so far", "amount") * 2)
    pdf.rows("Patents", "Brands", "Licences")
    names = ("Gross amount", "Amortized so far", "Net amount")
    assert pdf.tables()[0].header_paths == tuple(
        (day, n) for day in ("June 30, 2031", "December 31, 2030") for n in names
    )


def test_a_header_that_only_wraps_is_one_title_of_one_column():
    pdf = Filing(3)
    pdf.over(("Other", 1, 1))
    pdf.names("Common", "Paid-in", "Total")
    pdf.names("Stock", "Capital", "Equity")
    pdf.rows("Balance at June 30, 2031", "Dividends", "4.5% notes due 2040")
    (table,) = pdf.tables()
    assert table.header_paths == (("Common Stock",), ("Other Paid-in Capital",), ("Total Equity",))
    assert labels(table) == ["Balance at June 30, 2031", "Dividends", "4.5% notes due 2040"]


def test_a_day_that_wraps_to_a_line_of_its_own_is_no_row():
    pdf = Filing(4)
    pdf.over(("Quarter Ended June", 0, 1), ("Half Ended June", 2, 3), down=WRAP - 1)
    pdf.over(("30", 0, 1), ("30", 2, 3))
    pdf.names("2031", "2030", "2031", "2030")
    pdf.rows("Sales", "Costs", "Profit")
    assert pdf.tables()[0].header_paths[1:3] == (("Quarter Ended June 30", "2030"), ("Half Ended June 30", "2031"))


@pytest.mark.parametrize("periods", [("Q2 2031", "Q2 2030"), ("2Q31", "2Q30"), ("H1 2031", "FY30")])
def test_short_names_of_periods_head_columns(periods):
    pdf = Filing(4)
    pdf.over(("Boats", 0, 1), ("Kites", 2, 3))
    pdf.names(*periods * 2)
    pdf.rows("Sales", "Costs")
    assert pdf.tables()[0].header_paths == tuple((part, period) for part in ("Boats", "Kites") for period in periods)


def test_a_unit_below_the_headers_is_a_caption():
    pdf = Filing(2)
    pdf.names("2031", "2030")
    pdf.over(("(In millions, except per", 0, 1), down=WRAP - 1)
    pdf.over(("share amounts)", 0, 1))
    pdf.rows("Sales", "Costs")
    caption, table = pdf.blocks()
    assert (caption.text, table.headers) == ("(In millions, except per share amounts)", ("2031", "2030"))


def test_a_label_that_wraps_before_a_capital_or_a_day_is_whole():
    pdf = Filing(2)
    pdf.names("2031", "2030")
    pdf.rows("Sales", "Costs", "Taxes")
    pdf.line("Earnings per share", down=13.5)
    pdf.line("Diluted earnings attributable to Norrsken")
    pdf.rows("Inc.")
    pdf.line("Balance at December")
    pdf.rows("31, 2030")
    whole = ["Earnings per share", "Diluted earnings attributable to Norrsken Inc.", "Balance at December 31, 2030"]
    assert labels(pdf.tables()[0])[3:] == whole


def test_a_long_row_heading_does_not_cut_a_table():
    pdf = Filing(6)
    pdf.names("A", "B", "C", "D", "E", "F")
    pdf.rows("Sales", "Costs")
    pdf.line("Amounts that may later be reclassified to the income of the period:", down=13.5)
    pdf.rows("Hedges", "Pensions")
    assert [len(table.rows) for table in pdf.tables()] == [5]


@pytest.mark.parametrize("lines_before_break", [1, 2, 3])
def test_headers_hold_wherever_the_page_breaks(lines_before_break):
    pdf = Filing(4)
    pdf.text("The following table shows how the year began.")
    steps = [
        lambda: pdf.over((QUARTER, 0, 1), (HALF, 2, 3)),
        lambda: pdf.names("2031", "2030", "2031", "2030"),
        lambda: pdf.rows("Sales", "Costs"),
        lambda: pdf.rows("Taxes", "Profit"),
    ]
    steps.insert(lines_before_break, pdf.page)
    for step in steps:
        step()
    paths = tuple((span, year) for span in (QUARTER, HALF) for year in ("2031", "2030"))
    assert {table.header_paths for table in pdf.tables()} == {paths}


def test_a_period_in_mid_table_heads_the_same_columns_anew():
    pdf = Filing(3)
    pdf.over(("Quarter Ended June 30, 2031", 0, 2))
    pdf.names("Boats", "Kites", "Total")
    pdf.rows("Sales", "Costs")
    pdf.over(("Quarter Ended June 30, 2030", 0, 2))
    pdf.rows("Sales", "Costs")
    assert pdf.tables()[1].header_paths == tuple(
        ("Quarter Ended June 30, 2030", n) for n in ("Boats", "Kites", "Total")
    )


def test_a_table_that_a_sentence_introduces_inherits_no_headers():
    pdf = Filing(2)
    pdf.names("2031", "2030")
    pdf.rows("Sales", "Costs")
    pdf.text("The following table shows how goodwill has changed since the company bought its two kite makers:")
    pdf.row("Balance at December 31, 2030", "", "4,100")
    pdf.row("Balance at June 30, 2031", "", "4,350")
    assert [table.headers for table in pdf.tables()] == [("2031", "2030"), ("",)]


def test_footnote_letters_beside_figures_make_no_column():
    pdf = Filing(2)
    pdf.names("2031", "2030")
    pdf.put(pdf.columns[0] + 8, "(a)", size=SIZE - 3)
    pdf.rows("Sales", "Costs")
    assert [[cell.text for cell in row.cells] for row in pdf.tables()[0].rows] == [["1,005", "2,005"]] * 2


def test_words_that_wrap_in_a_column_of_their_own_are_no_label():
    pdf = Filing(2)
    pdf.over(("2031", 0, 0), ("2030", 1, 1))
    for label in ("Swaps", "Options", "Futures"):
        pdf.line("Prepaid expenses and", indent=200)
        pdf.put(LEFT + 200, "other assets")
        pdf.rows(label)
    assert [labels(table) for table in pdf.tables()] == [["Swaps", "Options", "Futures"]]


def test_a_heading_may_have_its_number_set_apart():
    pdf = Filing(2)
    pdf.put(LEFT + 30, "Segment information", bold=True)
    pdf.put(LEFT, "16.", bold=True)
    pdf.down()
    pdf.text("The company makes boats and kites, and reports on each of them by itself.")
    assert [block.text for block in pdf.blocks() if block.heading] == ["16. Segment information"]


def test_a_foot_is_left_out_however_high_it_stands():
    pdf = Filing(2)
    for page, word in enumerate(("boats", "kites", "sails", "ropes"), 1):
        pdf.text(f"The company sells {word}. " * 12 * page)
        pdf.line(f"Norrsken Form 10-Q | {page}")
        pdf.page()
    assert not any("10-Q" in block.text for block in pdf.blocks() if isinstance(block, Passage))


def test_a_section_repeats_its_head_only_once():
    pdf = Filing(2)
    for page in range(20):
        if page < 5:
            pdf.line("NORRSKEN INC.", down=13.5)
            pdf.heading("Notes to the Statements (continued)")
        pdf.text(f"The company sells {'very ' * page}small boats.")
        pdf.page()
    texts = [block.text for block in pdf.blocks()]
    assert (texts.count("NORRSKEN INC."), texts.count("Notes to the Statements (continued)"), len(texts)) == (1, 1, 22)


def test_a_narrow_table_beside_prose_is_read_apart_from_it():
    pdf = Filing(2)
    for at in range(15):
        pdf.put(LEFT, f"and so the company went on to sell {'more ' * (at % 2)}boats")
        pdf.put(320, ("Receivables", "from some", "customers")[at % 3])
        pdf.row("", *(("1,100", "2,200") if at % 3 == 2 else ()))
    assert {name for table in pdf.tables() for name in labels(table)} == {"Receivables from some customers"}
