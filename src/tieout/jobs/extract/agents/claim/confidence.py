"""How far a total can be trusted where no sum bears it out. A wrong one must not go unreviewed."""

from collections.abc import Sequence, Set
from decimal import Decimal
from itertools import accumulate

from tieout.jobs.extract.agents.claim.figures import ASIDE, COMPONENTS, OPTIONAL, Figure, Found, differ, signed

SURE, LIKELY, FAIR, DOUBTFUL, GUESSED = 0.9, 0.8, 0.72, 0.62, 0.5
_ROUND_CENTS = {Decimal(cents) / 100 for cents in (0, 50, 90, 95, 99)}
_TRIFLE = Decimal("0.03")  # of the total
_OPEN = {"pending", "incomplete", "stale"}  # words that leave any figure open
_ANSWERS = {"refusal", "too_low", "reluctance", "acceptance", "instalment"}


def is_complete(items: Sequence[Figure], said: Sequence[Figure], words: Set[str]) -> bool:
    """Whether components without a total can be all that is owed."""
    largest = max(items, key=lambda item: item.amount.value)
    is_qualified = any(item.marks & {"hedge", "former", "partial"} for item in items)
    may_hold_total = not largest.in_row and (largest.role != "principal" or "now" in items[-1].marks)
    goes_on = "more" in items[-1].marks or ("running" in words and all(item.role != "interest" for item in items))
    is_bare = len(items) == 1 and "unpaid" not in largest.marks
    is_doubtful = is_qualified or may_hold_total or goes_on or is_bare or _holds_its_sum(items)
    return not (is_doubtful or _leaves_out(items, said) or words & {"settled", *_OPEN} or sum(map(signed, items)) < 0)


def _holds_its_sum(items: Sequence[Figure]) -> bool:
    sums = list(accumulate(map(signed, items)))
    return any(abs(above) == abs(item.amount.value) for above, item in zip(sums[1:], items[2:], strict=False))


def _leaves_out(items: Sequence[Figure], said: Sequence[Figure]) -> bool:
    """The text has an amount that may be another item, or it passes over one in the midst of them."""
    printed = {item.evidence for item in items}
    places = [at for at, figure in enumerate(said) if figure.evidence in printed] or [0]
    is_torn = any(f.role in ASIDE and not f.marks & {"each", "waived"} for f in said[places[0] : places[-1]])
    return is_torn or any(f.role not in ASIDE and all(differ(f, item) for item in items) for f in said)


def confidence_in(
    total: Figure, said: list[Figure], loose: list[Figure], items: list[Figure], words: Set[str]
) -> float:
    """`said` are the amounts in running text, and `loose` those of them that are neither a total nor an item."""
    if total.amount.value < 0 or ("settled" in words and total.amount.value and "now" not in total.marks):
        return GUESSED
    if words & _ANSWERS and total.role in ("sum", "amount") and not (total.in_row or "unpaid" in total.marks):
        return GUESSED  # it may be what is offered
    later = said[said.index(total) + 1 :] if total in said else said
    is_open = _is_qualified(total, [*said, *items], words) or _may_change(total, later, loose)
    if is_open or _has_parts_astray(total, items):
        return DOUBTFUL
    if total.role == "total":
        return SURE
    is_charged = any(f.role in ("interest", "costs") and not f.marks & {"including", "former"} for f in later[:1])
    is_rivalled = any(_may_rival(figure, total, later) for figure in loose)
    return DOUBTFUL if is_charged or is_rivalled else LIKELY


def _is_qualified(total: Figure, others: Sequence[Figure], words: Set[str]) -> bool:
    """The words themselves leave it open."""
    is_paid = total.marks & {"past", "now", "unpaid", "rest"} == {"past"}
    lacks_payment = (is_paid or "deduction" in words) and all(figure.role != "payments" for figure in others)
    is_supposed = ("condition" in total.marks or "clouded" in words) and not words & _ANSWERS
    return bool(total.marks & {"hedge", "partial", "more"} or words & _OPEN or lacks_payment or is_supposed)


def _may_change(total: Figure, later: Sequence[Figure], loose: Sequence[Figure]) -> bool:
    """The text goes on to an amount that is not accounted for, that is added, or that has been paid."""
    return any(
        (figure in loose and not _is_harmless(figure, total))
        or (figure.role in ("principal", "interest", "costs", "origin") and figure.marks & {"plus", "also"})
        or (figure.role in ("principal", "origin") and "unpaid" in figure.marks and differ(figure, total))
        or (figure.role == "payments" and "including" not in figure.marks and "now" not in total.marks)
        for figure in later
    )


