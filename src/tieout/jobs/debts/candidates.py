"""The amounts that may be a mail's total, and for each what speaks for it and what it leaves unexplained."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, takewhile

from tieout.core.amounts import Amount
from tieout.core.text import words
from tieout.jobs.debts.clients import client_of
from tieout.jobs.debts.dating import years_as_of, years_in
from tieout.jobs.debts.mails import Mail
from tieout.jobs.debts.papers import Paper
from tieout.jobs.debts.pieces import Entry, Sentence
from tieout.jobs.debts.sums import Item, Term, amount_of, components_in, terms_of
from tieout.jobs.debts.weights import Chances
from tieout.jobs.debts.wording import ACTS, CHANGES, COMPONENTS, ROLES, UNSETTLING, unsettles
from tieout.match.trees import Features, Table

_MOST_CANDIDATES = 10
_OWED = ("total", "rough", "principal", "part", "subtotal", "former")
_STANCES = ("claim_sold", "not_our_client", "refusal", "too_low", "acceptance", "confirmation", "assent")
_CUES: tuple[str, ...] = ("now", "former", "whole", "rest", "arrears", "hedge", "condition", "correction", "plus")
_CUES += ("total", "sum", "owed", "owes_nothing")
_TERM_CUES = ("already", "including", "since", "plus", "deduction", "rest")
_MATTERS: tuple[str, ...] = ("correction", "settled", "time_bar", "credit", "somebody", "another", "runs_on")
_MATTERS += ("incomplete", "doubt", "unnamed")
_OF_DEBTS = ("product", "creditors")
_MARKS = ("subject", "nil", "latest", "outdated")
_RESULTS = {"row's result", "column's sum", "running"}
_ARTICLE = 5  # characters
_MOST_BASES = 2
_ROUNDED = Decimal("0.1")  # the share by which a hedged figure may be off


@dataclass(frozen=True)
class Candidate:
    """An amount that is printed in some places, or else is worked out from its terms."""

    amount: Amount
    paper: Paper
    places: tuple[Item, ...] = ()  # the one that is likeliest to be a total first
    terms: tuple[Term, ...] = ()
    base: "Candidate | None" = None  # the printed figure that its other terms change

    @cached_property
    def own(self) -> tuple[Item, ...]:
        return self.places or tuple(item for item, _ in self.terms)

    @cached_property
    def parts(self) -> set[Decimal]:
        """Its terms, and the subtotals of neighbouring ones."""
        values = [sign * abs(item.value) for item, sign in self.terms]
        runs = (accumulate(values[start:]) for start in range(min(len(values), _MOST_CANDIDATES)))
        return {abs(value) for run in (values, *runs) for value in run}

    def explains(self, item: Item) -> bool:
        """Return whether an item is this amount, give or take a rounding, or one of its terms."""
        gap = abs(item.value - self.amount.value)
        is_rounded = item.role == "rough" and not item.value % 10 and gap < _ROUNDED * self.amount.value
        is_blank = not item.value and item.entry.is_listed and item.role != "total"
        is_part = abs(item.value) in self.parts or self._is_working(item.entry) or self._includes(item)
        return gap <= 1 or is_blank or is_rounded or is_part or bool(self.base and self.base.explains(item))

    def _includes(self, item: Item) -> bool:
        """Return whether a smaller amount follows it with words such as "of which", a component even at a distance."""
        entry = item.entry
        if item.value >= self.amount.value or item.role in CHANGES or _has(item, "plus", "incomplete"):
            return False
        ends = [place.entry.end for place in self.places if place.entry.sentence is entry.sentence]
        cues = [cue for cue in entry.sentence.cues if cue.name == "including" and ends and min(ends) <= cue.start]
        reach = len(entry.sentence.text) if item.role in COMPONENTS[:3] else _ARTICLE
        is_within = _has(item, "already") and _has(item, "costs", "interest") and not _has(item, "negation")
        return any(0 <= entry.start - cue.end <= reach or (is_within and min(ends) < entry.start) for cue in cues)

    def _is_working(self, entry: Entry) -> bool:
        """Return whether a cell is a step of the table that arrives at this amount."""
        table = entry.column and (entry.evidence.source, entry.column[0])
        cells = (item.entry for item in self.places)
        rows = {item.entry.sentence for item, _ in self.terms if "row's result" in item.entry.marks}
        is_step = bool(entry.marks & _RESULTS) or entry.sentence in rows
        return any(
            "running" in cell.marks or (self.terms and (is_step or entry.sentence is cell.sentence))
            for cell in cells
            if cell.column and (cell.evidence.source, cell.column[0]) == table
        )


def _candidates_in(mail: Mail) -> list[Candidate]:
    places: dict[Decimal, list[tuple[Item, Paper]]] = {}
    pairs = [(item, paper) for paper, items in mail.items.items() for item in items]
    for item, paper in sorted(pairs, key=lambda pair: -pair[0].chances["total"]):
        places.setdefault(item.value, []).append((item, paper))
    likeliest = sorted(places.values(), key=lambda same: -_most([same[0][0]], "total", *_OWED))
    found = [_printed(same, mail) for same in likeliest[:_MOST_CANDIDATES]]
    worked_out = {one.amount.value: one for one in _worked_out(mail, found) if one.amount.value not in places}
    return [*found, *worked_out.values()]


def _printed(same: Sequence[tuple[Item, Paper]], mail: Mail) -> Candidate:
    """Its paper is one in which it adds up, if there is any."""
    first = {paper: item for item, paper in reversed(same)}
    sums = ((paper, terms) for paper, item in reversed(first.items()) if (terms := terms_of(item, mail.items[paper])))
    paper, terms = next(sums, (same[0][1], []))
    amount = next((item.entry.amount for item, _ in same if item.entry.amount.unit), same[0][0].entry.amount)
    return Candidate(amount, paper, tuple(item for item, _ in same), tuple(terms))


def _worked_out(mail: Mail, printed: Sequence[Candidate]) -> Iterator[Candidate]:
    """Return the sums of several accounts, of components that list no total, and of a total and what has changed it."""
    closing = {item for one in printed if _closes_a_list(one, mail) for item in one.places}
    sums = [(paper, _accounts_in(items)) for paper, items in mail.items.items()]
    for paper, items in mail.items.items():
        if not any(item in closing or (item.role == "total" and item.value and item.entry.is_listed) for item in items):
            sums.append((paper, [*components_in(items), *(item.term for item in items if item.role in CHANGES)]))
    yield from (Candidate(amount_of(terms), paper, terms=tuple(terms)) for paper, terms in sums if len(terms) > 1)
    bases = [one for one in printed if one.places[0].role in ("total", "former") and one.amount.value > 0]
    for base in reversed(bases[:_MOST_BASES]):
        terms = [base.places[0].term, *_changes_to(base, mail)]
        if len(terms) > 1 and (amount := amount_of(terms)).value > 0:
            yield Candidate(amount, base.paper, terms=tuple(terms), base=base)


def _changes_to(base: Candidate, mail: Mail) -> list[Term]:
    """Return what is owed on top of a figure or comes off it: by its role, or else by the words of its sentence."""
    left = [item for item in unexplained_by(base, mail) if item.value]
    if changes := [item.term for item in left if item.role in CHANGES]:
        return changes
    above = set(takewhile(lambda item: item not in base.places, mail.items[base.paper]))
    said = (item for item in left if not (item.entry.is_listed or item in above) and item.value < base.amount.value)
    signs = {
        item: 1 if _has(item, "plus") else -(item.role == "payments" or _has(item, "deduction", "settled"))
        for item in said
        if not _has(item, "daily", "condition")
    }
    return [(item, sign) for item, sign in signs.items() if sign]


def _closes_a_list(candidate: Candidate, mail: Mail) -> bool:
    """Return whether it adds up, is the last of its paper's listed amounts, and calls itself a sum."""
    last = next((item for item in reversed(mail.items[candidate.paper]) if item.entry.is_listed), None)
    return bool(candidate.terms and last and last in candidate.places and _has(last, "total", "sum"))


