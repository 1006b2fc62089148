"""Prints invented books as a report, and keeps what it printed.

A spec's `sections` may each have a `title`, a `level`, a `chance` of being there, `text`, and `rows` under `columns`.
With `each`, a section is repeated for every segment; `part` gives it to the parent company, and `only` to one kind of
report. Text is "English | Swedish | German", with " / " between alternatives. In a sentence, {key} is a figure,
{key@last} last year's, {key@ytd} the year to date's, {key@change} the growth in percent, and <up/down> follows the
first figure. A row is "key", "-key" for a cost, "key=Another label", "key*" for one for each segment, or "#Subheading".
A section with `styles` is only in reports of those styles, a `heading` stands over its one column in place of a period,
and `items` are listed under a `header`, each with a year drawn from `years`.
"""

import re
from calendar import monthrange
from collections import Counter
from pathlib import Path
from random import Random

from invented.books import BUDGET, PARENT, Account, Books, calculate
from invented.equity import equity_table
from invented.layouts import Block, Table, Title
from invented.loans import loan_table
from invented.world import DE, EN, SV, Figure, Line, Names, When, World, data, digits, names_in, twists_in

_DECIMALS = {"percent": 1, "per_share": 2, "times": 2}
_UNSAID = 0.15  # the share of sentences that a report leaves out


