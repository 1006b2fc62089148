"""Judging a sentence's figures together, since what one is tied to says what the others are about."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.phrase import Phrase
from tieout.facts.terms import is_listed, places, terms_of
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.citations import Citation
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Judgement, judge, wrong_way
from tieout.jobs.check.scope import interpretations_of, subject_alone
from tieout.jobs.check.strangers import may_be_a_parts, other_owner, stranger_of
from tieout.jobs.check.unread_steps import is_chart_label, unless_calculated
from tieout.match import Index, Query, TimeSeries
from tieout.match.query import names_in
from tieout.programs import Interpretation
from tieout.taxonomy import concepts

_NEAREST = 6  # figures that bear on one
_LEAST_LEFT = 0.02  # of the probability, when a citation has ruled out other places


def judge_together(statement: Statement, index: Index, tolerance: Decimal) -> dict[Mention, Judgement]:
    """Levels first. A figure that fails is tried again if others have been tied since."""
    cited_at = {citation.start for citation in statement.citations}
    mentions = [mention for mention in statement.mentions if mention.figure.start not in cited_at]
    judged: dict[Mention, Judgement] = {}
    tied: list[tuple[int, TimeSeries]] = []
    tried_with: dict[Mention, int] = {}
    for mention in 2 * levels_first(mentions):
        if mention in judged and (judged[mention].holds or tried_with[mention] == len(tied)):
            continue
        query = query_of(mention, tied, statement, index)
        judgement = judged[mention] = _judged(Stated.of(mention, tolerance), query, index, statement)
        tried_with[mention] = len(tied)
        if judgement.holds and judgement.meant and judgement.meant.operation == "level":
            tied.append((mention.topic, judgement.meant.series.with_probability(judgement.confidence)))
    checked = [mention.role.move for mention in mentions if mention.is_change]
    for mention, judgement in judged.items():
        if judgement.holds and mention.role.move not in checked:
            judged[mention] = wrong_way(Stated.of(mention, tolerance), judgement) or judgement
        if mention.hedge == "not" and judgement.verdict != "unsupported":
            judged[mention] = replace(judgement, verdict="contradicted" if judgement.holds else "supported", error=None)
    return judged


def levels_first(mentions: Sequence[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: mention.phrase.operations[0] != "level")


def query_of(mention: Mention, tied: Sequence[tuple[int, TimeSeries]], statement: Statement, index: Index) -> Query:
    """Return what a figure's words ask for. `tied` has what its sentence's other figures are, by their topics."""
    phrase, nearest = mention.phrase, tied[-_NEAREST:]
    if phrase.unit == "m2":
        phrase = replace(phrase, near=(*phrase.near, ("area",)))
    if _is_unheard_of(mention, statement, index):
        phrase = replace(phrase, period=None)
    phrase = under_heading(subject_alone(phrase, mention, statement.tokens, index), index)
    anchors = [one for topic, one in nearest if topic == mention.topic]
    return Query(phrase, anchors, [one for _, one in nearest], names=names_in(statement.content.text, index))


def under_heading(phrase: Phrase, index: Index) -> Phrase:
    """Under a heading that is just a segment's name, what names neither a part nor the whole is that segment's."""
    if not phrase.background[1:] or not phrase.subject:
        return phrase
    query, heading = Query(phrase), phrase.background[-2]
    ideas = frozenset(term.idea for term in terms_of(heading))
    is_part = any(ideas in index.owners.get(idea, ()) for idea in ideas) and not any(map(is_listed, ideas - places()))
    names_own = any(owner <= query.sentence for idea in query.sentence for owner in index.owners.get(idea, ()))
    if not is_part or names_own or query.is_whole or "total" in query.subject:
        return phrase
    subject = (*heading, *phrase.subject[0]), *phrase.subject[1:]
    return replace(phrase, subject=subject, wording=(*heading, *query.wording))


def _is_unheard_of(mention: Mention, statement: Statement, index: Index) -> bool:
    """A year later than the sources' may be the draft's own date, or what a rate is fixed "to"."""
    period = mention.phrase.period
    if not period or period.year <= index.latest_year or mention.phrase.scenario:
        return False
    is_end = any(word.kind == "to" and when.period == period for word, when in pairwise(statement.tokens))
    return mention.is_undated or (is_end and not period.months)


def _judged(stated: Stated, query: Query, index: Index, statement: Statement) -> Judgement:
    if stranger := stranger_of(stated.mention, statement, index):
        return Judgement("unsupported", 1, stranger=stranger)
    found = interpretations_of(stated, query, statement, index)
    judgement = _as_cited(stated, found, statement.citations, index)
    judgement = judgement if judgement.holds else _as_twin(stated, found, query, index) or judgement
    if judgement.meant and (stranger := other_owner(judgement.meant, statement, index)):
        return Judgement("unsupported", 1, stranger=stranger)
    if (judgement.error and may_be_a_parts(statement, index)) or is_chart_label(stated, judgement, statement):
        return Judgement("unsupported", 1, judgement.meant, judgement.amount)
    return unless_calculated(stated, judgement, query, statement, index)


def _as_twin(stated: Stated, found: Sequence[Interpretation], query: Query, index: Index) -> Judgement | None:
    """People say "net income" both for the group's and for its owners' share, so either line bears the words out."""
    named = frozenset() if "total" in query.own else query.named_concepts
    pair = {id for one in named if (twin := concepts()[one].twin) in named for id in (one, twin)}
    lines = [one for one in found if one.series.item.concept in pair and not one.series.item.owners]
    for id in sorted(pair):
        if own := [one for one in lines if one.series.item.concept == id and one.probability]:
            factor = sum(one.probability for one in lines) / sum(one.probability for one in own)
            judgement = judge(stated, [replace(one, probability=factor * one.probability) for one in own], index)
            if judgement.holds:
                return judgement
    return None


def _as_cited(
    stated: Stated, found: Sequence[Interpretation], citations: Sequence[Citation], index: Index
) -> Judgement:
    """A figure may hold in several ways, and sources may differ. Its citations say which is meant."""

    def is_cited(one: Interpretation) -> bool:
        facts = one.quantity.facts
        return all(any(cited.quotes(fact) and not cited.fault_for(fact) for cited in citations) for fact in facts)

    judgement = judge(stated, found, index)
    if not (citations and (best := judgement.meant)) or (is_cited(best) and judgement.holds):
        return judgement
    cited = [one for one in found if is_cited(one)]
    sources = {one.series.item.source for one in cited}
    rivals = [one for one in found if one.series.item.source in sources and not is_cited(one) and not judgement.holds]
    ruled_out = (
        one for one in found if not is_cited(one) and (judgement.holds or one.series.item.source not in sources)
    )
    left = max(
        1 - sum(one.probability for one in ruled_out), _LEAST_LEFT, *(one.probability for one in (*cited, *rivals))
    )
    other = judge(stated, [replace(one, probability=one.probability / left) for one in (*cited, *rivals)], index)
    return other if other.holds else judgement