def _has(item: Item, *names: str) -> bool:
    return any(cue.name in names for cue in item.entry.sentence.cues)


def _accounts_in(items: Sequence[Item]) -> list[Term]:
    """Return the balances of a paper that has several: the last amount of each product's row, or else its totals."""
    rows = {item.entry.sentence: item for item in items if item.entry.is_listed and _has(item, "product")}
    is_plan = any(item.role == "instalment" for item in items)  # its second total is what the instalments come to
    totals = {item.value: item for item in items if item.role == "total" and item.value and not is_plan}
    return [item.term for item in (rows.values() if len(rows) > 1 else totals.values())]


def unexplained_by(candidate: Candidate, mail: Mail) -> list[Item]:
    """Return the items that it does not account for. A debt that has grown accounts for an old paper's."""
    return [
        item
        for paper, items in mail.items.items()
        for item in items
        if not candidate.explains(item)
        and "outdated" not in item.entry.marks
        and not (paper in mail.old_papers and paper is not candidate.paper and item.value < candidate.amount.value)
    ]


def weighed(mail: Mail) -> tuple[list[Candidate], Table | None]:
    """Return a mail's candidates, and the features of each."""
    if not (candidates := _candidates_in(mail)):
        return [], None
    order = {item: at for at, item in enumerate(item for items in mail.items.values() for item in items)}
    rows = [
        _of_itself(one, mail) | _of_sums(one, candidates, mail) | _of_others(one, mail, order) | _of_words(one, mail)
        for one in candidates
    ]
    cues = {cue.name for said in mail.said.values() for sentence in said for cue in sentence.cues}
    shared = {
        "amounts": len({item.value for item in order}),
        "currencies": len({item.entry.amount.unit for item in order} - {None}),
        **{f"mail {act}": mail.most(act) for act in ACTS[2:]},
        **{f"mail says {name}": name in mail.stances for name in _STANCES},
        **{f"mail has {name}": name in cues for name in (*_MATTERS, *_OF_DEBTS)},
        "body encloses nothing": mail.most("encloses", lambda paper: paper is mail.body) * (len(mail.papers) == 1),
    }
    return candidates, Table.of(rows, shared)


