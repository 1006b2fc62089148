"""Checking one statement: its figures, its citations, and the numbers that are no claims."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.claims.agreement import Stated
from tieout.claims.citations import Citation, citation_of
from tieout.claims.corrections import Edit, edits, restated
from tieout.claims.diagnosis import diagnose
from tieout.claims.draft import Statement
from tieout.claims.judge import Judgement, judge
from tieout.claims.reasons import reason
from tieout.claims.results import Claim
from tieout.claims.sentence import judge_together
from tieout.core.amounts import Amount
from tieout.core.facts import Fact
from tieout.core.numbers import Convention
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.roles import Role
from tieout.facts.search import Index
from tieout.phrases import Candidate, candidates

_SMALL_COUNT = 12
_DETERMINERS = {"the", "its", "our", "their", "these", "all", "de", "dess", "sina", "våra", "alla", "die", "der", "den"}


@dataclass(frozen=True)
class Checker:
    statement: Statement
    index: Index
    text: str  # the whole draft's
    convention: Convention
    tolerance: Decimal
    name_files: bool

    def claims(self) -> Iterator[Claim]:
        cited_at = {citation.start for citation in self.statement.citations}
        figures = [mention for mention in self.statement.mentions if mention.figure.start not in cited_at]
        judged = judge_together(figures, self.index, self.tolerance)
        quoted: list[Fact] = []
        for citation in self.statement.citations:
            claim, facts = self._citation(citation, judged)
            quoted += facts
            yield claim
        for mention, judgement in judged.items():
            facts = judgement.candidate.quantity.facts if judgement.candidate else ()
            cited = bool(facts) and all(any(_same(fact, other) for other in quoted) for fact in facts)
            is_followed = any(0 <= start - mention.figure.end < 3 for start in cited_at)
            yield self._claim(mention, judgement, cited or (is_followed and not judgement.holds))
        for token in self.statement.tokens:
            if token.kind in ("period", "name"):
                yield self._placed(
                    token.start, token.end, verdict="skipped", reason=f"Not a claim: {token.note or 'a date'}."
                )

    def _claim(self, mention: Mention, judgement: Judgement, cited: bool) -> Claim:
        figure, sentence = mention.figure, self.statement.content.text
        if not judgement.holds and self._only_describes(mention):
            return self._placed(
                figure.start, figure.end, verdict="skipped", reason="Not a claim: it says which are meant."
            )
        stated, best = (
            Stated.of(mention, self.tolerance),
            judgement.candidate if judgement.verdict != "unsupported" else None,
        )

        def restate(amount: Amount) -> str:
            return restated(sentence, stated, amount, self.convention)

        is_wrong = judgement.verdict == "contradicted"
        facts = (*best.quantity.facts, *(judgement.twin.quantity.facts if judgement.twin else ())) if best else ()
        return self._placed(
            figure.start,
            figure.end,
            verdict=judgement.verdict,
            reason=reason(sentence[figure.start : figure.end], mention, judgement, restate, self.name_files),
            evidence=tuple(fact.evidence for fact in facts),
            value=figure.amount.value,
            unit=figure.amount.unit,
            error=judgement.error,
            correction=restate(judgement.amount) if is_wrong and judgement.amount else None,
            program=best.quantity.written(in_figures=False) if best and not best.quantity.fact else None,
            cited=cited,
            _scale_assumed=bool(best and judgement.amount and judgement.amount.scale > best.quantity.amount.scale),
            _fixes=tuple(map(self._in_draft, edits(sentence, stated, judgement, self.convention) if is_wrong else ())),
            _citation=" ".join(map(citation_of, best.quantity.facts)) if best else "",
        )

    def _only_describes(self, mention: Mention) -> bool:
        """The "two" of "its two largest customers bought 5 million"."""
        figure = mention.figure
        is_small = (
            figure.worded and not figure.amount.unit and figure.amount.value <= _SMALL_COUNT and not mention.phrase.unit
        )
        before = self.statement.content.text[: figure.start].lower().split()[-1:]
        return is_small and (mention is not self.statement.mentions[-1] or set(before) & _DETERMINERS != set())

    def _citation(self, citation: Citation, judged: dict[Mention, Judgement]) -> tuple[Claim, tuple[Fact, ...]]:
        """It holds if it cites what one of the sentence's figures rests on, or if it bears out its own words."""
        readings = [j.candidate for j in judged.values() if j.candidate and j.verdict != "unsupported"]
        if fact := next((f for best in readings for f in best.quantity.facts if citation.holds_for(f)), None):
            said = f"The citation holds: {fact.evidence.text} ({fact.evidence.place})."
            return self._cited(citation, verdict="supported", reason=said, evidence=(fact.evidence,)), (fact,)
        mention = max(
            (m for m in self.statement.mentions if m.figure.start <= citation.start),
            key=lambda m: m.figure.start,
            default=None,
        )
        if not citation.figure or not mention:
            return self._cited(citation, verdict="unsupported", reason="The citation's value is not a number."), ()
        stands_alone = mention.figure.start == citation.start
        operations = mention.phrase.operations if stands_alone else ("level",)
        period = citation.period or mention.phrase.period
        phrase = replace(
            mention.phrase, period=period, earlier=False, operations=operations, unit=citation.figure.amount.unit
        )
        mention = replace(
            mention,
            figure=citation.figure,
            phrase=phrase,
            hedge=None,
            role=mention.role if stands_alone else Role(phrase.unit),
        )
        stated, found = Stated.of(mention, Decimal(0)), candidates(phrase, self.index)
        judgement = diagnose(stated, judge(stated, _from(found, citation.names_source_of) or found), self.index)
        claim = replace(self._claim(mention, judgement, cited=True), _citation="")
        facts = judgement.candidate.quantity.facts if judgement.candidate and judgement.holds else ()
        if facts and (fault := self._fault(citation, facts[0])):
            right = Edit(claim.start, claim.end, citation_of(facts[0]))
            return replace(
                claim, verdict="contradicted", error="citation", reason=fault, correction=right.text, _fixes=(right,)
            ), ()
        return claim, facts

    def _fault(self, citation: Citation, fact: Fact) -> str | None:
        right = f"the figure is {citation_of(fact)[len('[Per extraction: ') : -1]}."
        years = {token.period.year for token in self.statement.tokens if token.period}
        if not citation.names_source_of(fact):
            return f"The citation names another source or page; {right}"
        if not citation.names_period_of(fact):
            return f"The citation names {'another' if citation.period else 'no'} period; {right}"
        looks_back = any(token.kind in ("earlier", "from", "versus") for token in self.statement.tokens)
        if years and citation.period and citation.period.year not in years and not looks_back:
            return f"The sentence is about {max(years)}, but {right}"
        return None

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


def _from(found: list[Candidate], is_cited: Callable[[Fact], bool]) -> list[Candidate]:
    return [candidate for candidate in found if all(map(is_cited, candidate.quantity.facts))]


def _same(a: Fact, b: Fact) -> bool:
    """One figure, though perhaps printed in two places."""
    return a is b or (
        abs(a.amount.value) == abs(b.amount.value) and (a.period and a.period.year) == (b.period and b.period.year)
    )
