"""Whether a written figure agrees with a quantity: in kind, within its written precision, and in sign."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.core.amounts import PERCENT, Amount
from tieout.core.facts import Fact
from tieout.core.units import CURRENCIES
from tieout.facts.grammar import MERITS
from tieout.facts.prose.mentions import Mention
from tieout.facts.prose.roles import MOVES
from tieout.facts.terms import BURDENS, UNSIGNED, ideas_of, terms_of
from tieout.match.items import is_signed
from tieout.match.quantities import Quantity
from tieout.match.series import RATES
from tieout.programs import Interpretation

_NEAR = Decimal("0.1")  # how far "nearly" and "just over" reach
_APT = 0.5  # the probability from which a row in a table of money may be a count
_MANY_DIGITS = 6
_MANY = 100_000  # a bare number of this size may be an amount whose currency goes unsaid
_ALIKE = Decimal("0.05")
_HALF_A_BASIS_POINT = Decimal("0.005")
SCALES = tuple(Decimal(1000) ** power for power in range(4))
_SLIPS = tuple(Decimal(10) ** power for power in (3, -3, 6, -6, 9, -9, 2, -2))
_RATE_LIKE = re.compile(
    r"(?i)\brates?\b|\bratios?\b|margin|percent|share of|change|growth|yield|return|ränt|zins|andel|quote|%"
)


@dataclass(frozen=True)
class Stated:
    """A figure as a claim states it. `slack` is how far its writing allows the truth to be from it."""

    mention: Mention
    slack: Decimal

    @classmethod
    def of(cls, mention: Mention, tolerance: Decimal) -> "Stated":
        return cls(mention, max(_written_slack(mention), abs(mention.figure.amount.value) * tolerance))

    @property
    def amount(self) -> Amount:
        return self.mention.figure.amount

    @property
    def digits(self) -> int:
        """How many of its digits tell."""
        return max(1, (abs(self.amount.value) / (2 * self.slack)).adjusted() + 1) if self.slack else _MANY_DIGITS

    @property
    def direction(self) -> int:
        """1 or -1 where its words say that it rose or fell. A result improves by rising, and a loss by shrinking."""
        move, ideas = self.mention.role.move, ideas_of(self.mention.phrase.subject)
        merit = MERITS.at(move.words, 0) if move and move.words else None
        if merit and not (UNSIGNED | BURDENS) & ideas:
            return merit[0] * (self.mention.phrase.sign or 1)
        return MOVES.get(move.kind, 0) if move else 0

    def counterpart(self, meant: Interpretation) -> Amount | None:
        """The meant's amount as this figure would put it, or None if it is another kind of thing."""
        found, fact, wanted = meant.quantity.amount, meant.quantity.fact, self.amount.unit or ""
        unit, _, per = (found.unit or "").partition("/")
        bare = found.times(Decimal(1) / found.scale)
        if PERCENT in (wanted, unit):
            is_percent = unit == PERCENT or (
                fact and _is_unmarked_rate(fact) and (bare.value % 1 or self.is_near(bare))
            )
            return replace(bare, unit=PERCENT) if wanted == PERCENT and is_percent else None
        if "/" in wanted and fact and per != wanted.partition("/")[2]:
            may_be_per = "per" in meant.series.item.ideas or self.is_alike(bare)
            return bare if not per and may_be_per and abs(bare.value) < 10**5 else None
        if self.mention.phrase.unit == "times" and fact and unit in CURRENCIES:
            return None
        if wanted and fact and fact.sentence and not unit and not self.is_alike(found):
            return None  # a sentence's bare number is a count
        is_unscaled = wanted in ("", "items") or not RATES.isdisjoint(meant.series.item.names[0])
        if is_unscaled and self.amount.scale == 1 and fact and self.is_near(bare):
            return bare  # a figure with no unit may be in the table's own scale, and a price never is
        if meant.series.item.scale_unsaid and found.value and not per and "/" not in wanted:
            found = found.times(max(SCALES, key=lambda factor: likeness(found.value * factor, self.amount.value)))
        if (
            meant.operation == "change" and wanted and not fact
        ):  # writers subtract figures that they have already rounded
            found = replace(found, slack=max(found.slack, self.amount.slack))
        if wanted.partition("/")[0] in CURRENCIES:
            return found if unit in CURRENCIES or not unit else None
        # A table's currency is also laid on its counts, but a sentence says what it means.
        is_loose = (not wanted or unit in CURRENCIES) and not (
            fact and fact.sentence and unit not in ("items", "shares") and abs(self.amount.value) < _MANY
        )
        is_loose = is_loose and (unit not in CURRENCIES or meant.probability > _APT or self.is_near(found))
        return (
            found
            if unit in (wanted, "") or (is_loose and (unit in ("items", "shares") or self.is_alike(found)))
            else None
        )

    def assumed_scale(self, meant: Interpretation, amount: Amount) -> int | None:
        """Return the scale that a table must be in to give an amount, if it states none and that is in doubt.

        Digits are taken as they stand, unless their table has lost its header too and the figure names a scale.
        """
        printed = meant.quantity.amount.value
        if not meant.series.item.scale_unsaid or not printed or amount.unit == PERCENT:
            return None
        factor = round(amount.value / printed)
        is_headless = not meant.series.periods and not meant.series.item.column
        return factor if factor > 1 or (is_headless and self.amount.scale > 1) else None

    def is_alike(self, found: Amount) -> bool:
        """Of about the same size, so that one may be a mistake for the other."""
        return likeness(found.value, self.amount.value) > _ALIKE

    def is_of_order(self, found: Amount) -> bool:
        """Less than a thousand times apart, as an amount and the same per share are not."""
        return not found.value or not self.amount.value or likeness(found.value, self.amount.value) > 1 / SCALES[1]

    def has_digits_of(self, found: Amount) -> bool:
        """In another scale."""
        return bool(found.value) and any(self.is_near(found.times(factor)) for factor in _SLIPS)

    def is_near(self, found: Amount, printed: bool = True) -> bool:
        """In size alone. A roughly printed figure does not bear out a more exact one."""
        value, hedge = abs(self.amount.value), self.mention.hedge
        slack = self.slack + min(found.slack, max(self.slack, value / (1000 if printed else 100)))
        gap = abs(found.value) - value
        if not gap and self.mention.is_denied and hedge != "not":
            return False
        if not gap or abs(gap) < slack:
            return hedge not in ("over", "under") or (gap >= -found.slack if hedge == "over" else gap <= found.slack)
        if not hedge:
            return False
        reach = value * _NEAR if hedge in ("over", "under") else min(value * _NEAR, _step_of(self.amount))
        return 0 < {"just_over": gap, "over": gap, "nearly": -gap, "under": -gap}.get(hedge, 0) < reach

    def is_within_bound(self, found: Amount) -> bool:
        gap = abs(found.value) - abs(self.amount.value)
        return (self.mention.hedge == "over" and gap > 0) or (self.mention.hedge == "under" and gap < 0)

    def has_currency_of(self, found: Amount) -> bool:
        ours, theirs = ((amount.unit or "").partition("/")[0] for amount in (self.amount, found))
        return ours == theirs or not {ours, theirs} <= CURRENCIES

    def has_sign_of(self, meant: Interpretation) -> bool:
        """For a change, the direction. A sign counts if it is written, or if the subject is one that has either."""
        mention, value = self.mention, meant.quantity.amount.value
        ideas = {term.idea: None for run in mention.phrase.subject for term in terms_of(run)}
        written = (1 if self.amount.value > 0 else -1) if mention.figure.signed and self.amount.value else 0
        if meant.operation in ("change", "cagr") or mention.phrase.operations[0] == "gap":
            told = (
                written or self.direction or (mention.figure.told_as == "growth") * (1 if self.amount.value > 0 else -1)
            )
            return mention.phrase.unit == "times" or told * value >= 0 or not _tells_direction(meant.quantity, meant)
        if not meant.series.signed:
            if mention.phrase.sign > 0 and is_signed(ideas) and all(f.amount.value < 0 for f in meant.quantity.facts):
                return written < 0  # whatever its label, a figure that is printed as negative is no profit
            as_printed = any(written * fact.amount.value >= 0 for fact in meant.quantity.facts)
            return as_printed or written * value > 0 or bool(UNSIGNED & ideas.keys())
        is_about_sign = is_signed(ideas)
        is_share = "share" in mention.phrase.operations
        return (written or (0 if is_share else mention.phrase.sign or int(is_about_sign))) * value >= 0


