"""A housing co-operative's table of loans, which adds up to the debt in its balance sheet."""

from typing import TYPE_CHECKING

from invented.layouts import Table
from invented.world import LANGUAGES, SV, Figure, Line, When, data, digits, names_in

if TYPE_CHECKING:
    from invented.reports import Report


def loan_table(report: "Report") -> Table:
    """Return the table, and add lines for each loan, its rate, and each lender with several loans."""
    chance, spec, now = report.chance, report.spec["loans"], When(report.now.year, months=0)
    dates, count = [now, now.years_back()][: chance.choice([1, 2, 2])], chance.randint(2, 6)
    lenders = chance.choices(chance.sample(spec["lenders"], chance.randint(1, 3)), k=count)
    weights, months = [chance.uniform(1, 3) for _ in lenders[1:]], chance.sample(range(12), count)
    balances, debt = {}, report.books.accounts["debt"]
    for when in dates:
        short, long = (report.books.value(key, when._replace(months=12)) for key in ("debt_short", "debt_long"))
        rest = [round(long * weight / sum(weights)) for weight in weights[1:]]
        balances[when] = [short, long - sum(rest), *rest]  # the first loan is reset within a year
    rows, total = [], report.line(debt, "")
    for at, lender in enumerate(lenders):
        year, rate = now.year + (chance.randint(2, 6) if at else 1), round(chance.uniform(0.6, 4.9), 2)
        amounts = {when: Figure(balances[when][at], (balances[when][at],), 1) for when in dates}
        reset = f"{year}-{months[at] + 1:02}-{chance.choice([1, 15, 28]):02}"
        figures = [digits(amounts[when].value, 0, SV) for when in dates]
        rows.append([lender, f"{digits(rate, 2, SV)} %", reset, *figures])
        wording = names_in(spec["only" if lenders.count(lender) == 1 else "dated"])
        month = [names[months[at]] for names in names_in(data("words")["calendar"]["months"])]
        slots = {"bank": lender.split()[0], "year": year, "date": reset}
        part = [[name.format(month=month[one], **slots) for name in wording[one]] for one in LANGUAGES]
        loan = Line("loan", names_in(spec["amount"]), "money", amounts, 1, True, "loan", part, "loans", total)
        rates = {now: Figure(rate, (rate,), 0.01)}
        report.lines["loan", reset] = loan
        report.lines["rate", reset] = Line("rate", names_in(spec["rate"]), "percent", rates, rate, True, "loan", part)
    for lender in dict.fromkeys(lenders):
        owed = {when: [balances[when][at] for at in range(count) if lenders[at] == lender] for when in dates}
        figures = {when: Figure(sum(some), tuple(some), 1) for when, some in owed.items()}
        names, part = names_in(spec["lender"]), [[lender.split()[0]]] * 3
        line = Line("lent", names, "money", figures, total.typical / 2, True, "lender", part, "lenders", total)
        if len(set(lenders)) > 1:
            report.lines["lent", lender] = line
    for key, label, share in (("debt", "totals", 0.7), ("debt_short", "short", 0.5), ("debt_long", "long", 0.3)):
        if chance.random() < share:
            sums = [report.cell(report.books.accounts[key], when._replace(months=12), "", 1, 0) for when in dates]
            rows.append([report.pick(spec[label]), "", "", *(digits(one, 0, SV) for one in sums)])
    header = [*map(report.pick, spec["header"]), *(f"{when.year}-12-31" for when in dates)]
    return Table([], header, rows)
