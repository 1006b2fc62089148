"""Which statements are of one debt. A debt is a creditor, a client and a file number, and a mail may lack any of them.

Statements are placed in a fixed order, so the debts are the same in whatever order mails come.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from enum import IntEnum
from functools import cache
from typing import NamedTuple, TypeVar

from tieout.intake.results import CLAIM
from tieout.intake.search import folded
from tieout.jobs.extract.loading import built_in
from tieout.jobs.extract.values import same_person

T = TypeVar("T")
LONGEST_KEY = 200  # an index entry has a limit
UNNAMED = "#"  # starts the key of a party that a statement does not name
BORN = "/"  # in a debtor's key, between the name and the date of birth


@dataclass(slots=True)
class Entry:
    """A row of the table `claims`, which explains each column."""

    item_id: int
    creditor: str | None
    client: str | None
    reference: str | None
    born: date | None
    domain: str | None
    creditor_key: str
    client_key: str
    reference_key: str | None
    dated: datetime
    amount: Decimal
    currency: str | None
    placed: str | None
    doubted: bool
    passed: bool
    misdated: bool
    debt: int
    debtor_key: str = ""
    rivals: list[int] | None = None
    previous_id: int | None = None
    flagged: bool = False
    unordered: bool = False
    trusted: bool = False


class Creditor(NamedTuple):
    """A creditor's name as one mail has it, and the domain that the mail came from."""

    name: str | None
    domain: str | None


class _Case(NamedTuple):
    creditor: Creditor
    client: str | None
    number: str | None


class _Match(IntEnum):
    OTHER = 0
    MAYBE = 1
    SAME = 2
    EXACT = 3


@dataclass
class Debt:
    """The statements of one debt. `rivals` are other debts that it may be, of which a person has to judge."""

    entries: list[Entry] = field(default_factory=list)
    rivals: list["Debt"] = field(default_factory=list)
    born: date | None = None
    _cases: dict[_Case, None] = field(default_factory=dict)
    _amounts: set[tuple[Decimal, str | None]] = field(default_factory=set)

    @property
    def number(self) -> int:
        return min(entry.item_id for entry in self.entries)

    def add(self, entry: Entry) -> None:
        """A statement without a client or number takes the debt's, or it would match every later one."""
        case = _case_of(entry)
        first = next(iter(self._cases), case)
        self._cases[case._replace(client=case.client or first.client, number=case.number or first.number)] = None
        self._amounts.add((entry.amount, entry.currency))
        self.entries.append(entry)
        self.born = self.born or entry.born

    def match(self, entry: Entry) -> _Match:
        """Another date of birth is another person, or under the same file number perhaps a slip."""
        case, repeats = _case_of(entry), (entry.amount, entry.currency) in self._amounts
        best = max(_match(case, known, entry.amount if repeats else None) for known in self._cases)
        if not (self.born and entry.born) or self.born == entry.born:
            return best
        is_cited = case.number and any(known.number == case.number for known in self._cases)
        return min(best, _Match.MAYBE if is_cited else _Match.OTHER)


def debts_among(entries: Iterable[Entry]) -> list[Debt]:
    """Group statements into debts. What people have placed comes first, and then what names most of its case."""

    def order(entry: Entry) -> tuple[bool, bool, bool, bool, datetime, int]:
        return not entry.placed, not entry.reference_key, not entry.client, not entry.passed, entry.dated, entry.item_id

    debts, placed = list[Debt](), dict[str, Debt]()
    for entry in sorted(entries, key=order):
        debt = placed.setdefault(entry.placed, Debt()) if entry.placed else _home(entry, debts)
        if not debt.entries:
            debts.append(debt)
        debt.add(entry)
    return debts


def _home(entry: Entry, debts: Sequence[Debt]) -> Debt:
    """Return the one debt that a statement is surely of, or else a new one."""
    matches = [debt.match(entry) for debt in debts]
    best = max(matches, default=_Match.OTHER)
    if best >= _Match.SAME and matches.count(best) == 1:
        return debts[matches.index(best)]
    return Debt(rivals=[debt for debt, match in zip(debts, matches, strict=True) if match and not debt.rivals])


