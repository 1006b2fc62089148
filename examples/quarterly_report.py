"""An invented company's quarterly report. `python examples/quarterly_report.py FILE` writes it.

It has two mistakes for `tieout tie` to find: two digits of the inventories are swapped in the balance sheet, and a
sentence says that operating income fell, when it rose.
"""

import sys
from pathlib import Path

from typeset import LEFT, RIGHT, Typesetter

NAME = "Halvern Tools, Inc."
QUARTERS = ("Three Months Ended", "Three Months Ended"), ("March 31, 2025", "March 31, 2024")
DAYS = (("March 31, 2025", "December 31, 2024"),)

# A row is a label and its figures, parted by bars. A star marks a total.
INCOME = """
Net sales | 48,260 | 43,090
Cost of sales | 29,315 | 26,870
*Gross profit | 18,945 | 16,220
Research and development | 3,412 | 3,105
Selling, general and administrative | 8,127 | 7,684
*Operating income | 7,406 | 5,431
Interest expense | 618 | 702
*Income before income taxes | 6,788 | 4,729
Provision for income taxes | 1,561 | 1,088
*Net income | 5,227 | 3,641
"""
BALANCE = """
Cash and cash equivalents | 12,480 | 9,915
Accounts receivable | 24,306 | 23,752
Inventories | 18,741 | 17,260
*Total current assets | 55,257 | 50,927
Property and equipment, net | 61,834 | 61,190
*Total assets | 117,091 | 112,117
Accounts payable | 14,672 | 13,925
Long-term debt | 38,500 | 39,500
*Total liabilities | 53,172 | 53,425
Common stock | 20,000 | 20,000
Retained earnings | 43,919 | 38,692
*Total stockholders' equity | 63,919 | 58,692
*Total liabilities and stockholders' equity | 117,091 | 112,117
"""
CASH_FLOWS = """
Net income | 5,227 | 3,641
Depreciation | 1,874 | 1,790
Changes in working capital | (1,018) | (1,322)
*Net cash provided by operating activities | 6,083 | 4,109
Purchases of property and equipment | (2,518) | (2,036)
*Net cash used in investing activities | (2,518) | (2,036)
Repayments of long-term debt | (1,000) | (1,000)
*Net cash used in financing activities | (1,000) | (1,000)
*Net increase in cash and cash equivalents | 2,565 | 1,073
Cash and cash equivalents at beginning of period | 9,915 | 7,348
*Cash and cash equivalents at end of period | 12,480 | 8,421
"""
INVENTORIES = """
Raw materials | 7,118 | 6,874
Finished goods | 11,353 | 10,386
*Total inventories | 18,471 | 17,260
"""
SEGMENTS = """
Power Tools | 31,540 | 27,310
Hand Tools | 16,720 | 15,780
*Total net sales | 48,260 | 43,090
"""


def table(pdf: Typesetter, title: str, headers: tuple[tuple[str, str], ...], rows: str, lead: str = "") -> None:
    pdf.title(title, 11)
    pdf.text(f"{lead} (in thousands of dollars):" if lead else "(In thousands of dollars)")
    for header in headers:
        pdf.row("", *header, bold=True)
    pdf.canvas.line(LEFT, pdf.y + 9, RIGHT, pdf.y + 9)
    pdf.down(3)
    for row in rows.strip().splitlines():
        pdf.row(*row.lstrip("*").split(" | "), bold=row.startswith("*"))
    pdf.down(16)


def quarterly_report() -> bytes:
    pdf = Typesetter()
    pdf.columns = [420, RIGHT]
    pdf.title(NAME, 20)
    pdf.text("(Exact name of registrant as specified in its charter)")
    pdf.title("Form 10-Q")
    pdf.text("Quarterly report for the quarterly period ended March 31, 2025")
    pdf.title("Management's Discussion and Analysis", 11)
    pdf.text(
        "Net sales rose 12.0% to $48.3 million in the first quarter of 2025, as dealers restocked. "
        "Operating income fell 36.4% to $7.4 million. Net income was $5.2 million, compared with $3.6 million a year "
        "earlier. The company had 1,140 employees at the end of the quarter."
    )
    pdf.page()
    table(pdf, "Condensed Consolidated Statements of Income", QUARTERS, INCOME)
    table(pdf, "Condensed Consolidated Balance Sheets", DAYS, BALANCE)
    pdf.page()
    table(pdf, "Condensed Consolidated Statements of Cash Flows", QUARTERS, CASH_FLOWS)
    pdf.title("Notes to Condensed Consolidated Financial Statements", 11)
    table(pdf, "Note 1. Inventories", DAYS, INVENTORIES)
    table(pdf, "Note 2. Segment Information", QUARTERS, SEGMENTS, "Net sales by reportable segment were as follows")
    return pdf.finish()


if __name__ == "__main__":
    Path(sys.argv[1]).parent.mkdir(parents=True, exist_ok=True)
    Path(sys.argv[1]).write_bytes(quarterly_report())
