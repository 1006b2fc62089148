"""The figures that failing ties have in common, and the values that would mend them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tieout.core.amounts import Amount
from tieout.core.facts import Fact
from tieout.jobs.tie.relation import Certainty, Relation
from tieout.jobs.tie.slips import may_be_for, slip_between


class Culprit(NamedTuple):
    figure: Fact
    value: Amount  # what it would have to be
    relations: tuple[Relation, ...]  # those that would then hold


def footed_in(relations: Sequence[Relation]) -> set[int]:
    """Return the ids of the figures that a sum vouches for."""
    sums = (one for one in relations if one.operation == "sum" and one.holds and one.is_telling)
    return {id(fact) for one in sums for fact in one.figures}


def corroborated(relations: Sequence[Relation]) -> list[Relation]:
    """Return the relations that hold or surely fail. Two doubtful ones are sure if one change mends them both."""
    sure = {
        relation
        for culprit in _shared([one for one in relations if not one.holds], footed_in(relations))
        if _are_independent(culprit.relations)
        for relation in culprit.relations
    }
    return [replace(one, certainty=Certainty.SURE) if one in sure else one for one in relations]


def _are_independent(relations: Sequence[Relation]) -> bool:
    """Return whether some relations are more than one doubt told twice, as by a table that is printed again."""
    printed = {frozenset(abs(fact.amount.value) for fact in one.figures) for one in relations}
    is_far = all(abs(one.gap) > 4 * one.tolerance for one in relations)
    return len(printed) > 1 and is_far and any(one.operation == "sum" and one.kind != "agree" for one in relations)


def culprits_of(relations: Sequence[Relation]) -> list[Culprit]:
    """Return the fewest figures that explain failing ties: those that several share, then the lone suspects."""
    failing = [one for one in relations if one.fails and not one.is_turned]
    footed = footed_in(relations)
    agreed = {id(fact) for one in relations if one.holds for fact in one.figures}
    found: list[Culprit] = []
    while shared := list(_shared(failing, footed)):
        best = _likeliest(shared, agreed)
        found += [best] if best else []
        settled = (best or max(shared, key=lambda one: len(one.relations))).relations
        failing = [one for one in failing if one not in settled]
    for relation in (one for one in failing if one.kind != "prior"):
        suspects = [Culprit(fact, mend, (relation,)) for fact, mend in relation.mends() if id(fact) not in footed]
        is_known = len(relation.weights) == len(relation.operands)  # a ratio does not say what its operands should be
        if (
            best := _likeliest(suspects, agreed)
            if is_known or all(id(f) in footed for f in relation.operands)
            else None
        ):
            found.append(best)
    return found


def _likeliest(suspects: list[Culprit], agreed: set[int]) -> Culprit | None:
    """Return the one suspect that mends the most ties, is in none that holds, or has two digits swapped."""

    def weight(one: Culprit) -> tuple[int, bool, bool]:
        is_swapped = slip_between(one.figure.amount, one.value) == "two digits swapped"
        return len(one.relations), id(one.figure) not in agreed, is_swapped

    best = max(map(weight, suspects), default=None)
    likeliest = [one for one in suspects if weight(one) == best]
    return likeliest[0] if len(likeliest) == 1 else None


def _shared(failing: Sequence[Relation], footed: set[int]) -> Iterator[Culprit]:
    """Yield each figure that no sum vouches for, with two or more relations that want one value of it."""
    wanted: dict[int, list[tuple[Fact, Amount, Relation]]] = {}
    for relation in failing:
        for fact, mend in relation.mends():
            if id(fact) not in footed and may_be_for(fact.amount, mend):
                wanted.setdefault(id(fact), []).append((fact, mend, relation))
    for mends in wanted.values():
        options = (
            Culprit(fact, value, tuple(relation for _, other, relation in mends if value.agrees(other)))
            for fact, value, _ in sorted(mends, key=lambda mend: mend[1].slack)
        )
        if len((best := max(options, key=lambda one: len(one.relations))).relations) > 1:
            yield best
