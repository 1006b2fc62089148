"""What a figure may be that its own words do not bear out: a repeat, or the result of a step that is told in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice, permutations

from tieout.core.amounts import PERCENT, Amount
from tieout.facts.prose.clauses import words_in
from tieout.facts.prose.mentions import Mention
from tieout.facts.terms import WEAK, is_listed
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.draft import Statement
from tieout.jobs.check.judge import Judgement
from tieout.jobs.check.steps.arithmetic import Operand, Working, base_of, workings_of
from tieout.jobs.check.steps.formulas import Term
from tieout.jobs.check.steps.ledger import Entry, Ledger, currency_of
from tieout.jobs.check.steps.meanings import Rules, is_same_time, objects, says_negative
from tieout.jobs.check.steps.wording import AFTER_CONSTANT, IN_COLUMN, NAMES_OPERAND, TOLD
from tieout.match.items import ideas_in
from tieout.match.quantities import Quantity

_RECENT, _PAIRED = 8, 4  # figures that a step told in words may add up, and may set against each other
Found = tuple[Entry, Decimal]  # with what turns the written amount into it


@dataclass(frozen=True)
class Unexplained:
    """A figure that failed, in the statement at `at`."""

    mention: Mention
    judgement: Judgement
    at: int
    statements: Sequence[Statement]
    ledger: Ledger
    rules: Rules

    @property
    def statement(self) -> Statement:
        return self.statements[self.at]

    @property
    def start(self) -> int:
        return self.statement.content.places[self.mention.figure.start]

    @cached_property
    def said(self) -> frozenset[str]:
        return self.rules.said(self.mention)

    @cached_property
    def amount(self) -> Amount:
        return replace(self.mention.figure.amount, slack=Stated.of(self.mention, self.rules.tolerance).slack)

    @property
    def is_constant(self) -> bool:
        """Whether it is a constant of a step that is told in words, as in "subtract the margin from 100%"."""
        figure, text = self.mention.figure, self.statement.content.text
        stands_alone = AFTER_CONSTANT.match(text[figure.end :]) and Term(figure).is_constant
        return bool(self.rules.is_working and stands_alone and NAMES_OPERAND.search(text[: figure.start]))

    def repeated(self, ahead: Ledger) -> Found | None:
        """Return the entry that it repeats, one that holds if possible. `ahead` has the results of later steps."""
        later = (one for one in ahead.after(self.at) if one.program and not 0 <= one.start <= self.start)
        if self.mention.hedge in ("over", "under", "not"):
            return None
        named = self.said if words_in(self.statement.tokens) else frozenset()  # a subject that is carried names nothing
        found = [
            (replace(entry, ideas=entry.ideas | named), factor)
            for entry in chain(self.ledger.near(self.at), later)
            if (factor := entry.factor_for(self.amount)) and self._is_in_scale(entry, factor) and self._means(entry)
        ]
        return min(found, key=lambda pair: bool(pair[0].fault), default=None)

    def bounded(self) -> Entry | None:
        """Return the last result, if the figure is a true bound on it, as in "which is less than 1"."""
        last = next((entry for entry in self.ledger.before(self.at) if entry.mention), None)
        if not last or not last.is_computed or last.fault or not self._means(last):
            return None
        side = {"over": 1, "under": -1}.get(self.mention.hedge or "", 0)
        is_of_kind = bool(currency_of(last.unit)) == bool(currency_of(self.amount.unit))
        return last if is_of_kind and side * (last.value - base_of(self.amount)) > 0 else None

    def in_label(self) -> Found | None:
        """Return the row whose label it quotes, as "Receivables, net of allowances of $33" does."""
        digits = re.escape(self.statement.content.text[slice(*self.mention.figure.digits)])
        for fact in (fact for entry in self.ledger.near(self.at) for fact in entry.facts):
            is_quoted = re.search(rf"(?<![\d.,]){digits}(?![.,]?\d)", fact.label) and self.said - WEAK
            if is_quoted and self.said - WEAK <= ideas_in(fact.label) and self.amount.scale in (1, fact.amount.scale):
                value = base_of(self.amount)
                return Entry(value, value, Quantity(self.amount, fact.period, fact), ideas=self.said), Decimal(1)
        return None

    def told(self) -> Found | None:
        """Return the result that it is of an operation that its words name, on the figures just before."""
        for working in self._told_workings():
            entry = replace(working.entry(), ideas=self.said)
            turned = (-self.amount,) if says_negative(self.mention) or "-" in working.program else ()
            factor = next(filter(None, map(working.factor_for, (self.amount, *turned))), None)
            if factor and not objects(self.mention, self.judgement, self.said, entry):
                return entry, factor
        return None

    def _is_in_scale(self, entry: Entry, factor: Decimal) -> bool:
        """Only a figure that the draft has given with its scale may come again without it."""
        if entry.fault and entry.fault.start == self.start:
            return False
        is_unsaid = self.amount.unit and factor > 1 and entry in self.ledger.given
        return not is_unsaid or factor in (self.statement.carried.scale, self.rules.scale)

    def _means(self, entry: Entry) -> bool:
        """Return whether its words may mean an entry. Those for a result may also explain it."""
        mention, telling, known = self.mention, self.said - WEAK, entry.ideas | entry.made_of
        if mention.phrase.scenario or not self._is_at_time_of(entry):
            return False
        if self.rules.is_working and self.statement.is_about_working:  # its other words are about that, too
            telling = frozenset(idea for idea in telling if is_listed(idea) or idea in self.rules.index.owners)
        if entry.is_computed:
            is_named = not telling or not entry.ideas or telling & known or self.statement.explains
            is_signed = says_negative(mention) if entry.value < 0 else self.amount.value >= 0
            may_mean = is_named and (is_signed or self.statement.explains)
        else:
            may_mean = telling <= known and (not entry.mention or mention.is_change == entry.mention.is_change)
        said = frozenset() if entry.is_computed and self._only_restates else self.said
        return bool(may_mean) and (bool(entry.fault) or not objects(mention, self.judgement, said, entry))

    @cached_property
    def _only_restates(self) -> bool:
        """Whether it has no words or period of its own, as the last figure of "= 0.68, or 68%" has not."""
        before = [token for token in self.statement.tokens if token.end <= self.mention.figure.start]
        follows_or = any(token.kind == "or" for token in before[-1:])
        return follows_or or (self.mention.is_undated and not words_in(self.statement.tokens))

    def _is_at_time_of(self, entry: Entry) -> bool:
        """In a working, a figure with no period of its own has that of the line before only as a guess."""
        period = self.mention.phrase.period
        is_guess = entry.is_computed or not period or period != self.statement.carried.heading_period
        if self.rules.is_working and self.mention.is_undated and is_guess:
            return True
        return is_same_time(period, entry.period) and (entry.is_computed or self.judgement.error != "period")

    def _told_workings(self) -> Iterator[Working]:
        before = self.statements[self.at - 1].content.text if self.at else ""
        text = f"{before if before.endswith(':') else ''} {self.statement.content.text}"
        told = {kind for kind, words in TOLD.items() if words.search(text)}
        written = (one for one in islice(self.ledger.before(self.at), 4 * _RECENT) if one.mention)
        latest = {abs(one.value): one for one in sorted(written, key=lambda one: one.start) if one.start < self.start}
        recent = sorted(latest.values(), key=lambda one: one.start)
        rates = [one for one in recent if one.unit == PERCENT or one.is_quotient]
        for entries in (recent, rates, [one for one in recent if one.ideas == recent[-1].ideas]) if told else ():
            for count in range(2, min(len(entries), _RECENT) + 1):
                names = [f"x{at}" for at in range(count)]
                total, operands = "+".join(names), [*map(_operand, entries[-count:]), Operand(Decimal(count))]
                programs = {"sum": total, "difference": "-".join(names), "average": f"({total})/x{count}"}
                for kind in sorted(told & programs.keys()):
                    yield from islice(workings_of(programs[kind], operands), 1)
        for kind, program in (("difference", "x0-x1"), ("quotient", "x0/x1")):
            for pair in permutations(map(_operand, recent[-_PAIRED:]), 2) if kind in told else ():
                yield from islice(workings_of(program, pair), 1)
        yield from self._column()

    def _column(self) -> Iterator[Working]:
        """Yield the sum of the lines above, if they begin with "Add" or "Less", and the line that they start from."""
        program, operands = "", list[Operand]()
        for at in range(self.at - 1, max(-1, self.at - _RECENT - 1), -1):
            stated = [entry for entry in self.ledger.entries.get(at, ()) if entry.mention]
            sign = next(
                (sign for sign, words in IN_COLUMN.items() if words.match(self.statements[at].content.text)), ""
            )
            if not stated or not (sign or operands):
                return
            program = f"{sign}x{len(operands)}{program}"
            operands.append(Operand(abs(stated[-1].value), stated[-1]) if sign == "-" else _operand(stated[-1]))
            if not sign:
                yield from islice(workings_of(program, operands), 1)
                return


def _operand(entry: Entry) -> Operand:
    """Return an entry with the sign that it has in a sum: a loss is negative, and an outflow's brackets are not."""
    is_loss = entry.is_computed or (entry.quantity and entry.quantity.amount.value < 0)
    is_negative = is_loss and (entry.value < 0 or (entry.mention and says_negative(entry.mention)))
    return Operand(-abs(entry.value) if is_negative else abs(entry.value), entry)
