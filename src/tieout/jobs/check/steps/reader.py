"""Following a draft from its top, as a reader does: each step is run, and each figure that comes again is known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice, permutations

from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.timing import timing_of
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Judgement
from tieout.jobs.check.rulings import Outcome, Ruling
from tieout.jobs.check.steps.arithmetic import Operand, Working, nearest_factor, workings_of
from tieout.jobs.check.steps.formulas import Formula, Step
from tieout.jobs.check.steps.ledger import Entry, Fault, Ledger
from tieout.jobs.check.steps.meanings import Rules, is_same_time, may_name, objects
from tieout.jobs.check.steps.operands import Chain, Operands
from tieout.jobs.check.steps.verdicts import Written
from tieout.jobs.check.steps.wording import TOLD

_RECENT, _PAIRED = 8, 4  # figures that a step told in words may add up, and may set against each other


def follow(
    statements: Sequence[Statement], outcomes: Sequence[Outcome], rules: Rules, given: Sequence[Entry] | None
) -> tuple[list[Outcome], Ledger]:
    """Return each statement's verdicts in the light of the others. `given` is what a question brings, if there is one.

    An answer may come before its working, so a draft with a figure that fails is read a second time.
    """
    first = _Reader(statements, outcomes, rules, given, Ledger())
    entries = [entry for found in first.read().entries.values() for entry in found]
    if not any(entry.fault for entry in entries) or not any(entry.program for entry in entries):
        return first.outcomes, first.ledger
    second = _Reader(statements, outcomes, rules, given, first.ledger)
    return second.outcomes, second.read()


class _Reader:
    def __init__(
        self,
        statements: Sequence[Statement],
        outcomes: Sequence[Outcome],
        rules: Rules,
        given: Sequence[Entry] | None,
        earlier: Ledger,
    ) -> None:
        self.statements, self.rules, self.earlier, self.ledger = statements, rules, earlier, Ledger(list(given or ()))
        self.outcomes = [replace(one, judged=dict(one.judged), rulings=list(one.rulings)) for one in outcomes]
        self.chain, self.definitions = Chain(), dict[frozenset[str], Formula]()
        terms = (
            term for one in statements for step in one.steps for formula in step.formulas for term in formula.terms
        )
        amounts = [term.figure.amount for term in terms if term.figure]
        self.operands = {abs(amount.value) / amount.scale for amount in amounts}
        self.is_working = given is not None or any(one.steps for one in statements)

    def read(self) -> Ledger:
        for at in range(len(self.statements)):
            self._enter_holding(at)
        for at, statement in enumerate(self.statements):
            judged = self.outcomes[at].judged
            results = {step.result.digits for step in statement.steps if step.result}
            failing = [one for one in judged if not judged[one].holds and one.figure.digits not in results]
            places = {one.figure.start: one for one in failing} | {step.start: step for step in statement.steps}
            for _, found in sorted(places.items()):
                self._step(at, found) if isinstance(found, Step) else self._figure(at, found)
        return self.ledger

    def _enter_holding(self, at: int) -> None:
        """Enter the figures that hold by their own words, if need be in the scale or period that governs them."""
        statement, judged = self.statements[at], self.outcomes[at].judged
        for mention, judgement in list(judged.items()):
            is_operand = abs(mention.figure.amount.value) in self.operands
            may_reread = not judgement.holds and (self.is_working or statement.carried.scale)
            if may_reread and (held := self.rules.reread(mention, statement, is_operand)):
                del judged[mention]
                mention, judgement = held
                judged[mention] = judgement
            if judgement.holds and mention.hedge not in ("over", "under", "not"):
                self.ledger.add(at, self.rules.entry(mention, judgement, statement))

    # ---- Figures that their own words do not bear out

    def _figure(self, at: int, mention: Mention) -> None:
        """Rule on one as a repeat or as a step that is told in words, or else enter it as wrong."""
        statement, judged = self.statements[at], self.outcomes[at].judged
        start, said = statement.content.places[mention.figure.start], self.rules.said(mention)
        ahead = (one for one in self.earlier.after(at) if one.program and (one.start > start or one.start < 0))
        amount = replace(mention.figure.amount, slack=Stated.of(mention, self.rules.tolerance).slack)
        known = chain(self.ledger.near(at), ahead) if mention.hedge not in ("over", "under", "not") else ()
        found = [
            (entry, factor)
            for entry in known
            if (factor := entry.factor_for(amount))
            and not (entry.fault and entry.fault.start == start)
            and self._repeats(at, mention, entry)
            and not (amount.unit and factor > 1 and entry in self.ledger.given and factor != statement.carried.scale)
        ]
        for entry, factor in sorted(found, key=lambda pair: bool(pair[0].fault))[:1]:
            self._rule(at, mention, replace(entry, ideas=entry.ideas | said), factor, "It repeats")
            return
        for working in self._told(at, mention):
            entry = replace(working.entry(), ideas=said)
            factor = working.factor_for(amount) or working.factor_for(-amount)
            if factor and not entry.fault and not objects(judged[mention], said, entry):
                self._rule(at, mention, entry, factor, "As its words say, it is")
                return
        self.ledger.add(at, self.rules.entry(mention, judged[mention], statement))

    def _repeats(self, at: int, mention: Mention, entry: Entry) -> bool:
        """Return whether a figure with an entry's digits also has its meaning."""
        statement, judgement, said = self.statements[at], self.outcomes[at].judged[mention], self.rules.said(mention)
        period = mention.phrase.period
        is_guessed = self.is_working and mention.is_undated and period != statement.carried.heading_period
        is_other_time = not is_same_time(period, entry.period) or (
            not entry.is_computed and judgement.error == "period"
        )
        if (is_other_time and not is_guessed) or mention.phrase.scenario or not may_name(said, entry):
            return False
        is_negative = mention.figure.amount.value < 0
        says_negative = is_negative or mention.phrase.sign < 0 or Stated(mention, Decimal(0)).direction < 0
        if entry.is_computed and (not says_negative if entry.value < 0 else is_negative):
            return False
        is_same_kind = entry.is_computed or not entry.mention or mention.is_change == entry.mention.is_change
        return is_same_kind and (bool(entry.fault) or not objects(judgement, said, entry))

    def _told(self, at: int, mention: Mention) -> Iterator[Working]:
        """Yield the operations that a sentence or its lead-in names, on the figures just before."""
        statement = self.statements[at]
        start = statement.content.places[mention.figure.start]
        texts = [one.content.text for one in self.statements[max(0, at - 1) : at + 1]]
        told = {
            kind
            for kind, words in TOLD.items()
            for text in texts[not texts[0].endswith(":") :] or texts
            if words.search(text)
        }
        written = (entry for entry in self.ledger.before(at) if entry.mention and entry.start < start)
        latest = {abs(one.value): one for one in sorted(islice(written, 4 * _RECENT), key=lambda one: one.start)}
        recent = [Operand(abs(one.value), one) for one in sorted(latest.values(), key=lambda one: one.start)][-_RECENT:]
        for count in range(2, len(recent) + 1) if told else ():
            names = [f"x{name}" for name in range(count)]
            programs = {
                "sum": "+".join(names),
                "difference": "-".join(names),
                "average": f"({'+'.join(names)})/x{count}",
            }
            for kind in sorted(told & programs.keys()):
                yield from islice(workings_of(programs[kind], [*recent[-count:], Operand(Decimal(count))]), 1)
        for kind, program in (("difference", "x0-x1"), ("quotient", "x0/x1")):
            for pair in permutations(recent[-_PAIRED:], 2) if kind in told else ():
                yield from islice(workings_of(program, pair), 1)

    # ---- Steps

    def _step(self, at: int, step: Step) -> None:
        statement, outcome = self.statements[at], self.outcomes[at]
        digits = step.result and step.result.digits
        result = next((mention for mention in outcome.judged if mention.figure.digits == digits), None)
        self.chain = current = self._chain_of(statement, step, result)
        if step.result and not result:  # its digits look like a year or a name
            result = self.rules.named(current.name, step.result, statement)
            outcome.judged[result] = self.rules.judge(result, statement)
        operands = Operands(self.rules, self.ledger, at, statement, outcome, current, result)
        is_in_words = False
        for formula in step.formulas:
            if formula.is_in_words:
                current.definition = self.definitions[current.ideas] = formula
            found, is_in_words = operands.of(formula), formula.is_in_words
            current.workings = list(workings_of(formula.program, found)) if found else []
            if found and not current.workings and result and not is_in_words:
                self._replace(at, result, self._written(at, result).unsupported("Its formula cannot be run."))
                return
            for part in current.workings[0].parts() if current.workings else ():
                self.ledger.add(at, part.entry())
        if not result:
            for working in current.workings[:1]:
                self.ledger.add(at, replace(working.entry(), ideas=current.ideas))
            return
        workings, current.workings = current.workings, []
        if not (workings and self._result(at, result, workings, is_in_words)) and not outcome.judged[result].holds:
            self._figure(at, result)

    def _chain_of(self, statement: Statement, step: Step, result: Mention | None) -> Chain:
        """Return the chain that a step goes on with, as it does with no name or the same name, or else a new one."""
        own = [token for token in statement.tokens if token.start < (step.result.start if step.result else step.start)]
        said = words_in(statement.tokens if not step.result or not statement.steps[1:] else own)
        ideas, period = self.rules.ideas(said), timing_of(statement.tokens).period
        if result and said and (statement.steps[1:] or statement.mentions[1:]):
            ideas = self.rules.said(result)
        is_same = ideas in (frozenset(), self.chain.ideas) and is_same_time(period, self.chain.period)
        opens = step.opens_with_formula and not self.chain.workings and not self.chain.definition
        if is_same and not opens and (ideas or not period):
            return self.chain
        return Chain(" ".join(said), ideas, period, self.definitions.get(ideas) if ideas else None)

    def _result(self, at: int, mention: Mention, workings: Sequence[Working], is_in_words: bool) -> bool:
        """Rule on a step's result, and return whether that was done. Names alone prove nothing wrong."""
        judgement, written = self.outcomes[at].judged[mention], self._written(at, mention)
        amount = replace(mention.figure.amount, slack=Stated.of(mention, self.rules.tolerance).slack)
        is_fall = Stated(mention, Decimal(0)).direction < 0 or mention.phrase.sign < 0
        signed = (amount, -amount) if is_fall and amount.value > 0 else (amount,)
        agreeing = ((one, factor) for one in workings for way in signed if (factor := one.factor_for(way)))
        working, factor = next(agreeing, (workings[0], None))
        entry = replace(working.entry(), ideas=self.chain.ideas)
        if not factor and is_in_words:
            return False
        if not factor:
            ruling = written.miscalculated(entry, working.in_percent)
            self._enter_wrong(
                at, mention, entry, replace(ruling, correction=None, fixes=()) if judgement.holds else ruling
            )
        elif judgement.holds:
            if not entry.fault:
                self.ledger.add(at, self._placed(at, mention, entry, factor))
        elif not working.has_currency(amount):
            self._enter_wrong(
                at, mention, entry, written.contradicted(entry, "currency", "Its figures are in another currency.")
            )
        elif not entry.fault and self._is_misnamed(at, judgement, entry):
            self.ledger.add(
                at, replace(self.rules.entry(mention, judgement, self.statements[at]), program=entry.program)
            )
        elif not entry.fault and (period := self._other_period(mention, entry)):
            self._enter_wrong(
                at,
                mention,
                entry,
                written.contradicted(entry, "period", f"None of its figures is for {period}."),
                False,
            )
        else:
            self._rule(at, mention, entry, factor, "Its formula gives it, as")
        return True

    def _is_misnamed(self, at: int, judgement: Judgement, entry: Entry) -> bool:
        """In "dividing sales by 4" the words name an operand, and not the result."""
        text = self.statements[at].content.text
        return not re.search(r"(?i)divid(?:e|ing)\b|multipl|subtract|convert", text) and objects(
            judgement, entry.ideas, entry
        )

    def _other_period(self, mention: Mention, entry: Entry) -> object:
        period = None if mention.is_undated or mention.phrase.scenario else mention.phrase.period
        return period if entry.facts and not any(is_same_time(period, fact.period) for fact in entry.facts) else None

    # ---- Recording

    def _written(self, at: int, mention: Mention) -> Written:
        return Written(mention.figure, self.statements[at].content.text, self.rules.convention)

    def _placed(self, at: int, mention: Mention, entry: Entry, factor: Decimal) -> Entry:
        """Return an entry as a figure states it."""
        amount, start = mention.figure.amount, self.statements[at].content.places[mention.figure.start]
        value = (amount.value * factor).copy_sign(entry.value)
        entry = replace(entry, value=value, unit=amount.unit or entry.unit, mention=mention, start=start)
        return replace(entry, concludes=self.statements[at].concludes)

    def _rule(self, at: int, mention: Mention, entry: Entry, factor: Decimal, opening: str) -> None:
        ruling = self._written(at, mention).as_entry(entry, factor, opening)
        self._replace(at, mention, ruling)
        entry = entry if ruling.follows_from is not None else replace(entry, fault=None)
        self.ledger.add(at, self._placed(at, mention, entry, factor))

    def _enter_wrong(self, at: int, mention: Mention, entry: Entry, ruling: Ruling, is_known: bool = True) -> None:
        figure, content = mention.figure, self.statements[at].content
        self._replace(at, mention, ruling)
        value = figure.amount.value * nearest_factor(figure.amount, entry.value, entry.is_quotient)
        fault = Fault(content.places[figure.start], content.text[figure.start : figure.end])
        entry = replace(entry, value=value, right=entry.right if is_known else None, fault=fault)
        self.ledger.add(at, replace(entry, unit=figure.amount.unit or entry.unit, mention=mention, start=fault.start))

    def _replace(self, at: int, mention: Mention, ruling: Ruling) -> None:
        del self.outcomes[at].judged[mention]
        self.outcomes[at].rulings.append(ruling)
