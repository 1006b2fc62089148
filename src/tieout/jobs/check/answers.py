"""Whether a text answers a question: which of its figures is its final value, and whether that is what was asked."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from tieout.calc import parse
from tieout.core.amounts import Amount
from tieout.core.evidence import Evidence
from tieout.core.periods import Period
from tieout.core.text import words
from tieout.facts.prose.mentions import Carried
from tieout.facts.prose.phrase import Words
from tieout.facts.terms import WEAK, ideas_of, terms_of
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.results import FAILING, AnswerVerdict, Claim, Grade
from tieout.jobs.check.steps.arithmetic import base_of
from tieout.jobs.check.steps.ledger import SAME, Entry, Ledger, currency_of, is_rounding
from tieout.jobs.check.steps.meanings import is_by_twin, is_same_time, names_of_fact
from tieout.jobs.check.steps.operands import entry_of, steps_of
from tieout.jobs.check.steps.wording import DECLINES, YES_OR_NO, without_remarks
from tieout.match.items import ideas_in
from tieout.match.metrics import SHIPPED
from tieout.match.quantities import Quantity, computed

_LIKELY = 0.5  # the confidence from which the sources' answer lends the question's words to a figure that agrees
_OUTWEIGHS = 0.9  # and from which it outweighs a sound working that comes to something else
_IDLE = frozenset(("total", "net", "year", "value", "balance", "number"))
_WORST_FIRST = ("contradicted", "missing", "unsupported", "supported")


@dataclass(frozen=True)
class Expected:
    """One thing that a question asks for, and what the sources give for it, if anything."""

    names: tuple[Words, ...]  # its subject, and the other names of that
    periods: tuple[Period, ...] = ()
    quantity: Quantity | None = None
    wording: str | None = None  # "yes", "no" or a name, where the answer is no figure
    written: str | None = None
    program: str | None = None
    evidence: tuple[Evidence, ...] = ()
    confidence: float = 0
    is_sure: bool = False
    is_defined: bool = False  # the question spells out its formula
    is_signed: bool = True  # false for a gap or a fall, which may be told without a sign

    @cached_property
    def ideas(self) -> list[frozenset[str]]:
        """Those of each of its names, less those that a writer may leave out."""
        found = (ideas_in(without_remarks(" ".join(name))) for name in self.names)
        own = [ideas for ideas in found if ideas]
        synonyms = (
            ideas for metric in SHIPPED if set(own) & set(metric.ideas.values()) for ideas in metric.ideas.values()
        )
        return [ideas - _IDLE or ideas for ideas in (*own, *synonyms)]

    @cached_property
    def all_ideas(self) -> frozenset[str]:
        return frozenset(term.idea for name in self.names for term in terms_of(name)).union(*self.ideas)

    @property
    def period(self) -> Period | None:
        latest = max(self.periods, key=lambda period: period.order, default=None)
        return latest or (self.quantity.period if self.quantity else None)

    def coverage(self, ideas: Set[str]) -> float:
        """Return the share of one of its names that some ideas have."""
        return max((len(name & ideas) / len(name) for name in self.ideas), default=0)


@dataclass(frozen=True)
class Asked:
    question: str
    parts: tuple[Expected, ...]
    scale: int | None = None  # in which it wants the answer
    numbers: tuple[Amount, ...] = ()  # that it gives

    @property
    def context(self) -> Carried:
        """What the answer's first sentence takes over."""
        first = self.parts[0]
        subject = first.names[0] if not self.parts[1:] else ()
        period = first.period if first.periods and not self.parts[1:] else None
        return Carried((), (subject,) if subject else (), " ".join(subject), subject, period, period)

    @property
    def entries(self) -> list[Entry]:
        """The figures that an answer may use unexplained: the sources' answer, its operands, and the question's own."""
        found = [Entry(base_of(number), base_of(number), unit=number.unit) for number in self.numbers]
        for part in self.parts:
            steps = [entry_of(step) for step in steps_of(part.quantity) if step.facts] if part.quantity else []
            if steps and part.confidence >= _LIKELY:
                ideas = part.all_ideas | (frozenset() if steps[0].is_computed else steps[0].ideas)
                steps[0] = replace(steps[0], ideas=ideas, made_of=steps[0].ideas, period=part.period)
            found += (replace(step, confidence=max(part.confidence, _LIKELY)) for step in steps)
        return found


def verdict_on_answer(asked: Asked, text: str, ledger: Ledger, claims: Sequence[Claim]) -> AnswerVerdict:
    """Return the verdict on a text's final value. Of a question with several parts, the worst counts."""
    verdicts = [_Grader(asked, part, text, ledger, claims).verdict() for part in asked.parts]
    return min(reversed(verdicts), key=lambda one: _WORST_FIRST.index(one.verdict))


def _said(entry: Entry) -> frozenset[str]:
    """Return the ideas of the subject under which the draft states a figure."""
    subject = entry.mention.phrase.subject if entry.mention else ()
    return ideas_of(subject)


