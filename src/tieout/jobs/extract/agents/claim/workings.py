"""Sums that running text works out or implies. They tell what its amounts are, whatever those are called."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from tieout.jobs.extract.agents.claim.figures import ASIDE, COMPONENTS, TOTALS, Figure, differ

_MOST_TERMS = 6


def with_workings(figures: list[Figure]) -> list[Figure]:
    return _worked_out(figures) or _continued(_with_charges_included(figures))


def _worked_out(figures: list[Figure]) -> list[Figure] | None:
    """Amounts that end in their own sum, or in what is left of the largest."""
    counted = [figure for figure in figures if figure.role not in ASIDE]
    if not 2 < len(counted) <= _MOST_TERMS or counted[-1].role == "payments":
        return None
    *given, last = counted
    is_left = bool(last.marks & {"rest", "leaving"})
    first = max(given, key=lambda figure: figure.amount.value) if is_left else given[0]
    terms = [figure for figure in given if figure is not first]
    for signs in product((1, -1), repeat=len(terms)):
        taken = [term for term, sign in zip(terms, signs, strict=True) if sign < 0]
        result = first.amount.value + sum(sign * abs(t.amount.value) for t, sign in zip(terms, signs, strict=True))
        if result == last.amount.value and _ends_in_result(first, taken, last, is_left):
            named = {id(f): f.role if f.role in ("interest", "costs") else "principal" for f in given}
            named |= {id(term): "payments" for term in taken} | {id(last): "total"}
            return [replace(figure, role=named.get(id(figure), figure.role)) for figure in figures]
    return None


def _ends_in_result(first: Figure, taken: Sequence[Figure], last: Figure, is_left: bool) -> bool:
    """ "She owes 1,000: 800 for the sofa and 200 for delivery" ends in a part."""
    if taken and first.role == "total":
        is_split = any(term.role in ("principal", "interest", "costs") for term in (*taken, last))
        return is_left and last.role in TOTALS and not is_split
    return last.role in TOTALS or is_left or all(term.role == "payments" for term in taken)


def _with_charges_included(figures: list[Figure]) -> list[Figure]:
    """The last and largest amount is no mere fee, though one is spoken of somewhere before it."""
    counted = [figure for figure in figures if figure.role not in ASIDE]
    if len(counted) < 2 or (last := counted[-1]).role not in ("interest", "costs") or "far" not in last.marks:
        return figures
    is_largest = all(figure.amount.value < last.amount.value for figure in counted[:-1])
    return [replace(f, role="claim").marked("hedge") if f is last and is_largest else f for f in figures]


def _continued(figures: list[Figure]) -> list[Figure]:
    """A claim to which more is added is only the principal. A "hedge" says that the sum is a person's to confirm."""
    if any(figure.role == "principal" for figure in figures):
        is_added = not figures[-1].role and "plus" in figures[-1].marks and _are_all(figures[:-1], COMPONENTS)
        return [*figures[:-1], _principal(figures[-1]).marked("hedge")] if is_added else figures
    for at, figure in enumerate(figures[:-1]):
        before, following, after = figures[:at], figures[at + 1], figures[at + 1 :]
        is_charged = following.role in ("interest", "costs")
        if figure.role in (None, "claim", "amount") and is_charged and following.marks & {"plus", "and"}:
            listed = [one if one.role else _principal(one).marked("hedge") for one in before]
            return [*listed, _principal(figure), *after]
        hedged = replace(_principal(figure), marks=frozenset({"hedge"}))
        if figure.role == "total" and is_charged and "plus" in following.marks and _are_all(after, COMPONENTS):
            return [*before, hedged, *after]
        if figure.role in TOTALS and len(after) == 1 and _is_another_debt(following, figure):
            return [*before, hedged, _principal(following)]
    return figures


def _is_another_debt(following: Figure, debt: Figure) -> bool:
    is_added = following.marks & {"plus", "also"} and not following.marks & {"now", "condition", "including", "asked"}
    return bool(is_added) and following.role in (None, "origin", "claim", "amount") and differ(following, debt)


def _are_all(figures: Sequence[Figure], roles: Sequence[str]) -> bool:
    return all(figure.role in roles for figure in figures)


def _principal(figure: Figure) -> Figure:
    return replace(figure, role="principal")
