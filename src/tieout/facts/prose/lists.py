"""Lists of figures, paired off with as many periods or subjects: "5 and 7 in 2023 and 2024, respectively"."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tieout.core.periods import Period
from tieout.facts.prose.clauses import Clause, words_in
from tieout.facts.prose.timing import listed_periods
from tieout.facts.prose.token import Token


def paired_lists(
    clauses: Sequence[Clause], tokens: Sequence[Token]
) -> Iterator[tuple[range, Sequence[Period], Sequence[Sequence[Token]]]]:
    """Each list's clauses by index, with either a period or a subject for each."""
    starts = [at for at, clause in enumerate(clauses) if not at or not _are_listed(clauses[at - 1], clause)]
    says_so = any(token.is_in("respectively") for token in tokens)
    for members in map(range, starts, [*starts[1:], len(clauses)]):
        if len(members) < 2:
            continue
        first, last = clauses[members[0]], clauses[members[-1]]
        limit = clauses[members.stop].figure.start if members.stop < len(clauses) else tokens[-1].end
        after = [token for token in tokens if last.figure.end <= token.start < limit]
        sides = after, [token for token in tokens if token.end <= first.figure.start], tokens
        periods = next((listed for listed in map(listed_periods, sides) if len(listed) == len(members)), None)
        subjects = (
            found for side in ([*first.lead, *first.before], after) if len(found := _runs(side)) >= len(members)
        )
        if periods:
            yield members, periods, ()
        elif says_so and (runs := next(subjects, None)):
            yield members, (), runs[-len(members) :]


def _are_listed(first: Clause, second: Clause) -> bool:
    counted = first.after if words_in(first.after) == words_in(second.after[: len(first.after)]) != () else ()
    between = [
        token
        for token in (*first.after[len(counted) :], *second.lead, *second.before)
        if token.kind != "word" or words_in([token])
    ]
    units = {clause.figure.figure.amount.unit for clause in (first, second) if clause.figure.figure}
    return bool(between) and all(token.kind in ("comma", "and") for token in between) and len(units) == 1


def _runs(tokens: Sequence[Token]) -> list[list[Token]]:
    runs = (list(run) for joins, run in groupby(tokens, key=lambda token: token.kind in ("comma", "and")) if not joins)
    return [run for run in runs if words_in(run)]
