"""An invented company's statements, set as in a 10-K: the current year last, "$" apart, negatives in brackets."""

from typeset import Typesetter

INCOME = (
    ("Net sales", 1010, 1102, 1234),
    ("Cost of sales", 640, 690, 760),
    ("Gross profit", 370, 412, 474),
    ("Research and development", 88, 97, 94),
    ("Selling, general and administrative", 170, 181, 208),
    ("Operating income", 112, 134, 172),
    ("Interest expense", -21, -19, -17),
    ("Income before income taxes", 91, 115, 155),
    ("Provision for income taxes", 22, 27, 37),
    ("Net income", 69, 88, 118),
    ("Earnings per share:",),
    ("Basic", "1.38", "1.74", "2.31"),
    ("Diluted", "1.36", "1.71", "2.28"),
)
BALANCE = (
    ("Current assets:",),
    ("Cash and cash equivalents", 163, 210),
    ("Accounts receivable, net", 240, 265),
    ("Inventories", 330, 305),
    ("Total current assets", 733, 780),
    ("Property and equipment, net", 1512, 1570),
    ("Total assets", 2245, 2350),
    ("Current liabilities:",),
    ("Accounts payable", 251, 280),
    ("Accrued expenses", 109, 120),
    ("Total current liabilities", 360, 400),
    ("Long-term debt", 891, 860),
    ("Total stockholders' equity", 994, 1090),
    ("Total liabilities and stockholders' equity", 2245, 2350),
)
CASH_FLOWS = (
    ("Net income", 69, 88, 118),
    ("Depreciation and amortization", 35, 36, 38),
    ("Changes in working capital", -14, 12, 49),
    ("Net cash provided by operating activities", 90, 136, 205),
    ("Purchases of property and equipment", -70, -81, -96),
    ("Net cash used in investing activities", -70, -81, -96),
    ("Repayments of debt", -25, -30, -31),
    ("Dividends paid", -20, -26, -31),
    ("Net cash used in financing activities", -45, -56, -62),
    ("Net increase (decrease) in cash and cash equivalents", -25, -1, 47),
)
STATEMENTS = (
    ("Consolidated Statements of Income", "Year Ended June 30,", INCOME),
    ("Consolidated Balance Sheets", "June 30,", BALANCE),
    ("Consolidated Statements of Cash Flows", "Year Ended June 30,", CASH_FLOWS),
)


def filing(appendices=0, income=INCOME):
    pdf = Typesetter("Norvale Instruments, Inc.")
    pdf.title("Item 1. Business")
    pdf.text("Norvale makes measuring instruments. As of June 30, 2024, we had approximately 4,300 employees.")
    pdf.page()
    statement(pdf, *STATEMENTS[0][:2], income)
    for parts in STATEMENTS[1:]:
        statement(pdf, *parts)
    prose(pdf, appendices)
    return pdf.finish()


def statement(pdf, title, caption, rows, scale="(In millions, except per share amounts)"):
    years = ("2022", "2023", "2024")[1 - len(rows[-1]) :]
    pdf.columns = [373, 453, 533][-len(years) :]
    pdf.title(title.upper(), 11)
    pdf.text(scale)
    pdf.put(420, caption, bold=True)
    pdf.down()
    pdf.row("", *years, bold=True)
    for index, (label, *cells) in enumerate(rows):
        for edge in pdf.columns if cells and index in (0, len(rows) - 1) else ():
            pdf.put(edge - 55, "$")
        pdf.row(label, *(c if isinstance(c, str) else f"({-c:,})" if c < 0 else f"{c:,}" for c in cells))
    pdf.page()


def prose(pdf, pages):
    for number in range(pages):
        pdf.text("The subsidiaries are listed here. " * (number % 7 + 25))  # a page with few words may be a scan
        pdf.page()
