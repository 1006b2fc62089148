"""A small business's spreadsheets: figures by month, a ledger of purchases, and a budget beside the outcome."""

from collections import defaultdict
from pathlib import Path
from random import Random

from invented.layouts import write_csv
from invented.world import EN, SV, Figure, Line, When, World, data, names_in, records_in


class Sheet:
    def __init__(self, folder: Path, language: int, chance: Random) -> None:
        self.path, self.language, self.chance, self.spec = folder / "sheet.csv", language, chance, data("sheets")
        self.now = When(chance.randint(2019, 2025), chance.choice([1, 2, 4, 4])).to_date
        self.months = [When.of_month(self.now.year, month + 1) for month in range(self.now.months)]
        self.currency, self.labels, self.lines = ("USD", "SEK", "EUR")[language], {}, []
        size = chance.uniform(0.5, 2) * (10 if language == SV else 1)
        self.income, self.costs, self.totals = (self.read(kind, size) for kind in ("income", "costs", "totals"))
        self.income, self.costs = chance.sample(self.income, 3), chance.sample(self.costs, chance.randint(5, 8))

    def read(self, kind: str, size: float) -> list[Line]:
        lines = []
        for key, typical, labels, names in records_in(self.spec[kind]):
            self.labels[key] = self.pick(labels)
            lines.append(Line(key, names_in(names), typical=size * int(typical) * self.now.months, table=kind))
        self.lines += lines
        return lines

    def pick(self, text: str) -> str:
        return self.chance.choice(names_in(text, " / ")[self.language])

    def draw(self, line: Line, months: int) -> int:
        return round(line.typical * months / self.now.months * self.chance.uniform(0.7, 1.3))

    def monthly(self) -> World:
        (income, costs, profit), has_totals = self.totals, self.chance.random() < 0.7
        for total, terms in ((income, self.income), (costs, self.costs)):
            for line in terms:
                line.figures, line.total = {when: _printed(self.draw(line, 1)) for when in self.months}, total
            total.figures = {when: _added([line.figures[when] for line in terms], has_totals) for when in self.months}
        if has_totals:
            gaps = {when: income.figures[when].value - costs.figures[when].value for when in self.months}
            profit.figures = {when: _printed(gap) for when, gap in gaps.items()}
        else:
            self.lines = [line for line in self.lines if line not in self.totals]
        shown = [*self.income, income, *self.costs, costs, profit] if has_totals else self.income + self.costs
        names, is_named = names_in(data("words")["calendar"]["months"])[self.language], self.chance.random() < 0.6
        form = "{name:.3} {year}" if is_named else "{year}-{month:02}"
        header = [form.format(name=names[one.month - 1], year=one.year, month=one.month) for one in self.months]
        is_turned = self.chance.random() < 0.4
        rows = [[f"{self.pick(self.spec['headers']['month' if is_turned else 'item'])} ({self.currency})", *header]]
        rows += [[self.labels[line.key], *(line.figures[when].value for when in self.months)] for line in shown]
        for line in shown:
            for when, months in self.spans():
                line.figures[when] = _added([line.figures[month] for month in months], False)
        return self.world([list(row) for row in zip(*rows, strict=True)] if is_turned else rows)

    def ledger(self) -> World:
        vendors, paid = self.chance.sample(self.spec["vendors"], 7), names_in(self.spec["paid"])
        total, typical = self.totals[1], self.costs[0].typical
        vendors = [Line("paid", paid, "money", {}, typical, False, "vendor", [[one]] * 3, "paid") for one in vendors]
        self.lines = [line for line in self.lines if line.table == "costs"] + [total, *vendors]
        rows, entries = [], defaultdict(list)
        for line in self.costs[:5]:
            usual = self.chance.sample(vendors[2:], 2)
            for month in self.chance.choices(self.months, k=self.chance.randint(3, 7)):
                vendor, cents = self.chance.choice(usual), self.chance.randrange(100) * (self.language != SV)
                amount, day = round(self.draw(line, 1) + cents / 100, 2), self.chance.randint(1, 28)
                written = f"{amount:.2f}".replace(".", "." if self.language == EN else ",")
                rows.append(
                    [f"{month.year}-{month.month:02}-{day:02}", self.labels[line.key], vendor.part[EN][0], written]
                )
                line.total = vendor.total = total
                for when in [month, *(when for when, months in self.spans() if month in months)]:
                    for one in (line, vendor, total):
                        entries[one, when].append(amount)
        for (line, when), amounts in entries.items():
            line.figures[when] = Figure(round(sum(amounts), 2), tuple(amounts), 1 if self.language == SV else 0.01)
        header = names_in(self.spec["headers"]["ledger"])[self.language]
        return self.world([[*header[:3], f"{header[3]} ({self.currency})"], *sorted(rows)])

    def budget(self) -> World:
        self.now, total, is_dated = When(self.now.year), self.totals[1], self.chance.random() < 0.6
        plans = {
            line: Line(line.key, line.names, "money", {}, line.typical, False, "budget", [["budget"]] * 3, "plan")
            for line in [*self.costs, total]
        }
        for line in self.costs:
            line.figures, line.total = {self.now: _printed(self.draw(line, 12))}, total
            plans[line].figures, plans[line].total = {self.now: _printed(round(self.draw(line, 12), -2))}, plans[total]
        for one, terms in ((total, self.costs), (plans[total], [plans[line] for line in self.costs])):
            one.figures = {self.now: _added([line.figures[self.now] for line in terms], True)}
        self.lines = [line for line in self.lines if line.table == "costs"] + [total, *plans.values()]
        header = [
            f"{name} {self.now.year}" if is_dated else name
            for name in names_in(self.spec["headers"]["budget"])[self.language]
        ]
        rows = [[f"{self.pick(self.spec['headers']['item'])} ({self.currency})", *header]]
        for line, plan in plans.items():
            planned, actual = plan.figures[self.now].value, line.figures[self.now].value
            rows.append([self.labels[line.key], planned, actual, actual - planned])
        width = self.chance.choice([3, 3, 4])
        return self.world([row[:width] for row in rows], is_dated)

    def spans(self) -> list[tuple[When, list[When]]]:
        """Return each quarter and the whole period, with their months."""
        quarters = {
            When(self.now.year, at // 3 + 1, 3): self.months[at : at + 3] for at in range(0, len(self.months), 3)
        }
        return list((quarters | {self.now: self.months}).items())

    def world(self, rows: list[list], is_dated: bool = True) -> World:
        write_csv(rows, self.path, "," if self.language == EN else ";")
        entity = names_in(self.spec["entity"])
        return World([self.path], self.now, self.lines, self.language, self.currency, entity, is_dated)


def _printed(value: float) -> Figure:
    return Figure(value, (abs(value),), 1)


def _added(terms: list[Figure], is_printed: bool) -> Figure:
    value = sum(term.value for term in terms)
    return _printed(value) if is_printed else Figure(value, tuple(one for term in terms for one in term.printed))
