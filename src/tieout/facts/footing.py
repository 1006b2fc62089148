"""Which rows each subtotal adds up, and under which headings each row stands. The arithmetic decides."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.facts.vocabulary import ROWS
from tieout.language.labels import is_total, subject
from tieout.read.document import Row

Figures = Sequence[Amount | None]
_MOST_TERMS = 60
_NIL = Amount(Decimal(0))


class Sum(NamedTuple):
    """By row index. With `subtracts`, the later terms are taken from the first."""

    terms: tuple[int, ...]
    subtracts: bool = False
    proven: bool = True  # False if only a heading says so, and it adds up in none of several columns

    def of(self, amounts: Figures) -> Amount:
        """The result, given the terms' amounts."""
        first, *rest = [amount or _NIL for amount in amounts]
        value = first.value + sum([amount.value for amount in rest]) * (-1 if self.subtracts else 1)
        return Amount(value, first.unit, first.scale, first.slack + sum([amount.slack for amount in rest]))


@dataclass
class Structure:
    """By row index: the headings above a row, a subtotal's terms, and the heading that names a bare total."""

    headings: dict[int, tuple[str, ...]] = field(default_factory=dict)
    sums: dict[int, Sum] = field(default_factory=dict)
    totals_heading: dict[int, str] = field(default_factory=dict)


def structure_of(rows: Sequence[Row], figures: Sequence[Figures]) -> Structure:
    found, groups, unsummed = Structure(), list[int](), list[int]()
    for index, row in enumerate(rows):
        if not row.cells:
            _open_group(groups, rows, index, after_closed_group=index - 1 in found.totals_heading)
            continue
        named = _group_named(row.name, groups, rows) if is_total(row.name) else None
        total = _find_sum(index, rows, figures, unsummed, groups, named) if any(figures[index]) else None
        if total:
            found.sums[index] = total
            del unsummed[-len(total.terms) :]
            before = unsummed[-1] if unsummed else -1
            named = named if named is not None else _closed_group(groups, before, total.terms[0])
        if named is not None:
            found.totals_heading[index] = rows[named].name
            del groups[groups.index(named) + 1 :]
        found.headings[index] = tuple([rows[group].name for group in groups])
        if named is not None:
            groups.pop()
        if not (unsummed or figures[index]):
            continue  # a list of records, in which nothing is added up
        if (row.name or found.totals_heading.get(index, "")) in ROWS["grand_total"]:
            unsummed.clear()  # or the balance sheet's other side would "add up" by subtraction from it
        elif any(figures[index]) and row.name not in ROWS["memo"]:
            unsummed.append(index)
    return found


def _open_group(groups: list[int], rows: Sequence[Row], index: int, after_closed_group: bool) -> None:
    """A heading after figures ends the group that looks like it, or else a less prominent one."""
    if groups and rows[index - 1].cells and not after_closed_group:
        alike = [at for at, group in enumerate(groups) if rows[group].style == rows[index].style]
        if alike or rows[index].style > rows[groups[-1]].style:
            del groups[alike[-1] if alike else -1 :]
    groups.append(index)


def _group_named(label: str, groups: list[int], rows: Sequence[Row]) -> int | None:
    return next((group for group in reversed(groups) if subject(rows[group].name) == subject(label)), None)


def _closed_group(groups: list[int], before: int, first: int) -> int | None:
    """The innermost open heading between a total's first term and the figures before that."""
    return next((group for group in reversed(groups) if before < group < first), None)


def _find_sum(
    index: int,
    rows: Sequence[Row],
    figures: Sequence[Figures],
    unsummed: list[int],
    groups: list[int],
    named: int | None,
) -> Sum | None:
    """The rows just above that add up to this one in the most columns."""
    row = rows[index]
    columns = [(at, amount) for at, amount in enumerate(figures[index]) if amount and amount.value]
    declared = is_total(row.name) or not row.name
    expected = declared or row.name in ROWS["subtotal"]
    best: tuple[tuple[int, bool], Sum] | None = None
    running, slack = [Decimal(0)] * len(columns), [amount.slack for _, amount in columns]
    reach = unsummed[-_MOST_TERMS:] if expected or len(columns) > 1 else []
    for count, term in enumerate(reversed(reach), 1):
        added = subtracted = 0
        for at, (column, amount) in enumerate(columns):
            figure = figures[term][column] or _NIL
            slack[at] += figure.slack
            if declared or abs(amount.value) > 50 * slack[at]:  # small figures add up by chance
                added += abs(figure.value + running[at] - amount.value) < slack[at]
                subtracted += abs(figure.value - running[at] - amount.value) < slack[at]
            running[at] += figure.value
        closed = max(added, subtracted)
        enough = closed == len(columns) or (declared and (count > 1 or bool(row.name)) and 3 * closed > len(columns))
        if closed and enough and (expected or (count > 1 and closed > 1)):
            before = unsummed[-count - 1] if count < len(unsummed) else -1
            starts_group = any(before < group < term for group in groups) or before < 0
            if best is None or (closed, starts_group) > best[0]:
                best = (closed, starts_group), Sum(tuple(unsummed[-count:]), subtracted > added)
    if not columns and not row.name and groups:  # nil under nothing but nil
        nils = tuple(term for term in unsummed if term > groups[-1])
        return Sum(nils) if nils and not any(a and a.value for term in nils for a in figures[term]) else None
    under_heading = tuple(term for term in unsummed if term > named) if named is not None else ()
    if under_heading and best is None:
        return Sum(under_heading, proven=len(columns) < 2)
    return best[1] if best else None
