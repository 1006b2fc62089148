"""What the terms of a formula stand for: a figure that the draft has given, a result, a printed row or a constant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice

from tieout.calc import parse
from tieout.core.amounts import Amount
from tieout.core.periods import Period
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.mentions import Mention
from tieout.facts.terms import WEAK
from tieout.jobs.check.agreement import likeness
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.rulings import Outcome
from tieout.jobs.check.steps.arithmetic import Operand, Working, base_of, nearest_factor
from tieout.jobs.check.steps.formulas import Formula, Term
from tieout.jobs.check.steps.ledger import Entry, Fault, Ledger
from tieout.jobs.check.steps.meanings import Rules, is_same_time, names_of_fact, objects
from tieout.jobs.check.steps.verdicts import Written
from tieout.match import Query
from tieout.match.items import Item, ideas_in
from tieout.match.quantities import Quantity
from tieout.programs import interpretations

_LIKELY = 0.5  # the probability from which a name with no figure is taken for a row
_READINGS = 3  # of a step's name, and figures beside it, whose operands are looked at
_ALIKE = Decimal("0.5")
_PLACEHOLDERS = ideas_in("new old initial final original value amount figure number")  # "new value" names no row
_NO_FIGURE = Figure(Amount(Decimal(0)), 0, 0, (0, 0))


@dataclass
class Chain:
    """The equal sides of one step, which may run over several lines."""

    name: str = ""
    ideas: frozenset[str] = frozenset()
    period: Period | None = None
    definition: Formula | None = None  # its formula in words
    workings: list[Working] = field(default_factory=list)  # of its last formula, until a result is written


@dataclass
class Operands:
    """Finds the operands of one statement's formulas, and adds the verdicts on them to its outcome."""

    rules: Rules
    ledger: Ledger
    at: int
    statement: Statement
    outcome: Outcome
    chain: Chain
    result: Mention | None
    above: Sequence[Statement]  # the few statements before it

    def of(self, formula: Formula) -> list[Operand] | None:
        """Return None if it has a name that stands for nothing known."""
        names, is_abstract = self._names(formula), all(term.is_constant for term in formula.terms)
        found = [self._operand(*pair, is_abstract) for pair in zip(formula.terms, names, strict=True)]
        operands = [operand for operand in found if operand]
        return operands if len(operands) == len(found) else None

    def _names(self, formula: Formula) -> list[str]:
        """Return each term's own name, or the one in its place in the formula in words. A sum may be in any order."""
        definition = self.chain.definition
        is_parallel = definition and str(parse(definition.program)) == str(parse(formula.program))
        if not definition or not is_parallel or set(formula.program).isdisjoint("-/^"):
            return [term.name for term in formula.terms]
        names = ("" if ideas_in(named.name) <= _PLACEHOLDERS else named.name for named in definition.terms)
        return [term.name or name for term, name in zip(formula.terms, names, strict=True)]

    def _operand(self, term: Term, name: str, is_abstract: bool) -> Operand | None:
        figure = term.figure
        if not figure:
            entry = self._called(name) if self.result else None
            return Operand(entry.value, entry) if entry and not entry.fault else None
        written = Written(figure, self.statement.content.text, self.rules.convention)
        known = self._known(figure.amount, self.ledger.near(self.at))
        if term.is_constant and not is_abstract and not self._is_figure(term, known):
            self.outcome.rulings.append(written.skipped("a constant in a formula"))
            return Operand(base_of(figure.amount))
        entry = self._tied(written, name, known)
        factor = entry.factor_for(figure.amount) or nearest_factor(figure.amount, entry.value, entry.is_quotient)
        return Operand(figure.amount.value * factor, entry, figure.amount, term.is_bracketed)

    def _is_figure(self, term: Term, known: Entry | None) -> bool:
        """Return whether a small whole number is one that the draft has stated, and no count or factor."""
        assert term.figure
        value, stated = term.figure.amount.value, known and known.mention and known.mention.figure.amount
        return bool(stated and stated.value == value * stated.scale and value not in (1, 2, 3, 100, 365))

    def _tied(self, written: Written, name: str, known: Entry | None) -> Entry:
        """Rule on an operand, and return what it stands for."""
        figure, rules, statement = written.figure, self.rules, self.statement
        mention = rules.named(name, figure, statement)
        said, is_dated = rules.said(mention), not mention.is_undated
        if (
            known
            and (not said or said <= known.ideas)
            and (not is_dated or is_same_time(mention.phrase.period, known.period))
        ):
            return self._ruled(written, known)
        held = rules.reread(mention, statement, is_operand=True) if said else None
        mention, judgement = held or (mention, rules.judge(mention, statement) if said else None)
        found = known or self._known(figure.amount, chain(self._in_result(), self._printed(written)))
        if found and not held:
            if judgement and (factor := found.factor_for(figure.amount)):
                mention, judgement = rules.spelt_out(mention, judgement, statement, found, factor)
            is_other_time = is_dated and not found.is_computed and not is_same_time(mention.phrase.period, found.period)
            if not judgement or not (is_other_time or objects(mention, judgement, said, found)):
                return self._ruled(written, found)
        if not held and not found and (slip := self._miscalculated(written, said)):
            return slip
        if judgement:
            mention, judgement = held or rules.in_tables_scale(mention, judgement, statement) or (mention, judgement)
            self.outcome.judged[mention] = judgement
            entry = replace(rules.entry(mention, judgement, statement), mention=None)
        else:
            self.outcome.rulings.append(written.unsupported("Nothing that the text names has this figure."))
            entry = Entry(
                base_of(figure.amount), None, unit=figure.amount.unit, fault=Fault.at(figure, statement.content)
            )
        self.ledger.add(self.at, entry)
        return entry

    def _ruled(self, written: Written, entry: Entry) -> Entry:
        factor = entry.factor_for(written.figure.amount)
        assert factor
        self.outcome.rulings.append(written.as_entry(entry, factor, "In the formula it is"))
        self.ledger.add(self.at, replace(entry, mention=None))
        return entry

    def _miscalculated(self, written: Written, said: frozenset[str]) -> Entry | None:
        """Rule on an operand that stands where the line before has a part of its formula, or a result of its name."""
        amount = written.figure.amount
        parts = [part.entry() for working in self.chain.workings[:1] for part in working.parts()]
        named = (entry for entry in self.ledger.before(self.at) if said and entry.program and said == entry.ideas)

        def closeness(entry: Entry) -> Decimal:
            return likeness(amount.value * nearest_factor(amount, entry.value, entry.is_quotient), entry.value)

        meant = max((entry for entry in parts if closeness(entry) > _ALIKE), key=closeness, default=next(named, None))
        if not meant:
            return None
        self.outcome.rulings.append(written.miscalculated(meant, meant.is_quotient))
        value = amount.value * nearest_factor(amount, meant.value, meant.is_quotient)
        entry = replace(meant, value=value, fault=Fault.at(written.figure, self.statement.content), mention=None)
        self.ledger.add(self.at, entry)
        return entry

    def _known(self, amount: Amount, entries: Iterator[Entry]) -> Entry | None:
        """Return the first entry that is written as an amount is, or else rounds to it. One that holds comes first."""
        found = ((entry, factor) for entry in entries if (factor := entry.factor_for(amount)))
        ranked = ((abs(amount.value * factor) != abs(entry.value), bool(entry.fault), entry) for entry, factor in found)
        return min(ranked, key=lambda one: one[:2], default=(None,))[-1]

    def _called(self, name: str) -> Entry | None:
        """Return what a name with no figure stands for: the latest figure that goes by it, or else a row."""
        mention = self.rules.named(name, _NO_FIGURE, self.statement)
        said, period = self.rules.said(mention), None if mention.is_undated else mention.phrase.period
        for entry in self.ledger.before(self.at) if said else ():
            is_average = "average" in entry.ideas and entry.is_computed
            if said <= entry.ideas and ("average" in said) == is_average and is_same_time(period, entry.period):
                return entry
        found = interpretations(Query(mention.phrase), self.rules.index) if said else []
        wanted = "average" if "average" in said else mention.phrase.operations[0]
        best = next((one for one in found if one.operation == wanted and one.series.probability > _LIKELY), None)
        return replace(entry_of(best.quantity), confidence=best.series.probability) if best else None

    def _in_result(self) -> Iterator[Entry]:
        """Yield what the step's own name is worked out from, such as profit and sales for a margin."""
        mention = self.result or self.rules.named(self.chain.name, _NO_FIGURE, self.statement)
        others = islice((one for one in self.statement.mentions if one is not self.result), _READINGS)
        for one in (mention, *others) if mention.phrase.subject else others:
            for reading in interpretations(Query(one.phrase), self.rules.index)[:_READINGS]:
                yield from map(entry_of, steps_of(reading.quantity))

    def _printed(self, written: Written) -> Iterator[Entry]:
        """Yield the figures with these digits in rows that the text names, those of the statements first."""
        printing = self.rules.index.printing(written.text[slice(*written.figure.digits)])
        named = [(item, fact) for item, fact in printing if _is_named(item, self._context)]
        for item, fact in sorted(named, key=lambda pair: (not pair[0].is_primary, bool(pair[0].mentions))):
            yield replace(entry_of(Quantity(fact.amount, fact.period, fact)), is_unscaled=item.scale_unsaid)

    @cached_property
    def _context(self) -> frozenset[str]:
        """The ideas of the statement, of its formula in words, and of what leads in to it."""
        carried, definition = self.statement.carried, self.chain.definition
        names = (ideas_in(term.name) for term in (definition.terms if definition else ()))
        around = self.rules.ideas(*(words_in(one.tokens) for one in self.above), carried.words, *carried.headings[-1:])
        return ideas_in(self.statement.content.text).union(self.chain.ideas, around, *names)


def steps_of(quantity: Quantity) -> Iterator[Quantity]:
    yield quantity
    for operand in quantity.operands:
        yield from steps_of(operand)


def entry_of(quantity: Quantity) -> Entry:
    """Return a figure of the sources as an entry."""
    value, unit = base_of(quantity.amount), quantity.amount.unit
    ideas = frozenset().union(*map(names_of_fact, quantity.facts))
    is_quotient = not quantity.fact and unit in (None, "percent")
    return Entry(value, value, quantity, unit, ideas, quantity.period, is_quotient=is_quotient)


def _is_named(item: Item, said: frozenset[str]) -> bool:
    """Return whether a text has at least half of the telling words of one of an item's names."""
    names: Sequence[frozenset[str]] = [frozenset(name) - WEAK for name in item.names]
    return any(0 < len(name) <= 2 * len(name & said) for name in names)
