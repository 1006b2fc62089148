"""A wider search for sums than `footing` makes: with mixed signs, past lines that are no terms, and across columns.

It works on lines, which are a table's rows or its columns, and on the places along them. A formula is believed when
the places in which it holds would hardly agree by chance, so that a wrong figure in one place does not hide it.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from math import log2
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.core.amounts import Amount

Array = NDArray[np.float64]
Role = Literal["total", "result", "item"]  # what a label says: "Total assets", "Net income", "Inventories"
# How unlikely a coincidence must be, in bits, before such a line is taken for a sum.
DOUBT: dict[Role, int] = {"total": 0, "result": 7, "item": 13}
BEYOND_DOUBT = 6  # bits of proof beyond those
_MOST_TERMS, _MOST_FOR_AN_ITEM, _MOST_WEIGHED = 60, 12, 48
_MOST_SIGNED, _MOST_SIGNED_AFTER_COSTS = 8, 5  # terms that are tried with every choice of signs
_LEAST_NEAR = 2  # bits, for a run that starts within a group
_TINY = 1e-9


class Line(NamedTuple):
    """A row or a column, with its figure or None in each place."""

    amounts: Sequence[Amount | None]
    role: Role = "item"
    ends_all: bool = False  # nothing after it adds to it, as with total assets
    kin: tuple[Hashable, ...] = ()  # lines that share one of these may add up although they stand apart
    starts_group: bool = False  # it comes first, or right under a heading


@dataclass(frozen=True)
class Formula:
    """A line as the signed sum of others, by their indexes."""

    total: int
    terms: tuple[tuple[int, int], ...]  # each line and its sign
    holds: frozenset[int]  # the places in which it does
    proof: float  # in bits, beyond what trying so many formulas explains
    nearness: float = 0  # in bits, how unlikely it is to come so near in the other places
    shape: Literal["run", "gapped", "kin", "pair"] = "run"
    places: frozenset[int] | None = None  # those that it is for, where a total adds other lines in the rest

    @property
    def is_plain(self) -> bool:
        return self.shape == "run" and all(sign > 0 for _, sign in self.terms)


class Search:
    """Finds the formulas among some lines. Figures count as printed, whatever unit and scale they were given."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self._values = np.array([[float(a.value) / a.scale if a else 0 for a in line.amounts] for line in lines])
        self._slack = np.array([[float(a.slack) / a.scale if a else 0 for a in line.amounts] for line in lines])

    def formulas(self) -> list[Formula]:
        found: list[Formula] = []
        seen: list[int] = []
        # What a total may add: the lines that no formula has used up, those that no sure one has, and all lines.
        unsummed, unproven, since = list[int](), list[int](), list[int]()
        kin: dict[Hashable, list[int]] = {}
        for index, line in enumerate(self.lines):
            if not self._slack[index].any():
                continue
            own = self._own(index, unsummed, unproven, since) or self._pair(index, seen)
            own = own or self._presumed(index, unproven)
            found += self._passed_over(own[0], unproven, found) if own and own[0].shape == "gapped" else []
            found += own + self._among_kin(index, [kin.get(key, []) for key in line.kin], own)
            is_sure = own and (line.role == "total" or own[0].proof >= BEYOND_DOUBT or self._is_whole(own[0]))
            unsummed = [*_left_by(own[0], unsummed), index] if own else [*unsummed, index]
            unproven = [*_left_by(own[0], unproven), index] if is_sure else [*unproven, index]
            seen, since = [*seen[-_MOST_TERMS:], index], [*since[-_MOST_TERMS:], index]
            if line.ends_all:
                unsummed, unproven, since = [], [], []
            for key in line.kin:
                kin.setdefault(key, []).append(index)
        return found

    def totals(self) -> Iterator[Formula]:
        """Yield each labelled total as the sum of the lines since the last. That is enough for a list of records."""
        group: list[int] = []
        for index in np.flatnonzero(self._slack.any(axis=1)).tolist():
            if self.lines[index].role == "total":
                yield from self._whole(index, group)
                group = []
            else:
                group.append(index)

    def _whole(self, index: int, base: list[int]) -> list[Formula]:
        """Return a total as the sum of all these lines, if it comes near to that."""
        if not base:
            return []
        gaps = np.abs((signs := np.ones((1, len(base)))) @ self._values[base] - self._values[index])
        [holds], [bits] = self._holding(index, base, signs, gaps), self._bits(index, base, signs, gaps)
        return [_formula(index, base, signs[0], holds, bits[holds].sum(), bits[~holds].sum())] if bits.any() else []

    def _own(self, index: int, unsummed: list[int], unproven: list[int], since: list[int]) -> list[Formula]:
        """Return what a line adds of those before it."""
        trials = self._trials(index, unsummed, wide=True)
        if len(unproven) > _MOST_TERMS and self.lines[index].role == "total":
            trials += self._whole(index, unproven)
        for base, wide in ((unproven, True), (since, False)):
            if base != unsummed and not any(map(self._is_whole, trials)):
                trials += self._trials(index, base, wide)
        if trials and not any(map(self._is_whole, trials)):
            # Without this rival, a formula that fits a wrong figure by chance would win.
            trials += [one for one in self._presumed(index, unproven) if not one.holds]
        return self._with_variants(trials)

    def _passed_over(self, formula: Formula, base: list[int], found: list[Formula]) -> list[Formula]:
        """Return what the lines add that a sure formula leaves out. Such a line is often a subtotal with no label."""
        terms, known = dict(formula.terms), {one.total for one in found}
        skipped = [line for line in base if line > formula.terms[0][0] and line not in terms and line not in known]
        trials = (self._trials(line, [term for term in terms if term < line], False, "total") for line in skipped)
        sums = map(_best, trials if formula.proof >= BEYOND_DOUBT else ())
        return [one for one in sums if one and one.proof >= BEYOND_DOUBT and one.terms[1:]]

    def _is_whole(self, formula: Formula) -> bool:
        return len(formula.holds) == np.count_nonzero(self._slack[formula.total])

    def _with_variants(self, trials: list[Formula]) -> list[Formula]:
        """Return the best formula, and others over some of the same lines for places in which it does not hold."""
        if not (best := _best(trials)):
            return []
        left, variants = frozenset(np.flatnonzero(self._slack[best.total]).tolist()) - best.holds, []
        while other := _best([one for one in trials if one.holds & left and _is_variant(one, best)]):
            variants.append(replace(other, places=other.holds & left))
            left -= other.holds
        return [replace(best, places=best.holds | left) if variants else best, *variants]

    def _among_kin(self, index: int, groups: list[list[int]], own: list[Formula]) -> list[Formula]:
        trials = [trial for group in groups if len(group) > 1 for trial in self._trials(index, group, True, "item")]
        known = {term for formula in own if formula.holds for term in formula.terms}
        found = self._with_variants([trial for trial in trials if len(trial.terms) > 1])
        return [replace(one, shape="kin") for one in found] if found and known.isdisjoint(found[0].terms) else []

    def _pair(self, index: int, seen: list[int]) -> list[Formula]:
        """Return the sum or difference of any two earlier lines that gives this one."""
        if len(base := seen[-_MOST_TERMS // 2 :]) < 3:
            return []
        signs = _pairs(len(base))
        best = _best(self._weighed(index, base, signs, np.full(len(signs), log2(len(signs)) + DOUBT["item"])))
        return [replace(best, shape="pair")] if best else []

    def _presumed(self, index: int, unsummed: list[int]) -> list[Formula]:
        """Return the run that comes nearest to a total that nothing adds up to, unless that may be a coincidence."""
        total, base, role = self._values[index], unsummed[-_MOST_TERMS:], self.lines[index].role
        if role == "item" or not base or not total.any():
            return []
        signs = _patterns(len(base), False)
        gaps = np.abs(signs @ self._values[base] - total)
        bits = (self._bits(index, base, signs, gaps) * (total != 0)).sum(axis=1)
        doubts = np.log2(np.arange(1, len(signs) + 1)) + _LEAST_NEAR
        groups = [size for size, line in enumerate(reversed(base)) if size and self.lines[line].starts_group]
        doubts[groups] = np.log2(np.arange(1, len(groups) + 1))  # a whole group is what a total is expected to add
        bits -= doubts + DOUBT[role]
        best = int(bits.argmax())
        holds = self._holding(index, base, signs[best : best + 1], gaps[best : best + 1])[0]
        return [_formula(index, base, signs[best], holds, 0, bits[best])] if bits[best] > 0 else []

    def _trials(self, index: int, base: list[int], wide: bool, role: Role | None = None) -> list[Formula]:
        """Return the believable formulas over the last lines of `base`."""
        role = role or self.lines[index].role
        if not (base := base[-_MOST_TERMS:]):
            return []
        if wide and role == "item" and len(base) > _MOST_FOR_AN_ITEM:
            return self._trials(index, base, False, role) + self._trials(index, base[-_MOST_FOR_AN_ITEM:], True, role)
        signs = _patterns(len(base), wide)
        doubts = np.log2(np.arange(1, len(signs) + 1)) + DOUBT[role]
        doubts[len(base) :] += DOUBT["result"] / 2 * (role == "total")  # such a label promises a plain sum only
        return self._weighed(index, base, signs, doubts, role)

    def _holding(self, index: int, base: list[int], signs: Array, gaps: Array) -> NDArray[np.bool_]:
        allowed = np.abs(signs) @ self._slack[base] + self._slack[index]
        is_copy = np.count_nonzero(signs, axis=1)[:, None] == 1  # which is not rounded a second time
        return np.asarray((gaps < allowed * np.where(is_copy, 1 - _TINY, 1 + _TINY)) & (self._slack[index] > 0))

    def _bits(self, index: int, base: list[int], signs: Array, gaps: Array) -> Array:
        """Return how unlikely each formula is to come so near by chance, in each place.

        The largest term brings a sum near its total, so only the others count.
        """
        sizes = np.abs(signs[:, :, None] * self._values[base])
        is_copy = np.count_nonzero(signs, axis=1)[:, None] == 1
        spread = sizes.sum(axis=1) - np.where(is_copy, 0, sizes.max(axis=1))
        window = np.maximum(2 * self._slack[index] + 2 * gaps, _TINY)
        finest = np.where(sizes > 0, self._slack[base], np.inf).min(axis=1)  # whole numbers do not add up to 1.83
        return np.asarray(np.log2(np.maximum(1, 2 * spread / window)) * (self._slack[index] >= finest))

    def _weighed(self, index: int, base: list[int], signs: Array, doubts: Array, role: Role = "item") -> list[Formula]:
        total, filled = self._values[index], np.count_nonzero(self._slack[index])
        gaps = np.abs(signs @ self._values[base] - total)
        holds = self._holding(index, base, signs, gaps)
        is_nil = role == "total" and not total.any()
        tried = np.flatnonzero((holds[: len(base)] if is_nil else holds & (total != 0)).any(axis=1))
        if not len(tried):
            return []
        tried = tried[np.argsort(-holds[tried].sum(axis=1), kind="stable")[:_MOST_WEIGHED]]
        distinct = np.zeros(len(total), dtype=bool)  # a figure that is printed twice proves once
        distinct[np.unique(np.abs(total), return_index=True)[1]] = True
        found = []
        for row, bits in zip(tried, self._bits(index, base, signs[tried], gaps[tried]), strict=True):
            is_plain, is_whole = row < len(base), holds[row].sum() == filled
            telling, nearness = holds[row] & distinct, bits[~holds[row]].sum()
            is_promised = is_plain and role == "total"
            is_group = is_plain and role == "result" and self.lines[base[-row - 1]].starts_group
            is_evident = is_whole and (is_promised or is_group)  # the layout proves it, however small its figures
            if not is_evident and bits[telling].sum() + nearness < doubts[row]:
                continue
            if np.count_nonzero(signs[row]) == 1 and role != "total" and not (is_whole and role == "result"):
                continue
            if not is_promised:
                telling &= ~self._is_padded(index, base, signs[row])
            is_lone = not is_promised and telling.sum() == 1 and not is_whole  # as most coincidences are
            proof = bits[telling].sum() - doubts[row] - is_lone * BEYOND_DOUBT / (2 if role == "total" else 1)
            is_simple = row < 2 * len(base) or role == "total"  # then a near miss elsewhere counts too
            if is_evident or (telling.any() and proof + is_simple * min(nearness, bits[telling].sum()) >= 0):
                found.append(_formula(index, base, signs[row], holds[row], proof, nearness))
        return found

    def _is_padded(self, index: int, base: list[int], signs: Array) -> NDArray[np.bool_]:
        """Return the places in which some of a formula's terms cancel, as they do if they are a sum of their own."""
        used = np.flatnonzero(signs)
        values, slack = (signs[:, None] * self._values[base])[used], self._slack[base][used]
        subsets = _subsets(len(used))
        is_large = subsets @ np.abs(values) > 20 * (allowed := subsets @ slack)
        cancel = np.abs(subsets @ values) < np.where(subsets.sum(axis=1)[:, None] > 3, _TINY, allowed)
        whole = np.abs(self._values[index]) < slack.sum(axis=0)
        return np.asarray((cancel & is_large).any(axis=0) | whole)


def _formula(index: int, base: list[int], signs: Array, holds: NDArray[np.bool_], proof: float, near: float) -> Formula:
    terms = tuple((line, int(sign)) for line, sign in zip(base, signs, strict=True) if sign)
    is_run = len(terms) == len(base) - base.index(terms[0][0])
    places = frozenset(np.flatnonzero(holds).tolist())
    return Formula(index, terms, places, float(proof), float(near), "run" if is_run else "gapped")


def _left_by(formula: Formula, unsummed: list[int]) -> list[int]:
    """Return the lines that a later total may still add. A pair from further up uses none of them."""
    lines = [line for line, _ in formula.terms]
    if formula.shape == "pair":
        return unsummed[:-1] if unsummed[-1:] == lines[-1:] else unsummed
    return [line for line in unsummed if line < lines[0]]


def _is_variant(one: Formula, best: Formula) -> bool:
    """Return whether a formula shares terms with another, and closes the gap that it leaves beyond chance."""
    return not set(one.terms).isdisjoint(best.terms) and one.proof >= best.nearness


def _best(trials: list[Formula]) -> Formula | None:
    """Return the surest formula, or one that holds in the same places and more."""
    if not trials:
        return None
    surest = max(trials, key=lambda one: one.proof + one.nearness)
    rivals = (one for one in trials if one is surest or (surest.holds and one.holds >= surest.holds))
    return max(rivals, key=lambda one: (len(one.holds), one.proof + one.nearness))


@cache
def _patterns(count: int, wide: bool) -> Array:
    """Return the signs to try on `count` lines, a row for each formula and the simplest first."""
    sizes = range(1, count + 1)
    found = [(1,) * size for size in sizes] + [(1, *(-1,) * size) for size in sizes[:-1]]
    for size in sizes[1:] if wide else ():
        inner = range(1, size)
        found += [(*(1,) * at, 0, *(1,) * (size - at - 1)) for at in inner]
        found += [(1, *(0,) * at, *(sign,) * (size - at - 1)) for at in inner[:-1] for sign in (1, -1)]
        found += [(*(1,) * at, *(-1,) * (size - at)) for at in inner]
        found += [(*(1,) * at, -1, *(1,) * (size - at - 1)) for at in range(size)]
        found += [(1, *(-1,) * (at - 1), sign, *(-1,) * (size - at - 1)) for at in inner for sign in (1, 0)]
        costs, free = size - _MOST_SIGNED_AFTER_COSTS - 1, product((1, -1), repeat=_MOST_SIGNED_AFTER_COSTS)
        found += (
            product((1, -1), repeat=size) if size <= _MOST_SIGNED else [(1, *(-1,) * costs, *rest) for rest in free]
        )
    return np.array([(0,) * (count - len(signs)) + signs for signs in dict.fromkeys(found)], dtype=float)


@cache
def _pairs(count: int) -> Array:
    one, (first, second) = np.eye(count), np.triu_indices(count, 1)
    return np.vstack([one[first] + one[second], one[first] - one[second], one[second] - one[first]])


@cache
def _subsets(count: int) -> Array:
    """Return each run of two or more of `count` terms, and each pair."""
    one, (first, last) = np.eye(count), np.triu_indices(count, 1)
    runs = (first[:, None] <= np.arange(count)) & (np.arange(count) <= last[:, None])
    return np.vstack([runs, one[first] + one[last]])
