"""A model's reading of a doubtful claim. It sees the words without their figures, and code judges what it picks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import get_args

from tieout.core.amounts import PERCENT
from tieout.core.findings import Finding
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.phrase import Operation, Phrase
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Judgement, judge, wrong_way
from tieout.jobs.check.rulings import Outcome
from tieout.jobs.check.scope import in_scope
from tieout.jobs.check.sentence import levels_first, query_of
from tieout.jobs.check.strangers import other_owner
from tieout.jobs.check.unread_steps import unless_calculated
from tieout.llm import Models
from tieout.llm.messages import Usage
from tieout.match import Index, Query, TimeSeries, match
from tieout.match.filters import allowed
from tieout.match.quantities import Quantity
from tieout.match.trees import Features, log_of
from tieout.match.trust import probability, row_features, shipped
from tieout.programs import Interpretation, applied, as_printed, interpretations
from tieout.programs.over_time import evaluate
from tieout.programs.proposals import WORDS, Exchange, Interview, together
from tieout.programs.proposals.catalogue import Catalogue
from tieout.programs.proposals.running import Run

ROLE = "check"
NO_NEED = 0.95  # the confidence in a verdict from which the model is not asked
_LIKELY = 0.5  # the probability from which the model's reading counts
_KINDS = {PERCENT: "in percent", "points": "in percentage points", "times": "as a multiple"}


@dataclass(slots=True)
class Pick:
    quantity: Quantity
    series: TimeSeries | None


class Opinions:
    """For one draft. It keeps what its calls cost, and what went wrong with them."""

    def __init__(self, model: Models | str, is_secret: bool) -> None:
        self._models, self._is_secret = model if isinstance(model, Models) else Models(model), is_secret
        self.usage, self.findings = Usage(), dict[Finding, None]()

    def reviewed(
        self, statements: Sequence[Statement], outcomes: Sequence[Outcome], index: Index, tolerance: Decimal
    ) -> list[Outcome]:
        """Return the statements' verdicts, after the model has said what the words of the doubtful ones mean."""
        if not self._models._serves(ROLE):
            return list(outcomes)
        pairs = zip(statements, outcomes, strict=True)
        return together(self._models, (self._reviewed(*pair, index, tolerance) for pair in pairs))

    def _reviewed(self, statement: Statement, outcome: Outcome, index: Index, tolerance: Decimal) -> Exchange[Outcome]:
        """A sentence's figures are asked about in turn, since what one is tied to says what the next is about."""
        judged = dict(outcome.judged)
        for mention in levels_first([one for one in judged if _is_doubtful(one, judged[one])]):
            tied = [
                (other.topic, one.meant.series.with_probability(one.confidence))
                for other, one in judged.items()
                if other is not mention and one.holds and one.meant and one.meant.operation == "level"
            ]
            stated, query = Stated.of(mention, tolerance), query_of(mention, tied, statement, index)
            found = interpretations(query, index)
            offer = _offer(query, found, index)
            offer.is_secret |= self._is_secret  # a protected draft's words are no more kept than a source's
            verify = partial(meaning_of, query=query, found=found, index=index)
            interview = Interview[Pick, Interpretation](ROLE, _prompt(mention, statement), offer, verify)
            judged[mention] = yield from _judged(interview, judged[mention], stated, query, statement, found, index)
            self.usage += interview.usage
            self.findings |= dict.fromkeys(interview.findings)
        return replace(outcome, judged=judged)


def _judged(
    interview: Interview[Pick, Interpretation],
    offline: Judgement,
    stated: Stated,
    query: Query,
    statement: Statement,
    found: Sequence[Interpretation],
    index: Index,
) -> Exchange[Judgement]:
    """Return the verdict by the model's reading if that is likely. It is asked again if the verdict turns on that."""
    meant = (yield from interview.sample()).reading
    if not meant or interview.is_swayed or other_owner(meant, statement, index):
        return offline
    # Only now, since what is in scope may turn on the claimed value, which the model's rows must not give away.
    possible = in_scope([*(one for one in found if one is not meant), meant], stated, query, statement, index)
    if not any(one is meant for one in possible):
        return offline
    features = features_of(meant, query, found, index)

    def outcome(repeats: bool | None) -> Judgement:
        if (chance := probability(shipped().claim, features, repeats)) < _LIKELY:
            return offline
        judgement = judge(stated, _with(meant, chance, possible), index)
        judgement = unless_calculated(stated, judgement, query, statement, index)
        return (judgement.holds and wrong_way(stated, judgement)) or judgement

    if outcome(True).verdict == outcome(False).verdict:
        return outcome(None)
    repeats = yield from interview.repeats(lambda other: bool(other and _is_same(meant, other)))
    return offline if interview.is_swayed else outcome(repeats)


def _is_doubtful(mention: Mention, judgement: Judgement) -> bool:
    """A model cannot supply a company or a scale that the sources lack."""
    is_sure = judgement.verdict != "unsupported" and judgement.confidence >= NO_NEED
    return not (is_sure or judgement.stranger or judgement.if_scale or mention.hedge == "not")


