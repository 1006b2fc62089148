"""Checking one statement: its figures, its citations, and the numbers that are no claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.core.amounts import Amount
from tieout.core.evidence import Evidence
from tieout.core.facts import Fact
from tieout.core.numbers import Convention
from tieout.core.text import words
from tieout.facts.grammar import CLASSES
from tieout.facts.prose.mentions import Mention
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.citations import Citation, citation_of
from tieout.jobs.check.corrections import Edit, edits, is_correctable, restated
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Judgement, judge, wrong_way
from tieout.jobs.check.reasons import reason
from tieout.jobs.check.results import Claim
from tieout.jobs.check.rulings import Outcome, Ruling
from tieout.jobs.check.trends import rulings_on_trends
from tieout.match import Index, Query
from tieout.programs import interpretations

_SMALL_COUNT = 12


@dataclass(frozen=True)
class Checker:
    statement: Statement
    outcome: Outcome
    index: Index
    text: str  # the whole draft's
    convention: Convention
    tolerance: Decimal
    name_files: bool

    def claims(self) -> Iterator[Claim]:
        if self.outcome.is_cited:
            return (self._ruled(ruling, cited=True) for ruling in self.outcome.rulings)
        return self._worded()

    def _ruled(self, ruling: Ruling, cited: bool) -> Claim:
        amount, facts = ruling.amount, ruling.facts
        return self._placed(
            ruling.start,
            ruling.end,
            verdict=ruling.verdict,
            reason=ruling.reason,
            evidence=tuple(fact.evidence for fact in facts),
            value=amount and amount.value,
            unit=amount and amount.unit,
            error=ruling.error or ("arithmetic" if ruling.verdict == "contradicted" else None),
            correction=ruling.correction,
            program=ruling.program,
            cited=cited,
            confidence=round(ruling.confidence, 2),
            follows_from=ruling.follows_from,
            _fixes=tuple(map(self._in_draft, ruling.fixes)),
            _citation=" ".join(map(citation_of, facts)) if ruling.wants_citation else "",
        )

    def _worded(self) -> Iterator[Claim]:
        cited_at = {citation.start for citation in self.statement.citations}
        judged, worked = self.outcome.judged, self.outcome.rulings
        quoted: list[Fact] = []
        for citation in self.statement.citations:
            claim, facts = self._citation(citation, judged)
            quoted += facts
            yield claim
        yield from (self._ruled(ruling, _are_quoted(ruling.facts, quoted)) for ruling in worked)
        for mention, judgement in judged.items():
            facts = judgement.meant.quantity.facts if judgement.meant else ()
            cited = _are_quoted(facts, quoted)
            is_followed = any(0 <= start - mention.figure.end < 3 for start in cited_at)
            yield self._claim(mention, judgement, cited or (is_followed and not judgement.holds))
        for ruling in rulings_on_trends(self.statement, self.index):
            yield replace(self._ruled(ruling, cited=False), _is_trend=True)
        for token in self.statement.tokens:
            if token.kind in ("period", "name"):
                yield self._placed(
                    token.start, token.end, verdict="skipped", reason=f"Not a claim: {token.note or 'a date'}."
                )

    def _claim(self, mention: Mention, judgement: Judgement, cited: bool) -> Claim:
        figure, sentence = mention.figure, self.statement.content.text
        if self._only_describes(mention, judgement):
            return self._placed(
                figure.start, figure.end, verdict="skipped", reason="Not a claim: it says which are meant."
            )
        stated, best = (
            Stated.of(mention, self.tolerance),
            judgement.meant if judgement.verdict != "unsupported" or judgement.if_scale else None,
        )

        def restate(amount: Amount) -> str:
            return restated(sentence, stated, amount, self.convention)

        is_wrong = is_correctable(stated, judgement)
        is_verb = judgement.error == "direction" and not mention.is_change  # "rose to 5" is wrong, though 5 is right
        facts = (*best.quantity.facts, *(judgement.twin.quantity.facts if judgement.twin else ())) if best else ()
        return self._placed(
            figure.start,
            figure.end,
            verdict=judgement.verdict,
            reason=reason(sentence[figure.start : figure.end], mention, judgement, restate, self.name_files),
            evidence=self._evidence(facts),
            value=figure.amount.value,
            unit=figure.amount.unit,
            confidence=round(judgement.confidence, 2),
            error=judgement.error,
            correction=restate(judgement.amount) if is_wrong and judgement.amount and not is_verb else None,
            program=best.quantity.written(in_figures=False) if best and not best.quantity.fact else None,
            cited=cited,
            follows_from=self.outcome.follows.get(mention),
            _scale_assumed=bool(judgement.if_scale),
            _fixes=tuple(map(self._in_draft, edits(sentence, stated, judgement, self.convention) if is_wrong else ())),
            _citation=" ".join(map(citation_of, best.quantity.facts))
            if best and not judgement.if_scale and not self._opens_range(mention)
            else "",
        )

    def _evidence(self, facts: Sequence[Fact]) -> tuple[Evidence, ...]:
        """Return each fact's place, and for a single fact its other places too."""
        return self.index.places_of(facts[0]) if len(facts) == 1 else tuple(fact.evidence for fact in facts)

    def _only_describes(self, mention: Mention, judgement: Judgement) -> bool:
        """The "two" of "its two largest customers bought 5 million"."""
        figure = mention.figure
        if judgement.holds or not figure.worded or figure.amount.unit or figure.amount.value > _SMALL_COUNT:
            return False
        before = words(self.statement.content.text[max(0, figure.start - 12) : figure.start])[-1:]
        is_counted = judgement.verdict == "contradicted" and judgement.meant and judgement.meant.series.item.mentions
        leads_on = not is_counted and mention is not self.statement.mentions[-1]
        return leads_on or not CLASSES["definite"].isdisjoint(before)

    def _opens_range(self, mention: Mention) -> bool:
        return mention.hedge == "over" and any(
            other.hedge == "under" and 0 < other.figure.start - mention.figure.end < 6
            for other in self.statement.mentions
        )

    def _citation(self, citation: Citation, judged: dict[Mention, Judgement]) -> tuple[Claim, tuple[Fact, ...]]:
        """It holds if it cites what one of the sentence's figures rests on, or if it bears out its own words."""
        readings = [j.meant for j in judged.values() if j.meant and j.verdict != "unsupported"]
        used = (*(best.quantity.facts for best in readings), *(ruling.facts for ruling in self.outcome.rulings))
        quoted = [fact for facts in used for fact in facts if citation.quotes(fact)]
        if fact := next((fact for fact in quoted if not citation.fault_for(fact)), None):
            said = f"The citation holds: {fact.evidence.text} ({fact.evidence.place})."
            return self._cited(citation, verdict="supported", reason=said, evidence=(fact.evidence,)), (fact,)
        said_of = [mention for mention in self.statement.mentions if mention.figure.start <= citation.start]
        if not citation.figure or not said_of:
            return self._cited(citation, verdict="unsupported", reason="The citation's value is not a number."), ()
        mention = citation.in_place_of(said_of[-1])
        stated, found = Stated.of(mention, Decimal(0)), interpretations(Query(mention.phrase), self.index)
        found = [c for c in found if all(map(citation.names_source_of, c.quantity.facts))] or found
        judgement = judge(stated, found, self.index)
        judgement = (judgement.holds and wrong_way(stated, judgement)) or judgement
        claim = replace(self._claim(mention, judgement, cited=True), _citation="")
        facts = judgement.meant.quantity.facts if judgement.meant and judgement.holds else ()
        if not (fact := next(iter(facts or quoted), None)):
            return claim, ()
        fault = citation.fault_for(fact) or citation.fault_in(said_of[-1], self.statement.tokens)
        if not fault:
            return claim, facts
        right = Edit(claim.start, claim.end, citation_of(fact))
        fixes = () if right.text == claim.text else (right,)
        said = f"{fault}; the figure is {right.text.partition(': ')[2][:-1]}."
        return replace(
            claim,
            verdict="contradicted",
            error="citation",
            reason=said,
            correction=right.text,
            _fixes=fixes,
            evidence=(fact.evidence,),
        ), ()

    def _cited(self, citation: Citation, **details: object) -> Claim:
        amount = citation.figure.amount if citation.figure else None
        return self._placed(
            citation.start,
            citation.end,
            value=amount and amount.value,
            unit=amount and amount.unit,
            cited=True,
            **details,
        )

    def _placed(self, start: int, end: int, **details: object) -> Claim:
        start, end, _ = self._in_draft(Edit(start, end, ""))
        return Claim(self.text[start:end], start, end, **details)  # type: ignore[arg-type]

    def _in_draft(self, edit: Edit) -> Edit:
        places = self.statement.content.places
        start = places[edit.start]
        return Edit(start, places[edit.end - 1] + 1 if edit.end > edit.start else start, edit.text)


def _are_quoted(facts: Sequence[Fact], quoted: Sequence[Fact]) -> bool:
    return bool(facts) and all(any(_same(fact, other) for other in quoted) for fact in facts)


def _same(a: Fact, b: Fact) -> bool:
    """One figure, though perhaps printed in two places."""
    return a is b or (
        abs(a.amount.value) == abs(b.amount.value) and (a.period and a.period.year) == (b.period and b.period.year)
    )
