"""An invented company's 10-Q for a third quarter, as HTML with or without inline XBRL, as Markdown and as a PDF."""

from html import escape
from typing import NamedTuple

from typeset import Typesetter

NAME = "Tarnwick Freight Lines, Inc."
COVER = (
    "FORM 10-Q",
    "For the quarterly period ended June 29, 2024",
    "Commission File Number",
    NAME,
    "(Exact name of registrant as specified in its charter)",
    "Common Stock, no par value TRWK New York Stock Exchange",
)
QUARTERS = (("Three Months Ended", "June 29, 2024", "q"), ("Three Months Ended", "July 1, 2023", "q-before"))
SO_FAR = (("Nine Months Ended", "June 29, 2024", "ytd"), ("Nine Months Ended", "July 1, 2023", "ytd-before"))
DAYS = (("", "June 29, 2024", "now"), ("", "September 30, 2023", "year-end"))
CONTEXTS = {
    "q": ("2024-03-31", "2024-06-29"),
    "q-before": ("2023-04-02", "2023-07-01"),
    "ytd": ("2023-10-01", "2024-06-29"),
    "ytd-before": ("2022-10-02", "2023-07-01"),
    "now": (None, "2024-06-29"),
    "year-end": (None, "2023-09-30"),
}


class Table(NamedTuple):
    title: str
    caption: str
    columns: tuple
    rows: tuple  # a label, its tag's name with any segment after a slash, and its cells


TABLES = (
    Table(
        "Condensed Consolidated Statements of Operations (Unaudited)",
        "(Dollars in millions, except per share amounts; shares in thousands)",
        QUARTERS + SO_FAR,
        (
            ("Net sales", "Revenues", "520", "480", "1,490", "1,410"),
            ("Cost of sales", "CostOfRevenue", "370", "355", "1,085", "1,040"),
            ("Operating income", "OperatingIncomeLoss", "150", "125", "405", "370"),
            ("Provision for income taxes", "IncomeTaxExpenseBenefit", "40", "35", "104", "102"),
            ("Net income", "ProfitLoss", "110", "90", "301", "268"),
            ("Diluted earnings per share", "EarningsPerShareDiluted", "2.15", "1.74", "5.86", "5.17"),
            ("Weighted average shares outstanding", "WeightedAverageShares", "51,160", "51,720", "51,370", "51,840"),
        ),
    ),
    Table(
        "Condensed Consolidated Balance Sheets (Unaudited)",
        "(Dollars in millions)",
        DAYS,
        (
            ("Cash and cash equivalents", "CashAndCashEquivalentsAtCarryingValue", "310", "205"),
            ("Property and equipment, net", "PropertyPlantAndEquipmentNet", "2,140", "2,075"),
            ("Total assets", "Assets", "2,450", "2,280"),
            ("Total liabilities", "Liabilities", "1,130", "1,166"),
            ("Total stockholders' equity", "StockholdersEquity", "1,320", "1,114"),
            ("Total liabilities and stockholders' equity", "LiabilitiesAndStockholdersEquity", "2,450", "2,280"),
        ),
    ),
    Table(
        "Condensed Consolidated Statements of Cash Flows (Unaudited)",
        "(Dollars in millions)",
        SO_FAR,
        (
            ("Net cash provided by operating activities", "NetCashProvidedByUsedInOperatingActivities", "388", "342"),
            ("Net cash used in investing activities", "NetCashProvidedByUsedInInvestingActivities", "(188)", "(215)"),
            ("Net cash used in financing activities", "NetCashProvidedByUsedInFinancingActivities", "(95)", "(60)"),
            ("Net increase in cash and cash equivalents", "CashPeriodIncreaseDecrease", "105", "67"),
            ("Cash and cash equivalents at beginning of period", None, "205", "121"),
            ("Cash and cash equivalents at end of period", None, "310", "188"),
        ),
    ),
    Table(
        "Note 2. Segment Information",
        "Net sales by reportable segment were as follows (in millions):",
        QUARTERS,
        (
            ("Coastal Shipping", "Revenues/CoastalShippingMember", "335", "318"),
            ("Inland Haulage", "Revenues/InlandHaulageMember", "185", "162"),
            ("Total net sales", "Revenues", "520", "480"),
        ),
    ),
    Table(
        "Inland Haulage",
        "(in millions)",
        QUARTERS,
        (
            ("Net sales", None, "185", "162"),
            ("Operating income", None, "47", "39"),
            ("Order backlog", None, "77", "70"),
        ),
    ),
)


