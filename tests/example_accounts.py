"""An invented company's annual report for any year, as Markdown or as a PDF. Every figure in it ties."""

import random

from typeset import Typesetter

NAME = "Harrowgate Instruments Inc."
SEGMENTS = ("Sensors", "Software")


def books(year, seed):
    """Return a year's figures, in thousands. Those of one year are the same in each report."""
    draw = random.Random(f"{seed} {year}").randint
    b = {"Sensors": draw(50_000, 59_000), "Software": draw(21_000, 29_000), "Services": draw(11_000, 14_000)}
    b["Revenue"] = b["Sensors"] + b["Software"]
    b["Products"], b["Sensor services"] = b["Revenue"] - b["Services"], draw(3_000, 6_000)
    b |= {"Cost of sales": draw(41_000, 45_000), "Research": draw(7_000, 9_000), "Selling": draw(9_100, 12_000)}
    b |= {"Interest income": draw(300, 900), "Interest expense": draw(1_100, 1_900), "Income tax": draw(1_000, 1_900)}
    b["Gross profit"] = b["Revenue"] - b["Cost of sales"]
    b["Operating income"] = b["Gross profit"] - b["Research"] - b["Selling"]
    b["Before tax"] = b["Operating income"] + b["Interest income"] - b["Interest expense"]
    b["Net income"] = b["Before tax"] - b["Income tax"]
    b |= {"Cash": draw(8_000, 15_000), "Receivables": draw(11_000, 16_000), "Plant": draw(31_000, 39_000)}
    b |= {"Raw": draw(2_000, 4_000), "Work": draw(1_000, 2_000), "Finished": draw(4_000, 6_000)}
    b["Inventories"] = b["Raw"] + b["Work"] + b["Finished"]
    b["Current"] = b["Cash"] + b["Receivables"] + b["Inventories"]
    b["Assets"] = b["Current"] + b["Plant"]
    b |= {"Payables": draw(6_000, 9_000), "Debt": draw(17_000, 22_000), "Stock": 12_500}
    b["Liabilities"] = b["Payables"] + b["Debt"]
    b["Equity"] = b["Assets"] - b["Liabilities"]
    b["Retained"] = b["Equity"] - b["Stock"]
    return b | {"Depreciation": draw(3_000, 4_000), "Working": -draw(400, 990), "Capex": -draw(4_100, 6_000)}


def with_flows(year, seed):
    b = books(year, seed)
    b["Opening"], b["Operating"] = books(year - 1, seed)["Cash"], b["Net income"] + b["Depreciation"] + b["Working"]
    b["Change"] = b["Cash"] - b["Opening"]
    return b | {"Financing": b["Change"] - b["Operating"] - b["Capex"]}


def printed(value):
    return f"({-value:,})" if value < 0 else f"{value:,}"