def _match(new: _Case, known: _Case, repeated: Decimal | None) -> _Match:
    """`repeated` is the new statement's amount, if the known debt has had that very amount."""
    is_creditor = creditor_key(new.creditor.name) == creditor_key(known.creditor.name) != ""
    is_client = client_key(new.client) == client_key(known.client) != ""
    is_akin = is_creditor or are_akin(new.creditor, known.creditor)
    if new.number and new.number == known.number:
        if is_creditor and is_client:
            return _Match.EXACT
        may_be_client = is_client or not (new.client and known.client) or same_person(new.client, known.client)
        if may_be_client and is_akin and not _are_two_firms(new.creditor, known.creditor):
            return _Match.SAME
        return _Match.MAYBE if is_client or is_akin else _Match.OTHER
    if not is_client:
        return _Match.OTHER
    if not (new.number and known.number):
        if is_creditor:
            return _Match.SAME
        if is_akin or not (new.creditor.name and known.creditor.name):
            return _Match.MAYBE
    elif is_akin and (new.number in known.number or known.number in new.number):
        return _Match.MAYBE
    # A creditor and its collector each have a number of their own. Two firms seldom claim the same cents by chance.
    return _Match.MAYBE if repeated and (is_akin or repeated % 1) else _Match.OTHER


def are_akin(one: Creditor, other: Creditor) -> bool:
    """Tell whether two may be one creditor: by a shortened name, or by the domain from which its clerks write."""
    if (one.domain and one.domain == other.domain) or _is_shortened(one, other):
        return True
    return any(
        len(first) > 3 and first in "".join(folded(b.domain).split())
        for a, b in ((one, other), (other, one))
        for first in _words(a.name, "creditor")[:1]
    )


def _is_shortened(one: Creditor, other: Creditor) -> bool:
    shorter, longer = sorted((set(_words(party.name, "creditor")) for party in (one, other)), key=len)
    return bool(shorter) and shorter <= longer


def _are_two_firms(one: Creditor, other: Creditor) -> bool:
    is_same = creditor_key(one.name) == creditor_key(other.name) or _is_shortened(one, other)
    return not is_same and has_legal_form(one.name) and has_legal_form(other.name)


def has_legal_form(name: str | None) -> bool:
    return len(_words(name, "creditor")) < len(folded(name).split())


def creditor_key(name: str | None) -> str:
    return "".join(_words(name, "creditor"))[:LONGEST_KEY]


def client_key(name: str | None) -> str:
    return " ".join(sorted(_words(name, "client_name")))[:LONGEST_KEY]


def debtor_key(client: str, born: date | None, has_namesake: bool) -> str:
    """Return what a client's debts are gathered by: their name's key, and their date of birth if they need it."""
    return f"{client}{BORN}{born or ''}" if has_namesake else client


def name_in(debtor: str) -> str:
    """Return the name's key in a debtor's key."""
    return debtor.partition(BORN)[0]


def reference_key(reference: str | None) -> str | None:
    return "".join(folded(reference).split())[:LONGEST_KEY] or None


def domain_of(sender: str | None) -> str | None:
    """Return the domain in a From header."""
    found = re.findall(r"@([\w-]+(?:\.[\w-]+)+)", sender or "")
    return found[-1].lower() if found else None


def commonest(values: Iterable[T | None]) -> T | None:
    """Return the value that is given most often. Of those that are equally common, the first."""
    counts = Counter(filter(None, values))
    return max(counts, key=counts.__getitem__, default=None)


def _case_of(entry: Entry) -> _Case:
    return _Case(Creditor(entry.creditor, entry.domain), entry.client, entry.reference_key)


def _words(name: str | None, kind: str) -> list[str]:
    """Return a name's folded words, less those that its field ignores, such as legal forms."""
    ignored = _ignored(kind)
    return [word for word in folded(name).split() if word not in ignored]


@cache
def _ignored(kind: str) -> frozenset[str]:
    return frozenset(folded(" ".join(built_in()[CLAIM].fields[kind].ignore)).split())
