"""An invented creditor's mail while it is written: its sentences, lists and tables, and what each of them means.

In a phrasing, `[a|b]` is either and ` // ` breaks the line. A capital in braces is an amount with the role that ROLES
gives it, {o} a small amount of no account, {0} a nil balance and {N} a count. {c} is the client with a title, {n} the
client's name, {r} the file number, {d} a day, {y} an earlier year, {f} a firm and {g} what was bought.
"""

import re
import textwrap
import tomllib
from decimal import Decimal
from email.message import EmailMessage
from functools import cache
from html import escape
from pathlib import Path
from random import Random

FOLDS = 6
ROLES = {"T": "total", "P": "principal", "I": "interest", "C": "costs", "Z": "payments", "A": "part", "F": "former"}
ROLES |= {"U": "rough", "X": "foreign", "D": "added", "S": "paid_since", "R": "instalment", "B": "offer"}
ROLES |= {"O": "other", "o": "other", "0": "total"}
# The range of each, as a share of the debt.
_SIZES = {"P": (0.3, 0.85), "I": (0.01, 0.3), "C": (0.005, 0.2), "Z": (0.02, 0.25), "A": (0.02, 0.5), "F": (0.6, 3)}
_SIZES |= {"T": (0.9, 2), "U": (0.7, 1.3), "X": (0.1, 8), "D": (0.03, 1), "S": (0.02, 0.3), "R": (0.01, 0.1)}
_SIZES |= {"B": (0.02, 0.7), "O": (0.3, 12), "o": (0.0005, 0.03)}
ACTS = {"doubts": "doubts", "rough": "doubts", "added": "corrects", "since": "corrects", "corrected": "corrects"}
ACTS |= {
    "catch": "doubts",
    "retracts": "corrects",
    "nil": "voids",
    "voids": "voids",
    "foreign": "voids",
    "closed": "voids",
    "cancels": "voids",
    "defers": "defers",
}
ACTS |= {"encloses": "encloses", "accepts": "accepts", "yes": "accepts", "confirms": "confirms", "asks": "asks"}
ACTS |= dict.fromkeys(("refuses", "refuses_total", "disowns"), "refuses") | {"automatic": "noise", "spam": "noise"}
ACTS |= dict.fromkeys(
    ("total", "total_now", "total_with", "worked", "items", "bill", "leads", "part", "tail", "two_debts"), "states"
)
ENDINGS = ("tail", "catch")  # of a sentence that states a total: a harmless one, and one that puts it in doubt
_MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August", "September", "October"]
_GIVEN = ["Anke", "Bodo", "Carla", "Dario", "Elin", "Farid", "Greta", "Hugo", "Ines", "Jonas", "Maja", "Owen", "Zofia"]
_SYLLABLES = ["bar", "den", "fel", "gor", "hol", "kin", "lund", "mar", "nor", "ost", "quist", "ren", "sol", "wick"]
_MONEY = {
    "de": (".", ",", ["{} €", "{} €", "{} EUR", "{} Euro", "EUR {}", "€ {}"]),
    "en": (",", ".", ["£{}", "£{}", "€{}", "EUR {}", "GBP {}", "${}", "{} euros"]),
    "sv": (" ", ",", ["{} kr", "{} kr", "{} kronor", "{} SEK", "SEK {}", "{} EUR"]),
}


class Table(list):
    """Rows of cells, the first of them its header."""


@cache
def phrasings(language: str) -> dict:
    return tomllib.loads((Path(__file__).parent / "mail_phrasings" / f"{language}.toml").read_text("utf-8"))


def _of_fold(known: list[str], fold: int) -> list[str]:
    """Where there are only a few, they are set phrases, and every fold has them."""
    return known[fold::FOLDS] if len(known) > 2 * FOLDS else known