def parts(year, seed):
    """Return the report as titles, sentences and tables, of which each is a list of rows with the headers first."""
    now, last = with_flows(year, seed), with_flows(year - 1, seed)

    def table(when, *rows):
        lines = ((label, key and [printed(one[key]) for one in (now, last)]) for label, key in rows)
        return [["", f"{when} {year}", f"{when} {year - 1}"], *([label, *(cells or ())] for label, cells in lines)]

    def changed(label, key):
        change = now[key] - last[key]
        return [label, *map(printed, (now[key], last[key], change)), f"{100 * change / last[key]:.1f}%"]

    def across(label, *values):
        return [label, *map(printed, (*values, sum(values)))]

    def million(value):
        return f"${abs(value) / 1000:.1f} million"

    services = now["Sensor services"], now["Services"] - now["Sensor services"]
    growth = abs(100 * now["Revenue"] / last["Revenue"] - 100)
    moved = "increased" if now["Revenue"] > last["Revenue"] else "decreased"
    return [
        "Item 7. Management's Discussion and Analysis",
        f"Revenue {moved} {growth:.1f}% to {million(now['Revenue'])} in {year} "
        f"from {million(last['Revenue'])} in {year - 1}. Gross profit was {million(now['Gross profit'])} in {year}.",
        [
            ["", str(year), str(year - 1), "Change", "% change"],
            *map(changed, ("Sensors", "Software", "Total revenue"), (*SEGMENTS, "Revenue")),
            changed("Cost of sales", "Cost of sales"),
        ],
        "Consolidated Statements of Income",
        table(
            "",
            *((key, key) for key in ("Revenue", "Cost of sales", "Gross profit")),
            ("Research and development", "Research"),
            ("Selling and administrative", "Selling"),
            *((key, key) for key in ("Operating income", "Interest income", "Interest expense")),
            ("Income before income taxes", "Before tax"),
            ("Income tax expense", "Income tax"),
            ("Net income", "Net income"),
        ),
        "Consolidated Balance Sheets",
        table(
            "Dec 31,",
            ("Current assets:", None),
            ("Cash and cash equivalents", "Cash"),
            ("Accounts receivable", "Receivables"),
            ("Inventories", "Inventories"),
            ("Total current assets", "Current"),
            ("Property, plant and equipment, net", "Plant"),
            ("Total assets", "Assets"),
            ("Accounts payable", "Payables"),
            ("Long-term debt", "Debt"),
            ("Total liabilities", "Liabilities"),
            ("Common stock", "Stock"),
            ("Retained earnings", "Retained"),
            ("Total equity", "Equity"),
            ("Total liabilities and equity", "Assets"),
        ),
        "Consolidated Statements of Cash Flows",
        table(
            "",
            ("Net income", "Net income"),
            ("Depreciation", "Depreciation"),
            ("Changes in working capital", "Working"),
            ("Net cash provided by operating activities", "Operating"),
            ("Purchases of property and equipment", "Capex"),
            ("Net cash used in investing activities", "Capex"),
            ("Net repayment of debt", "Financing"),
            ("Net cash used in financing activities", "Financing"),
            ("Net change in cash and cash equivalents", "Change"),
            ("Cash and cash equivalents at beginning of year", "Opening"),
            ("Cash and cash equivalents at end of year", "Cash"),
        ),
        "Note 1. Inventories",
        table(
            "Dec 31,",
            *zip(("Raw materials", "Work in process", "Finished goods"), ("Raw", "Work", "Finished"), strict=True),
            ("Total inventories", "Inventories"),
        ),
        "Note 2. Segments",
        [
            [f"Year ended Dec 31, {year}", *SEGMENTS, "Total"],
            across("Products", *(now[name] - part for name, part in zip(SEGMENTS, services, strict=True))),
            across("Services", *services),
            across("Total revenue", *(now[name] for name in SEGMENTS)),
        ],
        "Note 3. Useful lives",
        [["", "Shortest", "Longest"], ["Buildings", "25", "40"], ["Machines", "4", "11"], ["Vehicles", "3", "6"]],
    ]


def markdown(year=2024, seed=0, name=NAME):
    lines = [f"# {name}", f"Annual report for the year ended December 31, {year}"]
    for part in parts(year, seed):
        if isinstance(part, str):
            lines.append(part if part.endswith(".") else f"## {part}")
        else:
            rows = [part[0], ["---"] * len(part[0]), *(row + [""] * (len(part[0]) - len(row)) for row in part[1:])]
            lines += ["(In thousands of dollars)", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join(lines) + "\n"


def misprinted(text, under, label, change, column=1):
    """Return Markdown with one cell changed: the first under a title that has a label. Also give the new figure."""
    start = text.index(f"| {label} |", text.index(under))
    cells = text[start : (end := text.index("\n", start))].split("|")
    cell = cells[column + 1].strip()
    value = int(cell.strip("()").replace(",", "")) * (-1 if cell[0] == "(" else 1)
    cells[column + 1] = f" {(figure := printed(value + change))} "
    return text[:start] + "|".join(cells) + text[end:], figure


def pdf(year=2024, misprints=None):
    page = Typesetter()
    page.title(NAME)
    page.text(f"Annual report for the year ended December 31, {year}")
    for part in parts(year, 0):
        if isinstance(part, str):
            if part.startswith(("Consolidated", "Note 1")):
                page.page()
            (page.text if part.endswith(".") else page.title)(part)
            continue
        page.text("(In thousands of dollars)")
        for at, (label, *cells) in enumerate(part):
            is_bold = not at or label.startswith("Total")
            page.put(60, label, bold=is_bold)
            for x, cell in zip((330, 400, 470, 540)[-len(cells) :], cells, strict=False):
                page.put(x, (misprints or {}).get(cell, cell).strip(), bold=is_bold, right=True)
            page.down()
        page.down()
    return page.finish()
