"""Invented accounts that add up across rows, quarters and segments.

A spec's `lines` are rows of "key; typical size or formula; flags; labels; everyday names". A formula may use other
keys, `last("key")` for the year before, `growth("key")`, `age` in years from the report's own, `yearly` to annualise,
and `r(low, high)` to draw a number. The flags are a unit (money if none) and:

    balance  it holds at a date                     drawn    a reader could not calculate it
    fixed    it never changes                       implied  a reader might, so it is never said to be lacking
    fine     it has one more decimal                mixed    its terms are not shares of it
    ?, ??    some or most worlds lack it            terse    its label means little away from its table
"""

import re
from dataclasses import dataclass
from functools import cache
from random import Random
from types import CodeType

from invented.world import Names, When, data, names_in, records_in

_UNITS = {"count", "area", "percent", "per_share", "per_area", "times", "years", "number"}
_LACKING = {"?": 0.25, "??": 0.6}
PARENT, BUDGET = "parent", "budget"


@dataclass
class Account:
    key: str
    formula: CodeType
    operands: list[str]  # empty if it is drawn and not calculated
    is_sum: bool
    is_size: bool
    flags: set[str]
    unit: str
    labels: Names
    names: Names

    def period(self, when: When) -> When:
        """Return the date of a balance. A flow that is printed under a date is that of the year to date."""
        if "balance" in self.flags:
            return when._replace(months=0)
        return when if when.months else when.to_date


@cache
def accounts_of(spec: str) -> dict[str, Account]:
    accounts = {}
    for key, formula, flags, labels, names in records_in(data(spec)["lines"]):
        is_drawn = "drawn" in flags or re.search(r"\b(r\(|last\(|growth\(|age\b)", formula)
        operands = [] if is_drawn else [word for word in re.findall(r"[a-z]\w*", formula) if word != "yearly"]
        is_sum = bool(operands) and not re.search(r"[-*/]|mixed", formula + flags)
        is_size = not re.search("[a-z]", formula)
        unit = next(iter(_UNITS & set(flags.split())), "money")
        code, wording = compile(formula, key, "eval"), (names_in(labels, " / "), names_in(names))
        accounts[key] = Account(key, code, operands, is_sum, is_size, set(flags.split()), unit, *wording)
    return accounts


class Books:
    """Every account's value for any period and part. `step` is the precision to which money is kept."""

    def __init__(self, spec: str, now: When, size: float, step: float, segments: list[str], chance: Random) -> None:
        self.accounts, self.now, self.size, self.step, self.chance = accounts_of(spec), now, size, step, chance
        weights = [chance.uniform(0.4, 2) for _ in segments]
        self.segments = {name: weight / sum(weights) for name, weight in zip(segments, weights, strict=True)}
        self.lacking = {
            key
            for key, account in self.accounts.items()
            if chance.random() < max(_LACKING.get(flag, 0) for flag in account.flags | {""})
        }
        self._values, self._levels = {}, {}

    def value(self, key: str, when: When, part: str = "") -> float:
        account = self.accounts[key]
        cell = (key, account.period(when), part)
        if cell not in self._values:
            self._values[cell] = self._calculate(account, cell[1], part)
        return self._values[cell]

    def plausible(self, key: str, part: str) -> float:
        """Return a value that an account might have now, even if these books lack it."""
        account = self.accounts[key]
        draw = self._draw if account.is_size else self._evaluate
        return self.value(key, self.now, part) or draw(account, account.period(self.now), part)

    def _calculate(self, account: Account, when: When, part: str) -> float:
        key, is_money = account.key, account.unit == "money"
        if account.operands:
            return self._evaluate(account, when, part)
        if key in self.lacking:
            return 0
        if part == BUDGET:
            return float(f"{self.value(key, when) * self.chance.uniform(0.85, 1.15):.3g}") // self.step * self.step
        if is_money and not part and self.segments:
            return sum(self.value(key, when, segment) for segment in self.segments)
        if is_money and self.now.months == 3 and account.period(when).months > 3:
            quarters = (when._replace(months=3).quarters_back(back) for back in range(when.months // 3))
            return sum(self.value(key, quarter, part) for quarter in quarters)
        value = self._draw(account, when, part) if account.is_size else self._evaluate(account, when, part)
        step = self.step if is_money else 1 if account.unit in ("count", "area") else 0.0001
        return round(value / step) * step

    def _draw(self, account: Account, when: When, part: str) -> float:
        if (account.key, part) not in self._levels:
            self._levels[account.key, part] = self.chance.uniform(0.75, 1.3), self.chance.uniform(0.98, 1.08)
        level, trend = self._levels[account.key, part]
        value = eval(account.formula) * level
        if account.unit in ("money", "count", "area"):
            value *= self.size * (0.2 if part == PARENT else self.segments.get(part, 1))
        if account.unit == "money" and "balance" not in account.flags:
            value *= when.months / 12
        if "fixed" in account.flags:
            return value
        return value * trend ** (when.year - self.now.year) * self.chance.uniform(0.92, 1.08)

    def _evaluate(self, account: Account, when: When, part: str) -> float:
        def last(key: str) -> float:
            return self.value(key, when.years_back(), part)

        known = {name: self.value(name, when, part) for name in account.formula.co_names if name in self.accounts}
        known |= {"r": self.chance.uniform, "last": last, "age": when.year - self.now.year}
        known |= {"growth": lambda key: 100 * (self.value(key, when, part) / last(key) - 1)}
        return calculate(account, known, when)


def calculate(account: Account, known: dict, when: When) -> float:
    """Return the formula's value, or 0 if it divides by something that is lacking."""
    try:
        return eval(account.formula, {"yearly": 12 / (when.months or 12)} | known)
    except ZeroDivisionError:
        return 0
