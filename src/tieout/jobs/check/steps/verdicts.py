"""The rulings on the figures of a working, with their reasons and corrections."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.core.amounts import PERCENT, Amount
from tieout.core.numbers import Convention
from tieout.facts.prose.figures import Figure
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.phrase import Phrase
from tieout.facts.prose.roles import Role
from tieout.jobs.check.agreement import Stated
from tieout.jobs.check.corrections import Edit, restated
from tieout.jobs.check.judge import Error
from tieout.jobs.check.rulings import Ruling
from tieout.jobs.check.steps.arithmetic import nearest_factor
from tieout.jobs.check.steps.ledger import Entry, is_rounding
from tieout.match.items import title_of

_NAMED = 3  # facts, in a reason
_DIGITS = re.compile(r"(?<=\d)\D*$")


@dataclass(frozen=True)
class Written:
    """A figure in its statement's text."""

    figure: Figure
    text: str
    convention: Convention

    def skipped(self, what: str) -> Ruling:
        return Ruling(self.figure.start, self.figure.end, "skipped", f"Not a claim: {what}.")

    def unsupported(self, reason: str) -> Ruling:
        return Ruling(self.figure.start, self.figure.end, "unsupported", reason, amount=self.figure.amount)

    def as_entry(self, entry: Entry, factor: Decimal, opening: str) -> Ruling:
        """Return the ruling on a figure that is an entry's. It holds unless that rests on a wrong figure."""
        amount = self.figure.amount
        right = None if entry.right is None else entry.right * (-1 if amount.value * entry.value < 0 else 1)
        is_right = right is not None and is_rounding(amount.value * factor, amount.slack * factor, right, False)
        ruling = self._resting_on(entry, factor)
        if entry.fault and not is_right:
            reason = f"It follows from “{entry.fault.text}”, which does not hold."
            ruling = replace(ruling, verdict="unsupported", reason=reason, follows_from=entry.fault.start)
            if right is None:
                return replace(ruling, facts=(), program=None)
            ruling = self._corrected(
                replace(ruling, error="arithmetic" if entry.is_computed else "digits"), right / factor
            )
            return replace(ruling, reason=f"{reason} By the sources it is {ruling.correction}.")
        if not entry.facts:
            return self.skipped("the question gives it")
        return replace(ruling, reason=f"{opening} {_described(entry)}.", wants_citation=True)

    def miscalculated(self, entry: Entry, in_percent: bool) -> Ruling:
        """Return the ruling on a result that is not what its formula gives. `entry` is what that does give."""
        amount = self.figure.amount
        factor = nearest_factor(amount, entry.value, in_percent) if in_percent or not entry.is_quotient else None
        factor = factor or nearest_factor(amount, Decimal(0), False)
        slips = (Decimal(1000) ** power for power in (-3, -2, -1, 1, 2, 3))
        written, slack = amount.value * factor, amount.slack * factor
        is_scale = any(is_rounding(written * slip, slack * slip, entry.value, entry.is_quotient) for slip in slips)
        if is_scale and entry.is_unscaled:
            return self.unsupported("It agrees with its formula in a scale that the sources' table does not state.")
        is_sign = is_rounding(-written, slack, entry.value, entry.is_quotient)
        error: Error = "scale" if is_scale else "sign" if is_sign else "arithmetic"
        reason = f"Wrong {error}: its formula gives {self._restated(entry.value / factor)}."
        ruling = replace(self._resting_on(entry, factor), verdict="contradicted", error=error, reason=reason)
        return ruling if entry.right is None else self._corrected(ruling, entry.right / factor)

    def contradicted(self, entry: Entry, error: Error, reason: str) -> Ruling:
        return replace(self._resting_on(entry, Decimal(1)), verdict="contradicted", error=error, reason=reason)

    def _resting_on(self, entry: Entry, factor: Decimal) -> Ruling:
        quantity, amount = entry.quantity, self.figure.amount
        program = quantity.written(in_figures=False) if quantity and not quantity.fact else None
        amount = amount.times(factor) if factor > 1 else amount
        span, verdict = (self.figure.start, self.figure.end), "derived" if program else "supported"
        return Ruling(*span, verdict, "", entry.facts, amount, program=program, confidence=entry.confidence)  # type: ignore[arg-type]

    def _corrected(self, ruling: Ruling, value: Decimal) -> Ruling:
        """The edit leaves the unit alone where it can, since markup may stand inside the figure."""
        figure, correction = self.figure, self._restated(value)
        written = self.text[figure.start : figure.end]
        unit = found[0] if (found := _DIGITS.search(written)) and correction.endswith(found[0]) else ""
        edit = Edit(figure.start, figure.end - len(unit), correction.removesuffix(unit))
        return replace(ruling, verdict="contradicted", correction=correction, fixes=(edit,))

    def _restated(self, value: Decimal) -> str:
        amount = self.figure.amount
        stated = Stated(Mention(self.figure, Phrase(), 0, Role(amount.unit)), amount.slack)
        return restated(
            self.text, stated, Amount(value, PERCENT if amount.unit == PERCENT else amount.unit), self.convention
        )


def _described(entry: Entry) -> str:
    """Return where a figure comes from: its row, or the rows that it is worked out from."""
    facts = entry.facts
    places = "; ".join(list(dict.fromkeys(fact.evidence.place for fact in facts))[:_NAMED])
    if not entry.is_computed:
        return f"“{title_of(facts[0])}”{f' for {facts[0].period}' if facts[0].period else ''} ({places})"
    names = [f"“{title}”" for title in dict.fromkeys(map(title_of, facts))]
    return f"a result from {' and '.join(names[:_NAMED])}{' and more' * (len(names) > _NAMED)} ({places})"