class _Grader:
    def __init__(self, asked: Asked, part: Expected, text: str, ledger: Ledger, claims: Sequence[Claim]) -> None:
        self.asked, self.part, self.text = asked, part, text
        self.claims = {claim.start: claim for claim in claims if claim.verdict != "skipped"}
        stated = {entry.start: entry for entries in ledger.entries.values() for entry in entries if entry.mention}
        for claim in [one for one in self.claims.values() if one.cited and one.value is not None][:1]:
            amount = Amount(claim.value or Decimal(0), claim.unit)  # a cited working or a citation has no words
            stated.setdefault(claim.start, Entry(base_of(amount), None, unit=claim.unit, start=claim.start))
        self.stated = [stated[start] for start in sorted(stated) if start in self.claims]

    def verdict(self) -> AnswerVerdict:
        part = self.part
        if part.wording:
            return self._on_words(part.wording)
        final = self._final()
        if not final:
            if not part.written and DECLINES.search(self.text):
                return self._verdict("supported", "The sources do not give what is asked, and the text says so.")
            return self._verdict("missing", f"The text does not answer the question.{self._given()}")
        claim = self.claims[final.start]
        is_right = self._agrees(final)
        if claim.verdict not in FAILING and is_right:
            return self._verdict("supported", f"{claim.text} answers the question.", claim)
        if claim.verdict not in FAILING and self._stands_alone(final):
            verdict = self._verdict("supported", f"{claim.text} answers the question, as the text works it out.", claim)
            return replace(verdict, expected=None, program=claim.program, evidence=claim.evidence)
        is_own_formula = claim.verdict not in FAILING and self._may_define(final)
        if part.is_sure and not is_right and not is_own_formula:
            return self._verdict(
                "contradicted", f"{claim.text} is not the answer to the question.{self._given()}", claim
            )
        return self._verdict(
            "unsupported", f"Nothing shows that {claim.text} answers the question.{self._given()}", claim
        )

    def _final(self) -> Entry | None:
        """Return the last right figure, unless a later one is put forward, or else the likeliest to be meant."""
        part = self.part
        right = [
            one for one in self.stated if self._agrees(one) and (self._coverage(one) or not one.ideas or one.facts)
        ]
        if right:
            later = [one for one in self.stated if one.start > right[-1].start and self._replaces(one, right[-1])]
            return (later or right)[-1]
        meant = [one for one in self.stated if one.concludes or 2 * self._coverage(one) > 1 or not part.ideas]
        timely = [one for one in meant if self._is_timely(one)]
        return max(timely, key=lambda one: (self._is_of_kind(one), self._coverage(one), one.start), default=None)

    def _replaces(self, later: Entry, right: Entry) -> bool:
        """Return whether a figure is given as the answer, or under the question's very words, and not as a remark."""
        mention = later.mention
        if not mention or self.asked.parts[1:] or not self._is_of_kind(later) or abs(later.value) == abs(right.value):
            return False
        is_named = self._coverage(later) >= self.part.coverage(_said(right)) and not self._qualifies(later)
        is_alike = not right.mention or (mention.is_change, mention.phrase.per) == (right.mention.is_change, None)
        is_remark = mention.role.side == "from" or mention.phrase.earlier or not is_alike
        return not is_remark and (later.concludes or (is_named and self._is_timely(later)))

    def _coverage(self, entry: Entry) -> float:
        return self.part.coverage(entry.ideas)

    def _qualifies(self, entry: Entry) -> bool:
        """Return whether its name has a word that the question lacks, such as a segment's name."""
        return not self.part.all_ideas.union(ideas_in(self.asked.question), WEAK).issuperset(_said(entry))

    def _is_timely(self, entry: Entry) -> bool:
        return is_same_time(self.part.period, entry.period)

    def _is_of_kind(self, entry: Entry) -> bool:
        quantity = self.part.quantity
        return not quantity or bool(currency_of(quantity.amount.unit)) == bool(currency_of(entry.unit))

    def _agrees(self, entry: Entry) -> bool:
        quantity, mention = self.part.quantity, entry.mention
        if not quantity:
            return False
        wanted, found = entry_of(quantity), self.claims[entry.start]
        amount = (
            mention.figure.amount if mention else Amount.printed((found.value or Decimal(0)).normalize(), found.unit)
        )
        factor = abs(entry.value / amount.value) if amount.value else Decimal(1)
        if self.asked.scale and factor not in (1, self.asked.scale) and factor > 1:
            return False  # its bare digits are in another scale than the one that is asked for
        stated = Stated.of(mention, Decimal(0)) if mention else None
        is_negative = entry.value < 0 or bool(stated and (stated.direction < 0 or stated.mention.phrase.sign < 0))
        if wanted.is_computed and self.part.is_signed and wanted.value and is_negative != (wanted.value < 0):
            return False
        slack = (stated.slack if stated else amount.slack) * factor
        if quantity.fact:  # a printed rate may be rounder than the one that is worked out
            slack = max(slack, base_of(replace(quantity.amount, value=quantity.amount.slack)))
        is_unrounded = (
            not entry.fault and entry.right and abs(abs(entry.right) - abs(wanted.value)) <= SAME * abs(entry.right)
        )
        return bool(is_unrounded) or is_rounding(abs(entry.value), slack, abs(wanted.value), wanted.is_quotient)

    def _stands_alone(self, entry: Entry) -> bool:
        """Return whether a figure that holds under the question's own words outweighs the sources' other answer."""
        part = self.part
        years = {fact.period.year for fact in entry.facts if fact.period}
        has_years = not years or years >= {period.year for period in part.periods}
        if self._coverage(entry) < 1 or not has_years or not self._is_timely(entry) or not entry.quantity:
            return False
        if entry.mention and entry.mention.is_change and not part.periods[1:] and part.quantity and part.quantity.fact:
            return False
        if not entry.is_computed:
            return not self._qualifies(entry) and not (part.quantity and self._is_miswritten(entry))
        own, usual = entry.quantity, part.quantity
        return not usual or self._outweighs(own, usual) or self._is_variant(own) or is_by_twin(own, usual)

    def _may_define(self, entry: Entry) -> bool:
        """Return whether a working may be the writer's own formula for a ratio that has several in use."""
        usual = self.part.quantity
        is_long = usual and len(usual.facts) > 2 and not self.part.periods[1:]
        return bool(is_long and not self.part.is_defined and entry.program and self._coverage(entry) == 1)

    def _is_miswritten(self, entry: Entry) -> bool:
        """Return whether the sources' answer is worked out, or is this very row in another scale."""
        assert self.part.quantity
        return not self.part.quantity.fact or abs(self.part.quantity.amount.value) == abs(entry.right or 0)

    def _outweighs(self, own: Quantity, usual: Quantity) -> bool:
        """Return whether a working has more of the question's rows and years, or as many where ask is not certain."""
        part, asked = self.part, ideas_in(self.asked.question) - WEAK

        def explained(quantity: Quantity) -> set[object]:
            years = {fact.period.year for fact in quantity.facts if fact.period}
            ideas = (names_of_fact(fact) & asked for fact in quantity.facts)
            return set[object]().union(years & {period.year for period in part.periods}, *ideas)

        has_same_rows = {abs(one.amount.value) for one in own.facts} == {abs(one.amount.value) for one in usual.facts}
        is_turned = abs(abs(base_of(own.amount)) - abs(base_of(usual.amount))) <= SAME * abs(own.amount.value)
        if is_turned or (has_same_rows and part.is_defined):
            return False
        ours, theirs = explained(own), explained(usual)
        return ours > theirs or (part.confidence < _OUTWEIGHS and not ours < theirs)

    def _is_variant(self, own: Quantity) -> bool:
        """Return whether a working is another of the taxonomy's formulas for a ratio that the question only names."""
        lines = {leaf.fact.concept: leaf for leaf in own.leaves if leaf.fact}
        named = (
            metric for metric in SHIPPED if any(ideas - _IDLE in self.part.ideas for ideas in metric.ideas.values())
        )
        formulas = [metric.formula for metric in named if set(parse(metric.formula).names) == lines.keys()]
        results = (computed(formula, [lines[name] for name in parse(formula).names]) for formula in formulas)
        values = (base_of(result.amount) for result in results if result)
        return not self.part.is_defined and any(abs(value - base_of(own.amount)) <= SAME for value in values)

    def _on_words(self, wording: str) -> AnswerVerdict:
        """Return the verdict where the answer is yes, no or a name."""
        said = YES_OR_NO.search(self.text) if wording in ("yes", "no") else None
        if said:
            is_right = bool(said["yes"]) == (wording == "yes")
            claim = Claim(said["word"], *said.span("word"), "supported", "")
            if not is_right:
                verdict: Grade = "contradicted" if self.part.is_sure else "unsupported"
                return self._verdict(
                    verdict, f"“{claim.text}” is not the answer to the question.{self._given()}", claim
                )
            return self._verdict("supported", f"“{claim.text}” answers the question.", claim)
        if wording in ("yes", "no"):  # "Sales rose by 5%" is a yes, and has been checked as a claim
            compared = (
                one for one in self.claims.values() if one.program and set(one.evidence) >= set(self.part.evidence)
            )
            if claim_found := next((one for one in compared if one.verdict not in FAILING), None):
                return self._verdict("supported", f"“{claim_found.text}” answers the question.", claim_found)
        elif set(words(wording)) <= set(words(self.text)):
            return self._verdict("supported", f"The text names {wording}, which answers the question.")
        return self._verdict("missing", f"The text does not answer the question.{self._given()}")

    def _given(self) -> str:
        part = self.part
        if not part.written:
            return " The sources do not seem to give what it asks for."
        working = f", by {part.program}" if part.quantity and not part.quantity.fact else ""
        return f" The sources {'give' if part.is_sure else 'may give'} {part.written}{working}."

    def _verdict(self, verdict: Grade, reason: str, claim: Claim | None = None) -> AnswerVerdict:
        part = self.part
        expected = part.written if part.is_sure or verdict == "supported" else None
        said = AnswerVerdict(
            self.asked.question, verdict, reason, None, None, None, expected, part.program, part.evidence
        )
        return replace(said, text=claim.text, start=claim.start, end=claim.end) if claim else said
