"""Figures that may differ from their row by steps that the grammar did not read, and so are not shown to be wrong.

"Three years of heating is 1,236" is true if heating is 412. Arithmetic that is merely tried confirms nothing, since it
fits too much by chance. But it is reason enough not to contradict a figure, and so is a word for a calculation.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, takewhile

from tieout.core.amounts import PERCENT
from tieout.core.text import words
from tieout.facts.grammar import NUMBER_WORDS, PER_YEAR, STEPS
from tieout.facts.prose.clauses import clauses_of
from tieout.facts.prose.token import Token, wording_of
from tieout.facts.terms import WEAK, ideas_of
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Judgement
from tieout.jobs.check.scope import label_in, parted
from tieout.match import Index, Query, TimeSeries, match
from tieout.programs import Interpretation

_FEWEST_DIGITS = 3  # with fewer, some step would often fit by chance
_MOST_OPERANDS = 4  # and so it would with more rows, or more factors


def unless_calculated(
    stated: Stated, judgement: Judgement, query: Query, statement: Statement, index: Index
) -> Judgement:
    """Return a verdict, with its contradiction withheld if the sentence may tell of a calculation that was not read."""
    meant = judgement.meant
    if not meant or judgement.error not in ("digits", "scale", "row", "arithmetic"):
        return judgement
    others = list(islice(_other_rows(meant, query, index), _MOST_OPERANDS))
    is_told = not statement.steps and (_has_step(stated, meant, statement) or _lists_more(stated, others, statement))
    if is_told or _is_result(stated, judgement, others, query, statement):
        return Judgement("unsupported", 1, meant, judgement.amount, withheld=judgement)
    return judgement


def is_chart_label(stated: Stated, judgement: Judgement, statement: Statement) -> bool:
    """Return whether another period's figure stands alone under an undated title, as the label of its bar does."""
    is_alone = bool(statement.carried.label) and all(token.figure for token in statement.tokens)
    return judgement.error == "period" and is_alone and not stated.mention.phrase.period


def _has_step(stated: Stated, meant: Interpretation, statement: Statement) -> bool:
    """Return whether a sentence has words for a step that are no part of the name of what it was taken for."""
    figure, facts = stated.mention.figure, meant.quantity.facts
    printed = set(words(" ".join([meant.series.name, *(fact.sentence or fact.label for fact in facts)])))
    main, _ = parted(statement.tokens, figure.start)
    name = meant.series.item.names[0].keys() - WEAK
    for kind, said, following in _steps_in(main):
        is_in_label = printed.issuperset(said) or frozenset() < _operand(following) < name
        if kind == "anywhere" and not is_in_label:
            return True
    if meant.series.formula:  # its words for a step were read
        return False
    clause = next((one for one in clauses_of(statement.tokens) if one.figure.figure == figure), None)
    for kind, said, following in _steps_in(clause.before if clause else ()):
        joins_other = (operand := _operand(following)) and meant.series.ideas.isdisjoint(operand)
        if (kind == "in_subject" or joins_other) and said[0] not in printed:
            return True
    return False


def _operand(following: Sequence[str]) -> frozenset[str]:
    """Return the ideas of the words after a step, up to a period or a figure."""
    return ideas_of([tuple(takewhile(str.isalpha, following))]) - WEAK


def _steps_in(tokens: Sequence[Token]) -> Iterator[tuple[str, tuple[str, ...], tuple[str, ...]]]:
    """Yield each phrase for a step: the name of its list in grammar.toml, its words, and the words after it."""
    said = wording_of(tokens)
    for at in range(len(said)):
        if hit := STEPS.at(said, at):
            yield hit[0], said[at : at + hit[1]], said[at + hit[1] :]


def _lists_more(stated: Stated, others: Sequence[TimeSeries], statement: Statement) -> bool:
    """Return whether a share is of several rows and was not worked out so: "32% of debt and interest"."""
    whole = label_in(token for token in statement.tokens if token.start >= stated.mention.figure.end)
    is_list = bool(whole) and whole[0].kind == "of" and any(token.kind == "and" for token in whole[:-1])
    ends_sentence = not any(token.figure for token in statement.tokens if whole and token.start > whole[-1].start)
    named = ideas_of([wording_of(whole)])
    return is_list and ends_sentence and any(one.item.names[0].keys() - WEAK <= named for one in others)


def _is_result(
    stated: Stated, judgement: Judgement, others: Sequence[TimeSeries], query: Query, statement: Statement
) -> bool:
    """Return whether the rows and counts that a sentence names lead from the contradicting figure to the stated one."""
    meant, amount = judgement.meant, judgement.amount
    if not meant or not amount or judgement.error == "row" or stated.digits < _FEWEST_DIGITS:
        return False
    if meant.operation != "level" or not (meant.quantity.fact or meant.series.formula):  # its step was read
        return False
    counts, size = set(_counts(stated, statement)), abs(amount.value)
    terms = [abs(one.amount.value) for series in others for one in series.at(query.phrase.period)[:1]]
    results = {size}
    for term in terms:
        results |= {result + sign * term for result in results for sign in (1, -1)}
    results.update(terms)
    for factor in sorted(counts.union(_rates(stated, statement)))[:_MOST_OPERANDS]:
        results |= {scaled for result in results for scaled in (result * factor, result / factor)}
    results |= {size + sign * count * term for count in counts for term in terms for sign in (1, -1)}
    results |= {count * size + sign * term for count in counts for term in terms for sign in (1, -1)}
    latest_first = [abs(one.amount.value) for one in meant.series.throughout()]
    results |= {Decimal(sum(latest_first[: int(count)])) for count in counts if count <= len(latest_first)}
    return any(abs(abs(stated.amount.value) - abs(result)) <= stated.slack for result in results - {size, *terms})


def _counts(stated: Stated, statement: Statement) -> Iterator[Decimal]:
    """Yield the sentence's other counts: "three years", "40 people", and the 4 of "each quarter"."""
    for token in statement.tokens:
        if (figure := token.figure) and figure.amount.unit in (None, "items", "years"):
            yield from [figure.amount.value] * (figure.start != stated.mention.figure.start and figure.amount.value > 1)
        elif token.kind == "per" and (per := PER_YEAR.at(token.words, 0)):
            yield Decimal(per[0])
        elif token.note == "a length of time" and (count := _count(token.words[0])) > 1:
            yield Decimal(count)


def _count(word: str) -> int:
    return int(word) if word.isdecimal() else NUMBER_WORDS.get(word, 0)


def _rates(stated: Stated, statement: Statement) -> Iterator[Decimal]:
    """Yield what its percentages add or take off. A change leads to another period's figure, which is a mistake."""
    for mention in statement.mentions:
        amount = mention.figure.amount
        if (
            amount.unit == PERCENT
            and mention is not stated.mention
            and not mention.is_change
            and 0 < amount.value < 100
        ):
            yield from (1 + amount.value / 100, 1 - amount.value / 100)


def _other_rows(meant: Interpretation, query: Query, index: Index) -> Iterator[TimeSeries]:
    """Yield a row for each other thing that the sentence names."""
    seen = {frozenset(item.names[0].keys() - WEAK) for item in (meant.series.item, *meant.series.terms)}
    for series in match(query, index).nearest:
        name = frozenset(series.item.names[0].keys() - WEAK)
        is_new = name and name <= query.sentence and not any(name <= other for other in seen)
        if is_new and series.unit == (meant.series.item.facts[0].amount.unit or ""):
            seen.add(name)
            yield series