def _offer(query: Query, found: Sequence[Interpretation], index: Index) -> Catalogue[Pick]:
    years = [period.year for period in (query.phrase.period, query.phrase.base) if period]
    catalogue = Catalogue(query, index, years, Pick)
    rows = (row for one in found for row in _rows_of(one.series))
    catalogue.fill(catalogue.figures_of((*rows, *match(as_printed(query), index).nearest)))
    return catalogue


def meaning_of(run: Run[Pick], query: Query, found: Sequence[Interpretation], index: Index) -> Interpretation | str:
    """Return a program as an interpretation of the claim, or else why it cannot be one."""
    phrase, rows = query.phrase, [one.series for one in run.figures if one.series]
    own = (*found, *(one for row in rows for one in readings_of(row, phrase)))
    same = [one for one in own if _ids(one.quantity) == _ids(run.quantity)]
    meant = min(same, key=lambda one: abs(one.quantity.amount.value) != abs(run.quantity.amount.value), default=None)
    if meant and any(meant is one for one in found):
        return meant
    if wrong := next((row for row in rows if not fits(row, query, index, is_operand=bool(rows[1:]))), None):
        return f"“{wrong.name}” is for another company, part, basis or kind of figure than the sentence"
    if meant:
        return meant
    at_period = (
        _ids(one.quantity) in map(_ids, row.at(phrase.period)) for one, row in zip(run.figures, rows, strict=True)
    )
    if not all(at_period) or not rows[1:] or run.constants or run.operation.kind == "compare":
        return "its periods or its operation are not the sentence's"
    name, in_percent = ", ".join(row.name for row in rows), run.quantity.amount.unit == PERCENT
    series = TimeSeries(
        rows[0].item, name, run.quantity.formula, tuple(rows), in_percent and "/" in run.quantity.formula
    )
    return Interpretation(run.quantity, 0, series, "level")


def fits(row: TimeSeries, query: Query, index: Index, is_operand: bool = False) -> bool:
    """Return whether none of a row's aspects conflicts with a query. A rate is worked out from amounts."""
    query = replace(query, phrase=replace(query.phrase, unit=None)) if is_operand else query
    return all(any(allowed(query, [one.item], index)) for one in _rows_of(row))


def readings_of(row: TimeSeries, phrase: Phrase) -> Iterator[Interpretation]:
    """Yield what each operation gives over a row at the phrase's periods, first those that the words were taken for."""
    yield from (replace(one, probability=0) for one in applied(phrase, [row]))
    for operation in (one for one in get_args(Operation) if one not in (*phrase.operations, "share", "gap")):
        yield from (Interpretation(quantity, 0, row, operation) for quantity in evaluate(operation, row, phrase))


def features_of(meant: Interpretation, query: Query, found: Sequence[Interpretation], index: Index) -> Features:
    """Describe a reading without regard to the claimed value."""
    said, same = query.phrase.operations, (one for one in found if _is_same(one, meant))
    said = tuple("level" if one in ("share", "gap") else one for one in said)
    return {
        "support": log_of(sum(one.probability for one in same)),
        "against": max((one.probability for one in found if not _is_same(one, meant)), default=0),
        "operation_rank": said.index(meant.operation) if meant.operation in said else len(get_args(Operation)),
        "rows": len(list(_rows_of(meant.series))),
        "period_fit": meant.quantity.fit,
    } | row_features(meant.series, query, match(as_printed(query), index), index)


def _with(meant: Interpretation, chance: float, found: Sequence[Interpretation]) -> list[Interpretation]:
    """Return the interpretations with one of them at least that likely, and the others with what is left."""
    same = [one for one in found if _is_same(one, meant) and one is not meant]
    others = [one for one in found if not _is_same(one, meant)]
    left = min(1, (1 - chance) / (sum(one.probability for one in others) or 1))
    own = replace(meant, probability=max(meant.probability, chance - sum(one.probability for one in same)))
    rest = (replace(one, probability=one.probability * left) for one in others)
    return sorted((own, *same, *rest), key=lambda one: -one.probability)


def _prompt(mention: Mention, statement: Statement) -> str:
    """All the sentence's figures are masked, since two of them may give away the third."""
    text, phrase = statement.content.text, mention.phrase
    spans = {(one.figure.start, one.figure.end) for one in statement.mentions}
    spans |= {(one.start, one.end) for one in statement.citations}
    pieces, at = [], 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= at:
            pieces += [text[at:start], "[X]" if start <= mention.figure.start < end else "[…]"]
        at = max(at, end)
    before = " ".join(word for run in phrase.background for word in run if word.isalpha())
    context = [WORDS["context"].format(words=before)] if before else []
    period = f" for {phrase.period}" if phrase.period and mention.is_undated else ""
    kind = _KINDS.get(phrase.unit or "", "as a figure") + period
    return "\n".join([*context, WORDS["sentence"].format(sentence="".join([*pieces, text[at:]]), kind=kind)])


def _rows_of(series: TimeSeries) -> Iterator[TimeSeries]:
    if not series.operands:
        yield series
    for operand in series.operands:
        yield from _rows_of(operand)


def _ids(quantity: Quantity) -> set[int]:
    return set(map(id, quantity.facts))


def _is_same(one: Interpretation, other: Interpretation) -> bool:
    return abs(one.quantity.amount.value) == abs(other.quantity.amount.value)
