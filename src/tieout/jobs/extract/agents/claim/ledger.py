"""From a paper's figures to its total and the components of that. Where the words leave a choice, the sum decides."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from tieout.jobs.extract.agents.claim.confidence import (
    DOUBTFUL,
    GUESSED,
    LIKELY,
    SURE,
    confidence_in,
    guess,
    is_complete,
    rivals,
)
from tieout.jobs.extract.agents.claim.figures import COMPONENTS, OPTIONAL, TOTALS, Figure, Found, closes, differ
from tieout.jobs.extract.agents.claim.lists import items_and_totals
from tieout.jobs.extract.agents.claim.paper import Paper
from tieout.jobs.extract.agents.claim.parties import client_of
from tieout.jobs.extract.agents.claim.workings import with_workings
from tieout.jobs.extract.cues import folded

_MOST_FLIPPED = 40  # rows, in a list where one of them may be an unmarked payment
_PLAINNESS = {"total": 3, "sum": 2, "claim": 2}
_PLAIN = 3
_LESSER = 0.01  # of totals that nothing chooses between, the smaller is more often a part or another matter


def ledger_of(paper: Paper) -> list[Found]:
    return paper.once(_ledger)


def _ledger(paper: Paper) -> list[Found]:
    return list(_read(_beside_the_client(paper), paper.words)) if paper.figures else []


def _beside_the_client(paper: Paper) -> list[Figure]:
    """Its figures. If none is called a total, those are marked whose sentence names the client."""
    if any(figure.role in TOTALS[:2] for figure in paper.figures) or not (client := client_of(paper)):
        return paper.figures
    surname = folded(client.value).split()[-1]
    said = (piece.folded[start:end] for piece in paper.pieces if piece.money for start, end in piece.sentences)
    naming = "\n".join(sentence for sentence in said if surname in sentence)
    return [
        f.marked("named") if f.role in (None, "costs") and folded(f.evidence.text) in naming else f
        for f in paper.figures
    ]


def _read(figures: Sequence[Figure], words: Set[str]) -> Iterator[Found]:
    """`words` are the kinds of cue and of stance that occur anywhere in the paper."""
    is_sole = len(figures) == 1 and figures[0].role in (None, "sum", "amount") and "now" not in figures[0].marks
    if is_sole and "too_low" in words and not words & {"percentage", "quota_words"}:
        return  # it is the offer
    figures = [_qualified(figure) for figure in _without_paid_bills(_latest(figures))]
    rows, stated = items_and_totals([figure for figure in figures if figure.in_row])
    said, stated = with_workings([figure for figure in figures if not figure.in_row]), _best(stated, 0)
    said = [replace(f, role="total") if not (f.role or stated) and closes(rows, [f]) else f for f in said]
    totals = stated + _best([figure for figure in said if figure.role in TOTALS], _PLAIN if stated else 0)
    items, adds_up = _items(rows, said, totals)
    loose = [f for f in said if f.role in (None, *TOTALS) and all(differ(f, other) for other in (*totals, *items))]
    for total in totals:
        is_borne_out = adds_up and total.amount.value >= 0 and "hedge" not in total.marks
        confidence = SURE if is_borne_out else confidence_in(total, said, loose, items, words)
        is_lesser = any(other.amount.value > total.amount.value and other.in_row == total.in_row for other in totals)
        yield Found("total_claim", (total,), confidence - _LESSER * is_lesser)
    for rival in rivals(totals[0], said, [*items, *totals]) if totals else ():
        yield Found("total_claim", (rival,), DOUBTFUL)
    has_principal = any(item.role == "principal" for item in items)
    if not totals and not has_principal and (guessed := guess([*said, *rows], figures, words)):
        yield guessed
    for role in COMPONENTS:
        parts = tuple(item for item in items if item.role == role)
        if parts and (has_principal or not totals or role != "payments"):
            sure = totals or role != "principal" or (not loose and is_complete(items, said, words))
            yield Found(role, parts, LIKELY if sure else DOUBTFUL if len(items) > 1 else GUESSED)


def _latest(figures: Sequence[Figure]) -> list[Figure]:
    """Of balances for several days, the earlier ones are former. Nothing is said of a day in a list of bookings."""
    days = [figure.day for figure in figures if figure.day and "condition" not in figure.marks]
    if len(set(days)) < 2 or any(figure.in_row and not figure.day for figure in figures):
        return list(figures)
    return [figure.marked("former") if figure.day and figure.day < max(days) else figure for figure in figures]


def _without_paid_bills(figures: list[Figure]) -> list[Figure]:
    """A bill is not owed if its sentence says that it was paid, and no payment is named to set against it."""
    if any(figure.role == "payments" for figure in figures):
        return figures
    return [
        replace(f, role="other") if f.role == "principal" and f.marks & {"past", "unpaid"} == {"past"} else f
        for f in figures
    ]


def _qualified(figure: Figure) -> Figure:
    """What was once owed may be the principal, and what may come to be owed is nothing yet."""
    if "former" in figure.marks and figure.role in (*TOTALS, None, "principal"):
        return replace(figure, role="origin")
    if figure.role in COMPONENTS and figure.marks & {"condition", "asked"}:
        return replace(figure, role="other")
    if figure.role in ("interest", "costs") and "waived" in figure.marks:
        return figure.marked("hedge") if "negation" in figure.marks else replace(figure, role="other")
    if figure.role == "payments" and "unpaid" in figure.marks and figure.amount.value > 0:
        return replace(figure, role="claim")
    if figure.role in (None, "amount") and figure.marks & {"now", "unpaid", "rest"} and not figure.in_row:
        return replace(figure, role="claim")
    return figure


def _best(totals: Sequence[Figure], least: int) -> list[Figure]:
    """The most plainly worded, if they have at least that rank. Of several claims and their sum, the sum."""
    totals = [total for total in totals if total.role != "amount" or "asked" not in total.marks]
    values = {total.amount.value for total in totals}
    if len(values) > 2 and 2 * max(values) == sum(values):
        return [total for total in totals if total.amount.value == max(values)]
    top = max([least, *map(_rank, totals)])
    is_beyond_doubt = top == _PLAIN + 2  # a plain word for it, and said to be the figure of today
    best = {total.amount.value for total in totals if _rank(total) >= (top if is_beyond_doubt else min(top, _PLAIN))}
    return [total for total in totals if total.amount.value in best]


def _rank(total: Figure) -> int:
    is_supposed = bool(total.marks & {"asked", "condition"})
    return _PLAINNESS.get(total.role or "", 0) + 2 * ("now" in total.marks) - 2 * is_supposed


def _items(rows: list[Figure], said: list[Figure], totals: Sequence[Figure]) -> tuple[list[Figure], bool]:
    """The components, and whether they add up to a total."""
    in_text = list({(f.role, f.amount.value): f for f in said if f.role in (*COMPONENTS, "origin", None)}.values())
    for trial in (trial for figures in (rows, in_text, rows + in_text) for trial in _trials(figures)):
        if closes(trial, totals):
            return _placed(trial), True
    if len(rows) > 1 or (rows and rows[0].role in COMPONENTS):
        extra = [
            f for f in in_text if f.role in COMPONENTS and all(differ(f, row) and f.role != row.role for row in rows)
        ]
        has_principal = any(row.role == "principal" for row in rows)
        return _placed([row for row in rows if row.role != "origin" or not has_principal] + extra * (not totals)), False
    named = [figure for figure in in_text if figure.role in COMPONENTS]
    if not totals and {figure.role for figure in named} == {"costs", "payments"}:  # the fees for a service
        return _placed([replace(f, role=None).marked("hedge") if f.role == "costs" else f for f in named]), False
    if not totals and named and all(figure.role != "principal" and "far" not in figure.marks for figure in named):
        named += [figure for figure in in_text if figure.role in ("origin", None)][:1]
    return _placed(named), False


def _trials(figures: list[Figure]) -> Iterator[list[Figure]]:
    yield figures
    yield [figure for figure in figures if figure.role != "origin"]
    yield [figure for figure in figures if figure.role is not None]
    yield [figure for figure in figures if figure.role not in OPTIONAL]
    for at, figure in enumerate(figures if len(figures) <= _MOST_FLIPPED else ()):
        if figure.role in (None, "payments"):
            yield [*figures[:at], replace(figure, role=None if figure.role else "payments"), *figures[at + 1 :]]


def _placed(items: Sequence[Figure]) -> list[Figure]:
    """Each under its component. A negative item is a payment, unless it is a column's sum."""

    def role(item: Figure) -> str | None:
        if item.amount.value < 0 and "netted" not in item.marks:
            return "payments"
        return item.role if item.role in COMPONENTS else "principal"

    return [replace(item, role=role(item)) for item in items]