def _most(items: Iterable[Item], *roles: str) -> float:
    return max((sum(map(item.chances.__getitem__, roles)) for item in items), default=0)


def _of_itself(candidate: Candidate, mail: Mail) -> Features:
    places, entry = candidate.places, candidate.own[0].entry
    cues = {cue.name for item in candidate.own for cue in item.entry.sentence.cues}
    return {
        **{f"is {role}": _most(places, role) for role in ROLES[1:]},
        "is otherwise": _most(places, "part", "rough", "foreign", "offer", "former") * (not candidate.terms),
        "is otherwise a difference": entry.is_difference,
        "is owed": _most(places, "total", "principal") or min(_most([item], *COMPONENTS) for item in candidate.own),
        **{f"is marked {mark}": all(mark in item.entry.marks for item in candidate.own) for mark in _MARKS},
        "closes a list": _closes_a_list(candidate, mail),
        "stands by the client": any(_names_the_client(item, mail) for item in places),
        **{f"has {name}": name in cues for name in _CUES},
        "is worked out": not places,
        "is changed": bool(candidate.base),
        "places": len({item.entry.column or item.entry.sentence for item in places}),
        "is a cell": any(item.entry.column for item in candidate.own),
        "is scaled": entry.amount.scale > 1,
        "is negative": candidate.amount.value < 0,
        "is zero": not candidate.amount.value,
        "is quoted": candidate.paper is mail.history,
        "is enclosed": candidate.paper is not mail.body,
        "is in an old paper": candidate.paper in mail.old_papers,
        "is asked": entry.sentence.text.endswith("?"),
        "strangeness": min(mail.strangeness(item.entry.sentence) for item in candidate.own),
        "age": age_of(candidate, mail),
    }


def _names_the_client(item: Item, mail: Mail) -> bool:
    """Return whether a table's row has the name that the body gives the client."""
    client = client_of(mail.body) if item.entry.column else None
    return bool(client and set(words(client.value)) <= set(words(item.entry.sentence.text)))


def age_of(candidate: Candidate, mail: Mail) -> int:
    """Return how many years before the mail its balance was drawn up, where both are dated."""
    own = " ".join(item.entry.sentence.text for item in candidate.places[:1])
    years = years_as_of(own) or years_as_of(candidate.paper.text)
    bookings = " ".join(item.entry.sentence.text for item in candidate.places if "running" in item.entry.marks)
    years += years_in(bookings) if years else ()
    return max(0, mail.year - max(years)) if mail.year and years else 0