def likeness(a: Decimal, b: Decimal) -> Decimal:
    return min(abs(a), abs(b)) / max(abs(a), abs(b)) if a or b else Decimal(1)


def _step_of(amount: Amount) -> Decimal:
    """How far off the next figure that is as round would be, and half as far again: 1.5 for 22, and 7.5 for 25."""
    _, digits, exponent = abs(amount.value).normalize().as_tuple()
    return Decimal("1.5").scaleb(int(exponent)) * (5 if digits[-1] == 5 and len(digits) > 1 else 1)


def _is_unmarked_rate(fact: Fact) -> bool:
    """A table often prints "%" only on its first row."""
    unmarked = not fact.sentence and not re.search(r"[^\d\s.,()−–-]", fact.evidence.text)
    is_small = abs(fact.amount.value) < 1000 * fact.amount.scale
    return unmarked and is_small and bool(_RATE_LIKE.search(f"{fact.label} {fact.column} {fact.section[-1:]}"))


def _tells_direction(quantity: Quantity, meant: Interpretation) -> bool:
    """A source's "changed by 5%" does not say which way."""
    item = meant.series.item
    if not quantity.fact or not item.mentions:
        return True
    told = item.mentions[next(at for at, fact in enumerate(item.facts) if fact is quantity.fact)]
    return told.signed or told.move in ("up", "down")


def _written_slack(mention: Mention) -> Decimal:
    """Half the last digit. Closing zeros may be rounding: whole thousands of them, or any after "about"."""
    amount = mention.figure.amount
    digits = int(abs(amount.value) / (2 * amount.slack)) if amount.slack else 0
    is_whole = 2 * amount.slack >= amount.scale
    zeros = len(str(digits)) - len(str(digits).rstrip("0")) if digits and is_whole else 0
    if mention.figure.told_as or not digits:
        return amount.slack
    if mention.phrase.unit == "points" and amount.slack == _HALF_A_BASIS_POINT and digits % 10 == 0:
        return max(
            10 * amount.slack, abs(amount.value) / 20 * (mention.hedge == "about")
        )  # from rates with one decimal
    if mention.hedge != "about":
        rounded = amount.slack * 10 ** (zeros if zeros >= 3 else 0)
        return max(amount.slack, min(rounded, abs(amount.value) / (20 if mention.hedge else 100)))
    rounded = min(amount.slack * 10**zeros, abs(amount.value) / 20)
    return max(amount.slack, rounded, min(2 * amount.slack, abs(amount.value) / 100) if digits < 1000 else Decimal(0))
