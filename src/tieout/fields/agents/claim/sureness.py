"""How far a total can be trusted where no sum bears it out. A wrong one must not go unreviewed."""

from collections.abc import Sequence, Set
from decimal import Decimal

from tieout.fields.agents.claim.figures import ASIDE, COMPONENTS, OPTIONAL, Figure, Found, differ, signed

SURE, LIKELY, FAIR, DOUBTFUL, GUESSED = 0.9, 0.8, 0.72, 0.62, 0.5
_TRIFLE = Decimal("0.03")
_OPEN = {"pending", "incomplete", "stale"}
_ANSWERS = {"refusal", "too_low", "reluctance", "acceptance", "instalment"}


def is_complete(items: Sequence[Figure], said: Sequence[Figure], words: Set[str]) -> bool:
    """Whether components without a total can be all that is owed."""
    largest = max(items, key=lambda item: item.amount.value)
    is_qualified = any(item.marks & {"hedge", "former", "partial"} for item in items)
    may_hold_total = not largest.in_row and (largest.role != "principal" or "now" in items[-1].marks)
    leaves_out = any(f.role not in ASIDE and all(differ(f, item) for item in items) for f in said)
    goes_on = "more" in items[-1].marks or ("running" in words and all(item.role != "interest" for item in items))
    is_bare = len(items) == 1 and "unpaid" not in largest.marks
    holds_sum = any(
        abs(sum(map(signed, items[:at]))) == abs(item.amount.value) for at, item in enumerate(items) if at > 1
    )
    is_doubtful = is_qualified or may_hold_total or holds_sum or leaves_out or goes_on or is_bare
    return not (is_doubtful or words & {"settled", *_OPEN} or sum(map(signed, items)) < 0)


def sureness(total: Figure, said: list[Figure], loose: list[Figure], items: list[Figure], words: Set[str]) -> float:
    """`said` are the amounts in running text, and `loose` those of them that are neither a total nor an item."""
    if total.amount.value < 0 or ("settled" in words and total.amount.value and "now" not in total.marks):
        return GUESSED
    if words & _ANSWERS and total.role in ("sum", "amount") and not (total.in_row or "unpaid" in total.marks):
        return GUESSED  # it may be what is offered
    later = said[said.index(total) + 1 :] if total in said else said
    if (
        _is_qualified(total, [*said, *items], words)
        or _may_change(total, later, loose)
        or _has_parts_astray(total, items)
    ):
        return DOUBTFUL
    if total.role == "total":
        return SURE
    is_charged = any(f.role in ("interest", "costs") and not f.marks & {"including", "former"} for f in later[:1])
    is_rivalled = any(_may_rival(figure, total, later) for figure in loose)
    return DOUBTFUL if is_charged or is_rivalled else LIKELY


def _is_qualified(total: Figure, others: Sequence[Figure], words: Set[str]) -> bool:
    """The words themselves leave it open."""
    has_payments = any(figure.role == "payments" for figure in others)
    lacks_payment = not has_payments and (
        "deduction" in words or total.marks & {"past", "now", "unpaid", "rest"} == {"past"}
    )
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
    is_trifle = figure.amount.value < _TRIFLE * total.amount.value and not figure.marks & {
        "plus",
        "also",
        "and",
        "unpaid",
    }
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
    return "including" not in figure.marks and (
        figure.amount.value > total.amount.value or (figure in later and not _is_harmless(figure, total))
    )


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
    is_sole = all(f.role == "other" or f.marks & {"former", "including"} or not differ(f, best) for f in figures)
    is_firm = not best.role and best.marks <= {"rest", "including", "said", "named"}
    is_firm &= not is_deferred and not words & {*_ANSWERS, "settled", "clouded"}
    is_of_debt = "of_debt" in words or "named" in best.marks or ("said" in best.marks and words & {"claim", "total"})
    is_confirmed = len(figures) == 1 and "confirmation" in words and not words & {*_OPEN, "plus", "outdated"}
    is_confirmed &= not best.marks & {"hedge", "condition"}
    return Found("total_claim", (best,), FAIR if is_confirmed or (is_sole and is_firm and is_of_debt) else GUESSED)
