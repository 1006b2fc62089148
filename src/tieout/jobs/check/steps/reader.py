"""Following a draft from its top, as a reader does: each step is run, and each figure that comes again is known."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.timing import timing_of
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.rulings import Outcome, Ruling
from tieout.jobs.check.steps.arithmetic import Working, nearest_factor, workings_of
from tieout.jobs.check.steps.formulas import Formula, Step, Term
from tieout.jobs.check.steps.ledger import Entry, Fault, Ledger, currency_of
from tieout.jobs.check.steps.meanings import Rules, is_same_time, objects, says_negative
from tieout.jobs.check.steps.operands import Chain, Operands
from tieout.jobs.check.steps.repeats import Unexplained
from tieout.jobs.check.steps.verdicts import Written
from tieout.jobs.check.steps.wording import NAMES_OPERAND

_ABOVE = 5  # statements whose words may name a formula's operands


def follow(
    statements: Sequence[Statement], outcomes: Sequence[Outcome], rules: Rules, given: Sequence[Entry]
) -> tuple[list[Outcome], Ledger]:
    """Return each statement's verdicts in the light of the others. `given` is what a question brings.

    An answer may come before its working, so a working with a figure that fails is read a second time.
    """
    reader = _Reader(statements, outcomes, rules, Ledger(list(given)), Ledger())
    reader.read()
    entries = [entry for found in reader.ledger.entries.values() for entry in found]
    if any(entry.fault for entry in entries) and any(entry.program for entry in entries):
        reader = _Reader(statements, outcomes, rules, Ledger(list(given)), reader.ledger)
        reader.read()
    return reader.outcomes, reader.ledger


class _Reader:
    def __init__(
        self, statements: Sequence[Statement], outcomes: Sequence[Outcome], rules: Rules, ledger: Ledger, ahead: Ledger
    ) -> None:
        self.statements, self.rules, self.ledger, self.ahead = statements, rules, ledger, ahead
        self.outcomes = [Outcome(dict(one.judged), list(one.rulings), one.is_cited) for one in outcomes]
        self.chain, self.definitions = Chain(), dict[frozenset[str], Formula]()

    def read(self) -> None:
        formulas = (formula for statement in self.statements for step in statement.steps for formula in step.formulas)
        terms = (term for formula in formulas for term in formula.terms if not term.is_constant)
        amounts = [term.figure.amount for term in terms if term.figure]
        operands = {abs(amount.value) / amount.scale for amount in amounts}
        copies_bare = any(amount.scale == 1 and currency_of(amount.unit) for amount in amounts)
        for at in range(len(self.statements)):
            self._enter_holding(at, operands, copies_bare)
        for at, statement in enumerate(self.statements):
            if self.outcomes[at].is_cited:  # such a working has been run already, over the places that it cites
                continue
            judged, results = self.outcomes[at].judged, {step.result.digits for step in statement.steps if step.result}
            failing = [one for one in judged if not judged[one].holds and one.figure.digits not in results]
            parts: list[Mention | Step] = [*failing, *statement.steps]
            for one in sorted(parts, key=_start):
                if isinstance(one, Step):
                    self._step(at, one)
                else:
                    self._figure(at, one)

    def _enter_holding(self, at: int, operands: set[Decimal], copies_bare: bool) -> None:
        """Enter the figures that hold by their own words, in the scale and period that govern them."""
        statement, judged = self.statements[at], self.outcomes[at].judged
        for mention, judgement in list(judged.items()):
            # A working that copies its operands without their scale may copy any figure so.
            is_operand = abs(mention.figure.amount.value) in operands or copies_bare
            is_operand = is_operand and not Term(mention.figure).is_constant
            if other := self.rules.governed(mention, judgement, statement, is_operand):
                del judged[mention]
                mention, judgement = other
                judged[mention] = judgement
            if judgement.holds and mention.hedge not in ("over", "under", "not"):
                self.ledger.add(at, self.rules.entry(mention, judgement, statement))

    def _figure(self, at: int, mention: Mention) -> None:
        """Rule on a figure that its words do not bear out as a repeat or a result, or else enter it as wrong."""
        outcome = self.outcomes[at]
        judgement = outcome.judged[mention]
        figure = Unexplained(mention, judgement, at, self.statements, self.ledger, self.rules)
        if figure.is_constant:
            self._replace(at, mention, self._written(at, mention).skipped("a constant in a formula"))
            return
        repeated = figure.repeated(self.ahead)
        if repeated and (fault := repeated[0].fault) and not repeated[0].program:  # its own verdict says more
            outcome.follows[mention] = fault.start
            self.ledger.add(at, replace(self.rules.entry(mention, judgement, self.statements[at]), fault=fault))
        elif repeated:
            self._rule(at, mention, *repeated, "It repeats")
        elif told := figure.told():
            self._rule(at, mention, *told, "As its words say, it is")
        elif quoted := figure.in_label():
            self._replace(at, mention, self._written(at, mention).as_entry(*quoted, "It is in the label of"))
        elif bounded := figure.bounded():
            self._replace(at, mention, self._written(at, mention).as_entry(bounded, Decimal(1), "It is a bound on"))
        else:
            self.ledger.add(at, self.rules.entry(mention, judgement, self.statements[at]))

    # ---- Steps

    def _step(self, at: int, step: Step) -> None:
        statement, outcome = self.statements[at], self.outcomes[at]
        digits = step.result and step.result.digits
        result = next((mention for mention in outcome.judged if mention.figure.digits == digits), None)
        self.chain = chain = self._chain_of(statement, step, result)
        if step.result and not result:  # its digits look like a year or a name
            result = self.rules.named(chain.name, step.result, statement)
            outcome.judged[result] = self.rules.judge(result, statement)
        above = self.statements[max(0, at - _ABOVE) : at]
        operands = Operands(self.rules, self.ledger, at, statement, outcome, chain, result, above)
        for formula in step.formulas:
            if formula.is_in_words:
                chain.definition = self.definitions[chain.ideas] = formula
            found = operands.of(formula)
            chain.workings = list(workings_of(formula.program, found)) if found else []
            for part in chain.workings[0].parts() if chain.workings else ():
                self.ledger.add(at, part.entry())
        if not result:
            for working in chain.workings[:1]:
                self.ledger.add(at, replace(working.entry(), ideas=chain.ideas))
            return
        workings, chain.workings = chain.workings, []
        is_in_words = bool(step.formulas) and step.formulas[-1].is_in_words
        if step.formulas and not is_in_words and not workings:
            self._replace(at, result, self._written(at, result).unsupported("Its formula cannot be run."))
        elif not self._result(at, step, result, workings, is_in_words) and not outcome.judged[result].holds:
            self._figure(at, result)

    def _chain_of(self, statement: Statement, step: Step, result: Mention | None) -> Chain:
        """Return the chain that a step goes on with, as it does with no name or the same name, or else a new one."""
        end = max(step.start, step.result.start) if step.result else len(statement.content.text)
        tokens = [token for token in statement.tokens if token.start < end or not end]
        said, period = words_in(tokens), timing_of(statement.tokens).period
        ideas = self.rules.ideas(said)
        if result and (not end or (said and (statement.steps[1:] or statement.mentions[1:]))):
            ideas = self.rules.said(result) if said else ideas
        is_same = ideas in (frozenset(), self.chain.ideas) and is_same_time(period, self.chain.period)
        opens = step.opens_with_formula and not self.chain.workings and not self.chain.definition
        if is_same and not opens and (ideas or not period):
            return self.chain
        return Chain(" ".join(said), ideas, period, self.definitions.get(ideas) if ideas else None)

    def _result(self, at: int, step: Step, mention: Mention, workings: Sequence[Working], is_in_words: bool) -> bool:
        """Rule on a step's result, and return whether that was done. A formula in words proves nothing wrong."""
        amount = replace(mention.figure.amount, slack=Stated.of(mention, self.rules.tolerance).slack)
        may_be_negative = amount.value > 0 and (says_negative(mention) or step.is_bracketed)
        amounts = (amount, -amount) if may_be_negative else (amount,)
        agreeing = ((one, factor) for one in workings for way in amounts if (factor := one.factor_for(way)))
        if found := next(agreeing, None):
            self._agreed(at, mention, *found)
        elif workings and not is_in_words:
            entry = replace(workings[0].entry(), ideas=self.chain.ideas)
            entry = replace(entry, value=entry.value * amount.scale, right=None) if workings[0].is_at_face else entry
            ruling = self._written(at, mention).miscalculated(entry, workings[0].in_percent)
            is_true = self.outcomes[at].judged[mention].holds  # then it is the formula that needs mending
            self._enter_wrong(at, mention, entry, replace(ruling, correction=None, fixes=()) if is_true else ruling)
        return bool(found or (workings and not is_in_words))

    def _agreed(self, at: int, mention: Mention, working: Working, factor: Decimal) -> None:
        """Rule on a result that its formula gives. Its name, period or currency may still be wrong."""
        statement, judgement = self.statements[at], self.outcomes[at].judged[mention]
        entry, written = replace(working.entry(), ideas=self.chain.ideas), self._written(at, mention)
        period = None if mention.is_undated or mention.phrase.scenario else mention.phrase.period
        is_named = entry.ideas and not entry.fault and not NAMES_OPERAND.search(statement.content.text)
        full, against = self.rules.spelt_out(mention, judgement, statement, entry, factor)
        if judgement.holds:
            if not entry.fault:
                self.ledger.add(at, self._placed(at, mention, entry, factor))
        elif not working.has_currency(mention.figure.amount):
            ruling = written.contradicted(entry, "currency", "Its figures are in another currency.")
            self._enter_wrong(at, mention, entry, ruling)
        elif objects(full, against, entry.ideas if is_named else frozenset(), entry):
            del self.outcomes[at].judged[mention]
            self.outcomes[at].judged[full] = against
            self.ledger.add(at, replace(self.rules.entry(full, against, statement), program=entry.program))
        elif not entry.fault and entry.facts and not any(is_same_time(period, one.period) for one in entry.facts):
            ruling = written.contradicted(entry, "period", f"None of its figures is for {period}.")
            self._enter_wrong(at, mention, replace(entry, right=None), ruling)
        else:
            self._rule(at, mention, entry, factor, "Its formula gives it, as")

    # ---- Recording

    def _written(self, at: int, mention: Mention) -> Written:
        return Written(mention.figure, self.statements[at].content.text, self.rules.convention)

    def _placed(self, at: int, mention: Mention, entry: Entry, factor: Decimal) -> Entry:
        """Return an entry as a figure states it."""
        statement, amount = self.statements[at], mention.figure.amount
        value, start = (amount.value * factor).copy_sign(entry.value), statement.content.places[mention.figure.start]
        unit = amount.unit or entry.unit
        return replace(entry, value=value, unit=unit, mention=mention, start=start, concludes=statement.concludes)

    def _rule(self, at: int, mention: Mention, entry: Entry, factor: Decimal, opening: str) -> None:
        ruling = self._written(at, mention).as_entry(entry, factor, opening)
        self._replace(at, mention, ruling)
        entry = replace(entry, fault=None) if ruling.follows_from is None else entry
        self.ledger.add(at, self._placed(at, mention, entry, factor))

    def _enter_wrong(self, at: int, mention: Mention, entry: Entry, ruling: Ruling) -> None:
        self._replace(at, mention, ruling)
        amount = mention.figure.amount
        value = amount.value * nearest_factor(amount, entry.value, entry.is_quotient)
        entry = replace(self._placed(at, mention, entry, Decimal(1)), value=value)
        self.ledger.add(at, replace(entry, fault=Fault.at(mention.figure, self.statements[at].content)))

    def _replace(self, at: int, mention: Mention, ruling: Ruling) -> None:
        del self.outcomes[at].judged[mention]
        self.outcomes[at].rulings.append(ruling)


def _start(one: Mention | Step) -> int:
    """Return where a figure or a step stands. A step counts from its first formula, which follows its name."""
    if isinstance(one, Mention):
        return one.figure.start
    return one.formulas[0].start if one.formulas else one.result.start if one.result else one.start