def _fit(terms: Sequence[Term]) -> float:
    return min((item.fit(sign) for item, sign in terms), default=0)


def _of_sums(candidate: Candidate, candidates: Sequence[Candidate], mail: Mail) -> Features:
    terms, value = candidate.terms, candidate.amount.value
    others = [one for one in candidates if one is not candidate]
    wholes = [one for one in others if value in one.parts]
    cues = {cue.name for item, _ in terms for cue in item.entry.sentence.cues}
    astray = [item for item, _ in components_in(mail.items[candidate.paper]) if not candidate.explains(item)]
    return {
        "terms": min(len(terms), 4),
        "terms' signs": _fit(terms),
        "terms are all": _fit(terms)
        * (1 - _most(unexplained_by(candidate, mail), *_OWED[:4], *COMPONENTS[1:], *CHANGES)),
        "terms as totals": min((_most([item], "total") for item, _ in terms), default=0),
        "terms as components": min((_most([item], *COMPONENTS) for item, _ in terms), default=0),
        **{f"a term is {role}": _most((item for item, _ in terms), role) for role in ROLES},
        **{f"a term has {name}": name in cues and not candidate.places for name in _TERM_CUES},
        "a term is a sum": max((_fit(one.terms) for one in others if set(one.places) & set(candidate.own)), default=0),
        "is a term of a total": max((_most(one.places, "total") * _fit(one.terms) for one in wholes), default=0),
        "is a term of a sum": max((_fit(one.terms) for one in wholes if one.places), default=0),
        "components astray": min(len(astray), 3),
        "components astray in a list": sum(item.entry.is_listed for item in astray),
        "components exceed it": amount_of([item.term for item in astray]).value > value,
    }


def _of_others(candidate: Candidate, mail: Mail, order: dict[Item, int]) -> Features:
    others, value = unexplained_by(candidate, mail), candidate.amount.value
    at, here = max(map(order.__getitem__, candidate.own)), set(mail.items[candidate.paper])
    groups = {
        "later": [item for item in others if item in here and order[item] > at],
        "earlier": [item for item in others if item in here and order[item] < at],
        "elsewhere": [item for item in others if item not in here],
        "larger": [item for item in others if item.value > value],
    }
    later_cues = {cue.name for item in groups["later"] if item.role == "total" for cue in item.entry.sentence.cues}
    return {
        **{f"unexplained {role}": _most(others, role) for role in ROLES},
        **{f"{name} {role}": _most(items, role) for name, items in groups.items() for role in ("total", "payments")},
        **{f"{name} debt": _most(items, *_OWED[:4], "added") for name, items in groups.items()},
        **{f"{name} amounts": min(len(items), 3) for name, items in groups.items()},
        "unexplained unclear": max(
            (1 - _most([item], "other", "offer", "instalment", "former") for item in others), default=0
        ),
        "later total is now": bool(later_cues & {"now", "whole", "correction"}),
    }


def sentences_around(candidate: Candidate, mail: Mail) -> dict[str, dict[Sentence, Chances]]:
    """Return the acts of the sentences "before" it, of its "own" and of those "after" it.

    A covering note has the last word on what it encloses, so it counts as coming after. To void a debt is no
    objection to a nil.
    """
    own = {item.entry.sentence for item in candidate.own}
    papers = sorted(mail.said, key=lambda paper: paper is mail.body)
    sentences = [(sentence, mail.said[paper].get(sentence)) for paper in papers for sentence in paper.sentences]
    last = max((at for at, (sentence, _) in enumerate(sentences) if sentence in own), default=-1)
    groups: dict[str, dict[Sentence, Chances]] = {"before": {}, "own": {}, "after": {}}
    spared: Chances = {} if candidate.amount.value else {"voids": 0}
    for at, (sentence, acts) in enumerate(sentences):
        if acts:
            groups["own" if sentence in own else "before" if at < last else "after"][sentence] = acts | spared
    return groups


def _of_words(candidate: Candidate, mail: Mail) -> Features:
    found: Features = {}
    for name, said in sentences_around(candidate, mail).items():
        found |= {f"{name} {act}": max((acts[act] for acts in said.values()), default=0) for act in UNSETTLING}
        found[f"{name} unsettles"] = max(map(unsettles, said.values()), default=0)
    return found