class Report:
    def __init__(self, spec: str, language: int, is_interim: bool, chance: Random) -> None:
        self.spec, self.language, self.chance = data(spec), language, chance
        year = chance.randint(2015, 2025)
        self.now = When(year, chance.choice([1, 2, 2, 3, 3, 4]), 3) if is_interim else When(year)
        self.currency, self.scale = self.spec.get("currency") or ("USD", "SEK", "EUR")[language], self.draw("scales")
        self.decimals = int(self.scale == 10**6 and chance.random() < 0.5)
        size = 2 ** chance.uniform(*self.spec["sizes"]) * (0.1 if self.scale == 1000 else 1)
        every = list(zip(*names_in(self.spec.get("segments", "")), strict=True))
        every = chance.sample(every, chance.randint(3, 5)) if every else []
        self.segments: dict[str, Names] = {one[language]: [[name, one[language]] for name in one] for one in every}
        segments = list(self.segments)[1:]  # the company lacks the first
        self.kind, self.twists = "interim" if is_interim else "annual", twists_in(spec)
        self.sections = [
            one
            for one in self.spec["sections"]
            if language in one.get("languages", [language]) and one.get("only", self.kind) == self.kind
        ]
        self.books = Books(spec, self.now, size, self.scale / 10**self.decimals, segments, chance)
        self.company = self.pick(self.spec["companies"])
        self.style, self.is_signed = chance.randrange(6), chance.random() < (0.3 if language == EN else 0.75)
        self.labels = {key: chance.choice(one.labels[language] or [""]) for key, one in self.books.accounts.items()}
        self.uses = Counter(label for one in self.books.accounts.values() for label in set(one.labels[language]))
        self.lines: dict[tuple[str, str], Line] = {}
        self.notes = 1

    def draw(self, key: str):
        return self.chance.choice(self.spec[key])

    def pick(self, text: str) -> str:
        return self.chance.choice(names_in(text, " / ")[self.language] or [""])

    def word(self, key: str) -> str:
        """Return this report's own choice among the ways to print something."""
        choices = names_in(data("words")["printed"][key], " / ")[self.language]
        return choices[self.style % len(choices)]

    def title(self) -> Title:
        return Title(self.fill(self.pick(self.spec[self.kind])), 1)

    def whole(self) -> list[Block]:
        blocks = [self.title(), self.fill(self.word(f"{self.kind}_cover"))]
        for section in self.sections:
            if self.chance.random() < section.get("chance", 1) and self.style in section.get("styles", [self.style]):
                for part in self.books.segments if section.get("each") else [section.get("part", "")]:
                    blocks += self.section(section, part)
        return blocks

    def one_table(self) -> list[Block]:
        tables = [one for one in self.sections if one.get("rows", "").count(";") > 3]
        section = self.chance.choice([one for one in tables if not {"each", "part", "heading"} & one.keys()])
        self.company = ""  # a table does not say whose it is
        return self.section(section | {"text": "", "rows": ";".join(section["rows"].split(";")[:13])})

    def few_sentences(self) -> list[Block]:
        texts = [one["text"] for one in self.sections if "text" in one and not {"each", "part"} & one.keys()]
        rows = [row for text in texts for row in _rows_of(text)]
        chosen = sorted(self.chance.sample(range(len(rows)), self.chance.randint(6, 10)))
        return [self.title(), " ".join(filter(None, (self.sentence(rows[at], "") for at in chosen)))]

    def section(self, section: dict, part: str = "") -> list[Block]:
        title = self.fill(self.pick(section.get("title", "")), part)
        self.notes += "{note}" in section.get("title", "")
        blocks = [Title(title, section.get("level", 2))] if title else []
        rows = [row for row in _rows_of(section.get("text", "")) if self.chance.random() > _UNSAID]
        said = list(filter(None, (self.sentence(row, part) for row in rows)))
        blocks += [" ".join(said[at : at + 3]) for at in range(0, len(said), 3)]
        if section.get("columns") == "loans":
            blocks.append(loan_table(self))
        elif section.get("columns") == "equity":
            blocks.append(equity_table(self))
        elif "items" in section:
            blocks.append(self.listing(section))
        elif "rows" in section and (table := self.table(section, part)).rows:
            blocks.append(table)
        return blocks

    def listing(self, section: dict) -> Table:
        items = self.chance.sample(
            names_in(section["items"].replace("\n", " "), " / ")[self.language], self.chance.randint(3, 9)
        )
        rows = [[item, str(self.now.year + self.chance.randint(*section["years"]))] for item in items]
        return Table([], [*map(self.pick, section["header"])], rows)

    def fill(self, text: str, part: str = "", when: When | None = None) -> str:
        year, quarter, months, _ = when = when or self.now
        words = {key: names_in(names)[self.language] for key, names in data("words")["calendar"].items()}
        slots = {"year": year, "next": year + 1, "before": year - 1, "q": quarter, "day": _last_day(when)}
        slots |= {"mm": f"{3 * quarter:02}", "month": words["months"][3 * quarter - 1], "n": months}
        slots |= {"first": words["months"][max(0, 3 * quarter - max(months, 1))], "nth": words["nth"][quarter - 1]}
        slots |= {"m1": f"{3 * quarter - months + 1:02}", "length": words["lengths"][months // 3 - 1]}
        slots |= {"mon": slots["month"][:3], "fir": slots["first"][:3], "company": self.company, "note": self.notes}
        if "{period}" in text:
            slots["period"] = self.fill(self.word("in_quarter" if months == 3 else "in_year"))
        return text.format(segment=part, built=self.chance.randint(1928, 2012), **slots)

    def sentence(self, alternatives: str, part: str) -> str:
        text = self.pick(alternatives)
        cells = [cell for cell in re.findall(r"{(\w+)@?(\w*)}", text) if cell[0] in self.books.accounts]
        if any(self.lacks(key) or (how == "ytd" and self.now.to_date == self.now) for key, how in cells):
            return ""
        for at, (key, how) in enumerate(cells):
            account = self.books.accounts[key]
            new, old = (self.books.value(key, when, part) for when in (self.now, self.now.years_back()))
            if not at:
                text = re.sub(r"<(.*?)/(.*?)>", r"\1" if new >= old else r"\2", text)
            when = {"last": self.now.years_back(), "ytd": self.now.to_date}.get(how, self.now)
            if how == "change":
                said = self.percent(digits(abs(100 * (new / (old or 1) - 1)), self.style % 2, self.language))
            else:
                said = self.in_prose(account, when, part)
            text = text.replace(f"{{{key}{'@' * bool(how)}{how}}}", said, 1)
        return self.fill(text, part)

    def lacks(self, key: str) -> bool:
        return key in self.books.lacking or not self.books.value(key, self.now)

    def percent(self, number: str) -> str:
        return self.word("percent").format(number)

    def in_prose(self, account: Account, when: When, part: str) -> str:
        scale, decimals = self.scale, self.decimals
        if account.unit == "money" and scale > 1 and abs(value := self.books.value(account.key, when, part)) > 2e6:
            scale, decimals = (10**9, 2) if value > 2e9 and self.style % 2 else (10**6, int(scale == 1000) or decimals)
        number = self.cell(account, when, part, scale, decimals)
        text = digits(number, self.places(account, decimals), self.language)
        if account.unit in ("money", "per_share"):
            return self.word(f"prose_{scale if account.unit == 'money' else 1}").format(text).replace("$-", "-$")
        return self.percent(text) if account.unit == "percent" else text

    def places(self, account: Account, decimals: int) -> int:
        return decimals if account.unit == "money" else _DECIMALS.get(account.unit, 0) + ("fine" in account.flags)

    def cell(self, account: Account, when: When, part: str, scale: int, decimals: int) -> float:
        """Return a figure as it is printed, and note that the report gives it."""
        scale, places = scale if account.unit == "money" else 1, self.places(account, decimals)
        number = round(self.books.value(account.key, when, part) / scale, places)
        figure, figures = Figure(number * scale, (abs(number),), scale / 10**places), self.line(account, part).figures
        if number and figure.step <= figures.get(account.period(when), figure).step:
            figures[account.period(when)] = figure
        return number

    def line(self, account: Account, part: str) -> Line:
        if (account.key, part) not in self.lines:
            names, label = [list(some) for some in account.names], self.labels[account.key]
            is_clear = self.uses[label] == 1 and "terse" not in account.flags
            if is_clear and names[self.language] and not re.search(r"[,(%/]", label):
                is_kept = self.language == DE or label[1].isupper()
                names[self.language].append(label if is_kept else label[0].lower() + label[1:])
            typical = self.books.plausible(account.key, part)
            line = Line(account.key, names, account.unit, {}, typical, "balance" in account.flags)
            if part:
                line.part_kind = "segment" if part in self.segments else part
                line.part = self.segments.get(part, [[part]] * 3)
            self.lines[account.key, part] = line
        return self.lines[account.key, part]

    def columns(self, kind: str, part: str) -> list[tuple[str, str, When, str]]:
        """Return each column's upper heading, heading, period and part."""
        now, is_interim = self.now, self.now.months == 3
        periods = [now, now.years_back()]
        if kind.endswith("dates"):
            periods = [now, When(now.year - 1)] + [now.years_back()] * (now.quarter < 4 and kind == "dates")
            periods = [when._replace(months=0) for when in periods]
        elif kind == "now":
            periods = [now]
        elif kind == "history":
            periods = [(now.quarters_back if is_interim else now.years_back)(n) for n in range(4 + self.style % 2)]
        elif kind == "to_date":
            periods = [now.to_date, now.to_date.years_back()]
        elif kind == "periods" and is_interim:
            periods += [now.to_date, now.to_date.years_back()] * (now.quarter > 1)
            periods += [When(now.year - 1)] * (self.language == SV and now.quarter < 4)
        elif kind == "periods" and self.language == EN:
            periods.append(now.years_back(2))
        if kind == "segments":
            return [("", one or self.word("total"), now, one) for one in [*self.books.segments, ""]]
        if kind.startswith("group") and self.language == SV:
            entities = [(self.word("group"), ""), (self.word("parent"), PARENT)]
            return [(name, self.heading(when, True)[1], when, one) for name, one in entities for when in periods]
        if kind == "budget":
            named = [("actual", now, ""), ("budget", now, BUDGET), ("actual", now.years_back(), "")]
            return [("", f"{self.word(name)} {when.year}", when, one) for name, when, one in named]
        is_flat = kind == "history" or not is_interim
        return [(*self.heading(when, is_flat), when, part) for when in periods]

    def heading(self, when: When, is_flat: bool) -> tuple[str, str]:
        kind = {0: "date", 3: "quarter", 12: "year"}.get(when.months, "to_date")
        if is_flat or kind == "date" or self.style < 2:
            return "", self.fill(self.word(f"column_{kind}"), when=when)
        return self.fill(self.word(f"over_{kind}"), when=when), str(when.year)

    def table(self, section: dict, part: str) -> Table:
        columns = self.columns(self.chance.choice(section.get("columns", "periods").split()), part)
        scale, rows, name = section.get("scale", self.scale), [], f"{section['rows']} {part}"
        for row in (row.strip() for row in section["rows"].split(";")):
            if row.startswith("#"):
                rows += [[label]] if (label := self.pick(row[1:])) else []
                continue
            minus, key, by_segment, label = re.fullmatch(r"(-?)(\w+)(\*?)=?(.*)", row, re.DOTALL).groups()
            if self.lacks(key):
                continue
            account, sign = self.books.accounts[key], -1 if minus and (self.is_signed or "signed" in section) else 1
            for segment in self.books.segments if by_segment else [""]:
                cells = [segment or (self.pick(label) if label else self.labels[key])]
                if "scale" in section and account.unit == "money":
                    cells[0] += self.word("in_thousands")
                for _, _, when, one in columns:
                    number = sign * self.cell(account, when, segment or one, scale, self.decimals)
                    cells.append(self.in_table(number, account, cells[0]))
                    line = self.line(account, segment or one)
                    line.table = line.table or name
                rows.append(cells)
        corner = "" if "scale" in section or "unscaled" in section else self.word(f"corner_{scale}")
        if columns[0][1] in self.books.segments:
            corner = f"{self.heading(self.now, True)[1]}, {corner}"
        if "heading" in section:
            return Table([], [corner, self.pick(section["heading"])], rows)
        over = [column[0] for column in columns]
        return Table(over if any(over) else [], [corner, *(column[1] for column in columns)], rows)

    def in_table(self, number: float, account: Account, label: str) -> str:
        text = digits(abs(number), self.places(account, self.decimals), self.language)
        text = "$" * (account.unit == "per_share" and self.language == EN) + text
        text += "%" * (account.unit == "percent" and "%" not in label)
        return text if number >= 0 else f"({text})" if self.language == EN else f"-{text}"

    def world(self, path: Path) -> World:
        """Return what the report gives, what follows from it, and what it surely lacks."""
        accounts, printed = self.books.accounts, {key for (key, _), line in self.lines.items() if line.figures}
        periods = sorted({when for line in self.lines.values() for when in line.figures})
        parts = [*self.segments, BUDGET] + [PARENT] * bool(self.segments)
        for part in ["", *parts]:
            for account in accounts.values():
                for when in periods if account.operands else []:
                    self.derive(account, when, part)

        def is_lacking(key: str) -> bool:
            return (
                key not in printed
                and "implied" not in accounts[key].flags
                and all(map(is_lacking, accounts[key].operands))
            )

        lacking = [self.line(account, "") for key, account in accounts.items() if is_lacking(key)]
        drawn = [account for account in accounts.values() if account.key in printed and not account.operands]
        drawn = [account for account in drawn if account.unit == "money" and not self.line(account, "").is_outlook]
        for part in parts:
            some = drawn[:1] + self.chance.sample(drawn, min(2, len(drawn)))
            lacking += [self.line(account, part) for account in some]
        for (key, part), line in self.lines.items():
            totals = [(one.key, part) for one in accounts.values() if one.is_sum and key in one.operands]
            line.total = self.lines.get((key, "") if line.part_kind == "segment" else next(iter(totals), None))
        lines = [line for line in self.lines.values() if line.figures or (line in lacking and line.typical)]
        lines = [line for line in lines if any(line.names)]
        entity = [[self.company] * bool(self.company) + names for names in names_in(self.spec["entity"])]
        return World([path], self.now, lines, self.language, self.currency, entity, twists=self.twists)

    def derive(self, account: Account, when: When, part: str) -> None:
        """Note a line that is not printed, if all that it is calculated from is."""
        known, printed = dict.fromkeys(account.operands, 0.0), []
        for key in account.operands:
            operand, line = self.books.accounts[key], self.lines.get((key, part))
            if figure := line and line.figures.get(operand.period(when)):
                known[key], printed = figure.value, [*printed, *figure.printed]
            elif operand.operands or key not in self.books.lacking:
                return
        if sum(map(bool, known.values())) > 1 and (value := calculate(account, known, when)):
            self.line(account, part).figures.setdefault(account.period(when), Figure(value, tuple(printed)))


def _rows_of(text: str) -> list[str]:
    return [row for row in text.replace("\n ", " ").splitlines() if row.strip()]


def _last_day(when: When) -> int:
    return monthrange(when.year, 3 * when.quarter)[1]
