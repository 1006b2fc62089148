"""Judging a sentence's figures together, since what one is tied to says what the others are about."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from itertools import dropwhile, pairwise, takewhile

from tieout.facts.grammar import CLASSES
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.phrase import Phrase, Words
from tieout.facts.terms import WEAK, terms_of
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.citations import Citation
from tieout.jobs.check.diagnosis import diagnose, wrong_way
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Judgement, judge
from tieout.jobs.check.names import stranger_in
from tieout.match.index import Index
from tieout.match.series import TimeSeries
from tieout.programs import Candidate, candidates

_WIDENED = 0.85  # what is left of the fit when the whole sentence is taken for the subject
_AS_GOOD = 0.25  # how much worse the cited reading of a figure may fit than the best
_NEAREST = 6  # figures that bear on one


def judge_together(statement: Statement, index: Index, tolerance: Decimal) -> dict[Mention, Judgement]:
    """Levels first. A figure that fails is tried again if others have been tied since."""
    cited_at = {citation.start for citation in statement.citations}
    mentions = [mention for mention in statement.mentions if mention.figure.start not in cited_at]
    judged: dict[Mention, Judgement] = {}
    tied: list[tuple[int, TimeSeries]] = []
    tried_with: dict[Mention, int] = {}
    for mention in 2 * sorted(mentions, key=lambda mention: mention.phrase.operations[0] != "level"):
        if mention in judged and (judged[mention].holds or tried_with[mention] == len(tied)):
            continue
        judgement = judged[mention] = _judged(Stated.of(mention, tolerance), tied[-_NEAREST:], index, statement)
        tried_with[mention] = len(tied)
        if judgement.holds and judgement.candidate and judgement.candidate.operation == "level":
            tied.append((mention.topic, judgement.candidate.track))
    checked = [mention.role.move for mention in mentions if mention.is_change]
    for mention, judgement in judged.items():
        if judgement.holds and mention.role.move not in checked:
            judged[mention] = wrong_way(Stated.of(mention, tolerance), judgement) or judgement
        if mention.hedge == "not" and judgement.verdict != "unsupported":
            judged[mention] = replace(judgement, verdict="contradicted" if judgement.holds else "supported", error=None)
    return judged


def _is_unheard_of(mention: Mention, statement: Statement, index: Index) -> bool:
    """A year later than the sources' may be the draft's own date, or what a rate is fixed "to"."""
    period = mention.phrase.period
    is_end = any(word.kind == "to" and when.period == period for word, when in pairwise(statement.tokens))
    return period is not None and period.year > index.latest_year and (mention.is_undated or is_end)


def _judged(stated: Stated, tied: Sequence[tuple[int, TimeSeries]], index: Index, statement: Statement) -> Judgement:
    """By its own words, and failing that with those that the sentence left to another clause."""
    mention, phrase = stated.mention, stated.mention.phrase
    if stranger := stranger_in(statement.content.text, mention, index):
        return Judgement("unsupported", stranger=stranger)
    if phrase.unit == "m2":
        phrase = replace(phrase, near=(*phrase.near, ("area",)))
    own, others = [track for topic, track in tied if topic == mention.topic], [track for _, track in tied]
    find = partial(candidates, index=index, tied=own, others=others)
    found = find(phrase)
    judgement = judge(stated, found)
    says_segment = any(word in CLASSES["segment"] for run in phrase.subject for word in run)  # "the segment's loss"
    if (says_segment or not judgement.holds) and (segment := _opening_segment(statement, phrase, index)):
        ideas, within = {term.idea for term in terms_of(segment)}, replace(phrase, subject=(segment, *phrase.subject))
        second = judge(stated, [candidate for candidate in find(within) if ideas <= candidate.track.item.ideas])
        if second.holds or second.error or (says_segment and second.verdict == "contradicted"):
            judgement = second
    if judgement.verdict == "unsupported":
        period = None if _is_unheard_of(mention, statement, index) else phrase.period
        wider = find(replace(phrase, near=(*phrase.near, *phrase.context), period=period))
        found += (replace(candidate, fit=candidate.fit * _WIDENED) for candidate in wider)
        second = judge(stated, sorted(found, key=lambda candidate: -candidate.fit))
        judgement = second if second.holds or second.error else judgement
    return diagnose(stated, _as_cited(stated, judgement, found, statement.citations), index)


def _opening_segment(statement: Statement, phrase: Phrase, index: Index) -> Words:
    """In "Europe earned 5 on sales of 20", the sales may be Europe's."""
    if any(index.is_segment(word) for run in phrase.subject for word in run):
        return ()
    opening = words_in(list(takewhile(lambda token: not token.figure, statement.tokens)))
    return tuple(takewhile(index.is_segment, dropwhile(lambda word: not index.is_segment(word), opening)))


def _as_cited(
    stated: Stated, judgement: Judgement, found: Sequence[Candidate], citations: Sequence[Citation]
) -> Judgement:
    """A figure may hold in several ways, and sources may differ. Its citations say which is meant."""

    def is_cited(candidate: Candidate) -> bool:
        facts = candidate.quantity.facts
        return all(any(one.quotes(fact) and not one.fault_for(fact) for one in citations) for fact in facts)

    if not (citations and (best := judgement.candidate)) or is_cited(best):
        return judgement
    apt = (one for one in found if one.fit >= best.fit - _AS_GOOD and is_cited(one))
    other = judge(stated, [one for one in apt if judgement.holds or _is_second_opinion(one.track, best.track)])
    return other if other.holds else judgement


def _is_second_opinion(ours: TimeSeries, theirs: TimeSeries) -> bool:
    """Another source's statistic, under a name that says just what the words do."""
    says_no_more = ours.item.names[0].keys() - WEAK <= ours.matched
    is_statistic = bool(ours.item.facts[0].series) and ours.item.source is not theirs.item.source
    return is_statistic and says_no_more and ours.matched >= theirs.matched