class Draft:
    """Its phrasings all come from one fold, so that a model that has not seen that fold meets them as new."""

    def __init__(self, seed: int, language: str = "") -> None:
        self.chance = chance = Random(seed)
        self.fold, self.language = seed % FOLDS, language or chance.choice(["de", "de", "de", "en", "en", "sv"])
        self.size = 10 ** chance.uniform(1.9, 4.7)
        self._sizes = _SIZES | dict.fromkeys("IC" * self.maybe(0.08), (0.3, 4))  # an old debt is mostly charges
        self.roles: dict[Decimal, str] = {}  # of each amount, which is why no two are equal
        self.acts: list[tuple[str, str]] = []  # each phrasing as it was written, and what it does
        self.last: dict[str, Decimal] = {}
        self.year = 2026
        self._form, self._has_cents = chance.choice(_MONEY[self.language][2]), chance.random() < 0.75
        self._garbled = chance.choice([0, 0, 0, 0.1])  # stands for words that no phrasing and no word list has
        self.name = f"{chance.choice(_GIVEN)} {self.invented().title()}"
        self.reference = chance.choice(["{}-{}", "{} {}/26", "{1}", "{}{}"]).format(
            self.invented()[:2].upper(), chance.randrange(1000, 9_999_999)
        )

    def maybe(self, share: float) -> bool:
        return self.chance.random() < share

    def invented(self) -> str:
        return "".join(self.chance.sample(_SYLLABLES, 2))

    def word(self, kind: str) -> str:
        return self.chance.choice(phrasings(self.language)["words"][kind].split("|"))

    def label(self, kind: str) -> str:
        return self.filled(self.chance.choice(_of_fold(phrasings(self.language)["labels"][kind].split("|"), self.fold)))

    def known(self, kind: str) -> list[str]:
        """Return the phrasings of a kind that its fold has."""
        return _of_fold(phrasings(self.language)[kind].strip("\n").split("\n"), self.fold)

    def amount(self, slot: str, value: Decimal | None = None) -> Decimal:
        """Return a new amount for a slot, or note the role of a given one."""
        gap = 2
        while value is None:
            size = self.size * self.chance.uniform(*self._sizes[slot])
            is_round = self.maybe(0.7 if slot in "UBROZSF" else 0.25) and size > 30
            value = Decimal(round(size, -1) if is_round else f"{size + self.chance.uniform(0.2, 9):.2f}")
            value = None if any(abs(value - other) < gap for other in self.roles) else value
            gap /= 2
        self.roles.setdefault(abs(value), ROLES.get(slot, slot))
        self.last[slot] = value
        return value

    def digits(self, value: Decimal, has_cents: bool = True) -> str:
        thousands, decimal, _ = _MONEY[self.language]
        text = f"{value:,.2f}" if has_cents or value % 1 else f"{value:,.0f}"
        return text.translate({44: thousands, 46: decimal})

    def money(self, value: Decimal) -> str:
        return self._form.format(self.digits(value, self._has_cents))

    def day(self, month: int = 0) -> str:
        form = {"de": "{0:02}.{1:02}.{2}", "en": "{0} {3} {2}", "sv": "{2}-{1:02}-{0:02}"}[self.language]
        month = month or self.chance.randrange(1, 11)
        return form.format(self.chance.randrange(13, 29), month, self.year, _MONTHS[month - 1])

    def filled(self, phrasing: str, total: Decimal | None = None) -> str:
        """Without a given total, {T} is what the phrasing's components or instalments come to, or else new."""
        text = re.sub(r"\[([^]]*)\]", lambda found: self.chance.choice(found[1].split("|")), phrasing)
        text = re.sub(r"[^\W\d]{4,}", lambda found: self.invented() if self.maybe(self._garbled) else found[0], text)
        count, terms = self.chance.choice([3, 6, 10, 12, 18, 24, 36, 48, 60]), []
        for slot in (slot for slot in re.findall(r"{(\w)}", text) if slot in _SIZES and slot != "T"):
            is_product = slot == "P" and not terms and "{N}" in text
            value = self.amount(slot, count * self.last["o"] if is_product else None)
            terms += [-value if slot == "Z" else value] * (slot in "PICZ")
            text = text.replace(f"{{{slot}}}", self.money(value), 1)
        self.last["sum"] = sum(terms, Decimal(0))
        if total is None and len(terms) > 1:
            total = self.last["sum"]
        elif total is None and "{R}" in phrasing and self.maybe(0.6):
            total = count * self.last["R"]
        slots = {
            "T": lambda: self.money(self.amount("T", total)),
            "0": lambda: self.money(self.amount("0", Decimal(0))),
            "N": lambda: str(count),
            "c": lambda: f"{self.word('title')} {self.name}".strip(),
            "n": lambda: self.name,
            "r": lambda: self.reference,
            "d": self.day,
            "y": lambda: str(self.chance.randrange(2017, 2026)),
            "f": lambda: f"{self.invented().title()} { {'de': 'GmbH', 'en': 'Ltd', 'sv': 'AB'}[self.language] }",
            "g": lambda: self.word("goods"),
        }
        return re.sub(r"{(\w)}", lambda found: slots[found[1]](), text).replace(" // ", "\n")

    def say(self, kind: str, total: Decimal | None = None, phrasing: str = "") -> str:
        """Return a phrasing of a kind, filled in."""
        phrasing = phrasing or self.chance.choice(self.known(kind))
        if kind in ENDINGS:
            phrasing = f"{self.chance.choice(self.known('total')).removesuffix('.')}{phrasing}."
        text = self.filled(phrasing, total)
        self.acts.append((text := text[0].upper() + text[1:], ACTS.get(kind, "plain")))
        return text

    def perhaps(self, kind: str, share: float, total: Decimal | None = None) -> list[str]:
        """Return a phrasing of a kind in that share of the cases, or else none."""
        return [self.say(kind, total)] if self.maybe(share) else []

    def joined(self, first: str, second: str) -> str:
        """Return two sentences, at times as one."""
        is_against = dict(self.acts).get(second) in ("doubts", "voids", "corrects") or self.maybe(0.1)
        if not first.endswith(".") or self.maybe(0.6 if is_against else 0.85):
            return f"{first} {second}"
        return f"{first[:-1]}{self.word('but' if is_against else 'and')}{second[0].lower()}{second[1:]}"

    def line(self, kind: str, slot: str, value: Decimal | None = None) -> str:
        """Return a label and its amount."""
        label, money = self.label(kind), self.money(self.amount(slot, value))
        form = self.chance.choice(["{}: {}"] * 5 + ["{} {}", "{}\n\n{}", "** {}: {} **"])
        return form.format(label.upper() if self.maybe(0.15) else label, money)

    def listed(self, rows: list[tuple[str, Decimal]]) -> str | Table:
        """Return labelled amounts as a table, or as the lines of a list."""
        if self.maybe(0.5):
            show = self.chance.choice([self.money, self.digits])
            header = [self.word("item"), self.word("amount")] if self.maybe(0.6) else []
            dated = self.maybe(0.15)
            cells = [[*[self.day()] * dated, label, show(value)] for label, value in rows]
            return Table([[self.word("date")] * (dated and bool(header)) + header, *cells])
        form = self.chance.choice(["{0}: {1}"] * 3 + ["- {0}: {1}", "{0} {1}", "{1} {0}", "{2}. {0}: {1}"])
        return "\n".join(form.format(label, self.money(value), at) for at, (label, value) in enumerate(rows, 1))

    def as_text(self, blocks: list) -> str:
        width = self.chance.choice([72, 1000])

        def laid_out(block: str | Table) -> str:
            if not isinstance(block, Table):
                return "\n".join(textwrap.fill(line, width) for line in block.split("\n"))
            rows = [row for row in block if row]
            widths = [max(len(row[at]) for row in rows) + 3 for at in range(len(rows[0]))]
            return "\n".join(row[0].ljust(widths[0]) + "".join(map(str.rjust, row[1:], widths[1:])) for row in rows)

        return "\n\n".join(map(laid_out, blocks)) + "\n"

    def as_mail(self, subject: str, blocks: list, files: list[list], quoted: str) -> bytes:
        mail = EmailMessage()
        mail["From"], mail["To"] = f"{self.invented().title()} <post@{self.invented()}.example>", "desk@advice.example"
        mail["Subject"], mail["Date"] = " ".join(subject.split()), "Mon, 09 Nov 2026 10:00:00 +0100"
        if not quoted and self.maybe(0.5 if any(isinstance(block, Table) for block in blocks) else 0.1):
            mail.set_content(_as_html(blocks), "html", cte="8bit")
        else:
            history = f"\n{self.word('wrote')}\n{textwrap.indent(quoted, '> ')}\n" if quoted else ""
            mail.set_content(self.as_text(blocks) + history, cte="8bit")
        for number, file in enumerate(files):
            if isinstance(file[-1], Table) and self.maybe(0.4):
                text, ending = "\n".join(";".join(row) for row in file[-1] if row), "csv"
            else:
                text, ending = (_as_html(file), "html") if self.maybe(0.3) else (self.as_text(file), "txt")
            mail.add_attachment(text.encode(), "application", "octet-stream", filename=f"{number}.{ending}")
        return mail.as_bytes()


def _as_html(blocks: list) -> str:
    def tagged(block: str | Table) -> str:
        if not isinstance(block, Table):
            return f"<p>{escape(block).replace(chr(10), '<br>')}</p>"
        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in block if row)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"

    return f"<html><meta charset=utf-8><body>{''.join(map(tagged, blocks))}</body></html>"
