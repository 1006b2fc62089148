"""The statements of an invented company, in Markdown."""

STATEMENTS = """\
# Tessary Inc. annual report 2024

## Income statement (in thousands of US dollars)

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Revenue | 842,310 | 761,450 | 698,200 |
| Cost of sales | 503,120 | 441,380 | 410,900 |
| Gross profit | 339,190 | 320,070 | 287,300 |
| Research and development | 88,450 | 91,230 | 80,100 |
| Operating income (loss) | 96,740 | (12,360) | 71,500 |
| Net income (loss) | 61,280 | (24,910) | 48,330 |

## Balance sheet (in thousands of US dollars)

| | 2024 | 2023 |
|---|---|---|
| Cash and cash equivalents | 120,560 | 98,740 |
| Accounts receivable, net of allowances of $1,250 | 134,870 | 121,330 |
| Inventories | 77,420 | 83,160 |
| Total current assets | 345,900 | 314,650 |
| Total assets | 1,204,600 | 1,132,800 |
| Accounts payable | 58,930 | 52,470 |
| Total current liabilities | 187,250 | 201,480 |
| Total equity | 655,100 | 590,420 |

## Cash flow statement (in thousands of US dollars)

| | 2024 | 2023 | 2022 |
|---|---|---|---|
| Depreciation and amortization | 41,370 | 39,820 | 36,150 |
| Net cash provided by operating activities | 128,640 | 31,270 | 97,480 |
| Capital expenditures | (47,930) | (52,610) | (44,020) |
| Dividends paid | (18,400) | (17,900) | (17,100) |

# Notes to the financial statements

## Revenue by segment (in thousands of US dollars)

| | 2024 | 2023 |
|---|---|---|
| Sensors | 402,110 | 338,900 |
| Software | 291,500 | 268,250 |
| Services | 148,700 | 154,300 |
| Total revenue | 842,310 | 761,450 |
"""
