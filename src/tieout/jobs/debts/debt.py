"""What a mail says is owed: the total and how sure that is, its components, and the terms of a plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np

from tieout.facts.source import Source
from tieout.jobs.debts.candidates import Candidate, unexplained_by, weighed
from tieout.jobs.debts.doubts import is_a_dividend, is_open, is_ruled_out, needed_confidence, objection_to
from tieout.jobs.debts.mails import Mail
from tieout.jobs.debts.pieces import Sentence
from tieout.jobs.debts.sums import Item, Term, components_in
from tieout.jobs.debts.terms import Count, counts_in
from tieout.jobs.debts.weights import shipped
from tieout.jobs.debts.wording import COMPONENTS
from tieout.match.trees import Trees, logistic

_LIKELY = 0.5
_SCHEDULE = 3  # rows of instalments, from which a table is a schedule


@dataclass(frozen=True)
class Debt:
    mail: Mail
    chosen: Trees
    sure: Trees

    @cached_property
    def _ranked(self) -> list[tuple[Candidate, float, float]]:
        """The candidates, the likeliest first, each with its log-odds against there being no total, and confidence."""
        candidates, table = weighed(self.mail)
        if not table:
            return []
        scores, confidences = self.chosen.scores(table), logistic(self.sure.scores(table))
        order = (at for at in np.argsort(-scores, kind="stable") if not is_a_dividend(candidates[at], self.mail))
        return [(candidates[at], scores[at], float(confidences[at])) for at in order]

    @cached_property
    def total(self) -> Candidate | None:
        """The likeliest candidate, if it beats there being none or is likely to be right, or a reviewer needs it."""
        likely = (one for one, score, sure in self._ranked[:1] if score > 0 or sure > _LIKELY or self._is_shown(one))
        return next((one for one in likely if not is_ruled_out(one, self.mail)), None)

    @property
    def confidence(self) -> float:
        """The probability that the total is this client's whole, current debt, and that the mail leaves no doubt."""
        return self._ranked[0][2] if self.total else 0

    @cached_property
    def is_sure(self) -> bool:
        """Whether the total needs no review: it is likely enough, and nothing in the mail stands against it."""
        if not (total := self.total) or self.objection or is_open(total, self.mail):
            return False
        return self._ranked[0][1] > 0 and self.confidence >= needed_confidence(total, self.mail)

    @cached_property
    def rivals(self) -> list[Candidate]:
        """The other amounts that are stated as the total, and that it does not account for."""
        left = set(unexplained_by(self.total, self.mail)) if self.total else None
        stated = (one for one, _, _ in self._ranked if one.places and one.places[0].role == "total")
        return [one for one in stated if left is None or one.places[0] in left]

    @cached_property
    def objection(self) -> Sentence | None:
        return objection_to(self.total, self.mail) if self.total else None

    def _is_shown(self, total: Candidate) -> bool:
        """Return whether it updates a stated total, or is stated as the total of a list that does not add up to it."""
        listed = [item for item, _ in components_in(self.mail.items[total.paper]) if item.entry.is_listed]
        is_stated = any(item.role == "total" and item.entry.is_listed for item in total.places)
        return bool(total.base) or (is_stated and not total.terms and len(listed) > 1)

    @cached_property
    def components(self) -> dict[str, list[Term]]:
        """The total's terms by component, or else the components of its paper, if those do not add up to it."""
        if not (total := self.total):
            return {}
        listed = components_in(self.mail.items[total.paper])
        is_short = any(item.entry.is_listed and not total.explains(item) for item, _ in listed)
        terms: Sequence[Term] = total.terms if total.terms and not is_short else listed
        joins = (sign > 0 and item.role in ("total", "part", "added") for item, sign in terms)
        if total.base or any(joins) or any(_is_a_rows_sum(item) for item, _ in terms):
            return {}  # it joins debts that have components of their own
        found: dict[str, list[Term]] = {}
        for item, sign in terms:
            is_netted = item.role in COMPONENTS[:3] and item.value < 0 and "cell" in item.entry.marks
            role = (
                "payments" if sign < 0 and not is_netted else item.role if item.role in COMPONENTS[:3] else "principal"
            )
            found.setdefault(role, []).append((item, 1 if role == "payments" else sign))
        return found

    @cached_property
    def _instalments(self) -> list[Item]:
        return [item for items in self.mail.items.values() for item in items if item.role == "instalment"]

    @cached_property
    def instalment(self) -> Item | None:
        return max(self._instalments, key=lambda item: item.chances["instalment"], default=None)

    @cached_property
    def count(self) -> Count | None:
        """Of several, the one that the amounts bear out, or else the one in the instalment's own sentence."""
        if not (rate := self.instalment):
            return None
        values = {item.value for items in self.mail.items.values() for item in items}
        counts = [count for paper in self.mail.items for count in paper.once(counts_in)]
        ranked = [
            (count.value * rate.value in values, count.evidence.text in rate.entry.sentence.evidence.text, count)
            for count in counts
            if count.is_plain or count.value * rate.value in values
        ]
        columns = {item.entry.column for item in self._instalments} - {None}
        rows = [item for items in self.mail.items.values() for item in items if item.entry.column in columns]
        if not ranked and len(rows) >= _SCHEDULE:
            return Count(Decimal(len(rows)), rows[-1].entry.evidence, True)
        return max(ranked, key=lambda one: one[:2])[2] if ranked else None


def _is_a_rows_sum(item: Item) -> bool:
    return item.role == "subtotal" and "row's result" in item.entry.marks


def debt_in(source: Source) -> Debt:
    """Return the debt of a source together with its attachments. Classification and extraction share it."""
    return source.once(_debt)


def _debt(source: Source) -> Debt:
    weights = shipped()
    return Debt(Mail.of(source, weights.roles, weights.acts), weights.chosen, weights.sure)