def as_markdown(tables=TABLES):
    parts = list(COVER)
    for title, caption, columns, rows in tables:
        lines = [["", *(f"{span} {day}".strip() for span, day, _ in columns)], ["---"] * (len(columns) + 1)]
        lines += ([label, *cells] for label, _, *cells in rows)
        parts += f"## {title}", caption, "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return "\n\n".join(parts) + "\n"


def as_html(tables=TABLES, tagged=False):
    parts, contexts = [f"<p>{line}</p>" for line in COVER], {}
    for title, caption, columns, rows in tables:
        spans = [span for span, _, _ in columns]
        heads = "".join(f'<td colspan="{spans.count(span)}">{span}</td>' for span in dict.fromkeys(spans))
        lines = [f"<td></td>{heads}", "<td></td>" + "".join(f"<td>{day}</td>" for _, day, _ in columns)]
        for label, tag, *cells in rows:
            shown = (
                _tagged(cell, tag, when, contexts) if tagged and tag else cell
                for cell, (*_, when) in zip(cells, columns, strict=True)
            )
            lines.append(f"<td>{escape(label)}</td>" + "".join(f"<td>{cell}</td>" for cell in shown))
        parts += f"<p><b>{title}</b></p><p>{caption}</p><table>", *(f"<tr>{line}</tr>" for line in lines), "</table>"
    return f"<html><body>{_header(contexts) if tagged else ''}{''.join(parts)}</body></html>"


def _tagged(cell, tag, when, contexts):
    name, _, member = tag.partition("/")
    contexts[when + member] = when, member
    unit, scale = ("eps", 0) if "PerShare" in name else ("shares", 3) if "Shares" in name else ("usd", 6)
    sign, digits = ' sign="-"' * cell.startswith("("), cell.strip("()")
    said = f'name="us-gaap:{name}" contextRef="{when}{member}" unitRef="{unit}" scale="{scale}"{sign}'
    return cell.replace(digits, f'<ix:nonFraction {said} format="ixt:num-dot-decimal">{digits}</ix:nonFraction>')


def _header(contexts):
    defined = [
        '<xbrli:unit id="usd"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>',
        '<xbrli:unit id="shares"><xbrli:measure>xbrli:shares</xbrli:measure></xbrli:unit>',
        '<xbrli:unit id="eps"><xbrli:divide><xbrli:unitNumerator><xbrli:measure>iso4217:USD</xbrli:measure>'
        "</xbrli:unitNumerator><xbrli:unitDenominator><xbrli:measure>xbrli:shares</xbrli:measure>"
        "</xbrli:unitDenominator></xbrli:divide></xbrli:unit>",
    ]
    for key, (when, member) in contexts.items():
        start, end = CONTEXTS[when]
        days = {"startDate": start, "endDate": end} if start else {"instant": end}
        period = "".join(f"<xbrli:{kind}>{day}</xbrli:{kind}>" for kind, day in days.items())
        axis = 'dimension="us-gaap:StatementBusinessSegmentsAxis"'
        segment = f"<xbrldi:explicitMember {axis}>trwk:{member}</xbrldi:explicitMember>" * bool(member)
        defined.append(f'<xbrli:context id="{key}">{segment}<xbrli:period>{period}</xbrli:period></xbrli:context>')
    return f'<div style="display:none"><ix:header><ix:resources>{"".join(defined)}</ix:resources></ix:header></div>'


def as_pdf(tables=TABLES):
    pdf = Typesetter(NAME)
    for line in COVER:
        pdf.text(line)
        pdf.down()
    for title, caption, columns, rows in tables:
        pdf.page()
        pdf.title(title, 11)
        pdf.text(caption)
        pdf.columns = [305, 381, 457, 533] if len(columns) > 2 else [423, 533]
        for at in range(0, len(columns), 2) if columns[0][0] else ():
            pdf.put((pdf.columns[at] + pdf.columns[at + 1]) / 2 - 70, columns[at][0], bold=True)
        pdf.down()
        pdf.row("", *(day for _, day, _ in columns), bold=True)
        for label, _, *cells in rows:
            pdf.row(label, *cells)
    return pdf.finish()


FORMS = {
    "report.md": as_markdown,
    "report.html": as_html,
    "tagged.html": lambda tables=TABLES: as_html(tables, tagged=True),
    "report.pdf": as_pdf,
}