def _is_harmless(figure: Figure, total: Figure) -> bool:
    """An amount with no word for it is a part of the total, or is supposed, or is too small to be a debt."""
    is_added = figure.marks & {"plus", "also", "and", "unpaid"}
    is_trifle = figure.amount.value < _TRIFLE * total.amount.value and not is_added
    return not figure.role and bool(is_trifle or figure.marks & {"including", "condition"})


def _has_parts_astray(total: Figure, items: Sequence[Figure]) -> bool:
    """It has items that do not add up to it, or a principal that is larger though nothing was paid."""
    is_listed = total.in_row and sum(item.in_row for item in items) > (total.role == "total")
    is_exceeded = any(item.role == "principal" and item.amount.value > total.amount.value for item in items)
    is_unpaid = all(item.role != "payments" for item in items) and total.role != "total"
    return is_listed or (total.role == "amount" and len(items) > 1) or (is_exceeded and is_unpaid)


def rivals(total: Figure, said: Sequence[Figure], items: Sequence[Figure]) -> list[Figure]:
    """Amounts in the text that may be the claim as well, or a second claim, and that nothing accounts for."""
    at = said.index(total) if total in said else -1

    def is_larger(figure: Figure) -> bool:
        return figure.amount.value > total.amount.value and "now" not in total.marks and total.amount.value > 0

    return [
        figure
        for place, figure in enumerate(said)
        if not figure.marks & {"former", "including", "asked", "condition", "fits"}
        and all(differ(figure, other) for other in (total, *items))
        and (
            (figure.role in ("total", "claim") and _is_comparable(figure, total) and (at < 0 or is_larger(figure)))
            or (figure.role in (*OPTIONAL, "principal") and place == at + 1 > 0 and "and" in figure.marks)
        )
    ]


def _is_comparable(figure: Figure, total: Figure) -> bool:
    return "including" not in figure.marks and 2 * figure.amount.value > total.amount.value > 0


def _may_rival(figure: Figure, total: Figure, later: Sequence[Figure]) -> bool:
    is_larger = figure.amount.value > total.amount.value
    return "including" not in figure.marks and (is_larger or (figure in later and not _is_harmless(figure, total)))


def guess(candidates: Sequence[Figure], figures: Sequence[Figure], words: Set[str]) -> Found | None:
    """With no word for it, the largest amount. It is trusted only if the paper is about nothing else."""
    is_deferred = bool(words & {"pending", "incomplete", "elsewhere"})
    roles = (None, "amount") if is_deferred else OPTIONAL
    vague = [f for f in candidates if f.role in roles or (f.role in COMPONENTS and f.marks & {"far", "named"})]
    asserted = [figure for figure in vague if "asked" not in figure.marks or words & _ANSWERS]
    if is_deferred and "alone" in words and not words & _ANSWERS:  # a stray amount is then something else
        asserted = [figure for figure in asserted if figure.marks & {"named", "hedge", "now", "said"}]
    if not asserted:
        return None
    best = max(asserted, key=lambda one: ("former" not in one.marks, one.amount.value))
    is_trusted = _is_confirmed(best, figures, words) or (not is_deferred and _stands_alone(best, figures, words))
    return Found("total_claim", (best,), FAIR if is_trusted else GUESSED)


def _is_confirmed(figure: Figure, figures: Sequence[Figure], words: Set[str]) -> bool:
    is_reserved = words & {*_OPEN, "plus", "outdated"} or figure.marks & {"hedge", "condition"}
    return len(figures) == 1 and "confirmation" in words and not is_reserved


def _stands_alone(figure: Figure, figures: Sequence[Figure], words: Set[str]) -> bool:
    """It is the only amount that counts, nothing qualifies it, and something ties it to the debt."""
    is_sole = all(f.role == "other" or f.marks & {"former", "including"} or not differ(f, figure) for f in figures)
    is_firm = not figure.role and figure.marks <= {"rest", "including", "said", "named"}
    is_odd = figure.amount.value % 1 not in _ROUND_CENTS  # a price, a loan or a limit is round, and a balance seldom
    is_tied = ("named" in figure.marks and is_odd) or ("said" in figure.marks and words & {"claim", "total"})
    return bool(
        is_sole and is_firm and (is_tied or "of_debt" in words) and not words & {*_ANSWERS, "settled", "clouded"}
    )
